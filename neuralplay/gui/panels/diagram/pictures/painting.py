"""How the diagram looks: one image for each column, then the bars and the captions, and the marks on top."""

from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from neuralplay.experiment.state import INPUTS
from neuralplay.gui.panels.diagram import chain
from neuralplay.gui.panels.diagram.captions import paint_pager
from neuralplay.gui.panels.diagram.pictures import marks, numbers
from neuralplay.gui.panels.diagram.pictures.bars import paint_bars
from neuralplay.gui.panels.diagram.pictures.captions import input_captions
from neuralplay.gui.panels.diagram.pictures.colouring import tile_pixels
from neuralplay.gui.panels.diagram.pictures.columns import TileColumn
from neuralplay.gui.panels.diagram.pictures.cone import paint_cone
from neuralplay.gui.panels.diagram.pictures.geometry import CellHit, PictureGeometry
from neuralplay.gui.panels.diagram.pictures.kinds import LAYER_DRAWINGS
from neuralplay.gui.plotting.pictures import picture_image
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.arrows import paint_arrow
from neuralplay.gui.widgets.text import CENTRE

ARROW_SHARE = 0.6  # of the gap between two columns


def paint(painter: QPainter, frame: Frame, geometry: PictureGeometry, pointed: CellHit | None) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    marks.paint_behind(painter, frame, geometry)
    for column in geometry.columns:
        _paint_pictures(painter, frame, column)
    paint_bars(painter, frame, geometry.columns[-1], geometry.text_zoom)

    painter.setFont(theme.font(11 * geometry.text_zoom))
    for column in geometry.columns:
        _paint_caption(painter, frame, geometry.caption_box(column), column)
        if column.pager:
            paint_pager(painter, frame, column.layer, column.pager, column.shown, column.neurons)
    for before, column in pairwise(geometry.columns):
        _paint_arrow(painter, frame, before, column, ARROW_SHARE * geometry.gap)

    marks.paint_on_top(painter, frame, geometry)
    paint_cone(painter, frame, geometry, pointed)


def _paint_pictures(painter: QPainter, frame: Frame, column: TileColumn) -> None:
    if column.layer == INPUTS:
        painter.drawImage(column.tiles["input"].boxes[0], picture_image(numbers.picture_row(frame), frame.data))
    elif column.picture_roles:
        pictures = [tile_pixels(frame, column, role) for role in column.picture_roles]
        painter.drawImage(column.box, column.image(pictures))
    painter.setPen(theme.pen(theme.colors.line))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects(column.borders)


def _paint_caption(painter: QPainter, frame: Frame, box: QRectF, column: TileColumn) -> None:
    """The longest wording that fits."""
    if column.layer == INPUTS:
        wordings = input_captions(frame)
        color = theme.colors.muted
    else:
        drawing = LAYER_DRAWINGS[type(frame.network.layers[column.layer])]
        wordings = drawing.captions(frame, column.layer, column.tiles.keys())
        color = theme.colors.gradient if numbers.shows_gradients(frame, column.layer) else theme.colors.muted
    metrics = painter.fontMetrics()
    painter.setPen(QColor(color))
    fitting = (text for text in wordings if metrics.horizontalAdvance(text) <= box.width())
    painter.drawText(box, CENTRE, next(fitting, ""))


def _paint_arrow(painter: QPainter, frame: Frame, before: TileColumn, column: TileColumn, length: float) -> None:
    """It turns round once gradients have come back along it, and is violet on a weight's path to the loss."""
    middle = QPointF((before.box.right() + column.box.left()) / 2, column.room.center().y())
    half = QPointF(length / 2, 0)
    line = QLineF(middle - half, middle + half)
    first_lit = chain.first_lit_layer(frame.view)
    color = theme.colors.faint
    if before.layer != INPUTS and numbers.shows_gradients(frame, before.layer):
        line = QLineF(line.p2(), line.p1())
        color = theme.colors.gradient
    elif first_lit is not None and before.layer >= first_lit:
        color = theme.colors.gradient
    paint_arrow(painter, line.p1(), line.p2(), theme.pen(color, 1.5))
