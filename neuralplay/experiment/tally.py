"""Scoring many rows a slice at a time, so that other work can come in between."""

from dataclasses import dataclass, field, replace
from math import inf
from time import perf_counter
from typing import NamedTuple, Self

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.backprop import Trace
from neuralplay.core.blas import BLAS_THREADS
from neuralplay.core.network import FEWEST_ROWS
from neuralplay.experiment.state import ExperimentState, Rows

SLICE_SECONDS = 0.001
TRAIN, TEST, VALIDATION = range(3)
LOSS, RIGHT = range(2)


class Slice(NamedTuple):
    split: int
    rows: slice


@dataclass(frozen=True, eq=False)
class Tally:
    """A state's scores, part of the way through. Its slices are fixed, so pauses never change the result."""

    state: ExperimentState
    splits: tuple[Rows, Rows, Rows]
    left: tuple[Slice, ...]
    sums: Array  # for each split, the loss and the right answers of the rows so far
    # The pass is made once for each size of slice, since new buffers would take longer than the scoring.
    traces: dict[int, Trace] = field(default_factory=dict)

    @classmethod
    def of(cls, state: ExperimentState, train: Rows, test: Rows, validation: Rows) -> Self:
        passes = max(1, int(SLICE_SECONDS / (FEWEST_ROWS * state.network.cost)))
        size = min(passes * FEWEST_ROWS, state.network.rows_that_fit)
        splits = train, test, validation
        slices = []
        for split, rows in enumerate(splits):
            slices += [Slice(split, slice(first, first + size)) for first in range(0, len(rows.X), size)]
        return cls(state, splits, tuple(slices), np.zeros((len(splits), 2)))

    @property
    def is_done(self) -> bool:
        return not self.left

    @property
    def is_exact(self) -> bool:
        """Whether it is of every row, and not of a sample."""
        return all(len(ours.X) == len(whole) for ours, whole in zip(self.splits, self.state.data.split, strict=True))

    def advanced(self, seconds: float = inf) -> Self:
        """With at least one more slice scored, and as many as fit in the time."""
        with np.errstate(all="ignore"), BLAS_THREADS.fixed_at(1):
            return self._advanced(seconds)

    def _advanced(self, seconds: float) -> Self:
        deadline = perf_counter() + seconds
        sums = self.sums.copy()
        scored = 0
        for split, some in self.left:
            began = perf_counter()
            rows = self.splits[split].at(some)
            loss, accuracy = self._score(rows)
            sums[split, LOSS] += loss * len(rows.X)
            sums[split, RIGHT] += np.round(accuracy * len(rows.X))
            scored += 1
            ended = perf_counter()
            if ended + (ended - began) > deadline:
                break
        if scored == len(self.left):
            self.traces.clear()
        return replace(self, left=self.left[scored:], sums=sums)

    def _score(self, rows: Rows) -> tuple[Array, Array]:
        network = self.state.network
        count = len(rows.X)
        if count not in self.traces:
            self.traces[count] = Trace(network.layout, network.params, count)
        output = network.evaluated(self.traces[count], rows.X).output
        return self.state.score_outputs(output.z.astype(float), output.a.astype(float), rows)

    @property
    def scores(self) -> Array:
        """In the order of Scores, once it is done. A split without rows has NaN."""
        counts = np.array([len(rows.X) or np.nan for rows in self.splits])
        loss = self.sums[:, LOSS] / counts
        accuracy = self.sums[:, RIGHT] / counts
        return np.array(
            [loss[TRAIN], loss[TEST], accuracy[TRAIN], accuracy[TEST], loss[VALIDATION], accuracy[VALIDATION]]
        )
