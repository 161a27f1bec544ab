"""A dense layer in the diagram: a column with a tile for each neuron, and an edge for each weight."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from neuralplay.core.arrays import Array
from neuralplay.core.layout import Layout
from neuralplay.experiment.state import INPUTS, Node
from neuralplay.gui.panels.diagram.parts import Edge, EdgeGroup, LayerColumn
from neuralplay.gui.panels.diagram.spacing import Spacing
from neuralplay.gui.plotting import shading
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme

PEN_STEPS = np.array([0.02, 0.15, 0.35, 0.6, 0.9, 1.3, 2, 3, 5])  # each |weight| at which an edge's pen thickens
MANY_EDGES = 120  # more than this are drawn thinner
PAGER_WIDTH = 110


def place_column(spacing: Spacing, layer: int, neurons: int, first_shown: int) -> LayerColumn:
    """The tiles, evenly spaced about the middle. If they do not all fit, they start from `first_shown`."""
    slots = min(neurons, spacing.most_slots)
    fits = neurons == slots
    count = neurons if fits else slots - 1  # the pager takes the last slot
    first = max(0, min(first_shown, neurons - count))

    size = spacing.input_tile_size if layer == INPUTS else spacing.neuron_tile_size
    wanted_pitch = min(max(spacing.pitch, 1.8 * size, size + spacing.line_height + 3), size + spacing.px(84))
    pitch = min(wanted_pitch, spacing.area.height() / slots)
    has_captions = slots == 1 or pitch - size >= spacing.line_height + 1
    lift = 0
    if has_captions:  # most of them are below the tiles
        lift = spacing.px(7 if spacing.is_roomy else 6)
    x = spacing.xs[layer + 1]
    first_y = spacing.area.center().y() - pitch * (slots - 1) / 2 - lift

    tiles = []
    for slot in range(count):
        y = first_y + slot * pitch
        tiles.append(QRectF(round(x - size / 2), round(y - size / 2), int(size), int(size)))
    pager = None
    if not fits:
        pager = QRectF(0, 0, min(spacing.px(PAGER_WIDTH), spacing.gap, 2 * (spacing.area.right() - x)), pitch)
        pager.moveCenter(QPointF(x, first_y + count * pitch + lift))
    return LayerColumn(layer, neurons, range(first, first + count), tiles, pager, has_captions)


def place_edges(layout: Layout, before: LayerColumn, column: LayerColumn) -> list[Edge]:
    """An edge to each tile of a column, from each tile of the column before."""
    edges = []
    for neuron, end in column.shown_tiles():
        node = Node(column.layer, neuron)
        for source, start in before.shown_tiles():
            line = QLineF(start.right(), start.center().y(), end.left(), end.center().y())
            edges.append(Edge(node, source, layout.index(column.layer, neuron, source), line))
    return edges


def paint_column(painter: QPainter, frame: Frame, column: LayerColumn) -> None:
    """A picture in each tile, and a border around it."""
    _paint_heat_maps(painter, frame, column)
    painter.setPen(theme.pen(theme.colors.faint))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects([tile.adjusted(-0.5, -0.5, 0.5, 0.5) for tile in column.tiles])


def paint_edges(painter: QPainter, frame: Frame, group: EdgeGroup, hovered: Edge | None, zoom: float) -> None:
    """Edges are sorted by pen, because one call for many lines is far quicker than one for each."""
    view = frame.view
    colors = theme.colors
    weights = frame.network.params[group.params]
    are_cut = ~np.isnan(frame.now.cut[group.params])
    # A level is the number of steps that |weight| has passed, with the weight's sign.
    levels = (np.searchsorted(PEN_STEPS, np.abs(weights)) * np.sign(weights)).astype(int)

    selected = view.selected
    lines_by_pen: defaultdict[tuple[bool, int], list[QLineF]] = defaultdict(list)
    for edge, level, is_cut in zip(group.edges, levels.tolist(), are_cut.tolist(), strict=True):
        is_into_selected = edge.node == selected
        if edge is hovered or (is_into_selected and edge.source == view.source):
            painter.setPen(theme.pen(theme.tint(colors.ink, 0.16), 12))  # a halo
            painter.drawLine(edge.line)
        if is_cut:
            painter.setPen(theme.pen(colors.faint, 1, Qt.PenStyle.DashLine))
            painter.drawLine(edge.line)
        else:
            lines_by_pen[is_into_selected, level].append(edge.line)

    is_crowded = len(group.edges) > MANY_EDGES
    for (is_into_selected, level), lines in sorted(lines_by_pen.items()):  # the selected neuron's come last, on top
        painter.setPen(_edge_pen(level, is_into_selected, is_crowded, zoom))
        painter.drawLines(lines)


def _edge_pen(level: int, is_into_selected: bool, is_crowded: bool, zoom: float) -> QPen:
    if level > 0:
        color = theme.colors.positive
    elif level < 0:
        color = theme.colors.negative
    else:
        color = theme.colors.faint
    strength = abs(level) / len(PEN_STEPS)  # from 0 to 1
    if is_crowded and not is_into_selected:
        # Hairlines keep a crowded network readable, and cost Qt a tenth of what wide lines do.
        opacity = min(1, 0.08 + 1.3 * strength**1.3)
        return theme.pen(theme.tint(color, opacity))
    opacity = 1 if is_into_selected else 0.6
    widest = 4 if is_crowded else 7
    return theme.pen(theme.tint(color, opacity), max(1, strength * widest * zoom))


def _paint_heat_maps(painter: QPainter, frame: Frame, column: LayerColumn) -> None:
    """What each neuron gives, all over the plane. For one input, its curve is drawn too."""
    grid = frame.grid
    shown = slice(column.shown.start, column.shown.stop)
    stride = max(1, int(len(grid.xs) / column.tiles[0].width()))  # a small tile needs only some of the grid
    shades = grid.shades(column.layer, shown, stride)  # (neurons, height, width), with the first row at the bottom
    strength = 0.5 if grid.is_curve else 0.85
    _neurons, height, width = shades.shape
    pixels = shading.signed(shades, strength)[:, ::-1]
    pictures = shading.image(pixels.reshape(-1, width))  # one under another
    painter.setPen(theme.pen(theme.colors.ink))
    for index, tile in enumerate(column.tiles):
        painter.drawImage(tile, pictures, QRectF(0, index * height, width, height))
        if grid.is_curve:
            _paint_curve(painter, tile, shades[index, 0])


def _paint_curve(painter: QPainter, tile: QRectF, heights: Array) -> None:
    """Heights from −1 to 1 nearly fill the tile. Those beyond are held just inside it."""
    xs = np.linspace(tile.left(), tile.right(), len(heights))
    ys = tile.center().y() - 0.42 * tile.height() * np.clip(heights, -1.15, 1.15)
    points = list(map(QPointF, xs.tolist(), ys.tolist()))
    painter.drawPolyline(QPolygonF(points))
