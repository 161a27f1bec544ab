"""How well a network does: its scores at one time, and the curve of them over the epochs."""

from math import frexp, isnan, nan
from typing import NamedTuple, Self

import numpy as np

from neuralplay.core.arrays import Array, Indices, Mask

# A curve is an array with a row for each epoch, and these columns.
CURVE_COLUMNS = 7
EPOCH, TRAIN_LOSS, TEST_LOSS, TRAIN_ACCURACY, TEST_ACCURACY, VALIDATION_LOSS, VALIDATION_ACCURACY = range(CURVE_COLUMNS)
SCORE_COLUMNS = slice(TRAIN_LOSS, None)  # in the order of Scores
LOSS_COLUMNS = [TRAIN_LOSS, TEST_LOSS, VALIDATION_LOSS]  # in the order of the data's splits
ACCURACY_COLUMNS = [TRAIN_ACCURACY, TEST_ACCURACY, VALIDATION_ACCURACY]


class Scores(NamedTuple):
    """NaN stands for a figure that does not exist, such as the accuracy of a regression."""

    train_loss: float = nan
    test_loss: float = nan
    train_accuracy: float = nan
    test_accuracy: float = nan
    validation_loss: float = nan
    validation_accuracy: float = nan

    @classmethod
    def of(cls, values: Array) -> Self:
        """NaN equals only its very self, even in a tuple. With the same one in each gap, equal scores compare equal."""
        return cls(*(nan if isnan(value) else value for value in values.tolist()))


def whole_epochs(curve: Array) -> Array:
    """Without the rows that lie within an epoch."""
    return np.asarray(curve[curve[:, EPOCH] % 1 == 0])


def best_epoch(curve: Array) -> int | None:
    """The first with the lowest validation loss, if there is such a loss."""
    known = curve[np.isfinite(curve[:, VALIDATION_LOSS])]
    if len(known) == 0:
        return None
    return int(known[known[:, VALIDATION_LOSS].argmin(), EPOCH])


def thin_curve(curve: Array, buckets: int, columns: list[int] = LOSS_COLUMNS) -> Array:
    """Of each bucket of epochs, the rows with the lowest and highest scores in `columns`, so that no spike is lost."""
    # A width that is a power of two makes each later bucket a union of earlier ones.
    _fraction, power = frexp(curve[-1, EPOCH] / buckets)
    width = 2.0**power
    begins_bucket = _differs_from_previous((curve[:, EPOCH] / width).astype(np.int64))
    starts = np.flatnonzero(begins_bucket)
    bucket_of_row = begins_bucket.cumsum() - 1  # with the empty buckets not counted
    keep = np.zeros(len(curve), dtype=bool)
    keep[[0, -1]] = True
    for scores in np.nan_to_num(curve[:, columns].T):
        for extreme in np.minimum, np.maximum:
            extreme_of_bucket = extreme.reduceat(scores, starts)
            extreme_rows = np.flatnonzero(scores == extreme_of_bucket[bucket_of_row])
            is_first_in_bucket = _differs_from_previous(bucket_of_row[extreme_rows])  # if several tie
            keep[extreme_rows[is_first_in_bucket]] = True
    return curve[keep]


def _differs_from_previous(rising: Indices) -> Mask:
    """For counts that never fall, where each new one first appears."""
    return np.diff(rising, prepend=-1) > 0
