"""Where each panel goes."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QSplitter, QWidget

from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.lessons.highlights import Highlight
from neuralplay.gui.menus.actions import Actions
from neuralplay.gui.panels.accuracy import AccuracyPanel
from neuralplay.gui.panels.activation import ActivationPanel
from neuralplay.gui.panels.banner import Banner
from neuralplay.gui.panels.chain import ChainPanel
from neuralplay.gui.panels.code import CodePanel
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
from neuralplay.gui.panels.slope import SlopePanel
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

ACROSS = Qt.Orientation.Horizontal
DOWN = Qt.Orientation.Vertical
TOP_HEIGHT = 372  # of the upper cards, on a 1366×768 screen
BOTTOM_HEIGHT = 273
LESSON_WIDTH = 310  # of the left column, in a lesson
LEAST_PLOTS_WIDTH = 295  # of the right column
NARROW_SCREEN = 1170
WIDE_WINDOW = 1600  # past this, the left column grows with the window
CARD_TRIM = 44  # the height of a card's heading and margins


class Workspace(QWidget):
    """The toolbar, over three columns of cards. It hands each frame to every panel."""

    def __init__(self, session: Session, actions: Actions, controller: LessonController) -> None:
        super().__init__()
        self.setObjectName("workspace")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # somewhere for the focus to rest that is no control
        self._session = session
        self._actions = actions
        self._default_sizes: dict[QSplitter, list[int]] = {}  # in the order of making, so the columns' come last

        self._learning = PanelStack(session, _("Learning"), LearningPanel(session))
        self._left = self._left_column(controller)
        middle = self._middle_column()
        right = self._right_column()
        self._columns = self._split(ACROSS, (self._left, 236), (middle, 786), (right, 312))
        layout = column(Toolbar(session, actions), column(self._columns, margin=8), spacing=0, parent=self)
        layout.setStretch(1, 1)

        self.panels = self.findChildren(Panel)
        self._cards = self.findChildren(Card)
        self.highlight = Highlight(self)
        self.sizes = list(self._default_sizes.values())  # of each splitter's parts, in free play
        self._laid_out_for: tuple[bool, QSize] | None = None  # whether in a lesson, and at what size
        self._learning_height = 0
        self._slow_workers: set[object] = set()
        self._busy_bar = QProgressBar(self, maximum=0, textVisible=False)
        self._busy_bar.hide()
        session.drawn.connect(self.display)

    def set_sizes(self, sizes: list[list[int]]) -> None:
        """Sizes that do not fit the splitters give the defaults."""
        defaults = list(self._default_sizes.values())
        has_same_shape = [len(parts) for parts in sizes] == [len(parts) for parts in defaults]
        has_empty_part = any(0 in parts for parts in sizes)
        self.sizes = sizes if has_same_shape and not has_empty_part else defaults
        self._laid_out_for = None
        self._session.redraw()

    def display(self, frame: Frame) -> None:
        self._actions.refresh(frame)
        for card in self._cards:
            card.arrange(frame)

        in_lesson = frame.project.work is not None
        situation = (in_lesson, self.size())
        if situation != self._laid_out_for:
            self._laid_out_for = situation
            self._lay_out(in_lesson)

        for name in frame.revealed:
            for card in self._cards:
                card.reveal(name)
        for panel in self.panels:
            panel.present(frame)
        if in_lesson:
            self._fit_learning_card()
        self._point_at(frame.lesson.pointed_at)

    def show_work(self, slow: bool) -> None:
        """A thin moving bar under the toolbar, while any worker is slow."""
        worker = self.sender()
        if slow:
            self._slow_workers.add(worker)
        else:
            self._slow_workers.discard(worker)
        if self._slow_workers:
            self._busy_bar.setGeometry(8, self._columns.y() - 7, self.width() - 16, 5)
        self._busy_bar.setVisible(bool(self._slow_workers))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._session.redraw()

    def _left_column(self, controller: LessonController) -> QSplitter:
        session = self._session
        data_panels = [DataPanel(session, self._actions), DataSettingsPanel(session), TruthTable(session)]
        data = PanelStack(session, _("Data"), *data_panels)
        lesson_and_data = Card(LessonPanel(session, controller), data)
        return self._split(DOWN, (lesson_and_data, TOP_HEIGHT), (Card(self._learning), BOTTOM_HEIGHT))

    def _middle_column(self) -> QSplitter:
        session = self._session
        views: list[Panel] = [DiagramEditor(session), MatricesPanel(session), GalleryPanel(session)]
        views += [CodePanel(session), SlopePanel(session), LandscapePanel(session)]
        curves: list[Panel] = [ActivationPanel(session), GradientsPanel(session)]
        details: QWidget = Card(NeuronPanel(session), ChainPanel(session))
        # Large text on a small screen leaves no room for the curves beside the neuron.
        is_tight = theme.scale > 1 and self.screen().availableSize().width() < theme.px(NARROW_SCREEN)
        if is_tight:
            views += curves
        else:
            details = self._split(ACROSS, (details, 505), (Card(*curves), 280))
        network = Card(*views, above=[StagesPanel(session, self._actions)], below=[Banner(session)])
        return self._split(DOWN, (network, TOP_HEIGHT), (details, BOTTOM_HEIGHT))

    def _right_column(self) -> QSplitter:
        session = self._session
        output = Card(OutputPanel(session), PadPanel(session), HiddenPanel(session), ErrorsPanel(session))
        plots = [LossPanel(session), AccuracyPanel(session), TablePanel(session), WeightsPanel(session)]
        progress = Card(*plots, above=[ScoresPanel(session)], below=[DiagnosisPanel(session)])
        return self._split(DOWN, (output, TOP_HEIGHT), (progress, BOTTOM_HEIGHT))

    def _split(self, orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
        """Widgets side by side, each with its size on a 1366×768 screen."""
        splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=8)
        sizes = []
        for widget, size in parts:
            splitter.addWidget(widget)
            sizes.append(size)
        self._default_sizes[splitter] = sizes
        splitter.setSizes(sizes)
        splitter.splitterMoved.connect(self._remember_sizes)
        return splitter

    def _lay_out(self, in_lesson: bool) -> None:
        for splitter, sizes in zip(self._default_sizes, self.sizes, strict=True):
            splitter.setSizes(sizes)
        column_widths = self.sizes[-1]
        if in_lesson:
            self._set_left_width(LESSON_WIDTH)
        elif column_widths == self._default_sizes[self._columns]:
            self._set_left_width(column_widths[0])
        self._learning_height = 0

    def _set_left_width(self, width: int) -> None:
        """The left column holds text and controls, so it follows the text size more than the window's."""
        old_left, old_middle, old_right = self._columns.sizes()
        growth = max(1, self.width() / theme.px(WIDE_WINDOW))
        left = round(theme.px(width) * growth)
        right = max(old_right, theme.px(LEAST_PLOTS_WIDTH))
        middle = old_left + old_middle + old_right - left - right
        self._columns.setSizes([left, middle, right])

    def _fit_learning_card(self) -> None:
        """Give it just the height that its controls need, and the rest to the lesson."""
        height = self._learning.content_height + theme.px(CARD_TRIM)
        if height != self._learning_height:
            self._learning_height = height
            lesson_height = max(self._left.height() - height, height)
            self._left.setSizes([lesson_height, height])

    def _point_at(self, control: str) -> None:
        widgets: list[QWidget] = []
        if control:
            for panel in self.panels:
                widgets += panel.find_control(control)
        self.highlight.point_at(widgets)

    def _remember_sizes(self) -> None:
        in_free_play = self._session.project.work is None
        if in_free_play:
            self.sizes = [splitter.sizes() for splitter in self._default_sizes]
