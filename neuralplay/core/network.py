"""A multi-layer perceptron: its shape, and all of its parameters in one flat vector."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import prod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from neuralplay.core.arrays import Array, Mask
from neuralplay.core.backprop import Trace, matrices
from neuralplay.core.inputs import Inputs
from neuralplay.core.settings import MAX_HIDDEN_LAYERS, MAX_INPUTS, Layer, Learning, Scheme
from neuralplay.errors import InputError
from neuralplay.text.translation import _
from neuralplay.validation import T, whole_number

CHUNK_ELEMENTS = 2**18  # how many numbers to work on at a time: few enough for the processor's cache
MAX_PASS_NUMBERS = 2**28  # 2 GB


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """It never changes: training and editing make new networks."""

    inputs: int
    layers: tuple[Layer, ...]
    params: Array  # (parameters,), or (runs, parameters) for an ensemble of networks

    def __post_init__(self) -> None:
        self.params.flags.writeable = False

    @classmethod
    def random(cls, sizes: Sequence[int], activations: Sequence[str], seed: int = 0, start: str = "xavier") -> Self:
        """A network of these sizes, input to output. `start` is uniform, xavier, he or zero."""
        sizes = [whole_number(size, "sizes") for size in _listed(sizes, "sizes")]
        layers = _layers(sizes, activations)
        learning = Learning().but(start=start, seed=seed)
        return cls(sizes[0], layers, starting_params(sizes, learning.start, learning.seed))

    @classmethod
    def from_arrays(cls, weights: Sequence[ArrayLike], biases: Sequence[ArrayLike], activations: Sequence[str]) -> Self:
        """For each layer: weights of shape (inputs, neurons), biases (neurons,), and an activation's name."""
        Ws = [numbers(W, "weights") for W in _listed(weights, "weights")]
        bs = [numbers(b, "biases").ravel() for b in _listed(biases, "biases")]
        if not Ws or len(Ws) != len(bs) or any(W.ndim != 2 for W in Ws):
            raise InputError(_("Each layer needs a matrix of weights, (inputs, neurons), and its biases."))
        sizes = [len(Ws[0]), *map(len, bs)]
        for number, (W, shape) in enumerate(zip(Ws, pairwise(sizes), strict=True), start=1):
            if W.shape != shape:
                message = _("The weights of layer {number} have the shape {found}, but need {shape}.")
                raise InputError(message.format(number=number, found=W.shape, shape=shape))
        params = np.concatenate([np.column_stack([W.T, b]).ravel() for W, b in zip(Ws, bs, strict=True)])
        return cls(sizes[0], _layers(sizes, activations), params)

    def __repr__(self) -> str:
        return f"<Network {'-'.join(map(str, self.sizes))}: {', '.join(self.activations)}>"

    @property
    def sizes(self) -> list[int]:
        return [self.inputs, *(layer.neurons for layer in self.layers)]

    @property
    def activations(self) -> list[str]:
        return [layer.activation for layer in self.layers]

    @property
    def output(self) -> Layer:
        return self.layers[-1]

    @property
    def weights(self) -> list[Array]:
        """A copy of each layer's weights, (inputs, neurons)."""
        return [W[..., :-1].mT.copy() for W in self.split(self.params)]

    @property
    def biases(self) -> list[Array]:
        """A copy of each layer's biases, (neurons,)."""
        return [W[..., -1].copy() for W in self.split(self.params)]

    @property
    def cost(self) -> float:
        """A rough guess at the seconds that one row takes to pass, to size work that must fit a frame."""
        return 5e-11 * self.params.size + 5e-9 * sum(self.sizes)

    @property
    def largest_batch(self) -> int:
        """How many rows one pass can take. It holds each input twice, and five numbers for each neuron."""
        return MAX_PASS_NUMBERS // (2 * self.inputs + 5 * sum(self.sizes[1:]))

    def split(self, flat: np.ndarray[Any, Any]) -> list[np.ndarray[Any, Any]]:
        """Anything with a value for each parameter, viewed as (neurons, inputs + 1) for each layer."""
        return matrices(flat, self.inputs, self.layers)

    def index(self, layer: int, neuron: int, source: int) -> int:
        """Where a weight is in `params`. The source after the last input is the bias."""
        sizes = self.sizes
        before = sum((inputs + 1) * neurons for inputs, neurons in pairwise(sizes[: layer + 1]))
        return before + neuron * (sizes[layer] + 1) + source

    def is_weight(self) -> Mask:
        """For each parameter, whether it is a weight and not a bias."""
        mask = np.ones(self.params.shape[-1], dtype=bool)
        for W in self.split(mask):
            W[:, -1] = False
        return mask

    def with_params(self, params: Array) -> Self:
        return replace(self, params=params)

    def trace(self, X: Inputs) -> Trace:
        """The forward pass over X, (rows, inputs), with every number on the way."""
        trace = Trace(self.params, self.inputs, self.layers, X.shape[-2])
        trace.forward(X)
        return trace

    def outputs(self, X: Inputs) -> tuple[Array, Array]:
        """The output layer's z and a, each (..., outputs, rows), for any number of rows."""
        runs = self.params.shape[:-1]
        z, a = np.empty((2, *runs, self.output.neurons, X.shape[-2]))
        rows = max(64, CHUNK_ELEMENTS // (sum(self.sizes) * prod(runs)))
        for first in range(0, X.shape[-2], rows):
            output = self.trace(X[..., first : first + rows, :]).output
            z[..., first : first + rows], a[..., first : first + rows] = output.z, output.a
        return z, a

    def predict(self, X: ArrayLike) -> Array:
        """The outputs, (rows, outputs), for X, (rows, inputs)."""
        return self.outputs(as_rows(X, self.inputs, "X"))[1].mT


def starting_params(sizes: Sequence[int], scheme: Scheme, seed: int | Sequence[int]) -> Array:
    """Random weights. Xavier's and He's spreads keep signals about the same size from layer to layer."""
    rng, parts = np.random.default_rng(seed), []
    for inputs, neurons in pairwise(sizes):
        W, shape = np.zeros((neurons, inputs + 1)), (neurons, inputs)
        if scheme == "uniform":
            W[:, :-1], W[:, -1] = rng.uniform(-0.5, 0.5, shape), 0.1
        elif scheme == "xavier":
            W[:, :-1] = rng.uniform(-1, 1, shape) * np.sqrt(6 / (inputs + neurons))
        elif scheme == "he":
            W[:, :-1] = rng.normal(0, np.sqrt(2 / inputs), shape)
        parts.append(W.ravel())
    return np.concatenate(parts)


def check_shape(inputs: int, layers: Sequence[Layer]) -> None:
    if not 1 <= inputs <= MAX_INPUTS:
        raise InputError(_("A network takes 1 to {limit:,} inputs.").format(limit=MAX_INPUTS))
    if len(layers) > MAX_HIDDEN_LAYERS + 1:
        raise InputError(_("A network has at most {limit} hidden layers.").format(limit=MAX_HIDDEN_LAYERS))
    if any(layer.activation == "softmax" for layer in layers[:-1]):
        raise InputError(_("Softmax is for the output layer only."))


def numbers(values: ArrayLike, name: str) -> Array:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(_("{name} must be numbers, in rows of equal length.").format(name=name)) from None
    if not np.isfinite(array).all():
        raise InputError(_("{name} holds a missing or infinite value.").format(name=name))
    return array


def as_rows(values: ArrayLike, columns: int, name: str) -> Array:
    """Values as (rows, columns). A flat list is one column if one is wanted, or else one row."""
    array = numbers(values, name)
    rows = array.reshape(-1, 1) if array.ndim < 2 and columns == 1 else np.atleast_2d(array)
    if rows.shape[1:] != (columns,):
        message = _("{name} has the shape {found}, but this network needs (rows, {columns}).")
        raise InputError(message.format(name=name, found=array.shape, columns=columns))
    return rows


def _listed(values: Iterable[T], name: str) -> list[T]:
    if isinstance(values, str) or not np.iterable(values):
        raise InputError(_("“{name}” must be a list, with an item for each layer.").format(name=name))
    return list(values)


def _layers(sizes: Sequence[int], activations: Sequence[str]) -> tuple[Layer, ...]:
    activations = _listed(activations, "activations")
    if len(sizes) < 2 or len(activations) != len(sizes) - 1:
        raise InputError(_("Give one activation for each layer after the inputs."))
    layers = tuple(Layer().but(neurons=n, activation=f) for n, f in zip(sizes[1:], activations, strict=True))
    check_shape(sizes[0], layers)
    return layers
