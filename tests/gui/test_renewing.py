"""Slow work with widgets is spread over several turns, and whatever happens between them must not be lost."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest

import neuralplay as npl
from neuralplay.experiment.edits.layers import insert_layer
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.state import Node
from neuralplay.gui import workspace
from neuralplay.gui.panels.matrices.layer_sum import LayerSum
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.panel import Panel


def at_every_turn(window, act):
    timer = QTimer(window, interval=0)
    timer.timeout.connect(act)
    timer.start()
    return timer


def test_edits_between_the_turns_of_a_new_look_are_shown(launch):
    ui = launch("xor")
    old = ui.window.workspace
    weights = []

    def edit_while_old_panels_stand():
        if ui.window.workspace is old:
            weights.append(len(weights) + 1)
            ui.session.edit(set_weight, ui.now.network.index(1, 0, 0), weights[-1])

    ui.window.choose(text_size=100)
    timer = at_every_turn(ui.window, edit_while_old_panels_stand)
    ui.settle()
    timer.stop()
    assert len(weights) > 3
    assert ui.neuron.rows[0].box.text() == f"{weights[-1]}.000"
    assert ui.window.updatesEnabled()


def test_what_is_typed_but_not_entered_outlasts_a_new_look(launch):
    ui = launch()
    box = ui.neuron.rows[0].box
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "0.777")
    ui.window.choose(text_size=100)
    ui.settle()
    assert ui.params[0] == 0.777


def test_what_was_ticked_and_chosen_outlasts_presenting(launch):
    ui = launch("circle")
    ui.tick(ui.output.boundary)
    ui.tick(ui.loss.log)
    ui.tab("Errors")
    ui.choose(ui.errors.split, "train")
    ui.tab("Layers")
    ui.pick(ui.layers.chooser, "δ by epoch")
    ui.tab("Landscape")
    first_param = ui.landscape.axes[1].itemText(0)
    ui.choose(ui.landscape.axes[1], first_param)

    for _in_and_out in range(2):
        ui.window.toggle_presenting()
        ui.settle()
    assert ui.loss.log.isChecked()
    assert ui.errors.split.currentText() == "train"
    assert [plot.isVisible() for plot in ui.layers.trends] == [False, True, False]
    assert ui.landscape.axes[1].currentText() == first_param
    ui.tab("Output")
    assert not ui.output.boundary.isChecked()
    assert ui.output.lines == []


def test_the_choice_of_pixels_that_matter_outlasts_a_new_look(launch):
    ui = launch("digits")
    ui.tick(ui.pad.matter)
    ui.window.choose(text_size=100)
    ui.settle()
    assert ui.pad.matter.isChecked()
    assert ui.pad.key.isVisible()


def test_a_change_of_shape_between_the_turns_shows_no_empty_window(launch):
    ui = launch("xor")
    shows_empty = []

    def note_and_add_a_layer():
        shows_empty.append(ui.window.updatesEnabled() and not ui.window.workspace.isVisible())
        if len(shows_empty) == 3:
            ui.session.edit(insert_layer, 0)

    ui.window.choose(text_size=100)
    timer = at_every_turn(ui.window, note_and_add_a_layer)
    ui.settle()
    timer.stop()
    assert not any(shows_empty)
    assert len(ui.diagram.layers) == 3


def test_presenting_twice_at_once_leaves_the_usual_window(launch):
    ui = launch()
    ui.window.toggle_presenting()
    ui.window.toggle_presenting()
    ui.settle()
    assert not ui.window.isFullScreen()
    assert ui.window.menuBar().height() > 0
    assert ui.toolbar.play.isVisible()


@pytest.mark.parametrize("turns", [2, 7, 8])
def test_a_window_can_close_halfway_through(launch, turns):
    ui = launch()
    ui.session.edit(set_weight, 0, 0.25)
    ui.window.choose(text_size=100)
    steps = iter(range(turns))
    at_every_turn(ui.window, lambda: next(steps, None) is None and ui.window.close())
    ui.until(lambda: not ui.window.isVisible())
    assert launch().params[0] == 0.25


def test_panels_that_are_put_off_come_in_later_frames_and_are_never_seen_blank(launch, monkeypatch):
    ui = launch()
    monkeypatch.setattr(workspace, "SETTING_UP_SECONDS", 1e-6)
    ui.window.choose(text_size=100)
    turns = []  # at each: whether any panel is blank, and whether the window may paint
    timer = at_every_turn(ui.window, lambda: turns.append((bool(blank_panels(ui)), ui.window.updatesEnabled())))
    ui.settle()
    ui.qtbot.wait(5)
    timer.stop()
    assert (True, False) in turns
    assert (True, True) not in turns
    assert turns[-1] == (False, True)


def test_the_screen_itself_gets_the_new_look(launch):
    ui = launch()
    try:
        ui.window.choose(theme="dark")
        ui.settle()
        on_screen = ui.window.screen().grabWindow(ui.window.winId()).toImage()
        assert on_screen.pixelColor(3, 300).name() == theme.DARK.window
    finally:
        ui.window.choose(theme="light")
        ui.settle()


def blank_panels(ui):
    return [panel for panel in ui.window.findChildren(Panel) if panel.isVisible() and panel.is_blank]


def test_a_deep_network_gets_all_its_matrices_in_order(launch):
    ui = launch(npl.load("circle", hidden="2-3-4-5-6-7-8"))
    layers = sorted(ui.tab("Matrices").findChildren(LayerSum), key=LayerSum.y)
    assert [layer.W.cells.rowCount() for layer in layers if layer.isVisible()] == [2, 3, 4, 5, 6, 7, 8, 1]
    assert not layers[0].W.visibleRegion().isEmpty()
    ui.session.set_view(selected=Node(5, 0))
    ui.settle()
    assert not layers[5].W.visibleRegion().isEmpty()
