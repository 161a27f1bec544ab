"""The numbers that the window must hide, so as not to give an answer away."""

from collections.abc import Container
from functools import lru_cache

from neuralplay.course.goals import Calculate
from neuralplay.course.scenes import Scene


def numbers_to_hide(scene: Scene, met: Container[str]) -> tuple[float, ...]:
    """`met` has the names of the goals that are met. A hand-out's answers are only recorded, and so stay hidden."""
    numbers = list(_asked_in_other_steps(scene)) if scene.lesson.handout else []
    for name, goal in scene.goals.items():
        if isinstance(goal, Calculate) and (name not in met or scene.only_records(goal)):
            numbers += scene.secrets(goal)
    return tuple(numbers)


@lru_cache(maxsize=1)  # each change in the window asks again about the same step
def _asked_in_other_steps(scene: Scene) -> tuple[float, ...]:
    """The numbers that other steps ask of the very network that this one begins with."""
    lesson = scene.lesson
    own_setup = lesson.setup(scene.index)
    numbers = []
    for index, step in enumerate(lesson.steps):
        asked = [goal for goal in step.goals if isinstance(goal, Calculate) and goal.is_about_start]
        if index == scene.index or not asked:
            continue
        if lesson.setup(index) == own_setup and step.start.does_as(scene.step.start):
            start = scene.start.project.now
            probe = step.first_probe(start.data)
            for goal in asked:
                numbers += goal.secrets(start, probe, scene.start.cursor)
    return tuple(numbers)
