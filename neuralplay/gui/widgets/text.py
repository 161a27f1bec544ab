"""Widgets that show text. All but Working take it as plain text, whatever it holds."""

from collections.abc import Sequence
from html import escape
from math import ceil

from PySide6.QtCore import QDateTime, QLocale, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QTextEdit, QWidget

from neuralplay.analysis.working import Style
from neuralplay.gui.style import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def label(text: str = "", muted: bool = False, wraps: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    made.setProperty("muted", muted)
    return made


def tip(text: str) -> str:
    """A tooltip that wraps, and shows its text as it is."""
    return f"<qt>{escape(text)}</qt>" if text else ""


def colored(html: str, color: str) -> str:
    return f'<span style="color:{color}">{html}</span>'


def html_style() -> Style:
    colors = theme.colors

    def table(rows: Sequence[Sequence[str]]) -> str:
        cells = [[colored(cell, colors.muted) for cell in rows[0]], *rows[1:]]
        lines = ("<tr>" + "".join(f'<td align="right">{cell}</td>' for cell in line) + "</tr>" for line in cells)
        return f'<table width="100%" cellspacing="0">{"".join(lines)}</table>'

    return Style(
        text=escape,
        weight=lambda text, value: colored(text, colors.of_text(value)),
        result="<b>{}</b>".format,
        gradient=lambda text: colored(text, colors.gradient),
        aside=lambda text: colored(text, colors.muted),
        table=table,
        most_terms=9,
    )


class Readout(QWidget):
    """One line that may change every frame. Unlike a QLabel, it does not lay the window out again."""

    def __init__(
        self, text: str = "", color: str = "", bold: bool = False, size: float = 0, fitted: bool = False,
        align: Qt.AlignmentFlag = LEFT,
    ) -> None:  # fmt: skip
        super().__init__()
        self._text, self._color, self._align, self._fitted = text, color or theme.colors.ink, align, fitted
        self.setFont(theme.font(size or 12 + bold, bold))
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

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self._text) + 2 if self._fitted else 0, metrics.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(self._color))
            text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self._align, text)


class Working(QTextEdit):
    """Arithmetic written out, as HTML. It grows to fit, but does not shrink back and forth."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.document().setDocumentMargin(6)
        self.setAcceptDrops(False)
        self._html, self._height = "", 0

    def write(self, lines: list[str], refit: bool) -> None:
        paragraph = '<p style="margin:0; line-height:112%">{}</p>'.format
        html = "".join(line if line.startswith("<table") else paragraph(line) for line in lines)
        html = html.replace(")(", ")&#8288;(").replace("= <b>", "=&nbsp;<b>")  # no line ends within these
        if html != self._html:
            self._html, scrolled = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(scrolled)
        self._fit(0 if refit else self._height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() > event.oldSize().width() + 10 or event.size().width() < event.oldSize().width():
            self._fit(0)

    def sizeHint(self) -> QSize:
        return QSize(100, self._height)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, min(self._height, theme.px(48)))

    def _fit(self, at_least: int) -> None:
        if (height := max(at_least, ceil(self.document().size().height()) + 1)) != self._height:
            self._height = height
            self.updateGeometry()


def date_and_time(timestamp: float) -> str:
    return QLocale().toString(QDateTime.fromSecsSinceEpoch(int(timestamp)), QLocale.FormatType.ShortFormat)
