"""How large the diagram's tiles and text are, and how far apart, for the space that it has."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from neuralplay.gui.style import theme

# A slot is the room in a column for one tile and its captions. Lengths are in pixels, at the normal text size.
FEWEST_SLOTS = 3
WANTED_SLOTS = 10  # a layer this small is shown whole, even if its slots must be squeezed
MOST_SLOTS = 16
SLOT_HEIGHT = 30  # the least that is wanted
SQUEEZED_SLOT_HEIGHT = 12
SMALLEST_TILE = 6.0
LARGEST_TILE = 96
LARGEST_ZOOM = 1.8


class Density(NamedTuple):
    """How much room there is for each neuron's captions."""

    font_size: float
    caption_height: int  # of all its lines together


ROOMY = Density(font_size=13, caption_height=54)  # a line above the tile, and two below
MEDIUM = Density(font_size=11, caption_height=21)  # one line below
TIGHT = Density(font_size=10, caption_height=16)  # one small line below
BARE = Density(font_size=10, caption_height=3)  # none, in the tallest column


class Spacing:
    """The measurements that all of the columns share."""

    def __init__(self, sizes: list[int], area: QRectF, label_width: float, is_stepping: bool) -> None:
        """`sizes` counts the tiles of the inputs, and then of each layer."""
        self.area = area
        self.xs = column_centres(len(sizes), area.width(), label_width)
        self.gap = self.xs[1] - self.xs[0]  # from one column to the next
        self.most_slots = _most_slots(area.height())
        self.pitch = area.height() / min(max(sizes), self.most_slots)  # from slot to slot, in the tallest column

        density = _density(self.pitch, self.gap, is_stepping)
        self.is_roomy = density is ROOMY
        self.is_tight = density in (TIGHT, BARE)
        self.zoom = _zoom(self.pitch, self.gap, density)
        self.font_size = density.font_size * self.zoom
        self.metrics = QFontMetricsF(theme.font(self.font_size))
        self.line_height = self.font_size * theme.scale + 3

        free_height = self.pitch - self.px(density.caption_height)
        widest = self.gap * (0.5 if density is BARE else 0.34)
        self.input_tile_size = max(SMALLEST_TILE, min(free_height, widest, self.px(LARGEST_TILE)))
        self.neuron_tile_size = self.input_tile_size
        if sizes[1:] == [1]:  # a network's only neuron is drawn large
            large = min(area.height() - self.px(80), self.gap * 0.5, 1.9 * (area.right() - self.xs[-1]))
            self.neuron_tile_size = max(self.input_tile_size, large)

    def px(self, size: float) -> int:
        """A length in pixels, which grows with the text and with the diagram."""
        return theme.px(size * self.zoom)

    def decimals(self, wanted: int) -> int:
        """How many decimals there is room for."""
        return wanted if self.is_roomy else 2


def column_centres(count: int, width: float, label_width: float) -> list[float]:
    """The x of each column. The inputs need room on their left for their names."""
    right_margin = max(theme.px(28), min(width / count / 2, max(theme.px(170), width / 5)))
    room_for_names = label_width + min(theme.px(50), width / count / 3)
    left_margin = max(right_margin * 0.9, room_for_names)
    span = width - right_margin - left_margin
    return [left_margin + span * index / (count - 1) for index in range(count)]


def _most_slots(height: float) -> int:
    comfortable = min(MOST_SLOTS, int(height / theme.px(SLOT_HEIGHT)))
    squeezed = min(WANTED_SLOTS, int(height / theme.px(SQUEEZED_SLOT_HEIGHT)))
    return max(FEWEST_SLOTS, comfortable, squeezed)


def _density(pitch: float, gap: float, is_stepping: bool) -> Density:
    """The captions go before the tiles get too small. In a step-through the numbers matter more, and stay longer."""
    if pitch >= theme.px(84) and gap >= theme.px(130):
        return ROOMY
    if pitch > theme.px(52) and gap >= theme.px(80):
        return MEDIUM
    if pitch >= theme.px(28 if is_stepping else 42):
        return TIGHT
    return BARE


def _zoom(pitch: float, gap: float, density: Density) -> float:
    """By how much the text and the tiles grow, in a large panel."""
    if density is ROOMY:
        room = min(pitch / theme.px(150), gap / theme.px(170))
    else:
        room = min(pitch / theme.px(60), gap / theme.px(170))
    return min(max(room, 1), LARGEST_ZOOM)
