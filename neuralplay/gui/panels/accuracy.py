"""The Accuracy view."""

from neuralplay.gui.session.session import Session
from neuralplay.gui.widgets.panel import Panel
from neuralplay.text.translation import _


class AccuracyPanel(Panel):
    name = "accuracy"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Accuracy"))
