"""A student's own project within a step: what is recorded of it, and how it comes back."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from neuralplay.course.attempts import LEARNING_FACTS, evidence_of, project_facts
from neuralplay.course.scenes import Scene
from neuralplay.errors import InputError
from neuralplay.experiment.coursework import Evidence
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stepper import BatchSteps, StepCursor, Stepped

ROW_SETTINGS = ("name", "noise", "points", "seed", "held_out")  # the data's settings that decide which rows it has


def has_same_rows(scene: Scene, state: ExperimentState) -> bool:
    """Whether a student's rows are still the step's, whichever inputs they take from them."""
    ours = scene.blank.now.data
    theirs = state.data
    if any(getattr(ours.settings, name) != getattr(theirs.settings, name) for name in ROW_SETTINGS):
        return False
    if ours.is_built_in:
        return True
    has_same_values = np.array_equal(ours.table.values, theirs.table.values, equal_nan=True)
    return has_same_values and np.array_equal(ours.table.targets, theirs.table.targets)


def evidence_left(scene: Scene, project: Project) -> Evidence:
    """Of a student's project as they leave the step. It notes whether they have changed the data."""
    has_other_data = not has_same_rows(scene, project.now)
    return evidence_of(project.now, (), None, other_data=has_other_data, **project_facts(project))


def restored_project(scene: Scene, evidence: Evidence) -> Project | None:
    """The step's data with a student's network and settings, but not its history. None if they do not fit."""
    state = scene.attempt(evidence).state
    if state is None:
        return None
    learning = state.learning
    with suppress(InputError):  # a handed-in file may hold any value
        facts = evidence.facts
        learning = learning.but(**{name: facts[name] for name in (*LEARNING_FACTS, "batch") if name in facts})
    restored = ExperimentState.first(state.data, learning, state.network)
    if state.network.has_shape_of(scene.blank.network):
        restored = replace(restored, frozen=scene.blank.now.frozen)
    return replace(Project.starting_at(restored), stop=scene.blank.stop)


def resumed(scene: Scene, project: Project) -> Stepped:
    """A student's project, back at the stage that the step asks about if it has not gone past it."""
    if not scene.step.start.step:  # then there is no need of `scene.start`, which may train for long
        return Stepped(project)
    cursor = scene.start.cursor
    if cursor is None or cursor.updated:
        return Stepped(project)
    asked_about = cursor.batch.before
    is_still_there = (
        project.now.position == asked_about.position
        and project.network.has_shape_of(asked_about.network)
        and project.now.learning == asked_about.learning
    )
    if not is_still_there:
        return Stepped(project)
    return Stepped(project, StepCursor(BatchSteps(project.now), cursor.step))
