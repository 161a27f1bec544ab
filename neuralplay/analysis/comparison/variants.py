"""The variants of a comparison: one for each combination of the values that are tried."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Self

from neuralplay.analysis.comparison.success import Success, check_success, usual_success
from neuralplay.analysis.preflight import preflight
from neuralplay.core.arrays import Array
from neuralplay.core.inputs import CodedRows
from neuralplay.errors import InputError
from neuralplay.experiment.edits.options import with_options
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stop import Stop
from neuralplay.text.translation import _

MAX_VARIANTS = 500
MAX_RUNS = 25_000  # in all
SCORED_AT_A_TIME = 64  # rows, at the least

Vary = dict[str, list[str]]  # the values to try, by the setting's name


@dataclass(frozen=True, eq=False)
class Variant:
    """One choice of the settings that are compared.

    It does not keep its project, since hundreds of networks and data sets might not fit in memory.
    """

    options: dict[str, str]
    success: Success
    stop: Stop  # that ends a run early
    data_title: str
    outline: list[str]  # of the network, from its inputs to its outputs
    parameters: int  # that are learned
    numbers_per_run: int  # that each run adds to an ensemble
    trains_alone: bool  # whether its inputs are too large to be stacked with those of other runs
    has_pictures: bool
    has_validation_rows: bool
    shown: dict[int, Array] = field(default_factory=dict)  # by seed, the latest parameters of each run that is drawn

    @classmethod
    def of(cls, start: Project, options: dict[str, str], success: Success | None) -> Self:
        """A variant that cannot train, or cannot succeed, is refused by name."""
        project = with_options(start, options)
        now = project.now
        try:
            _check_trains(project)
            success = success or usual_success(project)
            check_success(success, now)
        except InputError as error:
            title = ", ".join(f"{name}={value}" for name, value in options.items())
            raise InputError(f"{title}: {error}" if title else str(error)) from None
        # The project's other stops only say what success is, or how many epochs there are.
        ends_runs = project.stop.goes_back or "stop" in options
        return cls(
            options=options,
            success=success,
            stop=project.stop if ends_runs else Stop(),
            data_title=now.data.title,
            outline=now.network.outline,
            parameters=now.network.layout.learned_count,
            numbers_per_run=_numbers_per_run(now),
            trains_alone=_is_lazy(now) or now.data.table.heading.has_large_pictures,
            has_pictures=bool(now.data.table.heading.picture),
            has_validation_rows=len(now.data.split.validation) > 0,
        )


def count_variants(vary: Mapping[str, Sequence[str]], runs: int) -> int:
    """How many combinations there are. A comparison past the limits is refused."""
    variants = prod(len(values) for values in vary.values())
    if "seed" in vary:
        raise InputError(_("Each run has its own seed already. Choose the number of runs instead."))
    if not (1 <= variants <= MAX_VARIANTS and 1 <= runs * variants <= MAX_RUNS):
        limits = _("A comparison has 1 to {variants} variants, and 1 to {runs:,} runs in all.")
        asked = _("This one has {variants:,} and {runs:,}.").format(variants=variants, runs=runs * variants)
        raise InputError(f"{limits.format(variants=MAX_VARIANTS, runs=MAX_RUNS)} {asked}")
    return variants


def _check_trains(project: Project) -> None:
    advice = preflight(project)
    if advice and advice.blocks:
        raise InputError(advice.text)


def _is_lazy(state: ExperimentState) -> bool:
    return isinstance(state.data.train.X, CodedRows)


def _numbers_per_run(state: ExperimentState) -> int:
    """Roughly how many numbers one run adds to an ensemble."""
    network = state.network
    rows = len(state.data.values)
    rows_in_a_pass = max(state.batch_size, min(rows, SCORED_AT_A_TIME))
    copied_inputs = 0 if state.data.table.is_bytes and _is_lazy(state) else network.inputs
    for_data = 2 * rows * (copied_inputs + network.output.neurons)
    for_params = 6 * network.params.size  # with their gradient, the optimiser's state, and copies
    for_row = network.layout.numbers if network.convolutions else 2 * network.layout.cells
    for_pass = rows_in_a_pass * for_row
    return for_data + for_params + for_pass
