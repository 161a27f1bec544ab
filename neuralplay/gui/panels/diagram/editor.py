"""The network panel: the diagram, under a row of controls for its layers."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QLabel, QToolButton, QWidget

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.settings import MAX_HIDDEN_LAYERS
from neuralplay.experiment.edits.layers import insert_layer
from neuralplay.gui.panels.diagram.canvas import DiagramCanvas
from neuralplay.gui.panels.diagram.geometry import centres
from neuralplay.gui.panels.diagram.layer_control import LayerControl
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row, scrolling
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import Readout, label
from neuralplay.text.translation import _, ngettext


class DiagramEditor(Panel):
    name = "diagram"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Network"))
        self.summary = Readout(color=theme.colors.muted)
        row(self.summary, parent=self.header)
        self.canvas, self._strip = DiagramCanvas(session, self.frame), QWidget()
        self._area = scrolling(column(self._strip, self.canvas, spacing=2))
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column(self._area, parent=self)
        self._titles: list[QLabel] = []
        self.layers: list[LayerControl] = []
        self.inserts: list[QToolButton] = []

    def display(self, frame: Frame) -> None:
        network = frame.network
        self.canvas.display(frame)
        if self.changed(
            "layers", network.inputs, network.layers, self.width(), self.canvas.label_width, frame.hidden_controls
        ):
            count = network.params.size
            text = ngettext("{sizes} · {count:,} parameter", "{sizes} · {count:,} parameters", count)
            self.summary.setText(text.format(sizes="–".join(map(str, network.sizes)), count=count))
            self._arrange(frame)
        for control, layer in zip(self.layers, network.layers, strict=False):
            control.count.show_value(str(layer.neurons))

    def figure(self, frame: Frame) -> Figure:
        def paint_titles(painter: QPainter) -> None:
            painter.setFont(theme.font(12))
            activations = ["", *(_(ACTIVATIONS[layer.activation].label) for layer in frame.network.layers)]
            for title, activation, x in zip(self._titles, activations, self.canvas.places.xs, strict=False):
                painter.drawText(
                    QRectF(x - 100, 0, 200, theme.px(34)),
                    Qt.AlignmentFlag.AlignHCenter,
                    f"{title.text()}\n{activation}",
                )

        return Figure(
            self.summary.text(),
            [FigurePart(QSize(self.canvas.width(), theme.px(36)), paint_titles), FigurePart.of(self.canvas)],
        )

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

    def _arrange(self, frame: Frame) -> None:
        hidden = frame.hidden_controls
        layers, top = frame.network.layers, theme.px(19)
        self._make_enough(len(layers))
        self.canvas.setMinimumWidth(theme.px(84) * (len(layers) + 1))
        xs = centres(len(layers) + 1, max(self.width(), self.canvas.minimumWidth()), self.canvas.label_width)
        for index, layer in enumerate(layers):
            self.layers[index].display(layer, index == len(layers) - 1, hidden, stacked=False)
        stacked = xs[1] - xs[0] < max(control.width() for control in self.layers[: len(layers)]) + theme.px(28)
        names = [_("Inputs"), *(_("Layer {number}").format(number=n) for n in range(1, len(layers))), _("Output")]
        for title, name, x in zip(self._titles, names, xs, strict=False):
            title.setText(name)
            title.adjustSize()
            _centre(title, x, 0)
        for index, layer in enumerate(layers):
            self.layers[index].display(layer, index == len(layers) - 1, hidden, stacked)
            _centre(self.layers[index], xs[index + 1], top)
            # The first button has the space under "Inputs" to itself, so it can say what it does.
            insert, named = self.inserts[index], len(layers) == 1
            insert.setText(_("+ Add a hidden layer") if named else "+")
            insert.setFixedSize(
                insert.sizeHint().width() + 14 if named else theme.px(19), theme.px(22 if named else 19)
            )
            insert.setEnabled(len(layers) <= MAX_HIDDEN_LAYERS)
            _centre(insert, (xs[index] + xs[index + 1]) / 2, 0 if stacked else top + 2)
        for widgets, count in (
            (self._titles, len(xs)),
            (self.layers, len(layers)),
            (self.inserts, len(layers) * ("layers" not in hidden)),
        ):
            for index, widget in enumerate(widgets):
                widget.setVisible(index < count)
        self._strip.setFixedHeight(top + max(control.height() for control in self.layers[: len(layers)]) + 2)

    def _make_enough(self, layers: int) -> None:
        while len(self._titles) <= layers:
            self._titles.append(label())
            self._titles[-1].setParent(self._strip)
        for index in range(len(self.layers), layers):
            explanation = _("Add a hidden layer here. Layers let a network bend its boundary.")
            self.inserts.append(
                tool(
                    _("Add a hidden layer"), explanation, partial(self.session.edit, insert_layer, index), style="round"
                )
            )
            self.layers.append(LayerControl(self.session, index))
            self.inserts[-1].setParent(self._strip)
            self.layers[-1].setParent(self._strip)


def _centre(widget: QWidget, x: float, y: int) -> None:
    widget.move(round(x - widget.width() / 2), y)
