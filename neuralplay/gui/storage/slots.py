"""The folders that autosaves go to. A window keeps its own locked, so that none overwrites another's."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from uuid import uuid4

from msgspec import Meta
from PySide6.QtCore import QLockFile

from neuralplay.experiment.project import Project
from neuralplay.formats.files import reading
from neuralplay.formats.projects import nplay
from neuralplay.gui.storage import preferences
from neuralplay.sources import load_project
from neuralplay.validation import Settings

MOST_KEPT = 100  # unsaved projects that can be recovered
ALWAYS_KEPT = 30  # of those, however large they are
MOST_BYTES = 2 * 2**30


class WindowState(Settings, frozen=True, forbid_unknown_fields=False):
    """What is autosaved beside a project: its file, and the probe."""

    title: str = ""
    path: str = ""
    stamp: int = 0  # the modification time of the file at `path`, when this window last read or wrote it
    modified: bool = True  # whether the project holds work that is in no file of the user's
    probe: tuple[Annotated[float, Meta(ge=-1e101, le=1e101)], ...] = ()

    @property
    def is_in_a_file(self) -> bool:
        return bool(self.path) and not self.modified


class Slot:
    """The folder of one autosaved project. Without a `folder`, it is a new one."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or preferences.home() / "autosave" / uuid4().hex
        self.file = self.folder / f"work{nplay.SUFFIX}"
        self._lock = lock_at(self.folder / "lock")

    @property
    def window_state(self) -> WindowState:
        return preferences.read(self.folder / "window.json", WindowState)

    @property
    def saved_at(self) -> float:
        with suppress(OSError):
            return self.file.stat().st_mtime
        return 0

    @property
    def file_bytes(self) -> int:
        """What each save writes, since large tables are written only once."""
        with suppress(OSError):
            return self.file.stat().st_size
        return 0

    @property
    def nbytes(self) -> int:
        with suppress(OSError):
            return sum(path.stat().st_size for path in self.folder.iterdir())
        return 0

    @property
    def is_free(self) -> bool:
        """Whether no open window holds it."""
        if not Path(self._lock.fileName()).exists():
            return True
        is_stale = self.claim()
        self.release()
        return is_stale

    def claim(self) -> bool:
        """Take its lock. Returns False if another window has it."""
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def save(self, project: Project, window_state: WindowState, beside: "Slot") -> None:
        """Large tables that the slot `beside` has already are linked, and not written again."""
        with reading(self.folder.parent):
            self.folder.mkdir(parents=True, exist_ok=True)
        self.claim()
        for table in nplay.tables_on(beside.folder):
            with suppress(OSError):  # it is here already, or this disk has no links
                (self.folder / table.name).hardlink_to(table)
        nplay.save(project, self.file, shelf=self.folder)
        preferences.write(self.folder / "window.json", window_state)

    def load(self) -> Project:
        return load_project(self.file, shelf=self.folder)

    def remove(self) -> None:
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


def lock_at(path: Path) -> QLockFile:
    """It is not yet taken. Once it is, it goes stale only when its process has gone."""
    lock = QLockFile(str(path))
    lock.setStaleLockTime(0)
    return lock


def unused_slots() -> list[Slot]:
    """Those that no open window holds, the newest first."""
    slots = [Slot(file.parent) for file in preferences.home().glob(f"autosave/*/work{nplay.SUFFIX}")]
    free = [slot for slot in slots if slot.is_free]
    return sorted(free, key=lambda slot: slot.saved_at, reverse=True)


def remove_old_slots(slots: list[Slot]) -> None:
    """Remove those that hold no unsaved work, and those past the limits. `slots` has the newest first."""
    count = 0
    nbytes = 0
    for slot in slots:
        has_room = count < ALWAYS_KEPT or (count < MOST_KEPT and nbytes < MOST_BYTES)
        if has_room and slot.window_state.modified:
            count += 1
            nbytes += slot.nbytes
        elif slot.claim():
            slot.remove()


def remove_part_files() -> None:
    """A window that is killed while it writes leaves part of a file, perhaps in a slot that holds nothing else."""
    for part in list(preferences.home().glob("autosave/*/.*.part")):
        slot = Slot(part.parent)
        if slot.claim():
            with suppress(OSError):
                part.unlink()
            slot.release()
            if not any(slot.folder.glob("work.*")):
                slot.remove()
