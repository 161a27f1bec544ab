"""What the network answers everywhere, with the data on top. For one input it is a curve."""

from functools import partial

import numpy as np
from PySide6.QtGui import QImage, QResizeEvent

from neuralplay.analysis.decision_grid import DecisionGrid
from neuralplay.core.arrays import Array, Span
from neuralplay.core.settings import MAX_VALUE
from neuralplay.data.dataset import Dataset
from neuralplay.data.table import shown_label
from neuralplay.experiment.edits.settings import set_look
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.gui.panels.output.brushes import Brushes
from neuralplay.gui.panels.output.legend import ColorKey
from neuralplay.gui.panels.output.points import in_plot_units, paint_points, paint_probe, probe_at, shows_rows
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import swapped
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import check, tool
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import RIGHT, Aside, label
from neuralplay.text.translation import _

VIEW_LIMIT = 10 * MAX_VALUE  # how far the plot can be panned, each way
ACROSS, UP = 0, 1  # the two sides of `ViewState.axes`


class OutputPanel(Panel):
    """A table with more than two columns is shown as a slice: two are drawn, and the rest keep the probe's values."""

    name = "output"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Output"))
        self.subject = Aside(RIGHT)
        show_all = partial(session.set_view, viewport=None)
        self.fit = tool(_("Show all the data"), _("Undo the panning and zooming."), show_all, "fit", "quiet")
        row(self.subject, self.fit, parent=self.header)

        self.plot = self._make_plot()
        # From the back to the front.
        self._surface = Drawing(self.plot)
        self._points = Drawing(self.plot, cached=True)
        self._probe_ring = Drawing(self.plot)
        self.legend = ColorKey()

        self.axes = [self._make_axis_choice(ACROSS, _("Column across")), self._make_axis_choice(UP, _("Column up"))]
        self._slice = holding(row(label(_("Slice"), muted=True), *self.axes))
        self.test_points = check(
            _("Test points"),
            _(
                "Also draw the rows that do not train. Test rows have a dark outline, validation rows a ring, and unused rows are pale."
            ),
            lambda on: session.edit(set_look, test_points=on),
        )
        self.hard_edge = check(
            _("Hard edge"),
            _("Show only the answer, and not how sure the network is."),
            lambda on: session.edit(set_look, hard_edge=on),
        )
        self.brushes = Brushes(session, self.plot)
        self.boundary = check(
            _("Boundary"), _("Draw the line where the answer changes."), lambda on: session.set_view(shows_boundary=on)
        )
        options = row(self.test_points, None, self.hard_edge, None, self.boundary, spacing=0)
        column(self.plot, self.legend, self.brushes, self._slice, options, spacing=3, parent=self).setStretch(0, 1)
        self.lines: list[Array] = []  # the boundary or the curves, as drawn. Each line is (points, 2).
        self.pinned: list[list[Array]] = []  # the lines of each pinned run
        self.controls = {
            "test_points": [self.test_points],
            "hard_edge": [self.hard_edge],
            "boundary": [self.boundary],
            "data_name": [self.subject],
        }

    def _make_plot(self) -> Plot:
        plot = Plot(_("Output"), _("Click to probe an input, drag to pan, and scroll to zoom."))
        plot.box.setMouseEnabled(True, True)
        plot.box.setLimits(xMin=-VIEW_LIMIT, xMax=VIEW_LIMIT, yMin=-VIEW_LIMIT, yMax=VIEW_LIMIT)
        plot.box.sigRangeChangedManually.connect(self._panned)
        plot.on_click(self._probe)
        return plot

    def _make_axis_choice(self, side: int, name: str) -> Choice:
        choice = Choice(_("A column to draw. The others keep their probed values."), {}, partial(self._set_axis, side))
        choice.setAccessibleName(name)
        return choice

    def wanted(self, frame: Frame) -> bool:
        return not frame.data.table.heading.picture

    def display(self, frame: Frame) -> None:
        data = frame.data
        view = frame.view
        grid = frame.grid
        look = frame.project.look
        if self.changed("data", data, frame.network.output, view.axes, shows_rows(frame)):
            self._show_data(frame)
        self.test_points.setChecked(look.test_points)
        self.hard_edge.setChecked(look.hard_edge)
        self.boundary.setChecked(view.shows_boundary)
        self.plot.show_range(*grid.viewport)
        self.fit.setVisible(view.viewport is not None)
        are_targets_hidden = "targets" in frame.hidden_controls
        if self.changed("points", data, frame.network.output, view.axes, look.test_points, are_targets_hidden):
            self._points.draw(partial(paint_points, frame, look.test_points))

        node = _drawn_neuron(frame)
        if node:
            self.subject.say(frame.now.title(node), brief=frame.now.symbol(node))
        else:
            self.subject.say(data.title)
        if grid.is_curve:
            self.lines = _curves(frame, node)
            picture = None
        else:
            self.lines = grid.boundary(node) if view.shows_boundary else []
            picture = self._picture(frame, node)
        slice_probe = view.probe if _is_slice(frame) else None  # only a slice moves with the probe
        if self.changed("pins", frame.project.pins, grid.viewport, view.axes, data, slice_probe):
            self.pinned = [_pinned_lines(frame, pin.state) for pin in frame.project.pins]
        self._surface.draw(partial(self._paint_surface, picture, grid.viewport))
        self._probe_ring.draw(partial(paint_probe, frame, node or frame.now.first_output))

    def figure(self, frame: Frame) -> Figure:
        title = frame.data.title
        if _is_slice(frame):
            title = _("{title}: a slice").format(title=title)
        parts = [FigurePart.of(self.plot)]
        if self.legend.isVisible():
            parts.append(FigurePart.of(self.legend))
        return Figure(title, parts)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The plot is never much taller than it is wide, so that its legend stays close."""
        self.plot.setMaximumHeight(self.width() - theme.px(14))

    def _show_data(self, frame: Frame) -> None:
        """Set up the legend, the brushes, the axes and the options for this data."""
        data = frame.data
        columns = data.table.columns
        self.legend.show_data(data, frame.network.output, shows_rows(frame))
        is_drawn = data.settings.name == "drawn"
        self.brushes.setVisible(is_drawn)
        self.brushes.points = data.values
        self.brushes.arm()
        if is_drawn:
            self.legend.hide()  # the brushes show the classes
        categories = data.table.heading.categories
        for ruler, axis in zip((self.plot.bottom, self.plot.left), frame.view.axes, strict=True):
            labels = [shown_label(category) for category in categories.get(axis, ())]
            ruler.describe(labels=tuple(labels))
        self.plot.keep_square(_has_same_units(data))
        self._slice.setVisible(len(columns) > 2)
        for choice, axis in zip(self.axes, frame.view.axes, strict=True):
            choice.set_options(dict(enumerate(columns)))
            choice.show_value(axis)
        self.test_points.setEnabled(len(data.train.rows) < len(data.values))
        has_boundary = len(columns) > 1 and not data.table.is_regression
        self.hard_edge.setEnabled(has_boundary)
        self.boundary.setEnabled(has_boundary)

    def _picture(self, frame: Frame, node: Node | None) -> QImage:
        """The colours behind the points: what the hovered neuron gives, or else the network's answer."""
        grid = frame.grid
        layer, neuron = node or frame.now.first_output
        if frame.view.hovered:
            (shades,) = grid.shades(layer, slice(neuron, neuron + 1))
            pixels = shading.signed(shades, shading.SURFACE)
        else:
            z = grid.values(layer, z=True)[neuron:]
            a = grid.values(layer)[neuron:]
            is_hard = self.hard_edge.isChecked() and self.hard_edge.isEnabled()
            pixels = shading.answers(frame.now, z, a, is_hard)
        return shading.image(pixels[::-1])  # the grid's first row is at the bottom, and an image's is at the top

    def _paint_surface(self, picture: QImage | None, viewport: tuple[Span, Span], canvas: Canvas) -> None:
        """All that lies behind the points. A plot of curves has no picture."""
        (left, right), (bottom, top) = viewport
        is_curve = picture is None
        if picture is None:
            self.plot.paint_grid(canvas)
        else:
            canvas.image(picture, left, bottom, right, top)
        for lines, color in zip(self.pinned, theme.colors.pins, strict=False):
            for line in lines:
                canvas.line(line[:, 0], line[:, 1], color, 2)
        has_several_curves = is_curve and len(self.lines) > 1
        width = 2 if is_curve else 1
        for index, line in enumerate(self.lines):
            color = theme.colors.of_class(index) if has_several_curves else theme.colors.ink
            canvas.line(line[:, 0], line[:, 1], color, width)

    def _panned(self) -> None:
        across, up = self.plot.box.viewRange()
        self.session.set_view(viewport=(tuple(across), tuple(up)))

    def _set_axis(self, side: int, column: int) -> None:
        self.session.set_view(axes=swapped(self.frame.view.axes, side, column), viewport=None)

    def _probe(self, x: float, y: float) -> None:
        self.session.set_view(probe=probe_at(self.frame, self.plot, x, y, self.test_points.isChecked()))


def _has_same_units(data: Dataset) -> bool:
    """Whether both axes are measured alike, as on the plane and for a gate, so that a circle must look round."""
    if len(data.table.columns) != 2:
        return False
    return data.is_on_plane or data.span(0) == data.span(1)


def _is_slice(frame: Frame) -> bool:
    return len(frame.view.probe) > 2


def _drawn_neuron(frame: Frame) -> Node | None:
    """The one neuron that the plot is about, or None if it shows the network's answer."""
    view = frame.view
    if view.hovered:
        return view.hovered
    has_several_numeric_outputs = frame.network.output.neurons > 1 and not frame.data.table.classes
    if not has_several_numeric_outputs:
        return None
    return view.selected if frame.now.is_output(view.selected) else frame.now.first_output


def _curves(frame: Frame, node: Node | None) -> list[Array]:
    """For data with one column: the curve of this neuron, or else of every output."""
    grid = frame.grid
    layer = node.layer if node else frame.now.first_output.layer
    curves = grid.values(layer)[:, 0]  # (neurons, points)
    if node:
        curves = curves[node.neuron : node.neuron + 1]
    return [np.column_stack([grid.xs, in_plot_units(frame, layer, curve)]) for curve in curves]


def _pinned_lines(frame: Frame, pinned: ExperimentState) -> list[Array]:
    """A pinned run's boundary, or its curve. A run on other columns cannot be drawn on this plot."""
    if pinned.data.table.columns != frame.data.table.columns:
        return []
    section = frame.view.section._replace(viewport=frame.grid.viewport)
    grid = DecisionGrid(pinned, section)
    if not grid.is_curve:
        return grid.boundary(None)
    layer, neuron = pinned.first_output
    curve = grid.values(layer)[neuron, 0]
    return [np.column_stack([grid.xs, pinned.data.in_units(curve)])]
