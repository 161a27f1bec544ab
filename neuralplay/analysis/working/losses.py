"""The lines of the working for each loss: the loss E itself, and the δ of an output neuron.

`targets` are those of the whole batch, (outputs, rows).
"""

from collections.abc import Callable
from typing import NamedTuple

from neuralplay.analysis.working.activations import slope_line
from neuralplay.analysis.working.notation import Notation
from neuralplay.analysis.working.sample import Sample
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array
from neuralplay.core.losses import LOSSES
from neuralplay.core.settings import LossName
from neuralplay.experiment.state import Node
from neuralplay.text.translation import _


class Output(NamedTuple):
    """What one output neuron gave, and its target."""

    y: float
    t: float


def error_lines(sample: Sample, node: Node, targets: Array) -> list[str]:
    """One output neuron's error e, and the loss E of the whole sample."""
    notation = sample.notation
    buffers = sample.trace.output
    ys = buffers.a[:, sample.column].tolist()
    ts = targets[:, sample.column].tolist()
    outputs = [Output(y, t) for y, t in zip(ys, ts, strict=True)]

    y, t = outputs[node.neuron]
    error = notation.style.result(notation.fine(y - t))
    error_line = f"e = y − t = {notation.number(y)} − ({notation.given(t)}) = {error}"

    loss_name = sample.state.learning.loss
    this_row = slice(sample.column, sample.column + 1)
    (loss,) = LOSSES[loss_name].of_rows(buffers.z[:, this_row], targets[:, this_row], buffers.layer)
    result = notation.style.result(notation.fine(loss))
    return [error_line, LOSS_WORKING[loss_name].loss_line(sample, outputs, result)]


def _squared(sample: Sample, outputs: list[Output], result: str) -> str:
    notation = sample.notation
    terms = [f"½({notation.fine(y - t)})²" for y, t in outputs[: notation.style.most_terms]]
    return f"E = {_sum_sign(outputs)}½e² = {_added(notation, terms, outputs)} = {result}"


def _cross_entropy(sample: Sample, outputs: list[Output], result: str) -> str:
    notation = sample.notation
    most = notation.style.most_terms
    if _has_joint_output(sample):
        counted = [output for output in outputs if output.t != 0]
        terms = [_log_term(notation, t, y) for y, t in counted[:most]]
        return f"E = −Σ t ln y = −[{_added(notation, terms, counted)}] = {result}"

    terms = []
    for y, t in outputs[:most]:
        if t != 0:
            terms.append(_log_term(notation, t, y))
        if t != 1:
            terms.append(_log_term(notation, 1 - t, 1 - y))
    formula = f"−{_sum_sign(outputs)}[t ln y + (1 − t) ln(1 − y)]"
    return f"E = {formula} = −[{_added(notation, terms, outputs)}] = {result}"


def _perceptron(sample: Sample, outputs: list[Output], result: str) -> str:
    return _("E is 1 for a wrong answer, and 0 for a right one: {loss}").format(loss=result)


def _delta_rule(sample: Sample, node: Node, targets: Array) -> list[str]:
    fine = sample.notation.fine
    ys = sample.trace.output.a[:, sample.column]
    errors = ys - targets[:, sample.column]
    error = fine(errors[node.neuron])
    result = sample.delta_as_result(node)
    if _has_joint_output(sample):
        weighted_error = fine(errors @ ys)
        return [f"δ = y(e − Σ e·y) = ({fine(sample.a(node))})({error} − ({weighted_error})) = {result}"]
    return [slope_line(sample, node), f"δ = e·f′(z) = ({error})({fine(sample.slope(node))}) = {result}"]


def _error_rule(sample: Sample, node: Node, targets: Array) -> list[str]:
    return [f"δ = e = y − t = {sample.delta_as_result(node)}"]


def _has_joint_output(sample: Sample) -> bool:
    return ACTIVATIONS[sample.trace.output.layer.activation].is_joint


def _sum_sign(outputs: list[Output]) -> str:
    return "Σ " if len(outputs) > 1 else ""


def _added(notation: Notation, terms: list[str], outputs: list[Output]) -> str:
    """The terms as a sum. It ends in dots if there are more outputs than the style writes out."""
    dots = " + …" if len(outputs) > notation.style.most_terms else ""
    return " + ".join(terms) + dots


def _log_term(notation: Notation, factor: float, probability: float) -> str:
    """t ln(y), with a factor of 1 left out."""
    return f"{notation.given(factor)} ln({notation.fine(probability)})".removeprefix("1 ")


class LossWorking(NamedTuple):
    loss_line: Callable[[Sample, list[Output], str], str]  # its last argument is the text of the loss
    delta_lines: Callable[[Sample, Node, Array], list[str]]


LOSS_WORKING: dict[LossName, LossWorking] = {
    "squared": LossWorking(_squared, _delta_rule),
    "cross_entropy": LossWorking(_cross_entropy, _error_rule),
    "perceptron": LossWorking(_perceptron, _error_rule),
}
