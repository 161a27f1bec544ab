"""An arrow, for any painter."""

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter, QPen

HEAD_LENGTH = 6  # pixels
HEAD_ANGLE = 30  # degrees from the shaft


def paint_arrow(painter: QPainter, start: QPointF, end: QPointF, pen: QPen) -> None:
    shaft = QLineF(end, start)
    painter.setPen(pen)
    painter.drawLine(shaft)
    for turn in -HEAD_ANGLE, HEAD_ANGLE:
        barb = QLineF.fromPolar(min(HEAD_LENGTH, shaft.length()), shaft.angle() + turn)
        painter.drawLine(barb.translated(end))
