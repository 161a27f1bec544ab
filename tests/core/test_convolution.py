"""Convolution and pooling, against plain loops, finite differences and PyTorch."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neuralplay as npl
from neuralplay.core.backprop import Trace
from neuralplay.core.batches import row_keys
from neuralplay.core.losses import LOSSES

# The shape of a picture, and the convolutions. Their sides are odd and even, and not all square.
CASES = {
    "plain": ((1, 6, 6), [npl.Conv(2, 3, "tanh")]),
    "odd maps, pooled": ((3, 9, 8), [npl.Conv(4, 3, "relu", pool=2)]),
    "padded twice": (
        (2, 7, 7),
        [npl.Conv(3, 5, "elu", pool=2, padding="same"), npl.Conv(2, 3, "tanh", padding="same")],
    ),
    "even filters": ((2, 10, 11), [npl.Conv(3, 2, "sigmoid", padding="same"), npl.Conv(2, 4, "leaky_relu", pool=2)]),
    "one cell": ((3, 7, 7), [npl.Conv(2, 1, "tanh"), npl.Conv(3, 7, "identity")]),
}
ROWS = 5


def case(name, dtype="float64"):
    shape, convolutions = CASES[name]
    network = npl.Network.of(shape, [*convolutions, npl.Dense(4, "tanh"), npl.Dense(3, "softmax")], dtype=dtype)
    rng = np.random.default_rng(1)
    network = network.with_params(network.params + rng.normal(0, 0.1, network.params.size))  # so that biases count
    return network, rng.normal(size=(ROWS, *shape)), np.eye(3)[rng.integers(3, size=ROWS)]


def test_a_filter_and_its_pool_match_plain_loops():
    network, X, _y = case("odd maps, pooled")
    W, b = network.weights[0], network.biases[0]
    assert W.shape == (4, 3, 3, 3)
    maps = np.empty((ROWS, 4, 7, 6))
    for row, f, i, j in product(*map(range, maps.shape)):
        maps[row, f, i, j] = max(0, (W[f] * X[row, :, i : i + 3, j : j + 3]).sum() + b[f])
    pooled = maps[:, :, :6].reshape(ROWS, 4, 3, 2, 3, 2).max(axis=(3, 5))
    hidden = np.tanh(pooled.reshape(ROWS, -1) @ network.weights[1] + network.biases[1])
    powers = np.exp(hidden @ network.weights[2] + network.biases[2])
    assert_allclose(network.predict(X), powers / powers.sum(axis=1, keepdims=True), atol=1e-12)
    assert_array_equal(network.predict(X.reshape(ROWS, -1)), network.predict(X))


@pytest.mark.parametrize("name", CASES)
def test_gradients_match_finite_differences(name):
    network, X, y = case(name)
    X = X.reshape(ROWS, -1)
    trace = Trace(network.layout, network.params, ROWS, to_inputs=True)
    trace.forward(X)
    trace.backward(y.T, "cross_entropy")

    def losses(params, X):
        z, _a = network.with_params(params).outputs(X)
        return LOSSES["cross_entropy"].of_rows(z, y.T, network.output)

    nudges = 1e-6 * np.eye(network.params.size)  # all at once, as an ensemble
    change = losses(network.params + nudges, X) - losses(network.params - nudges, X)
    assert_allclose(trace.gradient, change.sum(axis=1) / 2e-6, rtol=1e-5, atol=1e-7)
    for pixel, nudge in enumerate(1e-6 * np.eye(network.inputs)):
        change = losses(network.params, X + nudge) - losses(network.params, X - nudge)
        assert_allclose(trace.grad_inputs[:, pixel], change / 2e-6, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("name", CASES)
def test_an_ensemble_has_each_runs_own_gradient(name):
    network, X, y = case(name)
    runs = [network, network.with_params(-network.params)]
    gradients = []
    for each in *runs, network.with_params(np.stack([run.params for run in runs])):
        trace = each.trace(X.reshape(ROWS, -1))
        trace.backward(y.T, "cross_entropy")
        gradients.append(trace.gradient)
    assert_allclose(gradients[2], gradients[:2], atol=1e-12)


@pytest.mark.parametrize(
    ("square", "winner"),
    [([1, 1, 1, 1], 0), ([0, 1, 1, 1], 1), ([0, 0, 1, 1], 2), ([0, 1, 1, 0], 1), ([0, 0, 0, 1], 3)],
)
def test_a_tie_in_a_pool_goes_to_the_first_cell(square, winner):
    network = npl.Network.of((1, 2, 2), [npl.Conv(1, 1, "identity", pool=2), npl.Dense(1, "identity")])
    trace = network.with_params(np.array([1.0, 0, 1, 0])).trace(np.array([square], dtype=float))
    trace.backward(np.zeros((1, 1)), "squared")
    assert_array_equal(trace.layers[0].maps.grad_s.ravel(), np.eye(4)[winner])


@pytest.mark.torch
@pytest.mark.filterwarnings("ignore:Using padding='same' with even kernel")
@pytest.mark.parametrize("name", CASES)
def test_training_matches_pytorch(name):
    import torch
    from torch import nn

    network, X, y = case(name)
    X = X.round()  # which makes ties
    activations = {"tanh": nn.Tanh, "relu": nn.ReLU, "elu": nn.ELU, "sigmoid": nn.Sigmoid, "leaky_relu": nn.LeakyReLU}
    modules = []
    weighted = []
    for layer, W, b in zip(network.layers, network.weights, network.biases, strict=True):
        if isinstance(layer, npl.Conv):
            weighted.append(nn.Conv2d(W.shape[1], layer.filters, layer.size, padding=layer.padding))
            modules += [weighted[-1], activations.get(layer.activation, nn.Identity)(), nn.MaxPool2d(layer.pool)]
        else:
            W = W.T
            weighted.append(nn.Linear(W.shape[1], layer.neurons))
            modules += [nn.Flatten(), weighted[-1], activations.get(layer.activation, nn.Identity)()]
        weighted[-1].weight.data = torch.tensor(W)
        weighted[-1].bias.data = torch.tensor(b)
    model = nn.Sequential(*modules)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _epoch in range(10):
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(torch.tensor(X)), torch.tensor(y)).backward()
        optimizer.step()

    ours = npl.train(network, X, y, epochs=10, rate=0.01, batch=None, loss="cross_entropy", optimizer="adam").network
    for module, W, b in zip(weighted, ours.weights, ours.biases, strict=True):
        assert_allclose(W if W.ndim == 4 else W.T, module.weight.detach(), atol=1e-8)
        assert_allclose(b, module.bias.detach(), atol=1e-8)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adagrad", "rmsprop", "adam"])
def test_float32_stays_float32_and_close_to_float64(optimizer):
    runs = []
    for dtype in "float32", "float64":
        network, X, y = case("padded twice", dtype)
        runs.append(npl.train(network, X, y, epochs=3, rate=0.001, batch=2, optimizer=optimizer, penalty="l2").network)
        assert runs[-1].params.dtype == dtype
    assert_allclose(runs[0].params, runs[1].params, atol=1e-4)


def test_a_float32_sigmoid_does_not_overflow():
    network = npl.Network.of(1, [npl.Dense(1, "sigmoid")], dtype="float32").with_params(np.array([1.0, 0]))
    assert_allclose(network.predict([-1e4, 1e4]).ravel(), [0, 1], atol=1e-30)


def test_sums_too_large_for_float32_are_still_predicted():
    network = npl.Network.of(1, [npl.Dense(1, "relu")] * 4, dtype="float32")
    huge = network.with_params(np.array([1e10, 0] * 4))
    assert_allclose(huge.predict([2, -1]).ravel(), [2e40, 0], rtol=1e-5)


def test_a_shift_moves_each_picture_whole_and_reaches_every_place():
    network = npl.Network.of((2, 7, 7), [npl.Dense(1)])
    X = np.zeros((500, 2, 7, 7))
    X[:, 0, 3, 3] = 1
    X[:, 1, 3, 4] = 2
    trace = Trace(network.layout, network.params, len(X), is_training=True, shift=2)
    (shift,) = trace.chances
    shift.draw(row_keys(0, range(1), len(X))[0])
    trace.forward(X.reshape(len(X), -1))
    moved = trace.inputs.reshape(X.shape)
    _rows, ys, xs = np.nonzero(moved[:, 0])
    assert len(ys) == len(X)
    assert set(zip(ys - 3, xs - 3, strict=True)) == set(product(range(-2, 3), repeat=2))
    assert (moved[np.arange(len(X)), 1, ys, xs + 1] == 2).all()


@pytest.mark.parametrize(
    ("shape", "layers", "message"),
    [
        (64, [npl.Conv(), npl.Dense()], "needs pictures"),
        ((1, 8, 8), [npl.Dense(4), npl.Conv(), npl.Dense()], "before the dense layers"),
        ((1, 8, 8), [npl.Conv()], "output layer must be a dense"),
        ((1, 8, 8), [npl.Conv(2, 5, pool=2), npl.Conv(2, 3), npl.Dense()], "Layer 2 would be given only 2×2"),
        ((1, 7, 7), [npl.Conv(2, 7, pool=2), npl.Dense()], "nothing to pool"),
        ((1, 8, 8), [npl.Conv(129), npl.Dense()], "128 at most"),
        ((1, 8, 8), [npl.Conv(2, 8), npl.Dense()], "7 at most"),
        ((3, 32, 32), [npl.Conv(128), npl.Dense(512)], "limit is 5,000,000"),
        ((3, 33, 33), [npl.Dense()], "3,072 inputs"),
    ],
)
def test_a_shape_that_cannot_work_says_why(shape, layers, message):
    with pytest.raises(npl.InputError, match=message):
        npl.Network.of(shape, layers)


def test_pictures_with_their_channels_last_are_refused():
    network, X, _y = case("odd maps, pooled")
    with pytest.raises(npl.InputError, match=r"needs \(rows, 3, 9, 8\)"):
        network.predict(X.transpose(0, 2, 3, 1))
