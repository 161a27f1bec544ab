"""The two pictures of a comparison: a grid of small decision surfaces, and the loss curves."""

from collections.abc import Callable
from functools import partial
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPolygonF

from neuralplay.gui.compare.report import Report, Tile
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import LEFT, RIGHT
from neuralplay.text.numbers import format_percent
from neuralplay.text.translation import _

NAMES = 1.4  # the width of the variants' names, in tiles


def color_of(variant: int) -> str:
    return theme.colors.of_class(variant ^ 1 if variant < 2 else variant)  # blue first


class Surfaces(Plot):
    def __init__(self, opened: Callable[[int, int], None]) -> None:
        super().__init__(
            _("The first runs of each variant"), _("Click a run to open it in the playground."), axes=False
        )
        self._layer, self._shape, self._opened = Drawing(self), (0, 0), opened
        self.on_click(self._open)

    def show_report(self, report: Report) -> None:
        self._shape = rows, columns = len(report.tiles), len(report.tiles[0])
        self.show_range((-NAMES, columns), (-rows, 0))
        self.setMinimumHeight(theme.px(34) * rows)
        self._layer.draw(partial(_paint_grid, report))

    def _open(self, x: float, y: float) -> None:
        if 0 <= -y < self._shape[0] and 0 <= x < self._shape[1]:
            self._opened(int(-y), int(x))


class Curves(Plot):
    def __init__(self) -> None:
        super().__init__(
            _("Median loss against epoch"), _("The line is the median run. Half of the runs lie within its band.")
        )
        self.left.powers_of_ten = self.bottom.whole_numbers = True
        self.bottom.describe(_("epoch"))
        Drawing(self, cached=True).draw(self.paint_grid)
        self._layer = Drawing(self)

    def show_report(self, report: Report, part: int) -> None:
        heights = np.log10(np.clip([each[part] for each in report.spreads], 1e-6, 1e6))
        known = heights[np.isfinite(heights)]
        span = (floor(known.min() - 0.01), ceil(known.max() + 0.01)) if len(known) else (-1, 0)
        self.show_range((0, float(report.sampled_epochs[-1])), span)
        self._layer.draw(partial(_paint_curves, report, heights))


def _paint_grid(report: Report, canvas: Canvas) -> None:
    for row, (name, tiles) in enumerate(zip(report.names, report.tiles, strict=True)):
        canvas.text(canvas.point(-0.08, -row - 0.5), name.replace(", ", "\n"), color_of(row), RIGHT)
        for column, tile in enumerate(tiles):
            cell = canvas.rect(column, -row, column + 1, -row - 1)
            box = QRectF(0, 0, size := min(cell.width(), cell.height()) - 4, size)
            box.moveCenter(cell.center())
            _paint_tile(canvas, box, tile)


def _paint_tile(canvas: Canvas, box: QRectF, tile: Tile) -> None:
    colors, painter = theme.colors, canvas.painter
    painter.fillRect(box, theme.tint(colors.well, 1))
    if tile.pixels is not None:
        painter.drawImage(box, shading.image(tile.pixels))
    elif tile.curve is not None:
        xs = np.linspace(box.left(), box.right(), len(tile.curve))
        ys = box.center().y() - 0.4 * box.height() * np.nan_to_num(tile.curve).clip(-1.2, 1.2)
        painter.setPen(theme.pen(colors.ink))
        painter.drawPolyline(QPolygonF(list(map(QPointF, xs.tolist(), ys.tolist()))))
    elif tile.symbol == "✗":
        canvas.text(box.center(), _("diverged") if box.width() > theme.px(48) else tile.symbol, colors.bad)
    elif np.isfinite(tile.accuracy):
        canvas.text(box.center(), format_percent(tile.accuracy), colors.ink)
    if tile.symbol == "✓":
        canvas.text(box.topLeft() + QPointF(2, 7), tile.symbol, colors.ink, LEFT)


def _paint_curves(report: Report, heights: np.typing.NDArray[np.float64], canvas: Canvas) -> None:
    for index, (name, (low, median, high)) in enumerate(zip(report.names, heights, strict=True)):
        known, color = np.isfinite(median), color_of(index)
        sampled_epochs = report.sampled_epochs[known]
        xs, ys = canvas.pixels([*sampled_epochs, *sampled_epochs[::-1]], [*low[known], *high[known][::-1]])
        canvas.painter.setPen(Qt.PenStyle.NoPen)
        canvas.painter.setBrush(theme.tint(color, 0.16))
        canvas.painter.drawPolygon(list(map(QPointF, xs.tolist(), ys.tolist())))
        canvas.line(sampled_epochs, median[known], color, 2)
        if name and index < 10:
            canvas.text(canvas.bounds.topRight() + QPointF(-4, theme.px(9 + 14 * index)), f"{name} —", color, RIGHT)
