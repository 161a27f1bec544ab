"""A network: its layers, and all of their parameters in one flat vector."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import prod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from neuralplay.core.arrays import Array, Shape, as_numbers, as_rows
from neuralplay.core.backprop import Trace
from neuralplay.core.blocks import Block
from neuralplay.core.initializers import INITIALIZERS
from neuralplay.core.inputs import Inputs
from neuralplay.core.layers import Conv, Dense, Layer, by_kind, check_shape, is_picture
from neuralplay.core.layout import Layout, layout_of
from neuralplay.core.operations import NORM_EPSILON
from neuralplay.core.settings import Learning, Precision
from neuralplay.errors import InputError
from neuralplay.text.translation import _
from neuralplay.validation import T, check_type, whole_number

CHUNK_ELEMENTS = 2**18  # how many numbers to work on at a time: few enough for the processor's cache
PASS_NUMBERS = 5 * CHUNK_ELEMENTS  # in a pass for evaluation, which leaves most of its arrays untouched
FEWEST_ROWS = 64  # in such a pass
AMPLE_PASS_NUMBERS = 2**24  # which allows fewer rows than that only if the convolutions are huge
MAX_PASS_NUMBERS = 2**28  # 2 GB, for a batch of training


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """It never changes: training and editing make new networks."""

    input_shape: Shape
    layers: tuple[Layer, ...]
    params: Array  # (parameters,), or (runs, parameters) for an ensemble of networks

    def __post_init__(self) -> None:
        self.params.flags.writeable = False

    @classmethod
    def of(
        cls,
        inputs: int | Sequence[int],
        layers: Sequence[Layer],
        seed: int = 0,
        start: str = "xavier",
        dtype: str = "float64",
    ) -> Self:
        """A network with random weights. `inputs` is their number, or a picture's (channels, height, width).

        `start` is uniform, xavier, he, zero, or normal with its σ, as in normal:0.01. `dtype` may be float32.
        """
        lengths = inputs if isinstance(inputs, Sequence) else [inputs]
        shape = tuple(whole_number(length, "inputs") for length in lengths)
        if len(shape) == 2:  # a grey picture
            shape = (1, *shape)
        layout = _checked_layout(shape if is_picture(shape) else (prod(shape),), _listed(layers, "layers"))
        learning = Learning().but(seed=seed).spelled(start=start)
        params = starting_params(layout, learning, learning.seed)
        return cls(layout.input_shape, layout.layers, params.astype(_checked_precision(dtype)))

    @classmethod
    def random(cls, sizes: Sequence[int], activations: Sequence[str], seed: int = 0, start: str = "xavier") -> Self:
        """Dense layers of these sizes, input to output, with an activation for each after the inputs."""
        sizes = [whole_number(size, "sizes") for size in _listed(sizes, "sizes")]
        layers = _dense_layers(sizes, activations)
        return cls.of(sizes[0], layers, seed, start)

    @classmethod
    def from_arrays(cls, weights: Sequence[ArrayLike], biases: Sequence[ArrayLike], activations: Sequence[str]) -> Self:
        """For each layer: weights of shape (inputs, neurons), biases (neurons,), and an activation's name."""
        Ws = [as_numbers(W, "weights") for W in _listed(weights, "weights")]
        bs = [as_numbers(b, "biases").ravel() for b in _listed(biases, "biases")]
        if not Ws or len(Ws) != len(bs) or any(W.ndim != 2 for W in Ws):
            raise InputError(_("Each layer needs a matrix of weights, (inputs, neurons), and its biases."))
        sizes = [len(Ws[0]), *map(len, bs)]
        for number, (W, shape) in enumerate(zip(Ws, pairwise(sizes), strict=True), start=1):
            if W.shape != shape:
                message = _("The weights of layer {number} have the shape {found}, but need {shape}.")
                raise InputError(message.format(number=number, found=W.shape, shape=shape))
        layout = _checked_layout((sizes[0],), _dense_layers(sizes, activations))
        params = np.empty(layout.size)
        for matrix, W, b in zip(layout.matrices(params), Ws, bs, strict=True):
            matrix[:, :-1] = W.T
            matrix[:, -1] = b
        return cls(layout.input_shape, layout.layers, params)

    def __repr__(self) -> str:
        return f"<Network {'-'.join(self.outline)}: {', '.join(self.activations)}>"

    @property
    def layout(self) -> Layout:
        return layout_of(self.input_shape, self.layers)

    @property
    def inputs(self) -> int:
        return prod(self.input_shape)

    @property
    def dtype(self) -> Precision:
        return "float32" if self.params.itemsize == 4 else "float64"

    @property
    def convolutions(self) -> tuple[Conv, ...]:
        """They are its first layers."""
        convolutions, _dense = by_kind(self.layers)
        return convolutions

    @property
    def outline(self) -> list[str]:
        """The inputs and what each layer gives, such as 28×28, 8@12×12 and 10."""
        if not self.convolutions:
            return [str(size) for size in self.sizes]
        return [_written(shape) for shape in self.layout.shapes]

    @property
    def sizes(self) -> list[int]:
        """How many inputs there are, and how many neurons or filters in each layer."""
        return [self.inputs, *(layer.neurons for layer in self.layers)]

    @property
    def activations(self) -> list[str]:
        return [layer.activation for layer in self.layers]

    @property
    def output(self) -> Layer:
        return self.layers[-1]

    @property
    def weights(self) -> list[Array]:
        """A copy of each layer's weights, (inputs, neurons) or, for a convolution, (filters, channels, size, size)."""
        weights = []
        for index, matrix in enumerate(self.split(self.params)):
            W = matrix[..., :-1]
            if isinstance(self.layers[index], Conv):
                weights.append(W.reshape(*W.shape[:-1], *self.layout.weight_shape(index)).copy())
            else:
                weights.append(W.mT.copy())
        return weights

    @property
    def biases(self) -> list[Array]:
        """A copy of each layer's biases, (neurons,)."""
        return [W[..., -1].copy() for W in self.split(self.params)]

    @property
    def cost(self) -> float:
        """A rough guess at the seconds that one row takes to pass, to size work that must fit a frame."""
        layout = self.layout
        runs = self.params.size // layout.size
        seconds = 5e-11 * runs * layout.products + 5e-9 * layout.cells
        return seconds * self.params.itemsize / 8  # float32 takes half as long

    @property
    def largest_batch(self) -> int:
        """How many rows one pass can take."""
        return MAX_PASS_NUMBERS // self.layout.numbers

    @property
    def rows_that_fit(self) -> int:
        """The most for a pass that need not take a whole batch. It is two at least, so that they have a variance."""
        runs = self.params.size // self.layout.size
        return max(2, AMPLE_PASS_NUMBERS // (self.layout.numbers * runs))

    def split(self, flat: np.ndarray[Any, Any]) -> list[np.ndarray[Any, Any]]:
        """Anything with a value for each parameter, viewed as (neurons, inputs + 1) for each layer."""
        return self.layout.matrices(flat)

    def weight_count(self, layer: int) -> int:
        """That of each neuron in a layer. As a source, this number stands for the bias."""
        return self.layout.blocks[layer].weights

    def index(self, layer: int, neuron: int, source: int) -> int:
        """Where a weight is in `params`. The source after the last input is the bias."""
        return self.layout.index(layer, neuron, source)

    def has_shape_of(self, other: "Network") -> bool:
        """Whether each parameter of one has the same place in the other."""
        is_same = self.layers is other.layers and self.input_shape == other.input_shape  # quick, and usual
        return is_same or self.layout.blocks == other.layout.blocks

    def with_params(self, params: Array) -> Self:
        """In its own precision."""
        return replace(self, params=params.astype(self.params.dtype, copy=False))

    def in_float64(self) -> Self:
        return replace(self, params=self.params.astype(np.float64, copy=False))

    def trace(self, X: Inputs) -> Trace:
        """The forward pass, for evaluation, over X, (rows, inputs), with every number on the way."""
        return self.evaluated(Trace(self.layout, self.params, X.shape[-2]), X)

    def evaluated(self, trace: Trace, X: Inputs) -> Trace:
        """Send X through a trace that was made for this network, and return it.

        A few layers of huge weights give sums that float32 cannot hold. Then another is returned, in float64.
        """
        with np.errstate(over="ignore", invalid="ignore"):
            trace.forward(X)
        if self.dtype == "float32" and not np.isfinite(trace.output.z).all():
            return self.in_float64().trace(X)
        return trace

    def outputs(self, X: Inputs) -> tuple[Array, Array]:
        """The output layer's z and a, each (..., outputs, rows). Any number of rows is taken, some at a time."""
        runs = self.params.shape[:-1]
        rows = X.shape[-2]
        z, a = np.empty((2, *runs, self.output.neurons, rows))
        at_a_time = max(FEWEST_ROWS, PASS_NUMBERS // (self.layout.numbers * prod(runs)))
        at_a_time = max(1, min(at_a_time, rows, self.rows_that_fit))
        trace = Trace(self.layout, self.params, at_a_time)
        for first in range(0, rows, at_a_time):
            some = slice(first, first + at_a_time)
            if rows - first < at_a_time:
                trace = Trace(self.layout, self.params, rows - first)
            output = self.evaluated(trace, X[..., some, :]).output
            z[..., some] = output.z
            a[..., some] = output.a
        return z, a

    def predict(self, X: ArrayLike) -> Array:
        """The outputs, (rows, outputs), for X, (rows, inputs) or (rows, channels, height, width)."""
        _z, a = self.outputs(as_rows(X, self.input_shape, "X", self.dtype))
        return a.mT


def starting_params(layout: Layout, learning: Learning, seed: int | Sequence[int]) -> Array:
    rng = np.random.default_rng(seed)
    params = np.zeros(layout.size)
    for block in layout.blocks:
        matrix = block.matrix(params)
        INITIALIZERS[learning.start].fill(rng, matrix[:, :-1], matrix[:, -1], learning.sigma)
        norm = block.norm(params)
        norm.scale[:] = 1
        norm.variance[:] = 1
    return params


def folded_params(params: Array, blocks: Iterable[Block]) -> Array:
    """With these layers' normalisation made part of their weights and biases, which then give z at once.

    In evaluation it only stretches and shifts each sum: z = scale (W x + b − mean) / spread + shift.
    """
    params = params.copy()
    for block in blocks:
        if block.is_normalised:
            norm = block.norm(params)
            matrix = block.matrix(params)
            matrix[:, -1] -= norm.mean
            matrix *= (norm.scale / np.sqrt(norm.variance + NORM_EPSILON))[:, None]
            matrix[:, -1] += norm.shift
    return params


def _written(shape: Shape) -> str:
    if not is_picture(shape):
        return str(shape[0])
    channels, height, width = shape
    return f"{height}×{width}" if channels == 1 else f"{channels}@{height}×{width}"


def _checked_precision(dtype: Any) -> Precision:
    for precision in "float64", "float32":
        if np.dtype(precision) == dtype:
            return precision
    raise InputError(_("“dtype” is float64 or float32."))


def _checked_layout(input_shape: Shape, layers: list[Layer]) -> Layout:
    if not layers:
        raise InputError(_("A network needs at least one layer."))
    for layer in layers:
        check_type(layer, Layer, "layers")
    checked = tuple(layer.but() for layer in layers)  # a constructor does not check its ranges
    check_shape(input_shape, checked)
    return layout_of(input_shape, checked)


def _dense_layers(sizes: list[int], activations: Sequence[str]) -> list[Layer]:
    activations = _listed(activations, "activations")
    if len(sizes) < 2 or len(activations) != len(sizes) - 1:
        raise InputError(_("Give one activation for each layer after the inputs."))
    return [Dense().but(neurons=size, activation=name) for size, name in zip(sizes[1:], activations, strict=True)]


def _listed(values: Iterable[T], name: str) -> list[T]:
    if isinstance(values, str) or not np.iterable(values):
        raise InputError(_("“{name}” must be a list, with an item for each layer.").format(name=name))
    return list(values)
