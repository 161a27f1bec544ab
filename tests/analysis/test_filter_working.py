"""A filter's working must be true as written, and its numbers those of plain loops and of finite differences."""

import re
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

import neuralplay as npl
from neuralplay.analysis.chain import chain_of
from neuralplay.analysis.loss_curve import Subject, loss_curve, step_downhill
from neuralplay.analysis.samples import Samples, one_sample
from neuralplay.analysis.slope import slope_of
from neuralplay.analysis.working import Writer, markdown
from neuralplay.analysis.working.document import MARKDOWN
from neuralplay.course.goals import Calculate, Gives
from neuralplay.experiment.cell import Cell
from neuralplay.experiment.edits.weights import set_biases
from neuralplay.experiment.state import Node
from neuralplay.experiment.stepper import BatchSteps, Stage, StepCursor
from neuralplay.experiment.weight import Weight, listed_weights, weight_name
from tests.analysis.test_working import NUMBER, assert_table_adds_up, numbers_in, value_of

BIAS = 2.2  # so that most cells are active, and none is at the corner of ReLU
SHAPES = ["c2x3sp-c3x2-5", "c2x2p-c3x2s", "c2x4s-c2x3sp"]  # with odd maps, even filters, and each kind of next layer


def digits(hidden):
    project = npl.load("digits", hidden=hidden, batch=2, optimizer="sgd")
    return set_biases(project, range(2), BIAS)


@pytest.fixture(scope="module")
def mnist():
    return npl.load("mnist")


def lines_at(batch, stage, cell, source=None):
    cursor = StepCursor(batch, batch.last if stage is None else batch.stages.index(stage))
    place = cell.row, cell.column
    style = MARKDOWN._replace(result=str, writes_grids=False)
    writer = Writer(
        batch.before, batch.trace, cursor.sample, style, 10, False, lambda _, text: text, True, place, source
    )
    return writer.at(cursor, cell.node)


def result_of(lines, beginning):
    """The number that a line ends in, once each way that it writes it has been worked out."""
    (line,) = [line for line in lines if line.startswith(beginning)]
    sides = re.sub(r" from \d+ more", "", line.partition(";")[0]).split(" = ")[1:]
    result = value_of(sides[-1], None)
    for side in sides[:-1]:
        if side.startswith("max"):
            assert max(numbers_in(side)) == result
        elif re.search(NUMBER, side):
            assert value_of(side, None) == pytest.approx(result, abs=1e-8), line
    return result


def sums_by_hand(given, weights, bias, is_padded):
    size = weights.shape[-1]
    if is_padded:
        sides = (size - 1) // 2, size // 2
        given = np.pad(given, [(0, 0), sides, sides])
    side = given.shape[-1] - size + 1
    return np.array(
        [[(given[:, r : r + size, c : c + size] * weights).sum() + bias for c in range(side)] for r in range(side)]
    )


@pytest.mark.parametrize("hidden", SHAPES)
def test_every_cell_forward_and_backward(hidden):
    batch = BatchSteps(digits(hidden).now)
    network = batch.before.network
    for index, layer in enumerate(network.convolutions):
        given = batch.trace.layers[index].x[:-1, 0].reshape(network.layout.shapes[index])
        liveliest = int(np.abs(batch.trace.layers[index].maps.grad_s[..., 0]).sum(axis=(1, 2)).argmax())
        z = sums_by_hand(given, network.weights[index][liveliest], BIAS, layer.padding == "same")
        deltas = np.zeros_like(z)
        winners = 0
        for place in product(range(len(z)), repeat=2):
            cell = Cell(Node(index, liveliest), *place)
            forward = lines_at(batch, Stage("forward", index), cell)
            assert result_of(forward, "z =") == pytest.approx(z[place], abs=1e-8)
            assert result_of(forward, "Σ w·x") == pytest.approx(z[place] - BIAS, abs=1e-8)
            winners += ("The four cells of its pool are equal." in forward) / 4
            if "This cell wins its pool." in forward:
                winners += 1
                assert result_of(forward, "pooled") == pytest.approx(max(0, z[place]), abs=1e-8)
            backward = lines_at(batch, Stage("backward", index), cell)
            if any(line.startswith("δ =") for line in backward):
                deltas[place] = result_of(backward, "δ =")
            else:
                assert "This cell wins its pool." not in forward
        assert winners == ((len(z) // 2) ** 2 if layer.pool == 2 else 0)
        assert deltas.any()
        assert result_of(backward, "∂E/∂b") == pytest.approx(deltas.sum(), abs=1e-7)


@pytest.mark.parametrize("hidden", SHAPES)
def test_the_gradient_is_a_sum_over_places_in_the_working_and_the_chain(hidden):
    state = digits(hidden).now
    batch = BatchSteps(state)
    sample = Samples(batch.trace.inputs[:1], batch.targets[:, :1])
    for layer in range(2):
        count = state.network.weight_count(layer)
        for source in 1, count - 2, count:
            weight = Weight(layer, 1, source)
            measured = slope_of(state, sample, state.network.index(*weight), 1e-7).ratio
            lines = lines_at(
                batch, Stage("backward", layer), Cell(weight.node, 0, 0), None if source == count else source
            )
            written = result_of(lines, f"∂E/∂{weight_name(state.network, weight)}")
            assert written == pytest.approx(measured, abs=1e-5)
            chain = chain_of(state, sample, weight, 0.01)
            assert chain.product == pytest.approx(written, abs=1e-8)
            assert len(chain.branches) == batch.trace.layers[layer].maps.s[0, ..., 0].size


def test_the_update_has_the_chosen_weights_row():
    batch = BatchSteps(digits("c2x3p-c2x2").now)
    _rule, table = lines_at(batch, None, Cell(Node(1, 1), 0, 0), source=6)
    rows = table.splitlines()
    assert [row.split("|")[1].strip() for row in rows[2:]] == ["w⁽²⁾₂[2,2,1]", "w⁽²⁾₂[2,2,2]", "b⁽²⁾₂"]
    assert_table_adds_up(rows)
    assert numbers_in(rows[2].split("|")[-2]) == pytest.approx([batch.new[batch.before.network.index(1, 1, 6)]])


def test_every_weight_has_a_name_of_its_own():
    state = digits("c2x3p-c2x2-3").now
    weights = listed_weights(state, Weight(0, 0, 0), 1000)
    assert len({weight_name(state.network, weight) for weight in weights}) == state.network.params.size
    assert weight_name(state.network, Weight(0, 1, 5)) == "w⁽¹⁾₂[2,3]"


def test_copy_working_is_short_and_has_the_chosen_cell(mnist):
    batch = BatchSteps(mnist.now)
    text = markdown(StepCursor(batch, batch.last), 3, chosen=Cell(Node(1, 9), 2, 5))
    assert len(text) < 60_000
    assert text.count("### Filter 10 of layer 2, at row 3, column 6") == 2
    assert "The rest of layer 2 is worked out in the same way: 12 more." in text
    assert text.count("The δ of every cell:") == 7


def test_a_tiny_nudge_is_measured_in_float64(mnist):
    state = mnist.now
    weight = Weight(2, 3, 256)
    sample = one_sample(state, 0)
    slope = slope_of(state, sample, state.network.index(*weight), 1e-8)
    assert slope.ratio == pytest.approx(slope.gradient, rel=1e-4)
    to_sum = chain_of(state, sample, weight, 1e-8).trunk[0]
    assert to_sum.to.moved == pytest.approx(1e-8, rel=1e-4)


def test_a_step_downhill_leaves_a_trail_in_float32(mnist):
    subject = Subject(Weight(2, 3, 256), 0, 0.001)
    before = loss_curve(mnist.now, subject, 0.01, None)
    assert len(before.ws) < 60  # since the time is short
    assert len(loss_curve(step_downhill(mnist, subject).now, subject, 0.01, before).trail) == 1


def test_goals_on_a_filter_mean_its_middle_cell():
    project = digits("c2x3p")
    state = project.now
    row = tuple(state.data.values[5].tolist())
    given = state.data.encode(np.array([row])).reshape(1, 8, 8)
    z = sums_by_hand(given, state.network.weights[0][1], BIAS, is_padded=False)[3, 3]
    assert z > 0
    assert Calculate(text="", of="sum", neuron=(1, 2)).secrets(state, row, None) == pytest.approx([z - BIAS, z])
    assert Gives(text="", rows=(row,), values=(z,), neuron=(1, 2)).met(SimpleNamespace(state=state))
    assert not Gives(text="", rows=(row,), values=(z + 0.01,), neuron=(1, 2)).met(SimpleNamespace(state=state))
