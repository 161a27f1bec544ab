"""The lesson card: its text, its glossary, its replies, its keys and its dots. And the strip of stages."""

import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from neuralplay.course import moves
from neuralplay.course.scenes import Scene
from neuralplay.experiment.coursework import Evidence
from neuralplay.gui.panels.lesson.keys import HINT_KEYS, NEXT_KEYS
from neuralplay.text.translation import use_language
from tests.gui.clipping import faults
from tests.gui.ink import inks
from tests.gui.own_course import own_course, start, ticks

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture(autouse=True)
def _own_course():
    with own_course():
        yield


def test_the_answer_box_is_one_tab_from_next(launch):
    ui = launch()
    start(ui, 1)
    ui.click(ui.lesson.next)
    row = ui.lesson.rows[0]
    ui.lesson.next.setFocus()
    for stop in row.box, row.hint, row.show_me:
        ui.key(Qt.Key.Key_Tab)
        assert stop.hasFocus()


def test_next_and_hint_have_keys_that_work_while_typing(launch):
    ui = launch()
    start(ui, 1)
    ui.key(Qt.Key.Key_G, modifier=CTRL)
    row = ui.lesson.rows[0]
    assert ui.session.project.work.step == 1
    assert ("Ctrl+G" in ui.lesson.next.toolTip(), "Ctrl+I" in row.hint.toolTip()) == (True, True)
    shown = [ink.text for each in ui.lesson.findChildren(QWidget) if each.isVisible() for ink in inks(each)]
    assert {"Ctrl+G", "Ctrl+I"} <= set(shown)
    hint = row.hint_text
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
        start(ui, 2)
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

    def dots():
        return "".join("●" if dot.is_done else "○" for dot in ui.lesson.steps.dots if dot.isVisible())

    assert (ui.lesson.place.text(), dots()) == ("Lesson 1 · step 1 of 4", "○○○○")
    ui.click_in(ui.output.plot, 1, 1)
    assert dots() == "●○○○"
    ui.click(ui.lesson.next)
    ui.type(ui.lesson.rows[0].box, "77")
    ui.click(ui.lesson.steps.dots[3])
    assert (ui.lesson.place.text(), ui.lesson.step_title.text(), dots()) == (
        "Lesson 1 · step 4 of 4",
        "Make OR",
        "●○○○",
    )


def test_a_number_goal_stays_in_place_when_it_is_ticked(launch):
    ui = launch()
    start(ui, 1, step=2)
    row = ui.lesson.rows[0]

    def places():
        return [widget.mapTo(ui.window, QPoint()) for widget in (row.tick, row.box)]

    before = places()
    ui.type(row.box, "0.95")
    ui.qtbot.wait(50)
    assert (row.tick.text(), places()) == ("✓", before)


def test_the_strip_names_as_many_whole_stages_as_fit(launch):
    ui = launch()
    start(ui, 2)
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


def test_a_term_opens_the_glossary_under_the_step_by_mouse_and_by_keyboard(launch):
    ui = launch()
    start(ui, 1)
    words = ui.lesson.words
    glossary = ui.lesson.glossary
    assert words.text() == "A neuron has weights, and [[1, 2]] is no link."
    ui.click(words, words.links()[0].boxes[0].center())
    ui.qtbot.wait(20)
    assert (glossary.title.text(), glossary.source.text()) == ("Neuron", "From the lesson “1. A gate”")
    assert words.isVisible()
    assert glossary.source.visibleRegion().boundingRect() == glossary.source.rect()
    ui.key(Qt.Key.Key_Escape)
    assert not glossary.isVisible()

    ui.lesson.next.setFocus()
    for key in Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Return:
        ui.key(key)
    assert (glossary.isVisible(), glossary.title.text()) == (True, "Weight")
    ui.key(Qt.Key.Key_Escape)
    assert words.hasFocus()


def test_the_glossary_can_be_searched_from_any_lesson(launch):
    ui = launch()
    start(ui, 2)
    ui.click(ui.lesson.all_terms)
    glossary = ui.lesson.glossary
    assert glossary.terms.topLevelItemCount() == 2
    ui.type(glossary.search, "COUNTS")
    assert (glossary.title.text(), glossary.terms.topLevelItem(0).text(1)) == ("Weight", "Lesson 1")
    ui.type(glossary.search, "zebra")
    assert glossary.title.text() == "No term matches."
    ui.click(ui.lesson.next)
    assert (glossary.isVisible(), ui.lesson.words.isVisible()) == (False, True)


def test_a_reply_fits_the_mistake(launch):
    ui = launch()
    start(ui, 1, step=2)
    row = ui.lesson.rows[0]
    replies = {
        "3": "That is the sum.",
        "-0.95": "Check the sign.",
        "1": "Give more digits.",
        "95": "100 times",
        "0.476": "only 1/2",
        "high": "just a number",
        "0.7": "Not quite.",
        "0.953": "The sigmoid squashes.",
    }
    for typed, reply in replies.items():
        ui.type(row.box, typed)
        assert reply in row.reply.text()


def test_short_options_lie_in_a_row_and_long_ones_wrap(launch):
    ui = launch()
    start(ui, 1, step=3)
    ui.qtbot.wait(20)
    short, long = ui.lesson.rows
    assert short.options[0].y() == short.options[1].y()
    assert long.options[0].height() > 1.5 * long.options[1].height()
    assert faults(ui.lesson) == []
    ui.click(short.options[1])
    assert (ticks(ui), short.reply.text()) == ("○○", "Down makes it worse.")


def test_a_goal_says_what_it_lacks_and_a_wrong_prediction_is_explained(launch):
    ui = launch()
    start(ui, 1, step=4)
    guess, gate = ui.lesson.rows
    ui.click(guess.options[1])
    assert (ticks(ui), gate.shortfall.isVisible()) == ("●○", False)
    ui.type(ui.neuron.rows[0].box, "1")
    assert gate.shortfall.text() == "Right so far: 3 of 4. Look at the input (0, 1)."
    ui.type(ui.neuron.rows[1].box, "1")
    assert (ticks(ui), guess.reply.text(), gate.shortfall.isVisible()) == ("●✓", "In fact: yes. A line does.", False)


def test_what_is_lacking_is_not_said_in_training(launch):
    ui = launch()
    start(ui, 3)
    shortfall = ui.lesson.rows[0].shortfall
    ui.click(ui.toolbar.step)
    assert shortfall.text() == "Still too low: the number of epochs."
    ui.click(ui.toolbar.play)
    assert not shortfall.isVisible()
    ui.click(ui.toolbar.play)
    assert shortfall.isVisible()


@pytest.mark.parametrize("met", [True, False])
def test_an_answer_to_the_first_edition_is_not_shown(launch, monkeypatch, met):
    ui = launch()
    start(ui, 1, step=2)
    monkeypatch.setattr(Scene, "meets", lambda _scene, _name, _evidence: met)
    work = ui.session.project.work.with_evidence({"output": Evidence(answer="77", first_edition=True)})
    ui.session.annotate(lambda project: replace(project, work=work))
    ui.settle()
    row = ui.lesson.rows[0]
    assert (ticks(ui) == "✓", row.reply.isVisible(), row.box.isHidden(), row.box.text()) == (met, met, met, "")


OUR_WORDS = """
title = "Circle"
terms.circle = { title = "Circle", text = "Circle" }
[[steps]]
title = "Circle"
text = "Circle"
[[steps.goals]]
kind = "choice"
text = "Circle"
hint = "Circle"
options = ["Circle", "Circle"]
answer = 1
replies = ["", "Circle"]
because = "Circle"
"""


def test_a_teachers_words_are_never_translated(launch):
    ui = launch("and")
    use_language("ko")
    try:
        ui.window.controller.start(OUR_WORDS)
        ui.settle()
        card = ui.lesson
        (row,) = card.rows
        ui.click(row.hint)
        ui.click(row.options[1])
        shown = [card.step_title, card.words, row.words, row.hint_text, row.options[0].words, row.reply]
        texts = [each.text() for each in shown]
        ui.click(row.options[0])
        ui.click(card.all_terms)
        card.glossary.search.setText("circle")
        texts += [row.reply.text(), card.glossary.title.text(), card.glossary.words.text()]
    finally:
        use_language("en")
    assert texts == ["Circle"] * 9


def test_a_step_that_trains_for_long_says_how_far_it_is_and_can_be_given_up(launch, monkeypatch):
    monkeypatch.setattr(moves, "SECONDS_BETWEEN_REPORTS", 0.02)
    ui = launch()
    step = '[[steps]]\ntext = "Look."\nexample = "circle"\n'
    ui.window.controller.start(f'title = "Long"\n{step}{step}start = {{ train = 30000 }}\n')
    ui.settle()
    ui.lesson.next.click()
    ui.until(lambda: re.fullmatch(r"Training the network for you: \d+%", ui.message))
    ui.session.pause()
    ui.settle()
    assert (ui.message, ui.session.project.work.step) == ("", 0)
