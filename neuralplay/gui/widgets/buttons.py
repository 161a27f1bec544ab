"""Buttons and check boxes. Each takes the function to call when the user, and not the program, changes it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QMenu, QPushButton, QScrollArea, QToolButton, QWidget

from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import key_name, tip

TICKING_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)


def tool(text: str, explanation: str, clicked: Callable[[], object], icon: str = "", style: str = "") -> QToolButton:
    """A small button. With an icon, the text is only its name. `style` is a property of the style sheet."""
    button = QToolButton()
    button.setText(text)
    button.setAccessibleName(text)
    button.setToolTip(tip(explanation))
    if icon:
        button.setIcon(theme.icon(icon, theme.colors.muted))
        button.setIconSize(QSize(theme.px(15), theme.px(15)))
    if style:
        button.setProperty(style, True)
    button.clicked.connect(lambda: clicked())
    return button


def push(text: str, explanation: str, clicked: Callable[[], object], primary: bool = False) -> QPushButton:
    """An ordinary button. A `primary` one is coloured, as the main thing to do."""
    button = QPushButton(text, autoDefault=False)
    button.setToolTip(tip(explanation))
    button.setProperty("primary", primary)
    button.clicked.connect(lambda: clicked())
    return button


def button_for(action: QAction, icon: str, text: str = "", primary: bool = False) -> QPushButton:
    """A button that does what a menu's action does, and is enabled when that is."""
    button = push(text, "", action.trigger, primary)
    if icon:
        button.setIcon(theme.icon(icon, theme.colors.card if primary else ""))
    button.setIconSize(QSize(theme.px(16), theme.px(16)))
    button.setToolTip(action.toolTip())
    button.setAccessibleName(action.iconText())
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    action.enabledChanged.connect(button.setEnabled)
    return button


def give_key(button: QAbstractButton, keys: str) -> None:
    """The keys click the button while it is shown, and its tooltip names them."""
    sequence = QKeySequence(keys)
    shortcut = QShortcut(sequence, button)  # the button's own would be lost when its text changes
    shortcut.setAutoRepeat(False)
    shortcut.activated.connect(button.click)
    name = key_name(sequence)
    button.setToolTip(button.toolTip().replace("</qt>", f" <nobr>{name}</nobr></qt>"))


def check(text: str, explanation: str, clicked: Callable[[bool], object], checked: bool = False) -> QCheckBox:
    box = QCheckBox(text)
    box.setToolTip(tip(explanation))
    box.setChecked(checked)
    box.clicked.connect(lambda: clicked(box.isChecked()))
    return box


def disclosure(text: str, explanation: str, content: QWidget) -> QToolButton:
    """A line of text that shows or hides what is under it."""

    def toggle() -> None:
        content.setVisible(content.isHidden())
        button.setIcon(theme.icon("menu-right" if content.isHidden() else "menu-down", theme.colors.muted))
        if content.isVisible():
            QTimer.singleShot(20, content, partial(_scroll_to, content))  # once Qt has laid it out

    button = tool(text, explanation, toggle, "menu-right", "quiet")
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    content.hide()
    return button


def _scroll_to(widget: QWidget) -> None:
    area = widget.parentWidget()
    while area and not isinstance(area, QScrollArea):
        area = area.parentWidget()
    if isinstance(area, QScrollArea):
        area.ensureWidgetVisible(widget, 0, 0)


def paint_chevron(widget: QWidget) -> None:
    """The small triangle that says that a list drops down."""
    with QPainter(widget) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.tint(theme.colors.muted, 1 if widget.isEnabled() else 0.4))
        x = widget.width() - 10
        y = widget.height() / 2
        painter.drawPolygon([QPointF(x - 3.5, y - 1.5), QPointF(x + 3.5, y - 1.5), QPointF(x, y + 3)])


class TickMenu(QMenu):
    """A menu that stays open, so that several entries can be ticked. Escape or a click outside closes it."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if action := self.actionAt(event.position().toPoint()):
            action.trigger()
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        action = self.activeAction()
        if action and event.key() in TICKING_KEYS:
            action.trigger()
        else:
            super().keyPressEvent(event)


class MenuButton(QPushButton):
    """A button that drops down a menu, `options`."""

    def __init__(
        self, text: str, explanation: str, menu: QMenu | None = None, small: bool = False, stays_open: bool = False
    ) -> None:
        super().__init__(text, autoDefault=False)
        self.setToolTip(tip(explanation))
        self.setProperty("drops", "small" if small else "large")
        # Qt's own setMenu reserves room for an arrow that no style sheet can size.
        menu_kind = TickMenu if stays_open else QMenu
        self.options = menu or menu_kind(self)
        self.clicked.connect(self._drop_down)

    def _drop_down(self) -> None:
        self.options.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_chevron(self)
