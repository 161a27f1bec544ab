"""An operation is one equation, with its derivative beside it.

It is bound once to the arrays that it reads and writes. `forward` then computes its result. `backward` is
given the gradient of the loss E for that result, and finds the gradients for what went into it.
"""

from typing import Protocol

import numpy as np

from neuralplay.core.activations import ACTIVATIONS, ActivationSettings
from neuralplay.core.arrays import Array, Keys
from neuralplay.core.batches import scramble
from neuralplay.core.buffers import LayerBuffers, NormBuffers, Site, when_convenient
from neuralplay.core.settings import MAX_NEURONS

NORM_EPSILON = 1e-5
NORM_MOMENTUM = 0.1


class Operation(Protocol):
    def forward(self) -> None: ...

    def backward(self) -> None: ...


class Linear:
    """s = W x. The last input in x is a constant 1, so the last column of W holds the biases.

    Without batch normalisation or pooling, the sum s is z itself, and ∂E/∂s is δ.
    """

    def __init__(self, buffers: LayerBuffers, site: Site) -> None:
        self.W = buffers.W
        self.W_T = buffers.W.mT
        self.grad_W = buffers.grad_W
        self.x, self.grad_x, self.s, self.grad_s = buffers.product_arrays
        self.x_T = buffers.x.mT
        self.product = buffers.product  # product(A, B, out) writes the matrix product A B into out
        self.side_product = when_convenient(self.product, site, multiplications=self.W.size * self.x.shape[-1])

    def forward(self) -> None:
        self.product(self.W, self.x, self.s)  # s = W x

    def backward(self) -> None:
        self.side_product(self.grad_s, self.x_T, self.grad_W)  # ∂E/∂W = ∂E/∂s xᵀ, which sums over the columns
        if self.grad_x is not None:
            self.product(self.W_T, self.grad_s, self.grad_x)  # ∂E/∂x = Wᵀ ∂E/∂s


class Normalise:
    """Batch normalisation: ŝ = (s − mean) / spread, and z = scale ŝ + shift. The spread is √(variance + ε).

    In training, each neuron's mean and variance are those of its sums over the batch. Evaluation uses the running
    ones that training has kept, and so does a batch of one row, which has no variance.
    """

    def __init__(self, buffers: LayerBuffers, norm: NormBuffers) -> None:
        self.s = buffers.s
        self.z = buffers.z
        self.delta = buffers.delta
        self.grad_s = buffers.grad_s
        self.norm = norm

    def forward(self) -> None:
        norm = self.norm
        if norm.uses_batch:
            self.s.mean(axis=-1, keepdims=True, out=norm.mean)
        centred = np.subtract(self.s, norm.mean, norm.s_hat)
        if norm.uses_batch:
            np.square(centred).mean(axis=-1, keepdims=True, out=norm.variance)
        np.sqrt(norm.variance + NORM_EPSILON, norm.spread)
        np.divide(centred, norm.spread, norm.s_hat)
        np.multiply(norm.scale, norm.s_hat, self.z)
        self.z += norm.shift

    def backward(self) -> None:
        norm = self.norm
        self.delta.sum(axis=-1, keepdims=True, out=norm.grad_shift)  # ∂E/∂shift = Σ δ
        (self.delta * norm.s_hat).sum(axis=-1, keepdims=True, out=norm.grad_scale)  # ∂E/∂scale = Σ δ ŝ
        self.grad_s[...] = self.delta
        if norm.uses_batch:
            # Each sum also moves the batch's mean and spread, and through them every other row.
            rows = self.s.shape[-1]
            self.grad_s -= norm.grad_shift / rows
            self.grad_s -= norm.s_hat * (norm.grad_scale / rows)
        self.grad_s *= norm.scale / norm.spread

    def remember(self, params: Array) -> None:
        """Move the running mean and variance in `params` a tenth of the way to the batch's."""
        norm = self.norm
        rows = self.s.shape[-1]
        _scale, _shift, running_mean, running_variance = norm.part_of(params)
        unbiased_variance = norm.variance * (rows / (rows - 1))
        running_mean += NORM_MOMENTUM * (norm.mean - running_mean)
        running_variance += NORM_MOMENTUM * (unbiased_variance - running_variance)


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


class Drop:
    """Dropout: out = a × mask. The mask is 0 with the probability p, and else 1 / (1 − p), which keeps the mean."""

    def __init__(self, buffers: LayerBuffers, mask: Array, p: float) -> None:
        self.a = buffers.a
        self.out = buffers.out
        self.grad_a = buffers.grad_a
        self.grad_out = buffers.grad_out
        self.mask = mask
        self.p = p
        neurons = np.arange(mask.shape[-2], dtype=np.uint64)
        self.neuron_numbers = (buffers.number * MAX_NEURONS + neurons)[:, None]  # each its own, in all the network

    def draw(self, keys: Keys) -> None:
        """Choose the mask, from the keys of the batch's rows, (..., rows)."""
        chances = scramble(keys[..., None, :] + self.neuron_numbers)  # spread evenly from 0 to 2⁶⁴
        np.greater_equal(chances, np.uint64(self.p * 2**64), self.mask)
        self.mask /= 1 - self.p

    def forward(self) -> None:
        np.multiply(self.a, self.mask, self.out)

    def backward(self) -> None:
        np.multiply(self.grad_out, self.mask, self.grad_a)  # nothing gets back through a dropped neuron
