"""From a batch's gradient to the change of the weights.

An optimiser turns the gradient g, in place, into the amount to subtract from the weights. Its first arguments
are its state: what it remembers of each parameter from batch to batch. `rate` is α, `beta` is β, and `count` is the
number of this update, from 1. It returns its effective step: how far a steady gradient of 1 would move a weight.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.settings import OptimizerName
from neuralplay.text.translation import N_

BETA_2 = 0.999  # of Adam's second mean
EPSILON = 1e-8  # keeps a division away from 0
ADAGRAD_EPSILON = 1e-10


def sgd(g: Array, rate: Array, beta: float, count: int) -> Array:
    """w ← w − α g"""
    g *= rate
    return rate


def momentum(v: Array, g: Array, rate: Array, beta: float, count: int) -> Array:
    """v ← β v + g, then w ← w − α v"""
    v *= beta
    v += g
    np.multiply(v, rate, g)
    return rate / (1 - beta)


def adagrad(s: Array, g: Array, rate: Array, beta: float, count: int) -> Array:
    """s ← s + g², then w ← w − α g / (√s + ε). A weight that has had large gradients takes smaller steps."""
    s += np.square(g)
    step: Array = rate / (np.sqrt(s) + ADAGRAD_EPSILON)
    g *= step
    return step


def rmsprop(s: Array, g: Array, rate: Array, beta: float, count: int) -> Array:
    """s ← 0.99 s + 0.01 g², then w ← w − α g / (√s + ε). It is AdaGrad that forgets, and so never comes to a halt."""
    s *= 0.99
    s += 0.01 * np.square(g)
    step: Array = rate / (np.sqrt(s) + EPSILON)
    g *= step
    return step


def adam(m: Array, v: Array, g: Array, rate: Array, beta: float, count: int) -> Array:
    """m and v are running means of g and g². w ← w − α m̂ / (√v̂ + ε), after Kingma and Ba.

    Both means start at 0, and the hats correct for that: m̂ = m / (1 − βⁿ) at update n.
    """
    m *= beta
    m += (1 - beta) * g
    v *= BETA_2
    g_squared = np.square(g, g)
    g_squared *= 1 - BETA_2
    v += g_squared
    v_hat = v / (1 - BETA_2**count)
    divisor = np.sqrt(v_hat, v_hat)
    divisor += EPSILON
    step: Array = np.divide(rate, divisor, divisor)
    m_hat = np.divide(m, 1 - beta**count, g)
    np.multiply(step, m_hat, g)
    return step


class Formula(NamedTuple):
    text: str
    latex: str


class Optimizer(NamedTuple):
    label: str
    apply: Callable[..., Array]
    state_names: tuple[str, ...]
    formulas: tuple[Formula, ...]  # in the order that they are worked out
    counts_updates: bool = False  # whether it needs n, the number of the update
    uses_beta: bool = False
    is_adaptive: bool = False  # whether it sizes each weight's step by that weight's own gradients


OPTIMIZERS: dict[OptimizerName, Optimizer] = {
    "sgd": Optimizer(N_("SGD"), sgd, (), (Formula("w ← w − α·g", r"w \leftarrow w - \alpha g"),)),
    "momentum": Optimizer(
        N_("Momentum"),
        momentum,
        ("v",),
        (Formula("v ← β·v + g", r"v \leftarrow \beta v + g"), Formula("w ← w − α·v", r"w \leftarrow w - \alpha v")),
        uses_beta=True,
    ),
    "adagrad": Optimizer(
        N_("AdaGrad"),
        adagrad,
        ("s",),
        (
            Formula("s ← s + g²", r"s \leftarrow s + g^2"),
            Formula("w ← w − α·g / (√s + 10⁻¹⁰)", r"w \leftarrow w - \alpha g / (\sqrt{s} + 10^{-10})"),
        ),
        is_adaptive=True,
    ),
    "rmsprop": Optimizer(
        N_("RMSProp"),
        rmsprop,
        ("s",),
        (
            Formula("s ← 0.99·s + 0.01·g²", r"s \leftarrow 0.99 s + 0.01 g^2"),
            Formula("w ← w − α·g / (√s + 10⁻⁸)", r"w \leftarrow w - \alpha g / (\sqrt{s} + 10^{-8})"),
        ),
        is_adaptive=True,
    ),
    "adam": Optimizer(
        N_("Adam"),
        adam,
        ("m", "v"),
        (
            Formula("m ← β·m + (1 − β)·g", r"m \leftarrow \beta m + (1 - \beta) g"),
            Formula("v ← 0.999·v + 0.001·g²", r"v \leftarrow 0.999 v + 0.001 g^2"),
            Formula("m̂ = m / (1 − βⁿ)", r"\hat{m} = m / (1 - \beta^n)"),
            Formula("v̂ = v / (1 − 0.999ⁿ)", r"\hat{v} = v / (1 - 0.999^n)"),
            Formula("w ← w − α·m̂ / (√v̂ + 10⁻⁸)", r"w \leftarrow w - \alpha \hat{m} / (\sqrt{\hat{v}} + 10^{-8})"),
        ),
        counts_updates=True,
        is_adaptive=True,
        uses_beta=True,
    ),
}
