"""The strip along the top: training, its speed, and undo."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from neuralplay.experiment.stepper import Unit
from neuralplay.gui.menus.actions import Actions
from neuralplay.gui.panels.toolbar.timeline import Timeline
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton, button_for, tool
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.slider import Slider
from neuralplay.gui.widgets.text import Readout, label
from neuralplay.text.translation import _, ngettext

SPEEDS = [1, 3, 10, 30, 100, 300, 1000, None]


class Toolbar(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self.play = button_for(actions["play"], "play", primary=True)
        self.play.setMinimumWidth(theme.px(86))
        self.step = button_for(actions["step"], "step-forward", _("Step"))
        self.back = button_for(actions["back"], "step-backward")
        units = {"epoch": _("epoch"), "batch": _("batch"), "sample": _("sample"), "stage": _("stage")}
        self.unit = Choice(
            _("How far one step goes. A stage is one layer's part in one sample's calculation."), units, self._set_unit
        )
        self.unit.setAccessibleName(_("Step size"))
        self.unit.setFixedWidth(theme.px(76))
        self.unit.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.timeline = Timeline(session)
        self.new_weights = button_for(actions["new_weights"], "dice", _("New weights"))
        self.compare = button_for(actions["compare"], "", _("Compare…"))
        self.reset = button_for(actions["reset"], "restore", _("Reset"))
        self.epoch = Readout(bold=True, size=19)
        self.epoch.setFixedWidth(theme.px(60))
        self.speed = Slider(
            _("How many epochs to train in a second. It does not change what is learned."),
            0,
            len(SPEEDS) - 1,
            self._set_speed,
        )
        self.speed.setAccessibleName(_("Speed"))
        self.speed.setPageStep(1)
        self.speed.setFixedWidth(theme.px(80))
        self._speed_text = Readout(color=theme.colors.muted)
        self._speed_text.setFixedWidth(theme.px(92))
        self.show_all = tool(
            _("Show all controls"),
            _("Some controls are put away, to keep this experiment simple."),
            actions["show_all"].trigger,
            style="link",
        )
        speed = holding(row(label(" "), self.speed, self._speed_text))
        course = MenuButton(
            _("Course"), _("Fifteen short lessons, from one neuron to reading digits."), actions.menus["course"]
        )
        examples = MenuButton(_("Examples"), _("Set-ups that work, to start from."), actions.menus["examples"])
        row(
            course,
            examples,
            self.new_weights,
            self.reset,
            self.play,
            self.back,
            self.step,
            self.unit,
            counter := holding(row(label("  " + _("Epoch"), muted=True), self.epoch)),
            self.timeline,
            speed,
            self.compare,
            self.show_all,
            button_for(actions["undo"], "undo"),
            button_for(actions["redo"], "redo"),
            parent=self,
        ).setContentsMargins(10, 4, 10, 8)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._worded = {button: button.text() for button in (self.new_weights, self.reset)}
        for group in speed, counter:
            group.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.controls = {
            "play": [self.play],
            "step": [self.back, self.step],
            "step_size": [self.unit],
            "reset": [self.reset],
            "new_weights": [self.new_weights],
            "speed": [speed],
            "timeline": [self.timeline],
            "compare": [self.compare],
            "menus": [course, examples],
            "speed_text": [self._speed_text],
            "epoch": [counter],
            "show_all": [self.show_all],
        }

    def idle_controls(self, frame: Frame) -> set[str]:
        idle = {
            "step_size": "step" in frame.hidden_controls,
            "epoch": {"play", "step"} <= frame.hidden_controls,
            "show_all": not frame.project.look.hidden_controls,
            "menus": self._squeeze(frame) > 1,
            "speed_text": self._squeeze(frame) > 2,
        }
        return {name for name in idle if idle[name]}

    def display(self, frame: Frame) -> None:
        pacing = frame.pacing
        self.epoch.setText(f"{frame.now.position.epoch:,}")
        self.timeline.display(frame)
        if self.changed("worded", worded := self._squeeze(frame) == 0):
            for button, text in self._worded.items():
                button.setText(text * worded)
        self.unit.show_value(pacing.unit)
        if self.changed("unit", named := pacing.unit if "step_size" in frame.hidden_controls else None):
            self.step.setText(_("Step: {unit}").format(unit=self.unit.currentText()) if named else _("Step"))
        if self.changed("digits", digits := max(3, len(f"{self.timeline.maximum():,}"))):
            self.epoch.setFixedWidth(self.epoch.fontMetrics().horizontalAdvance("0" * digits) + 4)
        if self.changed("pace", frame.playing, pacing.speed):
            self.play.setText(_("Pause") if frame.playing else _("Train"))
            self.play.setIcon(theme.icon("pause" if frame.playing else "play", theme.colors.card))
            self.speed.show_value(SPEEDS.index(pacing.speed))
            text = ngettext("{count} epoch/s", "{count} epochs/s", pacing.speed) if pacing.speed else _("flat out")
            self._speed_text.setText(text.format(count=pacing.speed))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _squeeze(self, frame: Frame) -> int:
        """How short of room it is, from 0 to 3. What gives way is in the menus too."""
        spare = 330 * ("compare" in frame.hidden_controls) - 120 * bool(frame.hidden_controls)
        return sum(self.width() < theme.px(width - spare) for width in (1340, 1220, 1040))

    def _set_speed(self, index: int, gesture: object) -> None:
        self.session.set_pacing(speed=SPEEDS[index])

    def _set_unit(self, unit: Unit) -> None:
        self.session.set_pacing(unit=unit)
