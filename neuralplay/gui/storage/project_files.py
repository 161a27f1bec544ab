"""Opening and saving projects, on a thread of their own."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple
from weakref import ref

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from neuralplay.analysis.preflight import Advice
from neuralplay.course.lessons import lesson_from
from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import Node
from neuralplay.formats.projects import nplay
from neuralplay.gui.dialogs.asking import choose_file, confirm
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.storage.autosave import Autosaver
from neuralplay.gui.storage.preferences import prefer, preferences
from neuralplay.gui.storage.slots import Slot, Standing, remove_litter, remove_old_slots, unused_slots
from neuralplay.gui.widgets.text import date_and_time
from neuralplay.sources import load_project
from neuralplay.text.translation import _

Entries = Iterator[tuple[str, Callable[[], object]]]


class Home(NamedTuple):
    """Where a project came from, or last went."""

    path: Path | None = None
    project: Callable[[], Project | None] = lambda: None  # as it was then, if undo still holds it
    stamp: int = 0


class ProjectFiles(QObject):
    opened = Signal()

    def __init__(self, window: QMainWindow, session: Session, path: Path | None, restore: bool) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        # By identity, so that after undoing an Open, Save goes to the earlier project's file.
        self._homes: dict[object, Home] = {}
        self._is_closed = False
        self.restored = False
        self.worker = Worker(self)
        self.worker.refused.connect(session.show_error)
        self.autosaver = Autosaver(session, self.worker, self._standing)
        if path:
            self._settle(path.resolve(), session.project)
        remove_litter()
        slots = unused_slots()
        if restore and slots and slots[0].claim():
            self._restore(slots.pop(0))
        remove_old_slots(slots)
        session.drawn.connect(self._show_title)

    @property
    def home(self) -> Home:
        return self._homes.get(self._session.project.identity, Home())

    def open(self, path: Path) -> None:
        self._session.show_message(Advice(_("Opening “{name}”…").format(name=path.name)))
        self.worker.start(partial(load_project, path), partial(self._opened, path.resolve()))

    def save(self) -> None:
        self.worker.finish()  # an earlier save of ours is no stranger's change
        path, _project, stamp = self.home
        if path is None:
            self.save_as()
        elif _stamp(path) in (stamp, 0):
            self.save_to(path)
        else:
            question = _("“{name}” has changed since this window read it, perhaps in another window. Replace it?")
            confirm(self._window, question.format(name=path.name), _("Replace"), partial(self.save_to, path))

    def save_as(self) -> None:
        suggestion = self.home.path or Path(self._session.project.now.data.settings.name + nplay.SUFFIX)
        choose_file(
            self._window, _("Save as"), [_("neuralplay projects (*.nplay)")], self.save_to, suggestion, saving=True
        )

    def save_to(self, path: Path) -> None:
        project = self._session.project
        self.worker.start(partial(nplay.save, project, path), lambda _none: self._settle(path.resolve(), project))

    def recent(self) -> Entries:
        for path in map(Path, preferences().recent):
            yield f"{path.name}  ({path.parent})", partial(self.open, path)

    def recoverable(self) -> Entries:
        """Unsaved work that was replaced, and that of closed windows. Only the latest comes back by itself."""
        for slot in unused_slots():
            when = date_and_time(slot.saved_at)
            yield f"{slot.standing.title}  ({when})", partial(self.worker.start, slot.load, self._recovered)

    def close(self) -> bool:
        """Autosave once more. If that fails and work would be lost, ask, and say not to close yet."""
        if self._is_closed:
            return True
        if error := self.autosaver.save_now():
            question = _("Your work could not be autosaved. {reason} Quit, and lose it?").format(reason=error)
            confirm(self._window, question, _("Quit"), self._abandon)
            return False
        self._shut()
        return True

    def _abandon(self) -> None:
        self._shut()
        self._window.close()

    def _shut(self) -> None:
        self._is_closed = True
        self.worker.close()
        self.autosaver.close()

    def _recovered(self, project: Project) -> None:
        self._session.open(project, then=self.opened.emit)

    def _opened(self, path: Path, project: Project) -> None:
        self._settle(path, project)
        self._session.open(project, then=self.opened.emit)

    def _settle(self, path: Path, project: Project) -> None:
        self._homes[project.identity] = Home(path, ref(project), _stamp(path))
        prefer(recent=list(dict.fromkeys([str(path), *preferences().recent]))[:10])
        self._session.redraw()

    def _restore(self, slot: Slot) -> None:
        try:
            project, standing = slot.load(), slot.standing
        except InputError as error:
            with suppress(OSError):
                slot.file.replace(slot.file.with_suffix(".damaged"))
            slot.release()
            self._session.show_error(
                InputError(_("Your last work could not be restored. {reason}").format(reason=error))
            )
            return
        if standing.path:
            home = Home(Path(standing.path), stamp=standing.stamp)
            self._homes[project.identity] = home if standing.modified else home._replace(project=ref(project))
        self._session.open(project)
        self._session.forget_undo()
        self._session.set_view(
            selected=Node(*standing.selected), decimals=standing.decimals, threshold=standing.threshold
        )
        if len(standing.probe) == len(project.now.data.table.columns):
            self._session.set_view(probe=standing.probe)
        self.autosaver.adopt(slot, standing)
        self.restored = True

    def _standing(self, project: Project) -> Standing:
        home = self._homes.get(project.identity, Home())
        view = self._session.view
        return Standing(
            title=_title(project, home.path),
            path=str(home.path or ""),
            stamp=home.stamp,
            modified=project is not home.project() if home.path else not self.autosaver.is_untouched(project),
            selected=(view.selected.layer, view.selected.neuron),
            probe=view.probe,
            decimals=view.decimals,
            threshold=view.threshold,
        )

    def _show_title(self) -> None:
        title = "neuralplay"
        if path := self.home.path:
            dot = "" if self._session.project is self.home.project() else " •"
            title = f"{path.name}{dot} — neuralplay"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)


def _title(project: Project, path: Path | None) -> str:
    """What tells a project from the others that can be recovered."""
    name = project.now.data.title
    if path:
        name = path.name
    elif work := project.work:
        name = _("{lesson}, step {step}").format(lesson=_(lesson_from(work.lesson).title), step=work.step + 1)
    shape = "–".join(map(str, project.network.sizes))
    return _("{name}: {shape}, epoch {epoch:,}").format(name=name, shape=shape, epoch=project.history.end.epoch)


def _stamp(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0
