"""Training a project: for a while, up to a position, or until its stop rule is met."""

from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from neuralplay.core.arrays import Array, Mask
from neuralplay.core.batches import Position
from neuralplay.core.blas import BLAS_THREADS
from neuralplay.core.chunks import Training
from neuralplay.experiment.edits.weights import set_frozen
from neuralplay.experiment.history import NO_CURVE, History
from neuralplay.experiment.project import Project
from neuralplay.experiment.replay import rewind
from neuralplay.experiment.scoring import curve_tally, epoch_rows, has_long_epochs, is_tallied, next_point
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stop import Stop
from neuralplay.experiment.timing import seconds_for_batch

FOREVER = Position(2**40)
LONGEST_CHUNK = 0.02  # seconds. Each ends in a checkpoint, so this bounds the wait for a rewind.
SPARE_SHARE = 0.1  # of the time allowed. With less than this left, no chunk is begun.
CHUNK_GROWTH = 8  # a chunk adds at most one epoch for every so many before it, and one more
MOST_OWED = 4  # rows of the curve. With so many still to be scored, training waits.


class Unfinished(NamedTuple):
    """Training that can go on, and how long a batch took in its last call."""

    training: Training
    batch_seconds: float


# A frame may train only a few batches, and making the buffers for them can take as long as one.
# So the last call's Training is kept, for the next to go on with if it starts from the same state.
_unfinished: WeakKeyDictionary[ExperimentState, Unfinished] = WeakKeyDictionary()


class Outcome(NamedTuple):
    """A trained project, and why training ended if it did so by itself."""

    project: Project
    ended: Literal["stopped", "diverged"] | None = None


def train(
    project: Project, until: Position, seconds: float = inf, held: int | None = None, may_owe: bool = False
) -> Outcome:
    """Train for at least one batch. How the work is cut into calls never changes the weights.

    `held` is a parameter to freeze for this call alone. The next call's freezing takes back this one's
    release, so a long hold leaves two edits in the history.

    With `may_owe`, it keeps to its time though a row of the curve takes longer to score. The history then owes
    that row. Later calls share their time between it and training, or spend all on it if training must wait.
    """
    if held is not None and not project.now.frozen[held]:
        project, ended = train(set_frozen(project, held, True), until, seconds, may_owe=may_owe)
        return Outcome(set_frozen(project, held, False), ended)
    with BLAS_THREADS.fixed_at(1):
        project, ended = _train(project, until, seconds, may_owe)
    if ended == "stopped" and project.stop.goes_back and project.best_epoch is not None:
        project = rewind(project, Position(project.best_epoch))
    return Outcome(project, ended)


def _train(project: Project, until: Position, seconds: float, may_owe: bool) -> Outcome:
    """Train chunk by chunk. Each chunk adds a checkpoint to the history, and its epochs' scores."""
    deadline = perf_counter() + seconds
    now = project.now
    history = project.history.ending_at(now)
    if now.position == Position():
        history = _with_first_row(history, now)
    if not may_owe:
        history = _fully_scored(history)
    elif history.owed and (now.position >= until or _must_wait(project.stop, history)):
        history = history.scored_for(seconds)
        stopped = _ends_at_stop(project.stop, history)
        return Outcome(replace(project, history=history), "stopped" if stopped else None)
    elif history.owed:
        history = history.scored_for(_scoring_share(history) * seconds)

    began = perf_counter()
    clock = began
    earlier_updates = now.train_state.updates
    training, batch_seconds = _training_from(now)
    tallied = is_tallied(now)
    stopped = False
    while now.position < until and not stopped and not training.diverged:
        chunk_end = _chunk_end(now, deadline - clock, batch_seconds, tallied)
        epochs = training.advance(min(until, chunk_end))
        curve = NO_CURVE if tallied else epoch_rows(now, epochs.params)
        meets_stop = _meets(project.stop, history, curve)
        stopped = bool(meets_stop.any())
        if meets_stop[:-1].any():
            # Train this chunk again, only as far as the first epoch that meets the rule.
            curve = curve[: meets_stop.argmax() + 1]
            training = Training(now.task, now.train_state)
            training.run_to(Position(now.position.epoch + len(curve)))
        if training.train_state is now.train_state:
            continue  # the chunk diverged and was taken back
        batches = max(1, training.train_state.updates - now.train_state.updates)
        is_due_a_tally = tallied and training.train_state.position >= next_point(now)
        now = now.trained_to(training.train_state)
        history = history.then(now, curve)
        batch_seconds = (perf_counter() - clock) / batches
        if is_due_a_tally:
            history = history.owing(curve_tally(now))
            if may_owe:
                break
            history = _fully_scored(history)
            stopped = _ends_at_stop(project.stop, history)
        clock = perf_counter()
        if seconds < inf and deadline - clock < _least_for_chunk(now, seconds, batch_seconds):
            break
    project = replace(project, now=now, history=history)
    if training.diverged:
        return Outcome(project, "diverged")
    all_batches = now.train_state.updates - earlier_updates
    if may_owe and all_batches > 0:
        _unfinished.clear()
        _unfinished[now] = Unfinished(training, (perf_counter() - began) / all_batches)
    return Outcome(project, "stopped" if stopped else None)


def _training_from(now: ExperimentState) -> Unfinished:
    """The last call's, if that ended at this state. A new one's speed is a guess, until a chunk has measured it."""
    kept = _unfinished.pop(now, None)
    return kept or Unfinished(Training(now.task, now.train_state), seconds_for_batch(now))


def _least_for_chunk(now: ExperimentState, seconds_allowed: float, batch_seconds: float) -> float:
    """The seconds that must be left for another chunk to begin. Cutting a short epoch costs more than it gains."""
    epoch_seconds = batch_seconds * now.data.train_count / now.batch_size
    is_short = epoch_seconds < seconds_allowed / 2
    least_work = epoch_seconds if is_short else batch_seconds
    return max(least_work, SPARE_SHARE * seconds_allowed)


def _with_first_row(history: History, now: ExperimentState) -> History:
    if is_tallied(now):
        return replace(history, curve=NO_CURVE, owed=(curve_tally(now),))
    return replace(history, curve=np.array([[0, *now.scores]]), owed=())


def _fully_scored(history: History) -> History:
    while history.owed:
        history = history.scored_for(inf)
    return history


def _scoring_share(history: History) -> float:
    """Of a call's time. The more rows are owed, the more goes to them."""
    return len(history.owed) / (len(history.owed) + 1)


def _must_wait(stop: Stop, history: History) -> bool:
    """Whether training cannot go on until a row is scored: too many are owed, or the last may meet the stop rule."""
    if len(history.owed) >= MOST_OWED or not is_tallied(history.checkpoints[-1]):
        return True
    if stop.when == "never" or not _ends_an_epoch(history):
        return False
    return stop.when != "epoch" or history.end.epoch >= stop.epoch


def _ends_an_epoch(history: History) -> bool:
    return history.end.epoch > 0 and history.end.row == 0


def _ends_at_stop(stop: Stop, history: History) -> bool:
    """Whether the curve's last row meets the rule. A row within an epoch is only an estimate, and never does."""
    if history.owed or not _ends_an_epoch(history):
        return False
    curve = history.curve_since_edit(history.checkpoints[-1]) if stop.goes_back else history.curve
    return bool(stop.met(curve)[-1:].any())


def _meets(stop: Stop, history: History, curve: Array) -> Mask:
    """For each of the rows that a chunk adds to the history's curve, whether it meets the rule."""
    if not stop.goes_back or len(curve) == 0:
        return stop.met(curve)
    earlier = history.curve_since_edit(history.checkpoints[-1])
    return stop.met(np.concatenate([earlier, curve]))[len(earlier) :]


def _chunk_end(now: ExperimentState, seconds_left: float, batch_seconds: float, tallied: bool) -> Position:
    """How far the next chunk may go."""
    batches = max(1, int(min(seconds_left, LONGEST_CHUNK) / batch_seconds))
    affordable = now.after(batches)
    epoch = now.position.epoch
    if tallied:
        return min(affordable, next_point(now))
    if affordable.epoch == epoch:
        return affordable
    # Early checkpoints lie close together, to draw the weights' path where it bends most.
    furthest_epoch = epoch + 1 + epoch // CHUNK_GROWTH
    return Position(min(affordable.epoch, furthest_epoch))


def suitable_epochs(state: ExperimentState) -> int:
    """Enough to learn most things, for when nobody says: about so many updates, within reason."""
    fewest_epochs = 4 if has_long_epochs(state) else 10
    if state.data.table.is_measured:
        updates = 4000
        most_epochs = 200
    else:
        updates = 12_000
        most_epochs = 1000
    epochs = updates * state.batch_size // state.data.train_count
    return min(max(epochs, fewest_epochs), most_epochs)
