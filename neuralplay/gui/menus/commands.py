"""Every command, in one table. The menus, the toolbar and the list of shortcuts are all made from it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMainWindow

from neuralplay.analysis.preflight import Advice
from neuralplay.analysis.working import markdown
from neuralplay.course.lessons import course, lesson_from
from neuralplay.course.outline import lesson_title
from neuralplay.errors import InputError
from neuralplay.experiment.edits.settings import set_look, unpin
from neuralplay.experiment.edits.weights import new_weights, reset
from neuralplay.experiment.presets import Setup, examples
from neuralplay.experiment.stepper import BatchSteps, StepCursor
from neuralplay.gui.dialogs.help import show_about, show_shortcuts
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
Keys = str | QKeySequence.StandardKey
Entry = tuple[str, Callable[[], object]]  # a text, and what choosing it does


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
    toggle_enlarged: Callable[[], None]
    toggle_full_screen: Callable[[], None]
    toggle_presenting: Callable[[], None]
    is_presenting: bool
    add_step: Callable[[], None]
    edit_lesson: Callable[[], object]
    mark: Callable[[], None]


class MenuCommand(NamedTuple):
    """One line of a menu. `enabled` says, by a true or false value, whether it applies in a frame."""

    text: str
    run: Callable[[], object]
    keys: Keys | list[Keys] = ""  # of several, the menu shows the first
    tip: str = ""
    enabled: Callable[[Frame], object] = lambda _frame: True
    in_every_window: bool = False  # whether its keys work in Compare and the teacher's windows too


class Listing(NamedTuple):
    """Entries that are made each time that their menu opens. Without a text they join the menu itself."""

    text: str
    entries: Callable[[], Iterable[Entry]]
    ticked: Callable[[], int] | None = None  # the index of the one in force


Menu = dict[str, MenuCommand | Listing | None]  # None is a separator


def commands(targets: MenuTargets) -> dict[str, tuple[str, Menu]]:
    """The title and the entries of each menu, by its name."""
    return {
        "file": (_("&File"), _file(targets)),
        "edit": (_("&Edit"), _edit(targets)),
        "train": (_("&Train"), _train(targets.session, targets.compare)),
        "view": (_("&View"), _view(targets)),
        "course": (_("&Course"), _course(targets)),
        "examples": (_("E&xamples"), _examples(targets.session)),
        "help": (_("&Help"), _help(targets.window)),
    }


def _file(targets: MenuTargets) -> Menu:
    window = targets.window
    session = targets.session
    files = targets.files
    return {
        "new": MenuCommand(_("&New"), lambda: session.open(Setup().project()), Key.New),
        "open": MenuCommand(_("&Open…"), targets.opener.choose, Key.Open),
        "open_pictures": MenuCommand(_("Open a &folder of pictures…"), targets.opener.choose_pictures),
        "recent": Listing(_("Open &recent"), files.recent),
        "recover": Listing(_("Recover unsaved &work"), files.recoverable),
        "-1": None,
        "save": MenuCommand(_("&Save"), files.save, Key.Save),
        "save_as": MenuCommand(_("Save &as…"), files.save_as, "Ctrl+Shift+S"),
        "hand_in": MenuCommand(_("&Hand in…"), targets.controller.hand_in, enabled=_is_in_lesson),
        "export": Listing(_("&Export"), partial(file_exports, window, session, files.worker)),
        "save_picture": Listing(
            _("Save a &picture of"), partial(picture_exports, window, session, files.worker, copying=False)
        ),
        "-2": None,
        "add_step": MenuCommand(
            _("A&dd this as a step"),
            targets.add_step,
            "Ctrl+Shift+L",
            tip=_("Put this experiment and its view into the lesson that you are writing."),
        ),
        "edit_lesson": MenuCommand(_("&Lesson editor…"), targets.edit_lesson, "Ctrl+L"),
        "mark": MenuCommand(_("&Mark homework…"), targets.mark, "Ctrl+Shift+M"),
        "-3": None,
        "quit": MenuCommand(_("&Quit"), window.close, "Ctrl+Q", in_every_window=True),
    }


def _edit(targets: MenuTargets) -> Menu:
    session = targets.session

    def paste() -> None:
        targets.opener.take(QGuiApplication.clipboard().mimeData())

    pictures = partial(picture_exports, targets.window, session, targets.files.worker, copying=True)
    return {
        "undo": MenuCommand(
            _("&Undo"),
            session.undo,
            Key.Undo,
            tip=_("Take back the last edit or run of training."),
            enabled=lambda frame: frame.can_undo,
        ),
        "redo": MenuCommand(
            _("&Redo"),
            session.redo,
            Key.Redo,
            tip=_("Bring back what was undone."),
            enabled=lambda frame: frame.can_redo,
        ),
        "-": None,
        "paste": MenuCommand(_("&Paste a table or a Playground link"), paste, Key.Paste),
        "copy_picture": Listing(_("Copy a p&icture of"), pictures),
        "copy_working": MenuCommand(
            _("Copy &working"),
            partial(_copy_working, session),
            "Ctrl+Shift+C",
            tip=_("Copy this sample's whole calculation as Markdown."),
        ),
    }


def _train(session: Session, compare: Callable[[], None]) -> Menu:
    return {
        "play": MenuCommand(
            _("&Train or pause"),
            session.play_or_pause,
            ["Ctrl+Return", "Ctrl+Enter"],
            tip=_("Training nudges every weight, again and again, in the direction that lowers the loss."),
        ),
        "step": MenuCommand(
            _("&Step"),
            session.step,
            "Ctrl+]",
            tip=_("Take one step of training. An epoch is one pass through all the training rows."),
        ),
        "back": MenuCommand(
            _("Step &back"),
            session.step_back,
            "Ctrl+[",
            tip=_("Go back one step. Nothing is lost."),
            enabled=_can_step_back,
        ),
        "-1": None,
        "reset": MenuCommand(
            _("&Reset"),
            partial(session.restart, reset),
            "Ctrl+R",
            tip=_("Go back to the weights that training began from."),
            enabled=_has_trained,
        ),
        "new_weights": MenuCommand(
            _("&New random weights"),
            partial(session.restart, new_weights),
            "Ctrl+Shift+R",
            tip=_("Start again from new random weights. Where a network starts can decide where it ends."),
        ),
        "-2": None,
        "pin": MenuCommand(_("&Pin this run"), session.pin, "Ctrl+P"),
        "unpin": MenuCommand(
            _("Remo&ve the pins"), partial(session.edit, unpin), enabled=lambda frame: frame.project.pins
        ),
        "compare": MenuCommand(
            _("&Compare…"),
            compare,
            "Ctrl+K",
            tip=_("Train many runs at once, to see what a setting does and how much is luck."),
        ),
    }


def _has_trained(frame: Frame) -> bool:
    position = frame.now.position
    return position.epoch > 0 or position.row > 0


def _can_step_back(frame: Frame) -> bool:
    return frame.view.cursor is not None or _has_trained(frame)


def _view(targets: MenuTargets) -> Menu:
    session = targets.session
    chosen = targets.chosen
    choose = targets.choose
    decimals = {
        count: ngettext("{count} decimal", "{count} decimals", count).format(count=count) for count in range(1, 9)
    }
    themes = {"system": _("As the system"), "light": _("Light"), "dark": _("Dark")}
    languages = {"system": _("As the system"), **LANGUAGES}
    size_index = TEXT_SIZES.index(chosen.text_size)
    larger = TEXT_SIZES[min(size_index + 1, len(TEXT_SIZES) - 1)]
    smaller = TEXT_SIZES[max(size_index - 1, 0)]
    return {
        "show_all": MenuCommand(
            _("Show all &controls"),
            partial(session.edit, set_look, hidden_controls=(), panels=()),
            tip=_("Some controls are put away, to keep this experiment simple."),
            enabled=lambda frame: frame.project.look.hidden_controls or frame.project.look.panels,
        ),
        "fit": MenuCommand(
            _("Show &all the data"),
            partial(session.set_view, viewport=None),
            "Ctrl+Home",
            enabled=lambda frame: frame.view.viewport,
        ),
        "precision": _one_of(
            _("&Precision"), decimals, lambda: session.view.decimals, lambda count: session.set_view(decimals=count)
        ),
        "-1": None,
        "enlarge": MenuCommand(_("&Enlarge a panel, or go back"), targets.toggle_enlarged, "Ctrl+E"),
        "all_panels": MenuCommand(
            _("&Back to all the panels"),
            partial(session.set_view, enlarged=""),
            "Esc",
            enabled=lambda frame: frame.view.enlarged,
        ),
        "full_screen": MenuCommand(_("&Full screen"), targets.toggle_full_screen, [Key.FullScreen, "F11"]),
        **_presenting(targets),
        "-2": None,
        "larger": MenuCommand(_("&Larger text"), partial(choose, text_size=larger), [Key.ZoomIn, "Ctrl+="]),
        "smaller": MenuCommand(_("&Smaller text"), partial(choose, text_size=smaller), Key.ZoomOut),
        "normal": MenuCommand(_("&Normal text"), partial(choose, text_size=100), "Ctrl+0"),
        "theme": _one_of(_("&Theme"), themes, lambda: chosen.theme, lambda name: choose(theme=name)),
        "language": _one_of("Language · 언어", languages, lambda: chosen.language, lambda name: choose(language=name)),
        "layout": MenuCommand(_("&Reset the layout"), targets.reset_layout),
    }


def _presenting(targets: MenuTargets) -> Menu:
    """Elsewhere, Page Down and Page Up are the sliders' and the tables'."""
    controller = targets.controller

    def turns_pages(frame: Frame) -> bool:
        return is_in_talk(frame) or (targets.is_presenting and _is_in_lesson(frame))

    return {
        "present": MenuCommand(
            _("Stop presenting") if targets.is_presenting else _("Present"),
            targets.toggle_presenting,
            ["F5", "Shift+F5"],
            tip=_("Fill the screen, with text and lines for a projector. Page Down goes on, and Esc ends it."),
        ),
        "page_down": MenuCommand(_("Ne&xt step"), partial(controller.page, 1), "PgDown", enabled=turns_pages),
        "page_up": MenuCommand(_("Pre&vious step"), partial(controller.page, -1), "PgUp", enabled=turns_pages),
    }


def is_in_talk(frame: Frame) -> bool:
    work = frame.project.work
    return work is not None and lesson_from(work.lesson).is_talk


def _is_in_lesson(frame: Frame) -> bool:
    return frame.project.work is not None


def _course(targets: MenuTargets) -> Menu:
    controller = targets.controller

    def lessons() -> Iterator[Entry]:
        for name in course():
            tick = "  ✓" if is_finished(name) else ""
            yield f"{lesson_title(name)}{tick}", partial(controller.start, name)

    return {
        "lessons": Listing("", lessons),
        "-": None,
        "map": MenuCommand(_("Course &map…"), controller.show_map),
        "step_again": MenuCommand(_("Start this &step again"), controller.start_step_again, enabled=_is_in_lesson),
        "again": MenuCommand(_("Start this lesson &again"), controller.start_again, enabled=_is_in_lesson),
        "new_student": MenuCommand(
            _("&Begin as a new student"), controller.start_as_new_student, enabled=_is_in_lesson
        ),
        "earlier": Listing(_("&Earlier work"), controller.earlier_work),
        "open_lesson": MenuCommand(_("&Open a teacher's lesson…"), targets.opener.choose),
        "free_play": MenuCommand(_("&Free play"), controller.leave, enabled=_is_in_lesson),
    }


def _examples(session: Session) -> Menu:
    def entries(group: str) -> Iterator[Entry]:
        for example in examples().values():
            if example.group == group:
                yield _(example.title), partial(session.open_example, example)

    groups = {
        "gates": _("Logic gates"),
        "shapes": _("Shapes"),
        "tables": _("Real data"),
        "pictures": _("Pictures"),
        "worked": _("Worked examples"),
    }
    return {group: Listing(title, partial(entries, group)) for group, title in groups.items()}


def _help(window: QMainWindow) -> Menu:
    return {
        "shortcuts": MenuCommand(_("&Keyboard shortcuts"), partial(show_shortcuts, window), [Key.HelpContents, "F1"]),
        "about": MenuCommand(_("&About neuralplay"), partial(show_about, window)),
    }


def _one_of(
    title: str, options: dict[Any, str], present: Callable[[], object], choose: Callable[[Any], None]
) -> Listing:
    """A submenu of values and their texts, in which the present value is ticked."""
    values = list(options)
    entries = [(text, partial(choose, value)) for value, text in options.items()]
    return Listing(title, lambda: entries, ticked=lambda: values.index(present()))


def _copy_working(session: Session) -> None:
    """Outside the step-through, the sample is the one that training would take next."""
    frame = session.frame()
    try:
        cursor = frame.view.cursor or StepCursor(BatchSteps(frame.now), 0)
        text = markdown(
            cursor, frame.view.decimals, frame.view.threshold, frame.conceal, frame.view.cell(frame.network)
        )
        QGuiApplication.clipboard().setText(text)
        session.show_message(Advice(_("The working is on the clipboard, as Markdown.")))
    except InputError as error:
        session.show_error(error)
