"""The edits that advice offers, where one plain edit is not enough."""

import numpy as np

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array
from neuralplay.core.initializers import INITIALIZERS
from neuralplay.core.layers import Dense
from neuralplay.experiment.edits.layers import insert_layer, set_hidden_layers, set_layer
from neuralplay.experiment.edits.settings import output_for, set_data, set_learning, set_stop
from neuralplay.experiment.edits.weights import new_weights, redraw, reset, set_weights
from neuralplay.experiment.project import Project
from neuralplay.text.numbers import significant

# A network that is strong enough for most small problems.
STRONG_DEPTH = 3  # hidden layers
STRONG_WIDTH = 8
STRONG_RATE = 0.01
# Large pictures have many more inputs, and need more neurons and smaller steps.
PICTURE_WIDTH = 32
PICTURE_RATE = 0.003

HALVING_PERIOD = 10  # epochs
VALIDATION_SHARE = 20  # per cent
L2_STRENGTH = 0.01
PICTURE_L2_STRENGTH = 0.0003
USUAL_BATCH = 32


def smooth_steps(project: Project) -> Project:
    """Each step becomes a sigmoid and each sign a tanh, which have the same ranges."""
    for index, layer in enumerate(project.network.layers):
        if smoothed := ACTIVATIONS[layer.activation].smoothed:
            project = set_layer(project, index, activation=smoothed)
    return project


def use_squared_error(project: Project) -> Project:
    """With an output that can give the targets."""
    output = output_for(project.now.data.table)
    project = set_layer(project, len(project.network.layers) - 1, activation=output)
    return set_learning(project, loss="squared")


def smaller_rate(rate: float) -> float:
    return significant(rate / 10, 3)


def reset_with_rate(project: Project, rate: float) -> Project:
    """From the weights that training began with."""
    return set_learning(reset(project), rate=rate)


def redraw_with_rate(project: Project, rate: float) -> Project:
    """From the random weights of the seed."""
    return set_learning(redraw(project), rate=rate)


def halve_rate(project: Project) -> Project:
    return set_learning(redraw(project), schedule="halve", period=HALVING_PERIOD)


def scale_inputs(project: Project) -> Project:
    return redraw(set_data(project, scaled=True))


def normalise(project: Project) -> Project:
    return redraw(set_hidden_layers(project, batch_norm=True))


def use_usual_batch(project: Project) -> Project:
    return set_learning(redraw(project), batch=USUAL_BATCH)


def add_validation(project: Project) -> Project:
    """Rows that have trained the weights cannot validate them, so trained weights are drawn again."""
    if project.trained_on:
        project = redraw(project)
    return set_data(project, validation=VALIDATION_SHARE)


def stop_early(project: Project) -> Project:
    """From new weights, which the validation rows have not trained."""
    share = max(VALIDATION_SHARE, project.now.data.settings.validation)
    project = redraw(set_data(project, validation=share))
    return set_stop(project, when="validation")


def stronger_penalty(project: Project) -> float:
    """A usual strength or, if the run has that already, three times its own."""
    learning = project.now.learning
    usual = PICTURE_L2_STRENGTH if project.now.data.table.heading.has_large_pictures else L2_STRENGTH
    if learning.penalty == "none":
        return usual
    return max(usual, significant(3 * learning.strength, 1))


def redraw_with_penalty(project: Project, strength: float) -> Project:
    return set_learning(redraw(project), penalty="l2", strength=strength)


def add_hidden_layer(project: Project) -> Project:
    project = insert_layer(project, 0)
    return redraw(smooth_steps(project))


def use_hidden_activation(project: Project, name: str) -> Project:
    return _redraw_to_size(set_hidden_layers(project, activation=name))


def strengthen(project: Project) -> Project:
    """A deeper and wider network, trained with Adam and with no penalty or dropout."""
    hidden_layers = len(project.network.layers) - 1
    if hidden_layers < STRONG_DEPTH:
        project = insert_layer(project, hidden_layers)
    has_large_pictures = project.now.data.table.heading.has_large_pictures
    for index, layer in enumerate(project.network.layers[:-1]):
        width = PICTURE_WIDTH if has_large_pictures and isinstance(layer, Dense) else STRONG_WIDTH
        project = set_layer(project, index, neurons=max(layer.neurons, width))
    project = smooth_steps(set_hidden_layers(project, dropout=0.0))
    rate = PICTURE_RATE if has_large_pictures else STRONG_RATE
    project = set_learning(project, optimizer="adam", rate=rate, penalty="none", schedule="constant")
    return _redraw_to_size(project)


def wake_neurons(project: Project, layer: int, lift: Array) -> Project:
    """Make a layer's ReLUs leaky, and add `lift`, (neurons,), to their z.

    A leak alone would leave the dead ones on a straight part of their curve.
    """
    params = project.network.params.copy()
    block = project.network.layout.blocks[layer]
    if block.is_normalised:  # which would take a change of the biases away again
        block.norm(params).shift[:] += lift
    else:
        block.matrix(params)[:, -1] += lift
    return set_layer(_with_params(project, params), layer, activation="leaky_relu")


def shrink_weights(project: Project, layer: int, divisor: float) -> Project:
    """Divide a layer's z."""
    params = project.network.params.copy()
    block = project.network.layout.blocks[layer]
    if block.is_normalised:  # which would undo a change of the weights
        block.norm(params).scale[:] /= divisor
        block.norm(params).shift[:] /= divisor
    else:
        block.matrix(params)[...] /= divisor
    return _with_params(project, params)


def _with_params(project: Project, params: Array) -> Project:
    changed = np.flatnonzero(params != project.network.params)
    return set_weights(project, changed, params[changed])


def _redraw_to_size(project: Project) -> Project:
    """As `redraw`, but a σ that was chosen by hand gives way to a start that suits each layer's size."""
    if INITIALIZERS[project.now.learning.start].uses_sigma:
        return new_weights(project, start="xavier")
    return redraw(project)
