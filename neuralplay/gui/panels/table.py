"""Each row's target beside the network's output. For a gate, this is its truth table."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.experiment.state import Node
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import RIGHT, Readout, tip
from neuralplay.text.names import subscript
from neuralplay.text.numbers import format_brief, format_fixed
from neuralplay.text.translation import _

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
MOST_COLUMNS = 4  # of inputs; with more, the row's number stands for them
BLOCK = 16  # rows are worked out when they are seen, so many at a time


def hidden_column(frame: Frame) -> Node | None:
    """In a truth table, the selected hidden neuron has a column too."""
    node = frame.view.selected
    return None if frame.data.is_split or frame.now.is_output(node) or frame.view.cursor else node


class RowsModel(QAbstractTableModel):
    """The training rows, then the test rows."""

    def __init__(self, frame: Frame, decimals: int) -> None:
        super().__init__()
        table, outputs = frame.data.table, frame.network.output.neurons
        self.frame, self._decimals = frame, decimals
        self.rows = np.array(subset.rows) if (subset := frame.view.subset) else np.concatenate(frame.data.split)
        self._held_out = np.isin(self.rows, frame.data.split.test)
        self._by_class = frame.now.by_class or (table.is_measured and bool(table.classes))
        self._inputs = table.columns if len(table.columns) <= MOST_COLUMNS - 2 * table.is_measured else ()
        answers = [_("target"), _("output")]
        if outputs > 1 and not self._by_class:
            answers = [*table.target_names, *(subscript("y", index) for index in range(outputs))]
        self._headers = [*(self._inputs or [_("row")]), *answers, *[""] * (not table.is_regression)]
        self._hidden = hidden_column(frame)
        if self._hidden:
            self._headers.insert(len(self._inputs) or 1, frame.now.symbol(self._hidden))
        # Which of the cells are on show: a lesson may keep back the targets and the marks.
        self._places = list(range(len(self._headers)))
        if "targets" in frame.hidden_controls:
            first, count = (len(self._inputs) or 1) + bool(self._hidden), len(answers) // 2
            self._places = [*range(first), *range(first + count, first + 2 * count)]
        self._headers = [self._headers[place] for place in self._places]
        self._blocks: dict[int, list[list[str]]] = {}

    def follow(self, frame: Frame) -> None:
        self.frame, self._blocks = frame, {}

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return self._headers[section] if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.cells(index.row())[index.column()]
        if role == Role.TextAlignmentRole:
            return RIGHT
        if role == Role.ForegroundRole:
            colors, held_out = theme.colors, self._held_out[index.row()]
            marks = {"✓": colors.good, "✗": colors.bad}
            return QColor(marks.get(self.cells(index.row())[index.column()], colors.muted if held_out else colors.ink))
        if (
            role == Role.BackgroundRole
            and tuple(self.frame.data.values[self.rows[index.row()]]) == self.frame.view.probe
        ):
            return QColor(theme.colors.highlight)
        return None

    def cells(self, row: int) -> list[str]:
        block, place = divmod(row, BLOCK)
        if block not in self._blocks:
            self._blocks[block] = self._work_out(slice(block * BLOCK, (block + 1) * BLOCK))
        return self._blocks[block][place]

    def _work_out(self, block: slice) -> list[list[str]]:
        data, network, rows = self.frame.data, self.frame.network, self.rows[block]
        table, trace = data.table, network.trace(data.encode(data.values[rows]))
        z, a = trace.output.z, trace.output.a
        t, answers = data.all_in_units(data.targets(rows, network.output).T), data.answers(network.output, z, a)
        is_whole = ACTIVATIONS[network.output.activation].flat
        lines, decimals = [], 0 if is_whole else max(self._decimals, self.frame.view.decimals)
        for place, (index, right) in enumerate(
            zip(rows, data.right(network.output, z, a, table.targets[rows]), strict=True)
        ):
            digits = 3 if data.is_on_plane else 6
            cells = [table.cell_text(*each, digits) for each in enumerate(data.values[index, : len(self._inputs)])] or [
                str(index + 1)
            ]
            if hidden := self._hidden:
                cells.append(self.frame.number(trace.layers[hidden.layer].a[hidden.neuron, place]))
            if self._by_class:
                said = int(answers[0, place])
                sure = format_fixed(a[said * self.frame.now.by_class, place], 2)
                cells += [table.classes[int(table.targets[index, 0])], f"{table.classes[said]} ({sure})"]
            else:
                cells += [format_brief(value, digits) for value in t[:, place]]
                cells += [
                    format_brief(value)
                    if table.is_measured
                    else self.frame.conceal(value, format_fixed(value, decimals))
                    for value in data.all_in_units(a)[:, place]
                ]
            cells.append("✓" if right else "✗")
            lines.append([cells[each] for each in self._places])
        return lines


class TablePanel(Panel):
    name = "table"

    decimals = 6

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Table"))
        self.table = QTableView(showGrid=False, wordWrap=False)
        self.table.setTabKeyNavigation(False)
        self.table.setAccessibleName(_("Targets and outputs"))
        self.table.setToolTip(tip(_("Click a row to send it through the network. Test rows come last, in grey.")))
        self.table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setMinimumSectionSize(1)
        self.table.verticalHeader().setDefaultSectionSize(theme.px(19))
        self.table.horizontalHeader().setDefaultAlignment(RIGHT)
        self.table.horizontalHeader().setMinimumSectionSize(1)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.horizontalHeader().setResizeContentsPrecision(8)
        self.table.clicked.connect(self._probe)
        self.table.activated.connect(self._probe)
        self.subset = Readout(color=theme.colors.gradient)
        self.show_all = tool(
            _("All rows"), _("Show every row again."), lambda: session.set_view(subset=None), style="link"
        )
        self._subset_row = holding(row(self.subset, self.show_all))
        column(self._subset_row, self.table, spacing=0, parent=self)
        self.model: RowsModel | None = None

    def display(self, frame: Frame) -> None:
        if (
            self.changed(
                "rows",
                frame.data,
                frame.network.output.neurons,
                subset := frame.view.subset,
                hidden_column(frame),
                "targets" in frame.hidden_controls,
            )
            or self.model is None
        ):
            self._subset_row.setVisible(subset is not None)
            self.subset.setText(subset.title if subset else "")
            model = RowsModel(frame, self.decimals)
            self.table.setModel(model)
            self.model = model
        if self.changed("outputs", frame.now, frame.view.probe, frame.view.decimals, frame.lesson.secrets):
            self.model.follow(frame)
            self.table.viewport().update()
        if self.changed("columns", self.model, self.width(), frame.view.decimals, frame.network.output):
            self._share_width(self.model.columnCount())

    def _share_width(self, count: int) -> None:
        header = self.table.horizontalHeader()
        widths = [max(self.table.sizeHintForColumn(index), header.sectionSizeHint(index)) + 2 for index in range(count)]
        spare = max(0, self.width() - 10 - sum(widths)) // count
        for index, width in enumerate(widths):
            header.resizeSection(index, width + spare)

    def _probe(self, index: QModelIndex) -> None:
        if self.model:
            self.session.set_view(probe=tuple(self.model.frame.data.values[self.model.rows[index.row()]].tolist()))


class TruthTable(TablePanel):
    """Gates and typed rows need few settings, so a narrow table fits under them and stays in sight."""

    name = "truth_table"
    decimals = 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table.setAccessibleName(_("Truth table"))
        self.table.setFixedHeight(theme.px(19) * 4 + self.table.horizontalHeader().fontMetrics().height() + 8)

    def wanted(self, frame: Frame) -> bool:
        table = frame.data.table
        return (
            not (frame.data.is_split or frame.data.is_on_plane)
            and len(table.columns) + 2 * len(table.target_names) <= 5
        )
