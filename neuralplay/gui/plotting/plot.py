"""pyqtgraph, in the look of this app."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy

from neuralplay.gui.plotting.axis import Axis
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import tip

Painting = Callable[[Canvas], None]
Key = Qt.Key
KEY_STEP = 6  # pixels


class Drawing(pg.GraphicsObject):  # type: ignore[misc]
    """A part of a plot that one function paints. A `cached` one is painted again only when asked."""

    def __init__(self, plot: "Plot", cached: bool = False) -> None:
        super().__init__()
        self._box, self._cached = plot.box, cached
        self._painting: Painting | None = None
        self.setParentItem(plot.box)
        self.setZValue(len(plot.box.childItems()))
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
        if self._painting:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            self._painting(
                Canvas(painter, self._box.childTransform(), self.boundingRect(), self._cached or theme.is_printing)
            )

    def _moved(self) -> None:
        self.prepareGeometryChange()
        self.update()


class Plot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, name: str, explanation: str = "", axes: bool = True) -> None:
        left, bottom = Axis("left"), Axis("bottom")
        super().__init__(background=theme.colors.card, axisItems={"left": left, "bottom": bottom}, enableMenu=False)
        self.left, self.bottom, self.box = left, bottom, self.getViewBox()
        self.setAccessibleName(name)
        self.setToolTip(tip(explanation))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(theme.px(120), theme.px(70))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.getPlotItem().layout.setContentsMargins(0, 7, 12, 0)
        self.hideButtons()
        if not axes:
            self.getPlotItem().layout.setContentsMargins(0, 0, 0, 0)
            self.hideAxis("left")
            self.hideAxis("bottom")
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self._range: object = None
        self._dragged: Callable[[float, float], object] | None = None
        self._clicked: Callable[[float, float], object] | None = None
        self._cursor: tuple[float, ...] = 0.5, 0.5  # the keyboard's, as shares of the width and the height
        self._key_drag, self._key_gesture = False, object()
        self.gesture: object = None  # the same through one drag

    def show_range(self, xs: tuple[float, float], ys: tuple[float, float]) -> None:
        if (xs, ys) != self._range:
            self._range = xs, ys
            self.box.setRange(xRange=xs, yRange=ys, padding=0)

    def on_click(self, clicked: Callable[[float, float], object]) -> None:
        self._clicked = clicked
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scene().sigMouseClicked.connect(self._click)

    def on_drag(self, dragged: Callable[[float, float], object] | None) -> None:
        """Call a function at the press and at each move of the left button, in place of panning."""
        self._dragged = dragged
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _click(self, event: Any) -> None:
        if (
            self._clicked
            and event.button() == Qt.MouseButton.LeftButton
            and self.box.sceneBoundingRect().contains(event.scenePos())
        ):
            self._clicked(*self.box.mapSceneToView(event.scenePos()).toTuple())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keyboard has a cursor of its own, and can do there whatever the mouse can."""
        key, act, inside = event.key(), self._dragged or self._clicked, self.box.sceneBoundingRect()
        moves = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
        places = [self._cursor]
        if move := moves.get(key):  # type: ignore[call-overload]
            shift = np.multiply(move, KEY_STEP) / (inside.width(), inside.height())
            self._cursor = tuple(np.clip(self._cursor + shift, 0.01, 0.99).tolist())
            places = [*places[self._key_drag :], self._cursor] * bool(
                self._dragged and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            )
        elif event.text() in ("+", "=", "-") and self.box.mouseEnabled()[0]:
            self.box.scaleBy(
                [1.25 if event.text() == "-" else 0.8] * 2, center=self.box.mapSceneToView(self._spot(self._cursor))
            )
            self.box.sigRangeChangedManually.emit([True, True])
            places = []
        elif key not in (Key.Key_Return, Key.Key_Enter, Key.Key_Space):
            event.ignore()
            return
        self.gesture = self._key_gesture = self._key_gesture if self._key_drag and move else object()
        self._key_drag = bool(move and places)
        for place in places:
            if act:
                act(*self.box.mapSceneToView(self._spot(place)).toTuple())
        self.gesture = None
        self.viewport().update()

    def drawForeground(self, painter: QPainter, _rect: QRectF) -> None:
        if self.hasFocus() and not theme.is_printing:
            x, y = (spot := self._spot(self._cursor)).x(), spot.y()
            painter.setPen(theme.pen(theme.colors.gradient, 2))
            painter.drawLines([QLineF(x - 8, y, x + 8, y), QLineF(x, y - 8, x, y + 8)])

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def _spot(self, shares: tuple[float, ...]) -> QPointF:
        inside: QRectF = self.box.sceneBoundingRect()
        return inside.topLeft() + QPointF(shares[0] * inside.width(), shares[1] * inside.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = (
            self.box.sceneBoundingRect().adjusted(-6, -2, 6, 2).contains(self.mapToScene(event.position().toPoint()))
        )
        if self._dragged and inside and event.button() == Qt.MouseButton.LeftButton:
            self.gesture = object()
            self.mouseMoveEvent(event)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged and self.gesture:
            at = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
            self._dragged(at.x(), at.y())
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.gesture is None:
            super().mouseReleaseEvent(event)
        self.gesture = None

    def paint_grid(self, canvas: Canvas) -> None:
        xs, ys = self.box.viewRange()
        for y in self.left.ticks(ys[0], ys[1], self.box.height()):
            canvas.line(xs, (y, y), theme.colors.line)
