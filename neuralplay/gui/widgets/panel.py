"""A panel shows one aspect of each frame. A card is the white box that holds panels."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QWidget

from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.fields import Tabs
from neuralplay.gui.widgets.figures import Figure
from neuralplay.gui.widgets.layout import column, row, scrolling, set_shown
from neuralplay.gui.widgets.text import Readout


class Panel(QFrame):
    """One part of the window. It asks the session for changes, and shows only what comes back in a frame."""

    name = ""  # by which links and lessons hide it or point at it, as they do its `controls`

    def __init__(self, session: Session, title: str = "") -> None:
        super().__init__()
        self.session = session
        self.frame = session.frame()  # the latest, which is what the user's clicks are about
        self.title = title
        self.heading = Readout(title, bold=True, fitted=True)
        self.header = QWidget()  # what the card shows beside the heading
        self.controls: dict[str, list[QWidget]] = {}  # the widgets of each control, by its name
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

    def belongs(self, frame: Frame) -> bool:
        """Whether the panel has something to show, and is not hidden."""
        return self.name not in frame.hidden_controls and self.wanted(frame)

    def present(self, frame: Frame) -> None:
        """Take a new frame, and display it if the panel can be seen."""
        self.frame = frame
        if not self.isVisible():
            return
        if self.controls:
            self._hide_controls(self.idle_controls(frame) | frame.hidden_controls)
        self.display(frame)

    def changed(self, name: str, *key: object) -> bool:
        """Whether the key differs from the last one given under this name, so that what depends on it must be redone."""
        is_same = self._last_keys.get(name) == key
        self._last_keys[name] = key
        return not is_same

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

    def __init__(self, session: Session, title: str, *panels: Panel) -> None:
        super().__init__(session, title)
        self._panels = panels
        self._content = column(*panels, None, spacing=4)
        column(scrolling(self._content), parent=self)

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


class Card(QFrame):
    """A white box of panels. Several pages become tabs. The strips `above` and `below` show whichever tab is open."""

    def __init__(self, *pages: Panel, above: Sequence[Panel] = (), below: Sequence[Panel] = ()) -> None:
        super().__init__()
        self.pages = pages
        self.offered = list(pages)  # those that have a tab at present
        self._strips = [*above, *below]
        self._shown_strips = list(self._strips)

        self.tabs = Tabs(*(page.title for page in pages))
        self._bodies = QStackedWidget()
        self._headers = QStackedWidget()
        for page in pages:
            self._bodies.addWidget(page)
            self._headers.addWidget(page.header)
        self.tabs.currentChanged.connect(self._open)
        self._headers.setFixedHeight(theme.px(24))
        self._headers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

        if len(pages) > 1:
            top = row(self.tabs, self._headers)
        else:
            top = row(pages[0].heading, self._headers)
            self.tabs.setParent(self)
            self.tabs.hide()
        top.setStretchFactor(self._headers, 1)
        body = column(*above, self._bodies, *below, spacing=4)
        body.setStretchFactor(self._bodies, 1)
        layout = column(top, body, spacing=2, parent=self)
        layout.setContentsMargins(11, 6, 11, 8)

    def arrange(self, frame: Frame) -> None:
        """Show the panels that belong in this frame. A card with no page goes away."""
        offered = [page for page in self.pages if page.belongs(frame)]
        shown_strips = [strip for strip in self._strips if strip.belongs(frame)]
        if offered == self.offered and shown_strips == self._shown_strips:
            return
        self.offered = offered
        self._shown_strips = shown_strips
        self._remake_tabs()
        for strip in self._strips:
            strip.setVisible(strip in shown_strips)
        self.setVisible(bool(offered))

    def reveal(self, name: str) -> None:
        """Open the tab of the panel or the control with this name, if it is here."""
        for index, page in enumerate(self.offered):
            if page.name == name or name in page.controls:
                self._open(index)

    def _remake_tabs(self) -> None:
        """A styled QTabBar leaves gaps for hidden tabs, so they are made anew. The open page stays open if it can."""
        current = self._bodies.currentWidget()
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for page in self.offered:
                self.tabs.addTab(page.title)
        if current in self.offered:
            self._open(self.offered.index(current))
        elif self.offered:
            self._open(0)

    def _open(self, index: int) -> None:
        page = self.offered[index]
        self.tabs.setCurrentIndex(index)
        self._bodies.setCurrentWidget(page)
        self._headers.setCurrentWidget(page.header)
