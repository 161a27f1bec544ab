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
SPACING, REACH = 9, 12  # pixels: between painted points, and of the eraser and the hand


class Brushes(QWidget):
    def __init__(self, session: Session, plot: Plot) -> None:
        super().__init__()
        self._session, self._plot = session, plot
        self.points: Array = np.empty((0, 2))  # those on show
        self._grabbed: tuple[object, int | None] = None, None
        self.paints = [
            tool(_("Class {number}").format(number=kind), _("Click or drag to paint points of this class."), self.arm)
            for kind in range(CLASSES)
        ]
        for kind, button in enumerate(self.paints):
            button.setIcon(_marker_icon(kind))
        self.hand = tool(_("Move"), _("Drag a point to move it."), self.arm, "move")
        self.eraser = tool(_("Erase"), _("Click or drag to erase points."), self.arm, "eraser")
        self.prober = tool(_("Probe"), _("Click to probe an input, and drag to pan."), self.arm, "crosshairs")
        self._group = QButtonGroup(self)
        for index, button in enumerate([*self.paints, self.hand, self.eraser, self.prober]):
            button.setCheckable(True)
            self._group.addButton(button, index)
        self.paints[1].setChecked(True)
        self.clear = tool(
            _("Clear"), _("Start again from two points."), partial(session.edit, clear_points), style="link"
        )
        row(*self._group.buttons(), None, self.clear, spacing=3, parent=self)

    def arm(self) -> None:
        drawing = not self.isHidden() and not self.prober.isChecked()
        self._plot.on_drag(self._stroke if drawing else None)
        self._plot.viewport().setCursor(Qt.CursorShape.CrossCursor if drawing else Qt.CursorShape.ArrowCursor)

    def _stroke(self, x: float, y: float) -> None:
        (left, right), (bottom, top) = self._plot.box.viewRange()
        x, y, pixel = (min(max(x, left), right), min(max(y, bottom), top), (right - left) / self._plot.box.width())
        edit = partial(self._session.edit, gesture=self._plot.gesture)
        if self.eraser.isChecked():
            edit(erase_points, x, y, REACH * pixel)
        elif not self.hand.isChecked():
            edit(paint_point, x, y, self._group.checkedId(), SPACING * pixel)
        else:
            if self._grabbed[0] is not self._plot.gesture:
                distances = np.hypot(*(self.points - (x, y)).T)
                self._grabbed = (
                    self._plot.gesture,
                    int(distances.argmin()) if distances.min() < REACH * pixel else None,
                )
            if self._grabbed[1] is not None:
                edit(move_point, self._grabbed[1], x, y)


def _marker_icon(kind: int) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        markers.paint_marker(painter, QPointF(32, 32), 22, kind, QColor(theme.colors.of_class(kind)), theme.colors.card)
    return QIcon(pixmap)
