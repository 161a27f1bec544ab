"""The output layer: a named bar for each class, with the answer in bold."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.experiment.state import Node
from neuralplay.gui.panels.diagram.captions import RIGHT_UNCLIPPED
from neuralplay.gui.panels.diagram.pictures import numbers
from neuralplay.gui.panels.diagram.pictures.columns import TileColumn
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.text.numbers import format_brief, format_fixed

CORNER = 3  # pixels
PADDING = 4
NOTABLE = 0.02  # the number on a shorter bar than this is paler


class Bar(NamedTuple):
    length: float  # from 0 to 1
    text: str
    color: str


def output_names(frame: Frame) -> tuple[str, ...]:
    """One neuron for two classes stands for the second."""
    table = frame.data.table
    if frame.now.by_class:
        return table.classes
    return table.classes[1:] or table.target_names


def paint_bars(painter: QPainter, frame: Frame, column: TileColumn, text_zoom: float) -> None:
    colors = theme.colors
    tracks = column.tiles["bar"].boxes
    bars = _bars(frame, column)
    painter.setPen(Qt.PenStyle.NoPen)
    for bar, track in zip(bars, tracks.values(), strict=True):
        painter.setBrush(QColor(colors.well))
        painter.drawRoundedRect(track, CORNER, CORNER)
        if bar.length * track.width() > 0.5:
            painter.setBrush(theme.tint(bar.color, 0.55))
            painter.drawRoundedRect(track.adjusted(0, 0, (bar.length - 1) * track.width(), 0), CORNER, CORNER)

    size = min(12 * text_zoom, 0.75 * column.fit.height / theme.scale)
    painter.setFont(theme.font(max(10, size - 1)))
    for bar, track in zip(bars, tracks.values(), strict=True):
        painter.setPen(QColor(colors.ink if bar.length > NOTABLE else colors.muted))
        painter.drawText(track.adjusted(0, 0, -PADDING, 0), RIGHT_UNCLIPPED, bar.text)

    names = output_names(frame)
    answer = numbers.answer(frame)
    plain = theme.font(size)
    painter.setPen(QColor(colors.ink))
    for neuron, box in column.tiles["name"].boxes.items():
        painter.setFont(theme.font(size, bold=True) if neuron == answer else plain)
        _paint_name(painter, box, names[neuron])


def _paint_name(painter: QPainter, box: QRectF, name: str) -> None:
    room = box.adjusted(0, 0, -2, 0)
    shortened = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(room.width()))
    painter.drawText(room, RIGHT_UNCLIPPED, shortened or name[:1])


def _bars(frame: Frame, column: TileColumn) -> list[Bar]:
    """The outputs or, as the step-through turns back, their errors and then their δs."""
    cursor = frame.view.cursor
    output = frame.probed.output
    if not numbers.is_reached(frame, column.layer):
        return [Bar(0, "", theme.colors.positive) for _neuron in column.shown]
    if numbers.shows_gradients(frame, column.layer):
        return [_gradient_bar(frame, "δ", output.delta[neuron, frame.column]) for neuron in column.shown]
    if cursor and cursor.stage.kind == "error":
        errors = output.a[:, frame.column] - cursor.batch.targets[:, frame.column]
        return [_gradient_bar(frame, "e", errors[neuron]) for neuron in column.shown]
    lengths = np.nan_to_num((frame.now.centred(output.a[:, frame.column]) + 1) / 2).clip(0, 1).tolist()
    is_share = bool(frame.data.table.classes) and frame.data.levels(frame.network.output) == (0, 1)
    is_probability = is_share and not ACTIVATIONS[frame.network.output.activation].flat
    bars = []
    for neuron in column.shown:
        value = frame.value(Node(column.layer, neuron))
        text = _percent(value) if is_probability else format_brief(value, 3)
        bars.append(Bar(lengths[neuron], frame.conceal(value, text), theme.colors.positive))
    return bars


def _gradient_bar(frame: Frame, letter: str, value: float) -> Bar:
    text = frame.conceal(value, format_fixed(value, 2))
    return Bar(float(np.fmin(abs(value), 1)), f"{letter} {text}", theme.colors.gradient)


def _percent(share: float) -> str:
    """Nearly sure must not round to sure."""
    if share >= 0.995:
        return ">99%"
    return f"{format_fixed(100 * share, 0)}%"
