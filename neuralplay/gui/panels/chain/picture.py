"""The widget that paints a chain."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from neuralplay.analysis.chain import Chain, Quantity
from neuralplay.gui.panels.chain.geometry import Arrow, ChainGeometry
from neuralplay.gui.panels.chain.words import Words
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.arrows import paint_arrow
from neuralplay.gui.widgets.formula import formula_svg
from neuralplay.gui.widgets.text import CENTRE, tip
from neuralplay.text.translation import _

CORNER = 6
LINE_HEIGHT = 20  # of a box's lines, at most
FORMULA_SIZE = 11


class ChainPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chain: Chain | None = None
        self._words: Words | None = None
        self.setAccessibleName(_("Chain"))
        self.setMinimumSize(theme.px(240), theme.px(110))
        explanation = _(
            "Under each value is how far the nudge moves it. Each arrow multiplies the move by its slope. Where the way forks, the branches add up."
        )
        self.setToolTip(tip(explanation))

    def show_chain(self, chain: Chain, words: Words) -> None:
        self.chain = chain
        self._words = words
        self.setAccessibleDescription(words.equations(chain.abridged(9, 4))[0])
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self.chain and self._words):
            return
        geometry = ChainGeometry(self.chain, QSizeF(self.size()) / theme.scale)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(geometry.zoom * theme.scale, geometry.zoom * theme.scale)
            for quantity, box in geometry.boxes:
                _paint_box(painter, self._words, quantity, box)
            for quantity, box in geometry.repeats:
                _paint_repeat(painter, self._words.name(quantity), box)
            if geometry.chain.others:
                _paint_others(painter, geometry)
            for arrow in geometry.arrows:
                _paint_link(painter, self._words, arrow)
            _paint_equation(painter, self._words.equations(geometry.chain), geometry.foot)


def _paint_equation(painter: QPainter, ways: Sequence[str], foot: QRectF) -> None:
    _fill(painter, foot, theme.colors.highlight)
    size = 15 if foot.height() > 32 else 12
    _write(painter, foot, ways, theme.colors.gradient, size, bold=True)


def _paint_box(painter: QPainter, words: Words, quantity: Quantity, box: QRectF) -> None:
    colors = theme.colors
    _fill(painter, box, colors.well)
    height = min(box.height() / 3, LINE_HEIGHT)
    middle = QRectF(box.left(), box.center().y() - height / 2, box.width(), height)
    size = _font_size(box)
    moved_color = {"w": colors.positive_text, "E": colors.gradient}.get(quantity.kind, colors.muted)
    names = [words.definition(quantity), words.name(quantity)]
    _write(painter, middle.translated(0, -height), names, colors.ink, size - 1)
    _write(painter, middle, [words.value(quantity)], colors.ink, size + 1, bold=True)
    _write(painter, middle.translated(0, height), [words.moved(quantity)], moved_color, size - 1)


def _paint_repeat(painter: QPainter, name: str, box: QRectF) -> None:
    """An outline with only the name, since its numbers stand above."""
    painter.setPen(QPen(QColor(theme.colors.faint), 1, Qt.PenStyle.DashLine))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), CORNER, CORNER)
    _write(painter, box, [name], theme.colors.ink, 12)


def _paint_others(painter: QPainter, geometry: ChainGeometry) -> None:
    """At the foot of the fork's box, how many of its branches are left out."""
    box = geometry.fork_box
    line = QRectF(box.left(), box.bottom() - 16, box.width(), 14)
    _write(painter, line, [_("+ {count} more").format(count=geometry.chain.others)], theme.colors.muted, 10)


def _paint_link(painter: QPainter, words: Words, arrow: Arrow) -> None:
    """Its slope above the arrow, and that slope's formula below."""
    room = arrow.room
    y = room.top() + 0.38 * room.height()
    pen = QPen(QColor(theme.colors.faint), 1.3)
    paint_arrow(painter, QPointF(room.left() + 5, y), QPointF(room.right() - 5, y), pen)
    above = QRectF(room.left(), y - 18, room.width(), 16)
    size = _font_size(room)
    _write(painter, above, [f"× {words.slope(arrow.link.slope)}"], theme.colors.gradient, size, bold=True)

    below = QRectF(room.left() + 2, y + 3, room.width() - 4, room.bottom() - y - 2)
    for latex in words.formulas(arrow.source, arrow.link):
        formula = formula_svg(latex, theme.colors.muted, FORMULA_SIZE)
        natural = formula.viewBoxF().size()
        shrink = min(1, below.height() / natural.height())
        width = shrink * natural.width()
        height = shrink * natural.height()
        if width <= below.width():
            formula.render(painter, QRectF(below.center().x() - width / 2, below.top(), width, height))
            return


def _font_size(box: QRectF) -> int:
    is_roomy = box.width() >= 85 and box.height() >= 3 * LINE_HEIGHT
    return 13 if is_roomy else 11


def _fill(painter: QPainter, box: QRectF, color: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawRoundedRect(box, CORNER, CORNER)


def _write(painter: QPainter, box: QRectF, ways: Sequence[str], color: str, size: int, bold: bool = False) -> None:
    """The first way to write it that fits. If none does, the last is written smaller."""
    font = QFont(painter.font())
    font.setPixelSize(size)
    font.setBold(bold)
    room = box.width() - 4
    metrics = QFontMetricsF(font)
    text = next((way for way in ways if metrics.horizontalAdvance(way) <= room), ways[-1])
    size_that_fits = int(size * room / metrics.horizontalAdvance(text))
    font.setPixelSize(max(1, min(size, size_that_fits)))
    painter.setFont(font)
    painter.setPen(QColor(color))
    painter.drawText(box, int(CENTRE) | int(Qt.TextFlag.TextDontClip), text)
