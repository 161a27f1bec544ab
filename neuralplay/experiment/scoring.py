"""The rows that training adds to the curve.

Each epoch adds one. An epoch of many large pictures takes seconds, so it also adds some on its way. Scoring every
picture that often would take longer than training, so those are scored on a sample, which is another one each time.
Even a sample takes several frames of the window, so such a row is a Tally, which can be worked out between batches.
"""

from math import ceil

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.batches import Position
from neuralplay.experiment.metrics import CURVE_COLUMNS, EPOCH, SCORE_COLUMNS, Scores
from neuralplay.experiment.state import ExperimentState, Rows
from neuralplay.experiment.tally import Tally

SLOW_SCORING = 0.02  # seconds, past which the window must not wait for all the rows to be scored
LONG_EPOCH_ROWS = 10_000
FIRST_EPOCH_POINTS = 30  # the loss falls fastest then
LATER_EPOCH_POINTS = 10
SAMPLE_ROWS = 1000  # of each split, within an epoch
TRAIN_SAMPLE_ROWS = 5000  # at the end of a long epoch. The test and the validation rows all count there.


def has_long_epochs(state: ExperimentState) -> bool:
    return state.data.table.heading.has_large_pictures and state.data.train_count >= LONG_EPOCH_ROWS


def scoring_seconds(state: ExperimentState) -> float:
    """A guess at how long its exact scores take."""
    return state.network.cost * sum(len(rows) for rows in state.data.split)


def is_slow_to_score(state: ExperimentState) -> bool:
    return has_long_epochs(state) or scoring_seconds(state) > SLOW_SCORING


def is_tallied(state: ExperimentState) -> bool:
    """Whether each row of its curve is a Tally. If not, those of a whole chunk are scored at once."""
    return state.data.table.heading.has_large_pictures and is_slow_to_score(state)


def next_point(state: ExperimentState) -> Position:
    """Where the curve is next due a row."""
    epoch, row = state.position
    if not has_long_epochs(state):
        return Position(epoch + 1)
    rows = state.data.train_count
    points = FIRST_EPOCH_POINTS if epoch == 0 else LATER_EPOCH_POINTS
    passed = row * points // rows
    if passed + 1 == points:
        return Position(epoch + 1)
    return Position(epoch, ceil((passed + 1) * rows / points))


def epoch_rows(before: ExperimentState, params: Array) -> Array:
    """Those of one chunk of training. `params`, (epochs, parameters), are those at the end of each of its epochs."""
    curve = np.empty((len(params), CURVE_COLUMNS))
    if len(params):
        curve[:, EPOCH] = before.position.epoch + 1 + np.arange(len(params))
        curve[:, SCORE_COLUMNS] = before.score(params)
    return curve


def curve_tally(state: ExperimentState) -> Tally:
    """The row for a state that training has come to."""
    if not has_long_epochs(state):
        return exact_tally(state)
    if state.position.row > 0 or state.position == Position():
        return sampled_tally(state)
    train = _sample(state, state.rows("train"), TRAIN_SAMPLE_ROWS)
    return Tally.of(state, train, state.rows("test"), state.rows("validation"))


def exact_tally(state: ExperimentState) -> Tally:
    return Tally.of(state, state.rows("train"), state.rows("test"), state.rows("validation"))


def sampled_tally(state: ExperimentState) -> Tally:
    train = _sample(state, state.rows("train"), SAMPLE_ROWS)
    test = _sample(state, state.rows("test"), SAMPLE_ROWS)
    validation = _sample(state, state.rows("validation"), SAMPLE_ROWS)
    return Tally.of(state, train, test, validation)


def sampled_scores(state: ExperimentState) -> Array:
    """Nearly the state's Scores, and soon."""
    return sampled_tally(state).advanced().scores


def quick_scores(state: ExperimentState) -> Scores:
    """They are exact, unless that would be slow."""
    return Scores.of(sampled_scores(state)) if is_slow_to_score(state) else state.scores


def _sample(state: ExperimentState, rows: Rows, most: int) -> Rows:
    count = len(rows.X)
    chosen = np.random.default_rng(state.position).choice(count, min(count, most), replace=False)
    return rows.at(chosen)


def epochs_done(state: ExperimentState) -> tuple[int, int]:
    """The epochs that are done and, of a long one, its whole tenths too."""
    epoch, row = state.position
    tenths = 10 * row // state.data.train_count if has_long_epochs(state) else 0
    return epoch, tenths


def format_epoch(state: ExperimentState) -> str:
    epoch, tenths = epochs_done(state)
    return f"{epoch:,}.{tenths}" if has_long_epochs(state) else f"{epoch:,}"
