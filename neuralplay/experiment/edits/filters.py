"""Edits of a whole filter: setting it to a well-known pattern, and freezing it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from neuralplay.core.arrays import Array, Indices
from neuralplay.core.network import Network
from neuralplay.experiment.edits import part_is_gone
from neuralplay.experiment.edits.weights import set_frozen, set_weights
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import Node
from neuralplay.text.translation import N_


def edge(size: int, down: int, right: int) -> Array:
    """Positive on the side where it looks for ink, and negative on the other. A perfect edge gives 1."""
    rows, columns = np.indices((size, size)) - (size - 1) / 2
    sides: Array = np.sign(down * rows + right * columns)
    return sides / np.count_nonzero(sides > 0)


def copy(size: int) -> Array:
    """It hands on the pixel under its middle."""
    weights = np.zeros((size, size))
    middle = (size - 1) // 2
    weights[middle, middle] = 1
    return weights


def blur(size: int) -> Array:
    """The mean of the pixels under it."""
    return np.full((size, size), 1 / size**2)


def outline(size: int) -> Array:
    """How far a pixel stands out from those around it. Flat ground gives 0."""
    return 2 * (copy(size) - blur(size))


def sharpen(size: int) -> Array:
    return copy(size) + outline(size)


class Pattern(NamedTuple):
    label: str
    weights: Callable[[int], Array]  # (size, size), for a size
    least_size: int = 2


PATTERNS = {
    "left": Pattern(N_("Left edge"), partial(edge, down=0, right=1)),
    "right": Pattern(N_("Right edge"), partial(edge, down=0, right=-1)),
    "top": Pattern(N_("Top edge"), partial(edge, down=1, right=0)),
    "bottom": Pattern(N_("Bottom edge"), partial(edge, down=-1, right=0)),
    "rising": Pattern(N_("Rising edge /"), partial(edge, down=1, right=1)),
    "falling": Pattern(N_("Falling edge \\"), partial(edge, down=1, right=-1)),
    "outline": Pattern(N_("Outline"), outline),
    "blur": Pattern(N_("Blur"), blur),
    "sharpen": Pattern(N_("Sharpen"), sharpen),
    "copy": Pattern(N_("Pass through"), copy, least_size=1),
}


def set_filter(project: Project, node: Node, name: str, channel: int = 0) -> Project:
    """Give a filter one of the PATTERNS, and a bias of 0.

    In the first layer it looks at the mean of the colours. In a later one it looks at the map `channel` alone,
    since a mean of unlike maps would show nothing.
    """
    network = project.network
    indices = filter_params(network, node)
    weights = np.zeros(network.layout.weight_shape(node.layer))
    channels, size, _size = weights.shape
    pattern = PATTERNS[name]
    if size < pattern.least_size or channel >= channels:
        raise part_is_gone()
    if node.layer == 0:
        weights[:] = pattern.weights(size) / channels
    else:
        weights[channel] = pattern.weights(size)
    return set_weights(project, indices, np.append(weights, 0))


def set_filter_frozen(project: Project, node: Node, frozen: bool) -> Project:
    return set_frozen(project, filter_params(project.network, node), frozen)


def filter_params(network: Network, node: Node) -> Indices:
    """Where a filter's weights and its bias are in the flat vector."""
    if node.layer >= len(network.convolutions) or node.neuron >= network.layers[node.layer].neurons:
        raise part_is_gone()
    return network.index(*node, 0) + np.arange(network.weight_count(node.layer) + 1)
