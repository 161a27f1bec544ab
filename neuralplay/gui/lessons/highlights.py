"""The ring with which a lesson points at the control to use."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from neuralplay.gui.style import theme


class Highlight(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def point_at(self, widgets: list[QWidget]) -> None:
        ring, parent = QRect(), self.parentWidget()
        for widget in widgets:
            if parent and widget.isVisible():
                ring |= QRect(widget.mapTo(parent, QPoint()), widget.size()).adjusted(-4, -4, 4, 4)
        if ring != self.geometry() and not ring.isEmpty():
            self.setGeometry(ring)
            self.setMask(
                QRegion(self.rect()) - QRegion(self.rect().adjusted(5, 5, -5, -5))
            )  # or it would repaint with them
            self.raise_()
        self.setVisible(not ring.isEmpty())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.pen(theme.colors.gradient, 2))
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 7, 7)
