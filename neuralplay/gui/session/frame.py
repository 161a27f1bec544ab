"""All that the panels need to draw one frame. What no visible panel asks for is never computed."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil, isclose
from typing import NamedTuple

import numpy as np

from neuralplay.analysis.decision_grid import DecisionGrid, Section
from neuralplay.analysis.places import PlaceBuffers, layer_at
from neuralplay.analysis.preflight import Advice
from neuralplay.analysis.slope import fewest_rows
from neuralplay.core.arrays import Array
from neuralplay.core.backprop import Trace
from neuralplay.core.buffers import LayerBuffers
from neuralplay.core.network import Network
from neuralplay.data.dataset import Dataset
from neuralplay.experiment.metrics import Scores
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import INPUTS, ExperimentState, Node
from neuralplay.experiment.stepper import Stage
from neuralplay.experiment.weight import has_threshold
from neuralplay.gui.session.playback import Pacing
from neuralplay.gui.session.view_state import ViewState
from neuralplay.text.numbers import format_fine, format_fixed

SAMPLE_SECONDS = 3e-4


class LessonStatus(NamedTuple):
    """How the step of a lesson stands."""

    met: frozenset[str] = frozenset()  # the numbers of its goals
    secrets: tuple[float, ...] = ()  # numbers that the learner is asked to work out
    withheld: frozenset[str] = frozenset()  # controls that are kept back for now
    pointed_at: str = ""  # the control that the next goal needs


@dataclass(frozen=True, eq=False)
class Frame:
    project: Project
    view: ViewState
    scores: Scores  # on a large problem, these may be a few frames old
    message: Advice | None
    refusals: int  # how many inputs have been refused. At each, a box must show the true value again.
    playing: bool
    pacing: Pacing
    held: int | None  # the weight under the mouse
    can_undo: bool
    can_redo: bool
    lesson: LessonStatus
    scores_are_estimates: bool = False  # from a sample of the rows, or from before the last edit
    is_navigating: bool = False  # whether a rewind or a step is on its way
    replay_progress: float | None = None  # from 0 to 1, while that takes long

    @property
    def now(self) -> ExperimentState:
        return self.project.now

    @property
    def network(self) -> Network:
        return self.project.now.network

    @property
    def data(self) -> Dataset:
        return self.project.now.data

    @cached_property
    def hidden_controls(self) -> frozenset[str]:
        return self.lesson.withheld.union(self.project.look.hidden_controls)

    @cached_property
    def matrices(self) -> list[Array]:
        return self.network.split(self.network.params)

    @cached_property
    def probed(self) -> Trace:
        """The pass of the probed input or, until its update, of the batch that is being stepped through."""
        cursor = self.view.cursor
        if cursor and not cursor.updated:
            return cursor.batch.trace
        return _probed(self.now, self.view.probe)

    @property
    def column(self) -> int:
        """Which of the rows in `probed` is the one on show."""
        cursor = self.view.cursor
        return cursor.sample if cursor and not cursor.updated else 0

    @cached_property
    def sampled(self) -> Trace:
        """The pass of the training rows, or of as many as there is time for."""
        return _sampled(self.now)

    @cached_property
    def grid(self) -> DecisionGrid:
        return _grid(self.now, self.view.section)

    @cached_property
    def dropped(self) -> frozenset[Node]:
        """The neurons that the step-through has so far dropped for its sample."""
        cursor = self.view.cursor
        if cursor is None or cursor.updated:
            return frozenset()
        nodes = []
        for layer, buffers in enumerate(cursor.batch.trace.layers):
            if buffers.mask is not None and cursor.has_done(Stage("forward", layer)):
                neurons = np.flatnonzero(buffers.mask[:, cursor.sample] == 0)
                nodes += [Node(layer, neuron) for neuron in neurons.tolist()]
        return frozenset(nodes)

    def shows_threshold(self, layer: int) -> bool:
        """Whether a layer's biases are written as thresholds, T = −b."""
        return self.view.threshold and has_threshold(self.network, layer)

    def probed_layer(self, layer: int) -> LayerBuffers | PlaceBuffers:
        """A layer's numbers in `probed`. A convolution's are those at the selected place."""
        return layer_at(self.network, self.probed, layer, self.view.place)

    def activation(self, node: Node) -> float:
        """A neuron's f(z) at the probe."""
        return float(self.probed_layer(node.layer).a[node.neuron, self.column])

    def value(self, node: Node) -> float:
        """What an input or a neuron hands on at the probe. While stepping, that is after any dropout."""
        values = self.probed.inputs.T if node.layer == INPUTS else self.probed.layers[node.layer].out
        return float(values[node.neuron, self.column])

    def number(self, value: float) -> str:
        return self.conceal(value, format_fixed(value, self.view.decimals))

    def fine(self, value: float) -> str:
        """As `number`, but a small one, such as a gradient, keeps its significant digits."""
        return self.conceal(value, format_fine(value, self.view.decimals))

    def conceal(self, value: float, text: str) -> str:
        """The text, or a question mark while a lesson asks for this number."""
        is_secret = any(isclose(value, secret, rel_tol=1e-9) for secret in self.lesson.secrets)
        return "?" if is_secret else text


# Many frames differ from the last only in what is looked at, and on a large network each pass takes tens of milliseconds.


@lru_cache(maxsize=1)
def _probed(state: ExperimentState, probe: tuple[float, ...]) -> Trace:
    return state.network.trace(state.data.encode(np.array([probe])))


@lru_cache(maxsize=1)
def _sampled(state: ExperimentState) -> Trace:
    X = state.data.train.X
    most_rows = max(fewest_rows(state.network), int(SAMPLE_SECONDS / state.network.cost))
    stride = ceil(len(X) / most_rows)
    return state.network.trace(X[::stride])


@lru_cache(maxsize=1)
def _grid(state: ExperimentState, section: Section) -> DecisionGrid:
    return DecisionGrid(state, section)
