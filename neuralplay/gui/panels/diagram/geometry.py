"""Where each neuron and edge of a network goes, in a given space."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from neuralplay.core.network import Network
from neuralplay.experiment.state import Node
from neuralplay.gui.style import theme

ALWAYS_SHOWN = 8  # a layer this small is never abridged


class Edge(NamedTuple):
    node: Node  # where it ends
    source: int
    param: int
    line: QLineF


class LayerColumn(NamedTuple):
    layer: int
    neurons: int
    shown: range
    tiles: list[QRectF]
    pitch: float
    pager: QRectF | None  # under an abridged layer


def centres(count: int, width: float, label_width: float) -> list[float]:
    """The x of each column. The inputs need room on their left for their names."""
    margin = max(theme.px(42), min(width / count / 2, theme.px(170)))
    left = max(margin * 0.9, label_width + theme.px(26 if count > 4 else 50))
    return [left + (width - margin - left) * index / (count - 1) for index in range(count)]


class Geometry:
    def __init__(self, network: Network, area: QRectF, label_width: float, firsts: dict[int, int]) -> None:
        """`firsts` has the first neuron to show of each abridged layer."""
        sizes = network.sizes
        self.area, self.xs = area, centres(len(sizes), area.width(), label_width)
        self.gap = self.xs[1] - self.xs[0]
        most = max(ALWAYS_SHOWN, min(16, int(area.height() / theme.px(38))))
        tallest = max(size if size <= most else most for size in sizes)
        pitch = area.height() / tallest
        # With room to spare, each neuron has its value written above it, and not only its bias below.
        self.roomy = pitch >= theme.px(84) and self.gap >= theme.px(130)
        text = theme.px(54 if self.roomy else 21 if pitch > theme.px(52) else 13)
        tile = max(6.0, min(pitch - text, self.gap * 0.34, theme.px(96)))
        self.font_size = 13 if self.roomy else 11 if pitch > theme.px(52) else 9.5
        self.columns = []
        for layer, (x, neurons) in enumerate(zip(self.xs, sizes, strict=True), start=-1):
            alone = len(sizes) == 2 and layer == 0 and neurons == 1
            size = max(tile, min(area.height() - theme.px(80), self.gap * 0.5)) if alone else tile
            self.columns.append(self._column(layer, neurons, most, firsts.get(layer, 0), x, size, pitch))
        self.edges = [
            Edge(Node(after.layer, neuron), source, network.index(after.layer, neuron, source), _join(start, end))
            for before, after in zip(self.columns, self.columns[1:], strict=False)
            for neuron, end in zip(after.shown, after.tiles, strict=True)
            for source, start in zip(before.shown, before.tiles, strict=True)
        ]
        self.params = np.array([edge.param for edge in self.edges])
        self._ends = np.array([edge.line.toTuple() for edge in self.edges]).reshape(-1, 2, 2)

    def tile(self, node: Node) -> QRectF | None:
        column = self.columns[node.layer + 1]
        return column.tiles[node.neuron - column.shown.start] if node.neuron in column.shown else None

    def node_at(self, point: QPointF) -> Node | None:
        for column in self.columns:
            for neuron, tile in zip(column.shown, column.tiles, strict=True):
                if tile.adjusted(-2, -2, 2, 2).contains(point):
                    return Node(column.layer, neuron)
        return None

    def edge_at(self, point: QPointF) -> Edge | None:
        """The nearest edge within reach, however thin it is drawn."""
        offset, along = np.array(point.toTuple()) - self._ends[:, 0], self._ends[:, 1] - self._ends[:, 0]
        share = np.clip((offset * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1), 0, 1)
        distances = np.hypot(*(offset - share[:, None] * along).T)
        return self.edges[int(distances.argmin())] if distances.min() <= theme.px(7) else None

    def column_at(self, point: QPointF) -> LayerColumn:
        return self.columns[int(np.abs(np.subtract(self.xs, point.x())).argmin())]

    def _column(
        self, layer: int, neurons: int, most: int, first: int, x: float, size: float, pitch: float
    ) -> LayerColumn:
        count = neurons if neurons <= most else most - 1
        first, slots = max(0, min(first, neurons - count)), min(neurons, most)
        pitch = min(self.area.height() / slots, max(pitch, 1.8 * size), size + theme.px(84))
        top = self.area.center().y() - pitch * (slots - 1) / 2 - theme.px(7 if self.roomy else 6)
        tiles = [
            QRectF(round(x - size / 2), round(top + i * pitch - size / 2), int(size), int(size)) for i in range(count)
        ]
        pager = QRectF(x - theme.px(40), top + (count - 0.4) * pitch, theme.px(80), pitch) if count < neurons else None
        return LayerColumn(layer, neurons, range(first, first + count), tiles, pitch, pager)


def _join(start: QRectF, end: QRectF) -> QLineF:
    return QLineF(start.right(), start.center().y(), end.left(), end.center().y())
