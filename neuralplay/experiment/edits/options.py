"""Settings by name, with their values as text: the command line's options, and what a comparison varies."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from neuralplay.core.batches import Position
from neuralplay.errors import InputError
from neuralplay.experiment.edits.layers import insert_layer, remove_layer, set_layer
from neuralplay.experiment.edits.settings import choose_data, set_data, set_learning
from neuralplay.experiment.edits.weights import new_weights, set_seed
from neuralplay.experiment.project import Project
from neuralplay.text.numbers import read_count, read_number
from neuralplay.text.translation import N_, _


def _hidden(project: Project, text: str) -> Project:
    """Sizes such as 8-8, or 0 for no hidden layer. Before training, the new shape gets new weights."""
    sizes = [] if text in ("", "0", "none") else [read_count(size) for size in re.split("[-–]", text)]
    old = project.now.network
    if sizes == old.sizes[1:-1]:
        return project
    while (count := len(project.now.network.layers) - 1) != len(sizes):
        project = insert_layer(project, count) if count < len(sizes) else remove_layer(project, count - 1)
    for index, size in enumerate(sizes):
        project = set_layer(project, index, neurons=size)
    return new_weights(project, seed=project.now.learning.seed) if project.now.position == Position() else project


def _activation(project: Project, text: str) -> Project:
    """That of the hidden layers or, if there are none, of the output."""
    for index in range(max(1, len(project.now.network.layers) - 1)):
        project = set_layer(project, index, activation=text)
    return project


def _penalty(project: Project, text: str) -> Project:
    """none, l1 or l2, perhaps with a strength, as in l2:0.01."""
    name, _colon, strength = text.partition(":")
    return set_learning(
        project, penalty=name, strength=read_number(strength) if strength else project.now.learning.strength
    )


def _seed(project: Project, text: str) -> Project:
    """A run that is under way with this seed goes on."""
    seed, now = read_count(text), project.now
    return project if any(now.position) and seed == now.learning.seed else set_seed(project, seed)


def _of_shape(name: str) -> Callable[[Project, str], Project]:
    def change(project: Project, text: str) -> Project:
        if not project.now.data.is_generated:
            raise InputError(_("Only the generated shapes have the setting “{name}”.").format(name=name))
        return set_data(project, **{name: read_count(text.removesuffix("%"))})

    return change


class Option(NamedTuple):
    label: str
    apply: Callable[[Project, str], Project]
    sample: str  # some values worth comparing


# In the order that they are applied.
OPTIONS = {
    "data": Option(N_("Data set"), choose_data, "circle, quadrants, moons"),
    "noise": Option(N_("Noise"), _of_shape("noise"), "0, 20, 40"),
    "points": Option(N_("Points"), _of_shape("points"), "40, 100, 500"),
    "hidden": Option(N_("Hidden layers"), _hidden, "2, 3, 8, 4-4"),
    "activation": Option(N_("Activation"), _activation, "sigmoid, tanh, relu"),
    "output": Option(
        N_("Output activation"),
        lambda project, text: set_layer(project, len(project.network.layers) - 1, activation=text),
        "sigmoid, tanh",
    ),
    "loss": Option(N_("Loss"), lambda project, text: set_learning(project, loss=text), "squared, cross_entropy"),
    "optimizer": Option(
        N_("Optimiser"), lambda project, text: set_learning(project, optimizer=text), "sgd, momentum, adam"
    ),
    "rate": Option(
        N_("Learning rate"), lambda project, text: set_learning(project, rate=read_number(text)), "0.01, 0.1, 1"
    ),
    "batch": Option(
        N_("Batch"),
        lambda project, text: set_learning(project, batch=None if text == "all" else read_count(text)),
        "1, 10, all",
    ),
    "penalty": Option(N_("Penalty"), _penalty, "none, l1:0.003, l2:0.01"),
    "start": Option(
        N_("Starting weights"), lambda project, text: new_weights(project, start=text), "zero, uniform, xavier, he"
    ),
    "seed": Option(N_("Seed"), _seed, "0, 1, 2"),
}


def split_values(text: str) -> list[str]:
    """Values to compare, with commas between them. With semicolons instead, a comma is a decimal mark."""
    return list(dict.fromkeys(filter(None, map(str.strip, text.split(";" if ";" in text else ",")))))


def with_options(project: Project, options: Mapping[str, object]) -> Project:
    """Values of None are left as they are."""
    if unknown := set(options) - set(OPTIONS):
        message = _("There is no setting called “{name}”. The settings are: {names}.")
        raise InputError(message.format(name=min(unknown), names=", ".join(OPTIONS)))
    for name, option in OPTIONS.items():
        if options.get(name) is not None:
            project = option.apply(project, str(options[name]).strip().lower())
    return project
