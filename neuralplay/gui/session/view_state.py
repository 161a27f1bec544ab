"""What the user is looking at. None of it changes the experiment, and none of it can be undone."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from neuralplay.analysis.decision_grid import Section, first_section
from neuralplay.core.arrays import Span
from neuralplay.core.network import Network
from neuralplay.core.settings import ActivationName
from neuralplay.course.moves import DEFAULT_NUDGE
from neuralplay.data.dataset import Dataset
from neuralplay.data.splitting import SplitName
from neuralplay.experiment.cell import Cell, nearest_cell
from neuralplay.experiment.edits.drawings import is_drawn_set
from neuralplay.experiment.saved_view import SavedView
from neuralplay.experiment.scoring import has_long_epochs
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.experiment.stepper import StepCursor
from neuralplay.experiment.weight import Weight, is_given_pictures
from neuralplay.gui.session.playback import Pacing


class Subset(NamedTuple):
    """Some rows for the table to show alone."""

    title: str
    rows: tuple[int, ...]


class LandscapeAxes(NamedTuple):
    """Two parameters that were chosen by hand. The choice holds while the same weight is selected."""

    weight: Weight
    params: tuple[int, int]  # their indices, across and up


@dataclass(frozen=True)
class ViewState:
    selected: Node
    usual_sources: tuple[int, ...]  # for each layer, that of the weight to look at while only a neuron is selected
    source: int | None = None  # of the selected weight of that neuron. The one after its last input is the bias.
    followed: Weight | None = None  # what was selected before the step-through moved the selection
    hovered: Node | None = None
    place: tuple[int, int] | None = None  # the row and the column of the selected filter's map
    pointed_at: Cell | None = None  # in a network on pictures, the cell or the dense neuron under the mouse
    probe: tuple[float, ...] = ()  # a value for each column of the table
    axes: tuple[int, int] = (0, 1)  # the columns that the output is drawn over
    viewport: tuple[Span, Span] | None = None  # None shows all of the data
    cursor: StepCursor | None = None  # where the step-through is
    subset: Subset | None = None
    overlays: tuple[ActivationName, ...] = ()
    flagged: tuple[Node, ...] = ()  # by a diagnosis
    tabs: tuple[str, ...] = ()  # the panels that have been opened. Each card shows the last of them that it has.
    enlarged: str = ""  # the panel whose card fills the window
    decimals: int = 3
    threshold: bool = False  # show T = −b in place of the bias
    nudge: float = DEFAULT_NUDGE  # by which Slope and Chain move the weight
    one_sample: bool = False  # whether Slope measures the loss of one row, and not of all
    viewed_layer: int | None = None  # through which Hidden looks. None is the last hidden layer.
    paragraph: str = ""  # how the lines begin that a lesson has lit in the Code view
    shows_chain: bool = False  # whether Chain is on show, so that the diagram lights its edges
    shows_boundary: bool = True
    shows_saliency: bool = False  # on the pad
    log_loss: bool | None = None  # whether the loss is on a logarithmic scale. None leaves that to the data.
    counted_split: SplitName = "test"  # whose errors are shown
    layers_plot: int = 0  # which of its plots Layers shows, when it has room for only one
    landscape: LandscapeAxes | None = None

    @classmethod
    def first(cls, state: ExperimentState) -> Self:
        return cls(state.first_output, _first_sources(state.network)).of_new(state.data)

    @property
    def section(self) -> Section:
        return Section(self.axes, self.probe, self.viewport)

    @property
    def weight(self) -> Weight:
        """The selected weight or, if only a neuron is selected, its usual one."""
        if self.source is not None:
            return Weight(*self.selected, self.source)
        return self.followed or Weight(*self.selected, self.usual_sources[self.selected.layer])

    def cell(self, network: Network) -> Cell:
        """The one whose sum is written out: that under the mouse, or else the selected one."""
        if self.pointed_at:
            return nearest_cell(network, self.pointed_at.node, (self.pointed_at.row, self.pointed_at.column))
        return nearest_cell(network, self.selected, self.place)

    def of_new(self, data: Dataset) -> Self:
        """With the probe and the axes that suit data that it has not seen before."""
        section = first_section(data)
        return replace(self, probe=section.probe, axes=section.axes, viewport=None, subset=None)

    def saved(self, pacing: Pacing) -> SavedView:
        return SavedView(
            tabs=self.tabs,
            enlarged=self.enlarged,
            unit=pacing.unit,
            speed=pacing.speed,
            decimals=self.decimals,
            threshold=self.threshold,
            selected=(self.selected.layer, self.selected.neuron),
            source=self.source,
        )

    def restored(self, saved: SavedView) -> Self:
        return replace(
            self,
            tabs=saved.tabs,
            enlarged=saved.enlarged,
            decimals=saved.decimals,
            threshold=saved.threshold,
            selected=Node(*saved.selected),
            source=saved.source,
        )

    def revealing(self, name: str) -> Self:
        """With this panel's tab open. If another panel is enlarged, this one takes its place."""
        others = [tab for tab in self.tabs if tab != name]
        return replace(self, tabs=(*others, name), enlarged=name if self.enlarged else "")

    def at_cursor(self, cursor: StepCursor | None) -> Self:
        """The probe goes to the cursor's sample, and the selection to the layer at work."""
        if cursor is None:
            return replace(self, cursor=None, followed=None)
        probe = cursor.batch.before.data.values[cursor.batch.rows[cursor.sample]]
        selected = self.selected if cursor.updated else Node(cursor.stage.layer, self.selected.neuron)
        followed = self.followed if self.source is None else self.weight
        return replace(
            self, cursor=cursor, probe=tuple(probe.tolist()), selected=selected, source=None, followed=followed
        )

    def following(self, before: ExperimentState, now: ExperimentState) -> Self:
        """The same view, as far as it can be, after the experiment has changed."""
        view = self
        is_same_plane = now.data.is_on_plane and now.data.settings.name == before.data.settings.name
        is_same_set = is_drawn_set(now.data) and is_drawn_set(before.data)
        if now.data.table is not before.data.table and not (is_same_plane or is_same_set):
            view = view.of_new(now.data)
        if now.data is not before.data:
            view = replace(view, subset=None)
        if has_long_epochs(now) != has_long_epochs(before):
            view = replace(view, log_loss=None)
        if now.network.layout.blocks != before.network.layout.blocks:
            view = replace(view, landscape=None, usual_sources=_first_sources(now.network))
        if self.cursor:
            cursor = self.cursor.following(now)
            if cursor is not self.cursor:
                view = replace(view.at_cursor(cursor), selected=self.selected, source=self.source)
        return view.within(now)

    def within(self, state: ExperimentState) -> Self:
        """Pointing only at what exists in this state."""
        columns = len(state.data.table.columns)
        if len(self.probe) != columns or max(self.axes) >= max(2, columns):
            return self.of_new(state.data).within(state)
        if self.pointed_at and not state.has_node(self.pointed_at.node):
            return replace(self, pointed_at=None).within(state)
        selected = state.nearest_neuron(self.selected)
        source = self.source
        if source is not None and (selected != self.selected or source > state.network.weight_count(selected.layer)):
            source = None
        hovered = self.hovered if self.hovered and state.has_node(self.hovered) else None
        followed = self.followed if self.cursor and self.followed and self.followed.is_in(state) else None
        view = replace(self, selected=selected, source=source, hovered=hovered, followed=followed)
        view = view._remembering_source(state.network)
        return self if view == self else view

    def _remembering_source(self, network: Network) -> Self:
        """On pictures, the selected weight becomes the usual one of its layer. A bias does not."""
        layer = self.selected.layer
        if self.source is None or self.weight.is_bias(network) or not is_given_pictures(network, layer):
            return self
        sources = list(self.usual_sources)
        sources[layer] = self.source
        return replace(self, usual_sources=tuple(sources))


def _first_sources(network: Network) -> tuple[int, ...]:
    """Each layer's first weight or, on pictures, a middle one, since a corner sees little."""
    sources = []
    for layer in range(len(network.layers)):
        source = 0
        if is_given_pictures(network, layer):
            _channels, height, width = network.layout.weight_shape(layer)
            source = (height - 1) // 2 * width + (width - 1) // 2
        sources.append(source)
    return tuple(sources)


def swapped(pair: tuple[int, int], side: int, value: int) -> tuple[int, int]:
    """A pair of axes with one side set. If the other side had that value, the two change places."""
    chosen = list(pair)
    if pair[1 - side] == value:
        chosen[1 - side] = pair[side]
    chosen[side] = value
    return chosen[0], chosen[1]
