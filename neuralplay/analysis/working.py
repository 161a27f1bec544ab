"""A neuron's arithmetic written out: the formula, the same with numbers, then the result.

The lines take their look from a Style, so the neuron panel and "Copy working" say the same.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import exp
from typing import NamedTuple

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.backprop import Trace
from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.experiment.stepper import Stage, StepCursor
from neuralplay.text.names import subscript
from neuralplay.text.numbers import format_brief, format_fine, format_fixed
from neuralplay.text.translation import _, ngettext


class Style(NamedTuple):
    text: Callable[[str], str]  # for words that the user chose
    weight: Callable[[str, float], str]
    result: Callable[[str], str]
    gradient: Callable[[str], str]
    aside: Callable[[str], str]
    table: Callable[[Sequence[Sequence[str]]], str]
    most_terms: int


def _markdown_table(rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [rows[0], ["--:"] * len(rows[0]), *rows[1:]])


MARKDOWN = Style(
    text=lambda text: re.sub(r"([\\`*_\[\]<>|&])", r"\\\1", " ".join(text.split())),
    weight=lambda text, _value: text,
    result="**{}**".format,
    gradient=str,
    aside=str,
    table=_markdown_table,
    most_terms=64,
)


@dataclass(frozen=True)
class Writer:
    """Writes about one column of a trace: the probed input, or one sample of a batch."""

    state: ExperimentState
    trace: Trace
    column: int
    style: Style
    decimals: int
    threshold: bool
    conceal: Callable[[float, str], str]  # a number's text, or what stands for it while a lesson asks for it

    def forward(self, node: Node, with_formula: bool = False) -> list[str]:
        this, style, number = self.trace.layers[node.layer], self.style, self._number
        weights, x = this.W[node.neuron], this.x[:, self.column]
        bias, z, a = weights[-1], this.z[node.neuron, self.column], this.a[node.neuron, self.column]
        terms, lines = self._terms(weights[:-1].tolist(), x[:-1].tolist(), self._input), []
        if with_formula:
            named = [f"{subscript('w', i)}·{self._source(node, i)}" for i in range(min(len(x) - 1, 4))]
            lines.append(f"z = {' + '.join(named)}{' + …' * (len(x) > 5)} {'− T' if self.threshold else '+ b'}")
        if self.threshold:
            lines.append(f"Σwx = {terms} = {number(z - bias)}")
            lines.append(f"z = Σwx − T = {number(z - bias)} − ({self._weight(-bias)}) = {style.result(number(z))}")
        else:
            lines.append(f"z = {terms} + ({self._weight(bias)}) = {style.result(number(z))}")
        name = _(ACTIVATIONS[this.layer.activation].label)
        worked = f"{name}(z) = " * with_formula + f"{name}({number(z)})"
        if this.layer.activation == "softmax":
            top, total = this.z[:, self.column].max(), 1 / this.a[:, self.column].max()
            worked = f"exp(z) / Σ exp(z) = exp({number(z)}) / {number(total * exp(min(top, 9)))}"
            if not -3 < top < 9:  # the powers would be too large or too small to write out
                worked = f"exp(z − max) / Σ exp(z − max) = exp({number(z - top)}) / {number(total)}"
        lines.append(f"{self.state.symbol(node)} = {worked} = {style.result(number(a))}")
        data, prepared = self.state.data, self.state.data.preparation
        if data.table.is_measured and data.table.is_regression and self.state.is_output(node):
            scale, centre = prepared.target_scale[node.neuron], prepared.target_centre[node.neuron]
            unscaled = f"{format_brief(scale)}·{self.state.symbol(node)} + ({format_brief(centre)})"
            answer = style.result(format_brief(float(data.in_units(a, node.neuron))))
            lines.append(
                f"{style.text(data.table.target_names[node.neuron])} = {unscaled} = {answer}"
                + style.aside(_("; the network works on scaled numbers"))
            )
        return lines

    def boundary(self, node: Node) -> list[str]:
        """For two inputs, the line on which z = 0."""
        row = self.trace.layers[node.layer].W[node.neuron].tolist()
        if len(row) != 3:
            return []
        (w1, w2, bias), first, second = row, self._source(node, 0), self._source(node, 1)
        if abs(w2) > 1e-12:
            sign = "−" if bias / w2 > 0 else "+"
            line = f"{second} = {self._number(-w1 / w2)} {first} {sign} {self._number(abs(bias / w2))}"
        elif abs(w1) > 1e-12:
            line = f"{first} = {self._number(-bias / w1)}"
        else:
            return [self.style.aside(_("Both weights are 0, so there is no boundary."))]
        is_boundary = ACTIVATIONS[self.trace.layers[node.layer].layer.activation].high == 1 and not self.state.by_class
        text = _("Boundary, where z = 0: {line}") if is_boundary else _("z is 0 on the line {line}")
        return [self.style.aside(text.format(line=line))]

    def at(self, cursor: StepCursor, node: Node) -> list[str]:
        """The latest that the cursor has found out about a neuron."""
        if cursor.updated:
            return self.update(cursor, node)
        if cursor.has_done(Stage("backward", node.layer)):
            return self.backward(cursor, node)
        if node.layer == len(self.trace.layers) - 1 and cursor.has_done(Stage("error", node.layer)):
            return self.error(cursor, node)
        if cursor.has_done(Stage("forward", node.layer)):
            return self.forward(node, with_formula=True)
        return [self.style.aside(_("The sample has not reached this neuron yet."))]

    def error(self, cursor: StepCursor, node: Node) -> list[str]:
        out, loss, column = self.trace.output, self.state.learning.loss, slice(self.column, self.column + 1)
        ys, ts = out.a[:, self.column].tolist(), cursor.batch.targets[:, self.column].tolist()
        y, t, result = ys[node.neuron], ts[node.neuron], self.style.result
        total = result(
            self._fine(LOSSES[loss].of_rows(out.z[:, column], cursor.batch.targets[:, column], out.layer)[0])
        )
        pairs = [
            (y, t) for y, t in zip(ys, ts, strict=True) if t or out.layer.activation != "softmax" or loss == "squared"
        ]
        shown, more, each = (
            pairs[: self.style.most_terms],
            " + …" * (len(pairs) > self.style.most_terms),
            "Σ " * (len(ys) > 1),
        )
        if loss == "squared":
            line = f"E = {each}½e² = {' + '.join(f'½({self._fine(y - t)})²' for y, t in shown)}{more} = {total}"
        elif loss == "perceptron":
            line = _("E is 1 for a wrong answer, and 0 for a right one: {loss}").format(loss=total)
        elif out.layer.activation == "softmax":
            line = f"E = −Σ t ln y = −[{' + '.join(self._log(t, y) for y, t in shown)}{more}] = {total}"
        else:
            logs = [self._log(share, p) for y, t in shown for share, p in ((t, y), (1 - t, 1 - y)) if share]
            line = f"E = −{each}[t ln y + (1 − t) ln(1 − y)] = −[{' + '.join(logs)}{more}] = {total}"
        return [f"e = y − t = {self._number(y)} − ({self._input(t)}) = {result(self._fine(y - t))}", line]

    def backward(self, cursor: StepCursor, node: Node) -> list[str]:
        this, style = self.trace.layers[node.layer], self.style
        delta, x = this.delta[node.neuron, self.column], this.x[:, self.column]
        lines, so_far = self._delta(cursor, node), cursor.gradient_so_far(*node)
        for source in self._sources(len(x)):
            worked = f"δ·{self._source(node, source)} = ({self._fine(delta)})({self._input(x[source])})"
            result = style.result(self._fine(delta * x[source]))
            line = f"∂E/∂{self._name(source, len(x))} = {worked if source < len(x) - 1 else 'δ'} = {result}"
            if len(cursor.batch.rows) > 1:
                line += style.aside(_("; sum so far {value}").format(value=self._fine(so_far[source])))
            lines.append(line)
        return lines

    def update(self, cursor: StepCursor, node: Node) -> list[str]:
        batch, learning, network = cursor.batch, self.state.learning, self.state.network
        optimizer, count = OPTIMIZERS[learning.optimizer], len(batch.rows)
        penalty = {_("penalty"): batch.penalty}
        columns = {_("old"): network.params, _("gradient"): batch.gradient}
        columns |= penalty if learning.penalty == "l2" else {}
        columns |= dict(zip(optimizer.state_names, batch.updater.optimizer_state, strict=True)) | {
            _("change"): batch.change
        }
        columns |= penalty if learning.penalty == "l1" else {}
        rows, sources, frozen = ([["", *columns, _("new")]], network.sizes[node.layer] + 1, self.state.task.frozen)
        for source in self._sources(sources):
            index = network.index(*node, source)
            write = {
                name: format_fine if name in optimizer.state_names else format_fixed for name in columns
            }  # Adam's v is tiny
            cells = [
                self.conceal(values[index], write[name](values[index], self.decimals + 2))
                for name, values in columns.items()
            ]
            new = _("held") if frozen[index] else self.style.result(format_fixed(batch.new[index], self.decimals + 2))
            rows.append([self._name(source, sources), *cells, new])
        notes = [f"{optimizer.formula.format(n=batch.updater.count)}, α = {format_brief(learning.rate)}."]
        if count > 1:
            mean = ngettext(
                "The gradient is the mean of {count} sample.", "The gradient is the mean of {count} samples.", count
            )
            total = ngettext(
                "The gradient is the sum of {count} sample.", "The gradient is the sum of {count} samples.", count
            )
            notes.append((mean if learning.reduction == "mean" else total).format(count=count))
        if learning.penalty != "none":
            notes.append(
                _("The penalty λw is added to it.")
                if learning.penalty == "l2"
                else _("Then the penalty pulls toward 0.")
            )
        return [" ".join(notes), self.style.table(rows)]

    def _delta(self, cursor: StepCursor, node: Node) -> list[str]:
        this, loss, at = self.trace.layers[node.layer], self.state.learning.loss, (node.neuron, self.column)
        result = self.style.result(self.style.gradient(self._fine(this.delta[at])))
        slope = f"f′(z) = {_(ACTIVATIONS[this.layer.activation].slope_formula)}"
        if this is not self.trace.output:
            if loss == "perceptron":
                return [_("No gradient gets back through the step at the output, so δ = {delta}").format(delta=result)]
            after = self.trace.layers[node.layer + 1]
            terms = self._terms(after.W[:, node.neuron].tolist(), after.delta[:, self.column].tolist(), self._fine)
            factor = self._fine(this.slope[at])
            return [self._slope(slope, node, factor), f"δ = f′(z)·Σ wδ = ({factor})[{terms}] = {result}"]
        errors = this.a[:, self.column] - cursor.batch.targets[:, self.column]
        error = self._fine(errors[node.neuron])
        if loss != "squared":
            return [f"δ = e = y − t = {result}"]
        if this.layer.activation == "softmax":
            shared = self._fine(errors @ this.a[:, self.column])
            return [f"δ = y(e − Σ e·y) = ({self._fine(this.a[at])})({error} − ({shared})) = {result}"]
        factor = self._fine(this.slope[at])
        return [self._slope(slope, node, factor), f"δ = e·f′(z) = ({error})({factor}) = {result}"]

    def _slope(self, formula: str, node: Node, value: str) -> str:
        """The formula with the neuron's name for a, then with its output."""
        a, right = self.trace.layers[node.layer].a[node.neuron, self.column], formula.partition(" = ")[2]
        named, worked = (
            re.sub(r"(?<![a-z])a(?![a-z])", each, right) for each in (self.state.symbol(node), f"({self._number(a)})")
        )
        return " = ".join(["f′(z)", *dict.fromkeys([named, worked, value])])

    def _terms(self, weights: list[float], values: list[float], write: Callable[[float], str]) -> str:
        most, pairs = self.style.most_terms, list(zip(weights, values, strict=True))
        terms = [f"({self._weight(weight)})({write(value)})" for weight, value in pairs[:most]]
        if rest := pairs[most:]:
            total = self._number(sum(weight * value for weight, value in rest))
            terms.append(_("({value} from {count} more)").format(value=total, count=len(rest)))
        return " + ".join(terms)

    def _sources(self, count: int) -> list[int]:
        """The first weights, and the bias."""
        return [*range(min(count - 1, self.style.most_terms)), count - 1]

    def _name(self, source: int, count: int) -> str:
        return "b" if source == count - 1 else subscript("w", source)

    def _source(self, node: Node, source: int) -> str:
        is_bias = source == self.state.network.sizes[node.layer]
        return "1" if is_bias else self.style.text(self.state.symbol(Node(node.layer - 1, source)))

    def _log(self, share: float, probability: float) -> str:
        return f"{self._input(share)} ln({self._fine(probability)})".removeprefix("1 ")

    def _number(self, value: float) -> str:
        return self.conceal(value, format_fixed(value, self.decimals))

    def _fine(self, value: float) -> str:
        return self.conceal(value, format_fine(value, self.decimals))

    def _weight(self, value: float) -> str:
        return self.style.weight(self._number(value), value)

    def _input(self, value: float) -> str:
        return format_fixed(value, 0) if float(value).is_integer() else self._number(value)


def markdown(
    cursor: StepCursor,
    decimals: int,
    threshold: bool = False,
    conceal: Callable[[float, str], str] = lambda _value, text: text,
) -> str:
    """The whole calculation for the cursor's sample, with the update if it is the batch's last."""
    batch, state = cursor.batch, cursor.batch.before
    writer, layers = (
        Writer(state, batch.trace, cursor.sample, MARKDOWN, decimals, threshold, conceal),
        state.network.layers,
    )
    inputs, targets = (
        ", ".join(map(format_brief, values))
        for values in (batch.trace.inputs[cursor.sample], batch.targets[:, cursor.sample])
    )
    title = _("Epoch {epoch}, sample {sample} of {count} in the batch")
    parts = ["# " + title.format(epoch=state.position.epoch + 1, sample=cursor.sample + 1, count=len(batch.rows))]
    parts.append(f"x = ({inputs}), t = ({targets})")
    first = cursor.sample * len(batch.stages)
    for step in range(first, first + len(batch.stages) + (cursor.sample == len(batch.rows) - 1)):
        there = StepCursor(batch, step)
        parts.append(f"## {there.stage.label}")
        for layer in range(len(layers)) if there.updated else [there.stage.layer]:
            for node in (Node(layer, neuron) for neuron in range(layers[layer].neurons)):
                parts += [f"### {state.title(node)}", *writer.at(there, node)]
    return "\n\n".join(parts) + "\n"
