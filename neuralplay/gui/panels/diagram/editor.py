"""The network panel: the diagram, under a row of controls for its layers."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QLabel, QMenu, QToolButton, QWidget

from neuralplay.core.settings import MAX_HIDDEN_LAYERS
from neuralplay.gui.panels.diagram.canvas import DiagramCanvas
from neuralplay.gui.panels.diagram.layer_control import Arrangement, LayerControl
from neuralplay.gui.panels.diagram.layer_menu import insertions
from neuralplay.gui.panels.diagram.parts import ColumnHead
from neuralplay.gui.panels.diagram.pictures.canvas import PictureCanvas
from neuralplay.gui.panels.diagram.titles import LAYER_WORDS, column_titles
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, row, scrolling
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import Aside, label
from neuralplay.text.translation import _, ngettext

# In pixels, at the normal text size.
TITLE_HEIGHT = 19
INSERT_SIZE = 19
CLEARANCE = 2  # between two things in the strip


class DiagramEditor(Panel):
    """A strip above the canvas has a title for each column, each layer's controls, and buttons to insert a layer."""

    name = "diagram"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Network"))
        self.summary = Aside()
        row(self.summary, parent=self.header)
        self._edges = DiagramCanvas(session, self.frame)
        self._pictures = PictureCanvas(session, self.frame)
        self.canvas: DiagramCanvas | PictureCanvas = self._edges  # the one on show
        self._strip = QWidget()
        self._area = scrolling(column(self._strip, self._edges, self._pictures, spacing=2))
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column(self._area, parent=self)
        # These lists only grow. What a smaller network does not need is hidden.
        self._titles: list[QLabel] = []
        self.layers: list[LayerControl] = []
        self.inserts: list[QToolButton] = []
        self.controls = {"outline": [self.summary]}
        self._choose_canvas(self.frame)

    def display(self, frame: Frame) -> None:
        network = frame.network
        before = self.canvas.frame.view
        self._choose_canvas(frame)
        self.canvas.display(frame)
        shape = network.input_shape, network.layers, frame.hidden_controls
        if self.changed("layers", shape, self.width(), self.canvas.headings(self.width())):
            count = network.layout.learned_count
            text = ngettext("{sizes} · {count:,} parameter", "{sizes} · {count:,} parameters", count)
            sizes = (" – " if network.convolutions else "–").join(network.outline)
            self.summary.say(text.format(sizes=sizes, count=count), brief="–".join(network.outline))
            self._arrange(frame)
        if frame.view.selected != before.selected:
            self._area.ensureWidgetVisible(self.layers[frame.view.selected.layer])
        for control, layer in zip(self.layers, network.layers, strict=False):
            control.count.show_value(str(layer.neurons))

    def figure(self, frame: Frame) -> Figure:
        titles = FigurePart(QSize(self.canvas.width(), theme.px(36)), partial(self._paint_titles, frame))
        return Figure(self.summary.text(), [titles, FigurePart.of(self.canvas)])

    def find_control(self, name: str) -> list[QWidget]:
        found: dict[str, Sequence[QWidget]] = {
            "diagram": [self.canvas],
            "layers": self.inserts,
            "neurons": [layer for layer in self.layers if layer.can_count and layer.isVisible()],
            "activation": [layer.activation for layer in self.layers],
        }
        return list(found.get(name, []))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _choose_canvas(self, frame: Frame) -> None:
        """A network on pictures is drawn as pictures."""
        is_on_pictures = frame.data.table.heading.picture > 0
        if self.changed("canvas", is_on_pictures):
            self.canvas = self._pictures if is_on_pictures else self._edges
            self._edges.setHidden(is_on_pictures)
            self._pictures.setHidden(not is_on_pictures)
        if is_on_pictures:
            self._pictures.holds_still = any(control.underMouse() for control in self.layers)

    def _paint_titles(self, frame: Frame, painter: QPainter) -> None:
        """In an exported figure, each column's title and settings take the place of the controls."""
        painter.setFont(theme.font(12))
        settings = [""]  # the inputs have none
        settings += [LAYER_WORDS[type(layer)].settings(layer) for layer in frame.network.layers]
        headings = self.canvas.headings(self.canvas.width())
        titles = column_titles(frame, painter.fontMetrics(), headings)
        for title, setting, heading in zip(titles, settings, headings, strict=True):
            box = QRectF(heading.centre - 200, 0, 400, theme.px(34))
            painter.drawText(box, Qt.AlignmentFlag.AlignHCenter, f"{title}\n{setting}")

    def _arrange(self, frame: Frame) -> None:
        """Put the strip's widgets over the columns that they are about."""
        layer_count = len(frame.network.layers)
        column_count = layer_count + 1
        self._make_widgets(layer_count)
        controls = self.layers[:layer_count]
        self._fit_controls(frame, controls)
        self.canvas.make_room_for([control.width() for control in controls])
        width = max(self.width(), self.canvas.minimumWidth())
        headings = self.canvas.headings(width)

        top = theme.px(TITLE_HEIGHT)
        self._place_titles(frame, headings)
        for control, heading in zip(controls, headings[1:], strict=True):
            _centre(control, heading.centre, top)
        output = controls[-1]
        last_x = max(width, self.canvas.width()) - output.width()  # it may be wider than its margin
        output.move(min(output.x(), last_x), top)

        # The layers' menus can insert one too, so the buttons give way to the titles and the controls.
        neighbours = [*self._titles[:column_count], *controls]
        for y in top + 2, 0:  # beside the controls, or else beside the titles
            self._place_inserts(headings, y)
            has_room = not any(_collide(button, other) for button in self.inserts[:layer_count] for other in neighbours)
            if has_room:
                break
        has_inserts = has_room and "layers" not in frame.hidden_controls
        _show_first(self._titles, column_count)
        for control in self.layers:
            control.setVisible(control in controls and not control.is_empty)
        _show_first(self.inserts, layer_count if has_inserts else 0)
        tallest = max(control.height() for control in controls)
        self._strip.setFixedHeight(top + tallest + 4)

    def _fit_controls(self, frame: Frame, controls: list[LayerControl]) -> None:
        """Give them the fullest arrangement that fits."""
        room_beside: dict[Arrangement, int] = {"wide": 28, "stacked": 6, "activation": 6, "count": 0}
        for arrangement, room in room_beside.items():
            for control in controls:
                control.display(frame, arrangement)
            if self.canvas.has_room_for([control.width() for control in controls], theme.px(room), self.width()):
                return

    def _place_titles(self, frame: Frame, headings: list[ColumnHead]) -> None:
        titles = self._titles[: len(headings)]
        names = column_titles(frame, self.fontMetrics(), headings)
        for title, name, heading in zip(titles, names, headings, strict=True):
            title.setText(name)
            title.adjustSize()
            _centre(title, heading.centre, 0)

    def _place_inserts(self, headings: list[ColumnHead], y: int) -> None:
        """A button between each two columns."""
        hidden_layers = len(headings) - 2
        for button, before in zip(self.inserts, headings[:-1], strict=False):
            x = before.centre + before.width / 2
            button.setEnabled(hidden_layers < MAX_HIDDEN_LAYERS)
            if hidden_layers == 0:  # the only button may have room to say what it does
                button.setText(_("+ Add a hidden layer"))
                button.setFixedSize(button.sizeHint().width() + 14, theme.px(22))
                _centre(button, x, y)
            if hidden_layers > 0 or _collide(button, self.layers[0]):
                button.setText("+")
                button.setFixedSize(theme.px(INSERT_SIZE), theme.px(INSERT_SIZE))
                _centre(button, x, y)

    def _insert(self, index: int) -> None:
        """Where either kind of layer can go, it asks which."""
        choices = insertions(self.frame, index)
        if len(choices) == 1:
            self.session.edit(choices[0].edit, index)
            return
        button = self.inserts[index]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for choice in choices:
            menu.addAction(choice.name, partial(self.session.edit, choice.edit, index))
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _make_widgets(self, layer_count: int) -> None:
        """Make those that are still missing, for a network with this many layers."""
        while len(self._titles) < layer_count + 1:
            title = label()
            title.setParent(self._strip)
            self._titles.append(title)
        for index in range(len(self.layers), layer_count):
            explanation = _("Add a hidden layer here. Layers let a network bend its boundary.")
            insert = partial(self._insert, index)
            button = tool(_("Add a hidden layer"), explanation, insert, style="round")
            button.setParent(self._strip)
            self.inserts.append(button)
            control = LayerControl(self.session, index, lambda: self.frame)
            control.setParent(self._strip)
            self.layers.append(control)


def _collide(widget: QWidget, other: QWidget) -> bool:
    return widget.geometry().adjusted(-CLEARANCE, 0, CLEARANCE, 0).intersects(other.geometry())


def _centre(widget: QWidget, x: float, top: int) -> None:
    widget.move(round(x - widget.width() / 2), top)


def _show_first(widgets: Sequence[QWidget], count: int) -> None:
    """Show this many of the widgets, and hide the rest."""
    for index, widget in enumerate(widgets):
        widget.setVisible(index < count)
