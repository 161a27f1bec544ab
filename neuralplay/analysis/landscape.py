"""The training loss over two parameters, with all the others as they are."""

from math import ceil
from typing import NamedTuple

import numpy as np

from neuralplay.core.arrays import Array, Span
from neuralplay.core.losses import LOSSES
from neuralplay.core.network import CHUNK_ELEMENTS
from neuralplay.experiment.state import ExperimentState

# The points along a side of the grid.
COARSEST_SIDE = 15
FINEST_SIDE = 61
FEWEST_ROWS = 32  # that the loss is taken over, however short the time
OVERHEAD_ROWS = 30  # a grid point takes at least as long as this many rows


class Landscape(NamedTuple):
    """The loss at each point of a grid. `xs` and `ys` are the values of the two parameters."""

    xs: Array
    ys: Array
    losses: Array  # (ys, xs)


def landscape(state: ExperimentState, params: tuple[int, int], spans: tuple[Span, Span], seconds: float) -> Landscape:
    """`params` are the indices of the two parameters. The grid and the rows shrink to fit the time."""
    rows = state.data.train_count
    affordable_rows = seconds / (2 * state.network.cost)  # over all of the grid's points
    affordable_points = affordable_rows / max(rows, OVERHEAD_ROWS)
    side = int(np.clip(np.sqrt(affordable_points), COARSEST_SIDE, FINEST_SIDE))
    rows_per_point = max(FEWEST_ROWS, int(affordable_rows / side**2))
    stride = ceil(rows / rows_per_point)

    x_span, y_span = spans
    xs = np.linspace(*x_span, side)
    ys = np.linspace(*y_span, side)
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    losses = _losses_at(state, params, points, stride)
    return Landscape(xs, ys, np.nan_to_num(losses).reshape(side, side))


def _losses_at(state: ExperimentState, params: tuple[int, int], points: Array, stride: int) -> Array:
    """The loss at each point, (points, 2), over every `stride`-th row. Each point is one run of an ensemble."""
    network = state.network
    task = state.task
    loss = LOSSES[task.learning.loss]
    X = task.X[::stride]
    t = task.T[::stride].T
    numbers_per_run = network.params.size + len(X) * sum(network.sizes)
    at_a_time = max(1, CHUNK_ELEMENTS // numbers_per_run)
    losses = []
    for first in range(0, len(points), at_a_time):
        some_points = points[first : first + at_a_time]
        ensemble = np.tile(network.params, (len(some_points), 1))
        ensemble[:, params] = some_points
        with np.errstate(all="ignore"):
            z, _a = network.with_params(ensemble).outputs(X)
            losses.append(loss.of_rows(z, t, network.output).mean(axis=-1))
    return np.concatenate(losses)
