"""Every command, in one table. The menus and the toolbar are both made from it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from neuralplay.analysis.obstacles import Advice
from neuralplay.arithmetic import markdown
from neuralplay.edits.settings import set_look
from neuralplay.edits.weights import new_weights, reset
from neuralplay.gui.exporting import file_exports, picture_exports
from neuralplay.gui.files import Files
from neuralplay.gui.opening import Opener
from neuralplay.gui.session import Session
from neuralplay.setups import Example, Setup, examples
from neuralplay.stepping import Batch, Walk
from neuralplay.text import InputError, _, ngettext

Key = QKeySequence.StandardKey


class Command(NamedTuple):
    text: str
    run: Callable[[], object]
    keys: str | QKeySequence.StandardKey = ""
    tip: str = ""
    enabled: Callable[[], object] = lambda: True


class Submenu(NamedTuple):
    """It is filled each time that it opens."""

    text: str
    entries: Callable[[], Iterable[tuple[str, Callable[[], object]]]]


def commands(
    window: QMainWindow, session: Session, files: Files, opener: Opener
) -> dict[str, dict[str, Command | Submenu]]:
    """By menu, then by name."""
    document = session.document
    return {
        _("&File"): {
            "new": Command(_("&New"), lambda: session.open(Setup().project()), Key.New),
            "open": Command(_("&Open…"), opener.choose, Key.Open),
            "recent": Submenu(_("Open &recent"), files.recent),
            "recover": Submenu(_("Work from other &windows"), files.recoverable),
            "save": Command(_("&Save"), files.save, Key.Save),
            "save_as": Command(_("Save &as…"), files.save_as, "Ctrl+Shift+S"),
            "export": Submenu(_("&Export"), partial(file_exports, window, session, files.worker)),
            "save_picture": Submenu(_("Save a &picture of"), partial(picture_exports, window, session, copying=False)),
            "quit": Command(_("&Quit"), window.close, "Ctrl+Q"),
        },
        _("&Edit"): {
            "undo": Command(
                _("&Undo"),
                session.undo,
                Key.Undo,
                _("Take back the last edit or run of training."),
                lambda: document.past,
            ),
            "redo": Command(
                _("&Redo"), session.redo, Key.Redo, _("Bring back what was undone."), lambda: document.future
            ),
            "paste": Command(
                _("&Paste a table or a Playground link"),
                lambda: opener.take(QGuiApplication.clipboard().mimeData()),
                Key.Paste,
            ),
            "copy_picture": Submenu(_("Copy a p&icture of"), partial(picture_exports, window, session, copying=True)),
            "copy_working": Command(
                _("Copy &working"),
                partial(copy_working, session),
                "Ctrl+Shift+C",
                _("Copy this sample's whole calculation as Markdown."),
            ),
        },
        _("&Train"): {
            "play": Command(
                _("&Train or pause"),
                lambda: session.pause() if session.pace.playing else session.play(),
                "Ctrl+Return",
                _("Training nudges every weight, again and again, in the direction that lowers the loss."),
            ),
            "step": Command(
                _("&Step"),
                session.step,
                "Ctrl+.",
                _("Take one step of training. An epoch is one pass through all the training rows."),
            ),
            "back": Command(
                _("Step &back"),
                session.step_back,
                "Ctrl+,",
                _("Go back one step. Nothing is lost."),
                lambda: session.view.walk or any(session.project.now.position),
            ),
            "reset": Command(
                _("&Reset"),
                partial(session.restart, reset),
                "Ctrl+R",
                _("Go back to the weights that training began from."),
                lambda: any(session.project.now.position),
            ),
            "new_weights": Command(
                _("&New random weights"),
                partial(session.restart, new_weights),
                "Ctrl+Shift+R",
                _("Start again from new random weights. Where a network starts can decide where it ends."),
            ),
        },
        _("&View"): {
            "show_all": Command(
                _("Show all &controls"),
                partial(session.edit, set_look, hidden=()),
                enabled=lambda: session.project.look.hidden,
            ),
            "fit": Command(
                _("Show &all the data"),
                partial(session.look, viewport=None),
                "Ctrl+Home",
                enabled=lambda: session.view.viewport,
            ),
        },
    }


class Actions:
    def __init__(self, window: QMainWindow, session: Session, files: Files, opener: Opener) -> None:
        self.submenus: dict[str, QMenu] = {}
        self._made: dict[str, tuple[QAction, Command]] = {}
        bar = window.menuBar()
        for title, entries in commands(window, session, files, opener).items():
            menu = bar.addMenu(title)
            for name, command in entries.items():
                if isinstance(command, Command):
                    self._made[name] = _add(menu, command), command
                else:
                    self.submenus[name] = submenu = menu.addMenu(command.text)
                    submenu.aboutToShow.connect(partial(_fill, submenu, command))
        _add_precision(menu, session)
        self.examples = bar.addMenu(_("E&xamples"))
        _add_examples(self.examples, session)

    def __getitem__(self, name: str) -> QAction:
        return self._made[name][0]

    def refresh(self) -> None:
        for action, command in self._made.values():
            action.setEnabled(bool(command.enabled()))


def _add(menu: QMenu, command: Command) -> QAction:
    action = menu.addAction(command.text)
    keys = command.keys
    action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys))
    shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(f"<qt>{command.tip} <nobr>{shortcut}</nobr></qt>" if command.tip else "")
    action.triggered.connect(lambda: command.run())
    return action


def _fill(menu: QMenu, submenu: Submenu) -> None:
    menu.clear()
    for text, run in submenu.entries():
        _add(menu, Command(text.replace("&", "&&"), run))
    if menu.isEmpty():
        menu.addAction(_("Nothing yet")).setEnabled(False)


def copy_working(session: Session) -> None:
    """Outside the step-through, the sample is the one that training would take next."""
    view = session.frame().view
    try:
        QGuiApplication.clipboard().setText(
            markdown(view.walk or Walk(Batch(session.project.now), 0), view.decimals, view.threshold)
        )
        session.tell(Advice(_("The working is on the clipboard, as Markdown.")))
    except InputError as error:
        session.refuse(error)


def _add_precision(parent: QMenu, session: Session) -> None:
    menu, group = parent.addMenu(_("&Precision")), QActionGroup(parent)
    for decimals in range(1, 9):
        text = ngettext("{count} decimal", "{count} decimals", decimals).format(count=decimals)
        action = group.addAction(_add(menu, Command(text, partial(session.look, decimals=decimals))))
        action.setCheckable(True)
        action.setChecked(decimals == session.view.decimals)


def _add_examples(menu: QMenu, session: Session) -> None:
    def start(example: Example) -> None:
        session.open(example.project(), _(example.note))

    groups = {
        "gates": _("Logic gates"),
        "shapes": _("Shapes"),
        "tables": _("Real data"),
        "worked": _("Worked examples"),
    }
    menus = {group: menu.addMenu(title) for group, title in groups.items()}
    for example in examples().values():
        _add(menus[example.group], Command(_(example.title), partial(start, example)))
