"""From numbers to colours."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from neuralplay.core.arrays import Array, Indices
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.style import theme

Pixels = NDArray[np.uint32]  # each colour is one number, 0xAARRGGBB
PLACE_VALUES = [2**16, 2**8, 1, 2**24]  # of red, green, blue and alpha in that number
LEVELS = 64  # the steps from the background to a full colour
SURFACE = 0.55  # the strength of colours behind the points


def signed(shades: Array, strength: float = 1.0) -> Pixels:
    """Orange at −1, through the background at 0, to blue at 1."""
    levels = np.fmax(shades, -1)  # unlike np.clip, this leaves no NaN
    levels = np.fmin(levels, 1) * (strength * (LEVELS - 1))
    return _signed_ramp(theme.colors).take(levels.astype(np.intp))


def by_class(classes: Indices, amounts: Array, strength: float = 1.0) -> Pixels:
    """Each class's colour, fading into the background as its amount goes from 1 to 0."""
    top_level = strength * (LEVELS - 1)
    levels = (np.fmin(amounts, 1) * top_level).astype(np.intp)
    return _ramps(theme.colors).take(classes * LEVELS + levels, mode="wrap")


def toward(color: str, amounts: Array) -> Pixels:
    """From the background at 0 to the colour at 1."""
    levels = (amounts * (LEVELS - 1)).astype(np.intp)
    return _ramp(theme.colors.well, color).take(levels)


def opaque(levels: Array) -> Pixels:
    """From red, green and blue, (..., 3), each from 0 to 255."""
    whole_levels = levels.round().astype(np.int64)  # float32 cannot hold a whole colour
    return np.asarray(whole_levels @ PLACE_VALUES[:3] + 255 * PLACE_VALUES[3], np.uint32)


def answers(state: ExperimentState, z: Array, a: Array, hard: bool = False) -> Pixels:
    """The colours of the network's answers, from the output layer's z and a, each (outputs, height, width).

    An unsure answer is pale, unless the picture is `hard`.
    """
    if state.by_class:
        winners = z.argmax(axis=0)
        if hard:
            return by_class(winners, np.ones(winners.shape, a.dtype), SURFACE)
        second, best = np.partition(a, -2, axis=0)[-2:]
        return by_class(winners, np.sqrt(best - second), SURFACE)
    shades = state.centred(a[0])
    if hard:
        shades = np.where(shades > 0, 1.0, -1.0)
    return signed(shades, SURFACE)


def image(pixels: Pixels) -> QImage:
    """`pixels` is (height, width), and its first row is at the top."""
    height, width = pixels.shape
    memory = np.ascontiguousarray(pixels).data
    return QImage(memory, width, height, QImage.Format.Format_RGB32).copy()  # a copy outlives the array


def channels(pixels: Pixels) -> NDArray[np.uint8]:
    """From (height, width) to (height, width, 4): red, green, blue and alpha, as pyqtgraph takes them."""
    blue_first = pixels.astype("<u4")[..., None].view(np.uint8)
    return blue_first.take([2, 1, 0, 3], axis=-1)


def paint_pixels(painter: QPainter, box: QRectF, shades: Array) -> None:
    """A small picture, with each pixel a sharp square."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(box, image(signed(shades)))


@cache
def _ramps(colors: theme.Colors) -> Pixels:
    """For one class after another, its LEVELS colours, from the background to its own."""
    classes = range(2 + len(colors.others))
    return np.concatenate([_ramp(colors.well, colors.of_class(index)) for index in classes])


@cache
def _signed_ramp(colors: theme.Colors) -> Pixels:
    """A negative level counts from the end, so the oranges come after the blues, from full to pale."""
    blues = _ramp(colors.well, colors.positive)
    oranges = _ramp(colors.well, colors.negative)
    return np.concatenate([blues, oranges[:0:-1]])


@cache
def _ramp(background: str, color: str) -> Pixels:
    palest = np.array(QColor(background).getRgb())
    full = np.array(QColor(color).getRgb())
    mixed = np.linspace(palest, full, LEVELS)  # (LEVELS, 4)
    return np.asarray(mixed.round() @ PLACE_VALUES, np.uint32)
