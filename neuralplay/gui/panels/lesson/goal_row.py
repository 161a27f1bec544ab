"""One goal on the lesson card: its tick, its text, and the place to answer it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from neuralplay.course.goals import AnyGoal, Calculate, Choose, Predict
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.fields import Field
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.text import label, tip
from neuralplay.text.translation import _


class GoalRow(QWidget):
    def __init__(self, controller: LessonController, number: str, goal: AnyGoal) -> None:
        super().__init__()
        self.number, self.goal = number, goal
        self.tick, self.reply = label(), label(muted=True, wraps=True)
        self.tick.setFixedWidth(theme.px(14))
        self.tick.setAlignment(Qt.AlignmentFlag.AlignTop)
        body = column(label(_(goal.text), wraps=True), spacing=3)
        self.box: Field | None = None
        self.options: list[QRadioButton] = []
        if isinstance(goal, Calculate):
            self.box = Field(
                _("Type your answer, and press Enter. Two or three digits are enough."),
                partial(controller.answer, number),
            )
            self.box.setAccessibleName(_(goal.text))
            self.box.setFixedWidth(theme.px(90))
            body.addWidget(self.box)
        elif isinstance(goal, Choose):
            self._group = QButtonGroup(self)
            for index, option in enumerate(goal.options, start=1):
                self.options.append(button := QRadioButton(_(option).replace("&", "&&")))
                button.setToolTip(tip(_(option)))
                button.setMinimumWidth(1)
                self._group.addButton(button, index)
                body.addWidget(button)
            self._group.idClicked.connect(lambda index: controller.answer(number, str(index)))
        self.hint = tool(_("Hint"), _("A nudge in the right direction."), self._show_hint, style="link")
        self.show_me = tool(
            _("Show me"),
            _("See it done. Undo lets you try for yourself."),
            partial(controller.show_me, number),
            style="link",
        )
        self._help, self._hint_text = (
            holding(row(self.hint, self.show_me, None)),
            label(_(goal.hint), muted=True, wraps=True),
        )
        for widget in self.reply, self._hint_text, self._help:
            body.addWidget(widget)
        row(self.tick, body, spacing=2, parent=self).setStretch(1, 1)
        self._hint_text.hide()
        self.hint.setVisible(bool(goal.hint))
        self.show_me.setVisible(isinstance(goal, Calculate | Choose) or goal.solution is not None)

    def display(self, met: bool, is_next: bool, answer: str, all_met: bool) -> None:
        goal, colors, reply = self.goal, theme.colors, ""
        missed = all_met and isinstance(goal, Predict) and answer != str(goal.answer)
        self.tick.setText("●" if missed else "✓" if met else "○")
        self.tick.setStyleSheet(f"color: {colors.good if met and not missed else colors.muted}")
        self._help.setVisible(is_next)
        if met:
            self._hint_text.hide()
        if self.box:
            self.box.show_value(answer)
            self.box.setReadOnly(met)
        for index, button in enumerate(self.options, start=1):
            self._group.setExclusive(False)
            button.setChecked(answer == str(index))
            button.setVisible(not met or button.isChecked())
            self._group.setExclusive(True)
        if answer and not met:
            reply = _("Not quite. Try again.")
        elif isinstance(goal, Predict):
            verdict = (
                _("You were right.")
                if answer == str(goal.answer)
                else _("In fact: {option}.").format(option=_(goal.options[goal.answer - 1]))
            )
            reply = f"{verdict} {_(goal.because)}" if all_met else ""
        elif isinstance(goal, Choose) and met:
            reply = _(goal.because)
        self.reply.setText(reply)
        self.reply.setVisible(bool(reply))

    def _show_hint(self) -> None:
        self._hint_text.show()
        self.hint.hide()
