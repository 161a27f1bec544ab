"""Edits of the data and of the way that it is learned."""

from dataclasses import replace
from math import ceil

import numpy as np

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array, Shape
from neuralplay.core.batches import Position
from neuralplay.core.layers import Conv, is_picture
from neuralplay.core.losses import natural_loss
from neuralplay.core.settings import ActivationName
from neuralplay.core.training import TrainState
from neuralplay.data.dataset import Dataset
from neuralplay.data.splitting import merged_draws
from neuralplay.data.table import Table
from neuralplay.experiment.edits.layers import NEW, LayerPlan, plans_of, rebuilt, resized
from neuralplay.experiment.edits.weights import restarted
from neuralplay.experiment.history import History
from neuralplay.experiment.project import MAX_PINS, MAX_TRAIL_BYTES, MAX_TRAIL_POINTS, Pin, Project
from neuralplay.experiment.scoring import has_long_epochs, quick_scores
from neuralplay.experiment.state import ExperimentState


def set_learning(project: Project, **changes: object) -> Project:
    """Another optimiser begins with nothing remembered."""
    now = project.now
    learning = now.learning.but(**changes)
    if learning == now.learning:
        return project
    train_state = now.train_state
    if learning.optimizer != now.learning.optimizer:
        train_state = TrainState.fresh(now.network, learning.optimizer, now.position)
    return project.edited(replace(now, learning=learning, train_state=train_state))


def set_stop(project: Project, **changes: object) -> Project:
    stop = project.stop.but(**changes)
    return project if stop == project.stop else replace(project, stop=stop)


def set_data(project: Project, **changes: object) -> Project:
    """Change the noise, the features or the like. The run goes on."""
    data = project.now.data.but(**changes)
    return project if data.settings == project.now.data.settings else change_data(project, data)


def change_data(project: Project, data: Dataset) -> Project:
    """Go on with the run, on data that is much like the old."""
    now = project.now
    data = data.after_training_on(project.trained_on)
    has_other_classes = len(data.table.classes) != len(now.data.table.classes)
    suits_any_classes = ACTIVATIONS[now.network.output.activation].is_joint and bool(data.table.classes)
    state = _fitted(now, data, choose_output=has_other_classes and not suits_any_classes)
    train_state = replace(state.train_state, position=_position_in(data, now))
    state = replace(state, train_state=train_state)
    return project.edited(state)


def _position_in(data: Dataset, now: ExperimentState) -> Position:
    """Where a run goes on, in data that may have another number of training rows."""
    epoch, row = now.position
    if has_long_epochs(now):  # its curve has rows within the epoch, so the share that is done must not fall
        row = max(row, ceil(row * data.train_count / now.data.train_count))
    if row >= data.train_count:  # the epoch under way has no rows left
        return Position(epoch + 1)
    return Position(epoch, row)


def pin(project: Project) -> Project:
    """Keep the run in sight, as far as it has come. Past the limit, the oldest pin goes."""
    now = project.now
    if any(each.state is now for each in project.pins):
        return project
    past = project.history.ending_at(now)
    curve = past.curve
    if len(curve) == 0:  # weights that have not trained still have their scores
        curve = np.array([[now.epoch, *quick_scores(now)]])
    epochs, trail = _thinned_trail(past, now)
    pins = (*project.pins, Pin(now, curve, trail, tuple(epochs.tolist())))
    return replace(project, pins=pins[-MAX_PINS:])


def _thinned_trail(past: History, now: ExperimentState) -> tuple[Array, Array]:
    """Its epochs and its points. The larger the network, the fewer points there is room for. A path needs two."""
    params = now.network.params
    points = min(MAX_TRAIL_POINTS, MAX_TRAIL_BYTES // params.nbytes)
    if points < 2:
        return np.empty(0), np.empty((0, params.size))
    return past.trail(now, np.arange(params.size), points)


def unpin(project: Project) -> Project:
    return replace(project, pins=()) if project.pins else project


def set_look(project: Project, **changes: object) -> Project:
    look = project.look.but(**changes)
    return project if look == project.look else replace(project, look=look)


def choose_data(project: Project, name: str) -> Project:
    """Start a run on a built-in data set."""
    settings = project.now.data.settings
    if name == settings.name:
        return project
    return use_data(project, Dataset.built_in(settings.but(name=name)))


def type_rows(project: Project, table: Table) -> Project:
    """Learn typed rows exactly as they are."""
    settings = project.now.data.settings.but(name="typed", features=("x1", "x2"))
    return use_data(project, Dataset(settings, table))


def use_data(project: Project, data: Dataset) -> Project:
    """Start a run on other data, from the present weights."""
    old = project.now
    data = data.after_training_on(merged_draws(*project.trained_on, *data.trained_on))
    if data.settings.name != old.data.settings.name and project.work is None:
        project = replace(project, identity=object())  # so that Save does not write over the other data's file
    state = restarted(old, old.network.params)
    return project.begun_again(_fitted(state, data, choose_output=True))


def output_for(table: Table, present: ActivationName | None = None) -> ActivationName:
    """An output activation that can give the table's targets: the present one, if it can."""
    suited = _suited_outputs(table)
    if present is not None and present in suited:
        return present
    return suited[0]


def _suited_outputs(table: Table) -> list[ActivationName]:
    """The best comes first."""
    if len(table.classes) > 2:
        return ["softmax"]
    if table.classes:
        return ["sigmoid", "tanh", "step", "sign"]
    if table.levels:
        off_level = table.levels[0]
        return ["sigmoid", "step"] if off_level == 0 else ["tanh", "sign"]
    suited: list[ActivationName] = ["identity"]
    if not table.is_measured:
        low = table.targets.min()
        high = table.targets.max()
        for name, activation in ACTIVATIONS.items():
            if activation.saturates and activation.low <= low and high <= activation.high:
                suited.append(name)
    return suited


def _fitted(state: ExperimentState, data: Dataset, choose_output: bool) -> ExperimentState:
    """With the input and output layers fitted to the data. An input keeps its weights by its name.

    With `choose_output`, an output activation that does not suit the data is changed, and the loss with it.
    """
    network = state.network
    output = network.output.activation
    if choose_output:
        output = output_for(data.table, present=output)
    if output != network.output.activation:
        state = replace(state, learning=state.learning.but(loss=natural_loss(output)))
    layer = network.output.but(activation=output, neurons=data.outputs_for(output))
    plans = resized(plans_of(network), len(network.layers) - 1, layer)
    plans = _without_unfit_convolutions(plans, data.input_shape)
    plans[0] = plans[0]._replace(sources=_old_inputs(state.data, data))
    return rebuilt(state, plans, data)


def _old_inputs(old: Dataset, new: Dataset) -> list[int]:
    """For each input, or each channel of a picture, which one it was, or NEW."""
    if new.table.heading.picture:
        channels = new.table.heading.channels
        return list(range(channels)) if old.table.heading.channels == channels else [NEW] * channels
    old_places = {name: index for index, name in enumerate(old.input_names)}
    return [old_places.get(name, NEW) for name in new.input_names]


def _without_unfit_convolutions(plans: list[LayerPlan], given: Shape) -> list[LayerPlan]:
    """Convolutions stay for as long as they leave something of the picture."""
    fitting: list[LayerPlan] = []
    for plan in plans:
        if isinstance(plan.layer, Conv):
            leaves_something = is_picture(given) and min(plan.layer.output_shape(given)) > 0
            if not leaves_something:
                continue
        follows_removed_layer = len(fitting) > 0 and plan.old_index != fitting[-1].old_index + 1
        if follows_removed_layer:
            plan = plan._replace(sources=[NEW] * given[0])
        fitting.append(plan)
        given = plan.layer.output_shape(given)
    return fitting
