"""How the network learns. Each setting takes effect at the next batch."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.edits.settings import set_learning, set_stop
from neuralplay.edits.weights import new_weights
from neuralplay.gui.frame import Frame
from neuralplay.gui.panel import Panel
from neuralplay.gui.session import Session
from neuralplay.gui.widgets.buttons import disclosure
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, form, holding
from neuralplay.project import Project
from neuralplay.text import _, brief, ngettext, read_count, read_number


class LearningPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Learning"))
        self.settings: dict[str, Choice] = {}
        self.stops: dict[str, Choice] = {}
        setting = partial(self._choice, self.settings, set_learning)
        start = partial(self._choice, self.settings, new_weights)
        stop = partial(self._choice, self.stops, set_stop)
        penalties = {"none": _("None"), "l1": "L1", "l2": "L2"}
        rules = {
            "never": _("Never"),
            "epoch": _("At an epoch"),
            "loss": _("At a loss"),
            "accuracy": _("All right"),
        }
        schemes = {"uniform": _("Uniform ±0.5"), "xavier": _("Xavier"), "he": _("He"), "zero": _("All zero")}
        self._form = form(
            (
                _("Loss"),
                setting(
                    "loss",
                    _("How an error is measured. Training makes this number smaller."),
                    {name: _(loss.label) for name, loss in LOSSES.items()},
                ),
            ),
            (
                _("Optimiser"),
                setting(
                    "optimizer",
                    _("SGD steps straight downhill. Momentum keeps rolling. Adam sizes each weight's step."),
                    {name: _(each.label) for name, each in OPTIMIZERS.items()},
                ),
            ),
            (
                _("Learning rate"),
                setting(
                    "rate",
                    _("The size of each step. Too small is slow, and too large overshoots. Type any value."),
                    _numbers(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 1, 3),
                    read_number,
                ),
            ),
            (
                _("Batch"),
                setting(
                    "batch",
                    _("How many rows are seen before the weights change. Type any number."),
                    {size: _batch_text(size) for size in (1, 2, 4, 10, 20, 32, 64, None)},
                    read_count,
                ),
            ),
            (
                _("Penalty"),
                setting(
                    "penalty",
                    _(
                        "A cost on large weights, against overfitting. L1 drives some to 0; L2 shrinks them all."
                    ),
                    penalties,
                ),
            ),
            (
                _("Strength λ"),
                setting(
                    "strength",
                    _("How hard the penalty pulls the weights toward 0."),
                    _numbers(0.0001, 0.001, 0.003, 0.01, 0.03, 0.1),
                    read_number,
                ),
            ),
            (
                _("Stop"),
                stop(
                    "when",
                    _(
                        "Training can stop by itself: at an epoch, at a training loss, or when every training row is right."
                    ),
                    rules,
                ),
            ),
            (
                _("At epoch"),
                stop(
                    "epoch",
                    _("The epoch at which to stop. Type any number."),
                    {n: f"{n:,}" for n in (10, 100, 1000, 10000)},
                    read_count,
                ),
            ),
            (
                _("At loss"),
                stop(
                    "loss",
                    _("Stop when the training loss is this low. Type any value."),
                    _numbers(0.1, 0.01, 0.001, 0.0001),
                    read_number,
                ),
            ),
        )
        more = holding(
            form(
                (
                    _("Start from"),
                    start(
                        "start",
                        _(
                            "How the first weights are drawn. Xavier suits tanh, and He suits ReLU. This starts a new run."
                        ),
                        schemes,
                    ),
                ),
                (
                    _("Seed"),
                    start(
                        "seed",
                        _("The same seed gives the same weights and order of rows. This starts a new run."),
                        _numbers(*range(5)),
                        read_count,
                    ),
                ),
                (
                    _("Gradient"),
                    setting(
                        "reduction",
                        _("A batch's corrections can be averaged or added up."),
                        {"mean": _("Mean"), "sum": _("Sum")},
                    ),
                ),
                (
                    _("Row order"),
                    setting(
                        "shuffle",
                        _("Shuffling each epoch helps. The order as listed is easier to check by hand."),
                        {True: _("Shuffled"), False: _("As listed")},
                    ),
                ),
            )
        )
        self.more = disclosure(_("Starting weights and more"), _("Settings that seldom need changing."), more)
        column(self._form, self.more, more, spacing=4, parent=self)

    def display(self, frame: Frame) -> None:
        learning, stop = frame.now.learning, frame.project.stop
        # A refused value must be replaced too, and a refusal brings new advice.
        if not self.changed("settings", learning, stop, id(self.session.advice)):
            return
        for choices, values in (self.settings, learning), (self.stops, stop):
            for name, choice in choices.items():
                value = getattr(values, name)
                text = (
                    _batch_text(value)
                    if name == "batch"
                    else ""
                    if isinstance(value, str)
                    else brief(value, 10)
                )
                choice.show_value(value, text)
        self._form.setRowVisible(self.settings["strength"], learning.penalty != "none")
        for name in "epoch", "loss":
            self._form.setRowVisible(self.stops[name], stop.when == name)

    def _choice(
        self,
        group: dict[str, Choice],
        change: Callable[..., Project],
        name: str,
        explanation: str,
        options: Mapping[Any, str],
        read: Callable[[str], object] | None = None,
    ) -> Choice:
        def typed(text: str) -> None:
            listed = [
                value for value, shown in options.items() if shown.casefold() == text.strip().casefold()
            ]
            self.session.edit(
                lambda project: change(project, **{name: listed[0] if listed or not read else read(text)})
            )

        group[name] = Choice(
            explanation,
            options,
            lambda value: self.session.edit(change, **{name: value}),
            typed if read else None,
        )
        return group[name]


def _numbers(*values: float) -> dict[float, str]:
    return {value: brief(value) for value in values}


def _batch_text(size: int | None) -> str:
    return (
        _("All rows")
        if size is None
        else ngettext("{count} sample", "{count} samples", size).format(count=size)
    )
