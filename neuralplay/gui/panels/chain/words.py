"""What a chain's boxes and arrows say."""

from typing import NamedTuple

from neuralplay.analysis.chain import Chain, Link, Quantity, product
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.settings import LossName
from neuralplay.experiment.weight import indexed, neuron_name, sum_letter, weight_name
from neuralplay.gui.session.frame import Frame
from neuralplay.text.names import subscript
from neuralplay.text.numbers import format_fixed
from neuralplay.text.translation import _

MOST_LETTERS = 6  # of a class's name


class LossSlope(NamedTuple):
    """∂E/∂y, in LaTeX."""

    usual: str
    for_softmax: str


LOSS_SLOPES: dict[LossName, LossSlope] = {
    "squared": LossSlope("y - t", "y - t"),
    "cross_entropy": LossSlope(r"\frac{y - t}{y(1 - y)}", r"-\frac{t}{y}"),
    "perceptron": LossSlope("0", "0"),
}


class Words:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._state = frame.now

    def name(self, quantity: Quantity) -> str:
        network = self._state.network
        if quantity.kind == "w":
            return weight_name(network, self._frame.view.weight)
        if quantity.kind == "E":
            return "E"
        if quantity.place:
            return indexed(neuron_name(network, self._letter(quantity), quantity.node), quantity.place)
        if self._letter(quantity) != "y":
            return neuron_name(network, self._letter(quantity), quantity.node)
        if self._state.by_class:
            return f"y({self._state.data.table.classes[quantity.node.neuron][:MOST_LETTERS]})"
        return subscript("y", quantity.node.neuron) if network.output.neurons > 1 else "y"

    def definition(self, quantity: Quantity) -> str:
        """Its name, with what it is."""
        name = self.name(quantity)
        if quantity.kind == sum_letter(self._state.network, quantity.node.layer):
            return f"{name} = Σ w·{_input_letter(quantity)} + b"
        if quantity.kind == "z":
            return _("{name} = scale·ŝ + shift").format(name=name)
        if quantity.kind == "a":
            activation = self._state.network.layers[quantity.node.layer].activation
            return f"{name} = {_(ACTIVATIONS[activation].label)}(z)"
        if quantity.kind == "E":
            return _("loss E")
        is_bias = self._frame.view.weight.is_bias(self._state.network)
        words = _("bias {name}") if is_bias else _("weight {name}")
        return words.format(name=name)

    def value(self, quantity: Quantity) -> str:
        return self._frame.conceal(quantity.value, format_fixed(quantity.value, self._frame.view.decimals + 1))

    def moved(self, quantity: Quantity) -> str:
        sign = "+" if quantity.moved > 0 else ""
        return sign + self.slope(quantity.moved)

    def slope(self, value: float) -> str:
        return self._frame.fine(value)

    def formulas(self, source: Quantity, link: Link) -> list[str]:
        """The link's slope in LaTeX, from the longest way to write it to the shortest."""
        if "chain_formulas" in self._frame.hidden_controls:
            return []
        derivative = rf"\frac{{\partial {self._letter(link.to)}}}{{\partial {self._letter(source)}}}"
        rule = self._rule(source, link)
        return [f"{derivative} = {rule}", derivative] if rule else [derivative]

    def equations(self, chain: Chain) -> list[str]:
        """The chain rule in numbers, from the longest way to write it to the shortest."""
        every_link = [self._factor(link.slope) for link in chain.trunk]
        whole_trunk = [self._factor(product(chain.trunk))] if chain.trunk else []
        ways = [every_link]
        if chain.branches:
            terms = [self._factor(product(branch)) for branch in chain.branches]
            if chain.others:
                rest = self.slope(chain.sum_of_others)
                terms.append(_("({value} from {count} more)").format(value=rest, count=chain.others))
            every_branch = f"[{' + '.join(terms)}]"
            summed = _("[{value} from {count} branches]").format(
                value=self.slope(chain.sum_of_branches), count=len(chain.branches) + chain.others
            )
            ways = [
                [*every_link, every_branch],
                [*whole_trunk, every_branch],
                [*every_link, summed],
                [*whole_trunk, summed],
            ]
        left = f"∂E/∂{self.name(chain.start)}"
        result = self.slope(chain.product)
        worked = [f"{left} = {' × '.join(factors)} = {result}" for factors in ways]
        return [*worked, f"{left} = {result}"]

    def _factor(self, value: float) -> str:
        return f"({self.slope(value)})" if value < 0 else self.slope(value)

    def _letter(self, quantity: Quantity) -> str:
        if quantity.kind == "a":
            return "y" if self._state.is_output(quantity.node) else "h"
        if quantity.kind == "w" and self._frame.view.weight.is_bias(self._state.network):
            return "b"
        return quantity.kind

    def _rule(self, source: Quantity, link: Link) -> str:
        """What the slope is equal to, where a short formula says so."""
        activation = ACTIVATIONS[self._state.network.layers[source.node.layer].activation]
        match link.rule:
            case "input" if self._letter(source) == "b":
                return "1"
            case "input":
                return _input_letter(source)
            case "normalisation":
                return r"\frac{\mathrm{scale}}{\mathrm{spread}}"
            case "weight":
                return "w"
            case "activation" if activation.saturates:
                latex = activation.slope_formula.replace("−", "-").replace("²", "^2")
                return latex.replace("a", self._letter(link.to))
            case "activation":
                return "f'(z)"
            case "loss":
                slopes = LOSS_SLOPES[self._state.learning.loss]
                return slopes.for_softmax if activation.is_joint else slopes.usual
        return ""


def _input_letter(quantity: Quantity) -> str:
    """What the inputs of its layer are called."""
    return "x" if quantity.node.layer == 0 else "h"
