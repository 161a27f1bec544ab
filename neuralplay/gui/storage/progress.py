"""What is stored of a learner's progress in each lesson, apart from any project.

The course has one record for each lesson, which belongs to whoever uses this login. A teacher's lesson
has one for each sitting, since a whole class may do it on one computer.
"""

from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from neuralplay.course.lessons import course
from neuralplay.course.migration import migrated_work
from neuralplay.course.outline import Standing, standing
from neuralplay.errors import InputError
from neuralplay.experiment.coursework import Coursework
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.storage import preferences


class Sitting(NamedTuple):
    """One learner's go at a lesson, as it is on the disk."""

    work: Coursework
    saved_at: float


def stored_sittings(lesson_id: str) -> list[Sitting]:
    """The newest first."""
    any_sitting = "" if lesson_id in course() else "*"
    found = []
    for path in _folder().glob(f"{_stem(lesson_id)}{any_sitting}.json"):
        work = migrated_work(preferences.read(path, Coursework))
        with suppress(OSError):
            if work.lesson == lesson_id:
                found.append(Sitting(work, path.stat().st_mtime))
    return sorted(found, key=lambda sitting: sitting.saved_at, reverse=True)


def stored_standing(lesson_id: str) -> Standing:
    """How far the newest sitting has come."""
    sittings = stored_sittings(lesson_id)
    return standing(lesson_id, sittings[0].work if sittings else None)


def is_finished(lesson_id: str) -> bool:
    return stored_standing(lesson_id).is_done


class Progress:
    """Writes the records, on the worker that writes all files."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._last_added: Coursework | None = None

    def sittings(self, lesson_id: str) -> list[Sitting]:
        self._worker.finish()  # some may still be on their way to the disk
        return stored_sittings(lesson_id)

    def has(self, work: Coursework) -> bool:
        """Whether this sitting is on record. A teacher's trial is not."""
        return any(work.is_same_sitting(sitting.work) for sitting in self.sittings(work.lesson))

    def standings(self) -> dict[str, Standing]:
        """Of each lesson of the course."""
        self._worker.finish()
        return {lesson: stored_standing(lesson) for lesson in course()}

    def begin(self, work: Coursework) -> None:
        """Write this work in place of what is on record."""
        self._worker.start(partial(_write, work), lambda _none: None)

    def add(self, work: Coursework) -> None:
        if work is not self._last_added:
            self._last_added = work
            self._worker.start(partial(self._add_unless_overtaken, work), lambda _none: None)

    def _add_unless_overtaken(self, work: Coursework) -> None:
        """Each letter of a typed answer makes new work, which holds all that the earlier did."""
        latest = self._last_added
        if work is latest or not work.is_same_sitting(latest):
            _add(work)


def _add(work: Coursework) -> None:
    """The record may be newer than an opened file, or come from another window. Another's work never joins it."""
    stored = migrated_work(preferences.read(_path(work), Coursework))
    if work.is_same_sitting(stored):
        newer = {}
        for name, evidence in work.evidence.items():
            if evidence.helped or evidence.answered_at >= stored.evidence.get(name, evidence).answered_at:
                newer[name] = evidence
        _write(structs.replace(stored.with_evidence(newer), step=work.step, student=work.student))


def _write(work: Coursework) -> None:
    # The project has it too, and its autosave reports a disk that cannot be written.
    with suppress(OSError, InputError):
        _folder().mkdir(parents=True, exist_ok=True)
        preferences.write(_path(work), work)


def _folder() -> Path:
    return preferences.home() / "progress"


def _stem(lesson_id: str) -> str:
    """How the names of a lesson's records begin. One of the course has a name, and a teacher's only its text."""
    if lesson_id in course():
        return lesson_id
    return sha256(lesson_id.encode()).hexdigest()[:16]


def _path(work: Coursework) -> Path:
    sitting = "" if work.lesson in course() else work.sitting
    return _folder() / f"{_stem(work.lesson)}{sitting}.json"
