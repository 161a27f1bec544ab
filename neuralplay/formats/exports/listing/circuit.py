"""A few gates that feed one more, written with a line for each neuron, for a reader who has not met matrices."""

import numpy as np

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.network import Network
from neuralplay.experiment.state import ExperimentState
from neuralplay.formats.exports.listing.lines import Line, as_lines, as_program, commented
from neuralplay.formats.exports.listing.names import layer_names
from neuralplay.formats.exports.listing.numbers import MOST_ITEMS, Exact, Numbers, written_sum
from neuralplay.formats.exports.listing.program import IMPORT, function_lines


def is_circuit(network: Network) -> bool:
    """Whether it is one short hidden layer of threshold neurons, and one more as the output."""
    if network.convolutions or len(network.layers) != 2:
        return False
    hidden, output = network.layers
    is_small = hidden.neurons <= MOST_ITEMS and output.neurons == 1
    are_gates = all(ACTIVATIONS[layer.activation].flat for layer in network.layers)
    return is_small and are_gates and not hidden.batch_norm


def circuit_listing(state: ExperimentState, probe: tuple[float, ...], numbers: Numbers) -> list[Line]:
    network = state.network
    probed = network.trace(state.data.encode(np.array([probe])))
    matrices = network.split(network.params)  # each has a row for each neuron: its weights, and then its bias
    activations = [names.f for names in layer_names(network)]

    def neuron_line(name: str, layer: int, neuron: int, inputs: str) -> str:
        weighted_sum = written_sum(matrices[layer][neuron], inputs, numbers)
        result = numbers.result(probed.layers[layer].a[neuron]).strip("[]")
        return commented(f"{name} = {activations[layer]}({weighted_sum})", result)

    hidden_names = [f"h{neuron + 1}" for neuron in range(network.layers[0].neurons)]
    lines = [IMPORT, *function_lines(state, trains=False), "", f"x = {numbers.vector(probed.inputs[0])}"]
    for neuron, name in enumerate(hidden_names):
        lines.append(neuron_line(name, layer=0, neuron=neuron, inputs="x"))
    lines.append(neuron_line("y", layer=1, neuron=0, inputs=f"[{', '.join(hidden_names)}]"))
    return as_lines([*lines, "print(y)"])


def runnable_circuit(state: ExperimentState, probe: tuple[float, ...]) -> str:
    """The listing with all of its numbers, to run on its own."""
    return as_program(circuit_listing(state, probe, Exact()))
