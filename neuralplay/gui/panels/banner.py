"""One message at a time, with the change that would help."""

from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.widgets.buttons import push, tool
from neuralplay.gui.widgets.layout import row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label
from neuralplay.text.translation import _


class Banner(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.message = label(wraps=True)
        self.fix = push("", _("Make this change. Undo takes it back."), self._apply_fix)
        close = tool(_("Dismiss"), _("Hide this message."), lambda: session.show_message(None), "close", "quiet")
        layout = row(self.message, self.fix, close, parent=self)
        layout.setContentsMargins(10, 4, 4, 4)
        layout.setStretch(0, 1)

    def wanted(self, frame: Frame) -> bool:
        return frame.message is not None

    def display(self, frame: Frame) -> None:
        advice = frame.message
        if advice and self.changed("advice", advice):
            self.message.setText(advice.text)
            self.fix.setText(advice.fix_label)
            self.fix.setVisible(advice.fix is not None)
            self.setProperty("warning", advice.blocks or advice.fix is not None)
            self.style().polish(self)  # so that the style sheet sees the property

    def _apply_fix(self) -> None:
        advice = self.frame.message
        if advice and advice.fix:
            self.session.edit(advice.fix)
