"""How a listing's numbers are written: exactly for the copy, or rounded and abridged for the screen."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from neuralplay.core.arrays import Array, Shape
from neuralplay.core.inputs import Inputs
from neuralplay.formats.exports.listing.lines import commented
from neuralplay.formats.exports.templates import INDENT
from neuralplay.text.numbers import format_fixed
from neuralplay.text.translation import _

MOST_ITEMS = 8  # that the screen shows of a row or a column
FIRST_ITEMS = 4  # that it shows of a longer one
DOTS = "…"


class Numbers(Protocol):
    def number(self, value: float) -> str: ...

    def vector(self, values: Array) -> str: ...

    def matrix(self, name: str, values: Inputs, ending: str = "") -> list[str]:
        """The lines that give a matrix its name. The `ending` is code that follows it."""

    def result(self, values: Array) -> str:
        """What a line comes to, for its comment."""


class Exact:
    """Every digit of every number."""

    def number(self, value: float) -> str:
        return repr(value)

    def vector(self, values: Array) -> str:
        return str(values.tolist())

    def matrix(self, name: str, values: Inputs, ending: str = "") -> list[str]:
        return _assignment(name, [self.vector(row) for row in np.asarray(values)], ending)

    def result(self, values: Array) -> str:
        return ""  # it would be untrue as soon as the copy was edited


class Abridged:
    """As on screen. It looks only at the numbers that it shows, so a large array costs no more than a small one."""

    def __init__(self, decimals: int, conceal: Callable[[float, str], str]) -> None:
        self._decimals = decimals
        self._conceal = conceal

    def number(self, value: float) -> str:
        text = format_fixed(value, self._decimals).replace("−", "-")
        text = self._conceal(value, text)
        return self._conceal(-value, text)  # a bias would give away its threshold

    def vector(self, values: Array) -> str:
        return _bracketed(self._cells(values))

    def matrix(self, name: str, values: Inputs, ending: str = "") -> list[str]:
        row_count, column_count = values.shape
        shown = np.asarray(values[: _shown_count(row_count)])
        table = [self._cells(row) for row in shown]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        rows = [_bracketed(list(map(str.rjust, cells, widths))) for cells in table]
        if row_count > MOST_ITEMS:
            rows.append(DOTS)
        lines = _assignment(name, rows, ending)
        if max(row_count, column_count) > MOST_ITEMS:
            lines[0] = commented(lines[0], _dimensions(values.shape))
        return lines

    def result(self, values: Array) -> str:
        if values.ndim == 1:
            return self.vector(values)
        # The first cells of a map are its corner, which says little.
        low = self.number(float(values.min()))
        high = self.number(float(values.max()))
        return _("{shape}, from {low} to {high}").format(shape=_dimensions(values.shape), low=low, high=high)

    def _cells(self, values: Array) -> list[str]:
        cells = [self.number(value) for value in values[: _shown_count(len(values))].tolist()]
        if len(values) > MOST_ITEMS:
            cells.append(DOTS)
        return cells


def assigned(name: str, values: Inputs, numbers: Numbers) -> list[str]:
    """The lines that give an array its name. Filters and pictures are written with a row for each."""
    if len(values.shape) == 1:
        return [f"{name} = np.array({numbers.vector(np.asarray(values))})"]
    if len(values.shape) == 2:
        return numbers.matrix(name, values)
    return numbers.matrix(name, np.asarray(values).reshape(len(values), -1), f".reshape{values.shape}")


def written_sum(params: Array, inputs: str, numbers: Numbers) -> str:
    """The code for one neuron's weighted sum. `params` are its weights, and then its bias."""
    weights = numbers.vector(params[:-1])
    bias = numbers.number(float(params[-1]))
    return f"np.dot({weights}, {inputs}) + {bias}".replace("+ -", "- ")


def _dimensions(shape: Shape) -> str:
    return " × ".join(f"{length:,}" for length in shape)


def _shown_count(count: int) -> int:
    return count if count <= MOST_ITEMS else FIRST_ITEMS


def _bracketed(cells: list[str]) -> str:
    return f"[{', '.join(cells)}]"


def _assignment(name: str, rows: list[str], ending: str) -> list[str]:
    if len(rows) == 1:
        return [f"{name} = np.array([{rows[0]}]){ending}"]
    return [f"{name} = np.array([", *(f"{INDENT}{row}," for row in rows), f"]){ending}"]
