"""A matrix of live numbers between brackets. A large one scrolls."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyledItemDelegate, QTableView

from neuralplay.core.arrays import Array
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import RIGHT, label, tip
from neuralplay.text.numbers import format_fixed
from neuralplay.text.translation import _

Index = QModelIndex | QPersistentModelIndex
MOST_ROWS, WIDEST = 8, 400


class _Cells(QAbstractTableModel):
    def __init__(self, entered: Callable[[int, int, str], None] | None) -> None:
        super().__init__()
        self.entered, self.values, self.decimals = entered, np.empty((0, 0)), 3

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.values)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.values.shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | (Qt.ItemFlag.ItemIsEditable if self.entered else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        is_text = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole)
        return format_fixed(self.values[index.row(), index.column()], self.decimals) if is_text else None


class _Delegate(QStyledItemDelegate):
    """Painting a cell in one call is much quicker than answering Qt's seven questions about it."""

    def __init__(self, matrix: "Matrix") -> None:
        super().__init__(matrix)
        self._matrix = matrix

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        matrix, colors, (row, place) = self._matrix, theme.colors, (index.row(), index.column())
        value = matrix.cells.values[row, place]
        if row == matrix.flagged[0]:
            painter.fillRect(option.rect, QColor(colors.highlight))
        if (row, place) == matrix.flagged or (matrix.hasFocus() and index == matrix.currentIndex()):
            painter.setPen(QColor(colors.ink))
            painter.drawRect(option.rect.adjusted(0, 0, -1, -1))
        painter.setPen(QColor(colors.of_text(value) if matrix.cells.entered else colors.ink))
        painter.drawText(
            option.rect.adjusted(0, 0, -6, 0),
            RIGHT,
            "?" if np.isnan(value) else format_fixed(value, matrix.cells.decimals),
        )

    def setModelData(self, editor: Any, model: Any, index: Index) -> None:
        if editor.isModified():  # or else merely opening a cell would round its weight
            editor.setModified(False)
            model.entered(index.row(), index.column(), editor.text())


class Matrix(QTableView):
    def __init__(
        self,
        name: str,
        selected: Callable[[int, int], None] | None = None,
        entered: Callable[[int, int, str], None] | None = None,
    ) -> None:
        super().__init__(showGrid=False)
        self._name, self.caption, self.cells = name, label(muted=True), _Cells(entered)
        self.flagged: tuple[int | None, int | None] = None, None
        self._cell_width = 0
        self.setModel(self.cells)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        for header in self.horizontalHeader(), self.verticalHeader():
            header.hide()
            header.setMinimumSectionSize(1)
        if selected:
            self.setToolTip(tip(_("One row for each neuron. Double-click a number to change it.")))
            self.pressed.connect(lambda index: selected(index.row(), index.column()))
        else:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def scroll_with(self, other: "Matrix") -> None:
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        other.verticalScrollBar().valueChanged.connect(self.verticalScrollBar().setValue)
        self.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)

    def show_values(
        self, values: Array, decimals: int, row: int | None = None, place: int | None = None, known: bool = True
    ) -> None:
        cells, values = self.cells, values if known else np.full(values.shape, np.nan)
        reshaped = values.shape != cells.values.shape
        if reshaped:
            cells.beginResetModel()
        cells.values, cells.decimals = values, decimals
        if reshaped:
            cells.endResetModel()
            self.caption.setText(f"{self._name}  {len(values)}×{values.shape[1]}")
        widest = format_fixed(-max(8.0, float(np.abs(np.nan_to_num(values[:64, :64])).max())), decimals)
        if (width := self.fontMetrics().horizontalAdvance("0" * len(widest)) + 8) > self._cell_width or reshaped:
            self._fit(width, *values.shape)
        if row is not None and (row, place) != self.flagged:
            self.scrollTo(cells.index(row, place or 0))
        self.flagged = row, place
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box = self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            painter.setPen(QColor(theme.colors.muted))
            for x, inward in (box.left(), 4), (box.right(), -4):
                corners = [(x + inward, box.top()), (x, box.top()), (x, box.bottom()), (x + inward, box.bottom())]
                painter.drawPolyline([QPoint(*corner) for corner in corners])

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()  # the brackets stay where they are

    def _fit(self, width: int, rows: int, columns: int) -> None:
        self._cell_width, shown = width, max(1, min(columns, theme.px(WIDEST) // width))
        self.horizontalHeader().setDefaultSectionSize(width)
        self.verticalHeader().setDefaultSectionSize(height := self.fontMetrics().height() + 4)
        has_bar = rows > MOST_ROWS and self.verticalScrollBarPolicy() != Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setFixedSize(shown * width + 8 * has_bar, min(rows, MOST_ROWS) * height + 8 * (columns > shown))
