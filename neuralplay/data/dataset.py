"""A table made ready for a network: split into training and test rows, with inputs and targets."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, NamedTuple, Self

import numpy as np
from msgspec import Meta

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.schedule import sample_order
from neuralplay.core.settings import ActivationName, Array, Indices, Layer, Mask, Seed, Settings
from neuralplay.data.features import FEATURES, FeatureName, available_features
from neuralplay.data.gates import GATES, truth_table
from neuralplay.data.shapes import SHAPES
from neuralplay.data.table import Table
from neuralplay.text import InputError, _


class DataSettings(Settings, frozen=True):
    name: str = "and"  # a gate, a shape, or "typed"
    noise: Annotated[int, Meta(ge=0, le=80)] = 0  # per cent
    points: Annotated[int, Meta(ge=4, le=100_000)] = 500
    held_out: Annotated[int, Meta(ge=0, le=90)] = 50  # per cent
    seed: Seed = 0
    features: Annotated[tuple[FeatureName, ...], Meta(min_length=1)] = ("x1", "x2")


class Part(NamedTuple):
    """The training rows, or the test rows."""

    rows: Indices
    X: Array  # (rows, inputs)


@dataclass(frozen=True, eq=False)
class Dataset:
    settings: DataSettings
    table: Table
    _targets: dict[tuple[int, float], tuple[Array, Array]] = field(
        default_factory=dict, init=False, repr=False
    )

    @classmethod
    def built_in(cls, settings: DataSettings) -> Self:
        if settings.name in GATES:
            return cls(settings, truth_table(settings.name))
        if settings.name in SHAPES:
            return cls(
                settings, SHAPES[settings.name].table(settings.points, settings.noise / 100, settings.seed)
            )
        raise InputError(_("There is no data set called “{name}”.").format(name=settings.name))

    def but(self, **changes: object) -> Self:
        settings = self.settings.but(**changes)
        return self.built_in(settings) if self.is_generated else type(self)(settings, self.table)

    @property
    def title(self) -> str:
        name = self.settings.name
        return name.upper() if name in GATES else _(SHAPES[name].label) if name in SHAPES else _("Your rows")

    @property
    def is_generated(self) -> bool:
        return self.settings.name in SHAPES

    @property
    def is_split(self) -> bool:
        """Gates and typed rows are learned whole."""
        return self.is_generated

    @cached_property
    def features(self) -> list[FeatureName]:
        available = available_features(len(self.table.columns))
        return [name for name in available if name in self.settings.features] or available[:1]

    @cached_property
    def input_names(self) -> list[str]:
        return [FEATURES[name].label for name in self.features] or list(self.table.columns)

    def encode(self, values: Array) -> Array:
        """From the table's columns, (rows, columns), to the network's inputs, (rows, inputs)."""
        return (
            np.column_stack([FEATURES[name].of(values.T) for name in self.features])
            if self.features
            else values
        )

    @property
    def train_count(self) -> int:
        count = len(self.table.values)
        return count - count * self.settings.held_out * self.is_split // 100

    @cached_property
    def parts(self) -> tuple[Part, Part]:
        count = len(self.table.values)
        held = np.zeros(count, dtype=bool)
        if self.is_split:
            shuffled = sample_order(self.settings.seed + 2**32, range(1), count)[0]  # a seed that no run has
            held[shuffled[: count - self.train_count]] = True
        train, test = (Part(r, self.encode(self.table.values[r])) for r in map(np.flatnonzero, (~held, held)))
        return train, test

    @property
    def train(self) -> Part:
        return self.parts[0]

    @property
    def test(self) -> Part:
        return self.parts[1]

    @cached_property
    def bounds(self) -> Array:
        """A view that holds every row with some room around, (columns, 2)."""
        if self.is_generated:
            return np.tile([-6.0, 6.0], (len(self.table.columns), 1))
        low, high = self.table.values.min(axis=0), self.table.values.max(axis=0)
        room = np.where(
            high > low, (high - low) * (0.5 if len(self.table.values) <= 8 else 0.1), 1 + np.abs(low)
        )
        return np.column_stack([low - room, high + room])

    def outputs_for(self, activation: ActivationName) -> int:
        """How many output neurons it takes. Two classes need only one, except with softmax."""
        classes = len(self.table.classes)
        return (
            classes if classes > 2 or (classes and activation == "softmax") else self.table.targets.shape[1]
        )

    def targets(self, rows: Indices, output: Layer) -> Array:
        """What an output layer should give, (rows, outputs). Class targets follow its range."""
        t = self.table.targets[rows]
        if not self.table.classes:
            return t
        chosen = t == (np.arange(output.neurons) if output.neurons > 1 else 1)
        return np.where(chosen, 1.0, ACTIVATIONS[output.activation].off)

    def part_targets(self, output: Layer) -> tuple[Array, Array]:
        """The targets of the training rows and of the test rows."""
        key = output.neurons, ACTIVATIONS[output.activation].off
        if key not in self._targets:
            self._targets[key] = self.targets(self.train.rows, output), self.targets(self.test.rows, output)
        return self._targets[key]

    def levels(self, output: Layer) -> tuple[float, float]:
        """The lowest and the highest target. For yes or no, halfway is where the answer changes."""
        if self.table.classes:
            return ACTIVATIONS[output.activation].off, 1.0
        return self.table.levels or self.table.target_range

    def right(self, output: Layer, z: Array, a: Array, t: Array) -> Mask:
        """Which rows get the right answer. z, a and t are (..., outputs, rows)."""
        if self.table.classes and output.neurons > 1:
            return np.asarray(z.argmax(axis=-2) == t.argmax(axis=-2))
        middle = sum(self.levels(output)) / 2
        return np.asarray(((a > middle) == (t > middle)).all(axis=-2))
