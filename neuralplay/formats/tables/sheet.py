"""A table as it was read: its columns, before anything is chosen."""

from typing import NamedTuple

import numpy as np

from neuralplay.core.settings import Array
from neuralplay.text import brief


class Column(NamedTuple):
    name: str
    values: Array  # numbers, or indices into `labels`. NaN is a missing cell.
    labels: tuple[str, ...] | None = None
    notice: str = ""  # what the user must be told if this column is used

    def text(self, row: int) -> str:
        value = self.values[row]
        return (
            ""
            if np.isnan(value)
            else brief(float(value), 15).replace("−", "-")
            if self.labels is None
            else self.labels[int(value)]
        )

    def as_labels(self) -> "Column":
        """Numbers as the names of classes or categories."""
        if self.labels is not None:
            return self
        known = ~np.isnan(self.values)
        numbers, codes = np.unique(self.values[known], return_inverse=True)
        values = np.full(len(known), np.nan)
        values[known] = codes
        return self._replace(values=values, labels=tuple(f"{number:z.15g}" for number in numbers))


class Sheet(NamedTuple):
    name: str
    columns: list[Column]
    has_names: bool
    notices: list[str]

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)
