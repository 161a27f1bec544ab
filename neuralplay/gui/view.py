"""What the user is looking at. None of it changes the experiment, and none of it can be undone."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from neuralplay.core.settings import ActivationName, Span
from neuralplay.data.dataset import Dataset
from neuralplay.moment import Moment, Node
from neuralplay.stepping import Walk


class Subset(NamedTuple):
    """Some rows for the table to show alone."""

    title: str
    rows: tuple[int, ...]


@dataclass(frozen=True)
class View:
    selected: Node
    source: int | None = None  # of the selected edge, which ends at the selected neuron
    hovered: Node | None = None
    probe: tuple[float, ...] = ()  # a value for each column of the table
    axes: tuple[int, int] = (0, 1)  # the columns that the output is drawn over
    viewport: tuple[Span, Span] | None = None  # None shows all of the data
    walk: Walk | None = None  # the step-through's cursor
    subset: Subset | None = None
    overlays: tuple[ActivationName, ...] = ()
    marked: tuple[Node, ...] = ()  # by a diagnosis
    decimals: int = 3
    threshold: bool = False  # show T = −b in place of the bias

    def of_new(self, data: Dataset) -> "View":
        """For data that it has not seen before."""
        return replace(self, probe=data.first_probe(), axes=_telling_columns(data), viewport=None, subset=None)

    def walking(self, walk: Walk | None) -> "View":
        """The probe goes to the walk's sample, and the selection to the layer at work."""
        if walk is None:
            return replace(self, walk=None)
        probe = walk.batch.before.data.values[walk.batch.rows[walk.sample]]
        selected = self.selected if walk.updated else Node(walk.stage.layer, self.selected.neuron)
        return replace(self, walk=walk, probe=tuple(probe.tolist()), selected=selected, source=None)

    def within(self, moment: Moment) -> "View":
        """Pointing only at what exists in this moment's network."""
        sizes = moment.network.sizes
        layer = min(self.selected.layer, len(sizes) - 2)
        selected, hovered = Node(layer, min(self.selected.neuron, sizes[layer + 1] - 1)), self.hovered
        source = self.source if selected == self.selected and (self.source or 0) < sizes[layer] else None
        if hovered and (hovered.layer + 1 >= len(sizes) or hovered.neuron >= sizes[hovered.layer + 1]):
            hovered = None
        if max(self.axes) >= max(2, len(moment.data.table.columns)):
            return self.of_new(moment.data).within(moment)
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
