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
# The lines that a caption can be on, counted down from the foot of its tile.
ABOVE = -1
BELOW = 0
SECOND_BELOW = 1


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
        if column.has_captions:
            _paint_numbers(painter, frame, spacing, node, tile)
    if column.pager:
        paint_pager(painter, frame, column.layer, column.pager, column.shown, column.neurons)


def caption_areas(spacing: Spacing, column: LayerColumn, decimals: int) -> list[QRectF]:
    """The room that a column's numbers may need, whatever their values."""
    if not column.has_captions:
        return []
    number = "−0." + "0" * spacing.decimals(decimals)
    if column.layer == INPUTS:
        widest = number
    elif spacing.is_tight:
        widest = f"δ {number}0"
    else:
        widest = f"h₁ = {number}"
    width = spacing.metrics.horizontalAdvance(widest)
    lines = (ABOVE, BELOW, SECOND_BELOW) if spacing.is_roomy else (BELOW,)
    return [_line_box(spacing, tile, line, width) for tile in column.tiles for line in lines]


def bias_box(frame: Frame, spacing: Spacing, column: LayerColumn, node: Node) -> QRectF | None:
    """Where a neuron's bias is written, if it is."""
    bias = _bias(frame, spacing, node)
    if bias is None or not column.has_captions:
        return None
    if not spacing.is_roomy and _latest(frame, spacing, node) != bias:
        return None
    return _caption_box(spacing, bias, column.tiles[node.neuron - column.shown.start], BELOW)


def paint_pager(painter: QPainter, frame: Frame, layer: int, pager: QRectF, shown: range, neurons: int) -> None:
    """The arrows, with as much between them as fits."""
    first = shown.start + 1
    last = shown.stop
    if frame.now.by_class and frame.now.is_output(Node(layer, shown.start)):
        places = [f"{len(shown)}/{neurons}"]  # under the digits 2 to 9, “3–10” would read as other classes
    else:
        places = [_("{first}–{last} of {count}").format(first=first, last=last, count=neurons), f"{first}–{last}"]
    texts = [f"▲ {place} ▼" for place in places]
    fitting = [text for text in texts if painter.fontMetrics().horizontalAdvance(text) <= pager.width()]
    painter.setPen(QColor(theme.colors.muted))
    painter.drawText(pager, CENTRE_UNCLIPPED, fitting[0] if fitting else "▲ ▼")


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
    if spacing.is_roomy:
        lines = {
            ABOVE: _value(frame, spacing, node),
            BELOW: _bias(frame, spacing, node),
            SECOND_BELOW: _gradient(frame, spacing, node),
        }
    else:
        lines = {BELOW: _latest(frame, spacing, node)}
    for line, caption in lines.items():
        if caption and (box := _caption_box(spacing, caption, tile, line)):
            # It must be read, even where edges cross it.
            painter.fillRect(box.adjusted(0, 1, 0, -1), theme.tint(theme.colors.card, 0.85))
            painter.setPen(QColor(caption.color))
            painter.drawText(box, CENTRE_UNCLIPPED, caption.text)


def _caption_box(spacing: Spacing, caption: Caption, tile: QRectF, line: int) -> QRectF | None:
    """None if the caption would run into the next column's, or off the side."""
    width = spacing.metrics.horizontalAdvance(caption.text)
    x = tile.center().x()
    if width > min(spacing.gap - NAME_GAP, 2 * x, 2 * (spacing.area.right() - x)):
        return None
    return _line_box(spacing, tile, line, width)


def _line_box(spacing: Spacing, tile: QRectF, line: int, width: float) -> QRectF:
    margin = 1 if spacing.is_tight else 3
    if line == ABOVE:
        top = tile.top() - margin - spacing.line_height
    else:
        top = tile.bottom() + margin + line * spacing.line_height
    return QRectF(tile.center().x() - width / 2, top, width, spacing.line_height)


def _latest(frame: Frame, spacing: Spacing, node: Node) -> Caption | None:
    """The number that the step-through worked out last for a neuron. If there is none, its bias."""
    if frame.view.cursor:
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
    if node.layer == INPUTS or "bias_labels" in frame.hidden_controls:
        return None
    bias = float(frame.matrices[node.layer][node.neuron, -1])
    decimals = spacing.decimals(frame.view.decimals)
    if frame.shows_threshold(node.layer):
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
