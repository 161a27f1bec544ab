"""Every command, in one table. The menus and the toolbar are both made from it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from neuralplay.edits.weights import new_weights, reset
from neuralplay.gui.session import Session
from neuralplay.setups import Example, examples
from neuralplay.text import _, ngettext

Key = QKeySequence.StandardKey


class Command(NamedTuple):
    text: str
    run: Callable[[], object]
    keys: str | QKeySequence.StandardKey = ""
    tip: str = ""
    enabled: Callable[[], object] = lambda: True


def commands(window: QMainWindow, session: Session) -> dict[str, dict[str, Command]]:
    """By menu, then by name."""
    document = session.document
    return {
        _("&File"): {"quit": Command(_("&Quit"), window.close, "Ctrl+Q")},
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
                _("Train for one epoch: one pass through all the training rows."),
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
            "fit": Command(
                _("Show &all the data"),
                partial(session.look, viewport=None),
                "Ctrl+Home",
                enabled=lambda: session.view.viewport,
            ),
        },
    }


class Actions:
    def __init__(self, window: QMainWindow, session: Session) -> None:
        self._made: dict[str, tuple[QAction, Command]] = {}
        bar = window.menuBar()
        for title, entries in commands(window, session).items():
            menu = bar.addMenu(title)
            for name, command in entries.items():
                self._made[name] = _add(menu, command), command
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

    groups = {"gates": _("Logic gates"), "shapes": _("Shapes"), "worked": _("Worked examples")}
    menus = {group: menu.addMenu(title) for group, title in groups.items()}
    for example in examples().values():
        _add(menus[example.group], Command(_(example.title), partial(start, example)))
