"""Goals about the scores on large data, which take too long to judge on the window's thread."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec import structs

from neuralplay.course.attempts import AT_PROBE, OF_SCORES
from neuralplay.course.goals import AnyGoal
from neuralplay.course.scenes import Scene
from neuralplay.experiment.coursework import Evidence
from neuralplay.gui.session.worker import Worker

MOST_REMEMBERED = 32


class Query(NamedTuple):
    scene: Scene
    name: str
    evidence: Evidence


class SlowGoals:
    """It judges one at a time on a worker, and calls `judged` when it has a new verdict."""

    def __init__(self, worker: Worker, judged: Callable[[], object]) -> None:
        self._worker = worker
        self._judged = judged
        self._verdicts: deque[tuple[Query, bool]] = deque(maxlen=MOST_REMEMBERED)
        self._is_judging = False

    def meets(self, scene: Scene, name: str, evidence: Evidence) -> bool:
        """Until the verdict is in, the goal is not met."""
        evidence = structs.replace(evidence, attempts=0, helped=False)  # which change no verdict
        if scene.goals[name].measures.isdisjoint(AT_PROBE):
            evidence = structs.replace(evidence, probe=())  # or each stroke on the pad would ask again
        query = Query(scene, name, evidence)
        for asked, verdict in self._verdicts:
            if asked == query:
                return verdict
        if not self._is_judging:
            self._is_judging = True
            self._worker.start(partial(scene.meets, name, evidence), partial(self._take, query))
        return False

    def _take(self, query: Query, verdict: bool) -> None:
        self._is_judging = False
        self._verdicts.append((query, verdict))
        self._judged()


def is_about_scores(goal: AnyGoal) -> bool:
    return not goal.measures.isdisjoint(OF_SCORES)
