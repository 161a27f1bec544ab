"""One parameter's controls: a slider, an exact number, and buttons to freeze it and cut it."""

from math import isnan
from typing import NamedTuple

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
SMALLEST_LIMIT = 2.0  # a slider runs at least this far on each side of 0


class _Appearance(NamedTuple):
    """All that decides how a row looks, apart from its number."""

    source: int
    is_bias: bool
    is_threshold: bool
    is_selected: bool
    has_locks: bool  # the buttons that freeze and cut
    decimals: int
    is_large: bool  # whether its number needs a wider box


class WeightRow(QWidget):
    """It shows whichever of the selected neuron's parameters it is given, so the list scrolls by reusing rows."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._param = 0  # its index in the network's parameters
        self._sign = 1  # −1 while a bias is shown as a threshold, T = −b
        self._limit = SMALLEST_LIMIT
        self._appearance: _Appearance | None = None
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
        self.freeze.setCheckable(True)
        self.freeze.setIcon(theme.icon("snowflake", theme.colors.faint, theme.colors.positive))
        self.cut.setCheckable(True)
        self.cut.setIcon(theme.icon("scissors", theme.colors.faint, theme.colors.bad))
        row(self.name, self.slider, self.box, self.freeze, self.cut, spacing=3, parent=self)

    def display(self, frame: Frame, source: int, limit: float) -> None:
        """The source after the last input is the bias. The slider runs from −limit to limit."""
        view = frame.view
        now = frame.now
        layer, neuron = view.selected
        is_bias = source == now.network.sizes[layer]
        is_threshold = is_bias and view.threshold
        self._param = now.network.index(layer, neuron, source)
        self._limit = limit
        self._sign = -1 if is_threshold else 1
        value = self._sign * float(now.network.params[self._param])
        self.slider.show_value(round(STEPS * value / limit))
        self.box.show_value(frame.number(value))
        self.freeze.setChecked(bool(now.frozen[self._param]))
        self.cut.setChecked(not isnan(now.cut[self._param]))

        is_selected = source == view.source
        has_locks = "locks" not in frame.hidden_controls
        is_large = abs(value) >= 100
        appearance = _Appearance(source, is_bias, is_threshold, is_selected, has_locks, view.decimals, is_large)
        if appearance != self._appearance:
            self._set_appearance(appearance)

    def _set_appearance(self, appearance: _Appearance) -> None:
        self._appearance = appearance
        self.freeze.setVisible(appearance.has_locks)
        self.cut.setVisible(appearance.has_locks)
        if appearance.is_threshold:
            name = "T"
        elif appearance.is_bias:
            name = _("bias b")
        else:
            name = subscript("w", appearance.source)
        self.name.setText(name)
        self.name.setFont(theme.font(12, bold=appearance.is_selected))
        self.slider.setAccessibleName(name)
        self.box.setAccessibleName(name)
        widest = format_fixed(-888_888.0 if appearance.is_large else -88.0, appearance.decimals)
        self.box.setFixedWidth(self.box.fontMetrics().horizontalAdvance(widest) + 16)

    def _slid(self, position: int, gesture: object) -> None:
        weight = self._sign * position * self._limit / STEPS
        self._session.drag(set_weight, self._param, weight, gesture=gesture)

    def _typed(self, text: str) -> None:
        # The edit may be applied later, when this row shows another parameter.
        param = self._param
        sign = self._sign
        self._session.edit(lambda project: set_weight(project, param, sign * read_number(text)))
