"""Measurements of a network and its data, for the diagnoses and the view of gradients."""

from functools import lru_cache

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.backprop import Trace
from neuralplay.core.fitting import train
from neuralplay.core.network import Network
from neuralplay.data.dataset import Dataset
from neuralplay.experiment.state import ExperimentState

SAMPLE_SECONDS = 5e-4


def sample_pass(state: ExperimentState) -> Trace:
    """Forward and backward over the training rows, or over as many as there is time for."""
    task, network = state.task, state.network
    rows = slice(None, None, -(-len(task.X) // max(64, int(SAMPLE_SECONDS / network.cost))))
    with np.errstate(all="ignore"):
        trace = network.trace(task.X[rows])
        trace.backward(task.T[rows].T, task.learning.loss)
    return trace


def gradient_sizes(trace: Trace) -> Array:
    """For each layer, the root mean square of δ. A weight's gradient is its input times this."""
    with np.errstate(all="ignore"):
        return np.array([np.nan_to_num(np.sqrt(np.square(layer.delta).mean())) for layer in trace.layers])


@lru_cache(maxsize=1)
def curves_would_help(data: Dataset) -> bool:
    """Whether the best straight boundary that training finds is clearly worse than going by near neighbours.

    Classes that merely overlap have no separating line either, but no hidden layer would help them.
    """
    X, targets = _scaled_sample(data)
    kinds, classes = np.unique(targets[:, 0], return_inverse=True)
    if len(kinds) < 2 or X.shape[1] > 64:
        return False
    start = Network.random([X.shape[1], len(kinds)], ["softmax"], start="zero")
    run = train(
        start, X, np.eye(len(kinds))[classes], epochs=300, rate=0.3, batch=None, loss="cross_entropy", optimizer="adam"
    )
    straight = (run.network.predict(X).argmax(axis=1) == classes).mean()
    if len(X) <= 16:
        return bool(straight < 1)
    return bool(neighbour_score(data) > straight + 0.06)


@lru_cache(maxsize=1)
def neighbour_score(data: Dataset) -> float:
    """How well each training row's nearest neighbour tells its target, which shows how much there is to learn.

    It is an accuracy or, for a regression, the share of the variance that is explained.
    """
    X, targets = _scaled_sample(data)
    distances = np.square(X).sum(axis=1) - 2 * X @ X.T
    np.fill_diagonal(distances, np.inf)
    guesses = targets[distances.argmin(axis=1)]
    if data.table.is_regression:
        return float(1 - np.square(guesses - targets).mean() / max(targets.var(), 1e-300))
    return float((guesses == targets).all(axis=1).mean())


def _scaled_sample(data: Dataset) -> tuple[Array, Array]:
    """The inputs and the table's targets of a few hundred training rows."""
    some = slice(None, None, len(data.train.rows) // 300 + 1)
    X = np.asarray(data.train.X[some])
    X = (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-12)
    return X, data.table.targets[data.train.rows[some]]
