"""A table with text among its inputs, as a student sees it in the Table tab and in homework."""

import pytest

import neuralplay as npl
from tests.formats.samples import write_birds
from tests.gui.classroom import add_goal, add_step, begin, drop, hand_in, table, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def ui(launch, tmp_path):
    ui = launch("and")
    ui.session.open(npl.load(write_birds(tmp_path / "birds.csv"), target="mass_g"))
    ui.settle()
    return ui


def hand_out(ui, folder):
    ui.click(ui.window.teaching.editor.hand_out)
    ui.answer_file(folder / "own")
    ui.answer_file(folder / "handout")
    begin(ui, folder / "handout.toml", "Jin")


def test_a_wide_table_shows_the_inputs_in_place_of_the_rows_number(ui):
    ui.tab("Table")
    assert ui.table.model.cells(0)[0].isdigit()
    ui.session.set_view(enlarged="table")
    ui.settle()
    assert ui.table.model.cells(0)[0] == "Finch"


def test_a_number_goal_names_its_input_in_labels_and_hides_what_follows_from_the_answer(ui, tmp_path):
    add_step(ui, "By hand")
    add_goal(ui, "Work out a number", "What is z?")
    hand_out(ui, tmp_path)
    typed = ui.neuron.probe.text()
    assert typed.split(", ")[0] in {"Finch", "Gull", "Tern"}
    assert f"for the input ({typed})" in ui.lesson.rows[0].words.text()
    assert "= ?; the network works on scaled numbers" in ui.neuron.working.toPlainText()


def test_a_long_answer_that_is_cut_says_so(ui, tmp_path):
    add_step(ui, "Think")
    form = add_goal(ui, "Multiple choice", "Which loss?")
    for line, text in zip(form.fields.lines, ["Squared error", "Cross-entropy"], strict=True):
        write(ui, line.words, text)
    hand_out(ui, tmp_path)
    ui.click(ui.lesson.rows[0].options[0])
    hand_in(ui, tmp_path / "jin.nplay")
    ui.command("mark")
    drop(ui, ui.window.teaching.marking, tmp_path / "own.toml", tmp_path / "jin.nplay")
    assert table(ui)[-1][-1].startswith("✓ Squared er…")
