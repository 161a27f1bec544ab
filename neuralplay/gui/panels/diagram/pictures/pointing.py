"""What a cell under the mouse stands for: a filter at a place, a weight or a pixel. And the words for each."""

from dataclasses import replace

import numpy as np

from neuralplay.experiment.cell import Cell, nearest_cell
from neuralplay.experiment.state import INPUTS, Node
from neuralplay.experiment.weight import Weight, is_filter
from neuralplay.gui.panels.diagram.descriptions import describe_neuron, describe_weight
from neuralplay.gui.panels.diagram.pictures import numbers
from neuralplay.gui.panels.diagram.pictures.forms import TileRole
from neuralplay.gui.panels.diagram.pictures.geometry import CellHit
from neuralplay.gui.plotting.mosaic import GAP
from neuralplay.gui.plotting.weight_pictures import is_colour, weight_grid
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.view_state import ViewState
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _


def cell_of(frame: Frame, hit: CellHit) -> Cell | None:
    """That of a pooled cell is the winner of its four. A pixel has none, and nor has a filter's weight."""
    if hit.role == "map":
        return Cell(hit.node, hit.row, hit.column)
    if hit.role == "pooled":
        top = 2 * hit.row
        left = 2 * hit.column
        four = numbers.pool_winners(frame, hit.node.layer)[hit.node.neuron, top : top + 2, left : left + 2]
        down, across = divmod(int(four.argmax()), 2)
        return Cell(hit.node, top + down, left + across)
    if is_filter(frame.network, hit.node):
        return None
    return Cell(hit.node, 0, 0)


def weight_of(frame: Frame, hit: CellHit) -> Weight | None:
    """Of the three weights that make a colour, it is the largest."""
    if hit.role != "weights":
        return None
    layer, neuron = hit.node
    grid = weight_grid(frame.network, layer)
    source = int(grid[hit.row, hit.column])
    if source == GAP:
        return None
    if is_colour(frame.network, layer):
        red_green_blue = frame.matrices[layer][neuron, source : -1 : grid.size]
        source += grid.size * int(np.abs(red_green_blue).argmax())
    return Weight(layer, neuron, source)


def selecting(frame: Frame, hit: CellHit, view: ViewState) -> ViewState:
    """The view after a click."""
    if hit.node.layer == INPUTS:
        return _selecting_pixel(frame, hit, view)
    view = replace(view, selected=hit.node, source=None)
    if not is_filter(frame.network, hit.node):
        return view
    if cell := cell_of(frame, hit):
        return replace(view, place=(cell.row, cell.column))
    weight = weight_of(frame, hit)
    return replace(view, source=weight.source if weight else None)


def _selecting_pixel(frame: Frame, hit: CellHit, view: ViewState) -> ViewState:
    """A filter of the first layer goes to lie over the pixel. A dense neuron's weight for it is selected."""
    network = frame.network
    node = view.selected if view.selected.layer == 0 else Node(0, 0)
    if not network.convolutions:
        return replace(view, selected=node, source=hit.row * network.input_shape[-1] + hit.column)
    first = network.convolutions[0]
    reach = (first.size - 1) // 2 if first.padding == "valid" else 0
    cell = nearest_cell(network, node, (max(hit.row - reach, 0), max(hit.column - reach, 0)))
    return replace(view, selected=node, source=None, place=(cell.row, cell.column))


def describe(frame: Frame, hit: CellHit) -> list[str]:
    """The lines of its tooltip."""
    if hit.role == "input":
        picture = numbers.picture_row(frame).reshape(frame.network.input_shape)
        value = ", ".join(format_brief(level, 3) for level in picture[:, hit.row, hit.column].tolist())
        text = _("The pixel at row {row}, column {column}: {value}")
        return [text.format(row=hit.row + 1, column=hit.column + 1, value=value)]
    if hit.role in ("map", "pooled"):
        return [frame.now.title(hit.node), _describe_map_cell(frame, hit)]
    lines = [frame.now.title(hit.node) if is_filter(frame.network, hit.node) else describe_neuron(frame, hit.node)]
    if weight := weight_of(frame, hit):
        lines.append(describe_weight(frame, weight))
        if numbers.shows_gradients(frame, weight.layer):
            gradients = numbers.weight_gradients(frame, weight.layer, slice(weight.neuron, weight.neuron + 1))
            lines.append(f"∂E/∂w = {frame.fine(float(gradients[0, weight.source]))}")
    return lines


def describe_selection(frame: Frame) -> list[str]:
    """For a screen reader."""
    view = frame.view
    cell = nearest_cell(frame.network, view.selected, view.place)
    role: TileRole = "map" if is_filter(frame.network, cell.node) else "cell"
    lines = describe(frame, CellHit(cell.node, role, cell.row, cell.column))
    if view.source is not None:
        lines.append(describe_weight(frame, view.weight))
    return lines


def _describe_map_cell(frame: Frame, hit: CellHit) -> str:
    layer, neuron = hit.node
    index = neuron, hit.row, hit.column
    text = _("Pooled, at row {row}, column {column}") if hit.role == "pooled" else _("At row {row}, column {column}")
    place = text.format(row=hit.row + 1, column=hit.column + 1)
    if not numbers.is_reached(frame, layer):
        return place
    value = frame.number(float(numbers.activations(frame, layer, hit.role)[index]))
    if not numbers.shows_gradients(frame, layer):
        return f"{place}: {value}"
    delta = frame.fine(float(numbers.deltas(frame, layer, hit.role)[index]))
    return f"{place}: {value}, δ = {delta}"
