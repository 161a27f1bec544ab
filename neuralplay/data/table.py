"""Rows as their source gives them, before any split or preparation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Annotated, Literal, Self, cast
from uuid import uuid4

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike, NDArray

from neuralplay.core.arrays import Array, Shape, as_numbers
from neuralplay.core.settings import MAX_CLASSES, MAX_INPUTS, MAX_NEURONS, MAX_PIXELS, MAX_VALUE
from neuralplay.errors import InputError
from neuralplay.text.names import MISSING, label_key, listed, subscript, text_key
from neuralplay.text.numbers import format_brief, format_in_full, read_number, split_numbers
from neuralplay.text.translation import _
from neuralplay.validation import Settings

MAX_CELLS = 60_000_000
MAX_PICTURES = 100_000
MAX_PICTURE_BYTES = MAX_PICTURES * MAX_PIXELS
SMALL_SIDE = 8  # of pictures that are learned as any table is
MAX_MEASUREMENT = 1e100  # a measured table is scaled, so its numbers need only have squares


class Heading(Settings, frozen=True):
    """All about a table but its numbers. `categories` has the labels of each column of text, by its place."""

    columns: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_PIXELS)]
    targets: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_NEURONS)]
    classes: Annotated[tuple[str, ...], Meta(max_length=MAX_CLASSES)] = ()
    categories: dict[int, Annotated[tuple[str, ...], Meta(min_length=1)]] = {}  # noqa: RUF012
    source: str = ""  # the file of a measured table, which is split, filled and scaled
    picture: Annotated[int, Meta(ge=0, le=45)] = 0  # the side of the square, if the columns are pixels
    units: dict[int, str] = {}  # such as "cm", for the columns whose cells had one  # noqa: RUF012
    decimal_separator: Literal["", ".", ","] = ""  # if the file showed which it uses
    file_columns: tuple[str, ...] = ()  # all that the file had, in its order
    channels: Literal[1, 3] = 1  # of a picture: grey, or all its red, then its green and its blue
    test_rows: Annotated[int, Meta(ge=0)] = 0  # if the source sets some rows aside to test: how many, at the end
    from_picture_files: bool = False  # if so, a new file is made into a row just as they were

    @property
    def picture_shape(self) -> Shape:
        return self.channels, self.picture, self.picture

    @property
    def has_large_pictures(self) -> bool:
        return self.picture > SMALL_SIDE

    def unit_of(self, column: int) -> str:
        """The one that its cells had, or that its name ends in, as "height (cm)" does."""
        in_name = re.search(r"[(\[](?:in )?([^\W\d_]{1,3}|%)[)\]]$", self.columns[column])
        return self.units.get(column, in_name[1] if in_name else "")

    def input_names(self) -> list[str]:
        """A column of text gives one input for each of its labels."""
        names = []
        for column, name in enumerate(self.columns):
            if column in self.categories:
                names += [f"{name} = {shown_label(label)}" for label in self.categories[column]]
            else:
                names.append(name)
        return names


@dataclass(frozen=True, eq=False)
class Table:
    heading: Heading
    values: Array  # (rows, columns). Text is the index of its label, and a missing cell is NaN. Pixels may be bytes.
    targets: Array  # (rows, targets). With classes there is one target: the index of the row's class.
    key: str = field(default_factory=lambda: uuid4().hex)  # names these numbers on disk

    @classmethod
    def numbered(cls, values: ArrayLike, targets: ArrayLike, classes: tuple[str, ...] = ()) -> Self:
        """A table whose columns are called x₁, x₂, … and t."""
        x = np.asarray(values, dtype=float)
        t = np.asarray(targets, dtype=float).reshape(len(x), -1)
        columns = tuple(subscript("x", i) for i in range(x.shape[1]))
        target_names = tuple(subscript("t", i) for i in range(t.shape[1])) if t.shape[1] > 1 else ("t",)
        return cls(Heading(columns, target_names, classes), x, t)

    @classmethod
    def typed(cls, rows: ArrayLike, targets: int = 1, as_classes: bool = False) -> Self:
        """From rows of numbers that end with their targets."""
        cells = as_numbers(rows, _("The table"))
        if cells.ndim != 2 or not len(cells) or not 0 < targets < cells.shape[1]:
            raise InputError(_("Give at least one row, with an input and a target."))
        if cells.shape[1] - targets > MAX_INPUTS or targets > MAX_NEURONS:
            message = _("A table has at most {inputs:,} inputs and {targets} targets.")
            raise InputError(message.format(inputs=MAX_INPUTS, targets=MAX_NEURONS))
        check_size(cells)
        if not as_classes:
            return cls.numbered(cells[:, :-targets], cells[:, -targets:])
        labels, indices = np.unique(cells[:, -1], return_inverse=True)
        if targets != 1 or not 2 <= len(labels) <= MAX_CLASSES:
            message = _("Classes need one target column, with 2 to {limit} different values.")
            raise InputError(message.format(limit=MAX_CLASSES))
        return cls.numbered(cells[:, :-1], indices, tuple(format_in_full(label) for label in labels))

    @classmethod
    def of_pictures(
        cls, pictures: NDArray[np.uint8], labels: ArrayLike, classes: tuple[str, ...], source: str, test_rows: int = 0
    ) -> Self:
        """Square pictures, (rows, channels, side, side), which stay bytes. Each label is the index of a class."""
        rows, channels, side, _side = pictures.shape
        if rows > MAX_PICTURES:
            raise InputError(_("It has more than the limit of {limit:,} pictures.").format(limit=MAX_PICTURES))
        columns = tuple(f"pixel{number}" for number in range(channels * side * side))
        heading = Heading(columns, ("label",), source=source, test_rows=test_rows)
        heading = heading.but(classes=classes, picture=side, channels=channels)
        values = cast(Array, pictures.reshape(rows, len(columns)))
        return cls(heading, values, np.asarray(labels, dtype=float).reshape(rows, 1))

    @classmethod
    def headed(cls, heading: Heading, rows: Sequence[Sequence[float]]) -> Self:
        """From rows that are coded already, and end with their targets."""
        width = len(heading.columns)
        if {*map(len, rows)} != {width + len(heading.targets)}:
            raise InputError(_("The table's cells do not fit its heading."))
        cells = np.array(rows, dtype=float)
        return cls(heading, cells[:, :width], cells[:, width:]).checked()

    def checked(self) -> Self:
        """For a table from outside."""
        heading = self.heading
        extremes = [np.fmin.reduce(self.values, axis=None), np.fmax.reduce(self.values, axis=None)]
        check_size(np.nan_to_num(extremes), self.largest_number)
        codes_have_labels = all(
            0 <= column < len(self.columns) and np.isin(np.nan_to_num(self.values[:, column]), range(len(labels))).all()
            for column, labels in heading.categories.items()
        )
        is_square = prod(heading.picture_shape) == len(self.columns) and not heading.categories
        picture_fits = is_square or not heading.picture
        needs_preparing = self.has_gaps or heading.categories or heading.picture
        can_be_prepared = self.is_measured or not needs_preparing
        leaves_rows_to_train = heading.test_rows < len(self.values)
        if not (codes_have_labels and picture_fits and can_be_prepared and leaves_rows_to_train):
            raise InputError(_("The table's cells do not fit its heading."))
        check_size(self.targets, self.largest_number)
        classes_are_known = (
            len(self.classes) > 1
            and self.targets.shape[1] == 1
            and np.isin(self.targets, range(len(self.classes))).all()
        )
        if self.classes and not classes_are_known:
            raise InputError(_("A row has a class that the table does not list."))
        return self

    @property
    def columns(self) -> tuple[str, ...]:
        return self.heading.columns

    @property
    def target_names(self) -> tuple[str, ...]:
        return self.heading.targets

    @property
    def classes(self) -> tuple[str, ...]:
        return self.heading.classes

    @property
    def is_measured(self) -> bool:
        """Whether it holds real data, as from a file, and not a gate, a shape, or typed or drawn points."""
        return bool(self.heading.source)

    @property
    def largest_number(self) -> float:
        return MAX_MEASUREMENT if self.is_measured else MAX_VALUE

    @cached_property
    def has_gaps(self) -> bool:
        return not self.is_bytes and bool(np.isnan(self.values.sum()))

    @property
    def is_bytes(self) -> bool:
        return self.values.itemsize == 1

    @cached_property
    def class_values(self) -> list[int] | list[str]:
        """The classes for a program: whole numbers if they all are, or else text."""
        found = [re.fullmatch(r"([-−+]?(?:0|[1-9][0-9]{0,14}))(?:\.0+)?", label) for label in self.classes]
        numbers = [int(each[1].replace("−", "-")) for each in found if each]
        return numbers if len(numbers) == len(found) else list(self.classes)

    @cached_property
    def levels(self) -> tuple[float, float] | None:
        """For targets typed as yes or no, the two numbers that mean it: (0, 1) or (−1, 1)."""
        if not self.classes and not self.is_measured:
            for off in 0.0, -1.0:
                if ((self.targets == off) | (self.targets == 1)).all():
                    return off, 1.0
        return None

    @property
    def is_regression(self) -> bool:
        return not self.classes and self.levels is None

    @cached_property
    def target_ranges(self) -> tuple[Array, Array]:
        """The lowest and the highest value of each target."""
        return self.targets.min(axis=0), self.targets.max(axis=0)

    def cell_text(self, column: int, value: float, digits: int = 6) -> str:
        labels = self.heading.categories.get(column)
        if not labels:
            return format_brief(value, digits)
        nearest = min(max(round(value), 0), len(labels) - 1)
        return labels[nearest]

    def cell_texts(self, row: Sequence[float], digits: int = 6) -> list[str]:
        """A row as a user would type it, with labels in place of their indices."""
        return [self.cell_text(column, value, digits) for column, value in enumerate(row)]

    def read_row(self, text: str) -> list[float]:
        """A typed value for each column, with commas between them."""
        if self.heading.categories:
            cells = re.split(r"\s*[,;]\s*", text)
        else:
            cells = split_numbers(text) if len(self.columns) > 1 else [text]
        if len(cells) != len(self.columns):
            raise InputError(_("A row needs a value for each of: {columns}.").format(columns=listed(self.columns, 20)))
        row = [self._read_cell(column, cell) for column, cell in enumerate(cells)]
        check_size(np.array(row), self.largest_number)
        return row

    def _read_cell(self, column: int, text: str) -> float:
        labels = self.heading.categories.get(column)
        if labels is None:
            return read_number(text)
        place = float(label_places(labels, [text])[0])
        if np.isnan(place):
            choices = listed([shown_label(label) for label in labels], 20)
            raise InputError(_("“{column}” takes: {choices}.").format(column=self.columns[column], choices=choices))
        return place


def check_size(values: Array, limit: float = MAX_VALUE) -> None:
    if not -limit <= float(values.min()) <= float(values.max()) <= limit:
        raise InputError(_("Numbers must lie within ±{limit:g}.").format(limit=limit))


def shown_label(label: str) -> str:
    return label or _("(blank)")


def label_places(labels: Sequence[str], texts: Sequence[str]) -> Array:
    """Each text's index among the labels, or NaN.

    The first of these that fits just one label decides: its spelling, whatever its case; the same without
    a last full stop; or its meaning, so that 2.0 finds 02 and True finds 1, and NA finds a blank.
    """
    places = np.full(len(texts), np.nan)
    for key in text_key, label_key, _meaning:
        keys = [key(label) for label in labels]
        for index in np.flatnonzero(np.isnan(places)).tolist():
            wanted = key(texts[index])
            if keys.count(wanted) == 1 or (wanted == "" and "" in keys):
                places[index] = keys.index(wanted)
    return places


def _meaning(text: str) -> str:
    key = text_key(text)
    if key in MISSING:
        return ""
    try:
        return repr(float({"true": "1", "false": "0"}.get(key, key)))
    except ValueError:
        return key
