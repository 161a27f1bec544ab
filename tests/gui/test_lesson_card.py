"""The lesson card by keyboard, its dots, and the strip of stages."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLabel, QScrollArea

from neuralplay.gui.panels.lesson.goal_row import HINT_KEYS
from neuralplay.gui.panels.lesson.panel import NEXT_KEYS
from tests.gui.clipping import faults
from tests.gui.ink import inks

CTRL = Qt.KeyboardModifier.ControlModifier


def start(ui, number):
    """Not through the menu, which takes the keyboard from an offscreen window."""
    ui.window.controller.start(f"lesson-{number}")
    ui.settle()


def test_the_answer_box_is_one_tab_from_next(launch):
    ui = launch()
    start(ui, 4)
    ui.click(ui.lesson.next)
    row = ui.lesson.rows[0]
    ui.lesson.next.setFocus()
    for stop in row.box, row.hint, row.show_me:
        ui.key(Qt.Key.Key_Tab)
        assert stop.hasFocus()


def test_next_and_hint_have_keys_that_work_while_typing(launch):
    ui = launch()
    start(ui, 4)
    ui.key(Qt.Key.Key_G, modifier=CTRL)
    row = ui.lesson.rows[0]
    assert ui.session.project.work.step == 1
    assert ("Ctrl+G" in ui.lesson.next.toolTip(), "Ctrl+I" in row.hint.toolTip()) == (True, True)
    (hint,) = [each for each in row.findChildren(QLabel) if each.text() == row.goal.hint]
    assert not hint.isVisible()
    row.box.setFocus()
    ui.key(Qt.Key.Key_I, modifier=CTRL)
    assert hint.isVisible()
    ui.key(Qt.Key.Key_G, modifier=CTRL)
    assert ui.session.project.work.step == 2

    taken = [keys for action in ui.window.findChildren(QAction) for keys in action.shortcuts()]
    assert QKeySequence(NEXT_KEYS) not in taken
    assert QKeySequence(HINT_KEYS) not in taken


@pytest.mark.parametrize("in_lesson", [True, False])
def test_every_control_shows_that_it_has_the_focus(launch, in_lesson):
    ui = launch("circle")
    if in_lesson:
        start(ui, 9)
    workspace = ui.window.workspace  # where the focus rests, and no control
    stops = []
    workspace.setFocus()
    while workspace.focusNextChild() and QApplication.focusWidget() not in stops:
        stops.append(QApplication.focusWidget())
    unmarked = []
    for stop in stops:
        for area in ui.window.findChildren(QScrollArea):
            area.ensureWidgetVisible(stop)
        workspace.setFocus()
        place = QRect(stop.mapTo(ui.window, QPoint()), stop.size())  # with what lies behind it
        plain = ui.window.grab(place).toImage()
        stop.setFocus(Qt.FocusReason.TabFocusReason)
        if stop is not workspace and ui.window.grab(place).toImage() == plain:
            unmarked.append((type(stop).__name__, stop.accessibleName()))
    assert len(stops) > 10
    assert unmarked == []


def test_only_a_step_that_is_done_has_a_filled_dot(launch):
    ui = launch()
    start(ui, 1)
    assert ui.lesson.place.text() == "1 / 4   ○ ○ ○ ○"
    ui.click_in(ui.output.plot, 1, 1)
    assert ui.lesson.place.text() == "1 / 4   ● ○ ○ ○"
    ui.click(ui.lesson.next)
    ui.type(ui.lesson.rows[0].box, "77")
    ui.click(ui.lesson.next)
    assert ui.lesson.place.text() == "3 / 4   ● ○ ○ ○"


def test_a_number_goal_stays_in_place_when_it_is_ticked(launch):
    ui = launch()
    start(ui, 12)
    row = ui.lesson.rows[0]

    def places():
        return [widget.mapTo(ui.window, QPoint()) for widget in (row.tick, row.box)]

    before = places()
    ui.type(row.box, "0.95")
    ui.qtbot.wait(50)
    assert (row.tick.text(), places()) == ("✓", before)


def test_the_strip_names_as_many_whole_stages_as_fit(launch):
    ui = launch()
    start(ui, 10)
    ui.click(ui.lesson.next)

    def shown():
        return "".join(ink.text for child in ui.stages.findChildren(type(ui.stages.stage)) for ink in inks(child))

    ui.window.resize(1800, 740)
    ui.settle()
    assert "Forward 1 › Forward 2 › Error › Backward 2 › Backward 1 › Update" in shown()
    ui.stages.setFixedWidth(500)
    ui.settle()
    assert "… › " in shown()
    assert "Backward 1 › Update" in shown()
    assert faults(ui.stages) == []
