"""The loss as a landscape over two parameters, with the path that training took."""

from functools import partial

import numpy as np
from contourpy import contour_generator

from neuralplay.analysis.landscape import Landscape, landscape
from neuralplay.core.arrays import Array
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.state import Node
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.axis import round_span
from neuralplay.gui.plotting.canvas import Canvas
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

MOST_LISTED = 600  # in a larger network, the lists hold the selected neuron's parameters
VIOLET = 4  # among the class colours


class LandscapePanel(Panel):
    name = "landscape"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Landscape"))

    def build(self) -> None:
        explanation = _(
            "The training loss as two parameters vary and the rest stay as they are. Darker is worse. Click to set the two."
        )
        self.plot = Plot(_("Loss landscape"), explanation)
        self.plot.on_drag(self._set)
        self._ground, self._path = Drawing(self.plot, cached=True), Drawing(self.plot)
        self.axes = [Choice(_("A parameter to vary."), {}, partial(self._choose, side)) for side in (0, 1)]
        for choice, name in zip(self.axes, (_("Parameter across"), _("Parameter up")), strict=True):
            choice.setAccessibleName(name)
        column(
            self.plot, row(label("↔"), self.axes[0], label("↕"), self.axes[1], spacing=3), spacing=2, parent=self
        ).setStretch(0, 1)
        self.params, self.ground = (0, 1), Landscape(np.empty(0), np.empty(0), np.empty((0, 0)))
        self._spans = (-1.0, 1.0), (-1.0, 1.0)

    def display(self, frame: Frame) -> None:
        network, node, now = frame.network, frame.view.selected, frame.now
        if self.changed("neuron", network.sizes, node):
            self.params = network.index(*node, 0), network.index(*node, 1)
            names = _names(frame)
            for choice in self.axes:
                choice.set_options(names)
        for choice, param in zip(self.axes, self.params, strict=True):
            choice.show_value(param)
        playing = frame.playing
        if not self.changed("ground", now, frame.project.history, self.params, playing):
            return
        _epochs, path = frame.project.history.trail(now, self.params, 200)
        here = network.params[list(self.params)]
        if self.changed("axes", self.params, network.sizes):
            self._ground.draw(None)
        if self.plot.gesture is None:  # the ground must not move under the mouse
            across, up = (round_span(min(each) - 2, max(each) + 2) for each in np.vstack([path, here]).T)
            self._spans = across, up
        self.plot.show_range(*self._spans)
        self._path.draw(partial(_paint_path, path, here))
        self.session.query(
            self,
            partial(landscape, now, self.params, self._spans, 0.006 if playing or frame.held is not None else 0.04),
            self._arrived,
        )

    def figure(self, frame: Frame) -> Figure:
        return Figure(
            _("Loss over {across} and {up}").format(across=self.axes[0].currentText(), up=self.axes[1].currentText()),
            [FigurePart.of(self.plot)],
        )

    def _arrived(self, ground: Landscape) -> None:
        self.ground = ground
        self._ground.draw(partial(_paint_ground, ground))

    def _choose(self, side: int, param: int) -> None:
        self.params = swapped(self.params, side, param)
        self.session.redraw()

    def _set(self, x: float, y: float) -> None:
        across, up = self.params
        self.session.drag(
            lambda project: set_weight(set_weight(project, across, round(x, 3)), up, round(y, 3)),
            gesture=self.plot.gesture,
        )


def _names(frame: Frame) -> dict[int, str]:
    network, names = frame.network, {}
    every = (Node(layer, neuron) for layer, each in enumerate(network.layers) for neuron in range(each.neurons))
    for node in every if network.params.size <= MOST_LISTED else [frame.view.selected]:
        inputs, first, neuron = network.sizes[node.layer], network.index(*node, 0), frame.now.symbol(node)
        if len(network.layers) > 2 and not frame.now.is_output(node):
            neuron = _("{neuron}, layer {layer}").format(neuron=neuron, layer=node.layer + 1)
        for source in range(inputs + 1):
            name = subscript("w", source) if source < inputs else "b"
            names[first + source] = _("{weight} of {neuron}").format(weight=name, neuron=neuron)
    return names


def _paint_ground(ground: Landscape, canvas: Canvas) -> None:
    xs, ys, losses = ground
    heights = np.sqrt((losses - losses.min()) / (np.ptp(losses) or 1))  # the root shows more of the valley
    picture = shading.image(shading.by_class(np.full(heights.shape, VIOLET), heights, 0.8)[::-1])
    canvas.image(picture, xs[0], ys[0], xs[-1], ys[-1])
    for lines in contour_generator(xs, ys, heights).multi_lines(np.linspace(0.1, 0.9, 7)):
        for line in map(np.asarray, lines):
            canvas.line(line[:, 0], line[:, 1], theme.tint(theme.colors.card, 0.6))


def _paint_path(path: Array, here: Array, canvas: Canvas) -> None:
    colors = theme.colors
    canvas.line(path[:, 0], path[:, 1], colors.ink, 1.6)
    canvas.dot(path[0, 0], path[0, 1], 3, colors.card, colors.ink)
    canvas.dot(here[0], here[1], theme.px(5), colors.negative, colors.card)
