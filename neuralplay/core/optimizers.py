"""From a batch's gradient to new weights.

An optimiser turns the gradient g, in place, into the amount to subtract from the weights. What it
remembers between batches is in `memory`. It returns its effective step: how far a steady gradient
of 1 would move a weight.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from neuralplay.core.arrays import Array, Mask
from neuralplay.core.network import Network
from neuralplay.core.settings import Learning, OptimizerName
from neuralplay.text.translation import N_

BETA, BETA_2, EPSILON = 0.9, 0.999, 1e-8


def sgd(g: Array, optimizer_state: Array, count: int, rate: Array) -> Array:
    """w ← w − α g"""
    g *= rate
    return rate


def momentum(g: Array, optimizer_state: Array, count: int, rate: Array) -> Array:
    """v ← β v + g, then w ← w − α v"""
    v = optimizer_state[0]
    v *= BETA
    v += g
    np.multiply(v, rate, g)
    return rate / (1 - BETA)


def adam(g: Array, optimizer_state: Array, count: int, rate: Array) -> Array:
    """m and v are running means of g and g². w ← w − α m̂ / (√v̂ + ε), after Kingma and Ba.

    Both means start at 0, and the hats correct for that: m̂ = m / (1 − βⁿ) at update n.
    """
    m, v = optimizer_state[0], optimizer_state[1]
    m *= BETA
    m += (1 - BETA) * g
    v *= BETA_2
    v += (1 - BETA_2) * np.square(g, g)
    step: Array = rate / (np.sqrt(v / (1 - BETA_2**count)) + EPSILON)
    np.multiply(step, m / (1 - BETA**count), g)
    return step


class Optimizer(NamedTuple):
    label: str
    apply: Callable[[Array, Array, int, Array], Array]
    remembers: tuple[str, ...]  # the names of its numbers for each parameter
    formula: str  # {n} is the number of the update


OPTIMIZERS: dict[OptimizerName, Optimizer] = {
    "sgd": Optimizer(N_("SGD"), sgd, (), "w ← w − α·g"),
    "momentum": Optimizer(N_("Momentum"), momentum, ("v",), "v ← 0.9·v + g, w ← w − α·v"),
    "adam": Optimizer(
        N_("Adam"),
        adam,
        ("m", "v"),
        "m ← 0.9·m + 0.1·g, v ← 0.999·v + 0.001·g², w ← w − α·m̂ / (√v̂ + 10⁻⁸), m̂ = m / (1 − 0.9^{n}), v̂ = v / (1 − 0.999^{n})",
    ),
}


class Updater:
    """Holds a working copy of the parameters, and applies one batch's gradient to it at a time."""

    def __init__(self, network: Network, optimizer_state: Array, count: int, learning: Learning, frozen: Mask) -> None:
        self.params, self.optimizer_state, self.count = network.params.copy(), optimizer_state.copy(), count
        self._optimizer, self._rate = OPTIMIZERS[learning.optimizer].apply, np.array(learning.rate)
        self._frozen = np.flatnonzero(frozen) if frozen.any() else None
        self._penalty = learning.penalty
        if self._penalty != "none":
            self.strength = learning.strength * (network.is_weight() & ~frozen)  # biases carry no penalty

    def update(self, g: Array, share: Array) -> None:
        """Apply the summed gradient g. `share` is each row's part in it: 1/rows for a mean, 1 for a sum."""
        w = self.params
        g *= share
        if self._penalty == "l2":
            g += self.strength * w
        if self._frozen is not None:
            g[..., self._frozen] = self.optimizer_state[..., self._frozen] = 0
        self.count += 1
        step = self._optimizer(g, self.optimizer_state, self.count, self._rate)
        w -= g
        if self._penalty == "l1":
            pull = self.strength * step
            w -= np.minimum(np.maximum(w, -pull), pull)  # toward 0, and no further
