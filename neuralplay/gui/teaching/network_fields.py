"""The editor's fields for the goals that a network meets."""

import re
from collections.abc import Callable
from functools import partial
from math import floor, isnan

from PySide6.QtWidgets import QLineEdit, QWidget

from neuralplay.course.attempts import OF_SCORES
from neuralplay.course.goals import Gives, Reach
from neuralplay.course.measures import (
    EXACT_NAMES,
    Relation,
    Requirement,
    choices_of,
    is_amount,
    read_value,
    requirements,
    requiring,
    value_text,
)
from neuralplay.course.moves import Place
from neuralplay.errors import InputError
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.lessons.measuring import measure_in
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.teaching.question_fields import neuron_choice
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.text import tip
from neuralplay.gui.widgets.text_box import TextBox
from neuralplay.text.numbers import format_in_full, read_number, significant, split_numbers
from neuralplay.text.translation import _

LOSS_ALLOWANCE = 1.5  # the suggested goal is this many times the teacher's own loss
UNTRAINED_LOSS = 0.05  # stands for that loss before any training
UNTRAINED_ACCURACY = 0.95  # on rows that are held out
BUDGETS = ("neurons", "layers", "parameters", "epoch")  # measures that a goal usually limits from above
ARROW = "→"


def suggested(measure: str, frame: Frame) -> Requirement:
    """One that the playground meets, if it has been trained."""
    value = measure_in(frame, measure)
    if isinstance(value, str):
        return Requirement(measure, "equal", value)
    is_unknown = isnan(value) or (measure in OF_SCORES and not any(frame.now.position))
    if measure.endswith("_loss"):
        loss = UNTRAINED_LOSS if is_unknown else LOSS_ALLOWANCE * value
        return Requirement(measure, "at_most", significant(loss, 2))
    if measure.endswith("accuracy"):
        usual = 1 if measure == "accuracy" else UNTRAINED_ACCURACY
        return Requirement(measure, "at_least", usual if is_unknown else floor(100 * value) / 100)
    return Requirement(measure, "at_most" if measure in BUDGETS else "equal", value)


class RequirementRow(QWidget):
    def __init__(
        self,
        requirement: Requirement,
        session: Session,
        changed: Callable[[], None],
        remove: Callable[["RequirementRow"], None],
    ) -> None:
        super().__init__()
        self._session = session
        self._changed = changed
        self._requirement = requirement
        names = {measure: _(name) for measure, name in EXACT_NAMES.items()}
        self.measure = Choice(_("What is measured."), names, self._choose_measure)
        self.measure.setAccessibleName(_("Measure"))
        relations = {"at_least": _("at least"), "at_most": _("at most"), "equal": _("exactly")}
        self.relation = Choice(_("How it is compared."), relations, self._choose_relation)
        self.relation.setAccessibleName(_("Comparison"))
        self.relation.setFixedWidth(theme.px(84))
        self.amount = QLineEdit()
        self.amount.textEdited.connect(changed)
        self.option = Choice("", {}, self._choose_option)
        for widget in self.amount, self.option:
            widget.setToolTip(tip(_("The value that meets the goal.")))
            widget.setAccessibleName(_("Value"))
            widget.setFixedWidth(theme.px(110))
        self.remove = tool(_("Remove"), _("Remove this line."), partial(remove, self), "close", "quiet")
        row(self.measure, self.relation, self.amount, self.option, self.remove, spacing=4, parent=self)
        self._show(requirement)

    @property
    def measure_name(self) -> str:
        return self._requirement.measure

    def read(self, state: ExperimentState) -> Requirement:
        return self._requirement._replace(value=read_value(self.measure_name, self.amount.text(), state))

    def _show(self, requirement: Requirement) -> None:
        """A measure with few values has a list of them, in place of the box."""
        self._requirement = requirement
        measure, relation, value = requirement
        choices = choices_of(measure)
        text = value_text(measure, value) or next(iter(choices), "")
        self.measure.show_value(measure)
        self.relation.show_value(relation)
        self.relation.setEnabled(is_amount(measure))
        self.amount.setText(text)
        self.amount.setHidden(bool(choices))
        self.option.set_options({choice: choice for choice in [*choices, text]})
        self.option.show_value(text)
        self.option.setHidden(not choices)

    def _choose_measure(self, measure: str) -> None:
        if measure != self._requirement.measure:
            self._show(suggested(measure, self._session.frame()))
            self._changed()

    def _choose_relation(self, relation: Relation) -> None:
        self._requirement = self._requirement._replace(relation=relation)
        self._changed()

    def _choose_option(self, text: str) -> None:
        self.amount.setText(text)
        self._changed()


class ReachFields:
    """A line for each requirement."""

    def __init__(self, goal: Reach, state: ExperimentState, session: Session, changed: Callable[..., None]) -> None:
        self._state = state
        self._session = session
        self._changed = changed
        self.lines: list[RequirementRow] = []
        self.add = tool(
            _("Add a condition"), _("All the conditions must hold at once."), self._add_another, style="link"
        )
        self._layout = column(row(self.add, None), spacing=4)
        self.rows: list[tuple[str, QWidget]] = [(_("Conditions"), holding(self._layout))]
        for requirement in requirements(goal):
            self._add(requirement)

    def read(self, goal: Reach) -> Reach:
        return requiring(goal, [line.read(self._state) for line in self.lines])

    def _add(self, requirement: Requirement) -> None:
        line = RequirementRow(requirement, self._session, self._changed, self._remove)
        self._layout.insertWidget(len(self.lines), line)
        self.lines.append(line)
        self._keep_one()

    def _add_another(self) -> None:
        taken = [line.measure_name for line in self.lines]
        measure = next((each for each in (*BUDGETS, *EXACT_NAMES) if each not in taken), BUDGETS[0])
        self._add(suggested(measure, self._session.frame()))
        self._changed()

    def _remove(self, line: RequirementRow) -> None:
        self.lines.remove(line)
        line.hide()
        line.deleteLater()
        self._keep_one()
        self._changed()

    def _keep_one(self) -> None:
        for line in self.lines:
            line.remove.setEnabled(len(self.lines) > 1)


class GivesFields:
    def __init__(self, goal: Gives, state: ExperimentState, _session: Session, changed: Callable[..., None]) -> None:
        lines = []
        for inputs, value in zip(goal.rows, goal.values, strict=True):
            lines.append(f"{', '.join(map(_in_full, inputs))} {ARROW} {_in_full(value)}")
        explanation = _("A line for each row: its inputs, and then the value to give.")
        self.table = TextBox(explanation, changed, lines=5, text="\n".join(lines))
        self.within = QLineEdit(_in_full(goal.within))
        self.within.setToolTip(tip(_("How far off the network may be.")))
        self.within.textEdited.connect(changed)
        self._place = goal.neuron
        self._changed = changed
        self.neuron = neuron_choice(state, goal.neuron, self._choose_neuron, {None: _("the first output")})
        self.rows: list[tuple[str, QWidget]] = [
            (_("Rows"), self.table),
            (_("Neuron"), self.neuron),
            (_("To within"), self.within),
        ]

    def read(self, goal: Gives) -> Gives:
        lines = re.sub(f" *({ARROW}|->|=) *", " ", self.table.toPlainText()).splitlines()
        numbers = [[read_number(each) for each in split_numbers(line)] for line in lines if line.strip()]
        if not numbers or not all(numbers):
            raise InputError(_("A line for each row: its inputs, and then the value to give."))
        rows = [line[:-1] for line in numbers]
        values = [line[-1] for line in numbers]
        return goal.but(rows=rows, values=values, within=read_number(self.within.text()), neuron=self._place)

    def _choose_neuron(self, place: Place | None) -> None:
        self._place = place
        self._changed()


def _in_full(number: float) -> str:
    return format_in_full(number)
