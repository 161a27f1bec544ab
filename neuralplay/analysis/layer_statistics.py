"""How each layer's activations and δs are spread over the training rows: at present, and along the epochs."""

from collections.abc import Mapping
from math import ceil, floor, inf
from time import perf_counter
from typing import NamedTuple

import numpy as np

from neuralplay.analysis.signals import dead_neurons, gradient_sizes, sample_pass, saturated_share
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array, Span
from neuralplay.core.layers import Layer
from neuralplay.core.losses import LOSSES
from neuralplay.core.settings import MAX_NEURONS
from neuralplay.experiment.project import Project
from neuralplay.experiment.scoring import has_long_epochs
from neuralplay.experiment.state import ExperimentState

MOST_VALUES = 4096  # of one layer, that are counted
SMALLEST = 1e-30  # of the sizes that an axis can show
LARGEST = 1e30
TAIL = 1.5  # powers of ten that the axis reaches below the smallest typical δ
MOST_EPOCHS = 48  # at which a run is measured
PARTS_OF_LONG_EPOCH = 32  # at which it is measured, while the run is young
USUAL_LOW = 0.1  # most activations lie between these two quantiles
USUAL_HIGH = 0.9
OUTLYING = 0.005  # the share of a layer's activations that may lie off each end of the axis


class Snapshot(NamedTuple):
    """The layers of one state. Each field has an entry for each layer."""

    activations: list[Array]  # some of each layer's, in rising order
    exponents: list[Array]  # log₁₀ |δ| of some of each layer's δs, without those that are 0
    sizes: Array  # the typical δ: its root mean square
    idle: Array  # the share that is dead or saturated, or NaN if the layer can be neither


class Summary(NamedTuple):
    """What is plotted along the epochs. Each field is (layers,) for one state, or (epochs, layers) for a run."""

    mean: Array  # of the activations
    low: Array  # most of the activations lie between `low` and `high`
    high: Array
    sizes: Array
    idle: Array


class Trend(NamedTuple):
    """The summaries of some of a run's checkpoints, in order."""

    summaries: dict[ExperimentState, Summary]
    is_complete: bool  # if not, time ran out, and another call will go on

    @property
    def epochs(self) -> Array:
        return np.array([state.epoch for state in self.summaries])

    @property
    def stacked(self) -> Summary:
        return Summary(*np.stack(list(self.summaries.values()), axis=1))


def snapshot(state: ExperimentState) -> Snapshot:
    trace = sample_pass(state)
    activations = []
    exponents = []
    idle = []
    for layer, buffers in zip(state.network.layers, trace.layers, strict=True):
        activations.append(np.sort(_some_of(buffers.a)))
        magnitudes = np.abs(_some_of(buffers.delta))
        exponents.append(exponent_of(magnitudes[magnitudes > 0]))
        idle.append(_idle_share(layer, buffers.z))
    if not LOSSES[state.learning.loss].needs_slope:
        idle[-1] = np.nan  # a sure answer is no fault, as this loss learns without the output's slope
    return Snapshot(activations, exponents, gradient_sizes(trace), np.array(idle))


def exponent_of(sizes: Array) -> Array:
    exponents: Array = np.log10(sizes.clip(SMALLEST, LARGEST))
    return exponents


def exponent_span(sizes: Array, tail: float = TAIL) -> Span:
    """Whole powers of ten around these typical sizes, and at least up to 1."""
    exponents = exponent_of(sizes[sizes > 0])
    return floor(exponents.min(initial=-1) - tail), ceil(exponents.max(initial=-1) + 0.5)


def activation_span(layers: tuple[Layer, ...], activations: list[Array]) -> Span:
    """The whole range of each bounded activation, and nearly all the values of the others."""
    ends = [0.0]
    for layer, values in zip(layers, activations, strict=True):
        activation = ACTIVATIONS[layer.activation]
        if activation.is_bounded:
            ends += [activation.low, activation.high]
        else:
            ends += [_quantile(values, OUTLYING), _quantile(values, 1 - OUTLYING)]
    return min(ends), max(ends)


def histogram(values: Array, span: Span, bins: int) -> Array:
    """How many values lie in each of so many equal parts of a span."""
    low, high = span
    inside = values[(low <= values) & (values <= high)]
    places = ((inside - low) / (high - low) * bins).astype(int)
    return np.bincount(np.minimum(places, bins - 1), minlength=bins).astype(float)


def trend(project: Project, known: Mapping[ExperimentState, Summary], seconds: float = inf) -> Trend:
    """Checkpoints that are `known` are not measured again. At least one other is, however short the time."""
    deadline = perf_counter() + seconds
    states = _spaced_checkpoints(project)
    summaries = {}
    has_time = True
    for state in states:
        if state in known:
            summaries[state] = known[state]
        elif has_time:
            summaries[state] = _summary(snapshot(state))
            has_time = perf_counter() < deadline
    return Trend(summaries, is_complete=len(summaries) == len(states))


def _spaced_checkpoints(project: Project) -> list[ExperimentState]:
    """Of those with the present shape, the first in each stretch of epochs, and the last.

    A stretch's length is a power of two, so a growing run keeps choosing the checkpoints that it chose before.
    """
    network = project.network
    parts = PARTS_OF_LONG_EPOCH if has_long_epochs(project.now) else 1
    length = int(parts * project.history.checkpoints[-1].epoch)
    stretch = 2 ** (length // MOST_EPOCHS).bit_length()
    alike = [state for state in project.history.checkpoints if state.network.has_shape_of(network)]
    if not alike:
        return [project.now]
    first_of_stretch: dict[int, ExperimentState] = {}
    for state in alike[:-1]:
        first_of_stretch.setdefault(int(parts * state.epoch) // stretch, state)
    return [*first_of_stretch.values(), alike[-1]]


def _summary(layers: Snapshot) -> Summary:
    low = np.array([_quantile(values, USUAL_LOW) for values in layers.activations])
    high = np.array([_quantile(values, USUAL_HIGH) for values in layers.activations])
    mean = np.array([values.mean() for values in layers.activations])
    return Summary(mean, low, high, layers.sizes, layers.idle)


def _idle_share(layer: Layer, z: Array) -> float:
    activation = ACTIVATIONS[layer.activation]
    if activation.can_die:
        return float(dead_neurons(layer, z).mean())
    if activation.saturates:
        return saturated_share(layer, z)
    return np.nan


def _some_of(values: Array) -> Array:
    """Every neuron's values, (neurons, rows), for an even spread of the rows: flat, and finite."""
    cells, rows = values.shape
    if cells > MAX_NEURONS:  # maps have too many cells to take them all
        rng = np.random.default_rng(0)
        some = values[rng.integers(cells, size=MOST_VALUES), rng.integers(rows, size=MOST_VALUES)]
    else:
        some = values[:, :: ceil(values.size / MOST_VALUES)]
    return np.fmax(np.fmin(some, LARGEST, dtype=float), -LARGEST).ravel()


def _quantile(rising: Array, share: float) -> float:
    return float(rising[round(share * (len(rising) - 1))])
