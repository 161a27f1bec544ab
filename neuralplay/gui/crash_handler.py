"""What happens at an error that nobody foresaw: the work is kept, and the user is told plainly."""

import platform
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from importlib.metadata import version
from inspect import isfunction
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from neuralplay.gui.main_window import MainWindow
from neuralplay.text.translation import _


@cache
def contain_overrides() -> None:
    """Send an exception in any method that Qt calls straight to sys.excepthook.

    PySide 6.12 crashes the process if one escapes while other Python code is waiting on Qt, as in show().
    """
    for our_class in descendants(QObject):
        if not our_class.__module__.startswith("neuralplay."):
            continue
        qt_class = next(base for base in our_class.__mro__ if base.__module__.startswith("PySide6."))
        for name, method in list(vars(our_class).items()):
            is_override = isfunction(method) and not name.startswith("_") and hasattr(qt_class, name)
            if is_override:
                setattr(our_class, name, _contained(method))


def descendants(base: type) -> Iterator[type]:
    subclasses: list[type] = base.__subclasses__()
    for subclass in subclasses:
        yield subclass
        yield from descendants(subclass)


def _contained(method: Callable[..., object]) -> Callable[..., object]:
    @wraps(method)
    def call(*arguments: object) -> object:
        try:
            return method(*arguments)
        except Exception:
            sys.excepthook(*sys.exc_info())
            return None

    return call


@contextmanager
def reporting_errors(window: MainWindow) -> Iterator[None]:
    """Within this, an exception that nothing catches is shown in a message box."""
    previous_hook = sys.excepthook
    reported_lines: set[tuple[str, int | None]] = set()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if issubclass(kind, KeyboardInterrupt):
            QTimer.singleShot(0, window, window.close)
            return
        # Once for each line that raises: a fault in drawing comes again at every frame.
        if calls := traceback.extract_tb(trace):
            line = (calls[-1].filename, calls[-1].lineno)
            if line in reported_lines:
                return
            reported_lines.add(line)
        previous_hook(kind, error, trace)
        details = "".join(traceback.format_exception(error))
        QTimer.singleShot(0, window, lambda: _save_and_explain(window, details))  # not from within a paint

    sys.excepthook = report
    try:
        yield
    finally:
        sys.excepthook = previous_hook


def _save_and_explain(window: MainWindow, details: str) -> None:
    window.session.pause()
    window.files.autosaver.save()
    versions = f"neuralplay {version('neuralplay')}, Python {platform.python_version()}, {platform.platform()}"
    details = f"{versions}\n\n{details}"
    text = _(
        "Something went wrong inside neuralplay. Your work is still here, and is being autosaved. Undo may get you past the problem."
    )
    box = QMessageBox(QMessageBox.Icon.Warning, "neuralplay", text, QMessageBox.StandardButton.Close, window)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setDetailedText(details)
    copy = box.addButton(_("Copy the details"), QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
    box.open()
