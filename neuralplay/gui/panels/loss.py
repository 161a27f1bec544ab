"""The loss of each split against the epoch."""

from functools import partial

from neuralplay.core.arrays import Array, Span
from neuralplay.experiment.edits.settings import unpin
from neuralplay.experiment.metrics import LOSS_COLUMNS
from neuralplay.experiment.scoring import has_long_epochs
from neuralplay.gui.plotting.axis import FINE_STEPS, round_up
from neuralplay.gui.plotting.log_scale import LARGEST, SMALLEST
from neuralplay.gui.plotting.score_plot import Score, ScorePlot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import check, tool
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.text.translation import _


class LossPanel(Panel):
    name = "loss_plot"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Loss"))
        self.log = check(
            _("Log"),
            _("A logarithmic scale shows progress that is too small to see otherwise."),
            lambda on: session.set_view(log_loss=on),
        )
        self.pin = tool(
            _("Pin this run"),
            _("Keep this run's curve and boundary in sight. Then change something, reset and train again."),
            session.pin,
            "pin",
            "quiet",
        )
        self.unpin = tool(_("Remove the pins"), _("Remove the pins"), partial(session.edit, unpin), "unpin", "quiet")
        self.controls = {"pin": [self.pin], "unpin": [self.unpin], "log": [self.log]}

        loss = Score(
            title=_("Loss against epoch"),
            axis_title=_("loss"),
            invitation=_("Training draws the loss here, against the epoch."),
            columns=LOSS_COLUMNS,
            factor=1,
            span=_loss_span,
            legend_offset=theme.px(25),  # under the buttons
        )
        self.plot = ScorePlot(session, loss)
        buttons = holding(row(self.unpin, self.pin, self.log, spacing=2))
        buttons.setObjectName("over_curves")
        column(self.plot, parent=self)
        column(row(None, buttons), None, margin=10, parent=self.plot)

    def idle_controls(self, frame: Frame) -> set[str]:
        idle = set()
        if not frame.project.pins:
            idle.add("unpin")
        is_untouched = frame.now.epoch == 0 and not frame.can_undo
        if is_untouched:
            idle.add("pin")
        return idle

    def display(self, frame: Frame) -> None:
        is_log = frame.view.log_loss
        if is_log is None:
            # Over long epochs, most of the loss goes in the first moments, and would hide the rest.
            is_log = has_long_epochs(frame.now)
        self.log.setChecked(is_log)
        self.plot.show_runs(frame, self.changed, is_log)

    def figure(self, frame: Frame) -> Figure:
        return Figure(self.plot.accessibleName(), [FigurePart.of(self.plot)])


def _loss_span(losses: Array) -> Span:
    """From 0 to a round number over the highest loss."""
    highest = min(losses.max(initial=0), LARGEST)
    if highest < SMALLEST:
        return 0, 1
    return 0, round_up(1.03 * highest, FINE_STEPS)
