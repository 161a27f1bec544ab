"""A nudge, the chain's product and the trace must agree on the gradient."""

from itertools import pairwise

import numpy as np
import pytest

import neuralplay as npl
from neuralplay.analysis.chain import chain_of
from neuralplay.analysis.samples import one_sample, probed_row, training_samples
from neuralplay.analysis.slope import losses_at, slope_of
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.experiment.edits.weights import set_neurons
from neuralplay.experiment.weight import Weight, weight_name

SMOOTH = [name for name, each in ACTIVATIONS.items() if not each.flat]
OUTPUTS = [("squared", name) for name in SMOOTH] + [("cross_entropy", "sigmoid"), ("cross_entropy", "softmax")]
NUDGE = 1e-7


def scrambled(source, **options):
    """With random biases too, so that no sum lies on ReLU's corner."""
    project = npl.load(source, points=20, **options)
    rng = np.random.default_rng(5)
    shapes = [matrix.shape for matrix in project.network.split(project.network.params)]
    return set_neurons(project, [rng.normal(0.3, 0.6, shape).tolist() for shape in shapes]).now


def weights_of(network):
    for layer, (sources, neurons) in enumerate(pairwise(network.sizes)):
        yield from (Weight(layer, neuron, source) for neuron in range(neurons) for source in range(sources + 1))


def traced_gradient(state, samples):
    trace = state.network.trace(samples.X)
    trace.backward(samples.t, state.learning.loss)
    return trace.gradient / len(samples.X)


@pytest.mark.parametrize("hidden", [name for name in SMOOTH if name != "softmax"])
@pytest.mark.parametrize(("loss", "output"), OUTPUTS)
@pytest.mark.parametrize(("source", "sizes"), [("circle", "2-1"), ("pinwheel", "1-3")])
def test_the_nudge_and_the_product_give_the_gradient(source, sizes, hidden, loss, output):
    state = scrambled(source, hidden=sizes, activation=hidden, output=output, loss=loss)
    sample = one_sample(state, 3)
    gradient = traced_gradient(state, sample)
    for weight in weights_of(state.network):
        param = state.network.index(*weight)
        chain = chain_of(state, sample, weight, NUDGE)
        assert chain.product == pytest.approx(gradient[param], rel=1e-8, abs=1e-12)
        assert chain.abridged(3, 1).product == pytest.approx(gradient[param], rel=1e-8, abs=1e-12)
        assert slope_of(state, sample, param, NUDGE).ratio == pytest.approx(gradient[param], rel=1e-3, abs=1e-5)


def test_each_box_of_the_trunk_moves_by_the_slopes_before_it():
    state = scrambled("circle", hidden="2-1-1", activation="tanh")
    chain = chain_of(state, one_sample(state, 3), Weight(0, 1, 0), NUDGE)
    assert [link.to.kind for link in chain.trunk] == [*"zazazaza", "E"]
    expected = NUDGE * np.cumprod([link.slope for link in chain.trunk])
    assert [link.to.moved for link in chain.trunk] == pytest.approx(expected, rel=1e-4, abs=1e-15)


def test_a_fork_keeps_its_largest_branches_and_counts_the_rest():
    state = scrambled("circle", hidden="2-6")
    chain = chain_of(state, one_sample(state, 3), Weight(0, 0, 0), NUDGE)
    sizes = [abs(np.prod([link.slope for link in branch])) for branch in chain.branches]
    short = chain.abridged(5, 2)
    assert (len(chain.branches), short.others) == (6, 4)
    assert [branch[0].to.node.neuron for branch in short.branches] == sorted(np.argsort(sizes)[-2:])


def test_a_saturated_output_still_has_its_gradient():
    state = set_neurons(npl.load("and", output="sigmoid", loss="cross_entropy"), [[[900, 0, 0]]]).now
    chain = chain_of(state, one_sample(state, 2), Weight(0, 0, 0), 0.01)  # x = (1, 0), whose target is 0
    assert (chain.product, chain.trunk[-1].to.value) == (1, 900)


def test_the_slope_on_all_the_data_is_that_of_the_training_loss():
    state = scrambled("circle")
    samples = training_samples(state, most=100)
    slope = slope_of(state, samples, 4, NUDGE)
    assert slope.loss == pytest.approx(state.scores.train_loss)
    assert slope.gradient == pytest.approx(traced_gradient(state, samples)[4])
    assert slope.ratio == pytest.approx(slope.gradient, rel=1e-4)
    assert losses_at(state, samples, [4], np.array([[slope.downhill(0.1)]])) < slope.loss


def test_a_probe_stands_for_the_row_that_it_is_or_the_nearest():
    data = npl.load("digits").now.data
    test_row, train_row = data.split.test[40], data.split.train[7]
    assert probed_row(data, tuple(data.values[test_row].tolist())) == (test_row, True)
    assert probed_row(data, tuple((data.values[train_row] + 0.1).tolist())) == (train_row, False)


@pytest.mark.parametrize("sizes", [[2, 1], [2, 3], [12, 12, 1, 12, 1]])
def test_no_two_weights_share_a_name(sizes):
    network = npl.Network.random(sizes, ["tanh"] * (len(sizes) - 1))
    assert len({weight_name(network, weight) for weight in weights_of(network)}) == network.params.size


def test_names_leave_out_what_could_only_be_1():
    lone = npl.Network.random([2, 1], ["tanh"])
    deep = npl.Network.random([2, 3, 1], ["tanh", "tanh"])
    assert [weight_name(lone, weight) for weight in weights_of(lone)] == ["w₁", "w₂", "b"]
    assert [weight_name(deep, Weight(*place)) for place in [(0, 2, 0), (0, 2, 2), (1, 0, 1)]] == [
        "w⁽¹⁾₃,₁",
        "b⁽¹⁾₃",
        "w⁽²⁾₂",
    ]
