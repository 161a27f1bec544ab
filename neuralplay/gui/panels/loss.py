"""The training and test loss against the epoch."""

from functools import partial
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QPointF, Qt

from neuralplay.analysis.differences import difference
from neuralplay.core.arrays import Array
from neuralplay.experiment.edits.settings import pin, unpin
from neuralplay.experiment.history import thin_curve
from neuralplay.gui.plotting.axis import FINE_STEPS, epoch_span, round_up
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import check, tool
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import RIGHT
from neuralplay.text.translation import _

FLOOR = 1e-12  # a loss of 0 has no logarithm, so the log scale draws it here at the lowest


class LossPanel(Panel):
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
        self.pinned: list[tuple[str, Array]] = []
        self.plot = Plot(_("Loss against epoch"), _("Click or drag to go back to any epoch."))
        self.plot.bottom.whole_numbers = True
        self.plot.on_drag(lambda epoch, _loss: session.rewind(round(epoch)))
        self._grid = Drawing(self.plot, cached=True)
        self._curves = Drawing(self.plot)
        column(self.plot, parent=self)
        column(row(None, self.unpin, self.pin, self.log, spacing=2), None, margin=10, parent=self.plot)
        self.points: Array = np.empty((0, 3))  # as drawn: the epoch, and the heights of the two losses

    def idle_controls(self, frame: Frame) -> set[str]:
        return {
            name for name, used in (("unpin", frame.project.pins), ("compare", frame.now.position.epoch)) if not used
        }

    def display(self, frame: Frame) -> None:
        project, now, is_log = frame.project, frame.now, self.log.isChecked()
        if not self.changed("curve", project.history, now, frame.scores, is_log, project.pins, self.plot.width()):
            return
        if self.changed("pins", project.pins, self.plot.width()):
            self._pin_points = [self._thinned(each.curve) for each in project.pins]
        curves = [np.vstack([self._thinned(project.history.curve), [now.epoch, *frame.scores[:2]]]), *self._pin_points]
        everything = np.vstack(curves)
        losses = everything[:, 1:]
        known = losses[np.isfinite(losses) & (losses > 0)].clip(FLOOR, 1e300)
        low, high = (known.min(), known.max()) if len(known) else (0.1, 0.9)
        span = (
            (floor(np.log10(low) - 0.05), ceil(np.log10(high) + 0.01))
            if is_log
            else (0, round_up(1.03 * high, FINE_STEPS))
        )
        if is_log:
            curves = [
                np.column_stack([each[:, 0], np.log10(np.maximum(each[:, 1:], 10.0 ** span[0]))]) for each in curves
            ]
        self.plot.show_range(epoch_span(everything[:, 0].max()), span)
        self.points = curves[0][:-1]
        self.pinned = [
            (_("pinned") if each.state is now else difference(each.state, now), points)
            for each, points in zip(project.pins, curves[1:], strict=True)
        ]
        self._curves.draw(partial(self._paint, curves[0][-1]))
        if self.changed("trained", is_drawn := len(everything) > 1):
            self._grid.draw(self.plot.paint_grid if is_drawn else _paint_invitation)

    def _thinned(self, curve: Array) -> Array:
        buckets = max(32, self.plot.width() // 3)
        return (thin_curve(curve, buckets) if len(curve) > buckets else curve)[:, :3]

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])

    def _paint(self, present: Array, canvas: Canvas) -> None:
        colors = theme.colors
        legend = [(_("train"), colors.ink), (_("test"), colors.faint)] * bool(
            np.isfinite(present[2]) and len(self.points)
        )
        for (name, points), color in zip(self.pinned, colors.others, strict=False):
            legend.append((name, color))
            for series, shade, width in (2, theme.tint(color, 0.4), 1), (1, theme.tint(color, 1), 1.6):
                known = points[np.isfinite(points[:, series])]
                canvas.line(known[:, 0], known[:, series], shade, width)
        if len(self.points) and present[0] < self.points[-1, 0]:
            canvas.line(present[[0, 0]], (-1e99, 1e99), colors.positive)
        for series, color, width in (2, colors.faint, 1), (1, colors.ink, 1.6):
            known = self.points[np.isfinite(self.points[:, series])]
            canvas.line(known[:, 0], known[:, series], color, width)
            if np.isfinite(present[series]):
                canvas.dot(present[0], present[series], 3, color, color)
        for line, (name, color) in enumerate(legend):
            name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(0.85 * canvas.bounds.width()))
            canvas.text(
                canvas.bounds.topRight() + QPointF(-2, theme.px(32 + 13 * line)), f"{name} —", color, RIGHT, backed=True
            )

    def _set_scale(self, log: bool) -> None:
        self.plot.left.powers_of_ten = log
        self.session.redraw()


def _paint_invitation(canvas: Canvas) -> None:
    canvas.text(canvas.bounds.center(), _("Training draws the loss here,\nagainst the epoch."), theme.colors.muted)
