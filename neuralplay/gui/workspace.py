"""Where each panel goes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QSplitter, QWidget

from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.lessons.highlights import Highlight
from neuralplay.gui.menus.actions import Actions
from neuralplay.gui.panels.activation import ActivationPanel
from neuralplay.gui.panels.banner import Banner
from neuralplay.gui.panels.data import DataPanel
from neuralplay.gui.panels.data_settings import DataSettingsPanel
from neuralplay.gui.panels.diagnosis import DiagnosisPanel
from neuralplay.gui.panels.diagram.editor import DiagramEditor
from neuralplay.gui.panels.errors import ErrorsPanel
from neuralplay.gui.panels.gallery import GalleryPanel
from neuralplay.gui.panels.gradients import GradientsPanel
from neuralplay.gui.panels.hidden import HiddenPanel
from neuralplay.gui.panels.landscape import LandscapePanel
from neuralplay.gui.panels.learning import LearningPanel
from neuralplay.gui.panels.lesson.panel import LessonPanel
from neuralplay.gui.panels.loss import LossPanel
from neuralplay.gui.panels.matrices import MatricesPanel
from neuralplay.gui.panels.neuron.panel import NeuronPanel
from neuralplay.gui.panels.output.panel import OutputPanel
from neuralplay.gui.panels.pad.panel import PadPanel
from neuralplay.gui.panels.scores import ScoresPanel
from neuralplay.gui.panels.stages import StagesPanel
from neuralplay.gui.panels.table import TablePanel, TruthTable
from neuralplay.gui.panels.toolbar.panel import Toolbar
from neuralplay.gui.panels.weights import WeightsPanel
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column
from neuralplay.gui.widgets.panel import Card, Panel, PanelStack
from neuralplay.text.translation import _

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
TOP, BOTTOM = 372, 273  # heights on a 1366×768 screen
LESSON_WIDTH = 310


class Workspace(QWidget):
    def __init__(self, session: Session, actions: Actions, controller: LessonController) -> None:
        super().__init__()
        self.setObjectName("workspace")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # somewhere for the focus to rest that is no control
        self._session = session
        self._actions = actions
        data = PanelStack(
            session, _("Data"), DataPanel(session, actions), DataSettingsPanel(session), TruthTable(session)
        )
        first = Card(LessonPanel(session, controller), data)
        self._learning = PanelStack(session, _("Learning"), LearningPanel(session))
        views = DiagramEditor(session), MatricesPanel(session), GalleryPanel(session)
        curves = ActivationPanel(session), GradientsPanel(session)
        # Large text on a small screen leaves no room for them beside the neuron.
        self._is_tight = theme.scale > 1 and self.screen().availableSize().width() < theme.px(1170)
        network = Card(*views, *curves * self._is_tight, above=[StagesPanel(session, actions)], below=[Banner(session)])
        output = Card(OutputPanel(session), PadPanel(session), HiddenPanel(session), ErrorsPanel(session))
        plots = LossPanel(session), TablePanel(session), WeightsPanel(session), LandscapePanel(session)
        progress = Card(*plots, above=[ScoresPanel(session)], below=[DiagnosisPanel(session)])

        self._defaults: dict[QSplitter, list[int]] = {}
        self._left = self._split(DOWN, (first, TOP), (Card(self._learning), BOTTOM))
        details: QWidget = Card(NeuronPanel(session))
        if not self._is_tight:
            details = self._split(ACROSS, (details, 505), (Card(*curves), 280))
        middle = self._split(DOWN, (network, TOP), (details, BOTTOM))
        right = self._split(DOWN, (output, TOP), (progress, BOTTOM))
        self._columns = self._split(ACROSS, (self._left, 236), (middle, 786), (right, 312))
        column(Toolbar(session, actions), column(self._columns, margin=8), spacing=0, parent=self).setStretch(1, 1)

        self.panels, self._cards, self.highlight = self.findChildren(Panel), self.findChildren(Card), Highlight(self)
        self.sizes = list(self._defaults.values())  # the proportions of free play
        self._laid_out: object = None
        self._learning_height = 0
        self._busy, self._slow = QProgressBar(self, maximum=0, textVisible=False), set[object]()
        self._busy.hide()
        session.drawn.connect(self.display)

    def set_sizes(self, sizes: list[list[int]]) -> None:
        """Sizes that do not fit give the defaults."""
        fits = [*map(len, sizes)] == [*map(len, self._defaults.values())] and all(map(all, sizes))
        self.sizes, self._laid_out = sizes if fits else list(self._defaults.values()), None
        self._session.redraw()

    def display(self, frame: Frame) -> None:
        self._actions.refresh(frame)
        in_lesson = frame.project.work is not None
        for card in self._cards:
            card.arrange(frame)
        if self._laid_out != (wanted := (in_lesson, self.size())):
            self._laid_out = wanted
            self._lay_out(in_lesson)
        for name in frame.revealed:
            for card in self._cards:
                card.reveal(name)
        for panel in self.panels:
            panel.present(frame)
        if in_lesson and self._learning_height != (height := self._learning.content_height + theme.px(44)):
            self._learning_height = height
            self._left.setSizes([max(self._left.height() - height, height), height])
        target = frame.lesson.pointed_at
        self.highlight.point_at([widget for panel in self.panels if target for widget in panel.find_control(target)])

    def show_work(self, slow: bool) -> None:
        """A thin moving bar under the toolbar, while any worker is slow."""
        (self._slow.add if slow else self._slow.discard)(self.sender())
        if self._slow:
            self._busy.setGeometry(8, self._columns.y() - 7, self.width() - 16, 5)
        self._busy.setVisible(bool(self._slow))

    def _lay_out(self, in_lesson: bool) -> None:
        for splitter, sizes in zip(self._defaults, self.sizes, strict=True):
            splitter.setSizes(sizes)
        left, middle, right = self._columns.sizes()
        if in_lesson or self.sizes[-1] == self._defaults[self._columns]:
            # The left column holds text and controls, so it follows the text size more than the window's.
            wanted = round(
                theme.px(LESSON_WIDTH if in_lesson else self.sizes[-1][0]) * max(1, self.width() / theme.px(1600))
            )
            plots = max(right, theme.px(295))
            self._columns.setSizes([wanted, left + middle + right - wanted - plots, plots])
        self._learning_height = 0

    def _note_sizes(self) -> None:
        if self._session.project.work is None:
            self.sizes = [splitter.sizes() for splitter in self._defaults]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._session.redraw()

    def _split(self, orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
        """Widgets side by side, each with its size on a 1366×768 screen."""
        splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=8)
        for widget, _size in parts:
            splitter.addWidget(widget)
        self._defaults[splitter] = [size for _widget, size in parts]
        splitter.setSizes(self._defaults[splitter])
        splitter.splitterMoved.connect(self._note_sizes)
        return splitter
