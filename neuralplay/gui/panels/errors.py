"""Where the network goes wrong: a confusion matrix, or predicted against actual."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from neuralplay.core.arrays import Array, Indices
from neuralplay.data.dataset import Dataset
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.plotting.axis import round_span
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import Subset
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _

MOST_DOTS = 600


class Results(NamedTuple):
    rows: Indices
    actual: Array
    predicted: Array
    classes: tuple[str, ...]


def results(state: ExperimentState, part: int) -> Results:
    """Of the first target, if there are several."""
    data, table, (rows, X) = state.data, state.data.table, state.data.splits[part]
    actual, predicted = (table.targets[rows, 0], data.answers(state.network.output, *state.network.outputs(X))[0])
    if table.levels:
        return Results(rows, 1.0 * (actual > 0), 1.0 * (predicted > 0), tuple(map(format_brief, table.levels)))
    return Results(rows, actual, predicted, table.classes)


class ErrorsPanel(Panel):
    name = "errors"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Errors"))

    def build(self) -> None:
        self.part = Choice(
            _("Test rows show how the network does on data that it has not seen."),
            {0: _("train"), 1: _("test")},
            lambda _part: self.session.redraw(),
        )
        self.part.setAccessibleName(_("Rows to count"))
        self.part.show_value(1)
        row(self.part, parent=self.header)
        self.plot = Plot(_("Errors"))
        self.plot.on_click(self._follow)
        self._picture, self.caption = Drawing(self.plot, cached=True), label(muted=True, wraps=True)
        column(self.plot, self.caption, spacing=2, parent=self).setStretch(0, 1)
        self._results_of: Dataset | None = None
        self.results = Results(np.empty(0, dtype=np.intp), np.empty(0), np.empty(0), ())

    def display(self, frame: Frame) -> None:
        has_test = len(frame.data.test.rows) > 0
        self.part.setVisible(has_test)
        if self.changed("results", frame.now, part := self.part.currentIndex() * has_test):
            self.session.query(self, partial(results, frame.now, part), partial(self._show, frame.data))

    def figure(self, frame: Frame) -> Figure:
        return Figure(
            _("Confusion matrix") if self.results.classes else _("Predicted against actual"), [FigurePart.of(self.plot)]
        )

    def _show(self, data: Dataset, found: Results) -> None:
        self._results_of = data
        self.results, count = found, len(found.classes)
        if self.changed("classes", found.classes):
            self.caption.setText(
                _("Click a cell to see its rows in the table.")
                if count
                else _("A perfect answer lies on the line. Click a point to probe it.")
            )
            self.plot.bottom.describe(_("predicted"), found.classes)
            self.plot.left.describe(_("actual"), found.classes[::-1])
        if count:
            self.plot.show_range((-0.5, count - 0.5), (-0.5, count - 0.5))
            counts = np.bincount((count * found.actual + found.predicted).astype(int), minlength=count**2)
            self._picture.draw(partial(_paint_matrix, counts.reshape(count, count)))
        else:
            span = round_span(found.actual.min(), found.actual.max())
            self.plot.show_range(span, span)
            self._picture.draw(partial(_paint_dots, found, span))

    def _follow(self, x: float, y: float) -> None:
        rows, actual, predicted, classes = self.results
        values = self.frame.now.data.values
        if self._results_of is not self.frame.now.data:
            return  # the picture is about to change
        if not classes:
            self.session.set_view(probe=tuple(values[rows[np.hypot(predicted - x, actual - y).argmin()]].tolist()))
            return
        said, truth = (min(max(index, 0), len(classes) - 1) for index in (round(x), len(classes) - 1 - round(y)))
        if len(chosen := rows[(actual == truth) & (predicted == said)]):
            title = _("{actual}, taken for {predicted}").format(actual=classes[truth], predicted=classes[said])
            self.session.set_view(subset=Subset(title, tuple(chosen.tolist())), probe=tuple(values[chosen[0]].tolist()))
            self.session.reveal("table")


def _paint_matrix(counts: Indices, canvas: Canvas) -> None:
    colors, size = theme.colors, len(counts)
    canvas.painter.fillRect(canvas.bounds, theme.tint(colors.well, 1))
    for actual, predicted in np.argwhere(counts).tolist():
        count, y = counts[actual, predicted], size - 1 - actual
        cell: QRectF = canvas.rect(predicted - 0.48, y - 0.48, predicted + 0.48, y + 0.48)
        color = colors.positive if actual == predicted else colors.negative
        canvas.painter.fillRect(cell, theme.tint(color, 0.2 + 0.4 * count / counts[actual].sum()))
        if cell.width() > theme.px(6.5) * len(str(count)) and cell.height() > theme.px(11):
            canvas.text(cell.center(), str(count), colors.ink)


def _paint_dots(found: Results, span: tuple[float, float], canvas: Canvas) -> None:
    canvas.line(span, span, theme.colors.faint)
    canvas.painter.setPen(Qt.PenStyle.NoPen)
    canvas.painter.setBrush(theme.tint(theme.colors.positive, 0.6))
    some = slice(None, None, len(found.rows) // MOST_DOTS + 1)
    for x, y in zip(*canvas.pixels(found.predicted[some].clip(*span), found.actual[some]), strict=True):
        canvas.painter.drawEllipse(QPointF(x, y), 2.5, 2.5)
