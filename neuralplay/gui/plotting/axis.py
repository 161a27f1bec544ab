"""A plot's axes, and ranges for them that seldom move."""

from collections.abc import Sequence
from html import escape
from math import ceil, floor, log10

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QGraphicsItem

from neuralplay.gui.style import theme
from neuralplay.text.numbers import format_brief

FINE_STEPS = (1, 1.5, 2, 3, 4, 6, 8, 10)


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The next round number. A range made of these seldom moves, so its axis is seldom redrawn."""
    power = 10.0 ** floor(log10(value))
    return next((step * power for step in steps if step * power >= value), 10 * power)


def round_span(low: float, high: float, room: float = 0.1) -> tuple[float, float]:
    """Round numbers that hold a range with some room around it."""
    width = max(high - low, 1e-3 * max(abs(low), abs(high))) or 1
    step = round_up(width / 6)
    return floor((low - room * width) / step) * step, ceil((high + room * width) / step) * step


def epoch_span(last: float) -> tuple[float, float]:
    return 0, round_up(max(10, 1.02 * last), FINE_STEPS)


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, pen=theme.pen(theme.tint(theme.colors.line, 0)), textPen=theme.colors.muted)
        self.setStyle(tickFont=theme.font(11), tickLength=0, maxTextLevel=0, hideOverlappingLabels=False)
        self.setStyle(tickTextOffset=4)
        self.enableAutoSIPrefix(False)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._labels: Sequence[str] = ()
        self.powers_of_ten = self.whole_numbers = False
        self.setWidth(theme.px(34)) if side == "left" else self.setHeight(theme.px(18))

    def ticks(self, low: float, high: float, pixels: float) -> list[float]:
        room = theme.px(32 if self.orientation == "left" else 44)
        if self._labels:
            room = theme.px(14)
        step = round_up(max(abs(high - low), 1e-300) * room / max(pixels, room))
        if self.powers_of_ten or self.whole_numbers:
            step = max(step, 1)
        return [index * step for index in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        return [(1, self.ticks(low, high, pixels))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._labels:
            room = theme.px(58) if self.orientation == "left" else self.width() / max(1, len(values))
            names = (self._labels[round(value)] if 0 <= value < len(self._labels) else "" for value in values)
            return [
                QFontMetrics(theme.font(11)).elidedText(name, Qt.TextElideMode.ElideMiddle, int(room)) for name in names
            ]
        if self.powers_of_ten:
            return [format_brief(10.0**value) if -3 < value < 4 else "1e" + format_brief(value) for value in values]
        return [_short(value) for value in values]

    def describe(self, title: str = "", labels: Sequence[str] = ()) -> None:
        """Give the axis a title, and perhaps labels to show in place of 0, 1, 2…"""
        self._labels, self.whole_numbers, self.picture = labels, bool(labels), None
        self.setLabel(escape(title) or None, color=theme.colors.muted)
        self.label.setFont(theme.font(11))
        if self.orientation == "left":
            self.setWidth(theme.px(14 * bool(title) + (min(6.5 * max(map(len, labels)) + 12, 66) if labels else 32)))
        else:
            self.setHeight(theme.px(18 + 14 * bool(title)))
        self.update()


def _short(value: float) -> str:
    for size, letter in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if size <= abs(value) < 1000 * size and value % (size / 10) == 0:
            return format_brief(value / size, 4) + letter
    return format_brief(value, 5).replace("e−0", "e−").replace("e+", "e")
