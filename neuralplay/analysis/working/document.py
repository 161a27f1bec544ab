"""The whole working for one sample, as a Markdown document."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from neuralplay.analysis.places import FilterMaps, place_of
from neuralplay.analysis.working.notation import Conceal, Style
from neuralplay.analysis.working.writer import Writer
from neuralplay.experiment.cell import Cell
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.experiment.stepper import StepCursor
from neuralplay.experiment.weight import cell_title, is_filter
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _

# The neurons of a layer that are written out, in a network that is too large for all of them.
MOST_HIDDEN = 3
MOST_OUTPUTS = 10


def _escaped(text: str) -> str:
    """On one line, with a backslash before each character that Markdown would act on."""
    one_line = " ".join(text.split())
    return re.sub(r"([\\`*_\[\]<>|&])", r"\\\1", one_line)


def _table(rows: Sequence[Sequence[str]]) -> str:
    headings, *body = rows
    right_aligned = ["--:"] * len(headings)
    lines = [f"| {' | '.join(cells)} |" for cells in [headings, right_aligned, *body]]
    return "\n".join(lines)


MARKDOWN = Style(
    text=_escaped,
    weight=lambda text, _value: text,
    result=lambda text: f"**{text}**",
    gradient=str,
    aside=str,
    table=_table,
    most_terms=64,
    most_samples=64,
    most_largest=9,
    writes_grids=True,
)
ABRIDGED = MARKDOWN._replace(most_terms=10)


def _conceal_nothing(_value: float, text: str) -> str:
    return text


def markdown(
    cursor: StepCursor,
    decimals: int,
    threshold: bool = False,
    conceal: Conceal = _conceal_nothing,
    chosen: Cell | None = None,
) -> str:
    """The whole calculation for the cursor's sample, with the update if it is the batch's last.

    Of a large network on pictures it has only the first neurons of each layer, and the `chosen` one.
    """
    batch = cursor.batch
    state = batch.before
    style = ABRIDGED if _is_abridged(state) else MARKDOWN
    writer_at = partial(
        Writer, state, batch.trace, cursor.sample, style, decimals, threshold, conceal, is_training=True
    )
    paragraphs = _opening(cursor)
    for step in _steps_of_sample(cursor):
        at_step = StepCursor(batch, step)
        paragraphs.append(f"## {at_step.stage.label}")
        for layer in _layers_at_work(at_step):
            cells = _cells_to_write(cursor, layer, chosen)
            for cell in cells:
                writer = writer_at(place=place_of(cell))
                title = state.title(cell.node) if at_step.updated else cell_title(state, cell)
                paragraphs += [f"### {title}", *writer.at(at_step, cell.node)]
            if left_out := state.network.layers[layer].neurons - len(cells):
                note = _("The rest of layer {layer} is worked out in the same way: {count} more.")
                paragraphs.append(note.format(layer=layer + 1, count=left_out))
    return "\n\n".join(paragraphs) + "\n"


def _is_abridged(state: ExperimentState) -> bool:
    return bool(state.network.convolutions) or state.data.table.heading.has_large_pictures


def _cells_to_write(cursor: StepCursor, layer: int, chosen: Cell | None) -> list[Cell]:
    state = cursor.batch.before
    nodes = state.nodes(layer)
    if _is_abridged(state):
        nodes = nodes[: MOST_OUTPUTS if state.is_output(nodes[0]) else MOST_HIDDEN]
    cells = {node: _telling_cell(cursor, node) for node in nodes}
    if chosen and chosen.node.layer == layer:
        cells[chosen.node] = chosen
    return list(cells.values())


def _telling_cell(cursor: StepCursor, node: Node) -> Cell:
    """Most of a filter's cells have a δ of 0, so this is the one with the largest."""
    network = cursor.batch.before.network
    if not is_filter(network, node):
        return Cell(node, 0, 0)
    delta = FilterMaps(network, cursor.batch.trace, node, cursor.sample).delta
    row, column = np.unravel_index(np.abs(delta).argmax(), delta.shape)
    return Cell(node, int(row), int(column))


def _opening(cursor: StepCursor) -> list[str]:
    """The title, and the sample's inputs and targets."""
    batch = cursor.batch
    title = _("Epoch {epoch}, sample {sample} of {count} in the batch")
    title = title.format(epoch=batch.before.position.epoch + 1, sample=cursor.sample + 1, count=len(batch.rows))
    inputs = ", ".join(map(format_brief, batch.trace.inputs[cursor.sample]))
    if _is_abridged(batch.before):
        inputs = _("the picture in row {row:,}").format(row=batch.rows[cursor.sample] + 1)
    targets = ", ".join(map(format_brief, batch.targets[:, cursor.sample]))
    return [f"# {title}", f"x = ({inputs}), t = ({targets})"]


def _steps_of_sample(cursor: StepCursor) -> list[int]:
    batch = cursor.batch
    first = cursor.sample * len(batch.stages)
    steps = list(range(first, first + len(batch.stages)))
    if cursor.sample == len(batch.rows) - 1:
        steps.append(batch.last)
    return steps


def _layers_at_work(cursor: StepCursor) -> Sequence[int]:
    """The stage's layer. The update is about every layer."""
    if cursor.updated:
        return range(len(cursor.batch.before.network.layers))
    return [cursor.stage.layer]
