"""The main window. It keeps the work, and can make its menus and panels anew around it."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMenuBar

from neuralplay.gui import theme
from neuralplay.gui.actions import Actions
from neuralplay.gui.appearance import apply_preferences
from neuralplay.gui.commands import Parts
from neuralplay.gui.compare.window import CompareWindow
from neuralplay.gui.desk import Desk
from neuralplay.gui.files import Files
from neuralplay.gui.opening import Opener
from neuralplay.gui.preferences import prefer, preferences
from neuralplay.gui.session import Session
from neuralplay.gui.tutor import Tutor
from neuralplay.project import Project
from neuralplay.setups import Setup

ROOMY = QSize(1600, 900)


class Window(QMainWindow):
    def __init__(self, project: Project | None = None, path: Path | None = None) -> None:
        """Without a project, it comes back as it was last time. The first time, it opens the course."""
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session = Session(project or Setup().project(), self)
        self.files = Files(self, session, path, restore=project is None)
        self.tutor = Tutor(session, self.files)
        self.opener = Opener(self, session, self.files, self.tutor)
        self.comparing: CompareWindow | None = None
        self._chosen = preferred = preferences()
        self._furnish(preferred.layout)
        self._place(preferred.size)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        if project is None and not preferred.welcomed:
            prefer(welcomed=True)
            if not self.files.restored:
                self.tutor.start("lesson-1")

    def choose(self, **changes: object) -> None:
        """Change the language, the theme or the text size. The work is not touched."""
        self._chosen = self._chosen.but(**changes)
        prefer(**changes)
        QTimer.singleShot(0, self, self._refurnish)  # once the menu that asked has closed

    def compare(self) -> None:
        self.comparing = self.comparing or CompareWindow(self, self.session)
        self.comparing.open_for_project()

    def reset_layout(self) -> None:
        self.desk.set_sizes([])

    def _furnish(self, sizes: list[list[int]]) -> None:
        self.setMenuBar(QMenuBar())
        parts = Parts(
            self,
            self.session,
            self.files,
            self.opener,
            self.tutor,
            self._chosen,
            self.choose,
            self.reset_layout,
            self.compare,
        )
        self.commands = Actions(parts)
        self.desk = Desk(self.session, self.commands, self.tutor)
        self.setStyleSheet(theme.style_sheet())
        self.setCentralWidget(self.desk)
        for worker in self.session.worker, self.files.worker:
            worker.slow.connect(self.desk.show_work)
        self.desk.set_sizes(sizes)
        QTimer.singleShot(0, self.desk, self.desk.setFocus)

    def _follow_system_theme(self) -> None:
        if self._chosen.theme == "system":
            self._refurnish()

    def _refurnish(self) -> None:
        self.session.drawn.disconnect(self.desk.display)
        self.session.turns.forget_chores()
        apply_preferences(self._chosen)
        self._furnish(self.desk.sizes)
        if self.comparing:
            renewed = CompareWindow(self, self.session)
            renewed.take_over(self.comparing)
            self._drop_comparison()
            self.comparing = renewed

    def _drop_comparison(self) -> None:
        if self.comparing:
            self.comparing.close()
            self.comparing.worker.close()
            self.comparing.deleteLater()
            self.comparing = None

    def _place(self, size: tuple[int, int] | None) -> None:
        room = self.screen().availableSize()
        wanted = QSize(*size) if size else ROOMY
        self.resize(room.boundedTo(wanted))
        if wanted.width() >= room.width() or wanted.height() >= room.height():
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.pause()
        event.setAccepted(self.files.close())
        if event.isAccepted():
            prefer(layout=self.desk.sizes, size=(self.width(), self.height()))
            self._drop_comparison()
            self.session.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.take(event.mimeData())
        event.acceptProposedAction()
