"""Turns the events of a mouse's wheel, or of a trackpad, into whole rows to scroll."""

from PySide6.QtGui import QWheelEvent

NOTCH = 120  # the delta of one click of a wheel. A trackpad sends it in many small parts.


class WheelRows:
    """It keeps the part of a notch that has not yet moved a row. Each scrolling list has its own."""

    def __init__(self) -> None:
        self._delta = 0

    def down(self, event: QWheelEvent) -> int:
        """How many rows to move down the list. A negative number moves up."""
        delta = -event.angleDelta().y()
        has_turned_back = delta * self._delta < 0
        if has_turned_back:
            self._delta = 0
        self._delta += delta
        rows = int(self._delta / NOTCH)
        self._delta -= rows * NOTCH
        return rows
