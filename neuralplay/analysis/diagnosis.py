"""Why a network is not learning, when there is something true to say.

Most causes can also be found in a healthy network. So each is named only while the run does badly.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from neuralplay.analysis import fixes
from neuralplay.analysis.preflight import Advice
from neuralplay.analysis.signals import curves_would_help, gradient_sizes, neighbour_score
from neuralplay.analysis.symptoms import RECENT, Case
from neuralplay.core.activations import ACTIVATIONS, Activation, slope_at
from neuralplay.core.batches import Position
from neuralplay.core.losses import LOSSES, can_teach
from neuralplay.experiment import replay
from neuralplay.experiment.edits.layers import set_layer
from neuralplay.experiment.edits.weights import new_weights
from neuralplay.experiment.metrics import Scores
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import Node
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _

SMALL_SHORTFALL = 0.05  # the share of the targets' range that may lie out of the output's reach
FLAT_SLOPE = 0.01  # as a share of the slope at z = 0
SATURATED_SHARE = 0.85  # of a layer's sums, that lie where its slope is flat
DEEP = 3  # hidden layers
FADED = 30  # how many times smaller the first layer's gradient is than the output's
STALLED = 60  # epochs. A healthy run may rest for fewer.
CLEAR_LEAD = 0.2  # of the nearest neighbours' score over the network's


def diagnose(project: Project, scores: tuple[float, ...] | None = None) -> Advice | None:
    """The advice for the first cause that is found. `scores` are the present ones, if they are known already."""
    if project.now.position.epoch == 0:
        return None
    case = Case(project, Scores(*scores) if scores else project.scores)
    with np.errstate(all="ignore"):
        for cause in CAUSES:
            if advice := cause(case):
                return advice
    return None


def _blocking_step(case: Case) -> Advice | None:
    """An activation with no slope keeps the gradient from some weights."""
    layers = case.network.layers
    flat_layers = [index for index, layer in enumerate(layers) if ACTIVATIONS[layer.activation].flat]
    if not flat_layers or not case.does_badly:
        return None
    if not case.hidden and can_teach(case.now.learning.loss, case.network.output.activation):
        return None  # a perceptron needs no slope
    last = flat_layers[-1]
    text = _("The step in {layer} has no slope, so no gradient gets past it.").format(layer=_layer_name(case, last))
    return Advice(text, _("Use sigmoids"), fixes.smooth_steps, neurons=case.now.nodes(last))


def _short_range(case: Case) -> Advice | None:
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
    return Advice(text, _("Use the identity"), fix, neurons=case.now.nodes(last))


def _twins(case: Case) -> Advice | None:
    """Some neurons of a hidden layer are copies of its first."""
    network = case.network
    for layer in case.hidden:
        initial_W = network.split(case.now.initial_params)[layer]
        W = network.split(network.params)[layer]
        started_equal = (initial_W == initial_W[0]).all(axis=1)
        still_equal = np.isclose(W, W[0], rtol=1e-6, atol=1e-12).all(axis=1)
        twins = np.flatnonzero(started_equal & still_equal).tolist()
        if len(twins) > 1:
            text = _("{count} neurons of {layer} started equal, so they learn the same and act as one.")
            text = text.format(count=len(twins), layer=_layer_name(case, layer))
            neurons = tuple(Node(layer, neuron) for neuron in twins)
            return Advice(text, _("Use random weights"), partial(new_weights, start="xavier"), neurons=neurons)
    return None


def _too_straight(case: Case) -> Advice | None:
    """The network is linear, and the classes need a curved boundary."""
    is_linear = all(activation.is_linear for activation in _hidden_activations(case))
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
        return Advice(text, _("Use tanh"), fix, neurons=case.now.nodes(*case.hidden))
    if is_straight:
        text = _("The output alone draws straight lines, and none separates these classes.")
    else:
        text = _("The output alone only weighs and adds its inputs, and no such sum separates these classes.")
    return Advice(text, _("Add a hidden layer"), fixes.add_hidden_layer, neurons=case.now.nodes(0))


def _overshooting(case: Case) -> Advice | None:
    """The learning rate is too large."""
    if LOSSES[case.now.learning.loss].counts_mistakes or not case.does_badly or len(case.curve) < 3:
        return None
    if case.loss_is_growing():
        text = _("The loss is growing: each step overshoots further than the last.")
    elif case.is_stuck and case.loss_is_jumping():
        text = _("The loss jumps up and down: the steps are too large to settle.")
    else:
        return None
    rate = fixes.smaller_rate(case.now.learning.rate)
    label = _("Reset with rate {rate}").format(rate=format_brief(rate))
    return Advice(text, label, partial(fixes.redraw_with_rate, rate=rate))


def _dead_relus(case: Case) -> Advice | None:
    """Half or more of a layer's ReLUs give 0 for every row."""
    for index, layer in enumerate(case.network.layers):
        if not (ACTIVATIONS[layer.activation].can_die and case.is_stuck):
            continue
        z = case.trace.layers[index].z
        is_dead = (z <= 0).all(axis=1)
        dead = np.flatnonzero(is_dead).tolist()
        if len(dead) >= layer.neurons / 2:
            text = _("In {layer}, {dead} of {count} ReLUs never fire, so they cannot learn.")
            text = text.format(layer=_layer_name(case, index), dead=len(dead), count=layer.neurons)
            lift = np.where(is_dead, -np.median(z, axis=1), 0.0)  # so that each fires for half of the rows
            fix = partial(fixes.wake_neurons, layer=index, lift=lift)
            neurons = tuple(Node(index, neuron) for neuron in dead)
            return Advice(text, _("Wake them, as leaky ReLUs"), fix, neurons=neurons)
    return None


def _saturation(case: Case) -> Advice | None:
    """A layer's sums lie far out, where its activation has almost no slope."""
    for index, layer in enumerate(case.network.layers):
        slope_matters = index in case.hidden or LOSSES[case.now.learning.loss].needs_slope
        if not (ACTIVATIONS[layer.activation].saturates and slope_matters and case.is_stuck):
            continue
        z = case.trace.layers[index].z
        steepest = slope_at(layer, np.zeros(1))
        is_flat = slope_at(layer, z) < FLAT_SLOPE * steepest
        if is_flat.mean() > SATURATED_SHARE:
            text = _("The sums in {layer} are so large that its curve is flat there, and it hardly learns.")
            text = text.format(layer=_layer_name(case, index))
            fix = partial(fixes.shrink_weights, layer=index, divisor=float(np.abs(z).mean()))
            return Advice(text, _("Shrink its weights"), fix, neurons=case.now.nodes(index))
    return None


def _vanishing(case: Case) -> Advice | None:
    """The gradient shrinks in each of many layers, until the first gets almost none."""
    if len(case.hidden) < DEEP or not case.is_stuck:
        return None
    if not any(activation.saturates for activation in _hidden_activations(case)):
        return None
    first, *_between, last = gradient_sizes(case.trace)
    if not 0 < FADED * first < last:
        return None
    times = float(f"{last / first:.1g}")  # to one digit
    text = _("The gradient fades on its way back: layer 1 gets {times} times less than the output.")
    fix = partial(fixes.use_hidden_activation, name="elu")
    return Advice(text.format(times=f"{times:,.0f}"), _("Use ELU"), fix, neurons=case.now.nodes(0))


def _overfitting(case: Case) -> Advice | None:
    epoch = case.overfitting_since()
    if epoch is None:
        return None
    text = _("It is overfitting: since epoch {epoch:,} the test loss has risen while the training loss fell.")
    return Advice(text.format(epoch=epoch), _("Go back there"), partial(replay.rewind, position=Position(epoch)))


def _stalled(case: Case) -> Advice | None:
    """When no other cause is found. Noisy data stalls too, but then its neighbours do no better."""
    if not case.is_stuck or case.epochs_since_edit < STALLED:
        return None
    if case.has_accuracy:
        score = case.scores.train_accuracy
    else:
        score = 1 - np.divide(case.scores.train_loss, case.baseline_loss)  # NumPy's division allows a baseline of 0
    if neighbour_score(case.now.data) < score + CLEAR_LEAD:
        return None
    text = _(
        "The loss has stalled, though nearby rows show a pattern to learn. The network may be too small, or held back by its settings."
    )
    return Advice(text, _("Try a deeper one, with Adam"), fixes.strengthen)


def _hidden_activations(case: Case) -> list[Activation]:
    return [ACTIVATIONS[layer.activation] for layer in case.network.layers[:-1]]


def _layer_name(case: Case, layer: int) -> str:
    if layer in case.hidden:
        return _("layer {number}").format(number=layer + 1)
    return _("the output")


# The surest first.
CAUSES: list[Callable[[Case], Advice | None]] = [
    _blocking_step,
    _short_range,
    _twins,
    _too_straight,
    _overshooting,
    _dead_relus,
    _saturation,
    _vanishing,
    _overfitting,
    _stalled,
]
