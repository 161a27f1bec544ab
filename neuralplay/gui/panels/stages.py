"""Where the step-through is: which sample, and which of its stages."""

from PySide6.QtGui import QResizeEvent

from neuralplay.experiment.stepper import Stage
from neuralplay.gui.menus.actions import Actions
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.layout import row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import Readout
from neuralplay.text.translation import _

SPACING = 4


class StagesPanel(Panel):
    name = "stages"

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        colors = theme.colors
        self.sample = Readout(fitted=True)
        self._before = Readout(color=colors.muted, fitted=True)
        self._after = Readout(color=colors.muted, fitted=True)
        self.stage = Readout(color=colors.gradient, bold=True, size=12, fitted=True)
        self.copy = tool(
            _("Copy working"),
            _("Copy this sample's whole calculation as Markdown."),
            actions["copy_working"].trigger,
            style="link",
        )
        self._leave = tool(
            _("Leave"), _("Leave the step-through."), lambda: session.set_view(cursor=None), "close", "quiet"
        )
        stages = row(self._before, self.stage, self._after, spacing=0)
        row(self.sample, None, stages, None, self.copy, self._leave, spacing=SPACING, parent=self)

    def wanted(self, frame: Frame) -> bool:
        return frame.view.cursor is not None

    def display(self, frame: Frame) -> None:
        cursor = frame.view.cursor
        if cursor is None:
            return
        self._leave.setVisible("step" not in frame.hidden_controls)  # without Step, there would be no way back
        count = len(cursor.batch.rows)
        text = _("Batch of {count}") if cursor.updated else _("Sample {sample} of {count}")
        self.sample.setText(text.format(sample=cursor.sample + 1, count=count))

        stages = [*cursor.batch.stages, Stage("update", 0)]
        labels = [stage.label for stage in stages]
        if cursor.sample < count - 1:  # the update waits for the batch's last sample
            labels[-1] = _("Next sample")
        here = stages.index(cursor.stage)
        self.stage.setText(labels[here])
        self._name_neighbours(labels[:here], labels[here + 1 :])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _name_neighbours(self, before: list[str], after: list[str]) -> None:
        """As many whole names as there is room for. The farthest go first."""
        others = (self.sample, self.stage, self.copy, self._leave)
        room = self.width() - sum(widget.sizeHint().width() + SPACING for widget in others) - SPACING
        metrics = self._before.fontMetrics()
        for count in reversed(range(len(before) + len(after) + 1)):
            # Half on each side, unless one side has too few.
            count_before = min(len(before), max(count // 2, count - len(after)))
            count_after = count - count_before
            nearest_before = _abridged(before[::-1], count_before)
            nearest_after = _abridged(after, count_after)
            text_before = "".join(f"{label} › " for label in reversed(nearest_before))
            text_after = "".join(f" › {label}" for label in nearest_after)
            if metrics.horizontalAdvance(text_before + text_after) <= room:
                break
        self._before.setText(text_before)
        self._after.setText(text_after)


def _abridged(labels: list[str], count: int) -> list[str]:
    """The first few, and dots for any others."""
    return labels if count == len(labels) else [*labels[:count], "…"]
