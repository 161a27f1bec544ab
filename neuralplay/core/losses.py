"""How wrong an output is, each loss beside the δ = ∂E/∂z with which it starts the backward pass.

The output layer's sums z, its outputs y and the targets t are each (..., outputs, rows). A loss gives one
number for each row.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from neuralplay.core.activations import ACTIVATIONS, ActivationSettings, activate
from neuralplay.core.arrays import Array
from neuralplay.core.buffers import LayerBuffers
from neuralplay.core.settings import ActivationName, LossName
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import N_, _


def squared(z: Array, t: Array, layer: ActivationSettings) -> Array:
    """E = Σ ½ (y − t)²"""
    total: Array = np.square(activate(layer, z) - t).sum(axis=-2)
    return total / 2


def squared_slope(y: Array, t: Array, layer: ActivationSettings) -> Array:
    """∂E/∂y = y − t"""
    return y - t


def delta_rule(output: LayerBuffers, t: Array) -> None:
    """δ = (y − t) f′(z). With softmax each y depends on every z, and δ = y (e − Σ e y), where e = y − t."""
    activation = ACTIVATIONS[output.layer.activation]
    delta = np.subtract(output.a, t, output.delta)
    if activation.is_joint:
        delta -= (delta * output.a).sum(axis=-2, keepdims=True)
        delta *= output.a
    else:
        activation.slope(output.z, output.a, output.slope, output.layer)
        delta *= output.slope


def cross_entropy(z: Array, t: Array, layer: ActivationSettings) -> Array:
    """E = −Σ t ln y for softmax, and −Σ [t ln y + (1 − t) ln(1 − y)] for sigmoids.

    Both are worked out from z, because y may have been rounded to 0, which has no logarithm.
    """
    if ACTIVATIONS[layer.activation].is_joint:
        z = z - z.max(axis=-2, keepdims=True)
        minus_log_y = np.log(np.exp(z).sum(axis=-2, keepdims=True)) - z
        terms = t * minus_log_y
    else:
        terms = np.maximum(z, 0) - t * z + np.log1p(np.exp(-np.abs(z)))
    total: Array = terms.sum(axis=-2)
    return total


def cross_entropy_slope(y: Array, t: Array, layer: ActivationSettings) -> Array:
    """∂E/∂y = −t / y for softmax, and (y − t) / (y (1 − y)) for sigmoids. Training needs only δ, which is simpler."""
    if ACTIVATIONS[layer.activation].is_joint:
        return -t / y
    return (y - t) / (y * (1 - y))


def perceptron(z: Array, t: Array, layer: ActivationSettings) -> Array:
    """E = 1 for a row that is wrong, else 0"""
    is_wrong = (activate(layer, z) != t).any(axis=-2)
    return np.asarray(is_wrong, dtype=float)


def no_slope(y: Array, t: Array, layer: ActivationSettings) -> Array:
    """A count is flat wherever it does not jump."""
    return np.zeros_like(y)


def error_rule(output: LayerBuffers, t: Array) -> None:
    """δ = y − t. It is the perceptron's rule, and also cross-entropy's gradient, in which f′(z) cancels."""
    np.subtract(output.a, t, output.delta)


# Each of these says why its loss means nothing for the targets T, (rows, outputs), or else gives "".


def _needs_nothing(T: Array, output: ActivationName) -> str:
    return ""


def _needs_probabilities(T: Array, output: ActivationName) -> str:
    if not 0 <= T.min() <= T.max() <= 1:
        message = _("Cross-entropy needs targets from 0 to 1, but these run from {low} to {high}.")
        return message.format(low=format_brief(T.min(), 3), high=format_brief(T.max(), 3))
    if ACTIVATIONS[output].is_joint and not np.allclose(T.sum(axis=1), 1, atol=1e-3):
        return _("With softmax, cross-entropy needs each row's targets to add up to 1.")
    return ""


def _needs_two_values(T: Array, output: ActivationName) -> str:
    activation = ACTIVATIONS[output]
    if np.isin(T, (activation.off, 1)).all():
        return ""
    message = _("A {output} output gives only {off} and 1, so the perceptron rule needs those as its targets.")
    return message.format(output=_(activation.label), off=format_brief(activation.off))


class Loss(NamedTuple):
    label: str
    of_rows: Callable[[Array, Array, ActivationSettings], Array]
    slope: Callable[[Array, Array, ActivationSettings], Array]
    find_delta: Callable[[LayerBuffers, Array], None]
    target_problem: Callable[[Array, ActivationName], str]
    outputs: tuple[ActivationName, ...]  # the output activations for which it is defined
    output_problem: str = ""  # what to say of any other
    needs_slope: bool = False  # whether its δ has the output's f′(z) as a factor
    counts_mistakes: bool = False  # whether it is a count of wrong rows, and no smooth function of the weights

    @property
    def reaches_hidden_layers(self) -> bool:
        """A count has no gradient. Its rule corrects the output layer alone."""
        return not self.counts_mistakes


LOSSES: dict[LossName, Loss] = {
    "squared": Loss(
        N_("Squared error"), squared, squared_slope, delta_rule, _needs_nothing, tuple(ACTIVATIONS), needs_slope=True
    ),
    "cross_entropy": Loss(
        N_("Cross-entropy"),
        cross_entropy,
        cross_entropy_slope,
        error_rule,
        _needs_probabilities,
        outputs=("sigmoid", "softmax"),
        output_problem=N_("Cross-entropy needs probabilities, from a sigmoid or softmax output."),
    ),
    "perceptron": Loss(
        N_("Perceptron"),
        perceptron,
        no_slope,
        error_rule,
        _needs_two_values,
        outputs=("step", "sign"),
        output_problem=N_("The perceptron rule needs an output that is right or wrong: a step or a sign."),
        counts_mistakes=True,
    ),
}


def natural_loss(output: ActivationName) -> LossName:
    """The loss that is made for this output activation: of those defined for it, the one defined for fewest."""
    suited = [name for name, loss in LOSSES.items() if output in loss.outputs]
    return min(suited, key=lambda name: len(LOSSES[name].outputs))


def can_teach(loss: LossName, output: ActivationName) -> bool:
    """Whether this loss gives an output layer anything to learn from."""
    lacks_slope = LOSSES[loss].needs_slope and ACTIVATIONS[output].flat
    return output in LOSSES[loss].outputs and not lacks_slope
