"""A matrix of live numbers between brackets. A large one scrolls."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QStyledItemDelegate, QTableView, QWidget

from neuralplay.core.arrays import Array, Mask
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.item_models import Index
from neuralplay.gui.widgets.snowflake import paint_snowflake
from neuralplay.gui.widgets.text import RIGHT, label
from neuralplay.text.numbers import format_fixed

Hint = QAbstractItemDelegate.EndEditHint
MEASURED = 64  # the rows and the columns whose numbers decide the width of a cell
SCROLL_BAR = 8  # its thickness
BRACKET_TIP = 4


class MatrixRoom(NamedTuple):
    """How much of a matrix is on show at once."""

    rows: int
    width: int  # in pixels


class _Cells(QAbstractTableModel):
    """The numbers, (rows, columns), as Qt's table asks for them."""

    def __init__(self, entered: Callable[[int, int, str], None] | None) -> None:
        super().__init__()
        self.entered = entered
        self.values = np.empty((0, 0))
        self.decimals = 3
        self.frozen: Mask | None = None  # of each value, if any is frozen
        self.describe: Callable[[int, int], str] | None = None  # gives a cell's tooltip

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.values)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.values.shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self.entered:
            return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable
        return Qt.ItemFlag.ItemIsEnabled

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return format_fixed(self.values[index.row(), index.column()], self.decimals)
        if role == Qt.ItemDataRole.ToolTipRole and self.describe:
            return self.describe(index.row(), index.column())
        return None


class _Delegate(QStyledItemDelegate):
    """Painting a cell in one call is much quicker than answering Qt's seven questions about it."""

    def __init__(self, matrix: "Matrix") -> None:
        super().__init__(matrix)
        self._matrix = matrix

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        matrix = self._matrix
        colors = theme.colors
        row, column = index.row(), index.column()
        if row == matrix.selected_row:
            painter.fillRect(option.rect, QColor(colors.highlight))

        is_selected = row == matrix.selected_row and column == matrix.selected_column
        if is_selected or (matrix.hasFocus() and index == matrix.currentIndex()):
            painter.setPen(QColor(colors.ink))
            painter.drawRect(option.rect.adjusted(0, 0, -1, -1))

        value = matrix.cells.values[row, column]
        text = "?" if np.isnan(value) else format_fixed(value, matrix.cells.decimals)
        color = colors.of_text(value) if matrix.cells.entered else colors.ink
        painter.setPen(QColor(color))
        painter.drawText(option.rect.adjusted(0, 0, -6, 0), RIGHT, text)
        if matrix.cells.frozen is not None and matrix.cells.frozen[row, column]:
            size = matrix.mark_size
            paint_snowflake(painter, QPointF(option.rect.left() + size / 2 + 2, option.rect.center().y() + 1), size)

    def setModelData(self, editor: Any, model: Any, index: Index) -> None:
        if editor.isModified():  # or else merely opening a cell would round its weight
            editor.setModified(False)
            model.entered(index.row(), index.column(), editor.text())


class Matrix(QTableView):
    """`selected` gets the row and the column of a click. With `entered`, a cell can be typed over."""

    def __init__(
        self,
        name: str,
        room: MatrixRoom,
        selected: Callable[[int, int], None] | None = None,
        entered: Callable[[int, int, str], None] | None = None,
    ) -> None:
        super().__init__(showGrid=False)
        self._name = name
        self._room = room
        self.caption = label(muted=True)
        self.cells = _Cells(entered)
        self.selected_row: int | None = None
        self.selected_column: int | None = None
        self._cell_width = 0
        self.setModel(self.cells)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        for header in self.horizontalHeader(), self.verticalHeader():
            header.hide()
            header.setMinimumSectionSize(1)
        if selected:
            self.pressed.connect(lambda index: selected(index.row(), index.column()))
        else:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    @property
    def mark_size(self) -> int:
        """Of the snowflake before a frozen number."""
        return round(0.75 * self.fontMetrics().height())

    def show_frozen(self, frozen: Mask) -> None:
        """Which cells to mark, from the next `show_values` on."""
        self.cells.frozen = frozen if frozen.any() else None

    def scroll_with(self, other: "Matrix") -> None:
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        other.verticalScrollBar().valueChanged.connect(self.verticalScrollBar().setValue)
        self.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)

    def show_values(
        self, values: Array, decimals: int, row: int | None = None, place: int | None = None, known: bool = True
    ) -> None:
        """`row` is highlighted, and its cell in column `place` is boxed. Values that are not `known` show as "?"."""
        if not known:
            values = np.full(values.shape, np.nan)
        rows, columns = values.shape
        self.cells.decimals = decimals
        is_reshaped = values.shape != self.cells.values.shape
        if is_reshaped:
            self.cells.beginResetModel()
            self.cells.values = values
            self.cells.endResetModel()
            self.caption.setText(f"{self._name}  {rows}×{columns}")
        else:
            self.cells.values = values

        cell_width = self._width_needed(values, decimals)
        if is_reshaped or cell_width > self._cell_width:
            self._fit(cell_width, rows, columns)

        if row is not None and (row, place) != (self.selected_row, self.selected_column):
            self.scrollTo(self.cells.index(row, place or 0))
        self.selected_row = row
        self.selected_column = place
        self.viewport().update()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Tab goes from cell to cell. From the last, or back from the first, it leaves the matrix."""
        cell = self.currentIndex().row(), self.currentIndex().column()
        last = self.cells.rowCount() - 1, self.cells.columnCount() - 1
        leaves_forward = hint == Hint.EditNextItem and cell == last
        leaves_backward = hint == Hint.EditPreviousItem and cell == (0, 0)
        if leaves_forward or leaves_backward:
            super().closeEditor(editor, Hint.NoHint)
            self.focusNextPrevChild(leaves_forward)
        else:
            super().closeEditor(editor, hint)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box = self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            painter.setPen(QColor(theme.colors.muted))
            for x, inward in (box.left(), BRACKET_TIP), (box.right(), -BRACKET_TIP):
                corners = [(x + inward, box.top()), (x, box.top()), (x, box.bottom()), (x + inward, box.bottom())]
                painter.drawPolyline([QPoint(*corner) for corner in corners])

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()  # the brackets stay where they are

    def _width_needed(self, values: Array, decimals: int) -> int:
        """Of a cell, with room for a minus sign and any snowflake."""
        measured = np.nan_to_num(values[:MEASURED, :MEASURED])
        largest = max(8.0, float(np.abs(measured).max()))
        characters = len(format_fixed(-largest, decimals))
        width = self.fontMetrics().horizontalAdvance("0" * characters) + 8
        if self.cells.frozen is not None:
            width += self.mark_size + 3
        return width

    def _fit(self, cell_width: int, rows: int, columns: int) -> None:
        """Size the widget to a whole number of cells, and its scroll bars."""
        self._cell_width = cell_width
        cell_height = self.fontMetrics().height() + 4
        self.horizontalHeader().setDefaultSectionSize(cell_width)
        self.verticalHeader().setDefaultSectionSize(cell_height)

        most_columns = self._room.width // cell_width
        shown_columns = max(1, min(columns, most_columns))
        width = shown_columns * cell_width
        height = min(rows, self._room.rows) * cell_height
        if rows > self._room.rows and self.verticalScrollBarPolicy() != Qt.ScrollBarPolicy.ScrollBarAlwaysOff:
            width += SCROLL_BAR
        if columns > shown_columns:
            height += SCROLL_BAR
        self.setFixedSize(width, height)
