"""The lines of the working for batch normalisation, which lies between a neuron's sum s and its z.

Its numbers are named by words, since their usual letters are taken: β by momentum, and σ by the starting weights.
"""

from neuralplay.analysis.working.sample import Sample
from neuralplay.core.buffers import NormBuffers
from neuralplay.core.operations import NORM_EPSILON, NORM_MOMENTUM
from neuralplay.experiment.state import Node
from neuralplay.experiment.stepper import BatchSteps
from neuralplay.text.translation import _

EPSILON_TEXT = f"{NORM_EPSILON:.5f}"


def forward_lines(sample: Sample, node: Node, norm: NormBuffers) -> list[str]:
    """From the sum s to z."""
    notation = sample.notation
    number = notation.number
    s = number(sample.s(node))
    mean = number(norm.mean[node.neuron, 0])
    variance = notation.fine(norm.variance[node.neuron, 0])
    spread = notation.fine(norm.spread[node.neuron, 0])
    s_hat = number(norm.s_hat[node.neuron, sample.column])
    scale = notation.weight(norm.scale[node.neuron, 0])
    shift = notation.weight(norm.shift[node.neuron, 0])
    z = notation.style.result(number(sample.z(node)))

    if norm.uses_batch:
        lines = _batch_statistics(sample, node, norm)
    elif sample.is_training:
        text = _("A batch of one uses the running mean {mean} and variance {variance}.")
        lines = [notation.style.aside(text.format(mean=mean, variance=variance))]
    else:
        text = _("Evaluation uses the running mean {mean} and variance {variance}.")
        lines = [notation.style.aside(text.format(mean=mean, variance=variance))]
    return [
        *lines,
        f"{_('spread = √(variance + ε)')} = √({variance} + {EPSILON_TEXT}) = {spread}",
        f"{_('ŝ = (s − mean) / spread')} = ({s} − ({mean})) / {spread} = {s_hat}",
        f"{_('z = scale·ŝ + shift')} = ({scale})({s_hat}) + ({shift}) = {z}",
    ]


def _batch_statistics(sample: Sample, node: Node, norm: NormBuffers) -> list[str]:
    notation = sample.notation
    sums = sample.trace.layers[node.layer].s[node.neuron]
    mean = norm.mean[node.neuron, 0]
    variance = norm.variance[node.neuron, 0]
    rows = len(sums)
    squares = notation.squares((sums - mean).tolist())
    mean_formula = _("batch's mean = Σ s / {rows}").format(rows=rows)
    variance_formula = _("variance = Σ (s − mean)² / {rows}").format(rows=rows)
    return [
        f"{mean_formula} = [{notation.added(sums.tolist(), notation.number)}] / {rows} = {notation.number(mean)}",
        f"{variance_formula} = [{squares}] / {rows} = {notation.fine(variance)}",
    ]


def backward_lines(sample: Sample, node: Node, norm: NormBuffers) -> list[str]:
    """From δ to the gradients of the scale and the shift, and to ∂E/∂s."""
    return [*_parameter_gradients(sample, node, norm), *_sum_gradient(sample, node, norm)]


def _parameter_gradients(sample: Sample, node: Node, norm: NormBuffers) -> list[str]:
    fine = sample.notation.fine
    scale_name, shift_name = sample.norm_parameters(node)
    so_far = slice(sample.column + 1)
    deltas = sample.trace.layers[node.layer].delta[node.neuron, so_far]
    s_hats = norm.s_hat[node.neuron, so_far]
    delta = deltas[-1]
    s_hat = s_hats[-1]
    scale_gradient = sample.gradient_as_result(delta * s_hat, deltas @ s_hats)
    shift_gradient = sample.gradient_as_result(delta, deltas.sum())
    return [
        f"∂E/∂{scale_name} = δ·ŝ = ({fine(delta)})({sample.notation.number(s_hat)}) = {scale_gradient}",
        f"∂E/∂{shift_name} = δ = {shift_gradient}",
    ]


def _sum_gradient(sample: Sample, node: Node, norm: NormBuffers) -> list[str]:
    notation = sample.notation
    style = notation.style
    fine = notation.fine
    buffers = sample.trace.layers[node.layer]
    delta = fine(sample.delta(node))
    stretch = f"({notation.weight(norm.scale[node.neuron, 0])} / {fine(norm.spread[node.neuron, 0])})"
    result = style.result(style.gradient(fine(sample.grad_s(node))))
    if not norm.uses_batch:
        return [f"∂E/∂s = {_('(scale / spread)')}·δ = {stretch}({delta}) = {result}"]

    deltas = buffers.delta[node.neuron]
    s_hats = norm.s_hat[node.neuron]
    rows = len(deltas)
    total = fine(deltas.sum())
    weighted_total = fine(deltas @ s_hats)
    formula = f"{_('(scale / spread)')}(δ − Σ δ / {rows} − ŝ·Σ δŝ / {rows})"
    s_hat = notation.number(s_hats[sample.column])
    worked = f"{stretch}[{delta} − ({total}) / {rows} − ({s_hat})({weighted_total}) / {rows}]"
    return [
        style.aside(_("Through the mean and spread, s moves every sample's loss.")),
        f"Σ δ = {notation.added(deltas.tolist(), fine)} = {total}",
        f"Σ δŝ = {notation.added((deltas * s_hats).tolist(), fine)} = {weighted_total}",
        f"∂E/∂s = {formula} = {worked} = {result}",
    ]


def running_lines(sample: Sample, node: Node, norm: NormBuffers, batch: BatchSteps) -> list[str]:
    """How an update moves the running mean and variance toward the batch's."""
    notation = sample.notation
    style = notation.style
    fine = notation.fine
    if not norm.uses_batch:
        return [style.aside(_("A batch of one leaves the running mean and variance as they are."))]
    old = norm.part_of(sample.state.network.params)
    new = norm.part_of(batch.new)
    place = node.neuron, 0
    rows = len(batch.rows)
    old_share = 1 - NORM_MOMENTUM
    mean = f"{old_share:g}({fine(old.mean[place])}) + {NORM_MOMENTUM}({fine(norm.mean[place])})"
    unbiased = f"({fine(norm.variance[place])})({rows} / {rows - 1})"
    variance = f"{old_share:g}({fine(old.variance[place])}) + {NORM_MOMENTUM}{unbiased}"
    note = style.aside(_("; the last factor makes the variance unbiased"))
    return [
        style.aside(_("The batch's mean cancels the bias, so its gradient is 0 but for rounding.")),
        f"{_('new running mean')} = {mean} = {style.result(fine(new.mean[place]))}",
        f"{_('new running variance')} = {variance} = {style.result(fine(new.variance[place]))}{note}",
    ]
