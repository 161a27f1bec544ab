"""pyqtgraph, in the look of this app."""

import sys
from collections.abc import Callable, Sequence
from html import escape
from math import ceil, floor, log10
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QMouseEvent, QPainter, QPolygonF, QTransform
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy

from neuralplay.core.settings import Array
from neuralplay.gui import theme
from neuralplay.gui.widgets.text import tip
from neuralplay.text import brief

FINE_STEPS = (1, 1.5, 2, 3, 4, 6, 8, 10)
Painting = Callable[["Canvas"], None]


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The next round number. A range made of these seldom moves, so its axis is seldom redrawn."""
    power = 10.0 ** floor(log10(value))
    return next((step * power for step in steps if step * power >= value), 10 * power)


def round_span(low: float, high: float, room: float = 0.1) -> tuple[float, float]:
    """Round numbers that hold a range with some room around it."""
    width = max(high - low, 1e-3 * max(abs(low), abs(high))) or 1
    step = round_up(width / 6)
    return floor((low - room * width) / step) * step, ceil((high + room * width) / step) * step


def epoch_span(last: float) -> tuple[float, float]:
    return 0, round_up(max(10, 1.02 * last), FINE_STEPS)


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, pen=theme.pen(theme.tint(theme.colors.line, 0)), textPen=theme.colors.muted)
        self.setStyle(tickFont=theme.font(11), tickLength=0, maxTextLevel=0, hideOverlappingLabels=False)
        self.setStyle(tickTextOffset=4)
        self.enableAutoSIPrefix(False)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._labels: Sequence[str] = ()
        self.powers_of_ten = self.whole_numbers = False
        self.setWidth(theme.px(34)) if side == "left" else self.setHeight(theme.px(18))

    def ticks(self, low: float, high: float, pixels: float) -> list[float]:
        room = theme.px(32 if self.orientation == "left" else 44)
        if self._labels:
            room = theme.px(14)
        step = round_up(max(abs(high - low), 1e-300) * room / max(pixels, room))
        if self.powers_of_ten or self.whole_numbers:
            step = max(step, 1)
        return [index * step for index in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        return [(1, self.ticks(low, high, pixels))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._labels:
            room = theme.px(58) if self.orientation == "left" else self.width() / max(1, len(values))
            names = (self._labels[round(value)] if 0 <= value < len(self._labels) else "" for value in values)
            return [
                QFontMetrics(theme.font(11)).elidedText(name, Qt.TextElideMode.ElideMiddle, int(room)) for name in names
            ]
        if self.powers_of_ten:
            return [brief(10.0**value) if -3 < value < 4 else "1e" + brief(value) for value in values]
        return [_short(value) for value in values]

    def describe(self, title: str = "", labels: Sequence[str] = ()) -> None:
        """Give the axis a title, and perhaps labels to show in place of 0, 1, 2…"""
        self._labels, self.whole_numbers, self.picture = labels, bool(labels), None
        self.setLabel(escape(title) or None, color=theme.colors.muted)
        self.label.setFont(theme.font(11))
        if self.orientation == "left":
            self.setWidth(theme.px(14 * bool(title) + (min(6.5 * max(map(len, labels)) + 12, 66) if labels else 32)))
        else:
            self.setHeight(theme.px(18 + 14 * bool(title)))
        self.update()


class Canvas:
    """Draws in a plot's coordinates, with pens and sizes in pixels."""

    def __init__(self, painter: QPainter, transform: QTransform, bounds: QRectF, kept: bool) -> None:
        """A picture that is `kept` for many frames may take longer to draw."""
        self.painter, self._transform, self.bounds, self._kept = painter, transform, bounds, kept

    def point(self, x: float, y: float) -> QPointF:
        return self._transform.map(QPointF(x, y))

    def value_at(self, pixel: QPointF) -> QPointF:
        return self._transform.inverted()[0].map(pixel)

    def image(self, picture: QImage, x0: float, y0: float, x1: float, y1: float) -> None:
        """A picture whose corner pixels have their centres at these corners."""
        source = QRectF(picture.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        self.painter.drawImage(self.rect(x0, y0, x1, y1), picture, source)

    def rect(self, x0: float, y0: float, x1: float, y1: float) -> QRectF:
        return QRectF(self.point(x0, y0), self.point(x1, y1)).normalized()

    def pixels(self, xs: Any, ys: Any) -> tuple[Array, Array]:
        """Qt cannot draw to places far off the screen, so those are brought nearer."""
        t = self._transform
        x, y = np.asarray(xs) * t.m11() + t.dx(), np.asarray(ys) * t.m22() + t.dy()
        return np.fmax(np.fmin(x, 3e4), -3e4), np.fmax(np.fmin(y, 3e4), -3e4)

    def line(self, xs: Any, ys: Any, color: Any, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> None:
        if len(xs) < 2:
            return
        polygon: QPolygonF = pg.functions.create_qpolygonf(len(xs))
        points = pg.functions.ndarray_from_qpolygonf(polygon)
        points[:, 0], points[:, 1] = self.pixels(xs, ys)
        if style != Qt.PenStyle.SolidLine or width <= 1 or len(xs) == 2 or self._kept:
            self.painter.setPen(theme.pen(color, width, style))
            self.painter.drawPolyline(polygon)
            return
        # Qt strokes a wide, smooth line slowly. Hairlines side by side look the same.
        self.painter.setPen(theme.pen(color))
        reach = (width - 1) / 2
        for dx, dy in (-reach, -reach), (reach, 0), (0, reach):
            self.painter.drawPolyline(polygon.translated(dx, dy))

    def dot(self, x: float, y: float, radius: float, fill: str | None, outline: str, width: float = 1) -> None:
        self.painter.setPen(theme.pen(outline, width))
        self.painter.setBrush(theme.tint(fill, 1) if fill else Qt.BrushStyle.NoBrush)
        self.painter.drawEllipse(QPointF(*map(float, self.pixels(x, y))), radius, radius)

    def text(self, at: QPointF, text: str, color: str, align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter) -> None:
        """`align` says which side of the text is at the point."""
        self.painter.setPen(theme.pen(color))
        self.painter.setFont(theme.font(11))
        self.painter.drawText(QRectF(at, at), int(align) | int(Qt.TextFlag.TextDontClip), text)


class Layer(pg.GraphicsObject):  # type: ignore[misc]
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
            try:
                self._painting(
                    Canvas(painter, self._box.childTransform(), self.boundingRect(), self._cached or theme.is_printing)
                )
            except Exception:  # one that escaped from here would crash PySide
                sys.excepthook(*sys.exc_info())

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
        self.gesture: object = None  # the same through one drag

    def show_range(self, xs: tuple[float, float], ys: tuple[float, float]) -> None:
        if (xs, ys) != self._range:
            self._range = xs, ys
            self.box.setRange(xRange=xs, yRange=ys, padding=0)

    def on_click(self, clicked: Callable[[float, float], object]) -> None:
        def forward(event: Any) -> None:
            if event.button() == Qt.MouseButton.LeftButton and self.box.sceneBoundingRect().contains(event.scenePos()):
                at = self.box.mapSceneToView(event.scenePos())
                clicked(at.x(), at.y())

        self.scene().sigMouseClicked.connect(forward)

    def on_drag(self, dragged: Callable[[float, float], object] | None) -> None:
        """Call a function at the press and at each move of the left button, in place of panning."""
        self._dragged = dragged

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


def _short(value: float) -> str:
    for size, letter in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if size <= abs(value) < 1000 * size and value % (size / 10) == 0:
            return brief(value / size, 4) + letter
    return brief(value, 5).replace("e−0", "e−").replace("e+", "e")
