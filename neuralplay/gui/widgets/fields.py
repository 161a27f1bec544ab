"""Controls for choosing and typing values. They report only what the user does."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QTabBar,
)

from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import paint_chevron
from neuralplay.gui.widgets.text import escape_ampersands, tip

TAB_GAP = 9  # after each tab, as the style sheet has it


class Field(QLineEdit):
    """A box that shows a live value, and holds still while the user types over it."""

    def __init__(self, explanation: str, entered: Callable[[str], object]) -> None:
        super().__init__()
        self.setToolTip(tip(explanation))
        self.setAcceptDrops(False)
        self._entered = entered
        self._value = ""  # the live value, which Escape brings back
        self.editingFinished.connect(self._finish)

    def show_value(self, text: str) -> None:
        self._value = text
        if self.isModified() or text == self.text():
            return
        was_selected = self.hasSelectedText()
        self.setText(text)
        if was_selected:
            self.selectAll()
        else:
            self.home(False)  # so that a long value shows its beginning

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self._select)  # after the click has placed the cursor

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.setText(self._value)
        else:
            super().keyPressEvent(event)

    def event(self, event: Any) -> bool:
        # While there is typing to take back, Escape is no shortcut of the window's.
        if event.type() == event.Type.ShortcutOverride and self.isModified() and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        # With no typing to take back, Undo and Redo belong to the project.
        if event.type() == event.Type.ShortcutOverride and not self.isModified():
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                return False
        return super().event(event)

    def _select(self) -> None:
        if self.hasFocus() and not self.isModified():
            self.selectAll()

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._entered(self.text())
            self._select()


class Choice(QComboBox):
    """A drop-down list. `options` maps each value to its text. With `typed`, any other value can be typed."""

    def __init__(
        self,
        explanation: str,
        options: Mapping[Any, str],
        chosen: Callable[[Any], object],
        typed: Callable[[str], object] | None = None,
    ) -> None:
        super().__init__()
        self.setToolTip(tip(explanation))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(16)
        self._field = Field("", typed) if typed else None
        if self._field:
            self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            self.setLineEdit(self._field)
            self.setCompleter(None)  # type: ignore[arg-type]
        self.set_options(options)
        self.activated.connect(lambda index: chosen(self._values[index]))

    def set_options(self, options: Mapping[Any, str]) -> None:
        self._values = list(options)
        self.clear()
        self.addItems(list(options.values()))
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)

    def show_value(self, value: object, text: str = "") -> None:
        """`text` stands for a value that is not among the options."""
        if self._field and self._field.isModified():
            return
        index = self._values.index(value) if value in self._values else -1
        if index != self.currentIndex():
            self.setCurrentIndex(index)
        if self._field:
            self._field.show_value(text if index < 0 else self.itemText(index))

    def closed_text(self) -> str:
        """What the box says while its list is closed."""
        return self.currentText()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self._field:
            self._field.selectAll()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.width() - 24  # beside the chevron
        option.currentText = self.fontMetrics().elidedText(self.closed_text(), Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        paint_chevron(self)


class Counter(QSpinBox):
    """A box for a whole number from 1 to `most`."""

    def __init__(self, name: str, explanation: str, most: int, value: int) -> None:
        super().__init__(minimum=1, maximum=most, value=value)
        self.setAccessibleName(name)
        self.setToolTip(tip(explanation))
        self.setKeyboardTracking(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Tabs(QTabBar):
    """A row of tabs, without their pages."""

    def __init__(self, *titles: str) -> None:
        super().__init__(drawBase=False, expanding=False, usesScrollButtons=False)
        self.setFont(theme.font(13, bold=True))
        self.setAccessibleName(", ".join(titles))
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.set_titles(titles)

    def set_titles(self, titles: Sequence[str]) -> None:
        """A lone tab is only a heading, so it takes no focus."""
        while self.count() > len(titles):
            self.removeTab(self.count() - 1)
        for index, title in enumerate(titles):
            text = escape_ampersands(title)
            if index == self.count():
                self.addTab(text)
            elif text != self.tabText(index):
                self.setTabText(index, text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if len(titles) > 1 else Qt.FocusPolicy.NoFocus)
        self.updateGeometry()  # which Qt forgets while the tabs are out of sight

    def width_of(self, title: str) -> int:
        """Of a tab with this title."""
        return self.fontMetrics().horizontalAdvance(title) + TAB_GAP + 2

    def tabSizeHint(self, index: int) -> QSize:
        title = self.tabText(index).replace("&&", "&")
        return QSize(self.width_of(title), super().tabSizeHint(index).height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def enter_what_is_typed() -> None:
    """Before something that a key may ask for. A click does this by taking the focus from the box, and a key does not."""
    box = QApplication.focusWidget()
    if isinstance(box, QLineEdit | QPlainTextEdit):
        box.clearFocus()
        box.setFocus()
