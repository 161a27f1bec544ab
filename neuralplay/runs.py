"""Training a project: for a while, up to a position, or until its stop rule is met."""

from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Literal, NamedTuple

import numpy as np

from neuralplay.core.schedule import Position
from neuralplay.core.training import Training
from neuralplay.edits.weights import set_frozen
from neuralplay.moment import Moment
from neuralplay.project import Project

FOREVER = Position(2**40)
LONGEST_STRETCH = 0.02  # seconds. Each ends in a checkpoint, so this bounds the wait for a rewind.
LONGEST_REPLAY = 60  # seconds


class Outcome(NamedTuple):
    project: Project
    ended: Literal["stopped", "diverged"] | None = None


def train(project: Project, until: Position, seconds: float = inf, held: int | None = None) -> Outcome:
    """Train for at least one batch. How the work is cut into calls never changes the weights.

    `held` is a parameter to freeze for this call alone.
    """
    if held is not None and not project.now.frozen[held]:
        project, ended = train(set_frozen(project, held, True), until, seconds)
        return Outcome(set_frozen(project, held, False), ended)

    clock = perf_counter()
    deadline, now, stop = clock + seconds, project.now, project.stop
    history, training = project.history.ending_at(now), Training(now.task, now.snapshot)
    if now.position == Position():
        history = replace(history, curve=np.array([[0, *now.scores]]))
    pace, stopped = _guess_pace(now), False
    while now.position < until and not stopped and not training.diverged:
        # Early checkpoints lie close together, to draw the weights' path where it bends most.
        epoch = now.position.epoch
        reach = now.after(max(1, int(min(deadline - clock, LONGEST_STRETCH) / pace)))
        if reach.epoch > epoch:
            reach = Position(min(reach.epoch, epoch + 1 + epoch // 8))
        params = training.advance(min(until, reach)).params
        curve = np.empty((len(params), 5))
        if len(params):
            curve[:, 0], curve[:, 1:] = epoch + 1 + np.arange(len(params)), now.score(params)
        if stopped := bool((met := stop.met(curve)).any()):
            curve = curve[: met.argmax() + 1]
            training = Training(now.task, now.snapshot)
            training.run_to(Position(epoch + len(curve)))
        if training.snapshot is not now.snapshot:
            batches = (training.snapshot.updates - now.snapshot.updates) or 1
            now = now.trained_to(training.snapshot)
            history = history.then(now, curve)
            began, clock = clock, perf_counter()
            pace = (clock - began) / batches
            if deadline - clock < max(pace, 0.1 * seconds) < inf:
                break
    ending: Literal["stopped", "diverged"] | None = "diverged" if training.diverged else "stopped" if stopped else None
    return Outcome(replace(project, now=now, history=history), ending)


def seconds_for(moment: Moment, epochs: float) -> float:
    """A guess, on the slow side."""
    rows = moment.data.train_count
    return epochs * rows / moment.learning.batch_size(rows) * _guess_pace(moment)


def suitable_epochs(moment: Moment) -> int:
    """Enough to learn most things, for when nobody says: about so many updates, within reason."""
    rows = moment.data.train_count
    updates = 4000 if moment.data.table.is_measured else 12_000
    return min(
        max(updates * moment.learning.batch_size(rows) // rows, 10), 200 if moment.data.table.is_measured else 1000
    )


def rewind(project: Project, position: Position, before_edit: bool = False) -> Project:
    """Move `now` within the history, replaying from the checkpoint before. The future is kept.

    Stored checkpoints are the truth. A file from another machine may not replay to the last digit,
    so the replay must also hit the next checkpoint, or else the nearer of the two is taken.
    """
    checkpoints, count = project.history.checkpoints, project.history.count_to(position, not before_edit)
    now = base = checkpoints[max(0, count - 1)]
    if base.position < position and count < len(checkpoints):
        following, training = checkpoints[count], Training(base.task, base.snapshot)
        now = following if following.position.epoch - position.epoch < position.epoch - base.position.epoch else base
        if following.edited or seconds_for(base, following.epoch - base.epoch) > LONGEST_REPLAY:
            now = following if following.position == position else now
        else:
            training.run_to(position)
            replayed = base.trained_to(training.snapshot)
            training.run_to(following.position)
            if np.array_equal(training.snapshot.network.params, following.network.params):
                now = replayed
    return project if now is project.now else replace(project, now=now)


def _guess_pace(moment: Moment) -> float:
    """Seconds for a batch, on the slow side. The first stretch then measures it."""
    network, size = moment.network, moment.learning.batch_size(len(moment.data.train.rows))
    return 1e-5 * len(network.layers) + 5 * network.cost * (size + 30)
