"""What the Compare window shows at one time. The worker makes it, and nothing changes it."""

from typing import NamedTuple

import numpy as np

from neuralplay.analysis.comparison import Comparison
from neuralplay.analysis.stacks import SHOWN, Variant
from neuralplay.analysis.summaries import Row, run_rows, spread, variant_rows
from neuralplay.core.settings import Array, Indices
from neuralplay.gui import shading
from neuralplay.gui.survey import Survey
from neuralplay.gui.view import View
from neuralplay.moment import Moment, Node

SIDE = 32


class Tile(NamedTuple):
    mark: str  # ✓ for a success, ✗ for a run that diverged
    accuracy: float
    pixels: shading.Pixels | None = None
    curve: Array | None = None  # heights from −1 to 1, for data of one column


class Report(NamedTuple):
    names: list[str]
    tiles: list[list[Tile]]
    marks: Indices
    spreads: list[Array]  # for each variant, (2, 3, marks): the quartiles of the training and the test loss
    variants: list[Row]
    runs: list[Row]
    progress: float
    finished: bool


class Reporter:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self._drawn: dict[Moment, Tile] = {}

    def advance(self, seconds: float, with_runs: bool) -> Report:
        comparison = self.comparison
        comparison.advance(seconds)
        variants = comparison.variants
        moments = [moment for variant in variants for moment in variant.shown.values()]
        self._drawn = {moment: self._drawn.get(moment) or _picture(moment) for moment in moments}
        return Report(
            [", ".join(variant.options.values()) for variant in variants],
            [[self._tile(variant, seed) for seed in range(min(SHOWN, comparison.count))] for variant in variants],
            comparison.marks,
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
        return tile._replace(mark="✓" * int(figures["epochs_to_succeed"] >= 0), accuracy=figures["test_accuracy"])


def _picture(moment: Moment) -> Tile:
    if moment.data.table.heading.picture:
        return Tile("", np.nan)
    survey, last = Survey(moment, View(Node(0, 0)).of_new(moment.data), SIDE), len(moment.network.layers) - 1
    if survey.is_curve:
        return Tile("", np.nan, curve=moment.centred(survey.values(last)[0, 0]))
    return Tile("", np.nan, shading.answers(moment, survey.values(last, z=True), survey.values(last))[::-1])
