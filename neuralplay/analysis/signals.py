"""Measurements of a network and its data, for the diagnoses and the view of gradients."""

from functools import lru_cache

import numpy as np

from neuralplay.core.backprop import Trace
from neuralplay.core.network import Network
from neuralplay.core.settings import Array
from neuralplay.core.training import train
from neuralplay.data.dataset import Dataset
from neuralplay.moment import Moment

SAMPLE_SECONDS = 5e-4


def sample_pass(moment: Moment) -> Trace:
    """Forward and backward over the training rows, or over as many as there is time for."""
    task, network = moment.task, moment.network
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
    some = slice(None, None, len(data.train.rows) // 300 + 1)
    X, (kinds, classes) = (
        data.train.X[some],
        np.unique(data.table.targets[data.train.rows[some], 0], return_inverse=True),
    )
    if len(kinds) < 2 or X.shape[1] > 64:
        return False
    X = (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-12)
    start = Network.random([X.shape[1], len(kinds)], ["softmax"], start="zero")
    run = train(
        start, X, np.eye(len(kinds))[classes], epochs=300, rate=0.3, batch=None, loss="cross_entropy", optimizer="adam"
    )
    straight = (run.network.predict(X).argmax(axis=1) == classes).mean()
    if len(X) <= 16:
        return bool(straight < 1)
    distances = np.square(X).sum(axis=1) - 2 * X @ X.T
    np.fill_diagonal(distances, np.inf)
    return bool((classes[distances.argmin(axis=1)] == classes).mean() > straight + 0.06)
