"""A move is something that a learner could do. It sets a step's scene, or shows a goal's solution."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, structs

from neuralplay.core.arrays import Array
from neuralplay.core.batches import Position
from neuralplay.core.settings import ActivationName
from neuralplay.data.dataset import Dataset
from neuralplay.data.shifts import shifted
from neuralplay.errors import InputError
from neuralplay.experiment import stepper, trainer
from neuralplay.experiment.coursework import Number
from neuralplay.experiment.edits.filters import PATTERNS, filter_params, set_filter
from neuralplay.experiment.edits.options import with_options
from neuralplay.experiment.edits.settings import pin
from neuralplay.experiment.edits.weights import reset, set_neurons, set_weights
from neuralplay.experiment.progress import report_progress
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.experiment.stepper import Stepped, Unit
from neuralplay.experiment.timing import seconds_for
from neuralplay.text.names import listed
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _
from neuralplay.validation import Settings

SHORT_RUN = 30  # epochs
SECONDS_BETWEEN_REPORTS = 0.5  # of how far a long run has come
MAX_MOVE_EPOCHS = 100_000
MAX_MOVE_SECONDS = 120  # of training
LEAST_ZOOM = 1e-9  # the narrowest range that can be drawn
MAX_MOVE_STEPS = 200  # of one unit
DEFAULT_NUDGE = 0.01  # the window's, where no move sets another
SMALLEST_NUDGE = 1e-9  # below this, rounding would be all that is measured
LARGEST_NUDGE = 100

Counted = Annotated[int, Meta(ge=1)]  # from 1
Place = tuple[Counted, Counted]  # a layer and a neuron
Stroke = Annotated[tuple[tuple[Number, Number], ...], Meta(min_length=1)]  # points, each across and down
Pixels = Annotated[int, Meta(ge=-32, le=32)]


class Move(Settings, frozen=True):
    # What happens to the project, in this order.
    pin: bool = False
    reset: bool = False
    set: dict[str, str | float | int] = {}  # noqa: RUF012
    weights: tuple[tuple[tuple[Number, ...], ...], ...] | None = None
    filters: tuple[str | tuple[Number, ...], ...] = ()  # of the first layer: a pattern, or weights and then a bias
    train: Annotated[int, Meta(ge=0, le=MAX_MOVE_EPOCHS)] = 0
    step: dict[Literal["batch", "sample", "stage"], Annotated[int, Meta(ge=1, le=MAX_MOVE_STEPS)]] = {}  # noqa: RUF012
    # What happens to the window.
    probe: tuple[Number, ...] | None = None
    test_picture: Counted | None = None  # to probe, by its number
    draw: tuple[Stroke, ...] = ()  # on the pad, at any size
    shift: tuple[Pixels, Pixels] = (0, 0)  # of that picture or drawing: to the right, and down
    code: str | None = None  # how the paragraph begins that the Code view is to light
    select: Place | None = None
    source: Counted | None = None  # of that neuron's weight to select. After the last is the bias.
    nudge: Number | None = None
    one_sample: bool | None = None  # for Slope to measure
    viewed_layer: Annotated[int, Meta(ge=0)] | None = None  # for Hidden to look through. The pictures themselves are 0.
    threshold: bool | None = None
    overlays: tuple[ActivationName, ...] | None = None
    decimals: Annotated[int, Meta(ge=1, le=8)] | None = None
    tab: str | tuple[str, ...] = ()  # to open
    axes: tuple[Counted, Counted] | None = None  # the columns that the output is drawn over
    zoom: tuple[tuple[Number, Number], tuple[Number, Number]] | None = None  # the output's range, across and up
    cell: tuple[Counted, Counted] | None = None  # the row and the column of the selected filter's map
    unit: Unit | None = None
    speed: Literal[0, 1, 3, 10, 30, 100, 300, 1000] | None = None  # 0 is flat out

    def __post_init__(self) -> None:
        if self.nudge is not None:
            check_nudge(self.nudge)

    @property
    def tabs(self) -> tuple[str, ...]:
        return (self.tab,) if self.tab and isinstance(self.tab, str) else tuple(self.tab)

    @property
    def trains(self) -> bool:
        """Whether it trains for some epochs, or for some batches."""
        return self.train > 0 or "batch" in self.step

    def does_as(self, other: "Move") -> bool:
        """Whether both do the same to a project, whatever they do to the window."""
        parts = ("pin", "reset", "set", "weights", "filters", "train", "step")
        return all(getattr(self, part) == getattr(other, part) for part in parts)

    def apply(self, start: Stepped) -> Stepped:
        project = start.project
        if self.pin:
            project = pin(project)
        if self.reset:
            project = reset(project)
        project = with_options(project, self.set)
        if self.weights is not None:
            project = set_neurons(project, self.weights)
        for neuron, given in enumerate(self.filters):
            project = _with_filter(project, Node(0, neuron), given)
        if self.train:
            if seconds_for(project.now, self.train) > MAX_MOVE_SECONDS:
                raise InputError(_("It would take too long to train for so many epochs."))
            project = _trained(project, self.train)
        cursor = start.cursor.following(project.now) if start.cursor else None
        here = Stepped(project, cursor)
        for unit, count in self.step.items():
            for _step in range(count):
                here = stepper.forward(here.project, here.cursor, unit)
        return here

    def sketch(self, project: Project) -> Project:
        """The move without its training, which is enough to check it and to know the network's shape."""
        project = structs.replace(self, pin=False, train=0, step={}).apply(Stepped(project)).project
        columns = project.now.data.table.columns
        if self.probe is not None and len(self.probe) != len(columns):
            raise InputError(_("A row needs a value for each of: {columns}.").format(columns=listed(columns, 20)))
        if (self.test_picture or self.draw) and not self.can_show_picture(project.now.data):
            raise InputError(_("The data has no such picture."))
        if self.zoom and any(high - low < LEAST_ZOOM * max(1, abs(low)) for low, high in self.zoom):
            raise InputError(_("Each range of “zoom” must go from a lower number to a higher one."))
        node_at(project.now, self.select or (1, 1))
        return project

    def probe_in(self, data: Dataset, drawing: Array | None = None) -> tuple[float, ...] | None:
        """Its own numbers, one of the test pictures, or the `drawing` that its strokes make. A picture may be shifted."""
        picture = drawing
        if self.test_picture and self.can_show_picture(data):
            picture = data.values[data.split.test[self.test_picture - 1]]
        if picture is None:
            return self.probe
        moved = shifted(picture.reshape(data.input_shape), *self.shift)
        return tuple(moved.ravel().tolist())

    def can_show_picture(self, data: Dataset) -> bool:
        """Whether it names a test picture or a drawing, and that suits this data."""
        if not data.table.heading.picture:
            return False
        if self.test_picture:
            return self.test_picture <= len(data.split.test)
        return bool(self.draw)


def _with_filter(project: Project, node: Node, given: str | tuple[float, ...]) -> Project:
    indices = filter_params(project.network, node)
    if isinstance(given, str) and given in PATTERNS:
        return set_filter(project, node, given)
    if isinstance(given, str) or len(given) != len(indices):
        message = _("A filter needs {count} numbers, with its bias last, or one of these patterns: {names}.")
        raise InputError(message.format(count=len(indices), names=", ".join(PATTERNS)))
    return set_weights(project, indices, np.array(given))


def _trained(project: Project, epochs: int) -> Project:
    """Each call to the trainer leaves a checkpoint, so a short run's path on the landscape misses no epoch."""
    first = project.now.position.epoch
    stride = 1 if epochs <= SHORT_RUN else epochs
    for done in range(stride, epochs + 1, stride):
        goal = Position(first + done)
        while project.now.position < goal:
            project, ended = trainer.train(project, goal, SECONDS_BETWEEN_REPORTS)
            if ended:
                return project
            if project.now.position < goal:
                report_progress((project.now.epoch - first) / epochs)
    return project


def node_at(state: ExperimentState, place: Place) -> Node:
    sizes = state.network.sizes
    layer, neuron = place
    if layer >= len(sizes) or neuron > sizes[layer]:
        raise InputError(_("The network has no neuron {neuron} in layer {layer}.").format(neuron=neuron, layer=layer))
    return Node(layer - 1, neuron - 1)


def check_nudge(nudge: float) -> None:
    if not SMALLEST_NUDGE <= abs(nudge) <= LARGEST_NUDGE:
        message = _("A nudge's size must be from {low} to {high}.")
        raise InputError(message.format(low=format_brief(SMALLEST_NUDGE), high=LARGEST_NUDGE))
