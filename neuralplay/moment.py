"""One instant of an experiment: everything that decides what the next batch will do."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from neuralplay.core.losses import LOSSES
from neuralplay.core.network import Network
from neuralplay.core.schedule import Position
from neuralplay.core.settings import Array, Learning, Mask
from neuralplay.core.training import Snapshot, Task
from neuralplay.data.dataset import Dataset


class Scores(NamedTuple):
    """NaN stands for a figure that does not exist, such as the accuracy of a regression."""

    train_loss: float
    test_loss: float
    train_accuracy: float
    test_accuracy: float


@dataclass(frozen=True, eq=False)
class Moment:
    data: Dataset
    learning: Learning
    snapshot: Snapshot
    # These three have a value for each parameter.
    origin: Array  # what it was when training began
    frozen: Mask  # whether training leaves it alone
    cut: Array  # if it is cut, and so held at 0, the value that restoring gives back; otherwise NaN
    edited: bool = True  # whether a person made this moment, and not training

    @classmethod
    def first(cls, data: Dataset, learning: Learning, network: Network) -> Self:
        snapshot, size = Snapshot.fresh(network, learning.optimizer, Position()), network.params.size
        return cls(
            data, learning, snapshot, network.params, np.zeros(size, dtype=bool), np.full(size, np.nan)
        )

    @property
    def network(self) -> Network:
        return self.snapshot.network

    @property
    def position(self) -> Position:
        return self.snapshot.position

    @property
    def is_cut(self) -> Mask:
        return ~np.isnan(self.cut)

    @property
    def task(self) -> Task:
        T = self.data.part_targets(self.network.output)[0]
        return Task(self.data.train.X, T, self.learning, self.frozen | self.is_cut, self.learning.seed)

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it adds to a history. Training shares all but the snapshot."""
        return 2000 + self.origin.nbytes * (1 + len(self.snapshot.memory) + 3 * self.edited)

    def trained_to(self, snapshot: Snapshot) -> Self:
        return replace(self, snapshot=snapshot, edited=False)

    def after(self, batches: int) -> Position:
        rows = len(self.data.train.rows)
        return self.position.after(batches, self.learning.batch_size(rows), rows)

    @cached_property
    def scores(self) -> Scores:
        return Scores(*self.score(self.network.params).tolist())

    def score(self, params: Array) -> Array:
        """The Scores, (..., 4), that these parameters, (..., parameters), would get."""
        network, loss = self.network.with_params(params), LOSSES[self.learning.loss]
        scores, output = np.full((*params.shape[:-1], 4), np.nan), network.output
        with np.errstate(all="ignore"):
            for column, part in enumerate(self.data.parts):
                if len(part.rows):
                    (z, a), t = network.outputs(part.X), self.data.part_targets(output)[column].T
                    if output.activation in loss.outputs:
                        scores[..., column] = loss.of_rows(z, t, output).mean(axis=-1)
                    if not self.data.table.is_regression:
                        scores[..., column + 2] = self.data.right(output, z, a, t).mean(axis=-1)
        return scores
