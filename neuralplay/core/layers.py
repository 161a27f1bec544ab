"""A layer is what a learner sees as one column. It says which parameters it has, and which operations it is."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.buffers import LayerBuffers
from neuralplay.core.operations import Activate, Linear, Operation
from neuralplay.core.settings import MAX_HIDDEN_LAYERS, MAX_INPUTS, ActivationName, Width
from neuralplay.errors import InputError
from neuralplay.text.translation import _
from neuralplay.validation import Settings


class Block(NamedTuple):
    """The shape of a layer's parameters: a row for each neuron, with its weights and then its bias."""

    neurons: int
    weights: int  # of each neuron

    @property
    def shape(self) -> tuple[int, int]:
        return self.neurons, self.weights + 1


class Dense(Settings, frozen=True):
    """A fully connected layer: a = f(W x + b)."""

    neurons: Width = 1
    activation: ActivationName = "tanh"
    leak: Annotated[float, Meta(ge=0, le=1)] = 0.01  # of leaky ReLU
    scale: Annotated[float, Meta(ge=0, le=3)] = 1.0  # of ELU

    def block(self, inputs: int) -> Block:
        return Block(self.neurons, inputs)

    def operations(self, buffers: LayerBuffers) -> list[Operation]:
        """In the order of the forward pass."""
        return [Linear(buffers), Activate(buffers, self)]


Layer = Dense  # a layer of any kind
LAYER_KINDS = (Dense,)


def check_shape(inputs: int, layers: Sequence[Layer]) -> None:
    if not 1 <= inputs <= MAX_INPUTS:
        raise InputError(_("A network takes 1 to {limit:,} inputs.").format(limit=MAX_INPUTS))
    if len(layers) > MAX_HIDDEN_LAYERS + 1:
        raise InputError(_("A network has at most {limit} hidden layers.").format(limit=MAX_HIDDEN_LAYERS))
    if any(ACTIVATIONS[layer.activation].is_joint for layer in layers[:-1]):
        raise InputError(_("Softmax is for the output layer only."))
