"""The arrays that a pass writes into. They are made once, and used for every batch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neuralplay.core.activations import ActivationSettings
from neuralplay.core.arrays import Array


class LayerBuffers:
    """One layer's numbers in a pass.

    W, grad_W        (..., neurons, inputs + 1)   the weights, and the gradient of the loss E for each
    x, grad_x        (..., inputs + 1, rows)      what the layer is given, and ∂E/∂x; None in the first layer
    z, a             (..., neurons, rows)         the sums, and the activations
    slope            (..., neurons, rows)         f′(z)
    grad_a, delta    (..., neurons, rows)         ∂E/∂a, and δ = ∂E/∂z
    """

    def __init__(self, layer: ActivationSettings, W: Array, grad_W: Array, x: Array, grad_x: Array | None) -> None:
        self.layer = layer
        self.W = W
        self.grad_W = grad_W
        self.x = x
        self.grad_x = grad_x
        *runs, neurons, _inputs = W.shape
        # The next layer's x is a with one more row, the constant 1, so nothing is copied between layers.
        self.next_x, self.next_grad_x, z, slope, delta = _five_arrays(runs, neurons + 1, x.shape[-1])
        self.next_x[..., -1, :] = 1
        self.a = self.next_x[..., :-1, :]
        self.grad_a = self.next_grad_x[..., :-1, :]
        self.z = z[..., :-1, :]
        self.slope = slope[..., :-1, :]
        self.delta = delta[..., :-1, :]
        # Both are the matrix product. dot is quicker to call; matmul knows the axis of runs.
        self.product: Callable[..., Any] = np.matmul if runs else np.ndarray.dot


def input_buffer(runs: tuple[int, ...], inputs: int, rows: int) -> Array:
    """The first layer's x, (..., inputs + 1, rows). Each sample lies together in memory, as it does in the data."""
    return np.ones((*runs, rows, inputs + 1)).mT


def _five_arrays(runs: list[int], neurons: int, rows: int) -> Array:
    """Each is (..., neurons, rows). Neurons are outermost in memory, so without its last one it is still one piece."""
    memory = np.empty((5, neurons, *runs, rows))
    run_axes = range(2, 2 + len(runs))
    return memory.transpose(0, *run_axes, 1, -1)
