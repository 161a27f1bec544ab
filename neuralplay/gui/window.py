"""The main window: where each panel goes."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from neuralplay.gui import theme
from neuralplay.gui.actions import Actions
from neuralplay.gui.diagram.editor import DiagramEditor
from neuralplay.gui.files import Files
from neuralplay.gui.frame import Frame
from neuralplay.gui.opening import Opener
from neuralplay.gui.panel import Card, Panel
from neuralplay.gui.panels.activation import ActivationPanel
from neuralplay.gui.panels.banner import Banner
from neuralplay.gui.panels.data import DataPanel
from neuralplay.gui.panels.data_settings import DataSettingsPanel
from neuralplay.gui.panels.errors import ErrorsPanel
from neuralplay.gui.panels.gallery import GalleryPanel
from neuralplay.gui.panels.hidden import HiddenPanel
from neuralplay.gui.panels.landscape import LandscapePanel
from neuralplay.gui.panels.learning import LearningPanel
from neuralplay.gui.panels.loss import LossPanel
from neuralplay.gui.panels.matrices import MatricesPanel
from neuralplay.gui.panels.neuron import NeuronPanel
from neuralplay.gui.panels.output import OutputPanel
from neuralplay.gui.panels.pad import PadPanel
from neuralplay.gui.panels.scores import ScoresPanel
from neuralplay.gui.panels.show_all import ShowAll
from neuralplay.gui.panels.stages import StagesPanel
from neuralplay.gui.panels.table import TablePanel, TruthTable
from neuralplay.gui.panels.toolbar import Toolbar
from neuralplay.gui.panels.weights import WeightsPanel
from neuralplay.gui.session import Session
from neuralplay.gui.widgets.layout import column
from neuralplay.project import Project
from neuralplay.setups import Setup

ROOMY = QSize(1600, 900)
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Window(QMainWindow):
    def __init__(self, project: Project | None = None, path: Path | None = None) -> None:
        """Without a project, it comes back as it was last time."""
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session = Session(project or Setup().project(), self)
        self.files = Files(self, session, path, restore=project is None)
        self.opener = Opener(self, session, self.files)
        self.commands = Actions(self, session, self.files, self.opener)

        data = Card(
            DataPanel(session, self.commands), below=[DataSettingsPanel(session), TruthTable(session)], scrolls=True
        )
        learning = Card(LearningPanel(session), below=[ShowAll(session, self.commands)], scrolls=True)
        network = Card(
            DiagramEditor(session),
            MatricesPanel(session),
            GalleryPanel(session),
            above=[StagesPanel(session, self.commands)],
            below=[Banner(session)],
        )
        details = _split(ACROSS, (Card(NeuronPanel(session)), 505), (Card(ActivationPanel(session)), 280))
        progress = Card(
            LossPanel(session),
            TablePanel(session),
            WeightsPanel(session),
            LandscapePanel(session),
            above=[ScoresPanel(session)],
        )
        columns = _split(
            ACROSS,
            (_split(DOWN, (data, 372), (learning, 273)), 236),
            (_split(DOWN, (network, 372), (details, 273)), 786),
            (
                _split(
                    DOWN,
                    (Card(OutputPanel(session), PadPanel(session), HiddenPanel(session), ErrorsPanel(session)), 372),
                    (progress, 273),
                ),
                312,
            ),
        )
        columns.setStretchFactor(0, 0)
        desk = QWidget()
        desk.setObjectName("desk")
        column(Toolbar(session, self.commands), column(columns, margin=8), spacing=0, parent=desk).setStretch(1, 1)
        self.setCentralWidget(desk)
        self._panels, self._cards = self.findChildren(Panel), self.findChildren(Card)
        for card in self._cards:
            session.revealed.connect(card.reveal)
        session.drawn.connect(self._display)
        room = self.screen().availableSize()
        self.resize(room.boundedTo(ROOMY))
        if room.boundedTo(ROOMY) != ROOMY:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        desk.setFocus()

    def _display(self, frame: Frame) -> None:
        self.commands.refresh()
        for card in self._cards:
            card.arrange(frame)
        for panel in self._panels:
            panel.present(frame)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.pause()
        event.setAccepted(self.files.close())
        if event.isAccepted():
            self.session.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.take(event.mimeData())
        event.acceptProposedAction()


def _split(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Widgets side by side, each with its size on a 1366×768 screen."""
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=8)
    for index, (widget, _size) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, 1)
    splitter.setSizes([theme.px(size) for _widget, size in parts])
    return splitter
