"""A marksheet as Qt's table asks for it: a row for each file, and a column for each goal."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor

from neuralplay.course.grading import Mark, Submission
from neuralplay.course.marksheet import MOST_TWINS_NAMED, Marksheet, SheetGoal
from neuralplay.course.measures import goal_text
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.item_models import Index, Role
from neuralplay.gui.widgets.text import tip
from neuralplay.text.names import listed
from neuralplay.text.translation import _, ngettext

SORT_KEY = Role.UserRole
STUDENT, TOTAL, NOTES, FIRST_GOAL = range(4)  # columns
LONGEST_CELL = 200  # letters
LONGEST_MARKED_ANSWER = 12  # letters, so that it shares a line with its tick
NO_PARENT = QModelIndex()


class MarkCell(NamedTuple):
    text: str = ""
    color: str = ""
    rank: float | str = -1  # by which its column is sorted


class MarksModel(QAbstractTableModel):
    def __init__(self, sheet: Marksheet) -> None:
        super().__init__()
        self.sheet = sheet

    def extend(self, sheet: Marksheet) -> None:
        """Take a sheet with more rows. An earlier row may have gained a twin."""
        old_count = len(self.sheet.submissions)
        self.beginInsertRows(NO_PARENT, old_count, len(sheet.submissions) - 1)
        self.sheet = sheet
        self.endInsertRows()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
        self.dataChanged.emit(self.index(0, NOTES), self.index(self.rowCount() - 1, NOTES))

    def goal_at(self, column: int) -> SheetGoal | None:
        return self.sheet.goals[column - FIRST_GOAL] if column >= FIRST_GOAL else None

    def notes(self, row: int) -> str:
        submission = self.sheet.submissions[row]
        notes = [submission.error, *self.sheet.notes_on(submission)]
        if twins := self.sheet.twins[row]:
            names = listed([self.sheet.short_name(twin) for twin in twins[: MOST_TWINS_NAMED + 1]], MOST_TWINS_NAMED)
            notes.insert(0, _("The same work as {files}.").format(files=names))
        return " ".join(filter(None, notes))

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.sheet.submissions)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return FIRST_GOAL + len(self.sheet.goals)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> str | None:
        column = self.goal_at(section)
        if role == Role.ToolTipRole and column:
            return tip(goal_text(column.goal, column.scene)[:LONGEST_CELL])
        if role != Role.DisplayRole:
            return None
        if column is None:
            return {STUDENT: _("Student"), TOTAL: _("Total")}.get(section, _("Notes"))
        counted = _("{count} met") if column.is_marked else _("{count} answered")
        return f"{column.place}\n{counted.format(count=self.sheet.met_count(section - FIRST_GOAL))}"

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ForegroundRole, SORT_KEY):
            return None
        cell = self._cell(index.row(), index.column())
        if role == Role.ForegroundRole:
            return QColor(cell.color or theme.colors.ink)
        return cell.text if role == Role.DisplayRole else cell.rank

    def _cell(self, row: int, column: int) -> MarkCell:
        submission = self.sheet.submissions[row]
        if column == STUDENT:
            return self._student_cell(submission)
        if column == NOTES:
            notes = self.notes(row)
            return MarkCell(notes, theme.colors.bad if submission.error else theme.colors.negative_text, notes)
        if submission.error:
            return MarkCell()
        if goal := self.goal_at(column):
            return _goal_cell(goal, submission.marks[column - FIRST_GOAL])
        return MarkCell(f"{submission.total} / {len(self.sheet.marked_goals)}", rank=submission.total)

    def _student_cell(self, submission: Submission) -> MarkCell:
        lines = [submission.student, self.sheet.short_name(submission)]
        text = "\n".join(filter(None, lines))
        return MarkCell(text, rank=text.casefold())


def effort(mark: Mark) -> str:
    """How the goal was tried."""
    if mark.was_shown:
        return _("shown")
    if mark.attempts:
        return ngettext("{count} attempt", "{count} attempts", mark.attempts).format(count=mark.attempts)
    return ""


def _goal_cell(column: SheetGoal, mark: Mark) -> MarkCell:
    answer = " ".join(mark.answer[:LONGEST_CELL].split())
    if not column.is_marked:
        return MarkCell(answer or "–", "" if answer else theme.colors.muted, answer)
    if mark.is_met:
        outcome = MarkCell("✓", theme.colors.good, rank=2)
    elif mark.attempts or mark.fingerprint:
        outcome = MarkCell("✗", theme.colors.bad, rank=1)
    else:
        outcome = MarkCell("–", theme.colors.muted, rank=0)
    if len(answer) > LONGEST_MARKED_ANSWER:
        answer = answer[: LONGEST_MARKED_ANSWER - 2] + "…"  # which is as wide as two letters
    lines = [f"{outcome.text} {answer}".strip(), effort(mark)]
    return outcome._replace(text="\n".join(filter(None, lines)))
