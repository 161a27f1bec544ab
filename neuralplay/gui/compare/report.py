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

SIDE = 32  # of a tile's decision surface, in pixels
TRAIN, TEST = range(2)  # the order of the two losses in a spread


class Tile(NamedTuple):
    """The small picture of one run."""

    symbol: str  # ✓ for a success, ✗ for a run that diverged
    accuracy: float
    pixels: shading.Pixels | None = None
    curve: Array | None = None  # heights from −1 to 1, for data of one column


BLANK = Tile("", np.nan)


class Report(NamedTuple):
    """A comparison, as far as it has come."""

    names: list[str]  # of the variants
    tiles: list[list[Tile]]  # for each variant, its first runs
    sampled_epochs: Indices
    spreads: list[Array]  # for each variant, (2, 3, sampled epochs): the quartiles of the training and the test loss
    variants: list[Row]
    runs: list[Row]
    progress: float  # from 0 to 1
    finished: bool


class Reporter:
    """Trains a comparison a little at a time, and reports on it after each."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self._pictures: dict[ExperimentState, Tile] = {}

    def advance(self, seconds: float, with_runs: bool) -> Report:
        """Only `with_runs` does the report have a row for every run."""
        comparison = self.comparison
        comparison.advance(seconds)
        self._draw_pictures()
        variants = comparison.variants
        return Report(
            names=[", ".join(variant.options.values()) for variant in variants],
            tiles=[self._tiles(variant) for variant in variants],
            sampled_epochs=comparison.sampled_epochs,
            spreads=[np.stack([spread(variant, TRAIN), spread(variant, TEST)]) for variant in variants],
            variants=variant_rows(comparison),
            runs=run_rows(comparison) if with_runs else [],
            progress=comparison.progress,
            finished=comparison.finished,
        )

    def _draw_pictures(self) -> None:
        """A run that has not moved keeps its picture."""
        earlier = self._pictures
        self._pictures = {}
        for variant in self.comparison.variants:
            for state in variant.shown.values():
                self._pictures[state] = earlier[state] if state in earlier else _picture(state)

    def _tiles(self, variant: Variant) -> list[Tile]:
        count = min(SHOWN, self.comparison.count)
        return [self._tile(variant, seed) for seed in range(count)]

    def _tile(self, variant: Variant, seed: int) -> Tile:
        figures = variant.figures
        if figures["diverged"][seed] > 0:
            return Tile("✗", np.nan)
        tile = self._pictures[variant.shown[seed]] if seed in variant.shown else BLANK
        has_succeeded = figures["epochs_to_succeed"][seed] >= 0  # it is NaN until then
        return tile._replace(symbol="✓" if has_succeeded else "", accuracy=figures["test_accuracy"][seed])


def _picture(state: ExperimentState) -> Tile:
    """What the network answers across the plane, or along the one column. Data of pictures has neither."""
    if state.data.table.heading.picture:
        return BLANK
    grid = DecisionGrid(state, first_section(state.data), SIDE)
    output_layer = len(state.network.layers) - 1
    outputs = grid.values(output_layer)
    if grid.is_curve:
        return BLANK._replace(curve=state.centred(outputs[0, 0]))
    pixels = shading.answers(state, grid.values(output_layer, z=True), outputs)
    return BLANK._replace(pixels=pixels[::-1])  # an image's rows run from the top down
