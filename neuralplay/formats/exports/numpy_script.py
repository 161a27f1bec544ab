"""A network as a Python file that needs only NumPy."""

from collections.abc import Callable
from typing import NamedTuple

from neuralplay.core.layers import Dense, Layer
from neuralplay.core.losses import LOSSES
from neuralplay.core.settings import ActivationName, Learning, LossName, OptimizerName, PenaltyName
from neuralplay.experiment.state import ExperimentState
from neuralplay.formats.exports.script_parts import LossCode, PenaltyCode, block, script


class ActivationCode(NamedTuple):
    function: str  # of z
    slope: str  # of z and a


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
        "(e := np.exp(z - z.max(axis=1, keepdims=True))) / e.sum(axis=1, keepdims=True)", "a * (1 - a)"
    ),
}


class OptimizerCode(NamedTuple):
    update: list[str]
    effective_step: str  # by which L1 scales its pull


OPTIMIZER_CODE: dict[OptimizerName, OptimizerCode] = {
    "sgd": OptimizerCode(["W -= rate * g"], "rate"),
    "momentum": OptimizerCode(
        ['v = MEMORY["v"][layer]', "v[...] = (0.9 * v + g) * free[layer]  # momentum", "W -= rate * v"],
        "rate / (1 - 0.9)",
    ),
    "adam": OptimizerCode(
        [
            'm, v, n = MEMORY["m"][layer], MEMORY["v"][layer], PROGRESS["updates"]',
            "m[...] = (0.9 * m + 0.1 * g) * free[layer]  # Adam",
            "v[...] = (0.999 * v + 0.001 * g**2) * free[layer]",
            "step = rate / (np.sqrt(v / (1 - 0.999**n)) + 1e-8)",
            "W -= step * m / (1 - 0.9**n)",
        ],
        "step[:-1]",
    ),
}


# The output's δ, from its outputs y and the targets t.
DELTA_CODE: dict[LossName, LossCode] = {
    "squared": LossCode(
        ["(y - t) * ACTIVATIONS[-1][1](sums[-1], y)"],
        for_softmax=["y * (y - t - ((y - t) * y).sum(axis=1, keepdims=True))"],
    ),
    "cross_entropy": LossCode(["y - t"]),
    "perceptron": LossCode(["y - t"]),
}

PENALTY_CODE: dict[PenaltyName, PenaltyCode] = {
    "none": PenaltyCode(),
    "l1": PenaltyCode(
        after=(
            "pull = {strength} * {effective_step} * free[layer][:-1]",
            "W[:-1] -= np.clip(W[:-1], -pull, pull)  # the L1 penalty: toward 0, and no further",
        )
    ),
    "l2": PenaltyCode(before=("g[:-1] += {strength} * W[:-1]  # the L2 penalty, which spares the biases",)),
}


def _dense_functions(name: str, layer: Dense) -> list[str]:
    """Its activation and that one's slope. The sums are in the template."""
    code = ACTIVATION_CODE[layer.activation]
    function = code.function.format(leak=layer.leak, scale=layer.scale)
    slope = code.slope.format(leak=layer.leak, scale=layer.scale)
    return [f"def {name}(z):\n    return {function}\n", f"def {name}_slope(z, a):\n    return {slope}\n"]


# The functions that a script defines for each kind of layer.
LAYER_FUNCTIONS: dict[type[Layer], Callable[[str, Layer], list[str]]] = {Dense: _dense_functions}


def source(state: ExperimentState) -> str:
    layers = state.network.layers
    learning = state.learning
    names = _function_names(layers)
    distinct_layers = dict(zip(names, layers, strict=True))
    functions = []
    for name, layer in distinct_layers.items():
        functions += LAYER_FUNCTIONS[type(layer)](name, layer)
    return script(
        "numpy",
        state,
        functions="\n" + "\n\n".join(functions),
        activations=", ".join(f"({name}, {name}_slope)" for name in names),
        delta=block(DELTA_CODE[learning.loss].lines(state.network.output), 1),
        back="" if LOSSES[learning.loss].reaches_hidden_layers else "0 * ",
        update=block(_update(learning), 3),
    )


def _function_names(layers: tuple[Layer, ...]) -> list[str]:
    """An activation's own name, with the layer's number where layers differ in its leak or scale."""
    names = []
    for number, layer in enumerate(layers, start=1):
        settings = {(other.leak, other.scale) for other in layers if other.activation == layer.activation}
        names.append(layer.activation if len(settings) == 1 else f"{layer.activation}_{number}")
    return names


def _update(learning: Learning) -> list[str]:
    optimizer = OPTIMIZER_CODE[learning.optimizer]
    step = ["g *= free[layer]", *optimizer.update]
    return PENALTY_CODE[learning.penalty].around(step, learning.strength, optimizer.effective_step)
