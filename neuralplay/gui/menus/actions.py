"""The table of commands, made into menus."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from neuralplay.gui.menus.commands import Keys, Listing, MenuCommand, MenuTargets, commands
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.widgets.text import escape_ampersands, key_name
from neuralplay.text.translation import _


class Actions:
    """Makes the menu `bar`. `actions[name]` is the QAction of a command, and `menus[name]` a menu or a submenu."""

    def __init__(self, targets: MenuTargets) -> None:
        self.bar = QMenuBar()
        self.menus: dict[str, QMenu] = {}
        self._actions: dict[str, QAction] = {}
        self._commands: dict[str, MenuCommand] = {}
        for menu_name, (title, entries) in commands(targets).items():
            menu = self.bar.addMenu(title)
            self.menus[menu_name] = menu
            for name, entry in entries.items():
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, MenuCommand):
                    self._add_command(menu, name, entry)
                else:
                    self._add_listing(menu, name, entry)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def refresh(self, frame: Frame) -> None:
        """Enable the commands that apply in this frame."""
        for name, command in self._commands.items():
            is_enabled = name not in frame.lesson.withheld and bool(command.enabled(frame))
            self._actions[name].setEnabled(is_enabled)

    def _add_command(self, menu: QMenu, name: str, command: MenuCommand) -> None:
        self._commands[name] = command
        self._actions[name] = _action(menu, command)
        menu.addAction(self._actions[name])

    def _add_listing(self, menu: QMenu, name: str, listing: Listing) -> None:
        if listing.text:
            menu = menu.addMenu(listing.text)
        self.menus[name] = menu
        listed: list[QAction] = []
        menu.aboutToShow.connect(partial(_refill, menu, listing, listed))


def _action(menu: QMenu, command: MenuCommand) -> QAction:
    action = QAction(command.text, menu)
    action.setShortcuts(_sequences(command.keys))
    if command.in_every_window:
        action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
    if command.tip:
        shortcut = key_name(action.shortcut())
        action.setToolTip(f"<qt>{command.tip} <nobr>{shortcut}</nobr></qt>")
    action.triggered.connect(lambda: command.run())
    return action


def _sequences(keys: Keys | list[Keys]) -> list[QKeySequence]:
    if isinstance(keys, str):
        return [QKeySequence(keys)]
    if isinstance(keys, list):
        sequences = [sequence for each in keys for sequence in _sequences(each)]
        return list(dict.fromkeys(sequences))  # without repeats, which Qt would find ambiguous
    return QKeySequence.keyBindings(keys)


def _refill(menu: QMenu, listing: Listing, listed: list[QAction]) -> None:
    """Put a listing's entries at the top of a menu. `listed` keeps their actions from one opening to the next."""
    for action in listed:
        menu.removeAction(action)
        action.deleteLater()
    listed.clear()

    for text, run in listing.entries():
        listed.append(_action(menu, MenuCommand(escape_ampersands(text), run)))
    if listing.ticked:
        for index, action in enumerate(listed):
            action.setCheckable(True)
            action.setChecked(index == listing.ticked())
    if not listed:
        listed.append(QAction(_("Nothing yet"), menu, enabled=False))

    if others := menu.actions():
        menu.insertActions(others[0], listed)
    else:
        menu.addActions(listed)
