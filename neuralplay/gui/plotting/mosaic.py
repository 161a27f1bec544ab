"""Several channels as one picture."""

from functools import lru_cache
from math import ceil

import numpy as np

from neuralplay.core.arrays import Indices, Shape

GAP = -1  # in place of a cell's index, between two channels


@lru_cache(maxsize=16)
def mosaic_of(shape: Shape, across: int, down: int | None = None) -> Indices:
    """For each row and column of the whole, the index of the cell there. The channels lie in reading order.

    `shape` is (channels, height, width). Without `down`, there are as many lines of channels as it takes.
    """
    channels, height, width = shape
    down = down or ceil(channels / across)
    mosaic = np.full((down * (height + 1) - 1, across * (width + 1) - 1), GAP)
    for channel, indices in enumerate(np.arange(channels * height * width).reshape(shape)):
        row, column = divmod(channel, across)
        top = row * (height + 1)
        left = column * (width + 1)
        mosaic[top : top + height, left : left + width] = indices
    return mosaic
