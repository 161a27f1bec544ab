"""The whole experiment, as one value that never changes."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Self

import msgspec
import numpy as np
from msgspec import Meta

from neuralplay.core.arrays import Array
from neuralplay.core.batches import Position
from neuralplay.core.network import Network
from neuralplay.data.settings import DataSettings
from neuralplay.data.splitting import merged_draws
from neuralplay.experiment.coursework import Coursework
from neuralplay.experiment.history import History
from neuralplay.experiment.metrics import EPOCH, SCORE_COLUMNS, Scores, best_epoch
from neuralplay.experiment.saved_view import SavedView
from neuralplay.experiment.scoring import epochs_done, is_slow_to_score
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stop import Stop
from neuralplay.validation import Settings

MAX_PANELS = 4
MAX_PINS = 5
MAX_TRAIL_POINTS = 200  # of one pin
MAX_TRAIL_BYTES = 2 * 2**20


class Look(Settings, frozen=True):
    """How a set-up wants to be shown."""

    hidden_controls: tuple[str, ...] = msgspec.field(default=(), name="hidden")
    panels: Annotated[tuple[str, ...], Meta(max_length=MAX_PANELS)] = ()  # if any, they alone share the space
    test_points: bool = False
    hard_edge: bool = False


@dataclass(frozen=True, eq=False)
class Pin:
    """A run that stays in sight, to compare the next one with."""

    state: ExperimentState
    curve: Array
    trail: Array  # (points, parameters): the way that they came. It has no points if that is not known.
    trail_epochs: tuple[float, ...] = ()  # one for each of those points, if they are known


@dataclass(frozen=True, eq=False)
class Project:
    """The present state of an experiment, its past, and what is saved along with them."""

    now: ExperimentState  # the history's last checkpoint, unless the project has been rewound
    history: History
    stop: Stop = field(default_factory=Stop)
    look: Look = field(default_factory=Look)
    pins: tuple[Pin, ...] = ()
    work: Coursework | None = None  # while it is a step of a lesson
    view: SavedView | None = None  # as its file had it. An open window has its own, which is no part of undo.
    example: str = ""  # the name of the one that it began as, if that has a published figure
    identity: object = field(default_factory=object)  # shared by all its edits, so that each knows its file
    run: object = field(default_factory=object)  # new whenever training is begun again

    @classmethod
    def starting_at(cls, state: ExperimentState) -> Self:
        return cls(state, History.of([state]))

    @property
    def network(self) -> Network:
        return self.now.network

    @property
    def scores(self) -> Scores:
        return self.now.scores

    @property
    def known_scores(self) -> Scores:
        """Those that can be had at once. On large data they are the curve's, and NaN where it has no row."""
        if not is_slow_to_score(self.now):
            return self.scores
        curve = self.history.curve
        rows = curve[curve[:, EPOCH] == self.now.epoch]
        if len(rows) == 0 or self.now.edited or self.now.position.row > 0:
            return Scores()
        return Scores.of(rows[0, SCORE_COLUMNS])

    @property
    def trained_on(self) -> tuple[DataSettings, ...]:
        """Every draw of the data whose training rows have trained the present weights."""
        draws = list(self.now.data.trained_on)
        last = self.history.settings_before(self.now.position)
        if last and last.data.is_split:
            draws.append(last.data.settings)
        return merged_draws(*draws)

    @property
    def best_epoch(self) -> int | None:
        """The one with the lowest validation loss since the last edit, if there are validation rows."""
        return best_epoch(self.history.curve_since_edit(self.history.checkpoints[-1]))

    @property
    def has_met_stop(self) -> bool:
        """Whether the stop rule leaves no training to do."""
        if not self.stop.goes_back:
            present_row = np.array([[self.now.position.epoch, *self.known_scores]])
            return bool(self.stop.met(present_row)[0])
        meets_stop = self.stop.met(self.history.curve_since_edit(self.now))
        best = self.best_epoch
        return best is not None and bool(meets_stop[-1]) and self.now.position >= Position(best)

    def __repr__(self) -> str:
        return f"<Project {self.now.data.title} at epoch {self.now.position.epoch}: {self.network!r}>"

    def edited(self, state: ExperimentState) -> Self:
        """With `now` changed by hand. If it was in the past, a new future starts here."""
        state = replace(state.sharing(self.now), edited=True)
        if state.position == Position():
            state = replace(state, initial_params=state.network.params)
            return replace(self, now=state, history=History.of([state]))
        past = self.history.ending_at(self.now)
        history = past.with_edit(state)
        return replace(self, now=history.checkpoints[-1], history=history)

    def begun_again(self, state: ExperimentState) -> Self:
        """With another run in place of this one. The state is at epoch 0."""
        return replace(self.edited(state), run=object())

    def continues(self, earlier: "Project") -> bool:
        """Whether it still holds the work that an earlier project held, but for part of an epoch, or a tenth of a long one."""
        same_run = self.identity is earlier.identity and self.run is earlier.run
        return same_run and epochs_done(self.history.checkpoints[-1]) >= epochs_done(earlier.history.checkpoints[-1])
