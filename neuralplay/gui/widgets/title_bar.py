"""The top line of a card: its tabs, the open page's own controls, and the button that enlarges it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QSizePolicy, QStackedWidget, QWidget

from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.fields import Tabs
from neuralplay.gui.widgets.text import tip
from neuralplay.text.translation import _

HEIGHT = 24
BUTTON_WIDTH = 18
SPACING = 2
HEADERS_COLUMN = 2


class TitleBar(QWidget):
    """No title is ever cut. The tabs that do not fit go behind a menu, but the open one always stays."""

    def __init__(self, chosen: Callable[[int], object], toggle_enlarged: Callable[[], object]) -> None:
        super().__init__()
        self._chosen = chosen
        self._titles: list[str] = []
        self._current = 0
        self._widths: list[int] = []  # of each title's tab
        self.in_sight: list[int] = []  # which of the titles have a tab

        self.tabs = Tabs()
        self.tabs.currentChanged.connect(self._choose_tab)
        self.more = tool(_("More tabs"), _("The tabs that do not fit."), self._drop_down, "more", "quiet")
        self.more.hide()
        self.headers = _Headers(self._fit)
        self.enlarge = tool("", "", toggle_enlarged, "enlarge", "quiet")
        self.show_enlarged(False)
        for button in self.more, self.enlarge:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setFixedWidth(theme.px(BUTTON_WIDTH))
        self._is_wrapped = False
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(SPACING)
        for place, widget in enumerate([self.tabs, self.more, self.headers, self.enlarge]):
            self._grid.addWidget(widget, 0, place)
        self._grid.setColumnStretch(HEADERS_COLUMN, 1)
        self.setFixedHeight(theme.px(HEIGHT))

    def show_titles(self, titles: Sequence[str], current: int) -> None:
        if len(titles) != len(self._titles):  # an open menu would be of other tabs
            for menu in self.findChildren(QMenu):
                menu.close()
        self._titles = list(titles)
        self._current = current
        self._widths = [self.tabs.width_of(title) for title in titles]
        self.tabs.setAccessibleName(", ".join(titles))
        self.updateGeometry()
        self._fit()

    def show_enlarged(self, is_enlarged: bool) -> None:
        self.is_enlarged = is_enlarged
        if is_enlarged:
            name = _("Back to all the panels")
            icon = "shrink"
        else:
            name = _("Enlarge this panel")
            icon = "enlarge"
        self.enlarge.setText(name)
        self.enlarge.setAccessibleName(name)
        self.enlarge.setToolTip(tip(name))
        self.enlarge.setIcon(theme.icon(icon, theme.colors.muted))

    def minimumSizeHint(self) -> QSize:
        buttons = 2 * (theme.px(BUTTON_WIDTH) + SPACING)
        return QSize(max(self._widths, default=0) + buttons, self.minimumHeight())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        if not self._titles:
            return
        button = theme.px(BUTTON_WIDTH) + SPACING
        room = self.width() - button - SPACING
        least_for_tabs = min(sum(self._widths), self._widths[self._current] + button)
        self._wrap(least_for_tabs + self.headers.wanted_width > room)
        if not self._is_wrapped:
            room -= self.headers.wanted_width
        if sum(self._widths) > room:
            room -= button
        self.in_sight = _fitting(self._widths, self._current, room)
        with QSignalBlocker(self.tabs):
            self.tabs.set_titles([self._titles[index] for index in self.in_sight])
            self.tabs.setCurrentIndex(self.in_sight.index(self._current))
        self.more.setVisible(len(self.in_sight) < len(self._titles))

    def _wrap(self, is_wrapped: bool) -> None:
        """Controls that do not fit even beside the open tab alone get a line of their own."""
        if is_wrapped == self._is_wrapped:
            return
        self._is_wrapped = is_wrapped
        self._grid.removeWidget(self.headers)
        if is_wrapped:
            self._grid.addWidget(self.headers, 1, 0, 1, -1)
            self.setFixedHeight(2 * theme.px(HEIGHT) + SPACING)
        else:
            self._grid.addWidget(self.headers, 0, HEADERS_COLUMN)
            self.setFixedHeight(theme.px(HEIGHT))

    def _choose_tab(self, place: int) -> None:
        self._chosen(self.in_sight[place])

    def _drop_down(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for index, title in enumerate(self._titles):
            if index not in self.in_sight:
                menu.addAction(title, partial(self._chosen, index))
        menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))


class _Headers(QStackedWidget):
    """The controls that each page has beside its tab. It calls `changed` when they may need another width."""

    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__()
        self._changed = changed
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    @property
    def wanted_width(self) -> int:
        header = self.currentWidget()
        return max(0, header.sizeHint().width()) if header else 0

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._changed()
        return super().event(event)


def _fitting(widths: list[int], current: int, room: int) -> list[int]:
    """The current tab, and as many of the first ones as there is room for beside it."""
    fitting = [current]
    room -= widths[current]
    for index, width in enumerate(widths):
        if index == current:
            continue
        room -= width
        if room >= 0:
            fitting.append(index)
    return sorted(fitting)
