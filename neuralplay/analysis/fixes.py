"""The edits that advice offers, where one plain edit is not enough."""

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array
from neuralplay.experiment.edits.layers import insert_layer, set_layer
from neuralplay.experiment.edits.settings import output_for, set_learning
from neuralplay.experiment.edits.weights import new_weights, reset, set_neurons
from neuralplay.experiment.project import Project

# A network that is strong enough for most small problems.
STRONG_DEPTH = 3  # hidden layers
STRONG_WIDTH = 8
STRONG_RATE = 0.01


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
    """A tenth, to three digits."""
    return float(f"{rate / 10:.3g}")


def reset_with_rate(project: Project, rate: float) -> Project:
    """From the weights that training began with."""
    return set_learning(reset(project), rate=rate)


def redraw_with_rate(project: Project, rate: float) -> Project:
    """From the random weights of the seed."""
    return set_learning(_redraw(project), rate=rate)


def add_hidden_layer(project: Project) -> Project:
    project = insert_layer(project, 0)
    return _redraw(smooth_steps(project))


def use_hidden_activation(project: Project, name: str) -> Project:
    for index in range(len(project.network.layers) - 1):
        project = set_layer(project, index, activation=name)
    return _redraw(project)


def strengthen(project: Project) -> Project:
    """A deeper and wider network, trained with Adam and with no penalty."""
    hidden_layers = len(project.network.layers) - 1
    if hidden_layers < STRONG_DEPTH:
        project = insert_layer(project, hidden_layers)
    for index, layer in enumerate(project.network.layers[:-1]):
        project = set_layer(project, index, neurons=max(layer.neurons, STRONG_WIDTH))
    project = smooth_steps(project)
    project = set_learning(project, optimizer="adam", rate=STRONG_RATE, penalty="none")
    return _redraw(project)


def wake_neurons(project: Project, layer: int, lift: Array) -> Project:
    """Make a layer's ReLUs leaky, and add `lift`, (neurons,), to their biases.

    A leak alone would leave the dead ones on a straight part of their curve.
    """
    matrices = project.network.split(project.network.params.copy())
    matrices[layer][:, -1] += lift
    project = set_neurons(project, [W.tolist() for W in matrices])
    return set_layer(project, layer, activation="leaky_relu")


def shrink_weights(project: Project, layer: int, divisor: float) -> Project:
    matrices = project.network.split(project.network.params.copy())
    matrices[layer] /= divisor
    return set_neurons(project, [W.tolist() for W in matrices])


def _redraw(project: Project) -> Project:
    """Back to epoch 0, with random weights from the same seed."""
    return new_weights(project, seed=project.now.learning.seed)
