"""A grid of a neuron's weights, each of which can be dragged or typed over."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from neuralplay.experiment.edits.weights import set_weight
from neuralplay.gui.panels.neuron.grid import NumberGrid
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.drag_watch import DragWatch
from neuralplay.gui.widgets.fields import Field
from neuralplay.gui.widgets.text import CENTRE
from neuralplay.text.numbers import format_fixed, read_number
from neuralplay.text.translation import _

DRAG_LENGTH = 120  # pixels, that move a weight by the slider's limit
EDITOR_WIDTH = 62
OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2)
NUMBER_STARTS = set("0123456789-−+.,")


class _Drag(NamedTuple):
    """How it began."""

    param: int
    value: float
    y: float
    gesture: object


class WeightGrid(NumberGrid):
    def __init__(self, session: Session, choose: Callable[[int], object]) -> None:
        explanation = _("Click a weight to choose it. Drag it up or down, or type a number, to change it.")
        super().__init__(_("Weights"), explanation, choose)
        self._session = session
        self.first_param = 0  # the index of its first cell in the network's parameters
        self.limit = 1.0
        self._drag: _Drag | None = None
        self._has_moved = False
        self._drag_watch = DragWatch(self, self._let_go)
        self._typed_param = 0
        self.editor = _Editor(self, self._typed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index = self.index_at(event.position())
        if index is not None and event.button() == Qt.MouseButton.LeftButton:
            value = float(self.cells.values.flat[index])
            self._drag = _Drag(self.first_param + index, value, event.position().y(), object())
            self._has_moved = False
            self._drag_watch.start()
            self._session.hold(self._drag.param)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            return
        rise = self._drag.y - event.position().y()
        if abs(rise) >= QApplication.startDragDistance():  # so that an unsteady click changes nothing
            self._has_moved = True
        if self._has_moved:
            value = self._drag.value + self.limit * rise / theme.px(DRAG_LENGTH)
            self._session.drag(set_weight, self._drag.param, round(value, 3), gesture=self._drag.gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.index_at(event.position())
        if index is not None:
            self._open_editor(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        chosen = self.cells.chosen
        if chosen is not None and event.key() in OPENING_KEYS:
            self._open_editor(chosen)
        elif chosen is not None and event.text() in NUMBER_STARTS:
            self._open_editor(chosen)
            self.editor.insert(event.text())
        else:
            super().keyPressEvent(event)

    def _let_go(self) -> None:
        if self._drag:
            self._drag = None
            self._session.hold(None)

    def _open_editor(self, index: int) -> None:
        self._typed_param = self.first_param + index
        self.editor.setFont(theme.font(12 * self.zoom))
        box = QRect(0, 0, min(self.width(), theme.px(EDITOR_WIDTH * self.zoom)), self.editor.sizeHint().height())
        box.moveCenter(self.box_of(index).center().toPoint())
        box.moveLeft(min(max(box.left(), 0), self.width() - box.width()))
        box.moveTop(min(max(box.top(), 0), self.height() - box.height()))
        self.editor.setGeometry(box)
        self.editor.setText(format_fixed(self.cells.values.flat[index]))
        self.editor.selectAll()
        self.editor.show()
        self.editor.setFocus()

    def _typed(self, text: str) -> None:
        param = self._typed_param
        self._session.edit(lambda project: set_weight(project, param, read_number(text)))


class _Editor(Field):
    """It lies over a cell until Enter, Escape or a click elsewhere."""

    def __init__(self, grid: QWidget, entered: Callable[[str], object]) -> None:
        super().__init__(_("Type an exact value."), entered)
        self._grid = grid
        self.setParent(grid)
        self.setAccessibleName(_("Weight"))
        self.setAlignment(CENTRE)
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self._grid.setFocus()
        elif event.key() in OPENING_KEYS:
            self.editingFinished.emit()
            self._grid.setFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.hide()
