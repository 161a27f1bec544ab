"""Takes a learner through a lesson: it sets each scene, and watches the goals."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from msgspec import structs
from PySide6.QtCore import QObject

from neuralplay.analysis.preflight import Advice
from neuralplay.course.attempts import evidence_of
from neuralplay.course.goals import Calculate, Choose, Predict
from neuralplay.course.lessons import course
from neuralplay.course.moves import Move
from neuralplay.course.scenes import Scene, scene_of
from neuralplay.experiment.coursework import SHOWN, Coursework, Evidence
from neuralplay.experiment.presets import Setup
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import Node
from neuralplay.experiment.stepper import StepCursor, Stepped
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import ViewState
from neuralplay.gui.storage.progress import add_progress, answer_count, replace_progress, stored_sittings
from neuralplay.gui.storage.project_files import ProjectFiles
from neuralplay.gui.widgets.text import date_and_time
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _, ngettext

WAITING = frozenset({"play", "step", "timeline"})  # hidden until a prediction is made


class LessonController(QObject):
    def __init__(self, session: Session, files: ProjectFiles) -> None:
        super().__init__(session)
        self._session, self._files = session, files
        self._free_play: Project | None = None
        self._left: dict[tuple[str, str, int], Project] = {}  # each step as it was left, by lesson, sitting and index
        self._earned: dict[object, dict[str, Evidence]] = {}  # by the project's identity: what Undo must not take away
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

    def start(self, kept: str) -> None:
        """Open one of the course's lessons where it was left. A teacher's begins afresh, as it may be another's turn."""
        self._files.worker.finish()  # progress that is still being written
        sittings = stored_sittings(kept)
        has_answers = any(answer_count(sitting.work) for sitting in sittings)
        if kept not in course():
            note = _(
                "There is earlier work on this lesson here. If it is yours, choose it under Course ▸ Earlier work."
            )
            self._begin(Coursework.begun(kept), note if has_answers else "")
        elif not sittings:
            self._begin(Coursework.begun(kept))
        else:
            work = sittings[0].work
            is_from_this_window = any(key[:2] == (kept, work.sitting) for key in self._left)
            note = _(
                "Goals that were met earlier are ticked. If that work is not yours, choose Course ▸ Begin as a new student."
            )
            self._enter(work, work.step, note=note if has_answers and not is_from_this_window else "")

    def earlier_work(self) -> Iterator[tuple[str, Callable[[], object]]]:
        """The other sittings of the lesson that is open."""
        present = self._session.project.work
        for work, saved_at in stored_sittings(present.lesson) if present else ():
            if present and work.sitting != present.sitting and (count := answer_count(work)):
                text = ngettext("{count} goal", "{count} goals", count).format(count=count)
                yield f"{text}  ({date_and_time(saved_at)})", partial(self._enter, work, work.step)

    def resume(self) -> None:
        """For a project that comes back from a file: arrange the window as its step wants it."""
        if (scene := self.scene) and (work := self._session.project.work):
            self._forget_steps(work)
            self._helped = ""
            self._session.move(lambda project, _walk: scene.resumed(project), then=partial(self._set_stage, scene))

    def start_again(self) -> None:
        if work := self._session.project.work:
            self._begin(work.without_answers())

    def start_as_new_student(self) -> None:
        if work := self._session.project.work:
            self._begin(Coursework.begun(work.lesson))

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
        self._session.playback.use_defaults()
        self._session.set_view(threshold=False, overlays=(), decimals=3)

    def answer(self, number: str, text: str) -> None:
        self._record(number, Evidence(answer=text))

    def show_me(self, number: str) -> None:
        if not (scene := self.scene):
            return
        goal = scene.goals[number]
        if isinstance(goal, Calculate | Choose):
            answer = format_brief(scene.secrets(goal)[0], 4) if isinstance(goal, Calculate) else str(goal.answer)
            self._record(number, Evidence(answer=answer, helped=True))
        elif solution := goal.solution:

            def solve(project: Project, _walk: StepCursor | None) -> Stepped:
                solved = scene.solved(number)
                shown = replace(project, now=solved.project.now, history=solved.project.history, run=object())
                return solved._replace(project=shown)

            self._helped = number
            self._record(number, SHOWN)
            self._session.move(solve, then=partial(self._arrange, solution))

    def _begin(self, work: Coursework, note: str = "") -> None:
        self._files.worker.start(partial(replace_progress, work), lambda _none: None)
        self._enter(work, 0, afresh=True, note=note)

    def _forget_steps(self, work: Coursework) -> None:
        self._left = {key: left for key, left in self._left.items() if key[:2] != (work.lesson, work.sitting)}

    def _enter(self, work: Coursework, index: int, afresh: bool = False, note: str = "") -> None:
        scene = scene_of(work.lesson, index)
        left = None if afresh else self._left.get((work.lesson, work.sitting, index))
        present = self._session.project.work
        # One sitting of a lesson is one piece of work, and so has one file.
        goes_on = not afresh and present and (present.lesson, present.sitting) == (work.lesson, work.sitting)
        self._helped = ""

        def arrive(project: Project, _walk: StepCursor | None) -> Stepped:
            if left:
                opened = scene.resumed(replace(left, work=structs.replace(work, step=index)))
            else:
                opened = scene.opened(work)
            identity = project.identity if goes_on else object()
            return opened._replace(project=replace(opened.project, identity=identity))

        def arrived() -> None:
            if afresh:
                self._forget_steps(work)
            self._set_stage(scene)
            if note:
                self._session.show_message(Advice(note))

        self._session.pause()
        self._session.move(arrive, then=arrived)

    def _set_stage(self, scene: Scene) -> None:
        session, now = self._session, self._session.project.now
        session.view = ViewState(now.first_output).of_new(now.data).at_cursor(session.view.cursor)
        session.playback.use_defaults()
        for name in "lesson", "activation_plot", "diagram", "output", "pad", "table", "loss_plot":
            session.reveal(name)
        session.show_message(None)
        self._arrange(scene.step.start)

    def _arrange(self, move: Move) -> None:
        session = self._session
        looks = {name: getattr(move, name) for name in ("probe", "threshold", "overlays", "decimals")}
        looks["selected"] = move.select and Node(move.select[0] - 1, move.select[1] - 1)
        if move.probe is not None and len(move.probe) != len(session.project.now.data.table.columns):
            del looks["probe"]
        if session.view.cursor and move.step:
            looks.pop("probe", None)  # the cursor has set it
        session.set_view(**{name: value for name, value in looks.items() if value is not None})
        session.playback.unit = move.unit or session.playback.unit
        session.playback.speed = session.playback.speed if move.speed is None else move.speed or None
        if move.tab:
            session.reveal(move.tab)

    def _dress(self, frame: Frame) -> Frame:
        """Judge the goals, and keep out of the frame whatever would give an answer away."""
        work, view = frame.project.work, frame.view
        if work is None:
            self.target, self._free_play = "", frame.project
            return frame
        self._left[work.lesson, work.sitting, work.step] = frame.project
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
                    frame.now, view.probe, view.cursor, threshold=view.threshold, overlays=len(view.overlays)
                )
                if scene.meets(number, seen):
                    self.met.add(number)
                    if self._session.held is None:  # a drag may only be passing through
                        self._record(number, structs.replace(seen, helped=bool(self._helped)))
        self.target = next((goal.point for number, goal in scene.goals.items() if number not in self.met), "")
        return replace(frame, secrets=tuple(secrets), withheld=WAITING if waiting else frozenset())

    def _keep_earned(self, identity: object, work: Coursework) -> None:
        """Undo takes away a goal that Show me met, so that it can be tried alone, but not that it was shown."""
        earned = self._earned.setdefault(identity, {})
        for number, evidence in earned.items():
            present = work.evidence.get(number)
            if present is None or (evidence.helped and not present.helped):
                self._record(number, evidence)
        for number, evidence in work.evidence.items():
            if evidence.helped or not earned.get(number, evidence).helped:
                earned[number] = SHOWN if evidence.helped else evidence

    def _record(self, number: str, evidence: Evidence) -> None:
        def with_evidence(project: Project) -> Project:
            work = project.work
            return replace(project, work=work and work.with_evidence({number: evidence}))

        self._session.annotate(with_evidence)

    def _store(self, work: Coursework) -> None:
        if work != self._stored:
            self._stored = work
            self._files.worker.start(partial(add_progress, work), lambda _none: None)


def next_lesson(kept: str) -> str | None:
    names = list(course())
    return names[names.index(kept) + 1] if kept in names[:-1] else None
