"""The network panel: the diagram, under a row of controls for its layers."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QLabel, QToolButton, QWidget

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.settings import MAX_HIDDEN_LAYERS
from neuralplay.experiment.edits.layers import insert_layer
from neuralplay.gui.panels.diagram.canvas import DiagramCanvas
from neuralplay.gui.panels.diagram.layer_control import LayerControl
from neuralplay.gui.panels.diagram.spacing import column_centres
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row, scrolling
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import Readout, label
from neuralplay.text.translation import _, ngettext

# In pixels, at the normal text size.
TITLE_HEIGHT = 19
NARROWEST_COLUMN = 84


class DiagramEditor(Panel):
    """A strip above the canvas has a title for each column, each layer's controls, and buttons to insert a layer."""

    name = "diagram"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Network"))
        self.summary = Readout(color=theme.colors.muted)
        row(self.summary, parent=self.header)
        self.canvas = DiagramCanvas(session, self.frame)
        self._strip = QWidget()
        self._area = scrolling(column(self._strip, self.canvas, spacing=2))
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column(self._area, parent=self)
        # These lists only grow. What a smaller network does not need is hidden.
        self._titles: list[QLabel] = []
        self.layers: list[LayerControl] = []
        self.inserts: list[QToolButton] = []

    def display(self, frame: Frame) -> None:
        network = frame.network
        self.canvas.display(frame)
        widths = self.width(), self.canvas.label_width
        if self.changed("layers", network.inputs, network.layers, widths, frame.hidden_controls):
            count = network.params.size
            text = ngettext("{sizes} · {count:,} parameter", "{sizes} · {count:,} parameters", count)
            self.summary.setText(text.format(sizes="–".join(map(str, network.sizes)), count=count))
            self._arrange(frame)
        for control, layer in zip(self.layers, network.layers, strict=False):
            control.count.show_value(str(layer.neurons))

    def figure(self, frame: Frame) -> Figure:
        titles = FigurePart(QSize(self.canvas.width(), theme.px(36)), partial(self._paint_titles, frame))
        return Figure(self.summary.text(), [titles, FigurePart.of(self.canvas)])

    def find_control(self, name: str) -> list[QWidget]:
        found: dict[str, Sequence[QWidget]] = {
            "diagram": [self.canvas],
            "layers": self.inserts,
            "neurons": [layer for layer in self.layers if layer.count.isVisible()],
            "activation": [layer.activation for layer in self.layers],
        }
        return list(found.get(name, []))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _paint_titles(self, frame: Frame, painter: QPainter) -> None:
        """In an exported figure, each column's title and activation take the place of the controls."""
        painter.setFont(theme.font(12))
        activations = [""]  # the inputs have none
        activations += [_(ACTIVATIONS[layer.activation].label) for layer in frame.network.layers]
        for title, activation, x in zip(self._titles, activations, self.canvas.places.spacing.xs, strict=False):
            box = QRectF(x - 100, 0, 200, theme.px(34))
            painter.drawText(box, Qt.AlignmentFlag.AlignHCenter, f"{title.text()}\n{activation}")

    def _arrange(self, frame: Frame) -> None:
        """Put the strip's widgets over the columns that they are about."""
        layer_count = len(frame.network.layers)
        column_count = layer_count + 1
        self._make_widgets(layer_count)
        controls = self.layers[:layer_count]
        self.canvas.setMinimumWidth(theme.px(NARROWEST_COLUMN) * column_count)
        width = max(self.width(), self.canvas.minimumWidth())
        xs = column_centres(column_count, width, self.canvas.label_width)

        # Try each layer's controls side by side. If that leaves no room between the layers, stack them.
        self._display_controls(frame, stacked=False)
        widest = max(control.width() for control in controls)
        stacked = xs[1] - xs[0] < widest + theme.px(28)
        self._display_controls(frame, stacked)

        top = theme.px(TITLE_HEIGHT)
        self._place_titles(xs)
        for control, x in zip(controls, xs[1:], strict=True):
            _centre(control, x, top)
        self._place_inserts(xs, 0 if stacked else top + 2)

        _show_first(self._titles, column_count)
        _show_first(self.layers, layer_count)
        _show_first(self.inserts, 0 if "layers" in frame.hidden_controls else layer_count)
        tallest = max(control.height() for control in controls)
        self._strip.setFixedHeight(top + tallest + 2)

    def _display_controls(self, frame: Frame, stacked: bool) -> None:
        layers = frame.network.layers
        for index, layer in enumerate(layers):
            is_output = index == len(layers) - 1
            self.layers[index].display(layer, is_output, frame.hidden_controls, stacked)

    def _place_titles(self, xs: list[float]) -> None:
        hidden_layers = [_("Layer {number}").format(number=number) for number in range(1, len(xs) - 1)]
        names = [_("Inputs"), *hidden_layers, _("Output")]
        for title, name, x in zip(self._titles, names, xs, strict=False):
            title.setText(name)
            title.adjustSize()
            _centre(title, x, 0)

    def _place_inserts(self, xs: list[float], y: int) -> None:
        """A button halfway between each two columns."""
        hidden_layers = len(xs) - 2
        for button, (left, right) in zip(self.inserts, pairwise(xs), strict=False):
            if hidden_layers == 0:  # the only button has room to say what it does
                button.setText(_("+ Add a hidden layer"))
                button.setFixedSize(button.sizeHint().width() + 14, theme.px(22))
            else:
                button.setText("+")
                button.setFixedSize(theme.px(19), theme.px(19))
            button.setEnabled(hidden_layers < MAX_HIDDEN_LAYERS)
            _centre(button, (left + right) / 2, y)

    def _make_widgets(self, layer_count: int) -> None:
        """Make those that are still missing, for a network with this many layers."""
        while len(self._titles) < layer_count + 1:
            title = label()
            title.setParent(self._strip)
            self._titles.append(title)
        for index in range(len(self.layers), layer_count):
            explanation = _("Add a hidden layer here. Layers let a network bend its boundary.")
            insert = partial(self.session.edit, insert_layer, index)
            button = tool(_("Add a hidden layer"), explanation, insert, style="round")
            button.setParent(self._strip)
            self.inserts.append(button)
            control = LayerControl(self.session, index)
            control.setParent(self._strip)
            self.layers.append(control)


def _centre(widget: QWidget, x: float, top: int) -> None:
    widget.move(round(x - widget.width() / 2), top)


def _show_first(widgets: Sequence[QWidget], count: int) -> None:
    """Show this many of the widgets, and hide the rest."""
    for index, widget in enumerate(widgets):
        widget.setVisible(index < count)
