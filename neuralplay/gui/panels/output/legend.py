"""The key under the output: a colour scale, or a mark for each class."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from neuralplay.core.layers import Layer
from neuralplay.data.dataset import Dataset
from neuralplay.gui.plotting import markers, shading
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import LEFT
from neuralplay.text.numbers import format_brief

MOST_CLASSES = 10


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(theme.px(18))
        self.setFont(theme.font(11))
        self.names: list[str] = []
        self._has_markers = self._scale = False

    def show_data(self, data: Dataset, output: Layer) -> None:
        by_class = bool(data.table.classes) and output.neurons > 1
        is_curve = len(data.table.columns) == 1
        named = by_class or (data.table.is_measured and data.table.classes)
        levels = [format_brief(level, 3) for level in data.in_units(np.array(data.levels(output)))]
        self.names = list(data.table.classes[:MOST_CLASSES]) if named else levels
        self._has_markers, self._scale = not data.table.is_regression, not by_class and not is_curve
        self.setVisible(self._has_markers or self._scale)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, y = self.fontMetrics(), self.height() / 2
        marker, gap, bar = theme.px(13) * self._has_markers, theme.px(8), self.width() * 0.35 * self._scale
        room = int((self.width() - bar) / max(1, len(self.names)) - marker - gap)
        names = [metrics.elidedText(name, Qt.TextElideMode.ElideRight, max(room, theme.px(9))) for name in self.names]
        widths = [marker + metrics.horizontalAdvance(name) + gap for name in names]
        x = (self.width() - sum(widths) - bar + theme.px(16)) / 2
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for kind, (name, width) in enumerate(zip(names, widths, strict=True)):
                if self._has_markers:
                    fill = QColor(theme.colors.of_class(kind))
                    markers.paint_marker(
                        painter, QPointF(x + marker / 3, y), theme.px(4.5), kind, fill, theme.colors.card
                    )
                painter.setPen(QColor(theme.colors.muted))
                painter.drawText(QRectF(x + marker, 0, width, self.height()), LEFT, name)
                x += width
                if self._scale and kind == 0:
                    ramp = shading.image(shading.signed(np.linspace(-1, 1, 64)[None], shading.SURFACE))
                    painter.drawImage(QRectF(x, y - 4, bar - gap, 8), ramp)
                    x += bar
