"""Edits of the network's shape. Each keeps every weight that still has a place."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from neuralplay.core.batches import Position
from neuralplay.core.layers import Dense, Layer, check_shape
from neuralplay.core.layout import layout_of
from neuralplay.core.losses import can_teach, natural_loss
from neuralplay.core.network import Network, starting_params
from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.text.translation import _

NEW = -1
NEW_LAYER_WIDTH = 4


class Plan(NamedTuple):
    """A layer to be, and where its parts were in the old network: an index, or NEW."""

    layer: Layer
    was: int
    neurons: Sequence[int]
    sources: Sequence[int]


def set_layer(project: Project, index: int, **changes: object) -> Project:
    """Change a layer's settings. The output layer's size follows the data, and the loss its activation."""
    now = project.now
    layer = layer_at(project, index).but(**changes)
    if layer == now.network.layers[index]:
        return project
    if index == len(now.network.layers) - 1:
        now, layer = with_loss_for(now, layer), layer.but(neurons=now.data.outputs_for(layer.activation))
    return project.edited(rebuilt(now, resized(plans(now.network), index, layer)))


def remove_neuron(project: Project, index: int, neuron: int) -> Project:
    """Remove one hidden neuron. A layer goes with its last."""
    now = project.now
    layer = layer_at(project, index)
    if index == len(now.network.layers) - 1:
        return project
    if layer.neurons == 1:
        return remove_layer(project, index)
    kept = [other for other in range(layer.neurons) if other != neuron % layer.neurons]
    return project.edited(rebuilt(now, resized(plans(now.network), index, layer.but(neurons=len(kept)), kept)))


def insert_layer(project: Project, index: int) -> Project:
    """Add a hidden layer before layer `index`, like the hidden layer next to it."""
    now = project.now
    layer_at(project, index)
    hidden, plan = now.network.layers[:-1], plans(now.network)
    layer = hidden[max(0, index - 1)] if hidden else Dense(NEW_LAYER_WIDTH)
    plan.insert(index, Plan(layer, NEW, [NEW] * layer.neurons, [NEW] * now.network.sizes[index]))
    plan[index + 1] = plan[index + 1]._replace(sources=_first(layer.neurons, now.network.sizes[index]))
    return project.edited(rebuilt(now, plan))


def remove_layer(project: Project, index: int) -> Project:
    now = project.now
    layer_at(project, index + 1)  # the output layer stays
    plan, sizes = plans(now.network), now.network.sizes
    del plan[index]
    plan[index] = plan[index]._replace(sources=_first(sizes[index], sizes[index + 1]))
    return project.edited(rebuilt(now, plan))


def layer_at(project: Project, index: int) -> Layer:
    """An edit may have waited behind one that took its layer away."""
    if index >= len(project.network.layers):
        raise InputError(_("That part of the network is gone."))
    return project.network.layers[index]


def with_loss_for(state: ExperimentState, output: Layer) -> ExperimentState:
    """With a loss from which a new output activation can learn."""
    if output.activation == state.network.output.activation or can_teach(state.learning.loss, output.activation):
        return state
    return replace(state, learning=state.learning.but(loss=natural_loss(output.activation)))


def plans(network: Network) -> list[Plan]:
    """The plan that changes nothing."""
    return [Plan(layer, i, range(layer.neurons), range(network.sizes[i])) for i, layer in enumerate(network.layers)]


def resized(plan: list[Plan], index: int, layer: Layer, kept: Sequence[int] | None = None) -> list[Plan]:
    kept = kept or _first(layer.neurons, len(plan[index].neurons))
    following = [after._replace(sources=kept) for after in plan[index + 1 : index + 2]]
    return [*plan[:index], plan[index]._replace(layer=layer, neurons=kept), *following, *plan[index + 2 :]]


def rebuilt(state: ExperimentState, plan: list[Plan]) -> ExperimentState:
    """Carry everything that has a value for each parameter over to a new shape."""
    old, layers = state.network, tuple(part.layer for part in plan)
    check_shape(inputs := len(plan[0].sources), layers)
    # For each new parameter, its old index. The padding is what an index of NEW finds.
    places = [np.pad(W, (0, 1), constant_values=NEW) for W in old.split(np.arange(old.params.size))]
    blocks = [places[part.was][np.ix_(part.neurons, [*part.sources, -2])] for part in plan]
    was = np.concatenate([block.ravel() for block in blocks])

    def carried(values: np.ndarray[Any, Any], otherwise: Any) -> np.ndarray[Any, Any]:
        return np.where(was == NEW, otherwise, values[..., was])

    sizes = [inputs, *(layer.neurons for layer in layers)]
    drawn = starting_params(
        layout_of(inputs, layers), state.learning.start, [state.learning.seed, *sizes, old.params.size]
    )
    params = carried(old.params, drawn)
    if state.position != Position() and len(layers) == len(old.layers):
        # Old neurons give a newcomer a weight of 0, so that the network still answers as it did.
        for W, part in zip(Network(inputs, layers, drawn).split(params), plan, strict=True):
            if any(source != NEW for source in part.sources):
                W[np.ix_(np.not_equal(part.neurons, NEW), np.equal([*part.sources, 0], NEW))] = 0
    network, optimizer_state = Network(inputs, layers, params), carried(state.train_state.optimizer_state, 0.0)
    return replace(
        state,
        train_state=replace(state.train_state, network=network, optimizer_state=optimizer_state),
        initial_params=carried(state.initial_params, drawn),
        frozen=carried(state.frozen, False),
        cut=carried(state.cut, np.nan),
    )


def _first(count: int, old_count: int) -> list[int]:
    return [index if index < old_count else NEW for index in range(count)]
