"""The marks of a whole class: finding its files, telling which are the same work, and the table of them."""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from glob import glob
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from neuralplay.course.goals import AnyGoal, Calculate, Choose, Explain, Question
from neuralplay.course.grading import Mark, Submission
from neuralplay.course.lessons import lesson_from, read_lesson
from neuralplay.course.scenes import Scene, scenes
from neuralplay.errors import InputError
from neuralplay.formats.projects import nplay
from neuralplay.text.names import listed, text_key
from neuralplay.text.translation import _, ngettext

LEAST_TELLING_TEXT = 60  # characters. Shorter answers in words may be the same by chance.
MOST_TWINS_NAMED = 5
FILES_TO_TELL_BY = 20


class SheetGoal(NamedTuple):
    """A column of the table."""

    scene: Scene
    place: str  # such as 2.1
    name: str
    goal: AnyGoal

    @property
    def is_marked(self) -> bool:
        return not isinstance(self.goal, Explain)


class Marksheet:
    """Submissions against the goals of a lesson. `twins` has, for each submission, the others with the same work."""

    def __init__(self, lesson_id: str, submissions: Sequence[Submission] = ()) -> None:
        self.lesson_id = lesson_id
        self.submissions = submissions
        self.goals = [
            SheetGoal(scene, place, name, goal)
            for scene in scenes(lesson_id)
            for place, (name, goal) in zip(scene.places, scene.goals.items(), strict=True)
        ]
        self.marked_goals = [each for each in self.goals if each.is_marked]
        self.marked_count = sum(not each.error for each in submissions)
        self._name_counts = Counter(each.path.name for each in submissions)
        self._has_handout = 2 * sum(each.is_on_handout for each in submissions) > self.marked_count
        self.twins = self._find_twins()

    def met_count(self, index: int) -> int:
        """How many students met a goal."""
        return sum(each.marks[index].is_met for each in self.submissions if not each.error)

    def summary(self) -> str:
        """How many files are marked, and how many need a look."""
        text = ngettext("{count} file is marked.", "{count} files are marked.", self.marked_count)
        sentences = [text.format(count=self.marked_count)]
        if failed := len(self.submissions) - self.marked_count:
            text = ngettext(
                "{count} could not be: its row says why.", "{count} could not be: their rows say why.", failed
            )
            sentences.append(text.format(count=failed))
        if alike := sum(map(bool, self.twins)):
            sentences.append(_("{count} hold the same work as another.").format(count=alike))
        return " ".join(sentences)

    def notes_on(self, submission: Submission) -> list[str]:
        """A student who takes the hand-out's mark off it gets verdicts, and a Show me."""
        if self._has_handout and not (submission.is_on_handout or submission.error):
            return [*submission.notes, _("It was not done on the hand-out, as the others were.")]
        return list(submission.notes)

    def short_name(self, submission: Submission) -> str:
        """The file's name, with its folder if another file has the same."""
        path = submission.path
        return f"{path.parent.name}/{path.name}" if self._name_counts[path.name] > 1 else path.name

    def rows(self) -> Iterator[list[object]]:
        """A row of names, then a row for each file."""
        questions = [each for each in self.goals if isinstance(each.goal, Question)]
        names: list[object] = ["file", "met", "goals", "shown"]
        names += [f"goal {each.place}" for each in self.marked_goals]
        names += ["error", "note", "name", "same_as"]
        names += [f"attempts {each.place}" for each in self.marked_goals]
        names += [f"answer {each.place}" for each in questions]
        yield names
        for submission, twins in zip(self.submissions, self.twins, strict=True):
            cells = self._cells(submission, twins)
            yield [cells.get(str(name), "") for name in names]

    def _cells(self, submission: Submission, twins: list[Submission]) -> dict[str, object]:
        cells: dict[str, object] = {"file": str(submission.path), "goals": len(self.marked_goals)}
        if submission.error:
            return cells | {"error": submission.error}
        cells["met"] = submission.total
        cells["shown"] = sum(mark.was_shown for mark in submission.marks)
        cells["note"] = " ".join(self.notes_on(submission))
        cells["name"] = submission.student
        cells["same_as"] = listed([str(twin.path) for twin in twins], MOST_TWINS_NAMED)
        for each, mark in zip(self.goals, submission.marks, strict=True):
            cells[f"goal {each.place}"] = int(mark.earns)
            cells[f"attempts {each.place}"] = mark.attempts
            cells[f"answer {each.place}"] = mark.answer
        return cells

    def _find_twins(self) -> list[list[Submission]]:
        holders: dict[Hashable, list[int]] = defaultdict(list)
        signs = [list(self._signs_of(submission)) for submission in self.submissions]
        for index, own_signs in enumerate(signs):
            for sign in own_signs:
                holders[sign].append(index)
        twins = []
        for index, own_signs in enumerate(signs):
            others = {other for sign in own_signs for other in holders[sign]} - {index}
            twins.append([self.submissions[other] for other in sorted(others)])
        return twins

    def _signs_of(self, submission: Submission) -> Iterator[Hashable]:
        """Two files that share one of these hold the same work.

        One network or one short answer is no such sign, since the same steps always train to the same weights.
        """
        has_own_work = False  # beyond numbers and choices, on which all good students agree
        for each, mark in zip(self.goals, submission.marks, strict=False):
            if mark.fingerprint and submission.sitting:
                yield "begun as one file", submission.sitting, each.name, mark.fingerprint
            if _is_telling_text(each, mark):
                yield "the same words", each.name, text_key(mark.answer)
            if mark.fingerprint and not isinstance(each.goal, Calculate | Choose):
                has_own_work = True
        if has_own_work:
            yield "the same throughout", tuple(mark.fingerprint for mark in submission.marks)


def handed_in(given: Iterable[Path]) -> list[Path]:
    """A folder stands for its files, whatever their names, since a student may have renamed one.

    Wildcards are expanded here, since Windows' shells leave them alone. No file is listed twice.
    """
    paths: list[Path] = []
    for pattern in given:
        for path in _matches(pattern):
            paths += filter(_may_be_handed_in, sorted(path.rglob("*"))) if path.is_dir() else [path]
    return list(dict.fromkeys(paths))


def holds_projects(folder: Path) -> bool:
    """Whether it is a folder of handed-in work: its first few files are mostly projects."""
    files = list(islice(filter(_may_be_handed_in, folder.rglob("*")), FILES_TO_TELL_BY))
    projects = [path for path in files if path.suffix.lower() == nplay.SUFFIX]
    return 2 * len(projects) >= len(files) > 0


def _matches(pattern: Path) -> list[Path]:
    """A name that matches nothing is kept, so that it is reported."""
    if os.path.exists(pattern):  # noqa: PTH110  (Path.exists raises for a name that the system cannot have)
        return [pattern]
    found = glob(str(pattern), recursive=True)  # noqa: PTH207  (Path.glob takes no absolute pattern)
    return sorted(map(Path, found)) or [pattern]


def _may_be_handed_in(path: Path) -> bool:
    """It is not the teacher's own lesson or marks, nor a file of the system's. A student may send the hand-out back."""
    if path.suffix.lower() == ".toml":
        with suppress(InputError):
            return lesson_from(read_lesson(str(path))).handout
        return False
    is_other = path.name.startswith((".", "~$")) or path.suffix.lower() in (".csv", ".xlsx", ".db", ".ini")
    return path.is_file() and not is_other


def _is_telling_text(column: SheetGoal, mark: Mark) -> bool:
    return not column.is_marked and len(mark.answer) >= LEAST_TELLING_TEXT
