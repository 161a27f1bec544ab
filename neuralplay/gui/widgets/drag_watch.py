"""The end of a drag whose widget never hears of it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

INTERVAL = 20  # milliseconds


class DragWatch(QTimer):
    """It runs during a drag, and calls `let_go` if it finds the left button up.

    A key that is pressed during a drag may open a menu or a dialog, or hide the widget. Then the release goes elsewhere.
    """

    def __init__(self, widget: QWidget, let_go: Callable[[], object]) -> None:
        super().__init__(widget)
        self._let_go = let_go
        self.setInterval(INTERVAL)
        self.timeout.connect(self._check)

    def _check(self) -> None:
        if Qt.MouseButton.LeftButton not in QGuiApplication.mouseButtons():
            self.stop()
            self._let_go()
