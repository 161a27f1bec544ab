"""A dot for each step of a lesson. A click on one goes to that step."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QWidget

from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import row
from neuralplay.gui.widgets.text import tip

MOST_DOTS = 20  # a lesson with more steps shows only its place, in numbers
WIDEST = 16  # of one dot's button
TOTAL_WIDTH = 180  # of them all, at most


class Dot(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.is_done = False
        self.is_here = False
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Previous and Next serve the keyboard
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = theme.colors
        radius = min(theme.scale * (4.5 if self.is_here else 3.5), self.width() / 2 - 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colors.faint), 1))
            if self.is_done or self.is_here:
                color = QColor(colors.good if self.is_done else colors.ink)
                painter.setPen(QPen(QColor(colors.ink) if self.is_here else color, 1.2))
                painter.setBrush(color)
            painter.drawEllipse(QRectF(self.rect()).center(), radius, radius)


class StepDots(QWidget):
    def __init__(self, chosen: Callable[[int], object]) -> None:
        super().__init__()
        self.dots = [Dot() for _index in range(MOST_DOTS)]
        for index, dot in enumerate(self.dots):
            dot.clicked.connect(partial(lambda step, _checked=False: chosen(step), index))
        row(None, *self.dots, spacing=0, parent=self)

    def show_steps(self, titles: Sequence[str], here: int) -> None:
        width = theme.px(min(WIDEST, TOTAL_WIDTH // len(titles)))
        for index, dot in enumerate(self.dots):
            dot.setVisible(index < len(titles) <= MOST_DOTS)
            dot.setFixedSize(width, theme.px(18))
            dot.is_here = index == here
        for dot, title in zip(self.dots, titles, strict=False):
            dot.setAccessibleName(title)
            dot.setToolTip(tip(title))

    def show_done(self, is_done: Callable[[int], bool]) -> None:
        for index, dot in enumerate(self.dots):
            dot.is_done = not dot.isHidden() and is_done(index)
        self.update()
