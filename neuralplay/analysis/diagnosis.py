"""Why a network is not learning, when there is something true to say.

Most causes can also be found in a healthy network. So each is named only while the run does badly.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from neuralplay.analysis import fixes
from neuralplay.analysis.signals import (
    by_neuron,
    curves_would_help,
    dead_neurons,
    gradient_sizes,
    saturated_share,
    twin_neurons,
)
from neuralplay.analysis.symptoms import RECENT, Case
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.batches import Position
from neuralplay.core.initializers import INITIALIZERS
from neuralplay.core.layers import Conv, Dense
from neuralplay.core.losses import LOSSES, can_teach
from neuralplay.core.schedules import SCHEDULES
from neuralplay.core.settings import InitializerName
from neuralplay.experiment import replay
from neuralplay.experiment.edits import Edit
from neuralplay.experiment.edits.layers import set_layer
from neuralplay.experiment.edits.weights import new_weights
from neuralplay.experiment.metrics import Scores, best_epoch, whole_epochs
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import Node
from neuralplay.text.numbers import format_brief, significant
from neuralplay.text.translation import N_, _

SMALL_SHORTFALL = 0.05  # the share of the targets' range that may lie out of the output's reach
VERY_FLAT_SLOPE = 0.01  # as a share of the slope at z = 0
SATURATED_SHARE = 0.85  # of a layer's sums, that lie where its slope is flat
DEEP = 3  # hidden layers
FADED = 30  # how many times smaller the first layer's gradient is than the output's
STALLED = 60  # epochs. A healthy run may rest for fewer.
LARGE_INPUT = 10  # an unscaled input's typical size
FEWEST_NORMALISED_ROWS = 8  # in a batch. The mean and spread of fewer are mostly noise.
FEWEST_ROWS_TO_SHARE = 50  # training rows, if some are to become validation rows

DEAD_TEXTS = {
    Dense: N_("In {layer}, {dead} of {count} ReLUs never fire, so they cannot learn."),
    Conv: N_("In {layer}, {dead} of {count} filters give 0 at every place, so they cannot learn."),
}


class Remedy(NamedTuple):
    label: str
    fix: Edit


class Diagnosis(NamedTuple):
    """What is wrong, and the edits that would help. The surest comes first."""

    text: str
    remedies: list[Remedy]
    neurons: tuple[Node, ...] = ()  # the neurons that it is about

    @property
    def fix_label(self) -> str:
        return self.remedies[0].label

    @property
    def fix(self) -> Edit:
        return self.remedies[0].fix


def diagnose(project: Project, scores: tuple[float, ...] | None = None) -> Diagnosis | None:
    """The first cause that is found. `scores` are the present ones, if they are known already."""
    if project.now.position.epoch == 0:
        return None
    case = Case(project, Scores(*scores) if scores else project.scores)
    with np.errstate(all="ignore"):
        for cause in CAUSES:
            if diagnosis := cause(case):
                return diagnosis
    return None


def _blocking_step(case: Case) -> Diagnosis | None:
    """An activation with no slope keeps the gradient from some weights."""
    layers = case.network.layers
    flat_layers = [index for index, layer in enumerate(layers) if ACTIVATIONS[layer.activation].flat]
    if not flat_layers or not case.does_badly:
        return None
    if not case.hidden and can_teach(case.now.learning.loss, case.network.output.activation):
        return None  # a perceptron needs no slope
    last = flat_layers[-1]
    text = _("The step in {layer} has no slope, so no gradient gets past it.").format(layer=_layer_name(case, last))
    return Diagnosis(text, [Remedy(_("Use sigmoids"), fixes.smooth_steps)], neurons=case.now.nodes(last))


def _short_range(case: Case) -> Diagnosis | None:
    """Some targets lie outside the range of the output's activation."""
    output = case.network.output
    activation = ACTIVATIONS[output.activation]
    lowest_output = activation.low
    if activation.setting == "scale":  # it levels off at minus its scale
        lowest_output = -output.scale
    low, high = case.now.data.levels(output)
    shortfall = max(lowest_output - low, high - activation.high)
    if shortfall <= SMALL_SHORTFALL * (high - low):
        return None
    text = _("A {activation} output cannot reach targets from {low} to {high}.")
    text = text.format(activation=_(activation.label), low=format_brief(low, 3), high=format_brief(high, 3))
    last = len(case.network.layers) - 1
    fix = partial(set_layer, index=last, activation="identity")
    return Diagnosis(text, [Remedy(_("Use the identity"), fix)], neurons=case.now.nodes(last))


def _twins(case: Case) -> Diagnosis | None:
    """Some neurons of a hidden layer are copies of its first."""
    for layer in case.hidden:
        twins = twin_neurons(case.now, layer)
        if len(twins) > 1:
            text = _("{count} neurons of {layer} started equal, so they learn the same and act as one.")
            text = text.format(count=len(twins), layer=_layer_name(case, layer))
            neurons = tuple(Node(layer, neuron) for neuron in twins)
            remedy = Remedy(_("Use random weights"), partial(new_weights, start="xavier"))
            return Diagnosis(text, [remedy], neurons=neurons)
    return None


def _too_straight(case: Case) -> Diagnosis | None:
    """The network is linear, and the classes need a curved boundary."""
    is_linear = all(ACTIVATIONS[layer.activation].is_linear for layer in case.hidden_layers)
    if any(layer.pool > 1 for layer in case.network.convolutions):  # taking the largest is not linear
        return None
    makes_mistakes = case.scores.train_accuracy < 1
    has_had_time = case.now.position.epoch >= RECENT
    if not (is_linear and makes_mistakes and has_had_time and curves_would_help(case.now.data)):
        return None
    is_straight = set(case.now.data.features) <= {"x1", "x2"}  # an input such as x₁² bends the boundary
    if case.hidden:
        if is_straight:
            text = _("Identity layers collapse into one, and no straight line separates these classes.")
        else:
            text = _("Identity layers collapse into one, and no weighted sum of these inputs separates the classes.")
        fix = partial(fixes.use_hidden_activation, name="tanh")
        return Diagnosis(text, [Remedy(_("Use tanh"), fix)], neurons=case.now.nodes(*case.hidden))
    if is_straight:
        text = _("The output alone draws straight lines, and none separates these classes.")
    else:
        text = _("The output alone only weighs and adds its inputs, and no such sum separates these classes.")
    return Diagnosis(text, [Remedy(_("Add a hidden layer"), fixes.add_hidden_layer)], neurons=case.now.nodes(0))


def _overshooting(case: Case) -> Diagnosis | None:
    """The learning rate is too large."""
    if LOSSES[case.now.learning.loss].counts_mistakes or len(case.curve) < 3:
        return None
    remedies = [_lowering_rate(case)]
    if case.does_badly and case.loss_is_growing():
        return Diagnosis(_("The loss is growing: each step overshoots further than the last."), remedies)
    if not (case.lately_does_badly and case.loss_is_jumping()):
        return None
    if not SCHEDULES[case.now.learning.schedule].uses_period:
        label = _("Halve it every {count} epochs").format(count=fixes.HALVING_PERIOD)
        remedies.append(Remedy(label, fixes.halve_rate))
    return Diagnosis(_("The loss jumps up and down: the steps are too large to settle."), remedies)


def _unscaled(case: Case) -> Diagnosis | None:
    """A table's own numbers are too large for the starting weights and the rate."""
    data = case.now.data
    if data.settings.scaled or not data.table.is_measured or not case.does_badly or len(case.curve) < 3:
        return None
    if case.epochs_since_edit < RECENT and not case.loss_is_growing():
        return None
    largest = np.abs(case.trace.inputs).mean(axis=0).max()
    if largest < LARGE_INPUT:
        return None
    text = _("The columns are not scaled, and inputs as large as {size} make learning hard.")
    return Diagnosis(text.format(size=format_brief(largest, 2)), [Remedy(_("Scale them"), fixes.scale_inputs)])


def _tiny_batches(case: Case) -> Diagnosis | None:
    """Batch normalisation has too few rows to go by. With only one, it uses its running statistics instead."""
    size = case.now.batch_size
    is_tiny = 1 < size < min(FEWEST_NORMALISED_ROWS, case.now.data.train_count)
    is_normalised = any(layer.batch_norm for layer in case.network.layers)
    if not (is_tiny and is_normalised and case.is_stuck and case.has_more_to_learn):
        return None
    text = _("Batch normalisation finds mostly noise in batches of {size} rows.").format(size=size)
    label = _("Use batches of {size}").format(size=fixes.USUAL_BATCH)
    return Diagnosis(text, [Remedy(label, fixes.use_usual_batch)])


def _poor_start(case: Case) -> Diagnosis | None:
    """The starting weights are far too small or too large. A normalised layer makes up for that."""
    is_normalised = all(layer.batch_norm for layer in case.hidden_layers)
    if is_normalised or not (case.is_stuck and case.start_fault and case.has_more_to_learn):
        return None
    if case.start_fault == "large":
        text = _("The starting weights were too large.")
    else:
        text = _("The starting weights were too small.")
    return Diagnosis(text, _better_starts(case), neurons=case.now.nodes(*case.hidden))


def _better_starts(case: Case) -> list[Remedy]:
    if len(case.hidden) >= DEEP and case.has_gentle_slopes:  # the gradient would fade from any start
        return [Remedy(_("Use ELU and new weights"), partial(fixes.use_hidden_activation, name="elu"))]
    start: InitializerName = "xavier" if case.can_saturate else "he"
    label = _("Use the {name} start").format(name=_(INITIALIZERS[start].label))
    remedies = [Remedy(label, partial(new_weights, start=start))]
    # Even when normalised, sigmoids stay slow, and so does tanh from a small start.
    stays_slow = case.has_gentle_slopes or (case.can_saturate and case.start_fault == "small")
    if not stays_slow:
        remedies += _normalising(case)
    return remedies


def _dead_relus(case: Case) -> Diagnosis | None:
    """Half or more of a layer's ReLUs give 0 for every row. A filter must do so at every place."""
    for index, layer in enumerate(case.network.layers):
        if not (ACTIVATIONS[layer.activation].can_die and case.is_stuck):
            continue
        z = case.trace.layers[index].z
        is_dead = dead_neurons(layer, z)
        dead = np.flatnonzero(is_dead).tolist()
        if len(dead) >= layer.neurons / 2:
            text = _(DEAD_TEXTS[type(layer)])
            text = text.format(layer=_layer_name(case, index), dead=len(dead), count=layer.neurons)
            middles = np.median(by_neuron(layer, z), axis=1)
            lift = np.where(is_dead, -middles, 0.0)  # so that each fires for half of the rows
            remedies = [Remedy(_("Wake them, as leaky ReLUs"), partial(fixes.wake_neurons, layer=index, lift=lift))]
            if case.training_has_inflated(index):  # so the same rate would kill them again
                remedies.insert(0, _lowering_rate(case))
            return Diagnosis(text, remedies, neurons=tuple(Node(index, neuron) for neuron in dead))
    return None


def _saturation(case: Case) -> Diagnosis | None:
    """A layer's sums lie far out, where its activation has almost no slope."""
    for index, layer in enumerate(case.network.layers):
        slope_matters = index in case.hidden or LOSSES[case.now.learning.loss].needs_slope
        if not (ACTIVATIONS[layer.activation].saturates and slope_matters and case.is_stuck):
            continue
        z = case.trace.layers[index].z
        if saturated_share(layer, z, VERY_FLAT_SLOPE) > SATURATED_SHARE:
            text = _("The sums in {layer} are so large that its curve is flat there, and it hardly learns.")
            text = text.format(layer=_layer_name(case, index))
            if case.training_has_inflated(index):  # so shrunken weights would only grow again
                return Diagnosis(text, [_lowering_rate(case)], neurons=case.now.nodes(index))
            fix = partial(fixes.shrink_weights, layer=index, divisor=float(np.abs(z).mean()))
            remedies = [Remedy(_("Shrink its weights"), fix), *_normalising(case)]
            return Diagnosis(text, remedies, neurons=case.now.nodes(index))
    return None


def _vanishing(case: Case) -> Diagnosis | None:
    """The gradient shrinks in each of many layers, until the first gets almost none."""
    if len(case.hidden) < DEEP or not case.is_stuck or not case.can_saturate:
        return None
    first, *_between, last = gradient_sizes(case.trace)
    if not 0 < FADED * first < last:
        return None
    times = significant(last / first, 1)
    text = _("The gradient fades on its way back: layer 1 gets {times} times less than the output.")
    remedies = [Remedy(_("Use ELU"), partial(fixes.use_hidden_activation, name="elu")), *_normalising(case)]
    return Diagnosis(text.format(times=f"{times:,.0f}"), remedies, neurons=case.now.nodes(0))


def _overfitting(case: Case) -> Diagnosis | None:
    """Only validation rows may choose an epoch to go back to."""
    if not case.is_overfitting():
        return None
    strength = fixes.stronger_penalty(case.project)
    label = _("Reset with L2 of {strength}").format(strength=format_brief(strength))
    penalty = Remedy(label, partial(fixes.redraw_with_penalty, strength=strength))
    epoch = best_epoch(whole_epochs(case.curve))
    if case.is_validated and epoch is not None:
        text = _("It is overfitting: since epoch {epoch:,} the validation loss has risen while the training loss fell.")
        go_back = Remedy(_("Go back there"), partial(replay.rewind, position=Position(epoch)))
        return Diagnosis(text.format(epoch=epoch), [go_back, penalty])
    remedies = [penalty]
    if case.now.data.train_count >= FEWEST_ROWS_TO_SHARE:
        remedies.append(Remedy(_("Stop early, by validation"), fixes.stop_early))
    return Diagnosis(_("It is overfitting: the test loss has risen while the training loss fell."), remedies)


def _stalled(case: Case) -> Diagnosis | None:
    """When no other cause is found."""
    if not case.is_stuck or case.epochs_since_edit < STALLED or not case.has_more_to_learn:
        return None
    text = _(
        "The loss has stalled, though nearby rows show a pattern to learn. The network may be too small, or held back by its settings."
    )
    return Diagnosis(text, [Remedy(_("Try a deeper one, with Adam"), fixes.strengthen)])


def _lowering_rate(case: Case) -> Remedy:
    rate = fixes.smaller_rate(case.now.learning.rate)
    label = _("Reset with rate {rate}").format(rate=format_brief(rate))
    return Remedy(label, partial(fixes.redraw_with_rate, rate=rate))


def _normalising(case: Case) -> list[Remedy]:
    """Batch normalisation, if it is not on already, and the batches are large enough for it."""
    if case.network.convolutions:  # it would not reach them
        return []
    lacks_it = any(not layer.batch_norm for layer in case.hidden_layers)
    if lacks_it and case.now.batch_size >= FEWEST_NORMALISED_ROWS:
        return [Remedy(_("Use batch normalisation"), fixes.normalise)]
    return []


def _layer_name(case: Case, layer: int) -> str:
    if layer in case.hidden:
        return _("layer {number}").format(number=layer + 1)
    return _("the output")


# The surest first.
CAUSES: list[Callable[[Case], Diagnosis | None]] = [
    _blocking_step,
    _short_range,
    _twins,
    _too_straight,
    _unscaled,
    _tiny_batches,
    _overshooting,
    _poor_start,
    _dead_relus,
    _saturation,
    _vanishing,
    _overfitting,
    _stalled,
]
