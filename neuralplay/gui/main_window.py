"""The main window. For a new language or theme, it keeps the session and makes its menus and panels anew."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMainWindow
from shiboken6 import delete

from neuralplay.experiment.presets import Setup
from neuralplay.experiment.project import Project
from neuralplay.gui.appearance import apply_preferences
from neuralplay.gui.compare.window import CompareWindow
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.menus.actions import Actions
from neuralplay.gui.menus.commands import MenuTargets, is_in_talk
from neuralplay.gui.menus.opening import Opener
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.frame_loop import Task
from neuralplay.gui.session.session import Session
from neuralplay.gui.storage.preferences import prefer, preferences
from neuralplay.gui.storage.project_files import ProjectFiles
from neuralplay.gui.style import theme
from neuralplay.gui.teaching.playground import Playground
from neuralplay.gui.teaching.windows import Teaching
from neuralplay.gui.widgets.fields import enter_what_is_typed
from neuralplay.gui.widgets.formula import prepare_typesetting
from neuralplay.gui.workspace import Workspace

DEFAULT_SIZE = QSize(1600, 900)
START_UP_MILLISECONDS = 300  # after which the first frame is done
FULL_SCREEN = Qt.WindowState.WindowFullScreen


class MainWindow(QMainWindow):
    def __init__(self, project: Project | None = None, path: Path | None = None) -> None:
        """Without a project, it comes back as it was last time. The first time, it opens the course."""
        super().__init__()
        self.setAcceptDrops(True)
        self.session = Session(project or Setup().project(), self)
        self.files = ProjectFiles(self, self.session, path, restore=project is None)
        self.controller = LessonController(self.session, self.files)
        self.teaching = Teaching(self, self.session, self.controller)
        self.opener = Opener(self, self.session, self.files, self.controller, self.teaching.mark)
        self.is_presenting = False
        self.comparing: CompareWindow | None = None
        self._preferences = preferences()
        self.commands = self._make_commands()
        self.workspace = Workspace(self.session, self.commands)
        for _step in self.workspace.building(self.controller):
            pass  # there is nobody to answer in between, since the window does not show yet
        self.workspace.set_sizes(self._preferences.layout)
        self._adopt_workspace()
        self._show_workspace()
        self.session.drawn.connect(self._display)
        self.teaching.renew(self._playground())
        self._set_size(self._preferences.size)
        self.controller.talk_finished.connect(self._stop_presenting)
        QTimer.singleShot(START_UP_MILLISECONDS, self, prepare_typesetting)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        if project is None and not self._preferences.welcomed:
            prefer(welcomed=True)
            if not self.files.restored:
                self.controller.start("lesson-1")
                self.session.forget_undo()

    def choose(self, **changes: object) -> None:
        """Change the language, the theme or the text size. The work is not touched."""
        self._preferences = self._preferences.but(**changes)
        prefer(**changes)
        self.session.frame_loop.take_turns(self._renewing())

    def compare(self) -> None:
        if self.comparing is None:
            self.comparing = CompareWindow(self, self.session, self.files.worker)
        self.comparing.open_for_project()

    def reset_layout(self) -> None:
        self.session.set_view(enlarged="")
        self.workspace.set_sizes([])

    def toggle_enlarged(self) -> None:
        self.workspace.toggle_enlarged()

    def toggle_full_screen(self) -> None:
        """A talk's full screen is a presentation."""
        if self.is_presenting or is_in_talk(self.session.frame()):
            self.toggle_presenting()
        else:
            self.setWindowState(self.windowState() ^ FULL_SCREEN)

    def toggle_presenting(self) -> None:
        """Full screen, without the menus, and with text and lines that a class can see."""
        self.is_presenting = not self.is_presenting
        self.session.frame_loop.take_turns(self._following_presenting())

    def _display(self, frame: Frame) -> None:
        try:
            self.workspace.display(frame)
        finally:
            self._hold_picture(self.session.frame_loop.has_tasks or self.workspace.is_setting_up)

    def _hold_picture(self, is_held: bool) -> None:
        """The last picture stays on the screen while panels are half made, since those show nothing true."""
        was_held = not self.updatesEnabled()
        self.setUpdatesEnabled(not is_held)
        if was_held and not is_held:
            # Qt drops a request to paint that comes while updates are off, and then waits for it for ever.
            QCoreApplication.postEvent(self, QEvent(QEvent.Type.UpdateRequest))

    def _make_commands(self) -> Actions:
        targets = MenuTargets(
            self,
            self.session,
            self.files,
            self.opener,
            self.controller,
            self._preferences,
            self.choose,
            self.reset_layout,
            self.compare,
            self.toggle_enlarged,
            self.toggle_full_screen,
            self.toggle_presenting,
            self.is_presenting,
            self.teaching.add_step,
            self.teaching.edit,
            self.teaching.mark,
        )
        commands = Actions(targets)
        if self.is_presenting:
            commands.bar.setFixedHeight(0)  # a hidden one would lose its shortcuts
        return commands

    def _adopt_workspace(self) -> None:
        """Style it and arrange its cards, out of sight."""
        self.setStyleSheet(theme.style_sheet())
        self.setMenuBar(self.commands.bar)
        self.workspace.setParent(self)
        self.workspace.display(self.session.frame())
        for worker in self.session.worker, self.files.worker:
            worker.slow.connect(self.workspace.show_work)

    def _show_workspace(self) -> None:
        self.setCentralWidget(self.workspace)
        QTimer.singleShot(0, self.workspace, self.workspace.setFocus)

    def _playground(self) -> Playground:
        return Playground(self._open_tabs, self.workspace.panel_titles(), self._present)

    def _open_tabs(self) -> tuple[str, ...]:
        """Of whichever workspace there is by then: the editor outlives one by a few turns."""
        return self.workspace.open_tabs()

    def _present(self) -> None:
        if not self.is_presenting:
            self.toggle_presenting()

    def _stop_presenting(self) -> None:
        if self.is_presenting:
            self.toggle_presenting()

    def _following_presenting(self) -> Task:
        # With no least size of its own, a window grows out of full screen when its panels ask for more room.
        self.setMinimumSize(QSize(1, 1) if self.is_presenting else QSize(0, 0))
        yield from self._renewing()
        state = self.windowState()
        self.setWindowState(state | FULL_SCREEN if self.is_presenting else state & ~FULL_SCREEN)

    def _follow_system_theme(self) -> None:
        if self._preferences.theme == "system":
            self.session.frame_loop.take_turns(self._renewing())

    def _renewing(self) -> Task:
        """Make every window's widgets anew, in the look that is now wanted."""
        self._hold_picture(True)
        apply_preferences(self._preferences, self.screen().size() if self.is_presenting else None)
        yield from self._renewing_workspace()
        yield
        yield from self._renewing_comparison()
        yield
        self.teaching.renew(self._playground())

    def _renewing_workspace(self) -> Task:
        commands = self._make_commands()
        yield
        workspace = Workspace(self.session, commands)
        yield from workspace.building(self.controller)
        yield
        enter_what_is_typed()
        sizes = self.workspace.sizes
        self.session.frame_loop.forget_queries()
        delete(self.workspace)  # at once, or the new style sheet would be spent on it too
        self.session.hold(None)  # any drag has ended with its widget
        self.commands = commands
        self.workspace = workspace
        workspace.set_sizes(sizes)
        yield
        self._adopt_workspace()
        yield
        self._show_workspace()

    def _renewing_comparison(self) -> Task:
        if self.comparing:
            was_running = yield from self.comparing.coming_to_rest()
            renewed = CompareWindow(self, self.session, self.files.worker)
            renewed.take_over(self.comparing, was_running)
            self._drop_comparison()
            self.comparing = renewed

    def _drop_comparison(self) -> None:
        if self.comparing:
            self.comparing.close()
            self.comparing.worker.close()
            self.comparing.deleteLater()
            self.comparing = None

    def _set_size(self, size: tuple[int, int] | None) -> None:
        room = self.screen().availableSize()
        wanted = QSize(*size) if size else DEFAULT_SIZE
        self.resize(room.boundedTo(wanted))
        if wanted.width() >= room.width() or wanted.height() >= room.height():
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def closeEvent(self, event: QCloseEvent) -> None:
        enter_what_is_typed()
        self.session.finish()
        may_close = self.files.close()
        event.setAccepted(may_close)
        if may_close:
            prefer(layout=self.workspace.sizes)
            if not self.isFullScreen():
                prefer(size=(self.width(), self.height()))
            self._drop_comparison()
            self.teaching.close()
            self.session.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.is_presenting and event.key() == Qt.Key.Key_Escape:
            self.toggle_presenting()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.take(event.mimeData())
        event.acceptProposedAction()
