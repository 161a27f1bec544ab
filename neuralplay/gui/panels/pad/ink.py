"""From strokes of the mouse to a picture like the data's: the same size, place and thickness."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from neuralplay.core.arrays import Array

FINE = 8  # drawn points for each pixel, along each side


def rasterised(strokes: list[Array], samples: Array) -> Array:
    """Strokes are (points, 2), with y downward. `samples` are some of the data's pictures, (rows, side, side)."""
    side, darkest = samples.shape[1], samples.max()
    inked = samples > darkest / 4
    height, width = (float(np.median(inked.any(axis=axis).sum(axis=1))) for axis in (2, 1))
    thickness = max(height, 1) * 0.21
    points = np.concatenate(strokes)
    extent = np.maximum(np.ptp(points, axis=0), 1e-6)
    zoom = np.full(2, (max(height, width) - thickness) / extent.max())
    zoom[0] = min(
        zoom[0] * (1.15 if extent[0] > extent[1] / 3 else 1), max(width - thickness, 1) / extent[0]
    )  # as wide as the data's
    middle = (points.min(axis=0) + points.max(axis=0)) / 2

    image = QImage(side * FINE, side * FINE, QImage.Format.Format_Grayscale8)
    image.fill(0)
    with QPainter(image) as painter:
        pen = QPen(
            Qt.GlobalColor.white,
            thickness * FINE,
            Qt.PenStyle.SolidLine,
            Qt.PenCapStyle.RoundCap,
            Qt.PenJoinStyle.RoundJoin,
        )
        painter.setPen(pen)
        for stroke in strokes:
            placed = [QPointF(*point) for point in (((stroke - middle) * zoom + side / 2) * FINE).tolist()]
            painter.drawPolyline(placed)
            painter.drawPoint(placed[0])
    fine = np.frombuffer(image.constBits(), np.uint8).reshape(side, FINE, side, FINE)
    return np.asarray(np.round(fine.mean(axis=(1, 3)) / 255 * darkest))
