"""The weights against the epoch. Those of the selected neuron stand out."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from neuralplay.core.arrays import Array
from neuralplay.gui.plotting.axis import epoch_span, round_span
from neuralplay.gui.plotting.canvas import Canvas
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

MOST_NAMED, MOST_OTHERS = 8, 40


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
        Drawing(self.plot, cached=True).draw(self.plot.paint_grid)
        self._lines = Drawing(self.plot)
        column(self.plot, parent=self)
        self.named: dict[str, Array] = {}

    def display(self, frame: Frame) -> None:
        network, node = frame.network, frame.view.selected
        if not self.changed("trail", frame.project.history, frame.now, node):
            return
        inputs = network.sizes[node.layer]
        chosen = {subscript("w", source): source for source in range(min(inputs, MOST_NAMED))} | {"b": inputs}
        others = range(0, network.params.size, -(-network.params.size // MOST_OTHERS))
        indices = [*(network.index(*node, source) for source in chosen.values()), *others]
        epochs, params = frame.project.history.trail(frame.now, indices, 200)
        self.named = dict(zip(chosen, params.T, strict=False))
        self.plot.show_range(epoch_span(1.15 * epochs[-1]), round_span(params.min(), params.max(), 0.05))
        self._lines.draw(partial(self._paint, epochs, params.T[len(chosen) :], frame.now.epoch))

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])

    def _paint(self, epochs: Array, others: Array, now: float, canvas: Canvas) -> None:
        colors, taken = theme.colors, -np.inf
        for line in others:
            canvas.line(epochs, line, theme.tint(colors.faint, 0.45))
        if now < epochs[-1]:
            canvas.line((now, now), (-1e99, 1e99), colors.positive)
        for index, (name, line) in sorted(enumerate(self.named.items()), key=lambda item: -item[1][1][-1]):
            color = colors.ink if name == "b" else colors.of_class(index + 1)
            canvas.line(epochs, line, color, 1.6)
            canvas.dot(epochs[-1], line[-1], 2, color, color)
            end = canvas.point(epochs[-1], line[-1])
            taken = max(end.y(), taken + theme.px(10))  # names stand one under another
            canvas.text(QPointF(end.x() + theme.px(22), taken), name, color, RIGHT)
