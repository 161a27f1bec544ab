"""The network as matrices: y = f(Wx + b), layer by layer."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from neuralplay.analysis.linear import collapsed
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.state import Node
from neuralplay.experiment.stepper import Stage
from neuralplay.experiment.weight import Weight, weight_name
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.updated import after_update
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column, holding, row, scrolling
from neuralplay.gui.widgets.matrix import Matrix, Room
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
        products = collapsed(network)
        size = self.width() // SIZE_STEP, self.height() // SIZE_STEP
        is_new = self.changed("shape", network.sizes, network.activations, size)
        if is_new:
            self._build(frame, list(products))
        present = after_update(frame)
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
        room = self._room(len(frame.network.layers))
        self.layers = [LayerSum(self.session, frame, index, room) for index in range(len(frame.network.layers))]
        self.collapses = {layers: Collapse(Matrix("W", room), Matrix("b", room)) for layers in collapsing}
        parts: list[QWidget] = list(self.layers)
        # Each goes above its first layer. From the last to the first, inserting one does not move the others' places.
        for layers, collapse in reversed(self.collapses.items()):
            parts.insert(layers.start, _titled_collapse(layers, collapse))
        page = holding(column(None, *parts, None, spacing=SPACING))
        font_size = self._font_size(frame.network.sizes)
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

    def _room(self, layer_count: int) -> Room:
        lines = int(self.height() / layer_count / theme.px(1.65 * SMALLEST_FONT))
        rows = max(FEWEST_ROWS, lines - 3)  # the title and the captions take the rest
        width = max(theme.px(LEAST_WIDTH), self.width() - theme.px(VECTORS_WIDTH))
        return Room(rows, width)

    def _font_size(self, sizes: list[int]) -> float:
        """The largest at which everything would fit, roughly, so that a small network gets large numbers."""
        layer_lines = sum(max(inputs, neurons) + 2.5 for inputs, neurons in pairwise(sizes))  # with title and captions
        lines = layer_lines + 5 * len(self.collapses)
        columns = max(sizes[:-1]) + 6  # W's, and then the vectors and the signs
        # A number takes about 1.65 times the font's size in height, and 4.8 times in width.
        fits_height = self.height() / theme.scale / lines / 1.65
        fits_width = self.width() / theme.scale / columns / 4.8
        fitting = min(fits_height, fits_width)
        return min(max(fitting, SMALLEST_FONT), LARGEST_FONT)


class LayerSum(QWidget):
    """One layer's equation in numbers: W · x + b = z → a. W and b can be edited."""

    def __init__(self, session: Session, frame: Frame, index: int, room: Room) -> None:
        super().__init__()
        self._session = session
        self._index = index
        self._network = frame.network  # for its shape: another shape gets new widgets
        input_name = _vector_name(index)
        if frame.now.is_output(Node(index, 0)):
            title = _("Output")
            output_name = "y"
        else:
            title = _("Layer {number}").format(number=index + 1)
            output_name = _vector_name(index + 1)
        activation = _(ACTIVATIONS[frame.network.layers[index].activation].label)

        self._bias_source = frame.network.sizes[index]  # the bias comes after the last weight
        self.W = Matrix("W", room, self._select_weight, self._set_weight)
        self.b = Matrix("b", room, self._select_bias, self._set_bias)
        self.W.cells.describe = self._describe_weight
        self.b.cells.describe = self._describe_bias
        self.inputs = Matrix(input_name, room)
        self.z = Matrix("z", room)
        self.a = Matrix(output_name, room)
        for vector in self.b, self.z, self.a:
            vector.scroll_with(self.W)
        terms = [
            _captioned(self.W),
            label("·"),
            _captioned(self.inputs),
            label("+"),
            _captioned(self.b),
            label("="),
            _captioned(self.z),
            label("→"),
            _captioned(self.a),
        ]
        self._title = Readout(f"{title}:", bold=True, fitted=True)
        self._equation = Readout(f"{output_name} = {activation}(W{input_name} + b)", bold=True)
        self._heading = row(self._title, self._equation)
        self._box = column(self._heading, row(*terms, None), spacing=2, parent=self)

    @property
    def size_needed(self) -> QSize:
        """With the equation above the numbers. The layouts do not know it until the page has been shown."""
        matrices = self.W, self.inputs, self.b, self.z, self.a
        line = self.fontMetrics().height()
        width = sum(matrix.width() for matrix in matrices) + 4 * (line + 6)  # and the signs between them
        height = max(matrix.height() for matrix in matrices) + 2 * line  # and the equation and the captions
        return QSize(width, height)

    @property
    def title_width(self) -> int:
        return self._equation.fontMetrics().horizontalAdvance(self._equation.text()) + 2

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

        layer = frame.probed.layers[self._index]
        has_inputs = self._index == 0 or _is_worked_out(frame, self._index - 1)
        has_outputs = _is_worked_out(frame, self._index)
        x = layer.x[:-1]  # without the 1 that the bias multiplies
        self.inputs.show_values(_probed_vector(frame, x), view.decimals, known=has_inputs)
        self.z.show_values(_probed_vector(frame, layer.z), view.decimals, neuron, known=has_outputs)
        self.a.show_values(_probed_vector(frame, layer.a), view.decimals, neuron, known=has_outputs)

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


def _titled_collapse(layers: range, collapse: Collapse) -> QWidget:
    text = _("Layers {first} to {last} collapse into this one matrix and bias:")
    title = Readout(text.format(first=layers.start + 1, last=layers.stop), bold=True, size=12)
    matrices = row(_captioned(collapse.W), _captioned(collapse.b), None)
    return holding(column(title, matrices, spacing=2))


def _captioned(matrix: Matrix) -> QWidget:
    matrix.caption.setAlignment(CENTRE)
    return holding(column(None, matrix, matrix.caption, None, spacing=0))


def _is_worked_out(frame: Frame, layer: int) -> bool:
    """Whether a layer's outputs are known. They are, unless a step-through has yet to reach it."""
    cursor = frame.view.cursor
    return cursor is None or cursor.has_done(Stage("forward", layer))


def _probed_vector(frame: Frame, values: Array) -> Array:
    """From (count, rows), the row on show, as (count, 1). A number that a lesson asks for is NaN, shown as "?"."""
    vector = values[:, frame.column, None]
    if not frame.lesson.secrets:
        return vector
    is_secret = np.isclose(vector, frame.lesson.secrets, rtol=1e-9, atol=0).any(axis=1, keepdims=True)
    return np.where(is_secret, np.nan, vector)


def _vector_name(layer: int) -> str:
    """The name of what a layer gives, counting the inputs as layer 0."""
    if layer == 0:
        return "x"
    return f"h⁽{str(layer).translate(SUPERSCRIPTS)}⁾"
