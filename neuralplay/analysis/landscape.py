"""The training loss over two parameters, with all the others as they are."""

from typing import NamedTuple

import numpy as np

from neuralplay.core.arrays import Array, Span
from neuralplay.core.losses import LOSSES
from neuralplay.core.network import CHUNK_ELEMENTS
from neuralplay.experiment.state import ExperimentState


class Landscape(NamedTuple):
    xs: Array
    ys: Array
    losses: Array  # (ys, xs)


def landscape(state: ExperimentState, params: tuple[int, int], spans: tuple[Span, Span], seconds: float) -> Landscape:
    """Each grid point is one run of an ensemble. The grid and the rows shrink to fit the time."""
    network, task = state.network, state.task
    passes = seconds / (2 * network.cost)
    side = int(np.clip(np.sqrt(passes / max(len(task.X), 30)), 15, 61))
    rows = slice(None, None, -(-len(task.X) // max(32, int(passes / side**2))))
    X, t = task.X[rows], task.T[rows].T
    xs, ys = np.linspace(*spans[0], side), np.linspace(*spans[1], side)
    points, losses = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2), []
    runs = max(1, CHUNK_ELEMENTS // (network.params.size + len(X) * sum(network.sizes)))
    for first in range(0, len(points), runs):
        ensemble = np.tile(network.params, (len(points[first : first + runs]), 1))
        ensemble[:, params] = points[first : first + runs]
        with np.errstate(all="ignore"):
            z = network.with_params(ensemble).outputs(X)[0]
            losses.append(LOSSES[task.learning.loss].of_rows(z, t, network.output).mean(axis=-1))
    return Landscape(xs, ys, np.nan_to_num(np.concatenate(losses)).reshape(side, side))
