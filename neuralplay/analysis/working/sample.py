"""The sample that the working is about."""

from dataclasses import dataclass

from neuralplay.analysis.working.notation import Notation
from neuralplay.core.backprop import Trace
from neuralplay.experiment.state import ExperimentState, Node


@dataclass(frozen=True)
class Sample:
    """One column of a trace, which is the probed input or one sample of a batch, and how to write its numbers."""

    state: ExperimentState
    trace: Trace
    column: int
    notation: Notation
    threshold: bool  # whether a bias b is written as a threshold, T = −b

    def z(self, node: Node) -> float:
        return float(self.trace.layers[node.layer].z[node.neuron, self.column])

    def a(self, node: Node) -> float:
        return float(self.trace.layers[node.layer].a[node.neuron, self.column])

    def slope(self, node: Node) -> float:
        return float(self.trace.layers[node.layer].slope[node.neuron, self.column])

    def delta(self, node: Node) -> float:
        return float(self.trace.layers[node.layer].delta[node.neuron, self.column])

    def delta_as_result(self, node: Node) -> str:
        """A neuron's δ, written to end a line."""
        style = self.notation.style
        delta = self.notation.fine(self.delta(node))
        return style.result(style.gradient(delta))
