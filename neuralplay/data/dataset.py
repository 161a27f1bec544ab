"""A table made ready for a network: split into training, test and validation rows, with inputs and targets."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array, Indices, Mask, Shape, Span
from neuralplay.core.inputs import CodedRows, Inputs
from neuralplay.core.layers import Layer
from neuralplay.core.network import CHUNK_ELEMENTS
from neuralplay.core.settings import ActivationName, Precision
from neuralplay.data.features import FEATURES, FeatureName, available_features
from neuralplay.data.gates import GATES, truth_table
from neuralplay.data.preparation import Preparation
from neuralplay.data.settings import DataSettings
from neuralplay.data.shapes import SHAPES
from neuralplay.data.shipped import SHIPPED, shipped_table
from neuralplay.data.splitting import RowSplit, SplitName, split_rows, trains_within
from neuralplay.data.table import Table
from neuralplay.errors import InputError
from neuralplay.text.numbers import significant
from neuralplay.text.translation import _

MOST_ENCODED = 2**23  # inputs in all. Past this, one-hot inputs are made only for the rows in use.


class Split(NamedTuple):
    """The training, the test or the validation rows."""

    rows: Indices
    X: Inputs  # (rows, inputs)


class Splits(NamedTuple):
    train: Split
    test: Split
    validation: Split


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table with its settings. All else is worked out from those two, when it is first needed."""

    settings: DataSettings
    table: Table
    # Earlier draws whose training rows have trained the present weights. Those rows can test or validate nothing.
    trained_on: tuple[DataSettings, ...] = ()
    _targets: dict[tuple[SplitName, int, float], Array] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def built_in(cls, settings: DataSettings) -> Self:
        name = settings.name
        if name in GATES:
            return cls(settings, truth_table(name))
        if name in SHAPES:
            return cls(settings, SHAPES[name].table(settings.points, settings.noise / 100, settings.seed))
        if name in SHIPPED:
            return cls(settings, shipped_table(name))
        raise InputError(_("There is no data set called “{name}”.").format(name=name))

    def but(self, **changes: object) -> Self:
        settings = self.settings.but(**changes)
        return self.built_in(settings) if self.is_generated else type(self)(settings, self.table)

    def after_training_on(self, draws: tuple[DataSettings, ...]) -> Self:
        return self if draws == self.trained_on else type(self)(self.settings, self.table, draws)

    @property
    def title(self) -> str:
        name = self.settings.name
        if name in GATES:
            return name.upper()
        if name in SHAPES:
            return _(SHAPES[name].label)
        if name in SHIPPED:
            return _(SHIPPED[name].label)
        if self.table.heading.source:
            return self.table.heading.source
        return _("Your points") if name == "drawn" else _("Your rows")

    @property
    def is_built_in(self) -> bool:
        return self.settings.name in (*GATES, *SHAPES, *SHIPPED)

    @property
    def is_generated(self) -> bool:
        return self.settings.name in SHAPES

    @property
    def is_on_plane(self) -> bool:
        """Whether its points lie within about ±6, whichever they are."""
        return self.is_generated or self.settings.name == "drawn"

    @property
    def is_split(self) -> bool:
        """Gates, and rows that are typed or drawn, are learned whole."""
        return self.is_generated or self.table.is_measured

    @cached_property
    def features(self) -> list[FeatureName]:
        """The chosen ones that this table can give, or else the first that it can. Many tables can give none."""
        available = self.available_features
        chosen = [name for name in available if name in self.settings.features]
        return chosen or available[:1]

    @property
    def available_features(self) -> list[FeatureName]:
        return [] if self.table.is_measured else available_features(len(self.table.columns))

    @cached_property
    def input_names(self) -> list[str]:
        return [FEATURES[name].label for name in self.features] or self.table.heading.input_names()

    @property
    def input_shape(self) -> Shape:
        heading = self.table.heading
        return heading.picture_shape if heading.picture else (len(self.input_names),)

    @property
    def precision(self) -> Precision:
        """That in which a new network learns this data."""
        return "float32" if self.table.heading.has_large_pictures else "float64"

    @cached_property
    def preparation(self) -> Preparation:
        if self.table.is_measured:
            return Preparation.fitted(self.table, self.split.train, self.settings.scaled)
        return Preparation.none(self.table)

    @cached_property
    def values(self) -> Array:
        """The table's values, with the missing ones filled."""
        return self.preparation.filled(self.table.values) if self.table.has_gaps else self.table.values

    def encode(self, values: Array) -> Array:
        """From the table's columns, (rows, columns), to the network's inputs, (rows, inputs)."""
        if self.features:
            return np.column_stack([FEATURES[name].of(values.T) for name in self.features])
        return self.preparation.encode(values)

    def in_units(self, outputs: Array, target: int = 0) -> Array:
        """Values of one output or target, back in the table's own units."""
        target = min(target, len(self.table.target_names) - 1)  # classes have one target, and many outputs
        return np.asarray(outputs * self.preparation.target_scale[target] + self.preparation.target_centre[target])

    def all_in_units(self, outputs: Array) -> Array:
        """The same for every output, (..., outputs, rows)."""
        return outputs * self.preparation.target_scale[:, None] + self.preparation.target_centre[:, None]

    @cached_property
    def training_range(self) -> tuple[Array, Array]:
        """The lowest and the highest value of each column in the training rows. Pixels share one range."""
        if self.table.heading.picture:
            is_training_row = np.isin(np.arange(len(self.values)), self.split.train)
            low = self.values.min(axis=1)[is_training_row].min()
            high = self.values.max(axis=1)[is_training_row].max()
            return np.full(len(self.table.columns), float(low)), np.full(len(self.table.columns), float(high))
        columns = [cells.take(self.split.train) for cells in self.values.T]
        low = np.array([cells.min() for cells in columns], dtype=float)
        high = np.array([cells.max() for cells in columns], dtype=float)
        return low, high

    @cached_property
    def split(self) -> RowSplit:
        """Without the held-out rows that have trained."""
        train, test, validation = self._first_split
        for draw in self.trained_on:
            test = test[~self._were_training_rows(test, draw)]
            validation = validation[~self._were_training_rows(validation, draw)]
        return RowSplit(train, test, validation)

    def spent_count(self, name: SplitName) -> int:
        """How many of the rows that were held out for this are left out of it, because they have trained."""
        return len(getattr(self._first_split, name)) - len(getattr(self.split, name))

    def _were_training_rows(self, rows: Indices, draw: DataSettings) -> Mask:
        ours = self.settings
        if draw.name != ours.name or len(rows) == 0 or trains_within(draw, ours):
            return np.zeros(len(rows), dtype=bool)
        if not self.is_generated or (draw.seed, draw.points) == (ours.seed, ours.points):
            return np.isin(rows, Dataset(draw, self.table).split.train)
        # Another draw may have some of the same points: a spiral without noise always has them all.
        other = self.built_in(draw)
        return np.isin(_as_points(self.table.values[rows]), _as_points(other.table.values[other.split.train]))

    @cached_property
    def _first_split(self) -> RowSplit:
        if self.is_split:
            return split_rows(self.table, self.settings)
        return RowSplit(np.arange(len(self.table.values)))

    @property
    def train_count(self) -> int:
        return len(self._first_split.train)

    @cached_property
    def splits(self) -> Splits:
        """Each split's rows and inputs. Inputs that would fill the memory are made only when a batch is taken."""
        inputs = len(self.input_names)
        if self.table.is_bytes and self.table.heading.has_large_pictures:
            encode = partial(_scaled_pictures, self.values, self.preparation.scale[0])
            return Splits(*(Split(rows, CodedRows(rows[:, None], encode, inputs)) for rows in self.split))
        is_mostly_one_hot = inputs > 2 * len(self.table.columns)
        if is_mostly_one_hot and inputs * len(self.values) > MOST_ENCODED:
            return Splits(*(Split(rows, CodedRows(self.values[rows], self.encode, inputs)) for rows in self.split))
        return Splits(*map(Split, self.split, self._encoded_splits()))

    def _encoded_splits(self) -> list[Array]:
        """The inputs of each split, (rows, inputs)."""
        inputs = len(self.input_names)
        encoded = [np.empty((len(rows), inputs)) for rows in self.split]
        size = max(1, CHUNK_ELEMENTS // 4 // inputs)
        for first in range(0, len(self.values), size):  # in order, which is quick however the table lies in memory
            block = np.ascontiguousarray(self.values[first : first + size])
            for rows, X in zip(self.split, encoded, strict=True):
                start, end = np.searchsorted(rows, (first, first + size))
                X[start:end] = self.encode(block[rows[start:end] - first])
        return encoded

    def prepare(self) -> Self:
        """Do the slow part now, before the window's thread asks for it."""
        _ready = self.splits
        return self

    @property
    def train(self) -> Split:
        return self.splits.train

    @property
    def test(self) -> Split:
        return self.splits.test

    @property
    def validation(self) -> Split:
        return self.splits.validation

    def probe_of(self, row: int | np.integer[Any]) -> tuple[float, ...]:
        """One row of the table, as an input to look at."""
        return tuple(self.values[row].astype(float).tolist())

    def first_probe(self) -> tuple[float, ...]:
        """An input worth looking at. Gates and spirals begin at (0, 0), which would hide the weights."""
        if self.table.is_measured and not self.table.heading.picture:
            middle = zip(self.preparation.fill.tolist(), self.preparation.spread.tolist(), strict=True)
            return tuple(_rounded(value, spread) for value, spread in middle)  # a slice through the middle
        starts_at_zero = self.is_generated or self.settings.name in GATES
        row = self.values[self.split.train[-1 if starts_at_zero else 0]]
        if self.is_on_plane:
            row = row.round(1)
        return tuple(row.tolist())

    def span(self, column: int) -> Span:
        """A range that holds every row's value, with some room around."""
        if self.is_on_plane:
            return -6.0, 6.0
        low = float(self.values[:, column].min())
        high = float(self.values[:, column].max())
        if low == high:
            room = 1 + abs(low)
        elif len(self.values) <= 8:
            room = 0.5 * (high - low)
        else:
            room = 0.1 * (high - low)
        return low - room, high + room

    def outputs_for(self, activation: ActivationName) -> int:
        """How many output neurons it takes. Two classes need only one, except with softmax."""
        classes = len(self.table.classes)
        if classes > 2 or (classes and ACTIVATIONS[activation].is_joint):
            return classes
        return int(self.table.targets.shape[1])

    def targets(self, rows: Indices, output: Layer) -> Array:
        """What an output layer should give, (rows, outputs). Class targets follow its range."""
        t = self.table.targets[rows]
        if not self.table.classes:
            return (t - self.preparation.target_centre) / self.preparation.target_scale
        class_of_each_output = np.arange(output.neurons) if output.neurons > 1 else 1
        return np.where(t == class_of_each_output, 1.0, ACTIVATIONS[output.activation].off)

    def split_targets(self, name: SplitName, output: Layer) -> Array:
        """The targets of one split's rows."""
        key = name, output.neurons, ACTIVATIONS[output.activation].off
        if key not in self._targets:
            self._targets[key] = self.targets(getattr(self.split, name), output)
        return self._targets[key]

    def levels(self, output: Layer) -> Span:
        """The lowest and the highest target. For yes or no, halfway is where the answer changes."""
        if self.table.classes:
            return ACTIVATIONS[output.activation].off, 1.0
        if self.table.levels:
            return self.table.levels
        centre = self.preparation.target_centre
        scale = self.preparation.target_scale
        lowest, highest = self.table.target_ranges
        return float(((lowest - centre) / scale).min()), float(((highest - centre) / scale).max())

    def answers(self, output: Layer, z: Array, a: Array) -> Array:
        """From the output layer, (..., outputs, rows), answers like the table's targets, (..., targets, rows)."""
        if self.table.is_regression:
            return self.all_in_units(a)
        if self.table.classes and output.neurons > 1:
            return np.asarray(z.argmax(axis=-2, keepdims=True), dtype=float)
        low, high = self.levels(output)
        no = 0.0 if self.table.classes else low  # the index of the first class, or the lower level
        return np.where(a > (low + high) / 2, 1.0, no)

    def is_right(self, output: Layer, z: Array, a: Array, truth: Array) -> Mask:
        """Which rows get the right answer. `truth` is their part of the table's targets, (..., rows, targets)."""
        return np.asarray((self.answers(output, z, a) == truth.mT).all(axis=-2))


def _scaled_pictures(pictures: Array, scale: float, rows: Indices) -> Array:
    """Pictures stay bytes until their batch is taken. `rows` is a column of their numbers."""
    return np.asarray(np.divide(pictures.take(rows[:, 0], axis=0), scale, dtype=np.float32))


def _as_points(values: Array) -> NDArray[np.complex128]:
    """Rows of one or two numbers as single values, which can be compared."""
    return np.asarray(values[:, 0] + 1j * values[:, -1])


def _rounded(value: float, spread: float) -> float:
    """To three digits, or to as many more as keep it close beside its column's spread."""
    for digits in range(3, 17):
        rounded = significant(value, digits)
        if abs(rounded - value) <= spread / 10:
            return rounded
    return value
