"""From projects to a lesson's file, and back."""

import tomllib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

import neuralplay as npl
from neuralplay.course import editing
from neuralplay.course.attempts import FACTS, MEASURES
from neuralplay.course.capture import remarks_on, solution_for, untrained
from neuralplay.course.editing import Spot
from neuralplay.course.goals import Calculate, Explain, Reach
from neuralplay.course.homework import handout_of
from neuralplay.course.lessons import Lesson, Step, course, lesson_from
from neuralplay.course.measures import EXACT_NAMES, read_value, what_is_measured
from neuralplay.course.moves import Move
from neuralplay.course.scenes import Scene, scene_of
from neuralplay.course.writing import has_comments, lesson_text
from neuralplay.experiment.edits.weights import set_frozen, set_weight
from neuralplay.validation import is_same
from tests.course.homework import lesson_of
from tests.formats.samples import write_nasty


def reopened(project):
    return scene_of(lesson_text(lesson_of(project)), 0).start.project


def test_a_step_is_as_short_as_a_person_would_write_it():
    goal = Reach(text="Go", at_least={"accuracy": 1.0})
    assert lesson_text(lesson_of(npl.resume(npl.load("xor"), 40), goal)).splitlines() == [
        'title = "Title"',
        "",
        "[[steps]]",
        'text = "Text"',
        'example = "xor"',
        "start.train = 40",
        'show = ["all"]',
        "",
        "[[steps.goals]]",
        'kind = "reach"',
        'text = "Go"',
        "at_least.accuracy = 1",
    ]


def test_a_quick_run_comes_back_with_its_curve():
    project = npl.resume(npl.load("moons", hidden="5", noise=10, rate=0.05), 20)
    assert "neurons" not in lesson_text(lesson_of(project))
    assert np.array_equal(reopened(project).history.curve, project.history.curve, equal_nan=True)


@pytest.mark.parametrize(
    "make",
    [
        lambda: npl.resume(set_weight(npl.resume(npl.load("xor"), 5), 0, 2.5), 5),
        lambda: npl.resume(npl.load("circle", rate=3, batch=1), 8),  # which wanders off after the least change
        lambda: npl.resume(npl.load("mnist", hidden="c2x5p", train_rows=64), 1),
    ],
    ids=["edited", "chaotic", "float32"],
)
def test_a_run_that_might_not_repeat_is_written_as_its_weights(make):
    project = make()
    again = reopened(project)
    assert again.now.epoch == 0
    np.testing.assert_array_equal(again.network.params, project.network.params, strict=True)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_tables_rows_are_written_once_and_survive_their_step(tmp_path):
    table = write_nasty(tmp_path / "t.csv")
    first, second = (lesson_of(npl.load(table, hidden=size)).steps[0] for size in (3, 4))
    text = lesson_text(Lesson("Title", (first, second, second)))
    assert (text.count("setup.rows"), text.count("hidden = [4]")) == (1, 1)
    last = editing.delete(editing.delete(editing.with_own_setups(lesson_from(text)), Spot(0)), Spot(0))
    assert is_same(lesson_from(lesson_text(last)).setup(0), second.setup)


@pytest.mark.parametrize("name", ["lesson-3", "lesson-6", "lesson-12", "lesson-18"])
def test_a_lesson_means_the_same_after_the_editor_has_saved_it(name):
    lesson = editing.with_own_setups(lesson_from(name))
    assert is_same(editing.with_own_setups(lesson_from(lesson_text(lesson))), lesson)


@given(st.text(st.sampled_from("ab '\"\\\n\t#{}[]=\x00\x7f한")))
def test_any_text_is_written_so_that_it_reads_back(text):
    lesson = Lesson(text, (Step(text, goals=(Explain(text=text),)),))
    written = lesson_text(lesson)
    assert lesson_from(written) == lesson
    assert not has_comments(written)
    assert has_comments(written + "# mine")


def test_latex_is_written_without_doubled_backslashes():
    assert r"text = '\(\frac{a}{b}\)'" in lesson_text(Lesson("T", (Step(r"\(\frac{a}{b}\)"),)))


@pytest.mark.parametrize("name", ["lesson-5", "lesson-10"])
def test_a_handout_holds_no_answer(name):
    steps = tomllib.loads(lesson_text(handout_of(lesson_from(name))))["steps"]
    keys = {key for step in steps for goal in step.get("goals", []) for key in goal}
    secret = {"answer", "solution", "because", "replies", "mistakes"}
    assert secret <= {
        key for step in tomllib.loads(course()[name])["steps"] for goal in step.get("goals", []) for key in goal
    }
    assert not keys & secret


def test_only_a_handout_does_without_answers():
    lesson = lesson_of(npl.load("xor"), Calculate(text="2 + 2", answer=4))
    with pytest.raises(npl.InputError, match="Step 1, goal 1: The question needs its “answer”"):
        lesson_text(structs.replace(handout_of(lesson), handout=False))


def test_each_name_draws_its_own_data_however_it_is_typed():
    text = lesson_text(structs.replace(lesson_of(npl.load("circle")), data_from_name=True))

    def points(name):
        return scene_of(text, 0, name).blank.now.data.table.values.tolist()

    assert points("Kim Minji") == points(" kim  MINJI") != points("Kim Minju")
    assert points("김민지") == points("\u1100\u1175\u11b7민지")  # as macOS spells it
    assert points("") == npl.load("circle").now.data.table.values.tolist()


def test_a_goal_says_exactly_what_it_measures():
    goal = Reach(text="", at_least={"test_accuracy": 0.955}, at_most={"train_loss": 0.01}, equal={"scaling": False})
    assert what_is_measured(goal, Scene(lesson_of(npl.load("circle")), 0)) == (
        "On this step's own data: the test accuracy must be at least 95.5%; "
        "the training loss (Squared error) must be at most 0.01; the scaling of the inputs must be no."
    )
    assert set(EXACT_NAMES) == {*MEASURES, *FACTS}


@pytest.mark.parametrize(
    ("typed", "value"), [("95", 0.95), ("95,5 %", 0.955), ("1%", 0.01), ("0.95", None), ("120", None)]
)
def test_an_accuracy_is_a_percentage_or_is_refused(typed, value):
    if value is None:
        with pytest.raises(npl.InputError, match="accuracy"):
            read_value("accuracy", typed, npl.load("xor").now)
    else:
        assert read_value("accuracy", typed, npl.load("xor").now) == value


def test_a_solution_names_the_settings_that_were_changed():
    scene = Scene(lesson_of(npl.load("xor", hidden=0), Reach(text="Go", at_least={"accuracy": 1})), 0)
    with pytest.raises(npl.InputError, match="does not meet this goal"):
        solution_for(scene, "1.1", npl.resume(npl.load("and")), None, Move())
    solution = solution_for(scene, "1.1", npl.resume(npl.load("xor", hidden=6, rate=0.4), 150), None, Move())
    assert (solution.set["hidden"], solution.set["rate"], solution.train, solution.weights) == ("6", 0.4, 150, None)


@pytest.mark.parametrize(
    ("source", "goal", "remark"),
    [
        ("xor", Reach(text="", at_least={"test_accuracy": 0.9}), "no test rows"),
        ("wave", Reach(text="", at_least={"accuracy": 0.9}), "no accuracy"),
        ("xor", Reach(text="", at_most={"neurons": 9}), "met as soon as"),
        ("xor", Reach(text="", at_most={"train_loss": 1e-9}, solution=Move(train=3)), "no longer meets"),
    ],
)
def test_a_faulty_goal_is_remarked_on(source, goal, remark):
    (found,) = remarks_on(Scene(lesson_of(npl.load(source), goal), 0), "1.1")
    assert remark in found


@pytest.mark.parametrize(("source", "differs"), [("moons", True), ("xor", False)])
def test_the_teacher_is_told_when_each_student_gets_another_input(source, differs):
    lesson = lesson_of(npl.load(source), Calculate(text="", of="z")).but(data_from_name=True)
    assert any("another input" in remark for remark in remarks_on(Scene(lesson, 0), "1.1")) == differs


def test_a_goal_about_the_nudge_is_reviewed_with_the_windows_own():
    lesson = lesson_of(npl.load("xor"), Reach(text="", at_most={"nudge": 0.001}))
    assert remarks_on(Scene(lesson, 0), "1.1") == []


def test_a_goal_keeps_the_name_that_its_work_is_kept_under():
    lesson = lesson_of(npl.load("xor"), Explain(text="First"), Explain(text="Second"))
    moved = editing.swap(lesson, Spot(0, 0), Spot(0, 1))
    assert scene_of(lesson_text(moved), 0).goals["1.1"].text == "First"
    first, second = (editing.add_goal(lesson, 0, Explain(text="New")).steps[0].goals[-1] for _time in range(2))
    assert first.name != second.name


def test_a_neurons_number_is_not_asked_of_a_students_own_network():
    (step,) = lesson_of(npl.load("xor"), Calculate(text="z", of="z")).steps
    with pytest.raises(npl.InputError, match="student's own network"):
        lesson_text(Lesson("T", (structs.replace(step, keep=True),)))


def test_beginning_untrained_keeps_a_frozen_weight():
    project = set_frozen(set_weight(npl.resume(npl.load("xor"), 5), 0, 0.0), 0, True)
    params = untrained(lesson_of(project).steps[0]).setup.project().network.params
    assert params.tolist() == [0, *npl.load("xor").network.params[1:]]
