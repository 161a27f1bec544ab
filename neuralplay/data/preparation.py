"""From a measured table's columns to inputs of about the same size. It is fitted on the training rows alone."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from neuralplay.core.arrays import Array, Indices, Mask
from neuralplay.data.table import Table

PICTURES_AT_A_TIME = 256  # so few that a pixel's sum fits in two bytes


@dataclass(frozen=True, eq=False)
class Preparation:
    """How each column's missing cells are filled, and how its values and the targets are scaled."""

    categories: dict[int, tuple[str, ...]]
    # One value for each column.
    fill: Array  # for a missing cell: the mean, or the commonest category
    spread: Array  # what counts as a large difference
    centre: Array  # an input is (value − centre) / scale
    scale: Array
    # For a regression, the network learns (target − centre) / scale.
    target_centre: Array  # (targets,)
    target_scale: Array

    @classmethod
    def none(cls, table: Table) -> Self:
        """One that leaves every number as it is."""
        columns = len(table.columns)
        targets = len(table.target_names)
        return cls(
            categories={},
            fill=np.zeros(columns),
            spread=np.ones(columns),
            centre=np.zeros(columns),
            scale=np.ones(columns),
            target_centre=np.zeros(targets),
            target_scale=np.ones(targets),
        )

    @classmethod
    def fitted(cls, table: Table, rows: Indices, scaled: bool) -> Self:
        """Unless they are `scaled`, the inputs are the table's own numbers. Targets are scaled in any case."""
        heading = table.heading
        statistics = _byte_statistics if heading.picture and table.is_bytes else _statistics
        fill, deviation, largest = statistics(table, rows)
        centre = fill.copy()
        is_constant = deviation <= 1e-12 * np.abs(fill)
        spread = np.where(is_constant, 1, deviation)
        if heading.picture:  # a pixel that is nearly always blank must not be magnified
            centre[:] = 0
            spread[:] = largest.max() or 255  # pictures that are all blank are taken to be bytes
        for column, labels in heading.categories.items():
            codes = table.values[rows, column]
            counts = np.bincount(codes[~np.isnan(codes)].astype(int), minlength=len(labels))
            fill[column] = counts.argmax()
            centre[column] = 0
            spread[column] = 1
        scale = spread
        if not scaled:
            centre = np.zeros_like(fill)
            scale = np.ones_like(fill)
        if table.classes:
            return cls(heading.categories, fill, spread, centre, scale, np.zeros(1), np.ones(1))
        targets = table.targets[rows]
        target_centre = np.array([column.mean() for column in targets.T])
        target_scale = np.array([column.std() or 1.0 for column in targets.T])
        return cls(heading.categories, fill, spread, centre, scale, target_centre, target_scale)

    @cached_property
    def _places(self) -> tuple[Mask, Indices, Indices]:
        """For each column: whether it is text, how many inputs it makes, and which input is its first."""
        widths = np.ones(len(self.fill), dtype=np.intp)
        is_text = np.zeros(len(self.fill), dtype=bool)
        for column, labels in self.categories.items():
            widths[column] = len(labels)
            is_text[column] = True
        return is_text, widths, widths.cumsum() - widths

    def filled(self, values: Array) -> Array:
        return np.where(np.isnan(values), self.fill, values)

    def encode(self, values: Array) -> Array:
        """A number is scaled. A category becomes one input for each label: 1 for its own, else 0."""
        scaled = values - self.centre
        scaled /= self.scale
        if not self.categories:
            return scaled
        is_text, widths, starts = self._places
        codes = np.rint(scaled[:, is_text]).clip(0, widths[is_text] - 1).astype(int)
        inputs = np.zeros((len(values), widths.sum()))
        inputs[:, starts[~is_text]] = scaled[:, ~is_text]
        np.put_along_axis(inputs, starts[is_text] + codes, 1, axis=1)
        return inputs


def _statistics(table: Table, rows: Indices) -> tuple[Array, Array, Array]:
    """Each column's mean, standard deviation and maximum over these rows.

    Pixels need no deviation, and other columns no maximum, so those are left at 0.
    """
    mean, deviation, largest = np.zeros((3, len(table.columns)))
    with warnings.catch_warnings(action="ignore"):  # a column may have no value in these rows
        for column, all_cells in enumerate(table.values.T):
            cells = all_cells.take(rows)
            known = cells[~np.isnan(cells)] if table.has_gaps else cells
            mean[column] = known.mean()
            if table.heading.picture:
                largest[column] = known.max(initial=0)
            else:
                deviation[column] = known.std()
    return np.nan_to_num(mean), np.nan_to_num(deviation), largest


def _byte_statistics(table: Table, rows: Indices) -> tuple[Array, Array, Array]:
    """The same for pictures that are bytes. They lie row by row, and are many, so they are gone through that way."""
    total, deviation, largest = np.zeros((3, len(table.columns)))
    for first in range(0, len(rows), PICTURES_AT_A_TIME):
        pictures = table.values[rows[first : first + PICTURES_AT_A_TIME]]
        total += pictures.sum(axis=0, dtype=np.uint16)
        np.maximum(largest, pictures.max(axis=0), out=largest)
    return total / len(rows), deviation, largest
