"""The scores that the window shows, however long they take to work out.

A small problem is scored in each frame. A larger one shows the curve's last row while it trains, and is scored
by the worker at rest. A very large one gets an estimate first, and then its exact scores, in short jobs.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from neuralplay.experiment.history import History
from neuralplay.experiment.metrics import EPOCH, SCORE_COLUMNS, Scores
from neuralplay.experiment.project import Project
from neuralplay.experiment.scoring import exact_tally, has_long_epochs, is_slow_to_score, sampled_tally
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.tally import Tally

QUICK_SCORING = 1e-3  # seconds of scoring that the window does itself
JOB_SECONDS = 0.005  # for which an edit's frame, or Train, may have to wait


class ScoreReading(NamedTuple):
    scores: Scores
    is_estimate: bool = False


class Job(NamedTuple):
    work: Callable[[], Any]
    done: Callable[[Any], object]


class Scorekeeper:
    def __init__(self, scored: Callable[[], object], curve_advanced: Callable[[History, History], object]) -> None:
        """`scored` is called at each new reading. `curve_advanced` gets a history, and the same with less owed."""
        self._scored = scored
        self._curve_advanced = curve_advanced
        self._reading = ScoreReading(Scores())
        self._read_from: ExperimentState | None = None  # if the worker made that reading
        self._tally: Tally | None = None  # under way

    def reading(self, project: Project, is_training: bool) -> ScoreReading:
        now = project.now
        curve = project.history.curve
        if is_training and len(curve):
            is_up_to_date = curve[-1, EPOCH] == now.epoch and not now.edited
            if is_up_to_date or not _scores_quickly(now):
                return ScoreReading(Scores.of(curve[-1, SCORE_COLUMNS]), has_long_epochs(now))
        if _scores_quickly(now):
            return ScoreReading(now.scores)
        if is_slow_to_score(now) and not _score_alike(self._read_from, now):
            return self._reading._replace(is_estimate=True)
        return self._reading

    def hold(self, reading: ScoreReading) -> None:
        """What a frame has shown stands until there is something newer."""
        if reading.scores is not self._reading.scores:
            self._reading = reading
            self._read_from = None
            self._tally = None

    def forget(self) -> None:
        """For other data, of which the last reading says nothing."""
        self.hold(ScoreReading(Scores()))

    def next_job(self, project: Project) -> Job | None:
        """For the worker, while training rests."""
        now = project.now
        history = project.history
        if not _scores_quickly(now) and not _score_alike(self._read_from, now):
            return self._first_reading_job(now)
        if history.owed:
            return Job(partial(history.scored_for, JOB_SECONDS), partial(self._curve_advanced, history))
        if self.reading(project, is_training=False).is_estimate:
            return self._exact_job(now)
        return None

    def _first_reading_job(self, now: ExperimentState) -> Job:
        """An estimate that is under way is finished though the weights have moved on, so that a halting drag gets some."""
        if not is_slow_to_score(now):
            return Job(lambda: ScoreReading(now.scores), partial(self._take, now))
        tally = self._tally
        if tally and (not tally.is_exact or _score_alike(tally.state, now)):
            return Job(partial(tally.advanced, JOB_SECONDS), self._take_tally)
        return Job(lambda: sampled_tally(now).advanced(JOB_SECONDS), self._take_tally)

    def _exact_job(self, now: ExperimentState) -> Job:
        tally = self._tally
        if tally and _score_alike(tally.state, now):
            return Job(partial(tally.advanced, JOB_SECONDS), self._take_tally)
        return Job(lambda: exact_tally(now).advanced(JOB_SECONDS), self._take_tally)

    def _take_tally(self, tally: Tally) -> None:
        self._tally = tally
        if tally.is_done:
            self._take(tally.state, ScoreReading(Scores.of(tally.scores), is_estimate=not tally.is_exact))

    def _take(self, state: ExperimentState, reading: ScoreReading) -> None:
        self._reading = reading
        self._read_from = state
        self._tally = None
        self._scored()


def _scores_quickly(state: ExperimentState) -> bool:
    return state.network.cost * len(state.data.values) < QUICK_SCORING


def _score_alike(one: ExperimentState | None, other: ExperimentState) -> bool:
    """Many edits, such as of the learning rate, leave the scores as they were."""
    return (
        one is not None
        and one.network.params is other.network.params
        and one.network.layers == other.network.layers
        and one.data is other.data
        and one.learning.loss == other.learning.loss
    )
