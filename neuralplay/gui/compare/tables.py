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
        self.names: list[str] = []
        self._headings, self._order = _headings(), ("", False)

    def show_rows(self, rows: list[Row]) -> None:
        names = [name for name in (rows[0] if rows else ()) if any(not _is_missing(row[name]) for row in rows)]
        key, descending = self._order
        if key in names:
            rows = sorted(rows, key=lambda row: _rank(row[key], descending), reverse=descending)
        if (names, len(rows)) == (self.names, len(self.rows)):
            self.rows = rows
            if rows:
                self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(names) - 1))
        else:
            self.beginResetModel()
            self.rows, self.names = rows, names
            self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < len(self.names):
            self._order = self.names[column], order == Qt.SortOrder.DescendingOrder
            self.show_rows(self.rows)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        return {Role.DisplayRole: self._headings[self.names[section]], Role.ToolTipRole: tip(_("Click to sort."))}.get(
            role
        )  # type: ignore[call-overload]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name, row = self.names[index.column()], self.rows[index.row()]
        if role == Role.DisplayRole:
            return _text(name, row[name])
        if role == Role.ForegroundRole and name == "diverged" and row[name]:
            return QColor(theme.colors.bad)
        return RIGHT if role == Role.TextAlignmentRole else None


def _is_missing(value: str | float) -> bool:
    return not isinstance(value, str) and isnan(value)


def _rank(value: str | float, descending: bool) -> tuple[float, str]:
    """Missing figures come last either way, and settings that are numbers sort as numbers."""
    if not isinstance(value, str):
        return (-inf if descending else inf) if isnan(value) else value, ""
    return (float(value), "") if value.replace(".", "", 1).isdecimal() else (inf, value)


def _text(name: str, value: str | float) -> str:
    if isinstance(value, str) or isnan(value):
        return value if isinstance(value, str) else "–"
    if name == "success":
        return "✓" if value else "✗"
    return (
        format_percent(value)
        if name.endswith(("accuracy", "_rate"))
        else format_brief(value, 3 if name.endswith(("loss", "size")) else 9)
    )
