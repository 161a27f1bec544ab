"""What the user is looking at. None of it changes the experiment, and none of it can be undone."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from neuralplay.analysis.decision_grid import Section
from neuralplay.core.arrays import Span
from neuralplay.core.settings import ActivationName
from neuralplay.data.dataset import Dataset
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.experiment.stepper import StepCursor


class Subset(NamedTuple):
    """Some rows for the table to show alone."""

    title: str
    rows: tuple[int, ...]


@dataclass(frozen=True)
class ViewState:
    selected: Node
    source: int | None = None  # of the selected edge, which ends at the selected neuron
    hovered: Node | None = None
    probe: tuple[float, ...] = ()  # a value for each column of the table
    axes: tuple[int, int] = (0, 1)  # the columns that the output is drawn over
    viewport: tuple[Span, Span] | None = None  # None shows all of the data
    cursor: StepCursor | None = None  # the step-through's cursor
    subset: Subset | None = None
    overlays: tuple[ActivationName, ...] = ()
    flagged: tuple[Node, ...] = ()  # by a diagnosis
    decimals: int = 3
    threshold: bool = False  # show T = −b in place of the bias

    @property
    def section(self) -> Section:
        return Section(self.axes, self.probe, self.viewport)

    def of_new(self, data: Dataset) -> "ViewState":
        """For data that it has not seen before."""
        return replace(self, probe=data.first_probe(), axes=_telling_columns(data), viewport=None, subset=None)

    def at_cursor(self, cursor: StepCursor | None) -> "ViewState":
        """The probe goes to the cursor's sample, and the selection to the layer at work."""
        if cursor is None:
            return replace(self, cursor=None)
        probe = cursor.batch.before.data.values[cursor.batch.rows[cursor.sample]]
        selected = self.selected if cursor.updated else Node(cursor.stage.layer, self.selected.neuron)
        return replace(self, cursor=cursor, probe=tuple(probe.tolist()), selected=selected, source=None)

    def within(self, state: ExperimentState) -> "ViewState":
        """Pointing only at what exists in this state's network."""
        sizes = state.network.sizes
        layer = min(self.selected.layer, len(sizes) - 2)
        selected, hovered = Node(layer, min(self.selected.neuron, sizes[layer + 1] - 1)), self.hovered
        source = self.source if selected == self.selected and (self.source or 0) < sizes[layer] else None
        if hovered and (hovered.layer + 1 >= len(sizes) or hovered.neuron >= sizes[hovered.layer + 1]):
            hovered = None
        if max(self.axes) >= max(2, len(state.data.table.columns)):
            return self.of_new(state.data).within(state)
        if (selected, source, hovered) == (self.selected, self.source, self.hovered):
            return self
        return replace(self, selected=selected, source=source, hovered=hovered)


def _telling_columns(data: Dataset) -> tuple[int, int]:
    """The two numeric columns that best go with the target, the second for what the first leaves over."""
    table = data.table
    if len(table.columns) <= 2 or not table.is_measured or table.heading.picture:
        return 0, 1
    rows = data.train.rows[:: len(data.train.rows) // 500 + 1]
    x, t = data.values[rows], table.targets[rows]
    x, t = x - x.mean(axis=0), 1.0 * (t == np.unique(t)) if table.classes else t
    t = t - t.mean(axis=0)
    chosen: list[int] = []
    for _axis in range(2):
        x = x / np.maximum(np.linalg.norm(x, axis=0), 1e-9)
        merit = np.square(x.T @ t).sum(axis=1)
        merit[list(table.heading.categories)], merit[chosen] = -1, -2
        chosen.append(int(merit.argmax()))
        x = x - np.outer(x[:, chosen[-1]], x[:, chosen[-1]] @ x)
    return chosen[0], chosen[1]


def swapped(pair: tuple[int, int], side: int, value: int) -> tuple[int, int]:
    """A pair of axes with one side set. If the other side had that value, the two change places."""
    other = pair[side] if pair[1 - side] == value else pair[1 - side]
    return (other, value) if side else (value, other)
