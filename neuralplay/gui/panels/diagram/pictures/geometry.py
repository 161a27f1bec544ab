"""Where each column goes in a given space, and what lies under a point."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from neuralplay.core.network import Network
from neuralplay.experiment.state import INPUTS, Node
from neuralplay.gui.panels.diagram.pictures.columns import TileColumn
from neuralplay.gui.panels.diagram.pictures.fitting import Fit, best_within, ladder
from neuralplay.gui.panels.diagram.pictures.forms import Room, TileRole, input_forms
from neuralplay.gui.panels.diagram.pictures.kinds import LAYER_DRAWINGS
from neuralplay.gui.style import theme

# In pixels, at the normal text size.
COLUMN_GAP = 26  # it holds an arrow, and above that the button that inserts a layer
CROWDED_GAP = 14
MARGIN = 5  # for the outlines
LINE_HEIGHT = 17  # of a caption or a pager
USUAL_HEIGHT = 300  # in a taller diagram, the tiles and the text grow
LARGEST_TEXT_ZOOM = 1.3
MANY_COLUMNS = 8  # so many are crowded


class CellHit(NamedTuple):
    """One cell of one tile."""

    node: Node
    role: TileRole
    row: int
    column: int


def zoom_for(height: float) -> float:
    return max(1, height / USUAL_HEIGHT)


def text_zoom_for(height: float) -> float:
    return min(zoom_for(height / theme.scale), LARGEST_TEXT_ZOOM)


def line_height_for(height: float) -> int:
    return theme.px(LINE_HEIGHT * text_zoom_for(height))


def gap_between(columns: int) -> int:
    return theme.px(COLUMN_GAP if columns < MANY_COLUMNS else CROWDED_GAP)


def width_of_gaps(columns: int) -> int:
    """All of the width that the columns cannot have."""
    return (columns - 1) * gap_between(columns) + 2 * theme.px(MARGIN)


def ladders_of(network: Network, height: float, name_width: float) -> list[list[Fit]]:
    """The fits that the picture and each layer can have, in a diagram of this height."""
    tile_height = _tile_height(height)
    zoom = zoom_for(height)
    pager_height = line_height_for(height)
    room = Room(tile_height / zoom, name_width)
    ladders = [ladder(input_forms(network), 1, tile_height, pager_height, zoom)]
    for index, layer in enumerate(network.layers):
        forms = LAYER_DRAWINGS[type(layer)].forms(network, index, room)
        ladders.append(ladder(forms, layer.neurons, tile_height, pager_height, zoom))
    return ladders


def _tile_height(height: float) -> float:
    """What is left above the captions."""
    return max(1, height - line_height_for(height) - 2 * theme.px(MARGIN))


class PictureGeometry:
    """It depends on the network's shape and not on its weights, so it lasts through training."""

    def __init__(
        self,
        network: Network,
        ladders: list[list[Fit]],
        widths: list[float],
        height: float,
        first_shown: dict[int, int],
    ) -> None:
        self.text_zoom = text_zoom_for(height)
        self.line_height = line_height_for(height)
        self.gap = gap_between(len(ladders))
        self.columns: list[TileColumn] = []
        counts = [1, *network.sizes[1:]]  # the picture is one tile
        left: float = theme.px(MARGIN)
        for layer, (rungs, width, count) in enumerate(zip(ladders, widths, counts, strict=True), start=INPUTS):
            room = QRectF(left, theme.px(MARGIN), width, _tile_height(height))
            fit = best_within(rungs, width)
            self.columns.append(TileColumn(layer, count, fit, room, first_shown.get(layer, 0), self.line_height))
            left += width + self.gap
        self.picture = self.column(INPUTS).tiles["input"]

    def column(self, layer: int) -> TileColumn:
        return self.columns[layer + 1]  # the picture comes first

    def column_at(self, point: QPointF) -> TileColumn:
        """The nearest column."""
        reach = self.gap / 2
        return next((each for each in self.columns if point.x() < each.room.right() + reach), self.columns[-1])

    def tile(self, node: Node) -> QRectF | None:
        """A neuron's first tile. None if it is not on show."""
        first_tiles = next(iter(self.column(node.layer).tiles.values()))
        return first_tiles.boxes.get(node.neuron)

    def caption_box(self, column: TileColumn) -> QRectF:
        margin = theme.px(MARGIN)
        reach = min(margin, self.gap / 2 - margin)  # into the gap on each side
        return QRectF(
            column.room.left() - reach, column.room.bottom() + margin, column.room.width() + 2 * reach, self.line_height
        )

    def hit(self, point: QPointF) -> CellHit | None:
        """The narrow gaps between tiles count as part of them, so that the mouse does not fall in between."""
        column = self.column_at(point)
        reach = column.fit.gap / 2 if column.layer != INPUTS else 0
        for role, tiles in column.tiles.items():
            for neuron, box in tiles.boxes.items():
                if box.adjusted(-reach, -reach, reach, reach).contains(point):
                    return CellHit(Node(column.layer, neuron), role, *tiles.cell_at(neuron, point))
        return None
