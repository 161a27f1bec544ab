"""The marks on the weights and the biases that are frozen."""

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from neuralplay.experiment.state import Node
from neuralplay.gui.panels.diagram.captions import bias_box
from neuralplay.gui.panels.diagram.geometry import Geometry
from neuralplay.gui.panels.diagram.labels import WeightLabel
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.snowflake import paint_snowflake

SIZE = 12  # of a snowflake, in pixels
MOST_SNOWFLAKES = 16  # more would hide the edges, which then get a short bar each
ALONG = 0.68  # the place of a mark, from 0 at an edge's start to 1 at its end


def paint_marks(painter: QPainter, frame: Frame, geometry: Geometry, labels: list[WeightLabel]) -> None:
    if frame.now.frozen.any():
        _mark_weights(painter, frame, geometry, labels)
        _mark_biases(painter, frame, geometry)


def _mark_weights(painter: QPainter, frame: Frame, geometry: Geometry, labels: list[WeightLabel]) -> None:
    """On the corner of a weight's label or, if it has none, on its edge."""
    size = geometry.spacing.px(SIZE)
    frozen_edges = [edge for edge in geometry.edges if frame.now.frozen[edge.param]]
    boxes = {label.edge.param: label.box for label in labels}
    bars = []
    for edge in frozen_edges:
        place = edge.line.pointAt(ALONG)
        if edge.param in boxes:
            paint_snowflake(painter, boxes[edge.param].topRight() + QPointF(size / 4, size / 4), size)
        elif any(box.contains(place) for box in boxes.values()):
            continue
        elif len(frozen_edges) <= MOST_SNOWFLAKES:
            paint_snowflake(painter, place, size)
        else:
            normal = edge.line.normalVector().unitVector()
            half_bar = (normal.p2() - normal.p1()) * 4
            bars.append(QLineF(place - half_bar, place + half_bar))
    painter.setPen(theme.pen(theme.colors.ink))
    painter.drawLines(bars)


def _mark_biases(painter: QPainter, frame: Frame, geometry: Geometry) -> None:
    """After a bias's label or, if it has none, on the corner of its neuron."""
    spacing = geometry.spacing
    size = spacing.px(SIZE)
    for column, frozen in zip(geometry.columns[1:], frame.network.split(frame.now.frozen), strict=True):
        for neuron, tile in column.shown_tiles():
            if not frozen[neuron, -1]:
                continue
            if box := bias_box(frame, spacing, column, Node(column.layer, neuron)):
                paint_snowflake(painter, QPointF(box.right() + size / 2 + 1, box.center().y()), size)
            else:
                paint_snowflake(painter, tile.bottomRight() - QPointF(0, size / 3), size)
