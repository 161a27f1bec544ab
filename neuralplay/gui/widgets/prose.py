"""A lesson's text on screen, with its bold words, its formulas and its links to the glossary."""

from collections.abc import Callable
from math import ceil
from time import perf_counter

from PySide6.QtCore import QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from neuralplay.course.markup import Paragraph, Span, paragraphs, plain_text
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import TICKING_KEYS
from neuralplay.gui.widgets.formula import checked_formula_svg
from neuralplay.gui.widgets.paragraphs import FormulaBlock, TermLink, TextBlock

INLINE_SCALE = 1.12  # the formulas' font has smaller letters than the window's
BOXED_SCALE = 1.3
PARAGRAPH_GAP = 0.62  # in sizes of the font
TURN_SECONDS = 0.4  # of typesetting, after which the window gets a turn
MOST_FORMULAS = 100  # of one text, so that they all stay in the cache
UNLIMITED = 100_000  # a width at which no line is broken


class _Turn:
    """The time that all texts together may spend on typesetting, before the window answers the user again."""

    def __init__(self) -> None:
        self._ends_at: float | None = None

    def has_time(self) -> bool:
        if self._ends_at is None:
            self._ends_at = perf_counter() + TURN_SECONDS
            QTimer.singleShot(0, self._end)
        return perf_counter() < self._ends_at

    def _end(self) -> None:
        self._ends_at = None


_turn = _Turn()


class Prose(QWidget):
    """It is as high as its width requires. Tab goes from link to link, and Enter follows one."""

    term_chosen = Signal(str)

    def __init__(
        self, is_term: Callable[[str], bool] = lambda _key: False, size: float = 13, leading: float = 1.4,
        bold: bool = False,
    ) -> None:  # fmt: skip
        """`leading` is the height of a line, in sizes of the font."""
        super().__init__()
        self._is_term = is_term
        self._font = theme.font(size, bold)
        self._leading = leading
        self._color = theme.colors.ink
        self._paragraphs: list[Paragraph] = []
        self._blocks: list[TextBlock | FormulaBlock] = []
        self._laid_out_for: int | None = None
        self._heights: dict[int, int] = {}  # by the width
        self._focused = 0  # which of the links
        self._retry = QTimer(self, singleShot=True, interval=20)
        self._retry.timeout.connect(self._make_blocks)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setMouseTracking(True)

    @property
    def line_height(self) -> int:
        return ceil(self._leading * self._font.pixelSize())

    def text(self) -> str:
        return plain_text(self._paragraphs)

    def write(self, markup: str, color: str = "") -> None:
        self.show_paragraphs(paragraphs(markup, self._is_term), color)

    def write_plain(self, text: str, color: str = "") -> None:
        self.show_paragraphs([(Span(" ".join(text.split())),)], color)

    def links(self) -> list[TermLink]:
        self._lay_out(self.width())
        return [link for block in self._blocks for link in block.links()]

    def natural_width(self) -> int:
        """The least at which no line is broken."""
        self._lay_out(UNLIMITED)
        return ceil(max((block.natural_width for block in self._blocks), default=0)) + 1

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._lay_out(width)
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(0, self.line_height)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._lay_out(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(self._color))
            if link := self._focused_link():
                for box in link.boxes:
                    painter.fillRect(box.adjusted(-2, 0, 2, 0), theme.tint(theme.colors.positive, 0.2))
            for block in self._blocks:
                block.paint(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_link = self._link_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_link else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        link = self._link_at(event.position())
        if link and event.button() == Qt.MouseButton.LeftButton:
            self.term_chosen.emit(link.term)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        link = self._focused_link()
        if link and event.key() in TICKING_KEYS:
            self.term_chosen.emit(link.term)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() == Qt.FocusReason.TabFocusReason:
            self._focused = 0
        elif event.reason() == Qt.FocusReason.BacktabFocusReason:
            self._focused = len(self.links()) - 1
        super().focusInEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        following = self._focused + 1 if forward else self._focused - 1
        if self.hasFocus() and 0 <= following < len(self.links()):
            self._focused = following
            self.update()
            return True
        return super().focusNextPrevChild(forward)

    def show_paragraphs(self, shown: list[Paragraph], color: str = "") -> None:
        color = color or theme.colors.ink
        if shown == self._paragraphs and color == self._color:
            return
        self._paragraphs = shown
        self._color = color
        self._focused = 0
        has_links = any(span.term for paragraph in shown for span in paragraph)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if has_links else Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(self.text())
        self._make_blocks()

    def _make_blocks(self) -> None:
        self._blocks = []
        count = 0
        for paragraph in self._paragraphs:
            is_boxed = len(paragraph) == 1
            formulas = {}
            for span in paragraph:
                if span.is_formula and count < MOST_FORMULAS:
                    count += 1
                    if formula := self._typeset(span.text, is_boxed):
                        formulas[span.text] = formula
            if is_boxed and formulas:
                self._blocks.append(FormulaBlock(*formulas.values()))
            else:
                self._blocks.append(TextBlock(paragraph, formulas, self._font, self._leading))
        self._laid_out_for = None
        self._heights = {}
        self.updateGeometry()
        self.update()

    def _typeset(self, latex: str, is_boxed: bool) -> QSvgRenderer | None:
        if not _turn.has_time():
            self._retry.start()
            return None
        scale = BOXED_SCALE if is_boxed else INLINE_SCALE
        return checked_formula_svg(latex, self._color, scale * self._font.pixelSize(), not is_boxed)

    def _lay_out(self, width: int) -> None:
        if width == self._laid_out_for:
            return
        self._laid_out_for = width
        top = 0.0
        bottom = 0.0
        for block in self._blocks:
            bottom = block.lay_out(top, max(width, 2 * self._font.pixelSize()))
            top = bottom + PARAGRAPH_GAP * self._font.pixelSize()
        self._heights[width] = ceil(bottom)

    def _focused_link(self) -> TermLink | None:
        links = self.links() if self.hasFocus() else []
        return links[self._focused] if links else None

    def _link_at(self, point: QPointF) -> TermLink | None:
        for link in self.links():
            if any(box.contains(point) for box in link.boxes):
                return link
        return None
