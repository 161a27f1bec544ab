import numpy as np
import pytest
from PySide6.QtCore import Qt, QThread
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

import neuralplay as npl
from neuralplay.core.batches import Position
from neuralplay.experiment import history, trainer
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.presets import examples
from neuralplay.gui.style import theme


def grades(ui):
    return "".join(ui.truth.model.cells(row)[-1] for row in range(4))


def test_solve_and_by_dragging_sliders(launch):
    ui = launch()
    assert grades(ui) != "✓✓✓✓"
    start = ui.params
    for row, position in zip(ui.neuron.rows, (100, 100, -150), strict=True):
        ui.slide(row.slider, position)
    assert grades(ui) == "✓✓✓✓"
    assert np.allclose(ui.params, [1, 1, -1.5], atol=0.03)
    for _drag in range(3):
        ui.undo()
    assert ui.params == start


def test_step_three_epochs_however_quick_the_clicks(launch):
    ui = launch("circle")
    for _ in range(3):
        QTest.mouseClick(ui.toolbar.step, Qt.MouseButton.LeftButton)
    ui.settle()
    assert ui.toolbar.epoch.text() == "3"
    assert ui.params == trainer.train(examples()["circle"].project(), Position(3)).project.now.network.params.tolist()
    assert ui.loss.plot.points[:, 0].tolist() == [0, 1, 2, 3]


def test_xor_is_trained_on_the_worker_thread(launch, monkeypatch):
    threads, train = [], trainer.train
    monkeypatch.setattr(
        trainer, "train", lambda *args, **options: threads.append(QThread.isMainThread()) or train(*args, **options)
    )
    ui = launch("xor")
    start = ui.params
    ui.choose(ui.learning.stops["when"], "At 100% right")
    ui.flat_out()
    ui.until(lambda: "every training row is right" in ui.message)
    assert grades(ui) == "✓✓✓✓"
    assert set(threads) == {False}
    ui.click(ui.toolbar.reset)
    assert (ui.params, ui.toolbar.epoch.text()) == (start, "0")


def test_edit_and_resize_during_training(launch):
    ui = launch("circle")
    ui.flat_out()
    for _ in range(2):
        QTest.mouseClick(ui.diagram.layers[0].more, Qt.MouseButton.LeftButton)
    ui.click(ui.diagram.inserts[2])
    ui.type(ui.learning.settings["rate"], "0.017")
    ui.type(ui.learning.settings["batch"], "7")
    ui.window.resize(1700, 950)
    epoch = ui.now.position.epoch
    ui.until(lambda: ui.now.position.epoch > epoch + 2)
    assert ui.now.network.sizes == [2, 6, 3, 3, 1]
    assert (ui.now.learning.rate, ui.now.learning.batch) == (0.017, 7)


def test_a_held_weight_stays_while_the_others_learn(launch):
    ui = launch("circle")
    ui.flat_out()
    slider, index = ui.neuron.rows[0].slider, ui.now.network.index(2, 0, 0)
    ui.slide(slider, 50, release=False)
    held = ui.params
    ui.settle()
    assert ui.params[index] == held[index]
    assert ui.params != held
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
    ui.until(lambda: ui.params[index] != held[index])


def test_pause_holds_the_epoch_on_screen_and_undo_takes_the_run_back(launch):
    ui = launch("spiral")
    ui.flat_out()
    ui.click(ui.toolbar.play)
    assert ui.toolbar.epoch.text() == str(ui.now.position.epoch)
    assert ui.now.position > Position()
    ui.undo()
    assert ui.now.position == Position()


def test_close_during_training(launch):
    ui = launch("spiral")
    ui.flat_out()
    ui.window.close()
    project = ui.session.project
    ui.qtbot.wait(50)
    assert ui.session.project is project
    assert {thread.isRunning() for thread in ui.window.findChildren(QThread)} == {False}


def test_divergence_stops_and_its_fix_works(launch):
    ui = launch("plane")
    ui.type(ui.learning.settings["rate"], "0.5")
    ui.flat_out()
    ui.until(lambda: "diverged" in ui.message)
    assert np.isfinite(ui.now.scores[:2]).all()
    ui.settle()
    assert ui.now.position.row > 0
    assert ui.loss.plot.points[-1, :2].tolist() == [ui.now.epoch, ui.now.scores.train_loss]
    ui.click(ui.banner.fix)
    ui.click(ui.toolbar.step)
    assert ui.now.scores.train_loss < 0.01


def test_a_step_under_squared_error_says_why_it_will_not_train(launch):
    ui = launch("threshold-and")
    ui.choose(ui.learning.settings["loss"], "Squared error")
    ui.click(ui.toolbar.play)
    assert "no slope" in ui.message
    assert ui.now.position == Position()
    ui.click(ui.banner.fix)
    assert (ui.now.network.activations, ui.message) == (["sigmoid"], "")


def test_a_bad_number_is_refused_and_replaced(launch):
    ui = launch()
    ui.type(ui.learning.settings["rate"], "fast")
    assert "“fast” is not a number" in ui.message
    assert ui.learning.settings["rate"].currentText() == "0.1"


@pytest.mark.parametrize("hidden", ["4", "512-512-128"])
def test_a_mistyped_rate_leaves_a_network_of_any_size_training(launch, hidden):
    ui = launch(npl.load("circle", hidden=hidden))
    ui.flat_out()
    ui.type(ui.learning.settings["rate"], "-1")
    ui.until(lambda: "more than 0" in ui.message)
    ui.settle()
    assert ui.toolbar.play.text() == "Pause"


def test_the_timeline_begins_at_epoch_0_and_shows_where_memory_forced_a_gap(launch, monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 60_000)
    project = npl.load("xor")
    for turn in range(1, 30):
        project = npl.resume(set_weight(project, 0, turn / 10), 50)
    timeline = launch(project).toolbar.timeline
    image = timeline.grab().toImage()

    def colors_along(first, last):
        return {
            image.pixel(x, timeline.height() // 2) for x in range(int(timeline.x_of(first)), int(timeline.x_of(last)))
        }

    assert timeline.minimum() == 0
    assert QColor(theme.colors.card).rgb() in colors_along(200, 600) - colors_along(1200, 1300)
    assert "was not kept" in timeline.explain(timeline.x_of(400))


def test_making_a_frame_changes_nothing(launch):
    ui = launch("digits")
    ui.session.reveal("table")
    first, second = ui.session.frame(), ui.session.frame()
    assert vars(first) == vars(second)
    assert second.view.tabs == ("table",)
