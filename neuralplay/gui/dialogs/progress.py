"""A bar and a Cancel button, shown while a worker reads something long."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QWidget

from neuralplay.formats.progress import Progress
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column
from neuralplay.gui.widgets.text import label
from neuralplay.text.translation import _


class _Cancelled(Exception):
    """Raised on the worker, to end the reading."""


class ProgressDialog(QDialog):
    """It closes by itself. The result goes to `use`, and a refusal is the worker's to tell."""

    def __init__(
        self, parent: QWidget, worker: Worker, name: str, read: Callable[[Progress], Any], use: Callable[[Any], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Read “{name}”").format(name=name))
        self._use = use
        self._share = 0.0
        self._is_closed = False
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(_("Reading…"))
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.rejected.connect(self.reject)
        text = label(_("Reading the pictures in “{name}”…").format(name=name), wraps=True)
        column(text, self.bar, self.buttons, spacing=12, margin=16, parent=self)
        self.setMinimumWidth(theme.px(380))
        timer = QTimer(self, interval=50)
        timer.timeout.connect(self._show_share)
        timer.start()
        worker.idle.connect(self._close_if_idle)
        self._worker = worker
        worker.start(lambda: self._attempt(read), self._finish)

    def done(self, result: int) -> None:
        self._is_closed = True  # the worker sees this at its next report, and gives up
        super().done(result)
        self.deleteLater()

    def _attempt(self, read: Callable[[Progress], Any]) -> Any:
        try:
            return read(self._report)
        except _Cancelled:
            return None

    def _report(self, share: float) -> None:
        if self._is_closed:
            raise _Cancelled
        self._share = share

    def _show_share(self) -> None:
        self.bar.setValue(round(100 * self._share))

    def _finish(self, result: object) -> None:
        if not self._is_closed:
            self.accept()
            self._use(result)

    def _close_if_idle(self) -> None:
        """The reading may have ended in an error."""
        if not self._worker.busy and not self._is_closed:
            self.reject()
