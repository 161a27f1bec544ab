"""The loss E as one parameter varies, and its slope there: once by a nudge, and once by backpropagation."""

from typing import NamedTuple

import numpy as np

from neuralplay.analysis.samples import Samples
from neuralplay.core.arrays import Array
from neuralplay.core.losses import LOSSES
from neuralplay.core.network import CHUNK_ELEMENTS, Network
from neuralplay.experiment.state import ExperimentState

SECONDS_PER_NUMBER = 7e-10  # that a pass holds
SECONDS_PER_PARAMETER = 1e-9  # that a pass takes to read it, however few its rows
USUAL_FEWEST_ROWS = 32  # that a loss is taken over, however short the time
CONVOLUTION_FEWEST_ROWS = 8


class Slope(NamedTuple):
    """E is the mean over the samples, without any penalty."""

    w: float
    loss: float
    gradient: float  # ∂E/∂w, by backpropagation
    nudge: float
    nudged_loss: float  # at w + nudge

    @property
    def change(self) -> float:
        return self.nudged_loss - self.loss

    @property
    def ratio(self) -> float:
        """The slope as the nudge measures it. The smaller the nudge, the closer it is to the gradient."""
        return self.change / self.nudge

    def downhill(self, rate: float) -> float:
        """Where a step of gradient descent on this weight alone lands."""
        return self.w - rate * self.gradient


def fewest_rows(network: Network) -> int:
    return CONVOLUTION_FEWEST_ROWS if network.convolutions else USUAL_FEWEST_ROWS


def seconds_per_row(network: Network) -> float:
    """Roughly, in float64. A convolution may spend longer on laying out its patches than on multiplying."""
    multiplying = network.cost * 8 / network.params.itemsize
    return max(multiplying, SECONDS_PER_NUMBER * network.layout.numbers)


def least_seconds_per_point(network: Network) -> float:
    """What `losses_at` takes for each point, on the fewest rows."""
    return fewest_rows(network) * seconds_per_row(network) + SECONDS_PER_PARAMETER * network.params.size


def slope_of(state: ExperimentState, samples: Samples, param: int, nudge: float) -> Slope:
    """`param` is a place in the network's flat vector."""
    w = float(state.network.params[param])
    loss, nudged_loss = losses_at(state, samples, [param], np.array([[w], [w + nudge]])).tolist()
    gradient = 0.0  # a count of mistakes is flat wherever it does not jump
    if not LOSSES[state.learning.loss].counts_mistakes:
        gradient = float(mean_gradient(state, samples)[param])
    return Slope(w, loss, gradient, nudge, nudged_loss)


def mean_gradient(state: ExperimentState, samples: Samples) -> Array:
    """∂E/∂w for every parameter."""
    with np.errstate(all="ignore"):
        trace = state.network.in_float64().trace(samples.X)
        trace.backward(samples.t, state.learning.loss)
    return trace.gradient / len(samples.X)


def losses_at(state: ExperimentState, samples: Samples, params: list[int], points: Array) -> Array:
    """E with some parameters set to each of the points, (points, params), and the others as they are.

    Each point is one run of an ensemble, in float64, since float32's rounding would drown what a small nudge does.
    """
    network = state.network.in_float64()
    loss = LOSSES[state.learning.loss]
    numbers_per_run = network.params.size + len(samples.X) * network.layout.cells
    runs = max(1, CHUNK_ELEMENTS // numbers_per_run)
    ensemble = np.tile(network.params, (min(runs, len(points)), 1))
    losses = []
    for first in range(0, len(points), runs):
        some = points[first : first + runs]
        ensemble[: len(some), params] = some
        with np.errstate(all="ignore"):
            z, _a = network.with_params(ensemble[: len(some)]).outputs(samples.X)
            losses.append(loss.of_rows(z, samples.t, network.output).mean(axis=-1))
    return np.concatenate(losses)
