"""The selected neuron: a slider for each weight, and its sum written out. On pictures, its weights are one too."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar, QSizePolicy, QWidget

from neuralplay.core.arrays import Array, Indices
from neuralplay.errors import InputError
from neuralplay.experiment.cell import Cell
from neuralplay.experiment.state import Node
from neuralplay.experiment.weight import cell_title, has_threshold, is_filter, is_given_pictures
from neuralplay.gui.panels.neuron.picture_view import PictureView
from neuralplay.gui.panels.neuron.presets import PresetsButton
from neuralplay.gui.panels.neuron.weight_row import SMALLEST_LIMIT, WeightRow, parameter_indices
from neuralplay.gui.panels.neuron.working import NeuronWorking
from neuralplay.gui.plotting.axis import round_up
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import check
from neuralplay.gui.widgets.fields import Field
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label
from neuralplay.gui.widgets.wheel import WheelRows
from neuralplay.text.translation import _

# The heights of a row of controls, in pixels at the normal text size.
LOWEST_ROW = 22
TALLEST_ROW = 44
# What it shows grows with a panel that is larger than this, by whole steps.
USUAL_WIDTH = 560
USUAL_HEIGHT = 290
PROBE_WIDTHS = (84, 84, 112, 180)  # for one, two, three and more values
ZOOM_STEP = 0.25
LARGEST_ZOOM = 2.5
UPRIGHT_WIDTH = 350  # takes the place of USUAL_WIDTH, where a lesson gives a lone neuron a tall card
UPRIGHT_SHAPE = 0.7  # the least height of such a card, as a share of its width
UPRIGHT_LIST = 150  # the height of its sliders, which then stay near their working
UNLIMITED = 2**24 - 1  # Qt's largest height
PICTURES_WIDTH = 780  # takes the place of USUAL_WIDTH, for a neuron on pictures
SMALLEST_PICTURE_LIMIT = 1.0  # a neuron with many weights has small ones


class NeuronPanel(Panel):
    """It makes only the rows that fit, so a neuron with 784 weights costs no more than one with 4."""

    name = "neuron"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Neuron"))
        self.threshold = check(
            _("Threshold"),
            _("Show the threshold T that the sum must pass. It is the bias with its sign flipped."),
            lambda on: session.set_view(threshold=on),
        )
        self.probe = Field(
            _("The input that the numbers are worked out for. Type one, or click in the output."), self._probe
        )
        self.probe.setAccessibleName(_("Probed input"))
        probe = holding(row(label("  " + _("at x ="), muted=True), self.probe))
        self.presets = PresetsButton(session)
        row(None, self.threshold, probe, self.presets, parent=self.header)

        self.rows: list[WeightRow] = []
        self._list = _RowsArea(session.redraw)
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.valueChanged.connect(session.redraw)
        self.working = NeuronWorking()
        rows_column = column(row(self._list, self.scroll_bar, spacing=2), self.working, spacing=4)
        rows_column.setStretch(0, 1)
        self._rows_view = holding(rows_column)
        self.pictures: PictureView | None = None  # made when it is first needed
        self._views = column(self._rows_view, parent=self)
        self._limit = SMALLEST_LIMIT  # the sliders run from −limit to limit
        self._zoom = 1.0
        self._refusal = ""  # of the last probe that could not be read, which the next one takes away
        self._wheel = WheelRows()
        self.controls = {
            "threshold": [self.threshold],
            "probe": [probe],
            "presets": [self.presets],
            "sliders": [self._list],
            "working": [self.working],
        }

    def idle_controls(self, frame: Frame) -> set[str]:
        node = frame.view.cell(frame.network).node
        idle = set()
        if not is_filter(frame.network, node):
            idle.add("presets")
        if frame.data.table.heading.picture:
            idle.add("probe")
        if not has_threshold(frame.network, node.layer):
            idle.add("threshold")
        return idle

    def display(self, frame: Frame) -> None:
        view = frame.view
        cell = view.cell(frame.network)
        node = cell.node
        on_pictures = is_given_pictures(frame.network, node.layer)
        indices = parameter_indices(frame.network, node)
        params = frame.network.params[indices]
        is_new_neuron = self.changed("neuron", node, len(params), view.decimals, view.threshold, frame.data)
        self._fit_card(frame)
        self.heading.setText(cell_title(frame.now, cell))
        self.threshold.setChecked(view.threshold)
        if self.probe.isVisible() and self.changed("probe", view.probe, frame.data, frame.refusals):
            self._display_probe(frame)
        if frame.held is None:  # a slider must not change its scale under the mouse
            self._fit_limit(params, is_new_neuron, SMALLEST_PICTURE_LIMIT if on_pictures else SMALLEST_LIMIT)
        if self.changed("view", on_pictures):
            self._switch_view(on_pictures)
        if on_pictures:
            self._display_pictures(frame, cell)
        else:
            is_new_stage = self.changed("stage", view.cursor.step if view.cursor else None)
            self.working.display(frame, cell, self._zoom, refit=is_new_stage or is_new_neuron)
            self._display_rows(frame, node, indices)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_bar.setValue(self.scroll_bar.value() + self._wheel.down(event))

    def _fit_card(self, frame: Frame) -> None:
        is_lone_neuron = sum(frame.network.sizes[1:]) == 1
        is_tall = self.height() > UPRIGHT_SHAPE * self.width()
        is_upright = is_lone_neuron and is_tall and self.name in frame.project.look.panels
        if self.changed("card", self.size(), is_upright):
            self._zoom = self._zoom_from(UPRIGHT_WIDTH if is_upright else USUAL_WIDTH)
            self._list.setMaximumHeight(theme.px(UPRIGHT_LIST * self._zoom) if is_upright else UNLIMITED)

    def _zoom_from(self, usual_width: int) -> float:
        growth = min(self.width() / theme.px(usual_width), self.height() / theme.px(USUAL_HEIGHT))
        return min(max(1, growth - growth % ZOOM_STEP), LARGEST_ZOOM)

    def _switch_view(self, on_pictures: bool) -> None:
        if on_pictures and self.pictures is None:
            self.pictures = PictureView(self.session)
            self._views.addWidget(self.pictures)
            self.controls["sliders"].append(self.pictures.sliders)
            self.controls["working"].append(self.pictures.working)
        self._rows_view.setVisible(not on_pictures)
        if self.pictures:
            self.pictures.setVisible(on_pictures)

    def _display_pictures(self, frame: Frame, cell: Cell) -> None:
        assert self.pictures is not None
        self.pictures.display(frame, cell, self._limit, self._zoom_from(PICTURES_WIDTH))
        if is_filter(frame.network, cell.node):
            self.presets.display(frame, cell.node, self.pictures.channel)

    def _display_probe(self, frame: Frame) -> None:
        probe = frame.view.probe
        cells = frame.data.table.cell_texts(probe)
        self.probe.setFixedWidth(theme.px(PROBE_WIDTHS[min(len(probe), len(PROBE_WIDTHS)) - 1]))
        self.probe.show_value(", ".join(cells))

    def _fit_limit(self, params: Array, is_new_neuron: bool, smallest: float) -> None:
        """The sliders keep their scale until a parameter outgrows it, or all of them are far inside it."""
        largest = float(np.abs(params).max())
        needed = round_up(max(smallest, 1.02 * largest))
        still_suits = self._limit / 10 < needed <= self._limit
        if is_new_neuron or not still_suits:
            self._limit = needed

    def _display_rows(self, frame: Frame, node: Node, indices: Indices) -> None:
        view = frame.view
        param_count = len(indices)
        fitting_rows = max(1, self._list.height() // theme.px(LOWEST_ROW * self._zoom))
        row_count = min(param_count, fitting_rows)
        if self.changed("rows", row_count, param_count, self._list.size(), self._zoom):
            self._arrange(row_count, param_count)
        if self.changed("source", node, view.source) and node == view.selected and view.source is not None:
            self._scroll_to(view.source, row_count)
        for place, weight_row in enumerate(self.rows[:row_count], start=self.scroll_bar.value()):
            weight_row.display(frame, node, place, int(indices[place]), self._limit, self._zoom)

    def _scroll_to(self, source: int, row_count: int) -> None:
        """Scroll just far enough to show one weight's row."""
        first = self.scroll_bar.value()
        if source < first:
            self.scroll_bar.setValue(source)
        elif source >= first + row_count:
            self.scroll_bar.setValue(source - row_count + 1)

    def _arrange(self, row_count: int, param_count: int) -> None:
        self.scroll_bar.setRange(0, param_count - row_count)
        self.scroll_bar.setPageStep(row_count)
        self.scroll_bar.setVisible(param_count > row_count)
        while len(self.rows) < row_count:
            self.rows.append(WeightRow(self.session, self._list))
        height = min(self._list.height() // row_count, theme.px(TALLEST_ROW * self._zoom))
        top = (self._list.height() - row_count * height) // 2 if self._zoom > 1 else 0
        for index, weight_row in enumerate(self.rows):
            weight_row.setGeometry(0, top + index * height, self._list.width(), height)
            weight_row.setVisible(index < row_count)

    def _probe(self, text: str) -> None:
        message = self.frame.message
        if message and message.text == self._refusal:
            self.session.show_message(None)
        try:
            self.session.set_view(probe=tuple(self.frame.now.data.table.read_row(text)))
        except InputError as error:
            self._refusal = str(error)
            self.session.show_error(error)
        self.session.redraw()


class _RowsArea(QWidget):
    """The space in which the panel places its rows. It says when its size changes."""

    def __init__(self, resized: Callable[[], None]) -> None:
        super().__init__()
        self._resized = resized
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(theme.px(240), theme.px(TALLEST_ROW))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized()
