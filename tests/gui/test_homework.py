"""Homework from end to end: written, handed out, done, handed in and marked."""

import csv
import shutil

import numpy as np
import pytest
from PySide6.QtCore import Qt

import neuralplay as npl
from neuralplay.core.batches import Position
from neuralplay.course.homework import handout_of
from neuralplay.course.lessons import lesson_from
from neuralplay.course.scenes import scene_of
from neuralplay.course.writing import lesson_text
from neuralplay.experiment.coursework import left_key
from neuralplay.experiment.presets import examples
from neuralplay.gui.dialogs.student_name import NameDialog
from tests.course import made_up_class
from tests.gui import classroom
from tests.gui.classroom import add_goal, add_step, begin, click_cell, drop, give_name, hand_in, table, write
from tests.gui.own_course import ticks

REASON = "One line cannot part them."


def train_until_ticked(ui):
    ui.flat_out()
    ui.until(lambda: ticks(ui)[0] == "✓")
    ui.click(ui.toolbar.play)


def train_to(ui, epoch):
    ui.flat_out()
    ui.until(lambda: ui.now.epoch > epoch)
    ui.click(ui.toolbar.play)


def write_homework(ui, folder):
    editor = add_step(ui, "Learn XOR", "Train it.")
    write(ui, editor.title, "Week 3")
    form = add_goal(ui, "Reach a score or a setting", "Get all four rows right")
    write(ui, form.hint, "Press Train.")
    ui.click(editor.back)
    ui.session.open(npl.resume(npl.load("xor"), 200))
    ui.command("edit_lesson")
    ui.click(editor.form.solve)

    ui.session.open_example(examples()["circle"])
    add_step(ui, "By hand", "Work out the output's sum.")
    add_goal(ui, "Work out a number", "What is z?")

    add_step(ui, "Think")
    form = add_goal(ui, "Multiple choice", "Can one neuron learn XOR?")
    for line, text in zip(form.fields.lines, ["Yes", "No"], strict=True):
        write(ui, line.words, text)
    ui.tick(form.fields.lines[1].is_right)
    write(ui, form.fields.because, "It draws one line.")
    add_goal(ui, "Answer in words", "Why?")

    ui.tick(editor.own_data)
    ui.click(editor.hand_out)
    ui.answer_file(folder / "own")
    ui.answer_file(folder / "handout")
    assert "Give “handout.toml” to your students" in editor.status.text()


def z_by_hand(ui):
    """From the weights and the probe that the student's window has."""
    network = ui.now.network
    values = np.array(ui.session.view.probe)
    for weights, biases in zip(network.weights, network.biases, strict=True):
        z = values @ weights + biases
        values = np.tanh(z)
    return f"{z[0]:.4f}"


def test_a_three_step_homework_gives_the_right_table(launch, tmp_path, run):
    teacher = launch("xor")
    write_homework(teacher, tmp_path)
    handout = tmp_path / "handout.toml"
    for secret in "answer =", "solution", "It draws one line":
        assert secret in (tmp_path / "own.toml").read_text("utf-8")
        assert secret not in handout.read_text("utf-8")
    (folder := tmp_path / "class").mkdir()

    honest = launch()
    begin(honest, handout, "Ana")
    assert (honest.lesson.rows[0].show_me.isVisible(), honest.lesson.rows[0].hint.isVisible()) == (False, True)
    assert "the training accuracy must be at least 100%" in honest.lesson.rows[0].words.text()
    honest.click(honest.toolbar.step)
    honest.click(honest.toolbar.reset)
    train_until_ticked(honest)
    met_with = honest.session.project.work.evidence[honest.lesson.rows[0].name].params
    honest.click(honest.lesson.next)
    right = z_by_hand(honest)
    for answer in "77", right:
        honest.type(honest.lesson.rows[0].box, answer)
        assert ticks(honest) == "●"
        assert "= ?" in honest.neuron.working.toPlainText().replace("\xa0", " ")
    honest.click(honest.lesson.next)
    honest.click(honest.lesson.rows[0].options[1])
    write(honest, honest.lesson.rows[1].essay, REASON)
    hand_in(honest, folder / "ana.nplay")

    shutil.copy(folder / "ana.nplay", tmp_path / "borrowed.nplay")
    copier = launch()
    copier.window.opener.open(tmp_path / "borrowed.nplay")
    copier.settle()
    write(copier, copier.lesson.rows[1].essay, "No line does.")
    hand_in(copier, folder / "ben.nplay")

    cheat = launch()
    begin(cheat, handout, "Cy")
    cheat.tab("Data")
    cheat.click(cheat.data.groups["gates"].buttons["or"])
    train_to(cheat, 200)
    assert cheat.now.scores.train_accuracy == 1
    on_easier_data = cheat.params
    cheat.tab("Lesson")
    assert "You have changed the data" in cheat.lesson.rows[0].shortfall.text()
    cheat.click(cheat.lesson.next)
    cheat.type(cheat.lesson.rows[0].box, right)  # Ana's, whose data is another
    cheat.click(cheat.lesson.next)
    cheat.click(cheat.lesson.rows[0].options[0])
    hand_in(cheat, folder / "cy.nplay")
    (folder / "dee.nplay").write_bytes((folder / "ana.nplay").read_bytes()[:300])

    drop(teacher, teacher.window, folder)
    anas = ["✓\n2 attempts", f"✓ {right}\n2 attempts", "✓ No\n1 attempt"]
    changed = "The data of step 1 was changed, so it is marked on the lesson's own."
    damaged = "dee.nplay: This is not a whole neuralplay project. It may have been cut short."
    assert table(teacher) == [
        ["Student", "Total", "Notes", "1.1\n2 met", "2.1\n2 met", "3.1\n2 met", "3.2\n2 answered"],
        ["Ana\nana.nplay", "3 / 3", "The same work as ben.nplay.", *anas, REASON],
        ["Ana\nben.nplay", "3 / 3", "The same work as ana.nplay.", *anas, "No line does."],
        ["Cy\ncy.nplay", "0 / 3", changed, "✗\n1 attempt", f"✗ {right}\n1 attempt", "✗ Yes\n1 attempt", "–"],
        ["dee.nplay", "", damaged, "", "", "", ""],
    ]

    marking = teacher.window.teaching.marking
    click_cell(teacher, 0, 3)
    assert tuple(teacher.params) == met_with
    click_cell(teacher, 2, 3)
    assert (teacher.params, teacher.now.data.title, teacher.message[:4]) == (on_easier_data, "XOR", "Cy's")
    assert "the training accuracy: 75%" in marking.details.toPlainText()
    click_cell(teacher, 0, 4)
    assert z_by_hand(teacher) == right
    assert "The right answer: " in marking.details.toPlainText()
    click_cell(teacher, 0, 6)
    assert marking.details.toPlainText() == f"3.2  Why?\n{REASON}"

    teacher.click(marking.export)
    teacher.answer_file(tmp_path / "marks")
    exported = (tmp_path / "marks.csv").read_text("utf-8-sig")
    assert exported == run("check", tmp_path / "own.toml", folder).out
    assert [row["met"] for row in csv.DictReader(exported.splitlines())] == ["3", "3", "0", ""]


QUIZ = """
title = "Quiz"
[[steps]]
text = "Go."
example = "circle"
show = ["all"]
goals = [
    { kind = "prediction", text = "Will it learn?", options = ["yes", "no"], answer = 1, because = "It does." },
    { kind = "number", text = "2 + 2", answer = 4 },
    { kind = "text", text = "Why?" },
]
"""


@pytest.fixture
def student(launch, tmp_path):
    (tmp_path / "own.toml").write_text(QUIZ)
    (tmp_path / "handout.toml").write_text(lesson_text(handout_of(lesson_from(QUIZ))))
    ui = launch()
    begin(ui, tmp_path / "handout.toml", "Ana")
    return ui


def test_a_handout_gives_nothing_away(student):
    prediction, number, _words = student.lesson.rows
    student.click(prediction.options[1])
    seen = []
    for typed in "4", "-4", "four":
        student.type(number.box, typed)
        seen.append((number.tick.text(), number.reply.text()[:9]))
    assert seen == [("●", "Recorded."), ("●", "Recorded."), ("○", "Type just")]
    assert (prediction.reply.text(), prediction.options[0].isVisible()) == ("Recorded.", False)


def test_undo_takes_no_answer_back_and_an_answer_can_be_erased(student, tmp_path):
    _prediction, number, words = student.lesson.rows
    student.type(number.box, "3")
    write(student, words.essay, "First")
    student.type(student.neuron.rows[0].box, "0.5")
    student.type(number.box, "4")
    write(student, words.essay, "")
    student.command("undo")
    evidence = student.session.project.work.evidence
    assert (evidence["1.2"].answer, evidence["1.2"].attempts, ticks(student)) == ("4", 2, "○●○")
    student.click(student.lesson.next)
    assert classroom.name_dialog(student).words.text().startswith("Still open, by step and goal: 1.1, 1.3.")


def test_the_key_for_next_enters_a_typed_answer(student):
    write(student, student.lesson.rows[1].box, "41")
    student.key(Qt.Key.Key_G, modifier=Qt.KeyboardModifier.ControlModifier)
    student.until(lambda: student.window.findChildren(NameDialog))
    assert classroom.name_dialog(student).words.text().startswith("Still open, by step and goal: 1.1, 1.3.")


def test_a_network_that_comes_back_from_the_record_keeps_its_epoch(launch, tmp_path):
    (handout := tmp_path / "handout.toml").write_text(lesson_text(handout_of(lesson_from(made_up_class.HOMEWORK))))
    ui = launch()
    begin(ui, handout, "Ana")
    ui.session.train_to(Position(3))
    ui.settle()
    ui.click(ui.lesson.next)
    ui.window.close()
    again = launch()
    again.click(again.lesson.previous)
    assert again.now.epoch == 0
    again.click(again.lesson.next)
    assert again.session.project.work.evidence[left_key(0)].facts["epoch"] == 3


def test_words_come_back_after_quitting(student, launch):
    write(student, student.lesson.rows[2].essay, "<b>Half a thought")
    write(student, student.lesson.rows[1].box, "41")  # with no Enter
    student.window.close()
    _prediction, number, words = launch().lesson.rows
    assert (number.box.text(), words.essay.toPlainText()) == ("41", "<b>Half a thought")


@pytest.mark.parametrize("command", ["again", "free_play"])
def test_answers_that_are_left_behind_are_under_earlier_work(student, command):
    student.type(student.lesson.rows[1].box, "4")
    student.command(command)
    (earlier,) = student.entries("earlier")
    student.entry("earlier", earlier)
    assert (earlier[:11], student.lesson.rows[1].box.text()) == ("Ana: 1 goal", "4")


def test_a_step_comes_back_as_it_was_left_or_as_it_began(launch, tmp_path):
    (tmp_path / "own.toml").write_text(made_up_class.HOMEWORK, "utf-8")
    ui = launch()
    begin(ui, tmp_path / "own.toml", "Ana")
    ui.click(ui.toolbar.step)
    trained = ui.params
    ui.click(ui.lesson.next)
    given = ui.params
    restart = ui.lesson.rows[0].restart
    assert not restart.isVisible()
    ui.click(ui.toolbar.step)
    ui.click(restart)
    assert (ui.params, restart.isVisible()) == (given, False)
    ui.window.close()
    again = launch()
    again.click(again.lesson.previous)
    assert again.params == trained


def test_a_name_can_be_corrected_unless_the_data_hangs_on_it(student, tmp_path):
    hand_in(student, tmp_path / "ana.nplay", "Ana Lee")
    assert npl.load(tmp_path / "ana.nplay").work.student == "Ana Lee"
    assert "Send that file" in student.message

    (tmp_path / "named.toml").write_text(text := "data_from_name = true" + QUIZ)
    begin(student, tmp_path / "named.toml", "Bo")
    assert student.now.data.settings.seed == scene_of(text, 0, "bo").setup.data.seed != 0
    student.click(student.lesson.hand_in)
    assert not classroom.name_dialog(student).name.isEnabled()
    give_name(student)


def test_marking_waits_for_the_teachers_own_copy(student, launch, tmp_path):
    (folder := tmp_path / "class").mkdir()
    student.type(student.lesson.rows[1].box, "4")
    hand_in(student, folder / "ana.nplay")
    teacher = launch("xor")
    teacher.command("mark")
    marking = teacher.window.teaching.marking
    drop(teacher, marking, folder)
    assert "your own copy of “Quiz”" in marking.invitation.text()
    drop(teacher, marking, tmp_path / "handout.toml")
    assert ("is a hand-out" in marking.status.text(), marking.table.isVisible()) == (True, False)
    drop(teacher, marking, tmp_path / "own.toml")
    assert table(teacher)[1][:2] == ["Ana\nana.nplay", "1 / 2"]
    (tmp_path / "own.toml").write_text(QUIZ.replace("answer = 4", "answer = 5"))
    drop(teacher, marking, folder)
    assert table(teacher)[1][1] == "0 / 2"


def test_an_older_save_takes_no_newer_answer_off_the_record(student, tmp_path):
    write(student, student.lesson.rows[2].essay, "First")
    student.window.files.save_to(tmp_path / "early.nplay")
    write(student, student.lesson.rows[2].essay, "Finished")
    student.window.opener.open(tmp_path / "early.nplay")
    student.settle()
    student.command("free_play")
    student.entry("earlier", student.entries("earlier")[0])
    assert student.lesson.rows[2].essay.toPlainText() == "Finished"


def test_the_step_before_does_not_show_the_number_that_is_asked(launch, tmp_path):
    (tmp_path / "handout.toml").write_text(lesson_text(handout_of(lesson_from(made_up_class.HOMEWORK))), "utf-8")
    ui = launch()
    begin(ui, tmp_path / "handout.toml", "Ana")
    assert "= ?" in ui.neuron.working.toPlainText().replace("\xa0", " ")
