"""Lessons 6 and 10: Slope and Chain show only what has been taught, and the hints work with the real controls."""

import pytest
from PySide6.QtWidgets import QToolButton

from neuralplay.course.scenes import scenes
from tests.gui.pixels import Picture, on_plot, words


def open_at(launch, lesson, goal):
    """At the step that has this goal."""
    index = next(scene.index for scene in scenes(lesson) if goal in scene.goals)
    ui = launch()
    ui.window.controller.start(lesson)
    ui.settle()
    turn(ui, index)
    return ui


def turn(ui, by):
    ui.window.controller.turn(by)
    ui.settle()


def panel(ui, name):
    return next(each for each in ui.window.workspace.panels if each.name == name)


def said_by(widget):
    return [each.text for each in words(widget)]


def is_met(ui, goal):
    return goal in ui.session.frame().lesson.met


def test_slope_gains_its_parts_as_they_are_taught(launch):
    ui = open_at(launch, "lesson-6", "valley-floor")
    slope = panel(ui, "slope")
    tangent = [(-0.5 + run, 0.0548 - 0.1302 * run) for run in (-0.2, -0.15)]
    assert not slope.working.isVisible()
    assert not any("slope" in text for text in said_by(slope.plot))
    assert not Picture(slope.plot).has_line(on_plot(slope.plot, tangent), "violet")

    turn(ui, 1)
    assert slope.nudge.isVisible()
    assert not slope.weight.isVisible()
    assert slope.working.toPlainText().endswith("−0.130")
    assert "slope" not in slope.working.toPlainText()

    turn(ui, 1)
    assert Picture(slope.plot).has_line(on_plot(slope.plot, tangent), "violet")
    assert slope.working.toPlainText().endswith("The exact slope is −0.130")
    assert not slope.step.isVisible()

    turn(ui, 1)
    assert slope.step.isVisible()
    assert "Next step" in slope.working.toPlainText()


def test_four_steps_reach_the_floor_and_a_long_one_waits_for_its_prediction(launch):
    ui = open_at(launch, "lesson-6", "descend")
    slope = panel(ui, "slope")
    for _press in range(4):
        assert not is_met(ui, "descend")
        ui.click(slope.step)
    assert is_met(ui, "descend")

    turn(ui, 1)
    assert not slope.step.isEnabled()
    assert not slope.rate.isEnabled()
    ui.window.controller.answer("long-step", "1")
    ui.settle()
    assert slope.step.isEnabled()
    ui.choose(slope.rate, "30")
    assert not is_met(ui, "overshoot")
    ui.click(slope.step)
    assert is_met(ui, "overshoot")


def test_chain_keeps_back_its_answers_and_formulas_and_keeps_its_path_lit(launch):
    ui = open_at(launch, "lesson-6", "middle-ratio")
    picture = panel(ui, "chain").picture
    assert "∂E/∂w₁ = 2.000 × ? × 0.218 = ?" in said_by(picture)
    assert picture._words.formulas(picture.chain.start, picture.chain.trunk[0]) == []

    turn(ui, 1)
    assert picture._words.formulas(picture.chain.start, picture.chain.trunk[0])
    assert ui.session.view.shows_chain


def test_chain_names_both_targets_and_the_hidden_input_of_a_later_sum(launch):
    chain = panel(open_at(launch, "lesson-10", "paths-add"), "chain")
    assert chain.sample.text().endswith("x = (2), t = (1, 0)")
    assert chain.picture._words.definition(chain.picture.chain.trunk[0].to).endswith("Σ w·x + b")
    assert chain.picture._words.definition(chain.picture.chain.branches[0][0].to).endswith("Σ w·h + b")


@pytest.mark.parametrize(("goal", "count"), [("own-h1", 3), ("own-output-delta", 3), ("hidden-delta", 1)])
def test_the_diagram_keeps_back_what_is_to_be_worked_out(launch, goal, count):
    ui = open_at(launch, "lesson-10", goal)
    assert sum(text.endswith("?") for text in said_by(ui.diagram.canvas)) == count


def test_the_step_through_cannot_be_left_where_there_is_no_step_back_into_it(launch):
    ui = launch()
    ui.window.controller.rehearse("lesson-10", 3)
    ui.settle()
    assert ui.stages.copy.isVisible()
    assert [button.text() for button in ui.stages.findChildren(QToolButton) if button.isVisible()] == ["Copy working"]
