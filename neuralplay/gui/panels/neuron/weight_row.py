"""One parameter's controls: a slider, an exact number, and buttons to freeze it and cut it."""

from math import isnan
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QFocusEvent, QFontMetrics
from PySide6.QtWidgets import QWidget

from neuralplay.core.arrays import Indices
from neuralplay.core.blocks import Block
from neuralplay.core.network import Network
from neuralplay.experiment.edits.weights import set_cut, set_frozen, set_weight
from neuralplay.experiment.state import Node
from neuralplay.experiment.weight import Weight, neuron_name, norm_parameters, weight_name
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.fields import Field
from neuralplay.gui.widgets.layout import row
from neuralplay.gui.widgets.slider import Slider
from neuralplay.gui.widgets.text import RIGHT, Readout
from neuralplay.text.numbers import format_fixed, read_number
from neuralplay.text.translation import _

STEPS = 200  # of the slider, on each side of 0
SMALLEST_LIMIT = 2.0  # a slider runs at least this far on each side of 0
TAB_REASONS = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


def parameter_indices(network: Network, node: Node) -> Indices:
    """Where in the flat vector the number of each of a neuron's rows is: its weights, bias, and any scale and shift."""
    first = network.index(*node, 0)
    bias = network.index(*node, network.weight_count(node.layer))
    scale_and_shift = np.array([*norm_parameters(network, node).values()], dtype=int)
    return np.concatenate([np.arange(first, bias + 1), scale_and_shift])


class _Appearance(NamedTuple):
    """All that decides how a row looks, apart from its number."""

    node: Node
    place: int  # among the neuron's rows
    blocks: list[Block]  # of the network, which decide the names
    has_threshold: bool  # whether the neuron's bias is shown as one
    is_selected: bool
    has_locks: bool  # the buttons that freeze and cut
    decimals: int
    is_large: bool  # whether its number needs a wider box
    zoom: float
    least_name_width: int


class WeightRow(QWidget):
    """It shows whichever of a neuron's parameters it is given, so the list scrolls by reusing rows."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._node = Node(0, 0)
        self._source: int | None = None  # of its weight. A scale or a shift has none.
        self._param = 0  # its index in the network's parameters
        self._sign = 1  # −1 while a bias is shown as a threshold, T = −b
        self._limit = SMALLEST_LIMIT
        self._appearance: _Appearance | None = None
        self.name = Readout()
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
        self.slider.installEventFilter(self)
        self.box.installEventFilter(self)

    def display(
        self, frame: Frame, node: Node, place: int, param: int, limit: float, zoom: float, least_name_width: int = 0
    ) -> None:
        """`param` is the one at this place in `parameter_indices`. The slider runs from −limit to limit."""
        view = frame.view
        now = frame.now
        self._node = node
        bias_place = now.network.weight_count(node.layer)
        has_threshold = frame.shows_threshold(node.layer)
        is_threshold = has_threshold and place == bias_place
        self._param = param
        self._source = place if place <= bias_place else None
        self._limit = limit
        self._sign = -1 if is_threshold else 1
        value = self._sign * float(now.network.params[self._param])
        on_scale = min(max(value, -limit), limit)  # the limit stands still while any weight is held
        self.slider.show_value(round(STEPS * on_scale / limit))
        self.box.show_value(frame.number(value))
        self.freeze.setChecked(bool(now.frozen[self._param]))
        self.cut.setChecked(not isnan(now.cut[self._param]))

        is_selected = node == view.selected and place == view.source
        has_locks = "locks" not in frame.hidden_controls
        is_large = abs(value) >= 100
        blocks = now.network.layout.blocks
        appearance = _Appearance(
            node, place, blocks, has_threshold, is_selected, has_locks, view.decimals, is_large, zoom, least_name_width
        )
        if appearance != self._appearance:
            self._set_appearance(appearance, now.network)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Clicking the slider or the box selects the weight, and so does reaching one with Tab."""
        is_tabbed_to = isinstance(event, QFocusEvent) and event.gotFocus() and event.reason() in TAB_REASONS
        if is_tabbed_to or event.type() == QEvent.Type.MouseButtonPress:
            self._select()
        return False

    def _select(self) -> None:
        self._session.set_view(selected=self._node, source=self._source)

    def _set_appearance(self, appearance: _Appearance, network: Network) -> None:
        self._appearance = appearance
        self.freeze.setVisible(appearance.has_locks)
        self.cut.setVisible(appearance.has_locks)
        zoom = appearance.zoom
        for button in self.freeze, self.cut:
            button.setIconSize(QSize(theme.px(15 * zoom), theme.px(15 * zoom)))
        name = _name(network, appearance.node, appearance.place, appearance.has_threshold)
        self.name.setText(name)
        self.name.setFont(theme.font(12 * zoom, bold=appearance.is_selected))
        self.name.setFixedWidth(max(_name_width(network, appearance), appearance.least_name_width))
        self.slider.setAccessibleName(name)
        self.box.setAccessibleName(name)
        self.box.setFont(theme.font(12 * zoom))
        widest = format_fixed(-888_888.0 if appearance.is_large else -88.0, appearance.decimals)
        self.box.setFixedWidth(self.box.fontMetrics().horizontalAdvance(widest) + 16)

    def _slid(self, position: int, gesture: object) -> None:
        self._select()
        weight = self._sign * position * self._limit / STEPS
        self._session.drag(set_weight, self._param, weight, gesture=gesture)

    def _typed(self, text: str) -> None:
        self._select()
        # The edit may be applied later, when this row shows another parameter.
        param = self._param
        sign = self._sign
        self._session.edit(lambda project: set_weight(project, param, sign * read_number(text)))


def _name(network: Network, node: Node, place: int, has_threshold: bool) -> str:
    after_bias = place - network.weight_count(node.layer) - 1
    if after_bias >= 0:
        return list(norm_parameters(network, node))[after_bias]
    weight = Weight(*node, place)
    if not weight.is_bias(network):
        return weight_name(network, weight)
    if has_threshold:
        return neuron_name(network, "T", weight.node)
    return _("bias {name}").format(name=weight_name(network, weight))


def _name_width(network: Network, appearance: _Appearance) -> int:
    """Room for the neuron's longest name, so that its sliders line up. That is its last weight's, or a later one."""
    metrics = QFontMetrics(theme.font(12 * appearance.zoom, bold=True))
    node = appearance.node
    last_weight = network.weight_count(node.layer) - 1
    places = range(last_weight, len(parameter_indices(network, node)))
    widths = [metrics.horizontalAdvance(_name(network, node, place, has_threshold=False)) for place in places]
    return max(widths) + theme.px(6)
