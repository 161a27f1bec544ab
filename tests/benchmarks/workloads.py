"""The networks that are timed, and scikit-learn's speed on each."""

import time
import warnings
from typing import NamedTuple

import numpy as np


class Workload(NamedTuple):
    sizes: list[int]
    rows: int
    batch: int
    epochs: int  # scikit-learn takes about half a second for these

    def data(self):
        rng = np.random.default_rng(0)
        X = rng.uniform(-1, 1, (self.rows, self.sizes[0]))
        return X, np.tanh(X @ rng.normal(size=(self.sizes[0], self.sizes[-1])))


WORKLOADS = {
    "gate": Workload([2, 1], 4, 4, 3000),
    "small": Workload([2, 4, 2, 1], 250, 10, 150),
    "deep": Workload([7, 8, 8, 8, 8, 8, 8, 1], 250, 10, 80),
    "digits": Workload([64, 64, 32, 1], 1400, 32, 30),
    "wide": Workload([784, 128, 10], 10000, 64, 4),
}


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def sklearn_rate(workload):
    """Epochs a second of MLPRegressor.fit: tanh, plain SGD, shuffled, with no early stop."""
    from sklearn.neural_network import MLPRegressor

    X, y = workload.data()
    model = MLPRegressor(
        hidden_layer_sizes=workload.sizes[1:-1], activation="tanh", solver="sgd", momentum=0, alpha=0,
        batch_size=workload.batch, learning_rate_init=0.01, max_iter=workload.epochs, n_iter_no_change=10**9,
    )  # fmt: skip
    with warnings.catch_warnings(action="ignore"):
        return workload.epochs / seconds(lambda: model.fit(X, y.squeeze()))


def our_rate(workload):
    """Epochs a second of neuralplay.train on the same job."""
    import neuralplay as npl

    X, y = workload.data()
    network = npl.Network.random(workload.sizes, ["tanh"] * (len(workload.sizes) - 2) + ["identity"])
    return workload.epochs / seconds(
        lambda: npl.train(network, X, y, epochs=workload.epochs, rate=0.01, batch=workload.batch)
    )
