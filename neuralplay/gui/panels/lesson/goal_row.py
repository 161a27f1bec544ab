"""One goal on the lesson card: its tick, its text, and the place to answer it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QRadioButton, QWidget

from neuralplay.course.goals import AnyGoal, Calculate, Choose, Predict
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import give_key, tool
from neuralplay.gui.widgets.fields import Field
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.text import label, tip
from neuralplay.text.translation import _

HINT_KEYS = "Ctrl+I"  # macOS keeps Ctrl+H for itself


class GoalRow(QWidget):
    """A goal to calculate has a box to type in, and a goal to choose or predict has options."""

    hinted = Signal()

    def __init__(self, controller: LessonController, number: str, goal: AnyGoal) -> None:
        super().__init__()
        self._controller = controller
        self.number = number
        self.goal = goal
        self.tick = label()
        self.reply = label(muted=True, wraps=True)
        self.tick.setFixedWidth(theme.px(14))
        self.tick.setAlignment(Qt.AlignmentFlag.AlignTop)
        body = column(label(_(goal.text), wraps=True), spacing=3)
        self.box: Field | None = None
        self.options: list[QRadioButton] = []
        if isinstance(goal, Calculate):
            self._add_box(body)
        elif isinstance(goal, Choose):
            self._add_options(body, goal)
        self.hint = tool(_("Hint"), _("A nudge in the right direction."), self._show_hint, style="link")
        give_key(self.hint, HINT_KEYS)
        self.show_me = tool(
            _("Show me"),
            _("See it done. Undo lets you try for yourself."),
            partial(controller.show_me, number),
            style="link",
        )
        self._help = holding(row(self.hint, self.show_me, None))
        self._hint_text = label(_(goal.hint), muted=True, wraps=True)
        for widget in self.reply, self._hint_text, self._help:
            body.addWidget(widget)
        row(self.tick, body, spacing=2, parent=self).setStretch(1, 1)
        self._hint_text.hide()
        self.hint.setVisible(bool(goal.hint))
        self.show_me.setVisible(isinstance(goal, Calculate | Choose) or goal.solution is not None)

    @property
    def tab_stops(self) -> list[QWidget]:
        answering: list[QWidget] = [self.box] if self.box else [*self.options]
        return [*answering, self.hint, self.show_me]

    def _add_box(self, body: QBoxLayout) -> None:
        explanation = _("Type your answer, and press Enter. Two or three digits are enough.")
        self.box = Field(explanation, partial(self._controller.answer, self.number))
        self.box.setAccessibleName(_(self.goal.text))
        self.box.setFixedWidth(theme.px(90))
        body.addLayout(row(self.box, None))  # alone, it would hold the whole goal to its own width

    def _add_options(self, body: QBoxLayout, goal: Choose) -> None:
        """An answer is an option's number, counted from 1."""
        self._group = QButtonGroup(self)
        for index, option in enumerate(goal.options, start=1):
            button = QRadioButton(_(option).replace("&", "&&"))  # to Qt, a single & makes a shortcut
            button.setToolTip(tip(_(option)))
            button.setMinimumWidth(1)
            self.options.append(button)
            self._group.addButton(button, index)
            body.addWidget(button)
        self._group.idClicked.connect(lambda index: self._controller.answer(self.number, str(index)))

    def display(self, met: bool, is_next: bool, answer: str, all_met: bool) -> None:
        """Any prediction meets its goal. Whether it was right is told only once the step's goals are all met."""
        goal = self.goal
        if all_met and isinstance(goal, Predict) and answer != str(goal.answer):
            self._set_tick("●", theme.colors.muted)
        elif met:
            self._set_tick("✓", theme.colors.good)
        else:
            self._set_tick("○", theme.colors.muted)
        self._help.setVisible(is_next)
        if met:
            self._hint_text.hide()
        if self.box:
            self.box.show_value(answer)
            self.box.setReadOnly(met)
        if self.options:
            self._display_options(met, answer)
        reply = _reply(goal, met, answer, all_met)
        self.reply.setText(reply)
        self.reply.setVisible(bool(reply))

    def _set_tick(self, symbol: str, color: str) -> None:
        self.tick.setText(symbol)
        self.tick.setStyleSheet(f"color: {color}")

    def _display_options(self, met: bool, answer: str) -> None:
        """Once the goal is met, only the chosen option stays."""
        self._group.setExclusive(False)  # or else Qt would not let the chosen one be cleared
        for index, button in enumerate(self.options, start=1):
            is_chosen = answer == str(index)
            button.setChecked(is_chosen)
            button.setVisible(is_chosen or not met)
        self._group.setExclusive(True)

    def _show_hint(self) -> None:
        self._hint_text.show()
        self.hint.hide()
        self.hinted.emit()


def _reply(goal: AnyGoal, met: bool, answer: str, all_met: bool) -> str:
    """What the card says to an answer, if anything."""
    if answer and not met:
        return _("Not quite. Try again.")
    if isinstance(goal, Predict):
        if not all_met:
            return ""
        if answer == str(goal.answer):
            verdict = _("You were right.")
        else:
            verdict = _("In fact: {option}.").format(option=_(goal.options[goal.answer - 1]))
        return f"{verdict} {_(goal.because)}"
    if isinstance(goal, Choose) and met:
        return _(goal.because)
    return ""
