"""A box of Python code, in colour, in which some lines can be lit."""

import re

from PySide6.QtGui import QColor, QResizeEvent, QSyntaxHighlighter, QTextCursor, QTextFormat
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit

from neuralplay.gui.style import theme

TOKENS = re.compile(
    r'(?P<comment>#.*|""".*)'
    r"|(?P<keyword>\b(?:import|as|def|return|for|in|if|else)\b)"
    r"|(?P<negative>-\d+\.\d+(?:e[-+]\d+)?)"
    r"|(?P<positive>(?<!- )\b\d+\.\d+(?:e[-+]\d+)?)"
)
# The text grows with a box that is larger than this, in pixels at the normal text size.
USUAL_WIDTH = 860
USUAL_HEIGHT = 400
USUAL_FONT = 12
LARGEST_FONT = 22


class CodeViewer(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self._highlighter = _Highlighter(self.document())
        self._texts: list[str] = []  # as they stand in the document
        self._lit = range(0)
        self._set_font_size(USUAL_FONT)

    def visible_lines(self) -> range:
        first = self.verticalScrollBar().value()
        room = self.viewport().height() - self.document().documentMargin()
        line_height = self.blockBoundingRect(self.document().firstBlock()).height()  # may be more than the font's
        return range(first, first + int(room // line_height) + 1)

    def write(self, texts: list[str], only_visible: bool) -> None:
        """Change the lines that differ. With `only_visible`, those out of sight wait for a later call."""
        if len(texts) != len(self._texts):
            self._write_anew(texts)
            return
        wanted = self.visible_lines() if only_visible else range(len(texts))
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for number, text in enumerate(texts):
            if number in wanted and text != self._texts[number]:
                cursor.setPosition(self.document().findBlockByNumber(number).position())
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                cursor.insertText(text)
                self._texts[number] = text
        cursor.endEditBlock()

    def light(self, lines: range) -> None:
        """Light these lines and no others. If they were not lit before, scroll to them."""
        if not lines and not self._lit:
            return
        self.setExtraSelections([self._band(number) for number in lines])
        if lines != self._lit:
            self._lit = lines
            self._scroll_to_lit()

    def scroll_to_top(self) -> None:
        """Nothing is lit any more, so the next call of `light` scrolls to its lines."""
        self.light(range(0))
        self.verticalScrollBar().setValue(0)
        self.horizontalScrollBar().setValue(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        growth = min(self.width() / theme.px(USUAL_WIDTH), self.height() / theme.px(USUAL_HEIGHT))
        self._set_font_size(min(USUAL_FONT * max(1, growth), LARGEST_FONT))
        self._scroll_to_lit()

    def _write_anew(self, texts: list[str]) -> None:
        scrolled = self.verticalScrollBar().value()
        self._texts = list(texts)
        self.setPlainText("\n".join(texts))
        self.verticalScrollBar().setValue(scrolled)

    def _band(self, number: int) -> QTextEdit.ExtraSelection:
        band = QTextEdit.ExtraSelection()
        band.cursor = QTextCursor(self.document().findBlockByNumber(number))
        band.format.setBackground(QColor(theme.colors.highlight))
        band.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        return band

    def _scroll_to_lit(self) -> None:
        """Unless they are in sight already, bring them to the middle or, if they are too many, to the top."""
        whole_lines = self.visible_lines()[:-1]
        if not self._lit or (self._lit[0] in whole_lines and self._lit[-1] in whole_lines):
            return
        spare_lines = max(0, len(whole_lines) - len(self._lit))
        self.verticalScrollBar().setValue(self._lit.start - spare_lines // 2)

    def _set_font_size(self, size: float) -> None:
        self.setFont(theme.fixed_font(size))


class _Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        colors = theme.colors
        color_of = {
            "comment": colors.muted,
            "keyword": colors.good,
            "negative": colors.negative_text,
            "positive": colors.positive_text,
        }
        for token in TOKENS.finditer(text):
            self.setFormat(token.start(), len(token[0]), QColor(color_of[str(token.lastgroup)]))
