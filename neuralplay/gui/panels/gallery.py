"""Every neuron or filter of the first layer, with its weights laid out as the picture that it looks for."""

from functools import partial
from math import ceil, sqrt

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from neuralplay.experiment.state import Node
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.plotting.weight_pictures import is_colour, weight_pixels
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label
from neuralplay.text.translation import _

TILE_SHARE = 0.9  # of its cell, that a picture fills


class GalleryPanel(Panel):
    """The pictures fill a grid in reading order. Each cell is 1 by 1, and y runs down from 0 to −rows."""

    name = "gallery"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Pictures"))

    def build(self) -> None:
        self._key = label(muted=True, wraps=True)
        self.plot = Plot(_("The first layer's weights"), axes=False)
        self.plot.on_click(self._select)
        self.plot.box.sigResized.connect(self.session.redraw)
        self._pictures = Drawing(self.plot)
        self._neurons = 0
        self._columns = 1  # of the grid
        column(self.plot, self._key, spacing=2, parent=self).setStretch(0, 1)

    def wanted(self, frame: Frame) -> bool:
        return frame.data.table.heading.picture > 0

    def display(self, frame: Frame) -> None:
        pictures = weight_pixels(frame.network, 0, slice(None))
        self._neurons = len(pictures)
        if self.changed("key", is_colour(frame.network, 0)):
            self._key.setText(_key_text(frame))
        # With this many columns, the cells are about square.
        columns = ceil(sqrt(self._neurons * self.plot.width() / self.plot.height()))
        self._columns = min(self._neurons, columns)
        rows = ceil(self._neurons / self._columns)
        self.plot.show_range((0, self._columns), (-rows, 0))

        node = frame.view.selected
        selected = node.neuron if node.layer == 0 else None
        self._pictures.draw(partial(self._paint, pictures, selected))

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])

    def _paint(self, pictures: shading.Pixels, selected: int | None, canvas: Canvas) -> None:
        canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        canvas.painter.setBrush(Qt.BrushStyle.NoBrush)
        canvas.painter.setPen(theme.pen(theme.colors.ink, 2))
        for neuron, pixels in enumerate(pictures):
            down, across = divmod(neuron, self._columns)
            cell = canvas.rect(across, -down, across + 1, -down - 1)
            size = TILE_SHARE * min(cell.width(), cell.height())
            tile = QRectF(0, 0, size, size)
            tile.moveCenter(cell.center())
            canvas.painter.drawImage(tile, shading.image(pixels))
            if neuron == selected:
                canvas.painter.drawRect(tile)

    def _select(self, x: float, y: float) -> None:
        neuron = int(-y) * self._columns + int(x)
        if neuron < self._neurons:
            self.session.set_view(selected=Node(0, neuron), source=None)


def _key_text(frame: Frame) -> str:
    if is_colour(frame.network, 0):
        return _("Each picture has the colours that excite its neuron. Grey is a weight of 0.")
    return _("Ink on blue excites a neuron, and ink on orange calms it.")
