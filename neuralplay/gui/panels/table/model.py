"""The cells of the table, as Qt asks for them: the inputs, the targets and the outputs of each row."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QImage

from neuralplay.analysis.unused_rows import unused_rows
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array, Indices
from neuralplay.data.dataset import Dataset
from neuralplay.experiment.state import Node
from neuralplay.gui.plotting.pictures import picture_image
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.item_models import Index, Role
from neuralplay.gui.widgets.text import RIGHT, tip
from neuralplay.text.names import subscript
from neuralplay.text.numbers import format_brief, format_fixed
from neuralplay.text.translation import _

BLOCK = 16  # rows are worked out when they are seen, so many at a time
ROW_HEIGHT = 19
TICK = "✓"
CROSS = "✗"


class AnswerCells(NamedTuple):
    """For each of some rows, the text of its targets and of its outputs."""

    targets: list[list[str]]
    outputs: list[list[str]]


class RowGroup(NamedTuple):
    """Rows that are put to the same use."""

    rows: Indices
    color: str
    explanation: str


def _row_groups(data: Dataset) -> list[RowGroup]:
    """In the order that they are listed."""
    colors = theme.colors
    return [
        RowGroup(data.split.train, colors.ink, _("A training row.")),
        RowGroup(data.split.validation, colors.validation, _("A validation row. It does not train.")),
        RowGroup(data.split.test, colors.muted, _("A test row. It does not train.")),
        RowGroup(unused_rows(data), colors.faint, _("An unused row. It does not train, and is not scored.")),
    ]


class RowsModel(QAbstractTableModel):
    """The training rows, then the validation rows, the test rows and any that are unused.

    Its columns are the inputs, perhaps a hidden neuron, the targets, the outputs, and a tick or a cross.
    """

    def __init__(self, frame: Frame, decimals: int, hidden_neuron: Node | None, shows_inputs: bool) -> None:
        """Outputs have at least this many decimals. A hidden neuron gets a column of its own.

        Unless it `shows_inputs`, a row's number stands for them.
        """
        super().__init__()
        data = frame.data
        table = data.table
        self.frame = frame
        self._decimals = decimals
        self._groups = _row_groups(data)
        self._group_of_row = np.empty(len(table.values), dtype=np.int8)
        for index, group in enumerate(self._groups):
            self._group_of_row[group.rows] = index
        if frame.view.subset:
            self.rows = np.array(frame.view.subset.rows)
        else:
            self.rows = np.concatenate([group.rows for group in self._groups])

        self._shows_inputs = shows_inputs
        self._hidden_neuron = hidden_neuron
        self._shows_classes = frame.now.by_class or (table.is_measured and bool(table.classes))
        self._shows_targets = "targets" not in frame.hidden_controls  # a lesson may keep them back
        self._shows_ticks = self._shows_targets and not table.is_regression
        self._digits = 3 if data.is_on_plane else 6  # of inputs and targets
        self._headers = self._make_headers()
        self._blocks: dict[int, list[list[str]]] = {}  # the cells of the blocks of rows that have been seen

    def follow(self, frame: Frame) -> None:
        """Show a later frame, which has the same rows and columns."""
        self.frame = frame
        self._blocks = {}

    def set_decimals(self, decimals: int) -> None:
        self._decimals = decimals
        self._blocks = {}

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self._headers[section]
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.cells(index.row())[index.column()]
        if role == Role.DecorationRole and index.column() == 0 and self.frame.data.table.heading.picture:
            return self._thumbnail(index.row())
        if role == Role.TextAlignmentRole:
            return RIGHT
        if role == Role.ForegroundRole:
            return QColor(self._text_color(index))
        if role == Role.ToolTipRole and self.frame.data.is_split:
            return tip(self._group(index).explanation, _("Click a row to send it through the network."))
        if role == Role.BackgroundRole and self.values(index.row()) == self.frame.view.probe:
            return QColor(theme.colors.highlight)
        return None

    def values(self, line: int) -> tuple[float, ...]:
        """The inputs of one line, as a probe."""
        return self.frame.data.probe_of(self.rows[line])

    def cells(self, line: int) -> list[str]:
        """The text of one line. Lines count what is shown, and rows count the data's table."""
        block, place = divmod(line, BLOCK)
        if block not in self._blocks:
            first = block * BLOCK
            self._blocks[block] = self._work_out(self.rows[first : first + BLOCK])
        return self._blocks[block][place]

    def _thumbnail(self, line: int) -> QImage:
        data = self.frame.data
        picture = picture_image(data.values[self.rows[line]], data)
        return picture.scaledToHeight(theme.px(ROW_HEIGHT) - 1, Qt.TransformationMode.SmoothTransformation)

    def _text_color(self, index: Index) -> str:
        text = self.cells(index.row())[index.column()]
        if text == TICK:
            return theme.colors.good
        if text == CROSS:
            return theme.colors.bad
        return self._group(index).color

    def _group(self, index: Index) -> RowGroup:
        return self._groups[int(self._group_of_row[self.rows[index.row()]])]

    def _make_headers(self) -> list[str]:
        table = self.frame.data.table
        output_count = self.frame.network.output.neurons
        if output_count > 1 and not self._shows_classes:
            targets = list(table.target_names)
            outputs = [subscript("y", index) for index in range(output_count)]
        else:
            targets = [_("target")]
            outputs = [_("output")]

        headers = list(table.columns) if self._shows_inputs else [_("row")]
        if self._hidden_neuron:
            headers.append(self.frame.now.symbol(self._hidden_neuron))
        if self._shows_targets:
            headers += targets
        headers += outputs
        if self._shows_ticks:
            headers.append("")
        return headers

    def _work_out(self, rows: Indices) -> list[list[str]]:
        """The cells of some rows, in the order of the headers."""
        data = self.frame.data
        network = self.frame.network
        trace = network.trace(data.encode(data.values[rows]))
        z = trace.output.z
        a = trace.output.a
        if self._shows_classes:
            targets, outputs = self._class_cells(rows, z, a)
        else:
            targets, outputs = self._number_cells(rows, a)
        are_right = data.is_right(network.output, z, a, data.table.targets[rows])

        lines = []
        for place, table_row in enumerate(rows):
            cells = self._input_cells(table_row)
            if node := self._hidden_neuron:
                cells.append(self.frame.number(trace.layers[node.layer].a[node.neuron, place]))
            if self._shows_targets:
                cells += targets[place]
            cells += outputs[place]
            if self._shows_ticks:
                cells.append(TICK if are_right[place] else CROSS)
            lines.append(cells)
        return lines

    def _input_cells(self, table_row: int) -> list[str]:
        if not self._shows_inputs:
            return [str(table_row + 1)]
        data = self.frame.data
        values = data.values[table_row]
        if data.is_on_plane:
            values = values.round(3)  # so that a tiny one is no wider than the rest
        return data.table.cell_texts(values.tolist(), self._digits)

    def _class_cells(self, rows: Indices, z: Array, a: Array) -> AnswerCells:
        """Classes by name. The network's choice has the value of its output neuron beside it."""
        data = self.frame.data
        classes = data.table.classes
        actual = data.table.targets[rows, 0].astype(int)
        predicted = data.answers(self.frame.network.output, z, a)[0].astype(int)
        outputs = []
        for place, label in enumerate(predicted):
            neuron = label if self.frame.now.by_class else 0
            outputs.append([f"{classes[label]} ({format_fixed(a[neuron, place], 2)})"])
        return AnswerCells([[classes[label]] for label in actual], outputs)

    def _number_cells(self, rows: Indices, a: Array) -> AnswerCells:
        """Targets and outputs in the table's own units."""
        data = self.frame.data
        output = self.frame.network.output
        t = data.all_in_units(data.targets(rows, output).T)  # (outputs, rows), like a
        y = data.all_in_units(a)
        if ACTIVATIONS[output.activation].flat:  # it gives only whole numbers
            decimals = 0
        else:
            decimals = max(self._decimals, self.frame.view.decimals)
        cells = AnswerCells([], [])
        for place in range(len(rows)):
            cells.targets.append([format_brief(value, self._digits) for value in t[:, place]])
            texts = [self._output_text(value, decimals) for value in y[:, place]]
            cells.outputs.append(list(map(self.frame.conceal, a[:, place], texts)))
        return cells

    def _output_text(self, value: float, decimals: int) -> str:
        if self.frame.data.table.is_measured:
            return format_brief(value)
        return format_fixed(value, decimals)
