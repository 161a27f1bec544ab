"""One pass over a grid of inputs, which gives the output picture and every neuron's heat map."""

from functools import lru_cache
from math import isqrt

import numpy as np
from contourpy import contour_generator

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.settings import Array
from neuralplay.data.dataset import Dataset
from neuralplay.gui.view import INPUTS, Node, Span, View
from neuralplay.moment import Moment

GRID_SECONDS = 1.2e-3


class Survey:
    """Pictures are (height, width), with the first row at the bottom. For one column, the height is 1."""

    def __init__(self, moment: Moment, view: View) -> None:
        self.moment, data = moment, moment.data
        self.is_curve = len(data.table.columns) == 1
        self.viewport = view.viewport or whole_view(moment, view.axes)
        side = min(max(isqrt(int(GRID_SECONDS / moment.network.cost)), 16), 110)
        others = view.probe if len(view.probe) > 2 else (0.0,) * len(view.probe)
        self.xs, self.ys, X = _grid(data, self.viewport, view.axes, others, side)
        self._trace = moment.network.trace(X)

    def values(self, layer: int, z: bool = False) -> Array:
        """A picture for each neuron of a layer, of its a or its z."""
        this = self._trace.layers[layer]
        values = self._trace.inputs.T if layer == INPUTS else this.z if z else this.a
        return values.reshape(-1, len(self.ys), len(self.xs))

    def shades(self, layer: int, neurons: slice, stride: int = 1) -> Array:
        """Pictures in which −1 stands for full orange, 0 for white and 1 for full blue."""
        network = self.moment.network
        values = self.values(layer)[neurons, ::stride, ::stride]
        if layer == len(network.layers) - 1 and not (
            self.moment.data.table.classes and network.output.neurons > 1
        ):
            low, high = self.moment.data.levels(network.output)
            return (values - (low + high) / 2) / ((high - low) / 2 or 1)
        if layer != INPUTS and ACTIVATIONS[network.layers[layer].activation].high == 1:
            return values
        return np.asarray(values / np.maximum(np.abs(values).max(axis=(1, 2), keepdims=True), 1e-9))

    def margins(self, node: Node | None) -> Array:
        """Pictures that cross 0 where the answer changes: the output's, or where one neuron's z is 0."""
        network, data = self.moment.network, self.moment.data
        last = len(network.layers) - 1
        if node is not None and node.layer < last:
            return self.values(node.layer, z=True)[node.neuron : node.neuron + (node.layer != INPUTS)]
        z = self.values(last, z=True)
        if data.table.is_regression:
            return z[:0]
        if data.table.classes and len(z) > 1:
            second, best = np.partition(z, -2, axis=0)[-2:]
            winners = z[np.flatnonzero((z == best).any(axis=(1, 2)))]
            return np.asarray(winners - np.where(winners == best, second, best))
        neuron = slice(node.neuron, node.neuron + 1) if node else slice(1)
        # A step jumps between grid points, but its z crosses 0 exactly on the boundary.
        return z[neuron] if ACTIVATIONS[network.output.activation].flat else self.shades(last, neuron)

    def boundary(self, node: Node | None) -> list[Array]:
        """The margins' zero lines, each (points, 2)."""
        contours = (contour_generator(self.xs, self.ys, margin).lines(0) for margin in self.margins(node))
        return [np.asarray(line) for lines in contours for line in lines]


def whole_view(moment: Moment, axes: tuple[int, int]) -> tuple[Span, Span]:
    """For one column, the second axis is the output."""
    bounds = moment.data.bounds.tolist()
    if len(bounds) > 1:
        return tuple(bounds[axes[0]]), tuple(bounds[axes[1]])
    low, high = moment.data.levels(moment.network.output)
    room = (high - low) / 4 or 1
    return tuple(bounds[0]), (low - room, high + room)


@lru_cache(maxsize=1)
def _grid(
    data: Dataset, viewport: tuple[Span, Span], axes: tuple[int, int], others: tuple[float, ...], side: int
) -> tuple[Array, Array, Array]:
    """The grid's coordinates and its inputs. Columns that are not drawn keep the values in `others`."""
    if len(others) == 1:
        xs = np.linspace(*viewport[0], 4 * side)
        return xs, np.zeros(1), data.encode(xs[:, None])
    xs, ys = np.linspace(*viewport[0], side), np.linspace(*viewport[1], side)
    rows = np.tile(others, (side, side, 1))
    rows[..., axes[0]], rows[..., axes[1]] = xs, ys[:, None]
    return xs, ys, data.encode(rows.reshape(side * side, -1))
