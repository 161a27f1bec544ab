"""Rows as their source gives them, before any split or preparation."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Self
from uuid import uuid4

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike

from neuralplay.core.network import numbers
from neuralplay.core.settings import MAX_CLASSES, MAX_INPUTS, MAX_NEURONS, MAX_VALUE, Array, Settings
from neuralplay.text import InputError, _, brief, read_number, split_numbers, subscript

MAX_CELLS = 60_000_000


class Heading(Settings, frozen=True):
    columns: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_INPUTS)]
    targets: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_NEURONS)]
    classes: Annotated[tuple[str, ...], Meta(max_length=MAX_CLASSES)] = ()


@dataclass(frozen=True, eq=False)
class Table:
    heading: Heading
    values: Array  # (rows, columns)
    targets: Array  # (rows, targets). With classes there is one target: the index of the row's class.
    key: str = field(default_factory=lambda: uuid4().hex)  # names these numbers on disk

    @classmethod
    def numbered(cls, values: ArrayLike, targets: ArrayLike, classes: tuple[str, ...] = ()) -> Self:
        """A table whose columns are called x₁, x₂, … and t."""
        x = np.asarray(values, dtype=float)
        t = np.asarray(targets, dtype=float).reshape(len(x), -1)
        names = tuple(subscript("t", i) for i in range(t.shape[1])) if t.shape[1] > 1 else ("t",)
        return cls(Heading(tuple(subscript("x", i) for i in range(x.shape[1])), names, classes), x, t)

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

    def checked(self) -> Self:
        """For a table from outside."""
        _check_size(self.values)
        _check_size(self.targets)
        known = (
            len(self.classes) > 1
            and self.targets.shape[1] == 1
            and np.isin(self.targets, range(len(self.classes))).all()
        )
        if self.classes and not known:
            raise InputError(_("A row has a class that the table does not list."))
        return self

    @property
    def columns(self) -> tuple[str, ...]:
        return self.heading.columns

    @property
    def target_names(self) -> tuple[str, ...]:
        return self.heading.targets

    @property
    def classes(self) -> tuple[str, ...]:
        return self.heading.classes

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
    if not -MAX_VALUE <= values.min() <= values.max() <= MAX_VALUE:
        raise InputError(_("Numbers must lie within ±{limit:g}.").format(limit=MAX_VALUE))
