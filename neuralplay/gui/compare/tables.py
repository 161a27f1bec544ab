"""A sortable table of a comparison's variants or runs."""

from math import inf, isnan
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from neuralplay.analysis.comparison.summaries import Row
from neuralplay.experiment.edits.options import OPTIONS
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import RIGHT, tip
from neuralplay.text.numbers import format_brief, format_percent
from neuralplay.text.translation import _

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


def _headings() -> dict[str, str]:
    return {name: _(option.label) for name, option in OPTIONS.items()} | {
        "runs": _("Runs"),
        "success": _("Success"),
        "success_rate": _("Success"),
        "epochs": _("Epochs"),
        "diverged": _("Diverged"),
        "epochs_to_succeed": _("Epochs to\nsucceed"),
        "corrections": _("Corrections"),
        "train_loss": _("Training\nloss"),
        "test_loss": _("Test\nloss"),
        "train_accuracy": _("Training\naccuracy"),
        "test_accuracy": _("Test\naccuracy"),
        "weight_size": _("Weight\nsize"),
        "zero_weights": _("Weights\nat 0"),
    }


class ResultsModel(QAbstractTableModel):
    """A column that no row has a figure for is left out."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.names: list[str] = []  # of the columns
        self._headings = _headings()
        self._sorted_by = ""  # a column's name
        self._descending = False

    def show_rows(self, rows: list[Row]) -> None:
        names = _columns_with_figures(rows)
        if self._sorted_by in names:
            rows = sorted(rows, key=self._sort_key, reverse=self._descending)
        has_same_shape = names == self.names and len(rows) == len(self.rows)
        if has_same_shape:  # so the table keeps its selection and its scrolling
            self.rows = rows
            if rows:
                self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(names) - 1))
        else:
            self.beginResetModel()
            self.rows = rows
            self.names = names
            self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < len(self.names):
            self._sorted_by = self.names[column]
            self._descending = order == Qt.SortOrder.DescendingOrder
            self.show_rows(self.rows)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.DisplayRole:
            return self._headings[self.names[section]]
        if role == Role.ToolTipRole:
            return tip(_("Click to sort."))
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name = self.names[index.column()]
        value = self.rows[index.row()][name]
        if role == Role.DisplayRole:
            return _text(name, value)
        if role == Role.ForegroundRole and name == "diverged" and value:
            return QColor(theme.colors.bad)
        if role == Role.TextAlignmentRole:
            return RIGHT
        return None

    def _sort_key(self, row: Row) -> tuple[float, str]:
        """Numbers come before words, even settings that are written as text. Missing figures come last either way."""
        value = row[self._sorted_by]
        if isinstance(value, str):
            is_number = value.replace(".", "", 1).isdecimal()
            return (float(value), "") if is_number else (inf, value)
        if isnan(value):
            value = -inf if self._descending else inf
        return value, ""


def _is_missing(value: str | float) -> bool:
    return not isinstance(value, str) and isnan(value)


def _columns_with_figures(rows: list[Row]) -> list[str]:
    if not rows:
        return []
    names = []
    for name in rows[0]:
        if not all(_is_missing(row[name]) for row in rows):
            names.append(name)
    return names


def _text(name: str, value: str | float) -> str:
    if isinstance(value, str):
        return value
    if isnan(value):
        return "–"
    if name == "success":
        return "✓" if value else "✗"
    if name.endswith(("accuracy", "_rate")):
        return format_percent(value)
    if name.endswith(("loss", "size")):
        return format_brief(value, 3)
    return format_brief(value, 9)  # a count, in full
