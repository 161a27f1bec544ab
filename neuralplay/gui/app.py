"""Starting the application."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

from PySide6.QtCore import QEvent, QEventLoop, QSize, Qt, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QLayout

from neuralplay.analysis.preflight import Advice
from neuralplay.core.blas import BLAS_THREADS
from neuralplay.course.lessons import is_lesson, read_lesson
from neuralplay.errors import InputError
from neuralplay.experiment.presets import Setup, examples
from neuralplay.experiment.project import Project
from neuralplay.formats.tables.options import Notice
from neuralplay.gui.appearance import apply_preferences
from neuralplay.gui.crash_handler import contain_overrides, reporting_errors
from neuralplay.gui.main_window import MainWindow
from neuralplay.gui.panels.accuracy import AccuracyPanel
from neuralplay.gui.panels.activation import ActivationPanel
from neuralplay.gui.panels.chain import ChainPanel
from neuralplay.gui.panels.diagram.editor import DiagramEditor
from neuralplay.gui.panels.errors import ErrorsPanel
from neuralplay.gui.panels.hidden import HiddenPanel
from neuralplay.gui.panels.landscape import LandscapePanel
from neuralplay.gui.panels.layers import LayersPanel
from neuralplay.gui.panels.loss import LossPanel
from neuralplay.gui.panels.output.panel import OutputPanel
from neuralplay.gui.panels.pad.panel import PadPanel
from neuralplay.gui.panels.slope import SlopePanel
from neuralplay.gui.panels.weights import WeightsPanel
from neuralplay.gui.plotting import GarbageCollector
from neuralplay.gui.session.session import Session
from neuralplay.gui.storage.preferences import preferences
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.panel import Card, Panel
from neuralplay.sources import is_picture_set, is_project, is_table, open_source
from neuralplay.text.translation import _

FIGURES: dict[str, Callable[[Session], Panel]] = {
    "diagram": DiagramEditor,
    "output": OutputPanel,
    "loss": LossPanel,
    "activation": ActivationPanel,
    "weights": WeightsPanel,
    "landscape": LandscapePanel,
    "hidden": HiddenPanel,
    "errors": ErrorsPanel,
    "gradients": LayersPanel,
    "accuracy": AccuracyPanel,
    "chain": ChainPanel,
    "slope": SlopePanel,
}
FIGURE_SIZES = {"output": (480, 540), "slope": (900, 400), "chain": (860, 360)}  # where not the usual
ALWAYS_HAS_DISPLAY = sys.platform in ("win32", "darwin")


class Opening(NamedTuple):
    """What the window opens on."""

    project: Project | None  # None brings back the last work
    path: Path | None = None  # of the project's file
    notices: Sequence[Notice] = ()
    data: Path | None = None  # a table or a picture set, to read once the window shows
    lesson: tuple[Path, str] | None = None  # to start, after its file
    error: InputError | None = None  # why what was asked for could not be opened


class Application(QApplication):
    """On macOS, a file that is double-clicked or dropped on the program comes as an event, and not as an argument."""

    file_opened = Signal(object)  # its Path

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file() not in sys.argv:  # macOS sends the arguments too
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def has_display() -> bool:
    """Without one, Qt would abort the process."""
    if ALWAYS_HAS_DISPLAY:
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def application(*arguments: str) -> QApplication:
    """Qt's one application object, made if need be, with the user's preferences applied."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = Application(["neuralplay", *arguments])
    app.setApplicationName("neuralplay")
    contain_overrides()
    apply_preferences(preferences())
    return app


@contextmanager
def event_loop_settings() -> Iterator[None]:
    """How Python itself must behave while a window and a worker share it."""
    switch_interval = sys.getswitchinterval()
    was_collecting = gc.isenabled()
    sys.setswitchinterval(0.0005)  # so that a click in the middle of a job gets Python's lock at once
    collector = GarbageCollector(interval=2)  # or else the worker's thread might destroy widgets
    try:
        with BLAS_THREADS.fixed_at(1):
            yield
    finally:
        # A collection that starts by itself, inside a call to Qt, can deadlock on a widget. So none is left for it.
        collector.timer.stop()
        del collector
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        if was_collecting:
            gc.enable()
        sys.setswitchinterval(switch_interval)


def show(source: Project | str | None = None) -> Project:
    """Open the window, and return its project when it is closed."""
    opening = _opening(source)
    _check_window_can_open()
    return _run_window(application(), opening)


def launch() -> None:
    """The `neuralplay-app` program, for a double click. It has no console, so the window tells of any mistake.

    Files that are dropped on the program are its arguments. It opens the first.
    """
    try:
        _check_window_can_open()
    except InputError as error:
        sys.exit(str(error))
    app = application()  # first, since it sets the language of any message
    try:
        opening = _opening(sys.argv[1] if sys.argv[1:] else None)
    except InputError as error:
        opening = Opening(Setup().project(), error=error)
    _run_window(app, opening)


def _check_window_can_open() -> None:
    if not has_display():
        raise InputError(
            _("There is no display to open the window on. The command line needs none: see neuralplay --help.")
        )
    if threading.current_thread() is not threading.main_thread():
        raise InputError(_("The window can be opened only from the program's main thread."))


def _run_window(app: QApplication, opening: Opening) -> Project:
    with event_loop_settings():
        window = MainWindow(opening.project, opening.path)
        window.show()
        if opening.error:
            window.session.show_error(opening.error)
        if opening.notices:
            text = " ".join(notice.text for notice in opening.notices)
            window.session.show_message(Advice(text))
        if opening.data:
            window.opener.open(opening.data)
        if opening.lesson:
            window.controller.start_file(*opening.lesson)
        with reporting_errors(window), _opening_files(app, window):
            app.exec()
        window.close()
        window.deleteLater()
        return replace(window.session.project, view=window.session.saved_view())


@contextmanager
def _opening_files(app: QApplication, window: MainWindow) -> Iterator[None]:
    """Within this, the window opens the files that the system sends. A caller's own application keeps its events."""
    with ExitStack() as stack:
        if isinstance(app, Application):
            app.file_opened.connect(window.opener.open)
            stack.callback(app.file_opened.disconnect, window.opener.open)
        yield


def _opening(source: Project | str | None) -> Opening:
    if not isinstance(source, str):
        return Opening(source)
    if is_project(source):
        project, notices = open_source(source)
        return Opening(project, path=Path(source), notices=notices)
    if is_table(source) or is_picture_set(source):
        return Opening(Setup().project(), data=Path(source))
    if is_lesson(source):
        return Opening(Setup().project(), lesson=(Path(source), read_lesson(source)))
    project, notices = open_source(source)
    if source in examples():
        notices = [Notice(_(examples()[source].note))]
    return Opening(project, notices=notices)


def export_figure(project: Project, name: str, path: Path, kind: str) -> None:
    """Draw one panel out of sight, and save its figure."""
    if name not in FIGURES:
        message = _("There is no figure called “{name}”. The figures are: {names}.")
        raise InputError(message.format(name=name, names=", ".join(FIGURES)))
    app = application() if ALWAYS_HAS_DISPLAY else application("-platform", "offscreen")
    with event_loop_settings():
        _draw_figure(app, project, name, path, kind)


def _draw_figure(app: QApplication, project: Project, name: str, path: Path, kind: str) -> None:
    session = Session(project)
    if name == "output" and project.now.data.table.heading.picture:
        panel: Panel = PadPanel(session)
    else:
        panel = FIGURES[name](session)
    card = Card(panel)
    card.setStyleSheet(theme.style_sheet())
    cast(QLayout, card.layout()).setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
    card.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    card.resize(_figure_size(project, name))
    session.drawn.connect(panel.present)
    card.show()
    try:
        while not session.frame_loop.settled:
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        if figure := panel.figure(session.frame()):
            figure.save(path, kind)
    finally:
        session.close()
        card.deleteLater()


def _figure_size(project: Project, name: str) -> QSize:
    if name == "diagram":
        columns = len(project.network.sizes)
        if project.now.data.table.heading.picture:
            return QSize(max(1100, 280 * columns), 560)
        return QSize(max(860, 100 * columns), 480)
    return QSize(*FIGURE_SIZES.get(name, (480, 400)))
