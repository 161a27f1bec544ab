"""The lines of the working that are particular to a dense layer.

A neuron's `source` is the number of one of its inputs. The source after the last input is the bias.
"""

from collections.abc import Callable

import numpy as np

from neuralplay.analysis.linear import folded_matrix
from neuralplay.analysis.working import dropout
from neuralplay.analysis.working.activations import slope_line
from neuralplay.analysis.working.sample import Sample
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.experiment.state import Node
from neuralplay.experiment.stepper import StepCursor
from neuralplay.experiment.weight import has_threshold, is_filter, is_given_pictures, neuron_name, sum_letter
from neuralplay.text.translation import _

FORMULA_TERMS = 4  # that the formula names, before its dots
NEGLIGIBLE_WEIGHT = 1e-12  # too small to divide by


def weighted_sum(sample: Sample, node: Node, with_formula: bool) -> list[str]:
    """z = w₁x₁ + w₂x₂ + … + b. In a normalised layer, this sum is called s."""
    notation = sample.notation
    buffers = sample.trace.layers[node.layer]
    weights = buffers.W[node.neuron, :-1]
    bias = float(buffers.W[node.neuron, -1])
    inputs = buffers.x[:-1, sample.column]
    if _has_too_many_pixels(sample, node):
        terms = notation.largest_products(weights, inputs, notation.weight, notation.given)
    else:
        terms = notation.products(weights.tolist(), inputs.tolist(), notation.given)
    s = sample.s(node)
    result = notation.style.result(notation.number(s))

    lines = [_formula(sample, node)] if with_formula else []
    if _shows_threshold(sample, node):
        total = notation.number(s - bias)
        lines.append(f"Σwx = {terms} = {total}")
        lines.append(f"z = Σwx − {_threshold_name(sample, node)} = {total} − ({notation.weight(-bias)}) = {result}")
    else:
        letter = sum_letter(sample.state.network, node.layer)
        lines.append(f"{letter} = {terms} + ({notation.weight(bias)}) = {result}")
    return lines


def boundary(sample: Sample, node: Node) -> list[str]:
    """For a neuron with two inputs, the line on which z = 0."""
    if _input_count(sample, node) != 2:
        return []
    notation = sample.notation
    buffers = sample.trace.layers[node.layer]
    w1, w2, bias = folded_matrix(sample.state.network, node.layer)[node.neuron].tolist()
    x1 = _input_name(sample, node, 0)
    x2 = _input_name(sample, node, 1)
    if abs(w2) > NEGLIGIBLE_WEIGHT:
        slope = -w1 / w2
        intercept = -bias / w2
        sign = "−" if intercept < 0 else "+"
        line = f"{x2} = {notation.number(slope)} {x1} {sign} {notation.number(abs(intercept))}"
    elif abs(w1) > NEGLIGIBLE_WEIGHT:
        line = f"{x1} = {notation.number(-bias / w1)}"
    elif buffers.norm is not None:
        return [notation.style.aside(_("z is the same for every input, so there is no boundary."))]
    else:
        return [notation.style.aside(_("Both weights are 0, so there is no boundary."))]

    is_boundary = ACTIVATIONS[buffers.layer.activation].is_bounded and not sample.state.by_class
    text = _("Boundary, where z = 0: {line}") if is_boundary else _("z is 0 on the line {line}")
    return [notation.style.aside(text.format(line=line))]


def hidden_delta(sample: Sample, node: Node, terms_sent_back: Callable[[], str]) -> list[str]:
    """δ = f′(z)·Σ wδ, whose terms come from the next layer."""
    result = sample.delta_as_result(node)
    terms = terms_sent_back()
    slope = sample.notation.fine(sample.slope(node))
    formula = f"Σ w{sample.grad_s_symbol(node.layer + 1)}"
    mask = sample.mask(node)
    if mask is None:
        return [slope_line(sample, node), f"δ = f′(z)·{formula} = ({slope})[{terms}] = {result}"]
    worked = f"({slope})({sample.notation.given(mask)})[{terms}]"
    delta_line = f"δ = f′(z)·{_('mask')}·{formula} = {worked} = {result}"
    return [dropout.mask_line(sample, node, mask), slope_line(sample, node), delta_line]


def sent_back(sample: Sample, earlier: Node) -> str:
    """The terms of Σ wδ, which a dense layer sends back to a neuron of the layer before it.

    A normalised layer has ∂E/∂s in the place of δ, here and in its gradients.
    """
    buffers = sample.trace.layers[earlier.layer + 1]
    notation = sample.notation
    weights = buffers.W[:, sample.handed_on(earlier)]
    grad_s = buffers.grad_s[:, sample.column]
    if is_filter(sample.state.network, earlier):
        return notation.largest_products(weights, grad_s, notation.weight, notation.fine)
    return notation.products(weights.tolist(), grad_s.tolist(), notation.fine)


def gradients(sample: Sample, node: Node, cursor: StepCursor) -> list[str]:
    """∂E/∂w = δ·x for each weight, and ∂E/∂b = δ."""
    notation = sample.notation
    grad_s = sample.grad_s(node)
    symbol = sample.grad_s_symbol(node.layer)
    x = sample.trace.layers[node.layer].x[:, sample.column]
    so_far = cursor.gradient_so_far(node.layer, node.neuron)
    bias = _input_count(sample, node)
    lines = []
    for name, source in _shown_sources(sample, node).items():
        if source == bias:
            worked = symbol
        else:
            numbers = f"({notation.fine(grad_s)})({notation.given(x[source])})"
            worked = f"{symbol}·{_input_name(sample, node, source)} = {numbers}"
        result = sample.gradient_as_result(grad_s * x[source], so_far[source])
        lines.append(f"∂E/∂{name} = {worked} = {result}")
    return lines


def parameters(sample: Sample, node: Node) -> dict[str, int]:
    """The parameters to show of a neuron: by name, the index of each in the network's flat vector."""
    layout = sample.state.network.layout
    sources = _shown_sources(sample, node)
    return {name: layout.index(node.layer, node.neuron, source) for name, source in sources.items()}


def _formula(sample: Sample, node: Node) -> str:
    inputs = _input_count(sample, node)
    named = range(min(inputs, FORMULA_TERMS))
    terms = [f"{sample.weight_name(node, source)}·{_input_name(sample, node, source)}" for source in named]
    if inputs > FORMULA_TERMS:
        terms.append("…")
    if _shows_threshold(sample, node):
        ending = f"− {_threshold_name(sample, node)}"
    else:
        ending = f"+ {sample.weight_name(node, inputs)}"
    return f"{sum_letter(sample.state.network, node.layer)} = {' + '.join(terms)} {ending}"


def _shows_threshold(sample: Sample, node: Node) -> bool:
    return sample.threshold and has_threshold(sample.state.network, node.layer)


def _shown_sources(sample: Sample, node: Node) -> dict[str, int]:
    """The sources of the first weights and of the bias, by their names.

    A picture's first pixels are blank, so the chosen weight and those of the largest inputs take their place.
    """
    style = sample.notation.style
    inputs = _input_count(sample, node)
    shown = list(range(min(inputs, style.most_terms)))
    if _has_too_many_pixels(sample, node):
        x = sample.trace.layers[node.layer].x[:-1, sample.column]
        shown = np.argsort(-np.abs(x), kind="stable")[: style.most_largest].tolist()
        if sample.source is not None:
            shown.insert(0, sample.source)
    return {sample.weight_name(node, source): source for source in [*shown, inputs]}


def _has_too_many_pixels(sample: Sample, node: Node) -> bool:
    """Whether the neuron is given a picture or maps, with more cells than the style writes out."""
    has_many = _input_count(sample, node) > sample.notation.style.most_terms
    return has_many and is_given_pictures(sample.state.network, node.layer)


def _threshold_name(sample: Sample, node: Node) -> str:
    return neuron_name(sample.state.network, "T", node)


def _input_count(sample: Sample, node: Node) -> int:
    return sample.state.network.layout.blocks[node.layer].weights


def _input_name(sample: Sample, node: Node, source: int) -> str:
    symbol = sample.state.symbol(Node(node.layer - 1, source))
    if "=" in symbol:  # as in "colour = red", whose sign must not be taken for the equation's
        symbol = f"[{symbol}]"
    return sample.notation.style.text(symbol)
