from math import exp

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from neuralplay.core.settings import Learning
from neuralplay.experiment.presets import NetworkSetup, Setup
from neuralplay.experiment.state import Node


def shown(ui):
    return ui.neuron.working.toPlainText().replace("\u2060", "").replace("−", "-")


def test_the_numbers_on_screen_equal_a_calculation_by_hand(launch):
    neurons = (((0.5, -0.3, 0.1), (0.8, 0.2, -0.4)), ((0.7, -0.6, 0.3),))
    network = NetworkSetup((2,), "sigmoid", "sigmoid", neurons)
    ui = launch(Setup(rows=((1, 2, 1),), network=network, learning=Learning("squared", rate=0.5)).project())
    z1, z2 = 0.5 - 0.6 + 0.1, 0.8 + 0.4 - 0.4
    h1, h2 = 1 / (1 + exp(-z1)), 1 / (1 + exp(-z2))
    y = 1 / (1 + exp(-(z := 0.7 * h1 - 0.6 * h2 + 0.3)))
    delta = (y - 1) * y * (1 - y)
    delta1 = h1 * (1 - h1) * 0.7 * delta
    stages = {
        "Forward 1": [
            "z = w⁽¹⁾₁,₁·x₁ + w⁽¹⁾₁,₂·x₂ + b⁽¹⁾₁",
            f"(0.500)(1) + (-0.300)(2) + (0.100) = {z1:z.3f}",
            f"= {h1:.3f}",
        ],
        "Forward 2": [f"(0.700)({h1:.3f}) + (-0.600)({h2:.3f}) + (0.300) = {z:.3f}", f"= {y:.3f}"],
        "Error": [f"= {y - 1:.3f}", f"= {(y - 1) ** 2 / 2:.4f}"],
        "Backward 2": [f"({y - 1:.3f})({y * (1 - y):.3f}) = {delta:.3f}", f"({h2:.3f}) = {delta * h2:.4f}"],
        "Backward 1": [f"(0.700)({delta:.3f})] = {delta1:.4f}", f"(2) = {2 * delta1:.4f}"],
        "Update": [f"w⁽¹⁾₁,₂\n-0.30000\n{2 * delta1:.5f}\n{-delta1:.5f}\n{-0.3 - delta1:.5f}"],
    }
    start = ui.params
    ui.choose(ui.toolbar.unit, "stage")
    for stage, texts in stages.items():
        assert ui.params == start
        ui.click(ui.toolbar.step)
        assert ui.stages.stage.text() == stage
        for text in texts:
            assert text in shown(ui)
    assert ui.params[1] == pytest.approx(-0.3 - delta1)
    ui.click(ui.stages.copy)
    assert f"| w⁽¹⁾₁,₂ | −0.30000 | {2 * delta1:.5f} |".replace("-", "−") in QApplication.clipboard().text()
    ui.click(ui.toolbar.back)
    assert (ui.stages.stage.text(), ui.params) == ("Backward 1", start)


def test_a_batch_accumulates_and_is_applied_once(launch):
    ui = launch("delta-rule")
    start, total = ui.params, 0
    ui.choose(ui.toolbar.unit, "sample")
    for y, t in zip((0.409563, 0.49501, 0.352537, 0.434849), (0, 0, 0, 1), strict=True):
        ui.click(ui.toolbar.step)
        total += (y - t) * y * (1 - y)
        assert shown(ui).endswith(f"sum so far {total:#.3g}")
        assert ui.params == start
    ui.click(ui.toolbar.step)
    assert ui.params[2] == pytest.approx(start[2] - 0.1 * total, abs=1e-6)


def test_rewind_then_a_new_future_then_undo(launch):
    ui = launch("xor")
    seen = [ui.params]
    for epoch in range(8):
        if epoch == 5:
            ui.type(ui.learning.settings["rate"], "0.2")
        ui.click(ui.toolbar.step)
        seen.append(ui.params)
    timeline = ui.toolbar.timeline
    assert "Epoch 5: rate 0.2" in timeline.explain(timeline.x_of(5))
    ui.slide(timeline, 6)
    assert ui.params == seen[6]
    ui.click_in(ui.loss.plot, 3, 0.2)
    assert (ui.params, ui.learning.settings["rate"].currentText()) == (seen[3], "0.3")
    ui.type(ui.neuron.rows[0].box, "2")
    assert timeline.maximum() == 3
    ui.undo()
    ui.slide(timeline, 8)
    assert ui.params == seen[8]


def test_matrices_share_the_selection_and_can_be_edited(launch):
    ui = launch("forward-pass")
    W = ui.tab("Matrices").layers[1].W
    ui.click(W.viewport(), QPointF(W.visualRect(W.cells.index(2, 1)).center()))
    assert (ui.session.view.selected, ui.session.view.source) == (Node(1, 2), 1)
    ui.key(Qt.Key.Key_F2, W)
    QTest.keyClicks(W.focusWidget(), "-1.5")
    ui.key(Qt.Key.Key_Return, W.focusWidget())
    ui.until(lambda: ui.now.network.weights[1][1, 2] == -1.5)


def test_identity_layers_show_their_one_matrix(launch):
    ui = launch(
        Setup(network=NetworkSetup((3, 4), "identity", "identity"), learning=Learning(start="uniform")).project()
    )
    ((W, b),) = ui.tab("Matrices").collapses.values()
    assert np.allclose(W.cells.values @ [[2], [3]] + b.cells.values, ui.now.network.predict([2, 3]))


def test_weights_landscape_and_hidden_view(launch):
    ui = launch("xor")
    start = ui.params
    ui.choose(ui.learning.stops["when"], "At a loss")
    ui.flat_out()
    ui.until(lambda: "Stopped" in ui.message)
    assert ui.tab("Weights").named["b⁽²⁾"][[0, -1]].tolist() == [start[-1], ui.params[-1]]

    across = ui.tab("Hidden").places[:, 0]
    assert across[[1, 2]].min() > across[[0, 3]].max()

    panel = ui.tab("Landscape")
    xs, ys, losses, _downhill = panel.landscape
    ui.click_in(panel.plot, xs[20], ys[30])
    assert [ui.params[index] for index in panel.params] == pytest.approx([xs[20], ys[30]], abs=0.15)
    assert ui.now.scores.train_loss == pytest.approx(losses[30, 20], rel=0.2)
