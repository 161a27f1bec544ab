"""Going through training one stage, sample, batch or epoch at a time, in either direction.

A step is only a cursor over the one Trace of a batch. Weights change at the update alone, and
then by the same call that Train makes.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.batches import Position
from neuralplay.core.blas import BLAS_THREADS
from neuralplay.core.penalties import PENALTIES
from neuralplay.core.training import Updater
from neuralplay.errors import InputError
from neuralplay.experiment import replay, trainer
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.text.translation import _

Unit = Literal["epoch", "batch", "sample", "stage"]
MAX_NUMBERS = 30_000_000  # that a batch's trace may hold


class Stage(NamedTuple):
    kind: Literal["forward", "error", "backward", "update"]
    layer: int

    @property
    def label(self) -> str:
        labels = {
            "forward": _("Forward {layer}"),
            "error": _("Error"),
            "backward": _("Backward {layer}"),
            "update": _("Update"),
        }
        return labels[self.kind].format(layer=self.layer + 1)


class BatchSteps:
    """The batch that follows a state, worked out in full."""

    def __init__(self, before: ExperimentState) -> None:
        task, network, train_state = before.task, before.network, before.train_state
        epoch, first = before.position
        order = task.order(range(epoch, epoch + 1))[0, first : first + task.learning.batch_size(len(task.X))]
        if 5 * len(order) * sum(network.sizes) > MAX_NUMBERS:
            raise InputError(_("This batch is too large to step through. Choose a smaller one."))
        self.before, self.rows, self.targets = before, before.data.train.rows[order], task.T[order].T
        layers = range(len(network.layers))
        self.stages = [
            *(Stage("forward", i) for i in layers),
            Stage("error", layers[-1]),
            *(Stage("backward", i) for i in layers[::-1]),
        ]
        self.last = len(order) * len(self.stages)  # the step that is the update

        with np.errstate(all="ignore"), BLAS_THREADS.fixed_at(1):  # as in training, to the last digit
            self.trace = network.trace(task.X[order])
            self.trace.backward(self.targets, task.learning.loss)
            # The update turns the gradient into the amount to subtract, in place.
            self.gradient, amount = self.trace.gradient * task.grad_scale(len(order)), self.trace.gradient.copy()
            self.updater = Updater(train_state, task.learning, task.frozen)
            self.updater.update(amount, task.grad_scale(len(order)))
            self.change, self.new = -amount, self.updater.params
            # L2 adds to the gradient. L1 moves the weight once the optimiser has.
            is_l2 = PENALTIES[task.learning.penalty].add_to_gradient is not None
            self.penalty = self.updater.strength * network.params if is_l2 else self.new - (network.params - amount)


@dataclass(frozen=True)
class StepCursor:
    """A place within a batch."""

    batch: BatchSteps
    step: int

    @property
    def updated(self) -> bool:
        return self.step == self.batch.last

    @property
    def sample(self) -> int:
        return min(self.step, self.batch.last - 1) // len(self.batch.stages)

    @property
    def stage(self) -> Stage:
        stages = self.batch.stages
        return Stage("update", 0) if self.updated else stages[self.step % len(stages)]

    def has_done(self, stage: Stage) -> bool:
        """Whether this sample has been through a stage."""
        return self.updated or self.batch.stages.index(stage) <= self.step % len(self.batch.stages)

    def gradient_so_far(self, layer: int, neuron: int) -> Array:
        """A neuron's gradient, summed over the samples up to this one. It is for display only."""
        this, samples = self.batch.trace.layers[layer], slice(self.sample + 1)
        return np.asarray(this.x[:, samples] @ this.delta[neuron, samples])

    def following(self, now: ExperimentState) -> "StepCursor | None":
        """The same place, worked out again if the project has changed under it; None if it is gone."""
        before = self.batch.before
        if self.updated:
            same = now.position == before.after(1) and not now.edited and now.data is before.data
            return self if same and np.array_equal(now.network.params, self.batch.new) else None
        if now is before:
            return self
        alike = now.data is before.data and now.learning.batch == before.learning.batch
        if alike and now.position == before.position and now.network.sizes == before.network.sizes:
            return replace(self, batch=BatchSteps(now))
        return None


class Stepped(NamedTuple):
    project: Project
    cursor: StepCursor | None = None
    diverged: bool = False
    asked: Position | None = None  # where a rewind was meant to arrive


def forward(project: Project, cursor: StepCursor | None, unit: Unit) -> Stepped:
    """One batch, sample or stage on. Whole epochs are ordinary training."""
    batch, step = (BatchSteps(project.now), -1) if cursor is None or cursor.updated else (cursor.batch, cursor.step)
    cursor = StepCursor(batch, next(stop for stop in _stops(batch, unit) if stop > step))
    if not cursor.updated:
        return Stepped(project, cursor)
    project, ended = trainer.train(project, project.now.after(1))
    return Stepped(project, None, True) if ended == "diverged" else Stepped(project, cursor)


def back(project: Project, cursor: StepCursor | None, unit: Unit) -> Stepped:
    now = project.now
    if unit == "epoch":
        within = now.position.row > 0 or (cursor is not None and not cursor.updated)
        return Stepped(replay.rewind(project, Position(max(0, now.position.epoch - (not within)))))
    cursor = cursor or _arrival(project)
    if cursor is None:
        return Stepped(project)
    if cursor.updated:
        project = replace(project, now=cursor.batch.before)
    earlier = [stop for stop in _stops(cursor.batch, unit) if stop < cursor.step]
    if earlier:
        return Stepped(project, replace(cursor, step=earlier[-1]))
    if cursor := _arrival(project):
        # Before any edit that was made here, so that the weights on screen are the update's.
        project = replay.rewind(project, project.now.position, before_edit=True)
    return Stepped(project, cursor)


def _stops(batch: BatchSteps, unit: Unit) -> list[int] | range:
    """The steps at which a unit pauses. A batch of one sample needs no pause before its update."""
    if unit == "stage":
        return range(batch.last + 1)
    per_sample = len(batch.stages)
    samples = range(per_sample - 1, batch.last, per_sample) if unit == "sample" and len(batch.rows) > 1 else ()
    return [*samples, batch.last]


def _arrival(project: Project) -> StepCursor | None:
    """The update that led to where the project is, if the history can replay it."""
    position = project.now.position
    base = project.history.settings_before(position)
    if base is None:
        return None
    rows = len(base.data.train.rows)
    epoch, end = position if position.row else (position.epoch - 1, rows)
    first, size = base.position.row * (base.position.epoch == epoch), base.learning.batch_size(rows)
    start = Position(epoch, first + (end - first - 1) // size * size)
    before = replay.rewind(project, start).now
    if before.position != start or replay.rewind(project, position, before_edit=True).now.edited:
        return None
    batch = BatchSteps(before)
    return StepCursor(batch, batch.last)
