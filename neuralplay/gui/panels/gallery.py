"""Every neuron of the first layer, with its weights laid out as the picture that it looks for."""

from functools import partial
from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QRectF, Qt

from neuralplay.core.arrays import Array
from neuralplay.experiment.state import Node
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.canvas import Canvas
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import Readout
from neuralplay.text.translation import _


class GalleryPanel(Panel):
    name = "gallery"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Pictures"))

    def build(self) -> None:
        row(
            Readout(_("Ink on blue excites a neuron, and ink on orange calms it."), theme.colors.muted),
            parent=self.header,
        )
        self.plot = Plot(_("The first layer's weights"), axes=False)
        self.plot.on_click(self._select)
        self._pictures, self._across, self._count = Drawing(self.plot), 1, 0
        column(self.plot, parent=self)

    def wanted(self, frame: Frame) -> bool:
        return frame.data.table.heading.picture > 0

    def display(self, frame: Frame) -> None:
        weights, side, selected = (frame.matrices[0][:, :-1], frame.data.table.heading.picture, frame.view.selected)
        self._count = len(weights)
        self._across = min(self._count, ceil(sqrt(self._count * self.plot.width() / self.plot.height())))
        self.plot.show_range((0, self._across), (-ceil(self._count / self._across), 0))
        shades = weights / np.maximum(np.abs(weights).max(axis=1, keepdims=True), 1e-12)
        self._pictures.draw(
            partial(self._paint, shades.reshape(-1, side, side), selected.neuron if selected.layer == 0 else None)
        )

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])

    def _paint(self, pictures: Array, selected: int | None, canvas: Canvas) -> None:
        canvas.painter.setBrush(Qt.BrushStyle.NoBrush)
        canvas.painter.setPen(theme.pen(theme.colors.ink, 2))
        for neuron, shades in enumerate(pictures):
            down, across = divmod(neuron, self._across)
            cell = canvas.rect(across, -down, across + 1, -down - 1)
            tile = QRectF(0, 0, size := 0.9 * min(cell.width(), cell.height()), size)
            tile.moveCenter(cell.center())
            shading.paint_pixels(canvas.painter, tile, shades)
            if neuron == selected:
                canvas.painter.drawRect(tile)

    def _select(self, x: float, y: float) -> None:
        if (neuron := int(-y) * self._across + int(x)) < self._count:
            self.session.set_view(selected=Node(0, neuron), source=None)
