"""One instant of an experiment: everything that decides what the next batch will do."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from neuralplay.core.arrays import Array, Indices, Mask
from neuralplay.core.batches import Position
from neuralplay.core.blas import BLAS_THREADS
from neuralplay.core.chunks import Task
from neuralplay.core.inputs import Inputs
from neuralplay.core.losses import LOSSES
from neuralplay.core.network import CHUNK_ELEMENTS, Network
from neuralplay.core.schedules import rate_in
from neuralplay.core.settings import Learning
from neuralplay.core.training import TrainState
from neuralplay.data.dataset import Dataset
from neuralplay.data.splitting import SplitName
from neuralplay.experiment.metrics import Scores
from neuralplay.text.names import subscript
from neuralplay.text.translation import _

INPUTS = -1  # the "layer" of an input
NOT_CUT = np.nan  # in a state's `cut`
OVERHEAD_BYTES = 2000  # of a state, beside its arrays
NUMBER_BYTES = 8
LONGEST_CLASS_NAME = 14  # characters, in a title
MOST_DATA_BYTES = 2**25  # a large table counts only this much, so that it does not crowd out a whole history
ArrayName = Literal["initial_params", "frozen", "cut", "params", "optimizer_state"]


class Node(NamedTuple):
    """A neuron, or an input, by its place in the network. Both numbers count from 0."""

    layer: int
    neuron: int


class Rows(NamedTuple):
    """The rows of one split, ready to be scored."""

    X: Inputs  # (..., rows, inputs)
    T: Array  # (..., rows, outputs): the targets of the output neurons
    truth: Array  # (..., rows, targets): the right answers, as the table has them

    def at(self, index: slice | Indices | tuple[slice | Indices, slice]) -> "Rows":
        """Some of them. With a leading axis of runs, the index is a pair: the runs, and the rows."""
        return Rows(self.X[index], self.T[index], self.truth[index])


@dataclass(frozen=True, eq=False)
class ExperimentState:
    """The data, the settings and the network, at one position of a run."""

    data: Dataset
    learning: Learning
    train_state: TrainState
    # These three have a value for each parameter.
    initial_params: Array  # what it was when training began
    frozen: Mask  # whether training leaves it alone
    cut: Array  # if it is cut, and so held at 0, the value that restoring gives back; otherwise NOT_CUT
    edited: bool = True  # whether a person made this state, and not training

    @classmethod
    def first(cls, data: Dataset, learning: Learning, network: Network) -> Self:
        train_state = TrainState.fresh(network, learning.optimizer, Position())
        none_frozen = np.zeros(network.params.size, dtype=bool)
        none_cut = np.full(network.params.size, NOT_CUT)
        return cls(data, learning, train_state, network.params, none_frozen, none_cut)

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
    def batch_size(self) -> int:
        return self.learning.batch_size(self.data.train_count)

    @property
    def rate(self) -> float:
        """The learning rate of this epoch, which a schedule may have lowered."""
        return rate_in(self.position.epoch, self.learning)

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
            own_inputs = 0 if self.data.table.is_bytes else self.network.inputs  # bytes are not copied
            numbers_per_row = 2 * own_inputs + self.network.output.neurons + 2
            data_bytes = NUMBER_BYTES * numbers_per_row * len(self.data.table.values)
            own += min(data_bytes, MOST_DATA_BYTES)
        return OVERHEAD_BYTES + own

    @property
    def by_class(self) -> bool:
        """Whether each class has an output neuron of its own."""
        return bool(self.data.table.classes) and self.network.output.neurons > 1

    def centred(self, outputs: Array) -> Array:
        """Outputs on a scale from −1, at the lowest target, to 1 at the highest."""
        low, high = self.data.levels(self.network.output)
        middle = (low + high) / 2
        half_range = (high - low) / 2
        if half_range == 0:  # every target is the same
            half_range = 1
        return (outputs - middle) / half_range

    @property
    def first_output(self) -> Node:
        return Node(len(self.network.layers) - 1, 0)

    def nodes(self, *layers: int) -> tuple[Node, ...]:
        """Every neuron of these layers."""
        nodes = []
        for layer in layers:
            nodes += [Node(layer, neuron) for neuron in range(self.network.layers[layer].neurons)]
        return tuple(nodes)

    def has_node(self, node: Node) -> bool:
        sizes = self.network.sizes
        column = node.layer + 1  # the sizes begin with that of the inputs
        return column < len(sizes) and node.neuron < sizes[column]

    def nearest_neuron(self, node: Node) -> Node:
        """The neuron itself if the network has it, or else the closest that it has."""
        layers = self.network.layers
        layer = min(max(node.layer, 0), len(layers) - 1)
        neuron = min(max(node.neuron, 0), layers[layer].neurons - 1)
        return Node(layer, neuron)

    def is_output(self, node: Node) -> bool:
        return node.layer == len(self.network.layers) - 1

    def symbol(self, node: Node) -> str:
        """Its name in a formula, such as x₁, h₂ or y."""
        if node.layer == INPUTS:
            return self.data.input_names[node.neuron]
        if not self.is_output(node):
            return subscript("h", node.neuron)
        if self.network.output.neurons == 1 or self.by_class:
            return "y"
        return subscript("y", node.neuron)

    def title(self, node: Node) -> str:
        if node.layer == INPUTS:
            return _("Input {name}").format(name=self.symbol(node))
        if node.layer < len(self.network.convolutions):
            return _("Filter {neuron} of layer {layer}").format(neuron=node.neuron + 1, layer=node.layer + 1)
        if not self.is_output(node):
            return _("Neuron {neuron} of layer {layer}").format(neuron=node.neuron + 1, layer=node.layer + 1)
        if self.by_class:
            name = self.data.table.classes[node.neuron]
            if len(name) > LONGEST_CLASS_NAME:
                name = name[: LONGEST_CLASS_NAME - 1] + "…"
            return _("Output for “{name}”").format(name=name)
        if self.network.output.neurons > 1:
            return _("Output neuron {neuron}").format(neuron=node.neuron + 1)
        return _("Output neuron")

    def sharing(self, other: "ExperimentState") -> Self:
        """With each array that equals the other state's replaced by that one, so that it is held only once."""
        arrays = self.arrays
        for name, theirs in other.arrays.items():
            has_nans = name == "cut"
            is_candidate = arrays[name] is not theirs and arrays[name].dtype == theirs.dtype
            if is_candidate and np.array_equal(arrays[name], theirs, equal_nan=has_nans):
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

    def has_training_of(self, other: "ExperimentState") -> bool:
        """Whether the two share all that training changes."""
        return (
            self.position == other.position
            and self.network.params is other.network.params
            and self.train_state.optimizer_state is other.train_state.optimizer_state
            and self.train_state.updates == other.train_state.updates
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

    def with_params(self, params: Array) -> Self:
        """With other parameters in the same network, at the same position."""
        train_state = replace(self.train_state, network=self.network.with_params(params))
        return replace(self, train_state=train_state)

    def trained_to(self, train_state: TrainState) -> Self:
        return replace(self, train_state=train_state, edited=False)

    def answers(self, values: Array) -> Array:
        """For rows like the table's, (rows, columns), answers like its targets, (rows, targets)."""
        data = self.data
        at_a_time = max(1, CHUNK_ELEMENTS // self.network.inputs)
        answers = []
        for first in range(0, max(1, len(values)), at_a_time):  # once even for no rows, to get the shape
            filled = data.preparation.filled(values[first : first + at_a_time])
            with BLAS_THREADS.fixed_at(1):
                z, a = self.network.outputs(data.encode(filled))
            answers.append(data.answers(self.network.output, z, a).T)
        return np.vstack(answers)

    def after(self, batches: int) -> Position:
        """The position so many batches on."""
        rows = self.data.train_count
        return self.position.after(batches, self.learning.batch_size(rows), rows)

    @cached_property
    def scores(self) -> Scores:
        return Scores.of(self.score(self.network.params))

    @property
    def baseline_loss(self) -> float:
        """The squared error of always answering with the mean of the training targets."""
        return float(self.task.T.var(axis=0).sum()) / 2

    def score(self, params: Array) -> Array:
        """The Scores, (..., 6), that these parameters, (..., parameters), would get."""
        train_loss, train_accuracy = self.score_rows(params, self.rows("train"))
        test_loss, test_accuracy = self.score_rows(params, self.rows("test"))
        validation_loss, validation_accuracy = self.score_rows(params, self.rows("validation"))
        scores = [train_loss, test_loss, train_accuracy, test_accuracy, validation_loss, validation_accuracy]
        return np.stack(scores, axis=-1)

    def rows(self, name: SplitName) -> Rows:
        split = getattr(self.data.splits, name)
        T = self.data.split_targets(name, self.network.output)
        return Rows(split.X, T, self.data.table.targets[split.rows])

    def score_rows(self, params: Array, rows: Rows) -> tuple[Array, Array]:
        """The loss and the accuracy on some rows, each (...), for the parameters (..., parameters)."""
        if rows.X.size == 0:
            return np.full(params.shape[:-1], np.nan), np.full(params.shape[:-1], np.nan)
        with np.errstate(all="ignore"), BLAS_THREADS.fixed_at(1):
            z, a = self.network.with_params(params).outputs(rows.X)
        return self.score_outputs(z, a, rows)

    def score_outputs(self, z: Array, a: Array, rows: Rows) -> tuple[Array, Array]:
        """The same, from the output layer's z and a for those rows, each (..., outputs, rows)."""
        output = self.network.output
        loss = LOSSES[self.learning.loss]
        losses = accuracies = np.full(z.shape[:-2], np.nan)
        with np.errstate(all="ignore"):
            if output.activation in loss.outputs:
                losses = loss.of_rows(z, rows.T.mT, output).mean(axis=-1)
            if not self.data.table.is_regression:
                accuracies = self.data.is_right(output, z, a, rows.truth).mean(axis=-1)
        return losses, accuracies
