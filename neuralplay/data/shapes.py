"""Generated points within about ±6. Each maker takes a generator, a count and a noise from 0 to 1.

The circle, quadrants, clusters, spiral, plane and hills follow the distributions of TensorFlow
Playground, so that results can be compared with it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from neuralplay.core.arrays import Array
from neuralplay.data.table import Table
from neuralplay.text.translation import N_

Points = tuple[Array, ArrayLike]


def _jitter(rng: Generator, x: Array, reach: float) -> Array:
    """Where each point would be if it were nudged. Labelling that place makes the labels noisy."""
    return x + reach * rng.uniform(-1, 1, x.shape)


def _polar(radius: Array | float, angle: Array) -> Array:
    """Angles run clockwise from the x₂ axis."""
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])


def circle(rng: Generator, count: int, noise: float) -> Points:
    is_inner = np.arange(count) % 2 == 1
    radius = np.where(is_inner, rng.uniform(0, 2.5, count), rng.uniform(3.5, 5, count))
    x = _polar(radius, rng.uniform(0, 2 * np.pi, count))
    return x, np.hypot(*_jitter(rng, x, 5 * noise).T) < 2.5


def quadrants(rng: Generator, count: int, noise: float) -> Points:
    x = rng.uniform(-5, 5, (count, 2))
    x += 0.3 * np.sign(x)
    return x, _jitter(rng, x, 5 * noise).prod(axis=1) >= 0


def clusters(rng: Generator, count: int, noise: float) -> Points:
    side = np.arange(count) % 2
    centres = 4 * side[:, None] - 2  # (−2, −2) and (2, 2)
    spread = np.sqrt(0.5 + 7 * noise)
    return centres + spread * rng.normal(size=(count, 2)), side


def spiral(rng: Generator, count: int, noise: float) -> Points:
    step, arm = np.divmod(np.arange(count), 2)
    along = (step + 0.5) / (count / 2)  # the half keeps the arms from sharing a point
    angle = 3.5 * np.pi * along + np.pi * arm
    x = _polar(5 * along, angle)
    return _jitter(rng, x, noise), 1 - arm


def moons(rng: Generator, count: int, noise: float) -> Points:
    side = np.arange(count) % 2
    upper = _polar(3.4, rng.uniform(-np.pi / 2, np.pi / 2, count)) - (1.7, 0.7)
    flip = 2 * side[:, None] - 1  # −1 turns the upper moon into the lower
    spread = 0.25 + 2 * noise
    return upper * flip + spread * rng.normal(size=(count, 2)), side


def pinwheel(rng: Generator, count: int, noise: float) -> Points:
    arm = np.arange(count) % 3
    radius = rng.uniform(0.8, 5, count)
    angle = 2 * np.pi * arm / 3 + 0.4 * radius + rng.uniform(-0.45, 0.45, count)
    return _jitter(rng, _polar(radius, angle), 3 * noise), arm


def line(rng: Generator, count: int, noise: float) -> Points:
    normal = _polar(1.0, rng.uniform(0, 2 * np.pi, 1))[0]
    offset = rng.uniform(-1.5, 1.5)
    x = rng.uniform(-5, 5, (count, 2))
    x += 0.2 * np.sign(x @ normal - offset)[:, None] * normal  # a gap, so that a perceptron ends soon
    return x, _jitter(rng, x, 5 * noise) @ normal > offset


def plane(rng: Generator, count: int, noise: float) -> Points:
    x = rng.uniform(-6, 6, (count, 2))
    return x, _jitter(rng, x, 6 * noise).sum(axis=1) / 10


def hills(rng: Generator, count: int, noise: float) -> Points:
    x = rng.uniform(-6, 6, (count, 2))
    at = _jitter(rng, x, 6 * noise)
    peaks = [(-4, 2.5, 1), (0, 2.5, -1), (4, 2.5, 1), (-4, -2.5, -1), (0, -2.5, 1), (4, -2.5, -1)]
    height = np.zeros(count)
    for x1, x2, sign in peaks:
        distance = np.hypot(at[:, 0] - x1, at[:, 1] - x2)
        height += sign * np.maximum(0, 1 - distance / 2)
    return x, height


def wave(rng: Generator, count: int, noise: float) -> Points:
    x = rng.uniform(-5, 5, (count, 1))
    return x, np.sin(x[:, 0]) + noise * rng.normal(size=count)


class Shape(NamedTuple):
    label: str
    make: Callable[[Generator, int, float], Points]
    classes: int  # 0 for regression

    def table(self, count: int, noise: float, seed: int) -> Table:
        x, t = self.make(np.random.default_rng(seed), count, noise)
        return Table.numbered(x, t, tuple(map(str, range(self.classes))))


SHAPES = {
    "circle": Shape(N_("Circle"), circle, 2),
    "quadrants": Shape(N_("Quadrants"), quadrants, 2),
    "clusters": Shape(N_("Two clusters"), clusters, 2),
    "spiral": Shape(N_("Spiral"), spiral, 2),
    "moons": Shape(N_("Two moons"), moons, 2),
    "line": Shape(N_("Random line"), line, 2),
    "pinwheel": Shape(N_("Three classes"), pinwheel, 3),
    "plane": Shape(N_("Plane"), plane, 0),
    "hills": Shape(N_("Hills and hollows"), hills, 0),
    "wave": Shape(N_("Wave"), wave, 0),
}
