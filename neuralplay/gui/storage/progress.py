"""What is stored of a learner's progress in each lesson, apart from any project.

The course has one record for each lesson, which belongs to whoever uses this login. A teacher's lesson
has one for each sitting, since a whole class may do it on one computer.
"""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from neuralplay.course.lessons import course, lesson_from
from neuralplay.errors import InputError
from neuralplay.experiment.coursework import Coursework
from neuralplay.gui.storage import preferences


class Sitting(NamedTuple):
    work: Coursework
    saved_at: float


def stored_sittings(kept: str) -> list[Sitting]:
    """The newest first."""
    found = []
    for path in _folder().glob(f"{_stem(kept)}.json" if kept in course() else f"{_stem(kept)}*.json"):
        work = preferences.read(path, Coursework)
        with suppress(OSError):
            if work.lesson == kept:
                found.append(Sitting(work, path.stat().st_mtime))
    return sorted(found, key=lambda sitting: -sitting.saved_at)


def is_finished(kept: str) -> bool:
    """Whether something is on record for every goal. Only marking judges it again."""
    goals = sum(len(step.goals) for step in lesson_from(kept).steps)
    return any(0 < goals <= answer_count(sitting.work) for sitting in stored_sittings(kept))


def answer_count(work: Coursework) -> int:
    return sum(not evidence.is_blank for evidence in work.evidence.values())


def replace_progress(work: Coursework) -> None:
    # The project has it too, and its autosave reports a disk that cannot be written.
    with suppress(OSError, InputError):
        _folder().mkdir(parents=True, exist_ok=True)
        preferences.write(_path(work), work)


def add_progress(work: Coursework) -> None:
    """The record may be newer than an opened file, or come from another window. Another's work never joins it."""
    stored = preferences.read(_path(work), Coursework)
    is_the_same = (stored.lesson, stored.sitting) == (work.lesson, work.sitting)
    if is_the_same:
        replace_progress(structs.replace(stored.with_evidence(work.evidence), step=work.step))


def _folder() -> Path:
    return preferences.home() / "progress"


def _stem(kept: str) -> str:
    return kept if kept in course() else sha256(kept.encode()).hexdigest()[:16]


def _path(work: Coursework) -> Path:
    sitting = "" if work.lesson in course() else work.sitting
    return _folder() / f"{_stem(work.lesson)}{sitting}.json"
