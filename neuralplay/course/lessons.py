"""A lesson is a TOML file of steps. docs/lessons.md describes the format.

A `lesson_id` is what a project holds of its lesson: the name of one of the course's, or the whole text of a teacher's.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, structs

from neuralplay.course.goals import AnyGoal, Calculate, Choose, Gives
from neuralplay.course.moves import Move
from neuralplay.data.dataset import Dataset
from neuralplay.errors import InputError
from neuralplay.experiment.presets import Setup, examples
from neuralplay.experiment.project import MAX_PANELS, Project
from neuralplay.formats.files import reading
from neuralplay.text.translation import N_, _
from neuralplay.validation import Settings, checked

MAX_BYTES = 8 * 2**20
TOO_LARGE = N_("The data and the network are too large for a lesson, which holds 8 MB.")
MAX_STEPS = 100
MAX_GOALS = 20  # of one step
OWN_DATA = ("table", "typed", "drawn")  # the names of data whose rows the lesson holds
GROUPS = {
    "training": ("play", "step", "reset", "speed", "timeline", "loss_plot", "scores"),
    "compare": ("compare", "pin"),
    "data": (
        "gates", "shapes", "tables", "noise", "held_out", "points", "features", "train_rows", "validation", "scaling",
        "shift", "truth_table",
    ),
}  # fmt: skip
OPTIONAL = {
    *GROUPS["training"], *GROUPS["data"], *GROUPS["compare"], "step_size", "new_weights", "layers", "neurons",
    "activation", "locks", "threshold", "overlay", "loss", "optimizer", "rate", "batch", "penalty", "strength", "stop", "more",
    "test_points", "hard_edge", "matrices", "hidden", "errors", "weights", "landscape", "gradients", "diagnosis",
    "slope", "chain", "code", "accuracy", "beta", "schedule", "sigma", "patience", "presets",
    "saliency", "pad_menu", "arrows",
}  # fmt: skip
ALWAYS = {"diagram", "gallery", "sliders", "working", "probe", "activation_plot", "output", "pad", "table"}
PANELS = (
    "diagram", "matrices", "gallery", "code", "slope", "landscape", "neuron", "chain", "activation_plot", "gradients",
    "output", "pad", "hidden", "errors", "loss_plot", "accuracy", "table", "weights",
)  # fmt: skip
# What is otherwise always there, but a step may keep back until it has been taught.
Hideable = Literal[
    "targets", "working", "boundary", "data_name", "outline", "weight_labels", "bias_labels", "tangent", "histogram",
    "epoch", "stages", "gradient_working", "log",
    "equation", "slope_choices", "slope_nudge", "slope_tangent", "slope_step", "backpropagation", "chain_formulas",
    "layer_outputs", "layer_trends",
]  # fmt: skip
Picture = Literal[
    "neuron", "and", "or", "not", "nand", "nor", "xor", "outputs", "powers", "softmax", "shifts", "torch_layers",
    "torch_loop",
]  # fmt: skip


class Step(Settings, frozen=True):
    text: str
    title: str = ""
    picture: Picture | None = None
    # With neither of these, the step starts from the same set-up as the one before.
    example: str | None = None
    setup: Setup | None = None
    start: Move = Move()
    keep: bool = False  # whether it goes on with the network that the learner trained in the step before, if they did
    show: tuple[str, ...] = ()
    panels: Annotated[tuple[str, ...], Meta(max_length=MAX_PANELS)] = ()  # if any, they alone share the space
    hide: tuple[Hideable, ...] = ()
    goals: Annotated[tuple[AnyGoal, ...], Meta(max_length=MAX_GOALS)] = ()

    def places(self, index: int) -> list[str]:
        """Those of its goals, such as 2.1, if the step has this index."""
        return [f"{index + 1}.{number}" for number in range(1, len(self.goals) + 1)]

    def goal_names(self, index: int) -> list[str]:
        """A goal that has no name goes by its place."""
        return [goal.name or place for goal, place in zip(self.goals, self.places(index), strict=True)]

    def first_probe(self, data: Dataset) -> tuple[float, ...]:
        """The input that it begins with, unless that is a drawing."""
        return self.start.probe_in(data) or data.first_probe()

    @property
    def shown_controls(self) -> set[str]:
        """By their own names, and not their groups'."""
        if "all" in self.show:
            return set(OPTIONAL)
        return {name for each in self.show for name in GROUPS.get(each, [each])}

    @property
    def hidden_controls(self) -> tuple[str, ...]:
        return self.hide + tuple(sorted(OPTIONAL - self.shown_controls - set(self.panels)))


def shown_as(controls: set[str]) -> tuple[str, ...]:
    """The shortest `show` for these controls."""
    if controls >= OPTIONAL:
        return ("all",)
    groups = [group for group, members in GROUPS.items() if controls.issuperset(members)]
    alone = controls.difference(*(GROUPS[group] for group in groups)) - {"compare"}  # which names its whole group
    return *groups, *sorted(alone)


class Term(Settings, frozen=True):
    """An entry in the glossary. A text links to it as [[key]], or as [[other words|key]]."""

    title: str
    text: str


class Lesson(Settings, frozen=True):
    title: str
    steps: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=MAX_STEPS)]
    hide: tuple[Hideable, ...] = ()  # in every step
    summary: str = ""  # a few sentences on what it has taught
    terms: dict[str, Term] = {}  # those that it brings in, by their keys  # noqa: RUF012
    handout: bool = False  # whether it is the students' copy, which has no answers
    data_from_name: bool = False  # whether each student's data is drawn from their name

    @property
    def is_talk(self) -> bool:
        return not any(step.goals for step in self.steps)

    def setup(self, index: int) -> Setup:
        if index < 0:
            return Setup()
        step = self.steps[index]
        if step.setup is None:
            return examples()[step.example] if step.example else self.setup(index - 1)
        if step.setup.data.name in OWN_DATA and not step.setup.rows:
            before = self.setup(index - 1)
            return structs.replace(step.setup, rows=before.rows, heading=before.heading, targets=before.targets)
        return step.setup


@cache
def course() -> dict[str, str]:
    """The text of each of the course's own lessons, by its name."""
    return _lessons_in("lessons")


@cache
def first_edition() -> dict[str, str]:
    """The same for the lessons on which work from version 0.2.0 and before was done."""
    return _lessons_in("lessons/first-edition")


def _lessons_in(folder_name: str) -> dict[str, str]:
    folder = files("neuralplay.resources").joinpath(folder_name)
    names = sorted(path.name for path in folder.iterdir() if re.fullmatch(r"\d\d\.toml", path.name))
    return {f"lesson-{int(name[:2])}": folder.joinpath(name).read_text("utf-8") for name in names}


def next_lesson(lesson_id: str) -> str | None:
    names = list(course())
    return names[names.index(lesson_id) + 1] if lesson_id in names[:-1] else None


def translated(text: str, lesson_id: str) -> str:
    """One of a lesson's texts, as the user reads it. A teacher's stays as it is, even if it equals one of ours."""
    text = text.strip()
    return _(text) if lesson_id in course() else text


def is_lesson(source: str) -> bool:
    return source in course() or source.lower().endswith(".toml")


def read_lesson(source: str) -> str:
    """The `lesson_id` for a lesson's name or file, which is checked."""
    if source in course():
        return source
    path = Path(source)
    with reading(path), path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(_("It is larger than the limit of 8 MB."))
        try:
            text = content.decode("utf-8-sig")
        except UnicodeError:
            raise InputError(_("A lesson must be saved as UTF-8.")) from None
        lesson_from(text)
        return text


@lru_cache(maxsize=32)
def lesson_from(lesson_id: str) -> Lesson:
    try:
        lesson = checked(tomllib.loads(course().get(lesson_id, lesson_id)), Lesson)
    except InputError as error:
        raise InputError(_counted_from_one(str(error))) from None
    except (ValueError, RecursionError) as error:
        raise InputError(_("It is not valid TOML: {reason}.").format(reason=error)) from None
    if lesson_id not in course():  # ours are checked by the tests
        check(lesson)
    return lesson


def check(lesson: Lesson) -> None:
    """Find what the format alone cannot: unknown names, and numbers that do not fit the scene."""
    names: Counter[str] = Counter()
    for index, step in enumerate(lesson.steps):
        names.update(step.goal_names(index))
    for name, count in names.items():
        if count > 1:
            raise InputError(_("Two goals have the name “{name}”.").format(name=name))
    for index, step in enumerate(lesson.steps):
        with _at(_("Step {step}").format(step=index + 1)):
            if step.example is not None and step.example not in examples():
                raise InputError(_("There is no example called “{name}”.").format(name=step.example))
            _check_names([*step.show, *step.start.tabs])
            _check_panels(step.panels)
            start = step.start.sketch(lesson.setup(index).project())
        check_goals(lesson, index, start)


def check_goals(lesson: Lesson, index: int, start: Project) -> None:
    """Each of a step's goals must fit its start or, if it is about the network, what the solutions before it have made."""
    step = lesson.steps[index]
    solved = start
    for number, goal in enumerate(step.goals, start=1):
        with _at(_("Step {step}, goal {goal}").format(step=index + 1, goal=number)):
            _check_names([goal.point or "all"])
            if isinstance(goal, Gives) and lesson.handout:  # whose neuron a solution may have added
                goal = structs.replace(goal, neuron=None)
            goal.check(start.now if goal.is_about_start else solved.now)
            if isinstance(goal, Calculate | Choose) and not (goal.has_answer or lesson.handout):
                raise InputError(_("The question needs its “answer”. Only a hand-out does without."))
            if goal.is_about_start and step.keep:
                raise InputError(
                    _("A step that goes on with the student's own network cannot ask for a neuron's number.")
                )
            if goal.solution:
                solved = goal.solution.sketch(solved)


def _check_names(names: list[str]) -> None:
    if unknown := set(names) - {*OPTIONAL, *ALWAYS, *GROUPS, *PANELS, "all"}:
        message = _("There is no control called “{name}”. The controls are: {names}.")
        raise InputError(message.format(name=min(unknown), names=", ".join(sorted({*OPTIONAL, *ALWAYS, *GROUPS}))))


def _check_panels(names: tuple[str, ...]) -> None:
    for name in names:
        if name not in PANELS:
            message = _("There is no panel called “{name}”. The panels are: {names}.")
            raise InputError(message.format(name=name, names=", ".join(sorted(PANELS))))
        if names.count(name) > 1:
            raise InputError(_("The panel “{name}” is named twice.").format(name=name))


@contextmanager
def _at(place: str) -> Iterator[None]:
    """Put a place in the lesson before whatever is wrong there."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _counted_from_one(message: str) -> str:
    """steps[0].goals[1].text becomes step 1 › goal 2 › text."""

    def in_words(found: re.Match[str]) -> str:
        noun, index, dot = found.groups()
        separator = " › " if dot else ""
        return f"{noun} {int(index) + 1}{separator}"

    return re.sub(r"(step|goal)s\[(\d+)\](\.?)", in_words, message)
