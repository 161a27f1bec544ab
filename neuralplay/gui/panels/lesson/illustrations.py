"""The pictures and live tables that a lesson's step can have."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from neuralplay.core.batches import Position
from neuralplay.course.lessons import Picture
from neuralplay.experiment import replay
from neuralplay.experiment.project import Project
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import CENTRE, RIGHT
from neuralplay.text.numbers import format_brief, format_fixed
from neuralplay.text.translation import _

WIDTH = 270  # drawings are made in a space this wide, and scaled to fit
EVERY, LINES = 2000, 16


class Illustration(QWidget):
    def __init__(self, name: str, height: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedHeight(theme.px(height))

    def display(self, frame: Frame) -> None:
        """Most do not change."""

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            zoom = min(theme.scale, self.width() / WIDTH)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate((self.width() - zoom * WIDTH) / 2, 0)
            painter.scale(zoom, zoom)
            painter.setFont(theme.font(11 / theme.scale))
            self.draw(painter)


class NerveCell(Illustration):
    def draw(self, painter: QPainter) -> None:
        colors, body = theme.colors, QPointF(150, 66)
        for y, name, bend in (36, "x₁", -1), (96, "x₂", 1):
            painter.setPen(theme.pen(colors.faint, 3))
            painter.drawLine(QLineF(20, y, 66, y))
            dendrite = QPainterPath(QPointF(82, y))
            dendrite.cubicTo(110, y, 112, body.y() + 10 * bend, body.x(), body.y())
            for x, reach in (96, 12), (108, -13):
                dendrite.moveTo(x + 8, y - 7 * bend * (x > 100) - 3 * bend)
                dendrite.lineTo(x - 4, y + reach * bend)
            painter.strokePath(dendrite, theme.pen(colors.positive, 2.5))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors.negative))
            painter.drawEllipse(QPointF(72, y), 7, 7)
            _label(painter, 9, y, name, colors.ink)
        painter.setPen(theme.pen(colors.positive, 4))
        painter.drawLine(QLineF(body, QPointF(232, 66)))
        painter.setPen(theme.pen(colors.positive, 2))
        painter.drawLines([QLineF(231, 66, 246, y) for y in (54, 66, 78)])
        painter.setBrush(QColor(colors.card).darker(103))
        painter.drawEllipse(body, 22, 20)
        for x, y, text in (150, 66, "Σ"), (258, 66, "y"), (72, 51, "w₁"), (72, 80, "w₂"):
            _label(painter, x, y, text, colors.ink)
        names = (
            (34, 110, _("axon")),
            (72, 16, _("synapse")),
            (112, 118, _("dendrite")),
            (160, 34, _("cell body")),
            (204, 80, _("axon")),
        )
        for x, y, text in names:
            _label(painter, x, y, text, colors.muted)


class GateSymbol(Illustration):
    def draw(self, painter: QPainter) -> None:
        gate, colors, shape = self.accessibleName().lower(), theme.colors, QPainterPath(QPointF(105, 8))
        if gate == "not":
            shape.lineTo(160, 35)
            shape.lineTo(105, 62)
        elif gate in ("and", "nand"):
            shape.arcTo(QRectF(106, 8, 54, 54), 90, -180)
            shape.lineTo(105, 62)
        else:
            shape.quadTo(145, 8, 160, 35)
            shape.quadTo(145, 62, 105, 62)
            shape.quadTo(122, 35, 105, 8)
        shape.closeSubpath()
        if gate == "xor":
            painter.strokePath(_arc(), theme.pen(colors.ink, 2))
        if gate.startswith("n"):
            shape.addEllipse(QPointF(166, 35), 5, 5)
        inputs = {35: "x₁"} if gate == "not" else {22: "x₁", 48: "x₂"}
        painter.setPen(theme.pen(colors.ink, 2))
        painter.drawLines([QLineF(72, y, 118, y) for y in inputs] + [QLineF(158, 35, 198, 35)])
        painter.setBrush(QColor(colors.well))
        painter.drawPath(shape)
        for y, name in inputs.items():
            _label(painter, 60, y, name, colors.ink)
        _label(painter, 208, 35, "y", colors.ink)


class LiveTable(Illustration):
    def __init__(self, name: str, lines: int) -> None:
        super().__init__(name, 14 * lines + 4)
        self.cells: list[list[str]] = []

    def show_cells(self, cells: list[list[str]]) -> None:
        self.cells = cells
        self.update()

    def draw(self, painter: QPainter) -> None:
        for line, cells in enumerate(self.cells):
            painter.setPen(QColor(theme.colors.ink if line else theme.colors.muted))
            painter.setFont(theme.font((9.5 if len(cells) > 4 else 11) / theme.scale))
            width = WIDTH / len(cells)
            for place, text in enumerate(cells):
                painter.drawText(QRectF(place * width - 12, 14 * line, width + 10, 14), RIGHT, text)


class OutputsByEpoch(LiveTable):
    """The first output for the first four rows, every 2,000 epochs, replayed from the history."""

    def __init__(self, session: Session) -> None:
        super().__init__(_("Outputs by epoch"), LINES + 1)
        self._session = session
        self._asked: object = None

    def display(self, frame: Frame) -> None:
        count = min(frame.now.position.epoch // EVERY + 1, LINES)
        if self._asked != (asked := (count, frame.project.history.checkpoints[0], len(frame.project.history.edits()))):
            self._asked = asked
            self._session.query(self, partial(_outputs, frame.project, count), self.show_cells)


class SoftmaxTwoWays(LiveTable):
    def __init__(self) -> None:
        super().__init__(_("Softmax, naive and safe"), 5)

    def display(self, frame: Frame) -> None:
        z, safe = (each[:, frame.column] for each in (frame.probed.output.z, frame.probed.output.a))
        with np.errstate(all="ignore"):
            powers = np.exp(z)
            naive = powers / powers.sum()
        cells = [["z", "eᶻ", _("naive y"), _("safe y")]]
        for each, power, first, second in list(zip(z, powers, naive, safe, strict=True))[:4]:
            answers = (frame.conceal(y, format_fixed(y, 4)) if np.isfinite(y) else _("fails") for y in (first, second))
            cells.append([format_brief(each), format_brief(power, 4) if np.isfinite(power) else "∞", *answers])
        self.show_cells(cells)


def illustration(picture: Picture, session: Session) -> Illustration:
    match picture:
        case "neuron":
            return NerveCell(_("A nerve cell"), 128)
        case "outputs":
            return OutputsByEpoch(session)
        case "softmax":
            return SoftmaxTwoWays()
    return GateSymbol(picture.upper(), 70)


def _outputs(project: Project, count: int) -> list[list[str]]:
    cells = [[_("epoch"), *(", ".join(map(format_brief, row[:2])) for row in project.now.data.values[:4])]]
    for epoch in range(0, count * EVERY, EVERY):
        then = replay.rewind(project, Position(epoch)).now
        outputs = then.network.predict(then.data.encode(then.data.values[:4]))[:, 0]
        cells.append([f"{then.position.epoch:,}", *(format_fixed(y, 6) for y in outputs)])
    return cells


def _arc() -> QPainterPath:
    path = QPainterPath(QPointF(97, 8))
    path.quadTo(114, 35, 97, 62)
    return path


def _label(painter: QPainter, x: float, y: float, text: str, color: str) -> None:
    painter.setPen(QColor(color))
    painter.drawText(QRectF(x - 50, y - 8, 100, 16), CENTRE, text)
