from dataclasses import replace

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from threadpoolctl import threadpool_limits

import neuralplay as npl
from neuralplay.core.batches import Position
from neuralplay.experiment import history, replay, stepper, trainer, undo
from neuralplay.experiment.edits.layers import insert_layer, remove_neuron, set_layer
from neuralplay.experiment.edits.settings import choose_data, pin, set_data, set_learning
from neuralplay.experiment.edits.weights import new_weights, reset, set_cut, set_frozen, set_weight
from neuralplay.experiment.history import History
from neuralplay.experiment.presets import examples
from neuralplay.experiment.undo import UndoStack
from neuralplay.formats.projects import nplay
from tests.formats.alike import assert_alike

EDITS = {
    7: lambda p: set_weight(p, 3, 0.5),
    20: lambda p: set_learning(p, optimizer="adam", batch=7),
    33: lambda p: set_layer(p, 0, neurons=6),
    41: lambda p: set_data(p, noise=20, features=["x1", "x2", "x1_x2"]),
}


def run_to(epoch):
    project = set_data(examples()["circle"].project(), points=60)
    for at, edit in EDITS.items():
        if at <= epoch:
            project = edit(trainer.train(project, Position(at)).project)
    return trainer.train(project, Position(epoch)).project


def test_a_rewound_epoch_equals_a_fresh_run_across_edits():
    whole = run_to(70)
    for epoch in 0, 6, 7, 19, 20, 26, 33, 40, 41, 58, 70:
        rewound, fresh = replay.rewind(whole, Position(epoch)).now, run_to(epoch).now
        assert rewound.position == Position(epoch)
        assert np.array_equal(rewound.network.params, fresh.network.params)
        assert np.array_equal(rewound.train_state.optimizer_state, fresh.train_state.optimizer_state)
        assert (rewound.learning, rewound.data.settings) == (fresh.learning, fresh.data.settings)


def test_where_replay_misses_only_stored_epochs_are_offered():
    project = trainer.train(examples()["xor"].project(), Position(200)).project
    *earlier, last = project.history.checkpoints
    nudged = last.trained_to(replace(last.train_state, network=last.network.with_params(last.network.params + 1e-15)))
    foreign = replace(project, now=nudged, history=History.of([*earlier[:-1], nudged]))
    assert replay.rewind(foreign, Position(198)).now is nudged
    assert replay.rewind(foreign, Position(100)).now.position == Position(100)


@pytest.mark.long
def test_a_million_epochs_stay_small_and_keep_their_spikes():
    project = trainer.train(set_learning(examples()["and"].project(), batch=None), Position(5000)).project
    project = trainer.train(set_weight(project, 2, 500), Position(1_000_000)).project
    curve = project.history.curve
    assert project.history.nbytes + curve.nbytes < 10 * 2**20
    assert curve[curve[:, 1].argmax(), 0] == 5001
    assert replay.rewind(project, Position(777_777)).now.position == Position(777_777)


def test_at_the_limit_history_thins_and_old_undo_steps_go(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 60_000)
    monkeypatch.setattr(undo, "MAX_BYTES", 900_000)
    held = UndoStack(examples()["xor"].project())
    for round_ in range(1, 40):
        held.commit(trainer.train(set_weight(held.project, 0, round_), Position(50 * round_)).project)
        assert held.project.history.nbytes <= 60_000
    states = {state for project in held.past for state in project.history.checkpoints}
    assert sum(state.nbytes_after(None) for state in states) <= 900_000
    assert 1 < len(held.past) < 39
    assert replay.rewind(held.project, Position(1925)).now.position == Position(1925)
    assert replay.rewind(held.project, Position(0)).now is held.project.history.checkpoints[0]
    ((start, end),) = replay.gaps(held.project.history)
    assert (start, replay.rewind(held.project, Position(int(end) - 3)).now.epoch) == (0, end)


def test_holding_a_weight_still_is_one_edit_at_the_press_and_one_at_the_release():
    project = trainer.train(examples()["xor"].project(), Position(5)).project
    held_at = project.network.params[0]
    for epoch in range(6, 300):
        project = trainer.train(project, Position(epoch), held=0).project
    assert [after.position.epoch for _before, after in project.history.edits()] == [5, 299]
    assert replay.rewind(project, Position(150)).network.params[0] == held_at
    assert not project.now.frozen.any()


SETTINGS = [
    lambda p: set_learning(p, rate=0.001 * (1 + p.now.position.epoch % 7)),
    lambda p: set_learning(p, optimizer="momentum", batch=7),
    lambda p: set_frozen(p, 3, not p.now.frozen[3]),
    lambda p: set_data(p, noise=p.now.position.epoch),
    lambda p: set_learning(p, optimizer="adam", batch=9),
    lambda p: set_layer(p, 0, activation=["elu", "tanh"][p.now.position.epoch % 4 // 2]),
]


def test_changes_of_setting_cost_no_weights_and_every_epoch_replays_through_them(monkeypatch, tmp_path):
    monkeypatch.setattr(history, "MAX_BYTES", 1_200_000)  # room for eleven copies of the weights and Adam's means
    project = npl.load("spiral", hidden="64-64", points=40)
    seen = {}
    for epoch in range(1, 60):
        project = trainer.train(project, Position(epoch)).project
        seen[epoch] = project.now
        if epoch % 5 == 0:
            project = trainer.train(project, project.now.after(1)).project
        project = SETTINGS[epoch % 6](project)
    nplay.save(project, tmp_path / "run.nplay")
    for each in project, nplay.load(tmp_path / "run.nplay"):
        assert each.history.nbytes <= 1_200_000
        assert (len(each.history.edits()), replay.gaps(each.history)) == (len(project.history.edits()), [])
        for epoch, then in seen.items():
            rewound = replay.rewind(each, Position(epoch), before_edit=True).now
            assert np.array_equal(rewound.network.params, then.network.params), epoch
            assert np.array_equal(rewound.train_state.optimizer_state, then.train_state.optimizer_state), epoch
    assert len(project.history.edits()) > 50


def test_a_file_holds_no_second_copy_of_the_weights_for_a_change_of_rate(tmp_path):
    project = trainer.train(npl.load("spiral", hidden="64-64"), Position(1)).project
    nplay.save(project, before := tmp_path / "before")
    nplay.save(set_learning(project, rate=0.5), after := tmp_path / "after")
    assert after.stat().st_size < before.stat().st_size + 1000


@pytest.mark.parametrize(("training", "rewinding"), [(1, 2), (2, 1)])
def test_replay_does_not_depend_on_the_number_of_blas_threads(training, rewinding):
    with threadpool_limits(training):
        project = trainer.train(npl.load("digits", batch=512), Position(60)).project
    with threadpool_limits(rewinding):
        assert [replay.rewind(project, Position(epoch)).now.epoch for epoch in range(60)] == list(range(60))


def test_data_that_only_old_steps_hold_counts_toward_the_limit():
    held = UndoStack(set_data(examples()["circle"].project(), points=100_000))
    for noise in range(1, 50):
        held.commit(set_data(held.project, noise=noise))
    assert 10 < len(held.past) < 35


class Anything(RuleBasedStateMachine):
    folder = None

    def __init__(self):
        super().__init__()
        self.start = set_data(examples()["moons"].project(), points=20)
        self.undo_stack = UndoStack(self.start)
        # A project or a history never changes, so one that a rule leaves as it is, or goes back to, is checked once.
        self.reopened = {}  # each project, as its file gave it back
        self.replayed_histories = set()

    def apply(self, edit, *args, **kwargs):
        self.undo_stack.commit(edit(self.undo_stack.project, *args, **kwargs))

    @property
    def now(self):
        return self.undo_stack.project.now

    @rule(edit=st.sampled_from([set_weight, set_cut, set_frozen]), index=st.integers(0, 99), value=st.booleans())
    def weight(self, edit, index, value):
        self.apply(edit, index % self.now.network.params.size, value)

    @rule(
        edit=st.sampled_from(
            [
                reset,
                new_weights,
                pin,
                lambda p: remove_neuron(p, 0, 0),
                lambda p: set_layer(p, 0, activation="elu"),
                lambda p: insert_layer(p, 0) if len(p.now.network.layers) < 5 else p,
                lambda p: choose_data(p, "pinwheel"),
                lambda p: choose_data(p, "not"),
                lambda p: set_data(p, points=6),
                lambda p: set_data(p, points=30, features=["x2", "sin_x1"]),
                lambda p: set_learning(p, optimizer="adam", batch=3),
                lambda p: set_learning(p, optimizer="momentum", penalty="l1", batch=4),
            ]
        )
    )
    def edit(self, edit):
        self.apply(edit)

    @rule(batches=st.integers(1, 40))
    def train(self, batches):
        self.apply(lambda p: trainer.train(p, p.now.after(batches)).project)

    @rule(epoch=st.integers(0, 20))
    def rewind(self, epoch):
        self.apply(replay.rewind, Position(epoch))

    @rule(unit=st.sampled_from(["epoch", "batch", "stage"]))
    def step_back(self, unit):
        self.apply(lambda p: stepper.back(p, None, unit).project)

    @precondition(lambda self: self.undo_stack.past)
    @rule(redo=st.booleans())
    def undo(self, redo):
        before = self.undo_stack.project
        self.undo_stack.undo()
        if redo:
            self.undo_stack.redo()
            assert self.undo_stack.project is before

    @rule()
    def save_and_open(self):
        self.undo_stack.commit(self.reopened[self.undo_stack.project])

    @invariant()
    def is_valid(self):
        """The file reader checks every rule that a project must keep."""
        project = self.undo_stack.project
        if project in self.reopened:
            return
        nplay.save(project, self.folder / "work.nplay")
        self.reopened[project] = nplay.load(self.folder / "work.nplay")
        assert_alike(self.reopened[project], project)
        assert not self.now.network.params[self.now.is_cut].any()

    @invariant()
    def reaches_every_epoch_outside_its_gaps(self):
        project = self.undo_stack.project
        if project.history in self.replayed_histories:
            return
        self.replayed_histories.add(project.history)
        assert project.history.checkpoints[0].position == Position(0)
        gaps = replay.gaps(project.history)
        for epoch in range(0, project.history.end.epoch, 3):
            if not any(start < epoch < end for start, end in gaps):
                assert replay.rewind(project, Position(epoch)).now.position == Position(epoch)

    def teardown(self):
        while self.undo_stack.past:
            self.undo_stack.undo()
        assert self.undo_stack.project is self.start


@pytest.mark.parametrize("most_checkpoints", [4096, 8])
def test_any_sequence_keeps_the_project_valid_and_can_be_undone(tmp_path, monkeypatch, most_checkpoints):
    monkeypatch.setattr(history, "MAX_CHECKPOINTS", most_checkpoints)
    Anything.folder = tmp_path
    run_state_machine_as_test(Anything, settings=settings(max_examples=25, stateful_step_count=25))


def test_a_trail_leaves_out_another_shape_even_when_the_edit_that_changed_it_is_forgotten():
    large = npl.load("xor", hidden=6)
    small = npl.resume(set_layer(npl.resume(large, 5), 0, neurons=2), 5)
    with_gap = History.of([large.now, small.now], small.history.curve, has_gap=True)
    last = large.network.params.size - 1
    epochs, values = with_gap.trail(large.now, [last], 10)
    assert (epochs.tolist(), values.tolist()) == ([0], [[large.network.params[last]]])
