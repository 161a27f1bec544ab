"""The diagram of a network on pictures. Its pixels are compared with sums that share no code with the app."""

from itertools import combinations, product

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

import neuralplay as npl
from neuralplay.core.layers import Conv
from neuralplay.data.settings import DataSettings
from neuralplay.data.table import Table
from neuralplay.experiment.cell import Cell
from neuralplay.experiment.edits.layers import set_hidden
from neuralplay.experiment.edits.settings import set_look
from neuralplay.experiment.edits.weights import set_weights
from neuralplay.experiment.presets import Setup
from neuralplay.experiment.state import INPUTS, Node
from neuralplay.experiment.weight import Weight
from neuralplay.gui.app import export_figure
from neuralplay.gui.style import theme
from tests.gui.pixels import Picture, cell_centres, nearest, word, words

WELL = (244, 245, 249)


def convolve(pictures, filters, biases):
    size = filters.shape[-1]
    side = pictures.shape[-1] - size + 1
    sums = np.empty((len(filters), side, side))
    for index, row, column in np.ndindex(sums.shape):
        sums[index, row, column] = np.sum(pictures[:, row : row + size, column : column + size] * filters[index])
    return sums + biases[:, None, None]


def pool(maps):
    side = maps.shape[-1] // 2
    return maps.reshape(-1, side, 2, side, 2).max(axis=(2, 4))


class ByHand:
    """The network of `digits`: tanh throughout, with one pooled convolution and one that is not."""

    def __init__(self, network, pixels, nudge=0):
        W, b = network.weights, network.biases
        self.picture = np.reshape(pixels, (1, 8, 8)) / 16
        self.first = np.tanh(convolve(self.picture, W[0], b[0]) + nudge)
        self.pooled = pool(self.first)
        self.second = np.tanh(convolve(self.pooled, W[1], b[1]))
        self.dense = np.tanh(self.second.ravel() @ W[2] + b[2])
        powers = np.exp(self.dense @ W[3] + b[3])
        self.shares = powers / powers.sum()


def digits(**options):
    project = npl.load("digits", hidden="c3x3p-c2x2-6", activation="tanh", **options)
    params = np.random.default_rng(1).normal(0, 0.6, project.network.params.size)
    return set_weights(project, np.arange(params.size), params)


def photos(convolutions, widths):
    pictures = np.random.default_rng(0).integers(0, 256, (200, 3, 32, 32), dtype=np.uint8)
    table = Table.of_pictures(pictures, np.arange(200) % 100, tuple(f"kind {n}" for n in range(100)), "photos")
    return set_hidden(Setup(DataSettings(held_out=20)).project(table), convolutions, widths)


@pytest.fixture
def show(launch):
    """Opens a project with the diagram enlarged, on one of its pictures."""

    def open_enlarged(project):
        ui = launch()
        ui.session.set_view(enlarged="diagram")
        ui.settle()
        ui.session.open(project)
        ui.settle()
        ui.session.set_view(probe=tuple(project.now.data.values[7].tolist()), enlarged="diagram")
        ui.settle()
        return ui

    return open_enlarged


def tiles(ui, layer, role):
    return ui.diagram.canvas.places.column(layer).tiles[role]


def centre(ui, layer, role, neuron, row=0, column=0):
    side = tiles(ui, layer, role).cells
    return QPointF(*cell_centres(tiles(ui, layer, role).boxes[neuron], side)[row * side + column])


def fills(ui, layer, role):
    """The colour of each cell, (neurons, cells, 3)."""
    picture = Picture(ui.diagram.canvas)
    found = tiles(ui, layer, role)
    return np.array([picture.fills(cell_centres(box, found.cells)) for box in found.boxes.values()])


def assert_signed(colours, values):
    blueness = colours[..., 2] - colours[..., 0]
    assert np.corrcoef(blueness.ravel(), values.ravel())[0, 1] > 0.95


def assert_violet(colours, values):
    strongest = colours.reshape(-1, 3)[colours[..., 1].argmin()]
    assert strongest[2] > strongest[0] > strongest[1]
    assert np.corrcoef(colours[..., 1].ravel(), abs(values).ravel())[0, 1] < -0.9


def point_at(ui, place):
    for nudge in 1, 0:  # a move to where the mouse already is would be no move
        QTest.mouseMove(ui.diagram.canvas, place.toPoint() + QPoint(nudge, 0))
    ui.settle()


def green_pixels(ui):
    """The rows and the columns of the input that the green outline encloses, each as its first and its end."""
    box = tiles(ui, INPUTS, "input").boxes[0].toRect()
    rgb = Picture(ui.diagram.canvas).rgb[box.top() - 2 : box.bottom() + 3, box.left() - 2 : box.right() + 3]
    is_green = (abs(rgb - (26, 127, 69)) < 6).all(axis=2)
    cell = box.width() / 8
    upright_sides = np.flatnonzero(is_green.sum(axis=0) > cell)
    rows = np.flatnonzero(is_green[:, upright_sides[0]])
    return [tuple(np.round((lines[[0, -1]] - 2) / cell)) for lines in (rows, upright_sides)]


def assert_shows_the_pass(ui):
    hand = ByHand(ui.now.network, ui.session.view.probe)
    assert np.corrcoef(fills(ui, INPUTS, "input")[0, :, 0], hand.picture.ravel())[0, 1] < -0.99
    filters = ui.now.network.weights[0]
    assert_signed(fills(ui, 0, "weights"), filters / abs(filters).max(axis=(1, 2, 3), keepdims=True))
    assert_signed(fills(ui, 0, "map"), hand.first)
    assert_signed(fills(ui, 0, "pooled"), hand.pooled)
    assert_signed(fills(ui, 1, "map"), hand.second)
    assert_signed(fills(ui, 2, "cell"), hand.dense)
    picture, texts = Picture(ui.diagram.canvas), words(ui.diagram.canvas)
    for digit, track in tiles(ui, 3, "bar").boxes.items():
        along = [(x, track.top() + 3) for x in range(int(track.left()), int(track.right()))]
        length = np.sum(picture.colours(along, reach=0) == "blue")
        assert length == pytest.approx(hand.shares[digit] * track.width(), abs=2)
        assert nearest(texts, (track.left() - 10, track.center().y())) == str(digit)
        assert nearest(texts, (track.right() - 15, track.center().y())) == f"{hand.shares[digit]:.0%}"


def test_every_map_is_that_of_the_picture_and_follows_an_edit_or_another_picture(show):
    ui = show(digits())
    assert ui.diagram.summary.text() == "8×8 – 3@3×3 – 2@2×2 – 6 – 10 · 180 parameters"
    assert word(ui.diagram.canvas, "filter, map 6×6, pooled")
    assert_shows_the_pass(ui)
    ui.session.edit(set_weights, np.arange(9), np.array([1, 0, -1] * 3))
    ui.settle()
    assert_shows_the_pass(ui)
    ui.session.set_view(probe=tuple(ui.now.data.values[4].tolist()))
    ui.settle()
    assert_shows_the_pass(ui)


def test_pointing_outlines_the_pixels_that_a_cell_depends_on(show):
    ui = show(digits())
    point_at(ui, centre(ui, 0, "map", 1, row=1, column=4))
    assert ui.session.view.pointed_at == Cell(Node(0, 1), 1, 4)
    assert green_pixels(ui) == [(1, 4), (4, 7)]

    first = ByHand(ui.now.network, ui.session.view.probe).first
    for row, column in (2, 0), (1, 1), (0, 2):
        point_at(ui, centre(ui, 0, "pooled", 2, row, column))
        down, across = divmod(first[2, 2 * row : 2 * row + 2, 2 * column : 2 * column + 2].argmax(), 2)
        assert ui.session.view.pointed_at == Cell(Node(0, 2), 2 * row + down, 2 * column + across)
        assert green_pixels(ui) == [(2 * row, 2 * row + 4), (2 * column, 2 * column + 4)]

    point_at(ui, centre(ui, 1, "map", 0, row=1, column=0))
    assert green_pixels(ui) == [(2, 8), (0, 6)]
    point_at(ui, centre(ui, 2, "cell", 4))
    assert ui.session.view.pointed_at == Cell(Node(2, 4), 0, 0)
    assert green_pixels(ui) == [(0, 8), (0, 8)]
    QApplication.sendEvent(ui.diagram.canvas, QEvent(QEvent.Type.Leave))
    assert ui.session.view.pointed_at is None


def test_clicks_and_keys_select_and_a_tooltip_gives_the_value(show):
    ui = show(digits())
    canvas = ui.diagram.canvas
    ui.click(canvas, centre(ui, 0, "weights", 2, row=1, column=2))
    assert ui.session.view.weight == Weight(0, 2, 5)
    ui.click(canvas, centre(ui, 1, "weights", 1, row=4, column=0))  # the third channel lies under the first
    assert ui.session.view.weight == Weight(1, 1, 10)
    at = centre(ui, 0, "map", 1, row=4, column=2)
    ui.click(canvas, at)
    assert (ui.session.view.selected, ui.session.view.place, ui.session.view.source) == (Node(0, 1), (4, 2), None)
    for key in Qt.Key.Key_S, Qt.Key.Key_S, Qt.Key.Key_A, Qt.Key.Key_Down:
        ui.key(key, canvas)
    assert ui.session.view.cell(ui.now.network) == Cell(Node(0, 2), 5, 1)
    assert green_pixels(ui) == [(5, 8), (1, 4)]

    QApplication.sendEvent(canvas, QHelpEvent(QEvent.Type.ToolTip, at.toPoint(), at.toPoint()))
    value = ByHand(ui.now.network, ui.session.view.probe).first[1, 4, 2]
    assert f"At row 5, column 3: {value:.3f}".replace("-", "−") in QToolTip.text()
    QToolTip.hideText()

    corner = tiles(ui, 0, "weights").boxes[1].topLeft()
    before = Picture(canvas).colours_near((corner.x() - 2, corner.y() - 2))
    at = centre(ui, 0, "weights", 1).toPoint()
    QApplication.sendEvent(canvas, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    ui.pick(None, "Freeze this filter")
    assert np.flatnonzero(ui.now.frozen).tolist() == list(range(10, 20))
    assert "black" in Picture(canvas).colours_near((corner.x() - 2, corner.y() - 2)) - before


def test_a_pixel_selects_a_dense_neurons_weight(launch):
    ui = launch("digits")
    ui.click(ui.diagram.canvas, centre(ui, INPUTS, "input", 0, row=7, column=6))
    assert ui.session.view.weight == Weight(0, 0, 62)
    assert word(ui.diagram.canvas, "8 × 8")


def step(ui, times):
    ui.session.set_pacing(unit="stage")
    for _ in range(times):
        ui.session.step()
        ui.settle()
    ui.session.set_view(selected=Node(3, 0))  # so that no cone lies over the maps
    ui.settle()


def test_stepping_shows_the_maps_in_turn_and_then_the_gradients(show):
    ui = show(digits(batch=2, shift=1))
    step(ui, 10)  # to the second sample
    batch = ui.session.cursor.batch
    pixels = 16 * batch.trace.inputs[1]
    assert not np.allclose(pixels, ui.session.view.probe)  # it has been shifted
    network = ui.now.network
    hand = ByHand(network, pixels)
    assert np.corrcoef(fills(ui, INPUTS, "input")[0, :, 0], pixels)[0, 1] < -0.99
    assert_signed(fills(ui, 0, "map"), hand.first)
    assert (fills(ui, 1, "map") == WELL).all()
    step(ui, 1)
    assert_signed(fills(ui, 1, "map"), hand.second)

    step(ui, 7)
    target = batch.targets[:, 1].argmax()
    deltas = np.zeros(hand.first.shape)
    for cell in np.ndindex(deltas.shape):
        nudge = np.zeros(deltas.shape)
        nudge[cell] = 1e-6
        deltas[cell] = np.log(hand.shares[target] / ByHand(network, pixels, nudge).shares[target]) / 1e-6
    for colours, expected in zip(fills(ui, 0, "map"), deltas, strict=True):
        assert_violet(colours, expected)
        is_marked = (colours != WELL).any(axis=1).reshape(3, 2, 3, 2)
        assert (is_marked.sum(axis=(1, 3)) == 1).all()  # one winner in each four
    gradients = convolve(hand.picture, deltas[:, None], np.zeros(3))
    for colours, expected in zip(fills(ui, 0, "weights"), gradients, strict=True):
        assert_violet(colours, expected)

    step(ui, 1)
    assert ui.session.cursor.updated
    assert word(ui.diagram.canvas, "8 × 8").text == "8 × 8"
    assert_shows_the_pass(ui)


def test_a_winner_with_no_gradient_is_marked_and_a_dropped_neuron_is_dark(show):
    ui = show(npl.load("digits", hidden="c3x3p-c2x2-12", dropout=0.5))
    step(ui, 9)
    colours = fills(ui, 0, "map")
    assert (ui.session.cursor.batch.trace.layers[0].delta[:, 0] == 0).any()
    assert ((colours != WELL).any(axis=2).sum(axis=1) == 9).all()
    picture = Picture(ui.diagram.canvas)
    corners = [(box.left() + 3, box.top() + 3) for box in tiles(ui, 2, "cell").boxes.values()]
    is_dropped = ui.session.cursor.batch.trace.layers[2].mask[:, 0] == 0
    assert ((picture.colours(corners) == "black") == is_dropped).all()


def test_the_controls_add_and_change_convolutions_and_say_what_cannot_work(show):
    ui = show(npl.load("digits"))
    ui.pick(ui.diagram.inserts[0], "Convolution")
    control = ui.diagram.layers[0]
    ui.click(control.more)
    assert control.more.accessibleName() == "Add a filter"
    ui.pick(control.activation, "Padding, to keep the size")
    ui.pick(control.activation, "Filter size")
    ui.until(lambda: QApplication.activePopupWidget() is not control.activation.options)
    ui.pick(None, "7×7")
    assert ui.now.network.layers[0] == Conv(9, 7, pool=2, padding="same")
    assert control.activation.text() == "7×7 · ReLU · pad · pool"

    ui.click(ui.diagram.inserts[0])  # only a convolution can go here, so it does not ask
    assert len(ui.now.network.convolutions) == 2
    ui.pick(ui.diagram.layers[1].activation, "Padding, to keep the size")
    assert "too few for a 7×7 filter" in ui.message
    ui.pick(control.activation, "Max pooling, 2×2")
    assert ui.now.network.layers[0].pool == 1
    ui.pick(ui.diagram.inserts[2], "Dense layer")
    assert ui.now.network.sizes == [64, 8, 9, 32, 32, 10]


def test_a_control_stays_under_the_mouse_as_filters_are_added(show):
    ui = show(npl.load("digits", hidden="c4x3-c4x3"))
    control = ui.diagram.layers[0]
    control.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    place = control.pos()
    ui.type(control.count, "40")
    assert control.pos() == place
    control.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
    QApplication.sendEvent(control, QEvent(QEvent.Type.Leave))
    ui.settle()
    assert control.pos() != place


def test_any_network_fits_any_room_and_every_neuron_can_be_reached(show):
    ui = show(digits())
    projects = [
        npl.load("digits", hidden=[]),
        npl.load("digits", hidden="c1x1"),
        npl.load("digits", hidden="c4x3s-" * 5 + "-".join(["16"] * 6)),
        photos([Conv(128, 7, pool=2), Conv(16, 3, pool=2)], [512]),
    ]
    for project, size in product(projects, [(1300, 600), (480, 200), (760, 330)]):
        ui.session.open(project)
        ui.diagram.setFixedSize(*size)
        ui.settle()
        canvas = ui.diagram.canvas
        columns = canvas.places.columns
        assert all(QRectF(canvas.rect()).contains(column.box) for column in columns)
        assert not any(one.box.intersects(other.box) for one, other in combinations(columns, 2))
        for control, column in zip(ui.diagram.layers, columns[1:], strict=False):
            assert control.geometry().center().x() == pytest.approx(column.box.center().x(), abs=3)

    assert canvas.places.tile(Node(3, int(project.now.answers(np.array([ui.session.view.probe]))[0, 0])))
    first = canvas.places.column(0)
    ui.click(canvas, first.pager.center() + QPointF(20, 0))
    assert canvas.places.column(0).shown.start == first.shown.stop
    for layer, count in enumerate([128, 16, 512, 100]):
        for neuron in count - 1, 1:
            ui.session.set_view(selected=Node(layer, neuron))
            ui.settle()
            assert canvas.places.tile(Node(layer, neuron))
    classes_in_sight = len(canvas.places.column(3).shown)
    assert word(canvas, f"▲ {classes_in_sight}/100 ▼")


def test_a_filter_on_photos_is_drawn_in_its_colours(show):
    project = photos([Conv(2, 3, pool=2)], [])
    weights = np.zeros((3, 3, 3))
    weights[:, 0, 2] = -1, -0.5, 1
    ui = show(set_weights(project, np.arange(27), weights.ravel()))
    assert fills(ui, 0, "weights")[0, 1:3].tolist() == [[128, 128, 128], [0, 64, 255]]


def test_it_exports_as_a_figure(themed, tmp_path):
    export_figure(digits(), "diagram", tmp_path / "network.svg", "svg")
    text = (tmp_path / "network.svg").read_text(encoding="utf-8")
    assert "3×3 · tanh · pool" in text
    assert text.count("<image") == 4  # the picture, and one for each hidden layer


def test_a_probability_never_rounds_to_sure(show):
    project = digits()
    ui = show(set_weights(project, np.array([project.network.params.size - 1]), np.array([500.0])))
    assert ui.session.frame().probed.output.a.max() == 1
    assert word(ui.diagram.canvas, ">99%")


def test_the_selected_output_has_a_band_only_beside_the_neuron_panel(show):
    ui = show(digits())
    ui.session.set_view(selected=Node(3, 0))

    def has_band(*panels):
        ui.session.edit(set_look, panels=panels)
        ui.settle()
        band = QColor(theme.colors.highlight).getRgb()[:3]
        return (Picture(ui.diagram.canvas).rgb == band).all(axis=2).sum() > 100

    assert has_band()
    assert has_band("diagram", "neuron")
    assert not has_band("diagram", "pad")
