"""The drop-down lists of the learning panel: the label, the explanation and the options of each."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from neuralplay.core.initializers import INITIALIZERS
from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.schedules import SCHEDULES
from neuralplay.experiment.edits.settings import set_learning, set_stop
from neuralplay.experiment.edits.weights import new_weights
from neuralplay.experiment.project import Project
from neuralplay.gui.widgets.fields import Choice
from neuralplay.text.numbers import format_brief, read_count, read_number
from neuralplay.text.translation import _, ngettext

BATCH_SIZES = (1, 2, 4, 10, 20, 32, 64)


class StopChoice(Choice):
    """The text of early stopping fits the list, but not the closed box, which has a shorter one."""

    def closed_text(self) -> str:
        if self.currentText() == _("When validation stops improving"):
            return _("On validation")
        return self.currentText()


class SettingField(NamedTuple):
    """One drop-down list of the panel."""

    name: str  # of the setting, and so the keyword that `change` takes
    label: str
    explanation: str
    options: Mapping[Any, str]  # the text of each value
    read: Callable[[str], object] | None = None  # for a value that may be typed
    change: Callable[..., Project] = set_learning
    kind: type[Choice] = Choice


def main_fields() -> list[SettingField]:
    """Those that are always in sight, where they apply."""
    return [*_learning_fields(), *_penalty_fields(), *_stop_fields()]


def folded_fields() -> list[SettingField]:
    """Those that seldom need changing."""
    return [*_tuning_fields(), *_further_fields()]


def _learning_fields() -> list[SettingField]:
    return [
        SettingField(
            "loss",
            _("Loss"),
            _("How an error is measured. Training makes this number smaller."),
            {name: _(loss.label) for name, loss in LOSSES.items()},
        ),
        SettingField(
            "optimizer",
            _("Optimiser"),
            _(
                "SGD steps straight downhill. Momentum keeps rolling. AdaGrad shortens the steps of weights that have "
                "had large gradients. RMSProp does too, but forgets old ones. Adam is RMSProp with momentum."
            ),
            {name: _(optimizer.label) for name, optimizer in OPTIMIZERS.items()},
        ),
        SettingField(
            "rate",
            _("Learning rate"),
            _("The size of each step. Too small is slow, and too large overshoots. Type any value."),
            _numbers(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 1, 3),
            read=read_number,
        ),
        SettingField(
            "batch",
            _("Batch"),
            _("How many rows are seen before the weights change. Type any number."),
            batch_options(BATCH_SIZES),
            read=read_count,
        ),
    ]


def _penalty_fields() -> list[SettingField]:
    return [
        SettingField(
            "penalty",
            _("Penalty"),
            _("A cost on large weights, against overfitting. L1 drives some to 0; L2 shrinks them all."),
            {"none": _("None"), "l1": "L1", "l2": "L2"},
        ),
        SettingField(
            "strength",
            _("Strength λ"),
            _("How hard the penalty pulls the weights toward 0."),
            _numbers(0.0001, 0.001, 0.003, 0.01, 0.03, 0.1),
            read=read_number,
        ),
    ]


def _stop_fields() -> list[SettingField]:
    return [
        SettingField(
            "when",
            _("Stop"),
            _(
                "Training can stop by itself: at an epoch, at a training loss, or when every training row is right. "
                "Or it can stop early, when validation stops improving, and go back to its best epoch."
            ),
            {
                "never": _("Never"),
                "epoch": _("At an epoch"),
                "loss": _("At a loss"),
                "accuracy": _("At 100% right"),
                "validation": _("When validation stops improving"),
            },
            change=set_stop,
            kind=StopChoice,
        ),
        SettingField(
            "epoch",
            _("At epoch"),
            _("The epoch at which to stop. Type any number."),
            {epoch: f"{epoch:,}" for epoch in (10, 100, 1000, 10000)},
            read=read_count,
            change=set_stop,
        ),
        SettingField(
            "loss",
            _("At loss"),
            _("Stop when the training loss is this low. Type any value."),
            _numbers(0.1, 0.01, 0.001, 0.0001),
            read=read_number,
            change=set_stop,
        ),
    ]


def _tuning_fields() -> list[SettingField]:
    return [
        SettingField(
            "patience",
            _("Patience"),
            _("How many epochs to wait for a lower validation loss before stopping. Type any number."),
            _epoch_options(5, 10, 20, 50, 100),
            read=read_count,
            change=set_stop,
        ),
        SettingField(
            "beta",
            _("Momentum β"),
            _("How much of the earlier gradients is kept at each step. At 0, none is. Type any value under 1."),
            _numbers(0, 0.5, 0.8, 0.9, 0.95, 0.99),
            read=read_number,
        ),
        SettingField(
            "schedule",
            _("Schedule"),
            _("Lower the learning rate as training goes on: long steps at first, and then short ones to settle."),
            {name: _(schedule.label) for name, schedule in SCHEDULES.items()},
        ),
        SettingField(
            "period",
            _("Period"),
            _("Halving halves the rate after each period. Cosine brings it almost to 0 in one. Type any number."),
            _epoch_options(10, 20, 50, 100, 500, 1000),
            read=read_count,
        ),
    ]


def _further_fields() -> list[SettingField]:
    return [
        SettingField(
            "start",
            _("Start from"),
            _("How the first weights are drawn. Xavier suits tanh, and He suits ReLU. This starts a new run."),
            {name: _(initializer.label) for name, initializer in INITIALIZERS.items()},
            change=new_weights,
        ),
        SettingField(
            "sigma",
            _("Spread σ"),
            _("The standard deviation of the first weights. Type any value. This starts a new run."),
            _numbers(0.001, 0.01, 0.1, 0.3, 1, 3),
            read=read_number,
            change=new_weights,
        ),
        SettingField(
            "seed",
            _("Seed"),
            _("The same seed gives the same weights and order of rows. This starts a new run."),
            _numbers(0, 1, 2, 3, 4),
            read=read_count,
            change=new_weights,
        ),
        SettingField(
            "reduction",
            _("Gradient"),
            _("A batch's corrections can be averaged or added up."),
            {"mean": _("Mean"), "sum": _("Sum")},
        ),
        SettingField(
            "shuffle",
            _("Row order"),
            _("Shuffling each epoch helps. The order as listed is easier to check by hand."),
            {True: _("Shuffled"), False: _("As listed")},
        ),
    ]


def read_typed(field: SettingField, text: str) -> object:
    """What is typed may be an option's own text, such as "All rows"."""
    for value, option_text in field.options.items():
        if option_text.casefold() == text.strip().casefold():
            return value
    assert field.read
    return field.read(text)


def typed_text(name: str, value: Any) -> str:
    """How a value that has been typed is written in the box of this setting."""
    if name == "batch":
        return _batch_text(value)
    if name in ("patience", "period"):
        return _epochs_text(value)
    return format_brief(value, digits=10)


def _numbers(*values: float) -> dict[float, str]:
    return {value: format_brief(value) for value in values}


def _epoch_options(*counts: int) -> dict[int, str]:
    return {count: _epochs_text(count) for count in counts}


def _epochs_text(count: int) -> str:
    return ngettext("{count:,} epoch", "{count:,} epochs", count).format(count=count)


def batch_options(sizes: Iterable[int]) -> dict[int | None, str]:
    return {size: _batch_text(size) for size in (*sizes, None)}


def _batch_text(size: int | None) -> str:
    if size is None:
        return _("All rows")
    return ngettext("{count} sample", "{count} samples", size).format(count=size)
