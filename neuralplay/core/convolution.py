"""The operations on pictures. Maps are (..., channels, height, width, rows), with a picture for each row of the batch.

A filter is a neuron that is given one patch of the picture after another. So a convolution is `Patches`, which lays
every patch out as a column, and then `Filters`, which is the product of a dense layer.

`in_pieces(work, axis, *arrays)` is a quicker `work(*arrays)`, and `in_long_runs` too changes only the speed.
"""

from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neuralplay.core.arrays import Array, Keys, Mask
from neuralplay.core.batches import scramble
from neuralplay.core.buffers import LayerBuffers, MapBuffers, Site, when_convenient
from neuralplay.core.pieces import in_long_runs, in_pieces

CHANNELS = -4  # the axes of maps
HEIGHT = -3
STRIPS = -3  # and of arrays in strips


class Patches:
    """patches[channel, i, j, y, x] = padded[channel, y + i, x + j]: what the filter's cell (i, j) sees at (y, x)."""

    def __init__(self, maps: MapBuffers) -> None:
        self.maps = maps
        map_size = maps.s.shape[-3:-1]
        # For each cell of the filter, one view of the picture that is as large as the map. Nothing is copied yet.
        views = sliding_window_view(maps.padded, map_size, axis=(-3, -2))
        self.views = np.moveaxis(views, -3, -1)  # with the rows last again

    def forward(self) -> None:
        maps = self.maps
        maps.padded[maps.inside] = maps.given
        in_pieces(np.copyto, HEIGHT, maps.patches, self.views)

    def backward(self) -> None:
        """A pixel lies in many patches, and its gradient is the sum of theirs."""
        maps = self.maps
        if maps.grad_given is None:
            return
        size, _size, height, width, _rows = maps.patches.shape[-5:]
        maps.grad_padded.fill(0)
        with in_long_runs():
            for i, j in product(range(size), repeat=2):
                maps.grad_padded[..., i : i + height, j : j + width, :] += maps.grad_patches[..., i, j, :, :, :]
        maps.grad_given[...] = maps.grad_padded[maps.inside]


class Filters:
    """s = W x, as in `Linear`, where each column of x is a patch. It goes through the maps strip by strip."""

    def __init__(self, buffers: LayerBuffers, maps: MapBuffers, site: Site) -> None:
        self.W = buffers.W[..., None, :, :]  # the same for every strip
        self.grad_W = buffers.grad_W
        self.x, self.grad_x, self.s, self.grad_s = maps.strips
        self.strip_grad_W = np.empty((*self.x.shape[:-1], self.W.shape[-2]), self.W.dtype)  # transposed
        self.find_grad_W = when_convenient(_find_grad_W, site, multiplications=self.x.size * self.W.shape[-2])

    def forward(self) -> None:
        in_pieces(self._find_sums, STRIPS, self.x, self.s)

    def backward(self) -> None:
        self.find_grad_W(self.x, self.grad_s, self.strip_grad_W, self.grad_W)
        if self.grad_x is not None:
            in_pieces(self._find_grad_x, STRIPS, self.grad_x, self.grad_s)

    def _find_sums(self, x: Array, s: Array) -> None:
        np.matmul(self.W, x, s)  # s = W x

    def _find_grad_x(self, grad_x: Array, grad_s: Array) -> None:
        np.matmul(self.W.mT, grad_s, grad_x)  # ∂E/∂x = Wᵀ ∂E/∂s


def _find_grad_W(x: Array, grad_s: Array, strip_grad_W: Array, grad_W: Array) -> None:
    """∂E/∂W = ∂E/∂s xᵀ, summed over all the places. Its transpose is quicker to find."""
    in_pieces(np.matmul, STRIPS, x, grad_s.mT, strip_grad_W)
    grad_W.mT[...] = strip_grad_W.sum(axis=STRIPS)


class Pool:
    """Max pooling: z is the largest s in each square of 2×2. An odd last row or column is left out.

    It comes before the activation here. No activation ever falls as z rises, so the same cell wins either way,
    and this way only a quarter of the cells need one.
    """

    def __init__(self, maps: MapBuffers) -> None:
        self.z = maps.z
        self.delta = maps.delta
        self.corners = _corners(maps.s)
        self.grad_corners = _corners(maps.grad_s)
        self.left_wins = np.empty((2, *maps.z.shape), dtype=bool)  # in the top and in the bottom of each square
        self.top_wins = np.empty(maps.z.shape, dtype=bool)

    def forward(self) -> None:
        in_pieces(_find_winners, CHANNELS, self.corners, self.left_wins, self.top_wins, self.z)

    def backward(self) -> None:
        in_pieces(_send_to_winners, CHANNELS, self.grad_corners, self.left_wins, self.top_wins, self.delta)


def _corners(maps: Array) -> Array:
    """A view of the squares' corners: (left or right, top or bottom, ..., channels, height / 2, width / 2, rows)."""
    *leading, height, width, rows = maps.shape
    whole_squares = maps[..., : height - height % 2, : width - width % 2, :]
    squares = whole_squares.reshape(*leading, height // 2, 2, width // 2, 2, rows)
    return np.moveaxis(squares, (-2, -4), (0, 1))


def _find_winners(corners: Array, left_wins: Mask, top_wins: Mask, z: Array) -> None:
    """A tie goes to the first cell."""
    left, right = corners.copy()  # NumPy is three times as quick on numbers that lie together
    np.greater_equal(left, right, out=left_wins)
    top, bottom = np.maximum(left, right, out=left)
    np.greater_equal(top, bottom, out=top_wins)
    np.maximum(top, bottom, out=z)


def _send_to_winners(grad_corners: Array, left_wins: Mask, top_wins: Mask, delta: Array) -> None:
    """The winner gets all of the gradient, and the others none."""
    grad_left, grad_right = np.empty(grad_corners.shape, delta.dtype)
    grad_top, grad_bottom = grad_right  # which holds the gradient of each pair, until the left has taken its part
    np.multiply(delta, top_wins, out=grad_top)
    np.subtract(delta, grad_top, out=grad_bottom)
    np.multiply(grad_right, left_wins, out=grad_left)
    grad_right -= grad_left
    grad_corners[0] = grad_left
    grad_corners[1] = grad_right


class Shift:
    """Moves each input picture by up to `most` pixels, down or up and right or left. What comes into view is 0."""

    def __init__(self, pictures: Array, most: int) -> None:
        """The pictures are (..., rows, channels, height, width), as they lie in the data."""
        self.pictures = pictures
        self.most = most
        *leading, height, width = pictures.shape
        padded = np.zeros((*leading, height + 2 * most, width + 2 * most), pictures.dtype)
        self.inside = padded[..., most:-most, most:-most]
        self.views = sliding_window_view(padded, (height, width), axis=(-2, -1))
        self.each_row = np.indices(leading[:-1], sparse=True)
        self.top = self.left = np.full(leading[:-1], most)  # where each picture is cut from its padded self

    def draw(self, keys: Keys) -> None:
        """Choose the shifts, from the keys of the batch's rows, (..., rows)."""
        choices = 2 * self.most + 1
        chances = scramble(~keys) % np.uint64(choices**2)  # the keys are turned over, since dropout uses them too
        self.top, self.left = np.divmod(chances.astype(int), choices)

    def forward(self) -> None:
        self.inside[...] = self.pictures
        self.pictures[...] = self.views[*self.each_row, :, self.top, self.left]  # type: ignore[arg-type]

    def backward(self) -> None:
        """It has nothing to learn, and nothing lies before it."""
