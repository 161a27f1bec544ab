"""One parameter's controls: a slider, an exact number, and buttons to freeze it and cut it."""

from math import isnan

from PySide6.QtWidgets import QWidget

from neuralplay.experiment.edits.weights import set_cut, set_frozen, set_weight
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.fields import Field
from neuralplay.gui.widgets.layout import row
from neuralplay.gui.widgets.slider import Slider
from neuralplay.gui.widgets.text import RIGHT, Readout
from neuralplay.text.names import subscript
from neuralplay.text.numbers import format_fixed, read_number
from neuralplay.text.translation import _

STEPS = 200  # of the slider, on each side of 0


class WeightRow(QWidget):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._param, self._sign, self._reach = session, 0, 1, 2.0
        self._shown: object = None
        self.name = Readout()
        self.name.setFixedWidth(theme.px(46))
        self.slider = Slider(
            _("Drag to change it. While you hold it, training leaves it alone and the others make up for it."),
            -STEPS,
            STEPS,
            self._slid,
        )
        self.slider.sliderPressed.connect(lambda: session.hold(self._param))
        self.slider.sliderReleased.connect(lambda: session.hold(None))
        self.box = Field(_("Type an exact value."), self._typed)
        self.box.setAlignment(RIGHT)
        self.freeze = tool(
            _("Freeze"),
            _("Freeze it, so that training leaves it alone."),
            lambda: session.edit(set_frozen, self._param, self.freeze.isChecked()),
            "snowflake",
            "quiet",
        )
        self.cut = tool(
            _("Cut"),
            _("Cut this connection, which holds it at 0. Click again to restore it."),
            lambda: session.edit(set_cut, self._param, self.cut.isChecked()),
            "scissors",
            "quiet",
        )
        for button, icon in (self.freeze, "snowflake"), (self.cut, "scissors"):
            button.setCheckable(True)
            button.setIcon(
                theme.icon(icon, theme.colors.faint, theme.colors.bad if button is self.cut else theme.colors.positive)
            )
        row(self.name, self.slider, self.box, self.freeze, self.cut, spacing=3, parent=self)

    def display(self, frame: Frame, source: int, reach: float) -> None:
        view, now = frame.view, frame.now
        is_bias = source == now.network.sizes[view.selected.layer]
        self._param, self._reach = now.network.index(*view.selected, source), reach
        self._sign = -1 if is_bias and view.threshold else 1
        value = self._sign * float(now.network.params[self._param])
        self.slider.show_value(round(STEPS * value / reach))
        self.box.show_value(frame.number(value))
        self.freeze.setChecked(bool(now.frozen[self._param]))
        self.cut.setChecked(not isnan(now.cut[self._param]))
        if self._shown != (
            shown := (
                "locks" in frame.hidden_controls,
                source,
                is_bias,
                self._sign,
                view.decimals,
                source == view.source,
                is_long := abs(value) >= 100,
            )
        ):
            self._shown = shown
            for button in self.freeze, self.cut:
                button.setVisible("locks" not in frame.hidden_controls)
            name = subscript("w", source) if not is_bias else "T" if view.threshold else _("bias b")
            self.name.setText(name)
            self.name.setFont(theme.font(12, bold=source == view.source))
            self.slider.setAccessibleName(name)
            self.box.setAccessibleName(name)
            self.box.setFixedWidth(
                self.box.fontMetrics().horizontalAdvance(format_fixed(-888_888.0 if is_long else -88.0, view.decimals))
                + 16
            )

    def _slid(self, position: int, gesture: object) -> None:
        self._session.drag(set_weight, self._param, self._sign * position * self._reach / STEPS, gesture=gesture)

    def _typed(self, text: str) -> None:
        param, sign = self._param, self._sign
        self._session.edit(lambda project: set_weight(project, param, sign * read_number(text)))
