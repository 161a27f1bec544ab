"""Edits of the parameters. `index` is a place in the network's flat vector."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.batches import Position
from neuralplay.core.network import starting_params
from neuralplay.core.settings import MAX_VALUE
from neuralplay.core.training import TrainState
from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.text.translation import _


def set_weight(project: Project, index: int, value: float) -> Project:
    """Setting a weight that was cut connects it again."""
    _check_size(value)
    _check_place(project, index)
    now = project.now
    if now.network.params[index] == value and np.isnan(now.cut[index]):
        return project
    return project.edited(_with_weight(now, index, value, np.nan))


def set_neurons(project: Project, neurons: Sequence[Sequence[Sequence[float]]]) -> Project:
    """Every parameter at once. Each layer has a row for each neuron: its weights, then its bias."""
    now, sizes = project.now, project.network.sizes
    if [[*map(len, layer)] for layer in neurons] != [[inputs + 1] * count for inputs, count in pairwise(sizes)]:
        raise InputError(
            _("The weights do not fit a network of the sizes {sizes}.").format(sizes="-".join(map(str, sizes)))
        )
    params = np.concatenate([np.array(layer, dtype=float).ravel() for layer in neurons])
    _check_size(float(np.abs(params).max()))
    train_state = replace(now.train_state, network=now.network.with_params(params))
    return project.edited(replace(now, train_state=train_state, cut=np.where(params == 0, now.cut, np.nan)))


def set_cut(project: Project, index: int, cut: bool) -> Project:
    _check_place(project, index)
    now = project.now
    if cut == now.is_cut[index]:
        return project
    value, kept = (0.0, now.network.params[index]) if cut else (now.cut[index], np.nan)
    return project.edited(_with_weight(now, index, value, kept))


def set_frozen(project: Project, index: int | slice, frozen: bool) -> Project:
    _check_place(project, index if isinstance(index, int) else 0)
    mask = project.now.frozen.copy()
    mask[index] = frozen
    return project if np.array_equal(mask, project.now.frozen) else project.edited(replace(project.now, frozen=mask))


def reset(project: Project) -> Project:
    """Back to epoch 0, and the weights that training began from."""
    now = project.now
    if now.position == Position():
        return project
    data = now.data.after_training_on(project.history.checkpoints[0].data.trained_on)
    return project.begun_again(restarted(replace(now, data=data), now.initial_params))


def new_weights(project: Project, **changes: object) -> Project:
    """Back to epoch 0 with random weights: from the next seed, or with a changed `seed` or `start`."""
    now = project.now
    learning = now.learning.but(**changes or {"seed": (now.learning.seed + 1) % 2**32})
    return _begun_with(project, _redrawn(replace(now, learning=learning)))


def set_seed(project: Project, seed: int) -> Project:
    return _begun_with(project, reseeded(project.now, seed))


def reseeded(state: ExperimentState, seed: int) -> ExperimentState:
    """At epoch 0, with the data and the weights that another seed gives."""
    learning, data = state.learning.but(seed=seed), state.data
    if data.is_split and data.settings.seed != seed:
        data = data.but(seed=seed)
    return _redrawn(replace(state, learning=learning, data=data))


def _redrawn(state: ExperimentState) -> ExperimentState:
    drawn = starting_params(state.network.layout, state.learning.start, state.learning.seed)
    state = replace(state, data=state.data.after_training_on(()))
    return restarted(state, np.where(state.frozen, state.network.params, drawn))


def _begun_with(project: Project, redrawn: ExperimentState) -> Project:
    """A frozen weight is not drawn again, so it still holds what it has learned."""
    now = project.now
    has_learned = (now.network.params != now.initial_params) | bool(now.data.trained_on)
    if (has_learned & now.frozen).any():
        redrawn = replace(redrawn, data=redrawn.data.after_training_on(project.trained_on))
    return project.begun_again(redrawn)


def restarted(state: ExperimentState, params: Array) -> ExperimentState:
    network = state.network.with_params(np.where(state.is_cut, 0.0, params))
    return replace(state, train_state=TrainState.fresh(network, state.learning.optimizer, Position()))


def _with_weight(state: ExperimentState, index: int, value: float, kept: float) -> ExperimentState:
    params, cut = state.network.params.copy(), state.cut.copy()
    params[index], cut[index] = value, kept
    return replace(state, train_state=replace(state.train_state, network=state.network.with_params(params)), cut=cut)


def _check_size(value: float) -> None:
    if not abs(value) <= MAX_VALUE:
        raise InputError(_("A weight must lie within ±{limit:g}.").format(limit=MAX_VALUE))


def _check_place(project: Project, index: int) -> None:
    """An edit may have waited behind one that made the network smaller."""
    if index >= project.network.params.size:
        raise InputError(_("That part of the network is gone."))
