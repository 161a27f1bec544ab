"""The thread that trains. It does one job at a time, and only when it is handed one."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal, Slot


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
    _started = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        self._done: Callable[[Any], None] | None = None
        self._thread, self._runner = QThread(self), _Runner()
        self._runner.moveToThread(self._thread)
        self._started.connect(self._runner.run)
        self._runner.finished.connect(self._finish)
        self._thread.start()

    def start(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        """Run `work` on the thread, then give its result to `done` in the window's."""
        self.busy, self._done = True, done
        self._started.emit(work)

    def discard(self) -> None:
        """Let the job in flight run out, and ignore its result."""
        self._done = None

    def close(self) -> None:
        self.discard()
        self._thread.quit()
        self._thread.wait()

    @Slot(object)
    def _finish(self, result: Future[object]) -> None:
        done, self._done, self.busy = self._done, None, False
        try:
            if done is not None:
                done(result.result())
        finally:
            self.idle.emit()
