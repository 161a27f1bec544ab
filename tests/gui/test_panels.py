import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from neuralplay.experiment.presets import examples
from neuralplay.experiment.state import Node
from neuralplay.gui.dialogs.rows import RowsDialog
from neuralplay.gui.widgets.fields import Tabs


def test_every_example_opens_from_the_menu_and_steps(launch):
    ui = launch()
    for example in examples().values():
        if example.data.name == "mnist":  # whose scores and epochs take seconds
            entries = {action.text(): action for action in ui.actions_of(example.group)}
            entries[example.title].trigger()
            ui.until(lambda example=example: ui.now.network.layers == example.layers(ui.now.data))
        else:
            ui.entry(example.group, example.title)
            ui.click(ui.toolbar.step)
            assert ui.toolbar.epoch.text() == "1"
        ui.until(lambda example=example: ui.now.learning == example.learning)


def test_drag_cut_and_restore_an_edge(launch):
    ui = launch("threshold-and")
    canvas = ui.diagram.canvas
    at = canvas.places.edges[1].line.pointAt(0.2)
    ui.drag(canvas, at, at - QPointF(0, 50))
    assert ui.params == pytest.approx([0.4, 1.4, -0.6], abs=0.02)
    dragged = ui.params
    for entry, expected in ("Cut this weight", [0.4, 0, -0.6]), ("Restore this weight", dragged):
        QApplication.sendEvent(canvas, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at.toPoint(), at.toPoint()))
        ui.pick(None, entry)
        assert ui.params == expected


def test_every_neuron_of_a_wide_layer_can_be_reached(launch):
    ui = launch("moons")
    ui.type(ui.diagram.layers[0].count, "40")
    canvas = ui.diagram.canvas
    assert canvas.places.tile(Node(0, 39)) is None
    for key in [Qt.Key.Key_Left] + [Qt.Key.Key_PageDown] * 5:
        ui.key(key, canvas)
    assert ui.neuron.heading.text() == "Neuron 40 of layer 1"
    assert canvas.places.tile(Node(0, 39))
    ui.key(Qt.Key.Key_Delete, canvas)
    assert ui.now.network.sizes == [2, 39, 1]


def test_hovering_a_neuron_shows_it_in_the_output(launch):
    ui = launch("threshold-xor")
    QTest.mouseMove(ui.diagram.canvas, ui.diagram.canvas.places.tile(Node(0, 1)).center().toPoint())
    ui.settle()
    assert ui.output.subject.text() == "Neuron 2 of layer 1"
    assert np.allclose(np.concatenate(ui.output.lines) @ [0.4, 0.5], 0.3)


def test_the_sum_the_threshold_and_the_line(launch):
    ui = launch("threshold-or")
    ui.click_in(ui.output.plot, 0.01, 0.99)
    assert "(0.400)(0) + (0.500)(1) + (−0.300) = 0.200" in ui.neuron.working.toPlainText().replace("\u2060", "")
    assert "x₂ = −0.800 x₁ + 0.600" in ui.neuron.working.toPlainText()
    ui.tick(ui.neuron.threshold)
    ui.type(ui.neuron.rows[2].box, "35")
    assert ui.params[2] == -35
    assert 0 < ui.neuron.rows[2].slider.value() < ui.neuron.rows[2].slider.maximum()
    ui.type(ui.neuron.probe, "100, -2")
    assert "step(4.000) = 1.000" in ui.neuron.working.toPlainText()


def test_overlays_leave_the_network_alone_but_its_own_leak_changes_it(launch):
    ui = launch("quadrants")
    ui.key(Qt.Key.Key_Left, ui.diagram.canvas)
    project = ui.session.project
    ui.pick(ui.activation.overlay, "leaky ReLU")
    ui.slide(ui.activation.knobs["leak"], 50)
    assert ui.session.project is project
    ui.pick(ui.diagram.layers[0].activation, "leaky ReLU")
    ui.slide(ui.activation.knobs["leak"], 30)
    assert ui.now.network.layers[0].leak == pytest.approx(0.3, abs=0.02)


def test_data_controls(launch):
    ui = launch()
    ui.click(ui.data.choices["moons"])
    ui.type(ui.data_settings.points, "123")
    ui.slide(ui.data_settings.held_out.slider, 0)
    ui.pick(ui.data_settings.inputs, "x₁x₂")
    points = ui.now.data.train.X
    assert points.shape == (123, 3)
    ui.click(ui.data_settings.regenerate)
    assert not np.array_equal(points, ui.now.data.train.X)


def test_typed_rows(launch):
    ui = launch()
    ui.click(ui.data.choices["typed"])
    dialog = ui.window.findChild(RowsDialog)
    ok = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    dialog.grid.setCurrentCell(0, 0)
    QApplication.clipboard().setText("1\t2\t3\t0,5\n4\t5\t6\t7\n")
    ui.key(Qt.Key.Key_V, dialog.grid, Qt.KeyboardModifier.ControlModifier)
    ui.click(ok)
    assert dialog.problem.text() == "Row 3, column 3: A number is missing."
    for row in 2, 3:
        dialog.grid.selectRow(row)
        ui.key(Qt.Key.Key_Delete, dialog.grid)
    ui.click(ok)
    assert ui.now.task.X.tolist() == [[1, 2, 3], [4, 5, 6]]
    assert ui.now.task.T.tolist() == [[0.5], [7]]
    assert ui.now.network.activations == ["identity"]


def test_a_tab_shows_the_ampersand_of_a_name(themed):
    tabs = Tabs("Output for “R&D”")
    assert QKeySequence.mnemonic(tabs.tabText(0)).isEmpty()
    assert tabs.tabSizeHint(0).width() == tabs.width_of("Output for “R&D”")
