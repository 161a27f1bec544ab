"""Which rows train, which choose when to stop, and which test.

A draw is one choice of all that decides it: the seed, the shares, and for a shape the points themselves.
"""

from typing import Literal, NamedTuple

import numpy as np

from neuralplay.core.arrays import Indices
from neuralplay.core.batches import sample_order
from neuralplay.data.settings import DataSettings
from neuralplay.data.table import Table

SplitName = Literal["train", "test", "validation"]
NO_ROWS: Indices = np.empty(0, dtype=np.intp)


class RowSplit(NamedTuple):
    """Rows of the table, each in rising order. A row may be in none of them."""

    train: Indices
    test: Indices = NO_ROWS
    validation: Indices = NO_ROWS


def split_rows(table: Table, settings: DataSettings) -> RowSplit:
    """The test rows come first in a random order, and then the validation rows. Each has its share of each class.

    A table that has test rows of its own keeps those, and no others are held out.
    """
    own_test_rows = table.heading.test_rows
    count = len(table.values) - own_test_rows
    order = sample_order(settings.seed + 2**32, range(1), count)[0]  # a seed that no run has
    if table.is_measured and table.classes:
        order = _interleaved(order, table.targets[order, 0].astype(int))
    test_count = 0 if own_test_rows else count * settings.held_out // 100
    validation_count = (count - test_count) * settings.validation // 100
    test, validation, train = map(np.sort, np.split(order, [test_count, test_count + validation_count]))
    if own_test_rows:
        test = np.arange(count, len(table.values))
    return RowSplit(train[: settings.train_rows], test, validation)


def merged_draws(*draws: DataSettings) -> tuple[DataSettings, ...]:
    """Without each draw whose training rows are all among another's."""
    merged: list[DataSettings] = []
    for draw in sorted(draws, key=lambda draw: (draw.held_out, draw.validation)):
        if not any(trains_within(draw, other) for other in merged):
            merged.append(draw)
    return tuple(merged)


def trains_within(draw: DataSettings, other: DataSettings) -> bool:
    """Whether it is plain from their settings that every training row of a draw is one of the other's too."""
    if (draw.name, draw.seed, draw.points, draw.noise) != (other.name, other.seed, other.points, other.noise):
        return False
    if other.train_rows is None:
        return draw.held_out >= other.held_out and draw.validation >= other.validation
    has_same_shares = draw.held_out == other.held_out and draw.validation == other.validation
    return has_same_shares and draw.train_rows is not None and draw.train_rows <= other.train_rows


def _interleaved(rows: Indices, classes: Indices) -> Indices:
    """The rows in an order whose every beginning has the same share of each class. `classes` has each row's."""
    by_class = rows[classes.argsort(kind="stable")]
    sizes = np.bincount(classes)
    class_starts = sizes.cumsum() - sizes
    rank_in_class = np.arange(len(rows)) - np.repeat(class_starts, sizes)
    # Each class's rows are spread evenly from 0 to 1. Its last is at 1, and so stays for training.
    places = (rank_in_class + 1) / np.repeat(sizes, sizes)
    return np.asarray(by_class[places.argsort(kind="stable")])
