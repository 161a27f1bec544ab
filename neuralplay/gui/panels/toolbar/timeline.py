"""The slider over a run's epochs, with a tick at each edit and a pointer at the best epoch."""

from math import ceil

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip

from neuralplay.analysis.differences import difference
from neuralplay.experiment.history import History
from neuralplay.experiment.replay import gaps
from neuralplay.experiment.scoring import format_epoch, has_long_epochs
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.plotting.score_plot import marked_best_epoch
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.slider import Slider
from neuralplay.gui.widgets.text import tip
from neuralplay.text.translation import _

LARGEST = 2**31 - 1  # that a slider can hold
NEAR = 5  # pixels, within which the mouse is on an edit's tick
MOST_EXPLAINED = 6  # edits in one tooltip
STEPS_IN_LONG_EPOCH = 1000


class Timeline(Slider):
    """Its values are epochs or, if those are long, thousandths of them."""

    def __init__(self, session: Session) -> None:
        explanation = _(
            "Drag back to any epoch. Training or editing from there starts a new future, and Undo brings the old one back."
        )
        super().__init__(explanation, 0, 0, lambda value, _gesture: session.rewind(value / self._steps))
        self.setAccessibleName(_("Timeline"))
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.edits: list[tuple[ExperimentState, ExperimentState]] = []  # the states before and after each
        self.gaps: list[tuple[float, float]] = []  # the epochs between which the run was not kept
        self.best_epoch: int | None = None
        self.progress: float | None = None  # of a long replay
        self._history: History | None = None
        self._steps = 1  # in an epoch

    def display(self, frame: Frame) -> None:
        history = frame.project.history
        if history is not self._history:
            self._history = history
            self.edits = history.edits()
            self.gaps = gaps(history)
            self.best_epoch = marked_best_epoch(frame.project)
            last = history.checkpoints[-1]
            self._steps = STEPS_IN_LONG_EPOCH if has_long_epochs(last) else 1
            self.setSingleStep(ceil(self._steps / 100))
            self.setPageStep(10 * self.singleStep())
            self.setRange(0, self._value_at(last))
            self.setEnabled(self.maximum() > 0)
            self.update()
        if frame.replay_progress != self.progress:
            self.progress = frame.replay_progress
            self.update()
        if not frame.is_navigating:  # or the handle would spring back until the replay is done
            self.show_value(self._value_at(frame.now))

    def x_of_epoch(self, epoch: float) -> float:
        return self.x_of(epoch * self._steps)

    def _value_at(self, state: ExperimentState) -> int:
        """Within a long epoch it is rounded up, so that the last value reaches the very end."""
        value = state.position.epoch * self._steps
        if self._steps > 1:
            value += ceil(self._steps * state.position.row / state.data.train_count)
        return min(value, LARGEST)

    def explain(self, x: float) -> str:
        """The tooltip at a pixel: about the gap, the best epoch or the edits there, if there are any."""
        for start, end in self.gaps:
            if self.x_of_epoch(start) < x < self.x_of_epoch(end) - NEAR:
                text = _("Between epochs {start:,} and {end:,}, the run was not kept, to stay within the memory.")
                return tip(text.format(start=int(start), end=int(end)))

        near = [(before, after) for before, after in self.edits if abs(self.x_of_epoch(after.epoch) - x) < NEAR]
        lines = []
        if self.best_epoch is not None and abs(self.x_of_epoch(self.best_epoch) - x) < NEAR:
            lines.append(_("Epoch {epoch:,}: the lowest validation loss").format(epoch=self.best_epoch))
        for before, after in near[:MOST_EXPLAINED]:
            text = _("Epoch {epoch}: {change}")
            lines.append(text.format(epoch=format_epoch(after), change=difference(after, before)))
        return tip(*lines) if lines else self.toolTip()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self.explain(event.x()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        ticks = {round(self.x_of_epoch(after.epoch)) for _before, after in self.edits}
        with QPainter(self) as painter:
            for x in ticks:
                painter.fillRect(QRectF(x - 1, self.height() / 2 - 9, 2, 18), QColor(theme.colors.negative))
        super().paintEvent(event)
        if self.best_epoch is not None:
            self._paint_pointer(self.x_of_epoch(self.best_epoch))

    def _paint_pointer(self, x: float) -> None:
        """It hangs from the top edge, where the handle does not hide it."""
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colors.validation))
            painter.drawPolygon([QPointF(x - 5, 0), QPointF(x + 5, 0), QPointF(x, self.height() / 2 - 2)])

    def paint_track(self, painter: QPainter) -> None:
        """A gap is a broken line. A long replay fills the track with blue."""
        super().paint_track(painter)
        y = self.height() / 2
        if self.progress is not None:
            length = self.progress * (self.x_of(self.maximum()) - self.x_of(0))
            painter.fillRect(QRectF(self.x_of(0), y - 3, length, 6), QColor(theme.colors.positive))
        for start, end in self.gaps:
            left = self.x_of_epoch(start) + 2
            right = max(self.x_of_epoch(end), self.x_of_epoch(start) + 8)  # so that even a short gap shows
            painter.fillRect(QRectF(left, y - 2, right - left, 4), QColor(theme.colors.card))
            painter.setPen(QPen(QColor(theme.colors.muted), 2, Qt.PenStyle.DotLine))
            painter.drawLine(QPointF(left, y), QPointF(right, y))
