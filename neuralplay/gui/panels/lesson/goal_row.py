"""One goal on the lesson card: its mark, its text, the place to answer it, and the reply."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from neuralplay.course.goals import Calculate, Choose, Explain, Predict, Question
from neuralplay.course.measures import goal_text
from neuralplay.course.replies import reply_to_choice, reply_to_number
from neuralplay.course.scenes import Scene
from neuralplay.experiment.coursework import Evidence
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.panels.lesson.keys import HINT_KEYS, key_label
from neuralplay.gui.panels.lesson.options import OptionButtons
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import give_key, tool
from neuralplay.gui.widgets.fields import Field
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.marks import MET, NEUTRAL, OPEN, Tick
from neuralplay.gui.widgets.prose import Prose
from neuralplay.gui.widgets.text import CENTRE
from neuralplay.gui.widgets.text_box import TextBox
from neuralplay.text.translation import _


class GoalRow(QWidget):
    """A goal to calculate or to explain has a box to type in, and a goal to choose or predict has options."""

    hinted = Signal()

    def __init__(self, controller: LessonController, scene: Scene, name: str, prose: Callable[..., Prose]) -> None:
        """`prose` makes a text whose links lead to the glossary."""
        super().__init__()
        self._scene = scene
        self.name = name
        self.goal = goal = scene.goals[name]
        self.words = prose(size=14)
        self.words.write(goal_text(goal, scene))
        self.tick = Tick(self.words.line_height)
        self.reply = prose()
        self.shortfall = prose()
        self.hint_text = prose()
        body = column(self.words, spacing=5)

        answered = partial(controller.answer, name)
        self.box: Field | None = None
        self.essay: TextBox | None = None
        self._options: OptionButtons | None = None
        if isinstance(goal, Calculate):
            self.box = _answer_box(self.words.text(), answered)
            body.addLayout(row(self.box, None))  # alone, it would hold the whole goal to its own width
        elif isinstance(goal, Choose):
            self._options = OptionButtons([scene.translated(option) for option in goal.options], answered)
            body.addWidget(self._options)
        elif isinstance(goal, Explain):
            self.essay = _essay_box(self.words.text(), answered)
            body.addWidget(self.essay)
        self.options = self._options.buttons if self._options else []

        self.hint = tool(_("Hint"), _("A nudge in the right direction."), self._show_hint, style="link")
        give_key(self.hint, HINT_KEYS)
        explanation = _("See it done. Undo lets you try for yourself.")
        self.show_me = tool(_("Show me"), explanation, partial(controller.show_me, name), style="link")
        self._hint_offer = holding(row(self.hint, key_label(HINT_KEYS), spacing=0))
        self._help = holding(row(self._hint_offer, self.show_me, None, spacing=12))
        explanation = _("Put the network and the view back as this step began. Your answers stay.")
        self.restart = tool(_("Back to the step's start"), explanation, controller.start_step_again, style="link")
        self._restart_offer = holding(row(self.restart, None))
        self._restart_offer.hide()
        for widget in self.reply, self.shortfall, self.hint_text, self._restart_offer, self._help:
            body.addWidget(widget)
        layout = row(self.tick, body, spacing=7, parent=self)
        layout.setStretch(1, 1)
        layout.setAlignment(self.tick, Qt.AlignmentFlag.AlignTop)
        self.shortfall.hide()
        self.hint_text.hide()
        self._hint_offer.setVisible(bool(goal.hint))
        can_be_shown = goal.has_answer if isinstance(goal, Question) else goal.solution is not None
        self.show_me.setVisible(can_be_shown and not scene.lesson.handout)

    @property
    def tab_stops(self) -> list[QWidget]:
        answering = [widget for widget in (self.box, self.essay, *self.options) if widget]
        return [self.words, *answering, self.reply, self.hint_text, self.restart, self.hint, self.show_me]

    def display(self, evidence: Evidence, met: bool, is_next: bool, all_met: bool) -> None:
        """Any prediction meets its goal. Whether it was right is told only once the step's goals are all met."""
        answer = "" if evidence.first_edition else evidence.answer  # which was to another question
        is_inherited = met and evidence.first_edition
        is_recorded = met and self._scene.only_records(self.goal)
        is_settled = met and (not is_recorded or isinstance(self.goal, Predict))
        self._help.setVisible(is_next)
        if is_settled:
            self.hint_text.hide()
        if self.essay:
            self.essay.show_value(answer.strip())
        if self.box:
            self.box.show_value(answer)
            self.box.setReadOnly(is_settled)
            self.box.setVisible(not is_inherited)
        if self._options:
            self._options.display(answer, is_settled)
            self._options.setVisible(not is_inherited)

        if is_inherited:
            self._say(MET, _("You did this in the earlier version of the course."))
        elif is_recorded:
            self._say(NEUTRAL, _("Recorded.") if is_settled else _("Recorded. You can still change it."))
        elif not met:
            self._say(OPEN, self._reply_to_mistake(answer), theme.colors.negative_text)
        elif isinstance(self.goal, Predict):
            self._judge_prediction(self.goal, answer, all_met)
        elif isinstance(self.goal, Calculate | Choose):
            self._say(MET, self._scene.translated(self.goal.because))
        else:
            self._say(MET, "")

    def show_strayed(self, has_strayed: bool) -> None:
        """A number that is asked of the step's start cannot be worked out from another network or input."""
        self._restart_offer.setVisible(has_strayed and self.goal.is_about_start and self.tick.text() != MET)

    def show_shortfall(self, text: str) -> None:
        self.shortfall.write(text, theme.colors.negative_text)
        self.shortfall.setVisible(bool(text))

    def _say(self, symbol: str, reply: str, color: str = "") -> None:
        self.tick.show_symbol(symbol)
        self.reply.write(reply, color or theme.colors.muted)
        self.reply.setVisible(bool(reply))

    def _reply_to_mistake(self, answer: str) -> str:
        if not answer.strip():
            return ""
        if isinstance(self.goal, Calculate) and not self.goal.is_answer(answer):
            return _("Type just a number, such as 0.25, −3 or 1/4.")
        if isinstance(self.goal, Calculate):
            return reply_to_number(self.goal, answer, self._scene)
        if isinstance(self.goal, Choose):
            return reply_to_choice(self.goal, answer, self._scene)
        return ""

    def _judge_prediction(self, goal: Predict, answer: str, all_met: bool) -> None:
        because = self._scene.translated(goal.because)
        if not all_met:
            self._say(NEUTRAL, "")
        elif answer == str(goal.answer):
            self._say(MET, f"{_('You were right.')} {because}")
        else:
            option = self._scene.translated(goal.right_option)
            truth = _("In fact: {option}.").format(option=option.rstrip("."))
            self._say(NEUTRAL, f"{truth} {because}")

    def _show_hint(self) -> None:
        self.hint_text.write(self._scene.translated(self.goal.hint), theme.colors.muted)
        self.hint_text.show()
        self._hint_offer.hide()
        self.hinted.emit()


def _answer_box(question: str, answered: Callable[[str], object]) -> Field:
    box = Field(_("Type your answer, and press Enter. Two or three digits are enough."), answered)
    box.setAccessibleName(question)
    box.setFont(theme.font(13))
    box.setAlignment(CENTRE)
    box.setFixedSize(theme.px(110), theme.px(28))
    return box


def _essay_box(question: str, answered: Callable[[str], object]) -> TextBox:
    box = TextBox(_("Answer in your own words. It is kept as you type."), answered, lines=5)
    box.setAccessibleName(question)
    box.setFont(theme.font(13))
    return box
