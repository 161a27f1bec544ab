"""The course as a whole: its parts, and how far a learner has come in each lesson."""

from collections.abc import Mapping
from typing import NamedTuple

from neuralplay.course.goals import Question
from neuralplay.course.lessons import course, lesson_from
from neuralplay.course.scenes import Scene, scenes
from neuralplay.experiment.coursework import Coursework
from neuralplay.text.translation import N_, _

PARTS = {  # by the number of each one's first lesson
    1: N_("One neuron"),
    5: N_("How a neuron learns"),
    8: N_("Layers of neurons"),
    12: N_("Real problems"),
    16: N_("Training well"),
    19: N_("Pictures, and on to code"),
}


class Standing(NamedTuple):
    """How far a learner has come in one lesson."""

    met: int
    goals: int
    is_begun: bool

    @property
    def is_done(self) -> bool:
        return self.is_begun and self.met == self.goals


def lesson_number(lesson_id: str) -> int | None:
    """A teacher's lesson has none."""
    return list(course()).index(lesson_id) + 1 if lesson_id in course() else None


def lesson_title(lesson_id: str) -> str:
    """A lesson of the course has its number, and is translated."""
    title = lesson_from(lesson_id).title
    number = lesson_number(lesson_id)
    return f"{number}. {_(title)}" if number else title


def parts() -> dict[str, list[str]]:
    """The lessons of each part, by its title."""
    found: dict[str, list[str]] = {}
    for number, lesson in enumerate(course(), start=1):
        first = max(each for each in PARTS if each <= number)
        found.setdefault(_(PARTS[first]), []).append(lesson)
    return found


def is_on_record(scene: Scene, name: str, work: Coursework) -> bool:
    """Whether the work holds this goal as met. Weights are kept only when they meet one, so they are not judged again."""
    evidence = work.evidence.get(name)
    if evidence is None or evidence.is_blank:
        return False
    if evidence.answer or isinstance(scene.goals[name], Question):
        return scene.meets(name, evidence)
    return True


def standing(lesson_id: str, work: Coursework | None) -> Standing:
    goals = sum(len(step.goals) for step in lesson_from(lesson_id).steps)
    if work is None:
        return Standing(0, goals, is_begun=False)
    met = sum(is_on_record(scene, name, work) for scene in scenes(lesson_id, work.student) for name in scene.goals)
    return Standing(met, goals, is_begun=work.step > 0 or bool(work.evidence))


def lesson_to_go_on_with(standings: Mapping[str, Standing]) -> str | None:
    """The first that is not done, from the furthest that is begun. Those that were skipped come after the last."""
    lessons = list(standings)
    furthest = max((index for index, lesson in enumerate(lessons) if standings[lesson].is_begun), default=0)
    in_turn = lessons[furthest:] + lessons[:furthest]
    return next((lesson for lesson in in_turn if not standings[lesson].is_done), None)
