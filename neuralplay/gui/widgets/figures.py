"""A plot or the diagram as a picture for a slide: SVG, PNG or PDF."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsView, QWidget

from neuralplay.errors import InputError
from neuralplay.formats.files import write_file
from neuralplay.formats.overwriting import SIGNATURE
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import CENTRE
from neuralplay.text.translation import _

PNG_WIDTH = 1800
PNG_QUALITY = 80  # to Qt, this asks for light compression, which is quick. No PNG loses any detail.
MARGIN = 8
TITLE_GAP = 6  # under it
TITLE_FLAGS = int(CENTRE) | int(Qt.TextFlag.TextWordWrap)
POINTS_PER_INCH = 72


class FigurePart(NamedTuple):
    """One drawing in a figure: its size, and a function that paints it."""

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
        title = self._title_size
        height = title.height() + sum(part.size.height() for part in self.parts)
        return QSize(title.width() + 2 * MARGIN, height + 2 * MARGIN)

    @property
    def _title_size(self) -> QSize:
        """It is as wide as the parts, and has as many lines as it needs. Only a very long word makes it wider."""
        width = max(part.size.width() for part in self.parts)
        text = QFontMetrics(_title_font()).boundingRect(QRect(0, 0, width, 0), TITLE_FLAGS, self.title)
        return QSize(max(width, text.width()), text.height() + theme.px(TITLE_GAP))

    def image(self) -> QImage:
        zoom = max(2, round(PNG_WIDTH / self.size.width()))
        image = QImage(self.size * zoom, QImage.Format.Format_RGB32)
        self._paint_on(image, zoom)
        return image

    def save(self, path: Path, kind: str = "") -> None:
        """`kind` is "png", "svg" or "pdf". Without it, the path's ending decides."""
        write = self.paint_for(path, kind)
        write()

    def paint_for(self, path: Path, kind: str = "") -> Callable[[], None]:
        """Do the part of saving that needs the window's thread. It returns the rest, which a worker can do."""
        kind = kind or path.suffix.lower().removeprefix(".")
        if kind == "png":
            return partial(_write_png, path, self.image())
        buffer = _open_buffer()
        if kind == "svg":
            self._write_svg(buffer)
        elif kind == "pdf":
            self._write_pdf(buffer)
        else:
            raise InputError(_("A picture's name ends in .svg, .png or .pdf."))
        return partial(write_file, path, _contents(buffer))

    def _write_svg(self, buffer: QBuffer) -> None:
        svg = QSvgGenerator()
        svg.setOutputDevice(buffer)
        svg.setResolution(_screen_resolution())
        svg.setSize(self.size * 2)
        svg.setViewBox(QRect(QPoint(), self.size))
        svg.setTitle(self.title)
        svg.setDescription(SIGNATURE)
        self._paint_on(svg)

    def _write_pdf(self, buffer: QBuffer) -> None:
        resolution = _screen_resolution()
        points = QSizeF(self.size) * POINTS_PER_INCH / resolution
        pdf = QPdfWriter(buffer)
        pdf.setCreator(SIGNATURE)
        pdf.setResolution(resolution)
        pdf.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF())
        self._paint_on(pdf)

    def _paint_on(self, device: QPaintDevice, zoom: int = 1) -> None:
        with theme.printing(), QPainter(device) as painter:
            painter.scale(zoom, zoom)
            painter.fillRect(QRect(QPoint(), self.size), QColor(theme.colors.card))
            painter.setFont(_title_font())
            painter.setPen(QColor(theme.colors.ink))
            painter.translate(MARGIN, MARGIN)
            painter.drawText(QRect(QPoint(), self._title_size), TITLE_FLAGS, self.title)
            painter.translate(0, self._title_size.height())
            for part in self.parts:
                painter.save()
                part.paint(painter)
                painter.restore()
                painter.translate(0, part.size.height())


def _write_png(path: Path, image: QImage) -> None:
    image.setText("Software", SIGNATURE)
    buffer = _open_buffer()
    image.save(buffer, "PNG", PNG_QUALITY)  # type: ignore[call-overload]
    write_file(path, _contents(buffer))


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _contents(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def _title_font() -> QFont:
    return theme.font(12, bold=True)


def _screen_resolution() -> int:
    """In dots per inch. A plot's axes are recorded at this resolution, and keep their size only at that."""
    return round(QApplication.primaryScreen().logicalDotsPerInch())


def _render(widget: QWidget, painter: QPainter) -> None:
    if not isinstance(widget, QGraphicsView):
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        return
    # What is cached would come out as pixels of the screen's size.
    cache_modes = {item: item.cacheMode() for item in widget.scene().items()}
    for item in cache_modes:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    visible_part = widget.mapToScene(widget.viewport().rect()).boundingRect()
    widget.scene().render(painter, QRectF(widget.rect()), visible_part)
    for item, mode in cache_modes.items():
        item.setCacheMode(mode)
