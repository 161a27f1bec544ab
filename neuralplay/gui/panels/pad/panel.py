"""For pictures, the output is a pad to draw on, beside the network's answer."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from neuralplay.core.arrays import Array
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


class PadPanel(Panel):
    name = "pad"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Output"))

    def build(self) -> None:
        self.pad, self.bars = (
            Plot(_("Drawing pad"), _("Draw here. The squares are what the network sees."), axes=False),
            Plot(_("Probabilities"), axes=False),
        )
        self.pad.show_range((0, 1), (0, 1))
        self.pad.on_drag(self._draw)
        self._pixels, self._bars = Drawing(self.pad, cached=True), Drawing(self.bars)
        self.answer = Readout(bold=True)
        self.clear = push(_("Clear"), _("Wipe the pad, to draw again."), self._wipe)
        self.next = push(_("Next sample"), _("Show another picture from the data."), self._show_next)
        self.pad.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        left = column(self.pad, self.clear, self.next, None)
        column(self.answer, row(left, self.bars), parent=self).setStretch(1, 1)
        self.bars.setMinimumWidth(theme.px(80))
        self._strokes: list[list[tuple[float, float]]] = []
        self._gesture: object = None
        self._drawn: tuple[float, ...] = ()
        self._shown_row = 0

    def wanted(self, frame: Frame) -> bool:
        return frame.data.table.heading.picture > 0

    def display(self, frame: Frame) -> None:
        table, side, hovered = frame.data.table, frame.data.table.heading.picture, frame.view.hovered
        if self.changed("size", self.size()):
            self._fit_pad()
        if frame.view.probe != self._drawn:
            self._strokes = []
        if hovered and hovered.layer == 0:
            weights = frame.matrices[0][hovered.neuron, :-1]
            self._pixels.draw(partial(_paint_pad, (weights / (np.abs(weights).max() or 1)).reshape(side, side), []))
            self.changed("picture")
        elif self.changed("picture", frame.view.probe, sum(map(len, self._strokes))):
            shades = frame.data.encode(np.array([frame.view.probe])).reshape(side, side)
            self._pixels.draw(partial(_paint_pad, shades * (0.45 if self._strokes else 1), self._strokes))
        answer = frame.now.answers(np.array([frame.view.probe]))[0, 0]
        name = table.classes[int(answer)] if table.classes else format_brief(answer)
        self.answer.setText(
            frame.now.title(hovered)
            if hovered and hovered.layer == 0
            else _("It sees: {answer}").format(answer=name)
            if any(frame.view.probe)
            else _("Draw on the pad")
        )
        outputs = frame.probed.output.a[:, frame.column]
        self._bars.draw(partial(_paint_bars, table.classes[-len(outputs) :], outputs) if table.classes else None)

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.answer.text(), [FigurePart.of(self.pad), FigurePart.of(self.bars)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _fit_pad(self) -> None:
        side = max(theme.px(90), min(round(0.64 * self.width()), self.height() - theme.px(110)))
        self.pad.setFixedSize(side, side)

    def _draw(self, x: float, y: float) -> None:
        data = self.frame.now.data
        if self._gesture is not self.pad.gesture or not self._strokes:
            self._gesture = self.pad.gesture
            self._strokes.append([])
        self._strokes[-1].append((min(max(x, 0), 1), min(max(y, 0), 1)))
        side = data.table.heading.picture
        samples = data.values[data.train.rows[:200]].reshape(-1, side, side)
        self._drawn = tuple(
            ink.rasterised([np.multiply(each, (1, -1)) for each in self._strokes], samples).ravel().tolist()
        )
        self.session.set_view(probe=self._drawn)
        self.session.redraw()

    def _wipe(self) -> None:
        self.session.set_view(probe=(0.0,) * len(self.frame.view.probe))

    def _show_next(self) -> None:
        data = self.frame.now.data
        rows, self._shown_row = (data.test.rows if len(data.test.rows) else data.train.rows, self._shown_row + 1)
        self.session.set_view(probe=tuple(data.values[rows[self._shown_row % len(rows)]].tolist()))


def _paint_pad(shades: Array, strokes: list[list[tuple[float, float]]], canvas: Canvas) -> None:
    shading.paint_pixels(canvas.painter, canvas.bounds, shades)
    for stroke in strokes:
        canvas.line([x for x, _y in stroke], [y for _x, y in stroke], theme.colors.ink, 4)


def _paint_bars(classes: tuple[str, ...], outputs: Array, canvas: Canvas) -> None:
    """With many classes, the likeliest."""
    shown, colors, bounds = np.sort(np.argsort(-outputs)[:MOST_BARS]).tolist(), theme.colors, canvas.bounds
    pitch, left = (min(bounds.height() / len(shown), theme.px(30)), theme.px(7) * min(5, max(map(len, classes))) + 6)
    for place, index in enumerate(shown):
        track, share = (
            QRectF(left, place * pitch + 2, bounds.width() - left, pitch - 4),
            min(max(float(outputs[index]), 0), 1),
        )
        canvas.painter.fillRect(track, theme.tint(colors.well, 1))
        canvas.painter.fillRect(track.adjusted(0, 0, (share - 1) * track.width(), 0), theme.tint(colors.positive, 0.55))
        canvas.text(QPointF(left - 4, track.center().y()), classes[index][:5], colors.ink, RIGHT)
        canvas.text(
            QPointF(track.right() - 3, track.center().y()),
            format_percent(round(share, 3) if share < 0.999 else share),
            colors.ink if share > 0.05 else colors.muted,
            RIGHT,
        )
