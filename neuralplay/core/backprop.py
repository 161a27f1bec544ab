"""The forward and the backward pass. Training, pictures and predictions all run these lines.

Every array may have a leading "run" axis, and then many networks of one shape pass at once.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array
from neuralplay.core.inputs import Inputs
from neuralplay.core.settings import Layer, LossName


def matrices(flat: np.ndarray[Any, Any], inputs: int, layers: Sequence[Layer]) -> list[np.ndarray[Any, Any]]:
    """Views of a flat (..., parameters) vector, one (..., neurons, inputs + 1) for each layer.

    A row is one neuron. Its last number is the bias: the weight of a constant input, 1.
    """
    views, start = [], 0
    for layer in layers:
        end = start + layer.neurons * (inputs + 1)
        views.append(flat[..., start:end].reshape(*flat.shape[:-1], layer.neurons, inputs + 1))
        start, inputs = end, layer.neurons
    return views


class LayerTrace:
    """One layer's numbers. z, a, blame, slope and delta are each (..., neurons, rows)."""

    def __init__(self, layer: Layer, W: Array, gradient: Array, x: Array) -> None:
        self.layer, self.W, self.gradient, self.x = layer, W, gradient, x
        self.W_T, self.x_T = W.mT, x.mT
        self.f, self.f_slope = ACTIVATIONS[layer.activation].apply, ACTIVATIONS[layer.activation].slope
        # Each buffer has a row to spare, for the next layer's constant input.
        buffers = np.empty((5, layer.neurons + 1, *W.shape[:-2], x.shape[-1])).transpose(0, *range(2, W.ndim), 1, -1)
        self.a_and_one, self.blame_and_spare = buffers[:2]
        self.a, self.blame, self.z, self.slope, self.delta = buffers[..., :-1, :]
        self.a_and_one[..., -1, :] = 1


class Trace:
    """Room for every number of one pass over so many rows. It is made once and used many times."""

    def __init__(self, params: Array, inputs: int, layers: Sequence[Layer], rows: int) -> None:
        self.gradient = np.empty(params.shape)
        x = np.ones((*params.shape[:-1], rows, inputs + 1)).mT
        self.inputs = x.mT[..., :-1]
        self.layers: list[LayerTrace] = []
        views = matrices(params, inputs, layers), matrices(self.gradient, inputs, layers)
        for layer, W, gradient in zip(layers, *views, strict=True):
            self.layers.append(LayerTrace(layer, W, gradient, x))
            x = self.layers[-1].a_and_one
        self.output = self.layers[-1]
        self._hidden_backwards = list(pairwise(reversed(self.layers)))
        # Both are the matrix product. dot is quicker to call; matmul knows the run axis.
        self._product: Callable[..., Any] = np.ndarray.dot if params.ndim == 1 else np.matmul

    def forward(self, X: Inputs) -> None:
        """Send X, (..., rows, inputs), through the layers."""
        product = self._product
        self.inputs[...] = X
        for this in self.layers:
            product(this.W, this.x, this.z)  # z = W x
            this.f(this.z, this.a, this.layer)  # a = f(z)

    def backward(self, t: Array, loss: LossName) -> None:
        """Find every δ = ∂E/∂z for the targets t, (..., outputs, rows), and sum the rows' gradients."""
        product, out = self._product, self.output
        np.subtract(out.a, t, out.delta)  # the error rule: δ = y − t
        if loss == "squared" and out.layer.activation == "softmax":
            out.delta -= (out.delta * out.a).sum(axis=-2, keepdims=True)  # each y depends on every z
            out.delta *= out.a
        elif loss == "squared":
            out.f_slope(out.z, out.a, out.slope, out.layer)
            out.delta *= out.slope  # the delta rule: δ = (y − t) f′(z)
        product(out.delta, out.x_T, out.gradient)  # ∂E/∂w = δ x

        for after, this in self._hidden_backwards:
            product(after.W_T, after.delta, this.blame_and_spare)  # Σ w δ over the next layer
            if loss == "perceptron":
                this.blame.fill(0)  # its output is a step, which lets no gradient through
            this.f_slope(this.z, this.a, this.slope, this.layer)
            np.multiply(this.blame, this.slope, this.delta)  # δ = f′(z) Σ w δ
            product(this.delta, this.x_T, this.gradient)
