"""The pad: drawing, shifting, which pixels matter, pictures from outside, and sets of drawings."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, QRectF, Qt, QThread, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QInputDialog

import neuralplay as npl
from neuralplay.analysis.saliency import saliency
from neuralplay.core.batches import Position
from neuralplay.data.table import Table
from neuralplay.experiment.edits import drawings
from neuralplay.experiment.picture_project import picture_project
from neuralplay.experiment.table_defaults import table_project
from neuralplay.experiment.trainer import train
from neuralplay.formats.pictures import handwriting as picture_files
from neuralplay.formats.pictures.handwriting import picture_for
from neuralplay.gui.plotting import ink
from tests.formats.photos import photo
from tests.gui import hands, handwriting
from tests.gui.pixels import Picture, assert_darker_where_larger, cell_centres, signed_colours, words

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture(scope="module")
def briefly_trained():
    return train(npl.load("mnist", shift=2, train_rows=6000), Position(2)).project


@pytest.fixture
def ui(launch, briefly_trained):
    return launch(handwriting.pad_enlarged(briefly_trained))


def given(ui):
    side = ui.now.data.table.heading.picture
    return np.reshape(ui.session.view.probe, (-1, side, side)).squeeze()


def cells(square, side=28):
    return cell_centres(QRectF(square.rect()), side)


def test_it_reads_most_digits_at_any_size_and_place(ui):
    assert len(handwriting.misread(ui.pad, hands.PRACTICE, 30)) <= 4


def test_a_small_stroke_in_a_corner_is_given_as_mnist_has_it(ui):
    handwriting.draw(ui.pad, [[(0.05, 0.3), (0.05, 0.1), (0.15, 0.1)]])  # an L
    pixels = given(ui)
    assert (pixels > 64).any(axis=1).sum() == 20
    centre_of_mass = [np.average(range(28), weights=pixels.sum(axis=axis)) for axis in (0, 1)]
    assert centre_of_mass == pytest.approx([14, 14], abs=0.51)
    pad, beside = ui.pad.pad, ui.pad.surface.beside
    assert Picture(pad).line_colour((0.05 * pad.width(), 0.8 * pad.height())) == "black"
    assert_darker_where_larger(Picture(beside).darkness(cells(beside))[28:], pixels.ravel()[28:])


def test_it_says_which_picture_it_is_and_shifts_it_without_loss(ui):
    data = ui.now.data
    ui.session.set_view(probe=tuple(data.values[data.test.rows[17]].tolist()))
    ui.settle()
    ui.click(ui.pad.next)
    assert ui.pad.origin.text() == "test picture 19, really 3"
    original = given(ui)
    ui.click(ui.pad.arrows["→"])
    ui.key(Qt.Key.Key_Up)
    assert np.array_equal(given(ui), np.roll(original, (-1, 1), axis=(0, 1)))
    assert words(ui.pad.surface.beside)[-1].text.endswith("→1 ↑1")
    for arrow in "↓" + "←" * 9 + "→" * 8:
        ui.pad.arrows[arrow].click()
    assert np.array_equal(given(ui), original)


def test_which_pixels_matter_is_blue_where_ink_raises_the_score(ui):
    ui.tick(ui.pad.matter)
    handwriting.draw(ui.pad, [[(0.2, 0.8), (0.7, 0.8), (0.4, 0.15)]])
    x = given(ui).ravel() / 255
    gains = saliency(ui.now.network, x, answer=7)
    is_clear = (abs(gains) > 0.4 * abs(gains).max()) & (x == 0)
    beside = ui.pad.surface.beside
    expected = signed_colours(gains[is_clear])
    assert set(expected) == {"blue", "orange"}
    assert (Picture(beside).colours(cells(beside)[is_clear]) == expected).all()
    assert ui.pad.key.isVisible()


def drop(ui, path):
    offer = QMimeData()
    offer.setUrls([QUrl.fromLocalFile(str(path))])
    place = ui.pad.pad.mapTo(ui.window, QPoint(20, 20))
    how = Qt.DropAction.CopyAction, offer, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(ui.window.windowHandle(), QDragEnterEvent(place, *how))
    QApplication.sendEvent(ui.window.windowHandle(), QDropEvent(QPointF(place), *how))
    ui.settle()


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # older versions of Qt have only this way to make one
def test_a_dropped_or_pasted_picture_is_read_on_the_worker(ui, monkeypatch, tmp_path):
    def watched(path, data):
        assert not QThread.isMainThread()
        return picture_for(path, data)

    monkeypatch.setattr(picture_files, "picture_for", watched)
    photo(7, seed=0).save(seven := tmp_path / "scan.PNG")
    drop(ui, seven)
    assert (ui.session.view.probe, ui.pad.origin.text()) == (tuple(picture_for(seven, ui.now.data)), "scan.PNG")

    photo(3, seed=0).save(three := tmp_path / "three.png")
    QApplication.clipboard().setImage(QImage(str(three)))
    ui.click(ui.pad.clear)
    ui.key(Qt.Key.Key_V, modifier=CONTROL)
    QApplication.clipboard().clear()
    assert ui.session.view.probe == tuple(picture_for(three, ui.now.data))

    ui.pick(ui.pad.more, "Paste a picture")
    assert ui.message == "First copy a picture, or its file."
    drop(ui, tmp_path / "gone.jpg")
    assert "gone.jpg" in ui.message

    opened = []
    monkeypatch.setattr(ui.window.opener, "open", opened.append)
    drop(ui, tmp_path / "table.csv")
    assert opened == [tmp_path / "table.csv"]


def test_colour_pictures_show_in_colour_and_take_dark_ink(launch):
    pictures = np.zeros((10, 3, 12, 12), np.uint8)
    pictures[:, 2, :6] = 255
    pictures[:, 1, 6:] = 255
    table = Table.of_pictures(pictures, np.arange(10) % 2, ("sky", "sea"), "photos")
    ui = launch(handwriting.pad_enlarged(table_project(table)))
    beside = ui.pad.surface.beside
    assert list(Picture(beside).colours(cells(beside, 2))) == ["blue", "blue", "green", "green"]
    handwriting.draw(ui.pad, [[(0.5, 0.2), (0.5, 0.8)]])
    assert (given(ui)[:, 0, 0] == 255).all()
    assert (given(ui)[:, 6, 6] < 200).all()


def test_undo_takes_back_a_stroke_before_it_takes_back_training(launch):
    ui = launch(handwriting.pad_enlarged(npl.load("digits")))
    ui.command("step")
    ui.stroke(ui.pad.pad, [(0.5, 0.1), (0.5, 0.9)])
    one_stroke = given(ui)
    ui.stroke(ui.pad.pad, [(0.1, 0.5), (0.9, 0.5)])
    ui.undo()
    assert np.array_equal(given(ui), one_stroke)
    ui.undo()
    assert (given(ui).any(), ui.now.epoch) == (False, 1)
    ui.undo()
    assert ui.now.epoch == 0


def test_a_large_photo_is_as_bright_under_a_filter_as_it_is(launch):
    pictures = np.full((10, 3, 12, 12), 255, np.uint8)
    pictures[:, :, :, ::2] = 100
    ui = launch(picture_project(Table.of_pictures(pictures, np.arange(10) % 2, ("sky", "sea"), "photos")))
    assert ui.now.network.dtype == "float32"
    assert set(ui.neuron.pictures.given.cells.colors.ravel().tolist()) == {0xFF646464, 0xFFFFFFFF}


def test_a_drawing_that_is_refused_stays_on_the_pad(launch, monkeypatch):
    monkeypatch.setattr(drawings, "MAX_DRAWINGS", 0)
    ui = launch(handwriting.pad_enlarged(drawings.start_drawings(npl.load("digits"))))
    ui.stroke(ui.pad.pad, [(0.1, 0.1), (0.9, 0.9)])
    ui.click(ui.pad.classes.buttons[0])
    assert "at most 0 drawings" in ui.message
    assert given(ui).any()


def name_class(ui, entry, name):
    ui.pick(ui.pad.classes.menu, entry)
    dialog = next(each for each in ui.pad.findChildren(QInputDialog) if each.isVisible())
    dialog.setTextValue(name)
    dialog.accept()
    ui.settle()


def shown_classes(ui):
    return [[word.text for word in words(button)] for button in ui.pad.classes.buttons]


def test_a_set_is_drawn_named_and_taken_back_while_it_trains(launch):
    ui = launch(handwriting.pad_enlarged(npl.load("digits")))
    ui.pick(ui.pad.more, "Draw examples for classes of your own")
    assert ui.pad.answer.text() == "Draw, then add it to a class"
    ui.click(ui.toolbar.play)
    assert "nothing to learn yet" in ui.message
    name_class(ui, "Rename “A”…", "<b>R&D")
    name_class(ui, "New class…", "box")
    for label, point in (0, (0.9, 0.9)), (2, (0.1, 0.9)), (2, (0.9, 0.1)):
        ui.stroke(ui.pad.pad, [(0.1, 0.1), point])
        ui.click(ui.pad.classes.buttons[label])
        ui.until(lambda label=label: ui.pad.classes.buttons[label].count)
        assert not given(ui).any()
        if label == 0:
            ui.click(ui.toolbar.play)
    assert ui.session.frame().playing
    ui.click(ui.toolbar.play)
    assert shown_classes(ui) == [["+ <b>R&D", "1"], ["+ B", "0"], ["+ box", "2"]]
    ui.pick(ui.pad.classes.menu, "Take back the last “box”")
    assert shown_classes(ui)[2] == ["+ box", "1"]
    ui.command("undo")
    assert shown_classes(ui)[2] == ["+ box", "2"]
    assert not given(ui).any()
    ui.pick(ui.pad.classes.menu, "Remove “B”")
    assert shown_classes(ui) == [["+ <b>R&D", "1"], ["+ box", "2"]]


def test_a_dozen_drawings_of_each_shape_teach_it_the_three(themed):
    project = drawings.add_class(drawings.start_drawings(npl.load("and")), "C")
    style = ink.style_of(project.now.data)
    page = hands.page(hands.SHAPES, 96)
    pictures = np.array([ink.rasterised([stroke * (1, -1) for stroke in strokes], style) for _name, strokes in page])
    labels = np.arange(96) % 3
    for pixels, label in zip(pictures[:36], labels, strict=False):
        project = drawings.add_drawing(project, pixels, label)
    project = train(project, Position(60)).project  # two seconds at the usual speed
    assert np.mean(project.now.answers(pictures[36:])[:, 0] == labels[36:]) >= 0.95


def test_weights_too_large_for_float32_still_give_an_answer(launch):
    project = npl.load("mnist", hidden="6-6-6-6", activation="relu", train_rows=100)
    network = project.network
    huge = network.with_params(np.abs(network.params) * 1e11)
    ui = launch(project.edited(replace(project.now, train_state=replace(project.now.train_state, network=huge))))
    assert "99% sure" in ui.pad.confidence.text()
    x = ui.now.data.train.X[:1][0]
    assert np.isfinite(saliency(huge, x, answer=0)).all()
    assert np.isfinite(ui.session.project.scores.test_loss)
