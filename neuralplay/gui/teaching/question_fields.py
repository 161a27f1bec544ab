"""The editor's fields for the goals that an answer meets."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton, QWidget

from neuralplay.course.goals import MAX_OPTIONS, Calculate, Choose, Explain, Predict
from neuralplay.course.measures import QUANTITIES, neuron_name
from neuralplay.course.moves import Place
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.session.session import Session
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.text import tip
from neuralplay.text.numbers import format_in_full, read_number
from neuralplay.text.translation import _

FEWEST_OPTIONS = 2


def neuron_choice(
    state: ExperimentState, place: Place | None, chosen: Callable[[Any], object], first: Mapping[Any, str]
) -> Choice:
    """A list of every neuron, after the `first` entries."""
    names: dict[Place | None, str] = {**first}
    for layer, size in enumerate(state.network.sizes[1:], start=1):
        names |= {(layer, neuron): neuron_name(layer, neuron) for neuron in range(1, size + 1)}
    choice = Choice(_("The neuron that the goal is about."), names, chosen)
    choice.show_value(place)
    return choice


class NumberFields:
    """The right answer is a number that the teacher states, or one of a neuron's."""

    def __init__(
        self, goal: Calculate, state: ExperimentState, _session: Session, changed: Callable[..., None]
    ) -> None:
        self._changed = changed
        self._parts: dict[str, object] = {"of": goal.of, "neuron": goal.neuron}
        sources = {None: _("a number that I state")} | {name: _(text) for name, text in QUANTITIES.items()}
        explanation = _("A neuron's number is worked out for each student, and hidden in their window.")
        self.source = Choice(explanation, sources, partial(self._choose, "of"))
        self.source.show_value(goal.of)
        self.neuron = neuron_choice(state, goal.neuron, partial(self._choose, "neuron"), {})
        self.neuron.setAccessibleName(_("Neuron"))
        self.answer = _line(_number_text(goal.answer), _("The right answer."), changed)
        self.answer.setAccessibleName(_("The right answer."))
        self.within = _line(_number_text(goal.within), _("How far off an answer may be."), changed)
        self.within.setPlaceholderText(_("two digits"))
        self.because = _because_line(goal.because, changed)
        self.rows: list[tuple[str, QWidget]] = [
            (_("Answer"), holding(row(self.source, self.neuron, self.answer, spacing=4))),
            (_("To within"), self.within),
            (_("Because"), self.because),
        ]
        self._show_source()

    def read(self, goal: Calculate) -> Calculate:
        within = read_number(self.within.text()) if self.within.text().strip() else None
        goal = goal.but(**self._parts, answer=None, within=within, because=self.because.text())
        return goal if goal.of else goal.but(answer=read_number(self.answer.text()), neuron=(1, 1))

    def _choose(self, part: str, value: object) -> None:
        self._parts[part] = value
        self._show_source()
        self._changed()

    def _show_source(self) -> None:
        is_stated = self._parts["of"] is None
        self.neuron.setHidden(is_stated)
        self.answer.setHidden(not is_stated)


class OptionRow(QWidget):
    def __init__(
        self, text: str, reply: str, changed: Callable[..., None], remove: Callable[["OptionRow"], None]
    ) -> None:
        super().__init__()
        self.is_right = QRadioButton()
        self.is_right.setAccessibleName(_("The right answer."))
        self.is_right.setToolTip(tip(_("The right answer.")))
        self.is_right.clicked.connect(changed)
        self.words = _line(text, _("An option to choose."), changed)
        self.words.setAccessibleName(_("An option to choose."))
        self.reply = _line(reply, _("Said to a student who chooses it wrongly. It is not in the hand-out."), changed)
        self.reply.setPlaceholderText(_("reply, if it is wrong"))
        self.reply.setAccessibleName(self.reply.placeholderText())
        self.remove = tool(_("Remove"), _("Remove this line."), partial(remove, self), "close", "quiet")
        row(self.is_right, self.words, self.reply, self.remove, spacing=4, parent=self)


class ChoiceFields:
    """A line for each option, with a dot beside the right one."""

    def __init__(self, goal: Choose, _state: ExperimentState, _session: Session, changed: Callable[..., None]) -> None:
        self._changed = changed
        self._has_replies = not isinstance(goal, Predict)  # a prediction is never refused
        self.lines: list[OptionRow] = []
        self.add = tool(
            _("Add an option"), _("Up to eight. The dot marks the right one."), self._add_another, style="link"
        )
        self._layout = column(row(self.add, None), spacing=4)
        options = holding(self._layout)
        self._dots = QButtonGroup(options)
        self.because = _because_line(goal.because, changed)
        self.rows: list[tuple[str, QWidget]] = [(_("Options"), options), (_("Because"), self.because)]
        for text, reply in zip(goal.options, goal.replies or [""] * len(goal.options), strict=True):
            self._add(text, reply)
        self.lines[(goal.answer or 1) - 1].is_right.setChecked(True)

    def read(self, goal: Choose) -> Choose:
        options = [line.words.text() for line in self.lines]
        replies = [line.reply.text() for line in self.lines]
        answer = 1 + [line.is_right.isChecked() for line in self.lines].index(True)
        return goal.but(
            options=options, answer=answer, replies=replies if any(replies) else [], because=self.because.text()
        )

    def _add(self, text: str, reply: str) -> None:
        line = OptionRow(text, reply, self._changed, self._remove)
        line.reply.setVisible(self._has_replies)
        self._dots.addButton(line.is_right)
        self._layout.insertWidget(len(self.lines), line)
        self.lines.append(line)
        self._keep_to_limits()

    def _add_another(self) -> None:
        self._add("", "")
        self._changed()

    def _remove(self, line: OptionRow) -> None:
        self.lines.remove(line)
        if line.is_right.isChecked():
            self.lines[0].is_right.setChecked(True)
        line.hide()
        line.deleteLater()
        self._keep_to_limits()
        self._changed()

    def _keep_to_limits(self) -> None:
        self.add.setEnabled(len(self.lines) < MAX_OPTIONS)
        for line in self.lines:
            line.remove.setEnabled(len(self.lines) > FEWEST_OPTIONS)


class NoFields:
    """A question in words has only its text."""

    def __init__(self, *_given: object) -> None:
        self.rows: list[tuple[str, QWidget]] = []

    def read(self, goal: Explain) -> Explain:
        return goal


def _line(text: str, explanation: str, changed: Callable[..., None]) -> QLineEdit:
    line = QLineEdit(text)
    line.setToolTip(tip(explanation))
    line.setCursorPosition(0)
    line.textEdited.connect(changed)
    return line


def _because_line(text: str, changed: Callable[..., None]) -> QLineEdit:
    return _line(text, _("Said once the answer is right. It is not in the hand-out."), changed)


def _number_text(number: float | None) -> str:
    return "" if number is None else format_in_full(number)
