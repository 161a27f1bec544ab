"""The network as matrices: y = f(Wx + b), layer by layer."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from neuralplay.analysis.linear import collapsed
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.state import Node
from neuralplay.experiment.stepper import Stage
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column, holding, row, scrolling
from neuralplay.gui.widgets.matrix import Matrix
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import CENTRE, Readout, label
from neuralplay.text.numbers import read_number
from neuralplay.text.translation import _

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
SMALLEST_FONT = 12
LARGEST_FONT = 20
HEIGHT_STEP = 80  # the font is chosen again when the panel's height has changed by about this many pixels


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
        if self.changed("shape", network.sizes, network.activations, self.height() // HEIGHT_STEP):
            self._build(frame, list(products))
        for layer_sum in self.layers:
            layer_sum.display(frame)
        for layers, collapse in self.collapses.items():
            product = products[layers]  # a row for each neuron: its weights, and then its bias
            collapse.W.show_values(product[:, :-1], frame.view.decimals)
            collapse.b.show_values(product[:, -1:], frame.view.decimals)
        selected = frame.view.selected.layer
        if self.changed("layer", selected):
            y = self.layers[selected].geometry().center().y()
            self._area.ensureVisible(0, y, 0, 80)

    def _build(self, frame: Frame, collapsing: list[range]) -> None:
        self.layers = [LayerSum(self.session, frame, index) for index in range(len(frame.network.layers))]
        self.collapses = {layers: Collapse(Matrix("W"), Matrix("b")) for layers in collapsing}
        parts: list[QWidget] = list(self.layers)
        # Each goes above its first layer. From the last to the first, inserting one does not move the others' places.
        for layers, collapse in reversed(self.collapses.items()):
            parts.insert(layers.start, _titled_collapse(layers, collapse))
        page = holding(column(None, *parts, None, spacing=10))
        font_size = self._font_size(frame.network.sizes)
        for widget in page.findChildren(QWidget):
            widget.setFont(theme.font(font_size, bold=isinstance(widget, Readout)))
        self._area.setWidget(page)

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

    def __init__(self, session: Session, frame: Frame, index: int) -> None:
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

        self.W = Matrix("W", self._select_weight, self._set_weight)
        self.b = Matrix("b", self._select_bias, self._set_bias)
        self.inputs = Matrix(input_name)
        self.z = Matrix("z")
        self.a = Matrix(output_name)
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
        equation = Readout(f"{title}:  {output_name} = {activation}(W{input_name} + b)", bold=True, size=12)
        column(equation, row(*terms, None), spacing=2, parent=self)

    def display(self, frame: Frame) -> None:
        if frame.view.cursor and frame.view.cursor.updated:
            # The batch's z came from the old W, so work the sample out again with the new one.
            frame = replace(frame, view=frame.view.at_cursor(None))
        view = frame.view
        neuron = view.selected.neuron if view.selected.layer == self._index else None
        params = frame.matrices[self._index]  # a row for each neuron: its weights, and then its bias
        self.W.show_values(params[:, :-1], view.decimals, neuron, view.source)
        self.b.show_values(params[:, -1:], view.decimals, neuron)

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
        self._session.set_view(selected=Node(self._index, neuron), source=None)

    def _set_weight(self, neuron: int, source: int, text: str) -> None:
        param = self._network.index(self._index, neuron, source)
        self._session.edit(lambda project: set_weight(project, param, read_number(text)))

    def _set_bias(self, neuron: int, _column: int, text: str) -> None:
        inputs = self._network.sizes[self._index]
        self._set_weight(neuron, inputs, text)  # the bias comes after the last weight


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
