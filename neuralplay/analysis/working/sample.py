"""The sample that the working is about."""

from dataclasses import dataclass

import numpy as np

from neuralplay.analysis.places import FilterMaps, Place, PlaceBuffers, layer_at, place_of
from neuralplay.analysis.working.notation import Notation
from neuralplay.core.backprop import Trace
from neuralplay.core.buffers import LayerBuffers
from neuralplay.experiment.cell import nearest_cell
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.experiment.weight import Weight, is_filter, norm_parameters, weight_name
from neuralplay.text.translation import _


@dataclass(frozen=True)
class Sample:
    """One column of a trace, which is the probed input or one sample of a batch, and how to write its numbers."""

    state: ExperimentState
    trace: Trace
    column: int
    notation: Notation
    threshold: bool  # whether a bias b is written as a threshold, T = −b
    is_training: bool  # whether the trace is a batch's, and not an evaluation
    place: Place | None  # in a filter's map. None is the middle.
    source: int | None  # of the weight to write about, where a picture has too many for all

    def maps(self, node: Node) -> FilterMaps:
        return FilterMaps(self.state.network, self.trace, node, self.column)

    def place_in(self, node: Node) -> Place:
        return place_of(nearest_cell(self.state.network, node, self.place))

    def handed_on(self, node: Node) -> int:
        """Which of the next layer's inputs a neuron gives, or the pool of a filter's cell."""
        network = self.state.network
        if not is_filter(network, node):
            return node.neuron
        pooled = self.maps(node).pooled_place(self.place_in(node))
        assert pooled is not None
        return int(np.ravel_multi_index((node.neuron, *pooled), network.layout.shapes[node.layer + 1]))

    def s(self, node: Node) -> float:
        return float(self._buffers(node).s[node.neuron, self.column])

    def z(self, node: Node) -> float:
        return float(self._buffers(node).z[node.neuron, self.column])

    def a(self, node: Node) -> float:
        return float(self._buffers(node).a[node.neuron, self.column])

    def mask(self, node: Node) -> float | None:
        """What dropout multiplies the activation by. None if this pass drops nothing from the neuron's layer."""
        masks = self.trace.layers[node.layer].mask
        return None if masks is None else float(masks[node.neuron, self.column])

    def out(self, node: Node) -> float:
        return float(self._buffers(node).out[node.neuron, self.column])

    def slope(self, node: Node) -> float:
        return float(self._buffers(node).slope[node.neuron, self.column])

    def delta(self, node: Node) -> float:
        return float(self._buffers(node).delta[node.neuron, self.column])

    def grad_s(self, node: Node) -> float:
        return float(self._buffers(node).grad_s[node.neuron, self.column])

    def activation_symbol(self, node: Node) -> str:
        """The neuron's own symbol stands for what it hands on. So before a mask, its activation is plain a."""
        return self.state.symbol(node) if self.mask(node) is None else "a"

    def grad_s_symbol(self, layer: int) -> str:
        """∂E/∂s, as a factor in a formula. It is δ itself, unless the layer is normalised."""
        return "δ" if self.trace.layers[layer].norm is None else "(∂E/∂s)"

    def weight_name(self, node: Node, source: int) -> str:
        return weight_name(self.state.network, Weight(*node, source))

    def norm_parameters(self, node: Node) -> dict[str, int]:
        return norm_parameters(self.state.network, node)

    def gradient_as_result(self, gradient: float, so_far: float) -> str:
        """This sample's part of a gradient, written to end a line. In a batch, the sum of the parts so far follows."""
        notation = self.notation
        result = notation.style.result(notation.fine(gradient))
        rows = len(self.trace.inputs)
        if rows == 1:
            return result
        return result + notation.style.aside(_("; sum so far {value}").format(value=notation.fine(so_far)))

    def delta_as_result(self, node: Node) -> str:
        """A neuron's δ, written to end a line."""
        style = self.notation.style
        delta = self.notation.fine(self.delta(node))
        return style.result(style.gradient(delta))

    def _buffers(self, node: Node) -> LayerBuffers | PlaceBuffers:
        return layer_at(self.state.network, self.trace, node.layer, self.place)
