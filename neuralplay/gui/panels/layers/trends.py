"""The layers along the epochs, with a line for each: its activations, its δs, and its dead or saturated share."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt

from neuralplay.analysis.layer_statistics import Trend, exponent_of, exponent_span
from neuralplay.core.arrays import Array, Span
from neuralplay.gui.panels.layers.captioned import CaptionedPlot, layer_names
from neuralplay.gui.panels.layers.histograms import round_ends
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.items import Band
from neuralplay.gui.plotting.plot import Drawing
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import LEFT
from neuralplay.text.translation import _

PALEST = 0.35  # the opacity of the first layer's line
SELECTED_WIDTH = 2.4  # pixels
NAME_HEIGHT = 11
NAME_GAP = 4
RIGHT_MARGIN = 22  # for the names, when the lines reach the end of the axis


class TrendPlot(CaptionedPlot):
    """Later layers have darker lines, and the selected neuron's layer has a bold one."""

    def __init__(self, caption: str, explanation: str, color: str) -> None:
        key = _("Later layers are darker, and the selected neuron's is bold.")
        super().__init__(caption, f"{explanation} {key}", color, theme.px(RIGHT_MARGIN))
        self.bottom.describe(_("epoch"))
        self.bottom.whole_numbers = True
        self.add_grid()
        self.has_long_epochs = False
        self._color = color
        self._lines = Drawing(self, cached=True)
        self._marker = Drawing(self)

    def show_trend(self, trend: Trend, selected: int) -> None:
        raise NotImplementedError

    def show_epoch(self, epoch: float | None) -> None:
        """Mark where a run has been rewound to."""
        self._marker.draw(None if epoch is None else partial(self._paint_marker, epoch))

    def _show_lines(self, epochs: Array, heights: Array, span: Span, selected: int) -> None:
        """`heights` is (epochs, layers), with NaN where there is nothing to draw."""
        self.show_epochs(epochs[-1], self.has_long_epochs, span)
        self._lines.draw(partial(self._paint_lines, epochs, heights, selected))

    def _paint_lines(self, epochs: Array, heights: Array, selected: int, canvas: Canvas) -> None:
        opacities = np.linspace(1, PALEST, heights.shape[1])[::-1]
        for layer, line in enumerate(heights.T):
            known = np.isfinite(line)
            color = theme.tint(self._color, opacities[layer])
            canvas.line(epochs[known], line[known], color, SELECTED_WIDTH if layer == selected else 1)
        self._paint_names(canvas, epochs[-1], heights[-1], selected)

    def _paint_names(self, canvas: Canvas, epoch: float, ends: Array, selected: int) -> None:
        """At the lines' ends. One that would cover another is left out, and the selected layer's comes first."""
        names = layer_names(len(ends))
        taken: list[float] = []
        with_lines = np.flatnonzero(np.isfinite(ends)).tolist()
        selected_first = sorted(with_lines, key=lambda layer: layer != selected)
        for layer in selected_first:
            canvas.dot(epoch, ends[layer], 1.5, self._color, self._color)
            place = canvas.point(epoch, ends[layer]) + QPointF(theme.px(NAME_GAP), 0)
            if all(abs(place.y() - y) >= theme.px(NAME_HEIGHT) for y in taken):
                taken.append(place.y())
                canvas.text(place, names[layer], theme.colors.ink, LEFT)

    def _paint_marker(self, epoch: float, canvas: Canvas) -> None:
        _xs, ys = self.box.viewRange()
        canvas.line((epoch, epoch), ys, theme.colors.muted, style=Qt.PenStyle.DashLine)


class ActivationTrend(TrendPlot):
    def __init__(self) -> None:
        explanation = _("Each layer's mean activation. The band holds 80% of the bold layer's activations.")
        super().__init__(_("mean activation"), explanation, theme.colors.positive_text)
        self._band = Band(self, theme.tint(theme.colors.positive, 0.15))

    def show_trend(self, trend: Trend, selected: int) -> None:
        summary = trend.stacked
        low = summary.low[:, selected]
        high = summary.high[:, selected]
        self._band.show_between(trend.epochs, low, high)
        span = round_ends(min(low.min(), summary.mean.min()), max(high.max(), summary.mean.max()))
        self._show_lines(trend.epochs, summary.mean, _with_room(span), selected)


class DeltaTrend(TrendPlot):
    def __init__(self) -> None:
        explanation = _("The typical size of δ in each layer. A layer whose δs are all 0 has no line.")
        super().__init__(_("typical size of δ"), explanation, theme.colors.gradient)
        self.left.setLogMode(True)

    def show_trend(self, trend: Trend, selected: int) -> None:
        sizes = trend.stacked.sizes
        exponents = np.where(sizes > 0, exponent_of(sizes), np.nan)
        self._show_lines(trend.epochs, exponents, exponent_span(sizes, tail=0.5), selected)


class IdleTrend(TrendPlot):
    def __init__(self) -> None:
        explanation = _("The share of ReLUs that never fire, or of sigmoid and tanh values where the curve is flat.")
        super().__init__(_("% dead or saturated"), explanation, theme.colors.ink)

    def show_trend(self, trend: Trend, selected: int) -> None:
        self._show_lines(trend.epochs, 100 * trend.stacked.idle, _with_room((0, 100)), selected)


def _with_room(span: Span) -> Span:
    """So that a line at either end, and its name, are not cut by the plot's edge."""
    low, high = span
    room = 0.06 * (high - low)
    return low - room, high + room
