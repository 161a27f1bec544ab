"""The loss as a landscape over two parameters, with the way downhill and the paths that training took."""

from functools import partial
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator
from PySide6.QtCore import QPointF

from neuralplay.analysis.landscape import Landscape, Route, landscape, pinned_route
from neuralplay.core.arrays import Array, Span
from neuralplay.experiment.edits.settings import pin
from neuralplay.experiment.edits.weights import reset, set_weight
from neuralplay.experiment.project import Project
from neuralplay.experiment.weight import listed_weights, weight_name
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.axis import round_span
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.items import Curve, Heatmap
from neuralplay.gui.plotting.legend import Legend, LegendEntry
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.plotting.score_plot import pin_name
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import LandscapeAxes, swapped
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label
from neuralplay.text.translation import _

MOST_LISTED = 600  # parameters. In a larger network, the lists hold only the selected neuron's.
MOST_EPOCHS = 200  # points on the path
MARGIN = 2  # how far the landscape reaches beyond the paths
RUNAWAY_REACH = 20  # how far from the present point a diverged run is followed, or it would dwarf the others
BEHIND_WIDTH = 2  # pixels, of the part of a path that has been travelled
AHEAD_OPACITY = 0.75  # of the rest
ARROW_LENGTH = 46  # pixels
CHOICE_WIDTH = 124
NAME_SIZE = 15  # of the axes' titles, whose indices are small
LEGEND_SHARE = 0.25  # of the plot's width, at the most
VIOLET_CLASS = 4  # the class whose colour is violet
CONTOUR_HEIGHTS = np.linspace(0.1, 0.9, 7)

# The time to spend on computing a landscape. More time gives a finer grid.
SECONDS_IN_MOTION = 0.006
SECONDS_AT_REST = 0.04


class PinnedPath(NamedTuple):
    name: str
    color: str
    route: Route


class LandscapePanel(Panel):
    name = "landscape"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Landscape"))

    def build(self) -> None:
        explanation = _(
            "The training loss as two parameters vary and the rest stay as they are. Stronger violet is worse, and the arrow points downhill. Click to set the two."
        )
        self.plot = Plot(_("Loss landscape"), explanation)
        self.plot.on_drag(self._set_params)
        self._heatmap = Heatmap(self.plot)
        self._contours = Curve(self.plot, theme.tint(theme.colors.card, 0.6))
        self._marks = Drawing(self.plot)
        self._legend = Legend(self.plot, right=0, top=theme.px(8), spacing=theme.px(2), beside=True)
        self.plot.box.sigResized.connect(self.session.redraw)

        across = Choice(_("A parameter to vary."), {}, partial(self._choose, 0))
        across.setAccessibleName(_("Parameter across"))
        up = Choice(_("A parameter to vary."), {}, partial(self._choose, 1))
        up.setAccessibleName(_("Parameter up"))
        self.axes = [across, up]
        for choice in self.axes:
            choice.setFixedWidth(theme.px(CHOICE_WIDTH))
        explanation = _(
            "Keep this run's path, and go back to the start. Then change the optimiser and train, to race them."
        )
        self.race = tool(_("Pin and reset"), explanation, partial(self.session.restart, _pin_and_reset))
        choices = row(None, label("↔"), across, label("↕"), up, self.race, None)
        column(self.plot, choices, spacing=2, parent=self).setStretch(0, 1)

        self.params = (0, 1)  # the indices of the parameters across and up
        self._usual_params = self.params
        self.landscape = Landscape(np.empty(0), np.empty(0), np.empty((0, 0)), np.zeros(2))
        self._spans = (-1.0, 1.0), (-1.0, 1.0)

    def display(self, frame: Frame) -> None:
        self._show_choices(frame)
        self.race.setVisible(frame.hidden_controls.isdisjoint({"pin", "reset"}))
        self.race.setEnabled(frame.now.epoch > 0)
        project = frame.project
        room = self.plot.box.size()
        if not self.changed("landscape", frame.now, project.history, project.pins, self.params, frame.playing, room):
            return
        if self.changed("axes", self.params, frame.network.layout.blocks):
            self._begin_axes()

        route = Route(*project.history.trail(frame.now, self.params, MOST_EPOCHS))
        present = frame.network.params[list(self.params)]
        pinned = _pinned_paths(frame, self.params)
        if self.plot.gesture is None:  # the landscape must not move under the mouse
            self._show_legend(pinned)
            # Only on equal scales does the way downhill cross the contours squarely.
            self._spans = self.plot.with_equal_scales(*_spans_around(route.points, present, pinned))
        self.plot.show_range(*self._spans)
        self._marks.draw(partial(self._paint_marks, route, present, frame.now.epoch, pinned))

        is_in_motion = frame.playing or frame.held is not None
        seconds = SECONDS_IN_MOTION if is_in_motion else SECONDS_AT_REST
        self.session.query(self, partial(landscape, frame.now, self.params, self._spans, seconds), self._arrived)

    def figure(self, frame: Frame) -> Figure:
        across, up = self.axes
        title = _("Loss over {across} and {up}").format(across=across.currentText(), up=up.currentText())
        return Figure(title, [FigurePart.of(self.plot)])

    def _show_choices(self, frame: Frame) -> None:
        """Unless others are chosen, the selected weight runs across, and its neuron's next parameter runs up."""
        view = frame.view
        if self.changed("weight", frame.network.layout.blocks, view.weight):
            names = _parameter_names(frame)
            self._usual_params = frame.network.index(*view.weight), _next_of_neuron(frame, names)
            for choice in self.axes:
                choice.set_options(names)
        self.params = self._usual_params
        if view.landscape and view.landscape.weight == view.weight:
            self.params = view.landscape.params
        for choice, param in zip(self.axes, self.params, strict=True):
            choice.show_value(param)

    def _begin_axes(self) -> None:
        """Name the axes, and clear the old landscape, which is of other parameters."""
        across, up = self.axes
        self.plot.bottom.describe(across.currentText(), title_size=NAME_SIZE)
        self.plot.left.describe(up.currentText(), title_size=NAME_SIZE)
        self._heatmap.clear()
        self._contours.hide()
        self.landscape = self.landscape._replace(downhill=np.zeros(2))

    def _show_legend(self, pinned: list[PinnedPath]) -> None:
        entries = [LegendEntry(each.name, each.color) for each in pinned]
        if entries:
            entries.append(LegendEntry(_("this run"), theme.colors.ink))
        self._legend.show_entries(entries, room=LEGEND_SHARE * self.plot.width())

    def _paint_marks(
        self, route: Route, present: Array, epoch: float, pinned: list[PinnedPath], canvas: Canvas
    ) -> None:
        """The paths, the arrow, a dot where each pinned run was at this epoch, and an orange one for the present."""
        colors = theme.colors
        for each in pinned:
            _paint_route(canvas, each.route, epoch, each.color)
        _paint_route(canvas, route, epoch, colors.ink)
        _paint_arrow(canvas, present, self.landscape.downhill)
        for each in pinned:
            x, y = each.route.place_at(epoch)
            canvas.dot(x, y, theme.px(5), each.color, colors.card)
        canvas.dot(present[0], present[1], theme.px(5), colors.negative, colors.card)

    def _arrived(self, found: Landscape) -> None:
        """Show the landscape that the worker has computed."""
        self.landscape = found
        heights = _heights(found.losses)
        pixels = shading.by_class(np.full(heights.shape, VIOLET_CLASS), heights, strength=0.8)
        self._heatmap.show_grid(found.xs, found.ys, pixels)
        contours: list[Array] = []
        for lines in contour_generator(found.xs, found.ys, heights).multi_lines(CONTOUR_HEIGHTS):
            contours.extend(np.asarray(line) for line in lines)
        self._contours.show_lines(contours)
        self._marks.update()

    def _choose(self, axis: int, param: int) -> None:
        chosen = LandscapeAxes(self.frame.view.weight, swapped(self.params, axis, param))
        self.session.set_view(landscape=chosen)

    def _set_params(self, x: float, y: float) -> None:
        across, up = self.params

        def set_both(project: Project) -> Project:
            project = set_weight(project, across, round(x, 3))
            return set_weight(project, up, round(y, 3))

        self.session.drag(set_both, gesture=self.plot.gesture)


def _parameter_names(frame: Frame) -> dict[int, str]:
    """The name of each parameter that can be chosen, by its index."""
    network = frame.network
    weights = listed_weights(frame.now, frame.view.weight, MOST_LISTED)
    return {network.layout.index(*weight): weight_name(network, weight) for weight in weights}


def _next_of_neuron(frame: Frame, names: dict[int, str]) -> int:
    """The listed parameter that follows the selected weight in its neuron. After the bias comes the first again."""
    network = frame.network
    weight = frame.view.weight
    first = network.index(*weight.node, 0)
    bias = network.index(*weight.node, network.weight_count(weight.layer))
    if weight.is_bias(network):
        return first
    following = first + weight.source + 1
    return following if following in names else bias


def _pinned_paths(frame: Frame, params: tuple[int, int]) -> list[PinnedPath]:
    """Only a network of the same shape has the same two parameters."""
    paths = []
    for each, color in zip(frame.project.pins, theme.colors.pins, strict=False):
        if each.state.network.has_shape_of(frame.network):
            paths.append(PinnedPath(pin_name(each, frame), color, pinned_route(each, params)))
    return paths


def _pin_and_reset(project: Project) -> Project:
    return reset(pin(project))


def _spans_around(path: Array, present: Array, pinned: list[PinnedPath]) -> tuple[Span, Span]:
    parts = [path, present]
    for each in pinned:
        reach = RUNAWAY_REACH if each.route.ran_away else np.inf
        parts.append(each.route.points.clip(present - reach, present + reach))
    xs, ys = np.vstack(parts).T
    across = round_span(xs.min() - MARGIN, xs.max() + MARGIN, room=0)
    up = round_span(ys.min() - MARGIN, ys.max() + MARGIN, room=0)
    return across, up


def _heights(losses: Array) -> Array:
    """From 0 at the lowest loss to 1 at the highest. The square root shows more of the valley."""
    spread = np.ptp(losses)
    if spread == 0:
        return np.zeros_like(losses)
    heights: Array = np.sqrt((losses - losses.min()) / spread)
    return heights


def _paint_route(canvas: Canvas, route: Route, epoch: float, color: str) -> None:
    """It starts at a ring, and is bold as far as the epoch."""
    behind, ahead = route.split_at(epoch)
    canvas.line(ahead[:, 0], ahead[:, 1], theme.tint(color, AHEAD_OPACITY))
    canvas.line(behind[:, 0], behind[:, 1], color, BEHIND_WIDTH)
    canvas.dot(behind[0, 0], behind[0, 1], 3, theme.colors.card, color)


def _paint_arrow(canvas: Canvas, present: Array, downhill: Array) -> None:
    """It shows the direction alone. On level ground there is none."""
    steepness = np.hypot(*downhill)
    if not 0 < steepness < np.inf:
        return
    across, up = theme.px(ARROW_LENGTH) * downhill / steepness
    start = canvas.point(*present)
    canvas.arrow(start, start + QPointF(across, -up), theme.colors.gradient)
