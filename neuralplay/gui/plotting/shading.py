"""From numbers to colours."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from neuralplay.core.arrays import Array, Indices
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.style import theme

Pixels = NDArray[np.uint32]
LEVELS = 64
SURFACE = 0.55  # the strength of colours behind the points


def signed(shades: Array, strength: float = 1.0) -> Pixels:
    """Orange at −1, through the background at 0, to blue at 1."""
    return by_class((shades > 0).astype(np.intp), np.abs(shades), strength)


def by_class(classes: Indices, amounts: Array, strength: float = 1.0) -> Pixels:
    """Each class's colour, fading into the background as its amount goes from 1 to 0."""
    levels = (np.fmin(amounts, 1) * (strength * (LEVELS - 1))).astype(np.intp)
    return _ramps(theme.colors).take(classes * LEVELS + levels, mode="wrap")


def answers(state: ExperimentState, z: Array, a: Array, hard: bool = False) -> Pixels:
    """From pictures of the output layer's z and a, the picture of its answer."""
    if state.by_class:
        lead = np.sqrt(np.diff(np.partition(a, -2, axis=0)[-2:], axis=0)[0])
        return by_class(z.argmax(axis=0), np.ones_like(lead) if hard else lead, SURFACE)
    shades = state.centred(a[0])
    return signed(np.where(shades > 0, 1.0, -1.0) if hard else shades, SURFACE)


def image(pixels: Pixels) -> QImage:
    height, width = pixels.shape
    return QImage(np.ascontiguousarray(pixels).data, width, height, QImage.Format.Format_RGB32).copy()


def paint_pixels(painter: QPainter, box: QRectF, shades: Array) -> None:
    """A small picture, with each pixel a sharp square."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(box, image(signed(shades)))


@cache
def _ramps(colors: theme.Colors) -> Pixels:
    ends = np.array([QColor(colors.of_class(index)).getRgb() for index in range(2 + len(colors.others))])
    start = np.array(QColor(colors.well).getRgb())
    mixed = start + (ends[:, None] - start) * np.linspace(0, 1, LEVELS)[:, None]
    return np.asarray(mixed.round() @ [2**16, 2**8, 1, 2**24], dtype=np.uint32).ravel()
