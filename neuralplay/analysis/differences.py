"""What tells one state from another, in a few words."""

import numpy as np

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.experiment.state import ExperimentState
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _


def described(state: ExperimentState) -> dict[str, str]:
    """Each setting in words, by its name."""
    learning, data, layers = state.learning, state.data, state.network.layers
    penalty = f"{learning.penalty.upper()} {format_brief(learning.strength)}"
    starts = {"uniform": _("uniform start"), "xavier": _("Xavier start"), "he": _("He start"), "zero": _("zero start")}
    words = {
        "data": data.title,
        "hidden": "–".join(map(str, state.network.sizes)),
        "activation": "/".join(dict.fromkeys(_(ACTIVATIONS[layer.activation].label) for layer in layers[:-1])),
        "output": _("{activation} output").format(activation=_(ACTIVATIONS[layers[-1].activation].label)),
        "loss": _(LOSSES[learning.loss].label),
        "optimizer": _(OPTIMIZERS[learning.optimizer].label),
        "rate": _("rate {rate}").format(rate=format_brief(learning.rate)),
        "batch": _("batch {size}").format(size=learning.batch) if learning.batch else _("full batch"),
        "reduction": _("mean gradient") if learning.reduction == "mean" else _("summed gradient"),
        "penalty": _("no penalty") if learning.penalty == "none" else penalty,
        "shuffle": _("shuffled") if learning.shuffle else _("in order"),
        "start": starts[learning.start],
        "seed": _("seed {seed}").format(seed=learning.seed),
        "features": ", ".join(data.input_names) if data.features else "",
    }
    if data.is_split:
        words["held_out"] = _("{share}% held out").format(share=data.settings.held_out)
        words["data_seed"] = _("draw {number}").format(number=data.settings.seed + 1)
    if data.is_generated:
        words["noise"] = _("noise {share}%").format(share=data.settings.noise)
        words["points"] = _("{count} points").format(count=data.settings.points)
    return words


def difference(state: ExperimentState, other: ExperimentState) -> str:
    """What `state` has that `other` does not."""
    theirs = described(other)
    words = [text for name, text in described(state).items() if text and text != theirs.get(name)]
    if words:
        return ", ".join(words)
    if state.network.layers != other.network.layers:
        return _("another activation")
    if state.position != other.position and np.array_equal(state.initial_params, other.initial_params):
        return _("epoch {epoch:,}").format(epoch=state.position.epoch)
    return _("other weights") if np.array_equal(state.task.frozen, other.task.frozen) else _("weights frozen or cut")
