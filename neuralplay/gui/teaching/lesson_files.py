"""The editor's files: opening and saving the teacher's copy, and writing the hand-out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from neuralplay.course.editing import check_complete
from neuralplay.course.homework import handout_of
from neuralplay.course.writing import has_comments
from neuralplay.errors import InputError
from neuralplay.formats.files import file_name
from neuralplay.gui.dialogs.asking import choose_file, confirm
from neuralplay.gui.storage.draft import Draft, write_lesson
from neuralplay.text.translation import _


class LessonFiles:
    def __init__(self, window: QWidget, draft: Draft) -> None:
        self._window = window
        self._draft = draft

    def new(self) -> None:
        self._after_asking(self._draft.clear)

    def open(self, path: Path | None = None) -> None:
        """Without a path, it asks for one."""
        if path:
            self._after_asking(partial(self._draft.open, path))
        else:
            choose_file(self._window, _("Open a lesson"), [_("Lessons (*.toml)")], self.open, self._draft.path)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        draft = self._draft
        if draft.path is None:
            self.save_as(then)
            return
        check_complete(draft.lesson)
        write = partial(self._write, draft.path, then)
        if draft.has_file_changed:
            question = _("“{name}” has changed since this window read it, perhaps in another window. Replace it?")
        elif has_comments(draft.file_text):
            question = _("“{name}” has comments, which saving it here would remove. Replace it?")
        else:
            write()
            return
        confirm(self._window, question.format(name=draft.path.name), _("Replace"), write)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        lesson = self._draft.lesson
        check_complete(lesson)
        suggestion = self._draft.path or Path(file_name(lesson.title) + ".toml")
        title = _("Save as") if lesson.is_talk else _("Save your copy, with its answers")
        self._choose(title, suggestion, partial(self._write, then=then))

    def hand_out(self) -> None:
        """The teacher's copy is saved first, since only that can mark the hand-out."""
        if self._draft.is_modified or self._draft.path is None:
            self.save(then=self._choose_handout)
        else:
            self._choose_handout()

    def _choose_handout(self) -> None:
        if own := self._draft.path:
            suggestion = own.with_stem(_("{name} hand-out").format(name=own.stem))
            self._choose(_("Write the hand-out"), suggestion, partial(self._write_handout, own))

    def _write_handout(self, own: Path, path: Path) -> None:
        lesson = handout_of(self._draft.lesson)

        def write() -> None:
            if path.resolve() == own.resolve():
                raise InputError(_("“{name}” is your own copy. Give the hand-out another name.").format(name=own.name))
            write_lesson(lesson, path)

        news = _("Give “{handout}” to your students. Keep “{own}” to mark with.")
        self._draft.worker.start(
            write, lambda _none: self._draft.written.emit(news.format(handout=path.name, own=own.name))
        )

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        def saved() -> None:
            self._draft.written.emit(_("“{name}” is written.").format(name=path.name))
            then()

        self._draft.save(path, saved)

    def _choose(self, title: str, suggestion: Path, chosen: Callable[[Path], object]) -> None:
        choose_file(self._window, title, [_("Lessons (*.toml)")], chosen, suggestion, saving=True)

    def _after_asking(self, replace: Callable[[], object]) -> None:
        if self._draft.is_modified:
            confirm(self._window, _("This lesson has changes that are not saved. Lose them?"), _("Lose them"), replace)
        else:
            replace()
