"""A learner's network, measured on the lesson's own data."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import nan

import numpy as np

from neuralplay.analysis.samples import probed_row
from neuralplay.analysis.shifted_accuracy import shifted_accuracy
from neuralplay.core.arrays import Array
from neuralplay.core.layers import Layer, by_kind, check_shape
from neuralplay.core.layout import layout_of
from neuralplay.core.network import Network
from neuralplay.core.settings import MAX_FILTER_SIZE, MAX_VALUE
from neuralplay.course.moves import DEFAULT_NUDGE, Move
from neuralplay.course.picture_measures import filter_sum, is_fooled, is_misread, off_centre
from neuralplay.data.dataset import Dataset
from neuralplay.data.settings import DataSettings
from neuralplay.data.splitting import SplitName, merged_draws
from neuralplay.errors import InputError
from neuralplay.experiment.coursework import Evidence, Fact
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stepper import StepCursor

# These are as the learner's window reported them. The MEASURES below are worked out from the weights.
LEARNING_FACTS = ("rate", "optimizer", "loss", "penalty", "strength", "beta", "schedule", "period", "start", "sigma")
DATA_FACTS = ("validation", "train_rows", "scaling")
PROJECT_FACTS = ("pins", "stop")
VIEW_FACTS = ("stage", "sample", "threshold", "overlays", "nudge")
FACTS = ("epoch", "batch", *LEARNING_FACTS, *DATA_FACTS, *PROJECT_FACTS, *VIEW_FACTS)


def as_amount(fact: Fact) -> float:
    """A text is no amount, so it is NaN, which meets no limit."""
    return nan if isinstance(fact, str) else fact


def probe_text(probe: Iterable[float]) -> str:
    """The measure called "probe". It is a text, so that rows which differ only by rounding are equal."""
    return ", ".join(f"{value:z.6g}" for value in probe)


def project_facts(project: Project) -> dict[str, Fact]:
    """The facts of a project that are no part of its present state."""
    return {"pins": len(project.pins), "stop": project.stop.when}


def evidence_of(
    state: ExperimentState, probe: Sequence[float] = (), cursor: StepCursor | None = None, **seen: Fact
) -> Evidence:
    """All that is needed to judge a goal on this state again later."""
    learning = state.learning
    network = state.network
    facts: dict[str, Fact] = {name: getattr(learning, name) for name in LEARNING_FACTS}
    facts |= {"epoch": state.epoch, "batch": learning.batch_size(state.data.train_count), **seen}
    if cursor:
        facts |= {"stage": cursor.stage.kind, "sample": cursor.sample + 1}
    data = state.data
    facts |= {"validation": data.settings.validation, "train_rows": data.train_count, "scaling": data.settings.scaled}
    trained_on = merged_draws(*data.trained_on, data.settings) if any(state.position) else data.trained_on
    convolutions, dense = by_kind(network.layers)
    return Evidence(
        convolutions=convolutions,
        layers=dense,
        params=tuple(network.params.tolist()),
        features=tuple(data.features),
        probe=tuple(np.clip(probe, -MAX_VALUE, MAX_VALUE).tolist()),
        facts=facts,
        trained_on=trained_on,
    )


def evidence_in_view(project: Project, cursor: StepCursor | None, view: Move) -> Evidence:
    """Of a project as the window shows it. What `view` leaves unsaid has its default."""
    return evidence_of(
        project.now,
        view.probe or (),
        cursor,
        threshold=bool(view.threshold),
        nudge=view.nudge or DEFAULT_NUDGE,
        overlays=len(view.overlays or ()),
        **project_facts(project),
    )


class Attempt:
    """A learner's evidence, put into the state that a step starts from. `state` is None if its network does not fit."""

    def __init__(self, start: ExperimentState, evidence: Evidence, free_features: bool) -> None:
        """With `free_features`, the learner may have chosen other inputs than the step's."""
        self.start = start
        self.evidence = evidence
        self.state: ExperimentState | None = None
        features: tuple[str, ...] = start.data.settings.features
        if free_features and evidence.features and start.data.features:
            features = evidence.features
        scaled = bool(evidence.facts.get("scaling", start.data.settings.scaled))
        settings = start.data.settings.but(features=features, scaled=scaled)
        data = _as_learned(start.data, settings, evidence.trained_on)
        if _fits(evidence, data):
            network = Network(data.input_shape, _layers(evidence), np.array(evidence.params, data.precision))
            self.state = replace(start, data=data, train_state=replace(start.train_state, network=network))

    @property
    def probe(self) -> Array | None:
        fits = len(self.evidence.probe) == len(self.start.data.table.columns)
        return np.array([self.evidence.probe]) if fits else None

    def measure(self, name: str) -> Fact:
        """NaN meets no condition."""
        if name not in MEASURES:
            return self.evidence.facts.get(name, nan)
        if self.state is None:
            return nan
        if name in AT_PROBE:
            probe = self.probe
            return nan if probe is None else AT_PROBE[name](self.state, probe)
        if name.startswith("test_") and _is_mostly_spent(self.state.data, "test"):
            return nan
        if name.startswith("validation_"):
            validated = self._with_own_validation(self.state)
            return nan if _is_mostly_spent(validated.data, "validation") else OF_NETWORK[name](validated)
        return OF_NETWORK[name](self.state)

    def _with_own_validation(self, state: ExperimentState) -> ExperimentState:
        """Where the lesson sets no rows aside to validate, the learner may have."""
        share = self.evidence.facts.get("validation")
        if state.data.settings.validation or not isinstance(share, int | float):
            return state
        try:
            settings = state.data.settings.but(validation=int(share))
        except (InputError, ValueError, OverflowError):  # a handed-in file may hold any number
            return state
        return replace(state, data=_as_learned(self.start.data, settings, self.evidence.trained_on))


def _is_mostly_spent(data: Dataset, name: SplitName) -> bool:
    """Whether most of a split's rows have trained, so that the few that are left prove little."""
    return data.spent_count(name) > len(getattr(data.split, name))


def _layers(evidence: Evidence) -> tuple[Layer, ...]:
    return *evidence.convolutions, *evidence.layers


def _fits(evidence: Evidence, data: Dataset) -> bool:
    if not evidence.layers or tuple(data.features) != evidence.features:
        return False
    output = evidence.layers[-1]
    try:
        check_shape(data.input_shape, _layers(evidence))
    except InputError:
        return False
    size = layout_of(data.input_shape, _layers(evidence)).size
    return len(evidence.params) == size and output.neurons == data.outputs_for(output.activation)


def _is_drawn(state: ExperimentState, probe: Array) -> Fact:
    """Whether the probe is the learner's own: neither blank nor a row of the data."""
    return bool(probe.any()) and not probed_row(state.data, tuple(probe[0].tolist())).is_exact


def _answer(state: ExperimentState, probe: Array) -> Fact:
    answer = float(state.answers(probe)[0, 0])
    classes = state.data.table.classes
    return classes[int(answer)] if classes else answer


OF_SCORES: dict[str, Callable[[ExperimentState], Fact]] = {
    "accuracy": lambda state: state.scores.train_accuracy,
    "test_accuracy": lambda state: state.scores.test_accuracy,
    "train_loss": lambda state: state.scores.train_loss,
    "test_loss": lambda state: state.scores.test_loss,
    "validation_accuracy": lambda state: state.scores.validation_accuracy,
    "validation_loss": lambda state: state.scores.validation_loss,
    "test_shifted_accuracy": partial(shifted_accuracy, pixels=3),
}
OF_NETWORK: dict[str, Callable[[ExperimentState], Fact]] = {
    **OF_SCORES,
    "dropout": lambda state: max(layer.dropout for layer in state.network.layers),
    "batch_norm": lambda state: sum(layer.batch_norm for layer in state.network.layers),
    "layers": lambda state: len(state.network.layers) - 1,
    "neurons": lambda state: sum(state.network.sizes[1:-1]),
    "parameters": lambda state: state.network.layout.learned_count,
    "activation": lambda state: "/".join(dict.fromkeys(state.network.activations[:-1])),
    "output": lambda state: state.network.output.activation,
    "pooling": lambda state: sum(layer.pool > 1 for layer in state.network.convolutions),
    "on_ink": filter_sum,
    "on_paper": partial(filter_sum, paper_rows=MAX_FILTER_SIZE),
    "on_left_edge": partial(filter_sum, paper_columns=1),
    "on_top_edge": partial(filter_sum, paper_rows=1),
}
AT_PROBE: dict[str, Callable[[ExperimentState, Array], Fact]] = {
    "probe": lambda _state, probe: probe_text(probe[0]),
    "answer": _answer,
    "first_output": lambda state, probe: float(state.network.predict(state.data.encode(probe))[0, 0]),
    "drawn": _is_drawn,
    "off_centre": off_centre,
    "fooled": is_fooled,
    "misread": is_misread,
}
MEASURES: Mapping[str, object] = {**OF_NETWORK, **AT_PROBE}


@lru_cache(maxsize=4)
def _as_learned(data: Dataset, settings: DataSettings, trained_on: tuple[DataSettings, ...]) -> Dataset:
    """The lesson's data, with these settings, and without held-out rows that trained the learner's weights."""
    if settings != data.settings:
        data = Dataset(settings, data.table)
    learned = data.after_training_on(trained_on)
    return learned if learned.spent_count("test") or learned.spent_count("validation") else data
