"""Starting the application."""

import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from neuralplay.gui import theme
from neuralplay.gui.window import Window
from neuralplay.project import Project


def application() -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(sys.argv[:1])
    app.setApplicationName("neuralplay")
    theme.apply(app, app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    return app


def show(project: Project | None = None, path: Path | None = None) -> None:
    """Open the window, and return when it is closed."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    app = application()
    sys.setswitchinterval(0.0005)  # so that a click in the middle of a job gets Python's lock at once
    collector = GarbageCollector(interval=2)  # or else the worker's thread might destroy widgets
    window = Window(project, path)
    window.show()
    app.exec()
    window.close()
    collector.timer.stop()
