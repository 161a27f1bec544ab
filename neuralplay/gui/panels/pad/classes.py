"""For a set of drawings: a button for each class, which adds the pad's picture to it, and a menu of the classes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QInputDialog, QSizePolicy, QToolButton, QWidget

from neuralplay.data.dataset import Dataset
from neuralplay.experiment.edits import drawings
from neuralplay.experiment.project import Project
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton
from neuralplay.gui.widgets.text import LEFT, RIGHT, escape_ampersands, tip
from neuralplay.text.translation import _

PADDING = 6
MOST_IN_TWO_COLUMNS = 5


class ClassButton(QToolButton):
    """Its name gives way to its count, which is never cut."""

    def __init__(self, clicked: Callable[[], object]) -> None:
        super().__init__()
        self.name = ""
        self.count = 0
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumHeight(theme.px(22))
        self.clicked.connect(lambda: clicked())

    def show_class(self, name: str, count: int) -> None:
        self.name = name
        self.count = count
        explanation = _("Add this drawing to “{name}”, which has {count:,}.").format(name=name, count=count)
        self.setAccessibleName(explanation)
        self.setToolTip(tip(explanation, _("Every fourth drawing of a class is kept to test.")))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box = self.rect().adjusted(PADDING, 0, -PADDING, 0)
        metrics = self.fontMetrics()
        room = box.width() - metrics.horizontalAdvance(f" {self.count}")
        with QPainter(self) as painter:
            painter.setPen(theme.pen(theme.colors.ink))
            painter.drawText(box, LEFT, metrics.elidedText(f"+ {self.name}", Qt.TextElideMode.ElideRight, room))
            painter.setPen(theme.pen(theme.colors.muted))
            painter.drawText(box, RIGHT, str(self.count))


class ClassButtons(QWidget):
    def __init__(self, session: Session, add_to: Callable[[int], object]) -> None:
        super().__init__()
        self._session = session
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._add_to = add_to
        self.buttons: list[ClassButton] = []
        self.menu = MenuButton(
            _("Edit classes"), _("Add, rename or remove a class, or take a drawing back."), small=True
        )
        self.menu.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.menu.options.aboutToShow.connect(self._fill_menu)

    def show_set(self, data: Dataset) -> None:
        classes = data.table.classes
        while len(self.buttons) > len(classes):
            gone = self.buttons.pop()
            gone.hide()
            gone.deleteLater()
        for label in range(len(self.buttons), len(classes)):
            self.buttons.append(ClassButton(partial(self._add_to, label)))
        for button, name, count in zip(self.buttons, classes, drawings.drawing_counts(data), strict=True):
            button.show_class(name, count)
        self._arrange(columns=2 if len(classes) <= MOST_IN_TWO_COLUMNS else 3)

    def _arrange(self, columns: int) -> None:
        """The menu takes the rest of the last line."""
        for place, button in enumerate(self.buttons):
            self._grid.addWidget(button, *divmod(place, columns))
        line, column = divmod(len(self.buttons), columns)
        if columns > 2 and column == columns - 1:  # one narrow column would cut its text
            line += 1
            column = 0
        self._grid.addWidget(self.menu, line, column, 1, columns - column)

    def _fill_menu(self) -> None:
        menu = self.menu.options
        menu.clear()
        menu.addAction(_("New class…"), partial(self._ask_name, "", drawings.add_class))
        menu.addSeparator()
        for label, button in enumerate(self.buttons):
            rename = partial(self._ask_name, button.name, partial(drawings.rename_class, label=label))
            menu.addAction(_("Rename “{name}”…").format(name=escape_ampersands(button.name)), rename)
        menu.addSeparator()
        for label, button in enumerate(self.buttons):
            if button.count > 0:
                take_back = partial(self._session.edit, drawings.take_back_drawing, label)
                menu.addAction(_("Take back the last “{name}”").format(name=escape_ampersands(button.name)), take_back)
        if len(self.buttons) > drawings.FEWEST_CLASSES:
            menu.addSeparator()
            for label, button in enumerate(self.buttons):
                remove = partial(self._session.edit, drawings.remove_class, label)
                menu.addAction(_("Remove “{name}”").format(name=escape_ampersands(button.name)), remove)

    def _ask_name(self, old_name: str, edit: Callable[..., Project]) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("neuralplay")
        dialog.setLabelText(_("The name of the class"))
        dialog.setTextValue(old_name)
        dialog.textValueSelected.connect(lambda name: self._session.edit(edit, name=name))
        dialog.open()
