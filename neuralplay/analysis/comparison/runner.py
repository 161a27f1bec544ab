"""Many runs at once. Each variant's runs are cut into ensembles, and the ensembles take turns.

Run number s of a variant is the run that `--seed s` gives alone.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from time import perf_counter

import numpy as np

from neuralplay.analysis.comparison.ensemble import ENSEMBLE_NUMBERS, FIGURES, Ensemble, Variant, numbers_per_run
from neuralplay.analysis.preflight import preflight
from neuralplay.errors import InputError
from neuralplay.experiment import trainer
from neuralplay.experiment.edits.options import with_options
from neuralplay.experiment.edits.weights import reseeded, reset
from neuralplay.experiment.project import Project, Stop
from neuralplay.text.translation import _

MAX_RUNS, MAX_VARIANTS = 5000, 48
LIVE_NUMBERS = 2**23  # that the ensembles under way may hold
CURVE_POINTS = 40


class Comparison:
    """It changes as it is advanced, so only one thread may use it at a time."""

    def __init__(
        self, project: Project, vary: Mapping[str, Sequence[object]], count: int, epochs: int | None = None
    ) -> None:
        variants = prod(map(len, vary.values()))
        if "seed" in vary:
            raise InputError(_("Each run has its own seed already. Choose the number of runs instead."))
        if not (1 <= variants <= MAX_VARIANTS and 1 <= count <= MAX_RUNS // variants):
            message = _("A comparison has 1 to {variants} variants, and 1 to {runs:,} runs in all.")
            raise InputError(message.format(variants=MAX_VARIANTS, runs=MAX_RUNS))
        if epochs is None:
            epochs = (
                project.stop.epoch if project.stop.when == "epoch" else min(trainer.suitable_epochs(project.now), 500)
            )
        self.count, self.epochs = count, Stop().but(epoch=epochs).epoch
        self.sampled_epochs = np.unique(np.round(epochs * np.linspace(0, 1, CURVE_POINTS) ** 2)).astype(int)
        start = replace(reset(project), pins=(), work=None)
        self.variants = [
            self._variant(start, dict(zip(vary, map(str, values), strict=True))) for values in product(*vary.values())
        ]
        self._waiting, self._live = self._ensembles(), deque[Ensemble]()
        self.finished = False

    @property
    def progress(self) -> float:
        return float(np.mean([np.nan_to_num(each.figures["epochs"]).mean() for each in self.variants])) / self.epochs

    def advance(self, seconds: float) -> None:
        """Let the ensembles take turns for about this long."""
        deadline = perf_counter() + seconds
        while not self.finished and perf_counter() < deadline:
            has_room = len(self._live) < len(self.variants) and sum(each.numbers for each in self._live) < LIVE_NUMBERS
            if has_room and (ensemble := next(self._waiting, None)):
                self._live.append(ensemble)
            elif self._live:
                ensemble = self._live.popleft()
                ensemble.advance()
                if ensemble.training.train_state.position.epoch < self.epochs:
                    self._live.append(ensemble)
            else:
                self.finished = True

    def start_of(self, variant: Variant, seed: int) -> Project:
        """One run, ready to be trained alone."""
        project = variant.project
        return replace(project.edited(reseeded(project.now, seed)), stop=Stop(), identity=object())

    def _variant(self, start: Project, options: dict[str, str]) -> Variant:
        project = with_options(start, options)
        if (advice := preflight(project)) and advice.blocks:
            raise InputError(f"{', '.join(options.values())}: {advice.text}".removeprefix(": "))
        figures = {name: np.full(self.count, np.nan) for name in FIGURES}
        return Variant(options, project, figures, np.full((len(self.sampled_epochs), self.count, 2), np.nan), {})

    def _ensembles(self) -> Iterator[Ensemble]:
        """The first ensemble of every variant, then the second of each, and so on."""
        sizes = [min(max(ENSEMBLE_NUMBERS // numbers_per_run(each.project.now), 1), 500) for each in self.variants]
        for turn in range(-(-self.count // min(sizes))):
            for variant, size in zip(self.variants, sizes, strict=True):
                if seeds := range(self.count)[turn * size : (turn + 1) * size]:
                    yield Ensemble(variant, seeds, self.sampled_epochs)
