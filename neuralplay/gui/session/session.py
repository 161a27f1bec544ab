"""One window's state, and all that can be done to it: editing, training, stepping and looking."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import nan
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from neuralplay.analysis.preflight import Advice, divergence, preflight, stop_reached
from neuralplay.core.batches import Position
from neuralplay.errors import InputError
from neuralplay.experiment import replay, stepper, trainer
from neuralplay.experiment.edits import Edit
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState, Scores
from neuralplay.experiment.stepper import StepCursor, Stepped
from neuralplay.experiment.undo import UndoStack
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.frame_loop import FrameLoop
from neuralplay.gui.session.playback import Playback
from neuralplay.gui.session.view_state import ViewState
from neuralplay.text.translation import _

QUICK = 1e-3  # seconds of scoring that the window does itself
HEAVY = 300_000  # parameters, or tens of cells, past which the worker makes the edits

Move = Callable[[Project, StepCursor | None], Stepped]


class Errand(NamedTuple):
    move: Move
    gesture: object
    then: Callable[[], object]
    edit: Edit | None = None  # if it is one


class Session(QObject):
    drawn = Signal(object)  # a Frame
    changed = Signal(object, object)  # the project that was, and the one that has taken its place

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.undo_stack, self.playback = UndoStack(project), Playback()
        self.view = ViewState(project.now.first_output).of_new(project.now.data)
        self.advice: Advice | None = preflight(project)
        self.held: int | None = None  # the weight under the mouse, which training leaves alone
        self.revealing: list[str] = []  # the panels whose tabs open in the next frame
        self.dress: Callable[[Frame], Frame] = lambda frame: frame  # a lesson's say in each frame
        self._data, self._outline = project.now.data, _outline(project)
        self._scores: tuple[ExperimentState | None, Scores] = None, Scores(nan, nan, nan, nan)
        self._waiting: list[Callable[[], None]] | None = None  # edits, while a job that changes the project is out
        self._moves: deque[Errand] = deque()  # steps, rewinds, scenes and heavy edits
        self._run_is_a_step = False
        self.frame_loop = FrameLoop(self, lambda: self.held is not None)
        self.frame_loop.draw.connect(self._draw)
        self.frame_loop.work.connect(self._start_job)
        self.worker = self.frame_loop.worker
        self.worker.idle.connect(self._job_ended)
        self.worker.refused.connect(self.show_error)
        self.redraw()

    @property
    def project(self) -> Project:
        return self.undo_stack.project

    def frame(self) -> Frame:
        self._follow_project()
        return self.dress(Frame(self.project, self.view, self._latest_scores()))

    def edit(self, change: Callable[..., Project], *args: Any, gesture: object = None, **kwargs: Any) -> None:
        """Apply `change(project, …)` as one step of undo. Training goes on from the result."""

        def edit(project: Project) -> Project:
            return change(project, *args, **kwargs)

        now = self.project.now
        if max(now.network.params.size, now.data.values.size // 10) > HEAVY:
            if gesture is not None and len(self._moves) > 1 and self._moves[-1].gesture is gesture:
                self._moves.pop()  # the drag has gone on since
            self._moves.append(Errand(lambda project, _walk: Stepped(edit(project)), gesture, lambda: None, edit))
            self.frame_loop.schedule()
        else:
            self._edit_here(edit, gesture)

    def annotate(self, change: Edit) -> None:
        """Change the project's notes, which is no step of undo."""
        if self._waiting is not None:
            self._waiting.append(partial(self.annotate, change))
        else:
            self.undo_stack.project = change(self.project)
            self.redraw()

    def restart(self, change: Edit) -> None:
        """Pause, and apply an edit that begins another run."""
        self.pause()
        self.edit(change)

    def open(self, project: Project, note: str = "") -> None:
        self.pause()
        self._commit(project, None)
        if note:
            self.show_message(Advice(note))
        self.view = replace(self.view, selected=project.now.first_output, source=None)
        self._catch_up()

    def undo(self) -> None:
        self._travel(self.undo_stack.undo)

    def redo(self) -> None:
        self._travel(self.undo_stack.redo)

    def set_view(self, **changes: Any) -> None:
        self._follow_project()
        if "probe" in changes:
            changes["cursor"] = None
        if (view := replace(self.view, **changes)) != self.view:
            self.view = view
            self.redraw()

    def show_message(self, advice: Advice | None) -> None:
        self.advice = advice
        self.redraw()

    def show_error(self, error: Exception) -> None:
        self.show_message(Advice(str(error), blocks=True))

    def play(self) -> None:
        if self._may_train(preflight(self.project), stop_reached(self.project)):
            self.playback.play(self.project.now.position)

    def step(self) -> None:
        """One unit on. Clicks that come faster than steps all count."""
        if self.playback.playing:
            self.pause()
        if self.playback.unit != "epoch":
            self.move(partial(stepper.forward, unit=self.playback.unit))
        else:
            self.train_to(Position((self.playback.goal or self.project.now.position).epoch + 1))

    def train_to(self, position: Position) -> None:
        """Flat out, whatever the speed."""
        if self._may_train(preflight(self.project)):
            self.playback.goal = position

    def step_back(self) -> None:
        self.move(partial(stepper.back, unit=self.playback.unit), "rewind")

    def rewind(self, epoch: int) -> None:
        """The timeline's last epoch means its very end, which may be a little way into the next."""
        end = self.project.history.checkpoints[-1].position
        position = end if epoch >= end.epoch else Position(max(0, epoch))
        if len(self._moves) > 1 and self._moves[-1].gesture == "rewind":
            self._moves.pop()  # the drag has gone on since
        self.move(lambda project, _walk: Stepped(replay.rewind(project, position), asked=position), "rewind")

    def move(self, move: Move, gesture: object = None, then: Callable[[], object] = lambda: None) -> None:
        """An edit that may take a while, and so is made by the worker. It pauses training."""
        if self.playback.goal:
            self.pause()
        self._moves.append(Errand(move, gesture, then))
        self.frame_loop.schedule()

    def reveal(self, name: str) -> None:
        self.revealing.append(name)
        self.redraw()

    def pause(self) -> None:
        self.playback.rest()
        errands, self._moves = self._moves, deque()
        if self._waiting is not None:
            self.worker.discard()
        self._apply_waiting()
        for errand in errands:  # steps and rewinds are given up, but never an edit
            if errand.edit:
                self._edit_here(errand.edit, errand.gesture)
        self.redraw()

    def redraw(self) -> None:
        self.frame_loop.redraw()

    def close(self) -> None:
        self.pause()
        self.frame_loop.close()

    def _may_train(self, *advice: Advice | None) -> bool:
        self._run_is_a_step = False
        self.show_message(max(filter(None, advice), key=lambda each: each.blocks, default=None))
        return not (self.advice and self.advice.blocks)

    def _edit_here(self, change: Edit, gesture: object = None) -> None:
        if self._waiting is not None:
            self._waiting.append(partial(self._edit_here, change, gesture))
            return
        try:
            self._commit(change(self.project), gesture)
        except InputError as error:
            self.show_error(error)
        self._catch_up()

    def _commit(self, project: Project, gesture: object) -> None:
        """Advice that does not block is given once, and not again after it has gone."""
        known, shown = (advice and advice.text for advice in (preflight(self.project), self.advice))
        before = self.project
        self.undo_stack.commit(project, gesture)
        self.changed.emit(before, project)
        advice = preflight(project)
        self.show_message(None if advice and not advice.blocks and advice.text == known != shown else advice)
        if advice and advice.blocks:
            self.playback.rest()

    def _catch_up(self) -> None:
        """Controls stand for places in the network. When those move, the controls must follow before the next event."""
        if (outline := _outline(self.project)) != self._outline:
            self._outline, self.held = outline, None
            self._draw()

    def _travel(self, move: Callable[[], None]) -> None:
        self.pause()
        before = self.project
        move()
        self.changed.emit(before, self.project)
        self.show_message(preflight(self.project))
        self._catch_up()

    def _draw(self) -> None:
        self.drawn.emit(self.frame())

    def _follow_project(self) -> None:
        data, old = self.project.now.data, self._data
        if data.table is not old.table and not (data.is_on_plane and data.settings.name == old.settings.name):
            self.view = self.view.of_new(data)
        if data is not old:
            self.view = replace(self.view, subset=None)
        if (cursor := self.view.cursor) and (following := cursor.following(self.project.now)) is not cursor:
            self.view = replace(self.view.at_cursor(following), selected=self.view.selected, source=self.view.source)
        self._data, self.view = data, self.view.within(self.project.now)

    def _latest_scores(self) -> Scores:
        now, curve = self.project.now, self.project.history.curve
        if now.network.cost * len(now.data.values) < QUICK:
            self._scores = now, now.scores
        elif self.playback.goal and len(curve):
            self._scores = None, Scores(*curve[-1, 1:].tolist())
        elif self._scores[0] is not now:
            self.frame_loop.request(self, lambda: (now, now.scores), self._scored)
        return self._scores[1]

    def _start_job(self) -> None:
        now = self.project.now
        if self._moves:
            errand = self._moves[0]  # it stays in the queue until it is done
            self._follow_project()
            self._waiting = []
            self.worker.start(partial(_run, errand.move, self.project, self.view.cursor), partial(self._moved, errand))
        elif self.frame_loop.start_chore(is_training=self.playback.goal is not None) or self.playback.goal is None:
            return
        elif (until := self.playback.reach(now.position)) > now.position:
            self._waiting = []
            self.worker.start(
                partial(trainer.train, self.project, until, self.frame_loop.seconds_left, self.held), self._trained
            )
        else:
            self.frame_loop.schedule()

    def _scored(self, scores: tuple[ExperimentState, Scores]) -> None:
        self._scores = scores

    def _moved(self, errand: Errand, stepped: Stepped | InputError) -> None:
        self._moves.popleft()
        if isinstance(stepped, InputError):
            self.show_error(stepped)
            self._apply_waiting()
            return
        self._commit(stepped.project, errand.gesture)
        if not errand.edit:
            self.view = replace(self.view, cursor=None)
            self._follow_project()
            self.view = self.view.at_cursor(stepped.cursor)
        if stepped.diverged:
            self.advice = divergence(self.project)
        if stepped.asked is not None and self.project.now.position != stepped.asked:
            self.advice = Advice(_("This part of the run cannot be replayed, so the nearest stored epoch is shown."))
        errand.then()
        self._apply_waiting()
        self._catch_up()

    def _trained(self, outcome: trainer.Outcome) -> None:
        before = self.project
        (self.undo_stack.amend if self._run_is_a_step else self.undo_stack.commit)(outcome.project)
        self.changed.emit(before, self.project)
        self._run_is_a_step = True
        if outcome.ended == "diverged":
            self.advice = divergence(self.project)
        elif outcome.ended == "stopped" and self.playback.playing:
            self.advice = stop_reached(self.project)
        arrived = self.playback.goal is not None and self.project.now.position >= self.playback.goal
        if arrived or outcome.ended == "diverged" or (outcome.ended and self.playback.playing):
            self.playback.rest()
        self._apply_waiting()

    def _job_ended(self) -> None:
        if self._waiting is not None:  # the job failed
            if self._moves:
                self._moves.popleft()
            self.pause()
        self.frame_loop.job_ended()

    def _apply_waiting(self) -> None:
        waiting, self._waiting = self._waiting or [], None
        for edit in waiting:
            edit()


def _run(move: Move, project: Project, cursor: StepCursor | None) -> Stepped | InputError:
    """A move that is refused is no failure of the job, so training goes on."""
    try:
        stepped = move(project, cursor)
    except InputError as error:
        return error
    stepped.project.now.data.prepare()
    return stepped


def _outline(project: Project) -> object:
    return (
        project.network.sizes,
        project.now.data.table.columns,
        project.work and (project.work.lesson, project.work.step),
    )
