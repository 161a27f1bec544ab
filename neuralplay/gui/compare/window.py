"""The Compare window. It and its worker take turns, as the playground's do."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from math import isnan
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QThread, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QProgressBar, QSplitter, QWidget

from neuralplay.analysis.comparison.ensemble import SPLITS
from neuralplay.analysis.comparison.runner import Comparison, affordable_epochs
from neuralplay.analysis.comparison.success import Success
from neuralplay.analysis.comparison.summaries import ReadyQuestion
from neuralplay.core.batches import Position
from neuralplay.data.splitting import SplitName
from neuralplay.errors import InputError
from neuralplay.experiment import trainer
from neuralplay.formats.exports.results import for_excel, rows_csv
from neuralplay.formats.files import write_file
from neuralplay.gui.compare.charts import Curves, Surfaces
from neuralplay.gui.compare.form import CompareForm
from neuralplay.gui.compare.report import Report, Reporter, RunIndex
from neuralplay.gui.compare.tables import ResultsTable
from neuralplay.gui.dialogs.asking import choose_file
from neuralplay.gui.menus.exporting import save_picture
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import push
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, holding, row, scrolling
from neuralplay.gui.widgets.text import Readout
from neuralplay.text.names import listed
from neuralplay.text.numbers import format_brief, format_percent
from neuralplay.text.translation import _

SECONDS_BETWEEN_REPORTS = 0.1
MOST_LISTED = 4  # data sets, and shapes of network, in the heading

# The comparison that the window first opens with.
FIRST_RATE_FACTORS = (0.1, 1, 10)
FIRST_RUNS = 8
MOST_FIRST_EPOCHS = 200
FIRST_PICTURE_RUNS = 2  # on large pictures
FIRST_PICTURE_SECONDS = 60


class CompareWindow(QDialog):
    """Trains many runs of some variants of a network, and shows their pictures, curves and figures."""

    def __init__(self, parent: QWidget, session: Session, file_worker: Worker) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Compare"))
        self._session = session
        self._file_worker = file_worker
        self.worker = Worker(self)
        self.worker.refused.connect(self._show_error)
        self._reporter: Reporter | None = None
        self.report: Report | None = None
        self.running = False
        # While a question is chosen, Start runs its network, and not the playground's.
        self._question: ReadyQuestion | None = None
        self._question_title = ""  # of the question that the results answer, untranslated, if they answer one
        self._playground = session.project.now  # as it was at the last start

        self.form = CompareForm(self._start_or_stop, self._begin, self.ask)
        self.status = self.form.status
        self.bar = QProgressBar(textVisible=False)
        self.subject = Readout(bold=True)
        self._split: SplitName = "train"  # whose loss the curves show
        self._offered_splits: list[SplitName] = []
        self.loss_choice = Choice(_("The rows whose loss is drawn."), {"train": _("Training loss")}, self._draw_split)
        self.loss_choice.setAccessibleName(_("Loss"))
        self.loss_choice.setFixedWidth(theme.px(140))
        self.surfaces = Surfaces(self._open_run)
        self.curves = Curves()
        self.save_table = push(_("Export the table…"), _("Save the table that is on show, as CSV."), self._export_table)
        self.save_figure = push(
            _("Export the figure…"), _("Save the surfaces and the curves as a picture."), self._export_figure
        )
        self.table = ResultsTable(self._request_report_if_stopped, self._open_run, self.save_table, self.save_figure)
        self._lay_out()
        self.resize(parent.size() * 0.88)

    def open_for_project(self) -> None:
        """Show it, with a first comparison under way if it has none."""
        self.show()
        self.raise_()
        self.activateWindow()
        if self._session.project.now is not self._playground:
            self._choose_question(None)
        data = self._session.project.now.data
        # Runs and epochs that suited other data could take hours on large pictures.
        has_new_pictures = data.table.heading.has_large_pictures and data.table is not self._playground.data.table
        if self._reporter is None or has_new_pictures:
            self._fill_in_first()
            self._begin()

    def _fill_in_first(self) -> None:
        now = self._session.project.now
        rates = [format_brief(now.learning.rate * factor, 3) for factor in FIRST_RATE_FACTORS]
        runs = FIRST_PICTURE_RUNS if now.data.table.heading.has_large_pictures else FIRST_RUNS
        epochs = min(trainer.suitable_epochs(now), MOST_FIRST_EPOCHS)
        epochs = affordable_epochs(now, epochs, runs * len(rates), FIRST_PICTURE_SECONDS)
        self.form.fill({"rate": rates}, runs, epochs)

    def coming_to_rest(self) -> Generator[None, None, bool]:
        """Stop, and yield until the last job has ended. Returns whether a comparison was running."""
        was_running = self.running
        self._set_running(False)
        while self.worker.busy:
            QThread.msleep(1)  # which leaves Python's lock to the worker
            yield
            was_running = was_running or self.running  # Start may have been pressed meanwhile
            self._set_running(False)
        return was_running

    def take_over(self, other: "CompareWindow", was_running: bool) -> None:
        """Go on where a window in the old language or theme has come to rest."""
        self.form.copy_from(other.form)
        self._choose_question(other._question)
        self._playground = other._playground
        self._split = other._split
        self.table.copy_from(other.table)
        self.setGeometry(other.geometry())
        self.setVisible(other.isVisible())
        if other._reporter:
            self._set_running(was_running)
            self._started(other._question_title, other._reporter)

    def done(self, result: int) -> None:
        self._set_running(False)
        super().done(result)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._draw_charts()  # whose names have another share of the room

    def _lay_out(self) -> None:
        heading = row(self.subject, self.loss_choice)
        pictures = row(scrolling(column(self.surfaces)), self.curves, spacing=12)
        pictures.setStretch(0, 1)
        pictures.setStretch(1, 1)
        results = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        results.addWidget(holding(column(pictures)))
        results.addWidget(self.table)
        results.setSizes([550, 450])  # shares of the height
        layout = column(self.form, self.bar, heading, results, margin=12, parent=self)
        layout.setStretchFactor(results, 1)

    def ask(self, question: ReadyQuestion | None) -> None:
        """None goes back to the playground's network."""
        was_question = self._question is not None
        self._choose_question(question)
        if question:
            self.form.fill_in_question(question)
        elif was_question and self._session.project.now.data.table.heading.has_large_pictures:
            self._fill_in_first()  # the question's runs and epochs could take hours
        self._begin()

    def _choose_question(self, question: ReadyQuestion | None) -> None:
        self._question = question
        self.form.show_subject(question)

    def _start_or_stop(self) -> None:
        if self.running:
            self._set_running(False)
        else:
            self._begin()

    def _started(self, question_title: str, reporter: Reporter) -> None:
        """Put a prepared comparison in place of the last one, and ask for its first report."""
        comparison = reporter.comparison
        self._reporter = reporter
        self.report = None
        self.surfaces.forget_runs()
        self.table.begin(comparison.vary)
        self._question_title = question_title
        self.subject.setText(_(question_title) if question_title else _networks_run(comparison))
        successes = {variant.success for variant in comparison.variants}
        if len(successes) == 1:
            self.form.show_status(_success_in_words(*successes))
        else:
            self.form.show_status(
                _("What counts as success depends on the variant. Choose one rule to compare them by.")
            )
        self._request_report()

    def _begin(self) -> None:
        """Start the comparison that the form describes, or say why not."""
        self._session.pause()
        self.worker.discard()
        try:
            asked = self.form.read()
            project = self._question.project() if self._question else self._session.project
            comparison = Comparison(project, asked.vary, asked.runs, asked.epochs, asked.success, asked.same_data)
        except InputError as error:
            self._show_error(error)
            return
        self._playground = self._session.project.now
        question_title = ""
        if self._question and asked.vary == self._question.vary:
            question_title = self._question.title
        self._set_running(True)
        self._prepare(question_title, comparison)

    def _prepare(self, question_title: str, comparison: Comparison) -> None:
        """The worker checks the variants a few at a time, so that hundreds of them can be stopped."""
        if comparison.is_prepared:
            self._started(question_title, Reporter(comparison))
        elif self.running:
            work = partial(comparison.prepare, SECONDS_BETWEEN_REPORTS)
            self.worker.start(work, lambda _none: self._prepare(question_title, comparison))

    def _request_report_if_stopped(self) -> None:
        """A running comparison has one on its way already."""
        if not self.running:
            self._request_report()

    def _request_report(self) -> None:
        """Have the worker make a report, after some training if the comparison is running."""
        if self._reporter and not self.worker.busy:
            seconds = SECONDS_BETWEEN_REPORTS if self.running else 0.0
            self.worker.start(partial(self._reporter.advance, seconds, self.table.charted), self._report_arrived)

    def _report_arrived(self, report: Report) -> None:
        self.report = report
        self._set_running(self.running and not report.finished)
        self.bar.setValue(round(100 * report.progress))
        self._offer_losses(report)
        self.table.show_results(report.results)
        self._draw_charts()
        self.repaint()  # now, while the worker rests
        if self.running:
            QTimer.singleShot(0, self, self._request_report)
        elif report.charted != self.table.charted:  # other rows were chosen meanwhile
            self._request_report()

    def _offer_losses(self, report: Report) -> None:
        """Those of the splits that have rows."""
        labels = {"train": _("Training loss"), "test": _("Test loss"), "validation": _("Validation loss")}
        figures = report.results.figures
        splits = [split for split in SPLITS if split == "train" or not np.isnan(figures[f"{split}_loss"]).all()]
        if self._split not in splits and report.progress > 0:
            self._split = "train"
        if splits != self._offered_splits:
            self._offered_splits = splits
            self.loss_choice.set_options({split: labels[split] for split in splits})
        self.loss_choice.show_value(self._split)
        self.loss_choice.setEnabled(len(splits) > 1)

    def _draw_split(self, split: SplitName) -> None:
        self._split = split
        self._draw_charts()

    def _draw_charts(self) -> None:
        if self.report and self.report.charted:
            self.surfaces.show_report(self.report)
            self.curves.show_report(self.report, self._split)

    def _set_running(self, running: bool) -> None:
        self.running = running
        self.form.start.setText(_("Stop all") if running else _("Start"))

    def _show_error(self, error: InputError) -> None:
        self._set_running(False)
        self.form.show_status(str(error), is_refusal=True)

    def _open_run(self, run: RunIndex) -> None:
        """It is trained again in the playground, alone, which gives it its whole history."""
        if self._reporter and self.report:
            comparison = self._reporter.comparison
            self.hide()
            self._set_running(False)
            start = comparison.start_of(comparison.variants[run.variant], run.seed)
            epochs = self.report.results.figures["epochs"][run]  # that its figures are of
            end = Position(0 if isnan(epochs) else int(epochs))
            project = replace(start, pins=self._session.project.pins)
            self._session.open(project, then=partial(self._session.train_to, end))

    def _export_table(self) -> None:
        content = for_excel(rows_csv(self.table.model.rows))

        def write(path: Path) -> None:
            # No report can be requested while the worker writes, so one is afterwards.
            self.worker.start(partial(write_file, path, content), lambda _none: self._request_report())

        choose_file(self, _("Export"), [_("CSV tables (*.csv)")], write, Path("comparison.csv"), saving=True)

    def _export_figure(self) -> None:
        figure = Figure(self.subject.text(), [FigurePart.of(self.surfaces), FigurePart.of(self.curves)])
        save_picture(self, self._session, self._file_worker, lambda: figure, "comparison")


def _networks_run(comparison: Comparison) -> str:
    """The data and the shapes of network that the variants use, each named once."""
    titles = dict.fromkeys(variant.data_title for variant in comparison.variants)
    shapes = dict.fromkeys("–".join(variant.outline) for variant in comparison.variants)
    return f"{listed(list(titles), MOST_LISTED)}, {listed(list(shapes), MOST_LISTED)}"


def _success_in_words(success: Success) -> str:
    if success == Success("train", "accuracy", 1):
        return _("Success is every training row right.")
    if success.measure == "loss":
        texts = {
            "train": _("Success is a training loss of {loss} or less."),
            "validation": _("Success is a validation loss of {loss} or less."),
            "test": _("Success is a test loss of {loss} or less."),
        }
        return texts[success.split].format(loss=format_brief(success.value))
    texts = {
        "train": _("Success is a training accuracy of {accuracy} or more."),
        "validation": _("Success is a validation accuracy of {accuracy} or more."),
        "test": _("Success is a test accuracy of {accuracy} or more."),
    }
    return texts[success.split].format(accuracy=format_percent(success.value))
