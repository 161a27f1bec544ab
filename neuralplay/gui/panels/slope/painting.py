"""What is marked on the loss curve: the point, its nudge, its tangent, the next step and the trail of earlier ones."""

from math import hypot, isfinite

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from neuralplay.analysis.loss_curve import LossCurve
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.arrows import paint_arrow
from neuralplay.gui.widgets.text import CENTRE
from neuralplay.text.numbers import format_fixed
from neuralplay.text.translation import _

DASHES = Qt.PenStyle.DashLine
RADIUS = 7  # of the point, in pixels
TANGENT_REACH = 0.17  # on each side of the point, as a share of the plot's width
SHORTEST_NAMED_STEP = 64  # pixels
GAP = 12  # between a label and what it names
DETOUR = 36  # how much further off a label may go, to keep clear of the curve


def paint_markers(frame: Frame, curve: LossCurve, canvas: Canvas) -> None:
    slope = curve.slope
    if not (isfinite(slope.loss) and isfinite(slope.gradient)):
        return
    colors = theme.colors
    canvas.line((slope.w, slope.w), (slope.loss, -1e99), colors.faint, 1, DASHES)
    _paint_trail(curve, canvas)
    if "slope_nudge" not in frame.hidden_controls:
        _paint_nudge(curve, canvas)
    if "slope_tangent" not in frame.hidden_controls:
        _paint_tangent(curve, canvas)
    if slope.gradient and "slope_step" not in frame.hidden_controls:
        _paint_step(curve, canvas)
    canvas.dot(slope.w, slope.loss, theme.px(RADIUS), colors.positive, colors.card, 2)
    _paint_labels(frame, curve, canvas)


def _paint_trail(curve: LossCurve, canvas: Canvas) -> None:
    color = theme.colors.negative
    places = [*curve.trail, curve.slope]
    canvas.line([place.w for place in places], [place.loss for place in places], color, 1.4)
    for place in curve.trail:
        canvas.dot(place.w, place.loss, theme.px(3.5), color, theme.colors.card)


def _paint_nudge(curve: LossCurve, canvas: Canvas) -> None:
    """A dot where the nudge leads, and the line whose slope is its ratio. A tiny nudge lies under the point."""
    colors = theme.colors
    slope = curve.slope
    nudged = slope.w + slope.nudge
    canvas.line((slope.w, nudged), (slope.loss, slope.nudged_loss), colors.muted, 1.4)
    canvas.dot(nudged, slope.nudged_loss, theme.px(RADIUS - 2), colors.muted, colors.card)


def _paint_tangent(curve: LossCurve, canvas: Canvas) -> None:
    """It has the same length on screen however steep it is."""
    w = curve.slope.w
    loss = curve.slope.loss
    gradient = curve.slope.gradient
    unit_step = canvas.point(w + 1, loss + gradient) - canvas.point(w, loss)
    run = TANGENT_REACH * canvas.bounds.width() / hypot(unit_step.x(), unit_step.y())
    canvas.line((w - run, w + run), (loss - gradient * run, loss + gradient * run), theme.colors.gradient, 2)


def _paint_step(curve: LossCurve, canvas: Canvas) -> None:
    """An arrow across to the new weight, and a ring where that lies on the curve."""
    colors = theme.colors
    slope = curve.slope
    start = canvas.point(slope.w, slope.loss)
    end = _step_end(curve, canvas)
    paint_arrow(canvas.painter, start, end, theme.pen(colors.positive, 1.6))
    if abs(end.x() - start.x()) >= theme.px(SHORTEST_NAMED_STEP):
        canvas.text((start + end) / 2 - QPointF(0, theme.px(GAP)), _("next step"), colors.positive_text)
    canvas.line((curve.landing, curve.landing), (slope.loss, curve.landing_loss), colors.positive, 1, DASHES)
    canvas.dot(curve.landing, curve.landing_loss, theme.px(RADIUS - 1.5), colors.card, colors.positive, 1.8)


def _step_end(curve: LossCurve, canvas: Canvas) -> QPointF:
    """A step that leaves the picture ends at its edge."""
    low, high = curve.span
    return canvas.point(min(max(curve.landing, low), high), curve.slope.loss)


def _paint_labels(frame: Frame, curve: LossCurve, canvas: Canvas) -> None:
    colors = theme.colors
    slope = curve.slope
    decimals = frame.view.decimals
    loss = frame.conceal(slope.loss, format_fixed(slope.loss, decimals + 1))
    gradient = frame.fine(slope.gradient)
    words = _("mean slope = {value}") if curve.row_count > 1 else _("slope = {value}")
    lines = [(f"E = {loss}", colors.ink)]
    if "slope_tangent" not in frame.hidden_controls:
        lines.append((words.format(value=gradient), colors.gradient))

    font = theme.font(14 if canvas.bounds.height() > theme.px(300) else 11.5, bold=True)
    metrics = QFontMetricsF(font)
    width = max(metrics.horizontalAdvance(text) for text, _color in lines) + 6
    if width > canvas.bounds.width():
        return  # the same numbers stand beside the plot
    box = _label_box(curve, canvas, QSizeF(width, len(lines) * metrics.height()))
    painter = canvas.painter
    painter.fillRect(box, theme.tint(colors.card, 0.85))
    painter.setFont(font)
    for index, (text, color) in enumerate(lines):
        painter.setPen(QColor(color))
        top = box.top() + index * metrics.height()
        painter.drawText(QRectF(box.left(), top, width, metrics.height()), CENTRE, text)


def _label_box(curve: LossCurve, canvas: Canvas, size: QSizeF) -> QRectF:
    """Of the places around the point, the one in the plot that covers least of the curve. The nearest come first."""
    point = canvas.point(curve.slope.w, curve.slope.loss)
    gap = theme.px(GAP)
    lefts = [point.x() - gap - size.width(), point.x() + gap]
    tops = [point.y() + gap / 2, point.y() - 2 * gap - size.height()]  # the upper leaves room for the step's name
    nearest = [QRectF(QPointF(left, top), size) for top in tops for left in lefts]
    detour = theme.px(DETOUR)
    shifts = (0, 0), (-detour, 0), (detour, 0), (0, detour), (0, -detour)
    boxes = [box.translated(across, down) for across, down in shifts for box in nearest]
    inside = [box for box in boxes if canvas.bounds.contains(box)]
    if not inside:
        inside = [_moved_into(canvas.bounds, box) for box in boxes]
    xs, ys = canvas.pixels(curve.ws, curve.losses)

    # Each piece of the curve, from one point to the next. A steep one may cross a box and have no point in it.
    piece_tops = np.minimum(ys[:-1], ys[1:])
    piece_bottoms = np.maximum(ys[:-1], ys[1:])

    def pieces_covered(box: QRectF) -> int:
        is_across = (box.left() - gap / 2 < xs[1:]) & (xs[:-1] < box.right() + gap / 2)
        is_level = (box.top() < piece_bottoms) & (piece_tops < box.bottom())
        return int((is_across & is_level).sum())

    return min(inside, key=pieces_covered)


def _moved_into(bounds: QRectF, box: QRectF) -> QRectF:
    left = max(min(box.left(), bounds.right() - box.width()), bounds.left())
    top = max(min(box.top(), bounds.bottom() - box.height()), bounds.top())
    return QRectF(QPointF(left, top), box.size())
