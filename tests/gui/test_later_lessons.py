"""What lessons 11 to 15 show, and keep back until it has been taught."""

from PySide6.QtGui import QPainter, QPicture

from neuralplay.course.lessons import lesson_from
from neuralplay.gui.panels.activation import ActivationPanel
from neuralplay.gui.panels.diagram.layer_control import LayerControl


def open_step(ui, lesson, title):
    ui.window.controller.start(lesson)
    ui.settle()
    titles = [step.title for step in lesson_from(lesson).steps]
    ui.window.controller.turn(titles.index(title) - ui.session.project.work.step)
    ui.settle()


def test_the_table_of_powers_follows_the_probe(launch):
    ui = launch()
    open_step(ui, "lesson-12", "Undoing a power of e")
    ui.session.set_view(probe=(1.0, 0.0, 1000.0))
    ui.settle()
    assert ui.lesson.picture.cells[1:] == [["1", "1", "2.718"], ["2", "0", "1"], ["3", "1000", "∞"]]


def test_layers_shows_its_plots_one_at_a_time(launch):
    ui = launch()
    panel = ui.layers
    open_step(ui, "lesson-13", "Watching δ fade")
    assert panel.deltas.isVisible()
    assert not any(part.isVisible() for part in (panel.activations, panel.chooser, *panel.trends))
    open_step(ui, "lesson-13", "Spotting trouble in a layer")
    assert panel.activations.isVisible()
    assert not any(part.isVisible() for part in (panel.chooser, *panel.trends))


def test_the_minus_buttons_remove_both_hidden_layers(launch):
    ui = launch()
    open_step(ui, "lesson-14", "Too small to learn the noise")
    for _neuron in range(16):
        controls = [control for control in ui.window.findChildren(LayerControl) if control.fewer.isVisible()]
        ui.click(controls[0].fewer)
    assert len(ui.session.project.network.layers) == 1


def test_no_rows_are_held_out_before_test_data_is_taught():
    for lesson in map(lesson_from, ["lesson-12", "lesson-13"]):
        for index in range(len(lesson.steps)):
            assert len(lesson.setup(index).project().now.data.test.rows) == 0


def test_the_dead_neurons_sums_are_drawn():
    lesson = lesson_from("lesson-13")
    (step,) = (step for step in lesson.steps if "grey bars" in step.text)
    assert "histogram" not in lesson.hide + step.hidden_controls


def test_softmax_names_the_output_whose_value_it_gives(launch):
    ui = launch()
    open_step(ui, "lesson-12", "Learning three classes")
    assert ui.window.findChild(ActivationPanel).value.text() == "y₁ = 0.146"


def test_the_activation_plot_has_room_for_negative_decimals(launch):
    ui = launch()
    open_step(ui, "lesson-11", "tanh: a steeper S")
    axis = ui.window.findChild(ActivationPanel).plot.left
    picture = QPicture()
    with QPainter(picture) as painter:
        _line, _ticks, labels = axis.generateDrawSpecs(painter)
    assert "−0.4" in [text for _box, _flags, text in labels]


def test_the_ring_is_around_step_alone_during_a_step_through(launch):
    ui = launch()
    open_step(ui, "lesson-18", "Train with neurons missing")
    assert ui.stages.isVisible()
    ring = ui.window.workspace.highlight
    assert ring.isVisible()
    assert ring.height() < 2 * ui.toolbar.step.height()
    assert ring.width() < ui.window.width() / 3
