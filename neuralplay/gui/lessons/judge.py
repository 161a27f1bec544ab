"""Judges a step's goals whenever the project or the view changes, and keeps the evidence in the project."""

from dataclasses import replace
from time import time

from msgspec import structs

from neuralplay.course.goals import Explain, Predict, Question
from neuralplay.course.scenes import Scene, scene_in
from neuralplay.course.secrecy import numbers_to_hide
from neuralplay.experiment.coursework import Coursework, Evidence
from neuralplay.experiment.project import Project
from neuralplay.experiment.scoring import is_slow_to_score
from neuralplay.gui.lessons.measuring import evidence_in
from neuralplay.gui.lessons.runs import RunCounter
from neuralplay.gui.lessons.slow_goals import SlowGoals, is_about_scores
from neuralplay.gui.session.frame import Frame, LessonStatus
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.worker import Worker

AWAITING_PREDICTION = frozenset({"play", "step", "timeline"})  # the controls that are withheld until one is made
ERASED = " "  # an answer that has been rubbed out. With none at all, the old one would stay on record.


class Judge:
    def __init__(self, session: Session, worker: Worker) -> None:
        self.is_solution_on_show = False  # whether Show me has been used in this step
        self._session = session
        self._earned: dict[object, dict[str, Evidence]] = {}  # by the project's identity: what Undo must not take away
        self._judged_work: Coursework | None = None
        self._met_on_record: set[str] = set()
        self._runs = RunCounter()
        self._slow_goals = SlowGoals(worker, self._judge_afresh)

    def judge(self) -> None:
        frame = self._session.frame()
        work = frame.project.work
        if work is None:
            self._session.show_lesson(LessonStatus())
            return
        scene = scene_in(work)
        if work is not self._judged_work:
            self._judged_work = work
            self._met_on_record = {name for name in scene.goals if self._meets(scene, name, work.evidence.get(name))}
        newly_met = self._met_as_things_stand(scene, frame)
        self._session.show_lesson(_status(scene, self._met_on_record | set(newly_met)))

        evidence = self._lost_to_undo(frame.project.identity, work)
        if self._runs.is_new_attempt(frame.project):
            latest = work.with_evidence(evidence)
            for name in self._open_goals(scene):
                evidence[name] = _tried_again(latest.evidence.get(name, Evidence()))
        if frame.held is None:  # a drag may only be passing through
            for name, seen in newly_met.items():
                attempts = evidence.get(name, Evidence()).attempts
                evidence[name] = structs.replace(seen, attempts=max(1, attempts))
        if evidence:
            self._record_all(work, evidence)

    def answer(self, name: str, text: str) -> None:
        """Each different answer to a question is an attempt. One in words is a single attempt, however it grows."""
        project = self._session.project
        if project.work is None:
            return
        goal = scene_in(project.work).goals.get(name)
        if not isinstance(goal, Question):
            return
        earned = self._earned.setdefault(project.identity, {})
        last = earned.get(name, Evidence())
        attempts = last.attempts
        if isinstance(goal, Explain):
            attempts = 1
        elif goal.is_answer(text) and text != last.answer:
            attempts += 1
        earned[name] = Evidence(answer=text or ERASED, attempts=attempts, answered_at=time())
        self.record(name, earned[name])

    def record(self, name: str, evidence: Evidence) -> None:
        if work := self._session.project.work:
            self._record_all(work, {name: evidence})

    def _open_goals(self, scene: Scene) -> list[str]:
        """Those about the network or the window that are not on record yet."""
        return [
            name
            for name, goal in scene.goals.items()
            if name not in self._met_on_record and not isinstance(goal, Question)
        ]

    def _judge_afresh(self) -> None:
        self._judged_work = None
        self.judge()

    def _is_slow(self, scene: Scene, name: str) -> bool:
        return is_slow_to_score(self._session.project.now) and is_about_scores(scene.goals[name])

    def _meets(self, scene: Scene, name: str, evidence: Evidence | None) -> bool:
        if evidence and self._is_slow(scene, name):
            return self._slow_goals.meets(scene, name, evidence)
        return scene.meets(name, evidence)

    def _record_all(self, work: Coursework, evidence: dict[str, Evidence]) -> None:
        def with_evidence(project: Project) -> Project:
            if project.work and work.is_same_sitting(project.work):  # or else another has been opened meanwhile
                return replace(project, work=project.work.with_evidence(evidence))
            return project

        self._session.annotate(with_evidence)

    def _met_as_things_stand(self, scene: Scene, frame: Frame) -> dict[str, Evidence]:
        """The open goals that hold now."""
        open_goals = self._open_goals(scene)
        if frame.playing or frame.scores_are_estimates:  # a slow goal waits until the weights have come to rest
            open_goals = [name for name in open_goals if not self._is_slow(scene, name)]
        if not open_goals or (frame.project.work and frame.project.work.has_old_scene):
            return {}
        seen = structs.replace(evidence_in(frame), helped=self.is_solution_on_show)
        return {name: seen for name in open_goals if self._meets(scene, name, seen)}

    def _lost_to_undo(self, identity: object, work: Coursework) -> dict[str, Evidence]:
        """Undo may take away a goal that Show me met, so that it can be tried alone, but not that it was shown."""
        earned = self._earned.setdefault(identity, {})
        lost = {}
        for name, evidence in earned.items():
            if _is_behind(work.evidence.get(name), evidence):
                lost[name] = evidence
        for name, evidence in work.evidence.items():
            if evidence.helped:
                earned[name] = evidence.blanked()
            elif name not in lost:
                earned[name] = evidence
        return lost


def _is_behind(present: Evidence | None, earned: Evidence) -> bool:
    """Whether the project's evidence is older than what was earned."""
    if present is None or present.attempts < earned.attempts:
        return True
    if earned.helped:  # only the fact that it was shown must stay
        return not present.helped
    if present.helped or earned.is_blank:  # it has been shown since, or there is nothing more to lose
        return False
    return present.is_blank or present.answer != earned.answer


def _tried_again(evidence: Evidence) -> Evidence:
    return structs.replace(evidence, attempts=evidence.attempts + 1)


def _status(scene: Scene, met: set[str]) -> LessonStatus:
    """What the window must show, and what it must keep back so as not to give an answer away."""
    open_goals = [goal for name, goal in scene.goals.items() if name not in met]
    awaits_prediction = any(isinstance(goal, Predict) for goal in open_goals)
    return LessonStatus(
        met=frozenset(met),
        secrets=numbers_to_hide(scene, met),
        withheld=AWAITING_PREDICTION if awaits_prediction else frozenset(),
        pointed_at=open_goals[0].point if open_goals else "",
    )
