"""The strip along the top: training, its speed, and undo."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from neuralplay.experiment.scoring import format_epoch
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

SPEEDS = [1, 3, 10, 30, 100, 300, 1000, None]  # in epochs a second. None is as fast as it can.

# A narrow toolbar does without some things, which are in the menus too. These are the widths that they need.
WIDTH_FOR_BUTTON_TEXTS = 1340
WIDTH_FOR_MENUS = 1220
WIDTH_FOR_SPEED_TEXT = 1040
SHOW_ALL_WIDTH = 120  # needed as well, while any control is hidden
FREED_WIDTH = 330  # not needed in the set-ups that hide Compare, which hide other buttons too


class Toolbar(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self._make_buttons(actions)
        self.unit = self._unit_choice()
        self.timeline = Timeline(session)
        epoch_group = self._epoch_group()
        speed_group = self._speed_group()
        course = MenuButton(
            _("Course"), _("Short lessons, from one neuron to reading your handwriting."), actions.menus["course"]
        )
        examples = MenuButton(_("Examples"), _("Set-ups that work, to start from."), actions.menus["examples"])

        starting = [course, examples, self.new_weights, self.reset]
        training = [self.play, self.back, self.step, self.unit, epoch_group, self.timeline, speed_group]
        others = [self.compare, self.show_all, button_for(actions["undo"], "undo"), button_for(actions["redo"], "redo")]
        layout = row(*starting, *training, *others, parent=self)
        layout.setContentsMargins(10, 4, 10, 8)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.controls = {
            "play": [self.play],
            "step": [self.back, self.step],
            "step_size": [self.unit],
            "reset": [self.reset],
            "new_weights": [self.new_weights],
            "speed": [speed_group],
            "timeline": [self.timeline],
            "compare": [self.compare],
            "menus": [course, examples],
            "speed_text": [self._speed_text],
            "epoch": [epoch_group],
            "show_all": [self.show_all],
        }

    def idle_controls(self, frame: Frame) -> set[str]:
        is_idle = {
            "step_size": "step" in frame.hidden_controls,
            "epoch": "play" in frame.hidden_controls and "step" in frame.hidden_controls,
            "show_all": not frame.project.look.hidden_controls,
            "menus": not self._has_room(WIDTH_FOR_MENUS, frame),
            "speed_text": not self._has_room(WIDTH_FOR_SPEED_TEXT, frame),
        }
        return {name for name in is_idle if is_idle[name]}

    def display(self, frame: Frame) -> None:
        self.timeline.display(frame)
        self._show_epoch(frame)
        self._show_button_texts(frame)
        self._show_unit(frame)
        can_pause = frame.playing or frame.replay_progress is not None
        if self.changed("playing", can_pause):
            self.play.setText(_("Pause") if can_pause else _("Train"))
            self.play.setIcon(theme.icon("pause" if can_pause else "play", theme.colors.card))
        if self.changed("speed", frame.pacing.speed, frame.replay_progress):
            self.speed.show_value(SPEEDS.index(frame.pacing.speed))
            self._speed_text.setText(_speed_text(frame))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _make_buttons(self, actions: Actions) -> None:
        self.play = button_for(actions["play"], "play", primary=True)
        self.play.setMinimumWidth(theme.px(86))
        self.step = button_for(actions["step"], "step-forward", _("Step"))
        self.back = button_for(actions["back"], "step-backward")
        self.new_weights = button_for(actions["new_weights"], "dice", _("New weights"))
        self.compare = button_for(actions["compare"], "", _("Compare…"))
        self.reset = button_for(actions["reset"], "restore", _("Reset"))
        self.show_all = tool(
            _("Show all controls"),
            _("Some controls are put away, to keep this experiment simple."),
            actions["show_all"].trigger,
            style="link",
        )
        self._optional_texts = {button: button.text() for button in (self.new_weights, self.reset)}

    def _unit_choice(self) -> Choice:
        units = {"epoch": _("epoch"), "batch": _("batch"), "sample": _("sample"), "stage": _("stage")}
        explanation = _("How far one step goes. A stage is one layer's part in one sample's calculation.")
        choice = Choice(explanation, units, self._set_unit)
        choice.setAccessibleName(_("Step size"))
        choice.setFixedWidth(theme.px(76))
        choice.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        return choice

    def _epoch_group(self) -> QWidget:
        self.epoch = Readout(bold=True, size=19)
        self.epoch.setFixedWidth(theme.px(60))
        return _group(label("  " + _("Epoch"), muted=True), self.epoch)

    def _speed_group(self) -> QWidget:
        explanation = _("How many epochs to train in a second. It does not change what is learned.")
        self.speed = Slider(explanation, 0, len(SPEEDS) - 1, self._set_speed)
        self.speed.setAccessibleName(_("Speed"))
        self.speed.setPageStep(1)
        self.speed.setFixedWidth(theme.px(80))
        self._speed_text = Readout(color=theme.colors.muted)
        self._speed_text.setFixedWidth(theme.px(92))
        return _group(label(" "), self.speed, self._speed_text)

    def _show_epoch(self, frame: Frame) -> None:
        """The readout is as wide as the run's last epoch needs."""
        self.epoch.setText(format_epoch(frame.now))
        last_epoch = format_epoch(frame.project.history.checkpoints[-1])
        digits = max(3, len(last_epoch))
        if self.changed("digits", digits):
            self.epoch.setFixedWidth(self.epoch.fontMetrics().horizontalAdvance("0" * digits) + 4)

    def _show_button_texts(self, frame: Frame) -> None:
        has_room = self._has_room(WIDTH_FOR_BUTTON_TEXTS, frame)
        if self.changed("button_texts", has_room):
            for button, text in self._optional_texts.items():
                button.setText(text if has_room else "")

    def _show_unit(self, frame: Frame) -> None:
        """While the choice of a unit is hidden, the Step button names it."""
        self.unit.show_value(frame.pacing.unit)
        named_unit = frame.pacing.unit if "step_size" in frame.hidden_controls else None
        if self.changed("unit", named_unit):
            if named_unit:
                self.step.setText(_("Step: {unit}").format(unit=self.unit.currentText()))
            else:
                self.step.setText(_("Step"))

    def _has_room(self, needed: int, frame: Frame) -> bool:
        if frame.hidden_controls:
            needed += SHOW_ALL_WIDTH
        if "compare" in frame.hidden_controls:
            needed -= FREED_WIDTH
        return self.width() >= theme.px(needed)

    def _set_speed(self, index: int, gesture: object) -> None:
        self.session.set_pacing(speed=SPEEDS[index])

    def _set_unit(self, unit: Unit) -> None:
        self.session.set_pacing(unit=unit)


def _group(*widgets: QWidget) -> QWidget:
    """Widgets in a row that does not stretch."""
    group = holding(row(*widgets))
    group.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
    return group


def _speed_text(frame: Frame) -> str:
    """A long replay runs flat out whatever the speed, so its progress takes this place."""
    if frame.replay_progress is not None:
        return _("replaying {share:.0%}").format(share=frame.replay_progress)
    speed = frame.pacing.speed
    if speed is None:
        return _("flat out")
    return ngettext("{count} epoch/s", "{count} epochs/s", speed).format(count=speed)
