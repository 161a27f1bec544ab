"""Edits of the data and of the way that it is learned."""

from dataclasses import replace

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.batches import Position
from neuralplay.core.losses import natural_loss
from neuralplay.core.settings import ActivationName
from neuralplay.core.training import TrainState
from neuralplay.data.dataset import Dataset, merged_draws
from neuralplay.data.table import Table
from neuralplay.experiment.edits.layers import NEW, plans, rebuilt, resized
from neuralplay.experiment.edits.weights import restarted
from neuralplay.experiment.project import MAX_PINS, Pin, Project
from neuralplay.experiment.state import ExperimentState


def set_learning(project: Project, **changes: object) -> Project:
    now = project.now
    learning, train_state = now.learning.but(**changes), now.train_state
    if learning == now.learning:
        return project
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
    state = _fitted(now, data, refit=len(data.table.classes) != len(now.data.table.classes))
    if now.position.row >= data.train_count:  # the epoch under way has no rows left
        state = replace(state, train_state=replace(state.train_state, position=Position(now.position.epoch + 1)))
    return project.edited(state)


def pin(project: Project) -> Project:
    """Past the limit, the oldest pin goes."""
    if any(each.state is project.now for each in project.pins):
        return project
    return replace(
        project, pins=(*project.pins, Pin(project.now, project.history.ending_at(project.now).curve))[-MAX_PINS:]
    )


def unpin(project: Project) -> Project:
    return replace(project, pins=()) if project.pins else project


def set_look(project: Project, **changes: object) -> Project:
    look = project.look.but(**changes)
    return project if look == project.look else replace(project, look=look)


def choose_data(project: Project, name: str) -> Project:
    settings = project.now.data.settings
    return project if name == settings.name else use_data(project, Dataset.built_in(settings.but(name=name)))


def type_rows(project: Project, table: Table) -> Project:
    """Learn typed rows exactly as they are."""
    return use_data(project, Dataset(project.now.data.settings.but(name="typed", features=("x1", "x2")), table))


def use_data(project: Project, data: Dataset) -> Project:
    """Start a run on other data, from the present weights."""
    old = project.now
    data = data.after_training_on(merged_draws(*project.trained_on, *data.trained_on))
    if data.settings.name != old.data.settings.name and project.work is None:
        project = replace(project, identity=object())  # so that Save does not write over the other data's file
    return project.begun_again(_fitted(restarted(old, old.network.params), data, refit=True))


def output_for(table: Table, present: ActivationName | None = None) -> ActivationName:
    """An output activation that can give the table's targets: the present one, if it can."""
    suited: list[ActivationName]
    if len(table.classes) > 2:
        suited = ["softmax"]
    elif table.classes:
        suited = ["sigmoid", "tanh", "step", "sign"]
    elif table.levels:
        suited = ["sigmoid", "step"] if table.levels[0] == 0 else ["tanh", "sign"]
    elif table.is_measured:
        suited = ["identity"]
    else:
        low, high = table.targets.min(), table.targets.max()
        squashing: list[ActivationName] = ["sigmoid", "tanh"]
        suited = ["identity", *(f for f in squashing if ACTIVATIONS[f].low <= low and high <= ACTIVATIONS[f].high)]
    return present if present is not None and present in suited else suited[0]


def _fitted(state: ExperimentState, data: Dataset, refit: bool) -> ExperimentState:
    """With the input and output layers fitted to the data. An input keeps its weights by its name."""
    network, places = state.network, {name: index for index, name in enumerate(state.data.input_names)}
    output = output_for(data.table, network.output.activation) if refit else network.output.activation
    if output != network.output.activation:
        state = replace(state, learning=state.learning.but(loss=natural_loss(output)))
    layer = network.output.but(activation=output, neurons=data.outputs_for(output))
    plan = resized(plans(network), len(network.layers) - 1, layer)
    plan[0] = plan[0]._replace(sources=[places.get(name, NEW) for name in data.input_names])
    return replace(rebuilt(state, plan), data=data)
