"""Opens the teacher's windows when they are first asked for, and keeps their work when they are made anew."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from neuralplay.course.lessons import course, lesson_from
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.storage.draft import Draft
from neuralplay.gui.teaching.editor import LessonEditor
from neuralplay.gui.teaching.marker import Marker
from neuralplay.gui.teaching.marking import MarkingWindow
from neuralplay.gui.teaching.playground import Playground


class Teaching(QObject):
    def __init__(self, window: QWidget, session: Session, controller: LessonController) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._controller = controller
        self._playground: Playground | None = None
        self.editor: LessonEditor | None = None
        self.marking: MarkingWindow | None = None
        self._draft: Draft | None = None
        self._marker: Marker | None = None

    @property
    def busy(self) -> bool:
        return any(each.worker.busy for each in (self._draft, self._marker) if each)

    def edit(self) -> LessonEditor:
        """With nothing in it, the editor takes up the teacher's lesson that is on screen."""
        assert self._playground is not None
        if self._draft is None:
            self._draft = Draft(Worker(self), self)
        work = self._session.project.work
        if work and self._draft.is_blank and work.lesson not in course() and not lesson_from(work.lesson).handout:
            self._take_up(self._draft, work.lesson)
        if self.editor is None:
            self.editor = LessonEditor(self._window, self._session, self._controller, self._playground, self._draft)
        _bring_up(self.editor)
        return self.editor

    def _take_up(self, draft: Draft, lesson: str) -> None:
        if path := self._controller.lesson_files.get(lesson):
            draft.open(path)
        else:
            draft.take(None, lesson)

    def add_step(self) -> None:
        self.edit().add_step()

    def mark(self, paths: Sequence[Path] = ()) -> None:
        """The lesson that the editor has saved marks any work that was done on it."""
        if self._marker is None:
            self._marker = Marker(Worker(self), self)
        if self.marking is None:
            self.marking = MarkingWindow(self._window, self._session, self._marker)
        saved_lesson = self._draft.path if self._draft else None
        self._marker.likely_source = str(saved_lesson or "")
        _bring_up(self.marking)
        if paths:
            self._marker.take(paths)

    def renew(self, playground: Playground) -> None:
        """After a change of language, theme or text size."""
        self._playground = playground
        was_editing = self._draft and _drop(self.editor, self._draft.worker)
        was_marking = self._marker and _drop(self.marking, self._marker.worker)
        self.editor = None
        self.marking = None
        if was_editing:
            self.edit()
        if was_marking:
            self.mark()

    def close(self) -> None:
        if self._marker:
            self._marker.close()
        if self._draft:
            self._draft.close()
        for dialog in self.editor, self.marking:
            if dialog:
                dialog.hide()


def _bring_up(dialog: QDialog) -> None:
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()


def _drop(dialog: QDialog | None, worker: Worker) -> bool:
    """Returns whether it was on show. It lives on out of sight until the jobs that it began have answered."""
    if dialog is None:
        return False
    was_visible = dialog.isVisible()
    dialog.hide()
    worker.after_jobs(dialog.deleteLater)
    return was_visible
