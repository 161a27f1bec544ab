"""A layer is what a learner sees as one column. It says which parameters it has, and which operations it is."""

from collections.abc import Sequence
from math import prod
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Meta

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Shape
from neuralplay.core.blocks import Block
from neuralplay.core.buffers import LayerBuffers, MapBuffers, Site
from neuralplay.core.convolution import Filters, Patches, Pool
from neuralplay.core.operations import Activate, Drop, Linear, Normalise, Operation
from neuralplay.core.settings import (
    MAX_FILTER_SIZE,
    MAX_FILTERS,
    MAX_HIDDEN_LAYERS,
    MAX_INPUTS,
    MAX_PARAMETERS,
    MAX_PIXELS,
    ActivationName,
    Width,
)
from neuralplay.errors import InputError
from neuralplay.text.translation import _
from neuralplay.validation import Settings

Leak = Annotated[float, Meta(ge=0, le=1)]  # of leaky ReLU
Scale = Annotated[float, Meta(ge=0, le=3)]  # of ELU


class Dense(Settings, frozen=True):
    """A fully connected layer: a = f(W x + b). A hidden one may normalise its sums, and drop its activations."""

    neurons: Width = 1
    activation: ActivationName = "tanh"
    leak: Leak = 0.01
    scale: Scale = 1.0
    dropout: Annotated[float, Meta(ge=0, le=0.95)] = 0.0  # the chance that training drops a neuron, for each row
    batch_norm: bool = False

    def with_neurons(self, count: object) -> Self:
        return self.but(neurons=count)

    def weight_shape(self, given: Shape) -> Shape:
        """That of one neuron's weights. It has one for each number that the layer is given."""
        return given

    def sum_shape(self, given: Shape) -> Shape:
        return (self.neurons,)

    def output_shape(self, given: Shape) -> Shape:
        return (self.neurons,)

    def bind(self, site: Site) -> tuple[LayerBuffers, list[Operation]]:
        """Its arrays for one pass, and its operations on them, in the order of the forward pass."""
        buffers = LayerBuffers(self, site, drops=site.is_training and self.dropout > 0)
        operations: list[Operation] = [Linear(buffers, site)]
        if buffers.norm is not None:
            operations.append(Normalise(buffers, buffers.norm))
        operations.append(Activate(buffers, self))
        if buffers.mask is not None:
            operations.append(Drop(buffers, buffers.mask, self.dropout))
        return buffers, operations


class Conv(Settings, frozen=True):
    """A convolution: each filter slides over the picture, one pixel at a time, and its answers make a map.

    With the padding "same", zeros round the picture keep the map as large as it. `pool=2` halves the map's sides.
    """

    filters: Annotated[int, Meta(ge=1, le=MAX_FILTERS)] = 8
    size: Annotated[int, Meta(ge=1, le=MAX_FILTER_SIZE)] = 3  # of a filter's side
    activation: ActivationName = "relu"
    pool: Annotated[int, Meta(ge=1, le=2)] = 1
    padding: Literal["valid", "same"] = "valid"
    leak: Leak = 0.01
    scale: Scale = 1.0

    dropout: ClassVar[float] = 0.0
    batch_norm: ClassVar[bool] = False

    @property
    def neurons(self) -> int:
        """A filter is a neuron that is used at every place."""
        return self.filters

    def with_neurons(self, count: object) -> Self:
        return self.but(filters=count)

    def weight_shape(self, given: Shape) -> Shape:
        channels = given[0]
        return channels, self.size, self.size

    def sum_shape(self, given: Shape) -> Shape:
        """That of its maps before any pooling."""
        _channels, height, width = given
        lost = self.size - 1 if self.padding == "valid" else 0
        return self.filters, height - lost, width - lost

    def output_shape(self, given: Shape) -> Shape:
        filters, height, width = self.sum_shape(given)
        return filters, height // self.pool, width // self.pool

    def bind(self, site: Site) -> tuple[LayerBuffers, list[Operation]]:
        buffers = LayerBuffers(self, site)
        maps = buffers.maps = MapBuffers(buffers, site, self.sum_shape(site.given_shape))
        operations: list[Operation] = [Patches(maps), Filters(buffers, maps, site)]
        if self.pool > 1:
            operations.append(Pool(maps))
        operations.append(Activate(buffers, self))
        return buffers, operations


Layer = Dense | Conv
LAYER_KINDS = (Dense, Conv)


def by_kind(layers: Sequence[Layer]) -> tuple[tuple[Conv, ...], tuple[Dense, ...]]:
    """The convolutions, and the dense layers that follow them."""
    convolutions = tuple(layer for layer in layers if isinstance(layer, Conv))
    dense = tuple(layer for layer in layers if isinstance(layer, Dense))
    return convolutions, dense


def block_of(layer: Layer, start: int, given: Shape) -> Block:
    return Block(start, layer.neurons, prod(layer.weight_shape(given)), layer.batch_norm)


def is_picture(shape: Shape) -> bool:
    """Whether it is (channels, height, width), as maps are too."""
    return len(shape) == 3


def check_shape(input_shape: Shape, layers: Sequence[Layer]) -> None:
    """Refuse layers that cannot work on these inputs, and say why."""
    most_inputs = MAX_PIXELS if is_picture(input_shape) else MAX_INPUTS
    if not 1 <= prod(input_shape) <= most_inputs:
        raise InputError(_("A network takes 1 to {limit:,} inputs.").format(limit=most_inputs))
    if len(layers) > MAX_HIDDEN_LAYERS + 1:
        raise InputError(_("A network has at most {limit} hidden layers.").format(limit=MAX_HIDDEN_LAYERS))
    if any(ACTIVATIONS[layer.activation].is_joint for layer in layers[:-1]):
        raise InputError(_("Softmax is for the output layer only."))
    if isinstance(layers[-1], Conv):
        raise InputError(_("The output layer must be a dense one."))
    if layers[-1].dropout or layers[-1].batch_norm:
        raise InputError(_("Dropout and batch normalisation are for hidden layers only."))

    given = input_shape
    parameters = 0
    for number, layer in enumerate(layers, start=1):
        if isinstance(layer, Conv):
            _check_convolution(layer, number, given)
        parameters = block_of(layer, parameters, given).end
        given = layer.output_shape(given)
    if parameters > MAX_PARAMETERS:
        message = _("That would be {count:,} parameters, and the limit is {limit:,}. Pool, or use fewer neurons.")
        raise InputError(message.format(count=parameters, limit=MAX_PARAMETERS))


def _check_convolution(layer: Conv, number: int, given: Shape) -> None:
    if not is_picture(given) and number == 1:
        raise InputError(_("A convolution needs pictures, and these inputs are not."))
    if not is_picture(given):
        raise InputError(_("Convolutions come before the dense layers, whose outputs are no longer a picture."))
    _channels, height, width = given
    if min(layer.sum_shape(given)) < 1:
        message = _(
            "Layer {number} would be given only {height}×{width} cells, too few for a {size}×{size} filter. Use smaller filters, padding or less pooling."
        )
        raise InputError(message.format(number=number, height=height, width=width, size=layer.size))
    if min(layer.output_shape(given)) < 1:
        message = _("The maps of layer {number} would be only one cell across, which leaves nothing to pool.")
        raise InputError(message.format(number=number))
