"""Errors, Hidden, the table, Compare and the published figure, for pictures."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

import neuralplay as npl
from neuralplay.core.batches import Position
from neuralplay.experiment import trainer
from neuralplay.experiment.edits.settings import set_learning
from neuralplay.gui.panels.published import PublishedPanel
from neuralplay.gui.style import theme
from tests.gui.pixels import Picture, nearest, on_plot, words


@pytest.fixture(scope="module")
def digits():
    return npl.resume(npl.load("digits"), 3)


def test_the_gallery_has_the_misread_pictures_with_the_surest_first(launch, digits):
    ui = launch(digits)
    gallery = ui.tab("Errors").gallery
    data = ui.now.data
    outputs = ui.now.network.predict(data.test.X)
    actual = data.table.targets[data.test.rows, 0]
    wrong = sorted(np.flatnonzero(outputs.argmax(axis=1) != actual), key=lambda place: -outputs[place].max())
    assert [tile.row for tile in gallery.tiles] == data.test.rows[wrong].tolist()
    texts = [word.text for word in words(gallery.viewport())]
    assert texts[2:4] == [f"sees {outputs[wrong[1]].argmax()}", f"is {actual[wrong[1]]:.0f}"]

    box = gallery.visualRect(gallery.model().index(1, 0))
    pixels = data.values[data.test.rows[wrong[1]]]
    pitch = (box.width() - 6) / 8
    centres = [(box.x() + 3 + (x + 0.5) * pitch, box.y() + 3 + (y + 0.5) * pitch) for y in range(8) for x in range(8)]
    assert np.corrcoef(Picture(gallery.viewport()).darkness(centres), pixels)[0, 1] > 0.95
    ui.click(gallery.viewport(), QPointF(box.center()))
    assert ui.session.view.probe == tuple(pixels)


def test_the_matrix_filters_the_gallery_and_stands_beside_it_when_enlarged(launch, digits):
    ui = launch(digits)
    errors = ui.tab("Errors")
    everything = errors.gallery.tiles
    first = everything[0]
    ui.click(errors.show_matrix)
    assert not errors.gallery.isVisible()
    ui.click_in(errors.plot, int(first.predicted), 9 - int(first.actual))
    alike = [tile for tile in everything if (tile.actual, tile.predicted) == (first.actual, first.predicted)]
    assert errors.gallery.isVisible()
    assert errors.gallery.tiles == alike
    assert errors.caption.text() == f"{first.actual}, taken for {first.predicted}: {len(alike)}"
    ui.click(errors.show_all)
    assert errors.gallery.tiles == everything
    ui.session.set_view(enlarged="errors")
    ui.settle()
    assert (errors.gallery.isVisible(), errors.plot.isVisible(), errors.show_matrix.isVisible()) == (True, True, False)


def test_the_gallery_of_other_rows_begins_at_its_top(launch):
    ui = launch(npl.load("digits"))
    errors = ui.tab("Errors")
    bar = errors.gallery.verticalScrollBar()
    bar.setValue(200)
    assert bar.value() == 200
    ui.choose(errors.split, "train")
    assert bar.value() == 0


def test_the_first_layers_pictures_follow_the_shape_of_their_card(launch):
    ui = launch(npl.load("digits", hidden=12))
    panel = ui.tab("Pictures")
    panel.plot.setFixedSize(500, 80)  # as when a splitter is dragged, which draws no frame
    ui.settle()
    (_left, columns), _rows = panel.plot.box.viewRange()
    assert columns == 9


def test_hidden_names_each_class_at_its_points_and_a_click_probes_one(launch, digits):
    ui = launch(digits)
    hidden = ui.tab("Hidden")
    cloud = hidden.cloud
    rows, groups, places = cloud.projection
    for group in 0, 3, 6:
        (centre,) = on_plot(cloud, [places[groups == group].mean(axis=0)])
        assert nearest(words(cloud), centre) == str(group)
    outermost = places[:, 0].argmax()
    ui.click_in(cloud, *places[outermost])
    assert ui.session.view.probe == tuple(ui.now.data.values[rows[outermost]])
    ui.choose(hidden.layer, "Input")
    assert not np.allclose(cloud.projection.places, places)


def test_on_mnist_the_views_follow_training_and_catch_up_at_the_pause(launch):
    ui = launch("nielsen-l2")
    errors = ui.tab("Errors")
    assert len(errors.results.rows) == 10_000
    ui.click(ui.toolbar.play)
    ui.until(lambda: len(errors.results.mistakes()) < 5000)
    ui.click(ui.toolbar.play)
    misread = round(10_000 * (1 - ui.now.scores.test_accuracy))
    assert errors.caption.text() == f"{misread:,} of 10,000 misread"

    ui.click(errors.show_matrix)
    assert str(errors.results.confusion_matrix.max()) in [word.text for word in words(errors.plot)]

    model = ui.tab("Table").model
    assert model.rowCount() == 70_000
    assert model.data(model.index(69_999, 0), Qt.ItemDataRole.DecorationRole).height() < theme.px(20)


def test_the_published_figure_stands_beside_the_users_until_the_set_up_changes(launch):
    ui = launch(trainer.train(npl.load("nielsen-l2"), Position(1)).project)
    strip = ui.window.findChild(PublishedPanel)
    ui.click(ui.toolbar.step)
    assert strip.theirs.text() == "Nielsen: 87.10% after 400 epochs."
    assert strip.own.text() == f"Yours: {ui.now.scores.test_accuracy:.2%} at epoch 2."
    ui.session.edit(set_learning, rate=1)
    ui.settle()
    assert strip.own.text() == "You have changed that set-up."
    ui.session.open(npl.load("xor"))
    ui.settle()
    assert not strip.isVisible()


def test_compare_begins_small_on_mnist_whatever_it_ran_before(launch):
    ui = launch("xor")
    ui.click(ui.toolbar.compare)
    window = ui.window.comparing
    window.close()
    ui.session.open(npl.load("saito-relu"))
    ui.settle()
    ui.window.compare()
    assert (window.form.runs.text(), int(window.form.epochs.text()) < 20) == ("2", True)
    ui.until(lambda: "MNIST" in window.subject.text() and window.report and window.report.progress > 0)
    window.close()
