"""Marks a class's files on the worker, a few at a time, and keeps the result."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from neuralplay.course.grading import Submission, lesson_of_class, mark_file
from neuralplay.course.homework import read_teachers_copy
from neuralplay.course.lessons import course, is_lesson, lesson_from
from neuralplay.course.marksheet import Marksheet, handed_in
from neuralplay.errors import InputError
from neuralplay.gui.session.worker import Worker
from neuralplay.text.translation import _

SECONDS_BETWEEN_REPORTS = 0.03  # short, since the table is slow to paint while the worker has Python's lock


class AnswerKey(NamedTuple):
    """The teacher's copy of a lesson."""

    source: str = ""  # its file, or the name of one of the course's
    lesson_id: str = ""  # as `read_lesson` gives it


class FoundWork(NamedTuple):
    paths: list[Path]
    title: str  # of the lesson that it was done on, if it says
    key: AnswerKey


class Marker(QObject):
    """It needs both the teacher's lesson, its `key`, and the handed-in `paths`. They may come in either order."""

    changed = Signal()

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = worker
        self._round = 0  # of marking. The results of an earlier one are passed over.
        self.likely_source = ""  # a lesson's file that is taken without asking, if the work has its title
        self.key = AnswerKey()
        self.paths: list[Path] = []
        self.wanted_title = ""  # of the lesson that the work was done on, while the teacher's copy is missing
        self.sheet: Marksheet | None = None

    @property
    def is_marking(self) -> bool:
        return self.sheet is not None and len(self.sheet.submissions) < len(self.paths)

    def take(self, given: Sequence[Path]) -> None:
        """The teacher's lesson, or files and folders of work, or both."""
        lessons = [path for path in given if is_lesson(path.name) and path.is_file()]
        work = [path for path in given if path not in lessons]
        if lessons:
            self.use_lesson(str(lessons[0]))
        if work:
            sources = [*map(str, lessons), self.key.source, self.likely_source]
            self.worker.start(partial(_find_work, work, sources), self._use_work)

    def use_lesson(self, source: str) -> None:
        self.worker.start(partial(_key_in, source), self._use_key)

    def close(self) -> None:
        self._round += 1
        self.worker.finish()  # an export may still be on its way to the disk
        self.worker.close()

    def _use_key(self, key: AnswerKey) -> None:
        self.key = key
        self._begin()

    def _use_work(self, found: FoundWork) -> None:
        self.paths = found.paths
        self.wanted_title = found.title
        self._use_key(found.key)

    def _begin(self) -> None:
        self._round += 1
        self._report(self._round, Marksheet(self.key.lesson_id) if self.key.lesson_id else None)

    def _report(self, marking_round: int, sheet: Marksheet | None) -> None:
        if marking_round != self._round:
            return
        self.sheet = sheet
        self.changed.emit()  # before the worker goes on, or each of Qt's calls to the table would wait for it
        if sheet and self.is_marking:
            self.worker.start(partial(_mark_more, sheet, self.paths), partial(self._report, marking_round))


def _key_in(source: str) -> AnswerKey:
    return AnswerKey(source, read_teachers_copy(source))


def _find_work(given: list[Path], sources: list[str]) -> FoundWork:
    """The key is the first of these lessons that has the work's title. It is read afresh, as it may have been mended.

    A student's copy of a teacher's lesson only tells which it is, and never marks.
    """
    paths = handed_in(given)
    if not paths:
        raise InputError(_("There are no handed-in files in “{name}”.").format(name=given[0].name))
    theirs = lesson_of_class(paths)
    title = lesson_from(theirs).title if theirs else ""
    if theirs in course():
        sources = [*sources, theirs]
    for source in filter(None, sources):
        with suppress(InputError):
            key = _key_in(source)
            if not theirs or lesson_from(key.lesson_id).title == title:
                return FoundWork(paths, title, key)
    return FoundWork(paths, title, AnswerKey())


def _mark_more(sheet: Marksheet, paths: list[Path]) -> Marksheet:
    end = monotonic() + SECONDS_BETWEEN_REPORTS
    submissions: list[Submission] = list(sheet.submissions)
    for path in paths[len(submissions) :]:
        submissions.append(mark_file(sheet.lesson_id, path))
        if monotonic() > end:
            break
    return Marksheet(sheet.lesson_id, submissions)
