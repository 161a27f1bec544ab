"""Pictures in a grid that scrolls, each over what it was taken for and what it is."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QRect, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from neuralplay.analysis.mistakes import Answers
from neuralplay.core.arrays import Indices
from neuralplay.data.dataset import Dataset
from neuralplay.gui.plotting.pictures import picture_image
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.item_models import Index
from neuralplay.gui.widgets.text import CENTRE, tip
from neuralplay.text.numbers import format_percent
from neuralplay.text.translation import _

MOST_TILES = 1000
SMALL_TILE = 54  # pixels wide, at the least
LARGE_TILE = 96
ROOMY_WIDTH = 480  # from here on, tiles are large, and say how sure the network was
LINE_HEIGHT = 14
GAP = 3


class MistakeTile(NamedTuple):
    row: int  # of the table
    actual: str
    predicted: str
    confidence: float


class MistakeGallery(QListView):
    def __init__(self, chosen: Callable[[tuple[float, ...]], object]) -> None:
        """`chosen` is given the pixels of a picture that is clicked."""
        super().__init__(flow=QListView.Flow.LeftToRight, isWrapping=True, uniformItemSizes=True)
        self.tiles: list[MistakeTile] = []
        self.data: Dataset | None = None
        self.probe: tuple[float, ...] = ()
        self._chosen = chosen
        self._names = QStringListModel(self)  # for screen readers. The tiles are painted from `tiles`.
        self.setModel(self._names)
        self.setItemDelegate(TilePainter(self))
        self.setAccessibleName(_("Misread pictures"))
        self.setToolTip(tip(_("The most confident come first. Click a picture to send it through the network.")))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(theme.px(120), theme.px(70))
        self.pressed.connect(self._choose)  # in training, the tiles may have changed by the release
        self.activated.connect(self._choose)

    def show_results(self, data: Dataset, results: Answers, places: Indices) -> None:
        """`places` says which of the results to show, in order."""
        self.data = data
        self.tiles = [_tile(results, place) for place in places[:MOST_TILES].tolist()]
        text = _("{actual}, taken for {predicted}")
        scrolled = self.verticalScrollBar().value()
        self._names.setStringList([text.format(actual=tile.actual, predicted=tile.predicted) for tile in self.tiles])
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def show_probe(self, probe: tuple[float, ...]) -> None:
        self.probe = probe
        self.viewport().update()

    @property
    def is_roomy(self) -> bool:
        return self.width() >= theme.px(ROOMY_WIDTH)

    def tile_size(self) -> QSize:
        """A whole number of tiles fills the width, beside the scroll bar."""
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 2
        columns = max(1, room // theme.px(LARGE_TILE if self.is_roomy else SMALL_TILE))
        width = room // columns
        return QSize(width, width + 2 * theme.px(LINE_HEIGHT))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setGridSize(self.tile_size())
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.data and not self.tiles:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colors.muted))
                painter.drawText(self.viewport().rect(), CENTRE, _("There are none."))

    def _choose(self, index: QModelIndex) -> None:
        if self.data:
            self._chosen(self.data.probe_of(self.tiles[index.row()].row))


class TilePainter(QStyledItemDelegate):
    def __init__(self, gallery: MistakeGallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._gallery.tile_size()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        gallery = self._gallery
        if gallery.data is None:
            return
        colors = theme.colors
        tile = gallery.tiles[index.row()]
        pixels = gallery.data.values[tile.row]
        side = option.rect.width() - 2 * GAP
        picture = QRect(option.rect.x() + GAP, option.rect.y() + GAP, side, side)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(picture, picture_image(pixels, gallery.data))

        if tuple(pixels.tolist()) == gallery.probe:
            painter.setPen(theme.pen(colors.ink, 2))
        elif option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(theme.pen(colors.gradient, 2))
        else:
            painter.setPen(theme.pen(colors.line))
        painter.drawRect(picture)

        seen = _("sees {name}").format(name=tile.predicted)
        if gallery.is_roomy and 0 <= tile.confidence <= 1:
            seen += f" · {format_percent(tile.confidence)}"
        line = QRect(option.rect.x(), picture.bottom() + 2, option.rect.width(), theme.px(LINE_HEIGHT))
        _write(painter, line, seen, colors.good if tile.actual == tile.predicted else colors.negative_text)
        _write(painter, line.translated(0, line.height() - 1), _("is {name}").format(name=tile.actual), colors.ink)


def _tile(results: Answers, place: int) -> MistakeTile:
    actual = results.classes[int(results.actual[place])]
    predicted = results.classes[int(results.predicted[place])]
    return MistakeTile(int(results.rows[place]), actual, predicted, float(results.confidence[place]))


def _write(painter: QPainter, line: QRect, text: str, color: str) -> None:
    font = theme.font(11)
    painter.setFont(font)
    painter.setPen(QColor(color))
    painter.drawText(line, CENTRE, QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideMiddle, line.width() - 2))
