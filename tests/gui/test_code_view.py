import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import neuralplay as npl
from neuralplay.experiment.coursework import Coursework
from neuralplay.gui.session.frame import LessonStatus
from neuralplay.gui.style import theme


def lit_lines(panel):
    """The lines in sight that are painted on the highlight's colour."""
    viewer = panel.viewer
    picture = viewer.viewport().grab().toImage()
    lit = []
    block = viewer.firstVisibleBlock()
    while block.isValid():
        y = round(viewer.blockBoundingGeometry(block).translated(viewer.contentOffset()).center().y())
        if y < picture.height() and picture.pixelColor(6, y).name() == theme.colors.highlight:
            lit.append(block.text().strip())
        block = block.next()
    return lit


def test_the_copy_prints_the_output_that_is_on_screen(launch):
    ui = launch("xor")
    panel = ui.tab("Code")
    ui.type(ui.neuron.rows[0].box, "1.23456789")
    text = panel.viewer.toPlainText()
    assert "W2 = np.array([[1.235, " in text
    ui.click(panel.copy)
    printed = []
    exec(QApplication.clipboard().text(), {"print": printed.append})
    frame = ui.session.frame()
    assert printed[0] == pytest.approx(frame.value(ui.now.first_output), abs=1e-12)
    assert f"y = sigmoid(z2)  # [{printed[0][0]:.3f}]" in text


def test_each_stage_lights_its_lines_and_scrolls_to_them(launch):
    ui = launch(npl.load("xor", hidden=2, batch=1))
    panel = ui.tab("Code")
    assert lit_lines(panel) == []
    ui.session.set_pacing(unit="stage")
    for beginning in "z1 = ", "z2 = ", "e = y - t", "delta2 = ", "delta1 = ", "W1 -= ":
        ui.session.step()
        ui.settle()
        heading, first, *_others = lit_lines(panel)
        assert heading == f"# {ui.session.cursor.stage.label}"
        assert first.startswith(beginning)
    delta = ui.session.cursor.batch.trace.output.delta[0, 0]
    assert f"delta2 = e  # [{delta:.3f}]" in panel.viewer.toPlainText()
    ui.session.set_view(probe=(0.5, 0.5))
    ui.settle()
    assert lit_lines(panel) == []


def test_a_gate_gains_its_loop_when_it_trains(launch):
    ui = launch("threshold-and")
    panel = ui.tab("Code")
    assert "def gate(x):" in panel.viewer.toPlainText()
    ui.session.step()
    ui.settle()
    assert "for epoch in" in panel.viewer.toPlainText()


def test_a_concealed_number_is_neither_shown_nor_copied(launch):
    ui = launch("forward-pass")
    panel = ui.tab("Code")
    y = ui.session.frame().value(ui.now.first_output)
    assert f"{y:.3f}" in panel.viewer.toPlainText()
    ui.session.show_lesson(LessonStatus(secrets=(y,)))
    ui.settle()
    assert f"{y:.3f}" not in panel.viewer.toPlainText()
    assert not panel.copy.isEnabled()


def test_the_weights_follow_training_and_are_all_up_to_date_at_a_pause(launch):
    ui = launch(npl.load("circle", hidden=[8, 8, 8]))
    panel = ui.tab("Code")
    before = panel.viewer.toPlainText()
    ui.flat_out()
    ui.until(lambda: panel.viewer.toPlainText() != before)
    ui.session.pause()
    ui.settle()
    shown = re.search(r"b4 = np.array\(\[(.*)\]\)", panel.viewer.toPlainText())[1]
    assert float(shown) == np.round(ui.params[-1], 3)


def test_a_copy_that_is_too_large_is_refused_in_words(launch):
    ui = launch(npl.load("xor", hidden=[512, 512, 512]))
    ui.click(ui.tab("Code").copy)
    assert "Export it as NumPy" in ui.message


def test_another_step_of_a_lesson_shows_the_code_from_its_top_or_at_its_lit_lines(launch):
    ui = launch(npl.load("circle", hidden=[8, 8, 8]))
    panel = ui.tab("Code")
    bar = panel.viewer.verticalScrollBar()

    def show_step(lesson, step):
        frame = ui.session.frame()
        panel.present(replace(frame, project=replace(frame.project, work=Coursework(lesson=lesson, step=step))))

    show_step("lesson-6", 0)
    bar.setValue(bar.maximum())
    show_step("lesson-6", 0)
    assert bar.value() > 0
    show_step("lesson-9", 0)
    assert bar.value() == 0

    ui.session.set_view(paragraph="for epoch")
    show_step("lesson-9", 0)
    at_lit_lines = bar.value()
    bar.setValue(0)
    show_step("lesson-9", 1)
    assert bar.value() == at_lit_lines > 0
