"""How the diagram looks: edges, then neurons, then the outlines and the weights' labels on top."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from neuralplay.experiment.state import Node
from neuralplay.gui.panels.diagram import stepping
from neuralplay.gui.panels.diagram.captions import CENTRE_UNCLIPPED
from neuralplay.gui.panels.diagram.geometry import Geometry
from neuralplay.gui.panels.diagram.parts import Edge
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.text.numbers import format_brief, format_fixed
from neuralplay.text.translation import _

# A network is tiny if it has no more edges than this, and no more tiles in any column than that.
TINY_EDGES = 8
TINY_TILES = 3
SMALLEST_LABEL_FONT = 10


class WeightLabel(NamedTuple):
    """The box on an edge in which its weight is written."""

    edge: Edge
    box: QRectF


def paint(painter: QPainter, frame: Frame, geometry: Geometry, hovered: Edge | None, flow: float = 1) -> None:
    """`flow` is how far along its edges the present stage's signal is, from 0 to 1."""
    spacing = geometry.spacing
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    for drawing, group in geometry.edge_groups.items():
        drawing.paint_edges(painter, frame, group, hovered)

    painter.setFont(theme.font(spacing.font_size))
    for drawing, column in zip(geometry.drawings, geometry.columns, strict=True):
        drawing.paint_column(painter, frame, spacing, column)
    if frame.view.cursor:
        stepping.paint_progress(painter, frame.view.cursor, geometry, flow)

    painter.setBrush(Qt.BrushStyle.NoBrush)
    if "diagnosis" not in frame.hidden_controls:
        _outline_flagged(painter, geometry, frame.view.flagged)
    if frame.view.hovered:
        _outline(painter, geometry, frame.view.hovered, width=1.5)
    _outline(painter, geometry, frame.view.selected, width=2.5)

    painter.setFont(theme.font(max(spacing.font_size, SMALLEST_LABEL_FONT)))
    decimals = spacing.decimals(frame.view.decimals)
    for label in weight_labels(frame, geometry, hovered):
        _paint_weight_label(painter, frame, label, decimals)


def weight_labels(frame: Frame, geometry: Geometry, hovered: Edge | None) -> list[WeightLabel]:
    """Every weight of a tiny network has a label. Otherwise the selected neuron's do, and the one pointed at."""
    spacing = geometry.spacing
    is_tiny = len(geometry.edges) <= TINY_EDGES and all(len(column.shown) <= TINY_TILES for column in geometry.columns)
    if is_tiny:
        edges = geometry.edges
    else:
        selected = frame.view.selected
        edges = [edge for edge in geometry.edges if edge.node == selected or edge is hovered]

    text_height = spacing.font_size * theme.scale
    decimals = spacing.decimals(frame.view.decimals)
    width = text_height * (2.4 + 0.62 * decimals)  # a digit is about 0.62 times as wide as it is high
    labels = []
    for edge in edges:
        if is_tiny and len(geometry.column(edge.node.layer).shown) > 1:
            along = 0.28  # well short of the middle, where labelled edges cross
        elif spacing.is_tight:
            along = 0.33
        else:
            along = 0.45
        box = QRectF(0, 0, width, text_height + 6)
        box.moveCenter(edge.line.pointAt(along))
        labels.append(WeightLabel(edge, box))
    return labels


def _outline_flagged(painter: QPainter, geometry: Geometry, flagged: tuple[Node, ...]) -> None:
    """A dashed line around each neuron that a diagnosis names."""
    painter.setPen(theme.pen(theme.colors.bad, 1.5, Qt.PenStyle.DashLine))
    for node in flagged:
        if node.layer > geometry.columns[-1].layer:
            continue  # its layer has been removed since the diagnosis
        if tile := geometry.tile(node):
            painter.drawRoundedRect(tile.adjusted(-3, -3, 3, 3), 5, 5)


def _outline(painter: QPainter, geometry: Geometry, node: Node, width: float) -> None:
    if tile := geometry.tile(node):
        painter.setPen(theme.pen(theme.colors.ink, width))
        painter.drawRoundedRect(tile.adjusted(-0.5, -0.5, 0.5, 0.5), 4, 4)


def _paint_weight_label(painter: QPainter, frame: Frame, label: WeightLabel, decimals: int) -> None:
    colors = theme.colors
    edge, box = label
    weight = float(frame.network.params[edge.param])
    if not np.isnan(frame.now.cut[edge.param]):
        text = _("cut")
    elif abs(weight) < 100:
        text = format_fixed(weight, decimals)
    else:
        text = format_brief(weight, 3)
    is_selected = edge.node == frame.view.selected and edge.source == frame.view.source
    painter.setPen(theme.pen(colors.ink if is_selected else colors.line))
    painter.setBrush(QColor(colors.card))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(colors.of_text(weight)))
    painter.drawText(box, CENTRE_UNCLIPPED, text)
