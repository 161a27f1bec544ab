"""The rows of Compare's table, sorted, as Qt asks for them."""

import re
from contextlib import suppress
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from neuralplay.analysis.comparison.summaries import Columns, Row, as_rows
from neuralplay.core.arrays import Array, Indices
from neuralplay.errors import InputError
from neuralplay.experiment.edits.options import OPTIONS
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.item_models import Index, Role
from neuralplay.gui.widgets.text import RIGHT, tip
from neuralplay.text.numbers import format_brief, format_percent, read_number
from neuralplay.text.translation import _

SECOND_LINE = Role.UserRole  # of a cell, under its text
HIDDEN_AT_ZERO = ("diverged", "zero_weights")  # these columns are left out while they are 0 in every row


def _headings() -> dict[str, str]:
    return {name: _(option.label) for name, option in OPTIONS.items()} | {
        "parameters": _("Parameters"),
        "runs": _("Runs"),
        "success": _("Success"),
        "success_rate": _("Success"),
        "epochs": _("Epochs"),
        "diverged": _("Diverged"),
        "epochs_to_succeed": _("Epochs to\nsucceed"),
        "corrections": _("Corrections"),
        "best_epoch": _("Best\nepoch"),
        "train_loss": _("Training\nloss"),
        "validation_loss": _("Validation\nloss"),
        "test_loss": _("Test\nloss"),
        "train_accuracy": _("Training\naccuracy"),
        "validation_accuracy": _("Validation\naccuracy"),
        "test_accuracy": _("Test\naccuracy"),
        "weight_size": _("Weight\nsize"),
        "zero_weights": _("Weights\nat 0"),
    }


class ResultsModel(QAbstractTableModel):
    """A figure's mean, spread and median share a cell, which sorts by the mean.

    A column that no row has a figure for is left out. A row's key is its place before sorting.
    """

    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []  # of the columns on show
        self.keys: Indices = np.empty(0, dtype=int)  # of the rows, from the top
        self.sorted_by = ""  # a column's name
        self._descending = False
        self._columns: Columns = {}
        self._parts: dict[str, list[str]] = {}  # for each column on show, those that it is made of
        self._colors: dict[int, str] = {}  # by key
        self._headings = _headings()

    @property
    def rows(self) -> list[Row]:
        """As they are shown."""
        parts = [part for name in self.names for part in self._parts[name]]
        return as_rows({part: self._columns[part][self.keys] for part in parts})

    def show_columns(self, columns: Columns) -> None:
        parts = _parts_on_show(columns)
        keys = self._sorted_keys(columns, parts)
        if parts != self._parts or len(keys) != len(self.keys):
            self.beginResetModel()
            self._columns = columns
            self._parts = parts
            self.names = list(parts)
            self.keys = keys
            self.endResetModel()
            return
        self._columns = columns
        if not np.array_equal(keys, self.keys):
            self._reorder(keys)
        self._announce_change()

    def show_colors(self, colors: dict[int, str]) -> None:
        """The rows with these keys have their settings written in colour."""
        self._colors = colors
        self._announce_change()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < len(self.names):
            self.sorted_by = self.names[column]
            self._descending = order == Qt.SortOrder.DescendingOrder
            self.show_columns(self._columns)
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.names) - 1)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.keys)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        name = self.names[section]
        if role == Role.DisplayRole and name == self.sorted_by:
            arrow = "↓" if self._descending else "↑"
            return f"{arrow} {self._headings[name]}"
        if role == Role.DisplayRole:
            return self._headings[name]
        if role == Role.ToolTipRole and name in ("epochs_to_succeed", "corrections"):
            return tip(_("Only the runs that succeeded have this figure."), _("Click to sort."))
        if role == Role.ToolTipRole:
            return tip(_("Click to sort."))
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name = self.names[index.column()]
        key = int(self.keys[index.row()])
        values = [self._columns[part].item(key) for part in self._parts[name]]
        if role == Role.DisplayRole:
            return _first_line(name, values)
        if role == SECOND_LINE:
            return _second_line(name, values)
        if role == Role.ForegroundRole and name == "diverged" and values[0]:
            return QColor(theme.colors.bad)
        if role == Role.ForegroundRole and name in OPTIONS and key in self._colors:
            return QColor(self._colors[key])
        if role == Role.TextAlignmentRole:
            return RIGHT
        return None

    def _sorted_keys(self, columns: Columns, parts: dict[str, list[str]]) -> Indices:
        """Missing figures come last either way."""
        if self.sorted_by not in parts:
            count = max((len(values) for values in columns.values()), default=0)
            return np.arange(count)
        ranks = _ranks(columns[parts[self.sorted_by][0]])
        return np.argsort(-ranks if self._descending else ranks, kind="stable")

    def _reorder(self, keys: Indices) -> None:
        """The selection stays with its rows."""
        self.layoutAboutToBeChanged.emit()
        new_row_of_key = np.argsort(keys)
        new_rows = new_row_of_key[self.keys].tolist()
        held = self.persistentIndexList()
        self.keys = keys
        self.changePersistentIndexList(held, [self.index(new_rows[each.row()], each.column()) for each in held])
        self.layoutChanged.emit()

    def _announce_change(self) -> None:
        if len(self.keys) and self.names:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.keys) - 1, len(self.names) - 1))


def _parts_on_show(columns: Columns) -> dict[str, list[str]]:
    """For each column on show, those that it is made of: "epochs" may be of "epochs_mean", "epochs_sd" and so on."""
    parts: dict[str, list[str]] = {}
    for part in columns:
        name = re.sub("_(mean|sd|median)$", "", part)
        parts.setdefault(name, []).append(part)
    return {name: own for name, own in parts.items() if _is_worth_showing(name, columns[own[0]])}


def _is_worth_showing(name: str, values: NDArray[Any]) -> bool:
    if values.dtype == object:  # a setting's values, as text
        return True
    if name in HIDDEN_AT_ZERO:
        return bool((values > 0).any())
    return not np.isnan(values).all()


def _ranks(values: NDArray[Any]) -> Array:
    """Numbers that are in the same order as the values."""
    if values.dtype != object:
        return values.astype(float)
    in_order = sorted(set(values), key=_setting_order)
    rank_of = {text: rank for rank, text in enumerate(in_order)}
    return np.array([rank_of[text] for text in values], dtype=float)


def _setting_order(text: str) -> list[tuple[str, float]]:
    """The numbers within a value count as numbers, so 2 comes before 10, 8-8 before 16-8, and all before a word."""
    with suppress(InputError):
        return [("", read_number(text))]
    pieces = re.findall(r"(\D*)(\d+(?:\.\d+)?(?:e-?\d+)?|$)", text)
    return [(word, float(number or 0)) for word, number in pieces]


def _first_line(name: str, values: list[Any]) -> str:
    if len(values) == 1:
        return _text(name, values[0])
    mean, sd, _median = values
    if isnan(sd):  # there is one run, or none
        return _text(name, mean)
    return f"{_rounded(name, mean, 3)} ± {_rounded(name, sd, 2)}"


def _second_line(name: str, values: list[Any]) -> str:
    if len(values) == 1 or isnan(values[-1]):
        return ""
    return _("median {value}").format(value=_text(name, values[-1]))


def _text(name: str, value: str | float) -> str:
    if isinstance(value, str):
        return value
    if isnan(value):
        return "–"
    if name == "success":
        return "✓" if value else "✗"
    if name.endswith(("accuracy", "_rate", "loss", "size")):
        return _rounded(name, value, 3)
    return format_brief(value, 9)  # a count, in full


def _rounded(name: str, value: float, digits: int) -> str:
    if name.endswith(("accuracy", "_rate")):
        return format_percent(value)
    if name.endswith(("loss", "size")):
        return format_brief(value, digits)
    return format_brief(round(value, 1), 9)  # the mean or the spread of a count
