"""The selected neuron's arithmetic, written out as lines of HTML."""

from html import escape

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.gui import theme
from neuralplay.gui.frame import Frame
from neuralplay.gui.view import Node
from neuralplay.gui.widgets.text import colored
from neuralplay.text import _

MOST_TERMS = 9


def forward(frame: Frame) -> list[str]:
    node, number = frame.view.selected, frame.number
    this = frame.probed.layers[node.layer]
    *weights, bias = this.W[node.neuron].tolist()
    z, a = float(this.z[node.neuron, 0]), float(this.a[node.neuron, 0])
    inputs = this.x[:-1, 0]
    terms = [
        f"({_signed(frame, w)})&#8288;({_plain(frame, x)})"
        for w, x in zip(weights[:MOST_TERMS], inputs, strict=False)
    ]
    if len(weights) > MOST_TERMS:
        rest = float(this.W[node.neuron, MOST_TERMS:-1] @ inputs[MOST_TERMS:])
        terms.append(
            _("({value} from {count} more)").format(value=number(rest), count=len(weights) - MOST_TERMS)
        )
    if frame.view.threshold:
        total, threshold = number(z - bias), _signed(frame, -bias)
        lines = [
            f"Σwx = {' + '.join(terms)} = {total}",
            f"z = Σwx − T = {total} − ({threshold}) = <b>{number(z)}</b>",
        ]
    else:
        lines = [f"z = {' + '.join(terms)} + ({_signed(frame, bias)}) =&nbsp;<b>{number(z)}</b>"]
    name, symbol = _(ACTIVATIONS[this.layer.activation].label), frame.symbol(node)
    if this.layer.activation == "softmax":
        top = float(this.z.max())
        total = number(1 / float(this.a.max()))
        lines.append(
            f"{symbol} = e<sup>z − max</sup> / Σ e<sup>z − max</sup> = e<sup>{number(z - top)}</sup> / {total} = <b>{number(a)}</b>"
        )
    else:
        lines.append(f"{symbol} = {name}({number(z)}) = <b>{number(a)}</b>")
    if len(weights) == 2:
        lines.append(colored(_boundary(frame, weights[0], weights[1], bias), theme.colors.muted))
    return lines


def _boundary(frame: Frame, w1: float, w2: float, bias: float) -> str:
    """The line on which z = 0."""
    first, second = (escape(frame.symbol(Node(frame.view.selected.layer - 1, index))) for index in (0, 1))
    if abs(w2) > 1e-12:
        offset = -bias / w2
        line = f"{second} = {frame.number(-w1 / w2)} {first} {'−' if offset < 0 else '+'} {frame.number(abs(offset))}"
    elif abs(w1) > 1e-12:
        line = f"{first} = {frame.number(-bias / w1)}"
    else:
        return _("Both weights are 0, so there is no boundary.")
    return _("Boundary, where z = 0: {line}").format(line=line)


def _signed(frame: Frame, value: float) -> str:
    return colored(frame.number(value), theme.colors.of_text(value))


def _plain(frame: Frame, value: float) -> str:
    """A whole number needs no decimals."""
    return (
        frame.number(value).split(".")[0]
        if value == round(value) and abs(value) < 1e6
        else frame.number(value)
    )
