"""Choosing the data."""

from functools import partial

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton

from neuralplay.data.gates import GATES
from neuralplay.data.shapes import SHAPES, Shape
from neuralplay.data.shipped import SHIPPED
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


class DataPanel(ControlPanel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self.choices: dict[str, QToolButton] = {}
        for name in GATES:
            explanation = _("Learn the truth table of {gate}.").format(gate=name.upper())
            self.choices[name] = tool(name.upper(), explanation, partial(self._choose, name))
        shapes = QGridLayout()
        shapes.setSpacing(4)
        for index, (name, shape) in enumerate(SHAPES.items()):
            explanation = (
                _("{shape}: classes to tell apart") if shape.classes else _("{shape}: numbers to fit")
            ).format(shape=_(shape.label))
            self.choices[name] = button = tool(
                _(shape.label), explanation, partial(self._choose, name), style="thumbnail"
            )
            button.setIcon(_thumbnail(shape))
            button.setIconSize(QSize(theme.px(32), theme.px(32)))
            shapes.addWidget(button, *divmod(index, 5))
        tables = {
            name: tool(_(title), _(examples()[name].note), partial(self._start_example, name))
            for name, title in SHIPPED.items()
        }
        tables["drawn"] = tool(_("Draw"), _("Paint points of your own on the output."), self._draw)
        tables["typed"] = tool(
            _("Type…"), _("Type your own inputs and targets, such as a homework problem."), self._type_rows
        )
        tables["table"] = tool(
            _("Open…"),
            _("Learn from a CSV, text or Excel file. You can also drop or paste one."),
            actions["open"].trigger,
        )
        self.choices |= tables
        for button in self.choices.values():
            button.setCheckable(True)
            button.setFont(theme.font(10.5))
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            button.setMinimumWidth(theme.px(22))
            button.clicked.connect(self._unmark)
        groups = {
            "gates": column(
                label(_("Logic gates"), muted=True), row(*(self.choices[name] for name in GATES), spacing=3), spacing=3
            ),
            "shapes": column(label(_("Shapes"), muted=True), shapes, spacing=3),
            "tables": column(
                label(_("Real data, and your own"), muted=True), row(*tables.values(), spacing=3), spacing=3
            ),
        }
        self.controls = {name: [holding(layout)] for name, layout in groups.items()}
        column(*(widget for (widget,) in self.controls.values()), spacing=5, parent=self)

    def display(self, frame: Frame) -> None:
        if self.changed("chosen", chosen := frame.data.settings.name, frame.hidden_controls):
            for name, button in self.choices.items():
                button.setChecked(name == chosen)
            for name, shape in SHAPES.items():
                self.choices[name].setEnabled(
                    "problem" not in frame.hidden_controls or bool(shape.classes) == bool(frame.data.table.classes)
                )

    def _unmark(self) -> None:
        """A click marks its button, but only the next frame can say what was chosen."""
        self.changed("chosen")
        self.session.redraw()

    def _choose(self, name: str) -> None:
        self.session.restart(partial(choose_data, name=name))

    def _start_example(self, name: str) -> None:
        """Real data comes with a network of a size to suit it."""
        self.session.open(examples()[name].project(), _(examples()[name].note))

    def _draw(self) -> None:
        self.session.restart(start_drawing)
        self.session.reveal("output")

    def _type_rows(self) -> None:
        RowsDialog(
            self.window(), self.frame.now.data, lambda table: self.session.restart(partial(type_rows, table=table))
        ).open()


def _thumbnail(shape: Shape) -> QIcon:
    table, pixmap = shape.table(140 if shape.classes else 260, 0, 0), QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    xs, targets = table.values[:, 0], table.targets[:, 0]
    is_curve = len(table.columns) == 1
    ys = 3.5 * targets if is_curve else table.values[:, 1]
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for x, y, target, shade in zip(xs, ys, targets, shading.signed(2 * targets).tolist(), strict=True):
            painter.setBrush(
                QColor(theme.colors.of_class(1 if is_curve else int(target)) if shape.classes or is_curve else shade)
            )
            painter.drawEllipse(QPointF(48 + 7.5 * x, 48 - 7.5 * y), 3.5, 3.5)
    return QIcon(pixmap)
