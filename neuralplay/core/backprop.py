"""The forward and the backward pass. Training, the step-through, pictures and predictions all run these lines."""

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.buffers import LayerBuffers, Site, input_buffer
from neuralplay.core.convolution import Shift
from neuralplay.core.inputs import Inputs
from neuralplay.core.layers import is_picture
from neuralplay.core.layout import Layout
from neuralplay.core.losses import LOSSES
from neuralplay.core.operations import Drop, Normalise, Operation
from neuralplay.core.pieces import Sideline
from neuralplay.core.settings import LossName


class Trace:
    """One pass over so many rows, with every number on the way. It is made once and used many times.

    It reads `params` in place, so it follows them as they are trained. A pass for training drops neurons, normalises
    by its own batch, and moves pictures by up to `shift` pixels. One for evaluation does none of that.
    """

    def __init__(
        self,
        layout: Layout,
        params: Array,
        rows: int,
        is_training: bool = False,
        shift: int = 0,
        to_inputs: bool = False,
    ) -> None:
        """With `to_inputs`, the backward pass goes on to `grad_inputs`, which training has no use for."""
        self.gradient = np.empty(params.shape, params.dtype)  # to hold ∂E/∂w for each parameter, summed over the rows
        self.layers: list[LayerBuffers] = []
        self.operations: list[Operation] = []
        self._sideline = Sideline()

        x = input_buffer(params, layout.inputs, rows)
        grad_x = np.empty(x.shape, x.dtype) if to_inputs else None
        self.inputs = x.mT[..., :-1]  # (..., rows, inputs)
        self.grad_inputs = None if grad_x is None else grad_x.mT[..., :-1]
        if shift and is_picture(layout.input_shape):
            pictures = self.inputs.reshape(*self.inputs.shape[:-1], *layout.input_shape)
            self.operations.append(Shift(pictures, shift))

        for number, layer in enumerate(layout.layers):
            shapes = layout.shapes[number], layout.weight_shape(number), layout.shapes[number + 1]
            site = Site(
                number, layout.blocks[number], *shapes, params, self.gradient, x, grad_x, is_training, self._sideline
            )
            buffers, operations = layer.bind(site)
            self.layers.append(buffers)
            self.operations += operations
            x = buffers.next_x
            grad_x = buffers.next_grad_x

        # Training must do two more things: draw by chance before a pass, and remember the batch's statistics after it.
        self.chances = [each for each in self.operations if isinstance(each, Drop | Shift)]
        self.normalisations = [each for each in self.operations if isinstance(each, Normalise) and each.norm.uses_batch]

        self.output = self.layers[-1]
        self._output_start = layout.blocks[-1].start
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
        self.send_back()
        if not loss.reaches_hidden_layers:
            self._clear_hidden_layers()

    def send_back(self) -> None:
        """From the output layer's δ, find all the others."""
        for operation in self._backwards:
            operation.backward()
        self._sideline.finish()

    def _clear_hidden_layers(self) -> None:
        self.gradient[..., : self._output_start] = 0
        for hidden in self.layers[:-1]:
            for gradient in hidden.grad_out, hidden.grad_a, hidden.delta, hidden.grad_s:
                gradient.fill(0)
