"""Why training cannot work as things stand, and the change that would let it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from neuralplay.analysis import fixes
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.batches import Position
from neuralplay.core.losses import LOSSES, natural_loss
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.penalties import PENALTIES
from neuralplay.core.settings import MAX_VALUE, Learning
from neuralplay.experiment.edits import Edit
from neuralplay.experiment.edits.drawings import drawing_counts, is_drawn_set
from neuralplay.experiment.edits.layers import set_hidden_layers, set_layer
from neuralplay.experiment.edits.settings import change_data, output_for, set_data, set_learning, set_stop
from neuralplay.experiment.edits.weights import new_weights, set_frozen
from neuralplay.experiment.project import Project
from neuralplay.experiment.replay import rewind
from neuralplay.experiment.state import Node
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _, ngettext

NORMALISING_BATCH = 10  # rows, which are enough for a mean and a spread
SMALL_BATCH = 100
SPENT_RATE = 0.001  # as a share of the rate that a schedule began with
LIKELY_ENOUGH = 0.05  # the expected number of lost neurons that is worth a word


class Advice(NamedTuple):
    """A message for the user, perhaps with an edit that puts things right."""

    text: str
    fix_label: str = ""
    fix: Edit | None = None
    blocks: bool = False  # whether training would have no effect at all
    neurons: tuple[Node, ...] = ()  # the neurons that it is about


def preflight(project: Project) -> Advice | None:
    """The advice of the first check that has any."""
    for check in CHECKS:
        if advice := check(project):
            return advice
    return None


def _single_softmax(project: Project) -> Advice | None:
    network = project.network
    if network.output.neurons > 1 or not ACTIVATIONS[network.output.activation].is_joint:
        return None
    better = output_for(project.now.data.table)
    text = _("Softmax shares 1 among its outputs, so a single output is always 1.")
    label = _("Use {activation}").format(activation=_(ACTIVATIONS[better].label))
    fix = partial(set_layer, index=len(network.layers) - 1, activation=better)
    return Advice(text, label, fix, blocks=True)


def _unsuited_loss(project: Project) -> Advice | None:
    output = project.network.output.activation
    loss = LOSSES[project.now.learning.loss]
    if output in loss.outputs:
        return None
    better = natural_loss(output)
    label = _("Use {loss}").format(loss=_(LOSSES[better].label).lower())
    return Advice(_(loss.output_problem), label, partial(set_learning, loss=better), blocks=True)


def _flat_output(project: Project) -> Advice | None:
    is_flat = ACTIVATIONS[project.network.output.activation].flat
    if not (is_flat and LOSSES[project.now.learning.loss].needs_slope):
        return None
    text = _("A step has no slope, so squared error gives it nothing to learn from.")
    return Advice(text, _("Use a sigmoid"), fixes.smooth_steps, blocks=True)


def _all_frozen(project: Project) -> Advice | None:
    now = project.now
    first_is_free = not now.frozen[0] and np.isnan(now.cut[0])  # which spares a look at all the others
    if first_is_free or not now.task.frozen[now.network.layout.is_learned].all():
        return None
    text = _("Every weight is frozen or cut, so training has nothing to change.")
    return Advice(text, _("Unfreeze them"), partial(set_frozen, index=slice(None), frozen=False), blocks=True)


def _unsuited_targets(project: Project) -> Advice | None:
    now = project.now
    if now.data.table.classes:  # their targets are made to fit the output
        return None
    problem = LOSSES[now.learning.loss].target_problem(now.task.T, now.network.output.activation)
    if not problem:
        return None
    return Advice(problem, _("Use squared error"), fixes.use_squared_error, blocks=True)


def _batch_too_large(project: Project) -> Advice | None:
    if project.now.batch_size <= project.network.largest_batch:
        return None
    text = _("A batch of this size would take more than 2 GB of memory.")
    size = max(1, min(SMALL_BATCH, project.network.largest_batch))
    label = _("Use batches of {size}").format(size=size)
    return Advice(text, label, partial(set_learning, batch=size), blocks=True)


def _unscaled_too_large(project: Project) -> Advice | None:
    data = project.now.data
    if data.settings.scaled or not data.table.is_measured or data.table.is_bytes:
        return None
    if np.abs(data.training_range).max() <= MAX_VALUE:
        return None
    text = _("Unscaled, this table has numbers beyond ±{limit:g}, which is too large for a network.")
    return Advice(text.format(limit=MAX_VALUE), _("Scale the columns"), partial(set_data, scaled=True), blocks=True)


def _no_drawings(project: Project) -> Advice | None:
    data = project.now.data
    if not is_drawn_set(data) or any(drawing_counts(data)):
        return None
    return Advice(
        _("There is nothing to learn yet. Draw on the pad, and click a class to add the drawing."), blocks=True
    )


def _later_drawings(project: Project) -> Advice | None:
    """The past has only the drawings of its time, and a new future from there would be without the others."""
    data = project.now.data
    latest = project.history.checkpoints[-1].data
    if not (is_drawn_set(data) and is_drawn_set(latest)) or len(latest.values) <= len(data.values):
        return None
    text = _("Some of your drawings were added after this point. Training from here needs them brought back.")
    return Advice(text, _("Bring them here"), partial(change_data, data=latest), blocks=True)


def _step_stops_gradient(project: Project) -> Advice | None:
    layers = project.network.layers
    if len(layers) == 1 or not any(ACTIVATIONS[layer.activation].flat for layer in layers):
        return None
    text = _("A step has no slope, so no gradient reaches the layers before it. They cannot learn.")
    return Advice(text, _("Use sigmoids"), fixes.smooth_steps)


def _all_zero(project: Project) -> Advice | None:
    network = project.network
    if len(network.layers) == 1 or any(matrix.any() for matrix in network.split(network.params)):
        return None
    text = _("With every weight at 0, the hidden neurons stay copies of each other.")
    return Advice(text, _("Use random weights"), partial(new_weights, start="xavier"))


def _no_accuracy_to_stop_at(project: Project) -> Advice | None:
    if project.stop.when != "accuracy" or not project.now.data.table.is_regression:
        return None
    text = _("Fitting numbers has no accuracy, so this run will not stop by itself.")
    return Advice(text, _("Stop at a loss"), partial(set_stop, when="loss"))


def _no_validation_to_stop_at(project: Project) -> Advice | None:
    data = project.now.data
    if not project.stop.goes_back or len(data.split.validation) > 0:
        return None
    if not data.is_split:
        text = _("This data is learned whole, with no validation rows, so this run will not stop by itself.")
        return _offer_to_remove_stop(text)
    if data.spent_count("validation") > 0:
        text = _("Every validation row has trained these weights, so this run will not stop by itself.")
        return Advice(text, _("Use new weights"), new_weights)
    spare_rows = len(data.table.values) - len(data.split.test) - data.spent_count("test")
    if spare_rows * fixes.VALIDATION_SHARE < 100:
        text = _("There are too few rows to validate on, so this run will not stop by itself.")
        return _offer_to_remove_stop(text)
    text = _("There are no validation rows, so this run will not stop by itself.")
    has_trained = bool(project.trained_on)
    label = _("Start again, validating on {share}%") if has_trained else _("Validate on {share}%")
    return Advice(text, label.format(share=fixes.VALIDATION_SHARE), fixes.add_validation)


def _offer_to_remove_stop(text: str, blocks: bool = False) -> Advice:
    return Advice(text, _("Remove the stop"), partial(set_stop, when="never"), blocks)


def _first_rows_lack_class(project: Project) -> Advice | None:
    data = project.now.data
    if data.settings.train_rows is None or not data.is_split or data.table.is_regression:
        return None
    targets = data.table.targets[:, 0].astype(int)  # whole numbers are far quicker to look up
    if np.isin(targets, targets[data.split.train]).all():
        return None
    text = _("The first rows lack a class, so the network cannot learn it.")
    return Advice(text, _("Train on all rows"), partial(set_data, train_rows=None))


def _shifted_out_of_sight(project: Project) -> Advice | None:
    side = project.now.data.table.heading.picture
    if not side or 2 * project.now.learning.shift < side:
        return None
    text = _("Shifts this large move half of a picture, or more, out of sight.")
    return Advice(text, _("Shift by 1 pixel"), partial(set_learning, shift=1))


def _normalising_one_row(project: Project) -> Advice | None:
    now = project.now
    if now.batch_size > 1 or not any(layer.batch_norm for layer in now.network.layers):
        return None
    text = _("A batch of one row has no spread, so batch normalisation has nothing to measure.")
    if now.data.train_count == 1:
        return Advice(text, _("Turn it off"), partial(set_hidden_layers, batch_norm=False))
    label = _("Use batches of {size}").format(size=NORMALISING_BATCH)
    return Advice(text, label, partial(set_learning, batch=NORMALISING_BATCH))


def _l1_wipes_dropped_neurons(project: Project) -> Advice | None:
    """L1 pulls by the optimiser's effective step, which is huge for a weight that has never had a gradient."""
    now = project.now
    if not (PENALTIES[now.learning.penalty].shrink and OPTIMIZERS[now.learning.optimizer].is_adaptive):
        return None
    dropped_for_a_whole_batch = sum(layer.neurons * layer.dropout**now.batch_size for layer in now.network.layers)
    if dropped_for_a_whole_batch < LIKELY_ENOUGH:
        return None
    text = _("With this optimiser, L1 wipes out each neuron that is dropped for the whole of the first batch.")
    return Advice(text, _("Use L2"), partial(set_learning, penalty="l2"))


def _trained_on_validation_rows(project: Project) -> Advice | None:
    count = project.now.data.spent_count("validation")
    if count == 0:
        return None
    text = _("Validation rows that have trained these weights are not scored: {count:,} of them.")
    return Advice(text.format(count=count), _("Use new weights"), new_weights)


def _rate_has_run_out(project: Project) -> Advice | None:
    """A schedule counts from epoch 0, so one that is chosen late may have nothing left."""
    now = project.now
    if now.rate >= SPENT_RATE * now.learning.rate:
        return None
    text = _("By this epoch, the schedule has brought the learning rate almost to 0.")
    return Advice(text, _("Use a constant rate"), partial(set_learning, schedule="constant"))


def _idle_beta(project: Project) -> Advice | None:
    learning = project.now.learning
    optimizer = OPTIMIZERS[learning.optimizer]
    if optimizer.uses_beta or learning.beta == Learning().beta:
        return None
    text = _("{optimizer} has no momentum, so β changes nothing.").format(optimizer=_(optimizer.label))
    return Advice(text, _("Use momentum"), partial(set_learning, optimizer="momentum"))


def _trained_on_test_rows(project: Project) -> Advice | None:
    count = project.now.data.spent_count("test")
    if count == 0:
        return None
    text = ngettext(
        "{count:,} held-out row has trained these weights, so it is not scored as a test row.",
        "{count:,} held-out rows have trained these weights, so they are not scored as test rows.",
        count,
    )
    return Advice(text.format(count=count), _("Use new weights"), new_weights)


# Those that block training come first.
CHECKS: list[Callable[[Project], Advice | None]] = [
    _single_softmax,
    _unsuited_loss,
    _flat_output,
    _all_frozen,
    _unsuited_targets,
    _batch_too_large,
    _unscaled_too_large,
    _later_drawings,
    _no_drawings,
    _step_stops_gradient,
    _all_zero,
    _no_accuracy_to_stop_at,
    _no_validation_to_stop_at,
    _first_rows_lack_class,
    _shifted_out_of_sight,
    _normalising_one_row,
    _l1_wipes_dropped_neurons,
    _trained_on_test_rows,
    _trained_on_validation_rows,
    _rate_has_run_out,
    _idle_beta,
]


def stop_reached(project: Project) -> Advice | None:
    """What to say if the project meets its stop rule already."""
    now = project.now
    stop = project.stop
    if stop.when == "never" or not project.has_met_stop:
        return None
    if stop.goes_back and project.best_epoch is not None:
        return _early_stop_reached(project, project.best_epoch)
    texts = {
        "epoch": _("Stopped at epoch {epoch:,}."),
        "loss": _("Stopped at epoch {epoch:,}: the training loss is down to {loss}."),
        "accuracy": _("Stopped at epoch {epoch:,}: every training row is right."),
    }
    loss = format_brief(project.known_scores.train_loss, 3)
    text = texts[stop.when].format(epoch=now.position.epoch, loss=loss)
    return _offer_to_remove_stop(text, blocks=True)


def _early_stop_reached(project: Project, best: int) -> Advice:
    """Steps, the timeline, or training without the stop may have gone past the best epoch."""
    if project.now.position != Position(best):
        text = _("The validation loss has not improved since epoch {best:,}, so this run has met its stop.")
        return Advice(text.format(best=best), _("Go back to that epoch"), _at_best_epoch, blocks=True)
    text = _("Stopped early at epoch {last:,}, and went back to epoch {best:,}, where the validation loss was lowest.")
    text = text.format(last=project.history.end.epoch, best=best)
    return _offer_to_remove_stop(text, blocks=True)


def _at_best_epoch(project: Project) -> Project:
    best = project.best_epoch
    return project if best is None else rewind(project, Position(best))


def divergence(project: Project) -> Advice:
    """What to say when training has diverged."""
    rate = fixes.smaller_rate(project.now.learning.rate)
    text = _("Training diverged: each step overshot further, so it stopped at the last finite weights.")
    label = _("Reset with rate {rate}").format(rate=format_brief(rate))
    return Advice(text, label, partial(fixes.reset_with_rate, rate=rate))
