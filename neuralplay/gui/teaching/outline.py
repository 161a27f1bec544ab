"""The editor's list of steps, each with its goals, and the buttons that rearrange them."""

from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from neuralplay.course import editing
from neuralplay.course.editing import Spot
from neuralplay.course.lessons import Lesson
from neuralplay.gui.storage.draft import Draft
from neuralplay.gui.style import theme
from neuralplay.gui.teaching.goal_kinds import KINDS
from neuralplay.gui.widgets.buttons import push
from neuralplay.gui.widgets.layout import column, row
from neuralplay.text.translation import _

LONGEST_LINE = 80  # letters


class Outline(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.items: dict[Spot, QTreeWidgetItem] = {}
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setAccessibleName(_("Steps and goals"))
        self.tree.currentItemChanged.connect(self._chosen)
        self.up = push(_("Up"), _("Move this step or goal up."), lambda: self._move(-1))
        self.down = push(_("Down"), _("Move this step or goal down."), lambda: self._move(1))
        self.delete = push(_("Delete"), _("Delete this step or goal. Undo brings it back."), self._delete)
        self.undo = push(_("Undo"), _("Take back the last change to the lesson."), draft.undo)
        column(self.tree, row(self.up, self.down, self.delete, self.undo, spacing=4), parent=self)

    def display(self) -> None:
        lesson = self._draft.lesson
        spot = self._draft.spot
        lines = _lines(lesson)
        self.tree.blockSignals(True)
        if lines.keys() != self.items.keys():
            self._make_items(lines)
        for each, text in lines.items():
            self.items[each].setText(0, text)
        if spot in self.items:
            self.tree.setCurrentItem(self.items[spot])
        self.tree.blockSignals(False)
        self.up.setEnabled(spot in lines and editing.neighbour(lesson, spot, -1) is not None)
        self.down.setEnabled(spot in lines and editing.neighbour(lesson, spot, 1) is not None)
        self.delete.setEnabled(spot in lines)
        self.undo.setEnabled(self._draft.can_undo)

    def _make_items(self, lines: dict[Spot, str]) -> None:
        self.tree.clear()
        self.items = {}
        for spot in lines:
            if spot.goal is None:
                self.items[spot] = QTreeWidgetItem(self.tree)
                self.items[spot].setFont(0, theme.font(bold=True))
            else:
                self.items[spot] = QTreeWidgetItem(self.items[Spot(spot.step)])
        self.tree.expandAll()

    def _chosen(self, item: QTreeWidgetItem | None) -> None:
        for spot, each in self.items.items():
            if each is item:
                self._draft.go_to(spot)
                return

    def _move(self, by: int) -> None:
        draft = self._draft
        if other := editing.neighbour(draft.lesson, draft.spot, by):
            draft.change(editing.swap(draft.lesson, draft.spot, other), other)

    def _delete(self) -> None:
        draft = self._draft
        step, goal = draft.spot
        left_at = Spot(max(0, step - 1)) if goal is None else Spot(step)
        draft.change(editing.delete(draft.lesson, draft.spot), left_at)


def _lines(lesson: Lesson) -> dict[Spot, str]:
    lines = {}
    for index, step in enumerate(lesson.steps):
        lines[Spot(index)] = f"{index + 1}. {_beginning(step.title or step.text)}"
        for number, goal in enumerate(step.goals):
            text = goal.text or _(KINDS[type(goal)].title)
            lines[Spot(index, number)] = f"{index + 1}.{number + 1}  {_beginning(text)}"
    return lines


def _beginning(text: str) -> str:
    return " ".join(text.strip().partition("\n\n")[0][:LONGEST_LINE].split()) or _("(no text yet)")
