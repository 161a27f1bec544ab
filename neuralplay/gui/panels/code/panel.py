"""The network as a short NumPy program with its live weights, and a button that copies it."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from neuralplay.analysis.preflight import Advice, preflight
from neuralplay.formats.exports.listing import Abridged, Line, can_copy, is_gate, listing, runnable
from neuralplay.formats.exports.listing.circuit import circuit_listing, is_circuit, runnable_circuit
from neuralplay.gui.panels.code.viewer import CodeViewer
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import label
from neuralplay.text.translation import _

PAUSE = 100  # milliseconds between rewrites in training. Nobody reads digits faster.


class CodePanel(Panel):
    name = "code"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Code"))

    def build(self) -> None:
        self.viewer = CodeViewer()
        self.viewer.setAccessibleName(_("The network as NumPy code"))
        self.viewer.verticalScrollBar().valueChanged.connect(self.session.redraw)
        self.note = label(muted=True, wraps=True)
        self.copy = tool(_("Copy"), _("Copy the code with every number in full, to run on its own."), self._copy)
        footer = row(self.note, self.copy)
        footer.setStretch(0, 1)
        column(self.viewer, footer, spacing=4, parent=self)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE)
        self._pause.timeout.connect(self.session.redraw)

    def display(self, frame: Frame) -> None:
        view = frame.view
        secrets = frame.lesson.secrets
        work = frame.project.work
        step = (work.lesson, work.step) if work else None
        if self.changed("step", step):
            self.viewer.scroll_to_top()
        if frame.playing and self._pause.isActive():
            return
        is_racing = frame.playing and view.cursor is None
        in_sight = self.viewer.visible_lines() if is_racing else None
        subject = (frame.now, view.probe, view.cursor, view.decimals, view.paragraph, secrets, frame.hidden_controls)
        if not self.changed("listing", subject, step, in_sight):
            return
        if frame.playing:
            self._pause.start()
        trains = _trains(frame)
        numbers = Abridged(view.decimals, frame.conceal)
        if _is_by_neuron(frame):
            lines = circuit_listing(frame.now, view.probe, numbers)
        else:
            lines = listing(frame.now, view.probe, trains, numbers, view.cursor)
        self.viewer.write([line.text for line in lines], only_visible=is_racing)
        self.viewer.light(_lines_at_work(lines, frame))
        self.copy.setEnabled(not secrets)  # the copy would print them
        self.note.setText(_note(frame, trains))

    def _copy(self) -> None:
        frame = self.frame
        if _is_by_neuron(frame):
            write = partial(runnable_circuit, frame.now, frame.view.probe)
        else:
            trains = _trains(frame) and can_copy(frame.now, trains=True)
            write = partial(runnable, frame.now, frame.view.probe, trains)
        self.session.query(self, write, self._to_clipboard)

    def _to_clipboard(self, code: str) -> None:
        QApplication.clipboard().setText(code)
        self.session.show_message(Advice(_("The code is on the clipboard. It needs only NumPy.")))


def _note(frame: Frame, trains: bool) -> str:
    """What the copy will hold."""
    if frame.lesson.secrets:
        return _("You can copy the code once you have worked out this step's numbers.")
    if can_copy(frame.now, trains):
        return _("Numbers are rounded here, and … stands for more. The copy is whole and exact.")
    if can_copy(frame.now, trains=False):
        return _("Training has too many numbers to copy, so the copy is the forward pass alone.")
    return _("This network is too large to copy. Export it as NumPy instead.")


def _is_by_neuron(frame: Frame) -> bool:
    """Whether each gate has a line of its own, as it does while a lesson hides matrices."""
    return "matrices" in frame.hidden_controls and is_circuit(frame.network) and not _trains(frame)


def _trains(frame: Frame) -> bool:
    """Whether the listing has a training loop: only where the window can train, and for a gate once it has."""
    if frame.view.cursor:
        return True
    hidden = frame.hidden_controls
    is_set_by_hand = is_gate(frame.network) and frame.now.epoch == 0
    if is_set_by_hand or {"play", "step"} <= hidden or "targets" in hidden:
        return False
    advice = preflight(frame.project)
    return not (advice and advice.blocks)


def _lines_at_work(lines: list[Line], frame: Frame) -> range:
    """The numbers of the lines of the step-through's stage, or else of those that a lesson is about."""
    if frame.view.cursor is None:
        return _paragraph([line.text.strip() for line in lines], frame.view.paragraph)
    stage = frame.view.cursor.stage
    numbers = [number for number, line in enumerate(lines) if line.stage == stage]
    return range(numbers[0], numbers[-1] + 1)


def _paragraph(texts: list[str], beginning: str) -> range:
    """From the first line that begins so, up to the next empty one."""
    starts = [number for number, text in enumerate(texts) if text.startswith(beginning)]
    if not beginning or not starts:
        return range(0)
    end = [*texts, ""].index("", starts[0])
    return range(starts[0], end)
