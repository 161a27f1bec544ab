"""Which of the learning settings are on show, and what a change to one does."""

from functools import partial
from typing import cast

from PySide6.QtWidgets import QFormLayout, QLayout, QWidget

from neuralplay.core.initializers import INITIALIZERS
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.penalties import PENALTIES
from neuralplay.core.schedules import SCHEDULES
from neuralplay.experiment.edits.settings import set_stop
from neuralplay.experiment.project import Project
from neuralplay.gui.panels.learning.fields import (
    BATCH_SIZES,
    SettingField,
    batch_options,
    folded_fields,
    main_fields,
    read_typed,
    typed_text,
)
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import disclosure
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, form, holding
from neuralplay.gui.widgets.panel import ControlPanel
from neuralplay.gui.widgets.text import Readout, tip
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _

FOLDED_CONTROLS = ("patience", "beta", "schedule", "period", "sigma")  # beside those of "more" itself


class LearningPanel(ControlPanel):
    """What seldom needs changing is folded away. A lesson that hides "more" can show single controls without it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.settings: dict[str, Choice] = {}  # by the names of the fields of Learning
        self.stops: dict[str, Choice] = {}  # by those of the project's stop
        main_rows = [self._row(field) for field in main_fields()]
        main = form(*main_rows)
        self._add_present_rate(main)
        folded_rows = [self._row(field) for field in folded_fields()]
        self._folded = holding(form(*folded_rows))
        self._fold = holding(column(self._folded))  # the button hides this, and a lesson hides single rows
        self.more = disclosure(_("Starting weights and more"), _("Settings that seldom need changing."), self._fold)
        self.more.clicked.connect(session.redraw)  # so that a lesson's ring follows
        self._layout = column(main, self.more, self._fold, spacing=4, parent=self)

        for name in "loss", "optimizer", "rate", "batch", "penalty", "strength", "beta", "schedule", "period", "sigma":
            self.controls[name] = [self.settings[name]]
        self.controls["stop"] = [self.stops["when"]]
        self.controls["stop_epoch"] = [self.stops["epoch"]]
        self.controls["stop_loss"] = [self.stops["loss"]]
        self.controls["patience"] = [self.stops["patience"]]
        self.controls["more"] = [
            self.more,
            *(self.settings[name] for name in ("start", "seed", "reduction", "shuffle")),
        ]

    def idle_controls(self, frame: Frame) -> set[str]:
        learning = frame.now.learning
        when = frame.project.stop.when
        is_stop_hidden = "stop" in frame.hidden_controls
        is_idle = {
            "stop_epoch": is_stop_hidden or when != "epoch",
            "stop_loss": is_stop_hidden or when != "loss",
            "patience": when != "validation",
            "strength": not PENALTIES[learning.penalty].has_effect,
            "beta": not OPTIMIZERS[learning.optimizer].uses_beta,
            "period": "schedule" in frame.hidden_controls or not SCHEDULES[learning.schedule].uses_period,
            "sigma": not INITIALIZERS[learning.start].uses_sigma,
        }
        idle = {name for name in is_idle if is_idle[name]}
        is_whole_fold_hidden = "more" in frame.hidden_controls and frame.project.work is None  # as a link may ask
        return idle.union(FOLDED_CONTROLS) if is_whole_fold_hidden else idle

    def find_control(self, name: str) -> list[QWidget]:
        """The way to a control that is folded away is through the fold's button."""
        widgets = super().find_control(name)
        if self._fold.isHidden() and any(self._fold.isAncestorOf(widget) for widget in widgets):
            return [self.more]
        return widgets

    def display(self, frame: Frame) -> None:
        learning = frame.now.learning
        stop = frame.project.stop
        has_fold = "more" not in frame.hidden_controls
        if self.changed("fold", has_fold):
            self._place_folded_rows(has_fold)
        is_scheduled = SCHEDULES[learning.schedule].uses_period
        if self.changed("scheduled", is_scheduled):
            self.present_rate.setVisible(is_scheduled)
        if is_scheduled:
            self.present_rate.setText(_("now {rate}").format(rate=format_brief(frame.now.rate, 2)))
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
            self.settings["batch"].set_options(batch_options(sizes))

    def _place_folded_rows(self, has_fold: bool) -> None:
        """Without the fold's button, they lie under the other rows."""
        place = cast(QLayout, self._fold.layout()) if has_fold else self._layout
        if place.indexOf(self._folded) < 0:
            place.addWidget(self._folded)

    def _row(self, field: SettingField) -> tuple[str, QWidget]:
        typed = partial(self._typed, field) if field.read else None
        choice = field.kind(field.explanation, field.options, partial(self._chosen, field), typed)
        if field.change is set_stop:
            self.stops[field.name] = choice
        else:
            self.settings[field.name] = choice
        return field.label, choice

    def _add_present_rate(self, rows: QFormLayout) -> None:
        """It goes under the rate's label, where it takes no row of its own and no width from the box."""
        self.present_rate = Readout(color=theme.colors.ink, size=10, fitted=True)
        self.present_rate.setFixedHeight(theme.px(12))
        self.present_rate.setToolTip(tip(_("The learning rate of this epoch, as the schedule has lowered it.")))
        caption = rows.labelForField(self.settings["rate"])
        both = QWidget()
        rows.replaceWidget(caption, both)
        column(caption, self.present_rate, spacing=0, parent=both)
        self.present_rate.hide()

    def _chosen(self, field: SettingField, value: object) -> None:
        self.session.edit(lambda project: field.change(project, **{field.name: value}))

    def _typed(self, field: SettingField, text: str) -> None:
        def change(project: Project) -> Project:
            value = read_typed(field, text)  # within the edit, so that the session reports a bad value
            return field.change(project, **{field.name: value})

        self.forget("settings")  # as what was typed may change nothing
        self.session.edit(change)


def _show_values(choices: dict[str, Choice], settings: object) -> None:
    for name, choice in choices.items():
        value = getattr(settings, name)
        if choice.isEditable():
            choice.show_value(value, typed_text(name, value))
        else:
            choice.show_value(value)
