"""Edits of the parameters. `index` is a place in the network's flat vector."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neuralplay.core.arrays import Array, Indices
from neuralplay.core.batches import Position
from neuralplay.core.blocks import Block
from neuralplay.core.layout import Layout
from neuralplay.core.network import starting_params
from neuralplay.core.settings import MAX_VALUE
from neuralplay.core.training import TrainState
from neuralplay.errors import InputError
from neuralplay.experiment.edits import part_is_gone
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import NOT_CUT, ExperimentState
from neuralplay.text.translation import _

SEED_COUNT = 2**32


def set_weight(project: Project, index: int, value: float) -> Project:
    """Setting a weight that was cut connects it again."""
    return set_weights(project, np.array([index]), value)


def add_to_weight(project: Project, index: int, amount: float) -> Project:
    """It is rounded, so that three times 0.1 is 0.3."""
    _check_place(project, index)
    return set_weight(project, index, round(float(project.network.params[index]) + amount, 9))


def set_weights(project: Project, indices: Indices, values: Array | float) -> Project:
    """Several at once, such as all of a filter's. One number is given to them all."""
    _check_size(float(np.abs(values).max(initial=0)))
    _check_place(project, int(indices.max(initial=0)))
    now = project.now
    params = now.network.params
    is_unchanged = (params[indices] == np.asarray(values, dtype=params.dtype)).all()
    is_connected = np.isnan(now.cut[indices]).all()
    if is_unchanged and is_connected:
        return project
    return project.edited(_with_weight(now, indices, values, NOT_CUT))


def set_neurons(project: Project, neurons: Sequence[Sequence[Sequence[float]]]) -> Project:
    """Every parameter at once. Each layer has a row for each neuron: its weights, then its bias.

    With batch normalisation, a row may go on with the neuron's scale, shift, running mean and running variance.
    """
    now = project.now
    blocks = now.network.layout.blocks
    if len(neurons) != len(blocks) or not all(map(_fit, neurons, blocks)):
        sizes = "-".join(now.network.outline)
        raise InputError(_("The weights do not fit a network of the sizes {sizes}.").format(sizes=sizes))
    params = now.network.params.copy()
    for block, rows in zip(blocks, neurons, strict=True):
        matrix, norm = np.split(np.array(rows), [block.weights + 1], axis=1)
        block.matrix(params)[...] = matrix
        params[block.norm_start : block.norm_start + norm.size] = norm.T.ravel()
    check_variances(now.network.layout, params)
    _check_size(float(np.abs(params).max()))
    cut = np.where(params == 0, now.cut, NOT_CUT)  # a weight that is still 0 stays cut
    return project.edited(replace(now.with_params(params), cut=cut))


def _fit(rows: Sequence[Sequence[float]], block: Block) -> bool:
    lengths = {len(row) for row in rows}
    whole_length = (block.end - block.start) // block.neurons
    return len(rows) == block.neurons and lengths in ({block.weights + 1}, {whole_length})


def neuron_rows(layout: Layout, params: Array) -> list[list[list[float]]]:
    """The parameters as `set_neurons` takes them."""
    return [neuron_params(block, params).tolist() for block in layout.blocks]


def neuron_params(block: Block, params: Array) -> Array:
    """A row for each neuron of a layer: its weights, its bias, and any numbers of its normalisation."""
    norm = block.norm(params) if block.is_normalised else ()
    return np.column_stack([block.matrix(params), *norm])


def check_variances(layout: Layout, params: Array) -> None:
    if any((block.norm(params).variance < 0).any() for block in layout.blocks if block.is_normalised):
        raise InputError(_("A variance cannot be negative."))


def set_cut(project: Project, index: int, cut: bool) -> Project:
    """Cut a weight, which holds it at 0, or give it back the value that it had."""
    _check_place(project, index)
    now = project.now
    if cut == now.is_cut[index]:
        return project
    if cut:
        state = _with_weight(now, index, value=0.0, cut_value=now.network.params[index])
    else:
        state = _with_weight(now, index, value=now.cut[index], cut_value=NOT_CUT)
    return project.edited(state)


def set_frozen(project: Project, index: int | slice | Indices, frozen: bool) -> Project:
    if isinstance(index, int):
        _check_place(project, index)
    mask = project.now.frozen.copy()
    mask[index] = frozen
    if np.array_equal(mask, project.now.frozen):
        return project
    return project.edited(replace(project.now, frozen=mask))


def set_layers_frozen(project: Project, layers: range, frozen: bool, biases_only: bool) -> Project:
    return set_frozen(project, layer_params(project, layers, biases_only), frozen)


def set_biases(project: Project, layers: range, value: float) -> Project:
    """Give every neuron of some layers the same bias."""
    return set_weights(project, layer_params(project, layers, biases_only=True), value)


def layer_params(project: Project, layers: range, biases_only: bool) -> Indices:
    """The places in the flat vector of all that some layers learn, or of their biases only."""
    layout = project.network.layout
    if layers.stop > len(layout.layers):
        raise part_is_gone()
    chosen = np.zeros(layout.size, dtype=bool)
    for layer in layers:
        block = layout.blocks[layer]
        if biases_only:
            block.matrix(chosen)[:, -1] = True
        else:
            chosen[block.start : block.end] = True
    return np.flatnonzero(chosen & layout.is_learned)


def reset(project: Project) -> Project:
    """Back to epoch 0, and the weights that training began from."""
    now = project.now
    if now.position == Position():
        return project
    data = now.data.after_training_on(project.history.checkpoints[0].data.trained_on)
    state = restarted(replace(now, data=data), now.initial_params)
    return project.begun_again(state)


def new_weights(project: Project, **changes: object) -> Project:
    """Back to epoch 0 with random weights: from the next seed, or with a changed `seed` or `start`."""
    now = project.now
    if not changes:
        changes = {"seed": (now.learning.seed + 1) % SEED_COUNT}
    state = replace(now, learning=now.learning.but(**changes))
    return _begun_with(project, _redrawn(state))


def redraw(project: Project) -> Project:
    """Back to epoch 0, with random weights from the same seed."""
    return _begun_with(project, _redrawn(project.now))


def set_seed(project: Project, seed: int) -> Project:
    return _begun_with(project, reseeded(project.now, seed))


def reseeded(state: ExperimentState, seed: int, same_data: bool = False) -> ExperimentState:
    """At epoch 0, with the weights that another seed gives, and its data too unless that is to stay the same."""
    learning = state.learning.but(seed=seed)
    data = state.data
    if not same_data and data.is_split and data.settings.seed != seed:
        data = data.but(seed=seed)
    return _redrawn(replace(state, learning=learning, data=data))


def _redrawn(state: ExperimentState) -> ExperimentState:
    """At epoch 0, with random weights but for those that are frozen."""
    drawn = starting_params(state.network.layout, state.learning, state.learning.seed)
    state = replace(state, data=state.data.after_training_on(()))
    return restarted(state, np.where(state.frozen, state.network.params, drawn))


def _begun_with(project: Project, redrawn: ExperimentState) -> Project:
    """A frozen weight is not drawn again, so it still holds what it has learned."""
    now = project.now
    has_moved = now.network.params != now.initial_params
    frozen_has_moved = (now.frozen & has_moved).any()
    frozen_began_trained = now.frozen.any() and len(now.data.trained_on) > 0
    if frozen_has_moved or frozen_began_trained:
        redrawn = replace(redrawn, data=redrawn.data.after_training_on(project.trained_on))
    return project.begun_again(redrawn)


def restarted(state: ExperimentState, params: Array) -> ExperimentState:
    """At epoch 0, with these parameters but for those that are cut."""
    network = state.network.with_params(np.where(state.is_cut, 0.0, params))
    return replace(state, train_state=TrainState.fresh(network, state.learning.optimizer, Position()))


def _with_weight(
    state: ExperimentState, index: int | Indices, value: float | Array, cut_value: float
) -> ExperimentState:
    """`cut_value` is what restoring the weight will give back, or NOT_CUT."""
    params = state.network.params.copy()
    params[index] = value
    cut = state.cut.copy()
    cut[index] = cut_value
    return replace(state.with_params(params), cut=cut)


def _check_size(value: float) -> None:
    if not abs(value) <= MAX_VALUE:  # which NaN fails too
        raise InputError(_("A weight must lie within ±{limit:g}.").format(limit=MAX_VALUE))


def _check_place(project: Project, index: int) -> None:
    if index >= project.network.params.size:
        raise part_is_gone()
