"""A student's side of homework: giving a name at the start, and handing the work in."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs
from PySide6.QtWidgets import QWidget

from neuralplay.analysis.preflight import Advice
from neuralplay.course.lessons import course, lesson_from
from neuralplay.course.outline import is_on_record
from neuralplay.course.scenes import Scene, scene_in, scenes
from neuralplay.course.student_projects import evidence_left, restored_project
from neuralplay.experiment.coursework import Coursework, Evidence, left_key
from neuralplay.experiment.project import Project
from neuralplay.formats.files import file_name
from neuralplay.formats.projects import nplay
from neuralplay.gui.dialogs.asking import choose_file
from neuralplay.gui.dialogs.student_name import NameDialog
from neuralplay.gui.session.session import Session
from neuralplay.gui.storage.project_files import ProjectFiles
from neuralplay.text.names import listed
from neuralplay.text.translation import _


def with_name(window: QWidget, lesson_id: str, begin: Callable[[str], object]) -> None:
    """Begin a lesson. If it is homework, ask for the student's name first."""
    lesson = lesson_from(lesson_id)
    if not (lesson.handout or lesson.data_from_name):
        begin("")
        return
    text = _("Your name goes with the work that you hand in.")
    if lesson.data_from_name:
        text = _("Your data is drawn from your name, so type it as your teacher knows it. It cannot be changed later.")
    NameDialog(window, lesson.title, text, _("Begin"), begin).open()


def hand_in(window: QWidget, session: Session, files: ProjectFiles) -> None:
    """Ask for the name, and then for the file to write."""
    session.finish()
    work = session.project.work
    if work is None:
        return
    lesson = lesson_from(work.lesson)

    def named(student: str) -> None:
        if not lesson.data_from_name:  # or the work would be marked on other data than it was done on
            session.annotate(partial(_signed, student))
        suggestion = (files.record.path or Path()).parent / (file_name(lesson.title, student) + nplay.SUFFIX)
        choose_file(window, _("Hand in"), [_("neuralplay projects (*.nplay)")], write, suggestion, saving=True)

    def write(path: Path) -> None:
        done = Advice(_("“{name}” is written. Send that file to your teacher.").format(name=path.name))
        session.finish()
        files.save_to(path, then=partial(session.show_message, done))

    dialog = NameDialog(window, _("Hand in"), _how_complete(work), _("Hand in…"), named)
    dialog.name.setText(work.student)
    if lesson.data_from_name and work.student:
        dialog.fix_name(_("Your data was drawn from this name, so it cannot be changed."))
    dialog.open()


def with_network_left(project: Project) -> Coursework | None:
    """The project's work. In a teacher's lesson it keeps this step's network, for the teacher to look at."""
    work = project.work
    if work is None or work.lesson in course():
        return work
    scene = scene_in(work)
    if not scene.goals or project.now is scene.start.project.now:
        return work
    left = evidence_left(scene, project)
    recorded = _latest_network(scene, work)
    if recorded and recorded.params == left.params and project.now.epoch == 0:
        # It came back from the record without its history, and has not been trained since.
        left = structs.replace(left, facts=left.facts | {"epoch": recorded.facts.get("epoch", 0)})
    return work.with_evidence({left_key(scene.index): left})


def network_on_record(scene: Scene, work: Coursework) -> Project | None:
    """The network that a student had in this step of a teacher's lesson, before this window was opened.

    It comes back at epoch 0, so not where a goal counts the epochs.
    """
    counts_epochs = any("epoch" in goal.measures for goal in scene.step.goals)
    if work.lesson in course() or counts_epochs:
        return None
    evidence = _latest_network(scene, work)
    return restored_project(scene, evidence) if evidence else None


def _latest_network(scene: Scene, work: Coursework) -> Evidence | None:
    """The latest evidence that holds a network of this step."""
    for key in left_key(scene.index), *reversed(scene.goals):
        evidence = work.evidence.get(key)
        if evidence and evidence.layers:
            return evidence
    return None


def _signed(student: str, project: Project) -> Project:
    if project.work is None:
        return project
    return replace(project, work=structs.replace(project.work, student=student))


def _how_complete(work: Coursework) -> str:
    places = []
    for scene in scenes(work.lesson, work.student):
        for place, name in zip(scene.places, scene.goals, strict=True):
            if not is_on_record(scene, name, work):
                places.append(place)
    if not places:
        return _("Nothing is left to do. This writes one file, with your work on every step.")
    text = _("Still open, by step and goal: {places}. You can hand in all the same, or go back.")
    return text.format(places=listed(places, 12))
