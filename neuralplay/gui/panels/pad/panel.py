"""For pictures, the output is a pad to draw on, beside the network's answer."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from neuralplay.core.arrays import Array
from neuralplay.experiment.state import Node
from neuralplay.gui.panels.pad import ink
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import push
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import RIGHT, Readout
from neuralplay.text.numbers import format_brief, format_percent
from neuralplay.text.translation import _

MOST_BARS = 10
MOST_LETTERS = 5  # of a class's name beside its bar
SAMPLE_COUNT = 200  # of the data's pictures, that a drawing is made to resemble

Stroke = list[tuple[float, float]]  # points on the pad, from (0, 0) at the bottom left to (1, 1)


class PadPanel(Panel):
    """The pad shows the probed picture. What is drawn on it becomes the probe."""

    name = "pad"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Output"))

    def build(self) -> None:
        self.pad = Plot(_("Drawing pad"), _("Draw here. The squares are what the network sees."), axes=False)
        self.bars = Plot(_("Probabilities"), axes=False)
        self.pad.show_range((0, 1), (0, 1))
        self.pad.on_drag(self._draw)
        self._pixels = Drawing(self.pad, cached=True)
        self._bars = Drawing(self.bars)
        self.answer = Readout(bold=True)
        self.clear = push(_("Clear"), _("Wipe the pad, to draw again."), self._wipe)
        self.next = push(_("Next sample"), _("Show another picture from the data."), self._show_next)
        self.pad.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        left = column(self.pad, self.clear, self.next, None)
        column(self.answer, row(left, self.bars), parent=self).setStretch(1, 1)
        self.bars.setMinimumWidth(theme.px(80))
        self._strokes: list[Stroke] = []
        self._gesture: object = None  # the drag that makes the last stroke
        self._drawn: tuple[float, ...] = ()  # the pixels that the strokes became
        self._shown_row = 0

    def wanted(self, frame: Frame) -> bool:
        return frame.data.table.heading.picture > 0

    def display(self, frame: Frame) -> None:
        if self.changed("size", self.size()):
            self._fit_pad()
        if frame.view.probe != self._drawn:
            self._strokes = []
        hovered = frame.view.hovered
        if hovered and hovered.layer == 0:
            self._show_weights(frame, hovered)
        else:
            self._show_probe(frame)
        if classes := frame.data.table.classes:
            outputs = frame.probed.output.a[:, frame.column]
            names = classes[-len(outputs) :]  # a single output stands for the second of two classes
            self._bars.draw(partial(_paint_bars, names, outputs))
        else:
            self._bars.draw(None)

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.answer.text(), [FigurePart.of(self.pad), FigurePart.of(self.bars)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _fit_pad(self) -> None:
        room = min(round(0.64 * self.width()), self.height() - theme.px(110))
        side = max(theme.px(90), room)
        self.pad.setFixedSize(side, side)

    def _show_weights(self, frame: Frame, node: Node) -> None:
        """The picture that a neuron of the first layer looks for."""
        side = frame.data.table.heading.picture
        weights = frame.matrices[0][node.neuron, :-1].reshape(side, side)
        largest = np.abs(weights).max()
        shades = weights / largest if largest > 0 else weights
        self._pixels.draw(partial(_paint_pad, shades, []))
        self.changed("picture")  # forget the probe's picture, so that it is drawn again afterwards
        self.answer.setText(frame.now.title(node))

    def _show_probe(self, frame: Frame) -> None:
        probe = frame.view.probe
        point_count = sum(len(stroke) for stroke in self._strokes)
        if self.changed("picture", probe, point_count):
            side = frame.data.table.heading.picture
            shades = frame.data.encode(np.array([probe])).reshape(side, side)
            strength = 0.45 if self._strokes else 1  # paler under the strokes
            self._pixels.draw(partial(_paint_pad, shades * strength, self._strokes))
        self.answer.setText(_answer_text(frame))

    def _draw(self, x: float, y: float) -> None:
        if self._gesture is not self.pad.gesture or not self._strokes:
            self._gesture = self.pad.gesture
            self._strokes.append([])
        x = min(max(x, 0), 1)
        y = min(max(y, 0), 1)
        self._strokes[-1].append((x, y))

        data = self.frame.data
        side = data.table.heading.picture
        samples = data.values[data.train.rows[:SAMPLE_COUNT]].reshape(-1, side, side)
        flipped = [np.multiply(stroke, (1, -1)) for stroke in self._strokes]  # a picture's y runs downward
        picture = ink.rasterised(flipped, samples)
        self._drawn = tuple(picture.ravel().tolist())
        self.session.set_view(probe=self._drawn)
        self.session.redraw()

    def _wipe(self) -> None:
        self.session.set_view(probe=(0.0,) * len(self.frame.view.probe))

    def _show_next(self) -> None:
        data = self.frame.data
        rows = data.test.rows if len(data.test.rows) > 0 else data.train.rows
        self._shown_row += 1
        picture = data.values[rows[self._shown_row % len(rows)]]
        self.session.set_view(probe=tuple(picture.tolist()))


def _answer_text(frame: Frame) -> str:
    probe = frame.view.probe
    if not any(probe):
        return _("Draw on the pad")
    answer = frame.now.answers(np.array([probe]))[0, 0]
    classes = frame.data.table.classes
    name = classes[int(answer)] if classes else format_brief(answer)
    return _("It sees: {answer}").format(answer=name)


def _paint_pad(shades: Array, strokes: list[Stroke], canvas: Canvas) -> None:
    shading.paint_pixels(canvas.painter, canvas.bounds, shades)
    for stroke in strokes:
        xs = [x for x, _y in stroke]
        ys = [y for _x, y in stroke]
        canvas.line(xs, ys, theme.colors.ink, 4)


def _paint_bars(classes: tuple[str, ...], outputs: Array, canvas: Canvas) -> None:
    """A bar for each class, in their own order. With many classes, only the likeliest have one."""
    likeliest = np.argsort(-outputs)[:MOST_BARS]
    shown = sorted(likeliest.tolist())
    pitch = min(canvas.bounds.height() / len(shown), theme.px(60))
    letters = min(MOST_LETTERS, max(len(name) for name in classes))
    left = theme.px(7) * letters + 6
    for slot, index in enumerate(shown):
        track = QRectF(left, slot * pitch + 2, canvas.bounds.width() - left, pitch - 4)
        probability = min(max(float(outputs[index]), 0), 1)
        _paint_bar(canvas, track, classes[index][:MOST_LETTERS], probability)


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
