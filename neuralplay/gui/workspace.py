"""Where each panel goes."""

from time import perf_counter
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QProgressBar, QSplitter, QWidget

from neuralplay.course.lessons import PANELS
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
from neuralplay.gui.panels.hidden import HiddenPanel
from neuralplay.gui.panels.landscape import LandscapePanel
from neuralplay.gui.panels.layers import LayersPanel
from neuralplay.gui.panels.learning import LearningPanel
from neuralplay.gui.panels.lesson.panel import LessonPanel
from neuralplay.gui.panels.loss import LossPanel
from neuralplay.gui.panels.matrices import MatricesPanel
from neuralplay.gui.panels.neuron.panel import NeuronPanel
from neuralplay.gui.panels.output.panel import OutputPanel
from neuralplay.gui.panels.pad.panel import PadPanel
from neuralplay.gui.panels.published import PublishedPanel
from neuralplay.gui.panels.scores import ScoresPanel
from neuralplay.gui.panels.slope import SlopePanel
from neuralplay.gui.panels.stages import StagesPanel
from neuralplay.gui.panels.table import TablePanel, TruthTable
from neuralplay.gui.panels.toolbar.panel import Toolbar
from neuralplay.gui.panels.weights import WeightsPanel
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.frame_loop import Task
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.panel import Card, Contents, Panel, PanelStack
from neuralplay.gui.widgets.spotlight import Spotlight
from neuralplay.text.translation import _

ACROSS = Qt.Orientation.Horizontal
DOWN = Qt.Orientation.Vertical
TOP_HEIGHT = 372  # of the upper cards, on a 1366×768 screen
BOTTOM_HEIGHT = 273
LESSON_WIDTH = 310  # of the left column, in a lesson
SPOTLIGHT_LESSON_WIDTH = 378  # and beside the panels that a step names, if a third of the window allows it
LEAST_PLOTS_WIDTH = 295  # of the right column
NARROW_SCREEN = 1170
WIDE_WINDOW = 1600  # past this, the left column grows with the window
SETTING_UP_SECONDS = 0.02  # that one frame may spend on laying out, and on panels that are displayed for the first time
CARD_TRIM = 44  # the height of a card's heading and margins


class Workspace(QWidget):
    """The toolbar, over three columns of cards. It hands each frame to every panel.

    An enlarged card hides all the others. The panels that a lesson's step names move to the cards of the
    spotlight, which takes the place of the middle and right columns.

    It is empty, and takes no frame, until `building` has run to its end.
    """

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("workspace")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # somewhere for the focus to rest that is no control
        self._session = session
        self._actions = actions
        self.is_setting_up = False  # whether its new panels need another frame before they are fit to be seen
        self._default_sizes: dict[QSplitter, list[int]] = {}  # in the order of making, so the columns' come last
        self._lit: list[Panel] = []  # the pages in the spotlight
        self._enlarged: Card | None = None
        self._placed_for: object = None
        self._laid_out_for: object = None
        self._learning_height = 0
        self._slow_workers: set[object] = set()

    def building(self, controller: LessonController) -> Task:
        """Make the cards and their panels. It is slow, so it yields after each column."""
        session = self._session
        self._learning = PanelStack(session, _("Learning"), LearningPanel(session), name="learning")
        self._stages = StagesPanel(session, self._actions)
        self._banner = Banner(session)
        self._toolbar = Toolbar(session, self._actions)
        yield
        self._left = self._left_column(controller)
        yield
        middle = self._middle_column()
        yield
        right = self._right_column()
        self._columns = self._split(ACROSS, (self._left, 236), (middle, 786), (right, 312))
        self._spotlight = Spotlight()
        self._beside = row(self._columns, self._spotlight, spacing=8, margin=8)
        layout = column(self._toolbar, self._beside, spacing=0, parent=self)
        layout.setStretch(1, 1)

        self.panels = self.findChildren(Panel)
        self._usual_homes = {card: card.contents for card in self.findChildren(Card)}
        self._homes = self._usual_homes  # what each card holds in free play
        self._pages = {page.name: page for card in self._homes for page in card.pages}
        self._cards = list(self._homes)  # and those of the spotlight, once there are any
        self._shown = list(self._cards)
        self.sizes = list(self._default_sizes.values())  # of each splitter's parts, in free play
        self.highlight = Highlight(self)
        self._busy_bar = QProgressBar(self, maximum=0, textVisible=False)
        self._busy_bar.hide()

    def set_sizes(self, sizes: list[list[int]]) -> None:
        """Sizes that do not fit the splitters give the defaults."""
        defaults = list(self._default_sizes.values())
        has_same_shape = [len(parts) for parts in sizes] == [len(parts) for parts in defaults]
        has_empty_part = any(0 in parts for parts in sizes)
        self.sizes = sizes if has_same_shape and not has_empty_part else defaults
        self._laid_out_for = None
        self._session.redraw()

    def display(self, frame: Frame) -> None:
        began = perf_counter()
        was_setting_up = self.is_setting_up
        self.is_setting_up = False
        self._actions.refresh(frame)
        lit = self._named_pages(frame)
        enlarged = self._enlarged_page(frame)
        if frame.view.enlarged and enlarged is None:  # or the next tab to be opened would take its place
            self._session.set_view(enlarged="")
        on_pictures = bool(frame.data.table.heading.picture)
        if (lit, enlarged, on_pictures) != self._placed_for:
            self._placed_for = (lit, enlarged, on_pictures)
            self._homes = self._picture_homes() if on_pictures else self._usual_homes
            self._lit = lit
            self._place_panels(enlarged)
        for card in self._cards:
            card.arrange(frame)

        in_lesson = frame.project.work is not None
        shown = self._cards_to_show()
        if shown != self._shown:
            self._show_only(shown)
        situation = (in_lesson, self.size(), shown)
        if situation != self._laid_out_for:
            self._laid_out_for = situation
            self._lay_out(in_lesson)

        seconds_spent = 0 if was_setting_up else perf_counter() - began  # so that no panel waits for ever
        self._present(frame, SETTING_UP_SECONDS - seconds_spent)
        if in_lesson:
            self._fit_learning_card()
        self._point_at(frame.lesson.pointed_at)

    def toggle_enlarged(self) -> None:
        """Enlarge the card that has the focus, or else the one under the mouse, or else the main one. Or go back."""
        shown = self._cards_to_show()
        focused = [card for card in shown if card.isAncestorOf(self.focusWidget() or self)]
        pointed_at = [card for card in shown if card.underMouse()]
        candidates = [*focused, *pointed_at, self._main_card()]
        candidates[0].toggle_enlarged()

    def open_tabs(self) -> tuple[str, ...]:
        """The panels in sight that a lesson would have to open, since they are not the first of their cards."""
        cards = [card for card in self._shown if card.offered and card.open_page is not card.offered[0]]
        return tuple(card.open_page.name for card in cards if card.open_page.name in PANELS)

    def panel_titles(self) -> dict[str, str]:
        """Of those that a lesson can name."""
        return {name: self._pages[name].title for name in PANELS} | {"pad": _("Drawing pad")}

    def show_work(self, slow: bool) -> None:
        """A thin moving bar under the toolbar, while any worker is slow."""
        worker = self.sender()
        if slow:
            self._slow_workers.add(worker)
        else:
            self._slow_workers.discard(worker)
        if self._slow_workers:
            self._busy_bar.setGeometry(8, self._toolbar.height() + 1, self.width() - 16, 5)
        self._busy_bar.setVisible(bool(self._slow_workers))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._session.redraw()

    def _present(self, frame: Frame, seconds_left: float) -> None:
        """A panel's first display is slow, so those for which no time is left wait for the next frame."""
        has_blank_panels = False
        for panel in self.panels:
            if not (panel.is_blank and panel.isVisible()):
                panel.present(frame)
                continue
            has_blank_panels = True
            panel.frame = frame
            if seconds_left > 0:
                began = perf_counter()
                panel.present(frame)
                seconds_left -= perf_counter() - began
        if has_blank_panels and seconds_left <= 0:
            self.is_setting_up = True
            self._session.redraw()

    def _left_column(self, controller: LessonController) -> QSplitter:
        session = self._session
        data_panels = [DataPanel(session, self._actions), DataSettingsPanel(session), TruthTable(session)]
        data = PanelStack(session, _("Data"), *data_panels, name="data")
        lesson_and_data = Card(LessonPanel(session, controller, self._actions), data)
        learning = Card(self._learning)
        self._left_cards = [lesson_and_data, learning]
        return self._split(DOWN, (lesson_and_data, TOP_HEIGHT), (learning, BOTTOM_HEIGHT))

    def _middle_column(self) -> QSplitter:
        session = self._session
        views: list[Panel] = [DiagramEditor(session), MatricesPanel(session), GalleryPanel(session)]
        views += [CodePanel(session), SlopePanel(session), LandscapePanel(session)]
        curves: list[Panel] = [ActivationPanel(session), LayersPanel(session)]
        self._curves = curves
        details: QWidget = Card(NeuronPanel(session), ChainPanel(session))
        # Large text on a small screen leaves no room for the curves beside the neuron.
        is_tight = theme.scale > 1 and self.screen().availableSize().width() < theme.px(NARROW_SCREEN)
        if is_tight:
            views += curves
        else:
            details = self._split(ACROSS, (details, 502), (Card(*curves), 283))
        self._network = Card(*views, above=[self._stages], below=[self._banner])
        return self._split(DOWN, (self._network, TOP_HEIGHT), (details, BOTTOM_HEIGHT))

    def _right_column(self) -> QSplitter:
        session = self._session
        output = Card(OutputPanel(session), PadPanel(session), HiddenPanel(session), ErrorsPanel(session))
        plots = [LossPanel(session), AccuracyPanel(session), TablePanel(session), WeightsPanel(session)]
        above = [ScoresPanel(session), PublishedPanel(session)]
        self._progress = Card(*plots, above=above, below=[DiagnosisPanel(session)])
        return self._split(DOWN, (output, TOP_HEIGHT), (self._progress, BOTTOM_HEIGHT))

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

    def _picture_homes(self) -> dict[Card, Contents]:
        """A neuron's pictures need a wide card, so the curves beside it join the loss and the accuracy."""
        homes = {}
        for card, contents in self._usual_homes.items():
            homes[card] = contents._replace(pages=tuple(page for page in contents.pages if page not in self._curves))
        loss, accuracy, *others = homes[self._progress].pages
        homes[self._progress] = homes[self._progress]._replace(pages=(loss, accuracy, *self._curves, *others))
        return homes

    def _named_pages(self, frame: Frame) -> list[Panel]:
        """Those that the project asks to have alone, and that have something to show."""
        names = dict.fromkeys(frame.project.look.panels)  # without repeats
        pages = [self._pages[name] for name in names if name in PANELS]
        return [page for page in pages if page.belongs(frame)]

    def _enlarged_page(self, frame: Frame) -> Panel | None:
        """If the one that the view names has nothing to show, another of its card does instead."""
        if not frame.view.enlarged:
            return None
        for home in self._homes.values():
            named = [page for page in home.pages if page.answers_to(frame.view.enlarged)]
            if named:
                return next((page for page in (*named, *home.pages) if page.belongs(frame)), None)
        return None

    def _place_panels(self, enlarged: Panel | None) -> None:
        """Give each card its panels. The stages and the messages go to the main card, so that they are always seen."""
        lit_cards = self._spotlight.cards_for([page.name for page in self._lit])
        self._cards = [*self._homes, *self._spotlight.cards]
        plan = dict.fromkeys(self._cards, Contents()) | self._homes
        plan[self._network] = Contents(self._homes[self._network].pages)
        for card, page in zip(lit_cards, self._lit, strict=True):
            home = next(home for home in self._homes if page in plan[home].pages)
            plan[card] = plan[home]._replace(pages=(page,))  # the first to leave a card takes its strips
            plan[home] = Contents(tuple(each for each in plan[home].pages if each is not page))

        self._enlarged = next((card for card in plan if enlarged in plan[card].pages), None)
        if self._enlarged in lit_cards:
            self._spotlight.fill_with(self._enlarged)

        main = self._main_card()
        pages, above, below = plan[main]
        plan[main] = Contents(pages, (self._stages, *above), (*below, self._banner))
        for card, contents in plan.items():
            card.let_go(keeping=contents)
        for card, contents in plan.items():
            if contents != card.contents:
                card.hold(contents)
            card.title_bar.show_enlarged(card is self._enlarged)

    def _main_card(self) -> Card:
        if self._enlarged:
            return self._enlarged
        return self._spotlight.cards[0] if self._lit else self._network

    def _cards_to_show(self) -> list[Card]:
        if self._enlarged:
            return [self._enlarged]
        cards = self._cards
        if self._lit:
            cards = [*self._left_cards, *self._spotlight.cards]
        return [card for card in cards if card.offered]

    def _show_only(self, cards: list[Card]) -> None:
        """Show these cards, and whatever they lie in.

        It is done out of sight, because a splitter gives a hidden part no width, which its panels should never see.
        """
        self._shown = cards
        focused = self.focusWidget()
        self.setFocus()
        self._columns.hide()
        self._spotlight.hide()
        for card in self._cards:
            card.set_shown(card in cards)
        for splitter in self._default_sizes:  # the columns come after the splitters in them
            splitter.refresh()
            splitter.setVisible(any(splitter.isAncestorOf(card) for card in cards))
        self._spotlight.setVisible(any(card in cards for card in self._spotlight.cards))
        if focused and focused.isVisible():
            focused.setFocus()

    def _lay_out(self, in_lesson: bool) -> None:
        self._share_with_spotlight()
        cast(QLayout, self.layout()).activate()  # so that the splitters have their new sizes to share out
        for splitter, sizes in zip(self._default_sizes, self.sizes, strict=True):
            splitter.setSizes(sizes)
        column_widths = self.sizes[-1]
        if in_lesson:
            self._set_left_width(LESSON_WIDTH)
        elif column_widths == self._default_sizes[self._columns]:
            self._set_left_width(column_widths[0])
        self._learning_height = 0

    def _share_with_spotlight(self) -> None:
        """While both show, the columns are only the left one."""
        growth = max(1, self.width() / theme.px(WIDE_WINDOW))
        width = min(round(theme.px(SPOTLIGHT_LESSON_WIDTH) * growth), self.width() // 3)
        self._beside.setStretchFactor(self._columns, width)
        self._beside.setStretchFactor(self._spotlight, self.width() - width)

    def _set_left_width(self, width: int) -> None:
        """The left column holds text and controls, so it follows the text size more than the window's."""
        old_right = self._columns.sizes()[-1]
        growth = max(1, self.width() / theme.px(WIDE_WINDOW))
        left = round(theme.px(width) * growth)
        right = max(old_right, theme.px(LEAST_PLOTS_WIDTH))
        middle = self._columns.width() - 2 * self._columns.handleWidth() - left - right
        self._columns.setSizes([left, middle, right])

    def _fit_learning_card(self) -> None:
        """Give it just the height that its controls need, and the rest to the lesson."""
        height = self._learning.content_height + theme.px(CARD_TRIM)
        if height != self._learning_height:
            self._learning_height = height
            lesson_height = max(self._left.height() - self._left.handleWidth() - height, height)
            self._left.setSizes([lesson_height, height])

    def _point_at(self, control: str) -> None:
        widgets: list[QWidget] = []
        if control:
            for panel in self.panels:
                widgets += panel.find_control(control)
        self.highlight.point_at(widgets)

    def _remember_sizes(self) -> None:
        """A splitter with a hidden part keeps the sizes that it had, for when that part comes back."""
        in_free_play = self._session.project.work is None
        if in_free_play:
            present = [splitter.sizes() for splitter in self._default_sizes]
            self.sizes = [old if 0 in new else new for old, new in zip(self.sizes, present, strict=True)]
