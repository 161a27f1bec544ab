"""One score of each split against the epoch, for the present run and the pinned ones."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from neuralplay.analysis.differences import difference
from neuralplay.core.arrays import Array, Span
from neuralplay.experiment.metrics import EPOCH, thin_curve
from neuralplay.experiment.project import Pin, Project
from neuralplay.experiment.scoring import has_long_epochs
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.items import BOLD, Curve
from neuralplay.gui.plotting.legend import Legend, LegendEntry
from neuralplay.gui.plotting.log_scale import LogScale
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.text.translation import _

# Here the points of a run are (points, 4), with the columns EPOCH, TRAIN, TEST and VALIDATION.
TRAIN, TEST, VALIDATION = 1, 2, 3
SCORES = slice(TRAIN, None)

PIXELS_PER_BUCKET = 3  # a long curve is thinned to a few points in each bucket of epochs
FEWEST_BUCKETS = 32
DOT_RADIUS = 3
BEST_RADIUS = 6  # of the ring at the best epoch
LEGEND_LINE = 13  # pixels high
LEGEND_SHARE = 0.85  # of the plot's width, at the most


class Score(NamedTuple):
    """What the plot is of: the loss or the accuracy."""

    title: str
    axis_title: str
    invitation: str  # shown until there is a curve
    columns: list[int]  # of a history's curve: the score of the training, the test and the validation rows
    factor: float  # by which a score is multiplied to be shown
    span: Callable[[Array], Span]  # a range for the left axis that holds these scores, as they are shown
    legend_offset: int  # in pixels down from the top or, if negative, up from the bottom


class PinnedRun(NamedTuple):
    name: str
    points: Array


class RunCurves(NamedTuple):
    """The curves of one run, from the back to the front."""

    test: Curve
    validation: Curve
    train: Curve

    def show(self, points: Array) -> None:
        self.test.show_line(points[:, EPOCH], points[:, TEST])
        self.train.show_line(points[:, EPOCH], points[:, TRAIN])
        if np.isnan(points[:, VALIDATION]).all():
            self.validation.hide()
        else:
            self.validation.show_line(points[:, EPOCH], points[:, VALIDATION])

    def hide(self) -> None:
        for curve in self:
            curve.hide()


class ScorePlot(Plot):
    def __init__(self, session: Session, score: Score) -> None:
        super().__init__(score.title, _("Click or drag to go back to any epoch."))
        self._score = score
        self.points: Array = np.empty((0, 4))  # as drawn, so on the log scale the scores are their logarithms
        self.pinned: list[PinnedRun] = []  # also as drawn
        self._pin_points: list[Array] = []  # thinned, but not yet scaled
        self.best: tuple[float, float] | None = None  # the best epoch, and the height of its validation score
        self._split_entries: list[LegendEntry] = []  # of the legend
        self._log_scale: LogScale | None = None

        self.left.describe(score.axis_title)
        self.bottom.describe(_("epoch"))
        self.on_drag(lambda epoch, _score: session.rewind(epoch))
        self._grid = Drawing(self, cached=True, behind=True)
        self._pin_curves: list[RunCurves] = []
        self._epoch_line = Curve(self, theme.colors.positive)
        colors = theme.colors
        self._curves = RunCurves(*(Curve(self, color, BOLD) for color in (colors.test, colors.validation, colors.ink)))
        self._marks = Drawing(self)
        self._legend = Legend(self, right=2, top=score.legend_offset)
        self.box.sigResized.connect(self._show_legend)

    def show_runs(self, frame: Frame, changed: Callable[..., bool], is_log: bool = False) -> None:
        """`changed` is that of the panel, which remembers what has been drawn already."""
        project = frame.project
        width = self.width()
        if not changed("curve", project.history, frame.now, frame.scores, is_log, project.pins, width):
            return
        if changed("pins", project.pins, width):
            self._pin_points = [self._points_of(each.curve) for each in project.pins]
        points = self._points_of(project.history.curve)
        present = self._points_of(np.array([[frame.now.epoch, *frame.scores]]))
        is_past_last_row = len(points) > 0 and frame.now.epoch > points[-1, EPOCH]
        if is_past_last_row:  # the line keeps up with the dot until the next row
            points = np.vstack([points, present])

        all_points = np.vstack([points, present, *self._pin_points])
        span = self._choose_scale(all_points[:, SCORES], is_log)
        self.show_epochs(all_points[:, EPOCH].max(), has_long_epochs(frame.now), span)
        has_curves = len(all_points) > 1
        if changed("grid", has_curves, is_log):
            self._grid.draw(self.paint_grid if has_curves else self._paint_invitation)

        self.points = self._scaled(points)
        self._curves.show(self.points)
        self.pinned = []
        for each, pin_points in zip(project.pins, self._pin_points, strict=True):
            self.pinned.append(PinnedRun(pin_name(each, frame), self._scaled(pin_points)))
        if changed("pin curves", project.pins, width, self._log_scale):
            self._show_pins()
        self.best = self._best_point(project)
        self._show_present(self._scaled(present)[0], span)
        self._split_entries = _split_entries(present[0]) if len(points) > 0 else []
        self._show_legend()

    def _points_of(self, curve: Array) -> Array:
        """As many of a curve's points as the plot's width can show."""
        columns = self._score.columns
        buckets = max(FEWEST_BUCKETS, self.width() // PIXELS_PER_BUCKET)
        if len(curve) > buckets:
            curve = thin_curve(curve, buckets, columns)
        return np.column_stack([curve[:, EPOCH], self._score.factor * curve[:, columns]])

    def _best_point(self, project: Project) -> tuple[float, float] | None:
        epoch = marked_best_epoch(project)
        if epoch is None:
            return None
        curve = project.history.curve
        point = self._scaled(self._points_of(curve[curve[:, EPOCH] == epoch]))[0]
        return epoch, float(point[VALIDATION])

    def _choose_scale(self, scores: Array, is_log: bool) -> Span:
        """Set the left axis up for these scores, and return its range."""
        if not is_log:
            self._log_scale = None
            self.left.show_log_scale(None)
            return self._score.span(scores[np.isfinite(scores)])
        self._log_scale = LogScale.holding(scores)
        self.left.show_log_scale(self._log_scale)
        return self._log_scale.span

    def _scaled(self, points: Array) -> Array:
        if self._log_scale is None:
            return points
        return np.column_stack([points[:, EPOCH], self._log_scale.heights(points[:, SCORES])])

    def _show_pins(self) -> None:
        for curves in self._pin_curves:
            curves.hide()
        for index, (run, color) in enumerate(zip(self.pinned, theme.colors.pins, strict=False)):
            if index == len(self._pin_curves):
                self._add_pin_curves(color)
            self._pin_curves[index].show(run.points)

    def _add_pin_curves(self, color: str) -> None:
        """They share the pin's colour: test is pale, and validation is dashed."""
        curves = RunCurves(
            test=Curve(self, theme.tint(color, 0.5)),
            validation=Curve(self, color, style=Qt.PenStyle.DashLine, cached=True),
            train=Curve(self, color, BOLD),
        )
        for curve in curves:
            curve.setZValue(-1)  # under the present run
        self._pin_curves.append(curves)

    def _show_present(self, present: Array, span: Span) -> None:
        """A dot at each present score and, after going back in time, an upright line at the present epoch."""
        epoch = present[EPOCH]
        if len(self.points) > 0 and epoch < self.points[-1, EPOCH]:
            self._epoch_line.show_line((epoch, epoch), span)
        else:
            self._epoch_line.hide()
        self._marks.draw(partial(self._paint_marks, present))

    def _show_legend(self) -> None:
        """A pin's name is shortened to fit the plot. A low plot leaves the splits' names to the scores above it."""
        room_for_lines = self.box.height() - abs(self._score.legend_offset)
        has_room = (len(self._split_entries) + len(self.pinned)) * theme.px(LEGEND_LINE) <= room_for_lines
        entries = list(self._split_entries) if has_room else []
        for run, color in zip(self.pinned, theme.colors.pins, strict=False):
            entries.append(LegendEntry(run.name, color))
        self._legend.show_entries(entries, room=LEGEND_SHARE * self.box.width())

    def _paint_marks(self, present: Array, canvas: Canvas) -> None:
        """The present scores are dots. Pinned weights that never trained are a level for other runs to beat."""
        colors = theme.colors
        epochs, heights = self.box.viewRange()
        for run, color in zip(self.pinned, colors.pins, strict=False):
            if len(run.points) == 1:
                level = run.points[0, TRAIN]
                canvas.line(epochs, (level, level), color, BOLD, Qt.PenStyle.DashLine)
        if self.best:
            epoch, height = self.best
            canvas.line((epoch, epoch), heights, colors.validation, style=Qt.PenStyle.DotLine)
            canvas.dot(epoch, height, BEST_RADIUS, None, colors.validation, BOLD)
        for column, color in (TEST, colors.test), (VALIDATION, colors.validation), (TRAIN, colors.ink):
            height = present[column]
            if np.isfinite(height):
                canvas.dot(present[EPOCH], height, DOT_RADIUS, color, color)

    def _paint_invitation(self, canvas: Canvas) -> None:
        canvas.paragraph(self._score.invitation, theme.colors.muted)


def _split_entries(present: Array) -> list[LegendEntry]:
    """The names of the splits that have a score. A lone curve needs no name."""
    colors = theme.colors
    entries = [LegendEntry(_("train"), colors.ink)]
    if np.isfinite(present[VALIDATION]):
        entries.append(LegendEntry(_("validation"), colors.validation))
    if np.isfinite(present[TEST]):
        entries.append(LegendEntry(_("test"), colors.test))
    return entries if len(entries) > 1 else []


def marked_best_epoch(project: Project) -> int | None:
    """Without validation rows there is none, and no frame pays for the search."""
    has_validation = len(project.history.checkpoints[-1].data.split.validation) > 0
    return project.best_epoch if has_validation else None


def pin_name(pin: Pin, frame: Frame) -> str:
    """What tells a pinned run from the present one."""
    return _("pinned") if pin.state is frame.now else difference(pin.state, frame.now)
