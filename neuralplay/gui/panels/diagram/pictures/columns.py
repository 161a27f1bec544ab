"""A column of the diagram, once it has its place: a grid of neurons, each with its tiles."""

from functools import cached_property
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from neuralplay.core.arrays import Indices
from neuralplay.experiment.cell import Region
from neuralplay.gui.panels.diagram.pictures.fitting import BAR_ROLES, Fit
from neuralplay.gui.panels.diagram.pictures.forms import TileRole
from neuralplay.gui.plotting.shading import Pixels
from neuralplay.gui.plotting.weight_pictures import CLEAR
from neuralplay.gui.style import theme

TALLEST_BAR = 34  # pixels


class Tiles:
    """The tiles that have one role in a column. There is a box for each neuron on show."""

    def __init__(self, cells: int, boxes: dict[int, QRectF]) -> None:
        self.cells = cells  # along a side
        self.boxes = boxes

    def region_box(self, neuron: int, region: Region) -> QRectF:
        """Where some cells of a neuron's tile are."""
        box = self.boxes[neuron]
        size = box.width() / self.cells
        left = box.left() + region.columns.start * size
        top = box.top() + region.rows.start * size
        return QRectF(left, top, len(region.columns) * size, len(region.rows) * size)

    def cell_box(self, neuron: int, row: int, column: int) -> QRectF:
        return self.region_box(neuron, Region(range(row, row + 1), range(column, column + 1)))

    def cell_at(self, neuron: int, point: QPointF) -> tuple[int, int]:
        """The row and the column of the cell that is nearest to a point."""
        box = self.boxes[neuron]
        shares = (point.y() - box.top()) / box.height(), (point.x() - box.left()) / box.width()
        row, column = (min(max(int(share * self.cells), 0), self.cells - 1) for share in shares)
        return row, column


class TileColumn:
    """Its neurons run down one line of the grid, and then down the next."""

    def __init__(self, layer: int, neurons: int, fit: Fit, room: QRectF, first: int, pager_height: float) -> None:
        """If they do not all fit in the `room`, they start from about the `first`, and there is a pager."""
        self.layer = layer
        self.neurons = neurons
        self.fit = fit
        self.room = room
        self.page = fit.rows * fit.across
        self.scroll_step = fit.rows if fit.across > 1 else 1
        furthest = ceil(max(neurons - self.page, 0) / self.scroll_step)
        first = min(max(first // self.scroll_step, 0), furthest) * self.scroll_step
        self.shown = range(first, min(first + self.page, neurons))

        self.pager: QRectF | None = None
        if self.page < neurons:
            self.pager = QRectF(room.left(), room.bottom() - pager_height, room.width(), pager_height)
            room = room.adjusted(0, 0, 0, -pager_height)
        row_gap = min(fit.neuron_gap, int((room.height() - fit.rows * fit.height) / max(fit.rows - 1, 1)))
        height = fit.rows * (fit.height + row_gap) - row_gap
        left = round(room.center().x() - fit.width / 2)
        top = round(room.center().y() - height / 2)
        self.box = QRectF(left, top, fit.width, height)

        self.slots: dict[int, QRectF] = {}  # all of each neuron's tiles together
        for place, neuron in enumerate(self.shown):
            line, row = divmod(place, fit.rows)
            x = left + line * (fit.neuron_width + fit.neuron_gap)
            y = top + row * (fit.height + row_gap)
            self.slots[neuron] = QRectF(x, y, fit.neuron_width, fit.height)
        self.tiles = self._place_tiles()
        self.picture_roles = [role for role in self.tiles if role not in BAR_ROLES]

    def image(self, pictures: list[Pixels]) -> QImage:
        """One image of the whole `box`. For each of the `picture_roles`, there are pictures, (neurons, side, side)."""
        colours = np.concatenate([np.array([CLEAR], np.uint32), *(each.ravel() for each in pictures)])
        pixels = colours.take(self._cell_under_pixel)
        height, width = pixels.shape
        return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()

    @cached_property
    def borders(self) -> list[QRectF]:
        """Just outside each picture. Plain cells have none."""
        framed = [self.tiles[role] for role in self.picture_roles if role != "cell"]
        return [box.adjusted(-0.5, -0.5, 0.5, 0.5) for tiles in framed for box in tiles.boxes.values()]

    @cached_property
    def _cell_under_pixel(self) -> Indices:
        """For each pixel of the box, its cell's number among those of all the pictures, from 1. Between tiles it is 0."""
        numbers = np.zeros((int(self.box.height()), int(self.box.width())), np.intp)
        first = 1
        for role in self.picture_roles:
            tiles = self.tiles[role]
            side = int(tiles.boxes[self.shown.start].width())
            along = ((np.arange(side) + 0.5) * tiles.cells / side).astype(np.intp)
            within_tile = along[:, None] * tiles.cells + along
            for box in tiles.boxes.values():
                top = int(box.top() - self.box.top())
                left = int(box.left() - self.box.left())
                numbers[top : top + side, left : left + side] = first + within_tile
                first += tiles.cells**2
        return numbers

    def _place_tiles(self) -> dict[TileRole, Tiles]:
        fit = self.fit
        tiles = {}
        left = 0
        for part, width in zip(fit.form.parts, fit.tile_widths, strict=True):
            height = min(fit.height, theme.px(TALLEST_BAR)) if part.role in BAR_ROLES else width
            box = QRectF(left, (fit.height - height) // 2, width, height)
            boxes = {neuron: box.translated(slot.topLeft()) for neuron, slot in self.slots.items()}
            tiles[part.role] = Tiles(part.cells, boxes)
            left += width + fit.gap
        return tiles
