import runpy

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QDialogButtonBox

import neuralplay as npl
from neuralplay.gui.app import FIGURES
from neuralplay.gui.dialogs.table_form import INPUT, TARGET
from neuralplay.gui.dialogs.table_import import TableDialog
from tests.formats.samples import write_birds, write_nasty
from tests.formats.test_cases import CASES

Buttons = QDialogButtonBox.StandardButton
STROKES = {
    "0": [(0.5 + 0.22 * np.sin(a), 0.5 + 0.35 * np.cos(a)) for a in np.linspace(0, 6.3, 14)],
    "1": [(0.3, 0.9), (0.3, 0.4)],
    "2": [(0.3, 0.75), (0.45, 0.87), (0.62, 0.8), (0.62, 0.6), (0.3, 0.15), (0.75, 0.15)],
    "7": [(0.2, 0.8), (0.7, 0.8), (0.4, 0.15)],
}


def paste(ui, text):
    QApplication.clipboard().setText(text)
    ui.key(Qt.Key.Key_V, modifier=Qt.KeyboardModifier.ControlModifier)


def tick(ui, dialog, name, column):
    roles = dialog.form.roles
    (item,) = roles.findItems(name, Qt.MatchFlag.MatchExactly)
    box = roles.visualRect(roles.indexFromItem(item, column))
    ui.click(roles.viewport(), QPointF(box.left() + 9, box.center().y()))


def open_table(ui, name):
    ui.window.opener.open(CASES / name)
    ui.settle()
    return ui.window.findChild(TableDialog)


def train_for(ui, epochs):
    ui.choose(ui.learning.stops["when"], "At an epoch")
    ui.type(ui.learning.stops["epoch"], str(epochs))
    ui.flat_out()
    ui.until(lambda: "Stopped" in ui.message)
    ui.settle()


def test_a_table_from_file_to_trained_saved_reopened_and_exported(launch, tmp_path):
    ui = launch()
    ui.click(ui.data.choices["table"])
    ui.answer_file(write_birds(tmp_path / "birds.csv"))
    dialog = ui.window.findChild(TableDialog)
    assert (dialog.form.target.currentText(), dialog.form.kind.currentText()) == ("species", "Classes")
    assert "mass_g (1)" in dialog.notices.toPlainText()
    ui.click(dialog.buttons.button(Buttons.Ok))
    train_for(ui, 100)
    assert ui.now.scores.test_accuracy >= 0.95
    ui.command("save")
    ui.answer_file(tmp_path / "birds")

    again = launch(npl.load(tmp_path / "birds.nplay"))
    again.entry("export", "NumPy script…")
    again.answer_file(tmp_path / "birds")
    assert runpy.run_path(str(tmp_path / "birds.py"))["predict"]([["North", 47, 15, 5100, None]]) == ["Tern"]
    again.type(again.neuron.probe, "far rock, 47, 15, 5100, male")
    assert again.session.view.probe == (0, 47, 15, 5100, 1)


def test_a_pasted_table_with_its_guesses_changed(launch, tmp_path):
    ui = launch()
    paste(ui, write_birds(tmp_path / "birds.csv").read_text().replace(",", "\t"))
    dialog = ui.window.findChild(TableDialog)
    ui.choose(dialog.form.kind, "Regression")
    assert "holds text" in dialog.summary.text()
    assert not dialog.buttons.button(Buttons.Ok).isEnabled()
    ui.choose(dialog.form.target, "mass_g")
    tick(ui, dialog, "island", INPUT)
    ui.click(dialog.buttons.button(Buttons.Ok))
    assert ui.now.data.table.columns == ("species", "bill_mm", "depth_mm", "sex")
    train_for(ui, 50)
    _rows, actual, predicted, _confidence, _classes = ui.tab("Errors").results
    assert np.abs(actual - predicted).mean() < 450


def test_the_dialog_changes_the_encoding_and_the_header(launch):
    ui = launch()
    dialog = open_table(ui, "short-korean.csv")
    assert "could also be Korean" in dialog.notices.toPlainText()
    ui.type(dialog.form.encoding, "klingon")
    assert "no encoding called" in dialog.summary.text()
    ui.choose(dialog.form.encoding, "cp949")
    assert dialog.preview.model().headerData(0, Qt.Orientation.Horizontal) == "키"
    ui.tick(dialog.form.has_names)
    assert dialog.preview.model().rowCount() == 25


def test_the_dialog_takes_a_second_target_and_every_view_shows_it(launch):
    ui = launch()
    dialog = open_table(ui, "two-targets.csv")
    tick(ui, dialog, "Y1", TARGET)
    assert "these amounts: Y1, Y2" in dialog.summary.text()
    ui.click(dialog.buttons.button(Buttons.Ok))
    train_for(ui, 200)
    cells = [float(cell.replace("−", "-")) for cell in ui.tab("Table").model.cells(0)]
    assert cells[2:4] == ui.now.data.table.targets[ui.now.data.train.rows[0]].tolist()
    assert cells[4:] == pytest.approx(cells[2:4], abs=3)
    ui.key(Qt.Key.Key_Down, ui.diagram.canvas)
    assert "Y2 =" in ui.neuron.working.toPlainText()


def test_the_dialog_brings_back_a_column_and_overrules_pixels(launch):
    ui = launch()
    dialog = open_table(ui, "input-counts-up.csv")
    tick(ui, dialog, "x", INPUT)
    assert "From 2 columns" in dialog.summary.text()
    ui.click(dialog.buttons.button(Buttons.Cancel))
    ui.qtbot.wait(1)
    dialog = open_table(ui, "not-pixels.csv")
    ui.tick(dialog.form.pixels)
    ui.click(dialog.buttons.button(Buttons.Ok))
    assert ui.pad.isVisible()


def test_cancel_changes_nothing(launch, tmp_path):
    ui = launch()
    project = ui.session.project
    ui.window.opener.open(write_birds(tmp_path / "birds.csv"))
    ui.click(ui.window.findChild(TableDialog).buttons.button(Buttons.Cancel))
    assert (ui.session.project, ui.message) == (project, "")


def test_a_choice_that_comes_as_the_dialog_closes_is_dropped(launch, tmp_path):
    ui = launch()
    ui.window.opener.open(write_birds(tmp_path / "birds.csv"))
    ui.settle()
    dialog = ui.window.findChild(TableDialog)
    dialog.reject()
    dialog.form.target.activated.emit(0)  # from a list that was still open
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    ui.settle()
    assert (ui.window.findChild(TableDialog), ui.message) == (None, "")


def test_digits_train_lead_to_their_errors_and_read_a_drawing(launch):
    ui = launch()
    ui.click(ui.data.choices["digits"])
    train_for(ui, 60)
    assert ui.now.scores.test_accuracy >= 0.95
    for digit, points in STROKES.items():
        ui.click(ui.pad.clear)
        ui.stroke(ui.pad.pad, points)
        assert ui.pad.answer.text() == f"It sees {digit}"

    errors = ui.tab("Errors")
    rows, actual, predicted, _confidence, _classes = errors.results
    assert {tile.row for tile in errors.gallery.tiles} == set(rows[actual != predicted])


def test_a_link_from_paste_to_trained(launch):
    ui = launch()
    paste(
        ui, "https://playground.tensorflow.org/#dataset=gauss&networkShape=3&learningRate_hide=true&showTestData=true"
    )
    assert "comparable" in ui.message
    assert (ui.learning.settings["rate"].isVisible(), ui.output.test_points.isChecked()) == (False, True)
    train_for(ui, 20)
    assert ui.now.scores.test_accuracy > 0.98
    ui.command("show_all")
    assert ui.learning.settings["rate"].isVisible()


def test_paint_move_and_erase_during_training(launch):
    ui = launch()
    ui.click(ui.data.choices["drawn"])
    ui.flat_out()
    brushes, plot = ui.output.brushes, ui.output.plot
    ui.click(brushes.paints[2])
    ui.stroke(plot, [(-4, 4), (-3, 4), (-2, 4)])
    ui.click(brushes.hand)
    ui.stroke(plot, [(2, 2), (4, -4)])
    ui.click(brushes.eraser)
    ui.stroke(plot, [(-3, 4)])
    assert ui.now.data.values.round().tolist() == [[-2, -2], [4, -4], [-4, 4], [-2, 4]]
    assert ui.now.network.sizes == [2, 3]
    ui.until(lambda: ui.now.scores.train_accuracy == 1)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("figure", FIGURES)
def test_every_figure_in_every_format(themed, figure, tmp_path):
    project = npl.resume(npl.load(write_nasty(tmp_path / "t.csv")), 5)
    for ending in "svg", "pdf", "png":
        npl.export(project, tmp_path / f"f.{ending}", figure=figure)
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")
    assert "<text" in (tmp_path / "f.svg").read_text("utf-8")
    image = QImage(str(tmp_path / "f.png"))
    assert image.width() > 1500
    assert len(np.unique(np.frombuffer(image.constBits(), np.uint32))) > 20


def test_copy_a_picture(launch):
    launch().entry("copy_picture", "Network")
    assert QApplication.clipboard().image().width() > 1500
