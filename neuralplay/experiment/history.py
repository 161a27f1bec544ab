"""The past of a run, in bounded memory: its scores by epoch, and checkpoints to replay from."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import isqrt
from typing import Self

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.batches import Position
from neuralplay.experiment.setting_change import SettingChange
from neuralplay.experiment.state import ExperimentState

MAX_BYTES = 96 * 2**20
MAX_CHECKPOINTS = 4096
MAX_CURVE = 4096
THINNED_SHARE = 0.8  # of the limits, which thinning goes down to, so that it is not needed again at once
NO_CURVE = np.empty((0, 5))


@dataclass(frozen=True, eq=False)
class History:
    """Checkpoints are in order. Each edit is one, and comes right after the state that it changed.

    When memory runs short, checkpoints that replay can do without are dropped. An edit of settings
    alone then stays as one of the `changes`, which hold no weights.
    """

    checkpoints: tuple[ExperimentState, ...]
    curve: Array  # (epochs, 5): an epoch, then the Scores at its end
    changes: tuple[SettingChange, ...]
    has_gap: bool  # whether what lay between the first two checkpoints had to be forgotten
    nbytes: int

    @classmethod
    def of(
        cls,
        checkpoints: Sequence[ExperimentState],
        curve: Array = NO_CURVE,
        changes: Sequence[SettingChange] = (),
        has_gap: bool = False,
    ) -> Self:
        nbytes = _nbytes(checkpoints, None) + sum(change.nbytes for change in changes)
        return cls(tuple(checkpoints), curve, tuple(changes), has_gap and len(checkpoints) > 1, nbytes)

    @property
    def end(self) -> Position:
        return self.checkpoints[-1].position

    def count_to(self, position: Position, edits: bool = True) -> int:
        """How many checkpoints lie at or before a position, with or without an edit made right there."""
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
        changes = [each for each in self.changes_within(checkpoint.position, position) if each.position < position]
        return changes[-1] if changes else checkpoint

    def last_change(self, now: ExperimentState) -> int:
        """The epoch of the last edit before a state."""
        earlier = self.checkpoints[: self.count_to(now.position)]
        edit = next((state.position for state in reversed(earlier) if state.edited), Position())
        changes = self.changes_within(edit, now.position)
        return changes[-1].position.epoch if changes else edit.epoch

    def edits(self) -> list[tuple[ExperimentState, ExperimentState]]:
        """Each edit, after the state that it changed. For the `changes`, only the settings are those of the time."""
        found = []
        for before, following in pairwise(self.checkpoints):
            for change in self.changes_within(before.position, following.position) if self.changes else ():
                after = change.applied_to(before)
                found.append((before, after))
                before = after
            if following.edited:
                found.append((before, following))
        return found

    def trail(self, now: ExperimentState, params: Sequence[int], most: int) -> tuple[Array, Array]:
        """Some epochs, and these parameters at each, from the part of the run where the shape is now's."""
        here, sizes = self.count_to(now.position), now.network.sizes
        edits = [i for i, state in enumerate(self.checkpoints) if state.edited]
        others = [i for i in edits if self.checkpoints[i].network.sizes != sizes]
        end = min((i for i in others if i >= here), default=len(self.checkpoints))
        last_other = max(
            (i for i in others if i < here), default=-1 if self.checkpoints[0].network.sizes == sizes else 0
        )
        start = 0 if last_other < 0 else min((i for i in edits if i > last_other), default=end)
        # Squaring favours the early checkpoints, where the weights move fastest.
        picks = np.unique(np.linspace(0, 1, most) ** 2 * (end - 1 - start) // 1).astype(int) + start
        states = [self.checkpoints[i] for i in picks.tolist()] if start < end else [now]
        return np.array([state.epoch for state in states]), np.array(
            [state.network.params.take(params) for state in states]
        )

    def nbytes_beyond(self, other: "History | None") -> int:
        """The memory that this history holds and another does not share, or a little more."""
        own = self.curve.nbytes + 8 * len(self.checkpoints)
        if other is None:
            return own + self.nbytes
        # Two histories agree up to a point, and differ from there on.
        mine, theirs = self.checkpoints, other.checkpoints
        shared = bisect_right(range(min(len(mine), len(theirs))), False, key=lambda i: mine[i] is not theirs[i])
        return own + _nbytes(mine[shared:], theirs[max(0, shared - 1)])

    def ending_at(self, now: ExperimentState) -> "History":
        """Without what came after `now`."""
        if now is self.checkpoints[-1]:
            return self
        kept = self.checkpoints[: self.count_to(now.position, edits=now.edited)]
        is_stored = bool(kept) and kept[-1].position == now.position
        if not is_stored:
            kept = (*kept, replace(now, edited=False) if kept and now.edited else now)  # its edit is among the changes
        changes = self.changes_within(Position(), now.position)
        if not is_stored and not now.edited:
            changes = tuple(change for change in changes if change.position < now.position)
        curve = self.curve[self.curve[:, 0] <= now.position.epoch]
        return self.of(kept, curve, changes, self.has_gap)

    def then(self, state: ExperimentState, scores: Array = NO_CURVE) -> "History":
        """With one more checkpoint, and the rows of the curve that lead to it."""
        last, history = self.checkpoints[-1], self
        edited_again = last.edited and last.position == state.position
        passed_through = last.position.row > 0 and not last.edited and not state.edited
        if len(self.checkpoints) == 1 and edited_again:
            return self.of([state], self.curve)
        if len(self.checkpoints) > 1 and (edited_again or passed_through):
            history = self._without_last()
        curve = np.concatenate([self.curve, scores]) if len(scores) else self.curve
        if len(curve) > MAX_CURVE:
            curve = thin_curve(curve, MAX_CURVE // 8)
        nbytes = history.nbytes + state.nbytes_after(history.checkpoints[-1])
        history = replace(history, checkpoints=(*history.checkpoints, state), curve=curve, nbytes=nbytes)
        return history if history.fits(1.0) else _thinned(history)

    def with_edit(self, state: ExperimentState) -> "History":
        """With an edit of its last checkpoint. An edit that takes back the one before it leaves no trace of either."""
        if self.checkpoints[-1].edited and len(self.checkpoints) > 1:
            before = self.checkpoints[-2]
            state = state.sharing(before)
            same_state = (
                state.position == before.position
                and state.network.params is before.network.params
                and state.train_state.optimizer_state is before.train_state.optimizer_state
                and state.train_state.updates == before.train_state.updates
            )
            if same_state and state.has_settings_of(before):
                return self._without_last()
        return self.then(state)

    def fits(self, share: float) -> bool:
        """Whether it is within this share of its limits."""
        records = len(self.checkpoints) + len(self.changes)
        return self.nbytes <= share * MAX_BYTES and records <= share * MAX_CHECKPOINTS

    def _without_last(self) -> "History":
        *kept, last = self.checkpoints
        return replace(self, checkpoints=tuple(kept), nbytes=self.nbytes - last.nbytes_after(kept[-1]))


def _nbytes(states: Sequence[ExperimentState], previous: ExperimentState | None) -> int:
    total = 0
    for state in states:
        total += state.nbytes_after(previous)
        previous = state
    return total


def thin_curve(curve: Array, buckets: int) -> Array:
    """Of each bucket of epochs, the rows with the lowest and highest losses, so that no spike is lost."""
    # A width that is a power of two makes each later bucket a union of earlier ones.
    bucket = curve[:, 0].astype(np.int64) >> int(curve[-1, 0] // buckets).bit_length()
    is_first = np.diff(bucket, prepend=-1) > 0
    starts, group = np.flatnonzero(is_first), is_first.cumsum() - 1
    keep = np.zeros(len(curve), dtype=bool)
    keep[[0, -1]] = True
    for loss in np.nan_to_num(curve[:, 1:3].T):
        for extreme in np.minimum, np.maximum:
            hits = np.flatnonzero(loss == extreme.reduceat(loss, starts)[group])
            keep[hits[np.diff(group[hits], prepend=-1) > 0]] = True
    return curve[keep]


def _thinned(history: History) -> History:
    """Drop checkpoints that replay can do without. If that is not enough, forget the oldest, but never the first."""
    state_bytes = (
        history.checkpoints[-1].network.params.nbytes + history.checkpoints[-1].train_state.optimizer_state.nbytes
    )
    fewest = min(4, MAX_BYTES // (4 * state_bytes))
    spare = len(history.checkpoints)
    while spare > fewest and not history.fits(THINNED_SHARE):
        spare = max(spare // 2, fewest)
        history = _spaced_out(history, spare)
    while not history.fits(THINNED_SHARE) and (shorter := _without_oldest(history)):
        history = shorter
    return history


def _spaced_out(history: History, spare: int) -> History:
    """With so many spare checkpoints at most. They are even in √epoch, as the weights move fastest at the start."""
    first, *stops, last = _stops(history)
    kept, changes, taken = [*first], list(history.changes), 0
    if history.has_gap and stops:
        kept += stops.pop(0)
    for stop in stops:
        change = SettingChange.between(*stop) if len(stop) == 2 else None
        is_needed = stop[0].edited or (stop[-1].edited and change is None)
        bucket = isqrt(stop[0].position.epoch * (spare + 1) ** 2 // (history.end.epoch + 1))
        if is_needed or bucket > taken:
            kept += stop
            taken = bucket
        elif change:
            changes.append(change)
    changes.sort(key=lambda change: change.position)
    return History.of([*kept, *last], history.curve, changes, history.has_gap)


def _without_oldest(history: History) -> History | None:
    """With a gap in place of its oldest tenth, or None if it holds nothing that could be forgotten."""
    first, *stops = _stops(history)
    if len(stops) == 1 and not history.changes:
        return None
    kept = [state for stop in stops[min(len(stops) // 10 + 1, len(stops) - 1) :] for state in stop]
    changes = history.changes_within(kept[0].position, history.end)
    return History.of([*first, *kept], history.curve, changes, has_gap=True)


def _stops(history: History) -> list[list[ExperimentState]]:
    """The checkpoints in groups: the first alone, then each that training made, with the edits that follow it."""
    first, second, *rest = history.checkpoints
    stops = [[first], [second]]
    for state in rest:
        if state.edited:
            stops[-1].append(state)
        else:
            stops.append([state])
    return stops
