"""Going back to any point of a run, by training again from the checkpoint before it."""

import os
from dataclasses import replace
from itertools import pairwise

import numpy as np

from neuralplay.core.batches import Position
from neuralplay.core.blas import BLAS_THREADS
from neuralplay.core.chunks import Training
from neuralplay.experiment.history import History
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.trainer import seconds_for

LONGEST_REPLAY = 60  # seconds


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


def _can_replay(history: History, base: ExperimentState, following: ExperimentState) -> bool:
    is_forgotten = following.edited or (history.has_gap and base is history.checkpoints[0])
    return not is_forgotten and seconds_for(base, following.epoch - base.epoch) <= LONGEST_REPLAY


def _replayed(
    history: History, base: ExperimentState, following: ExperimentState, position: Position, before_edit: bool
) -> ExperimentState | None:
    """The state at a position between two checkpoints.

    Stored checkpoints are the truth, so the replay must also hit the second to the last digit. A file from
    another machine may not. One in format 1 was trained on all the cores, so that is tried too.
    """
    for threads in sorted({1, os.cpu_count() or 1}):
        with BLAS_THREADS.fixed_at(threads):
            wanted, state = None, base
            for change in history.changes_within(base.position, position):
                state = _trained_to(state, change.position)
                if before_edit and change.position == position:
                    wanted = wanted or state
                state = change.applied_to(state)
            state = _trained_to(state, position)
            wanted = wanted or state
            for change in history.changes_within(position, following.position):
                state = change.applied_to(_trained_to(state, change.position))
            state = _trained_to(state, following.position)
        if np.array_equal(state.network.params, following.network.params):
            return wanted
    return None


def _trained_to(state: ExperimentState, position: Position) -> ExperimentState:
    if state.position >= position:
        return state
    training = Training(state.task, state.train_state)
    training.run_to(position)
    return state.trained_to(training.train_state)
