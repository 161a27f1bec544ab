"""The loss as a landscape over two parameters, with the path that training took."""

from functools import partial

import numpy as np
from contourpy import contour_generator

from neuralplay.analysis.landscape import Landscape, landscape
from neuralplay.core.arrays import Array
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import Node
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.axis import round_span
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.items import BOLD, Curve, Heatmap
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import swapped
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label
from neuralplay.text.names import subscript
from neuralplay.text.translation import _

MOST_LISTED = 600  # parameters. In a larger network, the lists hold only the selected neuron's.
MOST_EPOCHS = 200  # points on the path
MARGIN = 2  # how far the landscape reaches beyond the path
VIOLET = 4  # among the class colours
CONTOUR_HEIGHTS = np.linspace(0.1, 0.9, 7)

# The time to spend on computing a landscape. More time gives a finer grid.
SECONDS_IN_MOTION = 0.006
SECONDS_AT_REST = 0.04


class LandscapePanel(Panel):
    name = "landscape"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Landscape"))

    def build(self) -> None:
        explanation = _(
            "The training loss as two parameters vary and the rest stay as they are. Darker is worse. Click to set the two."
        )
        self.plot = Plot(_("Loss landscape"), explanation)
        self.plot.on_drag(self._set_params)
        self._heatmap = Heatmap(self.plot)
        self._contours = Curve(self.plot, theme.tint(theme.colors.card, 0.6))
        self._path = Curve(self.plot, theme.colors.ink, BOLD)
        self._dots = Drawing(self.plot)

        across = Choice(_("A parameter to vary."), {}, partial(self._choose, 0))
        across.setAccessibleName(_("Parameter across"))
        up = Choice(_("A parameter to vary."), {}, partial(self._choose, 1))
        up.setAccessibleName(_("Parameter up"))
        self.axes = [across, up]
        choices = row(label("↔"), across, label("↕"), up, spacing=3)
        column(self.plot, choices, spacing=2, parent=self).setStretch(0, 1)

        self.params = (0, 1)  # the indices of the parameters across and up
        self.ground = Landscape(np.empty(0), np.empty(0), np.empty((0, 0)))
        self._spans = (-1.0, 1.0), (-1.0, 1.0)

    def display(self, frame: Frame) -> None:
        self._show_choices(frame)
        history = frame.project.history
        if not self.changed("ground", frame.now, history, self.params, frame.playing):
            return
        if self.changed("axes", self.params, frame.network.sizes):  # the old landscape is of other parameters
            self._heatmap.clear()
            self._contours.hide()

        _epochs, path = history.trail(frame.now, self.params, MOST_EPOCHS)  # (epochs, 2)
        present = frame.network.params[list(self.params)]
        if self.plot.gesture is None:  # the landscape must not move under the mouse
            xs, ys = np.vstack([path, present]).T
            across = round_span(xs.min() - MARGIN, xs.max() + MARGIN)
            up = round_span(ys.min() - MARGIN, ys.max() + MARGIN)
            self._spans = across, up
        self.plot.show_range(*self._spans)
        self._path.show_line(path[:, 0], path[:, 1])
        self._dots.draw(partial(_paint_dots, path[0], present))

        is_in_motion = frame.playing or frame.held is not None
        seconds = SECONDS_IN_MOTION if is_in_motion else SECONDS_AT_REST
        self.session.query(self, partial(landscape, frame.now, self.params, self._spans, seconds), self._arrived)

    def figure(self, frame: Frame) -> Figure:
        across, up = self.axes
        title = _("Loss over {across} and {up}").format(across=across.currentText(), up=up.currentText())
        return Figure(title, [FigurePart.of(self.plot)])

    def _show_choices(self, frame: Frame) -> None:
        """Selecting a neuron chooses its first two parameters."""
        if self.changed("neuron", frame.network.sizes, frame.view.selected):
            layer, neuron = frame.view.selected
            layout = frame.network.layout
            self.params = layout.index(layer, neuron, 0), layout.index(layer, neuron, 1)
            names = _parameter_names(frame)
            for choice in self.axes:
                choice.set_options(names)
        for choice, param in zip(self.axes, self.params, strict=True):
            choice.show_value(param)

    def _arrived(self, ground: Landscape) -> None:
        """Show the landscape that the worker has computed."""
        self.ground = ground
        heights = _heights(ground.losses)
        pixels = shading.by_class(np.full(heights.shape, VIOLET), heights, strength=0.8)
        self._heatmap.show_grid(ground.xs, ground.ys, pixels)
        contours: list[Array] = []
        for lines in contour_generator(ground.xs, ground.ys, heights).multi_lines(CONTOUR_HEIGHTS):
            contours.extend(np.asarray(line) for line in lines)
        self._contours.show_lines(contours)

    def _choose(self, axis: int, param: int) -> None:
        self.params = swapped(self.params, axis, param)
        self.session.redraw()

    def _set_params(self, x: float, y: float) -> None:
        across, up = self.params

        def set_both(project: Project) -> Project:
            project = set_weight(project, across, round(x, 3))
            return set_weight(project, up, round(y, 3))

        self.session.drag(set_both, gesture=self.plot.gesture)


def _listed_neurons(frame: Frame) -> list[Node]:
    if frame.network.params.size > MOST_LISTED:
        return [frame.view.selected]
    nodes: list[Node] = []
    for index, layer in enumerate(frame.network.layers):
        nodes.extend(Node(index, neuron) for neuron in range(layer.neurons))
    return nodes


def _parameter_names(frame: Frame) -> dict[int, str]:
    """The name of each parameter that can be chosen, by its index."""
    network = frame.network
    has_several_hidden_layers = len(network.layers) > 2
    names = {}
    for node in _listed_neurons(frame):
        neuron = frame.now.symbol(node)
        if has_several_hidden_layers and not frame.now.is_output(node):
            neuron = _("{neuron}, layer {layer}").format(neuron=neuron, layer=node.layer + 1)
        inputs = network.sizes[node.layer]
        for source in range(inputs + 1):
            weight = subscript("w", source) if source < inputs else "b"
            index = network.layout.index(node.layer, node.neuron, source)
            names[index] = _("{weight} of {neuron}").format(weight=weight, neuron=neuron)
    return names


def _heights(losses: Array) -> Array:
    """From 0 at the lowest loss to 1 at the highest. The square root shows more of the valley."""
    spread = np.ptp(losses)
    if spread == 0:
        return np.zeros_like(losses)
    heights: Array = np.sqrt((losses - losses.min()) / spread)
    return heights


def _paint_dots(start: Array, present: Array, canvas: Canvas) -> None:
    """A ring where the path starts, and an orange dot where the two parameters are."""
    colors = theme.colors
    canvas.dot(start[0], start[1], 3, colors.card, colors.ink)
    canvas.dot(present[0], present[1], theme.px(5), colors.negative, colors.card)
