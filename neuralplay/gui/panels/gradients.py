"""How large the gradient is in each layer."""

from functools import partial
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QPointF

from neuralplay.analysis.signals import gradient_sizes, sample_pass
from neuralplay.core.arrays import Array
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column
from neuralplay.gui.widgets.panel import Panel
from neuralplay.text.translation import _


class GradientsPanel(Panel):
    name = "gradients"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Gradients"))

    def build(self) -> None:
        explanation = _(
            "The typical size of δ in each layer, over the training rows. A layer with a short bar learns slowly."
        )
        self.plot = Plot(_("Gradient size by layer"), explanation)
        self.plot.left.powers_of_ten = True
        Drawing(self.plot, cached=True).draw(self.plot.paint_grid)
        self._bars, self.sizes = Drawing(self.plot), np.empty(0)
        column(self.plot, parent=self)

    def display(self, frame: Frame) -> None:
        count = len(frame.network.layers)
        if self.changed("layers", count):
            self.plot.bottom.describe(_("layer"), [*map(str, range(1, count)), "y"])
        if self.changed("now", frame.now):
            self.sizes = gradient_sizes(sample_pass(frame.now))
            heights = np.log10(self.sizes[self.sizes > 0].clip(1e-15, 1e15))
            bottom, top = floor(heights.min(initial=-1) - 0.5), ceil(heights.max(initial=-1))
            self.plot.show_range((-0.6, count - 0.4), (bottom, max(top, 0)))
            self._bars.draw(partial(_paint, self.sizes, bottom))

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])


def _paint(sizes: Array, bottom: float, canvas: Canvas) -> None:
    for layer, size in enumerate(sizes.tolist()):
        if size:
            bar = canvas.rect(layer - 0.35, bottom, layer + 0.35, np.log10(min(max(size, 1e-15), 1e15)))
            canvas.painter.fillRect(bar, theme.tint(theme.colors.gradient, 0.7))
        else:
            canvas.text(canvas.point(layer, bottom) - QPointF(0, 9), "0", theme.colors.gradient)
