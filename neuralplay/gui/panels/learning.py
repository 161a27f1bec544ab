"""How the network learns. Each setting takes effect at the next batch."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QFormLayout

from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.experiment.edits.settings import set_learning, set_stop
from neuralplay.experiment.edits.weights import new_weights
from neuralplay.experiment.project import Project
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.widgets.buttons import disclosure
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, form, holding
from neuralplay.gui.widgets.panel import ControlPanel
from neuralplay.text.numbers import format_brief, read_count, read_number
from neuralplay.text.translation import _, ngettext


class SettingField(NamedTuple):
    name: str
    label: str
    explanation: str
    options: Mapping[Any, str]
    read: Callable[[str], object] | None = None  # for a value that may be typed
    change: Callable[..., Project] = set_learning


def _main_fields() -> list[SettingField]:
    return [
        SettingField("loss", _("Loss"), _("How an error is measured. Training makes this number smaller."),
              {name: _(loss.label) for name, loss in LOSSES.items()}),
        SettingField("optimizer", _("Optimiser"),
              _("SGD steps straight downhill. Momentum keeps rolling. Adam sizes each weight's step."),
              {name: _(each.label) for name, each in OPTIMIZERS.items()}),
        SettingField("rate", _("Learning rate"),
              _("The size of each step. Too small is slow, and too large overshoots. Type any value."),
              _numbers(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 1, 3), read_number),
        SettingField("batch", _("Batch"), _("How many rows are seen before the weights change. Type any number."),
              {size: _batch_text(size) for size in (1, 2, 4, 10, 20, 32, 64, None)}, read_count),
        SettingField("penalty", _("Penalty"),
              _("A cost on large weights, against overfitting. L1 drives some to 0; L2 shrinks them all."),
              {"none": _("None"), "l1": "L1", "l2": "L2"}),
        SettingField("strength", _("Strength λ"), _("How hard the penalty pulls the weights toward 0."),
              _numbers(0.0001, 0.001, 0.003, 0.01, 0.03, 0.1), read_number),
        SettingField("when", _("Stop"),
              _("Training can stop by itself: at an epoch, at a training loss, or when every training row is right."),
              {"never": _("Never"), "epoch": _("At an epoch"), "loss": _("At a loss"), "accuracy": _("At 100% right")},
              None, set_stop),
        SettingField("epoch", _("At epoch"), _("The epoch at which to stop. Type any number."),
              {epoch: f"{epoch:,}" for epoch in (10, 100, 1000, 10000)}, read_count, set_stop),
        SettingField("loss", _("At loss"), _("Stop when the training loss is this low. Type any value."),
              _numbers(0.1, 0.01, 0.001, 0.0001), read_number, set_stop),
    ]  # fmt: skip


def _further_fields() -> list[SettingField]:
    return [
        SettingField("start", _("Start from"),
              _("How the first weights are drawn. Xavier suits tanh, and He suits ReLU. This starts a new run."),
              {"uniform": _("Uniform ±0.5"), "xavier": _("Xavier"), "he": _("He"), "zero": _("All zero")},
              None, new_weights),
        SettingField("seed", _("Seed"), _("The same seed gives the same weights and order of rows. This starts a new run."),
              _numbers(*range(5)), read_count, new_weights),
        SettingField("reduction", _("Gradient"), _("A batch's corrections can be averaged or added up."),
              {"mean": _("Mean"), "sum": _("Sum")}),
        SettingField("shuffle", _("Row order"),
              _("Shuffling each epoch helps. The order as listed is easier to check by hand."),
              {True: _("Shuffled"), False: _("As listed")}),
    ]  # fmt: skip


class LearningPanel(ControlPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.settings: dict[str, Choice] = {}
        self.stops: dict[str, Choice] = {}
        main, further = self._form(_main_fields()), holding(self._form(_further_fields()))
        self.more = disclosure(_("Starting weights and more"), _("Settings that seldom need changing."), further)
        column(main, more := holding(column(self.more, further, spacing=4)), spacing=4, parent=self)
        self.controls = {
            name: [self.settings[name]] for name in ("loss", "optimizer", "rate", "batch", "penalty", "strength")
        }
        self.controls |= {"stop": [self.stops["when"]], "more": [more]}
        self.controls |= {f"stop_{name}": [self.stops[name]] for name in ("epoch", "loss")}

    def idle_controls(self, frame: Frame) -> set[str]:
        idle = {
            f"stop_{name}"
            for name in ("epoch", "loss")
            if name != frame.project.stop.when or "stop" in frame.hidden_controls
        }
        return idle | {"strength"} if frame.now.learning.penalty == "none" else idle

    def display(self, frame: Frame) -> None:
        learning, stop = frame.now.learning, frame.project.stop
        # A refused value must be replaced too, and a refusal brings new advice.
        if self.changed("settings", learning, stop, frame.refusals):
            for choices, values in (self.settings, learning), (self.stops, stop):
                for name, choice in choices.items():
                    value = getattr(values, name)
                    write = _batch_text if name == "batch" else partial(format_brief, digits=10)
                    choice.show_value(value, write(value) if choice.isEditable() else "")

    def _form(self, fields: list[SettingField]) -> QFormLayout:
        rows = []
        for field in fields:
            choice = Choice(
                field.explanation,
                field.options,
                partial(self._chosen, field),
                field.read and partial(self._typed, field),
            )
            (self.stops if field.change is set_stop else self.settings)[field.name] = choice
            rows.append((field.label, choice))
        return form(*rows)

    def _chosen(self, field: SettingField, value: object) -> None:
        self.session.edit(lambda project: field.change(project, **{field.name: value}))

    def _typed(self, field: SettingField, text: str) -> None:
        listed = [value for value, shown in field.options.items() if shown.casefold() == text.strip().casefold()]
        self.session.edit(
            lambda project: field.change(
                project, **{field.name: listed[0] if listed or not field.read else field.read(text)}
            )
        )


def _numbers(*values: float) -> dict[float, str]:
    return {value: format_brief(value) for value in values}


def _batch_text(size: int | None) -> str:
    return _("All rows") if size is None else ngettext("{count} sample", "{count} samples", size).format(count=size)
