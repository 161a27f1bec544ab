"""The chain rule for one weight and one sample: the path from the weight to the loss, and the slope of each link.

The path runs w → z → a through the weight's neuron, and on through each layer of one neuron. Where a value feeds
several, it forks. A branch is followed through one neuron, and its last link stands for all the rest of the way.
A normalised neuron has its sum s before z. The pass is one for evaluation, so nothing is dropped.
A filter's weight is used at every place of its map, so its path forks at once, with a branch for each.
"""

from dataclasses import dataclass
from math import isfinite, prod
from typing import Literal, NamedTuple

import numpy as np

from neuralplay.analysis.places import FilterMaps, Place
from neuralplay.analysis.samples import Samples
from neuralplay.core.activations import ACTIVATIONS, slope_at
from neuralplay.core.backprop import Trace
from neuralplay.core.losses import LOSSES
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.experiment.weight import Weight, is_filter, sum_letter

LARGEST_SLOPE = 1e9  # of the loss. Past it an output has all but been rounded to 0 or 1, and its digits mean nothing.

# What a link's slope is: the weight's input; normalisation's stretch; an activation's slope; a weight of the next
# layer; softmax's slope; the loss's own; or the whole of a longer way, as backpropagation found it.
Rule = Literal["input", "normalisation", "activation", "weight", "softmax", "loss", "several"]


class Quantity(NamedTuple):
    """One box of the chain."""

    kind: Literal["w", "s", "z", "a", "E"]
    node: Node  # whose it is. E is given the first output's.
    value: float
    moved: float  # how far the nudge moves it, measured by a second pass
    place: Place | None = None  # in the map, if it is a filter's


class Link(NamedTuple):
    """An arrow to a quantity from the one before it."""

    slope: float
    rule: Rule
    to: Quantity


Path = tuple[Link, ...]


def product(path: Path) -> float:
    return prod(link.slope for link in path)


def _shortened(path: Path, most_links: int) -> Path:
    """If it is too long, its middle becomes one link. `most_links` is 3 or more."""
    if len(path) <= most_links:
        return path
    leading = most_links - 2
    middle = path[leading:-1]
    return (*path[:leading], Link(product(middle), "several", middle[-1].to), path[-1])


@dataclass(frozen=True)
class Chain:
    start: Quantity  # the weight
    trunk: Path  # up to the fork, or to E if there is none
    branches: tuple[Path, ...]  # each from the trunk's end to E
    others: int = 0  # how many branches are left out
    sum_of_others: float = 0.0

    @property
    def sum_of_branches(self) -> float:
        return sum(map(product, self.branches)) + self.sum_of_others

    @property
    def product(self) -> float:
        """∂E/∂w, by the chain rule."""
        if self.branches:
            return product(self.trunk) * self.sum_of_branches
        return product(self.trunk)

    def abridged(self, most_links: int, most_branches: int, most_branch_links: int = 3) -> "Chain":
        """With the trunk and each branch shortened to so many links, and only the branches that matter most."""
        trunk = _shortened(self.trunk, most_links)
        by_size = sorted(range(len(self.branches)), key=lambda index: -abs(product(self.branches[index])))
        shown = tuple(_shortened(self.branches[index], most_branch_links) for index in sorted(by_size[:most_branches]))
        left_out = [product(self.branches[index]) for index in by_size[most_branches:]]
        return Chain(self.start, trunk, shown, len(left_out), sum(left_out))


def chain_of(state: ExperimentState, sample: Samples, weight: Weight, nudge: float) -> Chain:
    with np.errstate(all="ignore"):
        return _Passes(state, sample, weight, nudge).chain()


class _Passes:
    """The sample's pass with the weight as it is, and another with it nudged."""

    def __init__(self, state: ExperimentState, sample: Samples, weight: Weight, nudge: float) -> None:
        network = state.network.in_float64()  # float32's rounding would drown what a small nudge does
        self._state = state
        self._weight = weight
        self._nudge = nudge
        self._t = sample.t
        self._loss = LOSSES[state.learning.loss]
        self._param = network.index(*weight)
        self._trace = network.trace(sample.X)
        self._trace.backward(sample.t, state.learning.loss)
        nudged_params = network.params.copy()
        nudged_params[self._param] += nudge
        self._nudged = network.with_params(nudged_params).trace(sample.X)
        loss = self._loss_of(self._trace)
        self._E = Quantity("E", state.first_output, loss, self._loss_of(self._nudged) - loss)

    def chain(self) -> Chain:
        weight = self._weight
        start = Quantity("w", weight.node, float(self._state.network.params[self._param]), self._nudge)
        if is_filter(self._state.network, weight.node):
            return Chain(start, (), self._branches_over_places())
        x = float(self._trace.layers[weight.layer].x[weight.source, 0])
        trunk = [Link(x, "input", self._sum(weight.node))]
        ways = self._ways_on(trunk[-1].to)
        while len(ways) == 1:
            trunk += ways
            ways = self._ways_on(trunk[-1].to)
        branches = tuple(self._branch(first) for first in ways)
        return Chain(start, tuple(trunk), branches)

    def _branches_over_places(self) -> tuple[Path, ...]:
        """Each goes through one cell of the filter's map, and then straight to E."""
        network = self._state.network
        node = self._weight.node
        maps = FilterMaps(network, self._trace, node, 0)
        nudged = FilterMaps(network, self._nudged, node, 0)
        x = np.ones_like(maps.z) if self._weight.is_bias(network) else maps.seen_by(self._weight.source)
        slopes = slope_at(maps.layer, maps.z)
        branches = []
        for row, column in np.ndindex(maps.z.shape):
            place = row, column
            z = Quantity("z", node, float(maps.z[place]), float(nudged.z[place] - maps.z[place]), place)
            a = Quantity("a", node, float(maps.a[place]), float(nudged.a[place] - maps.a[place]), place)
            to_z = Link(float(x[place]), "input", z)
            to_a = Link(float(slopes[place]), "activation", a)
            branches.append((to_z, to_a, Link(maps.sent_back(place), "several", self._E)))
        return tuple(branches)

    def _branch(self, first: Link) -> Path:
        """Through one neuron, and then straight to E."""
        path = [first]
        if first.to.kind == "s":
            path += self._ways_on(first.to)
        if path[-1].to.kind == "z":
            ways = self._ways_on(path[-1].to)
            if len(ways) == 1 and ways[0].to.kind == "a":
                path += ways
        return (*path, self._to_loss(path[-1].to))

    def _ways_on(self, here: Quantity) -> list[Link]:
        """A link to each quantity that is computed from this one."""
        if here.kind == "E":
            return []
        norm = self._trace.layers[here.node.layer].norm
        if here.kind == "s" and norm:
            stretch = norm.scale / norm.spread
            return [Link(float(stretch[here.node.neuron, 0]), "normalisation", self._quantity("z", here.node))]
        if here.kind == "z":
            return self._ways_from_z(here)
        if self._state.is_output(here.node):
            return [self._to_loss(here)]
        layer, neuron = here.node
        weights = self._trace.layers[layer + 1].W[:, neuron].tolist()
        return [Link(w, "weight", self._sum(Node(layer + 1, each))) for each, w in enumerate(weights)]

    def _ways_from_z(self, here: Quantity) -> list[Link]:
        layer, neuron = here.node
        this = self._trace.layers[layer]
        if self._state.is_output(here.node) and not self._outputs_have_slopes():
            return [self._to_loss(here)]
        if not ACTIVATIONS[this.layer.activation].is_joint:
            slope = float(slope_at(this.layer, this.z)[neuron, 0])
            return [Link(slope, "activation", self._quantity("a", here.node))]
        y = this.a[:, 0]
        slopes = -y * y[neuron]  # ∂yₖ/∂z = −yₖ y for every other output, and y (1 − y) for its own
        slopes[neuron] += y[neuron]
        return [Link(slope, "softmax", self._quantity("a", Node(layer, k))) for k, slope in enumerate(slopes.tolist())]

    def _to_loss(self, here: Quantity) -> Link:
        layer, neuron = here.node
        this = self._trace.layers[layer]
        if here.kind == "z":
            return Link(float(this.delta[neuron, 0]), "several", self._E)
        if self._state.is_output(here.node):
            return Link(self._loss_slopes()[neuron], "loss", self._E)
        return Link(float(this.grad_a[neuron, 0]), "several", self._E)

    def _loss_slopes(self) -> list[float]:
        """∂E/∂y for each output."""
        output = self._trace.output
        return list(self._loss.slope(output.a, self._t, output.layer)[:, 0].tolist())

    def _outputs_have_slopes(self) -> bool:
        return all(isfinite(slope) and abs(slope) < LARGEST_SLOPE for slope in self._loss_slopes())

    def _sum(self, node: Node) -> Quantity:
        return self._quantity(sum_letter(self._state.network, node.layer), node)

    def _quantity(self, kind: Literal["s", "z", "a"], node: Node) -> Quantity:
        value = float(getattr(self._trace.layers[node.layer], kind)[node.neuron, 0])
        nudged = float(getattr(self._nudged.layers[node.layer], kind)[node.neuron, 0])
        return Quantity(kind, node, value, nudged - value)

    def _loss_of(self, trace: Trace) -> float:
        return float(self._loss.of_rows(trace.output.z, self._t, trace.output.layer)[0])
