import os
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox

import neuralplay as npl
from neuralplay.core.batches import Position
from neuralplay.formats.projects import nplay
from neuralplay.gui.storage import autosave, preferences
from tests.course.test_lessons import LESSON


def drop(ui, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    ui.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    ui.settle()


def test_save_open_recent_and_undo_keep_each_project_with_its_file(launch, tmp_path):
    ui = launch("xor")
    ui.click(ui.toolbar.step)
    ui.command("save")
    ui.answer_file(tmp_path / "first")
    assert ui.window.windowTitle() == "first.nplay — neuralplay"
    ui.command("new")
    ui.command("save")
    ui.answer_file(tmp_path / "second")
    ui.command("open")
    ui.answer_file(tmp_path / "first.nplay")
    assert ui.now.network.sizes == [2, 4, 1]
    ui.command("undo")
    ui.type(ui.neuron.rows[0].box, "7")
    ui.command("save")
    assert nplay.load(tmp_path / "second.nplay").now.network.params[0] == 7
    assert [text.split()[0] for text, _open in ui.window.files.recent()] == ["second.nplay", "first.nplay"]


def test_a_name_with_a_dot_gets_its_ending_and_replaces_nothing_unasked(launch, tmp_path):
    ui = launch("xor")
    ui.command("save_as")
    ui.answer_file(tmp_path / "jin.kim")
    saved = (tmp_path / "jin.kim.nplay").read_bytes()

    ui.click(ui.toolbar.step)
    ui.command("save_as")
    ui.answer_file(tmp_path / "jin.kim")
    assert (tmp_path / "jin.kim.nplay").read_bytes() == saved
    (replace,) = [button for button in ui.window.findChild(QMessageBox).buttons() if button.text() == "Replace"]
    ui.click(replace)
    assert nplay.load(tmp_path / "jin.kim.nplay").now.epoch == 1

    ui.command("save_as")
    ui.answer_file(tmp_path / "loud.NPLAY")
    assert ui.window.windowTitle() == "loud.NPLAY — neuralplay"


def test_a_damaged_file_changes_nothing(launch, tmp_path):
    ui = launch()
    project = ui.session.project
    (tmp_path / "bad.nplay").write_text("not a zip")
    drop(ui, tmp_path / "bad.nplay")
    assert "bad.nplay: This is not a whole" in ui.message
    assert ui.session.project is project


def test_comes_back_after_a_quit(launch):
    ui = launch("circle")
    ui.click(ui.toolbar.step)
    ui.key(Qt.Key.Key_Left, ui.diagram.canvas)
    ui.window.close()
    again = launch()
    assert (again.params, again.neuron.heading.text()) == (ui.params, "Neuron 1 of layer 2")


def test_replaced_work_can_be_recovered_after_a_quit(launch):
    ui = launch()
    ui.type(ui.neuron.rows[0].box, "7")
    for title in "Circle", "Spiral":  # the untouched circle is not worth keeping
        ui.entry("shapes", title)
    ui.window.close()
    again = launch()
    assert again.now.data.title == "Spiral"
    ((_title, recover),) = again.window.files.recoverable()
    recover()
    again.settle()
    assert again.params[0] == 7


def test_part_of_a_long_epoch_that_was_undone_can_be_recovered(launch):
    ui = launch(npl.load("mnist", hidden=0, train_rows=10_000, batch=100))
    ui.session.train_to(Position(0, 4000))
    ui.settle()
    ui.undo()
    ui.window.close()
    assert [entry.partition("  (")[0] for entry in launch().entries("recover")] == ["MNIST: 784–10, epoch 0.4"]


def test_a_file_dialog_opens_where_the_last_one_was(launch, tmp_path):
    ui = launch("xor")
    ui.entry("export", "NumPy script…")
    ui.answer_file(tmp_path / "network.py")
    ui.command("save_as")
    assert Path(ui.window.findChildren(QFileDialog)[-1].directory().path()) == tmp_path


@pytest.mark.parametrize(("entry", "message"), [("Network…", "is written"), ("Output…", "no longer on show")])
def test_a_picture_is_of_the_project_as_it_is_when_its_file_is_chosen(launch, tmp_path, entry, message):
    ui = launch("xor")
    ui.entry("save_picture", entry)
    ui.session.open(npl.load("digits", hidden="4-4-4"))
    ui.settle()
    ui.answer_file(tmp_path / "picture.png")
    assert message in ui.message


def test_autosaves_without_a_quit(launch, monkeypatch):
    monkeypatch.setattr(autosave, "AUTOSAVE_SECONDS", 0.01)
    ui = launch()
    ui.type(ui.neuron.rows[0].box, "7")
    ui.until(lambda: list(preferences.home().glob("autosave/*/window.json")))
    (file,) = preferences.home().glob("autosave/*/work.nplay")
    assert nplay.load(file).now.network.params[0] == 7


def test_two_windows_keep_their_own_work(launch):
    first = launch()
    first.type(first.neuron.rows[0].box, "1")
    first.window.close()
    first, second = launch(), launch()
    assert (first.params[0], second.params[0]) == (1, pytest.approx(0.387, abs=1e-3))
    second.type(second.neuron.rows[0].box, "2")
    second.window.close()
    first.window.close()
    third = launch()
    ((_title, recover),) = third.window.files.recoverable()
    kept = third.params[0]
    recover()
    third.settle()
    assert {kept, third.params[0]} == {1, 2}


def test_saving_over_another_windows_save_asks_first(launch, tmp_path):
    first, second, path = launch(), launch(), tmp_path / "shared.nplay"
    first.window.files.save_to(path)
    first.settle()
    drop(second, path)
    second.type(second.neuron.rows[0].box, "2")
    second.command("save")
    first.command("save")
    assert "has changed" in first.window.findChild(QMessageBox).text()
    assert nplay.load(path).now.network.params[0] == 2


def teachers_lesson(ui, folder):
    (folder / "homework.toml").write_text(LESSON)
    drop(ui, folder / "homework.toml")


REPLACEMENTS = {
    "a data button": lambda ui: ui.click(ui.data.choices["xor"]),
    "real data": lambda ui: ui.click(ui.data.choices["iris"]),
    "drawing": lambda ui: ui.click(ui.data.choices["drawn"]),
    "an example": lambda ui: ui.entry("shapes", "Circle"),
    "a lesson": lambda ui: ui.entry("lessons", ui.entries("lessons")[0]),
    "reset": lambda ui: ui.click(ui.toolbar.reset),
    "new weights": lambda ui: ui.click(ui.toolbar.new_weights),
}


@pytest.mark.parametrize("how", REPLACEMENTS)
def test_a_trained_run_can_be_recovered_after_whatever_replaced_it(launch, how):
    ui = launch("spiral")
    ui.click(ui.toolbar.step)
    trained = ui.params
    REPLACEMENTS[how](ui)
    ui.window.close()
    again = launch()
    assert len(again.entries("recover")) == 1
    again.recover("Spiral: 2–8–8–8–1, epoch 1 ")
    assert again.params == trained


def test_a_network_trained_in_a_lesson_can_be_recovered(launch, tmp_path):
    ui = launch()
    teachers_lesson(ui, tmp_path)
    ui.click(ui.toolbar.step)
    trained = ui.params
    ui.click(ui.lesson.free_play)
    ui.window.close()
    again = launch()
    again.recover("XOR, step 1")
    assert (again.params, again.lesson.isVisible()) == (trained, True)


def test_drawn_points_are_kept_even_untrained_and_work_that_undo_brings_back_is_not_kept_twice(launch):
    ui = launch("circle")
    ui.click(ui.data.choices["drawn"])
    ui.entry("gates", "XOR")
    assert [text.split(":")[0] for text in ui.entries("recover")] == ["Your points"]
    ui.command("undo")
    ui.window.close()
    assert launch().entries("recover") == []


def test_save_after_a_data_button_leaves_the_open_file_alone(launch, tmp_path):
    ui = launch("spiral")
    ui.click(ui.toolbar.step)
    ui.window.files.save_to(path := tmp_path / "spiral.nplay")
    ui.settle()
    ui.click(ui.data.choices["xor"])
    ui.command("save")
    assert nplay.load(path).now.data.title == "Spiral"
    ui.answer_file(tmp_path / "xor")
    assert nplay.load(tmp_path / "xor.nplay").now.data.title == "XOR"


def test_an_autosave_that_fails_is_tried_again(launch, monkeypatch):
    def refuse(*_arguments):
        raise OSError(5, "Input/output error")

    monkeypatch.setattr(autosave, "AUTOSAVE_SECONDS", 0.01)
    ui = launch()
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", refuse)
        ui.type(ui.neuron.rows[0].box, "7")
        ui.until(lambda: "Input/output error" in ui.message)
    ui.until(lambda: list(preferences.home().glob("autosave/*/window.json")), seconds=5)
    (file,) = preferences.home().glob("autosave/*/work.nplay")
    assert nplay.load(file).network.params[0] == 7


def test_what_a_killed_autosave_left_is_cleared_away(launch):
    (slot := preferences.home() / "autosave" / "abc").mkdir(parents=True)
    (slot / ".neuralplay-1-2.part").write_text("half")
    launch()
    assert not slot.exists()
