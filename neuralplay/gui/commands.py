"""Every command, in one table. The menus, the toolbar and the list of shortcuts are all made from it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMainWindow

from neuralplay.analysis.obstacles import Advice
from neuralplay.arithmetic import markdown
from neuralplay.course.lessons import course, lesson_from
from neuralplay.edits.settings import pin, set_look, unpin
from neuralplay.edits.weights import new_weights, reset
from neuralplay.gui.dialogs.help import show_about, show_shortcuts
from neuralplay.gui.dialogs.lesson_export import LessonDialog
from neuralplay.gui.exporting import file_exports, picture_exports
from neuralplay.gui.files import Files
from neuralplay.gui.opening import Opener
from neuralplay.gui.preferences import TEXT_SIZES, Preferences
from neuralplay.gui.progress import is_finished
from neuralplay.gui.session import Session
from neuralplay.gui.tutor import Tutor
from neuralplay.setups import Setup, examples
from neuralplay.stepping import Batch, Walk
from neuralplay.text import LANGUAGES, InputError, _, ngettext

Key = QKeySequence.StandardKey
Entry = tuple[str, Callable[[], object]]


class Parts(NamedTuple):
    """What the commands work on."""

    window: QMainWindow
    session: Session
    files: Files
    opener: Opener
    tutor: Tutor
    chosen: Preferences
    choose: Callable[..., None]
    reset_layout: Callable[[], None]
    compare: Callable[[], None]


class Command(NamedTuple):
    text: str
    run: Callable[[], object]
    keys: str | QKeySequence.StandardKey = ""
    tip: str = ""
    enabled: Callable[[], object] = lambda: True


class Listing(NamedTuple):
    """Entries that are made each time that their menu opens. Without a text they join the menu itself."""

    text: str
    entries: Callable[[], Iterable[Entry]]
    ticked: Callable[[], int] | None = None  # the index of the one in force


Menu = dict[str, Command | Listing | None]  # None is a separator


def commands(parts: Parts) -> dict[str, tuple[str, Menu]]:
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
                "shortcuts": Command(_("&Keyboard shortcuts"), partial(show_shortcuts, parts.window), "F1"),
                "about": Command(_("&About neuralplay"), partial(show_about, parts.window)),
            },
        ),
    }


def _file(parts: Parts) -> Menu:
    window, session, files = parts.window, parts.session, parts.files
    return {
        "new": Command(_("&New"), lambda: session.open(Setup().project()), Key.New),
        "open": Command(_("&Open…"), parts.opener.choose, Key.Open),
        "recent": Listing(_("Open &recent"), files.recent),
        "recover": Listing(_("Recover unsaved &work"), files.recoverable),
        "-1": None,
        "save": Command(_("&Save"), files.save, Key.Save),
        "save_as": Command(_("Save &as…"), files.save_as, "Ctrl+Shift+S"),
        "save_lesson": Command(_("Save as &lesson…"), lambda: LessonDialog(window, session.project).open()),
        "export": Listing(_("&Export"), partial(file_exports, window, session, files.worker)),
        "save_picture": Listing(_("Save a &picture of"), partial(picture_exports, window, session, copying=False)),
        "-2": None,
        "quit": Command(_("&Quit"), window.close, "Ctrl+Q"),
    }


def _edit(parts: Parts) -> Menu:
    session, clipboard = parts.session, QGuiApplication.clipboard()
    return {
        "undo": Command(_("&Undo"), session.undo, Key.Undo, _("Take back the last edit or run of training."),
                        lambda: session.document.past),
        "redo": Command(_("&Redo"), session.redo, Key.Redo, _("Bring back what was undone."),
                        lambda: session.document.future),
        "-": None,
        "paste": Command(_("&Paste a table or a Playground link"), lambda: parts.opener.take(clipboard.mimeData()),
                         Key.Paste),
        "copy_picture": Listing(_("Copy a p&icture of"), partial(picture_exports, parts.window, session, copying=True)),
        "copy_working": Command(_("Copy &working"), partial(_copy_working, session), "Ctrl+Shift+C",
                                _("Copy this sample's whole calculation as Markdown.")),
    }  # fmt: skip


def _train(session: Session, compare: Callable[[], None]) -> Menu:
    def is_under_way() -> bool:
        return any(session.project.now.position)

    return {
        "play": Command(_("&Train or pause"), lambda: session.pause() if session.pace.playing else session.play(),
                        "Ctrl+Return",
                        _("Training nudges every weight, again and again, in the direction that lowers the loss.")),
        "step": Command(_("&Step"), session.step, "Ctrl+.",
                        _("Take one step of training. An epoch is one pass through all the training rows.")),
        "back": Command(_("Step &back"), session.step_back, "Ctrl+,", _("Go back one step. Nothing is lost."),
                        lambda: session.view.walk or is_under_way()),
        "-1": None,
        "reset": Command(_("&Reset"), partial(session.restart, reset), "Ctrl+R",
                         _("Go back to the weights that training began from."), is_under_way),
        "new_weights": Command(_("&New random weights"), partial(session.restart, new_weights), "Ctrl+Shift+R",
                               _("Start again from new random weights. Where a network starts can decide where it ends.")),
        "-2": None,
        "pin": Command(_("&Pin this run"), partial(session.edit, pin), "Ctrl+P", enabled=is_under_way),
        "unpin": Command(_("Remo&ve the pins"), partial(session.edit, unpin), enabled=lambda: session.project.pins),
        "compare": Command(_("&Compare…"), compare, "Ctrl+M",
                           _("Train many runs at once, to see what a setting does and how much is luck.")),
    }  # fmt: skip


def _view(parts: Parts) -> Menu:
    session, chosen, choose = parts.session, parts.chosen, parts.choose
    decimals = {
        count: ngettext("{count} decimal", "{count} decimals", count).format(count=count) for count in range(1, 9)
    }
    themes = {"system": _("As the system"), "light": _("Light"), "dark": _("Dark")}
    size = TEXT_SIZES.index(chosen.text_size)
    larger, smaller = TEXT_SIZES[min(size + 1, len(TEXT_SIZES) - 1)], TEXT_SIZES[max(size - 1, 0)]
    return {
        "show_all": Command(_("Show all &controls"), partial(session.edit, set_look, hidden=()),
                            tip=_("Some controls are put away, to keep this experiment simple."),
                            enabled=lambda: session.project.look.hidden),
        "fit": Command(_("Show &all the data"), partial(session.look, viewport=None), "Ctrl+Home",
                       enabled=lambda: session.view.viewport),
        "precision": _one_of(_("&Precision"), decimals, lambda: session.view.decimals, session.look, "decimals"),
        "-": None,
        "larger": Command(_("&Larger text"), partial(choose, text_size=larger), Key.ZoomIn),
        "smaller": Command(_("&Smaller text"), partial(choose, text_size=smaller), Key.ZoomOut),
        "normal": Command(_("&Normal text"), partial(choose, text_size=100), "Ctrl+0"),
        "theme": _one_of(_("&Theme"), themes, lambda: chosen.theme, choose, "theme"),
        "language": _one_of("Language · 언어", {"system": _("As the system"), **LANGUAGES}, lambda: chosen.language,
                            choose, "language"),
        "layout": Command(_("&Reset the layout"), parts.reset_layout),
    }  # fmt: skip


def _course(parts: Parts) -> Menu:
    tutor, session = parts.tutor, parts.session

    def lessons() -> Iterator[Entry]:
        for number, name in enumerate(course(), start=1):
            yield f"{number}. {_(lesson_from(name).title)}{'  ✓' * is_finished(name)}", partial(tutor.start, name)

    def in_lesson() -> bool:
        return session.project.work is not None

    return {
        "lessons": Listing("", lessons),
        "-": None,
        "again": Command(_("Start this lesson &again"), tutor.start_again, enabled=in_lesson),
        "new_student": Command(_("&Begin as a new student"), tutor.start_as_new_student, enabled=in_lesson),
        "earlier": Listing(_("&Earlier work"), tutor.earlier_work),
        "open_lesson": Command(_("&Open a teacher's lesson…"), parts.opener.choose),
        "free_play": Command(_("&Free play"), tutor.leave, enabled=in_lesson),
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
        walk = frame.view.walk or Walk(Batch(frame.now), 0)
        QGuiApplication.clipboard().setText(markdown(walk, frame.view.decimals, frame.view.threshold, frame.conceal))
        session.tell(Advice(_("The working is on the clipboard, as Markdown.")))
    except InputError as error:
        session.refuse(error)
