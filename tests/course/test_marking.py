"""Marking a class, through `neuralplay check`."""

import csv
from dataclasses import replace

import pytest

import neuralplay as npl
from neuralplay.course.attempts import evidence_of
from neuralplay.course.homework import handout_of
from neuralplay.course.lessons import lesson_from
from neuralplay.course.scenes import scene_of
from neuralplay.course.student_projects import evidence_left
from neuralplay.course.writing import lesson_text
from neuralplay.experiment.coursework import Coursework, Evidence, left_key
from tests.course.test_lessons import LESSON

HOMEWORK = LESSON + '[[steps.goals]]\nkind = "text"\ntext = "Why?"\n'
HANDOUT = lesson_text(handout_of(lesson_from(HOMEWORK)))
ESSAY = "Two lines cut out a diagonal band, and one line alone can only cut the square in two."


@pytest.fixture
def hand_in(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "own.toml").write_text(HOMEWORK, "utf-8")

    def save(file, epochs=0, number="", words="", student="", lesson=HANDOUT):
        project = npl.resume(npl.load("xor"), epochs) if epochs else npl.load("xor")
        evidence = {"1.2": Evidence(answer=number, attempts=2), "1.3": Evidence(answer=words)}
        if epochs:
            evidence["1.1"] = evidence_of(project.now)
        work = Coursework.begun(lesson, student).with_evidence(evidence)
        npl.save(replace(project, work=work), tmp_path / "class" / file)

    return save


def check(run, tmp_path, *files):
    printed = run("check", tmp_path / "own.toml", *(files or [tmp_path / "class"]))
    return list(csv.DictReader(printed.out.splitlines(keepends=True))), printed.err


def test_the_old_columns_come_first_and_words_earn_nothing(run, tmp_path, hand_in):
    hand_in("a.nplay", 200, "4", "Line one\nline two", "김민지")
    hand_in("b.nplay", 0, "5", "=1+1", "@SUM(A1)")
    (first, second), said = check(run, tmp_path)
    assert list(first)[:8] == ["file", "met", "goals", "shown", "goal 1.1", "goal 1.2", "error", "note"]
    assert [first[name] for name in ("met", "goals", "name", "attempts 1.2", "answer 1.2", "answer 1.3")] == [
        "2", "2", "김민지", "2", "4", "Line one\nline two",
    ]  # fmt: skip
    assert (second["met"], second["answer 1.3"], second["name"], second["note"]) == ("0", "'=1+1", "'@SUM(A1)", "")
    assert said.splitlines()[1:] == [
        "Goal 1.1: met by 1 of 2",
        "Goal 1.2: met by 1 of 2",
        "Goal 1.3: answered by 2 of 2",
    ]


def test_only_telling_likeness_is_pointed_out(run, tmp_path, hand_in):
    hand_in("a.nplay", 200, "4", "Mine")
    hand_in("b.nplay", 200, "4", "My own")  # the same steps give the same weights
    hand_in("c.nplay", 0, "4")
    hand_in("d.nplay", 0, "4")  # and right answers agree
    hand_in("e.nplay", 210, "4", ESSAY)
    hand_in("f.nplay", 220, "4", ESSAY.upper())
    hand_in("g.nplay", 230, "4")
    hand_in("h.nplay", 230, "4")
    rows, _said = check(run, tmp_path)
    assert [row["same_as"][-7:-6] for row in rows] == ["", "", "", "", "f", "e", "h", "g"]
    assert [row["met"] for row in rows[4:]] == ["2"] * 4


def test_wildcards_are_expanded_and_no_file_is_marked_twice(run, tmp_path, hand_in):
    for name in "a1.nplay", "a2.nplay", "b[1].nplay":
        hand_in(name, number="4")
    folder = tmp_path / "class"
    rows, _said = check(run, tmp_path, folder / "a*.nplay", folder / "a1.nplay", folder / "b[1].nplay", folder / "z*")
    assert [(row["met"], bool(row["error"])) for row in rows] == [("1", False)] * 3 + [("", True)]


def test_a_students_own_answer_key_counts_for_nothing(run, tmp_path, hand_in):
    hand_in("a.nplay", number="5", lesson=HOMEWORK.replace("2 + 2", "2 + 3").replace("answer = 4", "answer = 5"))
    (row,), _said = check(run, tmp_path)
    assert (row["met"], row["note"]) == ("0", "It was done on another version of the lesson.")


def test_a_stray_file_and_a_returned_handout_each_get_a_row(run, tmp_path, hand_in):
    for name, text in {"essay.pdf": "%PDF", "eve.toml": HANDOUT, "own.toml": HOMEWORK}.items():
        (tmp_path / "class" / name).write_text(text, "utf-8")
    rows, said = check(run, tmp_path)
    assert [row["error"][:23] for row in rows] == ["It is not a neuralplay ", "It is the lesson itself"]
    assert said.startswith("0 files are marked. 2 could not be")


def test_work_follows_a_step_that_the_teacher_has_moved_or_made_harder(run, tmp_path):
    easy = '[[steps]]\ntext = ""\nexample = "xor"\ngoals = [{ name = "a", kind = "reach", text = "A", at_least.accuracy = 0.5 }]\n'
    other = '[[steps]]\ntext = ""\nexample = "moons"\ngoals = [{ name = "b", kind = "text", text = "B" }]\n'
    given = 'title = "T"\n' + easy + other
    left = evidence_left(scene_of(given, 0), npl.resume(npl.load("xor"), 200))
    work = Coursework(given, 1, {"a": evidence_of(npl.load("xor").now), left_key(0): left})
    npl.save(replace(npl.load("moons"), work=work), tmp_path / "a.nplay")
    (tmp_path / "own.toml").write_text('title = "T"\n' + other + easy.replace("0.5", "1"))
    (row,), _said = check(run, tmp_path, tmp_path / "a.nplay")
    assert (row["goal 2.1"], row["note"]) == ("1", "It was done on another version of the lesson.")


def test_the_handout_cannot_mark(run, tmp_path):
    (tmp_path / "handout.toml").write_text(HANDOUT, "utf-8")
    assert "Use your own copy" in run("check", tmp_path / "handout.toml", tmp_path, status=2).err


def test_earlier_marks_are_replaced_without_force(run, tmp_path, hand_in):
    hand_in("a.nplay")
    for _time in range(2):
        run("check", tmp_path / "own.toml", tmp_path / "class", "--out", tmp_path / "marks.csv")
    assert (tmp_path / "marks.csv").read_text("utf-8-sig").count("a.nplay") == 1


def test_work_that_avoids_the_handout_is_noted_and_an_odd_lesson_stops_nothing(run, tmp_path, hand_in):
    for name, lesson in {"a": HANDOUT, "b": HANDOUT, "c": HOMEWORK, "d": "title = " + "9" * 5000}.items():
        hand_in(f"{name}.nplay", number="4", lesson=lesson)
    rows, _said = check(run, tmp_path)
    assert [row["note"][:15] for row in rows] == ["", "", "It was not done", ""]
    assert "not valid TOML" in rows[3]["error"]
