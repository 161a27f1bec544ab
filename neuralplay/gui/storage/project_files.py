"""Opening and saving projects, on a thread of their own."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple
from weakref import ref

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from neuralplay.analysis.preflight import Advice
from neuralplay.course.lessons import lesson_from, translated
from neuralplay.course.outline import lesson_title
from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.experiment.scoring import format_epoch
from neuralplay.formats.files import file_name, stamp_of
from neuralplay.formats.projects import nplay
from neuralplay.gui.dialogs.asking import choose_file, confirm
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.storage.autosave import Autosaver
from neuralplay.gui.storage.preferences import prefer, preferences
from neuralplay.gui.storage.slots import Slot, WindowState, remove_old_slots, remove_part_files, unused_slots
from neuralplay.gui.widgets.fields import enter_what_is_typed
from neuralplay.gui.widgets.text import date_and_time
from neuralplay.sources import load_project
from neuralplay.text.translation import _

Entries = Iterator[tuple[str, Callable[[], object]]]  # of a menu: each a text, and what choosing it does
MOST_RECENT = 10  # files in the Open recent menu


class OpenFile(NamedTuple):
    """The file that a project was last read from or written to."""

    path: Path | None = None
    project: Callable[[], Project | None] = lambda: None  # as it was then, if undo still holds it
    stamp: int = 0  # the file's modification time then


class ProjectFiles(QObject):
    """With `restore`, it begins by bringing back the newest autosave."""

    opened = Signal()

    def __init__(self, window: QMainWindow, session: Session, path: Path | None, restore: bool) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        # By identity, so that after undoing an Open, Save goes to the earlier project's file.
        self._records: dict[object, OpenFile] = {}
        self._is_closed = False
        self.restored = False
        self.worker = Worker(self)
        self.worker.refused.connect(session.show_error)
        self.autosaver = Autosaver(session, self.worker, self._window_state)
        if path:
            self._remember_file(path.resolve(), session.project)
        remove_part_files()
        slots = unused_slots()
        if restore and slots and slots[0].claim():
            self._restore(slots.pop(0))
        remove_old_slots(slots)
        session.drawn.connect(self._show_title)

    @property
    def record(self) -> OpenFile:
        return self._records.get(self._session.project.identity, OpenFile())

    def open(self, path: Path) -> None:
        self._session.show_message(Advice(_("Opening “{name}”…").format(name=path.name)))
        self.worker.start(partial(load_project, path), partial(self._opened, path.resolve()))

    def save(self) -> None:
        enter_what_is_typed()
        self.worker.finish()  # an earlier save of ours is no stranger's change
        path = self.record.path
        if path is None:
            self.save_as()
        elif stamp_of(path) in (self.record.stamp, 0):  # it is unchanged, or gone
            self.save_to(path)
        else:
            question = _("“{name}” has changed since this window read it, perhaps in another window. Replace it?")
            confirm(self._window, question.format(name=path.name), _("Replace"), partial(self.save_to, path))

    def save_as(self) -> None:
        project = self._session.project
        suggestion = self.record.path or Path(file_name(_suggested_name(project)) + nplay.SUFFIX)
        choose_file(
            self._window, _("Save as"), [_("neuralplay projects (*.nplay)")], self.save_to, suggestion, saving=True
        )

    def save_to(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        project = self._session.project
        with_view = replace(project, view=self._session.saved_view())

        def saved(_none: None) -> None:
            self._remember_file(path.resolve(), project)
            then()

        self.worker.start(partial(nplay.save, with_view, path), saved)

    def recent(self) -> Entries:
        for path in map(Path, preferences().recent):
            yield f"{path.name}  ({path.parent})", partial(self.open, path)

    def recoverable(self) -> Entries:
        """Unsaved work that was replaced, and that of closed windows. Only the latest comes back by itself."""
        for slot in unused_slots():
            when = date_and_time(slot.saved_at)
            yield f"{slot.window_state.title}  ({when})", partial(self.worker.start, slot.load, self._recovered)

    def close(self) -> bool:
        """Autosave once more. If that fails and work would be lost, ask, and say not to close yet."""
        if self._is_closed:
            return True
        if error := self.autosaver.save_now():
            question = _("Your work could not be autosaved. {reason} Quit, and lose it?").format(reason=error)
            confirm(self._window, question, _("Quit"), self._quit_without_saving)
            return False
        self._close_workers()
        return True

    def _quit_without_saving(self) -> None:
        self._close_workers()
        self._window.close()

    def _close_workers(self) -> None:
        self._is_closed = True
        self.worker.close()
        self.autosaver.close()

    def _recovered(self, project: Project) -> None:
        self._session.open(project, then=self.opened.emit)

    def _opened(self, path: Path, project: Project) -> None:
        self._remember_file(path, project)
        self._session.open(project, then=self.opened.emit)

    def _remember_file(self, path: Path, project: Project) -> None:
        self._records[project.identity] = OpenFile(path, ref(project), stamp_of(path))
        recent = list(dict.fromkeys([str(path), *preferences().recent]))  # without repeats
        prefer(recent=recent[:MOST_RECENT])
        self._session.redraw()

    def _restore(self, slot: Slot) -> None:
        try:
            project = slot.load()
        except InputError as error:
            with suppress(OSError):
                slot.file.replace(slot.file.with_suffix(".damaged"))
            slot.release()
            message = _("Your last work could not be restored. {reason}")
            self._session.show_error(InputError(message.format(reason=error)))
            return

        saved = slot.window_state
        if saved.path:
            record = OpenFile(Path(saved.path), stamp=saved.stamp)
            if not saved.modified:
                record = record._replace(project=ref(project))
            self._records[project.identity] = record
        self._session.open(project)
        self._session.forget_undo()
        if len(saved.probe) == len(project.now.data.table.columns):
            self._session.set_view(probe=saved.probe)
        self.autosaver.adopt(slot, saved)
        self.restored = True

    def _window_state(self, project: Project) -> WindowState:
        record = self._records.get(project.identity, OpenFile())
        if record.path:
            modified = project is not record.project()
        else:
            modified = not self.autosaver.is_untouched(project)
        return WindowState(
            title=_title(project, record.path),
            path=str(record.path or ""),
            stamp=record.stamp,
            modified=modified,
            probe=self._session.view.probe,
        )

    def _show_title(self) -> None:
        title = "neuralplay"
        if path := self.record.path:
            dot = "" if self._session.project is self.record.project() else " •"
            title = f"{path.name}{dot} — neuralplay"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)


def _suggested_name(project: Project) -> str:
    data = project.now.data
    if project.work:
        return lesson_title(project.work.lesson)
    if data.is_built_in:
        return data.settings.name
    return Path(data.table.heading.source).stem or data.settings.name


def _title(project: Project, path: Path | None) -> str:
    """What tells a project from the others that can be recovered."""
    name = project.now.data.title
    if path:
        name = path.name
    elif work := project.work:
        title = translated(lesson_from(work.lesson).title, work.lesson)
        name = _("{lesson}, step {step}").format(lesson=title, step=work.step + 1)
    shape = "–".join(project.network.outline)
    epoch = format_epoch(project.history.checkpoints[-1])
    return _("{name}: {shape}, epoch {epoch}").format(name=name, shape=shape, epoch=epoch)
