"""How large the gradient is in each layer."""

from functools import partial
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QPointF

from neuralplay.analysis.signals import gradient_sizes, sample_pass
from neuralplay.core.arrays import Array, Indices
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.items import Bars
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column
from neuralplay.gui.widgets.panel import Panel
from neuralplay.text.translation import _

SMALLEST = 1e-15  # of the sizes that the axis can show
LARGEST = 1e15


class GradientsPanel(Panel):
    name = "gradients"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Gradients"))

    def build(self) -> None:
        explanation = _(
            "The typical size of δ in each layer, over the training rows. A layer with a short bar learns slowly."
        )
        self.plot = Plot(_("Gradient size by layer"), explanation)
        self.plot.left.setLogMode(True)
        self.plot.add_grid()
        self._bars = Bars(self.plot, theme.tint(theme.colors.gradient, 0.7))
        self._zeros = Drawing(self.plot)
        self.sizes: Array = np.empty(0)  # one for each layer
        column(self.plot, parent=self)

    def display(self, frame: Frame) -> None:
        count = len(frame.network.layers)
        if self.changed("layers", count):
            hidden_names = [str(number) for number in range(1, count)]
            self.plot.bottom.describe(_("layer"), [*hidden_names, "y"])
        if not self.changed("now", frame.now):
            return
        self.sizes = gradient_sizes(sample_pass(frame.now))
        layers = np.flatnonzero(self.sizes > 0)  # those that have a bar
        exponents = np.log10(self.sizes[layers].clip(SMALLEST, LARGEST))
        # The axis runs at least from 0.01 to 1, and starts low enough for the shortest bar to be seen.
        bottom = floor(exponents.min(initial=-1) - 0.5)
        top = ceil(exponents.max(initial=0))
        self.plot.show_range((-0.6, count - 0.4), (bottom, top))
        self._bars.setOpts(x=layers, y0=bottom, height=exponents - bottom)
        self._zeros.draw(partial(_paint_zeros, np.flatnonzero(self.sizes == 0), bottom))

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])


def _paint_zeros(layers: Indices, bottom: float, canvas: Canvas) -> None:
    """A log scale has no place for 0, so it is written where the bar would stand."""
    for layer in layers.tolist():
        canvas.text(canvas.point(layer, bottom) - QPointF(0, 9), "0", theme.colors.gradient)
