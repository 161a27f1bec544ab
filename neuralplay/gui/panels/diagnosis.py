"""A line under the loss plot that says why the network is not learning, with a link to each remedy."""

from functools import partial
from html import escape

from PySide6.QtCore import Qt

from neuralplay.analysis.diagnosis import Diagnosis, diagnose
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label, tip
from neuralplay.text.translation import _


class DiagnosisPanel(Panel):
    name = "diagnosis"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.advice: Diagnosis | None = None
        self.line = label(wraps=True)
        self.line.setFont(theme.font(11))
        self.line.setTextFormat(Qt.TextFormat.RichText)
        self.line.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.line.setToolTip(tip(_("The neurons in question are ringed in the diagram. Undo takes the fix back.")))
        self.line.linkActivated.connect(self._apply_fix)
        self.line.hide()
        column(self.line, parent=self)

    def display(self, frame: Frame) -> None:
        last_edit = frame.project.history.last_edit(frame.now)
        if self.changed("run", last_edit, frame.network.layers, frame.data, frame.now.learning):
            self._show(None)  # the advice was about the experiment as it was before
        is_dragging = frame.held is not None  # each answer would cost a frame, which the next move would wait for
        if not is_dragging and self.changed("now", frame.now):
            self.session.query(self, partial(diagnose, frame.project, frame.scores), self._show)

    def _show(self, advice: Diagnosis | None) -> None:
        self.advice = advice
        self.line.setVisible(advice is not None)
        if advice:
            links = [_link(index, remedy.label) for index, remedy in enumerate(advice.remedies)]
            self.line.setText(f"{escape(advice.text)} {'&nbsp;· '.join(links)}")
        self.session.set_view(flagged=advice.neurons if advice else ())

    def _apply_fix(self, index: str) -> None:
        if self.advice:
            self.session.restart(self.advice.remedies[int(index)].fix)


def _link(index: int, text: str) -> str:
    unbroken = escape(text).replace(" ", "&nbsp;")
    return f'<a href="{index}">{unbroken}</a>'
