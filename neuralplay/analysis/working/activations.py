"""The lines of the working for a neuron's activation, and for its slope."""

import re
from math import exp

from neuralplay.analysis.working.sample import Sample
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.experiment.state import Node
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _

# Outside this range of z, exp(z) is too small or too large to write out.
LOWEST_POWER = -3
HIGHEST_POWER = 9
LONE_A = r"(?<![a-z])a(?![a-z])"  # the letter a, where it is not part of a word


def activation_line(sample: Sample, node: Node, with_formula: bool) -> str:
    """a = f(z)"""
    notation = sample.notation
    activation = ACTIVATIONS[sample.trace.layers[node.layer].layer.activation]
    if activation.is_joint:
        worked = _softmax(sample, node)
    else:
        name = _(activation.label)
        worked = f"{name}({notation.number(sample.z(node))})"
        if with_formula:
            worked = f"{name}(z) = {worked}"
    result = notation.style.result(notation.number(sample.a(node)))
    return f"{sample.activation_symbol(node)} = {worked} = {result}"


def _softmax(sample: Sample, node: Node) -> str:
    number = sample.notation.number
    buffers = sample.trace.layers[node.layer]
    z = sample.z(node)
    largest_z = buffers.z[:, sample.column].max()
    # The largest output is exp(0) / Σ exp(z − max), which gives that sum.
    shifted_sum = 1 / buffers.a[:, sample.column].max()
    if LOWEST_POWER < largest_z < HIGHEST_POWER:
        return f"exp(z) / Σ exp(z) = exp({number(z)}) / {number(shifted_sum * exp(largest_z))}"
    return f"exp(z − max) / Σ exp(z − max) = exp({number(z - largest_z)}) / {number(shifted_sum)}"


def unscaling_line(sample: Sample, node: Node) -> str:
    """From an output, which is a scaled number, to the answer in the table's own units."""
    style = sample.notation.style
    data = sample.state.data
    target = node.neuron
    name = style.text(data.table.target_names[target])
    scale = format_brief(data.preparation.target_scale[target])
    centre = format_brief(data.preparation.target_centre[target])
    output = sample.trace.output.a[target, sample.column]
    answer = format_brief(float(data.in_units(output, target)))
    result = style.result(sample.notation.conceal(output, answer))
    note = style.aside(_("; the network works on scaled numbers"))
    return f"{name} = {scale}·{sample.state.symbol(node)} + ({centre}) = {result}{note}"


def slope_line(sample: Sample, node: Node) -> str:
    """f′(z): its formula with the neuron's name for a, then with the neuron's output, then its value."""
    notation = sample.notation
    activation = ACTIVATIONS[sample.trace.layers[node.layer].layer.activation]
    formula = _(activation.slope_formula)
    named = re.sub(LONE_A, sample.activation_symbol(node), formula)
    worked = re.sub(LONE_A, f"({notation.number(sample.a(node))})", formula)
    value = notation.fine(sample.slope(node))
    distinct_steps = dict.fromkeys([named, worked, value])
    return " = ".join(["f′(z)", *distinct_steps])
