"""A bar for each class. The diagram has them too, so the pad shows them only when it has room to spare."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from neuralplay.gui.plotting.canvas import FONT_SIZE, Canvas
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.figures import FigurePart
from neuralplay.gui.widgets.text import RIGHT
from neuralplay.text.numbers import format_percent
from neuralplay.text.translation import _

MOST_BARS = 10
FIGURE_PITCH = 20  # pixels from one bar to the next, in an exported figure
WIDEST_NAME = 80  # pixels


class ClassBars(QWidget):
    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self._frame = frame
        self.setAccessibleName(_("Probabilities"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(theme.px(120), theme.px(70))

    def display(self, frame: Frame) -> None:
        self._frame = frame
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _paint_bars(self._frame, self.size(), painter)


def bars_figure(frame: Frame, width: int) -> FigurePart:
    count = min(frame.network.output.neurons, MOST_BARS)
    size = QSize(width, count * theme.px(FIGURE_PITCH))
    return FigurePart(size, partial(_paint_bars, frame, size))


def _paint_bars(frame: Frame, size: QSize, painter: QPainter) -> None:
    """A bar for each class, in their own order. With many classes, only the likeliest have one."""
    canvas = Canvas(painter, QTransform(), QRectF(QPointF(), size), is_cached=True)
    outputs = frame.probed.output.a[:, frame.column]
    classes = frame.data.table.classes[-len(outputs) :]  # a single output stands for the second of two classes
    likeliest = np.argsort(-outputs)[:MOST_BARS]
    shown = sorted(likeliest.tolist())
    pitch = min(canvas.bounds.height() / len(shown), theme.px(60))
    metrics = QFontMetrics(theme.font(FONT_SIZE))
    names = [metrics.elidedText(classes[index], Qt.TextElideMode.ElideRight, theme.px(WIDEST_NAME)) for index in shown]
    left = max(map(metrics.horizontalAdvance, names)) + 6
    for slot, index in enumerate(shown):
        track = QRectF(left, slot * pitch + 2, canvas.bounds.width() - left, pitch - 4)
        probability = min(max(float(outputs[index]), 0), 1)
        _paint_bar(canvas, track, names[slot], probability)


def _paint_bar(canvas: Canvas, track: QRectF, name: str, probability: float) -> None:
    colors = theme.colors
    unfilled = (1 - probability) * track.width()
    canvas.painter.fillRect(track, theme.tint(colors.well, 1))
    canvas.painter.fillRect(track.adjusted(0, 0, -unfilled, 0), theme.tint(colors.positive, 0.55))
    y = track.center().y()
    canvas.text(QPointF(track.left() - 4, y), name, colors.ink, RIGHT)
    rounded = round(probability, 3) if probability < 0.999 else probability  # nearly sure must not round to sure
    color = colors.ink if probability > 0.05 else colors.muted
    canvas.text(QPointF(track.right() - 3, y), format_percent(rounded), color, RIGHT)
