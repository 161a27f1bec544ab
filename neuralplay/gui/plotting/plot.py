"""A plot: pyqtgraph's view box and axes in the look of this app, which the keyboard can work as well as the mouse."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsGridLayout, QGraphicsItem, QSizePolicy

from neuralplay.core.arrays import Span
from neuralplay.gui.plotting.axis import SHORTEST_AXIS_OF_LONG_EPOCHS, SHORTEST_EPOCH_AXIS, Axis, epoch_span
from neuralplay.gui.plotting.canvas import SMOOTH, Canvas
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.drag_watch import DragWatch
from neuralplay.gui.widgets.text import tip

Painting = Callable[[Canvas], None]
Handler = Callable[[float, float], object]  # is told the x and y of a click or a drag

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
CLICK_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
ZOOMS = {"+": 0.8, "=": 0.8, "-": 1.25}  # what each key multiplies the ranges by
KEY_STEP = 6  # pixels
CURSOR_REACH = 8  # pixels from the centre of the keyboard's cross to its ends


class Drawing(pg.GraphicsObject):  # type: ignore[misc]
    """A part of a plot that one function paints. A `cached` one is painted again only when asked.

    It lies over the plot's curves, bars and images and over earlier drawings, unless it is `behind` them all.
    """

    def __init__(self, plot: "Plot", cached: bool = False, behind: bool = False) -> None:
        super().__init__()
        self._box = plot.box
        self._cached = cached
        self._painting: Painting | None = None
        self.setParentItem(plot.box)
        if behind:
            self.setZValue(-1)
        else:
            plot.bring_to_front(self)
        if cached:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        plot.box.sigTransformChanged.connect(self._moved)
        plot.box.sigResized.connect(self._moved)

    def draw(self, painting: Painting | None) -> None:
        self._painting = painting
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.rect())

    def paint(self, painter: QPainter, *options: object) -> None:
        if self._painting is None:
            return
        painter.setRenderHints(SMOOTH)
        is_cached = self._cached or theme.is_printing
        self._painting(Canvas(painter, self._box.childTransform(), self.boundingRect(), is_cached))

    def _moved(self) -> None:
        self.prepareGeometryChange()
        self.update()


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """Its `left` and `bottom` axes frame its `box`, the area in which things are drawn. All three lie on its `sheet`.

    pyqtgraph's own `PlotWidget` takes three times as long to make, since it comes with a menu full of controls.
    """

    _is_square = False  # here, since pyqtgraph resizes a plot while it is still being made

    def __init__(self, name: str, explanation: str = "", axes: bool = True) -> None:
        super().__init__(background=theme.colors.card)
        self.box = pg.ViewBox(enableMenu=False)
        self.left = Axis("left", self.box)
        self.bottom = Axis("bottom", self.box)
        self.sheet = _sheet_of(self.box, self.left, self.bottom)
        self.setCentralItem(self.sheet)
        self.gesture: object = None  # the same object all through one drag, so that it is undone as one edit
        self._drag_watch = DragWatch(self, self._let_go)
        self._spans: tuple[Span, Span] | None = None
        self._dragged: Handler | None = None
        self._clicked: Handler | None = None
        self._cursor = np.array([0.5, 0.5])  # the keyboard's, as shares of the box's width and height
        self._key_gesture: object = None  # of the drag that the keyboard is making

        self.setAccessibleName(name)
        self.setToolTip(tip(explanation))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(theme.px(120), theme.px(70))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.set_margins(_axes_margins() if axes else QMarginsF())
        if not axes:
            self.left.hide()
            self.bottom.hide()

    # What it shows

    def show_epochs(self, last: float, are_long: bool, span: Span) -> None:
        """Epochs across, with room for the last, and `span` up. Long ones are shown in fractions."""
        self.bottom.whole_numbers = not are_long
        self.show_range(epoch_span(last, SHORTEST_AXIS_OF_LONG_EPOCHS if are_long else SHORTEST_EPOCH_AXIS), span)

    def show_range(self, xs: Span, ys: Span) -> None:
        if (xs, ys) != self._spans:
            self._spans = xs, ys
            self.box.setRange(xRange=xs, yRange=ys, padding=0)

    def with_equal_scales(self, xs: Span, ys: Span) -> tuple[Span, Span]:
        """The two ranges, with one widened so that a unit is as long across as it is up."""
        width = max(self.box.width(), 1)
        height = max(self.box.height(), 1)
        pixel = max((xs[1] - xs[0]) / width, (ys[1] - ys[0]) / height)  # its side, in the axes' units
        return _widened(xs, pixel * width), _widened(ys, pixel * height)

    def add(self, item: QGraphicsItem) -> None:
        """Place one of pyqtgraph's items on the axes, over those that were added before."""
        item.setZValue(0)
        self.box.addItem(item, ignoreBounds=True)

    def bring_to_front(self, item: QGraphicsItem) -> None:
        """Raise a new child of the box over the earlier ones."""
        item.setZValue(len(self.box.childItems()))

    def add_grid(self) -> None:
        Drawing(self, cached=True, behind=True).draw(self.paint_grid)

    def paint_grid(self, canvas: Canvas) -> None:
        """A pale line across the plot at each number of the left axis."""
        xs, (bottom, top) = self.box.viewRange()
        for y in self.left.ticks(bottom, top, self.box.height()):
            canvas.line(xs, (y, y), theme.colors.line)

    # The room around the box

    def keep_square(self, is_square: bool) -> None:
        """A square box stands in the middle of the room. On it, equal ranges have equal scales."""
        self._is_square = is_square
        self.set_margins(self._square_margins() if is_square else _axes_margins())

    def reserve_right(self, width: float) -> None:
        """Leave so many pixels free to the right of the box."""
        self.set_margins(_axes_margins() + QMarginsF(0, 0, width, 0))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._is_square:
            self.set_margins(self._square_margins())

    def _square_margins(self) -> QMarginsF:
        room = QRectF(self.rect()).marginsRemoved(_axes_margins())
        width = room.width() - self.left.maximumWidth()
        height = room.height() - self.bottom.maximumHeight()
        side = min(width, height)
        across = (width - side) / 2
        down = (height - side) / 2
        return _axes_margins() + QMarginsF(across, down, across, down)

    def set_margins(self, margins: QMarginsF) -> None:
        self.sheet.layout().setContentsMargins(margins.left(), margins.top(), margins.right(), margins.bottom())

    # The mouse

    def on_click(self, clicked: Handler) -> None:
        self._clicked = clicked
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scene().sigMouseClicked.connect(self._click)

    def on_drag(self, dragged: Handler | None) -> None:
        """Call a function at the press and at each move of the left button, in place of panning."""
        self._dragged = dragged
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        near_box = self.box.sceneBoundingRect().adjusted(-6, -2, 6, 2)  # so that its very edge is easy to hit
        is_near = near_box.contains(self._mouse_pixel(event))
        if self._dragged and is_near and event.button() == Qt.MouseButton.LeftButton:
            self.gesture = object()
            self._drag_watch.start()
            self.mouseMoveEvent(event)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged and self.gesture:
            self._notify(self._dragged, self._mouse_pixel(event))
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.gesture is None:
            super().mouseReleaseEvent(event)
        self._let_go()

    def _let_go(self) -> None:
        self.gesture = None

    def _click(self, event: Any) -> None:
        is_inside = self.box.sceneBoundingRect().contains(event.scenePos())
        if is_inside and event.button() == Qt.MouseButton.LeftButton:
            self._notify(self._clicked, event.scenePos())

    def _mouse_pixel(self, event: QMouseEvent) -> QPointF:
        return QPointF(self.mapToScene(event.position().toPoint()))

    def _notify(self, handler: Handler | None, pixel: QPointF) -> None:
        """Tell a handler the x and y that lie at a pixel."""
        if handler:
            place = self.box.mapSceneToView(pixel)
            handler(place.x(), place.y())

    # The keyboard, which has a cursor of its own, and can do there whatever the mouse can

    def keyPressEvent(self, event: QKeyEvent) -> None:
        can_zoom, _can_zoom_up = self.box.mouseEnabled()
        holds_shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.key() in ARROWS and holds_shift and self._dragged:
            self._drag_cursor(ARROWS[event.key()])
        elif event.key() in ARROWS:
            self._key_gesture = None
            self._move_cursor(ARROWS[event.key()])
        elif event.text() in ZOOMS and can_zoom:
            self._key_gesture = None
            self._zoom_at_cursor(ZOOMS[event.text()])
        elif event.key() in CLICK_KEYS:
            self._key_gesture = None
            self._press_at_cursor(gesture=object())
        else:
            event.ignore()
            return
        self.gesture = None
        self.viewport().update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def drawForeground(self, painter: QPainter, _rect: QRectF) -> None:
        """The keyboard's cursor is a cross."""
        if not self.hasFocus() or theme.is_printing:
            return
        centre = self._cursor_pixel()
        across = QPointF(CURSOR_REACH, 0)
        down = QPointF(0, CURSOR_REACH)
        painter.setPen(theme.pen(theme.colors.gradient, 2))
        painter.drawLines([QLineF(centre - across, centre + across), QLineF(centre - down, centre + down)])

    def _move_cursor(self, direction: tuple[int, int]) -> None:
        box = self.box.sceneBoundingRect()
        step = np.multiply(direction, KEY_STEP) / (box.width(), box.height())
        self._cursor = np.clip(self._cursor + step, 0.01, 0.99)

    def _drag_cursor(self, direction: tuple[int, int]) -> None:
        if self._key_gesture is None:  # a drag begins where the cursor stands
            self._key_gesture = object()
            self._press_at_cursor(self._key_gesture)
        self._move_cursor(direction)
        self._press_at_cursor(self._key_gesture)

    def _press_at_cursor(self, gesture: object) -> None:
        self.gesture = gesture
        handler = self._dragged if self._dragged else self._clicked
        self._notify(handler, self._cursor_pixel())

    def _zoom_at_cursor(self, factor: float) -> None:
        centre = self.box.mapSceneToView(self._cursor_pixel())
        self.box.scaleBy([factor, factor], center=centre)
        self.box.sigRangeChangedManually.emit([True, True])

    def _cursor_pixel(self) -> QPointF:
        box: QRectF = self.box.sceneBoundingRect()
        across, down = self._cursor.tolist()
        return box.topLeft() + QPointF(across * box.width(), down * box.height())


def _axes_margins() -> QMarginsF:
    """Room for the number at each axis's end."""
    return QMarginsF(0, theme.px(7), theme.px(12), 0)


def _sheet_of(box: pg.ViewBox, left: Axis, bottom: Axis) -> pg.GraphicsWidget:
    """The box takes all the room that its axes leave."""
    grid = QGraphicsGridLayout()
    grid.setSpacing(0)
    grid.addItem(left, 0, 0)
    grid.addItem(box, 0, 1)
    grid.addItem(bottom, 1, 1)
    sheet = pg.GraphicsWidget()
    sheet.setLayout(grid)
    return sheet


def _widened(span: Span, length: float) -> Span:
    middle = (span[0] + span[1]) / 2
    return middle - length / 2, middle + length / 2
