"""Training a project: for a while, up to a position, or until its stop rule is met."""

import os
from dataclasses import replace
from itertools import pairwise
from math import inf
from time import perf_counter
from typing import Literal, NamedTuple

import numpy as np

from neuralplay.core.blas import BLAS_THREADS
from neuralplay.core.schedule import Position
from neuralplay.core.training import Training
from neuralplay.edits.weights import set_frozen
from neuralplay.history import History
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

    Where replay cannot get there, the nearer of the two checkpoints around it is taken.
    """
    history = project.history
    count = history.count_to(position, not before_edit)
    now = history.checkpoints[max(0, count - 1)]
    if now.position < position and count < len(history.checkpoints):
        base, following = now, history.checkpoints[count]
        if following.position.epoch - position.epoch < position.epoch - base.position.epoch:
            now = following
        if following.position == position:
            now = following
        elif _can_replay(history, base, following):
            now = _replayed(history, base, following, position, before_edit) or now
    return project if now is project.now else replace(project, now=now)


def gaps(history: History) -> list[tuple[float, float]]:
    """The spans of epochs that a rewind cannot enter, because they are forgotten or too long to replay."""
    first = history.checkpoints[0]
    found = [(0.0, first.epoch)] if first.position.epoch else []
    is_long = seconds_for(history.checkpoints[-1], history.end.epoch) > LONGEST_REPLAY
    for base, following in pairwise(history.checkpoints if is_long else history.checkpoints[:2]):
        hides_an_epoch = Position(base.position.epoch + 1) < following.position
        if hides_an_epoch and not _can_replay(history, base, following):
            found.append((base.epoch, following.epoch))
    return found


def _can_replay(history: History, base: Moment, following: Moment) -> bool:
    is_forgotten = following.edited or (history.has_gap and base is history.checkpoints[0])
    return not is_forgotten and seconds_for(base, following.epoch - base.epoch) <= LONGEST_REPLAY


def _replayed(
    history: History, base: Moment, following: Moment, position: Position, before_edit: bool
) -> Moment | None:
    """The moment at a position between two checkpoints.

    Stored checkpoints are the truth, so the replay must also hit the second to the last digit. A file from
    another machine may not. One in format 1 was trained on all the cores, so that is tried too.
    """
    for threads in sorted({1, os.cpu_count() or 1}):
        with BLAS_THREADS.fixed_at(threads):
            wanted, moment = None, base
            for change in history.changes_within(base.position, position):
                moment = _trained_to(moment, change.position)
                if before_edit and change.position == position:
                    wanted = wanted or moment
                moment = change.applied_to(moment)
            moment = _trained_to(moment, position)
            wanted = wanted or moment
            for change in history.changes_within(position, following.position):
                moment = change.applied_to(_trained_to(moment, change.position))
            moment = _trained_to(moment, following.position)
        if np.array_equal(moment.network.params, following.network.params):
            return wanted
    return None


def _trained_to(moment: Moment, position: Position) -> Moment:
    if moment.position >= position:
        return moment
    training = Training(moment.task, moment.snapshot)
    training.run_to(position)
    return moment.trained_to(training.snapshot)


def _guess_pace(moment: Moment) -> float:
    """Seconds for a batch, on the slow side. The first stretch then measures it."""
    network, size = moment.network, moment.learning.batch_size(len(moment.data.train.rows))
    return 1e-5 * len(network.layers) + 5 * network.cost * (size + 30)
