"""Every command, in one table. The menus, the toolbar and the list of shortcuts are all made from it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMainWindow

from neuralplay.analysis.preflight import Advice
from neuralplay.analysis.working import markdown
from neuralplay.course.lessons import course, lesson_from
from neuralplay.errors import InputError
from neuralplay.experiment.edits.settings import pin, set_look, unpin
from neuralplay.experiment.edits.weights import new_weights, reset
from neuralplay.experiment.presets import Setup, examples
from neuralplay.experiment.stepper import BatchSteps, StepCursor
from neuralplay.gui.dialogs.help import show_about, show_shortcuts
from neuralplay.gui.dialogs.lesson_export import LessonDialog
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.menus.exporting import file_exports, picture_exports
from neuralplay.gui.menus.opening import Opener
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.storage.preferences import TEXT_SIZES, Preferences
from neuralplay.gui.storage.progress import is_finished
from neuralplay.gui.storage.project_files import ProjectFiles
from neuralplay.text.translation import LANGUAGES, _, ngettext

Key = QKeySequence.StandardKey
Entry = tuple[str, Callable[[], object]]


class MenuTargets(NamedTuple):
    """What the commands work on."""

    window: QMainWindow
    session: Session
    files: ProjectFiles
    opener: Opener
    controller: LessonController
    chosen: Preferences
    choose: Callable[..., None]
    reset_layout: Callable[[], None]
    compare: Callable[[], None]


class MenuCommand(NamedTuple):
    text: str
    run: Callable[[], object]
    keys: str | QKeySequence.StandardKey = ""
    tip: str = ""
    enabled: Callable[[Frame], object] = lambda _frame: True


class Listing(NamedTuple):
    """Entries that are made each time that their menu opens. Without a text they join the menu itself."""

    text: str
    entries: Callable[[], Iterable[Entry]]
    ticked: Callable[[], int] | None = None  # the index of the one in force


Menu = dict[str, MenuCommand | Listing | None]  # None is a separator


def commands(parts: MenuTargets) -> dict[str, tuple[str, Menu]]:
    return {
        "file": (_("&File"), _file(parts)),
        "edit": (_("&Edit"), _edit(parts)),
        "train": (_("&Train"), _train(parts.session, parts.compare)),
        "view": (_("&View"), _view(parts)),
        "course": (_("&Course"), _course(parts)),
        "examples": (_("E&xamples"), _examples(parts.session)),
        "help": (
            _("&Help"),
            {
                "shortcuts": MenuCommand(_("&Keyboard shortcuts"), partial(show_shortcuts, parts.window), "F1"),
                "about": MenuCommand(_("&About neuralplay"), partial(show_about, parts.window)),
            },
        ),
    }


def _file(parts: MenuTargets) -> Menu:
    window, session, files = parts.window, parts.session, parts.files
    return {
        "new": MenuCommand(_("&New"), lambda: session.open(Setup().project()), Key.New),
        "open": MenuCommand(_("&Open…"), parts.opener.choose, Key.Open),
        "recent": Listing(_("Open &recent"), files.recent),
        "recover": Listing(_("Recover unsaved &work"), files.recoverable),
        "-1": None,
        "save": MenuCommand(_("&Save"), files.save, Key.Save),
        "save_as": MenuCommand(_("Save &as…"), files.save_as, "Ctrl+Shift+S"),
        "save_lesson": MenuCommand(_("Save as &lesson…"), lambda: LessonDialog(window, session.project).open()),
        "export": Listing(_("&Export"), partial(file_exports, window, session, files.worker)),
        "save_picture": Listing(_("Save a &picture of"), partial(picture_exports, window, session, copying=False)),
        "-2": None,
        "quit": MenuCommand(_("&Quit"), window.close, "Ctrl+Q"),
    }


def _edit(parts: MenuTargets) -> Menu:
    session, clipboard = parts.session, QGuiApplication.clipboard()
    return {
        "undo": MenuCommand(_("&Undo"), session.undo, Key.Undo, _("Take back the last edit or run of training."),
                        lambda frame: frame.can_undo),
        "redo": MenuCommand(_("&Redo"), session.redo, Key.Redo, _("Bring back what was undone."),
                        lambda frame: frame.can_redo),
        "-": None,
        "paste": MenuCommand(_("&Paste a table or a Playground link"), lambda: parts.opener.take(clipboard.mimeData()),
                         Key.Paste),
        "copy_picture": Listing(_("Copy a p&icture of"), partial(picture_exports, parts.window, session, copying=True)),
        "copy_working": MenuCommand(_("Copy &working"), partial(_copy_working, session), "Ctrl+Shift+C",
                                _("Copy this sample's whole calculation as Markdown.")),
    }  # fmt: skip


def _train(session: Session, compare: Callable[[], None]) -> Menu:
    def is_under_way(frame: Frame) -> bool:
        return any(frame.now.position)

    return {
        "play": MenuCommand(_("&Train or pause"), session.play_or_pause,
                        "Ctrl+Return",
                        _("Training nudges every weight, again and again, in the direction that lowers the loss.")),
        "step": MenuCommand(_("&Step"), session.step, "Ctrl+.",
                        _("Take one step of training. An epoch is one pass through all the training rows.")),
        "back": MenuCommand(_("Step &back"), session.step_back, "Ctrl+,", _("Go back one step. Nothing is lost."),
                        lambda frame: frame.view.cursor or is_under_way(frame)),
        "-1": None,
        "reset": MenuCommand(_("&Reset"), partial(session.restart, reset), "Ctrl+R",
                         _("Go back to the weights that training began from."), is_under_way),
        "new_weights": MenuCommand(_("&New random weights"), partial(session.restart, new_weights), "Ctrl+Shift+R",
                               _("Start again from new random weights. Where a network starts can decide where it ends.")),
        "-2": None,
        "pin": MenuCommand(_("&Pin this run"), partial(session.edit, pin), "Ctrl+P", enabled=is_under_way),
        "unpin": MenuCommand(_("Remo&ve the pins"), partial(session.edit, unpin), enabled=lambda frame: frame.project.pins),
        "compare": MenuCommand(_("&Compare…"), compare, "Ctrl+M",
                           _("Train many runs at once, to see what a setting does and how much is luck.")),
    }  # fmt: skip


def _view(parts: MenuTargets) -> Menu:
    session, chosen, choose = parts.session, parts.chosen, parts.choose
    decimals = {
        count: ngettext("{count} decimal", "{count} decimals", count).format(count=count) for count in range(1, 9)
    }
    themes = {"system": _("As the system"), "light": _("Light"), "dark": _("Dark")}
    size = TEXT_SIZES.index(chosen.text_size)
    larger, smaller = TEXT_SIZES[min(size + 1, len(TEXT_SIZES) - 1)], TEXT_SIZES[max(size - 1, 0)]
    return {
        "show_all": MenuCommand(_("Show all &controls"), partial(session.edit, set_look, hidden_controls=()),
                            tip=_("Some controls are put away, to keep this experiment simple."),
                            enabled=lambda frame: frame.project.look.hidden_controls),
        "fit": MenuCommand(_("Show &all the data"), partial(session.set_view, viewport=None), "Ctrl+Home",
                       enabled=lambda frame: frame.view.viewport),
        "precision": _one_of(_("&Precision"), decimals, lambda: session.view.decimals, session.set_view, "decimals"),
        "-": None,
        "larger": MenuCommand(_("&Larger text"), partial(choose, text_size=larger), Key.ZoomIn),
        "smaller": MenuCommand(_("&Smaller text"), partial(choose, text_size=smaller), Key.ZoomOut),
        "normal": MenuCommand(_("&Normal text"), partial(choose, text_size=100), "Ctrl+0"),
        "theme": _one_of(_("&Theme"), themes, lambda: chosen.theme, choose, "theme"),
        "language": _one_of("Language · 언어", {"system": _("As the system"), **LANGUAGES}, lambda: chosen.language,
                            choose, "language"),
        "layout": MenuCommand(_("&Reset the layout"), parts.reset_layout),
    }  # fmt: skip


def _course(parts: MenuTargets) -> Menu:
    controller = parts.controller

    def lessons() -> Iterator[Entry]:
        for number, name in enumerate(course(), start=1):
            yield f"{number}. {_(lesson_from(name).title)}{'  ✓' * is_finished(name)}", partial(controller.start, name)

    def in_lesson(frame: Frame) -> bool:
        return frame.project.work is not None

    return {
        "lessons": Listing("", lessons),
        "-": None,
        "again": MenuCommand(_("Start this lesson &again"), controller.start_again, enabled=in_lesson),
        "new_student": MenuCommand(_("&Begin as a new student"), controller.start_as_new_student, enabled=in_lesson),
        "earlier": Listing(_("&Earlier work"), controller.earlier_work),
        "open_lesson": MenuCommand(_("&Open a teacher's lesson…"), parts.opener.choose),
        "free_play": MenuCommand(_("&Free play"), controller.leave, enabled=in_lesson),
    }


def _examples(session: Session) -> Menu:
    def start(name: str) -> None:
        session.open(examples()[name].project(), _(examples()[name].note))

    def entries(group: str) -> Iterator[Entry]:
        return ((_(each.title), partial(start, name)) for name, each in examples().items() if each.group == group)

    groups = {
        "gates": _("Logic gates"),
        "shapes": _("Shapes"),
        "tables": _("Real data"),
        "worked": _("Worked examples"),
    }
    return {group: Listing(title, partial(entries, group)) for group, title in groups.items()}


def _one_of(
    title: str, options: dict[Any, str], present: Callable[[], object], change: Callable[..., None], name: str
) -> Listing:
    entries = [(text, partial(change, **{name: value})) for value, text in options.items()]
    return Listing(title, lambda: entries, lambda: list(options).index(present()))


def _copy_working(session: Session) -> None:
    """Outside the step-through, the sample is the one that training would take next."""
    frame = session.frame()
    try:
        cursor = frame.view.cursor or StepCursor(BatchSteps(frame.now), 0)
        QGuiApplication.clipboard().setText(markdown(cursor, frame.view.decimals, frame.view.threshold, frame.conceal))
        session.show_message(Advice(_("The working is on the clipboard, as Markdown.")))
    except InputError as error:
        session.show_error(error)
