"""Why a network is not learning, when there is something true to say.

Most causes can also be found in a healthy network. So each is named only while the run does badly.
"""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from neuralplay.analysis.preflight import Advice, smooth_steps
from neuralplay.analysis.signals import curves_would_help, gradient_sizes, neighbour_score, sample_pass
from neuralplay.core.activations import ACTIVATIONS, slope_at
from neuralplay.core.arrays import Array
from neuralplay.core.backprop import Trace
from neuralplay.core.batches import Position
from neuralplay.core.losses import can_teach
from neuralplay.experiment import replay
from neuralplay.experiment.edits.layers import insert_layer, set_layer
from neuralplay.experiment.edits.settings import set_learning
from neuralplay.experiment.edits.weights import new_weights, set_neurons
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import Node
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _

RECENT = 20  # epochs
STALLED = 60  # epochs. A healthy run may rest for fewer.


class Case:
    """A run, with the findings that several diagnoses share."""

    def __init__(self, project: Project, scores: Array) -> None:
        self.now, self.network, self.hidden = project.now, project.network, range(len(project.network.layers) - 1)
        curve, first = project.history.curve, project.history.last_change(project.now)
        self.whole = curve[curve[:, 0] <= self.now.position.epoch]
        self.curve = self.whole[self.whole[:, 0] >= first]  # since the last edit, which may have been the cure
        self.loss, self.test_loss, self.accuracy, self.test_accuracy = scores
        self.variance = float(self.now.task.T.var(axis=0).sum()) / 2  # the loss of always giving the mean

    @property
    def does_badly(self) -> bool:
        return bool(self.loss > 0.3 * self.variance if np.isnan(self.accuracy) else self.accuracy < 0.9)

    @cached_property
    def is_stuck(self) -> bool:
        """It does badly, and the second half of its training has hardly helped."""
        if not self.does_badly or len(self.curve) < 2 or np.ptp(self.curve[:, 0]) < 2 * RECENT:
            return False
        halfway = np.searchsorted(self.curve[:, 0], self.curve[[0, -1], 0].mean())
        return bool(self.curve[halfway:, 1].min() > 0.93 * self.curve[:halfway, 1].min())

    @cached_property
    def trace(self) -> Trace:
        return sample_pass(self.now)

    def layer_name(self, layer: int) -> str:
        return _("layer {number}").format(number=layer + 1) if layer in self.hidden else _("the output")

    def nodes(self, *layers: int) -> tuple[Node, ...]:
        return tuple(Node(layer, neuron) for layer in layers for neuron in range(self.network.layers[layer].neurons))


def diagnose(project: Project, scores: tuple[float, ...] | None = None) -> Advice | None:
    """`scores` are the present ones, if they are known already."""
    if project.now.position.epoch == 0:
        return None
    case = Case(project, np.array(scores or project.scores))
    with np.errstate(all="ignore"):
        return next(filter(None, (cause(case) for cause in CAUSES)), None)


def _blocking_step(case: Case) -> Advice | None:
    steps = [index for index, layer in enumerate(case.network.layers) if ACTIVATIONS[layer.activation].flat]
    if (
        not steps
        or not (case.hidden or not can_teach(case.now.learning.loss, case.network.output.activation))
        or not case.does_badly
    ):
        return None
    text = _("The step in {layer} has no slope, so no gradient gets past it.").format(layer=case.layer_name(steps[-1]))
    return Advice(text, _("Use sigmoids"), smooth_steps, neurons=case.nodes(steps[-1]))


def _short_range(case: Case) -> Advice | None:
    output, last = case.network.output, len(case.hidden)
    activation, (low, high) = ACTIVATIONS[output.activation], case.now.data.levels(output)
    floor = -output.scale if output.activation == "elu" else activation.low
    if max(floor - low, high - activation.high) <= 0.05 * (high - low):
        return None
    text = _("A {activation} output cannot reach targets from {low} to {high}.")
    text = text.format(activation=_(activation.label), low=format_brief(low, 3), high=format_brief(high, 3))
    return Advice(
        text, _("Use the identity"), partial(set_layer, index=last, activation="identity"), neurons=case.nodes(last)
    )


def _twins(case: Case) -> Advice | None:
    network = case.network
    for layer in case.hidden:
        W, start = network.split(network.params)[layer], network.split(case.now.initial_params)[layer]
        twins = np.flatnonzero((start == start[0]).all(axis=1) & np.isclose(W, W[0], rtol=1e-6, atol=1e-12).all(axis=1))
        if len(twins) > 1:
            text = _("{count} neurons of {layer} started equal, so they learn the same and act as one.")
            text = text.format(count=len(twins), layer=case.layer_name(layer))
            return Advice(
                text,
                _("Use random weights"),
                partial(new_weights, start="xavier"),
                neurons=tuple(Node(layer, n) for n in twins.tolist()),
            )
    return None


def _too_straight(case: Case) -> Advice | None:
    is_linear = all(name == "identity" for name in case.network.activations[:-1])
    if not (is_linear and case.accuracy < 1 and case.now.position.epoch >= RECENT and curves_would_help(case.now.data)):
        return None
    is_straight = set(case.now.data.features) <= {"x1", "x2"}  # an input such as x₁² bends the boundary
    if case.hidden:
        text = _("Identity layers collapse into one, and no weighted sum of these inputs separates the classes.")
        if is_straight:
            text = _("Identity layers collapse into one, and no straight line separates these classes.")
        return Advice(text, _("Use tanh"), partial(_with_activation, name="tanh"), neurons=case.nodes(*case.hidden))
    text = _("The output alone only weighs and adds its inputs, and no such sum separates these classes.")
    if is_straight:
        text = _("The output alone draws straight lines, and none separates these classes.")
    return Advice(
        text,
        _("Add a hidden layer"),
        lambda project: _afresh(smooth_steps(insert_layer(project, 0))),
        neurons=case.nodes(0),
    )


def _overshooting(case: Case) -> Advice | None:
    if case.now.learning.loss == "perceptron" or not case.does_badly or len(case.curve) < 3:
        return None
    epochs, losses = case.curve[-RECENT:, :2].T
    changes, rate = np.diff(losses), float(f"{case.now.learning.rate / 10:.3g}")
    if losses[-1] > 10 * case.whole[0, 1] and changes[-1] > 0:
        text = _("The loss is growing: each step overshoots further than the last.")
    elif (
        case.is_stuck
        and (np.diff(epochs) == 1).all()
        and (changes > 0).mean() > 0.25
        and np.abs(changes).mean() > 0.15 * losses.mean()
    ):
        text = _("The loss jumps up and down: the steps are too large to settle.")
    else:
        return None
    fix = partial(set_learning, rate=rate)
    return Advice(
        text, _("Reset with rate {rate}").format(rate=format_brief(rate)), lambda project: fix(_afresh(project))
    )


def _dead_relus(case: Case) -> Advice | None:
    for layer, each in enumerate(case.network.layers):
        if each.activation == "relu" and case.is_stuck:
            dead = np.flatnonzero((case.trace.layers[layer].z <= 0).all(axis=1)).tolist()
            if 2 * len(dead) >= each.neurons:
                text = _("In {layer}, {dead} of {count} ReLUs never fire, so they cannot learn.")
                text = text.format(layer=case.layer_name(layer), dead=len(dead), count=each.neurons)
                fix = partial(
                    _woken,
                    layer=layer,
                    lift=np.isin(range(each.neurons), dead) * -np.median(case.trace.layers[layer].z, axis=1),
                )
                return Advice(text, _("Wake them, as leaky ReLUs"), fix, neurons=tuple(Node(layer, n) for n in dead))
    return None


def _saturation(case: Case) -> Advice | None:
    for layer, each in enumerate(case.network.layers):
        slope_counts = layer in case.hidden or case.now.learning.loss == "squared"
        if each.activation in ("sigmoid", "tanh") and slope_counts and case.is_stuck:
            z = case.trace.layers[layer].z
            if (slope_at(each, z) < 0.01 * slope_at(each, np.zeros(1))).mean() > 0.85:
                text = _("The sums in {layer} are so large that its curve is flat there, and it hardly learns.")
                fix = partial(_shrunk, layer=layer, by=float(np.abs(z).mean()))
                return Advice(
                    text.format(layer=case.layer_name(layer)), _("Shrink its weights"), fix, neurons=case.nodes(layer)
                )
    return None


def _vanishing(case: Case) -> Advice | None:
    if len(case.hidden) < 3 or not case.is_stuck or not {"sigmoid", "tanh"} & {*case.network.activations[:-1]}:
        return None
    sizes = gradient_sizes(case.trace)
    if not 0 < 30 * sizes[0] < sizes[-1]:
        return None
    text = _("The gradient fades on its way back: layer 1 gets {times} times less than the output.")
    return Advice(
        text.format(times=f"{float(f'{sizes[-1] / sizes[0]:.1g}'):,.0f}"),
        _("Use ELU"),
        partial(_with_activation, name="elu"),
        neurons=case.nodes(0),
    )


def _overfitting(case: Case) -> Advice | None:
    if np.isnan(case.test_loss) or len(case.curve) < RECENT or len(case.now.data.test.rows) < 10:
        return None
    best = case.whole[np.nan_to_num(case.whole[:, 2], nan=np.inf).argmin()]
    lately = np.median(case.curve[-RECENT:, 2])
    gap = case.test_loss > 0.2 * case.variance if np.isnan(case.accuracy) else case.accuracy - case.test_accuracy > 0.11
    if not (
        gap and min(lately, case.test_loss) > 1.5 * best[2] and case.loss < min(0.7 * best[1], 0.5 * case.test_loss)
    ):
        return None
    text = _("It is overfitting: since epoch {epoch:,} the test loss has risen while the training loss fell.")
    return Advice(
        text.format(epoch=int(best[0])), _("Go back there"), partial(replay.rewind, position=Position(int(best[0])))
    )


def _stalled(case: Case) -> Advice | None:
    """When no other cause is found. Noisy data stalls too, but then its neighbours do no better."""
    if not case.is_stuck or np.ptp(case.curve[:, 0]) < STALLED:
        return None
    score = 1 - case.loss / case.variance if np.isnan(case.accuracy) else case.accuracy
    if neighbour_score(case.now.data) < score + 0.2:
        return None
    text = _(
        "The loss has stalled, though nearby rows show a pattern to learn. The network may be too small, or held back by its settings."
    )
    return Advice(text, _("Try a deeper one, with Adam"), _strengthened)


def _strengthened(project: Project) -> Project:
    if len(project.network.layers) < 4:
        project = insert_layer(project, len(project.network.layers) - 1)
    for index, layer in enumerate(project.network.layers[:-1]):
        project = set_layer(project, index, neurons=max(layer.neurons, 8))
    return _afresh(set_learning(smooth_steps(project), optimizer="adam", rate=0.01, penalty="none"))


def _afresh(project: Project) -> Project:
    return new_weights(project, seed=project.now.learning.seed)


def _with_activation(project: Project, name: str) -> Project:
    for index in range(len(project.network.layers) - 1):
        project = set_layer(project, index, activation=name)
    return _afresh(project)


def _woken(project: Project, layer: int, lift: Array) -> Project:
    """A leak alone would leave them on a straight part of their curve, so their biases are raised too."""
    matrices = project.network.split(project.network.params.copy())
    matrices[layer][:, -1] += lift
    return set_layer(set_neurons(project, [W.tolist() for W in matrices]), layer, activation="leaky_relu")


def _shrunk(project: Project, layer: int, by: float) -> Project:
    matrices = project.network.split(project.network.params)
    return set_neurons(project, [(W / by if index == layer else W).tolist() for index, W in enumerate(matrices)])


# The surest first.
CAUSES: list[Callable[[Case], Advice | None]] = [
    _blocking_step, _short_range, _twins, _too_straight, _overshooting, _dead_relus, _saturation, _vanishing, _overfitting,
    _stalled,
]  # fmt: skip
