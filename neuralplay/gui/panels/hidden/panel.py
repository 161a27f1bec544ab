"""The data as a hidden layer sees it: each row at the place where the layer's outputs put it."""

from functools import partial

import numpy as np

from neuralplay.analysis.decision_grid import margins, zero_lines
from neuralplay.analysis.linear import Plane, hidden_plane
from neuralplay.analysis.projection import Projection, projection_in_steps
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array, Span
from neuralplay.data.dataset import Dataset
from neuralplay.experiment.state import INPUTS
from neuralplay.gui.panels.hidden.cloud import ClassCloud
from neuralplay.gui.plotting import markers, shading
from neuralplay.gui.plotting.axis import round_span
from neuralplay.gui.plotting.items import Curve, Heatmap
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.long_query import LongQuery
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label
from neuralplay.text.translation import _

SIDE = 48  # points along each side of the grid of answers
MOST_ROWS = 250


class HiddenPanel(Panel):
    name = "hidden"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Hidden"))

    def build(self) -> None:
        self.layer = Choice(_("The hidden layer to look through."), {}, self._choose)
        self.layer.setAccessibleName(_("Layer"))
        self.layer.setMaximumWidth(theme.px(160))
        row(self.layer, None, parent=self.header).setStretch(0, 100)
        self.plot = Plot(_("Hidden view"), _("A hidden layer moves the points until a line can separate them."))
        self.plot.box.sigResized.connect(self.session.redraw)
        self._answers = Heatmap(self.plot)
        self._boundary = Curve(self.plot, theme.colors.ink)
        self._markers = Drawing(self.plot)
        self.caption = label(muted=True, wraps=True)
        self.cloud = ClassCloud(lambda pixels: self.session.set_view(probe=pixels))
        self.cloud.hide()
        column(row(self.plot, self.cloud), self.caption, spacing=2, parent=self).setStretch(0, 1)
        self._query = LongQuery(self.session, self, self._show_projection)
        self._asked_about = self.frame.data
        self._index = 0  # of the layer on show
        self.places: Array = np.empty((0, 2))  # of the rows on show

    def display(self, frame: Frame) -> None:
        hidden_layers = len(frame.network.layers) - 1
        has_pictures = bool(frame.data.table.heading.picture)
        offered = range(INPUTS, hidden_layers + 1) if has_pictures else range(hidden_layers)
        chosen = frame.view.viewed_layer
        self._index = chosen if chosen is not None and chosen in offered else hidden_layers - 1
        self._show_choice(hidden_layers, has_pictures)
        if has_pictures:
            self._display_cloud(frame)
        elif self.changed("picture", frame.now, self._index, self.plot.box.size()):
            self._display_plane(frame, hidden_layers)

    def figure(self, frame: Frame) -> Figure:
        plot = self.cloud if frame.data.table.heading.picture else self.plot
        return Figure(plot.accessibleName(), [FigurePart.of(plot)])

    def _display_cloud(self, frame: Frame) -> None:
        self._asked_about = frame.data
        self._query.follow(frame, (frame.data, self._index), partial(projection_in_steps, frame.now, self._index))
        if self.changed("probe", frame.view.probe):
            self.cloud.show_probe(frame.view.probe)

    def _show_projection(self, projection: Projection) -> None:
        self.cloud.show_projection(self._asked_about, projection)

    def _display_plane(self, frame: Frame, hidden_layers: int) -> None:
        train = frame.data.train
        stride = len(train.rows) // MOST_ROWS + 1
        X = np.asarray(train.X[::stride])
        if hidden_layers == 0:
            self._show_inputs(frame.data, X)
        else:
            self._show_layer(frame, X)
        rows = train.rows[::stride]
        self._markers.draw(partial(markers.paint_rows, data=frame.data, rows=rows, places=self.places))

    def _show_choice(self, hidden_layers: int, has_pictures: bool) -> None:
        if self.changed("layers", hidden_layers, has_pictures):
            names = {index: _("Layer {number}").format(number=index + 1) for index in range(hidden_layers)}
            if has_pictures:
                names = {INPUTS: _("Input"), **names, hidden_layers: _("Output")}
                self.caption.setText(_("Each point is a picture. Click one to probe it."))
            self.layer.set_options(names)
            self.layer.setVisible(len(names) > 1)
            self.cloud.setVisible(has_pictures)
            self.plot.setVisible(not has_pictures)
            self.forget("picture")  # so that the plane and its caption are made anew
        self.layer.show_value(self._index)

    def _show_inputs(self, data: Dataset, X: Array) -> None:
        self.caption.setText(
            _("There is no hidden layer, so the output sees the points where they are. Add one, and watch them move.")
        )
        with_zeros = np.column_stack([X[:, :2], np.zeros(len(X))])  # a lone input lies along a line at height 0
        self.places = with_zeros[:, :2]
        self.plot.show_range(*self._spans_of_inputs(data))
        self._hide_answers()

    def _spans_of_inputs(self, data: Dataset) -> tuple[Span, Span]:
        spans = _spans_around(self.places)
        return self.plot.with_equal_scales(*spans) if data.is_on_plane else spans

    def _show_layer(self, frame: Frame, X: Array) -> None:
        network = frame.network
        layer = network.layers[self._index]
        plane = hidden_plane(network, self._index)
        outputs = network.trace(X).layers[self._index].a.T  # (rows, neurons)
        self.places = outputs @ plane.basis
        self.caption.setText(_caption(layer.neurons))

        activation = ACTIVATIONS[layer.activation]
        if layer.neurons <= 2 and activation.is_bounded:  # the axes stay still, so that it is the points that move
            across = up = round_span(activation.low, activation.high)
        else:
            across, up = _spans_around(self.places)
        across, up = self.plot.with_equal_scales(across, up)
        self.plot.show_range(across, up)
        self._show_answers(frame, plane, across, up)

    def _show_answers(self, frame: Frame, plane: Plane, across: Span, up: Span) -> None:
        """What the later layers answer at each place in the plane, if the place alone settles that."""
        if plane.rest is None:
            self._hide_answers()
            return
        xs = np.linspace(*across, SIDE)
        ys = np.linspace(*up, SIDE)
        grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)  # (SIDE², 2)
        z, a = plane.rest.outputs(grid @ plane.basis.T)
        z = z.reshape(-1, SIDE, SIDE)
        a = a.reshape(-1, SIDE, SIDE)
        self._answers.show_grid(xs, ys, shading.answers(frame.now, z, a))
        self._boundary.show_lines(zero_lines(xs, ys, margins(frame.now, z, a)))

    def _hide_answers(self) -> None:
        self._answers.clear()
        self._boundary.hide()

    def _choose(self, index: int) -> None:
        self.session.set_view(viewed_layer=index)


def _spans_around(places: Array) -> tuple[Span, Span]:
    xs, ys = places.T
    return round_span(xs.min(), xs.max()), round_span(ys.min(), ys.max())


def _caption(neurons: int) -> str:
    if neurons == 1:
        return _("Across is h₁, the layer's only output.")
    if neurons == 2:
        return _("Across is h₁ and up is h₂.")
    return _("The layer's {count} outputs, seen along the next layer's weights.").format(count=neurons)
