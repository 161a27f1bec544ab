"""One pass over a grid of inputs, which gives the output picture and every neuron's heat map."""

from functools import lru_cache
from math import isqrt
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array, Span
from neuralplay.data.dataset import Dataset
from neuralplay.experiment.state import INPUTS, ExperimentState, Node

GRID_SECONDS = 0.8e-3


class Section(NamedTuple):
    """The plane through a table's columns that is drawn."""

    axes: tuple[int, int]  # the columns that run across and up
    probe: tuple[float, ...]  # a value for every column, which those that are not drawn keep
    viewport: tuple[Span, Span] | None = None  # None shows all of the data


def first_section(data: Dataset) -> Section:
    return Section(_telling_columns(data), data.first_probe())


def _telling_columns(data: Dataset) -> tuple[int, int]:
    """The two numeric columns that best go with the target, the second for what the first leaves over."""
    table = data.table
    if len(table.columns) <= 2 or not table.is_measured or table.heading.picture:
        return 0, 1
    rows = data.train.rows[:: len(data.train.rows) // 500 + 1]
    x = data.values[rows]
    x = x - x.mean(axis=0)
    t = table.targets[rows]
    if table.classes:
        t = (t == np.unique(t)).astype(float)  # a column for each class
    t = t - t.mean(axis=0)
    chosen: list[int] = []
    for _axis in range(2):
        x = x / np.maximum(np.linalg.norm(x, axis=0), 1e-9)
        merit = np.square(x.T @ t).sum(axis=1)
        merit[list(table.heading.categories)] = -1
        merit[chosen] = -2
        best = int(merit.argmax())
        chosen.append(best)
        x = x - np.outer(x[:, best], x[:, best] @ x)  # take out of the others what this one explains
    return chosen[0], chosen[1]


class DecisionGrid:
    """Pictures are (height, width), with the first row at the bottom. For one column, the height is 1."""

    def __init__(self, state: ExperimentState, section: Section, finest: int = 110) -> None:
        self.state, data = state, state.data
        self.is_curve = len(data.table.columns) == 1
        self.viewport = section.viewport or whole_view(state, section.axes)
        side = min(max(isqrt(int(GRID_SECONDS / state.network.cost)), 16 if state.network.cost < 5e-5 else 10), finest)
        others = section.probe if len(section.probe) > 2 else (0.0,) * len(section.probe)
        self.xs, self.ys, X = _grid(data, self.viewport, section.axes, others, side)
        self._trace = state.network.trace(X)

    def values(self, layer: int, z: bool = False) -> Array:
        """A picture for each neuron of a layer, of its a or its z."""
        this = self._trace.layers[layer]
        values = self._trace.inputs.T if layer == INPUTS else this.z if z else this.a
        return values.reshape(-1, len(self.ys), len(self.xs))

    def shades(self, layer: int, neurons: slice, stride: int = 1) -> Array:
        """Pictures in which −1 stands for full orange, 0 for white and 1 for full blue."""
        network = self.state.network
        values = self.values(layer)[neurons, ::stride, ::stride]
        if layer == len(network.layers) - 1 and not self.state.by_class:
            return self.state.centred(values)
        if layer != INPUTS and ACTIVATIONS[network.layers[layer].activation].high == 1:
            return values
        return np.asarray(
            values / np.maximum(np.abs(values).max(axis=(1, 2), keepdims=True), 1 if layer == INPUTS else 1e-9)
        )

    def boundary(self, node: Node | None) -> list[Array]:
        """Where the answer changes, or where one hidden neuron's z is 0."""
        last = len(self.state.network.layers) - 1
        if node is None or node.layer == last:
            return zero_lines(
                self.xs,
                self.ys,
                margins(self.state, self.values(last, z=True), self.values(last), node.neuron if node else 0),
            )
        return zero_lines(
            self.xs, self.ys, self.values(node.layer, z=True)[node.neuron : node.neuron + (node.layer != INPUTS)]
        )


def margins(state: ExperimentState, z: Array, a: Array, neuron: int = 0) -> Array:
    """From pictures of the output layer, pictures that cross 0 where the answer changes."""
    data, output = state.data, state.network.output
    if data.table.is_regression:
        return z[:0]
    if state.by_class:
        second, best = np.partition(z, -2, axis=0)[-2:]
        winners = z[np.flatnonzero((z == best).any(axis=(1, 2)))]
        return np.asarray(winners - np.where(winners == best, second, best))
    # A step jumps between grid points, but its z crosses 0 exactly on the boundary.
    return (z if ACTIVATIONS[output.activation].flat else state.centred(a))[neuron : neuron + 1]


def zero_lines(xs: Array, ys: Array, pictures: Array) -> list[Array]:
    """Each line is (points, 2). A picture that is flat but for rounding has none."""
    return [
        np.asarray(line)
        for picture in pictures
        if np.ptp(picture) > 1e-4
        for line in contour_generator(xs, ys, picture).lines(0)
    ]


def whole_view(state: ExperimentState, axes: tuple[int, int]) -> tuple[Span, Span]:
    """For one column, the second axis is the output."""
    data = state.data
    if len(data.table.columns) > 1:
        return data.span(axes[0]), data.span(axes[1])
    low, high = data.in_units(np.array(data.levels(state.network.output))).tolist()
    room = (high - low) / 4 or 1
    return data.span(0), (low - room, high + room)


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
