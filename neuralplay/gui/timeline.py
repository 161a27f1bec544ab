"""The slider over a run's epochs, with a mark at each edit."""

from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip

from neuralplay.analysis.differences import difference
from neuralplay.gui import theme
from neuralplay.gui.frame import Frame
from neuralplay.gui.session import Session
from neuralplay.gui.widgets.slider import Slider
from neuralplay.gui.widgets.text import tip
from neuralplay.history import History
from neuralplay.moment import Moment
from neuralplay.text import _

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
        self.marks: list[tuple[Moment, Moment]] = []
        self._history: History | None = None

    def display(self, frame: Frame) -> None:
        if (history := frame.project.history) is not self._history:
            self._history, self.marks = history, history.edits()
            first, last = (min(history.checkpoints[end].position.epoch, LARGEST) for end in (0, -1))
            self.setRange(first, last)
            self.setEnabled(last > first)
            self.update()
        self.show_value(min(frame.now.position.epoch, LARGEST))

    def explain(self, x: float) -> str:
        near = [(before, after) for before, after in self.marks if abs(self.x_of(after.epoch) - x) < 5]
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
            for x in {round(self.x_of(after.epoch)) for _before, after in self.marks}:
                painter.fillRect(QRectF(x - 1, self.height() / 2 - 9, 2, 18), QColor(theme.colors.negative))
        super().paintEvent(event)
