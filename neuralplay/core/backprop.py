"""The forward and the backward pass. Training, the step-through, pictures and predictions all run these lines."""

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.buffers import LayerBuffers, input_buffer
from neuralplay.core.inputs import Inputs
from neuralplay.core.layout import Layout
from neuralplay.core.losses import LOSSES
from neuralplay.core.operations import Operation
from neuralplay.core.settings import LossName


class Trace:
    """One pass over so many rows, with every number on the way. It is made once and used many times.

    It reads `params` in place, so it follows them as they are trained.
    """

    def __init__(self, layout: Layout, params: Array, rows: int) -> None:
        self.gradient = np.empty(params.shape)  # ∂E/∂w for each parameter, summed over the rows
        self.layers: list[LayerBuffers] = []
        self.operations: list[Operation] = []
        x = input_buffer(params.shape[:-1], layout.inputs, rows)
        grad_x = None  # nothing is sent back to the inputs
        self.inputs = x.mT[..., :-1]  # (..., rows, inputs)
        for layer, W, grad_W in zip(
            layout.layers, layout.matrices(params), layout.matrices(self.gradient), strict=True
        ):
            buffers = LayerBuffers(layer, W, grad_W, x, grad_x)
            self.layers.append(buffers)
            self.operations += layer.operations(buffers)
            x = buffers.next_x
            grad_x = buffers.next_grad_x
        self.output = self.layers[-1]
        # The last operation is the output's activation. The loss steps back through that one itself, and gives δ.
        *others, _output_activation = self.operations
        self._backwards = list(reversed(others))

    def forward(self, X: Inputs) -> None:
        """Send X, (..., rows, inputs), through the layers."""
        self.inputs[...] = X
        for operation in self.operations:
            operation.forward()

    def backward(self, t: Array, loss_name: LossName) -> None:
        """For the targets t, (..., outputs, rows), find every δ and the gradient: the chain rule, from the loss back."""
        loss = LOSSES[loss_name]
        loss.find_delta(self.output, t)
        for operation in self._backwards:
            operation.backward()
        if not loss.reaches_hidden_layers:
            self._clear_hidden_layers()

    def _clear_hidden_layers(self) -> None:
        for hidden in self.layers[:-1]:
            hidden.grad_a.fill(0)
            hidden.delta.fill(0)
            hidden.grad_W.fill(0)
