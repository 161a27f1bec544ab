"""A network as a Python file of its own. A user's text goes in only as a string literal."""

from importlib.resources import files
from pprint import pformat
from string import Template
from textwrap import fill, indent

import numpy as np

from neuralplay.core.settings import ActivationName, Array, Layer
from neuralplay.data.features import FEATURES
from neuralplay.moment import Moment

# f(z) and f′(z) in NumPy, and the PyTorch module.
CODE: dict[ActivationName, tuple[str, str, str]] = {
    "step": ("np.where(z >= 1e-12, 1.0, 0.0)", "np.zeros_like(z)", "Threshold(off=0.0)"),
    "sign": ("np.where(z >= 1e-12, 1.0, -1.0)", "np.zeros_like(z)", "Threshold(off=-1.0)"),
    "sigmoid": ("1 / (1 + np.exp(-np.maximum(z, -709)))", "a * (1 - a)", "nn.Sigmoid()"),
    "tanh": ("np.tanh(z)", "1 - a**2", "nn.Tanh()"),
    "relu": ("np.maximum(z, 0)", "z > 0", "nn.ReLU()"),
    "leaky_relu": ("np.where(z >= 0, z, {leak} * z)", "np.where(z >= 0, 1, {leak})", "nn.LeakyReLU({leak})"),
    "elu": (
        "np.where(z > 0, z, {scale} * np.expm1(np.minimum(z, 0)))",
        "np.where(z > 0, 1, a + {scale})",
        "nn.ELU({scale})",
    ),
    "identity": ("z", "np.ones_like(z)", "nn.Identity()"),
    "softmax": (
        "(e := np.exp(z - z.max(axis=1, keepdims=True))) / e.sum(axis=1, keepdims=True)",
        "a * (1 - a)",
        "nn.Softmax(dim=1)",
    ),
}
UPDATES = {
    "sgd": "change = rate * g",
    "momentum": "m[...] = 0.9 * m + g  # momentum\nchange = rate * m",
    "adam": "m[...] = 0.9 * m + 0.1 * g  # Adam\nv[...] = 0.999 * v + 0.001 * g**2\nchange = rate * m / (1 - 0.9**count) / (np.sqrt(v / (1 - 0.999**count)) + 1e-8)",
}
THRESHOLD = '''
class Threshold(nn.Module):
    """A step. A sum that is 0 on paper must not fire through rounding."""

    def __init__(self, off):
        super().__init__()
        self.off = off

    def forward(self, z):
        return torch.where(z >= 1e-12, 1.0, self.off).to(z.dtype)

'''


def numpy_script(moment: Moment) -> str:
    network, learning, functions, names = moment.network, moment.learning, {}, []
    for layer in network.layers:
        f, slope = (_code(layer, part) for part in (0, 1))
        knob = {"leaky_relu": layer.leak, "elu": layer.scale}.get(layer.activation)
        name = layer.activation if knob is None else f"{layer.activation}_{knob:.4f}".rstrip("0.").replace(".", "_")
        functions[name] = f"def {name}(z):\n    return {f}\n\n\ndef {name}_slope(z, a):\n    return {slope}\n"
        names.append(f"({name}, {name}_slope)")
    if learning.loss != "squared":
        delta = "y - t"
    elif network.output.activation == "softmax":
        delta = "y * (y - t - ((y - t) * y).sum(axis=1, keepdims=True))"
    else:
        delta = "(y - t) * ACTIVATIONS[-1][1](sums[-1], y)"
    frozen = [
        (layer, int(source), int(neuron))
        for layer, held in enumerate(network.split(moment.task.frozen))
        for neuron, source in np.argwhere(held)
    ]
    return _filled(
        "numpy",
        moment,
        functions="\n\n".join(functions.values()),
        activations=", ".join(names),
        delta=delta,
        back="0 * " * (learning.loss == "perceptron"),
        update=indent(UPDATES[learning.optimizer], " " * 16).strip(),
        share=" / len(t)" * (learning.reduction == "mean"),
        rate=learning.rate,
        batch=learning.batch,
        frozen=pformat(frozen, compact=True, width=100),
    )


def torch_script(moment: Moment) -> str:
    network = moment.network
    modules = [
        f"nn.Linear({inputs}, {layer.neurons}),\n{_code(layer, 2)},"
        for inputs, layer in zip(network.sizes, network.layers, strict=False)
    ]
    has_steps = any("Threshold" in module for module in modules)
    return _filled(
        "torch", moment, modules=indent("\n".join(modules), " " * 12).strip(), threshold=THRESHOLD * has_steps
    )


def _code(layer: Layer, part: int) -> str:
    return CODE[layer.activation][part].format(leak=layer.leak, scale=layer.scale)


def _filled(kind: str, moment: Moment, **parts: object) -> str:
    network, data = moment.network, moment.data
    columns = _template("table" if data.table.is_measured else "plain").substitute(_preparation(moment))
    matrices = ",\n".join(f"np.array([\n{indent(_rows(W.T), '    ')}\n])" for W in network.split(network.params))
    return _template(kind).substitute(
        parts | _answers(moment),
        shape="-".join(map(str, network.sizes)),
        prepare=columns.strip(),
        matrices=indent(matrices, "    "),
    )


def _preparation(moment: Moment) -> dict[str, str]:
    data, prepared = moment.data, moment.data.preparation
    inputs = (
        f"np.column_stack([{', '.join(FEATURES[name].code for name in data.features)}])" if data.features else "x.T"
    )
    return {
        "columns": _literal(
            list(
                data.table.columns if data.table.is_measured else (f"x{i + 1}" for i in range(len(data.table.columns)))
            )
        ),
        "categories": _literal({place: list(labels) for place, labels in prepared.categories.items()}),
        "fill": _literal(prepared.fill.tolist()),
        "centre": _literal(prepared.centre.tolist()),
        "scale": _literal(prepared.scale.tolist()),
        "inputs": inputs,
    }


def _answers(moment: Moment) -> dict[str, object]:
    """The code from outputs y and sums z to answers, and from answers to targets."""
    data, table, (low, high) = moment.data, moment.data.table, moment.data.levels(moment.network.output)
    flat, column = (
        "[:, 0]" * (table.targets.shape[1] == 1),
        "np.array(answers, dtype=float).reshape(len(answers), -1)",
    )
    labels = _literal(table.class_values)
    if table.classes:
        winner = "z.argmax(axis=1)" if moment.by_class else f"(y[:, 0] > {(low + high) / 2}).astype(int)"
        wanted = "CLASSES" if moment.by_class else "CLASSES[1:]"
        target = (
            f"np.array([[1.0 if str(answer) == str(label) else {low} for label in {wanted}] for answer in answers])"
        )
        return {
            "classes": f"CLASSES = {labels}\n",
            "answer": f"[CLASSES[index] for index in {winner}]",
            "target": target,
        }
    centre, scale = data.preparation.target_centre, data.preparation.target_scale
    if table.levels:
        answer = f"np.where(y > {(low + high) / 2}, {high}, {low})"
    else:
        answer, column = (
            (f"(y * {scale} + ({centre}))", f"({column} - ({centre})) / {scale}")
            if table.is_measured
            else ("y", column)
        )
    return {"classes": "", "answer": f"{answer}{flat}.tolist()", "target": column}


def _rows(matrix: Array) -> str:
    return "\n".join(fill(f"{row},", 100, subsequent_indent=" ", break_on_hyphens=False) for row in matrix.tolist())


def _literal(value: object) -> str:
    return pformat(value, compact=True, width=100, indent=1)


def _template(name: str) -> Template:
    return Template(files("neuralplay.resources").joinpath(f"templates/{name}.txt").read_text("utf-8"))
