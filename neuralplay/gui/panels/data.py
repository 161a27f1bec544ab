"""Choosing the data, and how it is generated and split."""

from functools import partial

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from neuralplay.data.dataset import DataSettings
from neuralplay.data.features import FEATURES, FeatureName, available_features
from neuralplay.data.gates import GATES
from neuralplay.data.shapes import SHAPES, Shape
from neuralplay.edits.settings import choose_data, set_data, type_rows
from neuralplay.gui import shading, theme
from neuralplay.gui.dialogs.rows import RowsDialog
from neuralplay.gui.frame import Frame
from neuralplay.gui.panel import Panel
from neuralplay.gui.session import Session
from neuralplay.gui.widgets.buttons import MenuButton, tool
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, form, row
from neuralplay.gui.widgets.slider import Slider
from neuralplay.gui.widgets.text import RIGHT, Readout, label
from neuralplay.project import Project
from neuralplay.text import _, read_count


class DataPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Data"))
        edit = session.edit
        self.regenerate = tool(
            _("Regenerate"),
            _("Draw new points of the same shape."),
            partial(edit, _regenerated),
            "refresh",
            "quiet",
        )
        row(None, self.regenerate, parent=self.header)

        self.choices: dict[str, QToolButton] = {}
        for name in GATES:
            explanation = _("Learn the truth table of {gate}.").format(gate=name.upper())
            self.choices[name] = tool(name.upper(), explanation, partial(self._choose, name))
            self.choices[name].setFont(theme.font(10.5))
        shapes = QGridLayout()
        shapes.setSpacing(4)
        for index, (name, shape) in enumerate(SHAPES.items()):
            self.choices[name] = button = tool(
                _(shape.label), _(shape.label), partial(self._choose, name), style="thumbnail"
            )
            button.setIcon(_thumbnail(shape))
            button.setIconSize(QSize(theme.px(32), theme.px(32)))
            shapes.addWidget(button, *divmod(index, 5))
        self.choices["typed"] = tool(
            _("Type rows…"),
            _("Type your own inputs and targets, such as a homework problem."),
            self._type_rows,
        )
        for button in self.choices.values():
            button.setCheckable(True)
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            button.setMinimumWidth(theme.px(22))

        self.noise = Percent(
            session, "noise", _("Noise mixes the points up, so that no boundary is perfect.")
        )
        self.held_out = Percent(
            session,
            "held_out",
            _("Rows kept out of training, to test how the network does on data that it has not seen."),
        )
        self.points = Choice(
            _("How many points there are, training and test together."),
            {count: f"{count:,}" for count in (20, 50, 100, 200, 500, 1000, 2000, 5000)},
            lambda count: edit(set_data, points=count),
            lambda text: edit(lambda project: set_data(project, points=read_count(text))),
        )
        self.inputs = MenuButton(
            "", _("What the network is told about each point. A good input can replace a layer."), small=True
        )
        self.inputs.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._features = {
            name: self.inputs.options.addAction(feature.label, partial(edit, _toggled, name))
            for name, feature in FEATURES.items()
        }
        self._form = form(
            (_("Noise"), self.noise),
            (_("Held out"), self.held_out),
            (_("Points"), self.points),
            (_("Inputs"), self.inputs),
        )
        column(
            label(_("Logic gates"), muted=True),
            row(*(self.choices[name] for name in GATES), spacing=3),
            label(_("Shapes"), muted=True),
            shapes,
            label(_("Your own"), muted=True),
            row(self.choices["typed"], spacing=3),
            self._form,
            spacing=4,
            parent=self,
        )

    def display(self, frame: Frame) -> None:
        data, settings = frame.data, frame.data.settings
        self.points.show_value(settings.points, f"{settings.points:,}")
        if not self.changed("data", data):
            return
        self._mark(settings.name)
        self.noise.show_value(settings.noise)
        self.held_out.show_value(settings.held_out)
        available = available_features(len(data.table.columns))
        for name, action in self._features.items():
            action.setCheckable(True)
            action.setVisible(name in available)
            action.setChecked(name in data.features)
            action.setEnabled(data.features != [name])
        names = data.input_names
        self.inputs.setText(
            ", ".join(names) if len(names) <= 3 else _("{count} inputs").format(count=len(names))
        )
        self.regenerate.setVisible(data.is_generated)
        rows = {
            self.noise: data.is_generated,
            self.points: data.is_generated,
            self.held_out: data.is_split,
            self.inputs: bool(available),
        }
        for control, applies in rows.items():
            self._form.setRowVisible(control, applies)

    def _mark(self, chosen: str) -> None:
        for name, button in self.choices.items():
            button.setChecked(name == chosen)

    def _choose(self, name: str) -> None:
        self._mark(name)
        self.session.restart(partial(choose_data, name=name))

    def _type_rows(self) -> None:
        data = self.session.project.now.data
        self._mark(data.settings.name)
        RowsDialog(self, data, lambda table: self.session.restart(partial(type_rows, table=table))).open()


class Percent(QWidget):
    """A slider for one of the data's settings."""

    def __init__(self, session: Session, name: str, explanation: str) -> None:
        super().__init__()
        low, high = DataSettings.range_of(name)
        self.slider = Slider(
            explanation,
            int(low),
            int(high),
            lambda value, gesture: session.edit(set_data, gesture=gesture, **{name: value}),
        )
        self._text = Readout(align=RIGHT)
        self._text.setFixedWidth(theme.px(32))
        self.setToolTip(self.slider.toolTip())
        row(self.slider, self._text, spacing=0, parent=self)

    def setAccessibleName(self, name: str) -> None:
        self.slider.setAccessibleName(name)

    def show_value(self, value: int) -> None:
        self.slider.show_value(value)
        self._text.setText(f"{value}%")


def _regenerated(project: Project) -> Project:
    return set_data(project, seed=(project.now.data.settings.seed + 1) % 2**32)


def _toggled(project: Project, name: FeatureName) -> Project:
    data = project.now.data
    chosen = {*data.settings.features, *data.features} ^ {name}
    return set_data(project, features=[feature for feature in FEATURES if feature in chosen])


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
                QColor(
                    theme.colors.of_class(1 if is_curve else int(target))
                    if shape.classes or is_curve
                    else shade
                )
            )
            painter.drawEllipse(QPointF(48 + 7.5 * x, 48 - 7.5 * y), 3.5, 3.5)
    return QIcon(pixmap)
