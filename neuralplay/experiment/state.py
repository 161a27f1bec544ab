"""One instant of an experiment: everything that decides what the next batch will do."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from neuralplay.core.arrays import Array, Mask
from neuralplay.core.batches import Position
from neuralplay.core.chunks import Task
from neuralplay.core.inputs import Inputs
from neuralplay.core.losses import LOSSES
from neuralplay.core.network import CHUNK_ELEMENTS, Network
from neuralplay.core.settings import Learning
from neuralplay.core.training import TrainState
from neuralplay.data.dataset import Dataset, SplitName
from neuralplay.experiment.metrics import Scores
from neuralplay.text.names import subscript
from neuralplay.text.translation import _

INPUTS = -1  # the "layer" of an input
OVERHEAD_BYTES = 2000  # of a moment, beside its arrays
MOST_DATA_BYTES = 2**25  # a large table counts only this much, so that it does not crowd out a whole history
ArrayName = Literal["initial_params", "frozen", "cut", "params", "optimizer_state"]


class Node(NamedTuple):
    layer: int
    neuron: int


@dataclass(frozen=True, eq=False)
class ExperimentState:
    data: Dataset
    learning: Learning
    train_state: TrainState
    # These three have a value for each parameter.
    initial_params: Array  # what it was when training began
    frozen: Mask  # whether training leaves it alone
    cut: Array  # if it is cut, and so held at 0, the value that restoring gives back; otherwise NaN
    edited: bool = True  # whether a person made this state, and not training

    @classmethod
    def first(cls, data: Dataset, learning: Learning, network: Network) -> Self:
        train_state, size = TrainState.fresh(network, learning.optimizer, Position()), network.params.size
        return cls(data, learning, train_state, network.params, np.zeros(size, dtype=bool), np.full(size, np.nan))

    @property
    def network(self) -> Network:
        return self.train_state.network

    @property
    def position(self) -> Position:
        return self.train_state.position

    @property
    def epoch(self) -> float:
        """With the fraction of the one that is under way."""
        return self.position.epoch + self.position.row / self.data.train_count

    @property
    def is_cut(self) -> Mask:
        return ~np.isnan(self.cut)

    @property
    def task(self) -> Task:
        T = self.data.split_targets("train", self.network.output)
        return Task(self.data.train.X, T, self.learning, self.frozen | self.is_cut, self.learning.seed)

    @property
    def arrays(self) -> dict[ArrayName, np.ndarray[Any, Any]]:
        """Everything that has a value for each parameter."""
        return {
            "initial_params": self.initial_params,
            "frozen": self.frozen,
            "cut": self.cut,
            "params": self.network.params,
            "optimizer_state": self.train_state.optimizer_state,
        }

    def nbytes_after(self, previous: "ExperimentState | None") -> int:
        """Roughly the memory that it adds to that of another state. What the two share costs nothing."""
        if previous is None:
            return OVERHEAD_BYTES + sum(array.nbytes for array in self.arrays.values())
        theirs = previous.arrays
        own = sum(array.nbytes for name, array in self.arrays.items() if array is not theirs[name])
        if self.data is not previous.data:
            numbers = len(self.data.table.values) * (2 * self.network.inputs + self.network.output.neurons + 2)
            own += min(8 * numbers, MOST_DATA_BYTES)
        return OVERHEAD_BYTES + own

    @property
    def by_class(self) -> bool:
        """Whether each class has an output neuron of its own."""
        return bool(self.data.table.classes) and self.network.output.neurons > 1

    def centred(self, outputs: Array) -> Array:
        """Outputs on a scale from −1, at the lowest target, to 1 at the highest."""
        low, high = self.data.levels(self.network.output)
        return (outputs - (low + high) / 2) / ((high - low) / 2 or 1)

    @property
    def first_output(self) -> Node:
        return Node(len(self.network.layers) - 1, 0)

    def has_node(self, node: Node) -> bool:
        sizes = self.network.sizes
        return node.layer + 1 < len(sizes) and node.neuron < sizes[node.layer + 1]

    def nearest_neuron(self, node: Node) -> Node:
        """The neuron itself if the network has it, or else the closest that it has."""
        layers = self.network.layers
        layer = min(max(node.layer, 0), len(layers) - 1)
        return Node(layer, min(max(node.neuron, 0), layers[layer].neurons - 1))

    def is_output(self, node: Node) -> bool:
        return node.layer == len(self.network.layers) - 1

    def symbol(self, node: Node) -> str:
        if node.layer == INPUTS:
            return self.data.input_names[node.neuron]
        if not self.is_output(node):
            return subscript("h", node.neuron)
        return subscript("y", node.neuron) if self.network.output.neurons > 1 and not self.by_class else "y"

    def title(self, node: Node) -> str:
        if node.layer == INPUTS:
            return _("Input {name}").format(name=self.symbol(node))
        if not self.is_output(node):
            return _("Neuron {neuron} of layer {layer}").format(neuron=node.neuron + 1, layer=node.layer + 1)
        if self.by_class:
            name = self.data.table.classes[node.neuron]
            return _("Output for “{name}”").format(name=name if len(name) <= 14 else name[:13] + "…")
        if self.network.output.neurons > 1:
            return _("Output neuron {neuron}").format(neuron=node.neuron + 1)
        return _("Output neuron")

    def sharing(self, other: "ExperimentState") -> Self:
        """With each array that equals the other state's replaced by that one, so that it is held only once."""
        arrays = self.arrays
        for name, theirs in other.arrays.items():
            if arrays[name] is not theirs and np.array_equal(arrays[name], theirs, equal_nan=name == "cut"):
                arrays[name] = theirs
        network = self.network.with_params(arrays["params"])
        train_state = replace(self.train_state, network=network, optimizer_state=arrays["optimizer_state"])
        return replace(
            self,
            train_state=train_state,
            initial_params=arrays["initial_params"],
            frozen=arrays["frozen"],
            cut=arrays["cut"],
        )

    def has_settings_of(self, other: "ExperimentState") -> bool:
        """Whether the two differ by training alone."""
        return (
            self.data is other.data
            and self.learning == other.learning
            and self.network.layers == other.network.layers
            and self.initial_params is other.initial_params
            and self.frozen is other.frozen
            and self.cut is other.cut
        )

    def trained_to(self, train_state: TrainState) -> Self:
        return replace(self, train_state=train_state, edited=False)

    def answers(self, values: Array) -> Array:
        """For rows like the table's, (rows, columns), answers like its targets, (rows, targets)."""
        data, size = self.data, max(1, CHUNK_ELEMENTS // self.network.inputs)
        blocks = (
            data.encode(data.preparation.filled(values[first : first + size]))
            for first in range(0, max(1, len(values)), size)
        )
        return np.vstack([data.answers(self.network.output, *self.network.outputs(X)).T for X in blocks])

    def after(self, batches: int) -> Position:
        rows = self.data.train_count
        return self.position.after(batches, self.learning.batch_size(rows), rows)

    @cached_property
    def scores(self) -> Scores:
        return Scores(*self.score(self.network.params).tolist())

    def score(self, params: Array) -> Array:
        """The Scores, (..., 4), that these parameters, (..., parameters), would get."""
        train_loss, train_accuracy = self.score_rows(params, *self.rows("train"))
        test_loss, test_accuracy = self.score_rows(params, *self.rows("test"))
        return np.stack([train_loss, test_loss, train_accuracy, test_accuracy], axis=-1)

    def rows(self, name: SplitName) -> tuple[Inputs, Array, Array]:
        """The inputs, the targets and the right answers of the training rows, or of the test rows."""
        rows, X = getattr(self.data.splits, name)
        return X, self.data.split_targets(name, self.network.output), self.data.table.targets[rows]

    def score_rows(self, params: Array, X: Inputs, T: Array, truth: Array) -> tuple[Array, Array]:
        """The loss and the accuracy on some rows, for each set of parameters."""
        output, loss = self.network.output, LOSSES[self.learning.loss]
        losses = accuracies = np.full(params.shape[:-1], np.nan)
        if X.size:
            with np.errstate(all="ignore"):
                z, a = self.network.with_params(params).outputs(X)
                if output.activation in loss.outputs:
                    losses = loss.of_rows(z, T.mT, output).mean(axis=-1)
                if not self.data.table.is_regression:
                    accuracies = self.data.right(output, z, a, truth).mean(axis=-1)
        return losses, accuracies
