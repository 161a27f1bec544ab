"""The strip along the top: training, its speed, and undo."""

from neuralplay.gui import theme
from neuralplay.gui.actions import Actions
from neuralplay.gui.frame import Frame
from neuralplay.gui.panel import Panel
from neuralplay.gui.session import Session
from neuralplay.gui.widgets.buttons import MenuButton, button_for
from neuralplay.gui.widgets.layout import row
from neuralplay.gui.widgets.slider import Slider
from neuralplay.gui.widgets.text import Readout, label
from neuralplay.text import _, ngettext

SPEEDS = [1, 3, 10, 30, 100, 300, 1000, None]


class Toolbar(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self.play = button_for(actions["play"], "play", primary=True)
        self.play.setMinimumWidth(theme.px(86))
        self.step = button_for(actions["step"], "step-forward", _("Step"))
        self.reset = button_for(actions["reset"], "restore", _("Reset"))
        self.epoch = Readout(bold=True, size=19)
        self.epoch.setFixedWidth(theme.px(120))
        self.speed = Slider(
            _("How many epochs to train in a second. It does not change what is learned."),
            0,
            len(SPEEDS) - 1,
            self._set_speed,
        )
        self.speed.setAccessibleName(_("Speed"))
        self.speed.setPageStep(1)
        self.speed.setFixedWidth(theme.px(96))
        self._speed_text = Readout(color=theme.colors.muted)
        self._speed_text.setFixedWidth(theme.px(92))
        row(
            MenuButton(_("Examples"), _("Set-ups that work, to start from."), actions.examples),
            None,
            button_for(actions["new_weights"], "dice-5-outline", _("New weights")),
            self.reset,
            self.play,
            self.step,
            label("  " + _("Epoch"), muted=True),
            self.epoch,
            None,
            label(_("Speed"), muted=True),
            self.speed,
            self._speed_text,
            button_for(actions["undo"], "undo"),
            button_for(actions["redo"], "redo"),
            parent=self,
        ).setContentsMargins(10, 4, 10, 8)

    def display(self, frame: Frame) -> None:
        pace = self.session.pace
        self.epoch.setText(f"{frame.now.position.epoch:,}")
        if self.changed("pace", pace.playing, pace.speed):
            self.play.setText(_("Pause") if pace.playing else _("Train"))
            self.play.setIcon(theme.icon("pause" if pace.playing else "play", theme.colors.card))
            self.speed.show_value(SPEEDS.index(pace.speed))
            text = (
                ngettext("{count} epoch/s", "{count} epochs/s", pace.speed) if pace.speed else _("flat out")
            )
            self._speed_text.setText(text.format(count=pace.speed))

    def _set_speed(self, index: int, gesture: object) -> None:
        self.session.pace.speed = SPEEDS[index]
        self.session.redraw()
