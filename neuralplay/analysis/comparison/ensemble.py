"""Runs that differ only in seed, trained together on the core's run axis and measured as they go."""

from collections.abc import Generator, Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from neuralplay.analysis.comparison.stopping import Stopping
from neuralplay.analysis.comparison.variants import Variant
from neuralplay.analysis.slices import slices
from neuralplay.core.arrays import Array, Indices, Mask
from neuralplay.core.batches import Position
from neuralplay.core.chunks import Training
from neuralplay.core.losses import LOSSES
from neuralplay.core.settings import MAX_VALUE
from neuralplay.core.training import TrainState
from neuralplay.data.splitting import SplitName
from neuralplay.experiment.metrics import Scores
from neuralplay.experiment.scoring import curve_tally, has_long_epochs
from neuralplay.experiment.state import ExperimentState, Rows

SCREENING_ROWS = 24  # enough to rule most runs out, before all the rows are scored
PICTURE_SCREENING = (SCREENING_ROWS, 200, 1600)  # pictures take longer, so more are tried before all of them
SAMPLE_PICTURES = 1000  # of each split, on which a run is scored until its end
CHUNK_SECONDS = 0.005
OVERHEAD_ROWS = 10  # a batch takes as long as if it had this many more rows
SPLITS: tuple[SplitName, ...] = ("train", "test", "validation")

# What is known of each run. NaN is a figure that it does not have, or not yet.
FIGURES = (
    "epochs",  # that trained the weights which the other figures are of
    "diverged",
    "epochs_to_succeed",
    "corrections",  # that the perceptron rule made until then
    "train_loss",
    "test_loss",
    "train_accuracy",
    "test_accuracy",
    "weight_size",  # the root mean square
    "zero_weights",
    "validation_loss",
    "validation_accuracy",
    "best_epoch",  # the one with the lowest validation loss, under a stop on validation
)

EpochNumbers = NDArray[np.int64]
T = TypeVar("T")
Steps = Generator[None, None, T]  # work that can rest at each `yield`, and that ends with a result


class Logbook(NamedTuple):
    """Where an ensemble writes what it finds. The arrays are views of those of the whole comparison."""

    figures: dict[str, Array]  # each (runs,)
    sampled_epochs: list[int]  # at which the runs are scored
    curves: Array  # (runs, splits, sampled epochs): the losses
    shown_runs: int  # how many of the variant's first runs leave their parameters, to be drawn


class Ensemble:
    """Some runs of one variant."""

    def __init__(self, variant: Variant, states: list[ExperimentState], logbook: Logbook) -> None:
        """There is a state for each run, at epoch 0."""
        self._variant = variant
        self._logbook = logbook
        # The logbook gets these only once they are all of one epoch, since it may be read at any `yield`.
        self._figures = {name: values.copy() for name, values in logbook.figures.items()}
        self.seeds = [state.learning.seed for state in states]
        self.numbers = len(states) * variant.numbers_per_run
        self._first = states[0]  # it stands for all in what they share: the shape, the settings, the number of rows
        self._rows = {split: _stacked_rows([state.rows(split) for state in states]) for split in SPLITS}

        train_rows = self._rows["train"]
        task = self._first.task._replace(X=train_rows.X, T=train_rows.T, seeds=np.array(self.seeds))
        params = np.stack([state.network.params for state in states])
        network = self._first.network.with_params(params)
        self._training = Training(task, TrainState.fresh(network, task.learning.optimizer, Position()))
        self._stopping = Stopping(variant.stop, params)

        self._figures["diverged"][:] = 0
        self._corrections = np.zeros(len(states))  # so far
        self._latest_params = params  # NaN for a run that has diverged
        self._has_large_pictures = self._first.data.table.heading.has_large_pictures
        self._epoch = 0  # that those parameters are of
        self._steps = self._run(params)
        self.is_done = False

    @property
    def epochs_trained(self) -> float:
        """With the fraction of the one that is under way."""
        return self._first.trained_to(self._training.train_state).epoch

    @property
    def _is_trained(self) -> bool:
        has_ended = self._stopping.has_stopped | (self._figures["diverged"] > 0)
        ends_early = self._stopping.has_stopped.any() and has_ended.all()
        return bool(ends_early) or self._epoch >= self._logbook.sampled_epochs[-1]

    def advance(self) -> None:
        """Do a little more: train a chunk, or score some pictures."""
        try:
            next(self._steps)
        except StopIteration:
            self.is_done = True

    def measure(self) -> None:
        """Bring the figures up to the end of the latest epoch, at once."""
        for _step in self._measure():
            pass

    def _run(self, params: Array) -> Iterator[None]:
        yield from self._record(epochs=np.array([0]), params=params[np.newaxis], losses=np.zeros((1, len(params))))
        while not self._is_trained:
            yield
            yield from self._train_chunk()

    def _train_chunk(self) -> Steps[None]:
        """Train one chunk: to the next sampled epoch at most, and short enough for the window to stay live."""
        first = self._first
        position = self._training.train_state.position
        batch_seconds = first.network.cost * (first.batch_size + OVERHEAD_ROWS) * len(self.seeds)
        batches = max(1, int(CHUNK_SECONDS / batch_seconds))
        affordable = position.after(batches, first.batch_size, first.data.train_count)
        next_sampled = next(epoch for epoch in self._logbook.sampled_epochs if epoch > position.epoch)
        params, losses = self._training.advance(min(Position(next_sampled), affordable))
        if len(params):
            epochs = position.epoch + 1 + np.arange(len(params))
            after_stops = yield from self._after_stops(epochs, params)
            yield from self._record(epochs, after_stops, losses)

    def _after_stops(self, epochs: EpochNumbers, params: Array) -> Steps[Array]:
        """Apply the stop rule. In the parameters that this gives back, a run stands still once it has stopped."""
        if self._variant.stop.when == "never":
            return params
        stopping = self._stopping
        losses, accuracies = yield from self._scores_to_stop_by(params)
        has_diverged = self._figures["diverged"] > 0
        after_stops = params.copy()
        for index, epoch in enumerate(epochs.tolist()):
            has_diverged |= ~_is_within_limits(params[index])
            stopping.follow(epoch, params[index], losses[index], accuracies[index], has_diverged)
            after_stops[index, stopping.has_stopped] = stopping.final_params[stopping.has_stopped]
        return after_stops

    def _scores_to_stop_by(self, params: Array) -> Steps[tuple[Array, Array]]:
        """The same that a run alone goes by, which after a long epoch are those of a sample of the training rows."""
        first = self._first
        split = self._stopping.split
        if split != "train" or not has_long_epochs(first):
            return (yield from self._score(params, self._rows[split]))
        # With long epochs, an ensemble has one run, and a chunk ends one epoch at most.
        alone = first.trained_to(self._training.train_state).with_params(params[0, 0])
        scores = Scores.of(curve_tally(alone).advanced().scores)
        return np.array([[scores.train_loss]]), np.array([[scores.train_accuracy]])

    def _score(self, params: Array, rows: Rows) -> Steps[tuple[Array, Array]]:
        """The loss and the accuracy. Large pictures are scored a few at a time."""
        count = rows.T.shape[-2]
        if not self._has_large_pictures or rows.X.size == 0:
            return self._first.score_rows(params, rows)
        losses, accuracies = np.zeros((2, *params.shape[:-1]))
        for some in slices(self._first.network, count):
            loss, accuracy = self._first.score_rows(params, _some_of(rows, some))
            losses += loss * (some.stop - some.start)
            accuracies += np.round(accuracy * (some.stop - some.start))
            yield
        return losses / count, accuracies / count

    def _record(self, epochs: EpochNumbers, params: Array, losses: Array) -> Steps[None]:
        """Take note of some epochs' parameters, (epochs, runs, parameters), and losses, (epochs, runs)."""
        diverged = self._figures["diverged"]
        is_sound = _is_within_limits(params) & (diverged == 0)  # (epochs, runs)
        diverged[:] = ~is_sound.all(axis=0)

        mistakes = np.round(losses * self._first.data.train_count)  # if the loss counts them
        corrections = self._corrections + mistakes.cumsum(axis=0)
        self._corrections = corrections[-1]

        self._latest_params = np.where(diverged[:, None] > 0, np.nan, params[-1])
        self._epoch = int(epochs[-1])
        yield from self._record_successes(epochs, params, is_sound, corrections)
        if self._epoch in self._logbook.sampled_epochs or self._is_trained:
            yield from self._measure()

    def _record_successes(self, epochs: EpochNumbers, params: Array, is_sound: Mask, corrections: Array) -> Steps[None]:
        """Find the runs that succeed for the first time. `is_sound` and `corrections` are (epochs, runs)."""
        figures = self._figures
        rows = self._rows[self._variant.success.split].T.shape[-2]
        is_pending = np.isnan(figures["epochs_to_succeed"]) & is_sound[0]
        pending = np.flatnonzero(is_pending)
        for count in PICTURE_SCREENING if self._has_large_pictures else [SCREENING_ROWS]:
            if count < rows:
                passes_screening = yield from self._may_succeed(params, pending, count)
                pending = pending[passes_screening.any(axis=0)]

        is_success = yield from self._may_succeed(params, pending, rows)  # (epochs, pending)
        is_success &= is_sound[:, pending]
        succeeds = is_success.any(axis=0)
        runs = pending[succeeds]
        first_time = is_success.argmax(axis=0)[succeeds]
        figures["epochs_to_succeed"][runs] = epochs[first_time]
        if LOSSES[self._first.learning.loss].counts_mistakes:
            figures["corrections"][runs] = corrections[first_time, runs]

        # A run that goes back to its best epoch gives up what it reached after that.
        came_too_late = self._stopping.has_stopped & (figures["epochs_to_succeed"] > self._stopping.final_epoch)
        figures["epochs_to_succeed"][came_too_late] = np.nan
        figures["corrections"][came_too_late] = np.nan

    def _may_succeed(self, params: Array, runs: Indices, count: int) -> Steps[Mask]:
        """For each epoch and each of these runs, whether the first `count` rows that are judged allow success."""
        success = self._variant.success
        judged = self._rows[success.split]
        rows = judged.T.shape[-2]
        first_rows = judged.at((runs, slice(count)))
        loss, accuracy = yield from self._score(params[:, runs], first_rows)
        if success.measure == "loss":
            least_loss = loss * (count / rows)  # if all the other rows had none
            return np.asarray(least_loss <= success.value)
        most_right = np.round(accuracy * count) + (rows - count)  # if all the other rows were right
        return np.asarray(most_right / rows >= success.value)

    def _measure(self) -> Steps[None]:
        """Score each run as it was at the end of the latest epoch."""
        params = self._latest_params
        figures = self._figures
        stopping = self._stopping
        has_diverged = np.isnan(params[:, 0])
        figures["epochs"][:] = np.where(stopping.has_stopped, stopping.final_epoch, self._epoch)
        if self._variant.stop.goes_back:
            figures["best_epoch"][:] = np.where(has_diverged, np.nan, stopping.final_epoch)

        point = int(np.searchsorted(self._logbook.sampled_epochs, self._epoch))
        points = slice(point, None if self._is_trained else point + 1)  # runs that have stopped stay level to the end
        for index, split in enumerate(SPLITS):
            loss, accuracy = yield from self._score(params, self._rows_to_measure(split))
            figures[f"{split}_loss"][:] = np.where(has_diverged, np.nan, loss)
            figures[f"{split}_accuracy"][:] = np.where(has_diverged, np.nan, accuracy)
            self._logbook.curves[:, index, points] = figures[f"{split}_loss"][:, None]

        weights = params[:, self._first.network.layout.is_weight]
        figures["weight_size"][:] = np.sqrt(np.square(weights).mean(axis=1))
        figures["zero_weights"][:] = np.where(has_diverged, np.nan, (weights == 0).sum(axis=1))
        for run, seed in enumerate(self.seeds):
            if seed < self._logbook.shown_runs and not has_diverged[run]:
                self._variant.shown[seed] = params[run].copy()
        for name, values in figures.items():
            self._logbook.figures[name][:] = values

    def _rows_to_measure(self, split: SplitName) -> Rows:
        """All of them, but for large pictures before the run's end."""
        rows = self._rows[split]
        count = rows.T.shape[-2]
        if self._is_trained or not self._has_large_pictures or count <= SAMPLE_PICTURES:
            return rows
        return _some_of(rows, slice(None, None, ceil(count / SAMPLE_PICTURES)))


def _some_of(rows: Rows, some: slice) -> Rows:
    """The same rows of every run."""
    return rows.at((slice(None), some))


def _is_within_limits(params: Array) -> Mask:
    """For (..., parameters), whether each network is sound, (...)."""
    return np.asarray(np.abs(params).max(axis=-1) <= MAX_VALUE)


def _stacked_rows(runs: Sequence[Rows]) -> Rows:
    """The rows of each run, on a leading axis of runs."""
    Xs, Ts, truths = zip(*runs, strict=True)
    return Rows(_stacked(Xs), _stacked(Ts), _stacked(truths))


def _stacked(arrays: Sequence[Any]) -> Any:
    if len(arrays) == 1:  # data so large that each run is an ensemble of its own is not copied, and may stay lazy
        return arrays[0][np.newaxis]
    return np.stack(arrays)
