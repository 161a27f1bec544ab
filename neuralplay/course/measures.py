"""The measures in words: their names, their values as a teacher types them, and what a goal asks of them."""

from collections.abc import Iterable
from math import isnan
from typing import Literal, NamedTuple, get_args

from msgspec import structs

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.initializers import INITIALIZERS
from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.penalties import PENALTIES
from neuralplay.core.schedules import SCHEDULES
from neuralplay.course.attempts import FACTS, Attempt, probe_text
from neuralplay.course.goals import AnyGoal, Calculate, Choose, Gives, Predict, Reach
from neuralplay.course.scenes import Scene
from neuralplay.errors import InputError
from neuralplay.experiment.coursework import Fact
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stop import StopRule
from neuralplay.text.names import listed
from neuralplay.text.numbers import format_brief, read_number, significant, split_numbers
from neuralplay.text.translation import N_, _

# As a learner is told of them.
MEASURE_NAMES = {
    "accuracy": N_("the accuracy"),
    "test_accuracy": N_("the test accuracy"),
    "validation_accuracy": N_("the validation accuracy"),
    "train_loss": N_("the loss"),
    "test_loss": N_("the test loss"),
    "validation_loss": N_("the validation loss"),
    "layers": N_("the number of hidden layers"),
    "neurons": N_("the number of hidden neurons"),
    "parameters": N_("the number of weights and biases"),
    "activation": N_("the hidden layers' activation"),
    "output": N_("the output's activation"),
    "dropout": N_("the dropout"),
    "batch_norm": N_("the number of layers with batch normalisation"),
    "probe": N_("the input"),
    "answer": N_("the network's answer"),
    "first_output": N_("the network's output"),
    "drawn": N_("a drawing of your own"),
    "epoch": N_("the number of epochs"),
    "rate": N_("the learning rate"),
    "batch": N_("the batch size"),
    "optimizer": N_("the optimiser"),
    "loss": N_("the kind of loss"),
    "penalty": N_("the penalty"),
    "strength": N_("the penalty's strength"),
    "schedule": N_("the schedule"),
    "start": N_("the starting weights"),
    "sigma": N_("the size of the starting weights"),
    "validation": N_("the share of validation rows"),
    "train_rows": N_("the number of training rows"),
    "scaling": N_("the scaling of the inputs"),
    "stage": N_("the stage"),
    "sample": N_("the sample"),
    "nudge": N_("the nudge"),
    "test_shifted_accuracy": N_("the accuracy at a shift of 3 pixels"),
    "pooling": N_("the number of layers that pool"),
    "on_ink": N_("the filter's sum on plain ink"),
    "on_paper": N_("the filter's sum on plain paper"),
    "on_left_edge": N_("the filter's sum at a left edge"),
    "on_top_edge": N_("the filter's sum at a top edge"),
    "off_centre": N_("the picture's shift"),
}
# Every measure, named so that there can be no doubt.
EXACT_NAMES = MEASURE_NAMES | {
    "accuracy": N_("the training accuracy"),
    "train_loss": N_("the training loss"),
    "dropout": N_("the highest dropout"),
    "answer": N_("the answer at the probe"),
    "first_output": N_("the first output at the probe"),
    "probe": N_("the probe"),
    "beta": N_("the momentum β"),
    "period": N_("the schedule's period"),
    "stop": N_("the stop rule"),
    "pins": N_("the number of pinned runs"),
    "threshold": N_("the view of the bias as a threshold"),
    "overlays": N_("the number of overlaid activations"),
    "misread": N_("a misread row at the probe"),
    "fooled": N_("a picture misread for being off centre"),
}
SWITCHES = ("scaling", "threshold", "drawn", "misread", "fooled")  # these measures are true or false
CHOICES: dict[str, Iterable[str]] = {  # and these are one of a few names
    "activation": ACTIVATIONS,
    "output": ACTIVATIONS,
    "optimizer": OPTIMIZERS,
    "loss": LOSSES,
    "penalty": PENALTIES,
    "schedule": SCHEDULES,
    "start": INITIALIZERS,
    "stop": get_args(StopRule),
    "stage": ("forward", "error", "backward", "update"),
}
QUANTITIES = {"sum": N_("the weighted sum"), "z": "z", "a": N_("the output a"), "delta": "δ"}  # of a neuron
MOST_ROWS_LISTED = 8

Relation = Literal["at_least", "at_most", "equal"]


class Requirement(NamedTuple):
    """One line of a `Reach` goal."""

    measure: str
    relation: Relation
    value: Fact


def requirements(goal: Reach) -> list[Requirement]:
    found = []
    for relation in get_args(Relation):
        found += [Requirement(measure, relation, value) for measure, value in getattr(goal, relation).items()]
    return found


def requiring(goal: Reach, wanted: Iterable[Requirement]) -> Reach:
    """The goal, with these requirements in place of its own."""
    tables: dict[str, dict[str, Fact]] = {relation: {} for relation in get_args(Relation)}
    for measure, relation, value in wanted:
        if measure in tables[relation]:
            raise InputError(_("Two lines set the same limit on {measure}.").format(measure=_(EXACT_NAMES[measure])))
        tables[relation][measure] = value
    return structs.replace(goal, **tables)


def is_amount(measure: str) -> bool:
    """Whether it can be more or less, and not only equal."""
    return measure not in (*SWITCHES, *CHOICES, "probe", "answer")


def choices_of(measure: str) -> list[str]:
    """The values that it can have, as they are typed, if they are few."""
    return [_("yes"), _("no")] if measure in SWITCHES else list(CHOICES.get(measure, ()))


def value_text(measure: str, value: Fact) -> str:
    if isinstance(value, str):
        return value
    if isnan(value):
        return ""
    if measure in SWITCHES:
        return _("yes") if value else _("no")
    if measure.endswith("accuracy"):
        return f"{format_brief(100 * value, 10)}%"
    return format_brief(value, 10)


def read_value(measure: str, text: str, start: ExperimentState) -> Fact:
    """The reverse of `value_text`."""
    text = text.strip()
    choices = list(start.data.table.classes) if measure == "answer" else choices_of(measure)
    if choices:
        parts = text.split("/") if measure == "activation" else [text]  # layers may differ, as in relu/tanh
        if not set(parts) <= set(choices):
            raise InputError(_("“{text}” is not one of: {choices}.").format(text=text, choices=listed(choices, 12)))
        if measure in SWITCHES:
            return text == _("yes")
        return text
    if measure == "probe":
        return probe_text(map(read_number, split_numbers(text)))
    if not measure.endswith("accuracy"):
        return read_number(text)
    percent = read_number(text.removesuffix("%"))
    if 0 < percent <= 1 and not text.endswith("%"):
        raise InputError(_("Write an accuracy with its per cent sign, such as 95%."))
    if not 0 <= percent <= 100:
        raise InputError(_("An accuracy lies between 0 and 100%."))
    return round(percent / 100, 12)


def goal_text(goal: AnyGoal, scene: Scene) -> str:
    """As a student reads it."""
    words = scene.translated(goal.text)
    return f"{words}\n\n{what_is_measured(goal, scene)}".strip() if goal.exact else words


def what_is_measured(goal: AnyGoal, scene: Scene) -> str:
    """A sentence that says exactly what meets the goal."""
    if isinstance(goal, Reach):
        conditions = "; ".join(_condition(each, scene.blank.now) for each in requirements(goal))
        return _("On this step's own data: {conditions}.").format(conditions=conditions)
    if isinstance(goal, Gives):
        return _values_to_give(goal, scene)
    if isinstance(goal, Calculate):
        return _number_to_type(goal, scene)
    if isinstance(goal, Predict):
        return _("Any option meets it. Training waits until one is chosen.")
    if isinstance(goal, Choose):
        return _("The right option must be chosen.")
    return _("The answer is recorded for the teacher to read, and earns no mark.")


def measured_values(goal: Reach, attempt: Attempt) -> str:
    """What an attempt comes to in each of a goal's measures."""
    values = []
    for measure in sorted(goal.measures):
        value = attempt.measure(measure)
        rounded = significant(value, 4) if isinstance(value, float) else value
        values.append(f"{_(EXACT_NAMES[measure])}: {value_text(measure, rounded) or '–'}")
    return "; ".join(values)


def taken_on_trust(goal: AnyGoal) -> list[str]:
    """The names of those of its measures that marking cannot work out again from the weights."""
    return [_(EXACT_NAMES[measure]) for measure in FACTS if measure in goal.measures]


def _condition(requirement: Requirement, start: ExperimentState) -> str:
    measure, relation, value = requirement
    sentences = {
        "at_least": _("{measure} must be at least {value}"),
        "at_most": _("{measure} must be at most {value}"),
        "equal": _("{measure} must be {value}"),
    }
    name = _(EXACT_NAMES[measure])
    if measure.endswith("_loss"):
        name = f"{name} ({_(LOSSES[start.learning.loss].label)})"
    return sentences[relation].format(measure=name, value=value_text(measure, value))


def _values_to_give(goal: Gives, scene: Scene) -> str:
    table = scene.blank.now.data.table
    pairs = []
    for row, value in zip(goal.rows, goal.values, strict=False):
        inputs = listed(table.cell_texts(row))
        pairs.append(f"({inputs}) → {format_brief(value)}")
    neuron = neuron_name(*goal.neuron) if goal.neuron else _("the first output")
    sentence = _("To within {within}, {neuron} must give: {values}.")
    return sentence.format(within=format_brief(goal.within), neuron=neuron, values=listed(pairs, MOST_ROWS_LISTED))


def _number_to_type(goal: Calculate, scene: Scene) -> str:
    if goal.within is None:
        sentence = _("The number must be right to two digits, or to within 1.2%.")
    elif goal.within == 0:
        sentence = _("The number must be exact.")
    else:
        sentence = _("The number must be right to within {within}.").format(within=format_brief(goal.within))
    if goal.of is None:
        return sentence
    table = scene.blank.now.data.table
    if scene.step.start.step:
        asked = _("It is {quantity} of {neuron} as the step begins, for the sample that is being stepped through.")
    elif goal.of == "delta":
        asked = _("It is {quantity} of {neuron} as the step begins, for the first sample that training would take.")
    elif table.heading.picture:
        asked = _("It is {quantity} of {neuron} as the step begins, for the picture that it begins with.")
    else:
        asked = _("It is {quantity} of {neuron} as the step begins, for the input ({row}).")
    row = listed(table.cell_texts(scene.probe[: MOST_ROWS_LISTED + 1]), MOST_ROWS_LISTED)
    return f"{asked.format(quantity=_(QUANTITIES[goal.of]), neuron=neuron_name(*goal.neuron), row=row)} {sentence}"


def neuron_name(layer: int, neuron: int) -> str:
    return _("neuron {neuron} of layer {layer}").format(neuron=neuron, layer=layer)
