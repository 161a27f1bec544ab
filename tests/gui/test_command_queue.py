"""The queue against a worker that finishes its job only when Hypothesis says so. No Qt is needed."""

import ast
import subprocess
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

import neuralplay as npl
from neuralplay.core.batches import Position
from neuralplay.experiment import replay
from neuralplay.experiment.edits.settings import set_learning, set_look
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.stepper import Stepped
from neuralplay.gui.session import command_queue
from neuralplay.gui.session.command_queue import Command, CommandQueue


class FakeWorker:
    def __init__(self):
        self.job = None

    def start(self, work, done):
        assert self.job is None
        self.job = [work, done]

    def discard(self):
        self.job[1] = lambda _result: None

    def finish(self):
        (work, done), self.job = self.job, None
        done(work())


class AnyOrder(RuleBasedStateMachine):
    cursor = None

    def __init__(self):
        super().__init__()
        self.start = npl.load("xor")
        self.worker = FakeWorker()
        self.queue = CommandQueue(self.start, self.worker, self)
        self.latest = self.start
        self.numbers = count(1)
        self.owed = []  # the numbers of the commands that must be applied
        self.dropped = set()
        self.navigations = set()
        self.done = []
        self.bad_edits = self.errors = 0
        self.gesture = object()

    def applied(self, report):
        assert report.before is self.latest  # nothing was worked out from a project that had since changed
        self.latest = self.queue.project

    def show_error(self, error):
        self.errors += 1

    def command_ended(self):
        pass

    def submit(self, kind, change=lambda project: project, **options):
        number = next(self.numbers)
        if kind == "navigation":
            self.navigations.add(number)
        elif not options.get("is_absolute"):
            self.owed.append(number)
        command = Command(
            kind, lambda project, _cursor: Stepped(change(project)), then=lambda: self.done.append(number)
        )
        self.queue.submit(replace(command, **options))
        return number

    @rule(is_large=st.booleans())
    def the_network_changes_size(self, is_large):
        command_queue.SLOW_SIZE = 0 if is_large else 10**6

    @rule(value=st.integers(-3, 3))
    def edit(self, value):
        self.submit("edit", lambda project: set_weight(project, 0, value))

    @rule(values=st.lists(st.integers(-3, 3), min_size=1, max_size=3))
    def drag(self, values):
        gesture = object()
        for value in values:
            last = self.submit(
                "edit", lambda p, value=value: set_weight(p, 1, value), gesture=gesture, is_absolute=True
            )
        self.owed.append(last)

    @rule()
    def mistyped_edit(self):
        was_playing = self.queue.playback.playing
        self.bad_edits += 1
        self.queue.submit(Command("edit", lambda project, _cursor: Stepped(set_learning(project, rate=-1))))
        assert self.queue.playback.playing == was_playing

    @rule(on=st.booleans())
    def note(self, on):
        self.submit("note", lambda project: set_look(project, hard_edge=on))

    @rule(epoch=st.integers(0, 5))
    def rewind(self, epoch):
        self.submit("navigation", lambda project: replay.rewind(project, Position(epoch)))

    @rule(kind=st.sampled_from(["undo", "redo"]))
    def undo_or_redo(self, kind):
        self.pause()
        self.submit(kind)

    @rule()
    def play(self):
        self.queue.begin_run()
        self.queue.playback.play(self.queue.project.now.position)

    @rule()
    def pause(self):
        self.dropped |= self.navigations - set(self.done)
        self.queue.pause()
        assert not self.queue.playback.playing

    @precondition(lambda self: self.worker.job is None)
    @rule()
    def a_frame_offers_the_worker_a_job(self):
        if self.queue.has_commands:
            self.queue.start_command()
        elif self.queue.playback.goal is not None:
            self.queue.start_training(1e-4, None)

    @precondition(lambda self: self.worker.job is not None)
    @rule()
    def the_job_ends(self):
        was_playing = self.queue.playback.playing
        self.worker.finish()
        self.queue.job_ended()
        assert self.queue.playback.playing == was_playing

    @invariant()
    def commands_are_applied_once_and_in_order(self):
        assert self.done == sorted(set(self.done))
        assert self.dropped.isdisjoint(self.done)

    def teardown(self):
        self.queue.finish()
        assert set(self.owed) <= set(self.done)
        assert self.errors == self.bad_edits
        while self.queue.undo_stack.past:
            self.queue.undo_stack.undo()
        assert self.queue.project.now is self.start.now


def test_no_edit_is_lost_or_reordered_whenever_the_worker_finishes(monkeypatch):
    monkeypatch.setattr(command_queue, "SLOW_SIZE", 10**6)
    run_state_machine_as_test(AnyOrder, settings=settings(max_examples=150, stateful_step_count=40))


def test_the_queue_needs_no_qt():
    code = "import sys, neuralplay.gui.session.command_queue; print('PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_panels_only_ask_the_session_for_things_and_never_read_it():
    requests = {
        "edit",
        "drag",
        "restart",
        "open_example",
        "pin",
        "hold",
        "edit_then",
        "rewind",
        "set_pacing",
        "set_view",
        "change_view",
    }
    requests |= {"show_message", "show_error", "reveal", "query", "redraw"}
    used = set()
    for path in (Path(npl.__file__).parent / "gui" / "panels").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value).endswith("session"):
                used.add(node.attr)
    assert used == requests
