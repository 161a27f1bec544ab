"""A neuron's weights, or a filter's, as a square picture."""

from math import ceil, sqrt

import numpy as np

from neuralplay.analysis.linear import folded_matrix
from neuralplay.core.arrays import Array, Indices
from neuralplay.core.network import Network
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.mosaic import GAP, mosaic_of
from neuralplay.gui.plotting.shading import Pixels

CLEAR = 0  # a pixel that lets the background through
TINY = 1e-30  # in place of a 0 to divide by


def is_colour(network: Network, layer: int) -> bool:
    """Whether a layer reads red, green and blue. Its three weights for a pixel then make one colour."""
    return layer == 0 and network.input_shape[0] == 3


def weight_grid(network: Network, layer: int) -> Indices:
    """Which weight each cell of the picture shows, (side, side). In colour, it is the red one."""
    channels, size, _size = network.layout.weight_shape(layer)
    if is_colour(network, layer):
        channels = 1
    side = ceil(sqrt(channels))
    return mosaic_of((channels, size, size), across=side, down=side)


def weight_pixels(network: Network, layer: int, neurons: slice) -> Pixels:
    """The pictures, (neurons, side, side). Each has its largest weight at full strength."""
    weights = folded_matrix(network, layer)[neurons, :-1]  # a negative scale turns a picture into its opposite
    shades = by_largest(weights)
    if is_colour(network, layer):
        return laid_out(_colours(shades), weight_grid(network, layer))
    return laid_out(shading.signed(shades), weight_grid(network, layer))


def by_largest(rows: Array) -> Array:
    """Each row as shares of its own largest size, from −1 to 1."""
    largest = np.abs(rows).max(axis=1, keepdims=True)
    return np.asarray(rows / np.maximum(largest, TINY))


def laid_out(pixels: Pixels, grid: Indices) -> Pixels:
    """From (neurons, weights) to (neurons, side, side)."""
    pictures = pixels.take(grid, axis=1)
    pictures[:, grid == GAP] = CLEAR
    return pictures


def _colours(shades: Array) -> Pixels:
    """From (neurons, 3 × pixels) to (neurons, pixels). Three weights of 0 make a middle grey."""
    levels = (127.5 + 127.5 * shades).reshape(len(shades), 3, -1)
    return shading.opaque(levels.mT)
