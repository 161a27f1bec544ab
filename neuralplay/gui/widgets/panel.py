"""A panel shows one aspect of each frame. A card is the white box that holds panels."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.figures import Figure
from neuralplay.gui.widgets.layout import column, scrolling, set_shown
from neuralplay.gui.widgets.title_bar import TitleBar

WIDEST_STACK = 560  # wider than this, a control would be far from its label


class TabTitle(QObject):
    """What a panel's tab says while it is open."""

    changed = Signal()

    def __init__(self, text: str, parent: QObject) -> None:
        super().__init__(parent)
        self._text = text

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.changed.emit()


class Panel(QFrame):
    """One part of the window. It asks the session for changes, and shows only what comes back in a frame."""

    name = ""  # by which links and lessons hide it or point at it, as they do its `controls`

    def __init__(self, session: Session, title: str = "") -> None:
        super().__init__()
        self.session = session
        self.frame = session.frame()  # the latest, which is what the user's clicks are about
        self.title = title
        self.heading = TabTitle(title, self)
        self.header = QWidget()  # what the card shows beside the heading
        self.controls: dict[str, list[QWidget]] = {}  # the widgets of each control, by its name
        self.is_blank = True  # until it is first displayed
        self._last_keys: dict[str, object] = {}

    def wanted(self, frame: Frame) -> bool:
        """Whether there is anything to show."""
        return True

    def idle_controls(self, frame: Frame) -> set[str]:
        """The names of the controls that would do nothing at present, and so are not shown."""
        return set()

    def build(self) -> None:
        """Make the widgets that can wait until the panel is first shown."""

    def display(self, frame: Frame) -> None:
        """Bring the widgets up to date. It never changes the project."""

    def figure(self, frame: Frame) -> Figure | None:
        """What it shows, as a picture to export."""
        return None

    def find_control(self, name: str) -> list[QWidget]:
        """The widgets that a lesson means by this name, if they are in this panel."""
        return [self] if name == self.name else self.controls.get(name, [])

    def answers_to(self, name: str) -> bool:
        """Whether this is its name, or that of one of its controls."""
        return name == self.name or name in self.controls

    def belongs(self, frame: Frame) -> bool:
        """Whether the panel has something to show, and is not hidden."""
        return self.name not in frame.hidden_controls and self.wanted(frame)

    def present(self, frame: Frame) -> None:
        """Take a new frame, and display it if the panel can be seen."""
        self.frame = frame
        if not self.isVisible():
            return
        self.is_blank = False
        if self.controls:
            self._hide_controls(self.idle_controls(frame) | frame.hidden_controls)
        self.display(frame)

    def changed(self, name: str, *key: object) -> bool:
        """Whether the key differs from the last one given under this name, so that what depends on it must be redone."""
        is_same = self._last_keys.get(name) == key
        self._last_keys[name] = key
        return not is_same

    def forget(self, name: str) -> None:
        """The next key under this name counts as changed, whatever it is."""
        self._last_keys.pop(name, None)

    def showEvent(self, event: QShowEvent) -> None:
        if self.changed("built"):  # which is true only the first time
            self.build()
            self._show_new_children()
        self.session.redraw()

    def _show_new_children(self) -> None:
        """Qt has shown the children already, so it misses those that `build` made."""
        for child in (*self.children(), *self.header.children()):
            if isinstance(child, QWidget):
                was_shown_or_hidden = child.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)
                if not was_shown_or_hidden:
                    child.show()

    def _hide_controls(self, hidden: set[str]) -> None:
        """Hide the controls with these names, and show the others."""
        if self.changed("controls", hidden):
            for name, widgets in self.controls.items():
                for widget in widgets:
                    set_shown(widget, name not in hidden)


class ControlPanel(Panel):
    """A panel that is nothing but its controls, and so goes away with the last of them."""

    def wanted(self, frame: Frame) -> bool:
        return bool(self.controls.keys() - frame.hidden_controls - self.idle_controls(frame))


class PanelStack(Panel):
    """Panels one under another on one page, which scrolls. It goes away when none has anything to show."""

    def __init__(self, session: Session, title: str, *panels: Panel, name: str = "") -> None:
        super().__init__(session, title)
        self.name = name
        self._panels = panels
        self._content = column(*panels, None, spacing=4)
        area = scrolling(self._content)
        area.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        cast(QWidget, area.widget()).setMaximumWidth(theme.px(WIDEST_STACK))
        column(area, parent=self)

    @property
    def content_height(self) -> int:
        return self._content.sizeHint().height()

    def wanted(self, frame: Frame) -> bool:
        return any(panel.belongs(frame) for panel in self._panels)

    def display(self, frame: Frame) -> None:
        belonging = [panel.belongs(frame) for panel in self._panels]
        if self.changed("belonging", belonging):
            for panel, belongs in zip(self._panels, belonging, strict=True):
                panel.setVisible(belongs)


class Contents(NamedTuple):
    """What a card holds. Its pages become tabs, and the strips `above` and `below` show whichever tab is open."""

    pages: tuple[Panel, ...] = ()
    above: tuple[Panel, ...] = ()
    below: tuple[Panel, ...] = ()

    @property
    def strips(self) -> tuple[Panel, ...]:
        return self.above + self.below


class Card(QFrame):
    """A white box of panels. The view says which of its tabs is open."""

    def __init__(self, *pages: Panel, above: Sequence[Panel] = (), below: Sequence[Panel] = ()) -> None:
        super().__init__()
        self.contents = Contents()
        self.offered: list[Panel] = []  # the pages that have a tab at present
        self._arranged_for: object = None

        self.title_bar = TitleBar(self._choose, self.toggle_enlarged)
        self.tabs = self.title_bar.tabs
        self._bodies = QStackedWidget()
        self._body = column(self._bodies, spacing=4)
        self._body.setStretchFactor(self._bodies, 1)
        self._body.setContentsMargins(0, 0, 7, 0)  # the title bar reaches further, into the corner
        self._layout = column(self.title_bar, self._body, spacing=2, parent=self)
        self._layout.setContentsMargins(11, 6, 4, 8)
        self.hold(Contents(pages, tuple(above), tuple(below)))

    @property
    def pages(self) -> tuple[Panel, ...]:
        return self.contents.pages

    @property
    def open_page(self) -> Panel:
        return cast(Panel, self._bodies.currentWidget())

    def let_go(self, keeping: Contents) -> None:
        """Of the pages that go to other cards. The open one goes last, or each of the others would open in its turn."""
        leaving = [page for page in self.pages if page not in keeping.pages]
        for page in sorted(leaving, key=lambda page: page is self.open_page):
            self._bodies.removeWidget(page)

    def hold(self, contents: Contents) -> None:
        """Take these panels from whichever cards have them. Those that it had besides must go to other cards."""
        for page in self.pages:
            page.heading.changed.disconnect(self._show_titles)
        for index, page in enumerate(contents.pages):
            page.heading.changed.connect(self._show_titles)
            if page not in self.pages:
                self._bodies.insertWidget(index, page)
                self.title_bar.headers.insertWidget(index, page.header)
        for index, strip in enumerate(contents.above):
            if strip not in self.contents.above:
                self._body.insertWidget(index, strip)
        for strip in contents.below:
            if strip not in self.contents.below:
                self._body.addWidget(strip)
        self.contents = contents
        self.offered = list(contents.pages)
        self._arranged_for = None
        self._show_titles()

    def arrange(self, frame: Frame) -> None:
        """Show the panels that belong in this frame, and open the one that was asked for last."""
        offered = [page for page in self.pages if page.belongs(frame)]
        shown_strips = [strip for strip in self.contents.strips if strip.belongs(frame)]
        situation = (offered, shown_strips, frame.view.tabs)
        if situation == self._arranged_for:
            return
        self._arranged_for = situation
        self.offered = offered
        for strip in self.contents.strips:
            strip.setVisible(strip in shown_strips)
        if offered:
            page = _last_named(offered, frame.view.tabs)
            self._bodies.setCurrentWidget(page)
            self.title_bar.headers.setCurrentWidget(page.header)
            self._show_titles()

    def set_shown(self, shown: bool) -> None:
        """A splitter squeezes a hidden card to nothing. With the layout turned off, its panels keep their size."""
        self._layout.setEnabled(shown)
        self._layout.invalidate()
        self.setVisible(shown)

    def toggle_enlarged(self) -> None:
        page = self.open_page
        page.session.set_view(enlarged="" if self.title_bar.is_enlarged else page.name)

    def _choose(self, index: int) -> None:
        page = self.offered[index]
        page.session.reveal(page.name)

    def _show_titles(self) -> None:
        """Only a page that can be seen keeps its heading up to date, so the others go by their titles."""
        page = self.open_page
        if page in self.offered:
            titles = [each.title for each in self.offered]
            current = self.offered.index(page)
            titles[current] = page.heading.text()
            self.title_bar.show_titles(titles, current)


def _last_named(pages: list[Panel], names: Sequence[str]) -> Panel:
    """If none of the pages is named, it is the first."""
    for name in reversed(names):
        for page in pages:
            if page.answers_to(name):
                return page
    return pages[0]
