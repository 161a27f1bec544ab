"""How large the diagram's tiles and text are, and how far apart, for the space that it has."""

from typing import NamedTuple

from PySide6.QtCore import QRectF

from neuralplay.gui.style import theme

# A slot is the room in a column for one tile and its captions. Lengths are in pixels, at the normal text size.
FEWEST_SLOTS = 8  # however low the window is, a layer this small is shown whole
MOST_SLOTS = 16
SLOT_HEIGHT = 38  # the least that is wanted
SMALLEST_TILE = 6.0
LARGEST_TILE = 96


class Density(NamedTuple):
    """How much room there is for each neuron's captions."""

    font_size: float
    caption_height: int  # of all its lines together


ROOMY = Density(font_size=13, caption_height=54)  # a line above the tile, and two below
MEDIUM = Density(font_size=11, caption_height=21)  # one line below
TIGHT = Density(font_size=9.5, caption_height=13)  # one small line below


class Spacing:
    """The measurements that all of the columns share. `sizes` counts the inputs, and then each layer's neurons."""

    def __init__(self, sizes: list[int], area: QRectF, label_width: float) -> None:
        self.area = area
        self.xs = column_centres(len(sizes), area.width(), label_width)
        gap = self.xs[1] - self.xs[0]

        fitting_slots = int(area.height() / theme.px(SLOT_HEIGHT))
        self.most_slots = max(FEWEST_SLOTS, min(MOST_SLOTS, fitting_slots))
        self.pitch = area.height() / min(max(sizes), self.most_slots)  # from slot to slot, in the tallest column

        density = _density(self.pitch, gap)
        self.font_size = density.font_size
        self.is_roomy = density is ROOMY
        self.is_tight = density is TIGHT

        free_height = self.pitch - theme.px(density.caption_height)
        self.input_tile_size = max(SMALLEST_TILE, min(free_height, gap * 0.34, theme.px(LARGEST_TILE)))
        self.neuron_tile_size = self.input_tile_size
        if sizes[1:] == [1]:  # a network's only neuron is drawn large
            large = min(area.height() - theme.px(80), gap * 0.5)
            self.neuron_tile_size = max(self.input_tile_size, large)

    def decimals(self, wanted: int) -> int:
        """How many decimals there is room for."""
        return wanted if self.is_roomy else 2


def column_centres(count: int, width: float, label_width: float) -> list[float]:
    """The x of each column. The inputs need room on their left for their names."""
    right_margin = max(theme.px(42), min(width / count / 2, theme.px(170)))
    room_for_names = label_width + theme.px(26 if count > 4 else 50)
    left_margin = max(right_margin * 0.9, room_for_names)
    span = width - right_margin - left_margin
    return [left_margin + span * index / (count - 1) for index in range(count)]


def _density(pitch: float, gap: float) -> Density:
    """`pitch` is from one neuron to the next, and `gap` is from one column to the next."""
    if pitch >= theme.px(84) and gap >= theme.px(130):
        return ROOMY
    if pitch > theme.px(52):
        return MEDIUM
    return TIGHT
