"""A query that is too long for one frame, and so is worked out in many of the worker's turns."""

from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from neuralplay.core.blas import BLAS_THREADS
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session

T = TypeVar("T")

TURN_SECONDS = 0.01
TRAINING_GAP = 0.3  # seconds from the start of one answer to that of the next, in training


class Turn(NamedTuple, Generic[T]):
    latest: T | None
    is_complete: bool


class LongQuery(Generic[T]):
    """Keeps an answer about the present state up to date. In training, it finishes one before it begins the next."""

    def __init__(self, session: Session, asker: object, show: Callable[[T], None]) -> None:
        """The `asker` is the widget that shows the answer. It has no other query."""
        self._session = session
        self._asker = asker
        self._show = show
        self._subject: object = None
        self._state: ExperimentState | None = None
        self._steps: Iterator[T | None] | None = None  # while an answer is under way
        self._began = 0.0
        self._has_answered = False  # in full, about this subject

    def follow(self, frame: Frame, subject: object, steps: Callable[[], Iterator[T | None]]) -> None:
        """`subject` is all that the answer depends on, besides the weights.

        Each of the `steps` is quick, and gives the answer so far, or None. Part of an answer is shown only while
        there is no whole one about the same subject.
        """
        if subject != self._subject:
            self._subject = subject
            self._has_answered = False
        elif frame.now is self._state or (frame.playing and self._is_too_soon()):
            return
        self._state = frame.now
        self._began = perf_counter()
        self._steps = steps()
        self._ask(self._steps, None)

    def _is_too_soon(self) -> bool:
        return self._steps is not None or perf_counter() - self._began < TRAINING_GAP

    def _ask(self, steps: Iterator[T | None], latest: T | None) -> None:
        self._session.query(self._asker, partial(_take_turn, steps, latest), partial(self._turn_ended, steps))

    def _turn_ended(self, steps: Iterator[T | None], turn: Turn[T]) -> None:
        if steps is not self._steps:  # a later question has taken its place
            return
        if turn.latest is not None and (turn.is_complete or not self._has_answered):
            self._show(turn.latest)
        if turn.is_complete:
            self._steps = None
            self._has_answered = True
        else:
            self._ask(steps, turn.latest)


def _take_turn(steps: Iterator[T | None], latest: T | None) -> Turn[T]:
    deadline = perf_counter() + TURN_SECONDS
    with np.errstate(all="ignore"), BLAS_THREADS.fixed_at(1):
        for latest in steps:
            if perf_counter() > deadline:
                return Turn(latest, is_complete=False)
    return Turn(latest, is_complete=True)
