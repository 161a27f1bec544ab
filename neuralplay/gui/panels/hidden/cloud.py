"""A sample of pictures as points, coloured and labelled by class, with the probed one shown beside its point."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from neuralplay.analysis.projection import Projection
from neuralplay.core.arrays import Array
from neuralplay.data.dataset import Dataset
from neuralplay.gui.plotting import markers
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.pictures import picture_image
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.style import theme
from neuralplay.text.translation import _

REACH = 1.6  # of the axes, each way from the middle. They stay still, so that it is the points that move.
LONGEST_NAME = 80  # pixels
SMALL_FONT = 12
LARGE_FONT = 18
PICTURE_SHARE = 0.15  # of the plot's shorter side


class ClassCloud(Plot):
    def __init__(self, chosen: Callable[[tuple[float, ...]], object]) -> None:
        """`chosen` is given the pixels of a point that is clicked."""
        explanation = _(
            "Each point is a picture, placed by the layer's outputs. Each class has its own direction. The less they overlap, the better the layer tells them apart."
        )
        super().__init__(_("Hidden view"), explanation, axes=False)
        self._chosen = chosen
        self._points = Drawing(self, cached=True)
        self._picture = Drawing(self)
        self._data: Dataset | None = None
        self._probe: tuple[float, ...] = ()
        self.projection: Projection | None = None
        self.show_range((-REACH, REACH), (-REACH, REACH))
        self.on_click(self._choose)

    def show_projection(self, data: Dataset, projection: Projection) -> None:
        self._data = data
        self.projection = projection._replace(places=_within_reach(projection.places))
        self._points.draw(partial(_paint_points, data, self.projection))
        self.show_probe(self._probe)

    def show_probe(self, probe: tuple[float, ...]) -> None:
        """Only a picture that is among the points is shown."""
        self._probe = probe
        self._picture.draw(None)
        if self._data is None or self.projection is None or len(probe) != len(self._data.table.columns):
            return
        is_probe = (self._data.values[self.projection.rows] == probe).all(axis=1)
        if is_probe.any():
            place = self.projection.places[is_probe.argmax()]
            self._picture.draw(partial(_paint_picture, self._data, probe, place))

    def _choose(self, x: float, y: float) -> None:
        if self._data and self.projection:
            shape = self.box.width(), self.box.height()  # so that it is the nearest on the screen
            distances = np.linalg.norm((self.projection.places - (x, y)) * shape, axis=1)
            row = self.projection.rows[distances.argmin()]
            self._chosen(self._data.probe_of(row))


def _within_reach(places: Array) -> Array:
    """A point that would lie off the plot is brought to its rim."""
    rim = 0.96 * REACH
    distances = np.linalg.norm(places, axis=1, keepdims=True)
    return np.asarray(places * rim / np.maximum(distances, rim))


def _paint_points(data: Dataset, projection: Projection, canvas: Canvas) -> None:
    canvas.painter.fillRect(canvas.bounds, QColor(theme.colors.well))
    markers.paint_rows(canvas, data, projection.rows, projection.places)
    if data.table.classes:
        _paint_names(data.table.classes, projection, canvas)


def _paint_names(classes: tuple[str, ...], projection: Projection, canvas: Canvas) -> None:
    """Each is at the mean of its class. One that would cover another is left out."""
    size = LARGE_FONT if canvas.bounds.height() > theme.px(markers.LARGE_PLOT) else SMALL_FONT
    metrics = QFontMetrics(theme.font(size))
    taken: list[QRectF] = []
    for group in np.unique(projection.groups).tolist():
        name = metrics.elidedText(classes[group], Qt.TextElideMode.ElideRight, theme.px(LONGEST_NAME))
        box = QRectF(0, 0, max(metrics.horizontalAdvance(name) + 8, metrics.height()), metrics.height())
        box.moveCenter(canvas.point(*projection.places[projection.groups == group].mean(axis=0)))
        if any(box.intersects(other) for other in taken):
            continue
        taken.append(box)
        canvas.painter.setPen(theme.pen(theme.colors.of_class(group), 2))
        canvas.painter.setBrush(QColor(theme.colors.card))
        canvas.painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        canvas.text(box.center(), name, theme.colors.ink, size=size)


def _paint_picture(data: Dataset, probe: tuple[float, ...], place: Array, canvas: Canvas) -> None:
    """In the corner nearest to its point, where it covers few others."""
    bounds = canvas.bounds.adjusted(4, 4, -4, -4)
    side = PICTURE_SHARE * min(bounds.width(), bounds.height())
    x, y = place.tolist()
    left = bounds.left() if x < 0 else bounds.right() - side
    top = bounds.top() if y > 0 else bounds.bottom() - side
    box = QRectF(QPointF(left, top), QPointF(left + side, top + side))
    painter = canvas.painter
    painter.setPen(theme.pen(theme.colors.ink))
    painter.drawLine(box.center(), canvas.point(x, y))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(box, picture_image(probe, data))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
    canvas.dot(x, y, markers.radius_on(canvas, data) + 3, None, theme.colors.ink, 2)
