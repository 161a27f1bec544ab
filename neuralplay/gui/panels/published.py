"""Two lines over the loss plot: a book's accuracy for this experiment, and the user's own."""

from neuralplay.analysis.published import beside_published, published_figure
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import Readout, tip
from neuralplay.text.translation import _


class PublishedPanel(Panel):
    def wanted(self, frame: Frame) -> bool:
        return published_figure(frame.project) is not None

    def build(self) -> None:
        self.setToolTip(
            tip(_("Accuracy on the test pictures. The book's is of one run, so yours will differ a little."))
        )
        self.theirs = Readout(color=theme.colors.muted, size=11)
        self.own = Readout(color=theme.colors.test, size=11)
        column(self.theirs, self.own, spacing=0, parent=self)

    def display(self, frame: Frame) -> None:
        now = frame.now
        last_edit = frame.project.history.last_edit(now)
        scored_rows = len(frame.project.history.curve)  # an epoch's row may come some frames after it
        edited_state = now if now.edited else None
        settings = frame.project.example, now.data, now.learning, now.network.layers
        if self.changed("figures", settings, now.position.epoch, scored_rows, last_edit, edited_state):
            theirs, own = beside_published(frame.project)
            self.theirs.setText(theirs)
            self.own.setText(own)
