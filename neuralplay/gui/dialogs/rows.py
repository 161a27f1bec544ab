"""Typing a table of one's own."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from neuralplay.core.settings import MAX_INPUTS, MAX_NEURONS
from neuralplay.data.dataset import Dataset
from neuralplay.data.gates import truth_table
from neuralplay.data.table import Table
from neuralplay.errors import InputError
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import check
from neuralplay.gui.widgets.fields import Counter
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.text import label
from neuralplay.text.names import subscript
from neuralplay.text.numbers import format_brief, read_number, split_numbers
from neuralplay.text.translation import _

ALL_DIGITS = 15  # enough to show a number as it was typed


class RowsDialog(QDialog):
    """It opens on the present gate or typed rows, and stays open until its rows make sense."""

    def __init__(self, parent: QWidget, data: Dataset, use: Callable[[Table], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Type rows"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._use = use
        table = truth_table("and") if data.is_split or data.is_on_plane else data.table
        self._input_columns = len(table.columns)  # that the grid has at present
        self.inputs = Counter(
            _("Inputs"), _("How many numbers the network is given in each row."), MAX_INPUTS, self._input_columns
        )
        self.targets = Counter(
            _("Targets"), _("How many numbers it should answer with."), MAX_NEURONS, len(table.target_names)
        )
        for box in self.inputs, self.targets:
            box.valueChanged.connect(self._set_columns)
        self.classes = check(
            _("The target is a class"),
            _("Treat 0, 1, 2… as names of classes, and not as amounts."),
            lambda _on: None,
            checked=bool(table.classes) and data.settings.name == "typed",
        )
        self.grid = _Grid(self._input_columns + self.targets.value())
        self.grid.pasted.connect(self._paste)
        self.grid.fill(0, 0, _cells_of(table))
        self.problem = label(wraps=True)
        self.problem.setStyleSheet(f"color: {theme.colors.bad}")
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._accept)
        self.buttons.rejected.connect(self.reject)
        self._lay_out()
        self._set_columns()
        self.resize(theme.px(480), theme.px(400))

    def _lay_out(self) -> None:
        note = _(
            "One row for each example, used exactly as typed. You can paste from a spreadsheet. Empty rows are skipped."
        )
        counts = row(label(_("Inputs")), self.inputs, label(_("Targets")), self.targets, None, self.classes)
        column(
            label(note, muted=True, wraps=True), counts, self.grid, self.problem, self.buttons, margin=12, parent=self
        )

    def _set_columns(self) -> None:
        """Inputs come and go at the end of the inputs, so the targets keep their numbers."""
        inputs = self.inputs.value()
        targets = self.targets.value()
        model = self.grid.model()
        if inputs > self._input_columns:
            model.insertColumns(self._input_columns, inputs - self._input_columns)
        elif inputs < self._input_columns:
            model.removeColumns(inputs, self._input_columns - inputs)
        self._input_columns = inputs
        self.grid.setColumnCount(inputs + targets)

        headings = [subscript("x", index) for index in range(inputs)]
        for index in range(targets):
            name = subscript("t", index) if targets > 1 else "t"
            headings.append(_("target {name}").format(name=name))
        self.grid.setHorizontalHeaderLabels(headings)
        self.classes.setEnabled(targets == 1)

    def _paste(self, rows: list[list[str]]) -> None:
        """Rows that are too wide for the table add inputs to it."""
        top = max(0, self.grid.currentRow())  # which is −1 if no cell is current
        left = max(0, self.grid.currentColumn())
        widest = max((len(cells) for cells in rows), default=0)
        inputs_needed = left + widest - self.targets.value()
        self.inputs.setValue(max(self.inputs.value(), inputs_needed))
        self.grid.fill(top, left, rows)

    def _accept(self) -> None:
        self.buttons.setFocus()  # ends the cell that is being typed
        has_classes = self.classes.isEnabled() and self.classes.isChecked()
        try:
            table = Table.typed(self._read(), self.targets.value(), has_classes)
        except InputError as error:
            self.problem.setText(str(error))
            return
        self._use(table)
        self.accept()

    def _read(self) -> list[list[float]]:
        rows = []
        for line in range(self.grid.rowCount()):
            cells = [self.grid.text_at(line, place) for place in range(self.grid.columnCount())]
            if any(cells):
                rows.append([self._number(text, line, place) for place, text in enumerate(cells)])
        return rows

    def _number(self, text: str, line: int, place: int) -> float:
        try:
            return read_number(text)
        except InputError as error:
            self.grid.setCurrentCell(line, place)
            problem = str(error) if text else _("A number is missing.")
            message = _("Row {row}, column {column}: {problem}")
            raise InputError(message.format(row=line + 1, column=place + 1, problem=problem)) from None


def _cells_of(table: Table) -> list[list[str]]:
    """The text of each row: its inputs, and then its targets."""
    rows = []
    for inputs, targets in zip(table.values, table.targets, strict=True):
        cells = [format_brief(value, ALL_DIGITS) for value in inputs]
        if table.classes:
            cells += [table.classes[int(target)] for target in targets]
        else:
            cells += [format_brief(target, ALL_DIGITS) for target in targets]
        rows.append(cells)
    return rows


class _Grid(QTableWidget):
    """It always ends with an empty row."""

    pasted = Signal(object)

    def __init__(self, columns: int) -> None:
        super().__init__(0, columns)
        self.setAccessibleName(_("Rows"))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setMinimumSectionSize(theme.px(56))
        self.cellChanged.connect(self._keep_a_row_under)

    def text_at(self, line: int, place: int) -> str:
        item = self.item(line, place)
        return item.text().strip() if item else ""

    def fill(self, top: int, left: int, rows: list[list[str]]) -> None:
        self.setRowCount(max(self.rowCount(), top + len(rows) + 1))
        for line, cells in enumerate(rows, start=top):
            for place, text in enumerate(cells, start=left):
                self.setItem(line, place, QTableWidgetItem(text))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            lines = QGuiApplication.clipboard().text().splitlines()
            self.pasted.emit([split_numbers(line) for line in lines])
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            for item in self.selectedItems():
                item.setText("")
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            QTimer.singleShot(0, self, self._next_row)  # once the cell that is being typed has ended
        else:
            super().keyPressEvent(event)

    def _keep_a_row_under(self, line: int) -> None:
        self.setRowCount(max(self.rowCount(), line + 2))

    def _next_row(self) -> None:
        self.setCurrentCell(min(self.currentRow() + 1, self.rowCount() - 1), 0)
