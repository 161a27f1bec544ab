"""Widgets that show text. All but Working take it as plain text, whatever it holds."""

from collections.abc import Sequence
from html import escape
from math import ceil

from PySide6.QtCore import QDateTime, QLocale, QSize, Qt
from PySide6.QtGui import QColor, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QTextEdit, QWidget

from neuralplay.analysis.working import Style
from neuralplay.gui.style import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
WORD_JOINER = "\u2060"  # an invisible character at which no line may end
SCROLL_BAR_ROOM = 10  # the most width that is gained when a scroll bar goes away


def label(text: str = "", muted: bool = False, wraps: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    made.setProperty("muted", muted)
    return made


def tip(*lines: str) -> str:
    """A tooltip that wraps, and shows its text as it is."""
    html = "<br>".join(escape(line) for line in lines)
    return f"<qt>{html}</qt>" if html else ""


def escape_ampersands(text: str) -> str:
    """For the text of a tab, a button or a menu, where a single & would mark the next letter as a key."""
    return text.replace("&", "&&")


def colored(html: str, color: str) -> str:
    return f'<span style="color:{color}">{html}</span>'


def html_style() -> Style:
    """How written arithmetic looks in the window: as HTML, in the theme's colours."""
    colors = theme.colors
    return Style(
        text=escape,
        weight=lambda text, value: colored(text, colors.of_text(value)),
        result="<b>{}</b>".format,
        gradient=lambda text: colored(text, colors.gradient),
        aside=lambda text: colored(text, colors.muted),
        table=_html_table,
        most_terms=9,
    )


def _html_table(rows: Sequence[Sequence[str]]) -> str:
    """The first row holds the headings."""
    headings = [colored(cell, theme.colors.muted) for cell in rows[0]]
    html = ""
    for row in [headings, *rows[1:]]:
        cells = "".join(f'<td align="right">{cell}</td>' for cell in row)
        html += f"<tr>{cells}</tr>"
    return f'<table width="100%" cellspacing="0">{html}</table>'


class Readout(QWidget):
    """One line that may change every frame. Unlike a QLabel, it does not lay the window out again.

    A `fitted` one is as wide as its text. Any other takes the room that it is given."""

    def __init__(
        self, text: str = "", color: str = "", bold: bool = False, size: float = 0, fitted: bool = False,
        align: Qt.AlignmentFlag = LEFT,
    ) -> None:  # fmt: skip
        super().__init__()
        self._text = text
        self._color = color or theme.colors.ink
        self._align = align
        self._fitted = fitted
        usual_size = 13 if bold else 12
        self.setFont(theme.font(size or usual_size, bold))
        across = QSizePolicy.Policy.Maximum if fitted else QSizePolicy.Policy.Expanding
        self.setSizePolicy(across, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.update()
            if self._fitted:
                self.updateGeometry()

    def set_color(self, color: str) -> None:
        self._color = color
        self.update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        width = metrics.horizontalAdvance(self._text) + 2 if self._fitted else 0
        return QSize(width, metrics.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(self._color))
            text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self._align, text)


class StatusLine(QLabel):
    """A window's latest news, or what it has refused."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)

    def show_message(self, news: str) -> None:
        self.setStyleSheet(f"color: {theme.colors.muted}")
        self.setText(news)

    def show_error(self, error: Exception) -> None:
        self.setStyleSheet(f"color: {theme.colors.bad}")
        self.setText(str(error))


class Aside(Readout):
    """A remark that gives way to its neighbours. With too little room it is shortened to `brief`, or left out."""

    def __init__(self, align: Qt.AlignmentFlag = LEFT) -> None:
        super().__init__(color=theme.colors.muted, align=align)
        self._brief = ""

    def say(self, text: str, brief: str = "") -> None:
        self._brief = brief
        self.setText(text)

    def paintEvent(self, event: QPaintEvent) -> None:
        for text in self._text, self._brief:
            if self.fontMetrics().horizontalAdvance(text) <= self.width():
                with QPainter(self) as painter:
                    painter.setPen(QColor(self._color))
                    painter.drawText(self.rect(), self._align, text)
                return


class Working(QTextEdit):
    """Arithmetic written out, as HTML. It grows to fit, but does not shrink back and forth."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.document().setDocumentMargin(6)
        self.setAcceptDrops(False)
        self._html = ""
        self._height = 0

    def write(self, lines: list[str], refit: bool) -> None:
        """Each line is HTML. Only with `refit` may the widget shrink."""
        html = "".join(_as_block(line) for line in lines)
        html = html.replace(")(", f"){WORD_JOINER}(")  # a product stays on one line
        html = html.replace("= <b>", "=&nbsp;<b>")  # and a result stays with its equals sign
        if html != self._html:
            self._html = html
            scrolled = self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(scrolled)
        self._fit(at_least=0 if refit else self._height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        growth = event.size().width() - event.oldSize().width()
        if growth < 0 or growth > SCROLL_BAR_ROOM:
            self._fit(at_least=0)

    def sizeHint(self) -> QSize:
        return QSize(100, self._height)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, min(self._height, theme.px(48)))

    def _fit(self, at_least: int) -> None:
        text_height = ceil(self.document().size().height()) + 1
        height = max(at_least, text_height)
        if height != self._height:
            self._height = height
            self.updateGeometry()


def _as_block(line: str) -> str:
    if line.startswith("<table"):
        return line
    return f'<p style="margin:0; line-height:112%">{line}</p>'


def date_and_time(timestamp: float) -> str:
    when = QDateTime.fromSecsSinceEpoch(int(timestamp))
    return QLocale().toString(when, QLocale.FormatType.ShortFormat)


def key_name(keys: str | QKeySequence) -> str:
    """As this system writes them: on macOS, Ctrl+G is ⌘G."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
