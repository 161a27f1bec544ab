"""What a listing calls each layer's arrays, and the lines that differ by the kind of layer."""

from typing import Any, NamedTuple

import numpy as np

from neuralplay.core.layers import Dense, Layer
from neuralplay.core.network import Network
from neuralplay.formats.exports.listing.lines import commented
from neuralplay.formats.exports.numpy_script import function_names


class LayerLines(NamedTuple):
    """Code with a place for each of a layer's `Names`. The gradient of an array W is dW."""

    weighted_sum: str
    gradients: tuple[str, ...]  # summed over a batch
    sent_back: str  # to the layer before


LAYER_LINES: dict[type[Layer], LayerLines] = {
    Dense: LayerLines(
        weighted_sum="{z} = {x} @ {W}.T + {b}",
        gradients=("d{W} = {delta}.T @ {x}", "d{b} = {delta}.sum(axis=0)"),
        sent_back="{delta} @ {W}",
    )
}


class Names(NamedTuple):
    """Those of one layer's variables."""

    x: str
    W: str
    b: str
    z: str
    f: str
    a: str
    delta: str

    @property
    def slope(self) -> str:
        return f"{self.f}_slope({self.z}, {self.a})"

    def filled(self, code: str) -> str:
        return code.format(**self._asdict())


def layer_names(network: Network) -> list[Names]:
    """They end in the layer's number, unless there is only one."""
    count = len(network.layers)
    names = []
    x = "x"
    for number, function in enumerate(function_names(network.layers), start=1):
        n = str(number) if count > 1 else ""
        a = f"a{n}" if number < count else "y"
        names.append(Names(x, f"W{n}", f"b{n}", f"z{n}", function, a, f"delta{n}"))
        x = a
    return names


def by_name(network: Network, flat: np.ndarray[Any, Any]) -> dict[str, np.ndarray[Any, Any]]:
    """Anything with a value for each parameter, as the listing's arrays: W1, b1, W2 and so on."""
    arrays = {}
    for names, matrix in zip(layer_names(network), network.split(flat), strict=True):
        arrays[names.W] = matrix[:, :-1]
        arrays[names.b] = matrix[:, -1]
    return arrays


def forward_lines(layer: Layer, names: Names, z_comment: str, a_comment: str) -> list[str]:
    weighted_sum = names.filled(LAYER_LINES[type(layer)].weighted_sum)
    return [commented(weighted_sum, z_comment), commented(names.filled("{a} = {f}({z})"), a_comment)]
