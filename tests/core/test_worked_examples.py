"""Published numbers, through the Python API and through the Examples menu's set-ups."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import neuralplay as npl
from neuralplay.core.batches import Position
from neuralplay.experiment import trainer
from neuralplay.experiment.presets import examples

X = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND_TABLE = {
    0: [0.409563, 0.49501, 0.352537, 0.434849],
    2000: [0.004692, 0.134906, 0.134899, 0.837623],
    4000: [0.001282, 0.092323, 0.092323, 0.889603],
    6000: [0.00061, 0.073723, 0.073723, 0.91206],
    8000: [0.000365, 0.062885, 0.062885, 0.925089],
    10000: [0.000246, 0.055626, 0.055626, 0.933793],
    12000: [0.000179, 0.05035, 0.05035, 0.94011],
    14000: [0.000137, 0.0463, 0.0463, 0.944953],
    16000: [0.000109, 0.043069, 0.043069, 0.948813],
    18000: [8.9e-05, 0.040416, 0.040416, 0.95198],
    20000: [7.5e-05, 0.038189, 0.038189, 0.954637],
    22000: [6.4e-05, 0.036285, 0.036285, 0.956907],
    24000: [5.5e-05, 0.034635, 0.034635, 0.958875],
    26000: [4.8e-05, 0.033186, 0.033186, 0.960601],
    28000: [4.3e-05, 0.031902, 0.031902, 0.962131],
    30000: [3.8e-05, 0.030753, 0.030753, 0.963499],
}
ACTIVATION_VALUES = [
    ("step", [5, 3, -4, 2, 0], [1, 1, 0, 1, 0]),
    ("sigmoid", [3, -3], [0.9525741268224334, 0.04742587317756678]),
    ("tanh", [3, -3], [0.9950547536867306, -0.9950547536867306]),
    ("relu", [5, -3], [5, 0]),
    ("identity", [2, -3, 0.4], [2, -3, 0.4]),
    ("leaky_relu", [0.5, -1.4, 3, 0, 5], [0.5, -0.014, 3, 0, 5]),
    ("elu", [4, -0.5, -2, 0.1], [4, -0.3934693402873666, -0.86466472, 0.1]),
    ("softmax", [0.3, 0.2, 4, -1.2], [0.02348781, 0.02125265, 0.9500187, 0.00524084]),
    ("softmax", [1000, 900, 1050, 500], [1.92874985e-22, 7.17509597e-66, 1, 1.37415257e-239]),
]
WEIGHTS = [
    [[0.1, 0.3, 0.5], [0.2, 0.4, 0.6], [0.3, 0.5, 0.7]],
    [[0.2, 0.4, 0.6], [0.1, 0.3, 0.5], [0.4, 0.6, 0.8]],
    [[0.1, 0.3], [-0.1, -0.5], [0.3, 0.5]],
    [[0.1, 0.2], [0.3, 0.5]],
]


def test_delta_rule_reproduces_the_and_table():
    network = npl.Network.from_arrays([[[-0.24213365], [0.34581175]]], [[-0.36577231]], ["sigmoid"])
    for outputs in AND_TABLE.values():
        assert_allclose(network.predict(X)[:, 0], outputs, rtol=0, atol=1e-6)
        network = npl.train(network, X, [0, 0, 0, 1], epochs=2000, rate=0.1, batch=None, reduction="sum").network


def test_delta_rule_example_reproduces_the_and_table():
    project = examples()["delta-rule"].project()
    for epoch, outputs in AND_TABLE.items():
        project = trainer.train(project, Position(epoch)).project
        assert_allclose(project.now.network.predict(X)[:, 0], outputs, rtol=0, atol=1e-6)


@pytest.mark.parametrize(
    ("gate", "weights", "bias", "outputs"),
    [
        ("and", [0.4, 0.4], -0.6, [0, 0, 0, 1]),
        ("or", [0.4, 0.5], -0.3, [0, 1, 1, 1]),
        ("nand", [-0.6, -0.5], 0.7, [1, 1, 1, 0]),
    ],
)
def test_step_gates(gate, weights, bias, outputs):
    network = npl.Network.from_arrays([np.c_[weights]], [[bias]], ["step"])
    assert network.predict(X)[:, 0].tolist() == outputs
    assert examples()[f"threshold-{gate}"].project().now.network.params.tolist() == [*weights, bias]


def test_xor_is_and_of_nand_and_or():
    assert examples()["threshold-xor"].project().now.network.predict(X)[:, 0].tolist() == [0, 1, 1, 0]


def test_forward_pass():
    network = npl.Network.from_arrays(WEIGHTS, [[1] * len(W[0]) for W in WEIGHTS], ["sigmoid"] * 4)
    assert_allclose(network.predict([[0.3, 1.3, -2.2]])[0], [0.78781193, 0.82428264], atol=1e-8)
    first = network.trace(np.array([[1, 0.5, 0.4]])).layers[0]
    assert_allclose(first.z[:, 0], [1.32, 1.7, 2.08])
    assert_allclose(first.a[:, 0], [0.78918171, 0.84553473, 0.88894403], atol=1e-8)
    assert np.array_equal(examples()["forward-pass"].project().now.network.params, network.params)


@pytest.mark.parametrize(("name", "z", "a"), ACTIVATION_VALUES)
def test_activation_values(name, z, a):
    network = npl.Network.from_arrays([np.eye(len(z))], [np.zeros(len(z))], [name])
    assert_allclose(network.predict([z])[0], a, rtol=1e-6)


def test_a_tie_on_paper_does_not_fire():
    for name, off in ("step", 0), ("sign", -1):
        assert npl.Network.from_arrays([[[0.1], [0.2]]], [[-0.3]], [name]).predict([[1, 1]]) == off
