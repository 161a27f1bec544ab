"""Where a widget puts the ink of each text. It paints on a device that keeps its texts and drops the rest."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPaintDevice, QPaintEngine, QPainter, QRegion
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QWidget

Metric = QPaintDevice.PaintDeviceMetric


class Ink(NamedTuple):
    """One line of text. The boxes are in the widget's pixels."""

    text: str
    box: QRectF  # tight around the letters
    clip: QRectF | None  # to which the painter was held


def inks(widget):
    """The texts that a widget paints itself, without those of its children."""
    device = TextDevice(widget)
    view = widget.parentWidget()
    if isinstance(view, QGraphicsView) and widget is view.viewport():
        for item in view.scene().items():  # what is cached would come out as pixels
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        with QPainter(device) as painter:
            view.render(painter, QRectF(widget.rect()), widget.rect())
    else:
        QWidget.render(widget, device, QPoint(), QRegion(), QWidget.RenderFlag(0))
    return device.engine.inks


class TextEngine(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.inks = []
        self._pen_place = None  # where the last text ended

    def drawTextItem(self, start, item):
        """Qt paints a line in pieces, one for each font and script. Here they are joined again."""
        painter = self.painter()
        transform = painter.transform()
        text = item.text()
        box = transform.mapRect(QFontMetricsF(item.font()).tightBoundingRect(text).translated(start))
        if not text.strip():
            box = QRectF()
        clip = transform.mapRect(painter.clipBoundingRect()) if painter.hasClipping() else None
        goes_on = self._pen_place is not None and (transform.map(start) - self._pen_place).manhattanLength() < 0.1
        if goes_on and self.inks[-1].clip == clip:
            before = self.inks.pop()
            text = before.text + text
            box = box.united(before.box)
        self.inks.append(Ink(text, box, clip))
        self._pen_place = transform.map(start + QPointF(item.width(), 0))

    def type(self):
        return QPaintEngine.Type.User

    def ignore(self, *arguments):
        return True

    begin = end = updateState = ignore
    drawEllipse = drawImage = drawLines = drawPath = drawPixmap = drawPoints = ignore
    drawPolygon = drawRects = drawTiledPixmap = ignore


class TextDevice(QPaintDevice):
    """It measures as the widget does, so that the text is laid out as it is on screen."""

    def __init__(self, widget):
        super().__init__()
        self.engine = TextEngine()
        self._widget = widget

    def paintEngine(self):
        return self.engine

    def metric(self, metric):
        return self._widget.metric(metric)
