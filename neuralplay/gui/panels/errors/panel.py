"""Where the network goes wrong: a confusion matrix and any misread pictures, or predicted against actual."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QResizeEvent

from neuralplay.analysis.mistakes import NO_RESULTS, Answers, results_so_far
from neuralplay.core.arrays import Indices, Span
from neuralplay.data.dataset import Dataset
from neuralplay.data.splitting import SplitName
from neuralplay.gui.panels.errors.gallery import MistakeGallery
from neuralplay.gui.plotting.axis import round_span
from neuralplay.gui.plotting.canvas import FONT_SIZE, Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.long_query import LongQuery
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import Subset
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label
from neuralplay.text.translation import N_, _

MOST_DOTS = 600
LARGEST_COUNT = 48  # its font's size
SMALLEST_COUNT = 7
DIGIT_WIDTH = 0.65  # as a share of that size
HALF_CELL = 0.48  # a little under a half, which leaves a gap between the cells of the matrix
ROOMY_WIDTH = 760  # pixels. With this much room, the matrix stands beside the pictures.
SPLIT_LABELS: dict[SplitName, str] = {"train": N_("train"), "validation": N_("validation"), "test": N_("test")}


class ErrorsPanel(Panel):
    name = "errors"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Errors"))

    def build(self) -> None:
        self.split = Choice(_("Test rows show how the network does on data that it has not seen."), {}, self._choose)
        self.split.setAccessibleName(_("Rows to count"))
        self.split.setMaximumWidth(theme.px(160))
        row(self.split, None, parent=self.header).setStretch(0, 100)
        self.plot = Plot(_("Errors"))
        self.plot.on_click(self._clicked)
        self._picture = Drawing(self.plot, cached=True)
        self.gallery = MistakeGallery(lambda pixels: self.session.set_view(probe=pixels))
        self.gallery.hide()

        self.caption = label(muted=True, wraps=True)
        self.show_all = tool(_("All"), _("Show every misread picture."), partial(self._filter, None), style="link")
        explanation = _("Count which classes are taken for which.")
        self.show_matrix = tool(_("Matrix"), explanation, self._open_matrix, style="link")
        views = row(self.gallery, self.plot, spacing=12)
        views.setStretch(0, 3)
        views.setStretch(1, 2)
        foot = row(self.caption, self.show_all, self.show_matrix)
        foot.setStretch(0, 1)
        column(views, foot, spacing=2, parent=self).setStretch(0, 1)

        self._query = LongQuery(self.session, self, self._arrived)
        self._asked_about: tuple[Dataset, SplitName] | None = None
        self._results_of: tuple[Dataset, SplitName] | None = None
        self.results = NO_RESULTS
        self._cell: tuple[int, int] | None = None  # the actual and the predicted class that the gallery is cut down to
        self._wants_matrix = False  # in place of the gallery, where there is no room for both

    def display(self, frame: Frame) -> None:
        offered = [name for name in SPLIT_LABELS if len(getattr(frame.data.split, name)) > 0]
        chosen = frame.view.counted_split
        split = chosen if chosen in offered else offered[-1]
        if self.changed("splits", offered):
            self.split.set_options({name: _(SPLIT_LABELS[name]) for name in offered})
            self.split.setVisible(len(offered) > 1)
        self.split.show_value(split)
        if self.changed("table", frame.data.table):
            self._cell = None
        if self.changed("rows", frame.data.table, split):
            self.gallery.scrollToTop()
        self._asked_about = frame.data, split
        self._query.follow(frame, self._asked_about, partial(results_so_far, frame.now, split))

        is_roomy = self.width() >= theme.px(ROOMY_WIDTH)
        if self.changed("views", _has_gallery(frame.data), is_roomy, self._wants_matrix, self._cell):
            self._arrange(_has_gallery(frame.data), is_roomy)
            self._show_results()
        if self.gallery.isVisible() and self.changed("probe", frame.view.probe):
            self.gallery.show_probe(frame.view.probe)

    def figure(self, frame: Frame) -> Figure:
        if self.gallery.isVisible():
            return Figure(self.gallery.accessibleName(), [FigurePart.of(self.gallery.viewport())])
        title = _("Confusion matrix") if self.results.classes else _("Predicted against actual")
        return Figure(title, [FigurePart.of(self.plot)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _arrange(self, has_gallery: bool, is_roomy: bool) -> None:
        shows_gallery = has_gallery and (is_roomy or not self._wants_matrix)
        shows_matrix = is_roomy or not shows_gallery
        self.gallery.setVisible(shows_gallery)
        self.plot.setVisible(shows_matrix)
        self.show_matrix.setVisible(not shows_matrix)
        self.show_all.setText(_("All") if shows_gallery else _("Pictures"))
        self.show_all.setVisible(has_gallery and (self._cell is not None or not shows_gallery))

    def _choose(self, split: SplitName) -> None:
        self.session.set_view(counted_split=split)

    def _open_matrix(self) -> None:
        self._wants_matrix = True
        self.session.redraw()

    def _filter(self, cell: tuple[int, int] | None) -> None:
        self._cell = cell
        self._wants_matrix = False
        self.gallery.scrollToTop()
        self.session.redraw()

    def _arrived(self, found: Answers) -> None:
        self._results_of = self._asked_about
        self.results = found
        self._show_results()

    def _show_results(self) -> None:
        if self._results_of is None:
            return
        found = self.results
        data, split = self._results_of
        if self.changed("classes", found.classes):
            self.plot.bottom.describe(_("predicted"), found.classes)
            self.plot.left.describe(_("actual"), found.classes[::-1])  # the first class is at the top
        if found.classes:
            span = -0.5, len(found.classes) - 0.5  # each cell is centred on a whole number
            self._picture.draw(partial(_paint_matrix, found.confusion_matrix, self._cell))
        else:
            span = round_span(found.actual.min(), found.actual.max())
            self._picture.draw(partial(_paint_dots, found, span))
        self.plot.show_range(span, span)

        if _has_gallery(data) and not self.gallery.isHidden():
            self._show_gallery(data, split)
        elif _has_gallery(data):
            self.caption.setText(_("Click a cell to see its pictures."))
        elif found.classes:
            self.caption.setText(_("Click a cell to see its rows in the table."))
        else:
            self.caption.setText(_("A perfect answer lies on the line. Click a point to probe it."))

    def _show_gallery(self, data: Dataset, split: SplitName) -> None:
        found = self.results
        if self._cell:
            places = found.taken_for(*self._cell)
            text = f"{_cell_title(found, *self._cell)}: {len(places):,}"
        else:
            places = found.mistakes()
            is_whole = len(found.rows) == len(getattr(data.split, split))
            text = _("{count:,} of {total:,} misread") if is_whole else _("{count:,} of the first {total:,} misread")
            text = text.format(count=len(places), total=len(found.rows))
        self.caption.setText(text)
        self.gallery.show_results(data, found, places)

    def _clicked(self, x: float, y: float) -> None:
        if self._results_of != self._asked_about or len(self.results.rows) == 0:
            return  # the picture is about to change
        if not self.results.classes:
            self._probe_nearest(x, y)
            return
        last = len(self.results.classes) - 1
        predicted = min(max(round(x), 0), last)
        actual = min(max(last - round(y), 0), last)
        if len(self.results.taken_for(actual, predicted)) == 0:
            return
        if _has_gallery(self.frame.data):
            self._filter((actual, predicted))
        else:
            self._list_cell(actual, predicted)

    def _probe_nearest(self, x: float, y: float) -> None:
        found = self.results
        distances = np.hypot(found.predicted - x, found.actual - y)
        nearest = found.rows[distances.argmin()]
        self.session.set_view(probe=self.frame.data.probe_of(nearest))

    def _list_cell(self, actual: int, predicted: int) -> None:
        """Show the rows of one cell of the matrix in the table, and probe the first."""
        found = self.results
        rows = np.sort(found.rows[found.taken_for(actual, predicted)])
        probe = self.frame.data.probe_of(rows[0])
        subset = Subset(_cell_title(found, actual, predicted), tuple(rows.tolist()))
        self.session.set_view(subset=subset, probe=probe)
        self.session.reveal("table")


def _has_gallery(data: Dataset) -> bool:
    return bool(data.table.heading.picture) and not data.table.is_regression


def _cell_title(found: Answers, actual: int, predicted: int) -> str:
    return _("{actual}, taken for {predicted}").format(actual=found.classes[actual], predicted=found.classes[predicted])


def _paint_matrix(counts: Indices, chosen: tuple[int, int] | None, canvas: Canvas) -> None:
    colors = theme.colors
    canvas.painter.fillRect(canvas.bounds, theme.tint(colors.well, 1))
    for actual, predicted in np.argwhere(counts).tolist():
        count = counts[actual, predicted]
        x = predicted
        y = len(counts) - 1 - actual
        cell = canvas.rect(x - HALF_CELL, y - HALF_CELL, x + HALF_CELL, y + HALF_CELL)
        color = colors.positive if actual == predicted else colors.negative
        opacity = 0.2 + 0.4 * count / counts[actual].sum()
        canvas.painter.fillRect(cell, theme.tint(color, opacity))
        if (actual, predicted) == chosen:
            canvas.painter.setPen(theme.pen(colors.ink, 2))
            canvas.painter.drawRect(cell)
        text = str(count)
        size_that_fits = min(cell.width() / len(text) / DIGIT_WIDTH, cell.height()) / theme.scale
        if size_that_fits >= SMALLEST_COUNT:
            roomy_size = min(cell.height() / 3, cell.width() / 4) / theme.scale
            size = min(max(roomy_size, FONT_SIZE), size_that_fits, LARGEST_COUNT)
            canvas.text(cell.center(), text, colors.ink, size=size)


def _paint_dots(found: Answers, span: Span, canvas: Canvas) -> None:
    canvas.line(span, span, theme.colors.faint)  # the diagonal, where predicted = actual
    canvas.painter.setPen(Qt.PenStyle.NoPen)
    canvas.painter.setBrush(theme.tint(theme.colors.positive, 0.6))
    stride = len(found.rows) // MOST_DOTS + 1
    xs, ys = canvas.pixels(found.predicted[::stride].clip(*span), found.actual[::stride])
    for x, y in zip(xs, ys, strict=True):
        canvas.painter.drawEllipse(QPointF(x, y), 2.5, 2.5)
