"""Marking one handed-in project. Every goal is judged again, by the teacher's copy and on the lesson's own data."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from zipfile import is_zipfile

import numpy as np

from neuralplay.course.editing import with_own_setups
from neuralplay.course.goals import AnyGoal, Calculate, Choose, Explain, Question, Reach
from neuralplay.course.homework import handout_of
from neuralplay.course.lessons import is_lesson, lesson_from
from neuralplay.course.measures import measured_values
from neuralplay.course.migration import migrated_project
from neuralplay.course.scenes import Scene, scene_of, scenes
from neuralplay.course.student_projects import evidence_left, restored_project
from neuralplay.errors import InputError
from neuralplay.experiment.coursework import Coursework, Evidence, left_key
from neuralplay.experiment.project import Project
from neuralplay.formats.projects import nplay
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _
from neuralplay.validation import is_same

FILES_TO_ASK = 7  # which lesson a folder of work was done on


class Mark(NamedTuple):
    """How one student did on one goal."""

    is_met: bool  # a question in words is met by any answer, but earns nothing
    earns: bool  # whether it counts towards the total
    attempts: int
    answer: str  # to a question. For a choice, it is the text of the option.
    was_shown: bool  # by "Show me"
    fingerprint: int  # of the answer or the weights, or 0 with neither. Work that is the same has the same.


class Submission(NamedTuple):
    """One handed-in file. If it could not be marked, it has an `error` and no marks."""

    path: Path
    student: str = ""
    marks: tuple[Mark, ...] = ()
    sitting: str = ""
    error: str = ""
    notes: tuple[str, ...] = ()
    is_on_handout: bool = False

    @property
    def total(self) -> int:
        return sum(mark.earns for mark in self.marks)


def mark_file(lesson_id: str, path: Path) -> Submission:
    """Whatever is wrong with the file becomes its `error`."""
    try:
        project = _handed_in_project(path)
        marks = marks_of(lesson_id, project)
        work = project.work or Coursework()
        is_on_handout = bool(work.lesson) and lesson_from(work.lesson).handout
        return Submission(path, work.student, marks, work.sitting, "", tuple(_notes(lesson_id, project)), is_on_handout)
    except InputError as error:
        return Submission(path, error=str(error))
    except Exception as error:  # even a fault of ours must not cost the rest of the class their marks
        return Submission(path, error=_("It could not be marked ({reason}).").format(reason=repr(error)))


def marks_of(lesson_id: str, project: Project) -> tuple[Mark, ...]:
    """A goal is met by the evidence that was kept of it, or by the network as its step was left."""
    work = project.work or Coursework()
    if work.lesson and (title := lesson_from(work.lesson).title) != lesson_from(lesson_id).title:
        raise InputError(_("It is work on another lesson, “{title}”.").format(title=title))
    marks = []
    for scene in scenes(lesson_id, work.student):
        left = _as_left(scene, project)
        for name in scene.goals:
            evidence = work.evidence.get(name, Evidence())
            marks.append(_mark(scene, name, evidence, left))
    return tuple(marks)


def _mark(scene: Scene, name: str, evidence: Evidence, left: Evidence | None) -> Mark:
    goal = scene.goals[name]
    is_met = scene.meets(name, evidence)
    if not is_met and not isinstance(goal, Question):
        is_met = scene.meets(name, left)
    earns = is_met and not isinstance(goal, Explain)
    answer = goal.option(evidence.answer) if isinstance(goal, Choose) else evidence.answer.strip()
    fingerprint = 0
    if answer or evidence.params:
        fingerprint = hash((answer, np.array(evidence.params).tobytes()))
    return Mark(is_met, earns, evidence.attempts, answer, evidence.helped, fingerprint)


def lesson_of_class(paths: Sequence[Path]) -> str:
    """The lesson that most of the first few files were done on, as they have it, or "" if none tells."""
    lessons = []
    for path in paths[:FILES_TO_ASK]:
        with suppress(InputError):
            if work := nplay.load(path).work:
                lesson_from(work.lesson)  # which refuses one that is damaged
                lessons.append(work.lesson)
    return max(lessons, key=lessons.count, default="")


class StudentNetwork(NamedTuple):
    """A student's network at some moment, on the data that it was marked on."""

    project: Project
    epoch: float  # as their file says
    probe: tuple[float, ...]
    finding: str  # what the network comes to, or what the right answer is


def as_it_stood(lesson_id: str, path: Path, index: int, name: str) -> StudentNetwork:
    """The network that met this goal or, if none did, as the student left the step.

    For a number that is asked of the step's start, it is the network that they were given.
    """
    project = _handed_in_project(path)
    work = project.work or Coursework()
    scene = scene_of(lesson_id, index, work.student)
    goal = scene.goals[name]
    ticked = work.evidence.get(name, Evidence())
    left = _as_left(scene, project)
    is_decided_by_tick = bool(ticked.layers) and (left is None or scene.meets(name, ticked))
    evidence = ticked if is_decided_by_tick else left
    if evidence is None or goal.is_about_start:
        given = replace(scene.start.project, identity=object())
        return StudentNetwork(given, given.now.epoch, scene.probe, _right_answer(goal, scene))
    opened = restored_project(scene, evidence)
    if opened is None:
        raise InputError(_("This student's network does not fit the step's data, so it cannot be opened on that."))
    finding = _right_answer(goal, scene)
    if isinstance(goal, Reach):
        finding = _("Measured: {values}.").format(values=measured_values(goal, scene.attempt(evidence)))
    epoch = evidence.facts.get("epoch", 0)
    return StudentNetwork(opened, 0 if isinstance(epoch, str) else epoch, evidence.probe or scene.probe, finding)


def _right_answer(goal: AnyGoal, scene: Scene) -> str:
    if isinstance(goal, Calculate):
        answer = format_brief(scene.secrets(goal)[0], 4)
    elif isinstance(goal, Choose):
        answer = scene.translated(goal.right_option)
    else:
        return ""
    return _("The right answer: {answer}").format(answer=answer)


def _handed_in_project(path: Path) -> Project:
    if is_lesson(path.name):
        raise InputError(_("It is the lesson itself, which holds no work. Ask for the file that Hand in writes."))
    if path.suffix.lower() != nplay.SUFFIX and path.is_file() and not is_zipfile(path):
        raise InputError(_("It is not a neuralplay project."))
    return migrated_project(nplay.load(path))


def _as_left(scene: Scene, project: Project) -> Evidence | None:
    """The student's network as they left this step, if they changed it. One that is no lesson's work is tried on every step."""
    work = project.work
    if work is None or not work.lesson:
        return evidence_left(scene, project)
    step = _their_step(scene, work)
    if step is None:
        return None
    is_still_there = work.step == step and not work.has_old_scene
    return evidence_left(scene, project) if is_still_there else work.evidence.get(left_key(step))


def _their_step(scene: Scene, work: Coursework) -> int | None:
    """Where this step is in the student's copy, since the teacher may have moved it."""
    for theirs in scenes(work.lesson, work.student):
        if not theirs.goals.keys().isdisjoint(scene.goals):
            return theirs.index
    return None


def _notes(lesson_id: str, project: Project) -> list[str]:
    work = project.work
    if work is None or not work.lesson:
        return [_("It holds no work on a lesson, so only its network is marked.")]
    notes = []
    if not _is_copy_of(lesson_id, work.lesson):
        notes.append(_("It was done on another version of the lesson."))
    for scene in scenes(lesson_id, work.student):
        left = _as_left(scene, project)
        if left and left.facts.get("other_data") is True:
            note = _("The data of step {step} was changed, so it is marked on the lesson's own.")
            notes.append(note.format(step=scene.index + 1))
    return notes


@lru_cache(maxsize=8)
def _is_copy_of(lesson_id: str, students_id: str) -> bool:
    """Whether a student's lesson asks what the teacher's asks."""
    ours = handout_of(with_own_setups(lesson_from(lesson_id)))
    theirs = handout_of(with_own_setups(lesson_from(students_id)))
    return is_same(ours, theirs)
