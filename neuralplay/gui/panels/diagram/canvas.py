"""The diagram itself, and what the mouse and the keyboard do to it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QWidget

from neuralplay.experiment.edits.layers import remove_neuron
from neuralplay.experiment.edits.weights import set_cut, set_frozen, set_weight
from neuralplay.experiment.state import INPUTS, Node
from neuralplay.gui.panels.diagram import painting
from neuralplay.gui.panels.diagram.geometry import Edge, Geometry, LayerColumn
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import ViewState
from neuralplay.gui.style import theme
from neuralplay.text.translation import _

PIXELS_PER_UNIT = 50  # of a weight, in a drag
Key = Qt.Key


class Drag(NamedTuple):
    param: int
    weight: float
    y: float
    gesture: object


class DiagramCanvas(QWidget):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__()
        self.session = session
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("Network diagram"))
        self.setAccessibleDescription(_("The arrow keys move between neurons. Delete removes one."))
        self.frame = frame
        self._is_first_display = True
        self._firsts: dict[int, int] = {}
        self._places: tuple[object, Geometry] | None = None
        self._hovered: Edge | None = None
        self._drag: Drag | None = None
        self._moved = self._has_keys = False
        self._flow = QVariantAnimation(self)
        self._flow.setStartValue(0.0)
        self._flow.setEndValue(1.0)
        self._flow.setDuration(650)
        self._flow.valueChanged.connect(lambda: self.update())

    def display(self, frame: Frame) -> None:
        before, self.frame = self.frame, frame
        node, source = frame.view.selected, frame.view.source
        if self._is_first_display or (node, source) != (before.view.selected, before.view.source):
            self._is_first_display = False
            self._reveal(node)
            if source is not None:
                self._reveal(Node(node.layer - 1, source))
        cursor, earlier = frame.view.cursor, before.view.cursor
        if cursor and (
            not earlier or (cursor.step, cursor.batch.before.position) != (earlier.step, earlier.batch.before.position)
        ):
            self._flow.stop()
            self._flow.start()
        self.update()

    @property
    def label_width(self) -> float:
        widest = max(self.frame.data.input_names, key=len)
        return min(self.fontMetrics().horizontalAdvance(widest), theme.px(120))

    @property
    def places(self) -> Geometry:
        network = self.frame.network
        key = network.sizes, self.size(), self.label_width, dict(self._firsts)
        if self._places is None or self._places[0] != key:
            self._places = key, Geometry(network, QRectF(self.rect()), self.label_width, self._firsts)
            self._hovered = None
        return self._places[1]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors.card))
            painting.paint(painter, self.frame, self.places, self._hovered, self._flow.currentValue())
            if self._has_keys and self.hasFocus() and not theme.is_printing:
                painter.setPen(theme.pen(theme.colors.positive))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        node, edge, column = *self._under(at), self.places.column_at(at)
        if node and node.layer != INPUTS:
            self.session.set_view(selected=node, source=None)
        elif column.pager and column.pager.contains(at):
            self._scroll(column, len(column.shown) * (1 if at.x() > column.pager.center().x() else -1))
        elif edge:
            self.session.set_view(selected=edge.node, source=edge.source)
            if event.button() == Qt.MouseButton.LeftButton:
                self._drag = Drag(edge.param, float(self.frame.network.params[edge.param]), at.y(), object())
                self._moved = False
                self.session.hold(edge.param)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if drag := self._drag:
            lift = drag.y - event.position().y()
            self._moved |= abs(lift) > 2  # a click may wobble
            if self._moved:
                weight = round(drag.weight + lift / PIXELS_PER_UNIT, 2)
                self.session.drag(set_weight, drag.param, weight, gesture=drag.gesture)
        else:
            self._point_at(*self._under(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        self.session.hold(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._has_keys = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None, None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        column, turn = self.places.column_at(event.position()), event.angleDelta().y()
        event.setAccepted(bool(column.pager and turn))
        if event.isAccepted():
            self._scroll(column, -1 if turn > 0 else 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        (layer, neuron), sizes = self.frame.view.selected, self.frame.network.sizes[1:]
        moves = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
        moves |= {Key.Key_PageUp: (0, -8), Key.Key_PageDown: (0, 8)}
        source, inputs = self.frame.view.source, self.frame.network.sizes[layer]
        move = moves.get(event.key())  # type: ignore[call-overload]
        if move and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.session.change_view(partial(_with_next_source, move[1], inputs))
        elif event.text() in ("+", "=", "-"):
            param, by = (
                self.frame.network.index(layer, neuron, inputs if source is None else source),
                -0.1 if event.text() == "-" else 0.1,
            )
            self.session.edit(lambda project: set_weight(project, param, round(project.network.params[param] + by, 9)))
        elif move:
            self.session.change_view(partial(_with_next_neuron, *move))
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace):
            if source is not None:
                self.session.edit(set_cut, self.frame.network.index(layer, neuron, source), True)
            elif layer < len(sizes) - 1 and "neurons" not in self.frame.hidden_controls:
                self.session.edit(remove_neuron, layer, neuron)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        (node, edge), now, edit = self._under(QPointF(event.pos())), self.frame.now, self.session.edit
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if (
            node
            and node.layer != INPUTS
            and not self.frame.now.is_output(node)
            and "neurons" not in self.frame.hidden_controls
        ):
            menu.addAction(_("Remove this neuron"), lambda: edit(remove_neuron, *node))
        elif edge:
            cut, frozen = bool(now.is_cut[edge.param]), bool(now.frozen[edge.param])
            menu.addAction(
                _("Restore this weight") if cut else _("Cut this weight"), lambda: edit(set_cut, edge.param, not cut)
            )
            text = _("Let this weight learn") if frozen else _("Freeze this weight")
            menu.addAction(text, lambda: edit(set_frozen, edge.param, not frozen))
        menu.close() if menu.isEmpty() else menu.popup(event.globalPos())

    def _under(self, point: QPointF) -> tuple[Node | None, Edge | None]:
        if node := self.places.node_at(point):
            return node, None
        labels = painting.weight_labels(self.frame, self.places, self._hovered)
        return None, next((edge for edge, box in labels[::-1] if box.contains(point)), self.places.edge_at(point))

    def _point_at(self, node: Node | None, edge: Edge | None) -> None:
        self.session.set_view(hovered=node)
        shape = Qt.CursorShape
        self.setCursor(shape.SizeVerCursor if edge else shape.PointingHandCursor if node else shape.ArrowCursor)
        if edge is not self._hovered:
            self._hovered = edge
            self.setToolTip(
                _("Drag up or down to change this weight. Right-click to cut or freeze it.") if edge else ""
            )
            self.update()

    def _scroll(self, column: LayerColumn, by: int) -> None:
        self._firsts[column.layer] = min(max(column.shown.start + by, 0), column.neurons - len(column.shown))
        self.update()

    def _reveal(self, node: Node) -> None:
        column = self.places.columns[node.layer + 1]
        if node.neuron not in column.shown:
            self._scroll(
                column, node.neuron - (column.shown.start if node.neuron < column.shown.start else column.shown[-1])
            )


# These start from the view as it is when they are applied, so that quick presses all count.
def _with_next_source(by: int, inputs: int, view: ViewState) -> ViewState:
    return replace(view, source=0 if view.source is None else (view.source + by) % inputs)


def _with_next_neuron(across: int, down: int, view: ViewState) -> ViewState:
    return replace(view, selected=Node(view.selected.layer + across, view.selected.neuron + down), source=None)
