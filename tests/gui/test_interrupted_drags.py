"""A drag ends with the button's release, even when a key has sent that release somewhere else."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

import neuralplay as npl
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.state import Node
from neuralplay.gui.panels.slope.panel import SlopePanel
from tests.gui.driver import LEFT


def hold_a_slider(ui):
    ui.slide(ui.neuron.rows[0].slider, 50, release=False)


def hold_an_edge(ui):
    canvas = ui.diagram.canvas
    start = canvas.labels[0].box.center()
    ui.drag(canvas, start, start - QPointF(0, 20), release=False)


def hold_a_filter_weight(ui):
    ui.session.open(npl.load("digits", hidden="c3x3p"))
    ui.session.set_view(selected=Node(0, 1), enlarged="neuron")
    ui.settle()
    grid = ui.neuron.pictures.weights
    start = grid.box_of(4).center()
    ui.drag(grid, start, start - QPointF(0, 30), release=False)


def release_elsewhere(ui):
    QTest.mouseRelease(ui.window.menuBar(), LEFT)


HOLDS = [hold_a_slider, hold_an_edge, hold_a_filter_weight]


@pytest.mark.parametrize("hold", HOLDS)
def test_a_weight_is_let_go_when_another_widget_gets_the_release(launch, hold):
    ui = launch("and")
    hold(ui)
    QTest.qWait(60)
    assert ui.session.frame().held is not None
    release_elsewhere(ui)
    ui.until(lambda: ui.session.frame().held is None)


@pytest.mark.parametrize("hold", HOLDS)
def test_a_weight_is_let_go_when_the_panels_are_made_anew(launch, hold):
    ui = launch("and")
    hold(ui)
    ui.window.choose(theme="dark")
    ui.settle()
    release_elsewhere(ui)
    assert ui.session.frame().held is None


def test_a_plot_stops_following_the_mouse_when_another_widget_gets_the_release(launch):
    ui = launch("and")
    ui.tab("Slope")
    plot = ui.window.findChild(SlopePanel).plot
    middle = QPointF(plot.viewport().rect().center())
    ui.drag(plot.viewport(), middle, middle + QPointF(30, 0), release=False)
    assert plot.gesture is not None
    release_elsewhere(ui)
    ui.until(lambda: plot.gesture is None)
    before = ui.params.copy()
    QTest.mouseMove(plot.viewport(), middle.toPoint())
    ui.settle()
    assert np.array_equal(ui.params, before)


def test_a_weight_that_outgrows_the_scale_during_a_drag_stays_at_its_sliders_end(launch):
    ui = launch("and")
    held, other = ui.neuron.rows[:2]
    ui.slide(held.slider, 50, release=False)
    ui.session.edit(set_weight, 1, 1e12)
    ui.settle()
    QTest.mouseRelease(held.slider, LEFT)
    assert other.slider.value() == other.slider.maximum()
