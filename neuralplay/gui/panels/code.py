"""The Code view."""

from neuralplay.gui.session.session import Session
from neuralplay.gui.widgets.panel import Panel
from neuralplay.text.translation import _


class CodePanel(Panel):
    name = "code"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Code"))
