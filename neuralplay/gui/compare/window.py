"""The Compare window. It and its worker take turns, as the playground's do."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QDialog, QHeaderView, QProgressBar, QTableView, QWidget

from neuralplay.analysis.comparison.runner import Comparison
from neuralplay.analysis.comparison.summaries import Question
from neuralplay.core.batches import Position
from neuralplay.errors import InputError
from neuralplay.experiment import trainer
from neuralplay.formats.exports.results import for_excel, rows_csv
from neuralplay.formats.files import write_file
from neuralplay.gui.compare.charts import Curves, Surfaces
from neuralplay.gui.compare.form import CompareForm
from neuralplay.gui.compare.report import TEST, TRAIN, Report, Reporter
from neuralplay.gui.compare.tables import ResultsModel
from neuralplay.gui.dialogs.asking import choose_file
from neuralplay.gui.menus.exporting import save_picture
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import check, push
from neuralplay.gui.widgets.fields import Tabs
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row, scrolling
from neuralplay.gui.widgets.text import RIGHT, Readout, tip
from neuralplay.text.names import listed
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _

SECONDS_BETWEEN_REPORTS = 0.1
EVERY_RUN_TAB = 1
MOST_LISTED = 4  # data sets, and shapes of network, in the heading

# The comparison that the window first opens with.
FIRST_RATE_FACTORS = (0.1, 1, 10)
FIRST_RUNS = 8
MOST_FIRST_EPOCHS = 200


class CompareWindow(QDialog):
    """Trains many runs of some variants of a network, and shows their pictures, curves and figures."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Compare"))
        self._session = session
        self.worker = Worker(self)
        self.worker.refused.connect(self._show_error)
        self._reporter: Reporter | None = None
        self.report: Report | None = None
        self.running = False
        self._question: Question | None = None  # while one is chosen, Start runs its network, and not the playground's
        self._question_title = ""  # of the question that the results answer, untranslated, if they answer one
        self._playground = session.project.now  # as it was at the last start

        self.form = CompareForm(self._start_or_stop, self.ask)
        self.status = Readout(color=theme.colors.muted)
        self.form.add_status(self.status)
        self.bar = QProgressBar(textVisible=False)
        self.subject = Readout(bold=True)
        self.test_loss = check(
            _("Test loss"),
            _("Draw the loss on the held-out rows, in place of the training loss."),
            lambda _on: self._redraw(),
        )
        self.surfaces = Surfaces(self._open_run)
        self.curves = Curves()
        self.tabs = Tabs(_("Medians"), _("Every run"))
        self.tabs.currentChanged.connect(self._request_report)
        self.model = ResultsModel()
        self.table = self._results_table()
        self.save_table = push(_("Export the table…"), _("Save the table that is on show, as CSV."), self._export_table)
        self.save_figure = push(
            _("Export the figure…"), _("Save the surfaces and the curves as a picture."), self._export_figure
        )
        self._lay_out()
        self.resize(parent.size() * 0.88)

    def open_for_project(self) -> None:
        """Show it, with a first comparison under way if it has none."""
        self.show()
        self.raise_()
        self.activateWindow()
        if self._session.project.now is not self._playground:
            self._choose_question(None)
        if self._reporter is None:
            now = self._session.project.now
            rates = [format_brief(now.learning.rate * factor, 3) for factor in FIRST_RATE_FACTORS]
            epochs = min(trainer.suitable_epochs(now), MOST_FIRST_EPOCHS)
            self.form.fill({"rate": rates}, FIRST_RUNS, epochs)
            self._start_or_stop()

    def take_over(self, other: "CompareWindow") -> None:
        """Go on where a window in the old language or theme has come to."""
        was_running = other.running
        other._set_running(False)
        other.worker.finish()
        self.form.copy(other.form)
        self._choose_question(other._question)
        self._playground = other._playground
        self.test_loss.setChecked(other.test_loss.isChecked())
        self.tabs.setCurrentIndex(other.tabs.currentIndex())
        self.setGeometry(other.geometry())
        self.setVisible(other.isVisible())
        if other._reporter:
            self._set_running(was_running)
            self._started(other._question_title, other._reporter)

    def done(self, result: int) -> None:
        self._set_running(False)
        super().done(result)

    def _lay_out(self) -> None:
        heading = row(self.subject, self.test_loss)
        pictures = row(scrolling(column(self.surfaces)), self.curves, spacing=12)
        pictures.setStretch(0, 6)
        pictures.setStretch(1, 5)
        tools = row(self.tabs, None, self.save_table, self.save_figure)
        layout = column(self.form, self.bar, heading, pictures, tools, self.table, margin=12, parent=self)
        layout.setStretchFactor(pictures, 3)
        layout.setStretchFactor(self.table, 2)

    def _results_table(self) -> QTableView:
        table = QTableView(showGrid=False)
        table.setModel(self.model)
        table.setAccessibleName(_("Results"))
        table.setToolTip(tip(_("Under Every run, click a run to open it in the playground.")))
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(theme.px(22))
        header = table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(RIGHT)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)  # by no column, at first
        table.setSortingEnabled(True)
        table.clicked.connect(self._open_row)
        table.activated.connect(self._open_row)
        return table

    def _shows_every_run(self) -> bool:
        return self.tabs.currentIndex() == EVERY_RUN_TAB

    def ask(self, question: Question | None) -> None:
        """None goes back to the playground's network."""
        self._choose_question(question)
        if question:
            self.form.fill({**question.vary}, question.runs, question.epochs)
        self._begin()

    def _choose_question(self, question: Question | None) -> None:
        self._question = question
        self.form.show_subject(question)

    def _start_or_stop(self) -> None:
        if self.running:
            self._set_running(False)
        else:
            self._begin()

    def _started(self, question_title: str, reporter: Reporter) -> None:
        variants = reporter.comparison.variants
        self._reporter = reporter
        self.report = None
        self.model.show_rows([])
        self._question_title = question_title
        self.subject.setText(_(question_title) if question_title else _networks_run(reporter.comparison))
        goal = variants[0].goal
        if goal.when == "loss":
            success = _("Success is a training loss of {loss} or less.")
            self._show_status(success.format(loss=format_brief(goal.loss)))
        else:
            self._show_status(_("Success is every training row right."))
        has_test = all(len(variant.project.now.data.split.test) > 0 for variant in variants)
        self.test_loss.setEnabled(has_test)
        self.test_loss.setChecked(has_test and self.test_loss.isChecked())
        self._request_report()

    def _begin(self) -> None:
        self._session.pause()
        self.worker.discard()
        try:
            asked = self.form.read()
        except InputError as error:
            self._show_error(error)
            return
        project = self._session.project
        self._playground = project.now
        question_title = ""
        if question := self._question:
            project = question.project()
            if asked.vary == {name: list(values) for name, values in question.vary.items()}:
                question_title = question.title

        def prepare() -> Reporter:
            return Reporter(Comparison(project, asked.vary, asked.runs, asked.epochs))

        self._set_running(True)
        self.worker.start(prepare, partial(self._started, question_title))

    def _request_report(self) -> None:
        """Have the worker make a report, after some training if the comparison is running."""
        if self._reporter and not self.worker.busy:
            seconds = SECONDS_BETWEEN_REPORTS if self.running else 0.0
            advance = partial(self._reporter.advance, seconds, with_runs=self._shows_every_run())
            self.worker.start(advance, self._report_arrived)

    def _report_arrived(self, report: Report) -> None:
        self.report = report
        self._set_running(self.running and not report.finished)
        self._redraw()
        self.repaint()  # now, while the worker rests
        lacks_runs = self._shows_every_run() and not report.runs and report.progress > 0  # the tab was opened meanwhile
        if self.running or lacks_runs:
            QTimer.singleShot(0, self, self._request_report)

    def _redraw(self) -> None:
        if report := self.report:
            self.bar.setValue(round(100 * report.progress))
            self.surfaces.show_report(report)
            self.curves.show_report(report, TEST if self.test_loss.isChecked() else TRAIN)
            self.model.show_rows(report.runs if self._shows_every_run() else report.variants)

    def _set_running(self, running: bool) -> None:
        self.running = running
        self.form.start.setText(_("Stop all") if running else _("Start"))

    def _show_error(self, error: InputError) -> None:
        self._set_running(False)
        self._show_status(str(error))

    def _show_status(self, text: str) -> None:
        """The tooltip has all of a text that is too long for the line."""
        self.status.setText(text)
        self.status.setToolTip(tip(text))

    def _open_row(self, index: QModelIndex) -> None:
        if self._reporter is None:
            return
        clicked = self.model.rows[index.row()]
        if "seed" not in clicked:  # it is a variant's medians, and no one run
            return
        for number, variant in enumerate(self._reporter.comparison.variants):
            if all(clicked.get(name) == value for name, value in variant.options.items()):
                self._open_run(number, int(clicked["seed"]))
                return

    def _open_run(self, index: int, seed: int) -> None:
        """The run is trained again in the playground, alone, which gives it its whole history."""
        if self._reporter and self.report:
            comparison = self._reporter.comparison
            self.hide()
            self._set_running(False)
            start = comparison.start_of(comparison.variants[index], seed)
            run = replace(start, pins=self._session.project.pins)
            self._session.open(run, then=partial(self._session.train_to, Position(comparison.epochs)))

    def _export_table(self) -> None:
        content = for_excel(rows_csv(self.model.rows))

        def write(path: Path) -> None:
            # No report can be requested while the worker writes, so one is afterwards.
            self.worker.start(partial(write_file, path, content), lambda _none: self._request_report())

        choose_file(self, _("Export"), [_("CSV tables (*.csv)")], write, Path("comparison.csv"), saving=True)

    def _export_figure(self) -> None:
        figure = Figure(self.subject.text(), [FigurePart.of(self.surfaces), FigurePart.of(self.curves)])
        save_picture(self, self._session, figure, "comparison")


def _networks_run(comparison: Comparison) -> str:
    """The data and the shapes of network that the variants use, each named once."""
    states = [variant.project.now for variant in comparison.variants]
    titles = dict.fromkeys(state.data.title for state in states)
    shapes = dict.fromkeys("–".join(map(str, state.network.sizes)) for state in states)
    return f"{listed(list(titles), MOST_LISTED)}, {listed(list(shapes), MOST_LISTED)}"
