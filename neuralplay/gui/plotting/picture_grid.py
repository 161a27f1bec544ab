"""Some of the data's pictures in a grid, to choose the probe from."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from neuralplay.core.arrays import Indices
from neuralplay.data.dataset import Dataset
from neuralplay.gui.plotting.pictures import picture_image
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import tip
from neuralplay.text.translation import _

Probe = tuple[float, ...]


class GridShape(NamedTuple):
    columns: int
    lines: int
    pitch: int  # from the top of one line to that of the next, at the most


NARROW_GRID = GridShape(6, 3, 36)
WIDE_GRID = GridShape(10, 6, 56)
WIDTH_FOR_WIDE_GRID = 500
WIDTH_TO_STAY_WIDE = 480  # less, or the scroll bar that the wide grid brings could take it away again
GAP = 3  # pixels between two pictures


class PictureGrid(QWidget):
    """They are test pictures if there are enough, taken evenly from all of those. The probe's has a frame."""

    def __init__(self, chosen: Callable[[Probe], object]) -> None:
        super().__init__()
        self.setAccessibleName(_("Pictures"))
        self.setToolTip(tip(_("Click a picture to show it to the network.")))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._chosen = chosen
        self._data: Dataset | None = None
        self._probe: Probe = ()
        self._grid = NARROW_GRID

    @property
    def rows(self) -> Indices:
        """Those of the table that are shown, in reading order."""
        if self._data is None:
            return np.empty(0, dtype=np.intp)
        split = self._data.split
        places = self._grid.columns * self._grid.lines
        rows = split.test if len(split.test) >= places else np.concatenate([split.test, split.train])
        count = min(len(rows), places)
        return rows[np.arange(count) * len(rows) // count]

    @property
    def selected(self) -> int | None:
        """The place of the picture that is the probe, if one is."""
        if self._data is None:
            return None
        matches = np.flatnonzero((self._data.values[self.rows] == self._probe).all(axis=1))
        return int(matches[0]) if len(matches) else None

    def show_pictures(self, data: Dataset, probe: Probe) -> None:
        """A stroke on the pad changes the probe, but seldom anything here."""
        before = self._data, self.selected
        self._data = data
        self._probe = probe
        if (data, self.selected) != before:
            self.update()

    def tile(self, place: int) -> QRectF:
        """Where a picture is painted. The first and the last of a line touch the widget's sides."""
        line, column = divmod(place, self._grid.columns)
        side = self._pitch() - GAP
        left = 1 + column * (self.width() - side - 2) / (self._grid.columns - 1)
        return QRectF(round(left), 1 + line * self._pitch(), side, side)

    def sizeHint(self) -> QSize:
        pitch = theme.px(self._grid.pitch)
        return QSize(self._grid.columns * pitch, self._grid.lines * pitch)

    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = WIDTH_TO_STAY_WIDE if self._grid is WIDE_GRID else WIDTH_FOR_WIDE_GRID
        self._grid = WIDE_GRID if self.width() >= theme.px(needed) else NARROW_GRID
        self.updateGeometry()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place in range(len(self.rows)):
            if event.button() == Qt.MouseButton.LeftButton and self.tile(place).contains(event.position()):
                self._choose(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: -self._grid.columns,
            Qt.Key.Key_Down: self._grid.columns,
        }
        if event.key() not in moves:
            super().keyPressEvent(event)
        elif self.selected is None:
            self._choose(0)
        else:
            self._choose(self.selected + moves[event.key()])

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._data is None:
            return
        colors = theme.colors
        with QPainter(self) as painter:
            painter.setPen(theme.pen(colors.line))
            for place, row in enumerate(self.rows):
                is_shrunk = self._data.table.heading.picture > self.tile(place).width()
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_shrunk)
                painter.drawImage(self.tile(place), picture_image(self._data.values[row], self._data))
                painter.drawRect(self.tile(place))
            if self.selected is not None:
                painter.setPen(theme.pen(colors.positive if self.hasFocus() else colors.ink, 2))
                painter.drawRect(self.tile(self.selected))
            elif self.hasFocus():
                painter.setPen(theme.pen(colors.positive))
                painter.drawRect(self.tile(0))

    def _pitch(self) -> int:
        return min(self.width() // self._grid.columns, theme.px(self._grid.pitch))

    def _choose(self, place: int) -> None:
        rows = self.rows
        if self._data and 0 <= place < len(rows):
            self._chosen(self._data.probe_of(rows[place]))
