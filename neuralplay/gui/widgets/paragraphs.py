"""One paragraph of a lesson's text, laid out and painted. Formulas are drawn as outlines, so they are always sharp."""

import re
from typing import NamedTuple, cast

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)
from PySide6.QtSvg import QSvgRenderer

from neuralplay.course.markup import Paragraph, Span
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import WORD_JOINER

STAND_IN = "i"  # an unseen letter, which is spaced out to keep a formula's place in its line
WITHIN_KOREAN_WORD = re.compile(r"(?<=\S)(?=[가-힣])")
BOX_PADDING = 10


class Placed(NamedTuple):
    """Where a span lies in the text of its paragraph."""

    span: Span
    start: int
    end: int
    formula: QSvgRenderer | None


class TermLink(NamedTuple):
    term: str
    boxes: list[QRectF]  # one for each line that it is on


class TextBlock:
    """Lines of text. `formulas` has those that are typeset, and any other is shown as it was written."""

    def __init__(self, paragraph: Paragraph, formulas: dict[str, QSvgRenderer], font: QFont, leading: float) -> None:
        self._metrics = QFontMetricsF(font)
        self._line_height = leading * font.pixelSize()
        self._placed: list[Placed] = []
        self._width = 0.0
        self.natural_width = 0.0  # of its longest line
        text = ""
        for span in paragraph:
            formula = formulas.get(span.text) if span.is_formula else None
            shown = STAND_IN if formula else _with_whole_words(span.text, follows=text[-1:])
            start = _length(text)
            text += shown
            self._placed.append(Placed(span, start, start + _length(shown), formula))
        self._layout = QTextLayout(text, font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)

    def lay_out(self, top: float, width: float) -> float:
        """Break it into lines, and return its bottom."""
        self._width = width
        self.natural_width = 0
        self._layout.setFormats([self._format(placed) for placed in self._placed])
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            overhang = self._overhang(line)
            line.setLineWidth(width - overhang)
            above = (self._line_height + self._metrics.capHeight()) / 2  # of the baseline
            below = self._line_height - above
            for placed in self._placed:
                if placed.formula and 0 <= placed.start - line.textStart() < line.textLength():
                    box = self._fitted(placed.formula)
                    above = max(above, -box.top())
                    below = max(below, box.bottom())
            line.setPosition(QPointF(overhang, round(top + above) - line.ascent()))
            top += above + below
            self.natural_width = max(self.natural_width, overhang + line.naturalTextWidth())
        self._layout.endLayout()
        return top

    def paint(self, painter: QPainter) -> None:
        self._layout.draw(painter, QPointF())
        for placed in self._placed:
            if placed.formula:
                line = self._layout.lineForTextPosition(placed.start)
                box = self._fitted(placed.formula)
                box.moveTo(_x_of(line, placed.start), line.y() + line.ascent() + box.top())
                placed.formula.render(painter, box)

    def links(self) -> list[TermLink]:
        return [TermLink(placed.span.term, self._boxes(placed)) for placed in self._placed if placed.span.term]

    def _overhang(self, line: QTextLine) -> float:
        """How far the line's first letter reaches out to the left, as a J may."""
        first = self._layout.text()[line.textStart() : line.textStart() + 1]
        if not (first.isascii() and first.isalpha()):
            return 0
        return max(0, -round(self._metrics.leftBearing(first)))

    def _boxes(self, placed: Placed) -> list[QRectF]:
        boxes = []
        for index in range(self._layout.lineCount()):
            line = self._layout.lineAt(index)
            start = max(placed.start, line.textStart())
            end = min(placed.end, line.textStart() + line.textLength())
            if start < end:
                left = _x_of(line, start)
                boxes.append(QRectF(left, line.y(), _x_of(line, end) - left, line.height()))
        return boxes

    def _fitted(self, formula: QSvgRenderer) -> QRectF:
        return _shrunk(formula.viewBoxF(), self._width - self._metrics.horizontalAdvance(", "))

    def _format(self, placed: Placed) -> QTextLayout.FormatRange:
        style = QTextCharFormat()
        if placed.span.is_bold:
            style.setFontWeight(QFont.Weight.Bold)
        if placed.span.term:
            style.setForeground(QColor(theme.colors.positive_text))
            style.setFontUnderline(True)
        if placed.formula:
            style.setForeground(QColor(Qt.GlobalColor.transparent))
            style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
            style.setFontLetterSpacing(self._fitted(placed.formula).width() - self._metrics.horizontalAdvance(STAND_IN))
        stretch = QTextLayout.FormatRange()
        stretch.start = placed.start
        stretch.length = placed.end - placed.start
        stretch.format = style
        return stretch


class FormulaBlock:
    """A formula on its own, in a box. One that is too wide is made smaller."""

    def __init__(self, formula: QSvgRenderer) -> None:
        self._formula = formula
        self._box = QRectF()
        self._place = QRectF()
        self.natural_width = formula.viewBoxF().width()

    def lay_out(self, top: float, width: float) -> float:
        padding = theme.px(BOX_PADDING)
        self._place = _shrunk(self._formula.viewBoxF(), width - 2 * padding)
        self._box = QRectF(0, round(top), width, round(self._place.height()) + 2 * padding)
        self._place.moveCenter(self._box.center())
        return self._box.bottom()

    def paint(self, painter: QPainter) -> None:
        box = QPainterPath()
        box.addRoundedRect(self._box, 6, 6)
        painter.fillPath(box, QColor(theme.colors.well))
        self._formula.render(painter, self._place)

    def links(self) -> list[TermLink]:
        return []


def _shrunk(box: QRectF, width: float) -> QRectF:
    scale = min(1, max(width, 1) / box.width())
    return QRectF(box.topLeft() * scale, box.size() * scale)


def _with_whole_words(text: str, follows: str) -> str:
    """Qt would end a line between any two Korean syllables, or at an equals sign. `follows` comes before the text."""
    text = text.replace(" = ", "\u00a0=\u00a0")
    return WITHIN_KOREAN_WORD.sub(WORD_JOINER, follows + text)[len(follows) :]


def _length(text: str) -> int:
    """As Qt counts it."""
    return len(text.encode("utf-16-le")) // 2


def _x_of(line: QTextLine, position: int) -> float:
    x, _position = cast(tuple[float, int], line.cursorToX(position))
    return x
