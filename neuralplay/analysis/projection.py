"""A layer's many outputs seen in two dimensions, from the side that shows the classes.

Each class has a fixed place on a circle. The view is the linear one that brings some training rows nearest to their
classes' places. It depends only on the weights, and smoothly, so it never flips, and an epoch always looks the same.
The rows that are shown are test rows, if there are any, so the view was not chosen to flatter them.
"""

from collections.abc import Generator, Iterator
from math import ceil, prod
from typing import NamedTuple

import numpy as np

from neuralplay.analysis.slices import slices
from neuralplay.core.arrays import Array, Indices
from neuralplay.data.dataset import Dataset, Split
from neuralplay.experiment.state import INPUTS, ExperimentState

MOST_ROWS = 500
MOST_NUMBERS = 2**21  # that the layer gives for those rows
LARGEST = 1e30  # of an output. One that has overflowed counts as 0.
ROWS_AT_A_TIME = 64  # that are multiplied with all the others
DAMPING = 0.5  # as a share of a row's squared length. Without it, the view would fit the noise in its rows.


class Projection(NamedTuple):
    rows: Indices  # of the table
    groups: Indices  # (rows,): each one's class
    places: Array  # (rows, 2), at a root mean square distance of 1 from the middle


def projection_in_steps(state: ExperimentState, layer: int) -> Iterator[Projection | None]:
    """It gives None at each step before the last."""
    data = state.data
    rows, outputs = yield from _centred_outputs(state, layer, data.train)
    directions = _class_places(data)[_groups(data, rows)]
    basis = yield from _best_basis(outputs, directions)
    if len(data.test.rows) > 1:
        rows, outputs = yield from _centred_outputs(state, layer, data.test)

    places = outputs @ basis
    if len(data.table.classes) <= 2:  # two places lie on a line, so the height is free to show how active the layer is
        activity = outputs.mean(axis=1, keepdims=True)
        places = np.hstack([_with_size(places[:, :1], 1), _with_size(activity, 0.4)])
    yield Projection(rows, _groups(data, rows), _with_size(places, 1))


def _centred_outputs(state: ExperimentState, layer: int, split: Split) -> Generator[None, None, tuple[Indices, Array]]:
    """An even spread of a split's rows, and what the layer gives for them, (rows, outputs), less its mean."""
    network = state.network
    width = prod(network.layout.shapes[layer + 1])
    stride = ceil(len(split.rows) / min(MOST_ROWS, MOST_NUMBERS // width))
    X = split.X[::stride]
    outputs = np.empty((len(X), width))
    for some in slices(network, len(X)):
        trace = network.trace(X[some])
        given = trace.inputs if layer == INPUTS else trace.layers[layer].a.T
        outputs[some] = np.where(np.abs(given) < LARGEST, given, 0)
        yield
    outputs -= outputs.mean(axis=0)
    return split.rows[::stride], outputs


def _best_basis(outputs: Array, wanted: Array) -> Generator[None, None, Array]:
    """Solve outputs @ basis = wanted, by damped least squares. The basis is (outputs, 2)."""
    count = len(outputs)
    products = np.empty((count, count))
    for first in range(0, count, ROWS_AT_A_TIME):
        some = slice(first, first + ROWS_AT_A_TIME)
        products[some] = outputs[some] @ outputs.T
        yield
    damping = DAMPING * products.diagonal().mean()
    if damping == 0:  # every output is 0, and without any damping there would be no solution
        damping = 1.0
    return np.asarray(outputs.T @ np.linalg.solve(products + damping * np.eye(count), wanted))


def _class_places(data: Dataset) -> Array:
    """(classes, 2): clockwise round a circle, from its left."""
    count = max(2, len(data.table.classes))
    angles = 2 * np.pi * np.arange(count) / count
    return np.column_stack([-np.cos(angles), np.sin(angles)])


def _with_size(places: Array, size: float) -> Array:
    """Scaled to this root mean square distance from 0, unless they all lie there."""
    present = np.sqrt(np.square(places).sum(axis=1).mean())
    return places * (size / present) if present > 0 else places


def _groups(data: Dataset, rows: Indices) -> Indices:
    """Targets that are numbers make two groups: the low and the high."""
    targets = data.table.targets[:, 0]
    if data.table.classes:
        return np.asarray(targets[rows], dtype=np.intp)
    return np.where(targets[rows] > targets.mean(), 1, 0)
