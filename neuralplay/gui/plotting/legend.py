"""pyqtgraph's legend, in the look of this app: a column of names at the top right, each with a dash of its colour."""

from html import escape
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QGraphicsItem

from neuralplay.gui.plotting.canvas import FONT_SIZE
from neuralplay.gui.plotting.plot import Plot
from neuralplay.gui.style import theme

DASH_GAP = 4  # pixels between a name and its dash
DASH_LENGTH = 10
UNLIMITED = 10_000  # pixels


class LegendEntry(NamedTuple):
    name: str
    color: str


class Legend(pg.LegendItem):  # type: ignore[misc]
    def __init__(self, plot: Plot, right: int, top: int, spacing: int = 0, beside: bool = False) -> None:
        """`right` and `top` are its distances from the plot's edges, and `spacing` is between entries, in pixels.

        A negative `top` is a distance from the bottom. A legend that is `beside` the axes covers no curve.
        """
        super().__init__(offset=(-right, top), horSpacing=0, verSpacing=spacing, frame=False)
        self._plot = plot
        self._beside = beside
        self._shown: tuple[list[LegendEntry], float] = [], 0  # the entries, and the room that they had
        self.layout.setContentsMargins(0, 0, 0, 0)
        self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # each dash comes after its name
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations, False)  # it grows with a figure
        self.setEnabled(False)  # a click hides no curve
        self.setParentItem(plot.sheet if beside else plot.box)
        plot.bring_to_front(self)

    def show_entries(self, entries: list[LegendEntry], room: float = UNLIMITED) -> None:
        """A name is shortened to fit the `room`, a width in pixels."""
        if (entries, room) == self._shown:
            return
        self._shown = entries, room
        self.clear()
        metrics = QFontMetrics(theme.font(FONT_SIZE))
        for name, color in entries:
            self._add(LegendEntry(metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(room)), color))
        self.layout.activate()
        self.adjustSize()
        if self._beside:
            self._plot.reserve_right(self.width() if entries else 0)

    def mouseDragEvent(self, event: Any) -> None:
        """It stays in its corner."""

    def _add(self, entry: LegendEntry) -> None:
        self.addItem(_Dash(entry), "")
        _dash, label = self.items[-1]
        label.item.setFont(theme.font(FONT_SIZE))
        label.item.document().setDocumentMargin(0)
        label.item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        backing = theme.backing().name(QColor.NameFormat.HexArgb)
        html = f"<span style='background-color: {backing}'>{escape(entry.name)}</span>"
        label.setText(html, color=entry.color, size=f"{theme.px(FONT_SIZE)}px", justify="right")


class _Dash(pg.ItemSample):  # type: ignore[misc]
    """The sample of a curve's colour. pyqtgraph's own is taller than a line of this text."""

    def __init__(self, entry: LegendEntry) -> None:
        super().__init__(entry)
        self.setFixedWidth(theme.px(DASH_GAP + DASH_LENGTH))
        self.setFixedHeight(theme.px(FONT_SIZE))

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect())

    def paint(self, painter: QPainter, *options: object) -> None:
        box = self.boundingRect()
        middle = box.center().y()
        painter.fillRect(box, theme.backing())
        painter.setPen(theme.pen(self.item.color))
        painter.drawLine(QLineF(theme.px(DASH_GAP), middle, box.right(), middle))
