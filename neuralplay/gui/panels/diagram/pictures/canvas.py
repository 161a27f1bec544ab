"""The diagram of a network on pictures, and what the mouse and the keyboard do to it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import (
    QAccessible,
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from neuralplay.core.network import Network
from neuralplay.experiment.cell import nearest_cell
from neuralplay.experiment.state import INPUTS, Node
from neuralplay.experiment.weight import is_filter
from neuralplay.gui.panels.diagram import commands
from neuralplay.gui.panels.diagram.painting import paint_focus_ring
from neuralplay.gui.panels.diagram.parts import ColumnHead
from neuralplay.gui.panels.diagram.pictures import numbers, painting, pointing
from neuralplay.gui.panels.diagram.pictures.bars import output_names
from neuralplay.gui.panels.diagram.pictures.columns import TileColumn
from neuralplay.gui.panels.diagram.pictures.fitting import Fit, least_widths, share_out
from neuralplay.gui.panels.diagram.pictures.geometry import CellHit, PictureGeometry, ladders_of, width_of_gaps
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import ViewState
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import tip
from neuralplay.gui.widgets.wheel import WheelRows
from neuralplay.text.translation import _

# In pixels, at the normal text size.
WIDEST_NAME = 56  # of a class, beside the smallest bars
SPARE_WIDTH = 24  # that the controls must leave for the pictures to grow into
# The rows and the columns by which each key moves the selected filter.
PLACE_MOVES: dict[int, tuple[int, int]] = {
    Qt.Key.Key_W: (-1, 0),
    Qt.Key.Key_A: (0, -1),
    Qt.Key.Key_S: (1, 0),
    Qt.Key.Key_D: (0, 1),
}


class PictureCanvas(QWidget):
    """It paints the latest frame, and turns pointing, clicks and keys into requests to the session."""

    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__()
        self.session = session
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("Network diagram"))
        self.setAccessibleDescription(
            _("The arrow keys move between neurons. W, A, S and D move a filter over its map.")
        )
        self.frame = frame
        self.holds_still = False  # whether the columns keep their widths, so that no control slips from under the mouse
        self._control_widths: list[int] = []
        self._first_shown: dict[int, int] = {}  # the first neuron on show, in each layer that has been scrolled
        self._ladders: list[list[Fit]] = []
        self._ladders_key: object = None
        self._widths: list[float] = []  # of the columns
        self._widths_key: object = None
        self._places: PictureGeometry | None = None
        self._places_key: object = None
        self._followed_probe: object = None
        self._pointed: CellHit | None = None
        self._wheel = WheelRows()
        self._is_focused_by_tab = False

    def display(self, frame: Frame) -> None:
        before = self.frame.view
        self.frame = frame
        if frame.view.selected != before.selected:
            self._scroll_to(frame.view.selected)
        if frame.view.probe is not self._followed_probe:
            self._followed_probe = frame.view.probe
            self._scroll_to_answer()
        if not frame.playing and QAccessible.isActive():  # in training, the numbers change too fast to be spoken
            self.setAccessibleName(". ".join([_("Network diagram"), *pointing.describe_selection(frame)]))
        self.update()

    def has_room_for(self, control_widths: list[int], clearance: int, width: int) -> bool:
        """Whether each layer's controls can stand over it. The gaps between the columns are clearance enough."""
        return self._least_width(control_widths) + theme.px(SPARE_WIDTH) <= width

    def make_room_for(self, control_widths: list[int]) -> None:
        self._control_widths = control_widths
        self.setMinimumWidth(self._least_width(control_widths))

    def headings(self, width: int) -> list[ColumnHead]:
        """They follow the columns, whatever the panel's width."""
        places = self.places
        return [ColumnHead(each.room.center().x(), each.room.width() + places.gap) for each in places.columns]

    @property
    def ladders(self) -> list[list[Fit]]:
        """The fits that each column could have. They last until something that they depend on has changed."""
        network = self.frame.network
        names = output_names(self.frame)
        key = network.input_shape, network.layers, names, self.height()
        if self._ladders_key != key:
            metrics = QFontMetricsF(theme.font(11, bold=True))
            name_width = min(max(map(metrics.horizontalAdvance, names)) + 3, theme.px(WIDEST_NAME))
            self._ladders = ladders_of(network, self.height(), name_width)
            self._ladders_key = key
        return self._ladders

    @property
    def places(self) -> PictureGeometry:
        """Where everything is."""
        ladders = self.ladders
        widths = self._column_widths()
        key = self._ladders_key, widths, dict(self._first_shown)
        if self._places is None or self._places_key != key:
            self._places = PictureGeometry(self.frame.network, ladders, widths, self.height(), self._first_shown)
            self._places_key = key
        return self._places

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            hit = self._hit(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tip(*pointing.describe(self.frame, hit)) if hit else "", self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors.card))
            painting.paint(painter, self.frame, self.places, self._pointed)
            if self._is_focused_by_tab and self.hasFocus():
                paint_focus_ring(painter, self.rect())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()  # the controls follow the columns

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        column = self.places.column_at(point)
        if hit := self._hit(point):
            self.session.change_view(partial(pointing.selecting, self.frame, hit))
        elif column.pager and column.pager.contains(point):
            is_on_down_arrow = point.x() > column.pager.center().x()
            self._scroll(column, column.page if is_on_down_arrow else -column.page)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._hit(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def hideEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._is_focused_by_tab = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        column = self.places.column_at(event.position())
        if column.pager and event.angleDelta().y() != 0:
            event.accept()
            self._scroll(column, self._wheel.down(event) * column.scroll_step)
            self._point_at(self._hit(event.position()))
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = PLACE_MOVES.get(event.key())
        if move and event.modifiers() == Qt.KeyboardModifier.NoModifier:
            self.session.change_view(partial(_with_next_place, self.frame.network, move))
        elif not commands.press_key(self.session, self.frame, event):
            super().keyPressEvent(event)
            return
        self._point_at(None)  # so that it is the selection that is written out

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        hit = self._hit(QPointF(event.pos()))
        if hit and hit.node.layer != INPUTS:
            weight = pointing.weight_of(self.frame, hit)
            commands.offer(self, self.session, self.frame, hit.node, weight, event.globalPos())

    def _least_width(self, control_widths: list[int]) -> int:
        return sum(least_widths(self.ladders, [0, *control_widths])) + width_of_gaps(len(self.ladders))

    def _column_widths(self) -> list[float]:
        ladders = self.ladders
        controls = self._control_widths
        if len(controls) != len(ladders) - 1:  # they are still those of another network
            controls = [0] * (len(ladders) - 1)
        key = self._ladders_key, controls, self.width()
        total = self.width() - width_of_gaps(len(ladders))
        if self._widths_key != key and not self._can_hold_still(controls, total):
            self._widths = share_out(ladders, [0, *controls], total)
            self._widths_key = key
        return self._widths

    def _can_hold_still(self, controls: list[int], total: float) -> bool:
        if not self.holds_still or len(self._widths) != len(self.ladders) or round(sum(self._widths)) != total:
            return False
        needed = least_widths(self.ladders, [0, *controls])
        return all(need <= width for need, width in zip(needed, self._widths, strict=True))

    def _hit(self, point: QPointF) -> CellHit | None:
        """The mouse is at the middle of its pixel."""
        return self.places.hit(point + QPointF(0.5, 0.5))

    def _point_at(self, hit: CellHit | None) -> None:
        if hit != self._pointed:
            self._pointed = hit
            self.update()
        self.setCursor(Qt.CursorShape.PointingHandCursor if hit else Qt.CursorShape.ArrowCursor)
        if hit and hit.node.layer != INPUTS:
            self.session.set_view(hovered=hit.node, pointed_at=pointing.cell_of(self.frame, hit))
        else:
            self.session.set_view(hovered=None, pointed_at=None)

    def _scroll(self, column: TileColumn, neurons: int) -> None:
        """Move a column on by some neurons, or back by a negative number of them."""
        self._first_shown[column.layer] = column.shown.start + neurons
        self.update()

    def _scroll_to(self, node: Node) -> None:
        """Scroll just far enough to show a neuron."""
        column = self.places.column(node.layer)
        if node.neuron < column.shown.start:
            self._scroll(column, node.neuron - column.shown.start)
        elif node.neuron >= column.shown.stop:
            self._scroll(column, node.neuron - column.shown.stop + column.scroll_step)

    def _scroll_to_answer(self) -> None:
        """With more classes than fit, each new picture brings its answer into view."""
        answer = numbers.answer(self.frame)
        if answer is not None:
            self._scroll_to(Node(len(self.frame.network.layers) - 1, answer))


def _with_next_place(network: Network, move: tuple[int, int], view: ViewState) -> ViewState:
    if not is_filter(network, view.selected):
        return view
    cell = nearest_cell(network, view.selected, view.place)
    down, across = move
    moved = nearest_cell(network, view.selected, (max(cell.row + down, 0), max(cell.column + across, 0)))
    return replace(view, place=(moved.row, moved.column))
