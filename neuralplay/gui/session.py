"""One window's state, and all that can be done to it: editing, training, stepping and looking."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import nan
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from neuralplay import runs, stepping
from neuralplay.analysis.obstacles import Advice, divergence, obstacle, stop_reached
from neuralplay.core.schedule import Position
from neuralplay.document import Document
from neuralplay.edits import Edit
from neuralplay.gui.frame import Frame
from neuralplay.gui.pace import Pace
from neuralplay.gui.turns import Turns
from neuralplay.gui.view import View
from neuralplay.moment import Moment, Scores
from neuralplay.project import Project
from neuralplay.stepping import Stepped, Walk
from neuralplay.text import InputError, _

QUICK = 1e-3  # seconds of scoring that the window does itself
HEAVY = 300_000  # parameters, or tens of cells, past which the worker makes the edits

Move = Callable[[Project, Walk | None], Stepped]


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
        self.document, self.pace = Document(project), Pace()
        self.view = View(project.now.first_output).of_new(project.now.data)
        self.advice: Advice | None = obstacle(project)
        self.held: int | None = None  # the weight under the mouse, which training leaves alone
        self.revealing: list[str] = []  # the panels whose tabs open in the next frame
        self.dress: Callable[[Frame], Frame] = lambda frame: frame  # a lesson's say in each frame
        self._data, self._outline = project.now.data, _outline(project)
        self._scores: tuple[Moment | None, Scores] = None, Scores(nan, nan, nan, nan)
        self._waiting: list[Callable[[], None]] | None = None  # edits, while a job that changes the project is out
        self._moves: deque[Errand] = deque()  # steps, rewinds, scenes and heavy edits
        self._run_is_a_step = False
        self.turns = Turns(self, lambda: self.held is not None)
        self.turns.draw.connect(self._draw)
        self.turns.work.connect(self._start_job)
        self.worker = self.turns.worker
        self.worker.idle.connect(self._job_ended)
        self.worker.refused.connect(self.refuse)
        self.redraw()

    @property
    def project(self) -> Project:
        return self.document.project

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
            self.turns.schedule()
        else:
            self._edit_here(edit, gesture)

    def annotate(self, change: Edit) -> None:
        """Change the project's notes, which is no step of undo."""
        if self._waiting is not None:
            self._waiting.append(partial(self.annotate, change))
        else:
            self.document.project = change(self.project)
            self.redraw()

    def restart(self, change: Edit) -> None:
        """Pause, and apply an edit that begins another run."""
        self.pause()
        self.edit(change)

    def open(self, project: Project, note: str = "") -> None:
        self.pause()
        self._commit(project, None)
        if note:
            self.tell(Advice(note))
        self.view = replace(self.view, selected=project.now.first_output, source=None)
        self._catch_up()

    def undo(self) -> None:
        self._travel(self.document.undo)

    def redo(self) -> None:
        self._travel(self.document.redo)

    def look(self, **changes: Any) -> None:
        self._follow_project()
        if "probe" in changes:
            changes["walk"] = None
        if (view := replace(self.view, **changes)) != self.view:
            self.view = view
            self.redraw()

    def tell(self, advice: Advice | None) -> None:
        self.advice = advice
        self.redraw()

    def refuse(self, error: Exception) -> None:
        self.tell(Advice(str(error), blocks=True))

    def play(self) -> None:
        if self._may_train(obstacle(self.project), stop_reached(self.project)):
            self.pace.play(self.project.now.position)

    def step(self) -> None:
        """One unit on. Clicks that come faster than steps all count."""
        if self.pace.playing:
            self.pause()
        if self.pace.unit != "epoch":
            self.move(partial(stepping.forward, unit=self.pace.unit))
        else:
            self.train_to(Position((self.pace.goal or self.project.now.position).epoch + 1))

    def train_to(self, position: Position) -> None:
        """Flat out, whatever the speed."""
        if self._may_train(obstacle(self.project)):
            self.pace.goal = position

    def step_back(self) -> None:
        self.move(partial(stepping.back, unit=self.pace.unit), "rewind")

    def rewind(self, epoch: int) -> None:
        """The timeline's last epoch means its very end, which may be a little way into the next."""
        end = self.project.history.checkpoints[-1].position
        position = end if epoch >= end.epoch else Position(max(0, epoch))
        if len(self._moves) > 1 and self._moves[-1].gesture == "rewind":
            self._moves.pop()  # the drag has gone on since
        self.move(lambda project, _walk: Stepped(runs.rewind(project, position), asked=position), "rewind")

    def move(self, move: Move, gesture: object = None, then: Callable[[], object] = lambda: None) -> None:
        """An edit that may take a while, and so is made by the worker. It pauses training."""
        if self.pace.goal:
            self.pause()
        self._moves.append(Errand(move, gesture, then))
        self.turns.schedule()

    def reveal(self, name: str) -> None:
        self.revealing.append(name)
        self.redraw()

    def pause(self) -> None:
        self.pace.rest()
        errands, self._moves = self._moves, deque()
        if self._waiting is not None:
            self.worker.discard()
        self._apply_waiting()
        for errand in errands:  # steps and rewinds are given up, but never an edit
            if errand.edit:
                self._edit_here(errand.edit, errand.gesture)
        self.redraw()

    def redraw(self) -> None:
        self.turns.redraw()

    def close(self) -> None:
        self.pause()
        self.turns.close()

    def _may_train(self, *advice: Advice | None) -> bool:
        self._run_is_a_step = False
        self.tell(max(filter(None, advice), key=lambda each: each.blocks, default=None))
        return not (self.advice and self.advice.blocks)

    def _edit_here(self, change: Edit, gesture: object = None) -> None:
        if self._waiting is not None:
            self._waiting.append(partial(self._edit_here, change, gesture))
            return
        try:
            self._commit(change(self.project), gesture)
        except InputError as error:
            self.refuse(error)
        self._catch_up()

    def _commit(self, project: Project, gesture: object) -> None:
        """Advice that does not block is given once, and not again after it has gone."""
        known, shown = (advice and advice.text for advice in (obstacle(self.project), self.advice))
        before = self.project
        self.document.commit(project, gesture)
        self.changed.emit(before, project)
        advice = obstacle(project)
        self.tell(None if advice and not advice.blocks and advice.text == known != shown else advice)
        if advice and advice.blocks:
            self.pace.rest()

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
        self.tell(obstacle(self.project))
        self._catch_up()

    def _draw(self) -> None:
        self.drawn.emit(self.frame())

    def _follow_project(self) -> None:
        data, old = self.project.now.data, self._data
        if data.table is not old.table and not (data.is_on_plane and data.settings.name == old.settings.name):
            self.view = self.view.of_new(data)
        if data is not old:
            self.view = replace(self.view, subset=None)
        if (walk := self.view.walk) and (following := walk.following(self.project.now)) is not walk:
            self.view = replace(self.view.walking(following), selected=self.view.selected, source=self.view.source)
        self._data, self.view = data, self.view.within(self.project.now)

    def _latest_scores(self) -> Scores:
        now, curve = self.project.now, self.project.history.curve
        if now.network.cost * len(now.data.values) < QUICK:
            self._scores = now, now.scores
        elif self.pace.goal and len(curve):
            self._scores = None, Scores(*curve[-1, 1:].tolist())
        elif self._scores[0] is not now:
            self.turns.request(self, lambda: (now, now.scores), self._scored)
        return self._scores[1]

    def _start_job(self) -> None:
        now = self.project.now
        if self._moves:
            errand = self._moves[0]  # it stays in the queue until it is done
            self._follow_project()
            self._waiting = []
            self.worker.start(partial(_run, errand.move, self.project, self.view.walk), partial(self._moved, errand))
        elif self.turns.start_chore(is_training=self.pace.goal is not None) or self.pace.goal is None:
            return
        elif (until := self.pace.reach(now.position)) > now.position:
            self._waiting = []
            self.worker.start(
                partial(runs.train, self.project, until, self.turns.seconds_left, self.held), self._trained
            )
        else:
            self.turns.schedule()

    def _scored(self, scores: tuple[Moment, Scores]) -> None:
        self._scores = scores

    def _moved(self, errand: Errand, stepped: Stepped | InputError) -> None:
        self._moves.popleft()
        if isinstance(stepped, InputError):
            self.refuse(stepped)
            self._apply_waiting()
            return
        self._commit(stepped.project, errand.gesture)
        if not errand.edit:
            self.view = replace(self.view, walk=None)
            self._follow_project()
            self.view = self.view.walking(stepped.walk)
        if stepped.diverged:
            self.advice = divergence(self.project)
        if stepped.asked is not None and self.project.now.position != stepped.asked:
            self.advice = Advice(_("This part of the run cannot be replayed, so the nearest stored epoch is shown."))
        errand.then()
        self._apply_waiting()
        self._catch_up()

    def _trained(self, outcome: runs.Outcome) -> None:
        before = self.project
        (self.document.amend if self._run_is_a_step else self.document.commit)(outcome.project)
        self.changed.emit(before, self.project)
        self._run_is_a_step = True
        if outcome.ended == "diverged":
            self.advice = divergence(self.project)
        elif outcome.ended == "stopped" and self.pace.playing:
            self.advice = stop_reached(self.project)
        arrived = self.pace.goal is not None and self.project.now.position >= self.pace.goal
        if arrived or outcome.ended == "diverged" or (outcome.ended and self.pace.playing):
            self.pace.rest()
        self._apply_waiting()

    def _job_ended(self) -> None:
        if self._waiting is not None:  # the job failed
            if self._moves:
                self._moves.popleft()
            self.pause()
        self.turns.job_ended()

    def _apply_waiting(self) -> None:
        waiting, self._waiting = self._waiting or [], None
        for edit in waiting:
            edit()


def _run(move: Move, project: Project, walk: Walk | None) -> Stepped | InputError:
    """A move that is refused is no failure of the job, so training goes on."""
    try:
        stepped = move(project, walk)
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
