"""The terms that a lesson can link to: its own, and all those of the course."""

from typing import NamedTuple

from neuralplay.course.lessons import Term, course, lesson_from, translated


class Entry(NamedTuple):
    term: Term
    lesson_id: str  # the one that brings it in

    @property
    def title(self) -> str:
        return translated(self.term.title, self.lesson_id)

    @property
    def text(self) -> str:
        return translated(self.term.text, self.lesson_id)


def entry_for(key: str, lesson_id: str) -> Entry | None:
    """It reads no more lessons than it must."""
    for each in lesson_id, *course():
        if term := lesson_from(each).terms.get(key):
            return Entry(term, each)
    return None


def entries(lesson_id: str) -> dict[str, Entry]:
    """By their keys. The lesson's own term takes the place of the course's."""
    found = {}
    for each in *reversed(course()), lesson_id:
        for key, term in lesson_from(each).terms.items():
            found[key] = Entry(term, each)
    return found
