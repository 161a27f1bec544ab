"""The network as matrices: y = f(Wx + b), layer by layer."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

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


class MatricesPanel(Panel):
    name = "matrices"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Matrices"))
        self._area = scrolling(column())
        column(self._area, parent=self)
        self.layers: list[LayerSum] = []
        self.collapses: dict[range, tuple[Matrix, Matrix]] = {}

    def display(self, frame: Frame) -> None:
        products = collapsed(frame.network)
        if self.changed("shape", frame.network.sizes, frame.network.activations, self.height() // 80):
            self._build(frame, list(products))
        for each in self.layers:
            each.display(frame)
        for layers, (W, b) in self.collapses.items():
            W.show_values(products[layers][:, :-1], frame.view.decimals)
            b.show_values(products[layers][:, -1:], frame.view.decimals)
        if self.changed("layer", frame.view.selected.layer):
            self._area.ensureVisible(0, self.layers[frame.view.selected.layer].geometry().center().y(), 0, 80)

    def _build(self, frame: Frame, runs: list[range]) -> None:
        self.layers = [LayerSum(self.session, frame, index) for index in range(len(frame.network.layers))]
        self.collapses = {layers: (Matrix("W"), Matrix("b")) for layers in runs}
        parts: list[QWidget] = list(self.layers)
        for layers, (W, b) in reversed(self.collapses.items()):
            text = _("Layers {first} to {last} collapse into this one matrix and bias:")
            title = Readout(text.format(first=layers.start + 1, last=layers.stop), bold=True, size=12)
            parts.insert(layers.start, holding(column(title, row(_captioned(W), _captioned(b), None), spacing=2)))
        # A small network gets large numbers.
        sizes = frame.network.sizes
        lines = sum(max(pair) + 2.5 for pair in pairwise(sizes)) + 5 * len(runs)
        size = min(self.height() / theme.scale / lines / 1.65, self.width() / theme.scale / (max(sizes[:-1]) + 6) / 4.8)
        page = holding(column(None, *parts, None, spacing=10))
        for widget in page.findChildren(QWidget):
            widget.setFont(theme.font(min(max(size, 12), 20), bold=isinstance(widget, Readout)))
        self._area.setWidget(page)


class LayerSum(QWidget):
    def __init__(self, session: Session, frame: Frame, index: int) -> None:
        super().__init__()
        self._session, self._index = session, index
        self._network = frame.network  # for its shape: another shape gets new widgets
        is_output, name = (
            frame.now.is_output(Node(index, 0)),
            _(ACTIVATIONS[frame.network.layers[index].activation].label),
        )
        source, result, inputs = _vector(index), "y" if is_output else _vector(index + 1), frame.network.sizes[index]
        self.W, self.b = (
            Matrix(symbol, partial(self._select, first), partial(self._set, first))
            for symbol, first in (("W", 0), ("b", inputs))
        )
        self.inputs, self.z, self.a = Matrix(source), Matrix("z"), Matrix(result)
        for vector in self.b, self.z, self.a:
            vector.scroll_with(self.W)
        title = _("Output") if is_output else _("Layer {number}").format(number=index + 1)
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
        column(
            Readout(f"{title}:  {result} = {name}(W{source} + b)", bold=True, size=12),
            row(*terms, None),
            spacing=2,
            parent=self,
        )

    def display(self, frame: Frame) -> None:
        if frame.view.cursor and frame.view.cursor.updated:  # the batch's z came from the old W
            frame = replace(frame, view=frame.view.at_cursor(None))
        view, W, this = frame.view, frame.matrices[self._index], frame.probed.layers[self._index]
        neuron = view.selected.neuron if view.selected.layer == self._index else None
        reached = view.cursor is None or view.cursor.has_done(Stage("forward", self._index))
        fed = view.cursor is None or self._index == 0 or view.cursor.has_done(Stage("forward", self._index - 1))
        self.W.show_values(W[:, :-1], view.decimals, neuron, view.source)
        self.b.show_values(W[:, -1:], view.decimals, neuron)
        self.inputs.show_values(_concealed(frame, this.x[:-1, frame.column, None]), view.decimals, known=fed)
        self.z.show_values(_concealed(frame, this.z[:, frame.column, None]), view.decimals, neuron, known=reached)
        self.a.show_values(_concealed(frame, this.a[:, frame.column, None]), view.decimals, neuron, known=reached)

    def _select(self, first: int, neuron: int, place: int) -> None:
        self._session.set_view(selected=Node(self._index, neuron), source=None if first else place)

    def _set(self, first: int, neuron: int, place: int, text: str) -> None:
        index = self._network.index(self._index, neuron, first + place)
        self._session.edit(lambda project: set_weight(project, index, read_number(text)))


def _captioned(matrix: Matrix) -> QWidget:
    matrix.caption.setAlignment(CENTRE)
    return holding(column(None, matrix, matrix.caption, None, spacing=0))


def _concealed(frame: Frame, values: Array) -> Array:
    return (
        np.where(np.isclose(values, frame.lesson.secrets, 1e-9, 0).any(axis=1, keepdims=True), np.nan, values)
        if frame.lesson.secrets
        else values
    )


def _vector(layer: int) -> str:
    """The name of what a layer gives, counting the inputs as layer 0."""
    return f"h⁽{str(layer).translate(SUPERSCRIPTS)}⁾" if layer else "x"
