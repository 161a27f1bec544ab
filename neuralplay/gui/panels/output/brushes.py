"""The tools under the output plot, for drawing points by hand."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QButtonGroup, QWidget

from neuralplay.core.arrays import Array
from neuralplay.experiment.edits.points import clear_points, erase_points, move_point, paint_point
from neuralplay.gui.plotting import markers
from neuralplay.gui.plotting.plot import Plot
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.layout import row
from neuralplay.text.translation import _

CLASSES = 5
SPACING = 9  # pixels between painted points
REACH = 12  # pixels that the eraser and the hand reach


class Brushes(QWidget):
    """A row of tools, of which one is chosen: a paint for each class, the hand, the eraser and the prober."""

    def __init__(self, session: Session, plot: Plot) -> None:
        super().__init__()
        self._session = session
        self._plot = plot
        self.points: Array = np.empty((0, 2))  # those on show
        self._hand_gesture: object = None  # the hand's latest drag
        self._grabbed: int | None = None  # the point that this drag picked up, if any
        self.paints = []
        for label in range(CLASSES):
            name = _("Class {number}").format(number=label)
            button = tool(name, _("Click or drag to paint points of this class."), self.arm)
            button.setIcon(_marker_icon(label))
            self.paints.append(button)
        self.hand = tool(_("Move"), _("Drag a point to move it."), self.arm, "move")
        self.eraser = tool(_("Erase"), _("Click or drag to erase points."), self.arm, "eraser")
        self.prober = tool(_("Probe"), _("Click to probe an input, and drag to pan."), self.arm, "crosshairs")
        self._group = QButtonGroup(self)
        for index, button in enumerate([*self.paints, self.hand, self.eraser, self.prober]):
            button.setCheckable(True)
            self._group.addButton(button, index)  # so the id of a paint is its class
        self.paints[1].setChecked(True)
        self.clear = tool(
            _("Clear"), _("Start again from two points."), partial(session.edit, clear_points), style="link"
        )
        row(*self._group.buttons(), None, self.clear, spacing=3, parent=self)

    def arm(self) -> None:
        """Make a drag on the plot use the chosen tool. With the prober, or with no tools on show, it pans."""
        drawing = not self.isHidden() and not self.prober.isChecked()
        self._plot.on_drag(self._stroke if drawing else None)
        self._plot.viewport().setCursor(Qt.CursorShape.CrossCursor if drawing else Qt.CursorShape.ArrowCursor)

    def _stroke(self, x: float, y: float) -> None:
        (left, right), (bottom, top) = self._plot.box.viewRange()
        x = min(max(x, left), right)
        y = min(max(y, bottom), top)
        pixel = (right - left) / self._plot.box.width()  # its width in the plot's units
        gesture = self._plot.gesture
        if self.eraser.isChecked():
            self._session.edit(erase_points, x, y, REACH * pixel, gesture=gesture)
        elif self.hand.isChecked():
            if gesture is not self._hand_gesture:
                self._hand_gesture = gesture
                self._grabbed = self._nearest_point(x, y, REACH * pixel)
            if self._grabbed is not None:
                self._session.edit(move_point, self._grabbed, x, y, gesture=gesture)
        else:
            self._session.edit(paint_point, x, y, self._group.checkedId(), SPACING * pixel, gesture=gesture)

    def _nearest_point(self, x: float, y: float, reach: float) -> int | None:
        """Its index, or None if no point is within reach."""
        offsets = self.points - (x, y)
        distances = np.hypot(*offsets.T)
        return int(distances.argmin()) if distances.min() < reach else None


def _marker_icon(label: int) -> QIcon:
    """The marker of a class."""
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    fill = QColor(theme.colors.of_class(label))
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        markers.paint_marker(painter, QPointF(32, 32), 22, label, fill, theme.colors.card)
    return QIcon(pixmap)
