"""A scene is one step of a lesson, with the project that it starts from. It judges that step's goals."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
from msgspec import structs

from neuralplay.course.attempts import LEARNING_FACTS, Attempt, evidence_of, project_facts
from neuralplay.course.goals import AnyGoal, Calculate, Choose, Explain, Gives, Question, Reach
from neuralplay.course.homework import drawn_for
from neuralplay.course.lessons import Lesson, first_edition, lesson_from, translated
from neuralplay.errors import InputError
from neuralplay.experiment.coursework import Coursework, Evidence
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stepper import BatchSteps, StepCursor, Stepped


class Scene:
    def __init__(self, lesson: Lesson, index: int, student: str = "", lesson_id: str = "") -> None:
        """A lesson that is still being written has no `lesson_id`."""
        self.lesson = lesson
        self._lesson_id = lesson_id
        self.index = min(index, len(self.lesson.steps) - 1)
        self.step = self.lesson.steps[self.index]
        self.places = self.step.places(self.index)
        self.goals: dict[str, AnyGoal] = {
            goal.name or place: goal for place, goal in zip(self.places, self.step.goals, strict=True)
        }
        self.setup = lesson.setup(self.index)
        if lesson.data_from_name:
            self.setup = drawn_for(student, self.setup)

    @cached_property
    def blank(self) -> Project:
        """Before any training that the step starts with, which is all that judging a network needs."""
        return self.step.start.sketch(self.setup.project())

    @cached_property
    def start(self) -> Stepped:
        return self.step.start.apply(Stepped(self.setup.project()))

    @cached_property
    def probe(self) -> tuple[float, ...]:
        """The input that the step begins with, unless that is a drawing."""
        data = self.blank.now.data
        return self.step.start.probe_in(data) or data.first_probe()

    def translated(self, text: str) -> str:
        """One of the lesson's texts, as the user reads it."""
        return translated(text, self._lesson_id)

    def with_network(self, evidence: Evidence) -> Project | None:
        """The step's data with a learner's network and settings, but not its history. None if they do not fit."""
        state = self.attempt(evidence).state
        if state is None:
            return None
        learning = state.learning
        with suppress(InputError):  # a handed-in file may hold any value
            facts = evidence.facts
            learning = learning.but(**{name: facts[name] for name in (*LEARNING_FACTS, "batch") if name in facts})
        restored = ExperimentState.first(state.data, learning, state.network)
        if state.network.has_shape_of(self.blank.network):
            restored = replace(restored, frozen=self.blank.now.frozen)
        return replace(Project.starting_at(restored), stop=self.blank.stop)

    def opened(self, work: Coursework) -> Stepped:
        project = replace(self.shown_with(self.start.project, work), identity=object())
        return self.start._replace(project=project)

    def shown_with(self, project: Project, work: Coursework) -> Project:
        """A project as part of this step, with the step's panels and controls."""
        hidden_controls = self.lesson.hide + self.step.hidden_controls
        look = self.setup.look.but(hidden_controls=hidden_controls, panels=self.step.panels)
        return replace(project, look=look, work=structs.replace(work, step=self.index, has_old_scene=False))

    def resumed(self, project: Project) -> Stepped:
        """A learner's project, back at the stage that the step asks about if it has not gone past it."""
        cursor = self.start.cursor
        if not self.step.start.step or cursor is None or cursor.updated:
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

    def secrets(self, goal: Calculate) -> list[float]:
        if goal.of is None:
            return [] if goal.answer is None else [goal.answer]
        return goal.secrets(self.start.project.now, self.probe, self.start.cursor)

    @cached_property
    def secrets_of_other_steps(self) -> list[float]:
        """The numbers that other steps ask of the very network that this one begins with."""
        own_setup = self.lesson.setup(self.index)
        found = []
        for index, step in enumerate(self.lesson.steps):
            asked = [goal for goal in step.goals if isinstance(goal, Calculate) and goal.is_about_start]
            if index == self.index or not asked:
                continue
            if self.lesson.setup(index) == own_setup and step.start.does_as(self.step.start):
                now = self.start.project.now
                probe = step.start.probe_in(now.data) or now.data.first_probe()
                for goal in asked:
                    found += goal.secrets(now, probe, self.start.cursor)
        return found

    def only_records(self, goal: AnyGoal) -> bool:
        """Whether the goal is a question whose answer is kept without being judged."""
        return isinstance(goal, Explain) or (self.lesson.handout and isinstance(goal, Question))

    def has_data_of(self, state: ExperimentState) -> bool:
        """Whether a learner's rows are still this step's, whichever inputs they take from them."""
        ours = self.blank.now.data
        theirs = state.data
        same_rows = ("name", "noise", "points", "seed", "held_out")
        if any(getattr(ours.settings, name) != getattr(theirs.settings, name) for name in same_rows):
            return False
        if ours.is_built_in:
            return True
        has_same_values = np.array_equal(ours.table.values, theirs.table.values, equal_nan=True)
        return has_same_values and np.array_equal(ours.table.targets, theirs.table.targets)

    def evidence_left(self, project: Project) -> Evidence:
        """Of a learner's project as they leave this step. It notes whether they have changed the data."""
        return evidence_of(
            project.now, (), None, other_data=not self.has_data_of(project.now), **project_facts(project)
        )

    def attempt(self, evidence: Evidence) -> Attempt:
        return Attempt(self.blank.now, evidence, "features" not in self.step.hidden_controls)

    def meets(self, name: str, evidence: Evidence | None) -> bool:
        """Any answer meets a question that is only recorded."""
        goal = self.goals[name]
        if evidence is None:
            return False
        if evidence.first_edition:
            return self._met_in_first_edition(name, structs.replace(evidence, first_edition=False))
        if isinstance(goal, Reach | Gives):
            return goal.met(self.attempt(evidence))
        if self.lesson.handout or isinstance(goal, Explain):
            return goal.is_answer(evidence.answer)
        if isinstance(goal, Choose):
            return goal.accepts(evidence.answer)
        return goal.accepts(evidence.answer, self.secrets(goal)[0])

    def _met_in_first_edition(self, name: str, evidence: Evidence) -> bool:
        """Such evidence is judged by the goal whose heir this one is."""
        old_lesson = first_edition().get(self._lesson_id)
        old_scenes = scenes(old_lesson) if old_lesson else []
        return any(scene.meets(name, evidence) for scene in old_scenes if name in scene.goals)

    def solved(self, name: str, carried: Project | None = None) -> Stepped:
        """The scene, or a project that is carried over from the step before, after the solutions of its goals up to this one."""
        here = Stepped(carried) if carried else self.start
        for each, goal in self.goals.items():
            if goal.solution:
                here = goal.solution.apply(here)
            if each == name:
                break
        return here


def scene_of(lesson_id: str, index: int, student: str = "") -> Scene:
    """A step of a lesson, as this student gets it."""
    return _scene(lesson_id, index, student if lesson_from(lesson_id).data_from_name else "")


def scene_in(work: Coursework, index: int | None = None) -> Scene:
    """A step of this piece of work: by default, the one that the learner is on."""
    return scene_of(work.lesson, work.step if index is None else index, work.student)


def scenes(lesson_id: str, student: str = "") -> list[Scene]:
    return [scene_of(lesson_id, index, student) for index in range(len(lesson_from(lesson_id).steps))]


@lru_cache(maxsize=64)
def _scene(lesson_id: str, index: int, student: str) -> Scene:
    return Scene(lesson_from(lesson_id), index, student, lesson_id)
