"""The ways in which a column can show each of its neurons. Lengths are in pixels, and only bars grow with the text."""

from typing import Literal, NamedTuple

from neuralplay.core.network import Network
from neuralplay.gui.plotting.weight_pictures import weight_grid
from neuralplay.gui.style import theme

TileRole = Literal["input", "weights", "map", "pooled", "cell", "name", "bar"]

SMALL_SHARE = 0.55  # of a map's side, that its filter and its pooled map have
SMALLEST_WEIGHT = 2.4  # of a cell of a later layer's filter
SMALLEST_BAR = 14  # its height
BAR_PITCH = 1.16  # from one bar to the next, in heights
LARGEST_BAR = 30


class Part(NamedTuple):
    """One of the tiles that stand side by side for a neuron."""

    role: TileRole
    cells: int  # along its side
    share: float = 1.0  # its width, as a share of the neuron's height


class Form(NamedTuple):
    """A neuron's tiles, and the heights at which they can be drawn."""

    parts: tuple[Part, ...]
    smallest: float
    largest: float
    worth: float = 1.0  # what a pixel of its height counts for, when the columns compete for room


class Room(NamedTuple):
    """What the forms depend on, besides the network."""

    height: float
    name_width: float  # of the longest name of a class


def input_forms(network: Network) -> list[Form]:
    """It is small only if the layers cannot do without the room."""
    parts = (Part("input", network.input_shape[-1]),)
    return [Form(parts, smallest=56, largest=84, worth=0.1), Form(parts, smallest=84, largest=190, worth=0.33)]


def convolution_forms(network: Network, index: int, room: Room) -> list[Form]:
    """The first layer always shows its filters. A later one's have many channels, so they need more room."""
    layer = network.layers[index]
    map_side = layer.sum_shape(network.layout.shapes[index])[-1]
    pooled_side = network.layout.shapes[index + 1][-1]
    maps: tuple[Part, ...] = (Part("map", map_side),)
    if pooled_side != map_side:
        maps += (Part("pooled", pooled_side, SMALL_SHARE),)
    filter_side = len(weight_grid(network, index))
    if index == 0:
        return [Form((Part("weights", filter_side, SMALL_SHARE), *maps), smallest=26, largest=150)]
    forms = [Form(maps[:1], smallest=20, largest=64)]
    if len(maps) > 1:
        forms.append(Form(maps, smallest=44, largest=64, worth=1.2))
    smallest = max(44, SMALLEST_WEIGHT * filter_side)
    return [*forms, Form((Part("weights", filter_side), *maps), smallest, largest=110, worth=2.4)]


def dense_forms(network: Network, index: int, room: Room) -> list[Form]:
    """A layer that reads the picture itself shows what each neuron's weights look like."""
    if index == len(network.layers) - 1:
        return _output_forms(network, room)
    if index == 0:
        weights = Part("weights", network.input_shape[-1])
        return [Form((weights, Part("cell", 1, 0.34)), smallest=20, largest=100)]
    return [Form((Part("cell", 1),), smallest=6, largest=24, worth=4)]


def _output_forms(network: Network, room: Room) -> list[Form]:
    smallest = theme.px(SMALLEST_BAR)
    largest = theme.px(LARGEST_BAR)
    name_share = room.name_width / smallest
    if len(network.layers) == 1:
        weights = Part("weights", network.input_shape[-1])
        small = (weights, Part("name", 1, name_share), Part("bar", 1, 3.8))
        large = (weights, Part("name", 1, name_share / 2), Part("bar", 1, 1.6))
        return [Form(small, smallest, largest), Form(large, theme.px(36), theme.px(90))]
    parts = (Part("name", 1, name_share), Part("bar", 1, 3.6))
    in_one_line = room.height / network.output.neurons / BAR_PITCH  # the height at which the bars just fit
    return [Form(parts, smallest, min(max(in_one_line, smallest), largest), worth=1.7 / theme.scale)]
