"""A plot's axes, and ranges for them that seldom move."""

from collections.abc import Sequence
from html import escape
from math import ceil, floor, log10

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QGraphicsItem

from neuralplay.core.arrays import Span
from neuralplay.gui.plotting.log_scale import LogScale
from neuralplay.gui.style import theme
from neuralplay.text.numbers import format_brief

FINE_STEPS = (1, 1.5, 2, 3, 4, 6, 8, 10)
ROOM_BEFORE_ZERO = 0.02  # of an axis of epochs, so that a dot at epoch 0 is whole
SHORTEST_EPOCH_AXIS = 10
SHORTEST_AXIS_OF_LONG_EPOCHS = 0.4
SUFFIXES = {"G": 1e9, "M": 1e6, "k": 1e3}
TOLERANCE = 1e-9  # so that rounding does not lose a tick at the very end of an axis

# Sizes in pixels
FONT_SIZE = 11
TEXT_HEIGHT = 14
LETTER_WIDTH = 6.5
NUMBERS_WIDTH = 32
NUMBERS_HEIGHT = 18
WIDEST_LABEL = 58
LABEL_MARGIN = 12
WIDEST_AXIS = 66
TITLE_GAPS = {"left": 9, "bottom": 3}  # between a title and the numbers
TICK_GAPS = {"left": 32, "bottom": 44}  # the least distance between two numbers


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The next round number. A range made of these seldom moves, so its axis is seldom redrawn."""
    power = 10.0 ** floor(log10(value))
    for step in steps:
        if step * power >= value:
            return step * power
    return 10 * power


def round_span(low: float, high: float, room: float = 0.1) -> Span:
    """Round numbers that hold a range, with a share of its width as room on each side."""
    magnitude = max(abs(low), abs(high))
    width = max(high - low, 1e-3 * magnitude)
    if width == 0:
        width = 1
    step = round_up(width / 6)
    first = floor((low - room * width) / step)
    last = ceil((high + room * width) / step)
    return first * step, last * step


def epoch_span(last: float, least: float = SHORTEST_EPOCH_AXIS) -> Span:
    """From epoch 0 to a round number a little past the last one, and at least to `least`."""
    end = round_up(max(least, 1.02 * last), FINE_STEPS)
    return -ROOM_BEFORE_ZERO * end, end


class Axis(pg.AxisItem):  # type: ignore[misc]
    """The "left" or "bottom" axis, with a few round numbers. In log mode, the place 2 reads as 100."""

    def __init__(self, side: str, box: pg.ViewBox) -> None:
        invisible = theme.pen(theme.tint(theme.colors.line, 0))
        super().__init__(side, pen=invisible, textPen=theme.colors.muted)
        self.setStyle(tickFont=theme.font(FONT_SIZE), tickLength=0, maxTextLevel=0, hideOverlappingLabels=False)
        self.setStyle(tickTextOffset=4)
        self.setZValue(1)  # over the box
        self.enableAutoSIPrefix(False)
        self.linkToView(box)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.label.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._labels: Sequence[str] = ()
        self._log_scale: LogScale | None = None
        self.whole_numbers = False
        if side == "left":
            self.setWidth(theme.px(NUMBERS_WIDTH + 2))
        else:
            self.setHeight(theme.px(NUMBERS_HEIGHT))

    def describe(self, title: str = "", labels: Sequence[str] = (), title_size: float = FONT_SIZE) -> None:
        """Give the axis a title, and perhaps labels to show in place of 0, 1, 2…"""
        self._labels = labels
        self.whole_numbers = bool(labels)
        self.picture = None  # pyqtgraph's recording of the old ticks
        self.setLabel(escape(title), color=theme.colors.muted)
        self.label.setFont(theme.font(title_size))
        title_room = title_size + TITLE_GAPS[self.orientation] if title else 0
        if self.orientation == "left":
            self.setWidth(theme.px(title_room + self._ticks_width()))
        else:
            self.setHeight(theme.px(title_room + NUMBERS_HEIGHT))
        self.update()

    def show_log_scale(self, scale: LogScale | None) -> None:
        """None goes back to an even scale."""
        if scale != self._log_scale:
            self._log_scale = scale
            self.setLogMode(scale is not None)

    @property
    def _zero_level(self) -> int | None:
        return self._log_scale.zero_level if self._log_scale else None

    def ticks(self, low: float, high: float, pixels: float) -> list[float]:
        """The round numbers from low to high that fit along so many pixels."""
        gap = theme.px(TEXT_HEIGHT if self._labels else TICK_GAPS[self.orientation])
        length = max(abs(high - low), 1e-300)  # never 0, which has no logarithm
        step = round_up(length * gap / max(pixels, gap))
        if self.logMode or self.whole_numbers:
            step = max(step, 1)
        first = ceil(low / step - TOLERANCE)
        last = floor(high / step + TOLERANCE)
        ticks = [index * step for index in range(first, last + 1)]
        if self._zero_level is None:
            return ticks
        lowest_clear = self._zero_level + length * theme.px(TEXT_HEIGHT) / max(pixels, gap)
        return [self._zero_level, *(tick for tick in ticks if tick >= lowest_clear)]

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        """pyqtgraph asks for a spacing and the ticks at each level of detail. There is only one level."""
        return [(1, self.ticks(low, high, pixels))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._labels:
            return [self._label_at(value, len(values)) for value in values]
        if self.logMode:
            return ["0" if value == self._zero_level else _format_power_of_ten(value) for value in values]
        return [_format_tick(value) for value in values]

    def _label_at(self, value: float, tick_count: int) -> str:
        """One of the labels, shortened to fit among the others."""
        if not 0 <= value < len(self._labels):
            return ""
        room = theme.px(WIDEST_LABEL) if self.orientation == "left" else int(self.width() / tick_count)
        metrics = QFontMetrics(theme.font(FONT_SIZE))
        return metrics.elidedText(self._labels[round(value)], Qt.TextElideMode.ElideMiddle, room)

    def _ticks_width(self) -> float:
        if not self._labels:
            return NUMBERS_WIDTH
        letters = max(len(label) for label in self._labels)
        return min(LETTER_WIDTH * letters + LABEL_MARGIN, WIDEST_AXIS)


def _format_power_of_ten(exponent: float) -> str:
    """From 0.01 to 1000 in full, and otherwise as 1e−3."""
    if -3 < exponent < 4:
        return format_brief(10.0**exponent)
    return "1e" + format_brief(exponent)


def _format_tick(value: float) -> str:
    """As short as it can be written: 1500 is 1.5k."""
    for suffix, unit in SUFFIXES.items():
        needs_one_decimal_at_most = value % (unit / 10) == 0
        if unit <= abs(value) < 1000 * unit and needs_one_decimal_at_most:
            return format_brief(value / unit, 4) + suffix
    return format_brief(value, 5).replace("e−0", "e−").replace("e+", "e")
