"""The lesson editor, and presenting what it writes."""

import threading

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMessageBox
from shiboken6 import isValid

import neuralplay as npl
from neuralplay.course.lessons import lesson_from
from neuralplay.course.writing import lesson_text
from neuralplay.experiment.state import Node
from neuralplay.gui.appearance import apply_preferences
from neuralplay.gui.storage.preferences import home, preferences
from neuralplay.gui.style import theme
from tests.course.test_lessons import LESSON
from tests.gui import clipping
from tests.gui.classroom import add_goal, add_step, drop, go_to, outline, write
from tests.gui.own_course import ticks

KINDS = [
    "Reach a score or a setting", "Give certain outputs", "Work out a number", "Multiple choice", "Predict, then train",
    "Answer in words",
]  # fmt: skip


def saved(ui, path):
    editor = ui.window.teaching.editor
    ui.click(editor.save_as)
    ui.answer_file(path)
    return lesson_from(path.read_text("utf-8"))


def question(ui):
    return next(each for each in ui.window.findChildren(QMessageBox) if each.isVisible())


def test_a_step_comes_back_with_its_weights_and_its_view(launch):
    ui = launch(npl.resume(npl.load("circle"), 12))
    ui.session.set_view(selected=Node(0, 2), probe=(1.5, -2.0), decimals=5, viewport=((0, 3), (-3, 1)))
    ui.tab("Matrices")
    ui.tab("Weights")
    before = (ui.params, ui.now.epoch)
    editor = add_step(ui, "Look")
    ui.session.open(npl.load("and"))
    ui.click(editor.try_own)
    view = ui.session.view
    assert (ui.params, ui.now.epoch) == before
    assert (view.selected, view.probe, view.decimals, view.viewport) == ((0, 2), (1.5, -2), 5, ((0, 3), (-3, 1)))
    assert set(ui.window.workspace.open_tabs()) == {"matrices", "weights"}
    assert (ui.lesson.step_title.text(), editor.isVisible()) == ("Look", False)


def test_a_step_comes_back_in_the_middle_of_a_batch(launch):
    ui = launch(npl.resume(npl.load("circle"), 2))
    for unit, count in ("batch", 3), ("sample", 2), ("stage", 3):
        ui.choose(ui.toolbar.unit, unit)
        for _step in range(count):
            ui.click(ui.toolbar.step)
    before = (ui.params, ui.now.position, ui.session.cursor.step, ui.session.view.probe)
    ui.click(add_step(ui, "Halfway").try_own)
    assert (ui.params, ui.now.position, ui.session.cursor.step, ui.session.view.probe) == before


def test_steps_are_reordered_deleted_and_opened_again(launch, tmp_path):
    (tmp_path / "old.toml").write_text(LESSON + '[[steps]]\ntext = "Still XOR."\n')
    ui = launch("circle")
    ui.command("edit_lesson")
    editor = ui.window.teaching.editor
    drop(ui, editor, tmp_path / "old.toml")
    add_step(ui, "A circle")
    go_to(ui, 0, 1)
    ui.click(editor.outline.up)
    go_to(ui, 0)
    ui.click(editor.outline.delete)
    assert outline(ui) == ["1. A circle", "2. Still XOR."]
    ui.click(editor.outline.undo)
    ui.click(editor.outline.down)
    lines = ["1. A circle", "2. Go.", "2.1  2 + 2", "2.2  All right", "3. Still XOR."]
    assert outline(ui) == lines
    lesson = saved(ui, tmp_path / "new.toml")
    assert [lesson.setup(index).data.name for index in range(3)] == ["circle", "xor", "xor"]

    later = launch("and")
    later.command("edit_lesson")
    assert outline(later) == []
    later.click(later.window.teaching.editor.open_file)
    later.answer_file(tmp_path / "new.toml")
    assert outline(later) == lines


def test_every_kind_of_goal_can_be_written_and_met(launch, tmp_path):
    ui = launch("xor")
    editor = add_step(ui, "All")
    editor.resize(900, 560)  # as on a real screen
    for kind in KINDS:
        form = add_goal(ui, kind, kind)
        if kind.startswith(("Multiple", "Predict")):
            ui.click(form.fields.add)
            for line, text in zip(form.fields.lines, "abc", strict=True):
                write(ui, line.words, text)
            ui.tick(form.fields.lines[2].is_right)
            ui.click(form.fields.lines[0].remove)
        assert clipping.faults(editor) == []
    ui.session.open(npl.resume(npl.load("xor"), 300))
    for goal in 0, 1:
        go_to(ui, 0, goal)
        ui.click(editor.form.solve)
    goals = saved(ui, tmp_path / "all.toml").steps[0].goals
    assert (goals[1].values, goals[3].options, goals[3].answer) == ((0, 1, 1, 0), ("b", "c"), 2)
    ui.click(editor.try_own)
    for index in range(5):
        if ticks(ui)[index] == "○":
            ui.click(ui.lesson.rows[index].show_me)
    write(ui, ui.lesson.rows[5].essay, "So.")
    assert ticks(ui) == "✓✓✓✓✓●"


def test_a_goal_follows_its_conditions_and_refuses_a_bad_one(launch, tmp_path):
    ui = launch(npl.resume(npl.load("wave"), 5))
    editor = add_step(ui, "Fit")
    form = add_goal(ui, KINDS[0], "Fit it")
    assert float(form.fields.lines[0].amount.text()) == pytest.approx(1.5 * ui.now.scores.test_loss, rel=0.05)
    assert "met as soon as" in form.remarks.text()
    ui.click(form.fields.add)
    ui.choose(form.fields.lines[1].measure, "the optimiser")
    ui.choose(form.fields.lines[1].option, "adam")
    assert form.trust.text() == "Marking takes these on trust: the optimiser."
    write(ui, form.fields.lines[0].amount, "low")
    ui.click(editor.save)
    assert "Mend this goal first" in editor.status.text()
    write(ui, form.fields.lines[0].amount, "0,02")
    go_to(ui, 0)
    ui.click(editor.form.untrain)
    step = saved(ui, tmp_path / "fit.toml").steps[0]
    assert (step.start.train, step.goals[0].at_most, step.goals[0].equal) == (
        0,
        {"test_loss": 0.02},
        {"optimizer": "adam"},
    )
    ui.click(editor.try_own)
    assert ui.lesson.rows[0].words.text() == (
        "Fit it\nOn this step's own data: the test loss (Squared error) must be at most 0.02; the optimiser must be adam."
    )


def test_a_step_shows_only_the_ticked_panels_and_controls(launch):
    ui = launch("circle")
    editor = add_step(ui, "Few")
    for button, text in (editor.form.panels, "Output"), (editor.form.controls, "Learning settings"):
        ui.pick(button, text)
        button.options.close()
    ui.click(editor.try_own)
    shown = [widget.isVisible() for widget in (ui.output, ui.toolbar.play, ui.diagram, ui.learning)]
    assert shown == [True, True, False, False]


def test_an_unsaved_lesson_outlasts_the_window_and_a_change_of_theme(launch):
    ui = launch("xor")
    add_step(ui, "Not saved")
    ui.window.choose(theme="light")
    ui.settle()
    assert outline(ui) == ["1. Not saved"]
    ui.window.close()
    again = launch("and")
    again.command("edit_lesson")
    again.click(again.window.teaching.editor.new)
    assert "not saved" in question(again).text()
    assert outline(again) == ["1. Not saved"]


def test_the_key_that_quits_works_in_the_editor_and_keeps_the_draft(launch):
    ui = launch("xor")
    editor = add_step(ui, "Not saved")
    ui.qtbot.waitUntil(editor.isActiveWindow)
    ui.key(Qt.Key.Key_Q, editor, Qt.KeyboardModifier.ControlModifier)
    assert not ui.window.isVisible()
    again = launch("and")
    again.command("edit_lesson")
    assert outline(again) == ["1. Not saved"]


def test_a_second_window_leaves_the_first_ones_draft_alone(launch):
    first = launch("xor")
    add_step(first, "Mine")
    first.until(lambda: list(home().glob("drafts/*.msgpack")))
    second = launch("and")
    second.command("edit_lesson")
    assert outline(second) == []


def test_a_slide_shows_slope_and_hidden_as_they_were(launch):
    ui = launch("circle")
    ui.choose(ui.tab("Slope").rows, "One sample")
    ui.choose(ui.tab("Hidden").layer, "Layer 1")
    slide = lesson_text(add_step(ui, "Both")._draft.lesson)
    audience = launch("and")
    audience.window.controller.start(slide)
    audience.settle()
    assert audience.tab("Slope").rows.currentText() == "One sample"
    assert audience.tab("Hidden").layer.currentText() == "Layer 1"


def test_a_lesson_that_was_opened_is_saved_to_its_own_file(launch, tmp_path):
    (own := tmp_path / "own.toml").write_text(LESSON)
    ui = launch("xor")
    ui.window.opener.open(own)
    ui.settle()
    ui.click(add_step(ui, "One more").save)
    assert "One more" in own.read_text()


def test_after_a_restart_the_next_step_comes_last(launch):
    ui = launch("xor")
    for title in "A", "B":
        add_step(ui, title)
    ui.window.close()
    again = launch("and")
    add_step(again, "C")
    assert outline(again) == ["1. A", "2. B", "3. C"]


def test_a_step_keeps_any_nudge_that_the_window_allows(launch):
    ui = launch("xor")
    ui.session.set_view(nudge=-50)
    add_step(ui, "Backwards")
    assert ui.window.teaching.editor._draft.lesson.steps[0].start.nudge == -50


def test_a_save_that_is_under_way_outlasts_a_change_of_theme(launch, tmp_path):
    (own := tmp_path / "own.toml").write_text(LESSON)
    ui = launch("xor")
    ui.command("edit_lesson")
    old_editor = ui.window.teaching.editor
    drop(ui, old_editor, own)
    add_step(ui, "Saved")
    disk_is_free = threading.Event()
    old_editor._draft.worker.start(lambda: disk_is_free.wait(30), lambda _result: None)
    old_editor.save.click()
    ui.window.choose(theme="light")
    ui.until(lambda: ui.window.teaching.editor is not old_editor)
    ui.qtbot.wait(20)
    disk_is_free.set()
    ui.settle()
    assert "Saved" in own.read_text()
    assert ui.window.teaching.editor.status.text() == "“own.toml” is written."
    ui.until(lambda: not isValid(old_editor))


def test_saving_loses_neither_comments_nor_answers_unasked(launch, tmp_path):
    (own := tmp_path / "own.toml").write_text(text := "# for week 3" + LESSON)
    ui = launch("xor")
    ui.command("edit_lesson")
    editor = ui.window.teaching.editor
    drop(ui, editor, own)
    ui.click(editor.save)
    assert "has comments" in question(ui).text()
    question(ui).reject()
    ui.click(editor.hand_out)
    ui.answer_file(own, overwrite=True)
    assert ("is your own copy" in editor.status.text(), own.read_text()) == (True, text)


def test_a_clicker_moves_through_a_talk_in_full_screen(launch, monkeypatch):
    ui = launch("xor")
    monkeypatch.setattr(type(ui.window.screen()), "size", lambda _screen: QSize(1280, 720))
    editor = add_step(ui, "One", "A gate.")
    ui.session.open(npl.resume(npl.load("circle"), 5))
    add_step(ui, "Two")
    usual_width = theme.pen("black", 2).widthF()
    try:
        ui.click(editor.present)
        ui.until(lambda: theme.scale > 1)
        ui.window.activateWindow()
        ui.qtbot.waitActive(ui.window)
        ui.settle()
        assert (ui.window.isFullScreen(), ui.window.menuBar().height(), theme.scale) == (True, 0, 1.3)
        assert theme.pen("black", 2).widthF() > 1.5 * usual_width
        titles = []
        for key in Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp:
            ui.neuron.rows[0].slider.setFocus()  # which would take these keys for itself
            ui.key(key)
            titles.append((ui.lesson.step_title.text(), ui.now.epoch))
        assert titles == [("One", 0), ("Two", 5), ("Two", 5), ("One", 0)]
        ui.click(ui.toolbar.step)
        assert ui.now.epoch == 1
        ui.key(Qt.Key.Key_Escape)
        ui.settle()
        assert (theme.scale, ui.window.isFullScreen()) == (1, False)
        ui.command("present")
        for _step in "One", "Two":
            ui.click(ui.lesson.next)
        assert (ui.session.project.work, ui.window.isFullScreen()) == (None, False)
    finally:
        apply_preferences(preferences())
