"""Runs that differ only in seed, trained together on the core's run axis and measured as they go."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neuralplay.core.arrays import Array, Mask
from neuralplay.core.batches import Position
from neuralplay.core.chunks import Training
from neuralplay.core.settings import MAX_VALUE
from neuralplay.core.training import TrainState
from neuralplay.data.dataset import SPLIT_NAMES
from neuralplay.experiment.edits.weights import reseeded
from neuralplay.experiment.project import Project, Stop
from neuralplay.experiment.state import ExperimentState

ENSEMBLE_NUMBERS = 2**20  # that one ensemble may hold
SHOWN = 8  # runs of each variant whose weights are kept, to draw
SCREENED = 24
# What is known of each run. NaN is a figure that it does not have, or not yet.
FIGURES = (
    "epochs", "diverged", "epochs_to_succeed", "corrections", "train_loss", "test_loss", "train_accuracy",
    "test_accuracy", "weight_size", "zero_weights",
)  # fmt: skip


@dataclass(eq=False)
class Variant:
    options: dict[str, str]
    project: Project  # at epoch 0
    figures: dict[str, Array]  # each (runs,)
    curves: Array  # (marks, runs, 2): the training and the test loss
    shown: dict[int, ExperimentState]

    @property
    def goal(self) -> Stop:
        """What counts as success: the stop rule, or else every row right, or nine tenths of the variance explained."""
        now = self.project.now
        if self.project.stop.when == "loss":
            return self.project.stop
        if now.data.table.is_regression:
            return Stop("loss", loss=float(f"{0.1 * now.task.T.var(axis=0).sum() / 2:.2g}"))
        return Stop("accuracy")


class Ensemble:
    def __init__(self, variant: Variant, seeds: range, sampled_epochs: np.typing.NDArray[np.int64]) -> None:
        self._variant, self._seeds, self._sampled_epochs, self._goal = (
            variant,
            seeds,
            sampled_epochs.tolist(),
            variant.goal,
        )
        states = [reseeded(variant.project.now, seed) for seed in seeds]
        self._first, self._shown = states[0], dict(zip(range(seeds.start, SHOWN), states, strict=False))
        self.numbers = len(seeds) * numbers_per_run(self._first)
        # For the training rows and the test rows: inputs, targets and right answers, each with a run axis.
        self._parts = [
            [_stacked(arrays) for arrays in zip(*(each.rows(part) for each in states), strict=True)]
            for part in SPLIT_NAMES
        ]
        task = self._first.task._replace(X=self._parts[0][0], T=self._parts[0][1], seeds=np.array(seeds))
        network = self._first.network.with_params(np.stack([each.network.params for each in states]))
        self.training = Training(task, TrainState.fresh(network, task.learning.optimizer, Position()))
        self._figures = {name: values[seeds.start : seeds.stop] for name, values in variant.figures.items()}
        self._figures["diverged"][:], self._corrections = 0, np.zeros(len(seeds))
        self._watch(np.array([0]), network.params[None], np.zeros((1, len(seeds))))

    def advance(self) -> None:
        """One chunk: to the next mark at most, and short enough for the window to stay live."""
        position, size = (
            self.training.train_state.position,
            self._first.learning.batch_size(self._first.data.train_count),
        )
        batches = max(1, int(0.005 / (self._first.network.cost * (size + 10) * len(self._seeds))))
        next_sample = Position(
            next(next_sample for next_sample in self._sampled_epochs if next_sample > position.epoch)
        )
        params, losses = self.training.advance(
            min(next_sample, position.after(batches, size, self._first.data.train_count))
        )
        if len(params):
            self._watch(position.epoch + 1 + np.arange(len(params)), params, losses)

    def _watch(self, epochs: np.typing.NDArray[np.int64], params: Array, losses: Array) -> None:
        """Take note of some epochs' parameters, (epochs, runs, parameters), and losses, (epochs, runs)."""
        figures, first = self._figures, self._first
        sound = (np.abs(params).max(axis=-1) <= MAX_VALUE) & (figures["diverged"] == 0)
        figures["diverged"][:] = ~sound.all(axis=0)
        corrections = self._corrections + np.round(losses * first.data.train_count).cumsum(axis=0)
        self._corrections = corrections[-1]
        pending = np.isnan(figures["epochs_to_succeed"]) & sound[0]
        if first.data.train_count > SCREENED:  # a few rows are enough to rule most runs out
            pending[pending] = self._may_succeed(params, pending, SCREENED).any(axis=0)
        met = sound[:, pending] & self._may_succeed(params, pending, first.data.train_count)
        done, when = np.flatnonzero(pending)[met.any(axis=0)], met.argmax(axis=0)[met.any(axis=0)]
        figures["epochs_to_succeed"][done] = epochs[when]
        if first.learning.loss == "perceptron":
            figures["corrections"][done] = corrections[when, done]
        if epochs[-1] in self._sampled_epochs:
            self._measure(int(epochs[-1]), np.where(figures["diverged"][:, None] > 0, np.nan, params[-1]))

    def _may_succeed(self, params: Array, runs: Mask, rows: int) -> Mask:
        """For each epoch and each of these runs, whether its first rows allow success."""
        loss, accuracy = self._first.score_rows(params[:, runs], *(each[runs, :rows] for each in self._parts[0]))
        return (
            loss * (rows / self._first.data.train_count) <= self._goal.loss
            if self._goal.when == "loss"
            else accuracy >= 1
        )

    def _measure(self, epoch: int, params: Array) -> None:
        figures, first, lost = self._figures, self._first, np.isnan(params[:, 0])
        figures["epochs"][:] = epoch
        for part, name in enumerate(("train", "test")):
            scores = np.where(lost, np.nan, first.score_rows(params, *self._parts[part]))
            figures[f"{name}_loss"][:], figures[f"{name}_accuracy"][:] = scores
            self._variant.curves[self._sampled_epochs.index(epoch), self._seeds.start : self._seeds.stop, part] = (
                scores[0]
            )
        weights = params[:, first.network.layout.is_weight]
        figures["weight_size"][:] = np.sqrt(np.square(weights).mean(axis=1))
        figures["zero_weights"][:] = np.where(lost, np.nan, (weights == 0).sum(axis=1))
        for (seed, state), own, is_lost in zip(self._shown.items(), params, lost, strict=False):
            if not is_lost and own.size * SHOWN <= ENSEMBLE_NUMBERS // 8 and self.numbers <= ENSEMBLE_NUMBERS:
                self._variant.shown[seed] = state.trained_to(
                    replace(state.train_state, network=state.network.with_params(own.copy()))
                )


def _stacked(arrays: Sequence[Any]) -> Any:
    """With a run axis. A table so large that each run is an ensemble of its own is not copied."""
    return arrays[0][np.newaxis] if len(arrays) == 1 else np.stack(arrays)


def numbers_per_run(state: ExperimentState) -> int:
    network, rows = state.network, len(state.data.values)
    widest = max(state.learning.batch_size(state.data.train_count), min(rows, 64))
    return (
        2 * rows * (network.inputs + network.output.neurons) + 6 * network.params.size + 2 * widest * sum(network.sizes)
    )
