"""A table's reading, shown before it is used. Every guess can be changed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QProgressBar,
    QTableView,
    QWidget,
)

from neuralplay.data.table import Table
from neuralplay.formats.tables import choices
from neuralplay.formats.tables.choices import Choices
from neuralplay.formats.tables.sheet import Sheet
from neuralplay.gui import theme
from neuralplay.gui.widgets.buttons import check
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, form, holding, row
from neuralplay.gui.widgets.text import label, tip
from neuralplay.gui.worker import Worker
from neuralplay.project import Project
from neuralplay.setups import table_project
from neuralplay.text import InputError, _

Index = QModelIndex | QPersistentModelIndex
Read = Callable[[bool | None, Callable[[float], None]], Sheet]  # given whether there are names, and a progress
Role, Buttons = Qt.ItemDataRole, QDialogButtonBox.StandardButton


class Cancelled(InputError):
    pass


class TableDialog(QDialog):
    """All the slow work is done by a worker, which outlives the dialog."""

    def __init__(
        self, parent: QWidget, worker: Worker, name: str, read: Read, use: Callable[[Project], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Read “{name}”").format(name=name))
        self._worker, self._read, self._use = worker, read, use
        self._sheet: Sheet | None = None
        self._table: Table | None = None
        self._share, self._job = 0.0, object()

        self.target = Choice(_("The column that the network learns to predict."), {}, self._set_target)
        self.kind = Choice(
            _("Classes are names to choose among. Regression predicts an amount."),
            {True: _("Classes"), False: _("Regression")},
            self._set_kind,
        )
        self.has_names = check(
            _("The first row has names"), _("Untick this if the first row is data like the others."), self._load
        )
        self.inputs = QListWidget()
        self.inputs.setAccessibleName(_("Inputs"))
        self.inputs.setToolTip(tip(_("The columns that the network is given.")))
        self.inputs.itemChanged.connect(self._build)
        self.preview = QTableView(wordWrap=False)
        self.preview.setAccessibleName(_("The table as it was read"))
        self.preview.verticalHeader().setDefaultSectionSize(theme.px(21))
        self.summary, self.notices = label(wraps=True), QPlainTextEdit(readOnly=True)
        self.notices.setAccessibleName(_("Notices"))
        self.notices.setFixedHeight(theme.px(92))
        self.bar = QProgressBar(textVisible=False)
        self.buttons = QDialogButtonBox(Buttons.Ok | Buttons.Cancel)
        self.buttons.accepted.connect(self._finish)
        self.buttons.rejected.connect(self.reject)
        self._side = holding(
            column(
                form((_("Target"), self.target), (_("Learn it as"), self.kind)),
                label(_("Inputs"), muted=True),
                self.inputs,
            )
        )
        self._side.setFixedWidth(theme.px(250))
        column(
            row(self._side, self.preview, spacing=12),
            self.summary,
            self.notices,
            self.bar,
            row(self.has_names, self.buttons),
            margin=12,
            parent=self,
        )
        self.resize(theme.px(920), theme.px(560))
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(lambda: self.bar.setValue(round(100 * self._share)))
        self._load(None)

    def done(self, result: int) -> None:
        self._job = None  # the worker sees this at its next report, and gives up
        super().done(result)
        self.deleteLater()

    def _run(self, work: Callable[[Callable[[float], None]], Any], done: Callable[[Any], None]) -> None:
        """Only the latest job counts."""
        self._job = job = object()

        def report(share: float) -> None:
            if self._job is not job:
                raise Cancelled
            self._share = share

        def attempt() -> object:
            try:
                report(0)
                return work(report)
            except InputError as error:
                return error

        def deliver(result: object) -> None:
            if self._job is job:
                self._timer.stop()
                self.bar.hide()
                self._refuse(result) if isinstance(result, InputError) else done(result)

        self.buttons.button(Buttons.Ok).setEnabled(False)
        self.bar.show()
        self._timer.start()
        self._worker.start(attempt, deliver)

    def _refuse(self, error: InputError) -> None:
        self.summary.setText(str(error))
        self.summary.setStyleSheet(f"color: {theme.colors.bad}")
        self.notices.clear()

    def _load(self, has_names: bool | None) -> None:
        self._side.setEnabled(False)
        self.summary.setText(_("Reading…"))
        self._run(
            lambda report: (sheet := self._read(has_names, report), choices.guess(sheet)),
            lambda found: self._show_sheet(*found),
        )

    def _show_sheet(self, sheet: Sheet, guessed: Choices) -> None:
        self._sheet, self._model = sheet, _Preview(sheet)
        self.preview.setModel(self._model)
        self.has_names.setChecked(sheet.has_names)
        self.target.set_options({index: each.name for index, each in enumerate(sheet.columns)})
        self._side.setEnabled(True)
        self._show_choices(sheet, guessed)
        if len(sheet.columns) < 40:
            self.preview.horizontalHeader().setResizeContentsPrecision(20)
            self.preview.resizeColumnsToContents()

    def _show_choices(self, sheet: Sheet, chosen: Choices) -> None:
        self.target.show_value(chosen.target)
        self.kind.show_value(chosen.classes)
        self.inputs.clear()
        inputs = set(chosen.inputs)
        for index, each in enumerate(sheet.columns):
            item = QListWidgetItem(each.name)
            item.setCheckState(Qt.CheckState.Checked if index in inputs else Qt.CheckState.Unchecked)
            self.inputs.addItem(item)
            item.setHidden(index == chosen.target)
        self._build()

    def _set_target(self, target: int) -> None:
        if sheet := self._sheet:
            self._run(lambda _report: choices.guess(sheet, target), partial(self._show_choices, sheet))

    def _set_kind(self, _classes: bool) -> None:
        self._build()

    def _build(self) -> None:
        if sheet := self._sheet:
            inputs = tuple(
                i for i in range(self.inputs.count()) if self.inputs.item(i).checkState() == Qt.CheckState.Checked
            )
            self._model.choices = chosen = Choices(self.target.currentIndex(), inputs, self.kind.currentIndex() == 0)
            self.preview.viewport().update()
            self._run(lambda _report: choices.build(sheet, chosen), lambda built: self._show_table(*built))

    def _show_table(self, table: Table, notices: list[str]) -> None:
        self._table = table
        text = _("{rows:,} rows. From {inputs:,} columns, the network predicts the amount “{target}”.")
        if table.classes:
            text = _(
                "{rows:,} rows. From {inputs:,} columns, the network predicts “{target}”: one of {classes} classes."
            )
        self.summary.setStyleSheet("font-weight: 600")
        self.summary.setText(
            text.format(
                rows=len(table.values),
                inputs=len(table.columns),
                target=table.target_names[0],
                classes=len(table.classes),
            )
        )
        always = _("A fifth of the rows is held out for testing. Numbers are scaled by the training rows alone.")
        self.notices.setPlainText("\n".join(f"• {notice}" for notice in [*notices, always]))
        self.buttons.button(Buttons.Ok).setEnabled(True)
        self.buttons.button(Buttons.Ok).setDefault(True)

    def _finish(self) -> None:
        def use(project: Project) -> None:
            self.accept()
            self._use(project)

        if table := self._table:
            self._run(lambda _report: table_project(table), use)


class _Preview(QAbstractTableModel):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet, self.choices = sheet, Choices(-1, (), False)

    def rowCount(self, parent: Index | None = None) -> int:
        return min(self._sheet.rows, 100_000)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._sheet.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        return self._sheet.columns[section].name if orientation == Qt.Orientation.Horizontal else section + 1

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        place, each = index.column(), self._sheet.columns[index.column()]
        if role == Role.DisplayRole:
            return each.text(index.row())[:80]
        if role == Role.BackgroundRole:
            missing = np.isnan(each.values[index.row()])
            return (
                QColor(theme.colors.notice)
                if missing
                else QColor(theme.colors.highlight)
                if place == self.choices.target
                else None
            )
        if role == Role.ForegroundRole and place != self.choices.target and place not in self.choices.inputs:
            return QColor(theme.colors.faint)
        return None
