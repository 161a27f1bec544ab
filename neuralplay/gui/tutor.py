"""Takes a learner through a lesson: it sets each scene, watches the goals, and remembers progress."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path

from msgspec import structs
from PySide6.QtCore import QObject

from neuralplay.course.attempts import evidence_of
from neuralplay.course.goals import Calculate, Choose, Predict
from neuralplay.course.lessons import course, lesson_from
from neuralplay.course.moves import Move
from neuralplay.course.scenes import Scene, scene_of
from neuralplay.coursework import Coursework, Evidence
from neuralplay.gui import preferences
from neuralplay.gui.files import Files
from neuralplay.gui.frame import Frame
from neuralplay.gui.session import Session
from neuralplay.gui.view import View
from neuralplay.moment import Node
from neuralplay.project import Project
from neuralplay.setups import Setup
from neuralplay.stepping import Stepped, Walk
from neuralplay.text import InputError, brief

WAITING = frozenset({"play", "step", "timeline"})  # hidden until a prediction is made


class Tutor(QObject):
    def __init__(self, session: Session, files: Files) -> None:
        super().__init__(session)
        self._session, self._files = session, files
        self._free_play: Project | None = None
        self._left: dict[str, dict[int, Project]] = {}  # each lesson's steps, as the learner left them
        self._earned: tuple[object, dict[str, Evidence]] = None, {}  # for one project: what Undo must not take away
        self._helped = ""  # the goal whose solution is on show
        self._stored: Coursework | None = None
        self._judged: tuple[Coursework | None, set[str]] = None, set()
        self.met: set[str] = set()
        self.target = ""  # the control to point at
        session.dress = self._dress
        files.opened.connect(self.resume)
        self.resume()

    @property
    def scene(self) -> Scene | None:
        work = self._session.project.work
        return scene_of(work.lesson, work.step) if work else None

    def start(self, kept: str, afresh: bool = False) -> None:
        """Open a lesson where it was left."""
        work = Coursework(kept) if afresh else progress(kept)
        if afresh:
            self._files.worker.start(partial(_write_progress, work, afresh), lambda _none: None)
        self._enter(work, work.step, afresh)

    def resume(self) -> None:
        """For a project that comes back from a file: arrange the window as its step wants it."""
        if scene := self.scene:
            self._session.move(lambda project, _walk: scene.resumed(project), then=partial(self._set_stage, scene))

    def start_again(self) -> None:
        if work := self._session.project.work:
            self.start(work.lesson, afresh=True)

    def turn(self, by: int) -> None:
        """To another step, or past the last to the next lesson."""
        if (work := self._session.project.work) and (scene := self.scene):
            if 0 <= scene.index + by < len(scene.lesson.steps):
                self._enter(work, scene.index + by)
            elif following := next_lesson(work.lesson):
                self.start(following)
            elif work.lesson in course():
                self.leave()
            else:
                self._files.save()  # a teacher's lesson ends in a file to hand in

    def leave(self) -> None:
        self._session.open(self._free_play or Setup().project())
        self._session.pace.use_defaults()
        self._session.look(threshold=False, overlays=(), decimals=3)

    def answer(self, number: str, text: str) -> None:
        self._record(number, Evidence(answer=text))

    def show_me(self, number: str) -> None:
        if not (scene := self.scene):
            return
        goal = scene.goals[number]
        if isinstance(goal, Calculate | Choose):
            answer = brief(scene.secrets(goal)[0], 4) if isinstance(goal, Calculate) else str(goal.answer)
            self._record(number, Evidence(answer=answer, helped=True))
        elif solution := goal.solution:

            def solve(project: Project, _walk: Walk | None) -> Stepped:
                solved = scene.solved(number)
                return solved._replace(project=replace(project, now=solved.project.now, history=solved.project.history))

            self._helped = number
            self._session.move(solve, then=partial(self._arrange, solution))

    def _enter(self, work: Coursework, index: int, afresh: bool = False) -> None:
        scene, self._helped, same = scene_of(work.lesson, index), "", self._session.project.work
        left = None if afresh else self._left.get(work.lesson, {}).get(index)

        def arrive(project: Project, _walk: Walk | None) -> Stepped:
            opened = scene.resumed(replace(left, work=work.but(step=index))) if left else scene.opened(work)
            # One lesson is one piece of work, and so has one file.
            identity = project.identity if same and same.lesson == work.lesson else object()
            return opened._replace(project=replace(opened.project, identity=identity))

        def arrived() -> None:
            if afresh:
                self._left[work.lesson], self._earned = {}, (None, {})
            self._set_stage(scene)

        self._session.pause()
        self._session.move(arrive, then=arrived)

    def _set_stage(self, scene: Scene) -> None:
        session, now = self._session, self._session.project.now
        session.view = View(now.first_output).of_new(now.data).walking(session.view.walk)
        session.pace.use_defaults()
        for name in "lesson", "activation_plot", "diagram", "output", "pad", "table", "loss_plot":
            session.reveal(name)
        session.tell(None)
        self._arrange(scene.step.start)

    def _arrange(self, move: Move) -> None:
        session = self._session
        looks = {name: getattr(move, name) for name in ("probe", "threshold", "overlays", "decimals")}
        looks["selected"] = move.select and Node(move.select[0] - 1, move.select[1] - 1)
        if move.probe is not None and len(move.probe) != len(session.project.now.data.table.columns):
            del looks["probe"]
        if session.view.walk and move.step:
            looks.pop("probe", None)  # the walk has set it
        session.look(**{name: value for name, value in looks.items() if value is not None})
        session.pace.unit = move.unit or session.pace.unit
        session.pace.speed = session.pace.speed if move.speed is None else move.speed or None
        if move.tab:
            session.reveal(move.tab)

    def _dress(self, frame: Frame) -> Frame:
        """Judge the goals, and keep out of the frame whatever would give an answer away."""
        work, view = frame.project.work, frame.view
        if work is None:
            self.target, self._free_play = "", frame.project
            return frame
        self._left.setdefault(work.lesson, {})[work.step] = frame.project
        self._keep_earned(frame.project.identity, work)
        scene = scene_of(work.lesson, work.step)
        if self._judged[0] is not work:
            self._judged = work, {number for number in scene.goals if scene.meets(number, work.evidence.get(number))}
            self._store(work)
        self.met = set(self._judged[1])
        secrets, waiting = [], False
        for number, goal in scene.goals.items():
            if number in self.met:
                continue
            if isinstance(goal, Calculate):
                secrets += scene.secrets(goal)
            elif isinstance(goal, Choose):
                waiting |= isinstance(goal, Predict)
            else:
                seen = evidence_of(
                    frame.now, view.probe, view.walk, threshold=view.threshold, overlays=len(view.overlays)
                )
                if scene.meets(number, seen):
                    self.met.add(number)
                    if self._session.held is None:  # a drag may only be passing through
                        self._record(number, seen.but(helped=True) if self._helped else seen)
        self.target = next((goal.point for number, goal in scene.goals.items() if number not in self.met), "")
        return replace(frame, secrets=tuple(secrets), withheld=WAITING if waiting else frozenset())

    def _keep_earned(self, identity: object, work: Coursework) -> None:
        earned = self._earned[1] if self._earned[0] is identity else {}
        for number in earned.keys() - work.evidence.keys():
            self._record(number, earned[number])
        self._earned = identity, earned | {number: each for number, each in work.evidence.items() if not each.helped}

    def _record(self, number: str, evidence: Evidence) -> None:
        def with_evidence(project: Project) -> Project:
            work = project.work
            return replace(project, work=work and structs.replace(work, evidence=work.evidence | {number: evidence}))

        self._session.annotate(with_evidence)

    def _store(self, work: Coursework) -> None:
        if work != self._stored:
            self._stored = work
            self._files.worker.start(partial(_write_progress, work), lambda _none: None)


def next_lesson(kept: str) -> str | None:
    names = list(course())
    return names[names.index(kept) + 1] if kept in names[:-1] else None


def progress(kept: str) -> Coursework:
    work = preferences.read(_progress_file(kept), Coursework)
    return work if work.lesson == kept else Coursework(kept)


def is_finished(kept: str) -> bool:
    """Whether something is on record for every goal. Only marking judges it again."""
    evidence = progress(kept).evidence
    return bool(evidence) and len(evidence) >= sum(len(step.goals) for step in lesson_from(kept).steps)


def _progress_file(kept: str) -> Path:
    return (
        preferences.home() / "progress" / f"{kept if kept in course() else sha256(kept.encode()).hexdigest()[:16]}.json"
    )


def _write_progress(work: Coursework, afresh: bool = False) -> None:
    """It adds to what is on record, which may be newer than an opened file, or come from another window."""
    if not afresh:
        work = structs.replace(work, evidence=progress(work.lesson).evidence | work.evidence)
    # The project has it too, and its autosave reports a disk that cannot be written.
    with suppress(OSError, InputError):
        _progress_file(work.lesson).parent.mkdir(parents=True, exist_ok=True)
        preferences.write(_progress_file(work.lesson), work)
