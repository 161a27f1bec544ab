"""The curve of the loss against one weight, and the steps that go down it."""

from dataclasses import dataclass
from math import ceil, floor, isclose, nan
from typing import NamedTuple

import numpy as np

from neuralplay.analysis.samples import Samples, one_sample, training_samples
from neuralplay.analysis.slope import Slope, fewest_rows, least_seconds_per_point, losses_at, seconds_per_row, slope_of
from neuralplay.core.arrays import Array, Span
from neuralplay.experiment.edits import part_is_gone
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stepper import BatchSteps
from neuralplay.experiment.weight import Weight

POINTS = 121  # along the curve
FEWEST_POINTS = 17
LEAST_SECONDS = 0.02  # that a curve may take before it gives up points
REACH = 4  # how far the curve first runs on each side of the weight
FARTHEST_LANDING = 20  # a longer step does not widen the picture until it is taken
LONGEST_TRAIL = 60
QUICK_BATCH = 0.002  # seconds. Only for such a batch is training's own next update worked out.


class Subject(NamedTuple):
    """What a curve is of."""

    weight: Weight
    row: int | None  # the one sample, or None for the training data
    seconds: float  # that the curve may take. Too short a time takes fewer of the training rows.

    def samples(self, state: ExperimentState) -> Samples:
        if self.row is not None:
            return one_sample(state, self.row)
        affordable_rows = int(self.seconds / (POINTS * seconds_per_row(state.network)))
        return training_samples(state, max(fewest_rows(state.network), affordable_rows))

    def points(self, state: ExperimentState) -> int:
        """A network that is slow even on the fewest rows gets a coarser curve."""
        affordable = max(self.seconds, LEAST_SECONDS) / least_seconds_per_point(state.network)
        return int(np.clip(affordable, FEWEST_POINTS, POINTS))


@dataclass(frozen=True, eq=False)
class LossCurve:
    state: ExperimentState
    subject: Subject
    row_count: int  # over which the loss is the mean
    ws: Array
    losses: Array
    slope: Slope
    landing_loss: float
    next_in_training: float  # what training's next batch would make of the weight, or NaN
    trail: tuple[Slope, ...]  # where the steps downhill that led here began

    @property
    def landing(self) -> float:
        return self.slope.downhill(self.state.rate)

    @property
    def span(self) -> Span:
        return float(self.ws[0]), float(self.ws[-1])


def loss_curve(
    state: ExperimentState, subject: Subject, nudge: float, before: LossCurve | None, holds_still: bool = False
) -> LossCurve:
    """It goes on from the curve `before`, whose range of the weight only grows, and not at all if it `holds_still`."""
    samples = subject.samples(state)
    param = state.network.index(*subject.weight)
    slope = slope_of(state, samples, param, nudge)
    landing = slope.downhill(state.rate)

    if before and (before.subject.weight != subject.weight or not before.state.network.has_shape_of(state.network)):
        before = None
    span = before.span if before and holds_still else _span_around(slope.w, landing, before)
    same_curve = before if before and _has_same_curve(before, state, subject) else None
    ws = np.linspace(*span, subject.points(state))
    if same_curve and same_curve.span == span:
        losses = same_curve.losses
    else:
        losses = losses_at(state, samples, [param], ws[:, None])

    (landing_loss,) = losses_at(state, samples, [param], np.array([[landing]])).tolist()
    trail = _trail_to(slope.w, same_curve) if same_curve else ()
    next_in_training = _next_in_training(state, param)
    return LossCurve(state, subject, len(samples.X), ws, losses, slope, landing_loss, next_in_training, trail)


def step_downhill(project: Project, subject: Subject) -> Project:
    """Gradient descent on one weight alone: w ← w − α ∂E/∂w."""
    now = project.now
    is_row_gone = subject.row is not None and subject.row >= len(now.data.values)
    if is_row_gone or not subject.weight.is_in(now):
        raise part_is_gone()
    param = now.network.index(*subject.weight)
    slope = slope_of(now, subject.samples(now), param, nudge=1)
    return set_weight(project, param, slope.downhill(now.rate))


def _span_around(w: float, landing: float, before: LossCurve | None) -> Span:
    """From a whole number to a whole number, with the weight and its landing well inside."""
    landing = float(np.clip(landing, w - FARTHEST_LANDING, w + FARTHEST_LANDING))
    low = floor(min(w, landing) - 0.5)
    high = ceil(max(w, landing) + 0.5)
    first: float = round(w) - REACH
    last: float = round(w) + REACH
    if before:
        old_first, old_last = before.span
        is_far_too_wide = old_last - old_first > 2 * (high - low + 2 * REACH)
        if before.trail or not is_far_too_wide:
            first, last = before.span
    return float(min(first, low)), float(max(last, high))


def _has_same_curve(before: LossCurve, state: ExperimentState, subject: Subject) -> bool:
    """Whether nothing has changed that the curve depends on. The weight itself only moves along it."""
    earlier = before.state
    changed = np.flatnonzero(earlier.network.params != state.network.params)
    return (
        before.subject == subject
        and earlier.data is state.data
        and earlier.learning.loss == state.learning.loss
        and earlier.network.layers == state.network.layers
        and set(changed[:2].tolist()) <= {state.network.index(*subject.weight)}
    )


def _trail_to(w: float, before: LossCurve) -> tuple[Slope, ...]:
    """A step downhill adds to the trail, and Undo takes from it. Any other move ends it."""
    if w == before.slope.w:
        return before.trail
    stored_landing = before.state.network.params.dtype.type(before.landing)  # float32 rounds it
    if isclose(w, stored_landing, rel_tol=1e-9):
        return (*before.trail, before.slope)[-LONGEST_TRAIL:]
    if before.trail and w == before.trail[-1].w:
        return before.trail[:-1]
    return ()


def _next_in_training(state: ExperimentState, param: int) -> float:
    if state.batch_size * state.network.cost > QUICK_BATCH:
        return nan
    return float(BatchSteps(state).new[param])
