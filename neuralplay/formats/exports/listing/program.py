"""A whole listing: the weights, the activations, the pass of the probed input, and then training."""

import numpy as np

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.backprop import Trace
from neuralplay.core.network import Network
from neuralplay.errors import InputError
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stepper import StepCursor
from neuralplay.formats.exports.listing.layers import LAYER_LINES
from neuralplay.formats.exports.listing.lines import Line, as_lines, as_program, commented, definition_lines
from neuralplay.formats.exports.listing.names import layer_names, norm_arrays, running_arrays, weight_arrays
from neuralplay.formats.exports.listing.numbers import Exact, Numbers, assigned, written_sum
from neuralplay.formats.exports.listing.training import TrainingLoop, uses_slope
from neuralplay.formats.exports.numpy_script import ACTIVATION_CODE, convolution_functions, layer_functions
from neuralplay.formats.exports.templates import INDENT
from neuralplay.text.translation import _

MOST_COPIED = 500_000  # numbers, which make about 10 MB of text
IMPORT = "import numpy as np"


def listing(
    state: ExperimentState, probe: tuple[float, ...], trains: bool, numbers: Numbers, cursor: StepCursor | None = None
) -> list[Line]:
    """`probe` has a value for each column of the table. Only a listing that `trains` has the data and the loop."""
    network = state.network
    probed = network.trace(state.data.encode(np.array([probe])))
    if is_gate(network) and not trains:
        return as_lines([IMPORT, *_gate(state, probed, numbers)])
    parts = [IMPORT, *_weights(state, numbers), *function_lines(state, trains), *_probe(state, probed, numbers)]
    lines = as_lines(parts)
    if trains:
        lines += TrainingLoop(state, numbers, cursor).lines()
    return lines


def runnable(state: ExperimentState, probe: tuple[float, ...], trains: bool) -> str:
    """The listing with all of its numbers, to run on its own."""
    count = _number_count(state, trains)
    if count > MOST_COPIED:
        message = _("This code has {count:,} numbers, and a copy holds at most {limit:,}. Export it as NumPy instead.")
        raise InputError(message.format(count=count, limit=MOST_COPIED))
    return as_program(listing(state, probe, trains, Exact()))


def can_copy(state: ExperimentState, trains: bool) -> bool:
    return _number_count(state, trains) <= MOST_COPIED


def _number_count(state: ExperimentState, trains: bool) -> int:
    count = state.network.params.size
    if trains:
        task = state.task
        count += state.train_state.optimizer_state.size + task.X.size + task.T.size
    return count


def is_gate(network: Network) -> bool:
    """Whether it is a lone threshold neuron."""
    return network.sizes[1:] == [1] and ACTIVATIONS[network.output.activation].flat


def _gate(state: ExperimentState, probed: Trace, numbers: Numbers) -> list[str]:
    """A gate is a function of three lines."""
    network = state.network
    weighted_sum = written_sum(network.params, "x", numbers)
    activation = ACTIVATION_CODE[network.output.activation].function
    gate = ["def gate(x):", f"{INDENT}z = {weighted_sum}", f"{INDENT}return {activation}"]
    call = f"print(gate({numbers.vector(probed.inputs[0])}))"
    return ["", *gate, "", commented(call, numbers.result(probed.output.a[:, 0]).strip("[]"))]


def _weights(state: ExperimentState, numbers: Numbers) -> list[str]:
    network = state.network
    lines = ["", "# " + _("The weights, a row for each neuron, and the biases")]
    if network.convolutions:
        lines.append("# " + _("A filter is a neuron, with its weights by channel, row and column"))
    for name, values in weight_arrays(network, network.params).items():
        lines += assigned(name, values, numbers)
    norms = norm_arrays(network, network.params) | running_arrays(network, network.params)
    if norms:
        lines += ["", "# " + _("Batch normalisation: what it learns, and the statistics that it keeps")]
    for name, values in norms.items():
        lines += assigned(name, values, numbers)
    return lines


def function_lines(state: ExperimentState, trains: bool) -> list[str]:
    """The definitions that the pass calls."""
    definitions = []
    for index, names in enumerate(layer_names(state.network)):
        layer = state.network.layers[index]
        functions = layer_functions(names.f, layer)
        definitions.append(functions.activation)
        if trains and uses_slope(state, index):
            definitions.append(functions.slope)
    lines = []
    for definition in dict.fromkeys(definitions):  # without repeats
        lines += ["", *definition.splitlines()]
    if state.network.convolutions:
        lines += ["", "# " + _("Maps go by picture n, channel c or filter f, row y and column x")]
        lines += definition_lines(convolution_functions(state, backward=trains))[1:]
    return lines


def _probe(state: ExperimentState, probed: Trace, numbers: Numbers) -> list[str]:
    network = state.network
    x = probed.inputs[0]
    output = "y"
    if network.convolutions:  # these take a batch, so it is a batch of one
        x = x.reshape(1, *network.input_shape)
        output = "y[0]"
    lines = ["", "# " + _("The probed input, as the network takes it"), *assigned("x", x, numbers)]
    for layer, names, buffers in zip(network.layers, layer_names(network), probed.layers, strict=True):
        statements = LAYER_LINES[type(layer)].evaluation(layer, names)
        lines += [statement.written(names, numbers, buffers) for statement in statements]
    return [*lines, f"print({output})"]
