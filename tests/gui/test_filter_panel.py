import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import neuralplay as npl
from neuralplay.data.table import Table
from neuralplay.experiment.cell import Cell
from neuralplay.experiment.presets import NetworkSetup, Setup
from neuralplay.experiment.state import Node
from neuralplay.gui.widgets.panel import Card
from tests.gui.driver import LEFT

FILTER = Node(0, 1)


@pytest.fixture
def ui(launch):
    """The filter's card, enlarged, on a network with padding, pooling and several channels."""
    ui = launch("and")
    ui.session.set_view(enlarged="neuron")
    ui.settle()
    ui.session.open(npl.load("digits", hidden="c3x3sp-c2x3-4", batch=2))
    ui.session.set_view(selected=FILTER, place=(0, 3))
    ui.settle()
    return ui


def filter_weights(ui):
    return ui.now.network.weights[0][1, 0]


def color_of(grid, index):
    box = grid.box_of(index)
    return grid.grab().toImage().pixelColor((box.topLeft() + QPointF(7, 7)).toPoint())


def step_to(ui, label):
    ui.session.set_pacing(unit="stage")
    while not ui.session.cursor or ui.session.cursor.stage.label != label:
        ui.session.step()
        ui.settle()


def test_it_shows_the_weights_the_pixels_and_their_sum(ui):
    view = ui.neuron.pictures
    assert ui.neuron.heading.text() == "Filter 2 of layer 1, at row 1, column 4"
    picture = ui.now.data.encode(np.array([ui.session.view.probe])).reshape(8, 8)
    patch = np.vstack([np.zeros(3), picture[:2, 2:5]])
    assert view.given.cells.values[0] == pytest.approx(patch)
    assert view.given.cells.padding[0].tolist() == [[True] * 3, [False] * 3, [False] * 3]
    total = (patch * filter_weights(ui)).sum()
    assert f"z = {total:.3f}".replace("-", "−") in view.working.toPlainText()
    positive = color_of(view.weights, filter_weights(ui).argmax())
    negative = color_of(view.weights, filter_weights(ui).argmin())
    assert positive.blue() > positive.red()
    assert negative.red() > negative.blue()


def test_it_follows_the_mouse_and_returns_to_the_selection(ui):
    ui.session.set_view(pointed_at=Cell(Node(1, 0), 1, 0))
    ui.settle()
    assert ui.neuron.heading.text() == "Filter 1 of layer 2, at row 2, column 1"
    ui.session.set_view(pointed_at=Cell(Node(3, 7), 0, 0))
    ui.settle()
    assert ui.neuron.rows[0].name.text() == "w⁽⁴⁾₈,₁"
    assert not ui.neuron.presets.isVisible()
    ui.session.set_view(pointed_at=None)
    ui.settle()
    assert ui.neuron.heading.text().startswith("Filter 2 of layer 1")
    assert not ui.neuron.rows[0].isVisible()


def test_a_cell_can_be_clicked_reached_by_keys_typed_and_slid(ui):
    view = ui.neuron.pictures
    grid = view.weights
    before = ui.params
    ui.click(grid, grid.box_of(1).center())
    assert ui.params == before
    ui.key(Qt.Key.Key_Down)
    ui.key(Qt.Key.Key_Right)
    ui.key(Qt.Key.Key_Right)
    assert view.rows[0].name.text() == "w⁽¹⁾₂[2,3]"
    for key in Qt.Key.Key_Minus, Qt.Key.Key_Period, Qt.Key.Key_7, Qt.Key.Key_Return:
        ui.key(key)
    assert filter_weights(ui)[1, 2] == -0.7
    assert grid.hasFocus()
    assert not grid.editor.isVisible()
    ui.key(Qt.Key.Key_5)
    ui.key(Qt.Key.Key_Escape)
    assert filter_weights(ui)[1, 2] == -0.7
    ui.slide(view.rows[0].slider, 100)
    ui.type(view.rows[1].box, "0.25")
    assert filter_weights(ui)[1, 2] > 0
    assert ui.now.network.biases[0][1] == 0.25
    assert view.rows[0].name.text() == "w⁽¹⁾₂[2,3]"


def test_a_drag_holds_the_weight_in_training_and_is_one_step_of_undo(ui):
    grid = ui.neuron.pictures.weights
    before = filter_weights(ui)
    start = grid.box_of(7).center()
    end = start - QPointF(0, 60)
    ui.drag(grid, start, end)
    assert filter_weights(ui)[2, 1] > before[2, 1] + 0.3
    ui.undo()
    assert np.array_equal(filter_weights(ui), before)

    ui.drag(grid, start, end, release=False)
    held = filter_weights(ui)[2, 1]
    ui.session.play()
    ui.until(lambda: ui.now.epoch > 0)
    ui.session.pause()
    assert filter_weights(ui)[2, 1] == held
    QTest.mouseRelease(grid, LEFT, pos=end.toPoint())
    assert ui.session.frame().held is None


def test_a_preset_and_freezing_are_each_one_edit(ui):
    before = filter_weights(ui)
    ui.pick(ui.neuron.presets, "Left edge")
    ui.pick(ui.neuron.presets, "Freeze")
    assert ui.neuron.pictures.weights.cells.values[0, 0] == pytest.approx([-1 / 3, 0, 1 / 3])
    assert np.flatnonzero(ui.now.frozen).tolist() == list(range(10, 20))
    ui.command("undo")
    assert not ui.now.frozen.any()
    ui.command("undo")
    assert np.array_equal(filter_weights(ui), before)


def test_a_channel_and_a_place_can_be_chosen(ui):
    view = ui.neuron.pictures
    assert not view.channels.isVisible()
    ui.session.set_view(selected=Node(1, 0))
    ui.settle()
    ui.click(view.channels, view.channels.box_of(2).center())
    ui.click(view.map, view.map.box_of(2).center())
    assert ui.neuron.heading.text().endswith("row 2, column 1")
    assert np.array_equal(view.weights.cells.values[0], ui.now.network.weights[1][0, 2])
    parts = view.channels.cells.values.ravel()
    assert parts[2] == pytest.approx((view.weights.cells.values * view.given.cells.values).sum())
    assert f"z = {parts.sum():.3f}".replace("-", "−") in view.working.toPlainText()


def test_colours_are_named_and_a_preset_looks_at_their_mean(ui):
    pictures = np.random.default_rng(0).integers(256, size=(12, 3, 10, 10), dtype=np.uint8)
    table = Table.of_pictures(pictures, [0, 1] * 6, ("cat", "dog"), "pets")
    ui.session.open(Setup(network=NetworkSetup(convolutions=(npl.Conv(2, 3),))).project(table))
    ui.session.set_view(selected=FILTER)
    ui.settle()
    view = ui.neuron.pictures
    ui.click(view.channels, view.channels.box_of(1).center())
    assert view.channel_name.text() == "green"
    ui.pick(ui.neuron.presets, "Blur")
    assert ui.now.network.weights[0][1] == pytest.approx(np.full((3, 3, 3), 1 / 27))


def test_the_way_back_shows_the_two_maps_whose_product_is_the_gradient(ui):
    view = ui.neuron.pictures
    step_to(ui, "Backward 1")
    ui.click(view.weights, view.weights.box_of(2).center())
    assert view.weights.x() < view.map.x() < view.given.x()
    gradient = (view.map.cells.values * view.given.cells.values).sum()
    assert gradient != 0
    assert gradient == pytest.approx(ui.session.cursor.gradient_so_far(*FILTER)[2])
    assert "∂E/∂w⁽¹⁾₂[1,3] = Σ δ·x" in view.working.toPlainText()
    step_to(ui, "Update")
    assert not view.given.isVisible()
    assert "w⁽¹⁾₂[1,1]" in view.working.toPlainText()


def test_a_dense_neuron_on_maps_is_a_picture_too(ui):
    view = ui.neuron.pictures
    ui.session.set_view(selected=Node(2, 3))
    ui.settle()
    assert view.weights.cells.values.shape == view.given.cells.values.shape == (2, 2, 2)
    ui.click(view.weights, view.weights.box_of(1).center())
    ui.key(Qt.Key.Key_Right)  # across the gap, into the next map
    ui.type(view.rows[0].box, "0.5")
    assert ui.now.network.weights[2][4, 3] == 0.5


def test_the_other_views_take_a_filters_weight(ui):
    ui.session.set_view(source=5)
    pages = {}
    for name in "slope", "landscape", "chain", "matrices", "weights", "activation_plot":
        ui.session.reveal(name)
        ui.settle()
        (card,) = [card for card in ui.window.findChildren(Card) if card.isVisible()]
        pages[name] = card.open_page
        card.grab()
    assert pages["slope"].weight.currentText() == "w⁽¹⁾₂[2,3]"
    assert [axis.currentText() for axis in pages["landscape"].axes] == ["w⁽¹⁾₂[2,3]", "w⁽¹⁾₂[3,1]"]
    assert len(pages["chain"].picture.chain.branches) == 64
    assert "b⁽¹⁾₂" in pages["weights"].named
    a = ui.neuron.pictures.map.cells.values[0, 0, 3]
    assert pages["matrices"].layers[0].vectors["out"].cells.values[1, 0] == a
    assert pages["activation_plot"].value.text().endswith(f"{a:.3f}")


def test_pictures_get_a_wide_card_and_give_it_back(launch):
    ui = launch("and")
    usual = ui.neuron.width()
    ui.session.open(npl.load("digits"))
    ui.settle()
    assert ui.neuron.width() > usual + 200
    (progress,) = [card for card in ui.window.findChildren(Card) if ui.loss in card.pages]
    assert ui.tab("Activation") is progress.open_page
    ui.command("undo")
    assert ui.neuron.width() == pytest.approx(usual, abs=8)
    assert ui.activation.isVisible()
    assert ui.loss.isVisible()


def test_the_card_and_chain_are_about_the_same_weight(ui):
    def names():
        ui.settle()
        return ui.neuron.pictures.rows[0]._param, ui.now.network.index(*ui.session.frame().view.weight)

    middle = ui.now.network.index(*FILTER, 4)
    assert names() == (middle, middle)
    ui.session.set_view(source=7)
    ui.session.set_view(selected=Node(0, 2), source=None)
    kept = ui.now.network.index(0, 2, 7)
    assert names() == (kept, kept)
