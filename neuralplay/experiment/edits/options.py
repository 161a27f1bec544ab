"""Settings by name, with their values as text: the command line's options, and what a comparison varies."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from neuralplay.core.batches import Position
from neuralplay.core.layers import Conv, by_kind
from neuralplay.errors import InputError
from neuralplay.experiment.edits.layers import set_hidden, set_hidden_layers, set_layer
from neuralplay.experiment.edits.settings import choose_data, set_data, set_learning, set_stop
from neuralplay.experiment.edits.weights import new_weights, redraw, set_seed
from neuralplay.experiment.project import Project
from neuralplay.experiment.trainer import suitable_epochs
from neuralplay.text.numbers import read_count, read_number
from neuralplay.text.translation import N_, _

SWITCH_VALUES = {
    "on": True,
    "true": True,
    "yes": True,
    "1": True,
    "off": False,
    "false": False,
    "no": False,
    "0": False,
}


def _hidden(project: Project, text: str) -> Project:
    """Layers such as 8-8 or c8x5p-64, or 0 for none."""
    changed = set_hidden(project, *read_hidden(text))
    return project if changed is project else _redrawn_if_untrained(changed)


def _redrawn_if_untrained(project: Project) -> Project:
    """So that a network of a new shape starts as its seed and its starting weights say."""
    if project.now.position == Position():
        return redraw(project)
    return project


def read_hidden(text: str) -> tuple[list[Conv], list[int]]:
    """The convolutions, and the widths of the dense layers. c8x5p is eight 5×5 filters, pooled; an s pads them."""
    convolutions: list[Conv] = []
    widths: list[int] = []
    if text in ("", "0", "none"):
        return convolutions, widths
    for part in re.split("[-–]", text):
        found = re.fullmatch(r"\s*c(\d+)[x×](\d+)(s|p|sp|ps)?\s*", part)
        if found and widths:
            raise InputError(_("Convolutions come before the dense layers, whose outputs are no longer a picture."))
        if found:
            letters = found[3] or ""
            convolution = Conv(pool=2 if "p" in letters else 1, padding="same" if "s" in letters else "valid")
            convolutions.append(convolution.but(filters=read_count(found[1]), size=read_count(found[2])))
        elif part.strip().startswith("c"):
            raise InputError(_("Write a convolution as c8x5 for eight 5×5 filters, or as c8x5p to pool them."))
        else:
            widths.append(read_count(part))
    return convolutions, widths


def _shift(project: Project, text: str) -> Project:
    shift = read_count(text)
    if shift and not project.now.data.table.heading.picture:
        raise InputError(_("Only pictures can be shifted."))
    return set_learning(project, shift=shift)


def _activation(project: Project, text: str) -> Project:
    """That of the hidden layers or, if there are none, of the output."""
    hidden_layers = len(project.network.layers) - 1
    if hidden_layers == 0:
        return _output(project, text)
    return set_hidden_layers(project, activation=underscored(text))


def _output(project: Project, text: str) -> Project:
    return set_layer(project, len(project.network.layers) - 1, activation=underscored(text))


def _loss(project: Project, text: str) -> Project:
    return set_learning(project, loss=underscored(text))


def _optimizer(project: Project, text: str) -> Project:
    return set_learning(project, optimizer=text)


def _rate(project: Project, text: str) -> Project:
    return set_learning(project, rate=read_number(text))


def _batch(project: Project, text: str) -> Project:
    size = None if text == "all" else read_count(text)
    return set_learning(project, batch=size)


def _beta(project: Project, text: str) -> Project:
    return set_learning(project, beta=read_number(text))


def _schedule(project: Project, text: str) -> Project:
    """constant, halve or cosine, perhaps with a period, as in cosine:8."""
    learning = project.now.learning.spelled(schedule="constant" if text == "none" else text)
    return set_learning(project, schedule=learning.schedule, period=learning.period)


def _penalty(project: Project, text: str) -> Project:
    """none, l1 or l2, perhaps with a strength, as in l2:0.01."""
    learning = project.now.learning.spelled(penalty=text)
    return set_learning(project, penalty=learning.penalty, strength=learning.strength)


def _start(project: Project, text: str) -> Project:
    """A normal start may have its σ, as in normal:0.01."""
    learning = project.now.learning.spelled(start=text)
    return new_weights(project, start=learning.start, sigma=learning.sigma)


def _dropout(project: Project, text: str) -> Project:
    return _set_of_hidden_layers(project, dropout=read_number(text))


def _batch_norm(project: Project, text: str) -> Project:
    return _set_of_hidden_layers(project, batch_norm=_read_switch(text))


def _set_of_hidden_layers(project: Project, **changes: float) -> Project:
    _convolutions, dense = by_kind(project.network.layers)
    if len(dense) == 1 and any(changes.values()):
        raise InputError(_("Dropout and batch normalisation need a hidden dense layer, and this network has none."))
    return set_hidden_layers(project, **changes)


def _read_switch(text: str) -> bool:
    if text not in SWITCH_VALUES:
        raise InputError(_("“{text}” is neither on nor off.").format(text=text))
    return SWITCH_VALUES[text]


def _stop(project: Project, text: str) -> Project:
    """never, accuracy, or one with its number: epoch:100, loss:0.01, or validation:20, which is the patience."""
    when, _colon, number = text.partition(":")
    if when == "epoch" and number:
        return set_stop(project, when=when, epoch=read_count(number))
    if when == "loss" and number:
        return set_stop(project, when=when, loss=read_number(number))
    if when == "validation" and number:
        return set_stop(project, when=when, patience=read_count(number))
    if text not in ("never", "accuracy", "epoch", "loss", "validation"):
        message = _("“{text}” is no stop rule. Try never, accuracy, epoch:100, loss:0.01 or validation:20.")
        raise InputError(message.format(text=text))
    return set_stop(project, when=text)


def _features(project: Project, text: str) -> Project:
    """Inputs with a plus between them, such as radius+angle."""
    if not project.now.data.features:
        raise InputError(_("Only points on a line or a plane have a choice of inputs."))
    names = [underscored(name.strip()) for name in text.split("+")]
    available = project.now.data.available_features
    if unknown := set(names) - set(available):
        message = _("There is no input called “{name}”. The inputs are: {names}.")
        raise InputError(message.format(name=min(unknown), names=", ".join(available)))
    if set(names) == set(project.now.data.features):
        return project
    return _redrawn_if_untrained(set_data(project, features=names))


def _scaling(project: Project, text: str) -> Project:
    if not project.now.data.table.is_measured:
        raise InputError(_("Only a table's columns are scaled."))
    return set_data(project, scaled=_read_switch(text))


def _validation(project: Project, text: str) -> Project:
    """With no validation rows, a run that would have stopped early stops at an epoch instead."""
    percent = 0 if text == "none" else _read_percent(text)
    project = _set_of_split(project, validation=percent)
    if percent == 0 and project.stop.goes_back:
        return set_stop(project, when="epoch", epoch=project.now.position.epoch + suitable_epochs(project.now))
    return project


def _read_percent(text: str) -> int:
    try:
        return read_count(text.removesuffix("%"))
    except InputError:
        raise InputError(_("“{text}” is not a whole percentage, such as 20.").format(text=text)) from None


def _train_rows(project: Project, text: str) -> Project:
    return _set_of_split(project, train_rows=None if text == "all" else read_count(text))


def _set_of_split(project: Project, **changes: int | None) -> Project:
    if not project.now.data.is_split and any(changes.values()):
        raise InputError(_("Gates, and rows that are typed or drawn, are learned whole."))
    return set_data(project, **changes)


def _seed(project: Project, text: str) -> Project:
    """A run that is under way with this seed goes on."""
    seed = read_count(text)
    is_under_way = project.now.position != Position()
    if is_under_way and seed == project.now.learning.seed:
        return project
    return set_seed(project, seed)


def _noise(project: Project, text: str) -> Project:
    return _set_of_shape(project, "noise", _read_percent(text))


def _points(project: Project, text: str) -> Project:
    return _set_of_shape(project, "points", read_count(text))


def _set_of_shape(project: Project, name: str, value: int) -> Project:
    """Change a setting that only the generated shapes have."""
    if not project.now.data.is_generated:
        raise InputError(_("Only the generated shapes have the setting “{name}”.").format(name=name))
    return set_data(project, **{name: value})


class Option(NamedTuple):
    """A setting that can be given as text."""

    label: str
    apply: Callable[[Project, str], Project]
    sample: str  # some values worth comparing


# In the order that they are applied.
OPTIONS = {
    "data": Option(N_("Data set"), choose_data, "circle, quadrants, moons"),
    "noise": Option(N_("Noise"), _noise, "0, 20, 40"),
    "points": Option(N_("Points"), _points, "40, 100, 500"),
    "features": Option(N_("Inputs"), _features, "x1+x2, radius, radius+angle"),
    "validation": Option(N_("Validation rows"), _validation, "0, 10, 30"),
    "train_rows": Option(N_("Training rows"), _train_rows, "20, 50, all"),
    "scaling": Option(N_("Scaling"), _scaling, "on, off"),
    "shift": Option(N_("Shift by"), _shift, "0, 1, 2"),
    "hidden": Option(N_("Hidden layers"), _hidden, "2, 3, 8, 4-4"),
    "activation": Option(N_("Activation"), _activation, "sigmoid, tanh, relu"),
    "dropout": Option(N_("Dropout"), _dropout, "0, 0.2, 0.5"),
    "batch_norm": Option(N_("Batch normalisation"), _batch_norm, "off, on"),
    "output": Option(N_("Output activation"), _output, "sigmoid, tanh"),
    "loss": Option(N_("Loss"), _loss, "squared, cross_entropy"),
    "optimizer": Option(N_("Optimiser"), _optimizer, "sgd, momentum, adagrad, rmsprop, adam"),
    "beta": Option(N_("Momentum β"), _beta, "0.5, 0.9, 0.99"),
    "rate": Option(N_("Learning rate"), _rate, "0.01, 0.1, 1"),
    "schedule": Option(N_("Schedule"), _schedule, "constant, halve:20, cosine:100"),
    "batch": Option(N_("Batch"), _batch, "1, 10, all"),
    "penalty": Option(N_("Penalty"), _penalty, "none, l1:0.003, l2:0.01"),
    "start": Option(N_("Starting weights"), _start, "normal:0.01, normal:1, xavier, he"),
    "stop": Option(N_("Stop"), _stop, "never, validation:20"),
    "seed": Option(N_("Seed"), _seed, "0, 1, 2"),
}


def underscored(name: str) -> str:
    """A name may be typed with dashes, as in batch-norm or leaky-relu."""
    return name.replace("-", "_")


def split_values(text: str) -> list[str]:
    """Values to compare, each once, with commas between them. With semicolons instead, a comma is a decimal point."""
    separator = ";" if ";" in text else ","
    values = [value.strip() for value in text.split(separator)]
    distinct_values = dict.fromkeys(values)
    return [value for value in distinct_values if value]


def with_options(project: Project, options: Mapping[str, object]) -> Project:
    """An option whose value is None is left as it is."""
    options = {underscored(name): value for name, value in options.items()}
    if unknown := set(options) - set(OPTIONS):
        message = _("There is no setting called “{name}”. The settings are: {names}.")
        raise InputError(message.format(name=min(unknown), names=", ".join(OPTIONS)))
    for name, option in OPTIONS.items():
        value = options.get(name)
        if value is not None:
            project = option.apply(project, str(value).strip().lower())
    return project
