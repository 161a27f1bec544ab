"""A network as a Python file that needs only NumPy. The Code view's `listing` is written from the same tables."""

from collections.abc import Callable
from string import Template
from typing import Any, NamedTuple

from neuralplay.core.arrays import Shape
from neuralplay.core.layers import Conv, Dense, Layer, is_picture
from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.settings import ActivationName, Learning, LossName, OptimizerName, PenaltyName
from neuralplay.experiment.state import ExperimentState
from neuralplay.formats.exports.script_numbers import matrix_indices
from neuralplay.formats.exports.script_parts import (
    LossCode,
    PenaltyCode,
    answer_code,
    block,
    given_shapes,
    padding_of,
    script,
    share_code,
)
from neuralplay.formats.exports.templates import Pieces, filled, options_used


class ActivationCode(NamedTuple):
    function: str  # of z
    slope: str  # of z and a
    before: tuple[str, ...] = ()  # the lines that lead up to the function


ACTIVATION_CODE: dict[ActivationName, ActivationCode] = {
    "step": ActivationCode("np.where(z >= 1e-12, 1.0, 0.0)", "np.zeros_like(z)"),
    "sign": ActivationCode("np.where(z >= 1e-12, 1.0, -1.0)", "np.zeros_like(z)"),
    "sigmoid": ActivationCode("1 / (1 + np.exp(-np.maximum(z, -709)))", "a * (1 - a)"),
    "tanh": ActivationCode("np.tanh(z)", "1 - a**2"),
    "relu": ActivationCode("np.maximum(z, 0)", "np.where(z > 0, 1, 0)"),
    "leaky_relu": ActivationCode("np.where(z >= 0, z, {leak} * z)", "np.where(z >= 0, 1, {leak})"),
    "elu": ActivationCode(
        "np.where(z > 0, z, {scale} * np.expm1(np.minimum(z, 0)))", "np.where(z > 0, 1, a + {scale})"
    ),
    "identity": ActivationCode("z", "np.ones_like(z)"),
    "softmax": ActivationCode(
        "powers / powers.sum(axis=-1, keepdims=True)",
        "a * (1 - a)",
        before=("powers = np.exp(z - z.max(axis=-1, keepdims=True))",),
    ),
}


class OptimizerCode(NamedTuple):
    """{w} is an array of weights, and {g} its gradient. What the optimiser remembers of it goes by its own names."""

    update: list[str]
    effective_step: str  # by which L1 scales its pull

    def with_beta(self, beta: float) -> "OptimizerCode":
        """With numbers in place of $beta and of $rest, which is 1 − β."""
        rest = round(1 - beta, 15)  # 0.1, and not 0.09999999999999998

        def written(code: str) -> str:
            return Template(code).substitute(beta=beta, rest=rest)

        return OptimizerCode(list(map(written, self.update)), written(self.effective_step))


OPTIMIZER_CODE: dict[OptimizerName, OptimizerCode] = {
    "sgd": OptimizerCode(["{w} -= rate * {g}"], "rate"),
    "momentum": OptimizerCode(["{v} = $beta * {v} + {g}", "{w} -= rate * {v}"], "rate / (1 - $beta)"),
    "adagrad": OptimizerCode(
        ["{s} = {s} + {g}**2", "step_size = rate / (np.sqrt({s}) + 1e-10)", "{w} -= step_size * {g}"], "step_size"
    ),
    "rmsprop": OptimizerCode(
        ["{s} = 0.99 * {s} + 0.01 * {g}**2", "step_size = rate / (np.sqrt({s}) + 1e-8)", "{w} -= step_size * {g}"],
        "step_size",
    ),
    "adam": OptimizerCode(
        [
            "{m} = $beta * {m} + $rest * {g}",
            "{v} = 0.999 * {v} + 0.001 * {g}**2",
            "m_hat = {m} / (1 - $beta**n)",
            "v_hat = {v} / (1 - 0.999**n)",
            "step_size = rate / (np.sqrt(v_hat) + 1e-8)",
            "{w} -= step_size * m_hat",
        ],
        "step_size",
    ),
}


# The output's δ, from its outputs y, their errors e = y − t, and the {slope} of its activation.
DELTA_CODE: dict[LossName, LossCode] = {
    "squared": LossCode(["e * {slope}"], for_softmax=["y * (e - (e * y).sum(axis=1, keepdims=True))"]),
    "cross_entropy": LossCode(["e"]),
    "perceptron": LossCode(["e"]),
}

PENALTY_CODE: dict[PenaltyName, PenaltyCode] = {
    "none": PenaltyCode(),
    "l1": PenaltyCode(
        after=(
            "pull = {strength} * {effective_step}",
            "{w} -= np.clip({w}, -pull, pull)  # the L1 penalty: toward 0, and no further",
        )
    ),
    "l2": PenaltyCode(before=("{g} += {strength} * {w}  # the L2 penalty",)),
}


class LayerFunctions(NamedTuple):
    """The definitions of a layer's activation, and of that one's slope."""

    activation: str
    slope: str


def layer_functions(name: str, layer: Layer) -> LayerFunctions:
    code = ACTIVATION_CODE[layer.activation]
    function = code.function.format(leak=layer.leak, scale=layer.scale)
    slope = code.slope.format(leak=layer.leak, scale=layer.scale)
    body = block([*code.before, f"return {function}"], 1)
    return LayerFunctions(f"def {name}(z):\n    {body}", f"def {name}_slope(z, a):\n    return {slope}")


def convolution_functions(state: ExperimentState, backward: bool = True) -> str:
    """The definitions that convolve and pool."""
    return filled("convolution", state, backward).strip()


def padding_argument(layer: Conv) -> str:
    """What ends a call of one of those."""
    padding = padding_of(layer)
    return f", padding={padding}" if any(padding) else ""


def _dense_operations(name: str, layer: Dense, number: int, index: int, given: Shape) -> list[str]:
    operations = ["Flatten()"] if is_picture(given) else []
    operations.append(f"Linear({index})")
    if layer.batch_norm:
        operations.append(f"Normalise({index + 1})")
    operations.append(f"Activate({name}, {name}_slope)")
    if layer.dropout:
        operations.append(f"Drop({layer.dropout}, layer={number}, neurons={layer.neurons})")
    return operations


def _conv_operations(name: str, layer: Conv, number: int, index: int, given: Shape) -> list[str]:
    shape = (layer.filters, *layer.weight_shape(given))
    operations = [f"Convolve({index}, {shape}{padding_argument(layer)})"]
    if layer.pool > 1:
        operations.append("Pool()")
    return [*operations, f"Activate({name}, {name}_slope)"]


# The operations that each kind of layer becomes, from its activation's name, its number, its matrix's index,
# and the shape of what it is given.
LAYER_OPERATIONS: dict[type[Layer], Callable[[str, Any, int, int, Shape], list[str]]] = {
    Dense: _dense_operations,
    Conv: _conv_operations,
}


def source(state: ExperimentState) -> Pieces:
    layers = state.network.layers
    distinct_layers = dict(zip(function_names(layers), layers, strict=True))
    functions: list[str] = []
    for name, layer in distinct_layers.items():
        functions += layer_functions(name, layer)
    uses = options_used(state)
    passes = _passes_by_operation(state) if uses["training_mode"] or uses["convolution"] else _passes_by_layer(state)
    return script(
        "numpy",
        state,
        functions="\n" + "\n\n\n".join(functions) + "\n",
        passes=passes.strip(),
        update=block(_update(state.learning), 3),
    )


def _passes_by_layer(state: ExperimentState) -> str:
    """The short way, for layers that are only a weighted sum and an activation."""
    activations = ", ".join(f"({name}, {name}_slope)" for name in function_names(state.network.layers))
    return _passes("numpy_layers", state, "ACTIVATIONS[-1][1](sums[-1], y)", activations=activations)


def _passes_by_operation(state: ExperimentState) -> str:
    layers = state.network.layers
    names = function_names(layers)
    indices = matrix_indices(state.network.layout)
    shapes = given_shapes(state.network)
    lines = []
    for number, (name, layer, index, given) in enumerate(zip(names, layers, indices, shapes, strict=True), start=1):
        operations = LAYER_OPERATIONS[type(layer)](name, layer, number, index, given)
        lines.append(", ".join(operations) + ",")
    parts = {"operations": block(lines, 1), "convolution": convolution_functions(state)}
    return _passes("numpy_operations", state, "OPERATIONS[-1].slope(z, y)", **parts)


def _passes(template: str, state: ExperimentState, output_slope: str, **parts: str) -> str:
    """The forward and the backward pass, and the functions that predict."""
    learning = state.learning
    (delta,) = DELTA_CODE[learning.loss].lines(state.network.output)
    return filled(
        template,
        state,
        answer=answer_code(state),
        delta=delta.format(slope=output_slope),
        back="" if LOSSES[learning.loss].reaches_hidden_layers else "0 * ",
        share=share_code(learning),
        **parts,
    )


def function_names(layers: tuple[Layer, ...]) -> list[str]:
    """An activation's own name, with the layer's number where layers differ in its leak or scale."""
    names = []
    for number, layer in enumerate(layers, start=1):
        settings = {(other.leak, other.scale) for other in layers if other.activation == layer.activation}
        names.append(layer.activation if len(settings) == 1 else f"{layer.activation}_{number}")
    return names


def _update(learning: Learning) -> list[str]:
    code = OPTIMIZER_CODE[learning.optimizer].with_beta(learning.beta)
    optimizer = OPTIMIZERS[learning.optimizer]
    remembered = {name: name for name in optimizer.state_names}
    step = ["g *= free[layer]"]
    if optimizer.counts_updates:
        step.append('n = PROGRESS["updates"]')
    step += [f'{name} = MEMORY["{name}"][layer] * free[layer]' for name in remembered]
    step += [line.format(w="W", g="g", **remembered) for line in code.update]
    step += [f'MEMORY["{name}"][layer] = {name}' for name in remembered]
    strength = f"{learning.strength} * penalized[layer]"
    return PENALTY_CODE[learning.penalty].around(step, strength, code.effective_step, w="W", g="g")
