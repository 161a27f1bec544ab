"""A network as a Python file that needs only NumPy."""

from typing import NamedTuple

from neuralplay.core.layers import Layer
from neuralplay.core.settings import ActivationName, Learning, OptimizerName
from neuralplay.experiment.state import ExperimentState
from neuralplay.formats.exports.script_parts import block, script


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


def numpy_script(state: ExperimentState) -> str:
    layers, learning = state.network.layers, state.learning
    names = _function_names(layers)
    functions = []
    for name, layer in dict(zip(names, layers, strict=True)).items():
        function, slope = (
            each.format(leak=layer.leak, scale=layer.scale) for each in ACTIVATION_CODE[layer.activation]
        )
        functions += [f"def {name}(z):\n    return {function}\n", f"def {name}_slope(z, a):\n    return {slope}\n"]
    return script(
        "numpy",
        state,
        functions="\n" + "\n\n".join(functions),
        activations=", ".join(f"({name}, {name}_slope)" for name in names),
        delta=_output_delta(state),
        back="0 * " if learning.loss == "perceptron" else "",
        update=block(_update(learning), 3),
    )


def _function_names(layers: tuple[Layer, ...]) -> list[str]:
    """An activation's own name, with the layer's number where layers differ in its leak or scale."""
    names = []
    for number, layer in enumerate(layers, start=1):
        settings = {(other.leak, other.scale) for other in layers if other.activation == layer.activation}
        names.append(layer.activation if len(settings) == 1 else f"{layer.activation}_{number}")
    return names


def _output_delta(state: ExperimentState) -> str:
    if state.learning.loss != "squared":
        return "y - t"
    if state.network.output.activation == "softmax":
        return "y * (y - t - ((y - t) * y).sum(axis=1, keepdims=True))"
    return "(y - t) * ACTIVATIONS[-1][1](sums[-1], y)"


def _update(learning: Learning) -> list[str]:
    optimizer = OPTIMIZER_CODE[learning.optimizer]
    lines = ["g *= free[layer]", *optimizer.update]
    if learning.penalty == "l2":
        lines.insert(0, f"g[:-1] += {learning.strength} * W[:-1]  # the L2 penalty, which spares the biases")
    if learning.penalty == "l1":
        lines += [
            f"pull = {learning.strength} * {optimizer.effective_step} * free[layer][:-1]",
            "W[:-1] -= np.clip(W[:-1], -pull, pull)  # the L1 penalty: toward 0, and no further",
        ]
    return lines
