"""The rows and the probe on the output plot: where they are drawn, and what a click probes."""

from math import floor, log10

import numpy as np
from PySide6.QtCore import QPointF

from neuralplay.analysis.unused_rows import unused_rows
from neuralplay.core.arrays import Array, Indices
from neuralplay.data.table import Table
from neuralplay.experiment.state import Node
from neuralplay.gui.plotting import markers
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import LEFT, RIGHT

UNUSED_OPACITY = 0.25


def in_plot_units(frame: Frame, layer: int, values: Array) -> Array:
    """How high a layer's values are drawn on the plot of a curve. Outputs are in the table's units."""
    is_output = layer == len(frame.network.layers) - 1
    return frame.data.in_units(values) if is_output else values


def shows_rows(frame: Frame) -> bool:
    """The markers of typed rows would give away targets that a lesson keeps back."""
    return "targets" not in frame.hidden_controls or frame.data.settings.name != "typed"


def paint_points(frame: Frame, with_test: bool, canvas: Canvas) -> None:
    """A marker for each training row or, `with_test`, for every row. And the names of the axes."""
    data = frame.data
    if shows_rows(frame):
        if with_test:
            canvas.painter.setOpacity(UNUSED_OPACITY)
            _paint_rows(canvas, frame, unused_rows(data))
            canvas.painter.setOpacity(1)
        _paint_rows(canvas, frame, data.train.rows)
        if with_test:
            _paint_rows(canvas, frame, data.test.rows, theme.colors.ink)
            _paint_rows(canvas, frame, data.validation.rows)
            _paint_rings(canvas, frame, data.validation.rows)
    across, up = _axis_names(frame)
    inset = QPointF(4, theme.px(9))
    canvas.text(canvas.bounds.bottomRight() - inset, across, theme.colors.ink, RIGHT)
    canvas.text(canvas.bounds.topLeft() + inset, up, theme.colors.ink, LEFT)


def paint_probe(frame: Frame, node: Node, canvas: Canvas) -> None:
    """A ring around the probed input. On the plot of a curve, it lies on this neuron's curve."""
    probe = frame.view.probe
    if len(probe) == 1:
        x = probe[0]
        y = float(in_plot_units(frame, node.layer, np.array(frame.value(node))))
    else:
        across, up = frame.view.axes
        x, y = probe[across], probe[up]
    radius = markers.radius(len(frame.data.train.rows)) + theme.px(5)
    canvas.dot(x, y, radius, None, theme.colors.ink, 2)


def probe_at(frame: Frame, plot: Plot, x: float, y: float, with_test: bool) -> tuple[float, ...]:
    """The input that a click probes. Near a row it is that row, and elsewhere it is a round number."""
    data = frame.data
    rows = np.arange(len(data.values)) if with_test else data.train.rows
    view_size = np.ptp(plot.box.viewRange(), axis=1)  # the plot's width and height, in its own units
    offsets = (_positions(frame, rows) - (x, y)) / view_size * (plot.box.width(), plot.box.height())  # in pixels
    distances = np.hypot(offsets[:, 0], offsets[:, 1])
    if distances.min() <= markers.radius(len(rows)) + 1 and not data.is_generated:
        nearest = rows[distances.argmin()]
        return data.probe_of(nearest)

    probe = list(frame.view.probe)
    across, up = frame.view.axes
    view_width, view_height = view_size
    probe[across] = _rounded(data.table, across, x, view_width)
    if len(probe) > 1:
        probe[up] = _rounded(data.table, up, y, view_height)
    return tuple(probe)


def _rounded(table: Table, column: int, value: float, view_length: float) -> float:
    """A value for a column: a whole number for a category, and otherwise to about a hundredth of the view."""
    if column in table.heading.categories:
        decimals = 0
    else:
        decimals = 2 - floor(log10(view_length))
    limit = table.largest_number
    return min(max(round(value, decimals), -limit), limit)


def _paint_rows(canvas: Canvas, frame: Frame, rows: Indices, outline: str = "") -> None:
    if len(rows) > 0:
        drawn = _drawn(rows)
        markers.paint_rows(canvas, frame.data, drawn, _positions(frame, drawn), outline)


def _paint_rings(canvas: Canvas, frame: Frame, rows: Indices) -> None:
    """On so small a marker, the colour of an outline alone is hard to see."""
    if len(rows) > 0:
        radius = markers.radius_on(canvas, frame.data) + theme.px(2)
        for x, y in _positions(frame, _drawn(rows)).tolist():
            canvas.dot(x, y, radius, None, theme.colors.validation, 1.5)


def _drawn(rows: Indices) -> Indices:
    """Of very many rows, only some are drawn."""
    stride = len(rows) // markers.MOST + 1
    return rows[::stride]


def _positions(frame: Frame, rows: Indices) -> Array:
    """Where rows are drawn, (rows, 2). With one column, a row is as high as its target."""
    data = frame.data
    if len(data.table.columns) > 1:
        return data.values[rows[:, None], frame.view.axes]
    targets = data.targets(rows, frame.network.output)
    heights = targets[:, 0] if data.table.is_regression else targets.max(axis=1)
    return np.column_stack([data.values[rows, 0], data.in_units(heights)])


def _axis_names(frame: Frame) -> tuple[str, str]:
    """The name of what runs across, and of what runs up."""
    table = frame.data.table
    if len(table.columns) > 1:
        across, up = frame.view.axes
        return table.columns[across], table.columns[up]
    target = table.target_names[0] if table.is_measured else "y"
    return table.columns[0], target
