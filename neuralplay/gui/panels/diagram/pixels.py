"""Inputs that are pixels, drawn as the one picture that they make up. Each pixel is a tile of it."""

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from neuralplay.core.layout import Layout
from neuralplay.experiment.state import INPUTS
from neuralplay.experiment.weight import Weight
from neuralplay.gui.panels.diagram.parts import Edge, LayerColumn
from neuralplay.gui.panels.diagram.spacing import Spacing
from neuralplay.gui.plotting import shading
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import CENTRE

MARGIN = 4


def place_column(spacing: Spacing, side: int) -> LayerColumn:
    """`side` is the number of pixels along the picture."""
    x = spacing.xs[0]
    room = min(2 * (x - MARGIN), 0.7 * spacing.gap, spacing.area.height() - 3 * spacing.line_height)
    cell = max(1, int(room / side))
    left = round(x - cell * side / 2)
    top = round(spacing.area.center().y() - cell * side / 2)
    tiles = []
    for down in range(side):
        for across in range(side):
            tiles.append(QRectF(left + across * cell, top + down * cell, cell, cell))
    picture = QRectF(left, top, cell * side, cell * side)
    return LayerColumn(INPUTS, len(tiles), range(len(tiles)), tiles, picture=picture)


def place_edges(layout: Layout, pixels: LayerColumn, column: LayerColumn, weight: Weight | None) -> list[Edge]:
    """An edge for every weight would hide the picture, so only the one that is asked for has its own."""
    if weight is None or weight.neuron not in column.shown or weight.source not in pixels.shown:
        return []
    end = column.tiles[weight.neuron - column.shown.start]
    line = QLineF(pixels.tiles[weight.source].center(), QPointF(end.left(), end.center().y()))
    return [Edge(weight.node, weight.source, layout.index(*weight), line)]


def paint(painter: QPainter, frame: Frame, spacing: Spacing, picture: QRectF, column: LayerColumn) -> None:
    """The probed picture, and a plain line to each neuron of the column that reads it."""
    start = QPointF(picture.right(), picture.center().y())
    painter.setPen(theme.pen(theme.colors.faint))
    painter.drawLines([QLineF(start, QPointF(tile.left(), tile.center().y())) for tile in column.tiles])

    side = frame.data.table.heading.picture
    values = frame.probed.inputs[frame.column]
    shades = values / max(1, abs(values).max())
    shading.paint_pixels(painter, picture, shades.reshape(side, side))
    painter.drawRect(picture.adjusted(-0.5, -0.5, 0.5, 0.5))

    caption = QRectF(0, picture.bottom() + 2, 2 * picture.center().x(), spacing.line_height + 2)
    painter.setPen(QColor(theme.colors.muted))
    painter.drawText(caption, CENTRE, f"{side} × {side}")
