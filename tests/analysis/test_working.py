"""Each line of the working must be true as written, and hold the numbers that a calculation by hand gives."""

import math
import re
import warnings
from typing import NamedTuple

import numpy as np
import pytest

import neuralplay as npl
from neuralplay.analysis.working import markdown
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.settings import Learning
from neuralplay.data.settings import DataSettings
from neuralplay.data.table import Heading
from neuralplay.experiment import stepper
from neuralplay.experiment.presets import Setup
from neuralplay.experiment.stepper import BatchSteps, StepCursor
from tests.by_hand import FUNCTIONS, LEAK, SCALE, HandNetwork, row_losses, slope

DECIMALS = 9
NUMBER = r"[-−]?[0-9]+(?:\.[0-9]+)?(?:e[-−+][0-9]+)?"
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

X = np.array([[0.9, -1.4], [-2, 0.3], [0.6, 1.7]])
ONE_HOT = np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]])
SHARES = np.array([[0.1, 0.7, 0.2], [0.25, 0, 0.75], [0.6, 0.3, 0.1]])

# How each activation is named, and its slope written. {a} is the neuron's output.
WRITTEN = {
    "step": ("step", "0"),
    "sign": ("sign", "0"),
    "sigmoid": ("sigmoid", "{a}(1 − {a})"),
    "tanh": ("tanh", "1 − {a}²"),
    "relu": ("ReLU", "[1 if z > 0, else 0]"),
    "leaky_relu": ("leaky ReLU", "[1 if z ≥ 0, else k]"),
    "elu": ("ELU", "[1 if z > 0, else {a} + c]"),
    "identity": ("identity", "1"),
}


class Move(NamedTuple):
    """What an optimiser does with a layer's gradient."""

    formula: str
    memory: dict
    change: np.ndarray
    effective_step: np.ndarray | float


def sgd(g, memory, n, rate):
    return Move(f"w ← w − α·g, α = {rate}", {}, -rate * g, rate)


def momentum(g, memory, n, rate):
    v = 0.9 * memory.get("v", 0) + g
    return Move(f"v ← β·v + g, w ← w − α·v, α = {rate}, β = 0.9", {"v": v}, -rate * v, rate / (1 - 0.9))


def adam(g, memory, n, rate):
    m = 0.9 * memory.get("m", 0) + 0.1 * g
    v = 0.999 * memory.get("v", 0) + 0.001 * g**2
    step = rate / (np.sqrt(v / (1 - 0.999**n)) + 1e-8)
    formula = (
        "m ← β·m + (1 − β)·g, v ← 0.999·v + 0.001·g², m̂ = m / (1 − βⁿ), v̂ = v / (1 − 0.999ⁿ), "
        f"w ← w − α·m̂ / (√v̂ + 10⁻⁸), α = {rate}, β = 0.9, n = {n}"
    )
    return Move(formula, {"m": m, "v": v}, -step * m / (1 - 0.9**n), step)


def adagrad(g, memory, n, rate):
    s = memory.get("s", 0) + g**2
    step = rate / (np.sqrt(s) + 1e-10)
    return Move(f"s ← s + g², w ← w − α·g / (√s + 10⁻¹⁰), α = {rate}", {"s": s}, -step * g, step)


def rmsprop(g, memory, n, rate):
    s = 0.99 * memory.get("s", 0) + 0.01 * g**2
    step = rate / (np.sqrt(s) + 1e-8)
    return Move(f"s ← 0.99·s + 0.01·g², w ← w − α·g / (√s + 10⁻⁸), α = {rate}", {"s": s}, -step * g, step)


RULES = {"sgd": sgd, "momentum": momentum, "adagrad": adagrad, "rmsprop": rmsprop, "adam": adam}


def named(letter, index):
    return letter + str(index + 1).translate(SUBSCRIPTS)


def products(weights, values):
    return " + ".join(f"({weight})({value})" for weight, value in zip(weights, values, strict=True))


class HandWorking:
    """The working that a student would write for one batch of all the rows. `memories` has a dict for each layer."""

    def __init__(self, network, T, learning, epoch, memories, threshold):
        self.network, self.T, self.learning, self.epoch, self.threshold = network, T, learning, epoch, threshold
        self.last = len(network.layers) - 1
        self.values = network.forward(X)
        self.deltas = network.deltas(X, T, learning.loss)
        gradients = network.gradients(X, T, learning.loss)
        updates = list(map(self.update, network.layers, gradients, memories))
        self.moves = [move for move, _columns in updates]
        self.tables = [columns for _move, columns in updates]

    def update(self, old, summed, memory):
        """The optimiser's move for one layer, and the columns of its table."""
        learning = self.learning
        gradient = summed / len(X) if learning.reduction == "mean" else summed
        strength = np.full(old.shape, learning.strength)
        strength[:, -1] = 0  # biases carry no penalty
        columns = {"old": old, "gradient": gradient}
        if learning.penalty == "l2":
            columns["penalty"] = strength * old
            gradient = gradient + columns["penalty"]
        move = RULES[learning.optimizer](gradient, memory, self.epoch, learning.rate)
        columns |= move.memory | {"change": move.change}
        new = old + move.change
        if learning.penalty == "l1":
            columns["penalty"] = -np.sign(new) * np.minimum(abs(new), strength * move.effective_step)
            new = new + columns["penalty"]
        return move, columns | {"new": new}

    def sections(self, row):
        """For each heading in turn: the heading, its lines, and the z that they speak of."""
        yield f"# Epoch {self.epoch}, sample {row + 1} of {len(X)} in the batch", [self.sample_line(row)], None
        layers = range(self.last + 1)
        for layer in layers:
            yield from self.stage(f"Forward {layer + 1}", [layer], self.forward_lines, row)
        yield from self.stage("Error", [self.last], self.error_lines, row)
        for layer in reversed(layers):
            yield from self.stage(f"Backward {layer + 1}", [layer], self.backward_lines, row)
        if row == len(X) - 1:
            yield from self.stage("Update", layers, self.update_lines, row)

    def stage(self, title, layers, lines, row):
        yield f"## {title}", [], None
        for layer in layers:
            for neuron, z in enumerate(self.values[layer].z[row]):
                yield f"### {self.title(layer, neuron)}", lines(row, layer, neuron), z

    def title(self, layer, neuron):
        if layer < self.last:
            return f"Neuron {neuron + 1} of layer {layer + 1}"
        return f"Output neuron {neuron + 1}" if self.T.shape[1] > 1 else "Output neuron"

    def symbol(self, layer, neuron):
        if layer == self.last:
            return named("y", neuron) if self.T.shape[1] > 1 else "y"
        return named("h" if layer >= 0 else "x", neuron)

    def name(self, letter, layer, neuron, source=None):
        """With the numbers of the layer and the neuron, where there is more than one."""
        indices = [neuron] if len(self.network.layers[layer]) > 1 else []
        if source is not None:
            indices.append(source)
        above = f"⁽{'¹²³'[layer]}⁾" if self.last else ""
        return letter + above + ",".join(named("", index) for index in indices)

    def sample_line(self, row):
        return f"x = ({', '.join(map(str, X[row]))}), t = ({', '.join(map(str, self.T[row]))})"

    def forward_lines(self, row, layer, neuron):
        *weights, bias = self.network.layers[layer][neuron]
        x, sums, outputs = (each[row] for each in self.values[layer])
        z, a = sums[neuron], outputs[neuron]
        formula = " + ".join(f"{self.name('w', layer, neuron, i)}·{self.symbol(layer - 1, i)}" for i in range(len(x)))
        if self.threshold:
            total = np.dot(weights, x)
            T = self.name("T", layer, neuron)
            lines = [f"z = {formula} − {T}", f"Σwx = {products(weights, x)} = {total}"]
            lines.append(f"z = Σwx − {T} = {total} − ({-bias}) = {z}")
        else:
            lines = [f"z = {formula} + {self.name('b', layer, neuron)}", f"z = {products(weights, x)} + ({bias}) = {z}"]
        activation = self.network.activations[layer]
        if activation != "softmax":
            name = WRITTEN[activation][0]
            worked = f"{name}(z) = {name}({z})"
        elif -3 < sums.max() < 9:
            worked = f"exp(z) / Σ exp(z) = exp({z}) / {np.exp(sums).sum()}"
        else:
            worked = f"exp(z − max) / Σ exp(z − max) = exp({z - sums.max()}) / {np.exp(sums - sums.max()).sum()}"
        return [*lines, f"{self.symbol(layer, neuron)} = {worked} = {a}"]

    def error_lines(self, row, layer, neuron):
        y, t = self.values[layer].a[row], self.T[row]
        loss, activation = self.learning.loss, self.network.activations[layer]
        E = row_losses(loss, activation, y[None], t[None])[0]
        each = "Σ " if len(y) > 1 else ""
        if loss == "squared":
            line = f"E = {each}½e² = {' + '.join(f'½({e})²' for e in y - t)} = {E}"
        elif loss == "perceptron":
            line = f"E is 1 for a wrong answer, and 0 for a right one: {E}"
        elif activation == "softmax":
            line = f"E = −Σ t ln y = −[{logarithms(t, y)}] = {E}"
        else:
            terms = logarithms(np.column_stack([t, 1 - t]).ravel(), np.column_stack([y, 1 - y]).ravel())
            line = f"E = −{each}[t ln y + (1 − t) ln(1 − y)] = −[{terms}] = {E}"
        return [f"e = y − t = {y[neuron]} − ({t[neuron]}) = {y[neuron] - t[neuron]}", line]

    def backward_lines(self, row, layer, neuron):
        deltas, inputs = self.deltas[layer][: row + 1, neuron], self.values[layer].x[: row + 1]
        delta, lines = deltas[row], self.delta_lines(row, layer, neuron)
        for i, x in enumerate(inputs[row]):
            worked = f"δ·{self.symbol(layer - 1, i)} = ({delta})({x}) = {delta * x}"
            lines.append(f"∂E/∂{self.name('w', layer, neuron, i)} = {worked}; sum so far {deltas @ inputs[:, i]}")
        return [*lines, f"∂E/∂{self.name('b', layer, neuron)} = δ = {delta}; sum so far {deltas.sum()}"]

    def delta_lines(self, row, layer, neuron):
        loss, activation = self.learning.loss, self.network.activations[layer]
        delta, y = self.deltas[layer][row, neuron], self.values[-1].a[row]
        e = y - self.T[row]
        if layer == self.last and loss != "squared":
            return [f"δ = e = y − t = {delta}"]
        if loss == "perceptron":
            return [f"No gradient gets back through the step at the output, so δ = {delta}"]
        if activation == "softmax":
            return [f"δ = y(e − Σ e·y) = ({y[neuron]})({e[neuron]} − ({e @ y})) = {delta}"]
        factor = slope(activation, self.values[layer].z[row, neuron])
        formula = WRITTEN[activation][1]
        sides = ["f′(z)", formula.format(a=self.symbol(layer, neuron))]
        if "{a}" in formula:
            sides.append(formula.format(a=f"({self.values[layer].a[row, neuron]})"))
        slope_line = " = ".join([*sides, str(factor)])
        if layer == self.last:
            return [slope_line, f"δ = e·f′(z) = ({e[neuron]})({factor}) = {delta}"]
        terms = products(self.network.layers[layer + 1][:, neuron], self.deltas[layer + 1][row])
        return [slope_line, f"δ = f′(z)·Σ wδ = ({factor})[{terms}] = {delta}"]

    def update_lines(self, row, layer, neuron):
        learning, columns = self.learning, self.tables[layer]
        note = f"{self.moves[layer].formula}."
        note += f" The gradient is the {learning.reduction} of {len(X)} samples."
        endings = {"none": "", "l1": " Then the penalty pulls toward 0.", "l2": " The penalty λw is added to it."}
        names = [self.name("w", layer, neuron, i) for i in range(columns["old"].shape[1] - 1)]
        names.append(self.name("b", layer, neuron))
        rows = [["", *columns], ["--:"] * (len(columns) + 1)]
        rows += [[name, *(str(values[neuron, i]) for values in columns.values())] for i, name in enumerate(names)]
        return [note + endings[learning.penalty], *(f"| {' | '.join(cells)} |" for cells in rows)]


def logarithms(shares, probabilities):
    """A term whose share is 0 is left out, and so is a factor of 1."""
    pairs = zip(shares, probabilities, strict=True)
    return " + ".join(f"ln({p})" if share == 1 else f"{share} ln({p})" for share, p in pairs if share)


def numbers_in(line):
    return [float(each.replace("−", "-")) for each in re.findall(NUMBER, line)]


def value_of(side, z):
    """What one side of an equation comes to, or None if it is a formula in letters."""
    functions = {label.replace(" ", "_"): FUNCTIONS[name] for name, (label, _slope) in WRITTEN.items()}
    known = functions | {"exp": math.exp, "ln": math.log}
    if " if " in side:
        known |= {"z": z, "k": LEAK, "c": SCALE}
    spellings = {"−": "-", "½": "0.5", "²": "**2", "·": "*", "≥": ">=", "[": "(", "]": ")", "y R": "y_R", ",": ""}
    for written, python in spellings.items():
        side = side.replace(written, python)
    words = set(re.findall(r"[^\s()+*/>=-]+", re.sub(NUMBER, " ", side)))
    if words - {"if", "else", *known}:
        return None
    return float(eval(re.sub(r"(?<=[0-9)]) ?(?=\(|ln)", "*", side), known))


def assert_true_as_written(line, z):
    sides = line.partition(";")[0].split(" = ")
    if len(sides) > 2 and not line.startswith("x = ") and "←" not in line:
        result = value_of(sides[-1], z)
        for side in sides[1:-1]:
            value = value_of(side, z)
            assert value is not None or not re.search(r"[0-9]\.[0-9]", side), f"Cannot work out {side}"
            assert value is None or value == pytest.approx(result, rel=1e-5, abs=1e-7), line


def assert_table_adds_up(lines):
    """new = old + change, and L1's pull, which stands after the change."""
    heading, _rule, *rows = ([cell.strip() for cell in line.split("|")[2:-1]] for line in lines)
    for cells in rows:
        old, *others, new = numbers_in(" ".join(cells))
        assert old + sum(others[heading.index("change") - 1 :]) == pytest.approx(new, abs=1e-9)


def assert_alike(line, expected):
    assert re.sub(NUMBER, "#", line) == re.sub(NUMBER, "#", expected)
    assert numbers_in(line) == pytest.approx(numbers_in(expected), rel=1e-5, abs=2e-9), line


def sections_of(cursor, threshold=False):
    """Each heading, with the lines under it."""
    text = markdown(cursor, DECIMALS, threshold).replace("**", "")
    return [list(filter(None, part.splitlines())) for part in re.split(r"\n(?=#)", text)]


def check_working(network, T, epochs=1, threshold=False, **settings):
    """Step through every sample, and judge all that is written. Gives the network that the last update leaves."""
    learning = Learning(rate=0.3, batch=None, shuffle=False).but(**settings)
    rows = tuple(map(tuple, np.hstack([X, T]).tolist()))
    here = stepper.Stepped(Setup(rows=rows, targets=T.shape[1], network=network.setup(), learning=learning).project())
    memories = [{} for _layer in network.layers]
    for epoch in range(1, epochs + 1):
        by_hand = HandWorking(network, T, learning, epoch, memories, threshold)
        for row in range(len(X)):
            here = stepper.forward(here.project, here.cursor, "sample")
            sections = zip(sections_of(here.cursor, threshold), by_hand.sections(row), strict=True)
            for (heading, *lines), (expected_heading, expected_lines, z) in sections:
                assert heading == expected_heading
                for line, expected in zip(lines, expected_lines, strict=True):
                    assert_true_as_written(line, z)
                    assert_alike(line, expected)
                if table := [line for line in lines if line.startswith("|")]:
                    assert_table_adds_up(table)
        here = stepper.forward(here.project, here.cursor, "sample")  # the update
        network = HandNetwork([columns["new"] for columns in by_hand.tables], network.activations)
        memories = [move.memory for move in by_hand.moves]
    return network


@pytest.mark.parametrize("activation", [name for name in ACTIVATIONS if name != "softmax"])
def test_each_hidden_activation(activation):
    network = HandNetwork.random([2, 3, 2, 1], [activation, activation, "sigmoid"], seed=1)
    sums = network.forward(X)[0].z
    assert sums.min() < 0 < sums.max()
    check_working(network, ONE_HOT[:, :1], loss="cross_entropy")


@pytest.mark.parametrize(("loss", "output"), [(name, each) for name, loss in LOSSES.items() for each in loss.outputs])
def test_each_loss_with_each_of_its_outputs(loss, output):
    T = 2 * ONE_HOT - 1 if output in ("sign", "tanh") else ONE_HOT
    check_working(HandNetwork.random([2, 2, 3], ["tanh", output]), T, loss=loss)
    if output != "softmax":
        check_working(HandNetwork.random([2, 1], [output]), T[:, :1], loss=loss)


@pytest.mark.parametrize("output", LOSSES["cross_entropy"].outputs)
def test_cross_entropy_with_targets_between_0_and_1(output):
    check_working(HandNetwork.random([2, 3], [output]), SHARES, loss="cross_entropy")


@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimiser_and_penalty_over_three_updates(optimizer, penalty):
    network = HandNetwork.random([2, 2, 1], ["tanh", "sigmoid"])
    check_working(network, ONE_HOT[:, :1], epochs=3, optimizer=optimizer, penalty=penalty, strength=0.04)


def test_l1_stops_at_zero():
    network = HandNetwork([[[0.05, 2, -0.1]]], ["sigmoid"])
    after = check_working(network, ONE_HOT[:, :1], penalty="l1", strength=1)
    assert (after.layers[0] == 0).tolist() == [[True, False, False]]


def test_a_summed_gradient():
    check_working(HandNetwork.random([2, 1], ["sigmoid"]), ONE_HOT[:, :1], reduction="sum", penalty="l2", strength=0.1)


def test_a_threshold_in_place_of_the_bias():
    check_working(HandNetwork.random([2, 2, 1], ["step", "step"]), ONE_HOT[:, :1], threshold=True, loss="perceptron")


@pytest.mark.parametrize("shift", [-40, 40])
def test_softmax_of_sums_far_from_zero(shift):
    network = HandNetwork.random([2, 3], ["softmax"])
    network.layers[0][:, -1] += shift
    check_working(network, ONE_HOT, loss="cross_entropy")


def first_sample(setup):
    return stepper.forward(setup.project(), None, "sample").cursor


def test_a_tables_answer_is_scaled_back_to_its_units():
    network = HandNetwork([[[0.7, -0.4, 0.2]]], ["identity"])
    prices = np.array([120, 310, 170])
    setup = Setup(
        DataSettings(held_out=0),
        rows=tuple(map(tuple, np.column_stack([X, prices]).tolist())),
        heading=Heading(("age", "area"), ("price",), source="houses.csv"),
        network=network.setup(),
        learning=Learning("squared", shuffle=False),
    )
    y = network.predict((X - X.mean(axis=0)) / X.std(axis=0))[0, 0]
    (line,) = [line for lines in sections_of(first_sample(setup)) for line in lines if line.startswith("price")]
    worked = f"{prices.std()}·y + ({prices.mean()}) = {prices.std() * y + prices.mean()}"
    assert_alike(line, f"price = {worked}; the network works on scaled numbers")


def test_a_long_sum_ends_with_the_total_of_the_terms_left_out():
    network = HandNetwork.random([70, 1], ["identity"])
    *weights, bias = network.layers[0][0]
    x = np.linspace(-1, 2, 70)
    setup = Setup(rows=((*x, 0.5), (*-x, 2)), network=network.setup(), learning=Learning("squared", shuffle=False))
    (line,) = [line for lines in sections_of(first_sample(setup)) for line in lines if line.startswith("z = (")]
    rest = f"({np.dot(weights[64:], x[64:])} from 6 more)"
    assert_alike(line, f"z = {products(weights[:64], x[:64])} + {rest} + ({bias}) = {np.dot(weights, x) + bias}")


def test_a_frozen_weight_is_shown_as_held():
    network = HandNetwork([[[0.7, -0.4, 0.2]]], ["sigmoid"])
    cursor = first_sample(Setup(rows=((0.9, -1.4, 1),), network=network.setup(frozen=(1,))))
    rows = sections_of(cursor)[-1][-3:]
    assert [row.endswith("| held |") for row in rows] == [False, True, False]
    assert numbers_in(rows[1])[-1] == 0  # its change


def test_a_label_of_a_text_column_is_bracketed_in_a_sum(tmp_path):
    rows = "".join(f"{number % 7},{'yes' if number % 3 else 'no'},{'ab'[number % 2]}\n" for number in range(40))
    (path := tmp_path / "exam.csv").write_text("hours,coffee,grade\n" + rows)
    with warnings.catch_warnings(action="ignore"):
        state = npl.load(path, hidden=0).now
    assert "[coffee = yes]" in markdown(StepCursor(BatchSteps(state), 0), 3, False).replace("\\", "")
