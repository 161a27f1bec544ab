"""What the Compare window shows at one time. The worker makes it, and nothing changes it."""

from typing import NamedTuple

import numpy as np

from neuralplay.analysis.comparison.ensemble import SHOWN, Variant
from neuralplay.analysis.comparison.runner import Comparison
from neuralplay.analysis.comparison.summaries import Row, run_rows, spread, variant_rows
from neuralplay.analysis.decision_grid import DecisionGrid, first_section
from neuralplay.core.arrays import Array, Indices
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.plotting import shading

SIDE = 32


class Tile(NamedTuple):
    symbol: str  # ✓ for a success, ✗ for a run that diverged
    accuracy: float
    pixels: shading.Pixels | None = None
    curve: Array | None = None  # heights from −1 to 1, for data of one column


class Report(NamedTuple):
    names: list[str]
    tiles: list[list[Tile]]
    sampled_epochs: Indices
    spreads: list[Array]  # for each variant, (2, 3, marks): the quartiles of the training and the test loss
    variants: list[Row]
    runs: list[Row]
    progress: float
    finished: bool


class Reporter:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self._drawn: dict[ExperimentState, Tile] = {}

    def advance(self, seconds: float, with_runs: bool) -> Report:
        comparison = self.comparison
        comparison.advance(seconds)
        variants = comparison.variants
        states = [state for variant in variants for state in variant.shown.values()]
        self._drawn = {state: self._drawn.get(state) or _picture(state) for state in states}
        return Report(
            [", ".join(variant.options.values()) for variant in variants],
            [[self._tile(variant, seed) for seed in range(min(SHOWN, comparison.count))] for variant in variants],
            comparison.sampled_epochs,
            [np.stack([spread(variant, 0), spread(variant, 1)]) for variant in variants],
            variant_rows(comparison),
            run_rows(comparison) if with_runs else [],
            comparison.progress,
            comparison.finished,
        )

    def _tile(self, variant: Variant, seed: int) -> Tile:
        figures = {name: values[seed] for name, values in variant.figures.items()}
        if figures["diverged"] > 0:
            return Tile("✗", np.nan)
        tile = self._drawn[variant.shown[seed]] if seed in variant.shown else Tile("", np.nan)
        return tile._replace(symbol="✓" * int(figures["epochs_to_succeed"] >= 0), accuracy=figures["test_accuracy"])


def _picture(state: ExperimentState) -> Tile:
    if state.data.table.heading.picture:
        return Tile("", np.nan)
    grid, last = (DecisionGrid(state, first_section(state.data), SIDE), len(state.network.layers) - 1)
    if grid.is_curve:
        return Tile("", np.nan, curve=state.centred(grid.values(last)[0, 0]))
    return Tile("", np.nan, shading.answers(state, grid.values(last, z=True), grid.values(last))[::-1])
