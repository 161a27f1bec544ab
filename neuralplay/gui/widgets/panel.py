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
    """It asks the session for changes, and shows only what comes back in a frame."""

    name = ""  # by which links and lessons hide it or point at it, as they do its `controls`

    def __init__(self, session: Session, title: str = "") -> None:
        super().__init__()
        self.session = session
        self.frame = session.frame()  # the latest, which is what the user's clicks are about
        self.title = title
        self.heading = Readout(title, bold=True, fitted=True)
        self.header = QWidget()  # what the card shows beside the heading
        self.controls: dict[str, list[QWidget]] = {}
        self._shown: dict[str, object] = {}

    def wanted(self, frame: Frame) -> bool:
        """Whether there is anything to show."""
        return True

    def idle_controls(self, frame: Frame) -> set[str]:
        """Those that would do nothing at present, and so are not shown."""
        return set()

    def build(self) -> None:
        """Make the widgets that can wait until the panel is first shown."""

    def display(self, frame: Frame) -> None:
        """Bring the widgets up to date. It never changes the project."""

    def figure(self, frame: Frame) -> Figure | None:
        """What it shows, as a picture to export."""
        return None

    def find_control(self, name: str) -> list[QWidget]:
        return [self] if name == self.name else self.controls.get(name, [])

    def belongs(self, frame: Frame) -> bool:
        return self.name not in frame.hidden_controls and self.wanted(frame)

    def present(self, frame: Frame) -> None:
        self.frame = frame
        if not self.isVisible():
            return
        if self.controls and self.changed("controls", away := self.idle_controls(frame) | frame.hidden_controls):
            for name, widgets in self.controls.items():
                for widget in widgets:
                    set_shown(widget, name not in away)
        self.display(frame)

    def changed(self, name: str, *key: object) -> bool:
        """Whether a key differs from the last time, so that what depends on it must be redone."""
        same, self._shown[name] = self._shown.get(name) == key, key
        return not same

    def showEvent(self, event: QShowEvent) -> None:
        if self.changed("built"):
            self.build()
            for child in (*self.children(), *self.header.children()):
                if isinstance(child, QWidget) and not child.testAttribute(
                    Qt.WidgetAttribute.WA_WState_ExplicitShowHide
                ):
                    child.show()
        self.session.redraw()


class ControlPanel(Panel):
    """A panel that is nothing but its controls, and so goes away with the last of them."""

    def wanted(self, frame: Frame) -> bool:
        return bool(self.controls.keys() - frame.hidden_controls - self.idle_controls(frame))


class PanelStack(Panel):
    """Panels one under another on one page, which scrolls. It goes away when none has anything to show."""

    def __init__(self, session: Session, title: str, *panels: Panel) -> None:
        super().__init__(session, title)
        self._panels, self._content = panels, column(*panels, None, spacing=4)
        column(scrolling(self._content), parent=self)

    @property
    def content_height(self) -> int:
        return self._content.sizeHint().height()

    def wanted(self, frame: Frame) -> bool:
        return any(panel.belongs(frame) for panel in self._panels)

    def display(self, frame: Frame) -> None:
        if self.changed("belonging", belonging := [panel.belongs(frame) for panel in self._panels]):
            for panel, belongs in zip(self._panels, belonging, strict=True):
                panel.setVisible(belongs)


class Card(QFrame):
    """Several panels become tabs. Those `above` and `below` show whichever tab is open."""

    def __init__(self, *pages: Panel, above: Sequence[Panel] = (), below: Sequence[Panel] = ()) -> None:
        super().__init__()
        self.pages, self._strips, self._belonging = (
            pages,
            [*above, *below],
            [True] * (len(pages) + len(above) + len(below)),
        )
        self.tabs = Tabs(*(page.title for page in pages))
        bodies, headers = QStackedWidget(), QStackedWidget()
        self._bodies, self._headers, self.offered = bodies, headers, list(pages)
        for page in pages:
            bodies.addWidget(page)
            headers.addWidget(page.header)
        self.tabs.currentChanged.connect(self._open)
        headers.setFixedHeight(theme.px(24))
        headers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        top = row(self.tabs if len(pages) > 1 else pages[0].heading, headers)
        top.setStretch(1, 1)
        if len(pages) == 1:
            self.tabs.setParent(self)
            self.tabs.hide()
        body = column(*above, bodies, *below, spacing=4)
        body.setStretch(len(above), 1)
        column(top, body, spacing=2, parent=self).setContentsMargins(11, 6, 11, 8)

    def arrange(self, frame: Frame) -> None:
        """Show the panels that belong in this frame. A card with none goes away."""
        belonging = [panel.belongs(frame) for panel in (*self.pages, *self._strips)]
        if belonging == self._belonging:
            return
        self._belonging, current = belonging, self._bodies.currentWidget()
        self.offered = [page for page, belongs in zip(self.pages, belonging, strict=False) if belongs]
        with QSignalBlocker(self.tabs):  # a styled QTabBar leaves gaps for hidden tabs, so they are made anew
            while self.tabs.count():
                self.tabs.removeTab(0)
            for page in self.offered:
                self.tabs.addTab(page.title)
        if self.offered:
            self._open(next((index for index, page in enumerate(self.offered) if page is current), 0))
        for strip, belongs in zip(self._strips, belonging[len(self.pages) :], strict=True):
            strip.setVisible(belongs)
        self.setVisible(bool(self.offered))

    def reveal(self, name: str) -> None:
        for index, page in enumerate(self.offered):
            if page.name == name or name in page.controls:
                self._open(index)

    def _open(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)
        self._bodies.setCurrentWidget(self.offered[index])
        self._headers.setCurrentWidget(self.offered[index].header)
