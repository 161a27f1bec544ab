"""The Data card's tabs and menu, and the batches that suit the data."""

import pytest
from PySide6.QtCore import QPointF, Qt

from neuralplay.experiment.edits.settings import set_learning, set_look
from neuralplay.experiment.edits.weights import set_weight


def texts(choice):
    return [choice.itemText(index) for index in range(choice.count())]


def tab_titles(ui):
    return [ui.data.tabs.tabText(index) for index in range(ui.data.tabs.count())]


def on_show(ui):
    """The open tab, and the groups whose buttons can be seen."""
    groups = [name for name, group in ui.data.groups.items() if any(b.isVisible() for b in group.buttons.values())]
    return tab_titles(ui)[ui.data.tabs.currentIndex()], groups


def test_the_open_tab_follows_the_data(launch):
    ui = launch("and")
    assert on_show(ui) == ("Gates", ["gates"])
    ui.open_group_of(ui.data.choices["iris"])
    assert (on_show(ui), ui.now.data.title) == (("Tables", ["tables"]), "AND")
    ui.entry("shapes", "Circle")
    assert on_show(ui) == ("Shapes", ["shapes"])
    ui.command("undo")
    assert on_show(ui) == ("Gates", ["gates"])


def test_a_hidden_group_has_no_tab(launch):
    ui = launch("and")
    ui.session.edit(set_look, hidden_controls=("gates",))
    ui.settle()
    assert (tab_titles(ui), on_show(ui)) == (["Shapes", "Tables", "Pictures"], ("Shapes", ["shapes"]))
    ui.click(ui.data.choices["drawn"])
    assert on_show(ui) == ("Tables", ["tables"])
    ui.session.edit(set_look, hidden_controls=("gates", "shapes", "tables"))
    ui.settle()
    assert not ui.data.isVisible()
    ui.command("show_all")
    assert tab_titles(ui) == ["Gates", "Shapes", "Tables", "Pictures"]


def test_a_lesson_opens_the_group_that_it_points_at(launch, tmp_path):
    lesson = """
        title = "Data"
        [[steps]]
        text = "Look at the shapes."
        example = "and"
        show = ["gates", "shapes"]
        goals = [{ kind = "number", text = "How many?", answer = 10, point = "shapes" }]
    """
    (tmp_path / "data.toml").write_text(lesson)
    ui = launch("and")
    ui.window.opener.open(tmp_path / "data.toml")
    ui.settle()
    ui.tab("Data")
    ring = ui.window.workspace.highlight

    def is_ringed(widget):
        return ring.isVisible() and ring.geometry().contains(widget.mapTo(ring.parentWidget(), widget.rect().center()))

    assert on_show(ui) == ("Shapes", ["shapes"])
    assert is_ringed(ui.data.choices["moons"])
    ui.open_group_of(ui.data.choices["xor"])
    assert is_ringed(ui.data.tabs)


def test_the_inputs_menu_stays_open_for_more_ticks(launch):
    ui = launch("circle")
    menu = ui.data_settings.inputs.options
    assert not menu.isVisible()
    ui.pick(ui.data_settings.inputs, "x₁²")
    assert menu.isVisible()
    ui.pick(None, "x₁")
    menu.setActiveAction(next(action for action in menu.actions() if action.text() == "x₂"))
    ui.key(Qt.Key.Key_Space, menu)
    ui.pick(None, "x₁²")  # the last one must stay
    assert menu.isVisible()
    assert [action.text() for action in menu.actions() if action.isChecked()] == ["x₁²"]
    assert list(ui.now.data.input_names) == ["x₁²"]
    ui.click(menu, QPointF(-20, -60))
    assert not menu.isVisible()


def test_no_batch_is_larger_than_the_data(launch):
    ui = launch("and")
    batch = ui.learning.settings["batch"]
    ui.session.edit(set_learning, batch=10)
    ui.settle()
    assert (batch.currentText(), texts(batch)) == ("All rows", ["1 sample", "2 samples", "All rows"])
    ui.type(batch, "10")
    assert batch.currentText() == "All rows"
    ui.click(ui.data.choices["moons"])
    assert (batch.currentText(), len(texts(batch))) == ("10 samples", 8)


@pytest.mark.parametrize("name", ["xor", "circle", "iris", "drawn", "drawings"])
def test_a_click_on_the_data_in_use_changes_nothing(launch, name):
    ui = launch("and")
    ui.click(ui.data.choices[name])
    ui.session.edit(set_weight, 0, 7)
    ui.settle()
    project = ui.session.project
    ui.click(ui.data.choices[name])
    assert ui.session.project.now is project.now
    assert ui.data.choices[name].isChecked()
