"""The weights against the epoch. Those of the selected neuron stand out."""

from functools import partial
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF

from neuralplay.core.arrays import Array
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
from neuralplay.gui.widgets.text import RIGHT
from neuralplay.text.names import subscript
from neuralplay.text.translation import _

MOST_NAMED = 8  # weights of the selected neuron, which are in colour
MOST_OTHERS = 40  # parameters from all over the network, which are in grey
MOST_EPOCHS = 200  # points on each line
ROOM_FOR_NAMES = 1.15  # the epoch axis is this many times as long as the lines
BIAS = "b"

# Sizes in pixels
DOT_RADIUS = 2
NAME_WIDTH = 22
NAME_HEIGHT = 10


class WeightsPanel(Panel):
    name = "weights"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Weights"))

    def build(self) -> None:
        self.plot = Plot(
            _("Weights against epoch"),
            _("The selected neuron's weights are in colour. Click or drag to go back to any epoch."),
        )
        self.plot.bottom.whole_numbers = True
        self.plot.on_drag(lambda epoch, _weight: self.session.rewind(round(epoch)))
        self.plot.add_grid()
        self._other_lines = Curve(self.plot, theme.tint(theme.colors.faint, 0.45))
        self._epoch_line = Curve(self.plot, theme.colors.positive)
        self._colors = {subscript("w", source): theme.colors.of_class(source + 1) for source in range(MOST_NAMED)}
        self._colors[BIAS] = theme.colors.ink
        self._named_lines = {name: Curve(self.plot, color, BOLD) for name, color in self._colors.items()}
        self._names = Drawing(self.plot)
        column(self.plot, parent=self)
        self.named: dict[str, Array] = {}  # the selected neuron's parameters, each with a value for each epoch

    def display(self, frame: Frame) -> None:
        history = frame.project.history
        if not self.changed("trail", history, frame.now, frame.view.selected):
            return
        named = _named_indices(frame)
        size = frame.network.params.size
        others = range(0, size, ceil(size / MOST_OTHERS))
        epochs, params = history.trail(frame.now, [*named.values(), *others], MOST_EPOCHS)
        lines = params.T  # (parameters, epochs)
        last_epoch = epochs[-1]
        span = round_span(params.min(), params.max(), room=0.05)
        self.plot.show_range(epoch_span(ROOM_FOR_NAMES * last_epoch), span)

        self._other_lines.show_lines([np.column_stack([epochs, line]) for line in lines[len(named) :]])
        if frame.now.epoch < last_epoch:
            self._epoch_line.show_line((frame.now.epoch, frame.now.epoch), span)
        else:
            self._epoch_line.hide()
        self.named = dict(zip(named, lines[: len(named)], strict=True))
        for name, curve in self._named_lines.items():
            if name in self.named:
                curve.show_line(epochs, self.named[name])
            else:
                curve.hide()
        last_values = {name: line[-1] for name, line in self.named.items()}
        self._names.draw(partial(_paint_names, last_epoch, last_values, self._colors))

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])


def _named_indices(frame: Frame) -> dict[str, int]:
    """Where the selected neuron's first weights and its bias lie among the parameters, by name."""
    layer, neuron = frame.view.selected
    layout = frame.network.layout
    inputs = frame.network.sizes[layer]
    indices = {}
    for source in range(min(inputs, MOST_NAMED)):
        indices[subscript("w", source)] = layout.index(layer, neuron, source)
    indices[BIAS] = layout.index(layer, neuron, inputs)
    return indices


def _paint_names(epoch: float, values: dict[str, float], colors: dict[str, str], canvas: Canvas) -> None:
    """Each line ends in a dot and its name. A name that would cover the one above it moves down."""
    highest_first = sorted(values, key=lambda name: -values[name])
    name_y = -np.inf
    for name in highest_first:
        color = colors[name]
        canvas.dot(epoch, values[name], DOT_RADIUS, color, color)
        end = canvas.point(epoch, values[name])
        name_y = max(end.y(), name_y + theme.px(NAME_HEIGHT))
        canvas.text(QPointF(end.x() + theme.px(NAME_WIDTH), name_y), name, color, RIGHT)
