"""The past of a run, in bounded memory: its scores by epoch, and checkpoints to replay from."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from typing import Self

import numpy as np

from neuralplay.core.schedule import Position
from neuralplay.core.settings import Array
from neuralplay.moment import Moment

MAX_BYTES = 96 * 2**20
MAX_CHECKPOINTS = 4096
MAX_CURVE = 4096
NO_CURVE = np.empty((0, 5))


@dataclass(frozen=True, eq=False)
class History:
    """Checkpoints are in order. Each edit is one, and comes right after the moment that it changed."""

    checkpoints: tuple[Moment, ...]
    curve: Array  # (epochs, 5): an epoch, then the Scores at its end
    nbytes: int

    @classmethod
    def of(cls, checkpoints: Sequence[Moment], curve: Array = NO_CURVE) -> Self:
        return cls(tuple(checkpoints), curve, sum(moment.nbytes for moment in checkpoints))

    def count_to(self, position: Position, edits: bool = True) -> int:
        """How many checkpoints lie at or before a position, with or without an edit made right there."""
        return bisect_right(self.checkpoints, (position, edits), key=lambda moment: (moment.position, moment.edited))

    def last_before(self, position: Position) -> Moment | None:
        count = bisect_left(self.checkpoints, position, key=lambda moment: moment.position)
        return self.checkpoints[count - 1] if count else None

    def last_change(self, now: Moment) -> int:
        """The epoch of the last edit before a moment."""
        earlier = self.checkpoints[: self.count_to(now.position)]
        return next((moment.position.epoch for moment in reversed(earlier) if moment.edited), 0)

    def edits(self) -> list[tuple[Moment, Moment]]:
        """Each edit, after the moment that it changed."""
        return [pair for pair in pairwise(self.checkpoints) if pair[1].edited]

    def trail(self, now: Moment, params: Sequence[int], most: int) -> tuple[Array, Array]:
        """Some epochs, and these parameters at each, from the part of the run where the shape is now's."""
        here, sizes = self.count_to(now.position), now.network.sizes
        edits = [i for i, moment in enumerate(self.checkpoints) if moment.edited]
        others = [i for i in edits if self.checkpoints[i].network.sizes != sizes]
        end = min((i for i in others if i >= here), default=len(self.checkpoints))
        last_other = max(
            (i for i in others if i < here), default=-1 if self.checkpoints[0].network.sizes == sizes else 0
        )
        start = 0 if last_other < 0 else min((i for i in edits if i > last_other), default=end)
        # Squaring favours the early checkpoints, where the weights move fastest.
        picks = np.unique(np.linspace(0, 1, most) ** 2 * (end - 1 - start) // 1).astype(int) + start
        moments = [self.checkpoints[i] for i in picks.tolist()] if start < end else [now]
        return np.array([moment.epoch for moment in moments]), np.array(
            [moment.network.params.take(params) for moment in moments]
        )

    def nbytes_beyond(self, other: "History | None") -> int:
        """The memory that this history holds and another does not share, or a little more."""
        own = self.curve.nbytes + 8 * len(self.checkpoints)
        if other is None:
            return own + self.nbytes
        # Two histories agree up to a point, and differ from there on.
        mine, theirs = self.checkpoints, other.checkpoints
        shared = bisect_right(range(min(len(mine), len(theirs))), False, key=lambda i: mine[i] is not theirs[i])
        return own + (sum(moment.nbytes for moment in mine[shared:]) if shared else self.nbytes)

    def ending_at(self, now: Moment) -> "History":
        """Without what came after `now`."""
        if now is self.checkpoints[-1]:
            return self
        kept = self.checkpoints[: self.count_to(now.position, edits=now.edited)]
        curve = self.curve[self.curve[:, 0] <= now.position.epoch]
        return self.of(kept if kept and kept[-1].position == now.position else (*kept, now), curve)

    def then(self, moment: Moment, scores: Array = NO_CURVE) -> "History":
        """With one more checkpoint, and the rows of the curve that lead to it."""
        kept, last, nbytes = self.checkpoints, self.checkpoints[-1], self.nbytes + moment.nbytes
        edited_again = last.edited and last.position == moment.position
        passed_through = last.position.row and not last.edited and not moment.edited and len(kept) > 1
        if edited_again or passed_through:
            kept, nbytes = kept[:-1], nbytes - last.nbytes
        curve = np.concatenate([self.curve, scores]) if len(scores) else self.curve
        if len(curve) > MAX_CURVE:
            curve = thin_curve(curve, MAX_CURVE // 8)
        if nbytes > MAX_BYTES or len(kept) >= MAX_CHECKPOINTS:
            return self.of(_thin((*kept, moment)), curve)
        return History((*kept, moment), curve, nbytes)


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


def _thin(checkpoints: Sequence[Moment]) -> Sequence[Moment]:
    """Halve the checkpoints that replay can do without. If that is not enough, forget the oldest.

    They are spaced evenly in √epoch, because the weights move fastest at the start.
    """
    buckets, end = len(checkpoints) // 2, checkpoints[-1].position.epoch + 1
    kept, taken = [checkpoints[0]], 0
    for moment, following in pairwise(checkpoints[1:]):
        bucket = isqrt(moment.position.epoch * buckets**2 // end)
        if moment.edited or following.edited or bucket > taken:
            kept.append(moment)
            taken = bucket
    kept.append(checkpoints[-1])
    newest_first = np.cumsum([moment.nbytes for moment in reversed(kept)])
    fit = min(int(np.searchsorted(newest_first, 0.8 * MAX_BYTES)), int(0.8 * MAX_CHECKPOINTS))
    return kept[-max(2, fit) :]
