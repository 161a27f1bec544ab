"""Choosing the data."""

from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from neuralplay.data.dataset import Dataset
from neuralplay.data.gates import GATES
from neuralplay.data.shapes import SHAPES
from neuralplay.data.shipped import SHIPPED
from neuralplay.data.table import Table
from neuralplay.experiment.edits import drawings
from neuralplay.experiment.edits.points import start_drawing
from neuralplay.experiment.edits.settings import choose_data, type_rows
from neuralplay.experiment.presets import examples
from neuralplay.gui.dialogs.rows import RowsDialog
from neuralplay.gui.menus.actions import Actions
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.picture_grid import PictureGrid
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.fields import Tabs
from neuralplay.gui.widgets.layout import column, holding
from neuralplay.gui.widgets.panel import ControlPanel
from neuralplay.text.translation import _

BUTTONS_IN_A_ROW = 3
SHAPES_IN_A_ROW = 5
TABLES_IN_A_ROW = 4
THUMBNAIL_SIDE = 96  # in pixels
SMALL_THUMBNAIL_SIDE = 32
WIDTH_FOR_LARGE_THUMBNAILS = 600
THUMBNAIL_SCALE = 7.5  # pixels to a unit of the data
SHIPPED_PICTURES = ("digits", "mnist")


class DataTab(NamedTuple):
    """The choices on one tab."""

    title: str
    control: str  # by which a lesson or a link hides it
    buttons: dict[str, QToolButton]  # by the name of the data
    in_a_row: int = BUTTONS_IN_A_ROW


class DataPanel(ControlPanel):
    """A tab for each group of data sets. Pictures are tables too, so one control stands for both."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        picture_buttons = self._picture_buttons(actions)
        self.groups = {
            "gates": DataTab(_("Gates"), "gates", self._gate_buttons()),
            "shapes": DataTab(_("Shapes"), "shapes", self._shape_buttons(), SHAPES_IN_A_ROW),
            "tables": DataTab(_("Tables"), "tables", self._table_buttons(actions), TABLES_IN_A_ROW),
            "pictures": DataTab(_("Pictures"), "tables", picture_buttons, in_a_row=len(picture_buttons)),
        }
        self._offered = list(self.groups)  # the names of those that have a tab at present
        self.tabs = Tabs(*(group.title for group in self.groups.values()))
        self.tabs.setFont(theme.font(12))
        self.tabs.setProperty("small", True)
        self.tabs.currentChanged.connect(lambda index: self._open(self._offered[index]))

        self.choices: dict[str, QToolButton] = {}  # by the name of the data
        self._pages: dict[str, QWidget] = {}
        self.pictures = PictureGrid(lambda probe: session.set_view(probe=probe))
        self.pictures.hide()
        for name, group in self.groups.items():
            self.choices |= group.buttons
            grid = _grid(group)
            self.controls.setdefault(group.control, []).append(grid)
            page = column(grid, self.pictures) if name == "pictures" else column(grid)
            self._pages[name] = holding(page)  # the tabs hide this, and a lesson hides the grid on it
        for button in self.choices.values():
            button.setCheckable(True)
            button.setProperty("choice", True)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.clicked.connect(self._recheck_buttons)
        column(self.tabs, *self._pages.values(), parent=self).setContentsMargins(0, 0, 0, 4)
        self._open("gates")

    def find_control(self, name: str) -> list[QWidget]:
        """The way to a group that is not open is through the tabs."""
        pages = [self._pages[group] for group in self._offered if self.groups[group].control == name]
        if pages and all(page.isHidden() for page in pages):
            return [self.tabs]
        return super().find_control(name)

    def display(self, frame: Frame) -> None:
        chosen = _choice_of(frame.data)
        if self.changed("tabs", chosen, frame.hidden_controls, frame.lesson.pointed_at):
            self._offer([name for name, group in self.groups.items() if group.control not in frame.hidden_controls])
            self._open(self._group_to_open(chosen, frame.lesson.pointed_at))
        if self.changed("chosen", chosen, frame.hidden_controls):
            self._check_buttons(frame)
        has_pictures = frame.data.table.heading.picture > 0
        if self.changed("has pictures", has_pictures):
            self.pictures.setVisible(has_pictures)
        if has_pictures and self.changed("pictures", frame.data, frame.view.probe):
            self.pictures.show_pictures(frame.data, frame.view.probe)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= theme.px(WIDTH_FOR_LARGE_THUMBNAILS)
        side = THUMBNAIL_SIDE if is_wide else theme.px(SMALL_THUMBNAIL_SIDE)
        for button in self.groups["shapes"].buttons.values():
            button.setIconSize(QSize(side, side))

    def _offer(self, names: list[str]) -> None:
        """A styled QTabBar leaves gaps for hidden tabs, so they are made anew."""
        if not names or names == self._offered:
            return
        self._offered = names
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for name in names:
                self.tabs.addTab(self.groups[name].title)

    def _group_to_open(self, chosen: str, pointed_at: str) -> str:
        """That of the data, among those that a lesson points at if it does."""
        pointed = [name for name in self._offered if self.groups[name].control == pointed_at]
        candidates = pointed or self._offered
        for name in candidates:
            if chosen in self.groups[name].buttons:
                return name
        return candidates[0]

    def _open(self, group_name: str) -> None:
        self.tabs.setCurrentIndex(self._offered.index(group_name))
        for name, page in self._pages.items():
            page.setVisible(name == group_name)
        self.session.redraw()  # so that a lesson's ring follows

    def _check_buttons(self, frame: Frame) -> None:
        for name, button in self.choices.items():
            button.setChecked(name == _choice_of(frame.data))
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
            button.setIcon(_thumbnail(name, theme.colors))
            buttons[name] = button
        return buttons

    def _table_buttons(self, actions: Actions) -> dict[str, QToolButton]:
        buttons = {name: self._example_button(name) for name in SHIPPED if name not in SHIPPED_PICTURES}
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

    def _picture_buttons(self, actions: Actions) -> dict[str, QToolButton]:
        buttons = {name: self._example_button(name) for name in SHIPPED_PICTURES}
        buttons[drawings.NAME] = tool(
            _("Draw"), _("Draw examples for classes of your own, on the pad."), self._draw_examples
        )
        buttons["pictures"] = tool(
            _("Open…"),
            _("Learn from a folder with a subfolder of pictures for each class, or with IDX files."),
            actions["open_pictures"].trigger,
        )
        return buttons

    def _example_button(self, name: str) -> QToolButton:
        """Real data comes with a network of a size to suit it."""
        example = examples()[name]
        return tool(_(SHIPPED[name].label), _(example.note), partial(self._open_example, name))

    def _recheck_buttons(self) -> None:
        """A click checks its button, but the choice may be cancelled or refused. So the next frame sets them all."""
        self.forget("chosen")
        self.session.redraw()

    def _is_chosen(self, name: str) -> bool:
        """A click on the data that is in use must not begin it again."""
        return name == _choice_of(self.frame.data)

    def _choose(self, name: str) -> None:
        if not self._is_chosen(name):
            self.session.restart(partial(choose_data, name=name))

    def _open_example(self, name: str) -> None:
        if not self._is_chosen(name):
            self.session.open_example(examples()[name])

    def _draw(self) -> None:
        if not self._is_chosen("drawn"):
            self.session.restart(start_drawing)
        self.session.reveal("output")

    def _draw_examples(self) -> None:
        if not self._is_chosen(drawings.NAME):
            self.session.restart(drawings.start_drawings)
        self.session.reveal("pad")

    def _type_rows(self) -> None:
        def use(table: Table) -> None:
            self.session.restart(partial(type_rows, table=table))

        RowsDialog(self.window(), self.frame.now.data, use).open()


def _choice_of(data: Dataset) -> str:
    """The name of its button."""
    is_own_pictures = data.table.heading.picture > 0 and not data.is_built_in and not drawings.is_drawn_set(data)
    return "pictures" if is_own_pictures else data.settings.name


def _grid(group: DataTab) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(4)
    for index, button in enumerate(group.buttons.values()):
        line, place = divmod(index, group.in_a_row)
        grid.addWidget(button, line, place)
    return holding(grid)


@cache
def _thumbnail(name: str, palette: theme.Colors) -> QIcon:
    """A small scatter plot of a shape."""
    shape = SHAPES[name]
    points = 140 if shape.classes else 260
    table = shape.table(points, 0, 0)
    targets = table.targets[:, 0]
    is_curve = len(table.columns) == 1
    xs = table.values[:, 0]
    ys = 3.5 * targets if is_curve else table.values[:, 1]
    if is_curve:
        colors = [QColor(palette.positive)] * len(targets)
    elif shape.classes:
        colors = [QColor(palette.of_class(int(target))) for target in targets]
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
