"""Where the step-through is: which sample, and which of its stages."""

from neuralplay.experiment.stepper import Stage
from neuralplay.gui.menus.actions import Actions
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.layout import row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import RIGHT, Readout
from neuralplay.text.translation import _

MOST_NEIGHBOURS = 3  # stages that are named on each side of the present one


class StagesPanel(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        colors = theme.colors
        self.sample = Readout(fitted=True)
        self._before = Readout(color=colors.muted, align=RIGHT)
        self._after = Readout(color=colors.muted)
        self.stage = Readout(color=colors.gradient, bold=True, size=12, fitted=True)
        self.copy = tool(
            _("Copy working"),
            _("Copy this sample's whole calculation as Markdown."),
            actions["copy_working"].trigger,
            style="link",
        )
        leave = tool(_("Leave"), _("Leave the step-through."), lambda: session.set_view(cursor=None), "close", "quiet")
        row(self.sample, self._before, self.stage, self._after, self.copy, leave, spacing=4, parent=self)

    def wanted(self, frame: Frame) -> bool:
        return frame.view.cursor is not None

    def display(self, frame: Frame) -> None:
        cursor = frame.view.cursor
        if cursor is None:
            return
        count = len(cursor.batch.rows)
        text = _("Batch of {count}") if cursor.updated else _("Sample {sample} of {count}")
        self.sample.setText(text.format(sample=cursor.sample + 1, count=count))

        stages = [*cursor.batch.stages, Stage("update", 0)]
        labels = [stage.label for stage in stages]
        if cursor.sample < count - 1:  # the update waits for the batch's last sample
            labels[-1] = _("Next sample")
        here = stages.index(cursor.stage)
        before = labels[:here]
        if len(before) > MOST_NEIGHBOURS:
            before = ["…", *before[-MOST_NEIGHBOURS:]]
        after = labels[here + 1 :]
        if len(after) > MOST_NEIGHBOURS:
            after = [*after[:MOST_NEIGHBOURS], "…"]

        self._before.setText("".join(f"{label} › " for label in before))
        self.stage.setText(labels[here])
        self._after.setText("".join(f" › {label}" for label in after))
