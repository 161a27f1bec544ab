"""The data as a hidden layer sees it: each row at the place where the layer's outputs put it."""

from functools import partial

import numpy as np

from neuralplay.analysis.decision_grid import margins, zero_lines
from neuralplay.analysis.linear import Plane, hidden_plane
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array, Indices, Span
from neuralplay.gui.plotting import markers, shading
from neuralplay.gui.plotting.axis import round_span
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label
from neuralplay.text.translation import _

SIDE, MOST_ROWS = 48, 250


class HiddenPanel(Panel):
    name = "hidden"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Hidden"))

    def build(self) -> None:
        self.layer = Choice(_("The hidden layer to look through."), {}, self._choose)
        self.layer.setAccessibleName(_("Layer"))
        row(self.layer, parent=self.header)
        self.plot = Plot(_("Hidden view"), _("A hidden layer moves the points until a line can separate them."))
        self._picture = Drawing(self.plot)
        self.caption = label(muted=True, wraps=True)
        column(self.plot, self.caption, spacing=2, parent=self).setStretch(0, 1)
        self._index, self.places = 0, np.empty((0, 2))

    def display(self, frame: Frame) -> None:
        network, hidden = frame.network, len(frame.network.layers) - 1
        if self.changed("layers", hidden):
            self._index = hidden - 1
            self.layer.set_options({i: _("Layer {number}").format(number=i + 1) for i in range(hidden)})
            self.layer.setVisible(hidden > 1)
        self.layer.show_value(self._index)
        if not self.changed("picture", frame.now, self._index):
            return
        train = frame.data.train
        some = slice(None, None, len(train.rows) // MOST_ROWS + 1)
        if not hidden:
            self.caption.setText(
                _(
                    "There is no hidden layer, so the output sees the points where they are. Add one, and watch them move."
                )
            )
            self.places, plane = np.pad(train.X[some], ((0, 0), (0, 1)))[:, :2], None
        else:
            plane = hidden_plane(network, self._index)
            self.places = network.trace(train.X[some]).layers[self._index].a.T @ plane.basis
            self.caption.setText(_caption(len(plane.basis)))
        extent = self.places
        if (
            plane
            and len(plane.basis) <= 2
            and (activation := ACTIVATIONS[network.layers[self._index].activation]).high == 1
        ):
            extent = np.array([[activation.low] * 2, [1, 1]])  # a fixed frame, so that it is the points that move
        across, up = (round_span(each.min(), each.max()) for each in extent.T)
        self.plot.show_range(across, up)
        self._picture.draw(partial(_paint, frame, plane, (across, up), train.rows[some], self.places))

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])

    def _choose(self, index: int) -> None:
        self._index = index
        self.session.redraw()


def _caption(neurons: int) -> str:
    if neurons > 2:
        return _("The layer's {count} outputs, seen along the next layer's weights.").format(count=neurons)
    return _("Across is h₁ and up is h₂.") if neurons == 2 else _("Across is h₁, the layer's only output.")


def _paint(
    frame: Frame, plane: Plane | None, spans: tuple[Span, Span], rows: Indices, places: Array, canvas: Canvas
) -> None:
    if plane and plane.rest:
        xs, ys = np.linspace(*spans[0], SIDE), np.linspace(*spans[1], SIDE)
        grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2) @ plane.basis.T
        z, a = (each.reshape(-1, SIDE, SIDE) for each in plane.rest.outputs(grid))
        canvas.image(shading.image(shading.answers(frame.now, z, a)[::-1]), xs[0], ys[0], xs[-1], ys[-1])
        for line in zero_lines(xs, ys, margins(frame.now, z, a)):
            canvas.line(line[:, 0], line[:, 1], theme.colors.ink)
    markers.paint_rows(canvas, frame.data, rows, places)
