"""The loop in which the window and the worker take turns.

They share Python's lock, so running both at once would slow both. Each frame the window draws,
and then hands the worker one job, sized to fill the rest of the frame.
"""

from collections import deque
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from neuralplay.gui.session.worker import Worker

FRAME = 1 / 60
HURRIED_FRAME = 1 / 32  # while the user waits for long epochs, drawing half as often gives training most of the time
PATIENCE = 0.04  # seconds for which drawing waits for a job
DRAG_JOB = 0.0015  # seconds of training between two frames of a drag, which must answer at once
QUERY_GAP = 0.15  # seconds of training between two queries

Task = Iterator[None]  # work for the window's own thread, which yields between its short steps


class FrameLoop(QObject):
    draw = Signal()
    work = Signal()  # the worker is free for a job

    def __init__(self, parent: QObject, is_dragging: Callable[[], bool]) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self._is_dragging = is_dragging
        self._queries: dict[object, tuple[Callable[[], Any], Callable[[Any], None]]] = {}
        self._tasks: deque[Task] = deque()
        self._dirty = False  # whether there is something new to draw
        self._closed = False
        self._is_querying = False
        self._is_in_background = False
        self._frame_began = 0.0
        self._query_began = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def settled(self) -> bool:
        """Whether there is nothing to draw, and no work to come."""
        return not (self._dirty or self._tasks or self.worker.busy or self._timer.isActive())

    @property
    def has_tasks(self) -> bool:
        return bool(self._tasks)

    def seconds_left(self, is_in_a_hurry: bool) -> float:
        """For this frame's job. Even a frame that took long to draw leaves some. In a hurry, frames are longer."""
        if self._is_dragging():
            return DRAG_JOB
        spent = perf_counter() - self._frame_began
        frame = HURRIED_FRAME if is_in_a_hurry else FRAME
        return max(frame - spent, spent / 3)

    def redraw(self) -> None:
        self._dirty = True
        self.schedule()

    def schedule(self) -> None:
        """Ask for another turn."""
        if self._closed:
            return
        if self._tasks:
            gap = 0.0
        elif self.worker.busy:
            gap = PATIENCE
        elif self._dirty and self._is_dragging():
            gap = 0
        else:
            gap = FRAME
        wait = self._frame_began + gap - perf_counter()
        milliseconds = max(0, round(1000 * wait))
        is_due_already = milliseconds == 0 and self._timer.remainingTime() == 0
        if not is_due_already:  # starting it again would put it behind the other events, perhaps for ever
            self._timer.start(milliseconds)

    def take_turns(self, task: Task) -> None:
        """Do a long task with widgets, which no worker may touch. At each `yield` the window answers the user.

        Drawing and training wait until it is done.
        """
        self._tasks.append(task)
        self.schedule()

    def query(self, asker: object, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        """Queue a query, which is work that changes nothing, in place of the asker's last one."""

        def deliver(result: object) -> None:
            if isValid(asker):  # a widget may have been deleted while it waited
                done(result)

        self._queries[asker] = work, deliver
        self.schedule()

    def start_query(self, is_training: bool) -> bool:
        """Returns whether one was due."""
        if not self._queries or (is_training and self._frame_began - self._query_began < QUERY_GAP):
            return False
        self._query_began = self._frame_began
        self._is_querying = True
        first_asker = next(iter(self._queries))
        work, done = self._queries.pop(first_asker)
        self.worker.start(work, done)
        return True

    def start_in_background(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        """Give the free worker one of many short jobs, whose ends are no reason to draw."""
        self._is_in_background = True
        self.worker.start(work, done)

    def forget_queries(self) -> None:
        """For when those who asked are gone."""
        self._queries.clear()
        if self._is_querying:
            self.worker.discard()

    def job_ended(self) -> None:
        if self._is_in_background:
            self._is_in_background = False
            if self._dirty:
                self.schedule()
            else:
                self._offer_work()
            return
        was_query = self._is_querying
        self._is_querying = False
        if was_query and perf_counter() - self._frame_began < FRAME:
            self._offer_work()  # the frame has time for more
        self.redraw()

    def close(self) -> None:
        self._closed = True
        self._timer.stop()
        self._tasks.clear()
        self.worker.close()

    def _tick(self) -> None:
        if self._tasks:
            self._go_on_with_task()
            return
        if self.worker.busy and not self._dirty:
            return  # the frame goes on until its job ends, which asks for the next turn
        self._frame_began = perf_counter()
        if self._dirty:
            self._dirty = False
            self.draw.emit()
            _paint_now()  # while the worker rests
        self._offer_work()

    def _go_on_with_task(self) -> None:
        try:
            next(self._tasks[0])
        except StopIteration:
            self._tasks.popleft()
        finally:
            self.redraw()

    def _offer_work(self) -> None:
        if not self.worker.busy and not self._closed:
            self.work.emit()


def _paint_now() -> None:
    """Plots ask for their repaint through a queued call, so those come first."""
    for kind in QEvent.Type.MetaCall, QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest:
        QCoreApplication.sendPostedEvents(None, kind)
