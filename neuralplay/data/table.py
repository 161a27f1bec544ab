"""Rows as their source gives them, before any split or preparation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from neuralplay.core.network import numbers
from neuralplay.core.settings import MAX_CLASSES, MAX_INPUTS, MAX_NEURONS, MAX_VALUE, Array
from neuralplay.text import InputError, _, brief, read_number, split_numbers, subscript


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[str, ...]
    values: Array  # (rows, columns)
    target_names: tuple[str, ...]
    targets: Array  # (rows, targets). With classes there is one target: the index of the row's class.
    classes: tuple[str, ...] = ()

    @classmethod
    def numbered(cls, values: ArrayLike, targets: ArrayLike, classes: tuple[str, ...] = ()) -> Self:
        """A table whose columns are called x₁, x₂, … and t."""
        x = np.asarray(values, dtype=float)
        t = np.asarray(targets, dtype=float).reshape(len(x), -1)
        names = tuple(subscript("t", i) for i in range(t.shape[1])) if t.shape[1] > 1 else ("t",)
        return cls(tuple(subscript("x", i) for i in range(x.shape[1])), x, names, t, classes)

    @classmethod
    def typed(cls, rows: ArrayLike, targets: int = 1, as_classes: bool = False) -> Self:
        """From rows of numbers that end with their targets."""
        cells = numbers(rows, _("The table"))
        if cells.ndim != 2 or not len(cells) or not 0 < targets < cells.shape[1]:
            raise InputError(_("Give at least one row, with an input and a target."))
        if cells.shape[1] - targets > MAX_INPUTS or targets > MAX_NEURONS:
            message = _("A table has at most {inputs:,} inputs and {targets} targets.")
            raise InputError(message.format(inputs=MAX_INPUTS, targets=MAX_NEURONS))
        _check_size(cells)
        if not as_classes:
            return cls.numbered(cells[:, :-targets], cells[:, -targets:])
        labels, indices = np.unique(cells[:, -1], return_inverse=True)
        if targets != 1 or not 2 <= len(labels) <= MAX_CLASSES:
            message = _("Classes need one target column, with 2 to {limit} different values.")
            raise InputError(message.format(limit=MAX_CLASSES))
        return cls.numbered(cells[:, :-1], indices, tuple(brief(label, 15) for label in labels))

    @cached_property
    def levels(self) -> tuple[float, float] | None:
        """For targets typed as yes or no, the two numbers that mean it: (0, 1) or (−1, 1)."""
        if not self.classes:
            for off in 0.0, -1.0:
                if ((self.targets == off) | (self.targets == 1)).all():
                    return off, 1.0
        return None

    @cached_property
    def target_range(self) -> tuple[float, float]:
        return float(self.targets.min()), float(self.targets.max())

    def read_row(self, text: str) -> tuple[float, ...]:
        """A typed value for each column."""
        items = split_numbers(text) if len(self.columns) > 1 else [text]
        if len(items) != len(self.columns):
            raise InputError(
                _("Type {count} numbers, with commas between them.").format(count=len(self.columns))
            )
        row = tuple(map(read_number, items))
        _check_size(np.array(row))
        return row

    @property
    def is_regression(self) -> bool:
        return not self.classes and self.levels is None


def _check_size(values: Array) -> None:
    if np.abs(values).max() > MAX_VALUE:
        raise InputError(_("Numbers must lie within ±{limit:g}.").format(limit=MAX_VALUE))
