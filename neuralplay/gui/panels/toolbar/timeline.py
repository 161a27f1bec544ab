"""The slider over a run's epochs, with a mark at each edit."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip

from neuralplay.analysis.differences import difference
from neuralplay.experiment.history import History
from neuralplay.experiment.replay import gaps
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.slider import Slider
from neuralplay.gui.widgets.text import tip
from neuralplay.text.translation import _

LARGEST = 2**31 - 1  # that a slider can hold


class Timeline(Slider):
    def __init__(self, session: Session) -> None:
        explanation = _(
            "Drag back to any epoch. Training or editing from there starts a new future, and Undo brings the old one back."
        )
        super().__init__(explanation, 0, 0, lambda epoch, _gesture: session.rewind(epoch))
        self.setAccessibleName(_("Timeline"))
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.edits: list[tuple[ExperimentState, ExperimentState]] = []
        self.gaps: list[tuple[float, float]] = []
        self._history: History | None = None

    def display(self, frame: Frame) -> None:
        if (history := frame.project.history) is not self._history:
            self._history, self.edits = history, history.edits()
            self.gaps = gaps(history)
            self.setRange(0, min(history.end.epoch, LARGEST))
            self.setEnabled(history.end.epoch > 0)
            self.update()
        self.show_value(min(frame.now.position.epoch, LARGEST))

    def explain(self, x: float) -> str:
        for start, end in self.gaps:
            if self.x_of(start) < x < self.x_of(end) - 5:
                text = _("Between epochs {start:,} and {end:,}, the run was not kept, to stay within the memory.")
                return tip(text.format(start=int(start), end=int(end)))
        near = [(before, after) for before, after in self.edits if abs(self.x_of(after.epoch) - x) < 5]
        lines = (
            _("Epoch {epoch:,}: {change}").format(epoch=after.position.epoch, change=difference(after, before))
            for before, after in near[:6]
        )
        return "".join(map(tip, lines)).replace("</qt><qt>", "<br>") or self.toolTip()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self.explain(event.x()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for x in {round(self.x_of(after.epoch)) for _before, after in self.edits}:
                painter.fillRect(QRectF(x - 1, self.height() / 2 - 9, 2, 18), QColor(theme.colors.negative))
        super().paintEvent(event)

    def paint_track(self, painter: QPainter) -> None:
        """A gap is a broken line."""
        super().paint_track(painter)
        y = self.height() / 2
        for start, end in self.gaps:
            left, right = self.x_of(start) + 2, max(self.x_of(end), self.x_of(start) + 8)
            painter.fillRect(QRectF(left, y - 2, right - left, 4), QColor(theme.colors.card))
            painter.setPen(QPen(QColor(theme.colors.muted), 2, Qt.PenStyle.DotLine))
            painter.drawLine(QPointF(left, y), QPointF(right, y))
