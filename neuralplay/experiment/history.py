"""The past of a run, in bounded memory: its scores by epoch, and checkpoints to replay from."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf
from typing import Self

import numpy as np

from neuralplay.core.arrays import Array, Indices
from neuralplay.core.batches import Position
from neuralplay.experiment import thinning
from neuralplay.experiment.metrics import CURVE_COLUMNS, EPOCH, best_epoch, thin_curve, whole_epochs
from neuralplay.experiment.setting_change import SettingChange
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.tally import Tally

MAX_BYTES = 96 * 2**20
MAX_CHECKPOINTS = 4096
MAX_CURVE = 4096  # rows
THINNED_BUCKETS = MAX_CURVE // 8  # each keeps up to four rows, so thinning leaves about half of the limit
THINNED_SHARE = 0.8  # of the limits, which thinning goes down to, so that it is not needed again at once
FEWEST_SPARE = 4  # checkpoints that thinning leaves, if they are small enough, though replay could do without them
POINTER_BYTES = 8
WAYPOINT_BYTES = 8 * 2**20  # for all the checkpoints within long epochs. The oldest go first.
NO_CURVE = np.empty((0, CURVE_COLUMNS))


@dataclass(frozen=True, eq=False)
class History:
    """Checkpoints are in order. Each edit is one, and comes right after the state that it changed.

    When memory runs short, checkpoints that replay can do without are dropped. An edit of settings
    alone then stays as one of the `changes`, which hold no weights.
    """

    checkpoints: tuple[ExperimentState, ...]
    curve: Array  # each row is an epoch, and then the Scores at its end
    changes: tuple[SettingChange, ...]
    has_gap: bool  # whether what lay between the first two checkpoints had to be forgotten
    nbytes: int
    read_to: Position  # up to here it came from a file, and so perhaps from a machine that rounds differently
    owed: tuple[Tally, ...] = ()  # the next rows of the curve, which training has gone on without

    @classmethod
    def of(
        cls,
        checkpoints: Sequence[ExperimentState],
        curve: Array = NO_CURVE,
        changes: Sequence[SettingChange] = (),
        has_gap: bool = False,
    ) -> Self:
        """A history of checkpoints that may have been trained on another machine."""
        nbytes = _nbytes(checkpoints, None) + sum(change.nbytes for change in changes)
        has_gap = has_gap and len(checkpoints) > 1
        return cls(tuple(checkpoints), curve, tuple(changes), has_gap, nbytes, read_to=checkpoints[-1].position)

    @property
    def end(self) -> Position:
        return self.checkpoints[-1].position

    @property
    def records(self) -> thinning.Records:
        return thinning.Records(self.checkpoints, self.changes, self.has_gap)

    def holding(
        self, checkpoints: Sequence[ExperimentState], changes: Sequence[SettingChange], has_gap: bool
    ) -> "History":
        """The same run, with only these records of it."""
        history = self.of(checkpoints, self.curve, changes, has_gap)
        return replace(history, read_to=min(self.read_to, history.end), owed=self.owed)

    def count_to(self, position: Position, edits: bool = True) -> int:
        """How many checkpoints lie at or before a position, with or without an edit made right there."""
        # At one position the edit comes last, as False sorts before True.
        return bisect_right(self.checkpoints, (position, edits), key=lambda state: (state.position, state.edited))

    def changes_within(self, start: Position, end: Position) -> tuple[SettingChange, ...]:
        """Those after `start`, up to and including `end`."""
        first = bisect_right(self.changes, start, key=lambda change: change.position)
        last = bisect_right(self.changes, end, key=lambda change: change.position)
        return self.changes[first:last]

    def settings_before(self, position: Position) -> ExperimentState | SettingChange | None:
        """The last record of the data and the learning with which training came up to a position."""
        count = bisect_left(self.checkpoints, position, key=lambda state: state.position)
        if count == 0:
            return None
        checkpoint = self.checkpoints[count - 1]
        changes = self.changes_within(checkpoint.position, position)
        changes_before = [change for change in changes if change.position < position]
        return changes_before[-1] if changes_before else checkpoint

    def batch_start(self, position: Position) -> Position:
        """Where the batch began that was to learn the row at this position."""
        epoch, row = position
        settings = self.settings_before(Position(epoch, row + 1))
        if settings is None:
            return position
        size = settings.learning.batch_size(settings.data.train_count)
        # Batches of this size are counted from the start of the epoch, or from where within it the settings took hold.
        first = settings.position.row if settings.position.epoch == epoch else 0
        earlier_batches = (row - first) // size
        return Position(epoch, first + earlier_batches * size)

    def last_edit(self, now: ExperimentState) -> Position:
        """Where the last edit before a state was made, or else the start."""
        last_edit = Position()
        for state in reversed(self.checkpoints[: self.count_to(now.position)]):
            if state.edited:
                last_edit = state.position
                break
        if later_changes := self.changes_within(last_edit, now.position):
            last_edit = later_changes[-1].position
        return last_edit

    def curve_since_edit(self, now: ExperimentState) -> Array:
        """The epochs that training has added since the last edit before a state, on to the end of the history.

        An edit may have changed the data or the loss, so scores from before it cannot be set against these.
        """
        return whole_epochs(self.curve[self.curve[:, EPOCH] > self.last_edit(now).epoch])

    def edits(self) -> list[tuple[ExperimentState, ExperimentState]]:
        """The states before and after each edit. For the `changes`, only the settings are those of the time."""
        found = []
        for before, following in pairwise(self.checkpoints):
            if self.changes:
                for change in self.changes_within(before.position, following.position):
                    after = change.applied_to(before)
                    found.append((before, after))
                    before = after
            if following.edited:
                found.append((before, following))
        return found

    def trail(self, now: ExperimentState, params: Sequence[int] | Indices, most: int) -> tuple[Array, Array]:
        """The path of some parameters, while the network has the shape that it has at `now`.

        Returns at most `most` epochs, (points,), and the parameters' values at each, (points, params).
        """
        indices = self._with_shape_of(now)
        if indices:
            # Squaring favours the early checkpoints, where the weights move fastest.
            shares = np.linspace(0, 1, most) ** 2
            picks = np.unique(np.floor(shares * (len(indices) - 1))).astype(int) + indices.start
            states = [self.checkpoints[index] for index in picks.tolist()]
        else:
            states = [now]
        epochs = np.array([state.epoch for state in states])
        values = np.array([state.network.params.take(params) for state in states])
        return epochs, values

    def _with_shape_of(self, now: ExperimentState) -> range:
        """The indices of the checkpoints around `now` whose networks have its shape."""
        network = now.network

        def has_same_shape(index: int) -> bool:
            return self.checkpoints[index].network.has_shape_of(network)

        start = end = self.count_to(now.position)
        while start > 0 and has_same_shape(start - 1):
            start -= 1
        while end < len(self.checkpoints) and has_same_shape(end):
            end += 1
        return range(start, end)

    def nbytes_beyond(self, other: "History | None") -> int:
        """The memory that this history holds and another does not share, or a little more."""
        own = self.curve.nbytes + POINTER_BYTES * len(self.checkpoints)
        if other is None:
            return own + self.nbytes
        mine = self.checkpoints
        theirs = other.checkpoints
        # Two histories agree up to a point, and differ from there on, so a binary search finds that point.
        indices = range(min(len(mine), len(theirs)))
        shared = bisect_left(indices, True, key=lambda index: mine[index] is not theirs[index])
        last_shared = theirs[max(0, shared - 1)]
        return own + _nbytes(mine[shared:], last_shared)

    def ending_at(self, now: ExperimentState) -> "History":
        """Without what came after `now`."""
        if now is self.checkpoints[-1]:
            return self
        checkpoints = self.checkpoints[: self.count_to(now.position, edits=now.edited)]
        changes = self.changes_within(Position(), now.position)
        is_stored = len(checkpoints) > 0 and checkpoints[-1].position == now.position
        if not is_stored:
            last = now
            if not now.edited:  # so a change made right here came after it
                changes = tuple(change for change in changes if change.position < now.position)
            elif checkpoints:  # its edit is among the changes, and must not count twice
                last = replace(now, edited=False)
            checkpoints = (*checkpoints, last)
        curve = self.curve[self.curve[:, EPOCH] <= now.epoch]
        owed = tuple(tally for tally in self.owed if tally.state.position <= now.position)
        return replace(self.holding(checkpoints, changes, self.has_gap), curve=curve, owed=owed)

    def then(self, state: ExperimentState, scores: Array = NO_CURVE) -> "History":
        """With one more checkpoint, and the rows of the curve that lead to it.

        It takes the place of the last checkpoint if that is an edit at the same position, or if that
        is only a point within an epoch that training has passed through, and no waypoint.
        """
        last = self.checkpoints[-1]
        edited_again = last.edited and last.position == state.position
        goes_on_within_epoch = last.position.row > 0 and not last.edited and not state.edited
        passed_through = goes_on_within_epoch and not self._is_waypoint(last)
        if len(self.checkpoints) == 1 and edited_again:
            return self.holding([state], (), has_gap=False)
        history = self
        if len(self.checkpoints) > 1 and (edited_again or passed_through):
            history = self._without_last()
        elif goes_on_within_epoch:
            history = _without_old_waypoints(self)

        nbytes = history.nbytes + state.nbytes_after(history.checkpoints[-1])
        history = replace(
            history, checkpoints=(*history.checkpoints, state), curve=self._curve_with(scores), nbytes=nbytes
        )
        return history if history.fits(share=1.0) else _thinned(history)

    def owing(self, tally: Tally) -> "History":
        """With a row of the curve that is still to be scored."""
        return replace(self, owed=(*self.owed, tally))

    def scored_for(self, seconds: float = inf) -> "History":
        """After some work on the first row that it owes, which joins the curve if it is done."""
        first, *later = self.owed
        tally = first.advanced(seconds)
        if not tally.is_done:
            return replace(self, owed=(tally, *later))
        row = np.array([[tally.state.epoch, *tally.scores]])
        return replace(self, curve=self._curve_with(row), owed=tuple(later))

    def with_edit(self, state: ExperimentState) -> "History":
        """With an edit of its last checkpoint. An edit that takes back the one before it leaves no trace of either."""
        if self.checkpoints[-1].edited and len(self.checkpoints) > 1:
            before = self.checkpoints[-2]
            state = state.sharing(before)
            if state.has_training_of(before) and state.has_settings_of(before):
                return self._without_last()
        return self.then(state)

    def fits(self, share: float) -> bool:
        """Whether it is within this share of its limits."""
        count = len(self.checkpoints) + len(self.changes)
        return self.nbytes <= share * MAX_BYTES and count <= share * MAX_CHECKPOINTS

    def _curve_with(self, rows: Array) -> Array:
        curve = np.concatenate([self.curve, rows]) if len(rows) else self.curve
        return thin_curve(curve, THINNED_BUCKETS) if len(curve) > MAX_CURVE else curve

    def _is_waypoint(self, state: ExperimentState) -> bool:
        """Whether the curve's last row is this state's. Within a long epoch, such a state is kept for a quick rewind."""
        if self.owed:
            return self.owed[-1].state.position == state.position
        return len(self.curve) > 0 and bool(self.curve[-1, EPOCH] == state.epoch)

    def _without_last(self) -> "History":
        *earlier, last = self.checkpoints
        return replace(self, checkpoints=tuple(earlier), nbytes=self.nbytes - last.nbytes_after(earlier[-1]))


def _nbytes(states: Sequence[ExperimentState], previous: ExperimentState | None) -> int:
    total = 0
    for state in states:
        total += state.nbytes_after(previous)
        previous = state
    return total


def _without_old_waypoints(history: History) -> History:
    """Its last checkpoint is a waypoint, which stays however large it is."""
    room = max(0, WAYPOINT_BYTES // _trained_bytes(history.checkpoints[-1]) - 1)
    fewer = thinning.without_old_waypoints(history.records, room)
    return history if fewer is None else history.holding(*fewer)


def _thinned(history: History) -> History:
    """Drop checkpoints that replay can do without. If that is not enough, forget the oldest, but never the first."""
    last = history.checkpoints[-1]
    best = best_epoch(history.curve_since_edit(last))
    fewest = min(FEWEST_SPARE, MAX_BYTES // (4 * _trained_bytes(last)))  # they may fill a quarter of the memory
    spare = len(history.checkpoints)
    while spare > fewest and not history.fits(THINNED_SHARE):
        spare = max(spare // 2, fewest)
        history = history.holding(*thinning.spaced_out(history.records, spare, best))
    while not history.fits(THINNED_SHARE):
        fewer = thinning.without_oldest(history.records)
        if fewer is None:
            break
        history = history.holding(*fewer)
    return history


def _trained_bytes(state: ExperimentState) -> int:
    """The size of the arrays that training changes."""
    return state.network.params.nbytes + state.train_state.optimizer_state.nbytes
