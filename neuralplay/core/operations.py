"""An operation is one equation, with its derivative beside it.

It is bound once to the arrays that it reads and writes. `forward` then computes its result. `backward` is
given the gradient of the loss E for that result, and finds the gradients for what went into it.
"""

from typing import Protocol

import numpy as np

from neuralplay.core.activations import ACTIVATIONS, ActivationSettings
from neuralplay.core.buffers import LayerBuffers


class Operation(Protocol):
    def forward(self) -> None: ...

    def backward(self) -> None: ...


class Linear:
    """z = W x. The last input in x is a constant 1, so the last column of W holds the biases."""

    def __init__(self, buffers: LayerBuffers) -> None:
        self.W = buffers.W
        self.W_T = buffers.W.mT
        self.x = buffers.x
        self.x_T = buffers.x.mT
        self.z = buffers.z
        self.delta = buffers.delta
        self.grad_W = buffers.grad_W
        self.grad_x = buffers.grad_x
        self.product = buffers.product  # product(A, B, out) writes the matrix product A B into out

    def forward(self) -> None:
        self.product(self.W, self.x, self.z)  # z = W x

    def backward(self) -> None:
        self.product(self.delta, self.x_T, self.grad_W)  # ∂E/∂W = δ xᵀ, which sums over the rows
        if self.grad_x is not None:
            self.product(self.W_T, self.delta, self.grad_x)  # ∂E/∂x = Wᵀ δ


class Activate:
    """a = f(z)"""

    def __init__(self, buffers: LayerBuffers, settings: ActivationSettings) -> None:
        self.f = ACTIVATIONS[settings.activation].apply
        self.f_slope = ACTIVATIONS[settings.activation].slope
        self.settings = settings
        self.z = buffers.z
        self.a = buffers.a
        self.slope = buffers.slope
        self.grad_a = buffers.grad_a
        self.delta = buffers.delta

    def forward(self) -> None:
        self.f(self.z, self.a, self.settings)

    def backward(self) -> None:
        self.f_slope(self.z, self.a, self.slope, self.settings)
        np.multiply(self.grad_a, self.slope, self.delta)  # δ = ∂E/∂z = f′(z) ∂E/∂a
