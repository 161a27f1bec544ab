"""The selected neuron: a slider for each weight, and its sum written out."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar, QSizePolicy, QWidget

from neuralplay.analysis.working import Writer
from neuralplay.errors import InputError
from neuralplay.gui.panels.neuron.weight_row import WeightRow
from neuralplay.gui.plotting.axis import round_up
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import check
from neuralplay.gui.widgets.fields import Field
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import Working, html_style, label
from neuralplay.text.translation import _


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
        row(
            None,
            self.threshold,
            probe := holding(row(label("  " + _("at x ="), muted=True), self.probe)),
            parent=self.header,
        )

        self.rows: list[WeightRow] = []
        self._list = _Area(session.redraw)
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.valueChanged.connect(session.redraw)
        self.working = Working()
        self.working.setAccessibleName(_("The neuron's arithmetic"))
        column(row(self._list, self.scroll_bar, spacing=2), self.working, spacing=4, parent=self).setStretch(0, 1)
        self._reach = 2.0
        self.controls = {
            "threshold": [self.threshold],
            "probe": [probe],
            "sliders": [self._list],
            "working": [self.working],
        }

    def idle_controls(self, frame: Frame) -> set[str]:
        return {"probe"} if frame.data.table.heading.picture else set()

    def display(self, frame: Frame) -> None:
        view, node = frame.view, frame.view.selected
        weights = frame.matrices[node.layer][node.neuron]
        moved = self.changed("neuron", node, len(weights), view.decimals, view.threshold, frame.data)
        self.heading.setText(frame.now.title(node))
        self.threshold.setChecked(view.threshold)
        if self.changed("probe", view.probe, frame.data, frame.refusals):
            self.probe.setFixedWidth(theme.px(112 if len(view.probe) < 4 else 180))
            self.probe.show_value(", ".join(frame.data.table.cell_text(*each) for each in enumerate(view.probe)))
        cursor = view.cursor
        writer = Writer(
            cursor.batch.before if cursor else frame.now,
            frame.probed,
            frame.column,
            html_style(),
            view.decimals,
            view.threshold,
            frame.conceal,
        )
        lines = writer.at(cursor, node) if cursor else writer.forward(node) + writer.boundary(node)
        self.working.write(lines, refit=self.changed("stage", cursor and cursor.step) or moved)

        count = min(len(weights), max(1, self._list.height() // theme.px(22)))
        if self.changed("rows", count, len(weights), self._list.size()):
            self._arrange(count, len(weights))
        if self.changed("source", node, view.source) and view.source is not None:
            self.scroll_bar.setValue(min(max(self.scroll_bar.value(), view.source - count + 1), view.source))
        needed = round_up(max(2.0, 1.02 * float(np.abs(weights).max())))
        if frame.held is None and (moved or not self._reach / 10 < needed <= self._reach):
            self._reach = needed
        for source, weight_row in enumerate(self.rows[:count], start=self.scroll_bar.value()):
            weight_row.display(frame, source, self._reach)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_bar.setValue(self.scroll_bar.value() - int(np.sign(event.angleDelta().y())))

    def _arrange(self, count: int, weights: int) -> None:
        self.scroll_bar.setRange(0, weights - count)
        self.scroll_bar.setPageStep(count)
        self.scroll_bar.setVisible(weights > count)
        self.rows += [WeightRow(self.session, self._list) for _new in range(count - len(self.rows))]
        height = min(self._list.height() // count, theme.px(44))
        for index, weight_row in enumerate(self.rows):
            weight_row.setGeometry(0, index * height, self._list.width(), height)
            weight_row.setVisible(index < count)

    def _probe(self, text: str) -> None:
        try:
            self.session.set_view(probe=tuple(self.frame.now.data.table.read_row(text)))
        except InputError as error:
            self.session.show_error(error)
        self.session.redraw()


class _Area(QWidget):
    def __init__(self, resized: Callable[[], None]) -> None:
        super().__init__()
        self._resized = resized
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(theme.px(240), theme.px(44))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized()
