"""The network as matrices: y = f(Wx + b), layer by layer. A convolution is that too, at any one place."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from neuralplay.analysis.linear import collapsed
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array
from neuralplay.core.network import Network
from neuralplay.experiment.cell import nearest_cell
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.state import Node
from neuralplay.experiment.stepper import Stage
from neuralplay.experiment.weight import Weight, is_filter, weight_name
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.updated import after_update
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column, holding, row, scrolling
from neuralplay.gui.widgets.matrix import Matrix, MatrixRoom
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import CENTRE, Readout, label, tip
from neuralplay.text.numbers import read_number
from neuralplay.text.translation import _

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
SMALLEST_FONT = 12
LARGEST_FONT = 28
SPACING = 10  # between the layers
SIZE_STEP = 40  # the page is made again when the panel's size has changed by about this many pixels
# The least that a large matrix shows at once. In a large panel it shows more.
FEWEST_ROWS = 8
LEAST_WIDTH = 400
VECTORS_WIDTH = 360  # of all that follows W on its line


class Collapse(NamedTuple):
    """The one matrix and bias that some linear layers in a row come to."""

    W: Matrix
    b: Matrix


class EquationExtras(NamedTuple):
    """What a layer's equation has besides f(Wx + b)."""

    is_normalised: bool
    uses_batch: bool  # for its mean and spread, and not the running ones
    has_dropout: bool
    has_mask: bool  # which it has only in the step-through


class MatricesPanel(Panel):
    name = "matrices"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Matrices"))
        self._area = scrolling(column())
        column(self._area, parent=self)
        self.layers: list[LayerSum] = []
        self.collapses: dict[range, Collapse] = {}  # by the layers that collapse

    def display(self, frame: Frame) -> None:
        network = frame.network
        products = _collapsed_dense(network)
        size = self.width() // SIZE_STEP, self.height() // SIZE_STEP
        present = after_update(frame)
        forms = [_form(present, index) for index in range(len(network.layers))]
        shape = network.layout.blocks, network.convolutions, network.activations, forms
        is_new = self.changed("shape", shape, size, _shows_equation(frame))
        if is_new:
            self._build(present, list(products))
        for layer_sum in self.layers:
            layer_sum.display(present)
        for layers, collapse in self.collapses.items():
            product = products[layers]  # a row for each neuron: its weights, and then its bias
            collapse.W.show_values(product[:, :-1], frame.view.decimals)
            collapse.b.show_values(product[:, -1:], frame.view.decimals)
        if is_new:
            self._place_titles()
        selected = frame.view.selected.layer
        if self.changed("layer", selected):
            y = self.layers[selected].geometry().center().y()
            self._area.ensureVisible(0, y, 0, 80)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _build(self, frame: Frame, collapsing: list[range]) -> None:
        second_lines = [layer.neurons for layer in frame.network.layers if layer.batch_norm]
        room = self._room(len(frame.network.layers) + len(second_lines))
        self.layers = [LayerSum(self.session, frame, index, room) for index in range(len(frame.network.layers))]
        self.collapses = {layers: Collapse(Matrix("W", room), Matrix("b", room)) for layers in collapsing}
        parts: list[QWidget] = list(self.layers)
        # Each goes above its first layer. From the last to the first, inserting one does not move the others' places.
        for layers, collapse in reversed(self.collapses.items()):
            parts.insert(layers.start, _titled_collapse(frame, layers, collapse))
        page = holding(column(None, *parts, None, spacing=SPACING))
        font_size = self._font_size(frame.network, second_lines)
        for widget in page.findChildren(QWidget):
            widget.setFont(theme.font(font_size, bold=isinstance(widget, Readout)))
        self._area.setWidget(page)

    def _place_titles(self) -> None:
        """If the page is too tall and has width to spare, each equation goes beside its numbers, and not above."""
        height = sum(layer_sum.size_needed.height() + SPACING for layer_sum in self.layers)
        title_width = max(layer_sum.title_width for layer_sum in self.layers)
        numbers_width = max(layer_sum.size_needed.width() for layer_sum in self.layers)
        if height > self.height() and title_width + numbers_width + SPACING < self.width():
            for layer_sum in self.layers:
                layer_sum.put_title_beside(title_width)

    def _room(self, equations: int) -> MatrixRoom:
        lines = int(self.height() / equations / theme.px(1.65 * SMALLEST_FONT))
        rows = max(FEWEST_ROWS, lines - 3)  # the title and the captions take the rest
        width = max(theme.px(LEAST_WIDTH), self.width() - theme.px(VECTORS_WIDTH))
        return MatrixRoom(rows, width)

    def _font_size(self, network: Network, second_lines: list[int]) -> float:
        """The largest at which everything would fit, roughly, so that a small network gets large numbers.

        `second_lines` has the neurons of each layer that takes a second line for its normalisation.
        """
        blocks = network.layout.blocks
        layer_lines = sum(max(block.weights, block.neurons) + 2.5 for block in blocks)  # with title and captions
        lines = layer_lines + sum(neurons + 1.5 for neurons in second_lines) + 5 * len(self.collapses)
        first_line_columns = max(block.weights for block in blocks) + 6  # W's, and then the vectors and the signs
        columns = max(first_line_columns, *(layer_sum.columns for layer_sum in self.layers))
        # A number takes about 1.65 times the font's size in height, and 4.8 times in width.
        fits_height = self.height() / theme.scale / lines / 1.65
        fits_width = self.width() / theme.scale / columns / 4.8
        fitting = min(fits_height, fits_width)
        return min(max(fitting, SMALLEST_FONT), LARGEST_FONT)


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
        form = _form(frame, index)
        self._lines: list[list[Matrix | str]] = [[self.W, " ", self.inputs, " ", self.b]]
        if _shows_equation(frame):
            self._lines = self._make_lines(form, output_name)
        factor = f"·{input_name}" if self._is_convolution else input_name
        self._title = Readout(f"{title}:" if _shows_equation(frame) else title, bold=True, fitted=True)
        equation = f"{output_name} = {_formula(form, activation, factor)}"
        if self._is_convolution and frame.network.convolutions[index].pool > 1:
            equation = _("{equation}, then pooled").format(equation=equation)
        self._equation = Readout(equation if _shows_equation(frame) else "", bold=True)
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


def _collapsed_dense(network: Network) -> dict[range, Array]:
    """The layers that collapse into one matrix, among those after any convolutions."""
    first = len(network.convolutions)
    layout = network.layout
    dense = Network(layout.shapes[first], network.layers[first:], network.params[layout.blocks[first].start :])
    return {range(first + layers.start, first + layers.stop): matrix for layers, matrix in collapsed(dense).items()}


def _shows_equation(frame: Frame) -> bool:
    """A lesson may first show W, x and b alone."""
    return "equation" not in frame.hidden_controls


def _form(frame: Frame, index: int) -> EquationExtras:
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
        return _captioned(term)
    return label(term + "\n")  # the empty line matches the captions, so the sign is level with the matrices' middles


def _titled_collapse(frame: Frame, layers: range, collapse: Collapse) -> QWidget:
    forms = [_form(frame, index) for index in layers]
    if any(form.is_normalised or form.has_dropout for form in forms):
        text = _("In evaluation, layers {first} to {last} collapse into this one matrix and bias:")
    else:
        text = _("Layers {first} to {last} collapse into this one matrix and bias:")
    title = Readout(text.format(first=layers.start + 1, last=layers.stop), bold=True, size=12)
    matrices = row(_captioned(collapse.W), _captioned(collapse.b), None)
    return holding(column(title, matrices, spacing=2))


def _captioned(matrix: Matrix) -> QWidget:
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
