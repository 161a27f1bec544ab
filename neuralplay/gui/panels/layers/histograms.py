"""The layers side by side, each with an upright histogram: one plot of the activations, and one of the δs."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics

from neuralplay.analysis.layer_statistics import (
    SMALLEST,
    Snapshot,
    activation_span,
    exponent_of,
    exponent_span,
    histogram,
)
from neuralplay.core.arrays import Array, Span
from neuralplay.core.layers import Layer
from neuralplay.gui.panels.layers.captioned import CaptionedPlot, layer_names
from neuralplay.gui.plotting.axis import FINE_STEPS, round_up
from neuralplay.gui.plotting.canvas import FONT_SIZE, Canvas
from neuralplay.gui.plotting.plot import Drawing
from neuralplay.gui.style import theme
from neuralplay.text.translation import _

WIDEST_BAR = 0.86  # as a share of a layer's column
WIDEST_PIXELS = 110
BIN_HEIGHT = 3  # pixels, at the least
MOST_BINS = 40
TEXT_HEIGHT = 15  # pixels, of a line of text under the histograms
SMALL_FONT = 9
TICK_CROWDING = 1.6
ABOVE = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
MANY_IDLE = 0.5  # a share that is worth a warning colour


class HistogramPlot(CaptionedPlot):
    """What the two plots have in common: a column for each layer, over a line of text."""

    def __init__(self, caption: str, explanation: str, color: str) -> None:
        super().__init__(caption, explanation, color)
        self.bottom.hide()  # it would leave out some of a deep network's layers
        self._drawing = Drawing(self, cached=True)
        self._shown_ticks: list[float] = []

    def _show_columns(self, count: int, span: Span) -> None:
        low, high = span
        text_height = theme.px(TEXT_HEIGHT)
        pixel = (high - low) / max(self.box.height() - text_height, 1)
        self.show_range((-0.5, count - 0.5), (low - text_height * pixel, high))
        ticks = self._ticks(span)
        if ticks != self._shown_ticks:
            self._shown_ticks = ticks
            self.left.setTicks([list(zip(ticks, self.left.tickStrings(ticks, 1, 1), strict=True))])

    def _ticks(self, span: Span) -> list[float]:
        """Closer together than on most plots, as there is little height. None lies beside the line of text."""
        room = self.box.height() - theme.px(TEXT_HEIGHT)
        return self.left.ticks(*span, TICK_CROWDING * room)

    def paint_grid(self, canvas: Canvas) -> None:
        xs, _ys = self.box.viewRange()
        for y in self._shown_ticks:
            canvas.line(xs, (y, y), theme.colors.line)

    def _counts(self, values: Array, span: Span) -> Array:
        room = self.box.height() - theme.px(TEXT_HEIGHT)
        bins = int(np.clip(room // theme.px(BIN_HEIGHT), 8, MOST_BINS))
        return histogram(values, span, bins // 2 * 2)  # an even number, so that no bin straddles the middle


class ActivationHistograms(HistogramPlot):
    def __init__(self) -> None:
        histograms = _("A histogram of each layer's activations over the training rows: the wider, the more.")
        shares = _(
            "Under it is the share of ReLUs that never fire, or of sigmoid and tanh values where the curve is flat."
        )
        explanation = f"{histograms} {shares}"
        super().__init__(_("activations, and % dead or saturated"), explanation, theme.colors.muted)

    def show_layers(self, layers: tuple[Layer, ...], snapshot: Snapshot) -> None:
        span = round_ends(*activation_span(layers, snapshot.activations))
        self._show_columns(len(layers), span)
        counts = [self._counts(values, span) for values in snapshot.activations]
        self._drawing.draw(partial(self._paint, counts, span, snapshot.idle))

    def _paint(self, counts: list[Array], span: Span, idle: Array, canvas: Canvas) -> None:
        colors = theme.colors
        self.paint_grid(canvas)
        for layer, layer_counts in enumerate(counts):
            for value, bar in _bars(canvas, layer, layer_counts, span):
                canvas.painter.fillRect(bar, QColor(colors.negative if value < 0 else colors.positive))

        is_roomy = _fits(canvas, "100% ", len(idle))
        for layer, share in enumerate(idle.tolist()):
            text = "–"
            if not np.isnan(share):
                text = f"{share:.0%}" if is_roomy else f"{100 * share:.0f}"
            color = colors.bad if share >= MANY_IDLE else colors.muted
            _write_under(canvas, layer, text, color, len(idle))


class DeltaHistograms(HistogramPlot):
    def __init__(self) -> None:
        explanation = _(
            "A histogram of the size of each layer's δs, without those that are 0. The dot is their typical size. A layer with a low dot learns slowly."
        )
        super().__init__(_("size of δ, by layer"), explanation, theme.colors.gradient)
        self.left.setLogMode(True)

    def show_layers(self, snapshot: Snapshot) -> None:
        span = exponent_span(snapshot.sizes)
        self._show_columns(len(snapshot.sizes), span)
        counts = [self._counts(exponents, span) for exponents in snapshot.exponents]
        self._drawing.draw(partial(self._paint, counts, span, snapshot.sizes))

    def _paint(self, counts: list[Array], span: Span, sizes: Array, canvas: Canvas) -> None:
        colors = theme.colors
        self.paint_grid(canvas)
        violet = theme.tint(colors.gradient, 0.55)
        for layer, name in enumerate(layer_names(len(sizes))):
            _write_under(canvas, layer, name, colors.ink, len(sizes))
            for _value, bar in _bars(canvas, layer, counts[layer], span):
                canvas.painter.fillRect(bar, violet)

        layers = np.flatnonzero(sizes > 0)
        exponents = exponent_of(sizes[layers])
        canvas.line(layers, exponents, colors.ink)
        for layer, exponent in zip(layers.tolist(), exponents.tolist(), strict=True):
            canvas.dot(layer, exponent, theme.px(3), colors.ink, colors.card)
        # A log scale has no place for 0, so it is written at the foot of the column.
        for layer in np.flatnonzero(sizes == 0).tolist():
            canvas.text(canvas.point(layer, span[0]), "0", colors.gradient, ABOVE)


def round_ends(low: float, high: float) -> Span:
    """Round numbers that hold a range and 0."""
    bottom = -round_up(-low, FINE_STEPS) if low < -SMALLEST else 0
    top = round_up(high, FINE_STEPS) if high > SMALLEST else 0
    return (bottom, top) if bottom < top else (0, 1)


def _bars(canvas: Canvas, layer: int, counts: Array, span: Span) -> list[tuple[float, QRectF]]:
    """The middle value and the box of each bin that holds any.

    Widths go by the square root of the count, or else a ReLU's many zeros would hide all its other values.
    """
    low, high = span
    column = canvas.rect(layer - WIDEST_BAR / 2, low, layer + WIDEST_BAR / 2, high)
    middle = column.center().x()
    widest = min(column.width(), theme.px(WIDEST_PIXELS))
    widths = (widest * np.sqrt(counts / max(counts.max(), 1))).tolist()
    edges = np.linspace(column.bottom(), column.top(), len(counts) + 1).round().tolist()  # whole, to leave no seams
    bars = []
    for index in np.flatnonzero(counts).tolist():
        value = low + (high - low) * (index + 0.5) / len(counts)
        width = max(widths[index], 1)
        top = edges[index + 1]
        bars.append((value, QRectF(middle - width / 2, top, width, edges[index] - top)))
    return bars


def _fits(canvas: Canvas, text: str, columns: int) -> bool:
    return QFontMetrics(theme.font(FONT_SIZE)).horizontalAdvance(text) <= canvas.bounds.width() / columns


def _write_under(canvas: Canvas, layer: int, text: str, color: str, columns: int) -> None:
    size = FONT_SIZE if _fits(canvas, "100 ", columns) else SMALL_FONT
    place = QPointF(canvas.point(layer, 0).x(), canvas.bounds.bottom() - theme.px(TEXT_HEIGHT) / 2 + 1)
    canvas.text(place, text, color, size=size)
