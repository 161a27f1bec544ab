"""A table's cells as they were written, before anything is made of them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from neuralplay.core.arrays import Mask
from neuralplay.data.table import MAX_CELLS
from neuralplay.errors import InputError
from neuralplay.formats.tables.cells import DecimalSeparator
from neuralplay.formats.tables.options import Notice
from neuralplay.text.names import text_key, tidy
from neuralplay.text.translation import _


@dataclass(frozen=True, eq=False)
class RawColumn:
    name: str
    values: np.ndarray[Any, Any]  # for each row, an index into `texts`; or, without those, its number or NaN
    texts: list[str] | None = None  # each different text, once

    def __len__(self) -> int:
        return len(self.values)

    def text(self, row: int) -> str:
        value = self.values[row]
        return _number_text(value) if self.texts is None else self.texts[value]

    def as_text(self) -> tuple[np.ndarray[Any, Any], list[str]]:
        """Each row's index into a list of texts, and that list."""
        if self.texts is not None:
            return self.values, self.texts
        numbers, codes = np.unique(self.values, return_inverse=True)
        return codes, [_number_text(number) for number in numbers]

    def rows_where(self, test: Callable[[str], bool]) -> Mask:
        """The rows whose text passes a test. In a column of numbers, only the empty cells have a text."""
        if self.texts is None:
            return np.asarray(np.isnan(self.values) & test(""))
        return np.array([test(text) for text in self.texts], dtype=bool).take(self.values)

    def keeping(self, rows: Mask) -> Self:
        if self.texts is None:
            return replace(self, values=self.values[rows])
        used, codes = np.unique(self.values[rows], return_inverse=True)
        return replace(self, values=codes, texts=[self.texts[index] for index in used])


class Declared(NamedTuple):
    """What a file says of its own columns, as Weka's and Orange's do. Each is a set of names."""

    targets: frozenset[str] = frozenset()
    ignored: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    numbers: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class RawTable:
    name: str
    columns: list[RawColumn]
    has_names: bool
    notices: list[Notice] = field(default_factory=list)
    decimal_separator: DecimalSeparator | None = None  # if the file's kind or its separator settles it
    declared: Declared = field(default_factory=Declared)
    encoding: str = ""  # of a text file
    sheet: str = ""  # the one that was read, of `sheets`
    sheets: tuple[str, ...] = ()


def unique_names(names: list[str], width: int) -> list[str]:
    """A name for each column. One that has none, or another's, gets its number."""
    found: dict[str, str] = {}
    for place in range(width):
        name = tidy(names[place]) if place < len(names) else ""
        name = name or f"column {place + 1}"
        while text_key(name) in found:
            name = f"{name} ({place + 1})"
        found[text_key(name)] = name
    return list(found.values())


def is_unnamed(name: str) -> bool:
    """Whether this is a name that `unique_names` gives to a column that has none."""
    return re.fullmatch(r"column \d+", name) is not None


def too_many_cells() -> InputError:
    return InputError(_("It is past the limit of {cells:,} cells.").format(cells=MAX_CELLS))


def _number_text(number: float) -> str:
    return "" if np.isnan(number) else f"{number:z.15g}"
