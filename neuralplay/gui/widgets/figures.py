"""A plot or the diagram as a picture for a slide: SVG, PNG or PDF."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsView, QWidget

from neuralplay.errors import InputError
from neuralplay.formats.files import write_file
from neuralplay.formats.overwriting import SIGNATURE
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import CENTRE
from neuralplay.text.translation import _

PNG_WIDTH = 1800
MARGIN = 8


class FigurePart(NamedTuple):
    size: QSize
    paint: Callable[[QPainter], None]

    @classmethod
    def of(cls, widget: QWidget) -> "FigurePart":
        return cls(widget.size(), lambda painter: _render(widget, painter))


class Figure(NamedTuple):
    title: str
    parts: list[FigurePart]  # one under another

    @property
    def size(self) -> QSize:
        width, height = (max(part.size.width() for part in self.parts), sum(part.size.height() for part in self.parts))
        return QSize(width + 2 * MARGIN, height + theme.px(22) + 2 * MARGIN)

    def image(self) -> QImage:
        zoom = max(2, round(PNG_WIDTH / self.size.width()))
        image = QImage(self.size * zoom, QImage.Format.Format_RGB32)
        self._paint_on(image, zoom)
        return image

    def save(self, path: Path, kind: str = "") -> None:
        kind, buffer = kind or path.suffix.lower()[1:], QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        # A plot's axes are recorded at the screen's resolution, and keep their size only at that.
        resolution = round(QApplication.primaryScreen().logicalDotsPerInch())
        if kind == "png":
            image = self.image()
            image.setText("Software", SIGNATURE)
            image.save(buffer, "PNG")  # type: ignore[call-overload]
        elif kind == "svg":
            svg = QSvgGenerator()
            svg.setOutputDevice(buffer)
            svg.setResolution(resolution)
            svg.setSize(self.size * 2)
            svg.setViewBox(QRect(QPoint(), self.size))
            svg.setTitle(self.title)
            svg.setDescription(SIGNATURE)
            self._paint_on(svg)
        elif kind == "pdf":
            pdf = QPdfWriter(buffer)
            pdf.setCreator(SIGNATURE)
            pdf.setResolution(resolution)
            pdf.setPageSize(
                QPageSize(
                    QSizeF(self.size) * 72 / resolution, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch
                )
            )
            pdf.setPageMargins(QMarginsF())
            self._paint_on(pdf)
        else:
            raise InputError(_("A picture's name ends in .svg, .png or .pdf."))
        write_file(path, bytes(buffer.data().data()))

    def _paint_on(self, device: QPaintDevice, zoom: int = 1) -> None:
        with theme.printing(), QPainter(device) as painter:
            painter.scale(zoom, zoom)
            painter.fillRect(QRect(QPoint(), self.size), QColor(theme.colors.card))
            painter.setFont(theme.font(12, bold=True))
            painter.setPen(QColor(theme.colors.ink))
            painter.drawText(QRect(0, MARGIN, self.size.width(), theme.px(18)), CENTRE, self.title)
            painter.translate(MARGIN, MARGIN + theme.px(22))
            for part in self.parts:
                painter.save()
                part.paint(painter)
                painter.restore()
                painter.translate(0, part.size.height())


def _render(widget: QWidget, painter: QPainter) -> None:
    if not isinstance(widget, QGraphicsView):
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        return
    # What is cached would come out as pixels of the screen's size.
    cached = {item: item.cacheMode() for item in widget.scene().items()}
    for item in cached:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    widget.scene().render(painter, QRectF(widget.rect()), widget.mapToScene(widget.viewport().rect()).boundingRect())
    for item, mode in cached.items():
        item.setCacheMode(mode)
