"""The numbers behind the tiles, for the picture on show. In a step-through, they are those of its stage."""

import numpy as np

from neuralplay.core.activations import activate
from neuralplay.core.arrays import Array, Mask
from neuralplay.experiment.stepper import Stage
from neuralplay.gui.panels.diagram.pictures.forms import TileRole
from neuralplay.gui.session.frame import Frame


def is_reached(frame: Frame, layer: int) -> bool:
    """Whether the picture has come as far as this layer."""
    cursor = frame.view.cursor
    return cursor is None or cursor.has_done(Stage("forward", layer))


def shows_gradients(frame: Frame, layer: int) -> bool:
    """From the layer's backward stage until the update."""
    cursor = frame.view.cursor
    return cursor is not None and not cursor.updated and cursor.has_done(Stage("backward", layer))


def picture_row(frame: Frame) -> Array:
    """The picture that the network is given, after any shift, in the table's own units."""
    preparation = frame.data.preparation
    return np.asarray(frame.probed.inputs[frame.column] * preparation.scale + preparation.centre)


def activations(frame: Frame, layer: int, role: TileRole) -> Array:
    """(neurons, side, side). A dense neuron is a map of one cell."""
    buffers = frame.probed.layers[layer]
    if buffers.maps is None:
        return np.reshape(buffers.out[:, frame.column], (-1, 1, 1))
    if role == "pooled":
        return buffers.maps.a[..., frame.column]
    return activate(frame.network.layers[layer], buffers.maps.s[..., frame.column])


def deltas(frame: Frame, layer: int, role: TileRole) -> Array:
    """(neurons, side, side)."""
    buffers = frame.probed.layers[layer]
    if buffers.maps is None:
        return np.reshape(buffers.delta[:, frame.column], (-1, 1, 1))
    if role == "pooled":
        return buffers.maps.delta[..., frame.column]
    return buffers.maps.grad_s[..., frame.column]


def weight_gradients(frame: Frame, layer: int, neurons: slice) -> Array:
    """This one sample's ∂E/∂w, (neurons, weights): δ times the input, summed over a filter's places."""
    buffers = frame.probed.layers[layer]
    x, _grad_x, _s, grad_s = (buffers.maps or buffers).product_arrays
    samples = len(frame.probed.inputs)
    own = slice(frame.column, None, samples)  # each place has a column for every sample
    return np.asarray(grad_s[neurons, own] @ x[:-1, own].T)


def pool_winners(frame: Frame, layer: int) -> Mask:
    """For each cell of each map, whether it is the largest of its four. A tie goes to the first."""
    maps = frame.probed.layers[layer].maps
    assert maps is not None
    sums = maps.s[..., frame.column]
    filters, height, width, _rows = maps.z.shape
    squares = sums[:, : 2 * height, : 2 * width].reshape(filters, height, 2, width, 2)
    fours = squares.transpose(0, 1, 3, 2, 4).reshape(filters, height, width, 4)
    down, across = np.divmod(fours.argmax(axis=-1), 2)
    neuron, row, column = np.indices((filters, height, width))
    winners = np.zeros(sums.shape, dtype=bool)
    winners[neuron, 2 * row + down, 2 * column + across] = True
    return winners


def answer(frame: Frame) -> int | None:
    """The output neuron whose class is the network's answer, if there is one."""
    output = frame.probed.output
    if not frame.data.table.classes or not is_reached(frame, output.number):
        return None
    if frame.now.by_class:
        return int(output.z[:, frame.column].argmax())
    is_second_class = frame.now.centred(output.a[:, frame.column])[0] > 0
    return 0 if is_second_class else None
