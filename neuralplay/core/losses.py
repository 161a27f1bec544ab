"""How wrong an output is.

Each function takes the output layer's sums z and the targets t, both (..., outputs, rows), and
gives one loss for each row. Their gradients start the backward pass, in `backprop`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from neuralplay.core.activations import ACTIVATIONS, activate
from neuralplay.core.arrays import Array
from neuralplay.core.settings import ActivationName, Layer, LossName
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import N_, _


def squared(z: Array, t: Array, layer: Layer) -> Array:
    """E = Σ ½ (y − t)²"""
    total: Array = np.square(activate(layer, z) - t).sum(axis=-2)
    return total / 2


def cross_entropy(z: Array, t: Array, layer: Layer) -> Array:
    """E = −Σ t ln y for softmax, and −Σ [t ln y + (1 − t) ln(1 − y)] for sigmoids.

    Both are worked out from z, because y may have been rounded to 0, which has no logarithm.
    """
    if layer.activation == "softmax":
        z = z - z.max(axis=-2, keepdims=True)
        each = t * (np.log(np.exp(z).sum(axis=-2, keepdims=True)) - z)
    else:
        each = np.maximum(z, 0) - t * z + np.log1p(np.exp(-np.abs(z)))
    total: Array = each.sum(axis=-2)
    return total


def perceptron(z: Array, t: Array, layer: Layer) -> Array:
    """E = 1 for a row that is wrong, else 0"""
    return np.asarray((activate(layer, z) != t).any(axis=-2), dtype=float)


class Loss(NamedTuple):
    label: str
    of_rows: Callable[[Array, Array, Layer], Array]
    outputs: tuple[ActivationName, ...]  # the output activations for which it is defined


LOSSES: dict[LossName, Loss] = {
    "squared": Loss(N_("Squared error"), squared, tuple(ACTIVATIONS)),
    "cross_entropy": Loss(N_("Cross-entropy"), cross_entropy, ("sigmoid", "softmax")),
    "perceptron": Loss(N_("Perceptron"), perceptron, ("step", "sign")),
}


def natural_loss(output: ActivationName) -> LossName:
    """The loss that is made for this output activation."""
    suited = [name for name, loss in LOSSES.items() if output in loss.outputs]
    return min(suited, key=lambda name: len(LOSSES[name].outputs))


def can_teach(loss: LossName, output: ActivationName) -> bool:
    """Whether this loss gives an output layer anything to learn from."""
    return output in LOSSES[loss].outputs and not (loss == "squared" and ACTIVATIONS[output].flat)


def target_problem(loss: LossName, output: ActivationName, T: Array) -> str:
    """Why a loss means nothing for the targets T, (rows, outputs), or "" if it is defined for them."""
    if loss == "cross_entropy" and not 0 <= T.min() <= T.max() <= 1:
        message = _("Cross-entropy needs targets from 0 to 1, but these run from {low} to {high}.")
        return message.format(low=format_brief(T.min(), 3), high=format_brief(T.max(), 3))
    if loss == "cross_entropy" and output == "softmax" and not np.allclose(T.sum(axis=1), 1, atol=1e-3):
        return _("With softmax, cross-entropy needs each row's targets to add up to 1.")
    off = ACTIVATIONS[output].off
    if loss == "perceptron" and not np.isin(T, (off, 1)).all():
        message = _("A {output} output gives only {off} and 1, so the perceptron rule needs those as its targets.")
        return message.format(output=_(ACTIVATIONS[output].label), off=format_brief(off))
    return ""
