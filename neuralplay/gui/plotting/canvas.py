"""Painting on a plot by hand, for what pyqtgraph has no item, or none that is fast enough."""

from math import atan2, ceil, degrees

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPolygonF, QTransform

from neuralplay.core.arrays import Array
from neuralplay.gui.style import theme

SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
SOLID = Qt.PenStyle.SolidLine
FARTHEST = 3e4  # pixels. Qt cannot draw to places much farther off the screen.
FONT_SIZE = 11
ARROW_HEAD = 11  # pixels
MOST_REACH_OF_THREE = 0.8  # pixels. Further apart, three hairlines would leave gaps.


def hairline_offsets(width: float) -> list[tuple[float, float]]:
    """Qt strokes a wide, smooth line slowly. A few lines of one pixel, moved by these offsets, look the same."""
    reach = (width * theme.line_scale - 1) / 2
    if reach <= MOST_REACH_OF_THREE:
        return [(-reach, -reach), (reach, 0), (0, reach)]
    # Along both diagonals, so that the line is as wide whichever way it runs.
    steps = np.linspace(-reach, reach, ceil(2 * reach) + 1).tolist()
    return [(step, step) for step in steps] + [(step, -step) for step in steps if step]


class Canvas:
    """Paints at places given as x and y on a plot's axes. Widths, radii, and every QPointF and QRectF are in pixels."""

    def __init__(self, painter: QPainter, transform: QTransform, bounds: QRectF, is_cached: bool) -> None:
        self.painter = painter
        self.bounds = bounds  # of the area inside the axes
        self._transform = transform  # from the axes to pixels
        self._is_cached = is_cached  # whether the picture is kept for many frames, and so may take longer to paint

    def point(self, x: float, y: float) -> QPointF:
        return self._transform.map(QPointF(x, y))

    def rect(self, x0: float, y0: float, x1: float, y1: float) -> QRectF:
        return QRectF(self.point(x0, y0), self.point(x1, y1)).normalized()

    def pixels(self, xs: ArrayLike, ys: ArrayLike) -> tuple[Array, Array]:
        """Many places in pixels, across and down. Those far off the screen are brought nearer."""
        transform = self._transform
        across = np.asarray(xs) * transform.m11() + transform.dx()
        down = np.asarray(ys) * transform.m22() + transform.dy()
        return _within_reach(across), _within_reach(down)

    def image(self, picture: QImage, x0: float, y0: float, x1: float, y1: float) -> None:
        """A picture whose corner pixels have their centres at these corners."""
        source = QRectF(picture.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        self.painter.drawImage(self.rect(x0, y0, x1, y1), picture, source)

    def line(
        self, xs: ArrayLike, ys: ArrayLike, color: str | QColor, width: float = 1, style: Qt.PenStyle = SOLID
    ) -> None:
        across, down = self.pixels(xs, ys)
        count = len(across)
        if count < 2:
            return
        polygon: QPolygonF = pg.functions.create_qpolygonf(count)
        points = pg.functions.ndarray_from_qpolygonf(polygon)  # (count, 2), in the polygon's own memory
        points[:, 0] = across
        points[:, 1] = down
        is_slow = style == SOLID and width > 1 and count > 2
        if is_slow and not self._is_cached:
            self.painter.setPen(theme.hairline(color))
            for dx, dy in hairline_offsets(width):
                self.painter.drawPolyline(polygon.translated(dx, dy))
        else:
            self.painter.setPen(theme.pen(color, width, style))
            self.painter.drawPolyline(polygon)

    def dot(self, x: float, y: float, radius: float, fill: str | None, outline: str, width: float = 1) -> None:
        across, down = self.pixels(x, y)
        self.painter.setPen(theme.pen(outline, width))
        self.painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        self.painter.drawEllipse(QPointF(float(across), float(down)), radius, radius)

    def arrow(self, start: QPointF, end: QPointF, color: str) -> None:
        """It has an outline in the card's colour, so that it shows on any picture."""
        run = end - start
        length = float(np.hypot(run.x(), run.y()))
        neck = length - theme.px(ARROW_HEAD)
        one_side = [(0, 2), (neck, 2), (neck, 6.5)]  # along the arrow, and out from its middle
        other_side = [(along, -out) for along, out in reversed(one_side)]
        corners = [QPointF(along, theme.scale * out) for along, out in [*one_side, (length, 0), *other_side]]
        into_place = QTransform.fromTranslate(start.x(), start.y()).rotate(degrees(atan2(run.y(), run.x())))
        self.painter.setPen(theme.pen(theme.colors.card))
        self.painter.setBrush(QColor(color))
        self.painter.drawPolygon(into_place.map(QPolygonF(corners)))

    def paragraph(self, text: str, color: str) -> None:
        """In the middle of the plot, on as many lines as it needs."""
        self.painter.setPen(theme.pen(color))
        self.painter.setFont(theme.font(FONT_SIZE))
        flags = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)
        self.painter.drawText(self.bounds.adjusted(12, 0, -12, 0), flags, text)

    def text(
        self,
        at: QPointF,
        text: str,
        color: str,
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
        size: float = FONT_SIZE,
    ) -> None:
        """`align` says which side of the text is at the point."""
        self.painter.setPen(theme.pen(color))
        self.painter.setFont(theme.font(size))
        self.painter.drawText(QRectF(at, at), int(align) | int(Qt.TextFlag.TextDontClip), text)


def _within_reach(pixels: Array) -> Array:
    """Unlike np.clip, this leaves no NaN."""
    return np.fmax(np.fmin(pixels, FARTHEST), -FARTHEST)
