"""Choosing the data."""

from functools import partial

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QLayout, QSizePolicy, QToolButton, QWidget

from neuralplay.data.gates import GATES
from neuralplay.data.shapes import SHAPES, Shape
from neuralplay.data.shipped import SHIPPED
from neuralplay.data.table import Table
from neuralplay.experiment.edits.points import start_drawing
from neuralplay.experiment.edits.settings import choose_data, type_rows
from neuralplay.experiment.presets import examples
from neuralplay.gui.dialogs.rows import RowsDialog
from neuralplay.gui.menus.actions import Actions
from neuralplay.gui.plotting import shading
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import ControlPanel
from neuralplay.gui.widgets.text import label
from neuralplay.text.translation import _

SHAPES_IN_A_ROW = 5
THUMBNAIL_SIDE = 96  # in pixels
THUMBNAIL_SCALE = 7.5  # pixels to a unit of the data


class DataPanel(ControlPanel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        gates = self._gate_buttons()
        shapes = self._shape_buttons()
        tables = self._table_buttons(actions)
        self.choices = gates | shapes | tables  # by the name of the data
        for button in self.choices.values():
            button.setCheckable(True)
            button.setFont(theme.font(10.5))
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            button.setMinimumWidth(theme.px(22))
            button.clicked.connect(self._recheck_buttons)

        shape_grid = QGridLayout()
        shape_grid.setSpacing(4)
        for index, button in enumerate(shapes.values()):
            shape_grid.addWidget(button, index // SHAPES_IN_A_ROW, index % SHAPES_IN_A_ROW)
        gate_group = _group(_("Logic gates"), row(*gates.values(), spacing=3))
        shape_group = _group(_("Shapes"), shape_grid)
        table_group = _group(_("Real data, and your own"), row(*tables.values(), spacing=3))
        self.controls = {"gates": [gate_group], "shapes": [shape_group], "tables": [table_group]}
        column(gate_group, shape_group, table_group, spacing=5, parent=self)

    def display(self, frame: Frame) -> None:
        chosen = frame.data.settings.name
        if not self.changed("chosen", chosen, frame.hidden_controls):
            return
        for name, button in self.choices.items():
            button.setChecked(name == chosen)
        may_change_problem = "problem" not in frame.hidden_controls  # between classification and regression
        for name, shape in SHAPES.items():
            is_same_problem = bool(shape.classes) == bool(frame.data.table.classes)
            self.choices[name].setEnabled(may_change_problem or is_same_problem)

    def _gate_buttons(self) -> dict[str, QToolButton]:
        buttons = {}
        for name in GATES:
            explanation = _("Learn the truth table of {gate}.").format(gate=name.upper())
            buttons[name] = tool(name.upper(), explanation, partial(self._choose, name))
        return buttons

    def _shape_buttons(self) -> dict[str, QToolButton]:
        buttons = {}
        for name, shape in SHAPES.items():
            title = _(shape.label)
            explanation = _("{shape}: classes to tell apart") if shape.classes else _("{shape}: numbers to fit")
            button = tool(title, explanation.format(shape=title), partial(self._choose, name), style="thumbnail")
            button.setIcon(_thumbnail(shape))
            button.setIconSize(QSize(theme.px(32), theme.px(32)))
            buttons[name] = button
        return buttons

    def _table_buttons(self, actions: Actions) -> dict[str, QToolButton]:
        buttons = {}
        for name, title in SHIPPED.items():
            buttons[name] = tool(_(title), _(examples()[name].note), partial(self._start_example, name))
        buttons["drawn"] = tool(_("Draw"), _("Paint points of your own on the output."), self._draw)
        buttons["typed"] = tool(
            _("Type…"), _("Type your own inputs and targets, such as a homework problem."), self._type_rows
        )
        buttons["table"] = tool(
            _("Open…"),
            _("Learn from a CSV, text or Excel file. You can also drop or paste one."),
            actions["open"].trigger,
        )
        return buttons

    def _recheck_buttons(self) -> None:
        """A click checks its button, but the choice may be cancelled or refused. So the next frame sets them all."""
        self.changed("chosen")  # which forgets the last key
        self.session.redraw()

    def _choose(self, name: str) -> None:
        self.session.restart(partial(choose_data, name=name))

    def _start_example(self, name: str) -> None:
        """Real data comes with a network of a size to suit it."""
        example = examples()[name]
        self.session.open(example.project(), _(example.note))

    def _draw(self) -> None:
        self.session.restart(start_drawing)
        self.session.reveal("output")

    def _type_rows(self) -> None:
        def use(table: Table) -> None:
            self.session.restart(partial(type_rows, table=table))

        RowsDialog(self.window(), self.frame.now.data, use).open()


def _group(title: str, buttons: QLayout) -> QWidget:
    return holding(column(label(title, muted=True), buttons, spacing=3))


def _thumbnail(shape: Shape) -> QIcon:
    """A small scatter plot of a shape."""
    points = 140 if shape.classes else 260
    table = shape.table(points, 0, 0)
    targets = table.targets[:, 0]
    is_curve = len(table.columns) == 1
    xs = table.values[:, 0]
    ys = 3.5 * targets if is_curve else table.values[:, 1]
    if is_curve:
        colors = [QColor(theme.colors.positive)] * len(targets)
    elif shape.classes:
        colors = [QColor(theme.colors.of_class(int(target))) for target in targets]
    else:
        colors = [QColor(shade) for shade in shading.signed(2 * targets).tolist()]

    pixmap = QPixmap(THUMBNAIL_SIDE, THUMBNAIL_SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    middle = THUMBNAIL_SIDE / 2
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for x, y, color in zip(xs, ys, colors, strict=True):
            centre = QPointF(middle + THUMBNAIL_SCALE * x, middle - THUMBNAIL_SCALE * y)
            painter.setBrush(color)
            painter.drawEllipse(centre, 3.5, 3.5)
    return QIcon(pixmap)
