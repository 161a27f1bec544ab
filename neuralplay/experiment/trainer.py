"""Training a project: for a while, up to a position, or until its stop rule is met."""

from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Literal, NamedTuple

import numpy as np

from neuralplay.core.batches import Position
from neuralplay.core.blas import BLAS_THREADS
from neuralplay.core.chunks import Training
from neuralplay.experiment.edits.weights import set_frozen
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState

FOREVER = Position(2**40)
LONGEST_CHUNK = 0.02  # seconds. Each ends in a checkpoint, so this bounds the wait for a rewind.


class Outcome(NamedTuple):
    project: Project
    ended: Literal["stopped", "diverged"] | None = None


def train(project: Project, until: Position, seconds: float = inf, held: int | None = None) -> Outcome:
    """Train for at least one batch. How the work is cut into calls never changes the weights.

    `held` is a parameter to freeze for this call alone. The next call's freezing takes back this one's
    release, so a long hold leaves two edits in the history.
    """
    if held is not None and not project.now.frozen[held]:
        project, ended = train(set_frozen(project, held, True), until, seconds)
        return Outcome(set_frozen(project, held, False), ended)
    with BLAS_THREADS.fixed_at(1):
        return _train(project, until, seconds)


def _train(project: Project, until: Position, seconds: float) -> Outcome:
    clock = perf_counter()
    deadline, now, stop = clock + seconds, project.now, project.stop
    history, training = project.history.ending_at(now), Training(now.task, now.train_state)
    if now.position == Position():
        history = replace(history, curve=np.array([[0, *now.scores]]))
    batch_seconds, stopped = _guess_batch_seconds(now), False
    while now.position < until and not stopped and not training.diverged:
        # Early checkpoints lie close together, to draw the weights' path where it bends most.
        epoch = now.position.epoch
        reach = now.after(max(1, int(min(deadline - clock, LONGEST_CHUNK) / batch_seconds)))
        if reach.epoch > epoch:
            reach = Position(min(reach.epoch, epoch + 1 + epoch // 8))
        params = training.advance(min(until, reach)).params
        curve = np.empty((len(params), 5))
        if len(params):
            curve[:, 0], curve[:, 1:] = epoch + 1 + np.arange(len(params)), now.score(params)
        if stopped := bool((met := stop.met(curve)).any()):
            curve = curve[: met.argmax() + 1]
            training = Training(now.task, now.train_state)
            training.run_to(Position(epoch + len(curve)))
        if training.train_state is not now.train_state:
            batches = (training.train_state.updates - now.train_state.updates) or 1
            now = now.trained_to(training.train_state)
            history = history.then(now, curve)
            began, clock = clock, perf_counter()
            batch_seconds = (clock - began) / batches
            if deadline - clock < max(batch_seconds, 0.1 * seconds) < inf:
                break
    ending: Literal["stopped", "diverged"] | None = "diverged" if training.diverged else "stopped" if stopped else None
    return Outcome(replace(project, now=now, history=history), ending)


def seconds_for(state: ExperimentState, epochs: float) -> float:
    """A guess, on the slow side."""
    rows = state.data.train_count
    return epochs * rows / state.learning.batch_size(rows) * _guess_batch_seconds(state)


def suitable_epochs(state: ExperimentState) -> int:
    """Enough to learn most things, for when nobody says: about so many updates, within reason."""
    rows = state.data.train_count
    updates = 4000 if state.data.table.is_measured else 12_000
    return min(
        max(updates * state.learning.batch_size(rows) // rows, 10), 200 if state.data.table.is_measured else 1000
    )


def _guess_batch_seconds(state: ExperimentState) -> float:
    """Seconds for a batch, on the slow side. The first chunk then measures it."""
    network, size = state.network, state.learning.batch_size(len(state.data.train.rows))
    return 1e-5 * len(network.layers) + 5 * network.cost * (size + 30)
