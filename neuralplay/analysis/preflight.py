"""Why training cannot work as things stand, and the change that would let it."""

from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.losses import LOSSES, natural_loss
from neuralplay.experiment.edits import Edit
from neuralplay.experiment.edits.layers import set_layer
from neuralplay.experiment.edits.settings import output_for, set_learning, set_stop
from neuralplay.experiment.edits.weights import new_weights, reset, set_frozen
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _, ngettext


class Advice(NamedTuple):
    text: str
    fix_label: str = ""
    fix: Edit | None = None
    blocks: bool = False  # whether training would have no effect at all
    neurons: tuple[Node, ...] = ()  # the neurons that it is about


def preflight(project: Project) -> Advice | None:
    now = project.now
    network, loss = now.network, now.learning.loss
    output, last = network.output.activation, len(network.layers) - 1
    if output == "softmax" and network.output.neurons == 1:
        better = output_for(now.data.table)
        return Advice(
            _("Softmax shares 1 among its outputs, so a single output is always 1."),
            _("Use {activation}").format(activation=_(ACTIVATIONS[better].label)),
            partial(set_layer, index=last, activation=better),
            blocks=True,
        )
    if output not in LOSSES[loss].outputs:
        needs = _(LOSSES[loss].output_problem)
        label = _("Use {loss}").format(loss=_(LOSSES[natural_loss(output)].label).lower())
        return Advice(needs, label, partial(set_learning, loss=natural_loss(output)), blocks=True)
    if ACTIVATIONS[output].flat and loss == "squared":
        text = _("A step has no slope, so squared error gives it nothing to learn from.")
        return Advice(text, _("Use a sigmoid"), smooth_steps, blocks=True)
    if (now.frozen[0] or not np.isnan(now.cut[0])) and now.task.frozen.all():
        text = _("Every weight is frozen or cut, so training has nothing to change.")
        return Advice(text, _("Unfreeze them"), partial(set_frozen, index=slice(None), frozen=False), blocks=True)
    if problem := _target_problem(project.now):
        return Advice(problem, _("Use squared error"), _with_squared_error, blocks=True)
    if network.largest_batch < now.learning.batch_size(now.data.train_count):
        text = _("A batch of this size would take more than 2 GB of memory.")
        return Advice(text, _("Use batches of 100"), partial(set_learning, batch=100), blocks=True)
    if last and any(ACTIVATIONS[layer.activation].flat for layer in network.layers):
        text = _("A step has no slope, so no gradient reaches the layers before it. They cannot learn.")
        return Advice(text, _("Use sigmoids"), smooth_steps)
    if last and not network.params.any():
        text = _("With every weight at 0, the hidden neurons stay copies of each other.")
        return Advice(text, _("Use random weights"), partial(new_weights, start="xavier"))
    if project.stop.when == "accuracy" and now.data.table.is_regression:
        text = _("Fitting numbers has no accuracy, so this run will not stop by itself.")
        return Advice(text, _("Stop at a loss"), partial(set_stop, when="loss"))
    if spent := now.data.spent_count:
        text = ngettext(
            "{count:,} held-out row has trained these weights, so it is not scored as a test row.",
            "{count:,} held-out rows have trained these weights, so they are not scored as test rows.",
            spent,
        )
        return Advice(text.format(count=spent), _("Use new weights"), new_weights)
    return None


def _target_problem(now: ExperimentState) -> str:
    """The targets of classes are made to fit the output. Others are as they were given."""
    if now.data.table.classes:
        return ""
    return LOSSES[now.learning.loss].target_problem(now.task.T, now.network.output.activation)


def _with_squared_error(project: Project) -> Project:
    output = output_for(project.now.data.table)
    return set_learning(set_layer(project, len(project.network.layers) - 1, activation=output), loss="squared")


def smooth_steps(project: Project) -> Project:
    """Each step becomes a sigmoid and each sign a tanh, which have the same ranges."""
    smooth = {"step": "sigmoid", "sign": "tanh"}
    flat = [(index, smooth[name]) for index, name in enumerate(project.now.network.activations) if name in smooth]
    return reduce(lambda result, pair: set_layer(result, pair[0], activation=pair[1]), flat, project)


def stop_reached(project: Project) -> Advice | None:
    now, stop = project.now, project.stop
    if stop.when == "never" or not stop.met(np.array([now.position.epoch, *now.scores])):
        return None
    texts = {
        "epoch": _("Stopped at epoch {epoch:,}."),
        "loss": _("Stopped at epoch {epoch:,}: the training loss is down to {loss}."),
        "accuracy": _("Stopped at epoch {epoch:,}: every training row is right."),
    }
    text = texts[stop.when].format(epoch=now.position.epoch, loss=format_brief(now.scores.train_loss, 3))
    return Advice(text, _("Remove the stop"), partial(set_stop, when="never"), blocks=True)


def divergence(project: Project) -> Advice:
    rate = float(f"{project.now.learning.rate / 10:.3g}")
    text = _("Training diverged: each step overshot further, so it stopped at the last finite weights.")
    label = _("Reset with rate {rate}").format(rate=format_brief(rate))
    return Advice(text, label, lambda project: set_learning(reset(project), rate=rate))
