"""How the diagram looks: edges, then neurons, then the numbers on top."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from neuralplay.experiment.state import INPUTS, Node
from neuralplay.experiment.stepper import Stage
from neuralplay.gui.panels.diagram import stepping
from neuralplay.gui.panels.diagram.geometry import Edge, Geometry, LayerColumn
from neuralplay.gui.plotting import shading
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import CENTRE, LEFT, RIGHT
from neuralplay.text.numbers import format_brief, format_fine, format_fixed
from neuralplay.text.translation import _

SIZES = np.array([0.02, 0.15, 0.35, 0.6, 0.9, 1.3, 2, 3, 5])  # the |weight| at which a pen thickens
FEW_EDGES, MANY_EDGES = 8, 120
UNCLIPPED = int(CENTRE) | int(Qt.TextFlag.TextDontClip)


def paint(painter: QPainter, frame: Frame, geometry: Geometry, hovered: Edge | None, flow: float = 1) -> None:
    """`flow` is how far along its edges the present stage's signal is, from 0 to 1."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    _paint_edges(painter, frame, geometry, hovered)
    painter.setFont(theme.font(geometry.font_size))
    for column in geometry.columns:
        _paint_tiles(painter, frame, column)
        _paint_captions(painter, frame, geometry, column)
    if frame.view.cursor:
        stepping.paint_progress(painter, frame.view.cursor, geometry, flow)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(theme.pen(theme.colors.bad, 1.5, Qt.PenStyle.DashLine))
    for flagged in frame.view.flagged if "diagnosis" not in frame.hidden_controls else ():
        if flagged.layer + 1 < len(geometry.columns) and (tile := geometry.tile(flagged)):
            painter.drawRoundedRect(tile.adjusted(-3, -3, 3, 3), 5, 5)
    for node, width in (frame.view.hovered, 1.5), (frame.view.selected, 2.5):
        if node and (tile := geometry.tile(node)):
            painter.setPen(theme.pen(theme.colors.ink, width))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(tile.adjusted(-0.5, -0.5, 0.5, 0.5), 4, 4)
    painter.setFont(theme.font(max(geometry.font_size, 10)))
    for edge, box in weight_labels(frame, geometry, hovered):
        _paint_weight(painter, frame, edge, box, _decimals(frame, geometry))


def weight_labels(frame: Frame, geometry: Geometry, hovered: Edge | None) -> list[tuple[Edge, QRectF]]:
    """Every weight of a tiny network. Otherwise those of the selected neuron, and the one pointed at."""
    few = len(geometry.edges) <= FEW_EDGES and all(len(column.shown) <= 3 for column in geometry.columns)
    edges = [edge for edge in geometry.edges if few or edge.node == frame.view.selected or edge is hovered]
    width = geometry.font_size * theme.scale * (2.4 + 0.62 * _decimals(frame, geometry))
    box, labels = QRectF(0, 0, width, geometry.font_size * theme.scale + 6), []
    for edge in edges:
        crowded = few and len(geometry.columns[edge.node.layer + 1].shown) > 1
        box.moveCenter(edge.line.pointAt(0.28 if crowded else 0.45 if geometry.font_size > 10 else 0.33))
        labels.append((edge, QRectF(box)))
    return labels


def _decimals(frame: Frame, geometry: Geometry) -> int:
    return frame.view.decimals if geometry.roomy else 2


def _paint_edges(painter: QPainter, frame: Frame, geometry: Geometry, hovered: Edge | None) -> None:
    """Edges are grouped by pen, because one call for many lines is far quicker than one for each."""
    now, view, colors = frame.now, frame.view, theme.colors
    weights, cut = now.network.params[geometry.params], ~np.isnan(now.cut[geometry.params])
    levels = (np.searchsorted(SIZES, np.abs(weights)) * np.sign(weights)).astype(int).tolist()
    groups: dict[tuple[bool, int], list[QLineF]] = {}
    for edge, level, is_cut in zip(geometry.edges, levels, cut.tolist(), strict=True):
        chosen = edge.node == view.selected
        if edge is hovered or (chosen and edge.source == view.source):
            painter.setPen(theme.pen(theme.tint(colors.ink, 0.16), 12))
            painter.drawLine(edge.line)
        if is_cut:
            painter.setPen(theme.pen(colors.faint, 1, Qt.PenStyle.DashLine))
            painter.drawLine(edge.line)
        else:
            groups.setdefault((chosen, level), []).append(edge.line)
    for (chosen, level), lines in sorted(groups.items()):
        painter.setPen(_edge_pen(colors, level, chosen, len(geometry.edges) > MANY_EDGES))
        painter.drawLines(lines)
    painter.setPen(theme.pen(colors.ink, 2))
    for index in np.flatnonzero(now.frozen[geometry.params]):  # a bar across each frozen edge
        line = geometry.edges[index].line
        across = line.normalVector().unitVector()
        reach, at = (across.p2() - across.p1()) * 5, line.pointAt(0.72)
        painter.drawLine(at - reach, at + reach)


def _edge_pen(colors: theme.Colors, level: int, chosen: bool, crowded: bool) -> QPen:
    color = colors.positive if level > 0 else colors.negative if level < 0 else colors.faint
    size = abs(level) / len(SIZES)
    if crowded and not chosen:
        # Hairlines keep a dense network readable, and cost Qt a tenth of what wide lines do.
        return theme.pen(theme.tint(color, min(1, 0.08 + 1.3 * size**1.3)))
    return theme.pen(theme.tint(color, 1 if chosen else 0.6), max(1, size * (4 if crowded else 7)))


def _paint_tiles(painter: QPainter, frame: Frame, column: LayerColumn) -> None:
    colors, shown = theme.colors, slice(column.shown.start, column.shown.stop)
    (_paint_weight_pictures if frame.data.table.heading.picture else _paint_heat_maps)(painter, frame, column, shown)
    painter.setPen(theme.pen(colors.faint))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects([tile.adjusted(-0.5, -0.5, 0.5, 0.5) for tile in column.tiles])


def _paint_heat_maps(painter: QPainter, frame: Frame, column: LayerColumn, shown: slice) -> None:
    grid = frame.grid
    shades = grid.shades(column.layer, shown, stride=max(1, int(len(grid.xs) / column.tiles[0].width())))
    pictures = shading.signed(shades[:, ::-1], 0.5 if grid.is_curve else 0.85)
    painter.setPen(theme.pen(theme.colors.ink))
    for index, tile in enumerate(column.tiles):
        painter.drawImage(tile, shading.image(pictures[index]))
        if grid.is_curve:
            xs = np.linspace(tile.left(), tile.right(), shades.shape[2])
            ys = tile.center().y() - 0.42 * tile.height() * np.clip(shades[index, 0], -1.15, 1.15)
            painter.drawPolyline(QPolygonF(list(map(QPointF, xs.tolist(), ys.tolist()))))


def _paint_weight_pictures(painter: QPainter, frame: Frame, column: LayerColumn, shown: slice) -> None:
    """When the inputs are pixels, the first layer shows its weights, and the rest how strongly they fire."""
    side, trace = frame.data.table.heading.picture, frame.probed
    if column.layer == 0:
        weights = frame.matrices[0][shown, :-1]
        pictures = (weights / np.maximum(np.abs(weights).max(axis=1, keepdims=True), 1e-12)).reshape(-1, side, side)
    else:
        values = (trace.inputs.T if column.layer == INPUTS else trace.layers[column.layer].a)[:, frame.column]
        pictures = values[shown, None, None] / max(1, np.abs(values).max())
    for tile, shades in zip(column.tiles, pictures, strict=True):
        shading.paint_pixels(painter, tile, shades)


def _paint_captions(painter: QPainter, frame: Frame, geometry: Geometry, column: LayerColumn) -> None:
    line, drop = geometry.font_size * theme.scale + 3, 3 * (geometry.font_size > 10)
    for neuron, tile in zip(column.shown, column.tiles, strict=True):
        node = Node(column.layer, neuron)
        if column.layer == INPUTS:
            room = QRectF(0, tile.top(), tile.left() - 6, tile.height())
            name = painter.fontMetrics().elidedText(
                frame.now.symbol(node), Qt.TextElideMode.ElideMiddle, int(room.width())
            )
            painter.setPen(QColor(theme.colors.ink))
            painter.drawText(room, int(RIGHT) | int(Qt.TextFlag.TextDontClip), name)
        elif frame.now.by_class and frame.now.is_output(node):
            room = QRectF(tile.right() + 6, tile.top(), geometry.area.right() - tile.right() - 6, tile.height())
            name = painter.fontMetrics().elidedText(
                frame.data.table.classes[neuron], Qt.TextElideMode.ElideRight, int(room.width())
            )
            painter.setPen(QColor(theme.colors.ink))
            painter.drawText(room, LEFT, name)
        value, *below = _captions(frame, geometry, node)
        if geometry.roomy:
            places = [
                (tile.top() - line - 3, value),
                *((tile.bottom() + drop + i * line, each) for i, each in enumerate(below)),
            ]
        else:  # room for one line, which is the latest news of the neuron
            news = (
                below[1:] or [value] if frame.view.cursor and not frame.view.cursor.updated and value[0] else below[:1]
            )
            places = [(tile.bottom() + drop, each) for each in news]
        for y, (text, color) in places:
            if frame.view.cursor and not geometry.roomy:  # these are to be read, even where edges cross them
                width = painter.fontMetrics().horizontalAdvance(text)
                painter.fillRect(
                    QRectF(tile.center().x() - width / 2, y + 1, width, line - 2), theme.tint(theme.colors.card, 0.85)
                )
            painter.setPen(QColor(color))
            painter.drawText(QRectF(tile.left(), y, tile.width(), line), UNCLIPPED, text)
    painter.setPen(QColor(theme.colors.muted))
    if column.pager:
        place = _("{first}–{last} of {count}").format(
            first=column.shown.start + 1, last=column.shown.stop, count=column.neurons
        )
        painter.drawText(column.pager, UNCLIPPED, f"▲      ▼\n{place}")


def _captions(frame: Frame, geometry: Geometry, node: Node) -> list[tuple[str, str]]:
    """A neuron's value, its bias and its δ, as far as they are known, each with its colour."""
    colors, cursor, decimals = theme.colors, frame.view.cursor, _decimals(frame, geometry)
    wanted = geometry.roomy or cursor is not None
    if node.layer == INPUTS:
        return [(format_brief(frame.value(node), 4) if wanted else "", colors.ink)]
    known = wanted and (cursor is None or cursor.has_done(Stage("forward", node.layer)))
    name = f"{frame.now.symbol(node)} = " * (geometry.font_size > 10)
    bias = float(frame.matrices[node.layer][node.neuron, -1])
    captions = [
        (name + frame.number(frame.value(node)) if known else "", colors.ink),
        (
            f"T {format_fixed(-bias, decimals)}" if frame.view.threshold else f"b {format_fixed(bias, decimals)}",
            colors.muted,
        ),
    ]
    if cursor and cursor.has_done(Stage("backward", node.layer)):
        delta = frame.probed.layers[node.layer].delta[node.neuron, frame.column]
        captions.append((f"δ {frame.conceal(delta, format_fine(delta, decimals))}", colors.gradient))
    elif cursor and frame.now.is_output(node) and cursor.stage.kind == "error":
        error = frame.value(node) - cursor.batch.targets[node.neuron, frame.column]
        captions.append((f"e {format_fine(error, decimals)}", colors.gradient))
    return captions


def _paint_weight(painter: QPainter, frame: Frame, edge: Edge, box: QRectF, decimals: int) -> None:
    colors, weight = theme.colors, float(frame.network.params[edge.param])
    chosen = (edge.node, edge.source) == (frame.view.selected, frame.view.source)
    text = format_fixed(weight, decimals) if abs(weight) < 100 else format_brief(weight, 3)
    painter.setPen(theme.pen(colors.ink if chosen else colors.line))
    painter.setBrush(QColor(colors.card))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(colors.of_text(weight)))
    painter.drawText(box, UNCLIPPED, text if np.isnan(frame.now.cut[edge.param]) else _("cut"))
