import csv

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

import neuralplay as npl
from neuralplay.analysis.comparison.summaries import questions
from neuralplay.gui.storage.preferences import prefer


def compare(ui):
    ui.click(ui.toolbar.compare)
    return finished(ui)


def finished(ui):
    window = ui.window.comparing
    ui.until(lambda: not window.running and not window.worker.busy)
    return window


def test_a_pin_keeps_its_curve_and_boundary_and_says_what_differs(launch):
    ui = launch("moons")
    ui.click(ui.toolbar.step)
    curve, boundary = ui.loss.plot.points, ui.output.lines
    ui.click(ui.loss.pin)
    ui.click(ui.toolbar.reset)
    ui.type(ui.learning.settings["rate"], "0.5")
    ((label, points),) = ui.loss.plot.pinned
    assert label == "rate 0.1"
    np.testing.assert_array_equal(points, curve)
    assert [line.tolist() for line in ui.output.pinned[0]] == [line.tolist() for line in boundary]
    ui.click(ui.loss.unpin)
    assert ui.loss.plot.pinned == ui.output.pinned == []


def test_a_ready_question_sorted_exported_and_a_run_opened(launch, tmp_path):
    ui = launch()
    window = compare(ui)
    ui.pick(window.form.questions, questions()["xor"].title)
    finished(ui)
    assert [(row["hidden"], row["runs"]) for row in window.table.model.rows] == [("2", 100), ("3", 100), ("4", 100)]
    ui.click(window.table.tabs, QPointF(window.table.tabs.tabRect(2).center()))
    finished(ui)
    header = window.table.view.horizontalHeader()
    for _twice in range(2):
        ui.click(
            header.viewport(),
            QPointF(header.sectionViewportPosition(window.table.model.names.index("train_loss")) + 20, 9),
        )
    worst = window.table.model.rows[0]
    assert worst["train_loss"] == max(row["train_loss"] for row in window.table.model.rows)

    ui.click(window.save_table)
    ui.answer_file(tmp_path / "runs")
    finished(ui)
    assert len(list(csv.DictReader((tmp_path / "runs.csv").read_text("utf-8-sig").splitlines()))) == 300
    ui.click(window.save_figure)
    ui.answer_file(tmp_path / "figure.svg")
    assert "XOR" in (tmp_path / "figure.svg").read_text("utf-8")

    ui.click(window.table.view.viewport(), QPointF(30, 8))
    assert ui.now.scores.train_loss == pytest.approx(worst["train_loss"])
    assert ui.toolbar.timeline.maximum() == 500


def test_stop_keeps_what_there_is_and_bad_values_are_named(launch):
    ui = launch("circle")
    window = compare(ui)
    ui.type(window.form.epochs, "1000000")
    ui.until(lambda: window.report and window.report.sampled_epochs[-1] == 1_000_000)
    ui.click(window.form.start)
    assert not finished(ui).report.finished
    ui.type(window.form.varied.rows[0].values, "0.1, quick")
    assert "“quick” is not a number" in finished(ui).status.text()


@pytest.mark.filterwarnings("ignore:The gradient fades")
def test_a_diagnosis_marks_its_neurons_and_its_fix_can_be_undone(launch):
    ui = launch(npl.resume(npl.load("circle", hidden="4-4-4-4-4-4", activation="sigmoid"), 60))
    assert "gradient fades" in ui.diagnosis.line.text()
    assert {node.layer for node in ui.session.view.flagged} == {0}
    ui.diagnosis.line.setFocus()
    ui.key(Qt.Key.Key_Tab, ui.diagnosis.line)
    ui.key(Qt.Key.Key_Return, ui.diagnosis.line)
    assert (ui.now.network.activations[0], ui.diagnosis.line.isVisible(), ui.session.view.flagged) == ("elu", False, ())
    ui.command("undo")
    assert ui.now.position.epoch == 60


def test_a_ready_question_stays_the_subject_until_the_playground_is_chosen(launch):
    ui = launch("circle")
    window = compare(ui)
    ui.pick(window.form.questions, questions()["perceptron"].title)
    finished(ui)
    ui.type(window.form.runs, "5")
    assert [(row["runs"], row["corrections"] > 0) for row in finished(ui).table.model.rows] == [(5, True)] * 3
    ui.click(window.table.tabs, QPointF(window.table.tabs.tabRect(2).center()))
    finished(ui)
    ui.click(window.table.view.viewport(), QPointF(30, 8))
    assert (ui.now.data.title, ui.now.data.train_count) == ("Random line", 20)

    ui.entry("shapes", "Circle")
    compare(ui)
    ui.click(window.form.start)
    assert finished(ui).subject.text().startswith("Circle")


@pytest.mark.parametrize("theme", ["light", "system"])
def test_the_systems_switch_to_dark_leaves_the_results(launch, theme):
    prefer(theme=theme)
    ui = launch("xor")
    results = repr(compare(ui).table.model.rows)
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    ui.settle()
    window = finished(ui)
    assert (window.isVisible(), repr(window.table.model.rows), window.form.runs.text()) == (True, results, "8")


def test_a_running_comparison_goes_on_in_a_new_look(launch):
    ui = launch("xor")
    old = compare(ui)
    old.form.fill({"rate": ["0.5"]}, runs=2, epochs=6_000)
    old.form.start.click()
    ui.until(lambda: old.report and 0 < old.report.progress < 1)
    ui.window.choose(text_size=100)
    ui.until(lambda: ui.window.comparing is not old)
    assert finished(ui).report.finished


def test_a_tile_of_the_last_comparison_opens_nothing_once_another_has_begun(launch):
    ui = launch("xor")
    window = compare(ui)
    window.form.fill({"rate": ["0.5"]}, runs=1, epochs=1)
    clicks = []

    def click_old_tile():
        if window.report and not window.report.charted:  # the first report, which has no tiles
            window.surfaces.keyPressEvent(
                QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
            )
            clicks.append(window.isVisible())

    window.worker.idle.connect(click_old_tile)
    ui.click(window.form.start)
    finished(ui)
    assert clicks == [True]
