"""The linear algebra behind two views: layers that collapse, and a hidden layer's own plane."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.network import Network


def collapsed(network: Network) -> dict[range, Array]:
    """For each run of identity layers, with the layer that it feeds: the one (neurons, inputs + 1) matrix that does the same."""
    matrices, found = network.split(network.params), {}
    for is_identity, group in groupby(range(len(matrices) - 1), lambda i: network.activations[i] == "identity"):
        if is_identity:
            first, *rest = group
            layers, product = range(first, first + len(rest) + 2), matrices[first]
            for W in matrices[first + 1 : layers.stop]:
                product = W[:, :-1] @ product  # W₂(W₁x + b₁) + b₂ = (W₂W₁)x + (W₂b₁ + b₂)
                product[:, -1] += W[:, -1]
            found[layers] = product
    return found


class Plane(NamedTuple):
    basis: Array  # (neurons, 2): the directions across and up
    rest: Network | None  # the layers after it, if a place in the plane settles the answer


def hidden_plane(network: Network, layer: int) -> Plane:
    """Two neurons make a plane of their own. A wider layer is seen along the next layer's weights."""
    neurons, after = network.layers[layer].neurons, network.split(network.params)[layer + 1][:, :-1]
    rest = Network(neurons, network.layers[layer + 1 :], network.params[network.index(layer + 1, 0, 0) :])
    if neurons <= 2:
        return Plane(np.eye(neurons, 2), rest)
    # Softmax heeds only the differences between its sums.
    heeded = after[1:] - after[0] if rest.layers[0].activation == "softmax" else after
    basis, triangle = np.linalg.qr(np.vstack([heeded[:2], np.eye(2, neurons)])[:2].T)
    return Plane(basis * np.where(np.diag(triangle) < 0, -1, 1), rest if len(heeded) <= 2 else None)
