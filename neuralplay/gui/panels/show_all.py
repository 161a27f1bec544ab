"""The way out of a link's or a lesson's reduced window."""

from neuralplay.gui.actions import Actions
from neuralplay.gui.frame import Frame
from neuralplay.gui.panel import Panel
from neuralplay.gui.session import Session
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.layout import row
from neuralplay.text import _


class ShowAll(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self.button = tool(
            _("Show all controls"),
            _("Some controls are put away, to keep this experiment simple."),
            actions["show_all"].trigger,
            style="link",
        )
        row(self.button, None, parent=self)

    def wanted(self, frame: Frame) -> bool:
        return bool(frame.hidden)
