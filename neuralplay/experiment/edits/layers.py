"""Edits of the network's shape. Each keeps every weight that still has a place."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from math import prod
from typing import Any, NamedTuple

import numpy as np

from neuralplay.core.arrays import Array, Indices
from neuralplay.core.batches import Position
from neuralplay.core.layers import Conv, Dense, Layer, check_shape, is_picture
from neuralplay.core.layout import Layout, layout_of
from neuralplay.core.losses import can_teach, natural_loss
from neuralplay.core.network import Network, folded_params, starting_params
from neuralplay.core.settings import MAX_VALUE, ActivationName
from neuralplay.data.dataset import Dataset
from neuralplay.errors import InputError
from neuralplay.experiment.edits import part_is_gone
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import NOT_CUT, ExperimentState

NEW = -1  # in place of an index, for something that the old network did not have
NEW_LAYER_WIDTH = 4
WIDTH_AFTER_CONVOLUTIONS = 32


class LayerPlan(NamedTuple):
    """A layer of the new network, and where its parts were in the old one: an index, or NEW."""

    layer: Layer
    old_index: int  # of the layer
    neurons: Sequence[int]
    sources: Sequence[int]  # its inputs or, if it is given pictures, their channels


def set_layer(project: Project, index: int, **changes: object) -> Project:
    """Change a layer's settings. The output layer's size follows the data, and the loss its activation."""
    now = project.now
    layer = existing_layer(project, index)
    layer = layer.with_neurons(changes.pop("neurons", layer.neurons)).but(**changes)
    if layer == now.network.layers[index]:
        return project
    if index == len(now.network.layers) - 1:
        now = with_loss_for(now, layer)
        layer = layer.with_neurons(now.data.outputs_for(layer.activation))
    if not layer.batch_norm:
        now = _with_norm_folded(now, index)
    plans = resized(plans_of(now.network), index, layer)
    return project.edited(rebuilt(now, plans))


def _with_norm_folded(state: ExperimentState, index: int) -> ExperimentState:
    """With what a layer's normalisation has learned put into its weights, so that it answers the same without it."""
    block = state.network.layout.blocks[index]
    if not block.is_normalised or state.position == Position():
        return state
    params = folded_params(state.network.params, [block]).clip(-MAX_VALUE, MAX_VALUE)
    params[state.is_cut] = 0
    return state.with_params(params)


def set_hidden_layers(project: Project, **changes: object) -> Project:
    """Change a setting of every hidden layer that has it."""
    for index, layer in enumerate(project.network.layers[:-1]):
        if set(changes) <= set(layer.__struct_fields__):
            project = set_layer(project, index, **changes)
    return project


def set_activations(project: Project, layers: range, activation: ActivationName) -> Project:
    """Give several layers the same activation."""
    for index in layers:
        project = set_layer(project, index, activation=activation)
    return project


def remove_neuron(project: Project, index: int, neuron: int) -> Project:
    """Remove one hidden neuron: −1 is the last. A layer goes with its only neuron."""
    now = project.now
    layer = existing_layer(project, index)
    if index == len(now.network.layers) - 1:
        return project
    if neuron >= layer.neurons:
        raise part_is_gone()
    if layer.neurons == 1:
        return remove_layer(project, index)
    others = list(range(layer.neurons))
    del others[neuron]
    plans = resized(plans_of(now.network), index, layer.with_neurons(len(others)), others)
    return project.edited(rebuilt(now, plans))


def insert_layer(project: Project, index: int) -> Project:
    """Add a hidden layer before layer `index`, like the hidden layer next to it. Before a convolution, it is one too."""
    network = project.network
    if isinstance(existing_layer(project, index), Conv):
        return insert_convolution(project, index)
    return _with_layer(project, index, _dense_like(network.layers[:-1], index - 1))


def insert_convolution(project: Project, index: int) -> Project:
    """One that pools if there is room for that, or else one that leaves the size of the maps as it is."""
    existing_layer(project, index)  # which checks that it is there
    with suppress(InputError):
        return _with_layer(project, index, Conv(pool=2))
    return _with_layer(project, index, Conv(padding="same"))


def _dense_like(hidden: Sequence[Layer], index: int) -> Dense:
    """The dense layer nearest to this one, or else a new one."""
    dense = [(abs(place - index), place, layer) for place, layer in enumerate(hidden) if isinstance(layer, Dense)]
    if dense:
        _distance, _place, nearest = min(dense)
        return nearest
    if hidden:
        return Dense(WIDTH_AFTER_CONVOLUTIONS, hidden[-1].activation)
    return Dense(NEW_LAYER_WIDTH)


def _with_layer(project: Project, index: int, layer: Layer) -> Project:
    plans = plans_of(project.network)
    inputs = len(plans[index].sources)
    plans[index] = plans[index]._replace(sources=_aligned_at_start(layer.neurons, old_count=inputs))
    plans.insert(index, LayerPlan(layer, NEW, neurons=[NEW] * layer.neurons, sources=[NEW] * inputs))
    return project.edited(rebuilt(project.now, plans))


def set_hidden(project: Project, convolutions: Sequence[Conv], widths: Sequence[int]) -> Project:
    """All the hidden layers at once. Each takes the activation and the weights of the one that had its place."""
    network = project.network
    *hidden, output = plans_of(network)
    old_convolutions = hidden[: len(network.convolutions)]
    old_dense = hidden[len(network.convolutions) :]

    layers: list[tuple[Layer, LayerPlan | None]] = []
    for convolution, old in zip_longest(convolutions, old_convolutions[: len(convolutions)]):
        if old:
            convolution = convolution.but(activation=old.layer.activation, leak=old.layer.leak, scale=old.layer.scale)
        layers.append((convolution, old))
    for width, old in zip_longest(widths, old_dense[: len(widths)]):
        like = old.layer if old else _dense_like([layer for layer, _old in layers], len(layers))
        layers.append((like.with_neurons(width), old))
    layers.append((output.layer, output))

    plans = []
    sources = network.input_shape[0]
    for layer, old in layers:
        old = old or LayerPlan(layer, NEW, neurons=(), sources=())
        neurons = _aligned_at_start(layer.neurons, old_count=len(old.neurons))
        plans.append(LayerPlan(layer, old.old_index, neurons, _aligned_at_start(sources, old_count=len(old.sources))))
        sources = layer.neurons
    if tuple(plan.layer for plan in plans) == network.layers:
        return project
    return project.edited(rebuilt(project.now, plans))


def remove_layer(project: Project, index: int) -> Project:
    """Remove a hidden layer. The layer after it takes over its inputs."""
    existing_layer(project, index + 1)  # which checks that it is not the output layer
    plans = plans_of(project.network)
    removed = plans.pop(index)
    sources = _aligned_at_start(len(removed.sources), old_count=len(removed.neurons))
    plans[index] = plans[index]._replace(sources=sources)
    return project.edited(rebuilt(project.now, plans))


def existing_layer(project: Project, index: int) -> Layer:
    """The layer, if it is still there."""
    if index >= len(project.network.layers):
        raise part_is_gone()
    return project.network.layers[index]


def with_loss_for(state: ExperimentState, output: Layer) -> ExperimentState:
    """With a loss from which a new output activation can learn."""
    if output.activation == state.network.output.activation or can_teach(state.learning.loss, output.activation):
        return state
    return replace(state, learning=state.learning.but(loss=natural_loss(output.activation)))


def plans_of(network: Network) -> list[LayerPlan]:
    """The plans that change nothing."""
    shapes = network.layout.shapes
    return [
        LayerPlan(layer, index, neurons=range(layer.neurons), sources=range(shapes[index][0]))
        for index, layer in enumerate(network.layers)
    ]


def resized(plans: list[LayerPlan], index: int, layer: Layer, neurons: Sequence[int] | None = None) -> list[LayerPlan]:
    """With another layer at `index`. `neurons` are the old indices of its neurons: by default, the first ones."""
    if neurons is None:
        neurons = _aligned_at_start(layer.neurons, old_count=len(plans[index].neurons))
    plans = list(plans)
    plans[index] = plans[index]._replace(layer=layer, neurons=neurons)
    if index + 1 < len(plans):
        plans[index + 1] = plans[index + 1]._replace(sources=neurons)
    return plans


def rebuilt(state: ExperimentState, plans: list[LayerPlan], data: Dataset | None = None) -> ExperimentState:
    """Carry everything that has a value for each parameter over to a new shape, which may be for other `data`."""
    old = state.network
    data = data or state.data
    layers = tuple(plan.layer for plan in plans)
    check_shape(data.input_shape, layers)
    layout = layout_of(data.input_shape, layers)
    sources = [_old_sources(old.layout, layout, index, plan) for index, plan in enumerate(plans)]
    old_indices = _old_indices(old.layout, layout, plans, sources)
    precision = old.dtype if data.table is state.data.table else data.precision

    def carried(old_values: np.ndarray[Any, Any], otherwise: Any) -> np.ndarray[Any, Any]:
        return np.where(old_indices == NEW, otherwise, old_values[..., old_indices])

    # The shapes are part of the seed, so that each change of shape draws other weights.
    sizes = [layout.inputs, *(layer.neurons for layer in layers)]
    drawn = starting_params(layout, state.learning, [state.learning.seed, *sizes, old.params.size])
    params = carried(old.params, drawn).astype(precision)
    if state.position != Position() and len(layers) == len(old.layers):
        _silence_new_sources(layout, params, plans, sources)

    network = Network(layout.input_shape, layers, params)
    optimizer_state = carried(state.train_state.optimizer_state, 0.0).astype(precision)
    return replace(
        state,
        data=data,
        train_state=replace(state.train_state, network=network, optimizer_state=optimizer_state),
        initial_params=carried(state.initial_params, drawn).astype(precision),
        frozen=carried(state.frozen, False),
        cut=carried(state.cut, NOT_CUT),
    )


def _old_sources(old: Layout, new: Layout, index: int, plan: LayerPlan) -> Indices:
    """For each weight of a neuron in the new layer `index`, which one it was in the old layer, or NEW.

    Weights that lie in a square, as a filter's do, keep their places around its middle.
    """
    shape = new.weight_shape(index)
    if plan.old_index == NEW or _view_of(old, plan.old_index) != _view_of(new, index):
        return np.full(prod(shape), NEW)
    old_shape = old.weight_shape(plan.old_index)
    sides = map(_aligned_at_middle, shape[1:], old_shape[1:])
    places = np.array(np.meshgrid(plan.sources, *sides, indexing="ij")).reshape(len(shape), -1)
    is_new = (places == NEW).any(axis=0)
    return np.where(is_new, NEW, np.ravel_multi_index(tuple(places), old_shape, mode="clip"))


def _view_of(layout: Layout, index: int) -> object:
    """What a layer looks at. A dense layer's weights for pictures mean nothing once those are at another scale."""
    if isinstance(layout.layers[index], Conv):
        return "patches"
    if not is_picture(layout.shapes[index]):
        return "numbers"
    return layout.input_shape, [layer.pool for layer in layout.layers[:index] if isinstance(layer, Conv)]


def _old_indices(old: Layout, new: Layout, plans: list[LayerPlan], old_sources: list[Indices]) -> Indices:
    """For each parameter of the new network, its index in the old one, or NEW."""
    old_places = np.arange(old.size)
    indices = np.full(new.size, NEW)
    for block, plan, weights in zip(new.blocks, plans, old_sources, strict=True):
        if plan.old_index == NEW:
            continue
        old_block = old.blocks[plan.old_index]
        neurons = np.array(plan.neurons)
        sources = np.append(weights, old_block.weights)  # and the bias
        matrix = block.matrix(indices)
        matrix[...] = old_block.matrix(old_places)[np.ix_(neurons, sources)]
        matrix[neurons == NEW, :] = NEW
        matrix[:, sources == NEW] = NEW
        if block.is_normalised and old_block.is_normalised:
            for values, old_values in zip(block.norm(indices), old_block.norm(old_places), strict=True):
                values[:] = np.where(neurons == NEW, NEW, old_values[neurons])
    return indices


def _silence_new_sources(layout: Layout, params: Array, plans: list[LayerPlan], old_sources: list[Indices]) -> None:
    """Old neurons give each new source a weight of 0, so that the network still answers as it did.

    A layer with none of its old sources left is not touched, since it would then be given nothing.
    """
    for matrix, plan, sources in zip(layout.matrices(params), plans, old_sources, strict=True):
        is_old_neuron = np.not_equal(plan.neurons, NEW)
        is_new_source = sources == NEW
        if not is_new_source.all():
            weights = matrix[:, :-1]
            weights[np.ix_(is_old_neuron, is_new_source)] = 0


def _aligned_at_middle(count: int, old_count: int) -> list[int]:
    """The old indices of `count` things in a line, with its middle where it was."""
    first = int((old_count - count) / 2)
    return [index if 0 <= index < old_count else NEW for index in range(first, first + count)]


def _aligned_at_start(count: int, old_count: int) -> list[int]:
    """The old indices of `count` things: as many of the old ones as there are, and then NEW."""
    return [index if index < old_count else NEW for index in range(count)]
