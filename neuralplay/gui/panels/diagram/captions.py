"""The text around a column's tiles: the names of inputs and classes, and each neuron's numbers."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from neuralplay.experiment.state import INPUTS, Node
from neuralplay.experiment.stepper import Stage
from neuralplay.gui.panels.diagram.parts import LayerColumn
from neuralplay.gui.panels.diagram.spacing import Spacing
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import CENTRE, LEFT, RIGHT
from neuralplay.text.numbers import format_brief, format_fine, format_fixed
from neuralplay.text.translation import _

CENTRE_UNCLIPPED = int(CENTRE) | int(Qt.TextFlag.TextDontClip)
RIGHT_UNCLIPPED = int(RIGHT) | int(Qt.TextFlag.TextDontClip)
NAME_GAP = 6  # pixels between a tile and its name


class Caption(NamedTuple):
    text: str
    color: str


def paint_captions(painter: QPainter, frame: Frame, spacing: Spacing, column: LayerColumn) -> None:
    for neuron, tile in column.shown_tiles():
        node = Node(column.layer, neuron)
        if column.layer == INPUTS:
            _paint_input_name(painter, tile, frame.now.symbol(node))
        elif frame.now.by_class and frame.now.is_output(node):
            _paint_class_name(painter, spacing, tile, frame.data.table.classes[neuron])
        _paint_numbers(painter, frame, spacing, node, tile)
    if column.pager:
        text = _("{first}–{last} of {count}")
        place = text.format(first=column.shown.start + 1, last=column.shown.stop, count=column.neurons)
        painter.setPen(QColor(theme.colors.muted))
        painter.drawText(column.pager, CENTRE_UNCLIPPED, f"▲      ▼\n{place}")


def _paint_input_name(painter: QPainter, tile: QRectF, name: str) -> None:
    room = QRectF(0, tile.top(), tile.left() - NAME_GAP, tile.height())
    shortened = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, int(room.width()))
    painter.setPen(QColor(theme.colors.ink))
    painter.drawText(room, RIGHT_UNCLIPPED, shortened)


def _paint_class_name(painter: QPainter, spacing: Spacing, tile: QRectF, name: str) -> None:
    width = spacing.area.right() - tile.right() - NAME_GAP
    room = QRectF(tile.right() + NAME_GAP, tile.top(), width, tile.height())
    shortened = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(width))
    painter.setPen(QColor(theme.colors.ink))
    painter.drawText(room, LEFT, shortened)


def _paint_numbers(painter: QPainter, frame: Frame, spacing: Spacing, node: Node, tile: QRectF) -> None:
    """With room to spare, a neuron's value goes above it, and its bias and its δ below. Otherwise one goes below."""
    line_height = spacing.font_size * theme.scale + 3
    below = tile.bottom() if spacing.is_tight else tile.bottom() + 3
    if spacing.is_roomy:
        above = tile.top() - line_height - 3
        _paint_line(painter, _value(frame, spacing, node), tile, above, line_height)
        _paint_line(painter, _bias(frame, spacing, node), tile, below, line_height)
        _paint_line(painter, _gradient(frame, spacing, node), tile, below + line_height, line_height)
        return
    caption = _latest(frame, spacing, node)
    if caption and frame.view.cursor:  # in a step-through it must be read, even where edges cross it
        width = painter.fontMetrics().horizontalAdvance(caption.text)
        backing = QRectF(tile.center().x() - width / 2, below + 1, width, line_height - 2)
        painter.fillRect(backing, theme.tint(theme.colors.card, 0.85))
    _paint_line(painter, caption, tile, below, line_height)


def _paint_line(painter: QPainter, caption: Caption | None, tile: QRectF, top: float, height: float) -> None:
    if caption:
        painter.setPen(QColor(caption.color))
        painter.drawText(QRectF(tile.left(), top, tile.width(), height), CENTRE_UNCLIPPED, caption.text)


def _latest(frame: Frame, spacing: Spacing, node: Node) -> Caption | None:
    """The number that the step-through worked out last for a neuron. If there is none, its bias."""
    cursor = frame.view.cursor
    if cursor and not cursor.updated:
        if gradient := _gradient(frame, spacing, node):
            return gradient
        if value := _value(frame, spacing, node):
            return value
    return _bias(frame, spacing, node)


def _value(frame: Frame, spacing: Spacing, node: Node) -> Caption | None:
    """What it gives at the probe. None while the step-through has not reached it."""
    if node.layer == INPUTS:
        return Caption(format_brief(frame.value(node), 4), theme.colors.ink)
    cursor = frame.view.cursor
    if cursor and not cursor.has_done(Stage("forward", node.layer)):
        return None
    text = frame.number(frame.value(node))
    if not spacing.is_tight:
        text = f"{frame.now.symbol(node)} = {text}"
    return Caption(text, theme.colors.ink)


def _bias(frame: Frame, spacing: Spacing, node: Node) -> Caption | None:
    """Its bias, or its threshold T = −b. An input has none."""
    if node.layer == INPUTS:
        return None
    bias = float(frame.matrices[node.layer][node.neuron, -1])
    decimals = spacing.decimals(frame.view.decimals)
    if frame.view.threshold:
        return Caption(f"T {format_fixed(-bias, decimals)}", theme.colors.muted)
    return Caption(f"b {format_fixed(bias, decimals)}", theme.colors.muted)


def _gradient(frame: Frame, spacing: Spacing, node: Node) -> Caption | None:
    """Its δ, once the step-through has come back to it. Just before that, an output has its error."""
    cursor = frame.view.cursor
    if cursor is None or node.layer == INPUTS:
        return None
    decimals = spacing.decimals(frame.view.decimals)
    if cursor.has_done(Stage("backward", node.layer)):
        delta = frame.probed.layers[node.layer].delta[node.neuron, frame.column]
        text = frame.conceal(delta, format_fine(delta, decimals))
        return Caption(f"δ {text}", theme.colors.gradient)
    if frame.now.is_output(node) and cursor.stage.kind == "error":
        error = frame.value(node) - cursor.batch.targets[node.neuron, frame.column]
        return Caption(f"e {format_fine(error, decimals)}", theme.colors.gradient)
    return None
