"""A table's reading, shown before it is used. Every part of it can be changed."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QProgressBar, QTableView, QWidget

from neuralplay.data.table import Table
from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.experiment.table_defaults import table_project
from neuralplay.formats.progress import Progress
from neuralplay.formats.tables.building import build
from neuralplay.formats.tables.columns import Sheet, interpret
from neuralplay.formats.tables.guesses import Reading, decide
from neuralplay.formats.tables.options import Notice, TableOptions
from neuralplay.formats.tables.raw import RawTable
from neuralplay.gui.dialogs.table_form import ReadingForm
from neuralplay.gui.dialogs.table_preview import PreviewModel
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.text import label
from neuralplay.text.names import listed
from neuralplay.text.translation import _

Read = Callable[[TableOptions, Progress], RawTable]
Buttons = QDialogButtonBox.StandardButton
MANY_COLUMNS = 40  # too many to fit each to its contents quickly


class Cancelled(InputError):
    """Raised on the worker, to end a job that is no longer wanted."""


class TableDialog(QDialog):
    """All the slow work is done by a worker, which outlives the dialog."""

    def __init__(
        self, parent: QWidget, worker: Worker, name: str, read: Read, use: Callable[[Project], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Read “{name}”").format(name=name))
        self._worker = worker
        self._read = read
        self._use = use
        self._sheet: Sheet | None = None
        self._table: Table | None = None
        self._fraction_done = 0.0
        self._job: object = None  # a token that stands for the latest job
        self._is_closed = False

        self.form = ReadingForm(self._load, self._decide)
        self.form.setFixedWidth(theme.px(290))
        self.preview = QTableView(wordWrap=False)
        self.preview.setAccessibleName(_("The table as it was read"))
        self.preview.verticalHeader().setDefaultSectionSize(theme.px(21))
        self._model: PreviewModel | None = None
        self.summary = label(wraps=True)
        self.notices = QPlainTextEdit(readOnly=True)
        self.notices.setAccessibleName(_("Notices"))
        self.notices.setFixedHeight(theme.px(104))
        self.bar = QProgressBar(textVisible=False)
        self.buttons = QDialogButtonBox(Buttons.Ok | Buttons.Cancel)
        self.buttons.accepted.connect(self._finish)
        self.buttons.rejected.connect(self.reject)
        top = row(self.form, self.preview, spacing=12)
        column(top, self.summary, self.notices, self.bar, self.buttons, margin=12, parent=self)
        self.resize(theme.px(960), theme.px(600))
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(lambda: self.bar.setValue(round(100 * self._fraction_done)))
        self._load(TableOptions())

    def done(self, result: int) -> None:
        self._is_closed = True  # the worker sees this at its next report, and gives up
        super().done(result)
        self.deleteLater()

    def _run(self, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        """Do `work` on the worker, and give its result to `done`, unless a later job has begun by then."""
        job = object()
        self._job = job

        def is_wanted() -> bool:
            return self._job is job and not self._is_closed

        def report(fraction: float) -> None:
            if not is_wanted():
                raise Cancelled
            self._fraction_done = fraction

        def attempt() -> object:
            try:
                report(0)
                return work(report)
            except InputError as error:
                return error

        def deliver(result: object) -> None:
            if not is_wanted():
                return
            self._timer.stop()
            self.bar.hide()
            if isinstance(result, InputError):
                self._show_error(result)
            else:
                done(result)

        self.buttons.button(Buttons.Ok).setEnabled(False)
        self.bar.show()
        self._timer.start()
        self._worker.start(attempt, deliver)

    def _show_error(self, error: InputError) -> None:
        self.summary.setText(str(error))
        self.summary.setStyleSheet(f"color: {theme.colors.bad}")
        self.notices.clear()

    def _load(self, options: TableOptions) -> None:
        """Read the file again."""

        def loaded(sheet: Sheet) -> None:
            self._sheet = sheet
            self._model = PreviewModel(sheet)
            self.preview.setModel(self._model)
            if len(sheet.columns) < MANY_COLUMNS:
                self.preview.horizontalHeader().setResizeContentsPrecision(20)
                self.preview.resizeColumnsToContents()
            self.form.show_sheet(sheet)
            self._decide(options)

        self._sheet = None
        self.form.wait_for_sheet()
        self.summary.setText(_("Reading…"))
        self._run(lambda report: interpret(self._read(options, report)), loaded)

    def _decide(self, options: TableOptions) -> None:
        """Settle what the columns are for, and make the table."""
        sheet = self._sheet
        if sheet is None:
            return

        def decided(reading: Reading) -> None:
            assert self._model
            self.form.show_reading(reading)
            self._model.roles = reading.roles
            self.preview.viewport().update()
            self._run(lambda _report: build(sheet, reading), lambda built: self._show_table(*built))

        self._run(lambda _report: decide(sheet, options), decided)

    def _show_table(self, table: Table, notices: list[Notice]) -> None:
        is_first = self._table is None
        self._table = table
        if table.classes:
            text = _(
                "{rows:,} rows. From {inputs:,} columns, the network predicts “{target}”: one of {classes} classes."
            )
        elif len(table.target_names) == 1:
            text = _("{rows:,} rows. From {inputs:,} columns, the network predicts the amount “{target}”.")
        else:
            text = _("{rows:,} rows. From {inputs:,} columns, the network predicts these amounts: {target}.")
        counts = {"rows": len(table.values), "inputs": len(table.columns), "classes": len(table.classes)}
        self.summary.setStyleSheet("font-weight: 600")
        self.summary.setText(text.format(target=listed(table.target_names), **counts))
        lines = [notice.text for notice in notices]
        lines.append(_("A fifth of the rows is held out for testing. Numbers are scaled by the training rows alone."))
        self.notices.setPlainText("\n".join(f"• {line}" for line in lines))
        ok = self.buttons.button(Buttons.Ok)
        ok.setEnabled(True)
        ok.setDefault(True)
        if is_first:
            ok.setFocus()

    def _finish(self) -> None:
        def use(project: Project) -> None:
            self.accept()
            self._use(project)

        if table := self._table:
            self._run(lambda _report: table_project(table), use)
