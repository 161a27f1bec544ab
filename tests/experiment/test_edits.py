import numpy as np
import pytest

from neuralplay.analysis.preflight import preflight
from neuralplay.core.batches import Position
from neuralplay.data.table import Heading, Table
from neuralplay.errors import InputError
from neuralplay.experiment import trainer
from neuralplay.experiment.edits.layers import insert_layer, remove_layer, remove_neuron, set_layer
from neuralplay.experiment.edits.points import clear_points, erase_points, move_point, paint_point, start_drawing
from neuralplay.experiment.edits.settings import choose_data, set_data, set_learning, type_rows
from neuralplay.experiment.edits.weights import (
    add_to_weight,
    new_weights,
    reset,
    set_cut,
    set_frozen,
    set_weight,
    set_weights,
)
from neuralplay.experiment.presets import Setup, examples


def trained(project, epochs=3):
    return trainer.train(project, Position(project.now.position.epoch + epochs)).project


@pytest.fixture
def circle():
    return trained(set_learning(examples()["circle"].project(), optimizer="adam"))


def test_a_new_neuron_changes_no_answer_and_then_learns(circle):
    wider, X = set_layer(circle, 0, neurons=5), circle.now.data.train.X
    assert np.allclose(wider.now.network.predict(X), circle.now.network.predict(X))
    assert trained(wider).now.network.weights[1][4].all()
    assert reset(wider).now.network.weights[1][4].all()


def test_removing_a_neuron_keeps_the_others_and_their_locks(circle):
    old = circle.now.network
    now = remove_neuron(set_frozen(circle, old.index(1, 2, 3), True), 0, 1).now
    assert np.array_equal(now.network.weights[0], old.weights[0][:, [0, 2, 3]])
    assert np.array_equal(now.network.weights[1], old.weights[1][[0, 2, 3]])
    assert np.flatnonzero(now.frozen).tolist() == [now.network.index(1, 2, 2)]


def test_adding_and_removing_a_layer_restores_the_network(circle):
    deeper = insert_layer(circle, 1)
    assert deeper.now.network.sizes == [2, 4, 4, 3, 1]
    assert np.array_equal(remove_layer(deeper, 1).now.network.params, circle.now.network.params)


def test_an_input_keeps_its_weights_when_others_come_and_go(circle):
    weights = set_data(circle, features=["x2", "x1_x2"]).now.network.weights[0]
    assert np.array_equal(weights[0], circle.now.network.weights[0][1])


def test_cut_frozen_and_restored_weights(circle):
    before = circle.now.network.params
    after = trained(set_frozen(set_cut(circle, 0, True), 1, True))
    assert after.now.network.params[:2].tolist() == [0, before[1]]
    assert set_cut(after, 0, False).now.network.params[0] == before[0]
    assert new_weights(after).now.network.params[:2].tolist() == [0, before[1]]


def test_reset_returns_to_hand_set_weights():
    by_hand = set_weight(Setup().project(), 0, 1.25)
    assert np.array_equal(reset(trained(by_hand)).now.network.params, by_hand.now.network.params)


@pytest.mark.parametrize(
    ("name", "sizes", "output", "loss"),
    [
        ("not", [1, 4, 3, 1], "tanh", "squared"),
        ("pinwheel", [2, 4, 3, 3], "softmax", "cross_entropy"),
        ("wave", [1, 4, 3, 1], "tanh", "squared"),
        ("plane", [2, 4, 3, 1], "identity", "squared"),
    ],
)
def test_choosing_data_fits_the_network(circle, name, sizes, output, loss):
    now = choose_data(circle, name).now
    assert (now.network.sizes, now.network.output.activation, now.learning.loss) == (sizes, output, loss)


def test_other_inputs_start_from_random_weights_and_leave_the_users_file(circle):
    own = trained(type_rows(circle, Table(Heading(("a",), ("t",)), np.array([[1.0], [2]]), np.array([[0.0], [1]]))))
    other = choose_data(own, "xor")
    assert other.network.weights[0].all()
    assert other.identity is not own.identity


def test_class_targets_follow_the_output():
    targets = {
        name: set_layer(Setup().project(), 0, activation=name).now.task.T[-2:].tolist()
        for name in ("step", "tanh", "softmax")
    }
    assert targets == {"step": [[0], [1]], "tanh": [[-1], [1]], "softmax": [[1, 0], [0, 1]]}


def test_typed_rows_are_used_as_they_are(circle):
    task = type_rows(circle, Table.typed([[100, 2, 3, 0.01, 50], [4, 5, 6, 0.99, -7]], targets=2)).now.task
    assert task.X.tolist() == [[100, 2, 3], [4, 5, 6]]
    assert task.T.tolist() == [[0.01, 50], [0.99, -7]]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda p: set_learning(set_layer(p, 1, activation="tanh"), loss="cross_entropy"),
        lambda p: set_learning(p, loss="perceptron"),
        lambda p: set_learning(set_layer(p, 1, activation="step"), loss="squared"),
        lambda p: set_layer(p, 0, activation="step"),
        lambda p: set_frozen(p, slice(None), True),
        lambda p: new_weights(p, start="zero"),
    ],
)
def test_each_obstacle_has_a_fix_that_lets_xor_be_learned(spoil):
    project = spoil(examples()["xor"].project())
    fixed = preflight(project).fix(project)
    assert preflight(fixed) is None
    assert trained(fixed, 2000).now.scores.train_accuracy == 1


def test_removing_a_neuron_that_is_gone_takes_no_other(circle):
    last = circle.network.layers[0].neurons - 1
    narrower = remove_neuron(circle, 0, last)
    with pytest.raises(InputError, match="is gone"):
        remove_neuron(narrower, 0, last)


def test_adding_to_a_weight_that_is_gone_is_refused(circle):
    with pytest.raises(InputError, match="is gone"):
        add_to_weight(circle, circle.network.params.size, 0.1)


def test_setting_weights_to_what_they_are_is_no_edit(circle):
    assert set_weights(circle, np.arange(3), circle.network.params[:3]) is circle
    assert set_weights(circle, np.arange(0), np.empty(0)) is circle
    cut = set_cut(circle, 0, True)
    assert not set_weights(cut, np.arange(3), cut.network.params[:3]).now.is_cut.any()


@pytest.mark.parametrize("name", ["iris", "xor"])
def test_a_stroke_that_waited_behind_a_change_of_data_does_nothing(name):
    project = examples()[name].project()
    assert paint_point(project, 3, 3, kind=1, spacing=0.1) is project
    assert move_point(project, 0, 3, 3) is project
    assert erase_points(project, 0, 0, radius=0.5) is project
    assert clear_points(project) is project


def test_dragging_a_point_that_is_gone_does_nothing():
    two_points = start_drawing(examples()["xor"].project())
    assert move_point(two_points, 2, 3, 3) is two_points
    assert move_point(two_points, 1, 3, 3).now.data.values[1].tolist() == [3, 3]
