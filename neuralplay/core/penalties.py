"""Penalties keep weights small. `strength` is λ for each parameter, and 0 for a bias or a frozen weight."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.settings import PenaltyName


def l2(g: Array, w: Array, strength: Array) -> None:
    """The penalty ½ λ w² adds its slope to the gradient: g ← g + λ w"""
    g += strength * w


def l1(w: Array, pull: Array) -> None:
    """The penalty λ |w| pulls each weight toward 0 by the same amount, and stops there."""
    w -= np.minimum(np.maximum(w, -pull), pull)


class Penalty(NamedTuple):
    add_to_gradient: Callable[[Array, Array, Array], None] | None = None  # before the optimiser
    shrink: Callable[[Array, Array], None] | None = None  # after it, by λ times its effective step

    @property
    def has_effect(self) -> bool:
        return bool(self.add_to_gradient or self.shrink)


PENALTIES: dict[PenaltyName, Penalty] = {"none": Penalty(), "l1": Penalty(shrink=l1), "l2": Penalty(add_to_gradient=l2)}
