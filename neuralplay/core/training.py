"""The training loop: for each batch, a forward pass, a backward pass and an update."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from neuralplay.core.arrays import Array, Indices, Mask
from neuralplay.core.backprop import Trace
from neuralplay.core.batches import Position, sample_order
from neuralplay.core.inputs import Inputs
from neuralplay.core.losses import LOSSES, can_teach, natural_loss, target_problem
from neuralplay.core.network import CHUNK_ELEMENTS, Network, as_rows
from neuralplay.core.optimizers import OPTIMIZERS, Updater
from neuralplay.core.settings import MAX_VALUE, Learning, OptimizerName
from neuralplay.errors import InputError
from neuralplay.text.translation import _
from neuralplay.validation import check_type, whole_number


@dataclass(frozen=True, eq=False)
class TrainState:
    """All that training changes. From the same training state it always goes the same way."""

    network: Network
    optimizer_state: Array  # the optimiser's, (numbers, ..., parameters)
    updates: int  # how many the optimiser has made
    position: Position

    @classmethod
    def fresh(cls, network: Network, optimizer: OptimizerName, position: Position) -> Self:
        """With an optimiser that remembers nothing yet."""
        optimizer_state = np.zeros((len(OPTIMIZERS[optimizer].remembers), *network.params.shape))
        return cls(network, optimizer_state, 0, position)


class Task(NamedTuple):
    """All that training reads."""

    X: Inputs  # (rows, inputs), or (runs, rows, inputs): each run of an ensemble has its own
    T: Array  # (..., rows, outputs)
    learning: Learning
    frozen: Mask  # (parameters,)
    seeds: ArrayLike  # of the sample order: one, or one for each run of an ensemble

    def order(self, epochs: range) -> Indices:
        """The rows in the order that they are learned, (epochs, ..., rows)."""
        rows = self.X.shape[-2]
        if self.learning.shuffle and self.learning.batch_size(rows) < rows:
            return sample_order(self.seeds, epochs, rows)
        return np.broadcast_to(np.arange(rows), (len(epochs), *np.shape(self.seeds), rows))

    def share(self, rows: int) -> Array:
        """Each row's part in the gradient of a batch."""
        return np.array(1 / rows if self.learning.reduction == "mean" else 1.0)


class Epochs(NamedTuple):
    """The epochs that one chunk of training completed."""

    params: Array  # (epochs, ..., parameters), at the end of each
    losses: Array  # (epochs, ...): the mean over the rows, each taken just before its batch's update


class Training:
    """Training under way, with its buffers. `training state` is where it has come to."""

    train_state: TrainState

    def __init__(self, task: Task, train_state: TrainState) -> None:
        self.task, self.diverged = task, False
        network = train_state.network
        self._rows = task.X.shape[-2]
        self._size = task.learning.batch_size(self._rows)
        per_row = np.size(task.seeds) * (2 + 2 * network.output.neurons)
        per_epoch = -(-self._rows // self._size)
        # The most batches in one chunk: its targets and its epochs' parameters must fit in CHUNK_ELEMENTS.
        self._longest = max(
            1, min(CHUNK_ELEMENTS // (per_row * self._size), per_epoch * CHUNK_ELEMENTS // network.params.size)
        )
        self._loss_sum: Array | float = 0.0
        self._order: tuple[range, Indices] = range(0), np.empty(0, dtype=np.intp)
        self._start_from(train_state)

    def run_to(self, until: Position) -> Array:
        """Train up to a position, and return the epochs' losses."""
        losses = [np.empty((0, *np.shape(self.task.seeds)))]
        while self.train_state.position < until and not self.diverged:
            losses.append(self.advance(until).losses)
        return np.concatenate(losses)

    def advance(self, until: Position) -> Epochs:
        """Train one chunk toward a position: some whole epochs, or a part of one.

        A single run that diverges stays at its last sound training state. In an ensemble, the others go on.
        """
        before, rows = self.train_state, self._rows
        epoch, first = before.position
        until = min(until, before.position.after(self._longest, self._size, rows))
        epochs = range(epoch, until.epoch if first == 0 and until.epoch > epoch else epoch + 1)
        last = rows if until.epoch > epoch else min(rows, until.row + (first - until.row) % self._size)
        with np.errstate(all="ignore"):
            params, row_losses = self._learn(epochs, first, last)
            row_losses[0, ..., 0] += self._loss_sum
            sums = row_losses.cumsum(axis=-1)[..., -1]  # in order, so that chunks add up alike

        state = self._updater
        if state.params.ndim == 1 and not (_sound(state.params, state.optimizer_state) and np.isfinite(sums).all()):
            # Go back, and come closer in shorter chunks until one batch alone is to blame.
            batches = len(epochs) * -((first - last) // self._size)
            self._longest, self.diverged = max(1, batches // 2), batches == 1
            self._start_from(before)
            return Epochs(params[:0], sums[:0])

        whole = len(epochs) if last == rows else 0
        self._loss_sum = 0.0 if whole else sums[0]
        network = before.network.with_params(state.params.copy())
        self.train_state = TrainState(
            network, state.optimizer_state.copy(), state.count, Position(epoch + whole, last % rows)
        )
        return Epochs(params[:whole], sums[:whole] / rows)

    def _learn(self, epochs: range, first: int, last: int) -> tuple[Array, Array]:
        """Learn rows `first` to `last` of each epoch. Returns each epoch's parameters and row losses."""
        if self._order[0] != epochs:
            self._order = epochs, self.task.order(epochs)
        order = self._order[1][..., first:last]
        if order.ndim > 2:  # with the runs' rows laid end to end, each run starts further on
            order = order + self._rows * np.arange(order.shape[1])[:, None]
        X = self.task.X.reshape(-1, self.task.X.shape[-1])
        T = self.task.T.reshape(-1, self.task.T.shape[-1])
        Ts = T.take(order, axis=0).mT
        Zs, ends = np.empty(Ts.shape), np.empty((len(epochs), *self._updater.params.shape))
        batches = [self._batch(row, min(self._size, last - first - row)) for row in range(0, last - first, self._size)]
        loss, update, params = self.task.learning.loss, self._updater.update, self._updater.params

        for shuffled, t, z, end in zip(np.ascontiguousarray(order), Ts, Zs, ends, strict=True):
            for trace, share, rows, columns in batches:
                trace.forward(X.take(shuffled[rows], 0))
                trace.backward(t[columns], loss)
                update(trace.gradient, share)
                z[columns] = trace.output.z
            end[...] = params

        return ends, LOSSES[loss].of_rows(Zs, Ts, self.train_state.network.output)

    def _batch(self, first: int, size: int) -> tuple[Trace, Array, tuple[slice, ...], tuple[slice, ...]]:
        """A batch's trace and share, and its place in (..., rows) and in (..., outputs, rows)."""
        network = self.train_state.network
        if size not in self._traces:
            trace = Trace(self._updater.params, network.inputs, network.layers, size)
            self._traces[size] = trace, self.task.share(size)
        rows = (slice(None),) * (network.params.ndim - 1) + (slice(first, first + size),)
        return *self._traces[size], rows, (slice(None), *rows)

    def _start_from(self, train_state: TrainState) -> None:
        self.train_state, task = train_state, self.task
        self._updater: Updater = Updater(
            train_state.network, train_state.optimizer_state, train_state.updates, task.learning, task.frozen
        )
        self._traces: dict[int, tuple[Trace, Array]] = {}


def _sound(params: Array, optimizer_state: Array) -> bool:
    return bool(params.min() >= -MAX_VALUE and params.max() <= MAX_VALUE and np.isfinite(optimizer_state).all())


@dataclass(frozen=True, eq=False)
class Run:
    network: Network
    losses: Array  # one for each epoch
    diverged: bool


def train(
    network: Network,
    X: ArrayLike,
    y: ArrayLike,
    *,
    epochs: int = 1000,
    rate: float = 0.03,
    batch: int | None = 10,
    loss: str = "squared",
    optimizer: str = "sgd",
    reduction: str = "mean",
    penalty: str = "none",
    strength: float = 0.001,
    shuffle: bool = True,
    seed: int = 0,
) -> Run:
    """Train a copy of the network on X, (rows, inputs), and y, (rows, outputs), both used as given.

    `batch=None` is all rows. A run that diverges warns, and ends at its last finite weights.
    """
    check_type(network, Network, "network")
    learning = Learning().but(rate=rate, batch=batch, loss=loss, optimizer=optimizer, reduction=reduction)
    learning = learning.but(penalty=penalty, strength=strength, shuffle=shuffle, seed=seed)
    X, T = as_rows(X, network.inputs, "X"), as_rows(y, network.output.neurons, "y")
    if len(X) != len(T) or len(X) == 0:
        message = _("X has {inputs} rows and y has {targets}. They need the same number, at least one.")
        raise InputError(message.format(inputs=len(X), targets=len(T)))
    epochs = whole_number(epochs, "epochs")
    if not can_teach(learning.loss, output := network.output.activation):
        message = _("A {output} output cannot learn from the loss “{loss}”. Use “{better}”.")
        raise InputError(message.format(output=output, loss=loss, better=natural_loss(output)))
    if problem := target_problem(learning.loss, output, T):
        raise InputError(problem)
    if learning.batch_size(len(X)) > network.largest_batch:
        raise InputError(_("A batch of this size would take more than 2 GB of memory."))

    task = Task(np.ascontiguousarray(X), T, learning, np.zeros(network.params.shape, dtype=bool), learning.seed)
    training = Training(task, TrainState.fresh(network, learning.optimizer, Position()))
    losses = training.run_to(Position(epochs))
    if training.diverged:
        message = _("Training diverged in epoch {epoch}. Try a smaller learning rate.")
        warnings.warn(message.format(epoch=len(losses) + 1), RuntimeWarning, stacklevel=2)
    return Run(training.train_state.network, losses, training.diverged)
