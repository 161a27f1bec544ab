"""Keeping work that the user has not saved: the window's project, and whatever another has replaced."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from weakref import WeakKeyDictionary, WeakSet

from PySide6.QtCore import QObject, QTimer

from neuralplay.errors import InputError
from neuralplay.experiment.history import History
from neuralplay.experiment.project import Project
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.storage.slots import Slot, Standing
from neuralplay.text.translation import _

AUTOSAVE_SECONDS = 1.5  # at the least. A slow save makes the wait longer.
Entry = tuple[Project, Standing]


class Autosaver(QObject):
    """Undo brings replaced work back, but not after a quit. So that work is set aside in a slot of its own."""

    def __init__(self, session: Session, worker: Worker, describe: Callable[[Project], Standing]) -> None:
        super().__init__(session)
        self._session = session
        self._worker = worker
        self._describe = describe
        self._slot = Slot()
        self._saved: Entry | None = None  # what the window's own slot holds
        self._untouched = WeakSet([session.project.history])  # runs as they began, which hold nobody's work
        self._known_runs = {session.project.run}
        self._set_aside: WeakKeyDictionary[History, Slot] = WeakKeyDictionary()
        self._to_write: dict[Slot, Entry] = {}
        self._to_remove: list[Slot] = []
        self._is_writing = False
        self._has_failed = False
        self._is_closed = False
        self._timer = QTimer(self, singleShot=True, interval=round(1000 * AUTOSAVE_SECONDS))
        self._timer.timeout.connect(self.save)
        session.replaced.connect(self._follow_change)
        session.drawn.connect(self._schedule)

    def is_untouched(self, project: Project) -> bool:
        return project.history in self._untouched

    def adopt(self, slot: Slot, standing: Standing) -> None:
        """Go on in the slot that the window's project has just come back from."""
        self._slot = slot
        if standing.modified:
            self._untouched.discard(self._session.project.history)
        self._saved = self._entry()

    def save(self) -> None:
        if self._is_writing or self._is_closed:
            return
        self._timer.stop()
        self._is_writing = True
        job = (dict(self._to_write), self._entry(), list(self._to_remove))
        self._worker.start(partial(self._write, *job), partial(self._written, *job, perf_counter()))

    def save_now(self) -> InputError | None:
        """Wait until all is written. Returns the reason, if that fails and work would be lost."""
        self._worker.finish()
        entry = self._entry()
        error = self._write(self._to_write, entry, self._to_remove)
        return error if self._to_write or entry[1].modified else None

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()
        self._slot.release()

    def _entry(self) -> Entry:
        return self._session.project, self._describe(self._session.project)

    def _schedule(self) -> None:
        self._saved = self._saved or self._entry()  # as it is at the first frame, there is nothing to save
        if not (self._timer.isActive() or self._is_closed) and self._entry() != self._saved:
            self._timer.start()

    def _follow_change(self, old: Project, new: Project) -> None:
        if returned_to := self._set_aside.pop(new.history, None):
            self._to_write.pop(returned_to, None)
            self._to_remove.append(returned_to)
        if new.continues(old):
            return
        if new.run not in self._known_runs and not self._describe(new).is_in_a_file and not _brings_data(old, new):
            self._untouched.add(new.history)
        self._known_runs.add(new.run)

        standing = self._describe(old)
        file_is_safe = standing.is_in_a_file and new.identity is not old.identity  # or else Save would replace it
        if not (self.is_untouched(old) or file_is_safe or old.history in self._set_aside):
            self._set_aside[old.history] = slot = Slot()
            self._to_write[slot] = old, standing.but(modified=True)
            self.save()

    def _write(self, set_aside: dict[Slot, Entry], own: Entry, obsolete: list[Slot]) -> InputError | None:
        """The window's own slot is written last, because the newest is the one that comes back."""
        first_error = None
        for slot, entry in [*set_aside.items(), (self._slot, own)]:
            try:
                slot.save(*entry, beside=self._slot)
            except InputError as error:
                first_error = first_error or error
            if slot is not self._slot:
                slot.release()
        if first_error is None:
            for slot in obsolete:
                slot.remove()
        return first_error

    def _written(
        self, set_aside: dict[Slot, Entry], own: Entry, obsolete: list[Slot], began: float, error: InputError | None
    ) -> None:
        self._is_writing = False
        self._timer.setInterval(round(1000 * max(AUTOSAVE_SECONDS, 30 * (perf_counter() - began))))
        if error and not self._has_failed:
            message = _("Your work could not be autosaved, which will be tried again. {reason}")
            self._session.show_error(InputError(message.format(reason=error)))
        self._has_failed = error is not None
        if error:
            self._timer.start()
            return
        self._saved = own
        self._to_remove = [slot for slot in self._to_remove if slot not in obsolete]
        for slot in set_aside:
            self._to_write.pop(slot, None)
        if self._to_write:
            self.save()
        self._schedule()


def _brings_data(old: Project, new: Project) -> bool:
    """Rows that were typed, drawn or pasted are work, even before any training."""
    data = new.now.data
    is_a_lessons = new.work is not None and new.work is not old.work
    return not (data.is_built_in or is_a_lessons or data.table is old.now.data.table)
