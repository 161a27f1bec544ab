"""The diagram of neurons and edges, and what the mouse and the keyboard do to it."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import (
    QAccessible,
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.state import INPUTS, Node
from neuralplay.experiment.stepper import StepCursor
from neuralplay.experiment.weight import Weight
from neuralplay.gui.panels.diagram import commands, painting
from neuralplay.gui.panels.diagram.captions import bias_box
from neuralplay.gui.panels.diagram.descriptions import SpokenNeurons, describe_neuron, describe_weight
from neuralplay.gui.panels.diagram.geometry import Geometry, Options
from neuralplay.gui.panels.diagram.labels import WeightLabel, place_labels
from neuralplay.gui.panels.diagram.parts import ColumnHead, Edge, LayerColumn
from neuralplay.gui.panels.diagram.spacing import column_centres
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.updated import after_update
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.drag_watch import DragWatch
from neuralplay.gui.widgets.text import tip
from neuralplay.gui.widgets.wheel import WheelRows
from neuralplay.text.translation import _

PIXELS_PER_UNIT = 50  # of a weight, in a drag
CLICK_WOBBLE = 2  # pixels that the mouse may move before a click becomes a drag
FLOW_MILLISECONDS = 650  # of the animation of a stage
WIDEST_LABEL = 120  # pixels, of an input's name
NARROWEST_COLUMN = 40  # pixels


class Drag(NamedTuple):
    """A weight that is being dragged, with how things were at the press."""

    param: int
    start_weight: float
    start_y: float
    gesture: object  # edits that share this are undone together


class Hit(NamedTuple):
    """What lies under a point: a neuron, a weight, or neither. A bias is a weight with no edge."""

    node: Node | None = None
    weight: Weight | None = None
    edge: Edge | None = None


class DiagramCanvas(QWidget):
    """It paints the latest frame, and turns clicks, drags and keys into requests to the session."""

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
        self._first_shown: dict[int, int] = {}  # the neuron at the top of each layer that has been scrolled
        self._places: Geometry | None = None
        self._places_key: object = None  # all that `_places` was worked out from
        self._labels: list[WeightLabel] = []
        self._labels_key: object = None
        self._hovered: Edge | None = None
        self._wheel = WheelRows()
        self._spoken = SpokenNeurons(self)
        self._drag: Drag | None = None
        self._drag_has_moved = False
        self._drag_watch = DragWatch(self, self._let_go)
        self._is_focused_by_tab = False
        self._flow = QVariantAnimation(self)
        self._flow.setStartValue(0.0)
        self._flow.setEndValue(1.0)
        self._flow.setDuration(FLOW_MILLISECONDS)
        self._flow.valueChanged.connect(lambda: self.update())

    def display(self, frame: Frame) -> None:
        before = self.frame.view
        view = frame.view
        self.frame = frame
        if self._is_first_display or view.selected != before.selected or view.source != before.source:
            self._is_first_display = False
            self._scroll_to(view.selected)
            if view.source is not None and not view.weight.is_bias(frame.network):
                self._scroll_to(Node(view.selected.layer - 1, view.source))
        if view.cursor and _is_new_step(view.cursor, before.cursor):
            self._flow.stop()
            self._flow.start()
        self._tell_screen_reader()
        self.update()

    def has_room_for(self, control_widths: list[int], clearance: int, width: int) -> bool:
        """Whether each layer's controls can stand over it, this far from the next, in a panel of this width."""
        return max(control_widths) + clearance <= self.headings(width)[0].width

    def make_room_for(self, control_widths: list[int]) -> None:
        self.setMinimumWidth(self._least_width)

    def headings(self, width: int) -> list[ColumnHead]:
        """The room over each column, in a panel of this width."""
        xs = column_centres(len(self.frame.network.sizes), max(width, self._least_width), self.label_width)
        return [ColumnHead(x, xs[1] - xs[0]) for x in xs]

    @property
    def _least_width(self) -> int:
        return theme.px(NARROWEST_COLUMN) * len(self.frame.network.sizes)

    @property
    def label_width(self) -> float:
        """The room that the inputs' names need."""
        longest = max(self.frame.data.input_names, key=len)
        return min(self.fontMetrics().horizontalAdvance(longest), theme.px(WIDEST_LABEL))

    @property
    def places(self) -> Geometry:
        """Where everything is. It is worked out again only when something that it depends on has changed."""
        network = self.frame.network
        options = Options(
            area=QRectF(self.rect()),
            label_width=self.label_width,
            first_shown=dict(self._first_shown),
            is_stepping=self.frame.view.cursor is not None,
        )
        key = network.layout.blocks, options
        if self._places is None or self._places_key != key:
            self._places = Geometry(network, options)
            self._places_key = key
            self._hovered = None
        return self._places

    @property
    def labels(self) -> list[WeightLabel]:
        """The weights' labels. Like the places, they last until something that they depend on has changed."""
        if "weight_labels" in self.frame.hidden_controls:
            return []
        places = self.places
        view = self.frame.view
        key = places, view.selected, view.source, view.decimals, self._hovered
        if self._labels_key != key:
            singled_out = [edge for edge in places.edges if edge.node == view.selected and edge.source == view.source]
            if self._hovered:
                singled_out.append(self._hovered)
            self._labels = place_labels(places, view.selected, singled_out, view.decimals)
            self._labels_key = key
        return self._labels

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self._tooltip(self._hit(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors.card))
            painting.paint(painter, self.frame, self.places, self.labels, self._hovered, self._flow.currentValue())
            if self._is_focused_by_tab and self.hasFocus():
                painting.paint_focus_ring(painter, self.rect())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        hit = self._hit(point)
        column = self.places.column_at(point)
        if hit.node and hit.node.layer != INPUTS:
            self.session.set_view(selected=hit.node, source=None)
        elif column.pager and column.pager.contains(point):
            page = len(column.shown)
            is_on_down_arrow = point.x() > column.pager.center().x()
            self._scroll(column, page if is_on_down_arrow else -page)
        elif hit.weight:
            self.session.set_view(selected=hit.weight.node, source=hit.weight.source)
            if hit.edge and event.button() == Qt.MouseButton.LeftButton:
                param = hit.edge.param
                self._drag = Drag(param, float(self.frame.network.params[param]), point.y(), gesture=object())
                self._drag_has_moved = False
                self._drag_watch.start()
                self.session.hold(param)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        if drag is None:
            self._hover(self._hit(event.position()))
            return
        lift = drag.start_y - event.position().y()
        if abs(lift) > CLICK_WOBBLE:
            self._drag_has_moved = True
        if self._drag_has_moved:
            weight = round(drag.start_weight + lift / PIXELS_PER_UNIT, 2)
            self.session.drag(set_weight, drag.param, weight, gesture=drag.gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()

    def _let_go(self) -> None:
        if self._drag:
            self._drag = None
            self.session.hold(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._is_focused_by_tab = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self._tell_screen_reader()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(Hit())

    def wheelEvent(self, event: QWheelEvent) -> None:
        column = self.places.column_at(event.position())
        if column.pager and event.angleDelta().y() != 0:
            event.accept()
            self._scroll(column, self._wheel.down(event))
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not commands.press_key(self.session, self.frame, event):
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        node, weight, _edge = self._hit(QPointF(event.pos()))
        commands.offer(self, self.session, self.frame, node, weight, event.globalPos())

    def _tell_screen_reader(self) -> None:
        """In training the numbers change faster than they can be spoken, so they wait for a pause."""
        if not self.frame.playing and QAccessible.isActive():
            self._spoken.display(self.frame, self.places)

    def _hit(self, point: QPointF) -> Hit:
        if node := self.places.node_at(point):
            return Hit(node=node)
        edge = next((label.edge for label in self.labels if label.box.contains(point)), None)
        if edge is None and (bias := self._bias_at(point)):
            return Hit(weight=bias)
        edge = edge or self.places.edge_at(point)
        return Hit(weight=edge.weight, edge=edge) if edge else Hit()

    def _bias_at(self, point: QPointF) -> Weight | None:
        frame = after_update(self.frame)
        column = self.places.column_at(point)
        for neuron in column.shown:
            box = bias_box(frame, self.places.spacing, column, Node(column.layer, neuron))
            if box and box.contains(point):
                return Weight(column.layer, neuron, frame.network.sizes[column.layer])
        return None

    def _tooltip(self, hit: Hit) -> str:
        if hit.node:
            return tip(describe_neuron(self.frame, hit.node))
        if hit.weight is None:
            return ""
        if hit.edge:
            advice = _("Drag up or down to change this weight. Right-click to cut or freeze it.")
        else:
            advice = _("Click to select this bias. Right-click to cut or freeze it.")
        return tip(describe_weight(self.frame, hit.weight), advice)

    def _hover(self, hit: Hit) -> None:
        self.session.set_view(hovered=hit.node)
        if hit.edge:
            self.setCursor(Qt.CursorShape.SizeVerCursor)
        elif hit.node or hit.weight:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.setCursor(Qt.CursorShape.ArrowCursor)
        if hit.edge is not self._hovered:
            self._hovered = hit.edge
            self.update()

    def _scroll(self, column: LayerColumn, neurons: int) -> None:
        """Move a column on by some neurons, or back by a negative number of them."""
        furthest = column.neurons - len(column.shown)
        self._first_shown[column.layer] = min(max(column.shown.start + neurons, 0), furthest)
        self.update()

    def _scroll_to(self, node: Node) -> None:
        """Scroll just far enough to show a neuron."""
        column = self.places.column(node.layer)
        first, last = column.shown[0], column.shown[-1]
        if node.neuron < first:
            self._scroll(column, node.neuron - first)
        elif node.neuron > last:
            self._scroll(column, node.neuron - last)


def _is_new_step(cursor: StepCursor, earlier: StepCursor | None) -> bool:
    if earlier is None:
        return True
    return cursor.step != earlier.step or cursor.batch.before.position != earlier.batch.before.position
