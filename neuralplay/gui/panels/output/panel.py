"""What the network answers everywhere, with the data on top. For one input it is a curve."""

from dataclasses import replace
from functools import partial
from math import floor, log10

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QResizeEvent

from neuralplay.analysis.decision_grid import DecisionGrid
from neuralplay.core.arrays import Array, Span
from neuralplay.core.settings import MAX_VALUE
from neuralplay.data.table import shown_label
from neuralplay.experiment.edits.settings import set_look
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.gui.panels.output.brushes import Brushes
from neuralplay.gui.panels.output.legend import Legend
from neuralplay.gui.plotting import markers, shading
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import ViewState, swapped
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import check, tool
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import LEFT, RIGHT, Readout, label
from neuralplay.text.translation import _


class OutputPanel(Panel):
    name = "output"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Output"))
        self.subject = Readout(color=theme.colors.muted, align=RIGHT)
        self.fit = tool(
            _("Show all the data"),
            _("Undo the panning and zooming."),
            partial(session.set_view, viewport=None),
            "fit",
            "quiet",
        )
        row(self.subject, self.fit, parent=self.header)

        self.plot = Plot(_("Output"), _("Click to probe an input, drag to pan, and scroll to zoom."))
        self.plot.box.setMouseEnabled(True, True)
        self.plot.box.setLimits(xMin=-10 * MAX_VALUE, xMax=10 * MAX_VALUE, yMin=-10 * MAX_VALUE, yMax=10 * MAX_VALUE)
        self.plot.box.sigRangeChangedManually.connect(self._panned)
        self.plot.on_click(self._probe)
        self._surface, self._points, self._top = (
            Drawing(self.plot),
            Drawing(self.plot, cached=True),
            Drawing(self.plot),
        )
        self.legend = Legend()

        self.axes = [
            Choice(_("A column to draw. The others keep their probed values."), {}, partial(self._set_axis, side))
            for side in (0, 1)
        ]
        for choice, name in zip(self.axes, (_("Column across"), _("Column up")), strict=True):
            choice.setAccessibleName(name)
        self._slice = holding(row(label(_("Slice"), muted=True), *self.axes))
        self.test_points = check(
            _("Test points"),
            _("Also draw the held-out rows, with a dark outline."),
            lambda on: session.edit(set_look, test_points=on),
        )
        self.hard_edge = check(
            _("Hard edge"),
            _("Show only the answer, and not how sure the network is."),
            lambda on: session.edit(set_look, hard_edge=on),
        )
        self.brushes = Brushes(session, self.plot)
        self.boundary = check(
            _("Boundary"), _("Draw the line where the answer changes."), lambda _on: session.redraw(), True
        )
        options = row(self.test_points, None, self.hard_edge, None, self.boundary, spacing=0)
        column(self.plot, self.legend, self.brushes, self._slice, options, spacing=3, parent=self).setStretch(0, 1)
        self.lines: list[Array] = []  # as drawn: the boundary, or the curve
        self.pinned: list[list[Array]] = []
        self.controls = {"test_points": [self.test_points], "hard_edge": [self.hard_edge], "boundary": [self.boundary]}

    def wanted(self, frame: Frame) -> bool:
        return not frame.data.table.heading.picture

    def display(self, frame: Frame) -> None:
        data, view, grid = frame.data, frame.view, frame.grid
        if self.changed("data", data, frame.network.output, view.axes):
            self._show_data(frame)
        self.test_points.setChecked(frame.project.look.test_points)
        self.hard_edge.setChecked(frame.project.look.hard_edge)
        self.plot.show_range(*grid.viewport)
        self.fit.setVisible(view.viewport is not None)
        if self.changed(
            "points",
            data,
            frame.network.output,
            view.axes,
            self.test_points.isChecked(),
            "targets" in frame.hidden_controls,
        ):
            self._points.draw(partial(_paint_points, frame, self.test_points.isChecked()))

        # Of several numeric outputs, the selected one is drawn.
        several = frame.network.output.neurons > 1 and not data.table.classes
        node = view.hovered or (
            (view.selected if frame.now.is_output(view.selected) else frame.now.first_output) if several else None
        )
        self.subject.setText(frame.now.title(node) if node else data.title)
        layer = node.layer if node else len(frame.network.layers) - 1
        if grid.is_curve:
            curves = grid.values(layer)[slice(node.neuron, node.neuron + 1) if node else slice(None), 0]
            self.lines, picture = [np.column_stack([grid.xs, _height(frame, layer, curve)]) for curve in curves], None
        else:
            self.lines, picture = (
                grid.boundary(node) if self.boundary.isChecked() else [],
                self._picture(frame, layer, node),
            )
        if self.changed("pins", frame.project.pins, grid.viewport, view.axes, data, len(view.probe) > 2 and view.probe):
            alike = (
                each.state if each.state.data.table.columns == data.table.columns else None
                for each in frame.project.pins
            )
            self.pinned = [_outline(state, replace(view, viewport=grid.viewport)) if state else [] for state in alike]
        self._surface.draw(partial(self._paint_surface, picture, grid.viewport))
        self._top.draw(partial(_paint_probe, frame, node or Node(layer, 0)))

    def figure(self, frame: Frame) -> Figure:
        return Figure(
            _("{title}: a slice").format(title=frame.data.title) if len(frame.view.probe) > 2 else frame.data.title,
            [FigurePart.of(self.plot), *[FigurePart.of(self.legend)] * self.legend.isVisible()],
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the picture about square, so that a circle is round."""
        self.plot.setMaximumHeight(self.width() - theme.px(14))

    def _show_data(self, frame: Frame) -> None:
        data, columns = frame.data, frame.data.table.columns
        self.legend.show_data(data, frame.network.output)
        self.brushes.setVisible(is_drawn := data.settings.name == "drawn")
        self.brushes.points = data.values
        self.brushes.arm()
        if is_drawn:
            self.legend.hide()  # the brushes show the classes
        categories = data.table.heading.categories
        for ruler, axis in zip((self.plot.bottom, self.plot.left), frame.view.axes, strict=True):
            ruler.describe(labels=tuple(map(shown_label, categories.get(axis, ()))))
        self._slice.setVisible(len(columns) > 2)
        for choice, axis in zip(self.axes, frame.view.axes, strict=True):
            choice.set_options(dict(enumerate(columns)))
            choice.show_value(axis)
        self.test_points.setEnabled(len(data.test.rows) > 0)
        for box in self.hard_edge, self.boundary:
            box.setEnabled(len(columns) > 1 and not data.table.is_regression)

    def _picture(self, frame: Frame, layer: int, node: Node | None) -> QImage:
        grid, hard = frame.grid, self.hard_edge.isChecked() and self.hard_edge.isEnabled()
        if node and frame.view.hovered:
            pixels = shading.signed(grid.shades(layer, slice(node.neuron, node.neuron + 1))[0], shading.SURFACE)
        else:
            first = node.neuron if node else 0
            pixels = shading.answers(frame.now, grid.values(layer, z=True)[first:], grid.values(layer)[first:], hard)
        return shading.image(pixels[::-1])

    def _paint_surface(self, picture: QImage | None, viewport: tuple[Span, Span], canvas: Canvas) -> None:
        (left, right), (bottom, top) = viewport
        if picture is None:
            self.plot.paint_grid(canvas)
        else:
            canvas.image(picture, left, bottom, right, top)
        for lines, color in zip(self.pinned, theme.colors.others, strict=False):
            for line in lines:
                canvas.line(line[:, 0], line[:, 1], color, 2)
        for index, line in enumerate(self.lines):
            color = theme.colors.of_class(index) if picture is None and len(self.lines) > 1 else theme.colors.ink
            canvas.line(line[:, 0], line[:, 1], color, 2 if picture is None else 1)

    def _panned(self) -> None:
        across, up = map(tuple, self.plot.box.viewRange())
        self.session.set_view(viewport=(across, up))

    def _set_axis(self, side: int, column: int) -> None:
        self.session.set_view(axes=swapped(self.frame.view.axes, side, column), viewport=None)

    def _probe(self, x: float, y: float) -> None:
        """A click near a row probes that row. Elsewhere it probes a round number."""
        frame, spans = self.frame, np.ptp(self.plot.box.viewRange(), axis=1)
        rows = np.concatenate([part.rows for part in frame.data.splits[: 1 + self.test_points.isChecked()]])
        pixels = (_places(frame, rows) - (x, y)) / spans * (self.plot.box.width(), self.plot.box.height())
        distances, probe = np.hypot(*pixels.T), list(frame.view.probe)
        if distances.min() <= markers.radius(len(rows)) + 1 and not frame.data.is_generated:
            probe = frame.data.values[rows[distances.argmin()]].tolist()
        else:
            for axis, value, span in zip(frame.view.axes[: len(probe)], (x, y), spans, strict=False):
                limit = frame.data.table.largest_number
                is_text = axis in frame.data.table.heading.categories
                probe[axis] = min(max(round(value, 0 if is_text else 2 - floor(log10(span))), -limit), limit)
        self.session.set_view(probe=tuple(probe))


def _outline(state: ExperimentState, view: ViewState) -> list[Array]:
    """A pinned run's boundary, or its curve."""
    grid = DecisionGrid(state, view.section)
    if grid.is_curve:
        return [np.column_stack([grid.xs, state.data.in_units(grid.values(len(state.network.layers) - 1)[0, 0])])]
    return grid.boundary(None)


def _height(frame: Frame, layer: int, values: Array) -> Array:
    """On the plot of a curve, an output is in the table's units."""
    return frame.data.in_units(values) if layer == len(frame.network.layers) - 1 else values


def _places(frame: Frame, rows: np.typing.NDArray[np.intp]) -> Array:
    """Where rows are drawn, (rows, 2). With one column, a row is as high as its target."""
    values = frame.data.values
    if values.shape[1] > 1:
        return values[rows[:, None], frame.view.axes]
    data = frame.data
    targets = data.targets(rows, frame.network.output)
    heights = targets[:, 0] if data.table.is_regression else targets.max(axis=1)
    return np.column_stack([values[rows, 0], data.in_units(heights)])


def _paint_points(frame: Frame, with_test: bool, canvas: Canvas) -> None:
    without_points = "targets" in frame.hidden_controls and frame.data.settings.name == "typed"
    for held_out, part in enumerate(() if without_points else frame.data.splits[: 1 + with_test]):
        rows = part.rows[:: len(part.rows) // markers.MOST + 1]
        markers.paint_rows(canvas, frame.data, rows, _places(frame, rows), bool(held_out))
    names, inset = frame.data.table.columns, theme.px(9)
    across, up = (
        (names[0], frame.data.table.target_names[0] if frame.data.table.is_measured else "y")
        if len(names) == 1
        else (names[axis] for axis in frame.view.axes)
    )
    canvas.text(canvas.bounds.bottomRight() - QPointF(4, inset), across, theme.colors.ink, RIGHT)
    canvas.text(canvas.bounds.topLeft() + QPointF(4, inset), up, theme.colors.ink, LEFT)


def _paint_probe(frame: Frame, node: Node, canvas: Canvas) -> None:
    probe = frame.view.probe
    x, y = (
        (probe[0], float(_height(frame, node.layer, np.array(frame.value(node)))))
        if len(probe) == 1
        else (probe[axis] for axis in frame.view.axes)
    )
    canvas.dot(x, y, markers.radius(len(frame.data.train.rows)) + theme.px(5), None, theme.colors.ink, 2)
