"""The pictures and live tables that a lesson's step can have."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from neuralplay.analysis.shifted_accuracy import shifted_accuracy
from neuralplay.core.batches import Position
from neuralplay.course.lessons import Picture
from neuralplay.experiment import replay
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.long_query import LongQuery
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import CENTRE, RIGHT
from neuralplay.text.numbers import format_brief, format_fixed
from neuralplay.text.translation import _

WIDTH = 270  # drawings are made in a space this wide, and scaled to fit
LINE_HEIGHT = 14  # of a table
EPOCHS_PER_LINE = 2000
MOST_EPOCH_LINES = 16
MOST_OUTPUTS = 4  # that a table has room for
SHIFTS = range(5)  # in pixels
BAR_SPACING = 19
CODE_SPACING = 19
# Lines of the Code view, each beside what does the same in PyTorch.
TORCH_LAYERS = (
    ("convolve(x, W1, b1)", "nn.Conv2d(1, 8, 5)"),
    ("pool(s1)", "nn.MaxPool2d(2)"),
    ("relu(z1)", "nn.ReLU()"),
    ("flat2 @ W3.T + b3", "nn.Linear(256, 128)"),
)
TORCH_LOOP = (
    ("", "optimizer.zero_grad()"),
    ("# Forward", "y = model(x)"),
    ("# Error", "E = loss(y, t)"),
    ("# Backward", "E.backward()"),
    ("# Update", "optimizer.step()"),
)


class Illustration(QWidget):
    """A picture on the lesson card. Each kind has its own `draw`, in a space that is WIDTH wide."""

    def __init__(self, name: str, height: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedHeight(theme.px(height))

    def display(self, frame: Frame) -> None:
        """Follow the latest frame. Only the live tables need to."""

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
    """A biological neuron, labelled with the symbols of an artificial one."""

    BODY = QPointF(150, 66)

    def draw(self, painter: QPainter) -> None:
        colors = theme.colors
        self._draw_input(painter, "x₁", y=36, outward=-1)
        self._draw_input(painter, "x₂", y=96, outward=1)

        # The axon, its three ends, and the cell body.
        painter.setPen(theme.pen(colors.positive, 4))
        painter.drawLine(QLineF(self.BODY, QPointF(232, 66)))
        painter.setPen(theme.pen(colors.positive, 2))
        painter.drawLines([QLineF(231, 66, 246, y) for y in (54, 66, 78)])
        painter.setBrush(QColor(colors.card).darker(103))
        painter.drawEllipse(self.BODY, 22, 20)

        _label(painter, 150, 66, "+", colors.ink)
        _label(painter, 258, 66, "y", colors.ink)
        _label(painter, 72, 51, "w₁", colors.ink)
        _label(painter, 72, 80, "w₂", colors.ink)
        _label(painter, 34, 110, _("axon"), colors.muted)
        _label(painter, 72, 16, _("synapse"), colors.muted)
        _label(painter, 112, 118, _("dendrite"), colors.muted)
        _label(painter, 160, 34, _("cell body"), colors.muted)
        _label(painter, 204, 80, _("axon"), colors.muted)

    def _draw_input(self, painter: QPainter, name: str, y: int, outward: int) -> None:
        """Another cell's axon, a synapse and a dendrite. `outward` is −1 above the cell body, and 1 below it."""
        colors = theme.colors
        painter.setPen(theme.pen(colors.faint, 3))
        painter.drawLine(QLineF(20, y, 66, y))

        dendrite = QPainterPath(QPointF(82, y))
        dendrite.cubicTo(110, y, 112, self.BODY.y() + 10 * outward, self.BODY.x(), self.BODY.y())
        dendrite.moveTo(104, y - 3 * outward)  # a twig that points outward
        dendrite.lineTo(92, y + 12 * outward)
        dendrite.moveTo(116, y - 10 * outward)  # and one that points inward
        dendrite.lineTo(104, y - 13 * outward)
        painter.strokePath(dendrite, theme.pen(colors.positive, 2.5))

        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colors.negative))
        painter.drawEllipse(QPointF(72, y), 7, 7)
        _label(painter, 9, y, name, colors.ink)


class GateSymbol(Illustration):
    """The symbol of a logic gate, as in a circuit diagram."""

    def __init__(self, gate: str) -> None:
        super().__init__(gate.upper(), 70)
        self._gate = gate

    def draw(self, painter: QPainter) -> None:
        colors = theme.colors
        pen = theme.pen(colors.ink, 2)
        if self._gate == "xor":  # it is OR, with a second curve behind
            curve = QPainterPath(QPointF(97, 8))
            curve.quadTo(114, 35, 97, 62)
            painter.strokePath(curve, pen)
        input_ys = {"x₁": 35} if self._gate == "not" else {"x₁": 22, "x₂": 48}
        input_wires = [QLineF(72, y, 118, y) for y in input_ys.values()]
        output_wire = QLineF(158, 35, 198, 35)
        painter.setPen(pen)
        painter.drawLines([*input_wires, output_wire])
        painter.setBrush(QColor(colors.well))
        painter.drawPath(self._outline())
        for name, y in input_ys.items():
            _label(painter, 60, y, name, colors.ink)
        _label(painter, 208, 35, "y", colors.ink)

    def _outline(self) -> QPainterPath:
        shape = QPainterPath(QPointF(105, 8))
        if self._gate == "not":  # a triangle
            shape.lineTo(160, 35)
            shape.lineTo(105, 62)
        elif self._gate in ("and", "nand"):  # a D
            shape.arcTo(QRectF(106, 8, 54, 54), 90, -180)
            shape.lineTo(105, 62)
        else:  # a shield
            shape.quadTo(145, 8, 160, 35)
            shape.quadTo(145, 62, 105, 62)
            shape.quadTo(122, 35, 105, 8)
        shape.closeSubpath()
        if self._gate in ("not", "nand", "nor"):  # the small circle that means "not"
            shape.addEllipse(QPointF(166, 35), 5, 5)
        return shape


class LiveTable(Illustration):
    """A small table whose numbers follow the experiment. Its first line holds the headings."""

    def __init__(self, name: str, lines: int) -> None:
        super().__init__(name, LINE_HEIGHT * lines + 4)
        self.cells: list[list[str]] = []

    def show_cells(self, cells: list[list[str]]) -> None:
        self.cells = cells
        self.update()

    def draw(self, painter: QPainter) -> None:
        for line, cells in enumerate(self.cells):
            font_size = 9.5 if len(cells) > 4 else 11
            painter.setPen(QColor(theme.colors.muted if line == 0 else theme.colors.ink))
            painter.setFont(theme.font(font_size / theme.scale))
            width = WIDTH / len(cells)
            for index, text in enumerate(cells):
                box = QRectF(index * width - 12, LINE_HEIGHT * line, width + 10, LINE_HEIGHT)
                painter.drawText(box, RIGHT, text)


class OutputsByEpoch(LiveTable):
    """The first output for the first four rows, every 2,000 epochs, replayed from the history."""

    def __init__(self, session: Session) -> None:
        super().__init__(_("Outputs by epoch"), MOST_EPOCH_LINES + 1)
        self._session = session
        self._key: object = None  # all that the latest query depended on

    def display(self, frame: Frame) -> None:
        history = frame.project.history
        line_count = min(frame.now.position.epoch // EPOCHS_PER_LINE + 1, MOST_EPOCH_LINES)
        key = line_count, history.checkpoints[0], len(history.edits())
        if key != self._key:
            self._key = key
            self._session.query(self, partial(_outputs_by_epoch, frame.project, line_count), self.show_cells)


class Powers(LiveTable):
    """Each output neuron's sum z, and e to that power."""

    def __init__(self) -> None:
        super().__init__(_("Powers of e"), MOST_OUTPUTS + 1)

    def display(self, frame: Frame) -> None:
        z = frame.probed.output.z[:MOST_OUTPUTS, frame.column]
        with np.errstate(over="ignore"):
            powers = np.exp(z)
        cells = [[_("neuron"), "z", "eᶻ"]]
        for i in range(len(z)):
            cells.append([str(i + 1), format_brief(z[i]), _power_text(powers[i])])
        self.show_cells(cells)


class SoftmaxTwoWays(LiveTable):
    """Softmax straight from its formula, which overflows for a large z, beside the network's own."""

    def __init__(self) -> None:
        super().__init__(_("Softmax, naive and safe"), MOST_OUTPUTS + 1)

    def display(self, frame: Frame) -> None:
        z = frame.probed.output.z[:, frame.column]
        safe = frame.probed.output.a[:, frame.column]
        with np.errstate(all="ignore"):
            powers = np.exp(z)
            naive = powers / powers.sum()
        cells = [["z", "eᶻ", _("naive y"), _("safe y")]]
        for i in range(min(len(z), MOST_OUTPUTS)):
            power = _power_text(powers[i])
            cells.append([format_brief(z[i]), power, _output_text(frame, naive[i]), _output_text(frame, safe[i])])
        self.show_cells(cells)


class AccuracyByShift(Illustration):
    """A bar for the accuracy on test pictures at each shift to the right."""

    def __init__(self, session: Session) -> None:
        super().__init__(_("Accuracy, by the shift in pixels"), BAR_SPACING * (len(SHIFTS) + 1))
        self.accuracies: list[float] = []
        self._query = LongQuery(session, self, self._take)

    def display(self, frame: Frame) -> None:
        if not frame.playing:  # it would slow training down
            self._query.follow(frame, frame.data, partial(_accuracies_so_far, frame.now))

    def _take(self, accuracies: list[float]) -> None:
        self.accuracies = accuracies
        self.update()

    def draw(self, painter: QPainter) -> None:
        colors = theme.colors
        painter.setPen(QColor(colors.muted))
        painter.drawText(QRectF(0, 0, WIDTH, BAR_SPACING), CENTRE, self.accessibleName())
        for pixels, accuracy in zip(SHIFTS, self.accuracies, strict=False):
            if np.isnan(accuracy):
                continue
            middle = BAR_SPACING * (pixels + 1.5)
            painter.fillRect(QRectF(34, middle - 6, 190, 12), QColor(colors.well))
            painter.fillRect(QRectF(34, middle - 6, 190 * accuracy, 12), QColor(colors.test))
            _label(painter, 16, middle, f"→{pixels}", colors.ink)
            _label(painter, 248, middle, f"{accuracy:.1%}", colors.ink)


class BesideTorch(Illustration):
    """Two columns of code: NumPy, and the same in PyTorch."""

    def __init__(self, lines: tuple[tuple[str, str], ...]) -> None:
        super().__init__(_("NumPy beside PyTorch"), CODE_SPACING * (len(lines) + 1) + 4)
        self.setAccessibleDescription("\n".join(f"{numpy} → {torch}" for numpy, torch in lines))
        self._lines = lines

    def draw(self, painter: QPainter) -> None:
        colors = theme.colors
        painter.fillRect(QRectF(0, CODE_SPACING, WIDTH, CODE_SPACING * len(self._lines) + 4), QColor(colors.well))
        painter.setPen(QColor(colors.muted))
        self._draw_line(painter, 0, "NumPy", "PyTorch")
        painter.setPen(QColor(colors.ink))
        painter.setFont(theme.fixed_font(10.5 / theme.scale))
        for number, (numpy, torch) in enumerate(self._lines, start=1):
            self._draw_line(painter, number, numpy, torch)

    def _draw_line(self, painter: QPainter, number: int, left: str, right: str) -> None:
        baseline = CODE_SPACING * number + 15
        painter.drawText(QPointF(3, baseline), left)
        painter.drawText(QPointF(WIDTH / 2 + 3, baseline), right)


def illustration(picture: Picture, session: Session) -> Illustration:
    match picture:
        case "neuron":
            return NerveCell(_("A nerve cell"), 128)
        case "outputs":
            return OutputsByEpoch(session)
        case "powers":
            return Powers()
        case "softmax":
            return SoftmaxTwoWays()
        case "shifts":
            return AccuracyByShift(session)
        case "torch_layers":
            return BesideTorch(TORCH_LAYERS)
        case "torch_loop":
            return BesideTorch(TORCH_LOOP)
    return GateSymbol(picture)


def _outputs_by_epoch(project: Project, line_count: int) -> list[list[str]]:
    headings = [_("epoch")]
    for row in project.now.data.values[:MOST_OUTPUTS]:
        headings.append(", ".join(format_brief(value) for value in row[:2]))
    cells = [headings]
    for line in range(line_count):
        state = replay.rewind(project, Position(line * EPOCHS_PER_LINE)).now
        X = state.data.encode(state.data.values[:MOST_OUTPUTS])
        outputs = [format_fixed(y, 6) for y in state.network.predict(X)[:, 0]]
        cells.append([f"{state.position.epoch:,}", *outputs])
    return cells


def _power_text(power: float) -> str:
    return format_brief(power, 4) if np.isfinite(power) else "∞"


def _accuracies_so_far(state: ExperimentState) -> Iterator[list[float]]:
    accuracies = []
    for pixels in SHIFTS:
        accuracies.append(shifted_accuracy(state, pixels))
        yield list(accuracies)


def _output_text(frame: Frame, y: float) -> str:
    return frame.conceal(y, format_fixed(y, 4)) if np.isfinite(y) else _("fails")


def _label(painter: QPainter, x: float, y: float, text: str, color: str) -> None:
    """Text centred on a point."""
    painter.setPen(QColor(color))
    painter.drawText(QRectF(x - 50, y - 8, 100, 16), CENTRE, text)
