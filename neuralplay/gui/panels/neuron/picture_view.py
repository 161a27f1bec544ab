"""A filter, or a dense neuron that is given pictures: its weights as a picture, beside what they multiply."""

from collections.abc import Callable
from math import prod

import numpy as np
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QBoxLayout, QWidget

from neuralplay.experiment.cell import Cell
from neuralplay.experiment.state import Node
from neuralplay.gui.panels.neuron.board import Board
from neuralplay.gui.panels.neuron.grid import Cells, NumberGrid
from neuralplay.gui.panels.neuron.pictures import Phase, Pictures
from neuralplay.gui.panels.neuron.weight_grid import WeightGrid
from neuralplay.gui.panels.neuron.weight_row import WeightRow, parameter_indices
from neuralplay.gui.panels.neuron.working import NeuronWorking
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.text import Readout
from neuralplay.text.translation import _

WORKING_SHARES: dict[Phase, float] = {"waiting": 0.3, "forward": 0.28, "backward": 0.45, "update": 0.7}
ROW_HEIGHT = 22
MOST_ROWS = 4  # a weight, the bias, a scale and a shift
# On the way forward a third picture needs this width, and more for each column of a filter.
ROOM_FOR_THIRD = 440
ROOM_FOR_COLUMN = 60
LOW_ROOM = 215  # under this height the sliders go side by side, if there is width for that
ROOM_FOR_TWO_SLIDERS = 460
SLIDER_GAP = 14  # between two that are side by side


class PictureView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._node = Node(0, 0)
        self._source = 0  # of the weight that has the slider
        self._pictures: Pictures | None = None
        self._arranged_for: object = None

        self.weights = WeightGrid(session, self._choose_weight)
        self.given = NumberGrid(_("Inputs"), _("What the weights multiply. Hatched cells are the zeros of padding."))
        self.map = NumberGrid(
            _("Map"), _("The filter has a cell for each place. Click one to see its sum."), self._choose_place
        )
        self.products = NumberGrid(
            _("Products"), _("Each weight times its input. The sum adds them up."), self._choose_weight
        )
        self.working = NeuronWorking()
        self._board = Board([self.weights, self.given, self.map, self.products], self.working, session.redraw)
        self.channels = NumberGrid(
            _("Channels"), _("Each channel's part of the sum. Click one to see its weights."), self._choose_channel
        )
        self.channel_name = Readout()
        self._channel_row = holding(row(self.channel_name, self.channels, spacing=3))
        self.rows = [WeightRow(session, self) for _row in range(MOST_ROWS)]
        self._slider_box = column(*self.rows)
        self.sliders = holding(self._slider_box)
        column(self._board, self._channel_row, self.sliders, spacing=3, parent=self).setStretch(0, 1)

    @property
    def channel(self) -> int:
        """That of the weights on show."""
        return self._pictures.channel if self._pictures else 0

    def display(self, frame: Frame, cell: Cell, limit: float, zoom: float) -> None:
        """The sliders run from −limit to limit."""
        self._node = cell.node
        self._source = frame.view.usual_sources[cell.node.layer]
        self._pictures = pictures = Pictures(frame, cell, self._source)
        self.weights.first_param = frame.network.index(*cell.node, pictures.first_source)
        self.weights.limit = limit
        self._display_grids(pictures, zoom)
        self._display_rows(frame, pictures, limit, zoom)
        self.working.display(frame, cell, zoom, refit=True, source=self._source)

    def _display_grids(self, pictures: Pictures, zoom: float) -> None:
        contents: dict[NumberGrid, Callable[[], Cells | None]] = {
            self.weights: pictures.weights,
            self.given: pictures.given,
        }
        is_backward = pictures.phase == "backward"
        filter_size = pictures.maps.layer.size if pictures.maps else 0
        if is_backward:
            contents = {self.weights: pictures.weights, self.map: pictures.map, self.given: pictures.given}
        elif self.width() >= theme.px(ROOM_FOR_THIRD + ROOM_FOR_COLUMN * filter_size):
            contents |= {self.map: pictures.map, self.products: pictures.products}
        shown = []
        for grid, find_cells in contents.items():
            if cells := find_cells():
                grid.zoom = zoom
                grid.show_cells(cells)
                shown.append(grid)
        shapes = [grid.cells.values.shape for grid in shown]
        situation = shown, shapes, pictures.phase, self._board.size(), zoom
        if situation != self._arranged_for:
            self._arranged_for = situation
            self._board.arrange(shown, WORKING_SHARES[pictures.phase], favours_numbers=not is_backward)
            self._board.put_dot_before(self.given)

    def _display_rows(self, frame: Frame, pictures: Pictures, limit: float, zoom: float) -> None:
        indices = parameter_indices(frame.network, self._node)
        places = [self._source, *range(prod(pictures.shape), len(indices))]
        height = theme.px(ROW_HEIGHT * zoom)
        name_width = _name_width(zoom)
        self._direct_sliders(len(places))
        for number, weight_row in enumerate(self.rows):
            weight_row.setVisible(number < len(places))
        for weight_row, place in zip(self.rows, places, strict=False):
            weight_row.setFixedHeight(height)
            weight_row.display(frame, self._node, place, int(indices[place]), limit, zoom, name_width)

        parts = pictures.parts()
        self._channel_row.setVisible(parts is not None)
        if parts:
            self._channel_row.setFixedHeight(height)
            self.channel_name.setFixedWidth(self.rows[0].name.width())
            self.channel_name.setFont(theme.font(12 * zoom))
            self.channel_name.setText(pictures.channel_name)
            self.channels.zoom = zoom
            self.channels.show_cells(parts)

    def _direct_sliders(self, count: int) -> None:
        is_low = self.height() < theme.px(LOW_ROOM)
        are_beside = count == 2 and is_low and self.width() >= theme.px(ROOM_FOR_TWO_SLIDERS)
        Direction = QBoxLayout.Direction
        self._slider_box.setDirection(Direction.LeftToRight if are_beside else Direction.TopToBottom)
        self._slider_box.setSpacing(theme.px(SLIDER_GAP) if are_beside else 1)

    def _choose_weight(self, index: int) -> None:
        if self._pictures:
            self._session.set_view(selected=self._node, source=self._pictures.first_source + index)

    def _choose_channel(self, channel: int) -> None:
        if pictures := self._pictures:
            source = np.ravel_multi_index((channel, pictures.row, pictures.column), pictures.shape)
            self._session.set_view(selected=self._node, source=int(source))

    def _choose_place(self, index: int) -> None:
        width = self.map.cells.values.shape[-1]
        self._session.set_view(selected=self._node, place=divmod(index, width))


def _name_width(zoom: float) -> int:
    """Room for a channel's name, which lines up with those of the sliders."""
    metrics = QFontMetrics(theme.font(12 * zoom))
    return metrics.horizontalAdvance(_("channel {channel}").format(channel=888)) + theme.px(6)
