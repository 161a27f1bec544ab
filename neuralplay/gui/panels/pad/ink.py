"""From strokes of the mouse to a picture like the data's: the same size, place and thickness."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from neuralplay.core.arrays import Array

FINE = 8  # strokes are drawn this many times as large, and then averaged down to pixels
THICKNESS = 0.21  # of the pen, as a share of the height of the data's ink
WIDENING = 1.15  # a drawing is widened by up to this, to be as wide as the data's ink


def rasterised(strokes: list[Array], samples: Array) -> Array:
    """A picture, (side, side), of strokes that are each (points, 2), with y downward.

    `samples` are some of the data's pictures, (rows, side, side), which it is made to resemble.
    """
    side = samples.shape[1]
    darkest = samples.max()
    is_inked = samples > darkest / 4
    # The usual size of the ink in a sample: how many of its rows, and of its columns, have any.
    height = float(np.median(is_inked.any(axis=2).sum(axis=1)))
    width = float(np.median(is_inked.any(axis=1).sum(axis=1)))
    thickness = max(height, 1) * THICKNESS

    points = np.concatenate(strokes)
    zoom = _zoom(points, width, height, thickness)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    centred = [(stroke - middle) * zoom + side / 2 for stroke in strokes]
    return np.asarray(np.round(_coverage(centred, side, thickness) * darkest))


def _zoom(points: Array, width: float, height: float, thickness: float) -> Array:
    """The factors for x and for y that bring the points, with the pen's thickness, to this width and height."""
    drawn_width, drawn_height = np.maximum(np.ptp(points, axis=0), 1e-6)
    zoom_y = (max(height, width) - thickness) / max(drawn_width, drawn_height)
    is_thin = drawn_width <= drawn_height / 3  # like a 1, which must stay thin
    zoom_x = zoom_y if is_thin else zoom_y * WIDENING
    largest_zoom_x = max(width - thickness, 1) / drawn_width
    return np.array([min(zoom_x, largest_zoom_x), zoom_y])


def _coverage(strokes: list[Array], side: int, thickness: float) -> Array:
    """How much of each pixel the strokes cover, (side, side), from 0 to 1. Lengths are in pixels."""
    image = QImage(side * FINE, side * FINE, QImage.Format.Format_Grayscale8)
    image.fill(0)
    pen = QPen(Qt.GlobalColor.white, thickness * FINE, Qt.PenStyle.SolidLine)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    with QPainter(image) as painter:
        painter.setPen(pen)
        for stroke in strokes:
            points = [QPointF(x, y) for x, y in (stroke * FINE).tolist()]
            painter.drawPolyline(points)
            painter.drawPoint(points[0])  # a single click leaves a dot
    fine = np.frombuffer(image.constBits(), np.uint8).reshape(side, FINE, side, FINE)
    return np.asarray(fine.mean(axis=(1, 3)) / 255)
