"""Opening, saving and autosaving, on a thread of their own."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import NamedTuple
from weakref import ref

from PySide6.QtCore import QDateTime, QLocale, QObject, QTimer, Signal
from PySide6.QtWidgets import QMainWindow

from neuralplay.analysis.obstacles import Advice
from neuralplay.formats import nplay
from neuralplay.gui.autosave import Slot, Standing, unused_slots
from neuralplay.gui.dialogs.asking import choose_file, confirm
from neuralplay.gui.preferences import prefer, preferences
from neuralplay.gui.session import Session
from neuralplay.gui.worker import Worker
from neuralplay.moment import Node
from neuralplay.project import Project
from neuralplay.sources import load_project
from neuralplay.text import InputError, _

AUTOSAVE_SECONDS = 1.5  # at the least. A slow save makes the wait longer.
MOST_KEPT = 30  # unsaved projects that can be recovered
Entries = Iterator[tuple[str, Callable[[], object]]]


class Home(NamedTuple):
    """Where a project came from, or last went."""

    path: Path | None = None
    project: Callable[[], Project | None] = lambda: None  # as it was then, if undo still holds it
    stamp: int = 0


class Files(QObject):
    opened = Signal()

    def __init__(self, window: QMainWindow, session: Session, path: Path | None, restore: bool) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        # By identity, so that after undoing an Open, Save goes to the earlier project's file.
        self._homes = {session.project.identity: Home(None, ref(session.project))}
        self._slot, self._autosaved, self._closed = Slot(), self._state(), False
        self._stashes: dict[object, Slot] = {}  # unsaved projects that this window has moved on from
        self.restored = False
        self.worker = Worker(self)
        self.worker.refused.connect(session.refuse)
        self._timer = QTimer(self, singleShot=True, interval=round(1000 * AUTOSAVE_SECONDS))
        self._timer.timeout.connect(self.autosave)
        if path:
            self._settle(path.resolve(), session.project)
        slots = unused_slots()
        for age, slot in enumerate(slots[restore:]):
            if (age >= MOST_KEPT or not slot.standing.modified) and slot.claim():
                slot.remove()
        if restore and slots and slots[0].claim():
            self._restore(slots[0])
        self._seen = self._state()
        session.drawn.connect(self._follow)

    @property
    def home(self) -> Home:
        return self._homes.get(self._session.project.identity, Home())

    @property
    def modified(self) -> bool:
        return self._session.project is not self.home.project()

    def open(self, path: Path) -> None:
        self._session.tell(Advice(_("Opening “{name}”…").format(name=path.name)))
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
        """Unsaved work of closed windows. Only the latest comes back by itself."""
        for slot in unused_slots():
            when = QLocale().toString(QDateTime.fromSecsSinceEpoch(int(slot.saved_at)), QLocale.FormatType.ShortFormat)
            yield f"{slot.standing.title}  ({when})", partial(self.worker.start, slot.load, self._recovered)

    def close(self) -> bool:
        """Autosave once more. If that fails and work would be lost, ask, and say not to close yet."""
        if not self._closed:
            self._timer.stop()
            self._keep_replaced()
            self.worker.finish()
            try:
                self._slot.save(self._session.project, self._standing())
            except InputError as error:
                if self.modified:
                    question = _("Your work could not be autosaved. {reason} Quit, and lose it?").format(reason=error)
                    confirm(self._window, question, _("Quit"), self._abandon)
                    return False
            self._shut()
        return True

    def _abandon(self) -> None:
        self._shut()
        self._window.close()

    def _shut(self) -> None:
        self._closed = True
        self.worker.close()
        self._slot.release()

    def _recovered(self, project: Project) -> None:
        self._session.open(project)
        self.opened.emit()

    def _opened(self, path: Path, project: Project) -> None:
        self._session.open(project)
        self._settle(path, project)
        self.opened.emit()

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
            self._session.refuse(InputError(_("Your last work could not be restored. {reason}").format(reason=error)))
            return
        self._session.open(project)
        self._session.document.past.clear()
        self._homes = {
            project.identity: Home(
                Path(standing.path) if standing.path else None,
                Home().project if standing.modified else ref(project),
                standing.stamp,
            )
        }
        self._session.look(selected=Node(*standing.selected), decimals=standing.decimals, threshold=standing.threshold)
        if len(standing.probe) == len(project.now.data.table.columns):
            self._session.look(probe=standing.probe)
        self._slot, self._autosaved, self.restored = slot, self._state(), True

    def _state(self) -> tuple[Project, Standing]:
        return self._session.project, self._standing()

    def _standing(self) -> Standing:
        (path, _project, stamp), view = self.home, self._session.view
        title = path.name if path else self._session.project.now.data.title
        return Standing(
            title, str(path or ""), stamp, self.modified, (*view.selected,), view.probe, view.decimals, view.threshold
        )

    def _keep_replaced(self) -> None:
        """Undo brings a replaced project back, but not after a quit. So unsaved work gets a slot of its own."""
        (old, standing), project = self._seen, self._session.project
        if project.identity is not old.identity:
            self._homes.setdefault(project.identity, Home(None, ref(project)))
            if standing.modified and old.work is None:  # a lesson keeps its own progress
                slot = self._stashes.setdefault(old.identity, Slot())
                self.worker.start(partial(slot.save, old, standing), lambda _none: self._stashed(slot))
            if returned_to := self._stashes.pop(project.identity, None):
                self.worker.start(returned_to.remove, lambda _none: None)
        self._seen = self._state()

    def _stashed(self, slot: Slot) -> None:
        slot.release()
        self.autosave()  # the newest slot is the one that comes back, and that must be this window's

    def _follow(self) -> None:
        if not self._closed:
            self._keep_replaced()
        path = self.home.path
        title = f"{path.name}{' •' * self.modified} — neuralplay" if path else "neuralplay"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)
        if not (self._timer.isActive() or self._closed) and self._state() != self._autosaved:
            self._timer.start()

    def autosave(self) -> None:
        if self.worker.busy:
            self._timer.start()
            return
        self._autosaved = self._state()
        self.worker.start(partial(self._slot.save, *self._autosaved), partial(self._space_out, perf_counter()))

    def _space_out(self, began: float, _result: None) -> None:
        self._timer.setInterval(round(1000 * max(AUTOSAVE_SECONDS, 30 * (perf_counter() - began))))


def _stamp(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0
