"""The lesson that a teacher is writing, with its undo, its file, and a backup that outlasts the window."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from neuralplay.course.editing import Spot, with_own_setups
from neuralplay.course.homework import read_teachers_copy
from neuralplay.course.lessons import Lesson, lesson_from
from neuralplay.course.writing import lesson_text
from neuralplay.formats.files import stamp_of, write_file
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.storage import preferences
from neuralplay.gui.storage.slots import lock_at
from neuralplay.validation import Settings

BACKUP_INTERVAL = 1000  # milliseconds, at most, from a change to the writing of the backup
MOST_UNDO = 200
EMPTY = Lesson(title="", steps=())


class Backup(Settings, frozen=True):
    """An unsaved draft, as it is written to the disk."""

    lesson: Lesson | None = None
    path: str = ""
    stamp: int = 0
    file_text: str = ""


class Draft(QObject):
    """It begins as the newest that a closed window left unsaved, if any. `spot` is the step or goal being worked on."""

    changed = Signal()
    written = Signal(str)  # the news of a file, for whichever editor is open by then

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.lesson = EMPTY
        self.spot = Spot(0)
        self.path: Path | None = None
        self.file_text = ""  # as the file was when it was last read or written
        self._stamp = 0  # and its modification time then
        self.worker = worker
        self._saved = EMPTY
        self._past: list[tuple[Lesson, Spot]] = []
        self._gesture: object = None
        self._backup_path = _folder() / f"{uuid4().hex}.msgpack"
        self._lock = _lock_of(self._backup_path)
        self._timer = QTimer(self, singleShot=True, interval=BACKUP_INTERVAL)
        self._timer.timeout.connect(self.back_up)
        self._restore()

    @property
    def is_modified(self) -> bool:
        return self.lesson is not self._saved and bool(self.lesson.steps)

    @property
    def is_blank(self) -> bool:
        return self.lesson is EMPTY and not self._past

    @property
    def has_file_changed(self) -> bool:
        """Whether something else has written the file since it was read or written here."""
        return self.path is not None and stamp_of(self.path) not in (self._stamp, 0)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    def change(self, lesson: Lesson, spot: Spot | None = None, gesture: object = None) -> None:
        """Changes with one gesture, such as the letters of one text, are one step of undo."""
        if gesture is None or gesture != self._gesture:
            self._past = [*self._past[-MOST_UNDO:], (self.lesson, self.spot)]
        self._gesture = gesture
        self._become(lesson, spot or self.spot)

    def undo(self) -> None:
        self._gesture = None
        if self._past:
            self._become(*self._past.pop())

    def go_to(self, spot: Spot) -> None:
        self._gesture = None
        self.spot = spot
        self.changed.emit()

    def clear(self) -> None:
        self.take(None, "")

    def open(self, path: Path) -> None:
        self.worker.start(partial(read_teachers_copy, str(path.absolute())), partial(self.take, path))

    def save(self, path: Path, then: Callable[[], object]) -> None:
        lesson = self.lesson

        def saved(text: str) -> None:
            self.path = path
            self.file_text = text
            self._stamp = stamp_of(path)
            self._saved = lesson
            self._become(self.lesson, self.spot)
            then()

        self.worker.start(partial(write_lesson, lesson, path), saved)

    def back_up(self) -> None:
        """Write the backup or, if there is nothing to lose, remove it."""
        self._timer.stop()
        backup = None
        if self.is_modified:
            backup = Backup(self.lesson, str(self.path or ""), self._stamp, self.file_text)
        self.worker.start(partial(_write_backup, self._backup_path, backup), lambda _none: None)

    def close(self) -> None:
        self.worker.finish()  # a step may still be on its way into the draft
        self.back_up()
        self.worker.finish()
        self.worker.close()
        self._lock.unlock()

    def take(self, path: Path | None, text: str) -> None:
        """Begin on a lesson's text, from this file or from none."""
        self.path = path
        self.file_text = text
        self._stamp = stamp_of(path) if path else 0
        self._saved = with_own_setups(lesson_from(text)) if text else EMPTY
        self._past = []
        self._gesture = None
        self._become(self._saved, Spot(0))

    def _become(self, lesson: Lesson, spot: Spot) -> None:
        self.lesson = lesson
        self.spot = spot
        if not self._timer.isActive():
            self._timer.start()
        self.changed.emit()

    def _restore(self) -> None:
        with suppress(OSError):
            _folder().mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)
            left = [path for path in _folder().glob("*.msgpack") if _is_left(path)]
            for path in sorted(left, key=lambda each: each.stat().st_mtime, reverse=True):
                backup = _read_backup(path)
                if backup.lesson:
                    self.lesson = backup.lesson
                    self.spot = Spot(max(0, len(self.lesson.steps) - 1))  # so that the next step comes last
                    self.path = Path(backup.path) if backup.path else None
                    self._stamp = backup.stamp
                    self.file_text = backup.file_text
                    path.replace(self._backup_path)
                    return


def write_lesson(lesson: Lesson, path: Path) -> str:
    text = lesson_text(lesson)
    write_file(path, text.encode())
    return text


def _write_backup(path: Path, backup: Backup | None) -> None:
    """It is not JSON, which has no way to write a table's missing values."""
    with suppress(OSError):  # the writing then says what is wrong
        path.parent.mkdir(parents=True, exist_ok=True)
        if backup is None:
            path.unlink(missing_ok=True)
    if backup:
        write_file(path, msgspec.msgpack.encode(backup))


def _read_backup(path: Path) -> Backup:
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=Backup)
    except msgspec.MsgspecError:
        return Backup()


def _lock_of(backup: Path) -> QLockFile:
    return lock_at(backup.with_suffix(".lock"))


def _is_left(backup: Path) -> bool:
    """Whether no open window is working on it."""
    lock = _lock_of(backup)
    is_free = lock.tryLock(0)
    lock.unlock()
    return is_free


def _folder() -> Path:
    return preferences.home() / "drafts"
