"""One message at a time, with the change that would help."""

from functools import partial

from neuralplay.analysis.preflight import Advice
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
        dismiss = partial(session.show_message, None)
        self._dismiss = tool(_("Dismiss"), _("Hide this message."), dismiss, "close", "quiet")
        layout = row(self.message, self.fix, self._dismiss, parent=self)
        layout.setContentsMargins(10, 4, 4, 4)
        layout.setStretch(0, 1)

    def wanted(self, frame: Frame) -> bool:
        return frame.message is not None or _progress(frame) is not None

    def display(self, frame: Frame) -> None:
        progress = _progress(frame)
        advice = progress or frame.message
        if advice and self.changed("advice", advice):
            self.message.setText(advice.text)
            self.fix.setText(advice.fix_label)
            self.fix.setVisible(advice.fix is not None)
            self._dismiss.setVisible(progress is None)
            self.setProperty("warning", advice.blocks or advice.fix is not None)
            self.style().polish(self)  # so that the style sheet sees the property

    def _apply_fix(self) -> None:
        advice = self.frame.message
        if advice and advice.fix:
            self.session.edit(advice.fix)


def _progress(frame: Frame) -> Advice | None:
    """A step, or its Show me, may train for some seconds. In a lesson, the toolbar that would say so is often hidden."""
    if frame.project.work is None or frame.replay_progress is None:
        return None
    return Advice(_("Training the network for you: {share:.0%}").format(share=frame.replay_progress))
