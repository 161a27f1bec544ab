"""Edits to a lesson that is being written. Each gives a new lesson."""

from secrets import token_hex
from typing import NamedTuple, TypeVar

from msgspec import structs

from neuralplay.course.goals import AnyGoal, Choose
from neuralplay.course.lessons import MAX_GOALS, MAX_STEPS, Lesson, Step, check_goals
from neuralplay.course.scenes import Scene
from neuralplay.errors import InputError
from neuralplay.experiment.presets import Example
from neuralplay.text.translation import _

T = TypeVar("T")


class Spot(NamedTuple):
    """A step, or one of its goals. Both are counted from 0."""

    step: int
    goal: int | None = None


def with_own_setups(lesson: Lesson) -> Lesson:
    """With each step saying where it starts, so that steps can be moved and deleted without changing others."""
    steps = []
    for index, step in enumerate(lesson.steps):
        setup = lesson.setup(index)
        if isinstance(setup, Example):
            steps.append(structs.replace(step, example=setup.name))
        else:
            steps.append(structs.replace(step, setup=setup))
    return structs.replace(lesson, steps=tuple(steps))


def add_step(lesson: Lesson, index: int, step: Step) -> Lesson:
    if len(lesson.steps) == MAX_STEPS:
        raise InputError(_("A lesson can have {count} steps at most.").format(count=MAX_STEPS))
    if index < len(lesson.steps):
        lesson = _with_named_goals(lesson)
    return structs.replace(lesson, steps=_spliced(lesson.steps, index, 0, step))


def set_step(lesson: Lesson, index: int, step: Step) -> Lesson:
    return structs.replace(lesson, steps=_spliced(lesson.steps, index, 1, step))


def add_goal(lesson: Lesson, index: int, goal: AnyGoal) -> Lesson:
    """It gets a name, so that work which is handed in still finds it after it has been moved."""
    goals = lesson.steps[index].goals
    if len(goals) == MAX_GOALS:
        raise InputError(_("A step can have {count} goals at most.").format(count=MAX_GOALS))
    named = structs.replace(goal, name=f"goal-{token_hex(3)}")  # by chance, so that it is no deleted goal's
    return _with_goals(lesson, index, (*goals, named))


def set_goal(lesson: Lesson, spot: Spot, goal: AnyGoal) -> Lesson:
    assert spot.goal is not None
    return _with_goals(lesson, spot.step, _spliced(lesson.steps[spot.step].goals, spot.goal, 1, goal))


def set_experiment(lesson: Lesson, index: int, step: Step) -> Lesson:
    """With a step that starts elsewhere, which its goals must still fit."""
    changed = set_step(lesson, index, step)
    check_goals(changed, index, Scene(changed, index).blank)
    return changed


def check_complete(lesson: Lesson) -> None:
    """Refuse a lesson in which something has been left blank."""
    if not lesson.title.strip():
        raise InputError(_("Give the lesson a title."))
    for index, step in enumerate(lesson.steps):
        for number, goal in enumerate(step.goals, start=1):
            texts = list(goal.options) if isinstance(goal, Choose) else []
            if not goal.exact:
                texts.append(goal.text)
            if not all(text.strip() for text in texts):
                message = _("Goal {step}.{goal} has a blank text or option.")
                raise InputError(message.format(step=index + 1, goal=number))


def delete(lesson: Lesson, spot: Spot) -> Lesson:
    lesson = _with_named_goals(lesson)
    if spot.goal is None:
        return structs.replace(lesson, steps=_spliced(lesson.steps, spot.step, 1))
    return _with_goals(lesson, spot.step, _spliced(lesson.steps[spot.step].goals, spot.goal, 1))


def neighbour(lesson: Lesson, spot: Spot, by: int) -> Spot | None:
    """The step so many further on, or the goal within its step, if there is one."""
    if spot.goal is None:
        return Spot(spot.step + by) if 0 <= spot.step + by < len(lesson.steps) else None
    return Spot(spot.step, spot.goal + by) if 0 <= spot.goal + by < len(lesson.steps[spot.step].goals) else None


def swap(lesson: Lesson, spot: Spot, other: Spot) -> Lesson:
    """Two steps, or two goals of one step."""
    lesson = _with_named_goals(lesson)
    if spot.goal is None or other.goal is None:
        return structs.replace(lesson, steps=_swapped(lesson.steps, spot.step, other.step))
    return _with_goals(lesson, spot.step, _swapped(lesson.steps[spot.step].goals, spot.goal, other.goal))


def _with_named_goals(lesson: Lesson) -> Lesson:
    """Before goals move, each that has no name takes its place for one, since work on it is kept under that."""
    for index, step in enumerate(lesson.steps):
        names = step.goal_names(index)
        named = [structs.replace(goal, name=name) for goal, name in zip(step.goals, names, strict=True)]
        lesson = _with_goals(lesson, index, tuple(named))
    return lesson


def _with_goals(lesson: Lesson, index: int, goals: tuple[AnyGoal, ...]) -> Lesson:
    return set_step(lesson, index, structs.replace(lesson.steps[index], goals=goals))


def _spliced(items: tuple[T, ...], index: int, removed: int, *added: T) -> tuple[T, ...]:
    return *items[:index], *added, *items[index + removed :]


def _swapped(items: tuple[T, ...], first: int, second: int) -> tuple[T, ...]:
    swapped = list(items)
    swapped[first] = items[second]
    swapped[second] = items[first]
    return tuple(swapped)
