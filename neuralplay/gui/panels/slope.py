"""The Slope view."""

from neuralplay.gui.session.session import Session
from neuralplay.gui.widgets.panel import Panel
from neuralplay.text.translation import _


class SlopePanel(Panel):
    name = "slope"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Slope"))
