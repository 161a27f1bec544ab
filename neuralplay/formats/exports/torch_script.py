"""A network as a PyTorch module."""

from collections.abc import Callable
from math import prod
from string import Template
from typing import Any, NamedTuple

from neuralplay.core.arrays import Shape
from neuralplay.core.layers import Conv, Dense, Layer, is_picture
from neuralplay.core.settings import ActivationName, Learning, LossName, OptimizerName, PenaltyName
from neuralplay.experiment.state import ExperimentState
from neuralplay.formats.exports.script_parts import LossCode, PenaltyCode, block, given_shapes, padding_of, script
from neuralplay.formats.exports.templates import Pieces

MODULE_CODE: dict[ActivationName, str] = {
    "step": "Threshold(off=0.0)",
    "sign": "Threshold(off=-1.0)",
    "sigmoid": "nn.Sigmoid()",
    "tanh": "nn.Tanh()",
    "relu": "nn.ReLU()",
    "leaky_relu": "Leaky({leak})",
    "elu": "nn.ELU({scale})",
    "identity": "nn.Identity()",
    "softmax": "nn.Softmax(dim=1)",
}
OWN_MODULES = {
    "Threshold": '''
class Threshold(nn.Module):
    """A step. A sum that is 0 on paper must not fire through rounding."""

    def __init__(self, off):
        super().__init__()
        self.off = off

    def forward(self, z):
        return torch.where(z >= 1e-12, 1.0, self.off).to(z.dtype)

''',
    "Leaky": '''
class Leaky(nn.LeakyReLU):
    """PyTorch's own, but with a slope of 1 where z is exactly 0."""

    def forward(self, z):
        return torch.where(z >= 0, z, self.negative_slope * z)

''',
    "BatchNorm": '''
class BatchNorm(nn.BatchNorm1d):
    """PyTorch's own, but a batch of one row, which has no variance, uses the running statistics."""

    def forward(self, s):
        if len(s) == 1:
            return nn.functional.batch_norm(s, self.running_mean, self.running_var, self.weight, self.bias)
        return super().forward(s)

''',
    "Dropout": '''
class Dropout(nn.Dropout):
    """PyTorch's own, but given the keys of a batch's rows, it drops the neurons that neuralplay would."""

    def __init__(self, p, layer):
        super().__init__(p)
        self.layer = layer
        self.keys = None

    def forward(self, a):
        if self.training and self.keys is not None:
            return a * torch.from_numpy(dropout_mask(self.keys, self.p, self.layer, a.shape[1]))$cast
        return super().forward(a)

''',
}


class TorchOptimizer(NamedTuple):
    constructor: str
    state: dict[str, str]  # PyTorch's name for each thing that it remembers, and the code for it
    effective_step: str  # by which L1 scales its pull


def _remembered(name: str) -> str:
    return f'remembered["{name}"][index].mul_(is_free)'


UPDATES = 'torch.tensor(PROGRESS["updates"], dtype=torch.float64)'

OPTIMIZER_CODE: dict[OptimizerName, TorchOptimizer] = {
    "sgd": TorchOptimizer("torch.optim.SGD(model.parameters(), lr=rate)", {}, "rate"),
    "momentum": TorchOptimizer(
        "torch.optim.SGD(model.parameters(), lr=rate, momentum={beta})",
        {"momentum_buffer": _remembered("v")},
        "rate / (1 - {beta})",
    ),
    "adagrad": TorchOptimizer(
        "torch.optim.Adagrad(model.parameters(), lr=rate)",
        {"step": UPDATES, "sum": _remembered("s")},
        'rate / (optimizer.state[W]["sum"].sqrt() + 1e-10)',
    ),
    "rmsprop": TorchOptimizer(
        "torch.optim.RMSprop(model.parameters(), lr=rate)",
        {"step": UPDATES, "square_avg": _remembered("s")},
        'rate / (optimizer.state[W]["square_avg"].sqrt() + 1e-8)',
    ),
    "adam": TorchOptimizer(
        "torch.optim.Adam(model.parameters(), lr=rate, betas=({beta}, 0.999))",
        {"step": UPDATES, "exp_avg": _remembered("m"), "exp_avg_sq": _remembered("v")},
        'rate / ((optimizer.state[W]["exp_avg_sq"] / (1 - 0.999 ** PROGRESS["updates"])).sqrt() + 1e-8)',
    ),
}


LOSS_CODE: dict[LossName, LossCode] = {
    "squared": LossCode(["return 0.5 * ((model(x) - t) ** 2).sum()"]),
    "cross_entropy": LossCode(
        ['return nn.functional.binary_cross_entropy_with_logits(model.layers[:-1](x), t, reduction="sum")'],
        for_softmax=['return nn.functional.cross_entropy(model.layers[:-1](x), t, reduction="sum")'],
    ),
    "perceptron": LossCode(
        [
            "z = model.layers[-2](model.layers[:-2](x).detach())  # only the output layer learns",
            "return ((model.layers[-1](z) - t) * z).sum()  # its gradient is the perceptron rule's",
        ]
    ),
}

PENALTY_CODE: dict[PenaltyName, PenaltyCode] = {
    "none": PenaltyCode(),
    "l1": PenaltyCode(
        after=(
            "for W, is_free in weights:",
            "    pull = {strength} * {effective_step} * is_free",
            "    W -= W.clamp(-pull, pull)  # the L1 penalty: toward 0, and no further",
        )
    ),
    "l2": PenaltyCode(before=("for W, _is_free in weights:", "    W.grad += {strength} * W  # the L2 penalty")),
}


def _activation_module(layer: Layer) -> str:
    return MODULE_CODE[layer.activation].format(leak=layer.leak, scale=layer.scale)


def _dense_modules(layer: Dense, number: int, given: Shape) -> list[str]:
    modules = ["nn.Flatten()"] if is_picture(given) else []
    modules.append(f"nn.Linear({prod(given)}, {layer.neurons})")
    if layer.batch_norm:
        modules.append(f"BatchNorm({layer.neurons})")
    modules.append(_activation_module(layer))
    if layer.dropout:
        modules.append(f"Dropout({layer.dropout}, layer={number})")
    return modules


def _conv_modules(layer: Conv, number: int, given: Shape) -> list[str]:
    arguments = f"{given[0]}, {layer.filters}, kernel_size={layer.size}"
    before, after = padding_of(layer)
    modules = []
    if before != after:  # Conv2d can pad unevenly too, but warns of it
        modules.append(f"nn.ZeroPad2d({(before, after, before, after)})")
    elif before:
        arguments += f", padding={before}"
    modules.append(f"nn.Conv2d({arguments})")
    if layer.pool > 1:
        modules.append(f"nn.MaxPool2d({layer.pool})")
    return [*modules, _activation_module(layer)]


# The modules that each kind of layer becomes, from its number and the shape of what it is given.
LAYER_MODULES: dict[type[Layer], Callable[[Any, int, Shape], list[str]]] = {Dense: _dense_modules, Conv: _conv_modules}


def source(state: ExperimentState) -> Pieces:
    network = state.network
    learning = state.learning
    modules = []
    for number, (layer, given) in enumerate(zip(network.layers, given_shapes(network), strict=True), start=1):
        modules += LAYER_MODULES[type(layer)](layer, number, given)
    own_modules = [code for name, code in OWN_MODULES.items() if any(name in module for module in modules)]
    optimizer = OPTIMIZER_CODE[learning.optimizer]
    precision = network.dtype if network.convolutions else "float64"  # PyTorch convolves slowly in float64
    cast = ".float()" if precision == "float32" else ""  # for a tensor that is made from NumPy's float64
    filters = network.weights[: len(network.convolutions)]
    return script(
        "torch",
        state,
        precision,
        cast=cast,
        double=".double()" if precision == "float64" else "",
        filter_shapes={index: W.shape for index, W in enumerate(filters)},
        own_modules=Template("".join(own_modules)).substitute(cast=cast),
        modules=block([f"{module}," for module in modules], 3),
        loss=block(LOSS_CODE[learning.loss].lines(network.output), 1),
        optimizer=optimizer.constructor.format(beta=learning.beta),
        restored=_restored_state(optimizer),
        update=block(_update(learning), 3),
    )


def _restored_state(optimizer: TorchOptimizer) -> str:
    """What stands between the braces of the dict that gives PyTorch's optimiser its state."""
    if not optimizer.state:
        return ""
    items = "".join(f'\n            "{name}": {code},' for name, code in optimizer.state.items())
    return items + "\n        "


def _update(learning: Learning) -> list[str]:
    step = ["for parameter, is_free in parameters:", "    parameter.grad *= is_free", "optimizer.step()"]
    effective_step = OPTIMIZER_CODE[learning.optimizer].effective_step.format(beta=learning.beta)
    return PENALTY_CODE[learning.penalty].around(step, learning.strength, effective_step)
