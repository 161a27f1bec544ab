import json
from hashlib import sha256

import pytest

import neuralplay as npl
from neuralplay.course.lessons import lesson_from
from neuralplay.gui.dialogs.course_map import CourseMap
from neuralplay.gui.storage.preferences import home, prefer
from tests.course.homework import grade
from tests.course.test_lessons import LESSON
from tests.gui.own_course import own_course, ticks


def start(ui, number):
    ui.entry("lessons", f"{number}. {lesson_from(f'lesson-{number}').title}")


@pytest.fixture(autouse=True)
def _own_course():
    with own_course():
        yield


def test_the_first_launch_opens_lesson_1_with_free_play_a_click_away(launch):
    prefer(welcomed=False)
    ui = launch()
    assert (ticks(ui), ui.toolbar.play.isVisible()) == ("○", False)
    assert not ui.window.commands["undo"].isEnabled()
    ui.click_in(ui.output.plot, 1, 1)
    assert ticks(ui) == "✓"
    ui.click(ui.lesson.free_play)
    assert (ui.toolbar.play.isVisible(), ui.lesson.isVisible()) == (True, False)


def test_free_play_after_a_restart_says_where_the_earlier_work_is(launch):
    ui = launch("xor")
    ui.click(ui.toolbar.step)
    start(ui, 1)
    ui.window.close()
    again = launch()
    again.click(again.lesson.free_play)
    assert "Recover unsaved work" in again.message


def test_a_number_is_hidden_until_it_is_answered(launch):
    ui = launch()
    start(ui, 1)
    ui.click(ui.lesson.next)

    def screen():
        return " ".join([ui.neuron.working.toPlainText(), ui.activation.value.text(), *ui.table.model.cells(3)])

    assert "0.95" not in screen()
    ui.type(ui.lesson.rows[0].box, "0.7")
    assert (ticks(ui)[0], ui.lesson.rows[0].reply.text()) == ("○", "Not quite. Try again.")
    ui.type(ui.lesson.rows[0].box, "0,95")
    assert screen().count("0.95") == 3


def test_progress_and_free_play_both_survive(launch):
    ui = launch("xor")
    ui.click(ui.toolbar.step)
    trained = ui.params
    start(ui, 1)
    ui.click_in(ui.output.plot, 1, 1)
    ui.click(ui.lesson.next)
    ui.click(ui.lesson.free_play)
    assert ui.params == trained
    start(ui, 1)
    ui.window.close()

    again = launch()
    assert again.lesson.step_title.text() == "Work it out"
    again.click(again.lesson.previous)
    assert ticks(again) == "✓"
    again.recover("XOR: 2–4–1, epoch 1 ")
    assert again.params == trained


def test_a_step_that_asks_about_a_stage_comes_back_at_that_stage(launch):
    ui = launch()
    start(ui, 2)
    for button in ui.lesson.next, ui.lesson.previous, ui.lesson.next:
        ui.click(button)
    assert ui.stages.stage.text() == "Backward 1"
    ui.window.close()
    assert launch().stages.stage.text() == "Backward 1"


def test_neither_undo_nor_an_older_file_takes_progress_away(launch, tmp_path):
    ui = launch()
    start(ui, 1)
    ui.click(ui.lesson.next)
    ui.window.files.save_to(tmp_path / "early.nplay")
    ui.type(ui.neuron.rows[2].box, "0.1")
    ui.type(ui.lesson.rows[0].box, "0.95")
    ui.command("undo")
    assert ticks(ui) == "✓"
    ui.window.files.open(tmp_path / "early.nplay")
    ui.settle()
    start(ui, 1)
    assert ticks(ui) == "✓"
    ui.command("again")
    ui.click(ui.lesson.next)
    assert ticks(ui) == "○"


HOMEWORK = LESSON.replace("at_least.accuracy = 1", "at_least.accuracy = 1\nsolution.train = 500")


def open_homework(ui, folder):
    (folder / "homework.toml").write_bytes(HOMEWORK.encode())
    ui.window.opener.open(folder / "homework.toml")
    ui.settle()


def hand_in(ui, path):
    ui.window.files.save_to(path)
    ui.settle()
    return grade(HOMEWORK, npl.load(path))


def earn_the_first_goal(ui):
    ui.flat_out()
    ui.until(lambda: ticks(ui)[0] == "✓")
    ui.click(ui.toolbar.play)


@pytest.mark.parametrize("quits", [True, False])
def test_a_second_student_on_one_login_starts_with_no_marks(launch, tmp_path, quits):
    ui = launch()
    open_homework(ui, tmp_path)
    earn_the_first_goal(ui)
    ui.type(ui.lesson.rows[1].box, "4")
    assert hand_in(ui, tmp_path / "first.nplay") == ([True, True], 0)
    if quits:
        ui.window.close()
        ui = launch()
    open_homework(ui, tmp_path)
    assert hand_in(ui, tmp_path / "second.nplay") == ([False, False], 0)
    assert grade(HOMEWORK, npl.load(tmp_path / "first.nplay")) == ([True, True], 0)
    (earlier,) = ui.entries("earlier")
    ui.entry("earlier", earlier)
    assert (earlier[:7], ticks(ui)) == ("2 goals", "✓✓")


def test_version_1_progress_in_a_teachers_lesson_can_be_taken_up(launch, tmp_path):
    (folder := home() / "progress").mkdir()
    stored = {"lesson": HOMEWORK, "step": 0, "evidence": {"1.2": {"answer": "4"}}}
    (folder / f"{sha256(HOMEWORK.encode()).hexdigest()[:16]}.json").write_text(json.dumps(stored))
    ui = launch()
    open_homework(ui, tmp_path)
    assert "earlier work" in ui.message
    ui.entry("earlier", ui.entries("earlier")[0])
    assert ticks(ui) == "○✓"


@pytest.mark.parametrize("command", ["undo", "again"])
def test_show_me_stays_counted(launch, tmp_path, command):
    ui = launch()
    open_homework(ui, tmp_path)
    ui.click(ui.lesson.rows[0].show_me)
    ui.command(command)
    assert (ticks(ui), hand_in(ui, tmp_path / "work.nplay")) == ("○○", ([False, False], 1))
    earn_the_first_goal(ui)
    assert hand_in(ui, tmp_path / "work.nplay") == ([True, False], 1)


def test_opening_a_students_file_ticks_nothing_in_ones_own_course(launch, tmp_path, monkeypatch):
    student = launch()
    start(student, 1)
    student.click_in(student.output.plot, 1, 1)
    student.window.files.save_to(tmp_path / "student.nplay")
    student.window.close()

    monkeypatch.setenv("NEURALPLAY_HOME", str(tmp_path / "teacher"))
    teacher = launch("xor")
    teacher.window.files.open(tmp_path / "student.nplay")
    teacher.settle()
    assert ticks(teacher) == "✓"
    start(teacher, 1)
    assert ticks(teacher) == "○"


def test_a_new_student_can_begin_one_of_the_courses_lessons(launch):
    first = launch()
    start(first, 1)
    first.click_in(first.output.plot, 1, 1)
    first.window.close()
    second = launch("xor")
    start(second, 1)
    assert (ticks(second), "Begin as a new student" in second.message) == ("✓", True)
    second.command("new_student")
    assert ticks(second) == "○"


def course_map(ui):
    ui.until(lambda: ui.window.findChild(CourseMap))
    return ui.window.findChild(CourseMap)


@pytest.mark.parametrize("quits", [True, False])
def test_a_step_keeps_the_network_that_the_learner_trained(launch, quits):
    ui = launch()
    start(ui, 3)
    ui.click(ui.lesson.next)
    assert ui.now.epoch == 7  # with nothing trained, by its own start
    for epochs in 1, 2:
        ui.click(ui.lesson.previous)
        ui.click(ui.toolbar.step)
        trained = ui.params
        ui.click(ui.lesson.next)
        assert (ui.now.epoch, ui.params, ui.toolbar.play.isVisible()) == (epochs, trained, False)
    if quits:
        ui.window.close()
        ui = launch()
    ui.click(ui.lesson.rows[0].show_me)
    assert (ticks(ui), ui.params) == ("✓", trained)


def test_the_course_ends_in_a_summary_and_with_the_trained_network(launch):
    ui = launch("circle")
    start(ui, 2)
    ui.click(ui.lesson.next)
    ui.click(ui.lesson.next)
    assert ui.lesson.place.text() == "Lesson 3 · step 1 of 3"
    ui.click(ui.toolbar.step)
    trained = ui.params
    for _step in range(3):
        ui.click(ui.lesson.next)
    summary = course_map(ui)
    assert "Lessons done: 1 of 3. Goals met: 0 of 8." in summary.words.text()
    ui.click(summary.leave)
    assert (ui.params, ui.lesson.isVisible(), ui.toolbar.play.isVisible()) == (trained, False, True)


def test_the_map_shows_what_is_done_and_where_to_go_on(launch, monkeypatch):
    ui = launch()
    start(ui, 1)
    ui.click_in(ui.output.plot, 1, 1)
    ui.click(ui.lesson.next)
    ui.type(ui.lesson.rows[0].box, "77")
    start(ui, 2)
    ui.click(ui.lesson.next)
    ui.click(ui.lesson.free_play)
    with monkeypatch.context() as patch:
        patch.delattr("neuralplay.course.scenes.Attempt")  # no weights are judged
        ui.command("map")
    shown = course_map(ui)
    assert [button.mark.text() for button in shown.buttons.values()] == ["◐", "✓", "○"]
    assert shown.buttons["lesson-1"].count.text() == "1/6"
    assert [entry.endswith("✓") for entry in ui.entries("lessons")[:3]] == [False, True, False]
    ui.click(shown.go_on)
    assert ui.session.project.work.lesson == "lesson-3"
