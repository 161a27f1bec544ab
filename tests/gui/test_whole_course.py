"""Every lesson of the course, played through the window."""

import tomllib
from pathlib import Path

import pytest

from neuralplay.course.goals import Calculate, Choose, Predict
from neuralplay.course.lessons import course, lesson_from
from tests.course.homework import grade

# For each lesson, what to type for each `number` goal. It is worked out apart from the app, so that a scene cannot
# drift away from its text.
ANSWERS = Path(__file__).parents[1] / "course" / "answers"
MARKS = {"lesson-21": pytest.mark.long, "lesson-22": pytest.mark.long}  # they train convolutions on MNIST


def met(ui):
    return [row.goal.name in ui.session.frame().lesson.met for row in ui.lesson.rows]


@pytest.mark.parametrize("name", [pytest.param(name, marks=MARKS.get(name, ())) for name in course()])
def test_every_goal_starts_unmet_and_is_met_by_its_solution(launch, name):
    answers = tomllib.loads((ANSWERS / f"{name}.toml").read_text("utf-8"))
    ui = launch()
    ui.patience = 120  # Show me trains a convolutional network on MNIST
    ui.window.controller.start(name)
    ui.settle()
    for index, step in enumerate(lesson_from(name).steps):
        if index:
            ui.click(ui.lesson.next)
        for done, row in enumerate(ui.lesson.rows):
            goal = row.goal
            assert met(ui) == [True] * done + [False] * (len(step.goals) - done), goal.name
            ui.until(lambda goal=goal: ui.window.workspace.highlight.isVisible() == bool(goal.point))
            ui.click(row.hint)
            if isinstance(goal, Calculate):
                ui.type(row.box, answers.pop(goal.name))
            elif isinstance(goal, Choose):
                assert not (isinstance(goal, Predict) and ui.toolbar.play.isVisible())
                ui.tick(row.options[goal.answer - 1])
            else:
                ui.click(row.show_me)
            ui.until(lambda done=done: met(ui)[done])
    assert answers == {}
    assert all(grade(name, ui.session.project)[0])
