"""The training and test loss against the epoch."""

from functools import partial
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from neuralplay.analysis.differences import difference
from neuralplay.core.arrays import Array, Span
from neuralplay.experiment.edits.settings import pin, unpin
from neuralplay.experiment.history import thin_curve
from neuralplay.experiment.metrics import EPOCH, LOSS_COLUMNS, TEST_LOSS, TRAIN_LOSS
from neuralplay.gui.plotting.axis import FINE_STEPS, epoch_span, round_up
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.items import BOLD, Curve
from neuralplay.gui.plotting.legend import Entry, Legend
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import check, tool
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.text.translation import _

FLOOR = 1e-12  # a loss of 0 has no logarithm, so the log scale draws it here at the lowest
CEILING = 1e300  # the top of the axis must be a finite number
PIXELS_PER_BUCKET = 3  # a long curve is thinned to a few points in each bucket of epochs
FEWEST_BUCKETS = 32
DOT_RADIUS = 3
LEGEND_SHARE = 0.85  # of the plot's width, at the most


class PinnedRun(NamedTuple):
    name: str
    points: Array


class LossCurves:
    """The two curves of one run."""

    def __init__(self, plot: Plot, train_color: str, test_color: str | QColor) -> None:
        self.test = Curve(plot, test_color)
        self.train = Curve(plot, train_color, BOLD)

    def show(self, points: Array) -> None:
        self.test.show_line(points[:, EPOCH], points[:, TEST_LOSS])
        self.train.show_line(points[:, EPOCH], points[:, TRAIN_LOSS])

    def hide(self) -> None:
        self.test.hide()
        self.train.hide()


class LossPanel(Panel):
    """Here the points of a run are (points, 3), with the columns EPOCH, TRAIN_LOSS and TEST_LOSS."""

    name = "loss_plot"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Loss"))
        self.log = check(
            _("Log"), _("A logarithmic scale shows progress that is too small to see otherwise."), self._set_scale
        )
        self.pin = tool(
            _("Pin this run"),
            _("Keep this run's curve and boundary in sight. Then change something, reset and train again."),
            partial(session.edit, pin),
            "pin",
            "quiet",
        )
        self.unpin = tool(_("Remove the pins"), _("Remove the pins"), partial(session.edit, unpin), "unpin", "quiet")
        self.controls = {"compare": [self.pin], "unpin": [self.unpin]}
        self.points: Array = np.empty((0, 3))  # as drawn, so on the log scale the losses are their logarithms
        self.pinned: list[PinnedRun] = []  # also as drawn
        self._pin_points: list[Array] = []  # thinned, but not yet scaled
        self._has_test_curve = False

        self.plot = Plot(_("Loss against epoch"), _("Click or drag to go back to any epoch."))
        self.plot.bottom.whole_numbers = True
        self.plot.on_drag(lambda epoch, _loss: session.rewind(round(epoch)))
        self._grid = Drawing(self.plot, cached=True, behind=True)
        self._pin_curves: list[LossCurves] = []
        self._epoch_line = Curve(self.plot, theme.colors.positive)
        self._curves = LossCurves(self.plot, theme.colors.ink, theme.colors.faint)
        self._dots = Drawing(self.plot)
        self._legend = Legend(self.plot, right=2, top=theme.px(25))
        self.plot.box.sigResized.connect(self._show_legend)
        buttons = row(None, self.unpin, self.pin, self.log, spacing=2)
        column(self.plot, parent=self)
        column(buttons, None, margin=10, parent=self.plot)

    def idle_controls(self, frame: Frame) -> set[str]:
        idle = set()
        if not frame.project.pins:
            idle.add("unpin")
        if frame.now.position.epoch == 0:
            idle.add("compare")
        return idle

    def display(self, frame: Frame) -> None:
        project = frame.project
        is_log = self.log.isChecked()
        width = self.plot.width()
        if not self.changed("curve", project.history, frame.now, frame.scores, is_log, project.pins, width):
            return
        if self.changed("pins", project.pins, width):
            self._pin_points = [self._thinned(each.curve) for each in project.pins]
        points = self._thinned(project.history.curve)
        present = np.array([[frame.now.epoch, frame.scores.train_loss, frame.scores.test_loss]])

        all_points = np.vstack([points, present, *self._pin_points])
        span = _loss_span(all_points[:, LOSS_COLUMNS], is_log)
        self.plot.show_range(epoch_span(all_points[:, EPOCH].max()), span)
        has_curves = len(all_points) > 1
        if self.changed("trained", has_curves):
            self._grid.draw(self.plot.paint_grid if has_curves else _paint_invitation)

        self.points = self._scaled(points, span)
        self._curves.show(self.points)
        self._show_pins(frame, span)
        self._show_present(self._scaled(present, span)[0], span)
        self._has_test_curve = len(points) > 0 and bool(np.isfinite(frame.scores.test_loss))
        self._show_legend()

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])

    def _thinned(self, curve: Array) -> Array:
        """As many of a curve's points as the plot's width can show."""
        buckets = max(FEWEST_BUCKETS, self.plot.width() // PIXELS_PER_BUCKET)
        if len(curve) > buckets:
            curve = thin_curve(curve, buckets)
        return curve[:, [EPOCH, TRAIN_LOSS, TEST_LOSS]]

    def _scaled(self, points: Array, span: Span) -> Array:
        """On the log scale, each loss is drawn at its logarithm, but never below the axis."""
        if not self.log.isChecked():
            return points
        bottom, _top = span
        losses = np.maximum(points[:, LOSS_COLUMNS], 10.0**bottom)
        return np.column_stack([points[:, EPOCH], np.log10(losses)])

    def _show_pins(self, frame: Frame, span: Span) -> None:
        self.pinned = []
        for each, points in zip(frame.project.pins, self._pin_points, strict=True):
            name = _("pinned") if each.state is frame.now else difference(each.state, frame.now)
            self.pinned.append(PinnedRun(name, self._scaled(points, span)))
        if not self.changed("pin curves", frame.project.pins, self.plot.width(), self.log.isChecked(), span):
            return
        for curves in self._pin_curves:
            curves.hide()
        for index, (run, color) in enumerate(zip(self.pinned, theme.colors.others, strict=False)):
            if index == len(self._pin_curves):
                self._add_pin_curves(color)
            self._pin_curves[index].show(run.points)

    def _add_pin_curves(self, color: str) -> None:
        curves = LossCurves(self.plot, color, theme.tint(color, 0.4))
        curves.test.setZValue(-1)  # under the present run
        curves.train.setZValue(-1)
        self._pin_curves.append(curves)

    def _show_present(self, present: Array, span: Span) -> None:
        """A dot at each present loss and, after going back in time, an upright line at the present epoch."""
        epoch = present[EPOCH]
        if len(self.points) > 0 and epoch < self.points[-1, EPOCH]:
            self._epoch_line.show_line((epoch, epoch), span)
        else:
            self._epoch_line.hide()
        self._dots.draw(partial(_paint_dots, present))

    def _show_legend(self) -> None:
        """A lone curve needs no name. A pin's name is shortened to fit the plot."""
        colors = theme.colors
        entries = []
        if self._has_test_curve:
            entries.append(Entry(_("train"), colors.ink))
            entries.append(Entry(_("test"), colors.faint))
        for run, color in zip(self.pinned, colors.others, strict=False):
            room = int(LEGEND_SHARE * self.plot.box.width())
            name = self.fontMetrics().elidedText(run.name, Qt.TextElideMode.ElideRight, room)
            entries.append(Entry(name, color))
        self._legend.show_entries(entries)

    def _set_scale(self, is_log: bool) -> None:
        self.plot.left.setLogMode(is_log)
        self.session.redraw()


def _loss_span(losses: Array, is_log: bool) -> Span:
    """A range for the left axis that holds these losses. On the log scale, it is one of exponents."""
    known = losses[np.isfinite(losses) & (losses > 0)].clip(FLOOR, CEILING)
    if len(known) == 0:
        known = np.array([0.1, 0.9])  # so that the axis ends at 1
    if is_log:
        bottom = floor(np.log10(known.min()) - 0.05)
        top = ceil(np.log10(known.max()) + 0.01)
        return bottom, top
    return 0, round_up(1.03 * known.max(), FINE_STEPS)


def _paint_dots(present: Array, canvas: Canvas) -> None:
    colors = theme.colors
    for loss, color in (present[TEST_LOSS], colors.faint), (present[TRAIN_LOSS], colors.ink):
        if np.isfinite(loss):
            canvas.dot(present[EPOCH], loss, DOT_RADIUS, color, color)


def _paint_invitation(canvas: Canvas) -> None:
    canvas.text(canvas.bounds.center(), _("Training draws the loss here,\nagainst the epoch."), theme.colors.muted)
