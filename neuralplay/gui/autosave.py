"""Each window keeps its work in a locked folder of its own, so that none overwrites another's."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from uuid import uuid4

from msgspec import Meta
from PySide6.QtCore import QLockFile

from neuralplay.core.settings import Settings
from neuralplay.formats import nplay
from neuralplay.formats.files import reading
from neuralplay.gui import preferences
from neuralplay.project import Project
from neuralplay.sources import load_project

Place = Annotated[int, Meta(ge=0, le=4096)]


class Standing(Settings, frozen=True, forbid_unknown_fields=False):
    """How the window stood, beside its project."""

    title: str = ""
    path: str = ""
    stamp: int = 0  # of the file at `path`, when this window last read or wrote it
    modified: bool = True  # whether the project holds work that is in no file of the user's
    selected: tuple[Place, Place] = (0, 0)
    probe: tuple[Annotated[float, Meta(ge=-1e13, le=1e13)], ...] = ()
    decimals: Annotated[int, Meta(ge=1, le=8)] = 3
    threshold: bool = False


class Slot:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or preferences.home() / "autosave" / uuid4().hex
        self.file = self.folder / f"work{nplay.SUFFIX}"
        self._lock = QLockFile(str(self.folder / "lock"))
        self._lock.setStaleLockTime(0)  # a lock is stale only when its process has gone

    @property
    def standing(self) -> Standing:
        return preferences.read(self.folder / "window.json", Standing)

    @property
    def saved_at(self) -> float:
        with suppress(OSError):
            return self.file.stat().st_mtime
        return 0

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def save(self, project: Project, standing: Standing) -> None:
        with reading(self.folder.parent):
            self.folder.mkdir(parents=True, exist_ok=True)
        self.claim()
        nplay.save(project, self.file, shelf=self.folder)
        preferences.write(self.folder / "window.json", standing)

    def load(self) -> Project:
        for draft in self.folder.glob(".*.part"):  # left by a kill
            draft.unlink()
        return load_project(self.file, shelf=self.folder)

    def remove(self) -> None:
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


def unused_slots() -> list[Slot]:
    """Those that no open window holds, the newest first."""
    slots = [Slot(file.parent) for file in preferences.home().glob(f"autosave/*/work{nplay.SUFFIX}")]
    free = [slot for slot in slots if slot.claim()]
    for slot in free:
        slot.release()
    return sorted(free, key=lambda slot: -slot.saved_at)
