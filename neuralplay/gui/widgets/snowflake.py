"""The mark of a frozen weight, the same as on the button that freezes it."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QIcon, QPainter

from neuralplay.gui.style import theme


def paint_snowflake(painter: QPainter, centre: QPointF, size: float) -> None:
    """It has a plain disc behind it, so that it can be seen on a line or a picture."""
    box = QRectF(0, 0, size, size)
    box.moveCenter(centre)
    painter.setPen(theme.pen(theme.colors.card))
    painter.setBrush(QColor(theme.colors.card))
    painter.drawEllipse(box)
    _icon(theme.colors.ink).paint(painter, box.toRect())


@cache
def _icon(color: str) -> QIcon:
    return theme.icon("snowflake", color)
