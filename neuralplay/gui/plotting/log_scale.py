"""A logarithmic scale for losses, which has a place for 0."""

from math import ceil, floor
from typing import NamedTuple, Self

import numpy as np

from neuralplay.core.arrays import Array, Span

SMALLEST = 1e-12  # a loss below this counts as 0
LARGEST = 1e300  # the top of the axis must be a finite number
ROOM_UNDER_ZERO = 0.04  # as a share of the axis, so that a line at 0 is not on the plot's edge


class LogScale(NamedTuple):
    """A loss is drawn at its logarithm. 0 has none, so it gets a level of its own, under all the others."""

    span: Span  # of the exponents
    zero_level: int | None  # None if no loss is 0

    @classmethod
    def holding(cls, losses: Array) -> Self:
        known = losses[np.isfinite(losses)]
        positive = known[known >= SMALLEST].clip(max=LARGEST)
        if len(positive) == 0:
            positive = np.array([0.5])  # so that the axis runs from 0.1 to 1
        bottom = floor(np.log10(positive.min()) - 0.05)
        top = ceil(np.log10(positive.max()) + 0.01)
        if (known >= SMALLEST).all():
            return cls((bottom, top), None)
        zero_level = bottom - ceil((top - bottom) / 6)
        return cls((zero_level - ROOM_UNDER_ZERO * (top - zero_level), top), zero_level)

    def heights(self, losses: Array) -> Array:
        """Where on the axis each loss is drawn. NaN stays NaN."""
        exponents: Array = np.log10(losses.clip(SMALLEST, LARGEST))
        if self.zero_level is not None:
            exponents[losses < SMALLEST] = self.zero_level
        return exponents
