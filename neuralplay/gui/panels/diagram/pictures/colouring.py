"""From a column's numbers to the colours of its cells."""

import numpy as np
from PySide6.QtGui import QColor

from neuralplay.core.arrays import Array
from neuralplay.gui.panels.diagram.pictures import numbers
from neuralplay.gui.panels.diagram.pictures.columns import TileColumn
from neuralplay.gui.panels.diagram.pictures.forms import TileRole
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.shading import Pixels
from neuralplay.gui.plotting.weight_pictures import TINY, by_largest, is_colour, laid_out, weight_grid, weight_pixels
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme

MOST_BOOST = 2  # a faint map is drawn up to this many times as strongly as the layer's strongest
PALEST_DELTA = 0.2  # the strength of the smallest δ that is not 0


def tile_pixels(frame: Frame, column: TileColumn, role: TileRole) -> Pixels:
    """The pictures of a column's tiles that have this role, (neurons on show, side, side)."""
    layer = column.layer
    shown = slice(column.shown.start, column.shown.stop)
    is_backward = numbers.shows_gradients(frame, layer)
    if role == "weights":
        return _gradient_pixels(frame, layer, shown) if is_backward else weight_pixels(frame.network, layer, shown)
    if is_backward:
        return _delta_pixels(frame, layer, role)[shown]
    shades = _shades(numbers.activations(frame, layer, role), role)[shown]
    if not numbers.is_reached(frame, layer):
        shades = np.zeros_like(shades)
    return shading.signed(shades)


def _shades(values: Array, role: TileRole) -> Array:
    """From −1 to 1, by the size of the layer's largest value."""
    values = np.nan_to_num(values)
    peaks = np.abs(values).max(axis=(1, 2), keepdims=True)
    largest = max(float(peaks.max()), TINY)
    if role == "cell":
        return values / largest
    return np.asarray(values / np.maximum(peaks, largest / MOST_BOOST))


def _delta_pixels(frame: Frame, layer: int, role: TileRole) -> Pixels:
    """Only a pool's winners get a δ. Those whose δ is 0 all the same are marked in grey."""
    sizes = np.abs(_shades(numbers.deltas(frame, layer, role), role))
    pixels = _violet(np.where(sizes > 0, PALEST_DELTA + (1 - PALEST_DELTA) * sizes, 0))
    if role == "map" and frame.network.convolutions[layer].pool > 1:
        pixels[numbers.pool_winners(frame, layer) & (sizes == 0)] = QColor(theme.colors.line).rgba()
    return pixels


def _gradient_pixels(frame: Frame, layer: int, neurons: slice) -> Pixels:
    sizes = np.abs(np.nan_to_num(numbers.weight_gradients(frame, layer, neurons)))
    if is_colour(frame.network, layer):
        sizes = sizes.reshape(len(sizes), 3, -1).max(axis=1)
    return laid_out(_violet(by_largest(sizes)), weight_grid(frame.network, layer))


def _violet(amounts: Array) -> Pixels:
    return shading.toward(theme.colors.gradient, amounts)
