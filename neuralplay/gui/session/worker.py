"""A thread that does the jobs that it is handed, one at a time and in order."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QThread, QTimer, Signal, Slot

from neuralplay.errors import InputError


class _Runner(QObject):
    finished = Signal(object)

    @Slot(object)
    def run(self, work: Callable[[], object]) -> None:
        result: Future[object] = Future()
        try:
            result.set_result(work())
        except Exception as error:  # raised again in the window's thread, by result()
            result.set_exception(error)
        self.finished.emit(result)


class Worker(QObject):
    """A job reads only values that never change, so there is nothing to lock."""

    idle = Signal()
    refused = Signal(object)  # the InputError that a job raised
    slow = Signal(bool)  # whether the user has been kept waiting, and should see that work goes on
    _started = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pending: deque[Callable[[Any], object] | None] = deque()
        self._thread = QThread(self)
        self._runner = _Runner()
        self._runner.moveToThread(self._thread)
        self._started.connect(self._runner.run)
        self._runner.finished.connect(self._finish)
        self._thread.start()
        self._patience = QTimer(self, singleShot=True, interval=150)
        self._patience.timeout.connect(lambda: self.slow.emit(True))

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def start(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        """Run `work` on the thread, then give its result to `done` in the window's."""
        self._pending.append(done)
        self._patience.start()
        self._started.emit(work)

    def after_jobs(self, then: Callable[[], object]) -> None:
        """Call `then` once the results of all the jobs so far have been delivered."""
        self.start(lambda: None, lambda _none: then())

    def discard(self) -> None:
        """Let the jobs run out, and ignore their results."""
        self._pending = deque(None for _job in self._pending)

    def finish(self) -> None:
        """Wait for the jobs, and deliver their results."""
        while self.busy:
            QThread.msleep(1)
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def close(self) -> None:
        self.discard()
        self._thread.quit()
        self._thread.wait()

    @Slot(object)
    def _finish(self, result: Future[object]) -> None:
        try:
            if done := self._pending.popleft():
                done(result.result())
        except InputError as error:
            self.refused.emit(error)
        finally:
            if not self.busy:
                self._patience.stop()
                self.slow.emit(False)
            self.idle.emit()
