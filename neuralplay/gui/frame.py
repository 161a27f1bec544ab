"""All that the panels need to draw one frame. What no visible panel asks for is never computed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neuralplay.core.backprop import Trace
from neuralplay.core.network import Network
from neuralplay.data.dataset import Dataset
from neuralplay.gui.survey import Survey
from neuralplay.gui.view import INPUTS, Node, View
from neuralplay.moment import Moment, Scores
from neuralplay.project import Project
from neuralplay.text import _, fixed, subscript

SAMPLE_SECONDS = 3e-4


@dataclass(frozen=True, eq=False)
class Frame:
    project: Project
    view: View
    scores: Scores  # on a large problem, these may be of a moment ago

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
    def probed(self) -> Trace:
        """The pass of the probed input."""
        return self.network.trace(self.data.encode(np.array([self.view.probe])))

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
        return float(values[node.neuron, 0])

    def number(self, value: float) -> str:
        return fixed(value, self.view.decimals)

    def is_output(self, node: Node) -> bool:
        return node.layer == len(self.network.layers) - 1

    def symbol(self, node: Node) -> str:
        if node.layer == INPUTS:
            return self.data.input_names[node.neuron]
        if not self.is_output(node):
            return subscript("h", node.neuron)
        return subscript("y", node.neuron) if self.network.output.neurons > 1 else "y"

    def title(self, node: Node) -> str:
        if node.layer == INPUTS:
            return _("Input {name}").format(name=self.symbol(node))
        if not self.is_output(node):
            return _("Neuron {neuron} of layer {layer}").format(neuron=node.neuron + 1, layer=node.layer + 1)
        if self.network.output.neurons > 1:
            return _("Output neuron {neuron}").format(neuron=node.neuron + 1)
        return _("Output neuron")
