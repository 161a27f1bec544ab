"""What happens at an error that nobody foresaw: the work is kept, and the user is told plainly."""

import platform
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from neuralplay.gui.window import Window
from neuralplay.text import _


@contextmanager
def reporting_errors(window: Window) -> Iterator[None]:
    seen: set[tuple[str, int | None]] = set()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if issubclass(kind, KeyboardInterrupt):
            QTimer.singleShot(0, window, window.close)
            return
        # Once for each place: a fault in drawing comes again at every frame.
        places = {(frame.filename, frame.lineno) for frame in traceback.extract_tb(trace)[-1:]}
        if not places & seen:
            seen.update(places)
            previous(kind, error, trace)
            details = "".join(traceback.format_exception(error))
            QTimer.singleShot(0, window, lambda: _tell(window, details))  # not from within a paint

    previous, sys.excepthook = sys.excepthook, report
    try:
        yield
    finally:
        sys.excepthook = previous


def _tell(window: Window, details: str) -> None:
    window.session.pause()
    window.files.autosave()
    details = (
        f"neuralplay {version('neuralplay')}, Python {platform.python_version()}, {platform.platform()}\n\n{details}"
    )
    text = _(
        "Something went wrong inside neuralplay. Your work is still here, and is being autosaved. Undo may get you past the problem."
    )
    box = QMessageBox(QMessageBox.Icon.Warning, "neuralplay", text, QMessageBox.StandardButton.Close, window)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setDetailedText(details)
    copy = box.addButton(_("Copy the details"), QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
    box.open()
