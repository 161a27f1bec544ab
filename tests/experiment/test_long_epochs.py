"""Long epochs: rows of the curve that are scored in slices, waypoints, and replays that can be watched."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neuralplay as npl
from neuralplay.analysis.preflight import stop_reached
from neuralplay.core.batches import Position
from neuralplay.core.chunks import Training
from neuralplay.experiment import history, replay, scoring, stepper, trainer
from neuralplay.experiment.edits.settings import pin, set_learning, set_stop
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.history import History
from neuralplay.experiment.metrics import EPOCH, thin_curve
from neuralplay.experiment.progress import Watch
from neuralplay.experiment.state import ExperimentState
from tests.experiment.large_data import long_epochs


@pytest.fixture(scope="module")
def start():
    return long_epochs()


@pytest.fixture(scope="module")
def trained(start):
    return trainer.train(start, Position(2, 2500)).project


@pytest.fixture
def batches(monkeypatch):
    """How many each piece of training makes."""
    counts = []
    run_to = Training.run_to

    def counted(training, until):
        before = training.train_state.updates
        losses = run_to(training, until)
        counts.append(training.train_state.updates - before)
        return losses

    monkeypatch.setattr(Training, "run_to", counted)
    return counts


def in_frames(project, until):
    """As the window trains it."""
    most_owed = 0
    ended = None
    while not ended and (project.now.position < until or project.history.owed):
        project, ended = trainer.train(project, until, seconds=0.001, may_owe=True)
        most_owed = max(most_owed, len(project.history.owed))
    return project, ended, most_owed


def test_a_tally_in_slices_gives_the_exact_scores(trained):
    tally = scoring.exact_tally(trained.now).advanced(0)
    assert not tally.is_done
    while not tally.is_done:
        tally = tally.advanced(0)
    assert_allclose(tally.scores, trained.scores, rtol=1e-6)
    assert tally.is_exact
    assert not scoring.sampled_tally(trained.now).is_exact


def test_rows_that_are_owed_for_a_while_make_the_same_curve(start, trained):
    project, _ended, most_owed = in_frames(start, trained.now.position)
    assert 0 < most_owed <= trainer.MOST_OWED
    assert_array_equal(project.history.curve, trained.history.curve)
    assert_array_equal(project.network.params, trained.network.params)


@pytest.mark.parametrize("stop", [{"when": "loss", "loss": 5}, {"when": "epoch", "epoch": 1}])
def test_training_waits_for_a_row_that_may_stop_it(start, stop):
    project, ended, _most_owed = in_frames(set_stop(start, **stop), Position(3))
    assert (ended, project.now.position) == ("stopped", Position(1))
    assert stop_reached(project)


def test_a_row_that_is_owed_outlives_an_edit_but_not_its_future(start):
    project = start
    while project.now.position.row < 600 or not project.history.owed:
        project = trainer.train(project, Position(1), seconds=0.001, may_owe=True).project
    assert set_weight(project, 0, 1).history.owed == project.history.owed
    assert set_weight(replay.rewind(project, Position(0, 50)), 0, 1).history.owed == ()


def test_stop_rules_and_pins_do_not_score_every_row(start, trained, monkeypatch):
    monkeypatch.setattr(ExperimentState, "scores", property(lambda _state: pytest.fail("it scored them all")))
    at_epoch = set_stop(replay.rewind(trained, Position(2)), when="loss", loss=5)
    assert "loss is down to" in stop_reached(at_epoch).text
    assert stop_reached(set_weight(at_epoch, 0, 1)) is None
    assert np.isfinite(pin(start).pins[0].curve[0, :5]).all()


def test_a_point_on_the_axis_is_the_start_of_a_batch(trained):
    assert replay.position_at(trained.history, 1.234) == Position(1, 2300)
    assert replay.position_at(trained.history, 9) == trained.now.position
    edited = set_learning(replay.rewind(trained, Position(1, 2300)), batch=64)
    edited = trainer.train(edited, Position(2)).project
    assert replay.position_at(edited.history, 1.25) == Position(1, 2300 + 3 * 64)


def test_only_a_history_from_a_file_is_replayed_past_the_place_asked_for(trained, batches):
    own = replay.rewind(replace(trained, history=replace(trained.history)), Position(1, 1200))
    assert sum(batches) == 4
    batches.clear()
    read = replay.rewind(replace(trained, history=History.of(trained.history.checkpoints)), Position(1, 1200))
    assert sum(batches) == 20
    assert_array_equal(own.network.params, read.network.params)


def test_a_second_step_back_replays_little(trained, batches):
    project = replay.rewind(trained, Position(1, 1950))
    batches.clear()
    stepped = stepper.back(project, None, "batch")
    assert stepped.project.now.position == Position(1, 1900)
    assert sum(batches) <= 2
    assert_array_equal(trainer.train(stepped.project, Position(1, 1950)).project.network.params, project.network.params)


def test_only_the_latest_waypoints_are_kept(start, monkeypatch):
    monkeypatch.setattr(history, "WAYPOINT_BYTES", 10 * start.network.params.nbytes)  # three, with Adam's means
    project = trainer.train(start, Position(1, 5500)).project
    assert [state.epoch for state in project.history.checkpoints] == [0, 1, 1.3, 1.4, 1.5, 1.55]


def test_a_replay_reports_its_progress_and_can_be_given_up(trained):
    project = replace(trained, history=replace(trained.history))
    watch = Watch()
    watch.abandon()
    assert watch.run(lambda: replay.rewind(project, Position(1, 5900))) is None
    watch = Watch()
    assert watch.run(lambda: replay.rewind(project, Position(1, 5900))).now.position == Position(1, 5900)
    assert 0.9 < watch.share < 1


def test_epochs_of_a_large_network_are_no_gap():
    first = npl.load("mnist", hidden="c30x5p-100").now
    later = first.trained_to(replace(first.train_state, position=Position(5)))
    assert replay.gaps(History.of([first, later])) == []


def test_thinning_a_curve_keeps_rows_within_its_epochs(trained):
    thinned = thin_curve(trained.history.curve, buckets=40)
    assert (thinned[:, EPOCH] < 1).sum() > 20
