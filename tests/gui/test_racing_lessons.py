"""Lessons whose goals are about pins and about the stop."""

from neuralplay.course.lessons import Step
from neuralplay.course.scenes import scenes
from neuralplay.gui.panels.loss import LossPanel


def open_at(launch, lesson, goal):
    ui = launch()
    ui.window.controller.start(lesson)
    ui.settle()
    for scene in scenes(lesson):
        if goal in scene.goals:
            break
        ui.window.controller.turn(1)
        ui.settle()
    return ui


def test_a_run_pinned_by_hand_counts(launch):
    ui = open_at(launch, "lesson-16", "momentum-race")
    ui.session.pin()
    ui.settle()
    ui.click(ui.toolbar.reset)
    ui.choose(ui.learning.settings["optimizer"], "Momentum")
    ui.flat_out()
    ui.until(lambda: "momentum-race" in ui.session.frame().lesson.met)


def test_show_me_brings_its_stop(launch):
    ui = open_at(launch, "lesson-18", "stop-early")
    ui.window.controller.show_me("stop-early")
    ui.settle()
    assert ui.learning.stops["when"].currentText() == "When validation stops improving"


def test_a_race_has_the_pin_without_compare(launch):
    ui = open_at(launch, "lesson-16", "momentum-race")
    assert ui.landscape.race.isVisible()
    assert ui.window.findChild(LossPanel).pin.isVisible()
    assert not ui.toolbar.compare.isVisible()


def test_showing_compare_shows_the_pin_too():
    assert {"compare", "pin"}.isdisjoint(Step(text="", show=("compare",)).hidden_controls)
