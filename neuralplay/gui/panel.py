"""A panel shows one aspect of each frame. A card is the white box that holds panels."""

from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QTabBar, QWidget

from neuralplay.gui import theme
from neuralplay.gui.frame import Frame
from neuralplay.gui.session import Session
from neuralplay.gui.widgets.layout import column, row, scrolling
from neuralplay.gui.widgets.text import Readout


class Panel(QFrame):
    """It asks the session for changes, and shows only what comes back in a frame."""

    def __init__(self, session: Session, title: str = "") -> None:
        super().__init__()
        self.session, self.title = session, title
        self.heading = Readout(title, bold=True, fitted=True)
        self.header = QWidget()  # what the card shows beside the heading
        self._shown: dict[str, object] = {}

    def wanted(self, frame: Frame) -> bool:
        """Whether there is anything to show."""
        return True

    def display(self, frame: Frame) -> None:
        raise NotImplementedError

    def present(self, frame: Frame) -> None:
        if self._shown.get("wanted", True) != (wanted := self.wanted(frame)):
            self._shown["wanted"] = wanted
            self.setVisible(wanted)
        if self.isVisible():
            self.display(frame)

    def changed(self, name: str, *key: object) -> bool:
        """Whether a key differs from the last time, so that what depends on it must be redone."""
        same, self._shown[name] = self._shown.get(name) == key, key
        return not same

    def showEvent(self, event: QShowEvent) -> None:
        self.session.redraw()


class Card(QFrame):
    """Several panels become tabs. Those `above` and `below` show whichever tab is open."""

    def __init__(
        self, *pages: Panel, above: Sequence[Panel] = (), below: Sequence[Panel] = (), scrolls: bool = False
    ) -> None:
        super().__init__()
        self.pages = pages
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setFont(theme.font(13, bold=True))
        bodies, headers = QStackedWidget(), QStackedWidget()
        for page in pages:
            self.tabs.addTab(page.title)
            bodies.addWidget(page)
            headers.addWidget(page.header)
        self.tabs.currentChanged.connect(bodies.setCurrentIndex)
        self.tabs.currentChanged.connect(headers.setCurrentIndex)
        headers.setFixedHeight(theme.px(24))
        top = row(self.tabs if len(pages) > 1 else pages[0].heading, headers)
        top.setStretch(1, 1)
        headers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        body = column(*above, bodies, *below, *[None] * scrolls, spacing=4)
        body.setStretch(len(above), not scrolls)
        column(top, scrolling(body) if scrolls else body, spacing=2, parent=self).setContentsMargins(
            11, 6, 11, 8
        )
