"""Measuring the network that a frame shows, without keeping the window waiting."""

from functools import partial
from math import nan

from neuralplay.course.attempts import OF_SCORES, Attempt, evidence_in_view
from neuralplay.course.goals import Gives, Reach
from neuralplay.course.scenes import Scene
from neuralplay.course.shortfall import gives_shortfall, reach_shortfall
from neuralplay.course.student_projects import has_same_rows
from neuralplay.experiment.coursework import Evidence, Fact
from neuralplay.experiment.scoring import is_slow_to_score
from neuralplay.gui.lessons.slow_goals import is_about_scores
from neuralplay.gui.lessons.views import present_view
from neuralplay.gui.session.frame import Frame
from neuralplay.text.translation import _


def evidence_in(frame: Frame) -> Evidence:
    return evidence_in_view(frame.project, frame.view.cursor, present_view(frame))


def shortfall(scene: Scene, name: str, frame: Frame) -> str:
    """What a goal about the network still lacks."""
    goal = scene.goals[name]
    if not isinstance(goal, Reach | Gives):
        return ""
    if is_about_scores(goal) and not has_same_rows(scene, frame.now):
        return _("You have changed the data, but this is measured on the data that the step began with.")
    attempt = scene.attempt(evidence_in(frame))
    if isinstance(goal, Gives):
        return gives_shortfall(goal, attempt)
    return reach_shortfall(goal, partial(_measure, frame, attempt))


def measure_in(frame: Frame, name: str) -> Fact:
    """A measure of the playground, on its own data."""
    return _measure(frame, Attempt(frame.now, evidence_in(frame), free_features=False), name)


def _measure(frame: Frame, attempt: Attempt, name: str) -> Fact:
    """Large data is not scored for it: the frame's own scores serve."""
    if name not in OF_SCORES or not is_slow_to_score(frame.now):
        return attempt.measure(name)
    if frame.scores_are_estimates:
        return nan
    return float(getattr(frame.scores, "train_accuracy" if name == "accuracy" else name, nan))
