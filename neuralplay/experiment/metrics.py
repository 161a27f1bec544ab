"""How well a network does: its scores at one time, and the curve of them over the epochs."""

from typing import NamedTuple

# A curve is an array of (epochs, 5), with these columns.
EPOCH, TRAIN_LOSS, TEST_LOSS, TRAIN_ACCURACY, TEST_ACCURACY = range(5)
CURVE_COLUMNS = 5
SCORE_COLUMNS = slice(TRAIN_LOSS, None)  # in the order of Scores
LOSS_COLUMNS = slice(TRAIN_LOSS, TEST_LOSS + 1)


class Scores(NamedTuple):
    """NaN stands for a figure that does not exist, such as the accuracy of a regression."""

    train_loss: float
    test_loss: float
    train_accuracy: float
    test_accuracy: float
