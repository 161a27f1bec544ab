"""A network worked out from the textbook's formulas, to judge the app by. It shares no arithmetic with the app."""

from typing import NamedTuple

import numpy as np

from neuralplay.experiment.presets import NetworkSetup

LEAK, SCALE = 0.2, 1.5  # not the defaults, so that leaving either out shows


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


FUNCTIONS = {
    "step": lambda z: np.where(z > 0, 1.0, 0.0),
    "sign": lambda z: np.where(z > 0, 1.0, -1.0),
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "relu": lambda z: np.where(z > 0, z, 0.0),
    "leaky_relu": lambda z: np.where(z >= 0, z, LEAK * z),
    "elu": lambda z: np.where(z > 0, z, SCALE * (np.exp(z) - 1)),
    "identity": lambda z: z,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True),
}


def slope(activation, z):
    """f′(z), as rise over run. It is for one neuron alone, and so not for softmax."""
    f, h = FUNCTIONS[activation], 1e-6
    return (f(z + h) - f(z - h)) / (2 * h)


def row_losses(loss, activation, y, t):
    """E for each row, from the outputs and the targets, both (rows, outputs)."""
    if loss == "squared":
        return ((y - t) ** 2 / 2).sum(axis=1)
    if loss == "perceptron":
        return (y != t).any(axis=1).astype(float)
    assert loss == "cross_entropy"
    if activation == "softmax":
        return -(t * np.log(y)).sum(axis=1)
    return -(t * np.log(y) + (1 - t) * np.log(1 - y)).sum(axis=1)


class LayerValues(NamedTuple):
    """What goes into a layer, its sums, and what comes out. Each has a row for each sample."""

    x: np.ndarray
    z: np.ndarray
    a: np.ndarray


class HandNetwork:
    """Each layer is a matrix with a row for each neuron: its weights, then its bias."""

    def __init__(self, layers, activations):
        self.layers = [np.array(layer, dtype=float) for layer in layers]
        self.activations = list(activations)

    @classmethod
    def random(cls, sizes, activations, seed=0):
        rng = np.random.default_rng(seed)
        layers = [rng.uniform(-1, 1, (sizes[i + 1], sizes[i] + 1)).round(2) for i in range(len(activations))]
        return cls(layers, activations)

    def setup(self, **others):
        """The same network, for the app."""
        return NetworkSetup(
            hidden=tuple(len(layer) for layer in self.layers[:-1]),
            activation=tuple(self.activations[:-1]),
            output=self.activations[-1],
            neurons=tuple(tuple(map(tuple, layer.tolist())) for layer in self.layers),
            leak=LEAK,
            scale=SCALE,
            **others,
        )

    def forward(self, X):
        x, values = np.array(X, dtype=float), []
        for layer, activation in zip(self.layers, self.activations, strict=True):
            z = x @ layer[:, :-1].T + layer[:, -1]
            values.append(LayerValues(x, z, FUNCTIONS[activation](z)))
            x = values[-1].a
        return values

    def predict(self, X):
        return self.forward(X)[-1].a

    def loss(self, X, T, loss):
        return row_losses(loss, self.activations[-1], self.predict(X), T).mean()

    def deltas(self, X, T, loss):
        """δ = ∂E/∂z for each layer, (rows, neurons)."""
        values = self.forward(X)
        errors = values[-1].a - T
        if loss != "squared":
            deltas = [errors]
        elif self.activations[-1] == "softmax":
            jacobians = [np.diag(y) - np.outer(y, y) for y in values[-1].a]
            deltas = [np.array([jacobian @ e for jacobian, e in zip(jacobians, errors, strict=True)])]
        else:
            deltas = [errors * slope(self.activations[-1], values[-1].z)]
        for index in reversed(range(len(self.layers) - 1)):
            delta = slope(self.activations[index], values[index].z) * (deltas[0] @ self.layers[index + 1][:, :-1])
            deltas.insert(0, np.zeros_like(delta) if loss == "perceptron" else delta)
        return deltas

    def gradients(self, X, T, loss):
        """Summed over the rows, and shaped like the layers."""
        pairs = zip(self.forward(X), self.deltas(X, T, loss), strict=True)
        return [np.column_stack([delta.T @ values.x, delta.sum(axis=0)]) for values, delta in pairs]

    def descent(self, X, T, loss, rate, epochs):
        """The network at each epoch, from 0, of gradient descent on all the rows at once."""
        path = [self]
        for _epoch in range(epochs):
            pairs = zip(path[-1].layers, path[-1].gradients(X, T, loss), strict=True)
            path.append(HandNetwork([layer - rate * gradient / len(X) for layer, gradient in pairs], self.activations))
        return path
