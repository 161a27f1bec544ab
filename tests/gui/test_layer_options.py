"""Dropout and batch normalisation in the window: the layer's menu, the diagram, and the views of a neuron."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

import neuralplay as npl
from neuralplay.experiment.edits.layers import set_layer
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.history import History
from neuralplay.experiment.state import Node
from neuralplay.experiment.stepper import BatchSteps, StepCursor
from tests.analysis.test_deep_working import scrambled
from tests.gui.pixels import words


def titles(ui):
    return [label.text() for label in ui.diagram.findChildren(QLabel) if label.isVisible()]


def open_dropout(ui):
    ui.click(ui.diagram.layers[0].activation)
    menu = QApplication.activePopupWidget()
    (action,) = [action for action in menu.actions() if action.text() == "Dropout"]
    menu.setActiveAction(action)
    ui.until(lambda: QApplication.activePopupWidget() is not menu)
    return QApplication.activePopupWidget()


def step_to(ui, step):
    ui.session.change_view(lambda view: view.at_cursor(StepCursor(BatchSteps(ui.now), step)))
    ui.settle()


def test_a_layers_menu_sets_both_in_training_and_undo_takes_them_back(launch):
    ui = launch(scrambled())
    ui.click(ui.toolbar.play)
    open_dropout(ui)
    ui.pick(None, "0.5")
    ui.pick(ui.diagram.layers[0].activation, "Batch normalisation")
    ui.until(lambda: ui.now.network.layers[0].batch_norm)
    assert ui.session.frame().playing
    ui.click(ui.toolbar.play)
    assert [(layer.dropout, layer.batch_norm) for layer in ui.now.network.layers[:2]] == [(0.5, True), (0, False)]
    assert any("BN" in title and "0.5" in title for title in titles(ui))
    ui.command("undo")
    ui.command("undo")
    assert (ui.now.network.layers[0].dropout, ui.now.network.layers[0].batch_norm) == (0, False)
    assert "Layer 1" in titles(ui)


def test_any_chance_can_be_typed_and_the_output_has_neither(launch):
    ui = launch(scrambled())
    for text, expected in ("0.35", 0.35), ("15%", 0.15), ("1", 0.15):
        ui.type(open_dropout(ui).findChild(QLineEdit), text)
        assert ui.now.network.layers[0].dropout == expected
    assert "0.95" in ui.message
    ui.click(ui.diagram.layers[2].activation)
    menu = QApplication.activePopupWidget()
    assert not {"Dropout", "Batch normalisation"} & {action.text() for action in menu.actions()}
    menu.close()


def test_dropped_neurons_and_their_edges_go_dark_forward_and_backward(launch):
    ui = launch(scrambled(dropout=0.4))
    canvas = ui.diagram.canvas
    steps = BatchSteps(ui.now)
    masks = steps.trace.layers[0].mask
    sample = next(sample for sample in range(3) if 0 < masks[:, sample].astype(bool).sum() < 3)
    first = sample * len(steps.stages)
    is_dropped = (masks[:, sample] == 0).tolist()

    def dark_tiles():
        image = canvas.grab().toImage()
        corners = [tile.topLeft() + QPointF(5, 5) for tile in canvas.places.column(0).tiles]
        return [image.pixelColor(corner.toPoint()).value() < 70 for corner in corners]

    def has_colour(edge):
        image = canvas.grab().toImage()
        colours = [image.pixelColor(edge.line.pointAt(along).toPoint()) for along in (0.06, 0.09, 0.12)]
        return any(colour.saturation() > 45 for colour in colours)

    for step in first, first + len(steps.stages) - 1:
        step_to(ui, step)
        assert dark_tiles() == is_dropped
        edges = [edge for edge in canvas.places.edges if edge.node.layer == 1]
        assert [any(has_colour(edge) for edge in edges if edge.source == each) for each in range(3)] == [
            not each for each in is_dropped
        ]
        assert ui.session.frame().value(Node(0, is_dropped.index(True))) == 0
    ui.session.set_view(cursor=None)
    ui.settle()
    assert not any(dark_tiles())


def test_a_normalised_neuron_is_marked_and_has_a_scale_and_a_shift_but_no_threshold(launch):
    ui = launch(scrambled(batch_norm=True))
    ui.session.set_view(selected=Node(0, 1), threshold=True, enlarged="neuron")
    ui.settle()
    rows = [row for row in ui.neuron.rows if row.isVisible()]
    assert [row.name.text() for row in rows[2:]] == ["bias b⁽¹⁾₂", "scale⁽¹⁾₂", "shift⁽¹⁾₂"]
    assert not ui.neuron.threshold.isVisible()
    block = ui.now.network.layout.blocks[0]
    ui.slide(rows[3].slider, rows[3].slider.maximum())
    ui.type(rows[4].box, "0.25")
    ui.click(rows[4].freeze)
    assert block.norm(ui.now.network.params).scale[1] >= 2
    ui.session.set_view(enlarged="")
    before = block.norm(ui.now.network.params)
    ui.click(ui.toolbar.play)
    ui.until(lambda: ui.now.epoch >= 1)
    ui.click(ui.toolbar.play)
    after = block.norm(ui.now.network.params)
    assert after.shift[1] == 0.25
    assert after.scale[1] != before.scale[1]

    canvas = ui.diagram.canvas
    assert sum(word.text.startswith("T ") for word in words(canvas)) == 1  # the output's
    tile = canvas.places.tile(Node(0, 0))
    in_mark = QPointF(tile.left() + 1, tile.center().y() + 4)
    assert canvas.grab().toImage().pixelColor(in_mark.toPoint()).name() == "#ffffff"


def test_a_negative_scale_turns_a_neurons_picture_round(launch):
    ui = launch(set_layer(npl.load("digits", hidden="4"), 0, batch_norm=True))
    plot = ui.tab("Pictures").plot
    before = plot.grab().toImage()
    ui.session.edit(set_weight, ui.now.network.layout.blocks[0].norm_start, -1.0)
    ui.settle()
    assert plot.grab().toImage() != before


def test_the_other_views_show_both(launch, monkeypatch):
    ui = launch(scrambled(dropout=0.4, batch_norm=True))
    ui.session.set_view(selected=Node(0, 1))
    assert "no dropout" in ui.tab("Slope").working.toPlainText()
    chain = ui.tab("Chain")
    assert "running mean" in chain.note.text()
    assert chain.note.isVisible()
    assert [link.to.kind for link in chain.picture.chain.trunk] == ["s", "z", "a"]
    drawn = []
    trail = History.trail
    monkeypatch.setattr(History, "trail", lambda *given: drawn.extend(given[2]) or trail(*given))
    assert list(ui.tab("Weights").named)[-2:] == ["scale⁽¹⁾₂", "shift⁽¹⁾₂"]
    assert ui.now.network.layout.is_learned[drawn].all()

    matrices = ui.tab("Matrices")
    step_to(ui, 0)
    shown = {}
    for name, vector in matrices.layers[0].vectors.items():
        monkeypatch.setattr(vector, "show_values", lambda values, *_, name=name, **__: shown.update({name: values}))
    ui.session.set_view(decimals=4)
    ui.settle()
    z = (shown["s"] - shown["mean"]) / shown["spread"] * shown["scale"] + shown["shift"]
    assert shown["z"] == pytest.approx(z)
    assert shown["out"] == pytest.approx(np.tanh(z) * shown["mask"])

    ui.tab("Activation")
    a = np.tanh(z[1, 0])
    assert float(ui.activation.value.text().split()[-1].replace("−", "-")) == pytest.approx(a, abs=1e-4)


def test_the_edges_follow_their_weights_when_normalisation_moves_them(launch):
    ui = launch("circle")
    ui.diagram.canvas.setFixedSize(ui.diagram.canvas.size())  # or another size would place them anew anyway
    for is_on in True, False:
        ui.session.edit(set_layer, 0, batch_norm=is_on)
        ui.settle()
        edges = ui.diagram.canvas.places.edges
        assert [edge.param for edge in edges] == [ui.now.network.index(*edge.weight) for edge in edges]
