"""All that the panels need to draw one frame. What no visible panel asks for is never computed."""

from dataclasses import dataclass
from functools import cached_property
from math import isclose

import numpy as np

from neuralplay.core.backprop import Trace
from neuralplay.core.network import Network
from neuralplay.core.settings import Array
from neuralplay.data.dataset import Dataset
from neuralplay.gui.survey import Survey
from neuralplay.gui.view import View
from neuralplay.moment import INPUTS, Moment, Node, Scores
from neuralplay.project import Project
from neuralplay.text import fixed

SAMPLE_SECONDS = 3e-4


@dataclass(frozen=True, eq=False)
class Frame:
    project: Project
    view: View
    scores: Scores  # on a large problem, these may be of a moment ago
    secrets: tuple[float, ...] = ()  # numbers that a lesson asks the learner to work out
    withheld: frozenset[str] = frozenset()  # controls that a lesson keeps back for now

    @property
    def now(self) -> Moment:
        return self.project.now

    @property
    def network(self) -> Network:
        return self.project.now.network

    @property
    def data(self) -> Dataset:
        return self.project.now.data

    @cached_property
    def hidden(self) -> frozenset[str]:
        return self.withheld.union(self.project.look.hidden)

    @cached_property
    def matrices(self) -> list[Array]:
        return self.network.split(self.network.params)

    @cached_property
    def probed(self) -> Trace:
        """The pass of the probed input, or of the batch that is being stepped through."""
        if self.view.walk:
            return self.view.walk.batch.trace
        return self.network.trace(self.data.encode(np.array([self.view.probe])))

    @property
    def column(self) -> int:
        """Which of the rows in `probed` is the one on show."""
        return self.view.walk.sample if self.view.walk else 0

    @cached_property
    def sampled(self) -> Trace:
        """The pass of the training rows, or of as many as there is time for."""
        X, rows = self.data.train.X, max(32, int(SAMPLE_SECONDS / self.network.cost))
        return self.network.trace(X[:: -(-len(X) // rows)])

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.now, self.view)

    def value(self, node: Node) -> float:
        """What an input or a neuron gives at the probe."""
        values = self.probed.inputs.T if node.layer == INPUTS else self.probed.layers[node.layer].a
        return float(values[node.neuron, self.column])

    def number(self, value: float) -> str:
        return self.conceal(value, fixed(value, self.view.decimals))

    def conceal(self, value: float, text: str) -> str:
        return "?" if self.secrets and any(isclose(value, secret, rel_tol=1e-9) for secret in self.secrets) else text
