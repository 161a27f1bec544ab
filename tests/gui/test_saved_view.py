"""A project keeps its view, which is no part of its work."""

from dataclasses import replace

import pytest

from neuralplay.experiment.presets import examples
from neuralplay.experiment.saved_view import SavedView
from neuralplay.experiment.state import Node
from neuralplay.formats.projects import nplay
from tests.gui.test_space import boxes, card_of, start


def arrange(ui):
    ui.tab("Matrices")
    ui.tab("Weights")
    ui.choose(ui.toolbar.unit, "sample")
    ui.slide(ui.toolbar.speed, ui.toolbar.speed.maximum())
    ui.entry("precision", "5 decimals")
    ui.session.set_view(selected=Node(0, 2), source=1)
    ui.click(card_of(ui, "weights").title_bar.enlarge)


def check_arranged(ui):
    assert list(boxes(ui)) == ["weights"]
    ui.command("all_panels")
    assert {"matrices", "weights"} <= set(boxes(ui))
    assert (ui.toolbar.unit.currentText(), ui.toolbar.speed.value()) == ("sample", ui.toolbar.speed.maximum())
    assert (ui.session.view.decimals, ui.session.view.weight) == (5, (0, 2, 1))


def test_the_view_is_saved_but_is_neither_a_change_nor_undone(launch, tmp_path):
    path = tmp_path / "mine.nplay"
    ui = launch("xor")
    ui.click(ui.toolbar.step)
    ui.window.files.save_to(path)
    arrange(ui)
    assert "•" not in ui.window.windowTitle()
    ui.command("save")
    assert "•" not in ui.window.windowTitle()
    ui.command("undo")
    assert (ui.now.position.epoch, ui.session.frame().can_undo) == (0, False)
    check_arranged(ui)

    other = launch("circle")
    other.window.files.open(path)
    other.settle()
    check_arranged(other)
    assert "•" not in other.window.windowTitle()


def test_the_view_outlasts_a_theme_a_lesson_and_a_quit(launch):
    ui = launch("xor")
    arrange(ui)
    ui.window.choose(theme="light")
    ui.settle()
    assert list(boxes(ui)) == ["weights"]
    start(ui, "lesson-1")
    ui.click(ui.lesson.free_play)
    ui.window.close()
    check_arranged(launch())


def test_a_lesson_comes_back_with_its_view(launch):
    ui = launch()
    start(ui, "lesson-7")
    ui.click(card_of(ui, "table").title_bar.enlarge)
    ui.window.close()
    assert list(boxes(launch())) == ["table"]


def test_a_view_that_does_not_fit_is_passed_over(launch):
    view = SavedView(tabs=("gone", "pad"), enlarged="gone", selected=(9, 99), source=500)
    ui = launch(replace(examples()["xor"].project(), view=view))
    ui.tab("Table")
    assert {"diagram", "output", "table"} <= set(boxes(ui))
    assert ui.session.view.weight == (1, 0, 0)


@pytest.mark.parametrize("view", [{"speed": 7}, {"decimals": 99}, {"tabs": 3}, "wide", []])
def test_a_damaged_view_does_not_cost_the_project(tmp_path, view):
    path = tmp_path / "mine.nplay"
    nplay.save(replace(examples()["xor"].project(), view=view), path)
    assert nplay.load(path).view is None


def test_a_step_opens_the_tab_that_it_names(launch):
    ui = launch()
    start(ui, 'title = "Tabs"\n[[steps]]\ntext = "Look."\nshow = ["matrices"]\nstart.tab = "matrices"')
    assert "matrices" in boxes(ui)
    ui.window.close()
    assert "matrices" in boxes(launch())


def test_a_lessons_view_settings_stay_with_the_lesson(launch):
    ui = launch("and")
    ui.session.set_view(decimals=5)
    start(ui, "lesson-1")
    ui.session.set_view(threshold=True, overlays=("relu",), nudge=0.5, paragraph="# Forward")

    def settings():
        view = ui.session.view
        return view.threshold, view.overlays, view.nudge, view.paragraph, view.decimals

    in_lesson = settings()
    ui.session.open_example(examples()["or"])
    ui.settle()
    assert settings() == (False, (), 0.01, "", 5)
    ui.command("undo")
    assert settings() == in_lesson
