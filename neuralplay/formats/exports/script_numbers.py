"""A script's weights, and all else that it has for each of them."""

from base64 import encodebytes
from pprint import pformat
from textwrap import fill, indent
from types import EllipsisType

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.blocks import Values
from neuralplay.core.layout import Layout
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.experiment.state import ExperimentState
from neuralplay.formats.exports.templates import INDENT, Pieces, filled_in_pieces, options_used

WIDEST_WRAPPED_ROW = 32  # of weights
MOST_WRITTEN = 5000  # numbers of a matrix in a script for pictures. A larger one is packed.
PACKED_PIECE_BYTES = 57 * 1000  # a line of base64 holds 57


def numbers_section(state: ExperimentState) -> Pieces:
    network = state.network
    layout = network.layout
    is_compact = options_used(state)["pictures"]
    long_parts = {"weights": _matrices(layout, network.params, is_compact), "memory": _memory(state, is_compact)}
    return filled_in_pieces(
        "numbers",
        state,
        long_parts,
        frozen=literal(_frozen(state, is_compact)),
        packed_type=network.params.dtype.str,
        running=_running_statistics(layout, network.params),
    )


def _memory(state: ExperimentState, is_compact: bool) -> Pieces:
    """The items of a dict of what the optimiser remembers."""
    pieces: Pieces = []
    state_names = OPTIMIZERS[state.learning.optimizer].state_names
    for name, values in zip(state_names, state.train_state.optimizer_state, strict=True):
        if pieces:
            pieces.append(", ")
        pieces.append(f'"{name}": ')
        if values.any():
            pieces += _matrices(state.network.layout, values, is_compact)
        else:
            pieces.append("[np.zeros_like(W) for W in WEIGHTS]")
    return pieces


def _frozen(state: ExperimentState, is_compact: bool) -> list[tuple[int, int | EllipsisType, int]]:
    """As (layer, input, neuron). In the compact form, a neuron that is frozen whole takes only one of these."""
    places: list[tuple[int, int | EllipsisType, int]] = []
    for index, matrix in enumerate(_learned_matrices(state.network.layout, state.task.frozen)):
        for neuron, is_frozen in enumerate(matrix):
            if is_compact and is_frozen.all():
                places.append((index, ..., neuron))
            else:
                places += [(index, source, neuron) for source in np.flatnonzero(is_frozen).tolist()]
    return places


def _learned_matrices(layout: Layout, flat: Values) -> list[Values]:
    """As a script's WEIGHTS lists them, but with a row for each neuron."""
    matrices = []
    for layer_block in layout.blocks:
        matrices.append(layer_block.matrix(flat))
        if layer_block.is_normalised:
            norm = layer_block.norm(flat)
            matrices.append(np.column_stack([norm.scale, norm.shift]))
    return matrices


def matrix_indices(layout: Layout) -> list[int]:
    """Where each layer's matrix is in a script's WEIGHTS. That of its batch normalisation is the next."""
    indices = []
    index = 0
    for layer_block in layout.blocks:
        indices.append(index)
        index += 2 if layer_block.is_normalised else 1
    return indices


def _running_statistics(layout: Layout, params: Array) -> str:
    items = []
    for index, layer_block in zip(matrix_indices(layout), layout.blocks, strict=True):
        if layer_block.is_normalised:
            norm = layer_block.norm(params)
            statistics = "".join(_array(np.array([norm.mean, norm.variance])))
            items.append(f"{index + 1}: {statistics}")
    return indent("".join(items), INDENT).rstrip()


def _matrices(layout: Layout, flat: Array, is_compact: bool) -> Pieces:
    items: Pieces = []
    for W in _learned_matrices(layout, flat):
        write = _packed if is_compact and W.size > MOST_WRITTEN else _array
        items += write(W.T)
    return ["[\n", *(indent(piece, INDENT) for piece in items), "]"]


def _packed(matrix: Array) -> Pieces:
    """An item of a list, with the matrix as base64. Each piece is whole lines."""
    content = matrix.ravel().view(np.uint8).data
    starts = range(0, len(content), PACKED_PIECE_BYTES)
    texts = [encodebytes(content[start : start + PACKED_PIECE_BYTES]).decode() for start in starts]
    return [f'unpacked({matrix.shape}, """\n', *texts, '"""),\n']


def _array(matrix: Array) -> Pieces:
    """An item of a list, with the matrix written out. Each piece is whole lines."""
    return ["np.array([\n", *map(_row, matrix), "]),\n"]


def _row(row: Array) -> str:
    """A short row is wrapped to be read. Nobody reads a long one, and wrapping it is slow."""
    text = f"{row.tolist()},"
    if len(row) <= WIDEST_WRAPPED_ROW:
        text = fill(text, 100, subsequent_indent=" ", break_on_hyphens=False)
    return indent(text, INDENT) + "\n"


def literal(value: object) -> str:
    return pformat(value, compact=True, width=100, indent=1)
