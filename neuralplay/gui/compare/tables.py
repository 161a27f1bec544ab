"""The table of a comparison's groups or runs, with its tabs and its choice of grouping."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from neuralplay.analysis.comparison.summaries import Results, group_columns, groups_of, run_columns
from neuralplay.analysis.comparison.variants import Vary
from neuralplay.experiment.edits.options import OPTIONS
from neuralplay.gui.compare.charts import color_of
from neuralplay.gui.compare.report import Group, RunIndex
from neuralplay.gui.compare.table_model import SECOND_LINE, ResultsModel
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton
from neuralplay.gui.widgets.fields import Tabs
from neuralplay.gui.widgets.item_models import Index, Role
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.text import RIGHT, Aside, tip
from neuralplay.text.translation import _

MEDIANS_TAB, MEANS_TAB, EVERY_RUN_TAB = range(3)
CHARTED_AT_FIRST = 6  # groups from the top of the table, while none is selected
MOST_CHARTED = 10  # as there are no more colours
ROW_HEIGHT = 22
TWO_LINE_HEIGHT = 36
SECOND_LINE_SIZE = 10.5
CELL_PADDING = 4


class TwoLineDelegate(QStyledItemDelegate):
    """A cell's text, and perhaps a quieter line under it. A selected row keeps the colour that it has in the charts."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colors = theme.colors
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colors.highlight))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(colors.faint))
            painter.drawRect(option.rect.adjusted(0, 0, -1, -1))
        box = option.rect.adjusted(0, 2, -CELL_PADDING, -2)
        if second_line := index.data(SECOND_LINE):
            painter.setPen(QColor(colors.muted))
            painter.setFont(theme.font(SECOND_LINE_SIZE))
            painter.drawText(box.adjusted(0, box.height() // 2, 0, 0), RIGHT, second_line)
            box.setHeight(box.height() // 2)
        painter.setPen(index.data(Role.ForegroundRole) or option.palette.color(QPalette.ColorRole.Text))
        painter.setFont(option.font)
        painter.drawText(box, RIGHT, index.data())
        painter.restore()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        longest = max(index.data(), index.data(SECOND_LINE), key=len)
        return QSize(option.fontMetrics.horizontalAdvance(longest) + 3 * CELL_PADDING, theme.px(ROW_HEIGHT))


class ResultsView(QTableView):
    """Each column is as wide as its text needs, and they share the room that is left."""

    def __init__(self, model: ResultsModel) -> None:
        super().__init__(showGrid=False)
        self.setModel(model)
        self.setItemDelegate(TwoLineDelegate(self))
        self.setAccessibleName(_("Results"))
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(RIGHT)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(0)  # only the rows in sight are measured
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)  # by no column, at first
        self.setSortingEnabled(True)
        header.setSortIndicatorShown(False)  # it would cover the heading, which has an arrow of its own
        self.setCornerWidget(QWidget())
        self.verticalScrollBar().valueChanged.connect(self.fit_columns)

    def fit_columns(self) -> None:
        header = self.horizontalHeader()
        columns = range(header.count())
        widths = [max(self.sizeHintForColumn(each), header.sectionSizeHint(each)) for each in columns]
        spare = max(0, self.viewport().width() - sum(widths))
        for each, width in enumerate(widths):
            self.setColumnWidth(each, width + spare // len(widths))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()


class ResultsTable(QWidget):
    """`charted` has the groups that the charts should show: those that are selected, or else the first."""

    def __init__(
        self, charted_changed: Callable[[], None], opened: Callable[[RunIndex], None], *tools: QWidget
    ) -> None:
        super().__init__()
        self._charted_changed = charted_changed
        self._opened = opened
        self._results: Results | None = None
        self._vary: Vary = {}
        self._grouped_by: list[str] = []
        self._selected: list[int] = []  # the keys of groups
        self._is_refreshing = False
        self.charted: list[Group] = []

        self.model = ResultsModel()
        self.view = ResultsView(self.model)
        self.tabs = Tabs(_("Medians"), _("Means"), _("Every run"))
        self.tabs.setTabToolTip(MEANS_TAB, tip(_("The mean ± the standard deviation, with the median under it.")))
        explanation = _("Each row pools the runs that agree in the ticked settings.")
        self.grouping = MenuButton(_("Group by"), explanation, stays_open=True)
        self.grouping.hide()  # until something is varied
        self.hint = Aside()
        layout = column(row(self.tabs, self.grouping, self.hint, *tools), self.view, spacing=2, parent=self)
        layout.setContentsMargins(0, 4, 0, 0)

        self.tabs.currentChanged.connect(self._refresh)
        self.view.horizontalHeader().sortIndicatorChanged.connect(self._sorted)
        self.view.selectionModel().selectionChanged.connect(self._selection_changed)
        self.view.clicked.connect(self._open)
        self.view.activated.connect(self._open)

    def begin(self, vary: Vary) -> None:
        """Empty the table for a new comparison. If that varies the same settings, the grouping stays."""
        if list(vary) != list(self._vary):
            self._grouped_by = list(vary)
        self._vary = vary
        self._results = None
        self._selected = []
        self.charted = []
        self.model.show_columns({})
        self.grouping.options.clear()
        for name in vary:
            action = self.grouping.options.addAction(_(OPTIONS[name].label))
            action.setCheckable(True)
            action.setChecked(name in self._grouped_by)
            action.triggered.connect(self._regroup)
        self._refresh()

    def copy_from(self, other: "ResultsTable") -> None:
        self._vary = other._vary
        self._grouped_by = other._grouped_by
        self.tabs.setCurrentIndex(other.tabs.currentIndex())

    def show_results(self, results: Results) -> None:
        self._results = results
        self._refresh()

    @property
    def _shows_runs(self) -> bool:
        return self.tabs.currentIndex() == EVERY_RUN_TAB

    def _regroup(self) -> None:
        actions = self.grouping.options.actions()
        self._grouped_by = [name for name, action in zip(self._vary, actions, strict=True) if action.isChecked()]
        self._selected = []
        self._refresh()

    def _refresh(self) -> None:
        has_means = self.tabs.currentIndex() == MEANS_TAB
        self.view.verticalHeader().setDefaultSectionSize(theme.px(TWO_LINE_HEIGHT if has_means else ROW_HEIGHT))
        self.grouping.setVisible(bool(self._vary) and not self._shows_runs)
        if self._shows_runs:
            self.hint.say(_("Click a run to open it in the playground."))
        else:
            self.hint.say(_("Select rows to draw them above."))
        if self._results is None:
            return
        self._is_refreshing = True
        scrolled = self.view.verticalScrollBar().value()
        if self._shows_runs:
            self.model.show_columns(run_columns(self._results))
        else:
            self.model.show_columns(group_columns(self._results, self._grouped_by, has_means))
        self._restore_selection()
        self._follow_sorted_column()
        self.view.verticalScrollBar().setValue(scrolled)
        self.view.fit_columns()
        self._is_refreshing = False
        self._choose_charted()

    def _restore_selection(self) -> None:
        """The view forgets it whenever a column comes or goes."""
        wanted = [] if self._shows_runs else self._selected
        if set(wanted) == set(self._keys_selected_in_view()):
            return
        selection = QItemSelection()
        for number in np.flatnonzero(np.isin(self.model.keys, wanted)).tolist():
            selection.select(self.model.index(number, 0), self.model.index(number, len(self.model.names) - 1))
        self.view.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _follow_sorted_column(self) -> None:
        """Tell the header where it has moved to, so that a second click on it reverses the order."""
        header = self.view.horizontalHeader()
        names = self.model.names
        section = names.index(self.model.sorted_by) if self.model.sorted_by in names else -1
        header.setSortIndicator(section, header.sortIndicatorOrder())

    def _keys_selected_in_view(self) -> list[int]:
        is_selected = np.zeros(len(self.model.keys), dtype=bool)
        for block in self.view.selectionModel().selection().toList():
            is_selected[block.top() : block.bottom() + 1] = True
        return list(self.model.keys[is_selected].tolist())

    def _sorted(self) -> None:
        if not self._is_refreshing:
            self._refresh()

    def _selection_changed(self) -> None:
        if not self._is_refreshing and not self._shows_runs:
            self._selected = self._keys_selected_in_view()
            self._choose_charted()

    def _choose_charted(self) -> None:
        """Under Every run, the charts stay as they were."""
        groups = groups_of(self._vary, self._grouped_by)
        if self._shows_runs:
            self.model.show_colors({})
            if self.charted:
                return
            keys = list(range(len(groups)))[:CHARTED_AT_FIRST]
        else:
            keys = self._selected[:MOST_CHARTED] or self.model.keys[:CHARTED_AT_FIRST].tolist()
            self.model.show_colors({key: color_of(place) for place, key in enumerate(keys)})
        charted = [self._group(groups[key].tolist()) for key in keys]
        if charted != self.charted:
            self.charted = charted
            self._charted_changed()

    def _group(self, variants: list[int]) -> Group:
        """It is named by its values of the settings in which the groups differ."""
        places = np.unravel_index(variants[0], [len(values) for values in self._vary.values()])
        place_of = dict(zip(self._vary, places, strict=True))
        differing = [name for name in self._grouped_by if len(self._vary[name]) > 1]
        named = differing or self._grouped_by
        values = [self._vary[name][place_of[name]] for name in named]
        return Group(", ".join(values), tuple(variants))

    def _open(self, index: QModelIndex) -> None:
        if self._results and self._shows_runs:
            begun = np.argwhere(self._results.has_begun)
            key = self.model.keys[index.row()]
            variant, seed = begun[key].tolist()
            self._opened(RunIndex(variant, seed))
