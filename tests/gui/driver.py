"""Works the window as a user does, with mouse and key events."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QLineEdit, QListView

from neuralplay.gui.panels.activation import ActivationPanel
from neuralplay.gui.panels.banner import Banner
from neuralplay.gui.panels.data import DataPanel
from neuralplay.gui.panels.data_settings import DataSettingsPanel
from neuralplay.gui.panels.diagnosis import DiagnosisPanel
from neuralplay.gui.panels.diagram.editor import DiagramEditor
from neuralplay.gui.panels.errors import ErrorsPanel
from neuralplay.gui.panels.landscape import LandscapePanel
from neuralplay.gui.panels.layers import LayersPanel
from neuralplay.gui.panels.learning import LearningPanel
from neuralplay.gui.panels.lesson.panel import LessonPanel
from neuralplay.gui.panels.loss import LossPanel
from neuralplay.gui.panels.neuron.panel import NeuronPanel
from neuralplay.gui.panels.output.panel import OutputPanel
from neuralplay.gui.panels.pad.panel import PadPanel
from neuralplay.gui.panels.stages import StagesPanel
from neuralplay.gui.panels.table import TablePanel, TruthTable
from neuralplay.gui.panels.toolbar.panel import Toolbar
from neuralplay.gui.widgets.panel import Card

LEFT = Qt.MouseButton.LeftButton
PANELS = {
    "toolbar": Toolbar,
    "data": DataPanel,
    "data_settings": DataSettingsPanel,
    "pad": PadPanel,
    "table": TablePanel,
    "learning": LearningPanel,
    "diagram": DiagramEditor,
    "neuron": NeuronPanel,
    "activation": ActivationPanel,
    "output": OutputPanel,
    "loss": LossPanel,
    "truth": TruthTable,
    "banner": Banner,
    "stages": StagesPanel,
    "lesson": LessonPanel,
    "diagnosis": DiagnosisPanel,
    "errors": ErrorsPanel,
    "layers": LayersPanel,
    "landscape": LandscapePanel,
}


class Driver:
    patience = 60  # seconds

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session

    def __getattr__(self, name):
        return next(each for each in self.window.workspace.findChildren(PANELS[name]) if type(each) is PANELS[name])

    @property
    def now(self):
        return self.session.project.now

    @property
    def params(self):
        return self.now.network.params.tolist()

    @property
    def message(self):
        return self.banner.message.text() if self.banner.isVisible() else ""

    def until(self, condition, seconds=None):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * (seconds or self.patience))

    def settle(self):
        """Wait for the window to come to rest or, in training, to draw twice."""
        if self.session.frame().playing:
            frames = []
            self.session.drawn.connect(note := lambda frame: frames.append(frame))
            self.until(lambda: len(frames) > 1 or not self.session.frame().playing)
            self.session.drawn.disconnect(note)
        if not self.session.frame().playing:
            workers = self.window.files.worker, self.window.teaching
            self.until(lambda: self.session.frame_loop.settled and not any(each.busy for each in workers))

    def click(self, widget, at=None):
        if widget.property("choice") and not widget.isVisible():
            self.open_group_of(widget)
        assert widget.isVisible()
        assert widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=at.toPoint() if at else widget.rect().center())
        self.settle()

    def open_group_of(self, button):
        """Open the Data card's tab that has this button."""
        tabs = self.data.tabs
        (title,) = [group.title for group in self.data.groups.values() if button in group.buttons.values()]
        titles = [tabs.tabText(index) for index in range(tabs.count())]
        self.click(tabs, QPointF(tabs.tabRect(titles.index(title)).center()))

    def tick(self, box):
        self.click(box, QPointF(6, box.height() / 2))

    def drag(self, widget, start, end, release=True):
        QTest.mousePress(widget, LEFT, pos=start.toPoint())
        for share in 0.3, 0.7, 1:
            QTest.mouseMove(widget, (start + (end - start) * share).toPoint())
            self.settle()
        if release:
            QTest.mouseRelease(widget, LEFT, pos=end.toPoint())
            self.settle()

    def slide(self, slider, value, release=True):
        start, end = (QPointF(slider.x_of(each), slider.height() / 2) for each in (slider.value(), value))
        self.drag(slider, start, end, release)

    def type(self, widget, text):
        assert widget.isVisible()
        widget.setFocus()
        (widget.lineEdit() if isinstance(widget, QComboBox) else widget).selectAll()
        QTest.keyClicks(widget, text)
        self.key(Qt.Key.Key_Return, widget)

    def key(self, key, widget=None, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(widget or self.window.focusWidget() or self.window, key, modifier)
        self.settle()

    def undo(self):
        self.key(Qt.Key.Key_Z, modifier=Qt.KeyboardModifier.ControlModifier)

    def choose(self, choice, text):
        choice.showPopup()
        view = choice.view()
        view.setCurrentIndex(view.model().index(choice.findText(text), 0))
        self.key(Qt.Key.Key_Return, view)
        assert choice.currentText() == text

    def pick(self, button, text):
        """An entry of the menu that a button drops down, or of the one that is open."""
        if button:
            self.click(button)
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text().replace("&", "") == text)
        self.click(menu, QPointF(menu.actionGeometry(action).center()))

    def command(self, name):
        assert self.window.commands[name].isEnabled()
        self.window.commands[name].trigger()
        self.settle()

    def answer_file(self, path, overwrite=False):
        dialog = next(each for each in self.window.findChildren(QFileDialog) if each.isVisible())
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, overwrite)
        dialog.findChild(QListView, "listView").clearSelection()  # as typing a name does
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()
        self.window.activateWindow()
        self.qtbot.waitActive(self.window)

    def tab(self, title):
        """Open a card's tab, and return its panel."""
        for card in self.window.findChildren(Card):
            for index, page in enumerate(card.offered):
                if page.title == title and card.tabs.isVisible():
                    bar = card.title_bar
                    if index in bar.in_sight:
                        self.click(card.tabs, QPointF(card.tabs.tabRect(bar.in_sight.index(index)).center()))
                    else:
                        self.pick(bar.more, title)
                    return page
        raise LookupError(title)

    def click_in(self, plot, x, y):
        at = plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))
        QTest.mouseMove(plot.viewport(), at + QPoint(1, 0))
        self.click(plot.viewport(), QPointF(at))

    def stroke(self, plot, points):
        places = [plot.mapFromScene(plot.box.mapViewToScene(QPointF(*point))) for point in points]
        QTest.mousePress(plot.viewport(), LEFT, pos=places[0])
        for place in places[1:]:
            QTest.mouseMove(plot.viewport(), place)
        QTest.mouseRelease(plot.viewport(), LEFT, pos=places[-1])
        self.settle()

    def entry(self, submenu, text):
        self.qtbot.wait(1)  # a change of language makes the menus anew
        self.window.commands.menus[submenu].popup(QPoint())
        self.pick(None, text)

    def actions_of(self, submenu):
        menu = self.window.commands.menus[submenu]
        menu.aboutToShow.emit()
        return [action for action in menu.actions() if action.isEnabled()]

    def entries(self, submenu):
        return [action.text() for action in self.actions_of(submenu)]

    def recover(self, beginning):
        (text,) = [text for text in self.entries("recover") if text.startswith(beginning)]
        self.entry("recover", text)

    def flat_out(self):
        self.slide(self.toolbar.speed, self.toolbar.speed.maximum())
        self.click(self.toolbar.play)
