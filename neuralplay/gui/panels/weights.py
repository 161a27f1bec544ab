"""The weights against the epoch. Those of the selected neuron stand out."""

from functools import partial
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF

from neuralplay.core.arrays import Array
from neuralplay.experiment.weight import Weight, weight_name
from neuralplay.gui.plotting.axis import epoch_span, round_span
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.items import BOLD, Curve
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import LEFT
from neuralplay.text.translation import _

MOST_NAMED = 8  # weights of the selected neuron, which are in colour
MOST_OTHERS = 40  # parameters from all over the network, which are in grey
MOST_EPOCHS = 200  # points on each line

# Sizes in pixels
DOT_RADIUS = 2
NAME_GAP = 5  # between the end of a line and its name
NAME_WIDTH = 56  # with that gap
NAME_HEIGHT = 12


class WeightsPanel(Panel):
    name = "weights"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Weights"))

    def build(self) -> None:
        self.plot = Plot(
            _("Weights against epoch"),
            _("The selected neuron's weights are in colour. Click or drag to go back to any epoch."),
        )
        self.plot.left.describe(_("weight"))
        self.plot.bottom.describe(_("epoch"))
        self.plot.box.sigResized.connect(self.session.redraw)
        self.plot.bottom.whole_numbers = True
        self.plot.on_drag(lambda epoch, _weight: self.session.rewind(round(epoch)))
        self.plot.add_grid()
        self._other_lines = Curve(self.plot, theme.tint(theme.colors.faint, 0.45))
        self._epoch_line = Curve(self.plot, theme.colors.positive)
        self._colors = [theme.colors.of_class(source + 1) for source in range(MOST_NAMED)]
        self._weight_lines = [Curve(self.plot, color, BOLD) for color in self._colors]
        self._bias_line = Curve(self.plot, theme.colors.ink, BOLD)
        self._names = Drawing(self.plot)
        column(self.plot, parent=self)
        self.named: dict[str, Array] = {}  # the selected neuron's parameters, each with a value for each epoch

    def display(self, frame: Frame) -> None:
        history = frame.project.history
        width = max(self.plot.box.width(), 2 * theme.px(NAME_WIDTH))
        if not self.changed("trail", history, frame.now, frame.view.selected, width):
            return
        named = _named_indices(frame)
        size = frame.network.params.size
        others = range(0, size, ceil(size / MOST_OTHERS))
        epochs, params = history.trail(frame.now, [*named.values(), *others], MOST_EPOCHS)
        lines = params.T  # (parameters, epochs)
        last_epoch = epochs[-1]
        span = round_span(params.min(), params.max(), room=0.05)
        share_for_lines = 1 - theme.px(NAME_WIDTH) / width
        self.plot.show_range(epoch_span(last_epoch / share_for_lines), span)

        self._other_lines.show_lines([np.column_stack([epochs, line]) for line in lines[len(named) :]])
        if frame.now.epoch < last_epoch:
            self._epoch_line.show_line((frame.now.epoch, frame.now.epoch), span)
        else:
            self._epoch_line.hide()
        self.named = dict(zip(named, lines[: len(named)], strict=True))
        self._show_named(epochs)

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])

    def _show_named(self, epochs: Array) -> None:
        *weights, bias = self.named.values()
        for curve, weight in zip(self._weight_lines, weights, strict=False):
            curve.show_line(epochs, weight)
        for curve in self._weight_lines[len(weights) :]:
            curve.hide()
        self._bias_line.show_line(epochs, bias)
        colors = dict(zip(self.named, [*self._colors[: len(weights)], theme.colors.ink], strict=True))
        last_values = {name: line[-1] for name, line in self.named.items()}
        self._names.draw(partial(_paint_names, epochs[-1], last_values, colors))


def _named_indices(frame: Frame) -> dict[str, int]:
    """Where the selected neuron's first weights and its bias lie among the parameters, by name."""
    network = frame.network
    node = frame.view.selected
    inputs = network.sizes[node.layer]
    sources = [*range(min(inputs, MOST_NAMED)), inputs]
    weights = [Weight(*node, source) for source in sources]
    return {weight_name(network, weight): network.layout.index(*weight) for weight in weights}


def _paint_names(epoch: float, values: dict[str, float], colors: dict[str, str], canvas: Canvas) -> None:
    """Each line ends in a dot and its name. A name that would cover the one above it moves down.

    In a low plot, only the first few are named.
    """
    height = theme.px(NAME_HEIGHT)
    most = max(0, int(canvas.bounds.height() / height) - 1)
    highest_first = sorted(list(values)[:most], key=lambda name: -values[name])
    name_y = -np.inf
    for place, name in enumerate(highest_first):
        color = colors[name]
        canvas.dot(epoch, values[name], DOT_RADIUS, color, color)
        end = canvas.point(epoch, values[name])
        names_below = len(highest_first) - 1 - place
        lowest_y = canvas.bounds.bottom() - height * (names_below + 0.8)
        name_y = min(max(end.y(), name_y + height, 0.8 * height), lowest_y)
        canvas.text(QPointF(end.x() + theme.px(NAME_GAP), name_y), name, color, LEFT)
