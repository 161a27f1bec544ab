"""A network as a PyTorch module."""

from typing import NamedTuple

from neuralplay.core.settings import ActivationName, Learning, OptimizerName
from neuralplay.experiment.state import ExperimentState
from neuralplay.formats.exports.script_parts import block, script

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
}


class OptimizerCode(NamedTuple):
    constructor: str
    state: dict[str, str]  # PyTorch's name for each thing that it remembers, and the code for it
    effective_step: str  # by which L1 scales its pull


def _remembered(name: str) -> str:
    return f'remembered["{name}"][index].mul_(is_free)'


OPTIMIZER_CODE: dict[OptimizerName, OptimizerCode] = {
    "sgd": OptimizerCode("torch.optim.SGD(model.parameters(), lr=rate)", {}, "rate"),
    "momentum": OptimizerCode(
        "torch.optim.SGD(model.parameters(), lr=rate, momentum=0.9)",
        {"momentum_buffer": _remembered("v")},
        "rate / (1 - 0.9)",
    ),
    "adam": OptimizerCode(
        "torch.optim.Adam(model.parameters(), lr=rate)",
        {
            "step": 'torch.tensor(PROGRESS["updates"], dtype=torch.float64)',
            "exp_avg": _remembered("m"),
            "exp_avg_sq": _remembered("v"),
        },
        'rate / ((optimizer.state[W]["exp_avg_sq"] / (1 - 0.999 ** PROGRESS["updates"])).sqrt() + 1e-8)',
    ),
}


def torch_script(state: ExperimentState) -> str:
    network = state.network
    modules = []
    for inputs, layer in zip(network.sizes, network.layers, strict=False):
        activation = MODULE_CODE[layer.activation].format(leak=layer.leak, scale=layer.scale)
        modules += [f"nn.Linear({inputs}, {layer.neurons}),", f"{activation},"]
    optimizer = OPTIMIZER_CODE[state.learning.optimizer]
    restored = "".join(f'\n            "{name}": {code},' for name, code in optimizer.state.items())
    return script(
        "torch",
        state,
        own_modules="".join(code for name, code in OWN_MODULES.items() if any(name in line for line in modules)),
        modules=block(modules, 3),
        loss=block(_loss(state), 1),
        optimizer=optimizer.constructor,
        restored=restored and restored + "\n        ",
        update=block(_update(state.learning), 3),
    )


def _loss(state: ExperimentState) -> list[str]:
    if state.learning.loss == "squared":
        return ["return 0.5 * ((model(x) - t) ** 2).sum()"]
    if state.learning.loss == "perceptron":
        return [
            "z = model.layers[-2](model.layers[:-2](x).detach())  # only the output layer learns",
            "return ((model.layers[-1](z) - t) * z).sum()  # its gradient is the perceptron rule's",
        ]
    is_softmax = state.network.output.activation == "softmax"
    function = "cross_entropy" if is_softmax else "binary_cross_entropy_with_logits"
    return [f'return nn.functional.{function}(model.layers[:-1](x), t, reduction="sum")']


def _update(learning: Learning) -> list[str]:
    lines = ["for parameter, is_free in parameters:", "    parameter.grad *= is_free", "optimizer.step()"]
    if learning.penalty == "l2":
        lines[:0] = ["for W, _is_free in weights:", f"    W.grad += {learning.strength} * W  # the L2 penalty"]
    if learning.penalty == "l1":
        lines += [
            "for W, is_free in weights:",
            f"    pull = {learning.strength} * {OPTIMIZER_CODE[learning.optimizer].effective_step} * is_free",
            "    W -= W.clamp(-pull, pull)  # the L1 penalty: toward 0, and no further",
        ]
    return lines
