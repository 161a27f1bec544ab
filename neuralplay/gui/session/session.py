"""One window's state, and all that can be asked of it: editing, training, stepping and looking."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from neuralplay.analysis.preflight import Advice, preflight, stop_reached
from neuralplay.core.batches import Position
from neuralplay.data.shipped import SHIPPED
from neuralplay.errors import InputError
from neuralplay.experiment import replay, stepper
from neuralplay.experiment.edits import Edit
from neuralplay.experiment.edits.settings import pin
from neuralplay.experiment.history import History
from neuralplay.experiment.presets import Example
from neuralplay.experiment.project import Project
from neuralplay.experiment.saved_view import SavedView
from neuralplay.experiment.scoring import has_long_epochs, is_slow_to_score
from neuralplay.experiment.state import ExperimentState, Node
from neuralplay.experiment.stepper import StepCursor, Stepped
from neuralplay.gui.session.command_queue import Change, Command, CommandQueue, CommandReport
from neuralplay.gui.session.frame import Frame, LessonStatus
from neuralplay.gui.session.frame_loop import FrameLoop
from neuralplay.gui.session.messages import message_after
from neuralplay.gui.session.playback import usual_unit
from neuralplay.gui.session.scorekeeper import Scorekeeper, ScoreReading
from neuralplay.gui.session.view_state import ViewState
from neuralplay.text.translation import _

PROGRESS_INTERVAL = 100  # milliseconds between the frames that show a long replay
HAND_AT_REST = 0.06  # seconds after the last move of a drag or of the pen


class Session(QObject):
    """Panels ask it for changes, and learn of them only from frames. Nothing else writes its state."""

    drawn = Signal(object)  # a Frame
    replaced = Signal(object, object)  # the project that was, and the one that has taken its place
    changed = Signal()  # the project or the view, once a whole command has been applied

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.frame_loop = FrameLoop(self, lambda: self._held is not None or self._is_hand_moving)
        self.worker = self.frame_loop.worker
        self._queue = CommandQueue(project, self.worker, self)
        self._view = replace(ViewState.first(project.now), selected=_first_to_look_at(project.now))
        self._message = preflight(project)
        self._refusals = 0
        self._held: int | None = None
        self._hand_rests_at = 0.0
        self._lesson = LessonStatus()
        self._scorekeeper = Scorekeeper(self._announce, self._replace_history)
        self._progress_timer = QTimer(self, interval=PROGRESS_INTERVAL)  # it runs while the worker is slow
        self._progress_timer.timeout.connect(self._draw_progress)
        self._drawn_outline = _outline(project)
        self.frame_loop.draw.connect(self._draw)
        self.frame_loop.work.connect(self._start_job)
        self.worker.idle.connect(self._job_ended)
        self.worker.refused.connect(self.show_error)
        self.worker.slow.connect(self._watch_progress)
        self.set_pacing(unit=usual_unit(project.now))
        self.restore_view(project.view)
        self.redraw()

    # What it holds

    @property
    def project(self) -> Project:
        return self._queue.project

    @property
    def view(self) -> ViewState:
        return self._view

    @property
    def cursor(self) -> StepCursor | None:
        return self._view.cursor

    @property
    def _replay_progress(self) -> float | None:
        """A replay that is over in a moment shows none."""
        return self._queue.replay_progress if self._progress_timer.isActive() else None

    @property
    def _is_hand_moving(self) -> bool:
        return perf_counter() < self._hand_rests_at

    def frame(self) -> Frame:
        """All that the window shows. Making one changes nothing."""
        queue = self._queue
        reading = self._scorekeeper.reading(queue.project, is_training=queue.playback.goal is not None)
        return Frame(
            project=queue.project,
            view=self._view,
            scores=reading.scores,
            message=self._message,
            refusals=self._refusals,
            playing=queue.playback.playing,
            pacing=queue.playback.pacing,
            held=self._held,
            can_undo=bool(queue.undo_stack.past),
            can_redo=bool(queue.undo_stack.future),
            lesson=self._lesson,
            scores_are_estimates=reading.is_estimate,
            is_navigating=queue.is_navigating,
            replay_progress=self._replay_progress,
        )

    def saved_view(self) -> SavedView:
        """What a file keeps of the view and the pacing."""
        return self._view.saved(self._queue.playback.pacing)

    # Changing the project

    def edit(self, change: Callable[..., Project], *args: Any, gesture: object = None, **kwargs: Any) -> None:
        """Apply `change(project, …)` as one step of undo. Training goes on from the result."""
        self._submit(Command("edit", _as_change(change, *args, **kwargs), gesture))

    def edit_then(self, change: Edit, then: Callable[[], object]) -> None:
        """`then` is called once the edit is made, and not if it is refused."""
        self._submit(Command("edit", _as_change(change), then=then))

    def drag(self, change: Callable[..., Project], *args: Any, gesture: object, **kwargs: Any) -> None:
        """An edit that sets a value, so that one which still waits is overtaken by the drag's next."""
        self._note_move()
        self._submit(Command("edit", _as_change(change, *args, **kwargs), gesture, is_absolute=True))

    def restart(self, change: Edit) -> None:
        """Pause, and apply an edit that begins another run."""
        self.pause()
        self.edit(change)

    def annotate(self, change: Edit) -> None:
        """Change the project's notes, which is no step of undo."""
        self._submit(Command("note", _as_change(change)))

    def open(self, project: Project, message: str = "", then: Callable[[], object] = lambda: None) -> None:
        def opened() -> None:
            self._show_opened(message)
            then()

        self.pause()
        self._submit(Command("edit", _as_change(lambda _old: project), is_quick=True, then=opened))

    def open_example(self, example: Example) -> None:
        """The worker makes one whose data has to be read."""
        self.reveal("diagram")  # unless the example's own view opens another tab
        if example.data.name not in SHIPPED:
            self.open(example.project(), _(example.note))
            return
        self.pause()
        opened = partial(self._show_opened, _(example.note))
        self._submit(Command("edit", _as_change(lambda _old: example.project()), is_slow=True, then=opened))

    def pin(self) -> None:
        """Weights that have not trained must be scored for their pin."""
        self._submit(Command("edit", _as_change(pin), is_slow=is_slow_to_score(self.project.now)))

    def undo(self) -> None:
        self.pause()
        self._submit(Command("undo"))

    def redo(self) -> None:
        self.pause()
        self._submit(Command("redo"))

    def forget_undo(self) -> None:
        """Once the commands that wait have been applied."""
        self._submit(Command("note", then=self._queue.undo_stack.past.clear))

    def hold(self, param: int | None) -> None:
        """Training leaves alone the weight that is under the mouse. None lets go of it."""
        self._held = param
        self._announce()

    # Training and stepping

    def play(self) -> None:
        if self._may_train(preflight(self.project), stop_reached(self.project)):
            self._queue.playback.play(self.project.now.position)

    def pause(self) -> None:
        self._queue.pause()
        self.redraw()

    def play_or_pause(self) -> None:
        if self._queue.playback.playing or self._replay_progress is not None:
            self.pause()
        else:
            self.play()

    def train_to(self, position: Position) -> None:
        """Flat out, whatever the speed."""
        if self._may_train(preflight(self.project)):
            self._queue.playback.goal = position

    def set_pacing(self, **changes: Any) -> None:
        playback = self._queue.playback
        playback.pacing = playback.pacing._replace(**changes)
        self._announce()

    def step(self) -> None:
        """One unit on. Clicks that come faster than steps all count."""
        playback = self._queue.playback
        if playback.playing:
            self.pause()
        if playback.pacing.unit == "epoch":
            start = playback.goal or self.project.now.position
            self.train_to(Position(start.epoch + 1))
        else:
            self.navigate(partial(stepper.forward, unit=playback.pacing.unit))

    def step_back(self) -> None:
        self.navigate(partial(stepper.back, unit=self._queue.playback.pacing.unit), "rewind")

    def rewind(self, epoch: float) -> None:
        """To the nearest whole epoch or, within a long one, to a batch."""
        position = replay.position_at(self.project.history, epoch)

        def rewound(project: Project, _cursor: StepCursor | None) -> Stepped:
            return Stepped(replay.rewind(project, position), asked=position)

        self._submit_navigation(Command("navigation", rewound, "rewind", is_absolute=True))

    def navigate(self, change: Change, gesture: object = None, then: Callable[[], object] = lambda: None) -> None:
        """Go to another point of a run or of a lesson. It pauses training."""
        self._submit_navigation(Command("navigation", change, gesture, then=then))

    # Changing what is shown

    def set_view(self, **changes: Any) -> None:
        """Another probe leaves the step-through. It counts as a move of the hand, since the pen sets one."""
        if "probe" in changes:
            self._note_move()
            changes["cursor"] = None
        self.change_view(lambda view: replace(view, **changes))

    def change_view(self, change: Callable[[ViewState], ViewState]) -> None:
        view = change(self._view).within(self.project.now)
        if view != self._view:
            self._view = view
            self._announce()

    def restore_view(self, saved: SavedView | None) -> None:
        """With None, the view stays as it is."""
        if saved is None:
            return
        self.set_pacing(unit=saved.unit, speed=saved.speed)
        self.change_view(lambda view: view.restored(saved))

    def show_message(self, message: Advice | None) -> None:
        self._message = message
        self.redraw()

    def show_error(self, error: InputError) -> None:
        self._refusals += 1
        self.show_message(Advice(str(error), blocks=True))

    def show_lesson(self, status: LessonStatus) -> None:
        if status != self._lesson:
            self._lesson = status
            self.redraw()

    def reveal(self, name: str) -> None:
        """Open the tab of the panel that has this name or this control."""
        self.change_view(lambda view: view.revealing(name))

    def query(self, asker: object, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        """Have the worker find something out, in place of the asker's last query. It must change nothing."""
        self.frame_loop.query(asker, work, done)

    def redraw(self) -> None:
        self.frame_loop.redraw()

    def finish(self) -> None:
        """Pause, and make the edits that still wait, so that the project is whole."""
        self._queue.finish()

    def close(self) -> None:
        self.finish()
        self.frame_loop.close()

    # What the queue reports

    def applied(self, report: CommandReport) -> None:
        followed = self._view.followed
        self._view = self._view.following(report.before.now, self.project.now)
        if report.kind == "navigation":
            view = replace(self._view, followed=followed)  # an update ends the old cursor, but not the step-through
            self._view = view.at_cursor(report.result.cursor).within(self.project.now)
        if self.project.now.data is not report.before.now.data:
            self._follow_data(report.before.now)
        self._message = message_after(report, self._message)
        if report.kind == "edit" and self._message and self._message.blocks:
            self._queue.playback.rest()
        self.replaced.emit(report.before, self.project)

    def command_ended(self) -> None:
        """Controls stand for places in the network. When those move, the controls must follow before the next event."""
        has_moved = _outline(self.project) != self._drawn_outline
        if has_moved:
            self._held = None
        self._announce()
        if has_moved:
            self._draw()

    def _show_opened(self, message: str) -> None:
        self.set_view(selected=_first_to_look_at(self.project.now), source=None)
        self.restore_view(self.project.view)
        if message:
            self.show_message(Advice(message))

    def _follow_data(self, before: ExperimentState) -> None:
        """The unit of a step follows the data, unless the user has chosen another."""
        now = self.project.now
        if now.data.settings.name != before.data.settings.name:
            self._scorekeeper.forget()
        if self._queue.playback.pacing.unit == usual_unit(before):
            self.set_pacing(unit=usual_unit(now))

    def _submit(self, command: Command) -> None:
        self._queue.submit(command)
        self.frame_loop.schedule()

    def _submit_navigation(self, command: Command) -> None:
        if self._queue.playback.goal is not None:
            self.pause()
        self._submit(command)

    def _announce(self) -> None:
        self.redraw()
        if not self._queue.is_applying:
            self.changed.emit()

    def _may_train(self, *advice: Advice | None) -> bool:
        given = [each for each in advice if each]
        blocking = [each for each in given if each.blocks]
        self.show_message(next(iter(blocking + given), None))
        self._queue.begin_run()
        return not blocking

    # Taking turns with the worker

    def _draw(self) -> None:
        frame = self.frame()
        self._drawn_outline = _outline(frame.project)
        self._scorekeeper.hold(ScoreReading(frame.scores, frame.scores_are_estimates))
        self.drawn.emit(frame)

    def _start_job(self) -> None:
        is_training = self._queue.playback.goal is not None
        if self._queue.has_commands:
            self._queue.start_command()
        elif self.frame_loop.start_query(is_training):
            return
        elif not is_training:
            self._start_scoring()
        else:
            seconds = self.frame_loop.seconds_left(is_in_a_hurry=has_long_epochs(self.project.now))
            if not self._queue.start_training(seconds, self._held):
                self.frame_loop.schedule()

    def _start_scoring(self) -> None:
        """Slow scoring would delay each frame of a drag, so it waits for the hand to rest."""
        job = self._scorekeeper.next_job(self.project)
        if job is None:
            return
        if self._is_hand_moving and is_slow_to_score(self.project.now):
            self.frame_loop.schedule()
        else:
            self.frame_loop.start_in_background(*job)

    def _note_move(self) -> None:
        self._hand_rests_at = perf_counter() + HAND_AT_REST

    def _job_ended(self) -> None:
        self._queue.job_ended()
        self.frame_loop.job_ended()

    def _replace_history(self, old: History, new: History) -> None:
        def with_new(project: Project) -> Project:
            return replace(project, history=new) if project.history is old else project

        self.annotate(with_new)

    def _watch_progress(self, is_slow: bool) -> None:
        if is_slow:
            self._progress_timer.start()
        else:
            self._progress_timer.stop()

    def _draw_progress(self) -> None:
        if self._replay_progress is not None:
            self.redraw()


def _first_to_look_at(state: ExperimentState) -> Node:
    """The first filter, if there is one."""
    return Node(0, 0) if state.network.convolutions else state.first_output


def _as_change(edit: Callable[..., Project], *args: Any, **kwargs: Any) -> Change:
    return lambda project, _cursor: Stepped(edit(project, *args, **kwargs))


def _outline(project: Project) -> object:
    """What decides which controls there are."""
    step = (project.work.lesson, project.work.step) if project.work else None
    return project.network.layout.blocks, project.now.data.table.columns, step
