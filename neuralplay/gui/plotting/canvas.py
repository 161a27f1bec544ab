"""Drawing on a plot."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF, QTransform

from neuralplay.core.arrays import Array
from neuralplay.gui.style import theme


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

    def text(
        self,
        at: QPointF,
        text: str,
        color: str,
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
        backed: bool = False,
    ) -> None:
        """`align` says which side of the text is at the point. Text that may lie over lines is `backed`."""
        self.painter.setPen(theme.pen(color))
        self.painter.setFont(theme.font(11))
        if backed:
            self.painter.fillRect(
                self.painter.boundingRect(QRectF(at, at), int(align), text), theme.tint(theme.colors.card, 0.8)
            )
        self.painter.drawText(QRectF(at, at), int(align) | int(Qt.TextFlag.TextDontClip), text)
