"""A slider that fills from zero, jumps to a click, and tells one drag from the next."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSlider

from neuralplay.gui.style import theme
from neuralplay.gui.widgets.drag_watch import DragWatch
from neuralplay.gui.widgets.text import tip

HANDLE_RADIUS = 8  # the track stops this far from each end, to leave room for the handle
TRACK_HEIGHT = 4


class Slider(QSlider):
    """`moved` gets each value that the user sets, and a gesture: an object that stays the same through one drag."""

    def __init__(self, explanation: str, low: int, high: int, moved: Callable[[int, object], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setToolTip(tip(explanation))
        self.setRange(low, high)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._gesture: object = None
        self._grip = 0.0  # where the handle was caught, so that catching it does not move it
        self._drag_watch = DragWatch(self, self._let_go)
        self.actionTriggered.connect(lambda: moved(self.sliderPosition(), self._gesture))

    def show_value(self, value: int) -> None:
        if not self.isSliderDown():
            self.setValue(value)

    def x_of(self, value: float) -> float:
        """Where a value lies along the widget, in pixels."""
        radius = theme.px(HANDLE_RADIUS)
        span = max(1, self.maximum() - self.minimum())
        return radius + (self.width() - 2 * radius) * (value - self.minimum()) / span

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            offset = event.position().x() - self.x_of(self.value())
            is_on_handle = abs(offset) <= theme.px(HANDLE_RADIUS)
            self._grip = offset if is_on_handle else 0
            self._gesture = object()
            self.setSliderDown(True)
            self._drag_watch.start()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.isSliderDown():
            return
        left = self.x_of(self.minimum())
        right = self.x_of(self.maximum())
        x = event.position().x() - self._grip
        fraction = (x - left) / max(1, right - left)
        fraction = min(max(fraction, 0), 1)
        self.setSliderPosition(self.minimum() + round(fraction * (self.maximum() - self.minimum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()

    def _let_go(self) -> None:
        self._gesture = None
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(90), theme.px(20))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(44), theme.px(20))

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = theme.colors
        centre = QPointF(self.x_of(self.sliderPosition()), self.height() / 2)
        rim = colors.positive if self.hasFocus() else self._ink()
        with QPainter(self) as painter:
            self.paint_track(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for color, radius in (rim, 7.5), (colors.card, 5.5):  # a disc on a larger one makes a ring
                painter.setBrush(QColor(color))
                painter.drawEllipse(centre, radius * theme.scale, radius * theme.scale)

    def paint_track(self, painter: QPainter) -> None:
        colors = theme.colors
        left = theme.px(HANDLE_RADIUS)
        right = self.width() - left
        top = (self.height() - TRACK_HEIGHT) / 2
        x = self.x_of(self.sliderPosition())
        if self.minimum() < 0:
            start = self.x_of(0)
            fill = colors.positive if x > start else colors.negative
        else:
            start = left
            fill = self._ink()
        painter.fillRect(QRectF(left, top, right - left, TRACK_HEIGHT), QColor(colors.line))
        painter.fillRect(QRectF(min(start, x), top, abs(x - start), TRACK_HEIGHT), QColor(fill))

    def _ink(self) -> str:
        return theme.colors.ink if self.isEnabled() else theme.colors.faint
