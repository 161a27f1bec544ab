"""The two pictures of a comparison: a grid of small decision surfaces, and the loss curves."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from neuralplay.core.arrays import Array, Indices
from neuralplay.gui.compare.report import Report, Tile
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.items import Band, Curve
from neuralplay.gui.plotting.legend import Entry, Legend
from neuralplay.gui.plotting.log_scale import LogScale
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import LEFT, RIGHT
from neuralplay.text.numbers import format_percent
from neuralplay.text.translation import _

NAMES_WIDTH = 1.4  # of the column of the variants' names, in tiles
TILE_GAP = 4  # pixels
HIGHEST_LOSS = 1e6  # a run that blows up leaves the picture here, and does not flatten the others
MOST_NAMED = 10  # variants in the legend
LEGEND_SHARE = 0.3  # of the plot's width, at the most


def color_of(variant: int) -> str:
    """The classes' colours, but with blue before orange."""
    if variant == 0:
        return theme.colors.positive
    if variant == 1:
        return theme.colors.negative
    return theme.colors.of_class(variant)


class Surfaces(Plot):
    """A row for each variant, with a tile for each of its first runs. On the axes, a tile is 1 by 1."""

    def __init__(self, opened: Callable[[int, int], None]) -> None:
        """`opened` is told the variant and the run of a tile that is clicked."""
        super().__init__(
            _("The first runs of each variant"), _("Click a run to open it in the playground."), axes=False
        )
        self._tiles = Drawing(self)
        self._rows = 0
        self._columns = 0
        self._opened = opened
        self.on_click(self._open)

    def show_report(self, report: Report) -> None:
        self._rows = len(report.tiles)
        self._columns = len(report.tiles[0])
        self.show_range((-NAMES_WIDTH, self._columns), (-self._rows, 0))
        self.setMinimumHeight(theme.px(34) * self._rows)
        self._tiles.draw(partial(_paint_tiles, report))

    def _open(self, x: float, y: float) -> None:
        down = -y
        if 0 <= down < self._rows and 0 <= x < self._columns:
            self._opened(int(down), int(x))


class VariantCurve:
    """The median loss of one variant's runs, in a band from the lower quartile to the upper."""

    def __init__(self, plot: Plot, color: str) -> None:
        self._band = Band(plot, theme.tint(color, 0.16))
        self._median = Curve(plot, color, 2)

    def show(self, epochs: Indices, quartiles: Array) -> None:
        """`quartiles` is (3, epochs), with NaN at the epochs that the runs have not reached."""
        lower, median, upper = quartiles
        known = np.isfinite(median)
        self._band.show_between(epochs[known], lower[known], upper[known])
        self._band.show()
        self._median.show_line(epochs[known], median[known])

    def hide(self) -> None:
        self._band.hide()
        self._median.hide()


class Curves(Plot):
    """The loss of each variant against the epoch, on a log scale."""

    def __init__(self) -> None:
        super().__init__(
            _("Median loss against epoch"), _("The line is the median run. Half of the runs lie within its band.")
        )
        self.left.describe(_("loss"))
        self.bottom.describe(_("epoch"))
        self.bottom.whole_numbers = True
        self.add_grid()
        self._variants: list[VariantCurve] = []
        self._legend = Legend(self, right=0, top=theme.px(8), spacing=theme.px(1), beside=True)

    def show_report(self, report: Report, part: int) -> None:
        """`part` is 0 for the training loss, and 1 for the test loss."""
        losses = np.array([spread[part] for spread in report.spreads])  # (variants, 3, epochs)
        scale = LogScale.holding(losses.clip(max=HIGHEST_LOSS))
        exponents = scale.heights(losses)
        self.left.show_log_scale(scale)
        last_epoch = float(report.sampled_epochs[-1])
        self.show_range((0, last_epoch), scale.span)

        for index, quartiles in enumerate(exponents):
            if index == len(self._variants):
                self._variants.append(VariantCurve(self, color_of(index)))
            self._variants[index].show(report.sampled_epochs, quartiles)
        for unused in self._variants[len(exponents) :]:
            unused.hide()
        names = report.names[:MOST_NAMED]
        entries = [Entry(name, color_of(index)) for index, name in enumerate(names) if name]
        self._legend.show_entries(entries, room=LEGEND_SHARE * self.width())


def _paint_tiles(report: Report, canvas: Canvas) -> None:
    for row, (name, tiles) in enumerate(zip(report.names, report.tiles, strict=True)):
        beside_row = canvas.point(-0.08, -row - 0.5)
        canvas.text(beside_row, name.replace(", ", "\n"), color_of(row), RIGHT)
        for column, tile in enumerate(tiles):
            cell = canvas.rect(column, -row, column + 1, -row - 1)
            side = min(cell.width(), cell.height()) - TILE_GAP
            box = QRectF(0, 0, side, side)
            box.moveCenter(cell.center())
            _paint_tile(canvas, box, tile)


def _paint_tile(canvas: Canvas, box: QRectF, tile: Tile) -> None:
    colors = theme.colors
    canvas.painter.fillRect(box, theme.tint(colors.well, 1))
    if tile.pixels is not None:
        canvas.painter.drawImage(box, shading.image(tile.pixels))
    elif tile.curve is not None:
        _paint_tile_curve(canvas, box, tile.curve)
    elif tile.symbol == "✗":
        fits_word = box.width() > theme.px(48)
        canvas.text(box.center(), _("diverged") if fits_word else tile.symbol, colors.bad)
    elif np.isfinite(tile.accuracy):
        canvas.text(box.center(), format_percent(tile.accuracy), colors.ink)
    if tile.symbol == "✓":
        canvas.text(box.topLeft() + QPointF(2, 7), tile.symbol, colors.ink, LEFT)


def _paint_tile_curve(canvas: Canvas, box: QRectF, curve: Array) -> None:
    """Heights from −1 to 1 fill most of the tile, and none leaves it."""
    heights = np.nan_to_num(curve).clip(-1.2, 1.2)
    xs = np.linspace(box.left(), box.right(), len(curve))
    ys = box.center().y() - 0.4 * box.height() * heights
    points = [QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
    canvas.painter.setPen(theme.pen(theme.colors.ink))
    canvas.painter.drawPolyline(QPolygonF(points))
