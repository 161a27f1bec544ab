"""The network as matrices: y = f(Wx + b), layer by layer. A convolution is that too, at any one place."""

from collections import deque
from typing import NamedTuple

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from neuralplay.analysis.linear import collapsed
from neuralplay.core.arrays import Array
from neuralplay.core.network import Network
from neuralplay.gui.panels.matrices.layer_sum import LayerSum, captioned, extras_of, shows_equation
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.updated import after_update
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column, holding, row, scrolling
from neuralplay.gui.widgets.matrix import Matrix, MatrixRoom
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import Readout
from neuralplay.text.translation import _

SMALLEST_FONT = 12
LARGEST_FONT = 28
SPACING = 10  # between the layers
PARTS_PER_FRAME = 3  # Qt takes some milliseconds to style each, so a deep network's page fills up over a few frames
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
        self._page = column()
        self._waiting: deque[QWidget] = deque()  # the parts that are not on the page yet

    def display(self, frame: Frame) -> None:
        network = frame.network
        products = _collapsed_dense(network)
        size = self.width() // SIZE_STEP, self.height() // SIZE_STEP
        present = after_update(frame)
        forms = [extras_of(present, index) for index in range(len(network.layers))]
        shape = network.layout.blocks, network.convolutions, network.activations, forms
        if self.changed("shape", shape, size, shows_equation(frame)):
            self._build(present, list(products))
        is_filling = bool(self._waiting)
        if is_filling:
            self._fill_page()
        for layer_sum in self.layers:
            if layer_sum not in self._waiting:
                layer_sum.display(present)
        for layers, collapse in self.collapses.items():
            product = products[layers]  # a row for each neuron: its weights, and then its bias
            collapse.W.show_values(product[:, :-1], frame.view.decimals)
            collapse.b.show_values(product[:, -1:], frame.view.decimals)
        has_other_layer = self.changed("layer", frame.view.selected.layer)
        if self._waiting:
            self.session.redraw()
        elif is_filling:
            self._place_titles()
        elif has_other_layer:  # a new page begins at its top
            self._scroll_to(self.layers[frame.view.selected.layer])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _scroll_to(self, layer_sum: LayerSum) -> None:
        self._area.ensureVisible(0, layer_sum.geometry().center().y(), 0, 80)

    def _build(self, frame: Frame, collapsing: list[range]) -> None:
        second_lines = [layer.neurons for layer in frame.network.layers if layer.batch_norm]
        room = self._room(len(frame.network.layers) + len(second_lines))
        self.layers = [LayerSum(self.session, frame, index, room) for index in range(len(frame.network.layers))]
        self.collapses = {layers: Collapse(Matrix("W", room), Matrix("b", room)) for layers in collapsing}
        parts: list[QWidget] = list(self.layers)
        # Each goes above its first layer. From the last to the first, inserting one does not move the others' places.
        for layers, collapse in reversed(self.collapses.items()):
            parts.insert(layers.start, _titled_collapse(frame, layers, collapse))
        font_size = self._font_size(frame.network, second_lines)
        for part in parts:
            for widget in part, *part.findChildren(QWidget):
                widget.setFont(theme.font(font_size, bold=isinstance(widget, Readout)))
        self._waiting = deque(parts)
        self._page = column(None, None, spacing=SPACING)
        self._area.setWidget(holding(self._page))

    def _fill_page(self) -> None:
        """Put the next few parts on it, between the gaps that centre them."""
        for _count in range(min(PARTS_PER_FRAME, len(self._waiting))):
            part = self._waiting.popleft()
            self._page.insertWidget(self._page.count() - 1, part)
            part.show()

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


def _collapsed_dense(network: Network) -> dict[range, Array]:
    """The layers that collapse into one matrix, among those after any convolutions."""
    first = len(network.convolutions)
    layout = network.layout
    dense = Network(layout.shapes[first], network.layers[first:], network.params[layout.blocks[first].start :])
    return {range(first + layers.start, first + layers.stop): matrix for layers, matrix in collapsed(dense).items()}


def _titled_collapse(frame: Frame, layers: range, collapse: Collapse) -> QWidget:
    forms = [extras_of(frame, index) for index in layers]
    if any(form.is_normalised or form.has_dropout for form in forms):
        text = _("In evaluation, layers {first} to {last} collapse into this one matrix and bias:")
    else:
        text = _("Layers {first} to {last} collapse into this one matrix and bias:")
    title = Readout(text.format(first=layers.start + 1, last=layers.stop), bold=True, size=12)
    matrices = row(captioned(collapse.W), captioned(collapse.b), None)
    return holding(column(title, matrices, spacing=2))
