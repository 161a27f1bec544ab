"""A comparison's results as tables and curves, and the ready questions."""

import warnings
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from neuralplay.analysis.comparison.variants import Vary
from neuralplay.core.arrays import Array, Indices, Mask
from neuralplay.experiment.edits.options import with_options
from neuralplay.experiment.edits.settings import set_data
from neuralplay.experiment.presets import examples
from neuralplay.experiment.project import Project
from neuralplay.validation import Settings

Row = dict[str, str | float]
Columns = dict[str, NDArray[Any]]  # a table: a setting's column holds text, and any other holds numbers
QUARTILES = np.array([0.25, 0.5, 0.75])

# The figures that have a median, a mean and a spread over a group's runs.
AVERAGED = (
    "epochs_to_succeed",
    "corrections",
    "best_epoch",
    "train_loss",
    "validation_loss",
    "test_loss",
    "train_accuracy",
    "validation_accuracy",
    "test_accuracy",
    "weight_size",
    "zero_weights",
)


class ReadyQuestion(Settings, frozen=True):
    """A ready-made comparison: an example, with some options set and others varied."""

    title: str
    example: str
    vary: dict[str, list[str]]
    runs: int
    epochs: int
    set: dict[str, str] = {}  # noqa: RUF012
    held_out: int | None = None  # per cent, if it is not the example's
    same_data: bool = True

    def project(self) -> Project:
        project = with_options(examples()[self.example].project(), self.set)
        if self.held_out is None:
            return project
        return set_data(project, held_out=self.held_out)


@cache
def questions() -> dict[str, ReadyQuestion]:
    text = files("neuralplay.resources").joinpath("questions.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, ReadyQuestion])


class Results(NamedTuple):
    """The figures of every run, at one time. The variants are in order, with the last setting changing fastest."""

    vary: Vary
    figures: dict[str, Array]  # each (variants, runs)
    parameters: Indices  # how many each variant learns

    @property
    def has_begun(self) -> Mask:
        return ~np.isnan(self.figures["epochs"])

    @property
    def successes(self) -> Array:
        """For each run, 1 if it has succeeded and not diverged since, or else 0."""
        has_succeeded = ~np.isnan(self.figures["epochs_to_succeed"])
        is_sound = self.figures["diverged"] == 0
        return np.asarray(has_succeeded & is_sound, dtype=float)


def groups_of(vary: Vary, by: Collection[str]) -> Indices:
    """The variants that agree in the settings `by`, (groups, variants in each)."""
    lengths = [len(values) for values in vary.values()]
    variants = np.arange(np.prod(lengths, dtype=int)).reshape(lengths)  # with an axis for each setting
    grouping_axes = [axis for axis, name in enumerate(vary) if name in by]
    pooled_axes = [axis for axis, name in enumerate(vary) if name not in by]
    group_count = np.prod([lengths[axis] for axis in grouping_axes], dtype=int)
    return variants.transpose(grouping_axes + pooled_axes).reshape(group_count, -1)


def run_columns(results: Results) -> Columns:
    """A row for each run that has begun."""
    runs = results.has_begun
    variants, seeds = np.nonzero(runs)
    columns = {name: values[variants] for name, values in _setting_columns(results.vary).items()}
    columns["seed"] = seeds
    columns["success"] = results.successes[runs]
    for name, values in results.figures.items():
        columns[name] = values[runs]
    columns["parameters"] = results.parameters[variants]
    return columns


def group_columns(results: Results, by: Collection[str], with_means: bool) -> Columns:
    """A row for each group, whose runs are pooled: the share that succeeded, how many diverged, and the medians.

    `with_means`, each figure has three columns, such as test_loss_mean, test_loss_sd and test_loss_median.
    A run that lacks a figure is left out of these.
    """
    groups = groups_of(results.vary, by)

    def pooled(values: NDArray[Any]) -> NDArray[Any]:
        return values[groups].reshape(len(groups), -1)

    columns = _setting_columns({name: values for name, values in results.vary.items() if name in by})
    parameters = pooled(results.parameters)
    has_one_size = parameters.min(axis=1) == parameters.max(axis=1)
    columns["parameters"] = np.where(has_one_size, parameters[:, 0], np.nan)
    columns["runs"] = pooled(results.has_begun).sum(axis=1)
    with warnings.catch_warnings(action="ignore"):  # a figure that no run has is NaN
        columns["success_rate"] = pooled(results.successes).sum(axis=1) / columns["runs"]
        columns["diverged"] = np.nansum(pooled(results.figures["diverged"]), axis=1)
        for name in AVERAGED:
            values = pooled(results.figures[name])
            median = np.nanmedian(values, axis=1)
            if with_means:
                columns[f"{name}_mean"] = np.nanmean(values, axis=1)
                columns[f"{name}_sd"] = np.nanstd(values, axis=1, ddof=1)
                columns[f"{name}_median"] = median
            else:
                columns[name] = median
    return columns


def as_rows(columns: Columns) -> list[Row]:
    cells = [values.tolist() for values in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True)]


def quartiles(curves: Array) -> Array:
    """The lower quartile, the median and the upper quartile, (3, ...), of the curves of some runs, (runs, ...)."""
    losses = np.sort(curves, axis=0)  # NaN sorts last
    known = (~np.isnan(losses)).sum(axis=0)
    last_known = np.maximum(known - 1, 0)
    places = np.multiply.outer(QUARTILES, last_known)  # in the sorted runs, and perhaps between two
    below = np.take_along_axis(losses, np.floor(places).astype(int), axis=0)
    above = np.take_along_axis(losses, np.ceil(places).astype(int), axis=0)
    return np.asarray((below + above) / 2)


def _setting_columns(vary: Vary) -> Columns:
    """A row for each combination of the values."""
    combinations = np.array(list(product(*vary.values())), dtype=object)
    return dict(zip(vary, combinations.T, strict=True))
