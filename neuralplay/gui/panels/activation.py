"""The selected neuron's activation function, its slope, and where the neuron is on it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QColor

from neuralplay.core.activations import ACTIVATIONS, activate, slope_at
from neuralplay.core.arrays import Array, Indices
from neuralplay.core.layers import Dense
from neuralplay.core.settings import ActivationName
from neuralplay.experiment.edits.layers import set_layer
from neuralplay.gui.plotting.axis import round_up
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.slider import Slider
from neuralplay.gui.widgets.text import LEFT, RIGHT, Readout, tip
from neuralplay.text.names import subscript
from neuralplay.text.numbers import format_fixed
from neuralplay.text.translation import _

KNOBS = {"leaky_relu": "leak", "elu": "scale"}
BINS = 24


class ActivationPanel(Panel):
    name = "activation_plot"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Activation"))
        self.overlay = MenuButton(
            _("Overlay"), _("Draw other activations beside this one. The network does not change."), small=True
        )
        self.overlays: dict[ActivationName, QAction] = {
            name: self.overlay.options.addAction(_(each.label), self._overlay)
            for name, each in ACTIVATIONS.items()
            if name != "softmax"
        }
        for action in self.overlays.values():
            action.setCheckable(True)
        row(None, self.overlay, parent=self.header)

        self.plot = Plot(_("Activation function"))
        self.plot.setToolTip(
            tip(
                _(
                    "The dot is this neuron at the probed input. The grey bars show where the training rows' sums z fall."
                )
            )
        )
        self.plot.left.setWidth(theme.px(28))
        self._bars, self._curves, self._point = (
            Drawing(self.plot),
            Drawing(self.plot, cached=True),
            Drawing(self.plot),
        )
        self.value, self.slope = Readout(size=11.5), Readout(color=theme.colors.gradient, size=11.5, fitted=True)

        self._overlaid = Dense()  # holds the leak and the scale of overlays, apart from the network
        explanations = {
            "leak": _("The slope that leaky ReLU keeps below 0."),
            "scale": _("How far below 0 ELU can go."),
        }
        self.knobs = {
            name: Slider(text, 0, round(100 * Dense.range_of(name)[1]), partial(self._turn, name))
            for name, text in explanations.items()
        }
        self._knob_names = {name: Readout(color=theme.colors.muted) for name in self.knobs}
        self._knob_rows = {name: holding(row(self._knob_names[name], self.knobs[name])) for name in self.knobs}
        self.knobs["leak"].setAccessibleName(_("Leak"))
        self.knobs["scale"].setAccessibleName(_("Scale"))
        column(self.plot, row(self.value, self.slope), *self._knob_rows.values(), spacing=2, parent=self).setStretch(
            0, 1
        )
        self.controls = {"overlay": [self.overlay]}

    def display(self, frame: Frame) -> None:
        node = frame.view.selected
        this = frame.probed.layers[node.layer]
        layer = frame.network.layers[node.layer]
        z = this.z[:, frame.column]
        is_softmax = layer.activation == "softmax"
        a, slope = frame.value(node), float(slope_at(layer, z[:, None])[node.neuron, 0])
        self.value.setText(f"{_(ACTIVATIONS[layer.activation].label)}(z) = {frame.number(a)}")
        self.slope.setText(
            _("sum = 1") if is_softmax else "╌ " + _("slope = {value}").format(value=frame.number(slope))
        )
        others = [name for name in frame.view.overlays if name != layer.activation and not is_softmax]
        for name, action in self.overlays.items() if self.changed("overlays", frame.view.overlays) else ():
            action.setChecked(name in frame.view.overlays)
        reach = 0.0 if is_softmax else max(4.0, round_up(1.1 * abs(z[node.neuron]) + 1e-9, (1, 2, 4, 6, 10)))
        if self.changed("function", layer, others, self._overlaid, reach, frame.data.table.classes):
            names = frame.data.table.classes or tuple(subscript("y", index) for index in range(layer.neurons))
            self.plot.bottom.describe(labels=names if is_softmax else ())
            self._show_function(layer, others, reach)
        if is_softmax:
            self._bars.draw(None)
            self._point.draw(partial(_paint_probabilities, frame, this.a[:, frame.column], node.neuron))
        else:
            places = (frame.sampled.layers[node.layer].z[node.neuron] / reach + 1) * BINS / 2
            counts = np.bincount(np.fmax(np.fmin(places, BINS - 1), 0).astype(int), minlength=BINS)
            self._bars.draw(partial(_paint_histogram, counts))
            self._point.draw(partial(_paint_point, float(z[node.neuron]), a, slope, reach))

    def figure(self, frame: Frame) -> Figure:
        return Figure(
            _("{name} and its slope").format(
                name=_(ACTIVATIONS[frame.network.layers[frame.view.selected.layer].activation].label)
            ),
            [FigurePart.of(self.plot)],
        )

    def _show_function(self, layer: Dense, others: list[ActivationName], reach: float) -> None:
        self.overlay.setEnabled(reach > 0)
        for activation, name in KNOBS.items():
            value = getattr(layer if layer.activation == activation else self._overlaid, name)
            self._knob_rows[name].setVisible(activation in (layer.activation, *others))
            self.knobs[name].show_value(round(100 * value))
            self._knob_names[name].setText(
                (_("leak k = {value}") if name == "leak" else _("scale c = {value}")).format(
                    value=format_fixed(value, 2)
                )
            )
        if not reach:
            self.plot.show_range((-0.6, layer.neurons - 0.4), (0, 1.15))
            self._curves.draw(self.plot.paint_grid)
            return
        z = np.sort(np.append(np.linspace(-reach, reach, 200), [-1e-9, 1e-9]))[None]
        curves = {name: activate(self._overlaid.but(activation=name), z)[0] for name in others}
        a, slope = activate(layer, z)[0], slope_at(layer, z)[0]
        # Beside a bounded function, an unbounded overlay may leave the picture.
        heights = np.concatenate([a, slope, *(curve.clip(-2, 2) for curve in curves.values())])
        room = 0.08 * np.ptp(heights)
        self.plot.show_range((-reach, reach), (min(0, heights.min()) - room, heights.max() + room))
        self._curves.draw(partial(_paint_curves, z[0], a, slope, curves))

    def _overlay(self) -> None:
        self.session.set_view(overlays=tuple(name for name, action in self.overlays.items() if action.isChecked()))

    def _turn(self, name: str, position: int, gesture: object) -> None:
        index = self.frame.view.selected.layer
        if KNOBS.get(self.frame.now.network.layers[index].activation) == name:
            self.session.drag(set_layer, index, gesture=gesture, **{name: position / 100})
        else:
            self._overlaid = self._overlaid.but(**{name: position / 100})
            self.session.redraw()


def _paint_curves(z: Array, a: Array, slope: Array, others: dict[ActivationName, Array], canvas: Canvas) -> None:
    colors, bounds = theme.colors, canvas.bounds
    canvas.line(z[[0, -1]], (0, 0), colors.line)
    canvas.line((0, 0), (-1e99, 1e99), colors.line)
    canvas.text(bounds.bottomRight() + QPointF(-2, -8), "z", colors.muted, RIGHT)
    for index, (name, curve) in enumerate(others.items()):
        color = colors.others[list(ACTIVATIONS).index(name) % len(colors.others)]
        canvas.line(z, curve, color, 1.3)
        canvas.text(bounds.topLeft() + QPointF(4, theme.px(7 + 13 * index)), _(ACTIVATIONS[name].label), color, LEFT)
    canvas.line(z, slope, colors.gradient, 1.3, Qt.PenStyle.DashLine)
    canvas.line(z, a, colors.ink, 2)


def _paint_histogram(counts: Indices, canvas: Canvas) -> None:
    """Sums beyond the axis count in the bar at its end."""
    bounds, width = canvas.bounds, canvas.bounds.width() / BINS
    for index, height in enumerate((0.3 * bounds.height() * counts / counts.max()).tolist()):
        if height:
            bar = bounds.adjusted(index * width, bounds.height() - height, (index + 1 - BINS) * width - 1, 0)
            canvas.painter.fillRect(bar, QColor(theme.colors.line))


def _paint_point(z: float, a: float, slope: float, reach: float, canvas: Canvas) -> None:
    colors, run = theme.colors, np.array([-0.3, 0.3]) * reach
    bottom = canvas.value_at(canvas.bounds.bottomLeft()).y()
    canvas.line((-reach, z, z), (a, a, bottom), colors.faint, 1, Qt.PenStyle.DotLine)
    canvas.line(z + run, a + slope * run, colors.gradient, 1.5)
    canvas.dot(z, a, theme.px(5), colors.positive, colors.card)


def _paint_probabilities(frame: Frame, a: Array, selected: int, canvas: Canvas) -> None:
    for index, probability in enumerate(a.tolist()):
        color = theme.tint(theme.colors.of_class(index), 1 if index == selected else 0.55)
        canvas.painter.fillRect(canvas.rect(index - 0.35, 0, index + 0.35, probability), color)
        if len(a) <= 6 or probability == a.max():
            canvas.text(
                canvas.point(index, probability) - QPointF(0, 8),
                frame.conceal(probability, format_fixed(probability, 2)),
                theme.colors.ink,
            )
