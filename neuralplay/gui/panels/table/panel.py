"""The Table view, and the small truth table in the Data card. They fit the columns and rows to their room."""

from time import perf_counter

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from neuralplay.data.table import Table
from neuralplay.experiment.state import Node
from neuralplay.gui.panels.table.model import ROW_HEIGHT, RowsModel
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.long_query import TRAINING_GAP
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import RIGHT, Readout, tip
from neuralplay.text.translation import _

MOST_TRUTH_COLUMNS = 5
# The input columns that always fit. A measured table's names and answers are wider.
FEW_INPUTS = 4
FEW_MEASURED_INPUTS = 2
INPUT_WIDTH = 110  # pixels, for each further one
COLUMN_GAP = 7  # the least that is added to a column, so that its numbers stand clear of the last one's
# A table of a few rows grows with a panel that is larger than this.
USUAL_WIDTH = 300
USUAL_HEIGHT = 150
FEW_ROWS = 4  # as many as a gate has
MOST_TRUTH_ROWS = 8  # in sight at once
LARGEST_ZOOM = 2
FONT_SIZE = 12


class TablePanel(Panel):
    name = "table"
    decimals = 6  # the fewest that an output has, if there is room
    shows_hidden_neuron = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Table"))
        self.table = QTableView(showGrid=False, wordWrap=False)
        self.table.setTabKeyNavigation(False)
        self.table.setAccessibleName(_("Targets and outputs"))
        self.table.setToolTip(tip(_("Click a row to send it through the network.")))
        self.table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setMinimumSectionSize(1)
        self.table.verticalHeader().setDefaultSectionSize(theme.px(ROW_HEIGHT))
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
        self._followed_at = 0.0

    def display(self, frame: Frame) -> None:
        subset = frame.view.subset
        hidden_neuron = _shown_hidden_neuron(frame) if self.shows_hidden_neuron else None
        columns = frame.network.output.neurons, hidden_neuron, "targets" in frame.hidden_controls
        shows_inputs = self._has_room_for_inputs(frame.data.table)
        if self.changed("model", frame.data, subset, columns, shows_inputs) or self.model is None:
            self._subset_row.setVisible(subset is not None)
            self.subset.setText(subset.title if subset else "")
            model = RowsModel(frame, self.decimals, hidden_neuron, shows_inputs)
            self.table.setModel(model)
            self.model = model
        outputs = frame.now, frame.view.probe, frame.view.decimals, frame.lesson.secrets
        if not self._is_too_soon(frame) and self.changed("outputs", *outputs):
            self._followed_at = perf_counter()
            self.model.follow(frame)
            self.table.viewport().update()
        zoom = self._zoom(frame, self.model)
        if self.changed("zoom", zoom, self.height()):
            self._set_zoom(zoom)
        if self.changed("columns", self.model, self.width(), frame.view.decimals, frame.network.output, zoom):
            self._share_width(self.model)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _has_room_for_inputs(self, table: Table) -> bool:
        few = FEW_MEASURED_INPUTS if table.is_measured else FEW_INPUTS
        spare_width = max(0, self.width() - theme.px(USUAL_WIDTH))
        return len(table.columns) <= few + spare_width // theme.px(INPUT_WIDTH)

    def _zoom(self, frame: Frame, model: RowsModel) -> float:
        """Where a lesson gives a truth table a large card, its letters are larger."""
        if self.name not in frame.project.look.panels or model.rowCount() > FEW_ROWS:
            return 1
        growth = min(self.width() / theme.px(USUAL_WIDTH), self.height() / theme.px(USUAL_HEIGHT))
        return min(max(1, growth), LARGEST_ZOOM)

    def _set_zoom(self, zoom: float) -> None:
        letters = f"QTableView, QHeaderView {{ font-size: {theme.px(FONT_SIZE * zoom)}px }}"
        if zoom > 1:
            self.table.setStyleSheet(letters)
            row_height = self.height() // (FEW_ROWS + 1)  # the heading takes less than a row
        else:
            self.table.setStyleSheet("")
            row_height = theme.px(ROW_HEIGHT)
        self.table.verticalHeader().setDefaultSectionSize(row_height)

    def _is_too_soon(self, frame: Frame) -> bool:
        """Large pictures are slow to answer and to draw, so in training they are not redone in every frame."""
        is_slow = frame.playing and frame.data.table.heading.has_large_pictures
        return is_slow and perf_counter() - self._followed_at < TRAINING_GAP

    def _share_width(self, model: RowsModel) -> None:
        """Each column gets what it needs, and an equal share of what is left. Extra decimals go before columns do."""
        room = self.width() - 10
        model.set_decimals(self.decimals)
        widths = self._needed_widths(model)
        if sum(widths) > room:
            model.set_decimals(0)
            widths = self._needed_widths(model)
        spare = max(0, room - sum(widths))
        for index, width in enumerate(widths):
            self.table.horizontalHeader().resizeSection(index, width + spare // len(widths))
        self.table.viewport().update()

    def _needed_widths(self, model: RowsModel) -> list[int]:
        header = self.table.horizontalHeader()
        widest_point = self.table.fontMetrics().horizontalAdvance(" −0.000 ")
        widths = []
        for index in range(model.columnCount()):
            needed = max(self.table.sizeHintForColumn(index), header.sectionSizeHint(index))
            if model.frame.data.is_on_plane and index < len(model.frame.data.table.columns):
                needed = max(needed, widest_point)  # Qt measures only some of the rows
            widths.append(needed + theme.px(COLUMN_GAP if index > 0 else 2))
        return widths

    def _probe(self, index: QModelIndex) -> None:
        if self.model:
            self.session.set_view(probe=self.model.values(index.row()))


class TruthTable(TablePanel):
    """Gates and typed rows need few settings, so a narrow table fits under them and stays in sight."""

    name = "truth_table"
    decimals = 0
    shows_hidden_neuron = False  # it would push the output out of sight

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table.setAccessibleName(_("Truth table"))

    def display(self, frame: Frame) -> None:
        rows = min(max(len(frame.data.values), FEW_ROWS), MOST_TRUTH_ROWS)
        header_height = self.table.horizontalHeader().fontMetrics().height() + 8
        self.table.setFixedHeight(header_height + rows * theme.px(ROW_HEIGHT))
        super().display(frame)

    def wanted(self, frame: Frame) -> bool:
        data = frame.data
        if data.is_split or data.is_on_plane:
            return False
        columns = len(data.table.columns) + 2 * len(data.table.target_names)  # each target has an output beside it
        return columns <= MOST_TRUTH_COLUMNS


def _shown_hidden_neuron(frame: Frame) -> Node | None:
    """In a truth table, the selected neuron has a column too, if it is in a hidden layer."""
    node = frame.view.selected
    if frame.data.is_split or frame.now.is_output(node) or frame.view.cursor:
        return None
    return node
