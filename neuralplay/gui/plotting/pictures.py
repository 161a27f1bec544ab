"""A row of a table of pictures, as an image."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QColor, QImage

from neuralplay.core.arrays import Array
from neuralplay.data.dataset import Dataset
from neuralplay.gui.plotting import shading
from neuralplay.gui.style import theme

INK_LEVEL = 0.1  # if the sides of the average picture are darker than this, the pictures are ink on black


def picture_image(row: ArrayLike, data: Dataset) -> QImage:
    """`row` is in the table's own units. Ink on black is shown as the theme's ink on its well, and a photo as it is.

    The image has one pixel for each of the picture's. Paint it without SmoothPixmapTransform, to keep them sharp.
    """
    levels = np.reshape(row, data.table.heading.picture_shape) / full_level(data)
    levels = np.nan_to_num(levels).clip(0, 1).transpose(1, 2, 0)  # (side, side, channels)
    if is_ink(data):
        paper = _red_green_blue(theme.colors.well)
        ink = _red_green_blue(theme.colors.ink)
        colors = paper + levels * (ink - paper)
    else:
        colors = levels * np.full(3, 255)  # one grey level serves for all three
    return shading.image(shading.opaque(colors))


def full_level(data: Dataset) -> float:
    """The value of a pixel at its brightest, such as 16 or 255."""
    return float(data.preparation.spread[0])


def is_ink(data: Dataset) -> bool:
    """Whether the pictures are grey marks on a black ground, as digits are, and not photos."""
    heading = data.table.heading
    if heading.channels > 1:
        return False
    average = data.preparation.fill.reshape(heading.picture, heading.picture)
    sides = average[:, [0, -1]]  # small digits reach the top and the bottom
    return bool(sides.mean() < INK_LEVEL * full_level(data))


def _red_green_blue(color: str) -> Array:
    parts = QColor(color)
    return np.array([parts.red(), parts.green(), parts.blue()], dtype=float)
