"""The training and test loss against the epoch."""

from functools import partial
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QPointF

from neuralplay.core.settings import Array
from neuralplay.gui import theme
from neuralplay.gui.figures import Figure, Part
from neuralplay.gui.frame import Frame
from neuralplay.gui.panel import Panel
from neuralplay.gui.session import Session
from neuralplay.gui.widgets.buttons import check
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.plot import FINE_STEPS, Canvas, Layer, Plot, epoch_span, round_up
from neuralplay.gui.widgets.text import RIGHT
from neuralplay.history import thin_curve
from neuralplay.text import _

FLOOR = 1e-12  # a loss of 0 has no logarithm, so the log scale draws it here at the lowest


class LossPanel(Panel):
    name = "loss_plot"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Loss"))
        self.log = check(
            _("Log"), _("A logarithmic scale shows progress that is too small to see otherwise."), self._set_scale
        )
        self.plot = Plot(_("Loss against epoch"), _("Click or drag to go back to any epoch."))
        self.plot.bottom.whole_numbers = True
        self.plot.on_drag(lambda epoch, _loss: session.rewind(round(epoch)))
        self._grid = Layer(self.plot, cached=True)
        self._curves = Layer(self.plot)
        column(self.plot, parent=self)
        column(row(None, self.log), None, margin=10, parent=self.plot)
        self.points: Array = np.empty((0, 3))  # as drawn: the epoch, and the heights of the two losses

    def display(self, frame: Frame) -> None:
        curve, epoch = frame.project.history.curve, frame.now.epoch
        if not self.changed("curve", frame.project.history, frame.now, id(frame.scores), self.log.isChecked()):
            return
        if len(curve) > (buckets := max(32, self.plot.width() // 3)):
            curve = thin_curve(curve, buckets)
        points = np.vstack([curve[:, :3], [epoch, *frame.scores[:2]]])
        losses = points[:, 1:]
        known = losses[np.isfinite(losses) & (losses > 0)].clip(FLOOR, 1e300)
        low, high = (known.min(), known.max()) if len(known) else (0.1, 1)
        if self.log.isChecked():
            span = floor(np.log10(low) - 0.05), ceil(np.log10(high) + 0.01)
            losses[...] = np.log10(np.maximum(losses, 10.0 ** span[0]))
        else:
            span = 0, round_up(1.03 * high, FINE_STEPS)
        self.plot.show_range(epoch_span(points[:, 0].max()), span)
        self.points = points[:-1]
        self._curves.draw(partial(self._paint, points[-1]))
        if self.changed("trained", len(curve) > 0):
            self._grid.draw(self.plot.paint_grid if len(curve) else _paint_invitation)

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [Part.of(self.plot)])

    def _paint(self, present: Array, canvas: Canvas) -> None:
        colors = theme.colors
        if np.isfinite(present[2]) and len(self.points):
            for line, (name, color) in enumerate([(_("train"), colors.ink), (_("test"), colors.faint)]):
                canvas.text(canvas.bounds.topRight() + QPointF(-2, theme.px(32 + 13 * line)), f"— {name}", color, RIGHT)
        if len(self.points) and present[0] < self.points[-1, 0]:
            canvas.line(present[[0, 0]], (-1e99, 1e99), colors.positive)
        for series, color, width in (2, colors.faint, 1), (1, colors.ink, 1.6):
            known = self.points[np.isfinite(self.points[:, series])]
            canvas.line(known[:, 0], known[:, series], color, width)
            if np.isfinite(present[series]):
                canvas.dot(present[0], present[series], 3, color, color)

    def _set_scale(self, log: bool) -> None:
        self.plot.left.powers_of_ten = log
        self.session.redraw()


def _paint_invitation(canvas: Canvas) -> None:
    canvas.text(canvas.bounds.center(), _("Press Train to draw the loss\nagainst the epoch."), theme.colors.muted)
