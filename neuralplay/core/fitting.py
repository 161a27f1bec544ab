"""`train`: a whole run on plain arrays, with its arguments checked."""

import warnings
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neuralplay.core.arrays import Array, as_rows
from neuralplay.core.batches import Position
from neuralplay.core.blas import BLAS_THREADS
from neuralplay.core.buffers import LARGE_PRODUCT
from neuralplay.core.chunks import Task, Training
from neuralplay.core.layers import is_picture
from neuralplay.core.losses import LOSSES, can_teach, natural_loss
from neuralplay.core.network import Network
from neuralplay.core.settings import Learning
from neuralplay.core.training import TrainState
from neuralplay.errors import InputError
from neuralplay.text.translation import _
from neuralplay.validation import check_type, whole_number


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
    beta: float = 0.9,
    schedule: str = "constant",
    shift: int = 0,
) -> Run:
    """Train a copy of the network on X, (rows, inputs), and y, (rows, outputs), both used as given.

    `batch=None` is all rows. A run that diverges warns, and ends at its last finite weights.
    """
    check_type(network, Network, "network")
    learning = Learning().but(rate=rate, batch=batch, loss=loss, optimizer=optimizer, reduction=reduction)
    learning = learning.but(strength=strength, shuffle=shuffle, seed=seed, beta=beta, shift=shift)
    learning = learning.spelled(penalty=penalty, schedule=schedule)
    X = as_rows(X, network.input_shape, "X", network.dtype)
    T = as_rows(y, (network.output.neurons,), "y")
    epochs = whole_number(epochs, "epochs")
    _check_task(network, X, T, learning)

    frozen = np.zeros(network.params.shape, dtype=bool)
    task = Task(np.ascontiguousarray(X, network.dtype), T, learning, frozen, learning.seed)
    training = Training(task, TrainState.fresh(network, learning.optimizer, Position()))
    is_shared_out = _gains_from_blas_threads(network, learning.batch_size(len(X)))
    with nullcontext() if is_shared_out else BLAS_THREADS.fixed_at(1):
        losses = training.run_to(Position(epochs))
    if training.diverged:
        message = _("Training diverged in epoch {epoch}. Try a smaller learning rate.")
        warnings.warn(message.format(epoch=len(losses) + 1), RuntimeWarning, stacklevel=2)
    return Run(training.train_state.network, losses, training.diverged)


def _gains_from_blas_threads(network: Network, batch_size: int) -> bool:
    """If it does not, the network does better by `pieces`."""
    if network.convolutions:
        return False  # their products are too narrow to share out
    if network.dtype == "float64":
        return True
    # A small product in float32 saves less than the update then loses, fetching the gradient from another core.
    most_weights = max(W.size for W in network.weights)
    return most_weights * batch_size >= LARGE_PRODUCT


def _check_task(network: Network, X: Array, T: Array, learning: Learning) -> None:
    output = network.output.activation
    if len(X) != len(T) or len(X) == 0:
        message = _("X has {inputs} rows and y has {targets}. They need the same number, at least one.")
        raise InputError(message.format(inputs=len(X), targets=len(T)))
    if not can_teach(learning.loss, output):
        message = _("A {output} output cannot learn from the loss “{loss}”. Use “{better}”.")
        raise InputError(message.format(output=output, loss=learning.loss, better=natural_loss(output)))
    if problem := LOSSES[learning.loss].target_problem(T, output):
        raise InputError(problem)
    if learning.shift and not is_picture(network.input_shape):
        raise InputError(_("Only pictures can be shifted."))
    if learning.batch_size(len(X)) > network.largest_batch:
        raise InputError(_("A batch of this size would take more than 2 GB of memory."))
