"""The arrays that a pass writes into. They are made once, and used for every batch."""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

from neuralplay.core.activations import ActivationSettings
from neuralplay.core.arrays import Array, Shape
from neuralplay.core.blocks import Block, Norm
from neuralplay.core.pieces import Sideline, Work, in_halves

SMALL_PRODUCT = 10**6  # multiplications. Up to this, BLAS multiplies matrices where they lie, without copying them.
LARGE_PRODUCT = 2 * 10**7  # and from this, two threads are quicker than one
SIDELINE_PRODUCT = 5 * 10**6  # and from this, a product is worth handing to the second thread
ROW_GAP = 16  # unused numbers. Rows that lie a power of 2 apart push each other out of the cache.
NARROWEST_STRIP = 128  # columns


class Site(NamedTuple):
    """Where a layer stands in a pass, and what it is given."""

    number: int  # of the layer, from 0
    block: Block
    given_shape: Shape
    weight_shape: Shape
    output_shape: Shape
    params: Array  # the whole network's
    gradient: Array
    x: Array
    grad_x: Array | None
    is_training: bool
    sideline: Sideline


class ProductArrays(NamedTuple):
    """Those of s = W x, with their gradients. x is (..., weights + 1, columns), and s is (..., neurons, columns)."""

    x: Array
    grad_x: Array | None
    s: Array
    grad_s: Array


class NormBuffers:
    """Batch normalisation's numbers in a pass. `s_hat` is (..., neurons, rows), and the others (..., neurons, 1)."""

    def __init__(self, site: Site, s: Array) -> None:
        self._block = site.block
        self.uses_batch = site.is_training and s.shape[-1] > 1
        self.scale, self.shift, self.mean, self.variance = self.part_of(site.params)
        self.grad_scale, self.grad_shift, grad_mean, grad_variance = self.part_of(site.gradient)
        grad_mean.fill(0)  # no gradient moves the running ones
        grad_variance.fill(0)
        if self.uses_batch:  # in place of the running ones
            self.mean = np.empty_like(self.mean)
            self.variance = np.empty_like(self.variance)
        self.spread = np.empty_like(self.mean)
        self.s_hat = np.empty_like(s)

    def part_of(self, flat: Array) -> Norm:
        """As columns, so that each neuron's number applies to all of the rows."""
        return Norm(*(values[..., None] for values in self._block.norm(flat)))


class LayerBuffers:
    """One layer's numbers in a pass. A name that begins with grad_ is the gradient of the loss E for that array.

    W, grad_W        (..., neurons, inputs + 1)   the weights
    x, grad_x        (..., inputs + 1, rows)      what the layer is given. The first layer has no grad_x.
    s, grad_s        (..., neurons, rows)         the sums. They are z and δ themselves, unless there is a `norm`.
    z, delta         (..., neurons, rows)         what the activation is given, and δ = ∂E/∂z
    slope            (..., neurons, rows)         f′(z)
    a, grad_a        (..., neurons, rows)         the activations
    out, grad_out    (..., neurons, rows)         what it hands on: a itself, unless there is a dropout `mask`

    In a convolution, each cell of each map counts as one of these neurons, and `maps` has the arrays as pictures.
    """

    def __init__(self, layer: ActivationSettings, site: Site, drops: bool = False) -> None:
        self.layer = layer
        self.number = site.number
        self.W = site.block.matrix(site.params)
        self.grad_W = site.block.matrix(site.gradient)
        self.x = site.x
        self.grad_x = site.grad_x

        runs = self.W.shape[:-2]
        shape = (*runs, prod(site.output_shape) + 1, site.x.shape[-1])
        # The next layer's x is out with one more row, the constant 1, so nothing is copied between layers.
        self.next_x, self.next_grad_x, z, slope, delta = _five_arrays(shape, self.W.dtype)
        self.next_x[..., -1, :] = 1
        self.a = self.out = self.next_x[..., :-1, :]
        self.grad_a = self.grad_out = self.next_grad_x[..., :-1, :]
        self.s = self.z = z[..., :-1, :]
        self.grad_s = self.delta = delta[..., :-1, :]
        self.slope = slope[..., :-1, :]

        self.maps: MapBuffers | None = None
        self.norm: NormBuffers | None = None
        if site.block.is_normalised:
            self.s = np.empty_like(self.z)
            self.grad_s = np.empty_like(self.z)
            self.norm = NormBuffers(site, self.s)

        self.mask: Array | None = None
        if drops:
            self.a = np.empty_like(self.z)
            self.grad_a = np.empty_like(self.z)
            self.mask = np.empty_like(self.z)

        self.product = _quickest_product(self.W, rows=shape[-1])

    @property
    def product_arrays(self) -> ProductArrays:
        return ProductArrays(self.x, self.grad_x, self.s, self.grad_s)


class MapBuffers:
    """A convolution's numbers in a pass, as pictures. Each also has a gradient, and an axis of rows at its end.

    given      (..., channels, height, width)                  the layer's x
    padded     (..., channels, height, width)                  the same, `inside` any border of zeros
    patches    (..., channels, size, size, height, width)      what each cell of a filter sees, at each place
    s          (..., filters, height, width)                   the sums. They are z itself, unless they are pooled.
    z, a       (..., filters, height, width)                   after any pooling. The gradient of z is `delta`.

    `product_arrays` has the patches and the sums as matrices, and `strips` has those as (..., strips, rows, columns).
    """

    def __init__(self, buffers: LayerBuffers, site: Site, sum_shape: Shape) -> None:
        runs = buffers.W.shape[:-2]
        rows = site.x.shape[-1]
        dtype = buffers.W.dtype
        channels, size, _size = site.weight_shape
        filters, height, width = sum_shape

        def as_maps(flat: Array, shape: Shape) -> Array:
            return flat.reshape(*runs, *shape, rows)

        self.given = as_maps(site.x[..., :-1, :], site.given_shape)
        self.grad_given = None if site.grad_x is None else as_maps(site.grad_x[..., :-1, :], site.given_shape)

        self.padded = np.zeros((*runs, channels, height + size - 1, width + size - 1, rows), dtype)
        self.grad_padded = np.empty_like(self.padded)
        _channels, given_height, given_width = site.given_shape
        border = (self.padded.shape[-3] - given_height) // 2  # an even filter has one more below and to the right
        self.inside = np.s_[..., border : border + given_height, border : border + given_width, :]

        columns = height * width * rows
        x, grad_x = np.empty((2, *runs, site.block.weights + 1, columns + ROW_GAP), dtype)[..., :columns]
        x[..., -1, :] = 1  # for the bias
        self.patches = as_maps(x[..., :-1, :], (*site.weight_shape, height, width))
        self.grad_patches = as_maps(grad_x[..., :-1, :], (*site.weight_shape, height, width))

        s = np.empty((*runs, filters, columns), dtype)
        grad_s = np.zeros_like(s)  # a row or a column that pooling leaves out keeps its 0
        self.product_arrays = ProductArrays(x, None if site.grad_x is None else grad_x, s, grad_s)
        strips = _strip_count(height * width, rows, weights=filters * x.shape[-2])

        def in_strips(matrix: Array) -> Array:
            return matrix.reshape(*matrix.shape[:-1], strips, -1).swapaxes(-2, -3)

        grad_strips = None if site.grad_x is None else in_strips(grad_x)
        self.strips = ProductArrays(in_strips(x), grad_strips, in_strips(s), in_strips(grad_s))
        self.s = as_maps(s, sum_shape)
        self.grad_s = as_maps(grad_s, sum_shape)
        buffers.s = s.reshape(*runs, -1, rows)
        buffers.grad_s = grad_s.reshape(*runs, -1, rows)
        if sum_shape == site.output_shape:
            buffers.z = buffers.s
            buffers.delta = buffers.grad_s
        self.z = as_maps(buffers.z, site.output_shape)
        self.a = as_maps(buffers.a, site.output_shape)
        self.delta = as_maps(buffers.delta, site.output_shape)
        self.grad_a = as_maps(buffers.grad_a, site.output_shape)


def when_convenient(work: Work, site: Site, multiplications: int) -> Work:
    """Nothing needs a layer's ∂E/∂W before the pass ends. So it may be found on the sideline, while δ goes further back."""
    if site.grad_x is None or multiplications < SIDELINE_PRODUCT:
        return work
    return partial(site.sideline.begin, work)


def _quickest_product(W: Array, rows: int) -> Callable[..., Any]:
    """All are the matrix product. dot is quicker to call, and matmul knows the axis of runs.

    Halving one may change its last digit, and saved runs in float64 must replay to that.
    """
    if W.ndim > 2:
        return np.matmul
    is_large = W.size * rows >= LARGE_PRODUCT
    return _product_in_halves if is_large and W.dtype == np.float32 else np.ndarray.dot


def _product_in_halves(A: Array, B: Array, out: Array) -> None:
    in_halves(lambda rows, out_rows: np.matmul(rows, B, out_rows), -2, A, out)


def _strip_count(places: int, rows: int, weights: int) -> int:
    """The fewest equal strips of the maps whose products are small. With very many weights, just enough to share out."""
    counts = [count for count in range(1, places + 1) if places % count == 0]
    for count in counts:
        columns = places // count * rows
        if weights * columns <= SMALL_PRODUCT and (count == 1 or columns >= NARROWEST_STRIP):
            return count
    return counts[1] if places > 1 else 1


def input_buffer(params: Array, inputs: int, rows: int) -> Array:
    """The first layer's x, (..., inputs + 1, rows). Each sample lies together in memory, as it does in the data."""
    runs = params.shape[:-1]
    return np.ones((*runs, rows, inputs + 1), params.dtype).mT


def _five_arrays(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """Each is (..., neurons, rows). Neurons are outermost in memory, so without its last one it is still one piece."""
    *runs, neurons, rows = shape
    memory = np.empty((5, neurons, *runs, rows), dtype)
    run_axes = range(2, 2 + len(runs))
    return memory.transpose(0, *run_axes, 1, -1)
