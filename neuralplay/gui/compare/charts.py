"""The two pictures of a comparison: a grid of small decision surfaces, and the loss curves."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPolygonF

from neuralplay.analysis.comparison.ensemble import SPLITS
from neuralplay.core.arrays import Array, Indices
from neuralplay.data.splitting import SplitName
from neuralplay.gui.compare.report import Report, RunIndex, Tile
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.canvas import FONT_SIZE, Canvas
from neuralplay.gui.plotting.items import Band, Curve
from neuralplay.gui.plotting.legend import Legend, LegendEntry
from neuralplay.gui.plotting.log_scale import LogScale
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import LEFT, RIGHT
from neuralplay.text.numbers import format_percent
from neuralplay.text.translation import _

NAMES_SHARES = (0.1, 0.4)  # of the width, the least and the most that the column of names takes
NAME_GAP = 5  # pixels
TILE_GAP = 4  # pixels
HIGHEST_LOSS = 1e6  # a run that blows up leaves the picture here, and does not flatten the others
LEGEND_SHARE = 0.3  # of the plot's width, at the most


def color_of(place: int) -> str:
    """Of a group, by its place in the charts: the classes' colours, but with blue before orange."""
    if place == 0:
        return theme.colors.positive
    if place == 1:
        return theme.colors.negative
    return theme.colors.of_class(place)


class Surfaces(Plot):
    """A row for each charted group, with a tile for each of its first runs. On the axes, a tile is 1 by 1."""

    def __init__(self, opened: Callable[[RunIndex], None]) -> None:
        """`opened` is told the run of a tile that is clicked."""
        super().__init__(
            _("The first runs of each variant"), _("Click a run to open it in the playground."), axes=False
        )
        self._drawing = Drawing(self)
        self._tiles: list[list[Tile]] = []
        self._opened = opened
        self.on_click(self._open)

    def show_report(self, report: Report) -> None:
        self._tiles = report.tiles
        rows = len(report.tiles)
        columns = len(report.tiles[0])
        metrics = QFontMetrics(theme.font(FONT_SIZE))
        longest = max(metrics.horizontalAdvance(group.name) for group in report.charted)
        share = float(np.clip((longest + 3 * NAME_GAP) / self.width(), *NAMES_SHARES))
        self.show_range((-columns * share / (1 - share), columns), (-rows, 0))
        self.setMinimumHeight(theme.px(26) * rows)
        self._drawing.draw(partial(_paint_tiles, report, share))

    def forget_runs(self) -> None:
        """The tiles stay in sight until the next report is shown, but a click on one opens nothing."""
        self._tiles = []

    def _open(self, x: float, y: float) -> None:
        down = -y
        if 0 <= down < len(self._tiles) and 0 <= x < len(self._tiles[0]):
            self._opened(self._tiles[int(down)][int(x)].run)


class GroupCurve:
    """The median loss of one group's runs, in a band from the lower quartile to the upper."""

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
    """The loss of each charted group against the epoch, on a log scale."""

    def __init__(self) -> None:
        super().__init__(
            _("Median loss against epoch"), _("The line is the median run. Half of the runs lie within its band.")
        )
        self.left.describe(_("loss"))
        self.bottom.describe(_("epoch"))
        self.bottom.whole_numbers = True
        self.add_grid()
        self._groups: list[GroupCurve] = []
        self._legend = Legend(self, right=0, top=theme.px(8), spacing=theme.px(1), beside=True)

    def show_report(self, report: Report, split: SplitName) -> None:
        losses = np.array(report.quartiles)[:, :, SPLITS.index(split)]  # (groups, 3, epochs)
        scale = LogScale.holding(losses.clip(max=HIGHEST_LOSS))
        exponents = scale.heights(losses)
        self.left.show_log_scale(scale)
        last_epoch = float(report.sampled_epochs[-1])
        self.show_range((0, last_epoch), scale.span)

        for index, quartiles in enumerate(exponents):
            if index == len(self._groups):
                self._groups.append(GroupCurve(self, color_of(index)))
            self._groups[index].show(report.sampled_epochs, quartiles)
        for unused in self._groups[len(exponents) :]:
            unused.hide()
        names = [group.name for group in report.charted]
        entries = [LegendEntry(name, color_of(index)) for index, name in enumerate(names) if name]
        self._legend.show_entries(entries, room=LEGEND_SHARE * self.width())


def _paint_tiles(report: Report, names_share: float, canvas: Canvas) -> None:
    metrics = QFontMetrics(theme.font(FONT_SIZE))
    tiles_width = canvas.rect(0, 0, len(report.tiles[0]), 1).width()
    room = int(tiles_width * names_share / (1 - names_share)) - NAME_GAP
    for row, (group, tiles) in enumerate(zip(report.charted, report.tiles, strict=True)):
        beside_row = canvas.point(0, -row - 0.5) - QPointF(NAME_GAP, 0)
        name = metrics.elidedText(group.name, Qt.TextElideMode.ElideMiddle, room)
        canvas.text(beside_row, name, color_of(row), RIGHT)
        for column, tile in enumerate(tiles):
            cell = canvas.rect(column, -row, column + 1, -row - 1)
            side = min(cell.width(), cell.height()) - TILE_GAP
            box = QRectF(0, 0, side, side)
            box.moveCenter(cell.center())
            _paint_tile(canvas, box, tile)


def _paint_tile(canvas: Canvas, box: QRectF, tile: Tile) -> None:
    colors = theme.colors
    canvas.painter.fillRect(box, theme.tint(colors.well, 1))
    if tile.picture.pixels is not None:
        canvas.painter.drawImage(box, shading.image(tile.picture.pixels))
    elif tile.picture.curve is not None:
        _paint_tile_curve(canvas, box, tile.picture.curve)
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
