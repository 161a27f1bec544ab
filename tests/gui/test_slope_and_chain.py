"""What Slope and Chain show, against a neuron worked out by hand."""

from math import exp

import pytest
from PySide6.QtTest import QTest

import neuralplay as npl
from neuralplay.experiment.edits.weights import set_frozen, set_neurons
from neuralplay.experiment.state import INPUTS, Node
from neuralplay.gui.panels.table import TruthTable
from tests.gui.pixels import Picture, on_plot, words

ROWS = [((0, 0), 0), ((0, 1), 0), ((1, 0), 0), ((1, 1), 1)]  # AND


def sigmoid(z):
    return 1 / (1 + exp(-z))


def loss_at(w1):
    return sum((sigmoid(w1 * x1 + 0.5 * x2 - 1) - t) ** 2 / 2 for (x1, x2), t in ROWS) / 4


def slope_at(w1):
    return (loss_at(w1 + 1e-6) - loss_at(w1 - 1e-6)) / 2e-6


def written(value, form):
    return format(value, form).replace("-", "−")


def opened(ui, name):
    ui.session.reveal(name)
    ui.settle()
    return next(panel for panel in ui.window.workspace.panels if panel.name == name)


def said_by(widget):
    return [each.text for each in words(widget)]


@pytest.fixture
def ui(launch):
    return launch(set_neurons(npl.load("and", loss="squared", output="sigmoid", rate=20), [[[-1.5, 0.5, -1]]]))


def test_slope_draws_the_loss_and_its_tangent(ui):
    slope = opened(ui, "slope")
    picture = Picture(slope.plot)
    assert picture.has_line(on_plot(slope.plot, [(w, loss_at(w)) for w in (-5, -4, 1.5, 1.8)]), "black")
    tangent = [(-1.5 + run, loss_at(-1.5) + run * slope_at(-1.5)) for run in (-0.9, -0.7)]
    assert picture.has_line(on_plot(slope.plot, tangent), "violet")
    assert f"E = {loss_at(-1.5):.4f}" in said_by(slope.plot)
    assert slope.weight.currentText() == "w₁"


def test_a_nudge_is_measured_beside_backpropagation_and_changes_nothing(ui):
    slope = opened(ui, "slope")
    ui.choose(slope.nudge, "1")
    text = slope.working.toPlainText().replace("\xa0", " ")
    assert f"from {loss_at(-1.5):.5f} to {loss_at(-0.5):.5f}" in text
    assert f"÷ 1 = {written(loss_at(-0.5) - loss_at(-1.5), '.3g')}" in text
    assert f"Backpropagation gives {written(slope_at(-1.5), '.3g')}" in text
    assert ui.params[0] == -1.5
    ui.type(slope.nudge.lineEdit(), "0")
    assert "size must be" in ui.message


def test_a_large_nudge_is_drawn_as_a_line_across_the_curve(ui):
    slope = opened(ui, "slope")
    middle = on_plot(slope.plot, [(0, (loss_at(-1.5) + loss_at(1.5)) / 2)])[0]
    before = Picture(slope.plot).around(middle, 3, 3)
    ui.type(slope.nudge.lineEdit(), "3")
    assert Picture(slope.plot).around(middle, 3, 3).min() < before.min() - 40


def test_one_sample_is_the_probed_one(ui):
    slope = opened(ui, "slope")
    ui.session.set_view(probe=(0.9, 0.1))
    ui.choose(slope.rows, "One sample")
    assert "For one sample, the nearest: x = (1, 0), t = 0" in slope.working.toPlainText()
    assert slope.curve.slope.loss == pytest.approx(sigmoid(-2.5) ** 2 / 2)

    ui.window.controller.rehearse("lesson-6", 2)
    ui.settle()
    assert slope.rows.currentText() == "All data"


def test_steps_move_one_weight_and_leave_a_trail_that_undo_shortens_and_a_drag_ends(ui):
    slope = opened(ui, "slope")
    visited = [-1.5]
    for _step in range(3):
        ui.click(slope.step)
        visited.append(visited[-1] - 20 * slope_at(visited[-1]))
    assert ui.params == pytest.approx([visited[-1], 0.5, -1], abs=1e-6)
    trail = on_plot(slope.plot, [(w, loss_at(w)) for w in visited[:2]])
    assert all("orange" in Picture(slope.plot).colours_near(place) for place in trail)
    ui.undo()
    assert [place.w for place in slope.curve.trail] == pytest.approx(visited[:2], abs=1e-6)
    ui.stroke(slope.plot, [(-1, loss_at(-1)), (-3, loss_at(-1))])
    assert ui.params[0] == pytest.approx(-3, abs=0.05)
    assert slope.curve.trail == ()


def test_chain_shows_each_value_its_move_and_the_slopes_that_multiply(ui):
    chain = opened(ui, "chain")
    y = sigmoid(-2)  # at the probe (1, 1), whose target is 1
    said = said_by(chain.picture)
    assert {"−1.5000", "−2.0000", f"{y:.4f}", f"{(y - 1) ** 2 / 2:.4f}"} <= set(said)
    assert f"+{sigmoid(-1.99) - y:.3g}" in said
    factors = f"1.000 × {y * (1 - y):.3f} × ({written(y - 1, '.3f')})"
    assert f"∂E/∂w₁ = {factors} = {written(y * (1 - y) * (y - 1), '.3g')}" in said
    ui.choose(chain.weight, "b")
    assert any(text.startswith("∂E/∂b = ") for text in said_by(chain.picture))


def test_a_fork_shows_its_largest_branches_and_says_how_many_are_left_out(launch):
    ui = launch(npl.load("circle", hidden="2-8"))
    ui.session.set_view(selected=Node(0, 1), source=0)
    chain = opened(ui, "chain")
    said = said_by(chain.picture)
    shown = [text for text in said if text.startswith("z⁽²⁾")]
    assert f"+ {8 - len(shown)} more" in said
    assert ui.session.view.shows_chain
    ui.session.reveal("sliders")
    ui.settle()
    assert not ui.session.view.shows_chain


@pytest.mark.parametrize("source", ["threshold-and", "digits", "wave"])
def test_both_views_suit_any_network(launch, source):
    ui = launch(npl.load(source))
    slope = opened(ui, "slope")
    chain = opened(ui, "chain")
    assert slope.curve.slope.loss == pytest.approx(ui.now.scores.train_loss)
    assert any(text.startswith("∂E/∂w") for text in said_by(chain.picture))
    assert slope.step.isEnabled() == (slope.curve.slope.gradient != 0)


def test_the_step_through_keeps_following_the_chosen_weight_and_lights_its_path_as_far_as_it_has_come(launch):
    ui = launch(npl.load("xor", hidden=3, batch=1))
    ui.session.set_view(selected=Node(0, 2), source=1)
    ui.session.set_pacing(unit="stage")

    def is_lit_after(stages):
        for _stage in range(stages):
            ui.session.step()
            ui.settle()
        QTest.qWait(700)  # for the moving dots to arrive
        picture = Picture(ui.diagram.canvas)
        start, end = (ui.diagram.canvas.places.tile(node) for node in (Node(INPUTS, 1), Node(0, 2)))
        middle = ((start.right() + 4 * end.left()) / 5, (start.center().y() + 4 * end.center().y()) / 5)
        return "violet" in picture.colours_near(middle)

    assert not is_lit_after(4)  # back through the output layer only
    assert ui.session.view.weight == (0, 2, 1)
    assert is_lit_after(1)


def test_after_the_update_the_activation_is_that_of_the_new_weights(ui):
    ui.session.set_pacing(unit="batch")
    ui.session.step()
    ui.settle()
    w1, w2, b = ui.params
    x1, x2 = ui.session.view.probe
    assert b != -1
    assert ui.activation.value.text().endswith(f"{sigmoid(w1 * x1 + w2 * x2 + b):.3f}")


def test_slope_says_that_a_weight_is_frozen(ui):
    slope = opened(ui, "slope")
    assert "frozen" not in slope.working.toPlainText()
    ui.session.edit(set_frozen, 0, True)
    ui.settle()
    assert "frozen" in slope.working.toPlainText()


def test_the_truth_table_stays_whole_when_a_hidden_weight_is_selected(launch):
    ui = launch(npl.load("xor"))
    ui.session.set_view(selected=Node(0, 1), source=0)
    ui.settle()
    table = ui.window.findChild(TruthTable).table
    assert not table.horizontalScrollBar().isVisible()


def test_the_step_through_follows_the_chosen_weight_into_the_update(launch):
    ui = launch("xor")
    ui.session.set_view(selected=Node(0, 2), source=1)
    ui.session.set_pacing(unit="stage")
    while not (ui.session.cursor and ui.session.cursor.updated):
        ui.click(ui.toolbar.step)
        assert ui.session.view.weight == (0, 2, 1)
