"""The lines of the working that are particular to a convolution. They are about one cell of a filter's map."""

from collections.abc import Callable

import numpy as np

from neuralplay.analysis.places import FilterMaps
from neuralplay.analysis.working import dense
from neuralplay.analysis.working.sample import Sample
from neuralplay.core.arrays import Array
from neuralplay.experiment.state import Node
from neuralplay.experiment.stepper import StepCursor
from neuralplay.text.translation import _


def weighted_sum(sample: Sample, node: Node, with_formula: bool) -> list[str]:
    """Σ w·x over the patch, channel by channel, and then z."""
    notation = sample.notation
    maps = sample.maps(node)
    place = sample.place_in(node)
    channel, _row, _column = _chosen(sample, maps)
    weights = maps.weights[channel]
    patch = maps.patch(place)[channel]
    parts = maps.parts(place)
    total = notation.number(sample.s(node) - maps.bias)

    lines = []
    if notation.style.writes_grids:
        lines += [
            _("Weights in channel {channel}:").format(channel=channel + 1),
            _grid(sample, weights, notation.weight),
        ]
        lines += [_("What lies under them:"), _grid(sample, patch, notation.given)]
    terms = ""
    if with_formula:
        terms = notation.largest_products(weights, patch, notation.weight, notation.given) + " = "
    if len(parts) == 1:
        lines.append(f"Σ w·x = {terms}{total}")
    else:
        name = _("channel {channel}").format(channel=channel + 1)
        part = notation.number(parts[channel])
        others = notation.more(parts.sum() - parts[channel], len(parts) - 1, notation.number)
        lines += [f"{name} = {terms}{part}", f"Σ w·x = ({part}) + {others} = {total}"]
    result = notation.style.result(notation.number(sample.z(node)))
    return [*lines, f"z = {total} + ({notation.weight(maps.bias)}) = {result}"]


def boundary(sample: Sample, node: Node) -> list[str]:
    """A filter has none that could be written as a line."""
    return []


def pool_lines(sample: Sample, node: Node) -> list[str]:
    """The largest of the pool's four cells is handed on."""
    notation = sample.notation
    maps = sample.maps(node)
    place = sample.place_in(node)
    winner = maps.winner(place)
    if maps.layer.pool == 1 or winner is None:
        return _outcome(sample, node)
    rivals = ", ".join(notation.number(maps.a[rival]) for rival in maps.rivals(place))
    result = notation.style.result(notation.number(maps.a[winner]))
    return [f"{_('pooled')} = max({rivals}) = {result}", *_outcome(sample, node)]


def hidden_delta(sample: Sample, node: Node, terms_sent_back: Callable[[], str]) -> list[str]:
    """The winner of a pool gets its δ as any neuron does. The others changed nothing, so theirs is 0."""
    maps = sample.maps(node)
    place = sample.place_in(node)
    lines = _outcome(sample, node)
    if maps.winner(place) == place:
        lines += dense.hidden_delta(sample, node, terms_sent_back)
    else:
        lines.append(_("Nothing comes back to it, so δ = {delta}").format(delta=sample.delta_as_result(node)))
    if sample.notation.style.writes_grids:
        lines += [_("The δ of every cell:"), _grid(sample, maps.delta, sample.notation.sparse)]
    return lines


def sent_back(sample: Sample, earlier: Node) -> str:
    """The terms of Σ wδ for a cell of the layer before: one for each weight of each filter that lay on that cell."""
    network = sample.state.network
    layer = earlier.layer + 1
    buffers = sample.trace.layers[layer]
    assert buffers.maps is not None
    filters = buffers.W[:, :-1].reshape(-1, *network.layout.weight_shape(layer))
    channel, row, column = np.unravel_index(sample.handed_on(earlier), network.layout.shapes[layer])
    _others, inside_rows, inside_columns, _samples = buffers.maps.inside

    # The weight (i, j) lies on the cell when the filter is i rows above it and j columns to its left.
    size = filters.shape[-1]
    margin = size - 1
    deltas = np.pad(buffers.maps.grad_s[..., sample.column], [(0, 0), (margin, margin), (margin, margin)])
    rows = margin + inside_rows.start + row - np.arange(size)
    columns = margin + inside_columns.start + column - np.arange(size)
    notation = sample.notation
    return notation.largest_products(
        filters[:, channel], deltas[:, rows][:, :, columns], notation.weight, notation.fine
    )


def gradients(sample: Sample, node: Node, cursor: StepCursor) -> list[str]:
    """A weight is used at every place, so its gradient is a sum over them: Σ δ·x. That of the bias is Σ δ."""
    notation = sample.notation
    maps = sample.maps(node)
    channel, row, column = _chosen(sample, maps)
    source = int(np.ravel_multi_index((channel, row, column), maps.weights.shape))
    bias = maps.weights.size
    gradient = maps.gradient()[channel]
    so_far = cursor.gradient_so_far(*node)
    terms = notation.largest_products(maps.delta, maps.seen_by(source), notation.fine, notation.given)
    of_weight = sample.gradient_as_result(gradient[row, column], so_far[source])
    of_bias = sample.gradient_as_result(maps.delta.sum(dtype=float), so_far[bias])
    lines = [
        f"∂E/∂{sample.weight_name(node, source)} = Σ δ·x = {terms} = {of_weight}",
        f"∂E/∂{sample.weight_name(node, bias)} = Σ δ = {of_bias}",
    ]
    if notation.style.writes_grids:
        title = _("The gradient of each weight in channel {channel}:").format(channel=channel + 1)
        lines += [title, _grid(sample, gradient, notation.sparse)]
    return lines


def parameters(sample: Sample, node: Node) -> dict[str, int]:
    """The row of the filter that has the chosen weight, and the bias."""
    maps = sample.maps(node)
    channel, row, _column = _chosen(sample, maps)
    sources = np.arange(maps.weights.size).reshape(maps.weights.shape)
    shown = [*sources[channel, row].tolist(), sources.size]
    return {sample.weight_name(node, source): sample.state.network.index(*node, source) for source in shown}


def _outcome(sample: Sample, node: Node) -> list[str]:
    """How the cell fares in its pool. Without pooling there is nothing to say."""
    maps = sample.maps(node)
    place = sample.place_in(node)
    winner = maps.winner(place)
    if maps.layer.pool == 1:
        return []
    if winner is None:
        text = _("Pooling leaves out an odd last row or column.")
    elif len({maps.a[rival] for rival in maps.rivals(place)}) == 1:
        text = _("The four cells of its pool are equal.")
    elif winner == place:
        text = _("This cell wins its pool.")
    else:
        text = _("Row {row}, column {column} wins the pool.").format(row=winner[0] + 1, column=winner[1] + 1)
    return [sample.notation.style.aside(text)]


def _chosen(sample: Sample, maps: FilterMaps) -> tuple[int, int, int]:
    """The channel, the row and the column of the weight to write about. By default it is a middle one."""
    if sample.source is None:
        middle = (maps.layer.size - 1) // 2
        return 0, middle, middle
    channel, row, column = np.unravel_index(sample.source, maps.weights.shape)
    return int(channel), int(row), int(column)


def _grid(sample: Sample, values: Array, write: Callable[[float], str]) -> str:
    """A table, with its rows and columns numbered."""
    rows = [["", *(str(column + 1) for column in range(values.shape[1]))]]
    for number, row in enumerate(values.tolist(), start=1):
        rows.append([str(number), *map(write, row)])
    return sample.notation.style.table(rows)
