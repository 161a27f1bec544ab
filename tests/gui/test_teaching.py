"""What the teacher's tools cost the window, and the draft that they keep."""

from msgspec import structs
from PySide6.QtCore import QObject, QThread

from neuralplay.gui.session.worker import Worker
from neuralplay.gui.storage.draft import Draft
from neuralplay.gui.teaching import marker
from tests.course.made_up_class import HOMEWORK


def test_a_teachers_tool_has_no_thread_until_it_is_used(launch):
    ui = launch("and")
    teaching = ui.window.teaching
    assert teaching.findChildren(QThread) == []
    ui.command("mark")
    assert len(teaching.findChildren(QThread)) == 1


def test_the_marks_are_shown_while_the_worker_rests(qapp, tmp_path, monkeypatch):
    """Or else each of Qt's many calls to the table's model would wait for Python's lock."""
    monkeypatch.setattr(marker, "SECONDS_BETWEEN_REPORTS", -1)
    parent = QObject()
    worker = Worker(parent)
    marking = marker.Marker(worker, parent)
    was_busy = []
    marking.use_lesson("lesson-1")
    worker.finish()
    marking.changed.connect(lambda: was_busy.append(worker.busy))
    marking.take([tmp_path / "ana.nplay", tmp_path / "ben.nplay"])
    worker.finish()
    worker.close()
    assert was_busy == [False, False, False]


def test_the_first_change_to_an_opened_lesson_can_be_undone(qapp):
    parent = QObject()
    worker = Worker(parent)
    worker.close()  # nothing is written here
    draft = Draft(worker, parent)
    draft.change(structs.replace(draft.lesson, title="Typed"), gesture="title")
    draft.take(None, HOMEWORK)
    draft.change(structs.replace(draft.lesson, title="Typed again"), gesture="title")
    draft.undo()
    assert draft.lesson.title == "Week 3: hidden layers"
