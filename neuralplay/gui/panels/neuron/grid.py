"""A picture whose cells are numbers: a filter, the pixels under it, or a map."""

from collections.abc import Callable
from functools import lru_cache
from math import ceil, sqrt
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from neuralplay.core.arrays import Array, Indices, Mask
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.mosaic import GAP, mosaic_of
from neuralplay.gui.plotting.shading import Pixels
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.snowflake import paint_snowflake
from neuralplay.gui.widgets.text import CENTRE, tip
from neuralplay.text.numbers import format_fine

MOST_IN_A_ROW = 3  # channels. More are laid out in a square.
CAPTION_HEIGHT = 17
CAPTION_FONT = 11
LARGEST_FONT = 12
SMALLEST_FONT = 8  # pixels. Cells too small for it show only their colours.
USUAL_NUMBER = "−0.00"  # room is kept for it, so that grids side by side have the same letters
RULED_CELL = 12  # pixels. Cells of this size have lines between them.
SMALLEST_OUTLINE = 7  # pixels, of the box round the chosen cell
DARK = 135  # a cell with less brightness than this, out of 255, has light letters
ARROWS = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}


class Cells(NamedTuple):
    """What a grid shows. The arrays are (channels, height, width), and an index counts through all of their cells."""

    caption: str
    values: Array
    colors: Pixels
    write: Callable[[float], str]
    chosen: int | None = None
    padding: Mask | None = None
    frozen: Mask | None = None


class NumberGrid(QWidget):
    """With `choose`, a cell can be chosen by a click or the arrow keys, and that function gets its index."""

    def __init__(self, name: str, explanation: str, choose: Callable[[int], object] | None = None) -> None:
        super().__init__()
        self._explanation = explanation
        self._choose = choose
        self.zoom = 1.0
        self.cells = Cells("", np.zeros((1, 1, 1)), np.zeros((1, 1, 1), np.uint32), str)
        self.setAccessibleName(name)
        self.setToolTip(tip(explanation))
        if choose:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def aspect(self) -> float:
        """Its width over its height, when its cells are square."""
        rows, columns = self._mosaic.shape
        return float(columns / rows)

    @property
    def caption_height(self) -> int:
        return theme.px(CAPTION_HEIGHT * self.zoom) if self.cells.caption else 0

    def show_cells(self, cells: Cells) -> None:
        self.cells = cells
        self.update()

    def box_of(self, index: int) -> QRectF:
        row, column = np.argwhere(self._mosaic == index)[0].tolist()
        return self._box(row, column)

    def index_at(self, point: QPointF) -> int | None:
        area = self._area
        rows, columns = self._mosaic.shape
        row = int((point.y() - area.top()) * rows // area.height())
        column = int((point.x() - area.left()) * columns // area.width())
        if not (0 <= row < rows and 0 <= column < columns):
            return None
        index = int(self._mosaic[row, column])
        return None if index == GAP else index

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose_at(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._choose_at(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = ARROWS.get(Qt.Key(event.key()))
        if step and self._choose and self.cells.chosen is not None:
            neighbour = self._neighbour(self.cells.chosen, step)
            self.cells = self.cells._replace(chosen=neighbour)  # the next key may come before the next frame
            self._choose(neighbour)
        else:
            super().keyPressEvent(event)

    def event(self, event: Any) -> bool:
        if event.type() != QEvent.Type.ToolTip:
            return super().event(event)
        index = self.index_at(QPointF(event.pos()))
        lines = [] if index is None else [self._precisely(index)]
        QToolTip.showText(event.globalPos(), tip(*lines, self._explanation), self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        mosaic = self._mosaic
        cell = self._box(0, 0)
        pixels = np.where(mosaic == GAP, QColor(theme.colors.card).rgb(), self.cells.colors.take(mosaic))
        with QPainter(self) as painter:
            self._paint_caption(painter)
            painter.drawImage(self._area, shading.image(pixels.astype(np.uint32)))
            if self.cells.padding is not None:
                self._paint_padding(painter, self.cells.padding)
            if min(cell.width(), cell.height()) >= RULED_CELL:
                self._paint_lines(painter)
                self._paint_numbers(painter)
            if len(self.cells.values) > 1:  # a frame says which channels belong together
                painter.setPen(QColor(theme.colors.faint))
                painter.drawRect(self._area.adjusted(-1, -1, 0, 0))
            if self.cells.frozen is not None and self.cells.frozen.any():
                self._paint_frozen(painter, self.cells.frozen)
            if self.cells.chosen is not None:
                self._paint_chosen(painter, self.box_of(self.cells.chosen))

    @property
    def _mosaic(self) -> Indices:
        channels = len(self.cells.values)
        across = channels if channels <= MOST_IN_A_ROW else ceil(sqrt(channels))
        return mosaic_of(self.cells.values.shape, across)

    @property
    def _area(self) -> QRectF:
        """Of the cells. The margin is for the chosen one's outline."""
        return QRectF(self.rect()).adjusted(1, self.caption_height + 1, -1, -1)

    def _box(self, row: int, column: int) -> QRectF:
        area = self._area
        rows, columns = self._mosaic.shape
        width = area.width() / columns
        height = area.height() / rows
        return QRectF(area.left() + column * width, area.top() + row * height, width, height)

    def _boxes(self, marked: Mask) -> list[QRectF]:
        is_marked = marked.take(self._mosaic) & (self._mosaic != GAP)
        return [self._box(row, column) for row, column in np.argwhere(is_marked).tolist()]

    def _precisely(self, index: int) -> str:
        value = float(self.cells.values.flat[index])
        is_concealed = self.cells.write(value) == "?"
        return "?" if is_concealed else format_fine(value)

    def _choose_at(self, event: QMouseEvent) -> None:
        index = self.index_at(event.position())
        if self._choose and index is not None and event.buttons() & Qt.MouseButton.LeftButton:
            self._choose(index)

    def _neighbour(self, index: int, step: tuple[int, int]) -> int:
        """The next cell that way, across any gap. At the edge, it is the same one."""
        mosaic = self._mosaic
        place = np.argwhere(mosaic == index)[0] + step
        while (place >= 0).all() and (place < mosaic.shape).all():
            if mosaic[*place] != GAP:
                return int(mosaic[*place])
            place += step
        return index

    def _paint_caption(self, painter: QPainter) -> None:
        if self.cells.caption:
            painter.setFont(self._fitting_font(self.cells.caption, CAPTION_FONT, self.width()))
            painter.setPen(QColor(theme.colors.muted))
            painter.drawText(QRectF(0, 0, self.width(), self.caption_height), CENTRE, self.cells.caption)

    def _paint_padding(self, painter: QPainter, padding: Mask) -> None:
        hatching = QBrush(QColor(theme.colors.line), Qt.BrushStyle.BDiagPattern)
        for box in self._boxes(padding):
            painter.fillRect(box, QColor(theme.colors.card))
            painter.fillRect(box, hatching)

    def _paint_lines(self, painter: QPainter) -> None:
        area = self._area
        rows, columns = self._mosaic.shape
        color = QColor(theme.colors.card)
        for row in range(1, rows):
            painter.fillRect(QRectF(area.left(), round(self._box(row, 0).top()), area.width(), 1), color)
        for column in range(1, columns):
            painter.fillRect(QRectF(round(self._box(0, column).left()), area.top(), 1, area.height()), color)

    def _paint_numbers(self, painter: QPainter) -> None:
        cells = self.cells
        first = self._box(0, 0)
        extremes = cells.write(cells.values.min()), cells.write(cells.values.max()), USUAL_NUMBER
        font = self._fitting_font(max(extremes, key=len), LARGEST_FONT, 0.88 * first.width())
        font.setPixelSize(min(font.pixelSize(), int(0.75 * first.height())))
        if font.pixelSize() < SMALLEST_FONT:
            return
        painter.setFont(font)
        values = cells.values.ravel().tolist()
        colors = cells.colors.ravel().tolist()
        for (row, column), index in np.ndenumerate(self._mosaic):
            if index == GAP:
                continue
            box = first.translated(column * first.width(), row * first.height())
            if cells.padding is not None and cells.padding.flat[index]:
                painter.setPen(QColor(theme.colors.muted))
                painter.drawText(box, CENTRE, "0")
            else:
                painter.setPen(_letters_on(colors[index]))
                painter.drawText(box, CENTRE, cells.write(values[index]))

    def _paint_frozen(self, painter: QPainter, frozen: Mask) -> None:
        """One snowflake if all the cells are frozen. Otherwise each has its own, if there is room."""
        if frozen.all():
            size = theme.px(13 * self.zoom)
            paint_snowflake(painter, QPointF(size / 2 + 1, self.caption_height / 2), size)
        elif self._box(0, 0).height() >= RULED_CELL:
            size = theme.px(9 * self.zoom)
            for box in self._boxes(frozen):
                paint_snowflake(painter, box.topLeft() + QPointF(size / 2, size / 2), size)

    def _paint_chosen(self, painter: QPainter, box: QRectF) -> None:
        growth = max(0, SMALLEST_OUTLINE - box.height()) / 2
        color = theme.colors.positive_text if self.hasFocus() else theme.colors.ink
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(color), 2 if box.height() >= RULED_CELL else 1.4))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(-growth, -growth, growth, growth), 2, 2)

    def _fitting_font(self, text: str, size: float, width: float) -> QFont:
        font = theme.font(size * self.zoom)
        shrink = min(1, width / max(1, QFontMetricsF(font).horizontalAdvance(text)))
        font.setPixelSize(max(1, int(font.pixelSize() * shrink)))
        return font


@lru_cache(maxsize=512)
def _letters_on(background: int) -> QColor:
    color = QColor(background)
    brightness = 0.3 * color.red() + 0.59 * color.green() + 0.11 * color.blue()
    return QColor(theme.LIGHT.card if brightness < DARK else theme.LIGHT.ink)
