"""The Layers view, the race on the Landscape, and a diagnosis with two remedies."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

import neuralplay as npl
from neuralplay.analysis.layer_statistics import snapshot, trend
from neuralplay.core.batches import Position
from neuralplay.experiment import trainer
from neuralplay.experiment.edits.options import with_options
from neuralplay.experiment.edits.settings import pin, set_learning
from neuralplay.experiment.edits.weights import reset, set_biases, set_weight
from neuralplay.gui.app import export_figure
from tests.by_hand import HandNetwork
from tests.gui import lopsided
from tests.gui.lopsided import POINTS, TWO_LABELS
from tests.gui.pixels import Picture, nearest, on_plot, word, words


def trained(project, epoch):
    return trainer.train(project, Position(epoch)).project


def saito(**options):
    return with_options(npl.load("digits"), {"hidden": "100-100-100-100"} | options)


def shares(panel):
    return [each.text for each in sorted(words(panel.activations), key=lambda each: each.x) if each.text.endswith("%")]


def test_each_layer_has_a_dot_at_the_typical_size_of_its_delta(launch):
    network = HandNetwork.random([2, 3, 2, 3, 1], ["sigmoid"] * 4)
    plot = launch(lopsided.two_classes(network)).tab("Layers").deltas
    picture = Picture(plot)
    for layer, delta in enumerate(network.deltas(POINTS, TWO_LABELS[:, None], "cross_entropy")):
        dot, largest = on_plot(
            plot, [(layer, np.log10(np.sqrt(np.mean(delta**2)))), (layer, np.log10(abs(delta).max()))]
        )
        assert picture.colours([dot])[0] == "black"
        assert "violet" in picture.colours_near(largest, across=12)
        assert nearest(words(plot), (dot[0], plot.height())) == ["1", "2", "3", "y"][layer]
    assert word(plot, "0.01").y == pytest.approx(on_plot(plot, [(0, -2)])[0, 1], abs=4)


def test_a_large_start_saturates_and_a_small_one_collapses(launch):
    ui = launch(saito(activation="sigmoid", start="normal:1"))
    panel = ui.tab("Layers")
    places = on_plot(panel.activations, [(2.3, 0.02), (2.3, 0.51), (2.3, 0.98)])
    assert Picture(panel.activations).colours(places, reach=0).tolist() == ["blue", "white", "blue"]
    assert int(shares(panel)[2][:-1]) > 50
    ui.session.open(saito(activation="sigmoid", start="normal:0.01"))
    ui.settle()
    assert Picture(panel.activations).colours(places, reach=0).tolist() == ["white", "blue", "white"]
    assert shares(panel) == ["0%"] * 4


def test_normalisation_shows_before_any_training_and_dropout_hides_nothing():
    plain = snapshot(saito(start="normal:0.01").now)
    normalised = snapshot(saito(start="normal:0.01", batch_norm="on", dropout=0.5).now)
    assert plain.activations[3].max() < 0.01
    assert np.mean(normalised.activations[3] ** 2) == pytest.approx(0.5, abs=0.1)


def test_a_sure_output_counts_as_saturated_only_if_the_loss_needs_its_slope():
    sure = set_weight(npl.load("and"), 2, -20)
    assert np.isnan(snapshot(sure.now).idle[0])
    assert snapshot(set_learning(sure, loss="squared").now).idle[0] == 1


def test_dying_is_seen_along_the_epochs_and_on_the_timeline(launch):
    project = trained(npl.load("quadrants", hidden=4), 10)
    ui = launch(trained(set_biases(project, range(1), -100), 20))
    panel = ui.tab("Layers")
    assert shares(panel)[0] == "100%"
    ui.session.rewind(5)
    ui.settle()
    assert shares(panel)[0] == "0%"
    ui.pick(panel.chooser, "Dead or saturated by epoch")
    plot = panel.trends[2]
    assert not panel.activations.isVisible()
    picture = Picture(plot)
    early, late = (picture.around(place, 1, 1).min() for place in on_plot(plot, [(3, 100), (16, 100)]))
    assert late < early - 20
    ui.session.set_view(enlarged="gradients")
    ui.settle()
    assert all(each.isVisible() for each in (panel.activations, panel.deltas, *panel.trends))
    assert not panel.chooser.isVisible()


def test_the_histograms_follow_training(launch):
    ui = launch("circle")
    panel = ui.tab("Layers")
    before = Picture(panel.activations).rgb
    ui.click(ui.toolbar.play)
    ui.until(lambda: ui.now.epoch > 10 and not np.array_equal(Picture(panel.activations).rgb, before), seconds=5)


def test_a_trend_is_worked_out_a_little_at_a_time():
    project = trained(npl.load("xor"), 5)
    first = trend(project, {}, seconds=0)
    assert (len(first.summaries), first.is_complete) == (1, False)
    assert len(trend(project, first.summaries, seconds=0).summaries) == 2
    assert trend(project, first.summaries).epochs.tolist() == [0, 1, 2, 3, 4, 5]


def test_the_figure_keeps_its_name(themed, tmp_path):
    export_figure(npl.load("xor"), "gradients", tmp_path / "layers.svg", "svg")
    assert "dead or saturated" in (tmp_path / "layers.svg").read_text("utf-8")


def test_a_pinned_run_keeps_pace_with_the_timeline(launch, tmp_path):
    ui = launch("saito-valley")
    panel = ui.landscape
    assert panel.isVisible()
    ui.session.train_to(Position(30))
    ui.until(lambda: ui.now.epoch == 30)
    ui.settle()
    ui.click(panel.race)
    assert ui.now.epoch == 0
    npl.save(trained(set_learning(ui.session.project, optimizer="momentum", rate=0.1), 30), tmp_path / "race.nplay")
    ui.session.open(npl.load(tmp_path / "race.nplay"))
    ui.session.reveal("landscape")

    def sgd_at(epoch):
        return -7 * 0.905**epoch, 2 * (-0.9) ** epoch

    for epoch, expected in (2, [True, False]), (6, [False, True]):
        ui.session.rewind(epoch)
        ui.settle()
        places = on_plot(panel.plot, [sgd_at(2), sgd_at(6)])
        assert (Picture(panel.plot).colours(places, reach=3) == "green").tolist() == expected
    assert {"SGD, rate 0.95", "this run"} <= {each.text for each in words(panel.plot)}


def test_the_landscape_frames_a_distant_pin_but_not_a_diverged_one(launch):
    valley = npl.load("saito-valley")
    project = pin(trained(set_weight(valley, 0, -90), 30))
    project = pin(trained(set_learning(set_weight(reset(project), 0, -7), rate=1.5), 20))
    ui = launch(reset(project))
    (left, _right), (_bottom, top) = ui.landscape.plot.box.viewRange()
    assert left < -90
    assert top < 100


def test_the_second_remedy_has_a_link_of_its_own(launch):
    ui = launch(trained(npl.load("circle", hidden="4-4-4-4-4", activation="sigmoid"), 45))
    line = ui.diagnosis.line
    line.setFocus()
    for key in Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Return:
        ui.key(key, line)
    assert ui.now.network.layers[0].batch_norm
