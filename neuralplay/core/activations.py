"""Activation functions, each beside its slope.

Arrays are (neurons, rows), or (runs, neurons, rows). Each function writes into an array that it
is given, because on a small network making a new array takes longer than the arithmetic.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.settings import ActivationName, Layer
from neuralplay.text.translation import N_

# NumPy converts a Python number anew at every call, so these are arrays already.
ZERO, ONE = np.array(0.0), np.array(1.0)
TIE = np.array(1e-12)  # 0.1 + 0.2 − 0.3 is 0 on paper, and must not fire through rounding
EXP_FLOOR = np.array(-709.0)  # e⁷¹⁰ overflows


def step(z: Array, a: Array, layer: Layer) -> None:
    """a = 1 if z > 0, else 0"""
    np.greater_equal(z, TIE, a)


def sign(z: Array, a: Array, layer: Layer) -> None:
    """a = 1 if z > 0, else −1"""
    step(z, a, layer)
    a += a
    a -= ONE


def no_slope(z: Array, a: Array, slope: Array, layer: Layer) -> None:
    slope.fill(0)


def sigmoid(z: Array, a: Array, layer: Layer) -> None:
    """a = 1 / (1 + e⁻ᶻ)"""
    np.maximum(z, EXP_FLOOR, out=a)
    np.exp(np.negative(a, a), a)
    a += ONE
    np.reciprocal(a, a)


def sigmoid_slope(z: Array, a: Array, slope: Array, layer: Layer) -> None:
    """a (1 − a)"""
    np.subtract(ONE, a, slope)
    slope *= a


def tanh(z: Array, a: Array, layer: Layer) -> None:
    """a = (eᶻ − e⁻ᶻ) / (eᶻ + e⁻ᶻ)"""
    np.tanh(z, a)


def tanh_slope(z: Array, a: Array, slope: Array, layer: Layer) -> None:
    """1 − a²"""
    np.subtract(ONE, np.square(a, slope), slope)


def relu(z: Array, a: Array, layer: Layer) -> None:
    """a = max(0, z)"""
    np.maximum(z, ZERO, out=a)


def relu_slope(z: Array, a: Array, slope: Array, layer: Layer) -> None:
    """1 if z > 0, else 0"""
    np.greater(z, ZERO, slope)


def leaky_relu(z: Array, a: Array, layer: Layer) -> None:
    """a = z if z ≥ 0, else k z"""
    np.maximum(z, np.multiply(z, layer.leak, a), out=a)


def leaky_relu_slope(z: Array, a: Array, slope: Array, layer: Layer) -> None:
    """1 if z ≥ 0, else k"""
    np.maximum(np.greater_equal(z, ZERO, slope), layer.leak, out=slope)


def elu(z: Array, a: Array, layer: Layer) -> None:
    """a = z if z > 0, else c (eᶻ − 1)"""
    np.expm1(np.minimum(z, ZERO, out=a), a)
    a *= layer.scale
    a += np.maximum(z, ZERO)


def elu_slope(z: Array, a: Array, slope: Array, layer: Layer) -> None:
    """1 if z > 0, else c eᶻ, which is a + c"""
    slope[...] = np.where(z > ZERO, ONE, a + layer.scale)


def identity(z: Array, a: Array, layer: Layer) -> None:
    """a = z"""
    a[...] = z


def identity_slope(z: Array, a: Array, slope: Array, layer: Layer) -> None:
    slope.fill(1)


def softmax(z: Array, a: Array, layer: Layer) -> None:
    """aₖ = e^zₖ / Σ e^zᵢ. Subtracting the largest z first changes nothing, but cannot overflow."""
    with np.errstate(over="ignore"):  # a difference of −∞ gives 0, as it should
        np.exp(np.subtract(z, z.max(axis=-2, keepdims=True), a), a)
    a /= a.sum(axis=-2, keepdims=True)


class Activation(NamedTuple):
    label: str
    apply: Callable[[Array, Array, Layer], None]
    slope: Callable[[Array, Array, Array, Layer], None]
    low: float
    high: float
    slope_formula: str

    @property
    def flat(self) -> bool:
        """Whether it has no slope anywhere, so that no gradient gets through."""
        return self.slope is no_slope

    @property
    def off(self) -> float:
        """The target that means "not this class". The target for "this class" is always 1."""
        return -1.0 if self.low == -1 else 0.0


ACTIVATIONS: dict[ActivationName, Activation] = {
    "step": Activation(N_("step"), step, no_slope, 0, 1, "0"),
    "sign": Activation(N_("sign"), sign, no_slope, -1, 1, "0"),
    "sigmoid": Activation(N_("sigmoid"), sigmoid, sigmoid_slope, 0, 1, "a(1 − a)"),
    "tanh": Activation(N_("tanh"), tanh, tanh_slope, -1, 1, "1 − a²"),
    "relu": Activation(N_("ReLU"), relu, relu_slope, 0, inf, N_("[1 if z > 0, else 0]")),
    "leaky_relu": Activation(N_("leaky ReLU"), leaky_relu, leaky_relu_slope, -inf, inf, N_("[1 if z ≥ 0, else k]")),
    "elu": Activation(N_("ELU"), elu, elu_slope, -inf, inf, N_("[1 if z > 0, else a + c]")),
    "identity": Activation(N_("identity"), identity, identity_slope, -inf, inf, "1"),
    # Against its own z, with the others held, one softmax output is a sigmoid.
    "softmax": Activation(N_("softmax"), softmax, sigmoid_slope, 0, 1, "a(1 − a)"),
}


def activate(layer: Layer, z: Array) -> Array:
    """f(z), as a new array."""
    a = np.empty_like(z)
    ACTIVATIONS[layer.activation].apply(z, a, layer)
    return a


def slope_at(layer: Layer, z: Array) -> Array:
    """f′(z), as a new array."""
    slope = np.empty_like(z)
    ACTIVATIONS[layer.activation].slope(z, activate(layer, z), slope, layer)
    return slope
