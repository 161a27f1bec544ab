"""A comparison's results as tables and curves."""

import warnings
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from neuralplay.analysis.comparison.ensemble import FIGURES, Variant
from neuralplay.analysis.comparison.runner import Comparison
from neuralplay.core.arrays import Array
from neuralplay.experiment.edits.options import with_options
from neuralplay.experiment.edits.settings import set_data
from neuralplay.experiment.presets import examples
from neuralplay.experiment.project import Project
from neuralplay.validation import Settings

Row = dict[str, str | float]


class Question(Settings, frozen=True):
    title: str
    example: str
    vary: dict[str, list[str]]
    runs: int
    epochs: int
    set: dict[str, str] = {}  # noqa: RUF012
    held_out: int | None = None  # per cent, if it is not the example's

    def project(self) -> Project:
        project = with_options(examples()[self.example].project(), self.set)
        return project if self.held_out is None else set_data(project, held_out=self.held_out)


@cache
def questions() -> dict[str, Question]:
    return msgspec.toml.decode(
        files("neuralplay.resources").joinpath("questions.toml").read_bytes(), type=dict[str, Question]
    )


def run_rows(comparison: Comparison) -> list[Row]:
    """One for each run that has begun."""
    rows: list[Row] = []
    for variant in comparison.variants:
        figures = {"success": _success(variant)} | {name: variant.figures[name] for name in FIGURES}
        for seed, values in enumerate(np.column_stack(list(figures.values())).tolist()):
            if not np.isnan(variant.figures["epochs"][seed]):
                rows.append({**variant.options, "seed": seed, **dict(zip(figures, values, strict=True))})
    return rows


def variant_rows(comparison: Comparison) -> list[Row]:
    """One for each variant: the share of its runs that succeeded, how many diverged, and medians of the rest."""
    rows: list[Row] = []
    for variant in comparison.variants:
        figures, begun = variant.figures, ~np.isnan(variant.figures["epochs"])
        counts = {
            "runs": float(begun.sum()),
            "success_rate": float(_success(variant).sum() / begun.sum()) if begun.any() else np.nan,
            "diverged": float(np.nansum(figures["diverged"])),
        }
        with warnings.catch_warnings(action="ignore"):  # a figure that no run has is NaN
            rows.append(
                {**variant.options, **counts, **{name: float(np.nanmedian(figures[name])) for name in FIGURES[2:]}}
            )
    return rows


def spread(variant: Variant, part: int) -> Array:
    """The lower quartile, the median and the upper quartile of a loss at each mark, (3, marks)."""
    losses = np.sort(variant.curves[..., part], axis=1)  # NaN sorts last
    places = np.maximum((~np.isnan(losses)).sum(axis=1) - 1, 0) * np.array([[0.25], [0.5], [0.75]])
    below, above = (losses[np.arange(len(losses)), rounded(places).astype(int)] for rounded in (np.floor, np.ceil))
    return np.asarray((below + above) / 2)


def _success(variant: Variant) -> Array:
    return np.asarray(~np.isnan(variant.figures["epochs_to_succeed"]) & (variant.figures["diverged"] == 0), dtype=float)
