"""The cells of the import dialog, as they were read."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from neuralplay.formats.tables.columns import Column, Sheet
from neuralplay.formats.tables.guesses import Role
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.item_models import Index

DataRole = Qt.ItemDataRole
MOST_ROWS = 100_000
MOST_CHARACTERS = 80  # in a cell


class PreviewModel(QAbstractTableModel):
    """Targets are highlighted, columns that are left out are faint, and missing numbers are tinted."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._columns = sheet.columns
        self.roles: tuple[Role, ...] = tuple("input" for _column in sheet.columns)

    def rowCount(self, parent: Index | None = None) -> int:
        return min(len(self._columns[0].values), MOST_ROWS)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DataRole.DisplayRole) -> Any:
        if role != DataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self._columns[section].name
        return section + 1

    def data(self, index: Index, role: int = DataRole.DisplayRole) -> Any:
        column = self._columns[index.column()]
        column_role = self.roles[index.column()]
        if role == DataRole.DisplayRole:
            return _text(column, index.row())[:MOST_CHARACTERS]
        if role == DataRole.BackgroundRole and np.isnan(column.values[index.row()]):
            return QColor(theme.colors.notice)
        if role == DataRole.BackgroundRole and column_role == "target":
            return QColor(theme.colors.highlight)
        if role == DataRole.ForegroundRole and column_role == "ignored":
            return QColor(theme.colors.faint)
        return None


def _text(column: Column, row: int) -> str:
    value = float(column.values[row])
    if column.labels is not None:
        return column.labels[int(value)]
    if np.isnan(value):
        return ""
    written = column.raw.text(row).strip()
    is_plain_number = written.replace(".", "", 1).isdecimal()
    if is_plain_number and float(written) == value:
        return written  # with its own zeros, as in "5.10"
    return f"{value:z.15g}"
