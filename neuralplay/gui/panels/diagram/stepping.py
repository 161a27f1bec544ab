"""What the step-through adds to the diagram: a veil on what is to come, and the signal on its way."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from neuralplay.experiment.stepper import Stage, StepCursor
from neuralplay.gui.panels.diagram.geometry import Geometry
from neuralplay.gui.style import theme


def paint_progress(painter: QPainter, cursor: StepCursor, geometry: Geometry, flow: float) -> None:
    colors, (kind, layer) = theme.colors, cursor.stage
    color = colors.ink if kind == "forward" else colors.gradient
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(theme.pen(theme.tint(color, 0.3 if kind == "forward" else 0.6), 3))
    for column in geometry.columns[1:]:
        for tile in column.tiles:
            if not cursor.has_done(Stage("forward", column.layer)):
                painter.fillRect(tile, theme.tint(colors.card, 0.8))
            elif column.layer == layer and not cursor.updated and geometry.font_size > 10:
                painter.drawRoundedRect(tile.adjusted(-2, -2, 2, 2), 5, 5)
    if flow >= 1:
        return
    if cursor.updated:
        changed = (cursor.batch.new != cursor.batch.before.network.params)[geometry.params].tolist()
        painter.setPen(theme.pen(theme.tint(color, 0.5 * (1 - flow)), 5 if len(changed) < 100 else 1))
        painter.drawLines([edge.line for edge, moved in zip(geometry.edges, changed, strict=True) if moved])
    elif kind != "error":
        # Values flow in from the layer before. Blame flows back from the layer after.
        edges = [edge for edge in geometry.edges if edge.node.layer == layer + (kind == "backward")]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(color))
        radius = theme.px(4.5 if len(edges) <= 16 else 2)
        for edge in edges:
            painter.drawEllipse(edge.line.pointAt(flow if kind == "forward" else 1 - flow), radius, radius)
