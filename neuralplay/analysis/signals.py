"""Measurements of a network and its data, for the diagnoses and the Layers view."""

from functools import lru_cache
from math import ceil

import numpy as np

from neuralplay.core.activations import slope_at
from neuralplay.core.arrays import Array, Mask
from neuralplay.core.backprop import Trace
from neuralplay.core.blas import BLAS_THREADS
from neuralplay.core.fitting import train
from neuralplay.core.layers import Layer
from neuralplay.core.layout import layout_of
from neuralplay.core.network import Network
from neuralplay.data.dataset import Dataset
from neuralplay.experiment.edits.weights import neuron_params
from neuralplay.experiment.state import ExperimentState

SAMPLE_SECONDS = 5e-4  # that the sample pass may take
FEWEST_PASS_ROWS = 64
FLAT_SLOPE = 0.1  # as a share of the slope at z = 0
TWIN_TOLERANCE = {"float64": 1e-6, "float32": 1e-3}  # by which rounding may part equal weights
SAMPLED_ROWS = 300  # by which the data is judged
MOST_INPUTS = 64  # with more, a straight boundary fits so few rows all too easily
FEW_ROWS = 16  # too few for neighbours to tell anything
CLEAR_LEAD = 0.06  # of the neighbours' accuracy over that of a straight boundary


def sample_pass(state: ExperimentState) -> Trace:
    """Forward and backward over the training rows, or over as many as there is time for.

    It normalises by its own rows, as training does, so it is true from epoch 0 on. But it drops no neuron.
    """
    task = state.task
    network = state.network
    affordable_rows = max(FEWEST_PASS_ROWS, int(SAMPLE_SECONDS / network.cost))
    stride = ceil(len(task.X) / min(affordable_rows, network.rows_that_fit))
    X = task.X[::stride]
    layers = tuple(layer.but(dropout=0.0) if layer.dropout else layer for layer in network.layers)
    trace = Trace(layout_of(network.input_shape, layers), network.params, len(X), is_training=state.batch_size > 1)
    with np.errstate(all="ignore"), BLAS_THREADS.fixed_at(1):  # on so few rows, more threads only wait for each other
        trace.forward(X)
        trace.backward(task.T[::stride].T, task.learning.loss)
    return trace


def gradient_sizes(trace: Trace) -> Array:
    """For each layer, the root mean square of δ. A weight's gradient is its input times this."""
    with np.errstate(all="ignore"):
        mean_squares = [np.square(layer.delta, dtype=float).mean() for layer in trace.layers]
        return np.asarray(np.nan_to_num(np.sqrt(mean_squares)))


def by_neuron(layer: Layer, z: Array) -> Array:
    """A layer's z with one row for each neuron. A filter's row has all the places of all its maps."""
    return z.reshape(layer.neurons, -1)


def dead_neurons(layer: Layer, z: Array) -> Mask:
    """From a ReLU layer's z, whether each neuron gives 0 for every row, and each filter at every place too."""
    return np.asarray((by_neuron(layer, z) <= 0).all(axis=1))


def twin_neurons(state: ExperimentState, layer: int) -> list[int]:
    """A layer's first neuron, and each that began equal to it and still is."""
    network = state.network
    block = network.layout.blocks[layer]
    first_weights = block.matrix(state.initial_params)[:, 0]
    if first_weights[0] not in first_weights[1:]:  # which spares a look at all the others
        return [0]
    initial = neuron_params(block, state.initial_params)
    present = neuron_params(block, network.params)
    started_equal = (initial == initial[0]).all(axis=1)
    still_equal = np.isclose(present, present[0], rtol=TWIN_TOLERANCE[network.dtype], atol=1e-12).all(axis=1)
    return list(np.flatnonzero(started_equal & still_equal).tolist())


def saturated_share(layer: Layer, z: Array, flat_slope: float = FLAT_SLOPE) -> float:
    """The share of a layer's sums that lie where its activation is nearly flat."""
    steepest = slope_at(layer, np.zeros(1))
    with np.errstate(all="ignore"):
        return float((slope_at(layer, z) < flat_slope * steepest).mean())


def weight_scales(network: Network, params: Array) -> Array:
    """For each layer, how many times larger its weights are than He's start would make them.

    Weights that are smaller than Xavier's are set against those instead, and any between the two count as 1.
    """
    scales = []
    for matrix in network.split(params):
        weights = matrix[:, :-1]
        neurons, inputs = weights.shape
        size = np.sqrt(np.square(weights).mean())
        xavier = np.sqrt(2 / (inputs + neurons))
        he = np.sqrt(2 / inputs)
        scales.append(size / np.clip(size, xavier, he))
    return np.array(scales)


@lru_cache(maxsize=1)
def curves_would_help(data: Dataset) -> bool:
    """Whether the best straight boundary that training finds is clearly worse than going by near neighbours.

    Classes that merely overlap have no separating line either, but no hidden layer would help them.
    """
    X, targets = _scaled_sample(data)
    classes, class_of_row = np.unique(targets[:, 0], return_inverse=True)
    rows, inputs = X.shape
    if len(classes) < 2 or inputs > MOST_INPUTS:
        return False
    one_hot = np.eye(len(classes))[class_of_row]
    linear = Network.random([inputs, len(classes)], ["softmax"], start="zero")
    run = train(linear, X, one_hot, epochs=300, rate=0.3, batch=None, loss="cross_entropy", optimizer="adam")
    answers = run.network.predict(X).argmax(axis=1)
    straight_accuracy = (answers == class_of_row).mean()
    if rows <= FEW_ROWS:
        return bool(straight_accuracy < 1)
    return bool(neighbour_score(data) > straight_accuracy + CLEAR_LEAD)


@lru_cache(maxsize=1)
def neighbour_score(data: Dataset) -> float:
    """How well each training row's nearest neighbour tells its target, which shows how much there is to learn.

    It is an accuracy or, for a regression, the share of the variance that is explained.
    """
    X, targets = _scaled_sample(data)
    # |a − b|² = |a|² + |b|² − 2 a·b. The first term is the same for all of a's neighbours, so it is left out.
    distances = np.square(X).sum(axis=1) - 2 * X @ X.T
    np.fill_diagonal(distances, np.inf)  # a row is not its own neighbour
    guesses = targets[distances.argmin(axis=1)]
    if data.table.is_regression:
        variance = max(targets.var(), 1e-300)  # never 0
        return float(1 - np.square(guesses - targets).mean() / variance)
    is_right = (guesses == targets).all(axis=1)
    return float(is_right.mean())


def _scaled_sample(data: Dataset) -> tuple[Array, Array]:
    """The standardised inputs, and the table's targets, of a few hundred training rows."""
    stride = len(data.train.rows) // SAMPLED_ROWS + 1
    X = np.asarray(data.train.X[::stride])
    deviations = np.maximum(X.std(axis=0), 1e-12)  # never 0
    X = (X - X.mean(axis=0)) / deviations
    return X, data.table.targets[data.train.rows[::stride]]
