"""Enlarging a panel, the panels that a step names, tabs that do not fit, and the keys."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

import neuralplay as npl
from neuralplay.course.lessons import PANELS, lesson_from
from neuralplay.errors import InputError
from neuralplay.experiment.state import Node
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.fields import Tabs
from neuralplay.gui.widgets.layout import row
from neuralplay.gui.widgets.panel import Card
from neuralplay.gui.widgets.title_bar import TitleBar

CTRL = Qt.KeyboardModifier.ControlModifier


def cards(ui):
    return [card for card in ui.window.findChildren(Card) if card.isVisible()]


def box(ui, widget):
    return QRect(widget.mapTo(ui.window, QPoint()), widget.size())


def boxes(ui):
    """Where the card of each open page is, by the page's name."""
    return {card.open_page.name: box(ui, card) for card in cards(ui) if card.open_page.isVisible()}


def card_of(ui, name):
    return next(card for card in cards(ui) if name in [page.name for page in card.pages])


def titles(card):
    return [card.tabs.tabText(index) for index in range(card.tabs.count())]


def lesson(*panels):
    steps = [f'[[steps]]\ntext = "Look."\nexample = "xor"\npanels = {list(names)}\n' for names in panels]
    return 'title = "Room"\n' + "".join(steps)


def start(ui, text):
    ui.window.controller.start(text)
    ui.settle()


def test_each_card_fills_the_window_with_a_click_and_goes_back(launch):
    ui = launch("xor")
    before = boxes(ui)
    for card in cards(ui):
        ui.click(card.title_bar.enlarge)
        assert cards(ui) == [card]
        assert card.width() > 1340
        assert card.height() > 640
        ui.click(card.title_bar.enlarge)
        assert boxes(ui) == before
    assert not ui.session.frame().can_undo


def test_the_keys_enlarge_the_panel_with_the_focus_and_escape_first_takes_back_typing(launch):
    ui = launch("xor")
    field = ui.neuron.rows[0].box
    field.setFocus()
    ui.key(Qt.Key.Key_E, modifier=CTRL)
    assert list(boxes(ui)) == ["neuron"]
    QTest.keyClicks(field, "7")
    ui.key(Qt.Key.Key_Escape)
    assert (list(boxes(ui)), field.isModified()) == (["neuron"], False)
    ui.key(Qt.Key.Key_Escape)
    assert len(cards(ui)) == 7
    ui.key(Qt.Key.Key_F11)
    assert ui.window.isFullScreen()
    ui.command("full_screen")
    assert not ui.window.isFullScreen()


def test_an_enlarged_card_has_its_tabs_and_the_messages(launch):
    ui = launch("xor")
    ui.click(card_of(ui, "output").title_bar.enlarge)
    ui.tab("Errors")
    ui.session.show_error(InputError("No."))
    ui.settle()
    assert (list(boxes(ui)), ui.message) == (["errors"], "No.")
    ui.session.reveal("table")  # as a click in Errors does
    ui.settle()
    assert (list(boxes(ui)), ui.message) == (["table"], "No.")


def test_named_panels_share_the_space_beside_the_lesson(launch):
    ui = launch("xor")
    in_free_play = boxes(ui)
    start(ui, lesson(["slope", "chain"], ["diagram", "matrices", "loss_plot"], []))
    shown = boxes(ui)
    assert set(shown) == {"lesson", "slope", "chain"}
    assert shown["slope"].width() == shown["chain"].width() > 950
    assert shown["slope"].height() + shown["chain"].height() + 8 == shown["lesson"].height()
    ui.click(card_of(ui, "chain").title_bar.enlarge)
    assert list(boxes(ui)) == ["chain"]
    assert boxes(ui)["chain"].height() == shown["lesson"].height()
    ui.key(Qt.Key.Key_Escape)
    assert boxes(ui) == shown

    ui.click(ui.lesson.next)
    shown = boxes(ui)
    assert set(shown) == {"lesson", "diagram", "matrices", "loss_plot"}
    assert not shown["diagram"].intersects(shown["matrices"])
    ui.click(ui.toolbar.show_all)
    assert len(cards(ui)) == 7
    ui.click(ui.lesson.next)
    assert set(boxes(ui)) == {"lesson", "diagram", "neuron", "activation_plot", "output", "table"}
    ui.click(ui.lesson.free_play)
    for name, place in in_free_play.items():
        assert boxes(ui)[name].getRect() == pytest.approx(place.getRect(), abs=2)


def test_a_step_whose_panels_do_not_apply_looks_as_usual(launch):
    ui = launch("xor")
    start(ui, lesson(["pad"]))
    assert "diagram" in boxes(ui)
    names = {page.name for card in ui.window.findChildren(Card) for page in card.pages}
    assert names - {"lesson", "data", "learning"} == set(PANELS)


@pytest.mark.parametrize(
    ("panels", "message"),
    [
        (["slop"], "Step 1: There is no panel called “slop”. The panels are: accuracy, "),
        (["rate"], "no panel called “rate”"),
        (["code", "code"], "named twice"),
        (PANELS[:5], "step 1 › panels"),
    ],
)
def test_the_names_of_panels_are_checked(panels, message):
    with pytest.raises(InputError, match=message):
        lesson_from(lesson(panels))


def test_the_neurons_tab_is_its_live_heading(launch):
    ui = launch("circle")
    ui.session.set_view(selected=Node(1, 1))
    ui.settle()
    assert titles(card_of(ui, "neuron")) == ["Neuron 2 of layer 2", "Chain"]


def test_controls_that_do_not_fit_beside_the_tab_go_under_it(launch):
    ui = launch("circle")
    card = card_of(ui, "neuron")
    card.setFixedWidth(340)
    ui.qtbot.wait(20)
    assert titles(card) == ["Output neuron", "Chain"]
    assert ui.neuron.threshold.width() >= ui.neuron.threshold.sizeHint().width()
    assert box(ui, ui.neuron.threshold).top() > box(ui, card.tabs).bottom()


def test_tabs_that_do_not_fit_go_behind_a_menu(launch):
    ui = launch("circle")
    card = card_of(ui, "diagram")
    card.setFixedWidth(260)
    ui.qtbot.wait(20)
    assert "Landscape" not in titles(card)
    ui.pick(card.title_bar.more, "Landscape")
    assert "landscape" in boxes(ui)
    assert titles(card)[card.tabs.currentIndex()] == "Landscape"
    for index, title in enumerate(titles(card)):
        assert card.tabs.tabRect(index).width() >= card.tabs.fontMetrics().horizontalAdvance(title) + 9
        assert card.tabs.tabRect(index).right() < card.tabs.width()
    card.setFixedWidth(780)
    ui.qtbot.wait(20)
    assert (len(titles(card)), card.title_bar.more.isVisible()) == (len(card.offered), False)


def test_free_play_after_lesson_1_has_one_table_and_the_loss_plot(launch):
    ui = launch()
    start(ui, "lesson-1")
    assert ui.table.isVisible()
    ui.click(ui.lesson.free_play)
    assert (ui.truth.isVisible(), ui.table.isVisible(), ui.loss.isVisible()) == (True, False, True)


def test_keys_that_train_and_enlarge_text(launch):
    ui = launch("xor")
    taken = {keys.toString() for action in ui.window.findChildren(QAction) for keys in action.shortcuts()}
    assert not taken & {"Ctrl+.", "Ctrl+,", "Ctrl+M"}  # which are macOS's own
    ui.key(Qt.Key.Key_BracketRight, modifier=CTRL)
    assert ui.now.position.epoch == 1
    ui.key(Qt.Key.Key_Enter, modifier=CTRL | Qt.KeyboardModifier.KeypadModifier)
    assert ui.session.frame().playing
    ui.command("play")
    try:
        ui.key(Qt.Key.Key_Equal, modifier=CTRL)
        ui.until(lambda: theme.scale > 1, seconds=3)
    finally:
        ui.window.choose(text_size=100)
        ui.settle()


def test_tabs_that_were_added_out_of_sight_get_their_room(qtbot, themed):
    page = QWidget()
    qtbot.addWidget(page)
    tabs = Tabs("Loss")
    row(tabs, None, parent=page)
    page.resize(600, 50)
    page.show()
    page.hide()
    tabs.set_titles(["Loss", "Accuracy", "Table"])
    page.show()
    qtbot.waitUntil(lambda: tabs.width() >= tabs.sizeHint().width())


def test_the_menu_of_more_tabs_closes_when_the_tabs_change(launch):
    ui = launch("digits")
    ui.click(next(bar.more for bar in ui.window.findChildren(TitleBar) if bar.more.isVisible()))
    assert QApplication.activePopupWidget()
    ui.session.open(npl.load("and"))
    ui.settle()
    assert QApplication.activePopupWidget() is None
