"""How the network learns. Each setting takes effect at the next batch."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QFormLayout

from neuralplay.core.initializers import INITIALIZERS
from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.penalties import PENALTIES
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

BATCH_SIZES = (1, 2, 4, 10, 20, 32, 64)


class SettingField(NamedTuple):
    """One drop-down list of the panel."""

    name: str  # of the setting, and so the keyword that `change` takes
    label: str
    explanation: str
    options: Mapping[Any, str]  # the text of each value
    read: Callable[[str], object] | None = None  # for a value that may be typed
    change: Callable[..., Project] = set_learning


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
            _("SGD steps straight downhill. Momentum keeps rolling. Adam sizes each weight's step."),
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
            _batch_options(BATCH_SIZES),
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
            _("Training can stop by itself: at an epoch, at a training loss, or when every training row is right."),
            {"never": _("Never"), "epoch": _("At an epoch"), "loss": _("At a loss"), "accuracy": _("At 100% right")},
            change=set_stop,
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


class LearningPanel(ControlPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.settings: dict[str, Choice] = {}  # by the names of the fields of Learning
        self.stops: dict[str, Choice] = {}  # by those of the project's stop
        main = self._form([*_learning_fields(), *_penalty_fields(), *_stop_fields()])
        further = holding(self._form(_further_fields()))
        self.more = disclosure(_("Starting weights and more"), _("Settings that seldom need changing."), further)
        more_group = holding(column(self.more, further, spacing=4))
        column(main, more_group, spacing=4, parent=self)

        for name in "loss", "optimizer", "rate", "batch", "penalty", "strength":
            self.controls[name] = [self.settings[name]]
        self.controls["stop"] = [self.stops["when"]]
        self.controls["more"] = [more_group]
        self.controls["stop_epoch"] = [self.stops["epoch"]]
        self.controls["stop_loss"] = [self.stops["loss"]]

    def idle_controls(self, frame: Frame) -> set[str]:
        when = frame.project.stop.when
        is_stop_hidden = "stop" in frame.hidden_controls
        is_idle = {
            "stop_epoch": is_stop_hidden or when != "epoch",
            "stop_loss": is_stop_hidden or when != "loss",
            "strength": not PENALTIES[frame.now.learning.penalty].has_effect,
        }
        return {name for name in is_idle if is_idle[name]}

    def display(self, frame: Frame) -> None:
        learning = frame.now.learning
        stop = frame.project.stop
        rows = len(frame.data.train.rows)
        # After a refusal, the box that was typed in must show the true value again.
        if self.changed("settings", learning, stop, rows, frame.refusals):
            self._offer_batches(rows)
            takes_all_rows = learning.batch_size(rows) == rows
            _show_values(self.settings, learning.but(batch=None) if takes_all_rows else learning)
            _show_values(self.stops, stop)

    def _offer_batches(self, rows: int) -> None:
        """Any larger batch is all the rows."""
        sizes = [size for size in BATCH_SIZES if size < rows]
        if self.changed("batches", sizes):
            self.settings["batch"].set_options(_batch_options(sizes))

    def _form(self, fields: list[SettingField]) -> QFormLayout:
        rows = []
        for field in fields:
            typed = partial(self._typed, field) if field.read else None
            choice = Choice(field.explanation, field.options, partial(self._chosen, field), typed)
            if field.change is set_stop:
                self.stops[field.name] = choice
            else:
                self.settings[field.name] = choice
            rows.append((field.label, choice))
        return form(*rows)

    def _chosen(self, field: SettingField, value: object) -> None:
        self.session.edit(lambda project: field.change(project, **{field.name: value}))

    def _typed(self, field: SettingField, text: str) -> None:
        def change(project: Project) -> Project:
            value = _read(field, text)  # within the edit, so that the session reports a bad value
            return field.change(project, **{field.name: value})

        self.changed("settings")  # which forgets the last key, as what was typed may change nothing
        self.session.edit(change)


def _show_values(choices: dict[str, Choice], settings: object) -> None:
    for name, choice in choices.items():
        value = getattr(settings, name)
        if not choice.isEditable():
            choice.show_value(value)
        elif name == "batch":
            choice.show_value(value, _batch_text(value))
        else:
            choice.show_value(value, format_brief(value, digits=10))


def _read(field: SettingField, text: str) -> object:
    """What is typed may be an option's own text, such as "All rows"."""
    for value, option_text in field.options.items():
        if option_text.casefold() == text.strip().casefold():
            return value
    assert field.read
    return field.read(text)


def _numbers(*values: float) -> dict[float, str]:
    return {value: format_brief(value) for value in values}


def _batch_options(sizes: Iterable[int]) -> dict[int | None, str]:
    return {size: _batch_text(size) for size in (*sizes, None)}


def _batch_text(size: int | None) -> str:
    if size is None:
        return _("All rows")
    return ngettext("{count} sample", "{count} samples", size).format(count=size)
