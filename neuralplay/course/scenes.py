"""A scene is one step of a lesson, with the project that it starts from. It judges that step's goals."""

from dataclasses import replace
from functools import cached_property, lru_cache

from msgspec import structs

from neuralplay.course.attempts import Attempt
from neuralplay.course.goals import AnyGoal, Calculate, Choose, Explain, Gives, Question, Reach
from neuralplay.course.homework import drawn_for
from neuralplay.course.lessons import Lesson, first_edition, lesson_from, translated
from neuralplay.experiment.coursework import Coursework, Evidence
from neuralplay.experiment.project import Project
from neuralplay.experiment.stepper import Stepped


class Scene:
    def __init__(self, lesson: Lesson, index: int, student: str = "", lesson_id: str = "") -> None:
        """A lesson that is still being written has no `lesson_id`."""
        self.lesson = lesson
        self._lesson_id = lesson_id
        self.index = min(index, len(self.lesson.steps) - 1)
        self.step = self.lesson.steps[self.index]
        self.places = self.step.places(self.index)
        self.goals: dict[str, AnyGoal] = dict(zip(self.step.goal_names(self.index), self.step.goals, strict=True))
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
        return self.step.first_probe(self.blank.now.data)

    def translated(self, text: str) -> str:
        """One of the lesson's texts, as the user reads it."""
        return translated(text, self._lesson_id)

    def opened(self, work: Coursework) -> Stepped:
        """The step's start, as a new project that holds this work."""
        project = replace(self.shown_with(self.start.project, work), identity=object())
        return self.start._replace(project=project)

    def shown_with(self, project: Project, work: Coursework) -> Project:
        """A project as part of this step, with the step's panels and controls."""
        hidden_controls = self.lesson.hide + self.step.hidden_controls
        look = self.setup.look.but(hidden_controls=hidden_controls, panels=self.step.panels)
        return replace(project, look=look, work=structs.replace(work, step=self.index, has_old_scene=False))

    def secrets(self, goal: Calculate) -> list[float]:
        """The right answer, then any number that would give it away. A hand-out has none for a stated answer."""
        if goal.of is None:
            return [] if goal.answer is None else [goal.answer]
        return goal.secrets(self.start.project.now, self.probe, self.start.cursor)

    def only_records(self, goal: AnyGoal) -> bool:
        """Whether the goal is a question whose answer is kept without being judged."""
        return isinstance(goal, Explain) or (self.lesson.handout and isinstance(goal, Question))

    def attempt(self, evidence: Evidence) -> Attempt:
        return Attempt(self.blank.now, evidence, free_features="features" not in self.step.hidden_controls)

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
