"""The Pictures tab, and the window on data whose epochs are long."""

import threading
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from neuralplay.core.batches import Position
from neuralplay.core.chunks import Training
from neuralplay.course.scenes import Scene
from neuralplay.data.dataset import Dataset
from neuralplay.experiment import scoring, trainer
from neuralplay.experiment.edits.settings import set_data, set_learning, set_look, set_stop
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.presets import Example, examples
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.appearance import apply_preferences
from neuralplay.gui.panels.scores import ScoresPanel
from neuralplay.gui.session import command_queue, playback
from neuralplay.gui.storage import autosave
from neuralplay.gui.storage.preferences import prefer, preferences
from neuralplay.gui.style import theme
from tests.experiment.large_data import long_epochs


@pytest.fixture(scope="module")
def trained():
    return trainer.train(long_epochs(), Position(1, 4500)).project


def threads_of(monkeypatch, owner, name):
    """For each call of a method, whether it was on the window's thread."""
    on_window = []
    method = getattr(owner, name)

    def noted(*args):
        on_window.append(threading.current_thread() is threading.main_thread())
        return method(*args)

    monkeypatch.setattr(owner, name, noted)
    return on_window


def test_the_worker_opens_pictures_and_the_grid_sets_the_probe(launch, monkeypatch):
    ui = launch("and")
    on_window = threads_of(monkeypatch, Example, "project")
    ui.click(ui.data.choices["digits"])
    assert (on_window, ui.now.network.sizes) == ([False], [64, 32, 10])
    grid = ui.data.pictures
    ui.click(grid, grid.tile(7).center())
    ui.key(Qt.Key.Key_Right, grid)
    assert grid.rows[8] in ui.now.data.test.rows
    assert ui.session.view.probe == tuple(ui.now.data.values[grid.rows[8]])
    image = grid.grab().toImage()
    edges = [grid.tile(place).topLeft() + QPointF(10, 0) for place in range(18)]
    framed = [image.pixelColor(edge.toPoint()) == QColor(theme.colors.positive) for edge in edges]
    assert framed == [place == 8 for place in range(18)]

    ui.choose(ui.data_settings.shift, "2 pixels")
    assert ui.now.learning.shift == 2
    assert "MNIST" in ui.entries("pictures")
    ui.session.edit(set_look, hidden_controls=("tables",))
    ui.settle()
    assert not ui.data.choices["digits"].isVisible()


def test_data_with_test_rows_of_its_own_holds_none_out(launch, trained):
    ui = launch(trained)
    settings = ui.data_settings
    assert (settings.test_rows.text(), settings.train_rows.currentText()) == ("the official 2,000", "all 10,000")
    assert (settings.test_rows.isVisible(), settings.held_out.isVisible()) == (True, False)
    assert (ui.data.choices["pictures"].isChecked(), ui.toolbar.unit.currentText()) == (True, "batch")
    ui.click(ui.data.choices["and"])
    assert (settings.test_rows.isVisible(), settings.shift.isVisible()) == (False, False)
    assert ui.toolbar.unit.currentText() == "epoch"


def test_the_timeline_and_the_plot_go_back_to_a_point_within_an_epoch(launch, trained):
    ui = launch(trained)
    timeline = ui.toolbar.timeline
    assert (ui.toolbar.epoch.text(), ui.loss.plot.box.viewRange()[0][1]) == ("1.4", 1.5)
    ui.click(timeline, QPointF(timeline.x_of_epoch(0.65), timeline.height() / 2))
    assert (ui.toolbar.epoch.text(), ui.message) == ("0.6", "")
    ui.click_in(ui.loss.plot, 1.25, -0.5)
    assert ui.now.epoch == pytest.approx(1.25, abs=0.02)
    ui.key(Qt.Key.Key_End, timeline)
    assert ui.now is trained.now


def test_an_edit_is_made_at_once_and_gets_an_estimate_and_then_its_exact_scores(launch, trained, monkeypatch):
    monkeypatch.setattr(command_queue, "SLOW_SIZE", 10_000)  # which this data is past, and this network is not
    ui = launch(trained)
    scoring_on_window = threads_of(monkeypatch, ExperimentState, "score_outputs")
    loss = ui.window.findChild(ScoresPanel).train.loss
    shown = []
    ui.session.drawn.connect(lambda frame: shown.append((frame.scores.train_loss, loss.text()[0] == "≈")))
    readings = []
    ui.session.changed.connect(lambda: readings.append(ui.session.frame().scores.train_loss))
    ui.session.edit(set_stop, when="loss")
    ui.session.drag(set_weight, 0, 3, gesture="drag")
    assert ui.params[0] == 3
    ui.session.drawn.emit(ui.session.frame())
    ui.settle()
    assert not any(scoring_on_window)
    assert readings[-2:] == pytest.approx([scoring.sampled_scores(ui.now)[0], ui.now.scores.train_loss])
    assert (shown[0][1], shown[-1]) == (True, (readings[-1], False))

    preparing_on_window = threads_of(monkeypatch, Dataset, "prepare")
    ui.session.edit(set_data, validation=10)
    assert ui.now.data.settings.validation == 0
    ui.settle()
    assert (ui.now.data.settings.validation, preparing_on_window) == (10, [False])


def test_the_curve_catches_up_after_a_pause(launch):
    project = long_epochs()
    while project.now.position.row < 1000:
        project = trainer.train(project, Position(1), seconds=0.001, may_owe=True).project
    assert project.history.owed
    ui = launch(project)
    assert len(ui.session.project.history.curve) == 4
    assert not ui.session.frame().can_undo


def test_a_speed_spreads_a_long_epoch_over_its_time(trained, monkeypatch):
    clock = iter([0, 0, 0.02])
    monkeypatch.setattr(playback, "perf_counter", lambda: next(clock))
    pace = playback.Playback()
    pace.pacing = playback.Pacing(speed=1)
    pace.play(trained.now.position)
    first = pace.reach(trained.now)
    arrived = trainer.train(trained, first).project.now
    assert (first.epoch, first.row) == pytest.approx((1, 5500), abs=1)
    assert pace.reach(arrived).row == pytest.approx(5700, abs=1)


def test_a_long_replay_shows_progress_and_gives_way(launch, trained, monkeypatch):
    ui = launch(
        replace(trained, history=trained.history.holding([trained.history.checkpoints[0], trained.now], (), False))
    )
    run_to = Training.run_to

    def one_slow_batch(training, _until):
        time.sleep(0.02)
        return run_to(training, training.train_state.position.after(1, 50, 10_000))

    monkeypatch.setattr(Training, "run_to", one_slow_batch)
    timeline = ui.toolbar.timeline
    ui.session.rewind(1.3)
    ui.until(lambda: (timeline.progress or 0) > 0.04)
    filled = timeline.grab().toImage().pixelColor(round(timeline.x_of(0)) + 2, timeline.height() // 2)
    assert (filled, ui.toolbar.play.text()) == (QColor(theme.colors.positive), "Pause")
    began = time.perf_counter()
    ui.click(ui.toolbar.play)
    assert (ui.now, ui.toolbar.play.text()) == (trained.now, "Train")

    ui.session.rewind(1.3)
    ui.until(lambda: timeline.progress)
    ui.session.rewind(0.01)
    ui.settle()
    assert ui.now.position == Position(0, 100)
    assert time.perf_counter() - began < 4  # either replay would take over five seconds


def test_a_large_autosave_makes_the_next_wait(launch, trained, monkeypatch):
    monkeypatch.setattr(autosave, "BYTES_A_SECOND", 1000)
    ui = launch(trained)
    ui.window.files.autosaver.save()
    ui.settle()
    assert ui.window.files.autosaver._timer.interval() > 100_000


def test_a_goal_about_slow_scores_is_judged_off_the_window(launch, tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "SLOW_SCORING", 0)
    lesson = """
        title = "Large"
        [[steps]]
        text = "Train it."
        example = "digits"
        show = ["training"]
        goals = [{ kind = "reach", text = "Reach 50%", at_least.test_accuracy = 0.5, solution.train = 3 }]
    """
    (tmp_path / "large.toml").write_text(lesson)
    ui = launch("and")
    ui.window.opener.open(tmp_path / "large.toml")
    ui.settle()
    assert not ui.session.frame().lesson.met
    on_window = threads_of(monkeypatch, ExperimentState, "score")
    judged = threads_of(monkeypatch, Scene, "meets")
    ui.session.train_to(Position(3))
    ui.until(lambda: ui.session.project.work.evidence and ui.session.frame().lesson.met)
    assert False in judged
    assert not any(on_window)


def test_the_present_rate_is_whole_beside_short_korean_labels(launch):
    prefer(language="ko")
    apply_preferences(preferences())
    try:
        ui = launch(set_learning(examples()["and"].project(), rate=0.00025, schedule="cosine"))
        rate = ui.learning.present_rate
        assert rate.width() >= rate.fontMetrics().horizontalAdvance(rate.text())
    finally:
        prefer(language="en")
        apply_preferences(preferences())
