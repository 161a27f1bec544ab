"""The loss and the accuracy of the present weights, as numbers."""

from math import isnan

from PySide6.QtWidgets import QGridLayout

from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import Readout, label, tip
from neuralplay.text.numbers import format_brief, format_fixed, format_percent
from neuralplay.text.translation import _


class ScoresPanel(Panel):
    name = "scores"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setToolTip(
            tip(_("Training rows teach the network. Test rows are held out, to show how it does on new data."))
        )
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        self.losses, self.accuracies, self._rows, self._accuracy_labels = [], [], [], []
        for index, (name, color) in enumerate([(_("train"), theme.colors.ink), (_("test"), theme.colors.muted)]):
            self.losses.append(Readout(color=color, bold=True, size=12))
            self.accuracies.append(Readout(color=color, bold=True, size=12))
            self._accuracy_labels.append(label(_("accuracy"), muted=True))
            cells = [
                Readout(f"— {name}", color, fitted=True),
                label(_("loss"), muted=True),
                self.losses[-1],
                self._accuracy_labels[-1],
                self.accuracies[-1],
            ]
            self._rows.append(cells)
            for place, cell in enumerate(cells):
                grid.addWidget(cell, index, place)
        grid.setColumnStretch(2, 3)
        grid.setColumnStretch(4, 2)

    def display(self, frame: Frame) -> None:
        for index, (loss, accuracy) in enumerate(zip(frame.scores[:2], frame.scores[2:], strict=True)):
            self.losses[index].setText(
                format_brief(loss, 2) if 0 < loss < 0.001 else format_fixed(loss, 4 if loss < 10 else 1)
            )
            self.accuracies[index].setText("–" if isnan(accuracy) else format_percent(accuracy))
        if self.changed("data", frame.data):
            for cells, part in zip(self._rows, frame.data.splits, strict=True):
                for place, cell in enumerate(cells):
                    cell.setVisible(len(part.rows) > 0 and (place < 3 or not frame.data.table.is_regression))
