"""How a row of data is drawn. Classes differ in shape as well as in colour."""

from functools import cache

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from neuralplay.core.arrays import Array, Indices
from neuralplay.data.dataset import Dataset
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.style import theme

SHAPES = ["o", "t1", "s", "d", "t", "p", "star", "+", "h", "x", "t2"]
MOST = 1500  # points to draw


def radius(count: int) -> float:
    return theme.scale * (9 if count <= 8 else 5 if count <= 60 else 3.4)


def paint_marker(painter: QPainter, at: QPointF, size: float, kind: int, fill: QColor, outline: str) -> None:
    painter.setPen(theme.pen(outline))
    painter.setBrush(fill)
    painter.drawPath(_path(kind % len(SHAPES), size).translated(at))


def paint_rows(canvas: Canvas, data: Dataset, rows: Indices, places: Array, held_out: bool = False) -> None:
    table, colors = data.table, theme.colors
    targets, size = table.targets[rows, 0], radius(len(data.train.rows))
    if table.is_regression:
        lowest, highest = table.target_ranges
        low, high = lowest[0], highest[0]
        shades = np.ones(len(rows)) if len(table.columns) == 1 else (2 * targets - low - high) / (high - low or 1)
        kinds, fills = [0] * len(rows), map(QColor, shading.signed(shades).tolist())
    else:
        kinds = (targets if table.classes else targets > 0).astype(int).tolist()
        fills = map(QColor, map(colors.of_class, kinds))
    xs, ys = canvas.pixels(places[:, 0], places[:, 1])
    for x, y, kind, fill in zip(xs.tolist(), ys.tolist(), kinds, fills, strict=True):
        paint_marker(canvas.painter, QPointF(x, y), size, kind, fill, colors.ink if held_out else colors.card)


@cache
def _path(kind: int, size: float) -> QPainterPath:
    width = size * (2 if SHAPES[kind] == "o" else 1.8 if SHAPES[kind] == "s" else 2.3)
    path: QPainterPath = QTransform.fromScale(width, width).map(Symbols[SHAPES[kind]])
    return path
