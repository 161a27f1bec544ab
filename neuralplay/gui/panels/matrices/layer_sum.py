"""One layer's equation, written out in matrices of live numbers."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QWidget

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array
from neuralplay.experiment.cell import nearest_cell
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.state import Node
from neuralplay.experiment.stepper import Stage
from neuralplay.experiment.weight import Weight, is_filter, weight_name
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.matrix import Matrix, MatrixRoom
from neuralplay.gui.widgets.text import CENTRE, Readout, label, tip
from neuralplay.text.numbers import read_number
from neuralplay.text.translation import _

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class EquationExtras(NamedTuple):
    """What a layer's equation has besides f(Wx + b)."""

    is_normalised: bool
    uses_batch: bool  # for its mean and spread, and not the running ones
    has_dropout: bool
    has_mask: bool  # which it has only in the step-through


class LayerSum(QWidget):
    """One layer's equation in numbers: W · x + b = z → a. W and b can be edited.

    With normalisation, the first line ends in s, and a second line leads on from there to z.
    """

    def __init__(self, session: Session, frame: Frame, index: int, room: MatrixRoom) -> None:
        super().__init__()
        self._session = session
        self._index = index
        self._network = frame.network  # for its shape: another shape gets new widgets
        self._is_convolution = is_filter(frame.network, Node(index, 0))
        input_name = _("patch") if self._is_convolution else _vector_name(index)
        if frame.now.is_output(Node(index, 0)):
            title = _("Output")
            output_name = "y"
        else:
            title = _("Layer {number}").format(number=index + 1)
            output_name = _vector_name(index + 1)
        activation = _(ACTIVATIONS[frame.network.layers[index].activation].label)

        self._bias_source = frame.network.weight_count(index)  # the bias comes after the last weight
        self.W = Matrix("W", room, self._select_weight, self._set_weight)
        self.b = Matrix("b", room, self._select_bias, self._set_bias)
        self.W.cells.describe = self._describe_weight
        self.b.cells.describe = self._describe_bias
        self.inputs = Matrix(input_name, room)
        self.b.scroll_with(self.W)
        self._room = room
        self.vectors: dict[str, Matrix] = {}  # each with a number for each neuron, by its name in the pass's buffers
        form = extras_of(frame, index)
        self._lines: list[list[Matrix | str]] = [[self.W, " ", self.inputs, " ", self.b]]
        if shows_equation(frame):
            self._lines = self._make_lines(form, output_name)
        factor = f"·{input_name}" if self._is_convolution else input_name
        self._title = Readout(f"{title}:" if shows_equation(frame) else title, bold=True, fitted=True)
        equation = f"{output_name} = {_formula(form, activation, factor)}"
        if self._is_convolution and frame.network.convolutions[index].pool > 1:
            equation = _("{equation}, then pooled").format(equation=equation)
        self._equation = Readout(equation if shows_equation(frame) else "", bold=True)
        self._heading = row(self._title, self._equation)
        lines = [row(*map(_term, line), None) for line in self._lines]
        self._box = column(self._heading, column(*lines, spacing=2), spacing=2, parent=self)

    def _make_lines(self, form: EquationExtras, output_name: str) -> list[list[Matrix | str]]:
        """Each is a list of matrices, and of the signs between them."""
        vector = self._add_vector
        line: list[Matrix | str] = [self.W, "·", self.inputs, "+", self.b, "="]
        lines = [line]
        if form.is_normalised:
            line += [vector("s", "s")]
            mean_caption = _("mean") if form.uses_batch else _("running mean")
            line = ["(s −", vector("mean", mean_caption), ") ÷", vector("spread", _("spread"))]
            line += ["×", vector("scale", _("scale")), "+", vector("shift", _("shift")), "="]
            lines.append(line)
        line += [vector("z", "z"), "→"]
        if form.has_mask:
            line += [vector("a", "a"), "×", vector("mask", _("mask")), "="]
        line.append(vector("out", output_name))
        return lines

    def _add_vector(self, name: str, caption: str) -> Matrix:
        self.vectors[name] = Matrix(caption, self._room)
        self.vectors[name].scroll_with(self.W)
        return self.vectors[name]

    @property
    def columns(self) -> float:
        """About how many numbers wide its last line is. A sign is less than half as wide as a number."""
        return sum(0.4 if isinstance(term, str) else 1 for term in self._lines[-1])

    @property
    def size_needed(self) -> QSize:
        """With the equation above the numbers. The layouts do not know it until the page has been shown."""
        text_height = self.fontMetrics().height()
        width = 0
        height = text_height  # of the equation
        for line in self._lines:
            matrices = [term for term in line if isinstance(term, Matrix)]
            signs_width = (len(line) - len(matrices)) * (text_height + 6)
            width = max(width, sum(matrix.width() for matrix in matrices) + signs_width)
            height += max(matrix.height() for matrix in matrices) + text_height  # and the captions
        return QSize(width, height)

    @property
    def title_width(self) -> int:
        metrics = self._equation.fontMetrics()
        return max(metrics.horizontalAdvance(line.text()) for line in (self._title, self._equation)) + 2

    def put_title_beside(self, width: int) -> None:
        self._equation.setFixedWidth(width)
        self._heading.setDirection(QBoxLayout.Direction.TopToBottom)
        self._heading.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._box.setDirection(QBoxLayout.Direction.LeftToRight)

    def display(self, frame: Frame) -> None:
        view = frame.view
        neuron = view.selected.neuron if view.selected.layer == self._index else None
        params = frame.matrices[self._index]  # a row for each neuron: its weights, and then its bias
        frozen = frame.network.split(frame.now.frozen)[self._index]
        self.W.show_frozen(frozen[:, :-1])
        self.b.show_frozen(frozen[:, -1:])
        is_bias_selected = view.source == self._bias_source
        self.W.show_values(params[:, :-1], view.decimals, neuron, None if is_bias_selected else view.source)
        self.b.show_values(params[:, -1:], view.decimals, neuron, 0 if is_bias_selected else None)

        if self._is_convolution:
            self._show_place(frame)
        layer = frame.probed_layer(self._index)
        has_inputs = self._index == 0 or _is_worked_out(frame, self._index - 1)
        has_outputs = _is_worked_out(frame, self._index)
        x = layer.x[:-1]  # without the 1 that the bias multiplies
        self.inputs.show_values(_concealed(frame, x[:, frame.column, None]), view.decimals, known=has_inputs)
        for name, vector in self.vectors.items():
            if hasattr(layer, name):
                values = getattr(layer, name)[:, frame.column, None]
            else:
                values = getattr(layer.norm, name)  # which are the same for every row
            is_known = has_outputs or name in ("scale", "shift")
            vector.show_values(_concealed(frame, values), view.decimals, neuron, known=is_known)

    def _show_place(self, frame: Frame) -> None:
        cell = nearest_cell(frame.network, Node(self._index, 0), frame.view.place)
        layer = _("Layer {number}").format(number=self._index + 1)
        title = _("{title}, at row {row}, column {column}")
        self._title.setText(title.format(title=layer, row=cell.row + 1, column=cell.column + 1) + ":")

    def _select_weight(self, neuron: int, source: int) -> None:
        self._session.set_view(selected=Node(self._index, neuron), source=source)

    def _select_bias(self, neuron: int, _column: int) -> None:
        self._select_weight(neuron, self._bias_source)

    def _describe_weight(self, neuron: int, source: int) -> str:
        name = weight_name(self._network, Weight(self._index, neuron, source))
        return tip(name, _("One row for each neuron. Double-click a number to change it."))

    def _describe_bias(self, neuron: int, _column: int) -> str:
        return self._describe_weight(neuron, self._bias_source)

    def _set_weight(self, neuron: int, source: int, text: str) -> None:
        param = self._network.index(self._index, neuron, source)
        self._session.edit(lambda project: set_weight(project, param, read_number(text)))

    def _set_bias(self, neuron: int, _column: int, text: str) -> None:
        self._set_weight(neuron, self._bias_source, text)


def shows_equation(frame: Frame) -> bool:
    """A lesson may first show W, x and b alone."""
    return "equation" not in frame.hidden_controls


def extras_of(frame: Frame, index: int) -> EquationExtras:
    layer = frame.network.layers[index]
    buffers = frame.probed.layers[index]
    uses_batch = buffers.norm is not None and buffers.norm.uses_batch
    return EquationExtras(
        layer.batch_norm, uses_batch, has_dropout=layer.dropout > 0, has_mask=buffers.mask is not None
    )


def _formula(form: EquationExtras, activation: str, input_name: str) -> str:
    z = f"W{input_name} + b"
    if form.is_normalised:
        z = f"BN({z})"
    a = f"{activation}({z})"
    return f"{a} × {_('mask')}" if form.has_mask else a


def _term(term: Matrix | str) -> QWidget:
    if isinstance(term, Matrix):
        return captioned(term)
    return label(term + "\n")  # the empty line matches the captions, so the sign is level with the matrices' middles


def captioned(matrix: Matrix) -> QWidget:
    matrix.caption.setAlignment(CENTRE)
    layout = column(None, matrix, matrix.caption, None, spacing=0)
    layout.setAlignment(matrix, Qt.AlignmentFlag.AlignHCenter)  # a caption may be the wider of the two
    return holding(layout)


def _is_worked_out(frame: Frame, layer: int) -> bool:
    """Whether a layer's outputs are known. They are, unless a step-through has yet to reach it."""
    cursor = frame.view.cursor
    return cursor is None or cursor.has_done(Stage("forward", layer))


def _concealed(frame: Frame, vector: Array) -> Array:
    """The vector is (count, 1). A number that a lesson asks for becomes NaN, which is shown as "?"."""
    if not frame.lesson.secrets:
        return vector
    is_secret = np.isclose(vector, frame.lesson.secrets, rtol=1e-9, atol=0).any(axis=1, keepdims=True)
    return np.where(is_secret, np.nan, vector)


def _vector_name(layer: int) -> str:
    """The name of what a layer gives, counting the inputs as layer 0."""
    if layer == 0:
        return "x"
    return f"h⁽{str(layer).translate(SUPERSCRIPTS)}⁾"
