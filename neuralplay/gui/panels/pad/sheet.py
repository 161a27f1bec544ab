"""What lies on the pad: a picture, where it came from, and how far it has been shifted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.data.dataset import Dataset
from neuralplay.data.shifts import centred, offset_of, shifted
from neuralplay.gui.plotting import ink

Stroke = tuple[tuple[float, float], ...]  # points on the pad, from (0, 0) at the bottom left to (1, 1)
TELLING_PIXELS = 4  # enough to leave few rows of a table that a picture could be


@dataclass(frozen=True, eq=False)
class InkSheet:
    style: ink.InkStyle
    picture: Array  # as a row of the table, before any shift
    strokes: tuple[Stroke, ...] = ()  # if it was drawn
    row: int | None = None  # if it is one of the data's
    file_name: str = ""  # if it was read from a file
    right: int = 0  # the shift, in pixels
    down: int = 0

    @cached_property
    def probe(self) -> tuple[float, ...]:
        """What the network is given."""
        channels = self.picture.reshape(-1, self.style.side, self.style.side)
        return tuple(shifted(channels, self.right, self.down).ravel().tolist())

    @cached_property
    def is_blank(self) -> bool:
        return np.array_equal(self.picture, self.style.blank)

    def with_point(self, x: float, y: float, starts_stroke: bool) -> Self:
        """A first stroke takes the place of the picture that was there."""
        point = (min(max(x, 0), 1), min(max(y, 0), 1))
        if starts_stroke or not self.strokes:
            strokes = (*self.strokes, (point,))
        else:
            strokes = (*self.strokes[:-1], (*self.strokes[-1], point))
        return self._drawn(strokes)

    def without_last_stroke(self) -> Self:
        return self._drawn(self.strokes[:-1])

    def _drawn(self, strokes: tuple[Stroke, ...]) -> Self:
        if not strokes:
            return type(self)(self.style, self.style.blank)
        flipped = [np.multiply(stroke, (1, -1)) for stroke in strokes]  # a picture's y runs downward
        return type(self)(self.style, ink.rasterised(flipped, self.style), strokes)

    def moved(self, right: int, down: int) -> Self:
        """By so much more, up to half of its side. What has left the picture comes back when it is moved back."""
        most = self.style.side // 2
        right = min(max(self.right + right, -most), most)
        down = min(max(self.down + down, -most), most)
        return replace(self, right=right, down=down)


NO_SHEET = InkSheet(ink.InkStyle(side=1, channels=1, width=1, height=1, thickness=1), np.zeros(1))


def sheet_of(picture: Array, data: Dataset, style: ink.InkStyle) -> InkSheet:
    """For a picture that did not come from the pad. It may be one of the data's, perhaps shifted from the middle."""
    row = row_of(picture, data)
    if row is not None:
        return InkSheet(style, picture, row=row)
    channels = picture.reshape(data.input_shape)
    in_middle = centred(channels).ravel()
    right, down = offset_of(channels)
    moved = InkSheet(style, in_middle, row=row_of(in_middle, data), right=right, down=down)
    if moved.row is not None and np.array_equal(moved.probe, picture):
        return moved
    return InkSheet(style, picture)


def row_of(picture: Array, data: Dataset) -> int | None:
    """The row of the table that has this picture. Tables are long, so a few pixels are compared first."""
    rows = np.arange(len(data.values))
    for pixel in picture.argsort()[-TELLING_PIXELS:]:
        rows = rows[data.values[rows, pixel] == picture[pixel]]
    return next((row for row in rows.tolist() if np.array_equal(data.values[row], picture)), None)


def row_after(row: int | None, data: Dataset) -> int:
    """The next test row or, if there are none, the next training row."""
    rows = data.split.test if len(data.split.test) > 0 else data.split.train
    if row is None or row not in rows:
        return int(rows[0])
    place = np.searchsorted(rows, row) + 1
    return int(rows[place % len(rows)])
