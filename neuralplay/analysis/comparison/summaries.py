"""A comparison's results as tables and curves."""

import warnings
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from neuralplay.analysis.comparison.ensemble import FIGURES, RESULT_FIGURES, Variant
from neuralplay.analysis.comparison.runner import Comparison
from neuralplay.core.arrays import Array, Mask
from neuralplay.experiment.edits.options import with_options
from neuralplay.experiment.edits.settings import set_data
from neuralplay.experiment.presets import examples
from neuralplay.experiment.project import Project
from neuralplay.validation import Settings

Row = dict[str, str | float]
QUARTILES = np.array([0.25, 0.5, 0.75])


class Question(Settings, frozen=True):
    """A ready-made comparison: an example, with some options set and others varied."""

    title: str
    example: str
    vary: dict[str, list[str]]
    runs: int
    epochs: int
    set: dict[str, str] = {}  # noqa: RUF012
    held_out: int | None = None  # per cent, if it is not the example's

    def project(self) -> Project:
        project = with_options(examples()[self.example].project(), self.set)
        if self.held_out is None:
            return project
        return set_data(project, held_out=self.held_out)


@cache
def questions() -> dict[str, Question]:
    text = files("neuralplay.resources").joinpath("questions.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, Question])


def run_rows(comparison: Comparison) -> list[Row]:
    """One for each run that has begun."""
    rows = []
    for variant in comparison.variants:
        successes = _successes(variant).tolist()
        figures = {name: variant.figures[name].tolist() for name in FIGURES}
        for seed in np.flatnonzero(_has_begun(variant)).tolist():
            row: Row = {**variant.options, "seed": seed, "success": successes[seed]}
            for name, values in figures.items():
                row[name] = values[seed]
            rows.append(row)
    return rows


def variant_rows(comparison: Comparison) -> list[Row]:
    """One for each variant: the share of its runs that succeeded, how many diverged, and medians of the rest."""
    return [_variant_row(variant) for variant in comparison.variants]


def _variant_row(variant: Variant) -> Row:
    runs = float(_has_begun(variant).sum())
    successes = float(_successes(variant).sum())
    row: Row = {
        **variant.options,
        "runs": runs,
        "success_rate": successes / runs if runs else np.nan,
        "diverged": float(np.nansum(variant.figures["diverged"])),
    }
    with warnings.catch_warnings(action="ignore"):  # a figure that no run has is NaN
        for name in RESULT_FIGURES:
            row[name] = float(np.nanmedian(variant.figures[name]))
    return row


def spread(variant: Variant, part: int) -> Array:
    """The lower quartile, the median and the upper quartile of a loss over the runs, (3, sampled epochs).

    `part` is TRAIN_CURVE or TEST_CURVE.
    """
    losses = np.sort(variant.curves[..., part], axis=1)  # (sampled epochs, runs), and NaN sorts last
    known = (~np.isnan(losses)).sum(axis=1)
    last_known = np.maximum(known - 1, 0)
    places = QUARTILES[:, None] * last_known  # in the sorted runs, and perhaps between two
    epochs = np.arange(len(losses))
    below = losses[epochs, np.floor(places).astype(int)]
    above = losses[epochs, np.ceil(places).astype(int)]
    return np.asarray((below + above) / 2)


def _has_begun(variant: Variant) -> Mask:
    return ~np.isnan(variant.figures["epochs"])


def _successes(variant: Variant) -> Array:
    """For each run, 1 if it met the goal and has not diverged since, or else 0."""
    met_goal = ~np.isnan(variant.figures["epochs_to_succeed"])
    is_sound = variant.figures["diverged"] == 0
    return np.asarray(met_goal & is_sound, dtype=float)
