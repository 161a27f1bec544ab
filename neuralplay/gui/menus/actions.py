"""The table of commands, made into menus."""

from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from neuralplay.gui.menus.commands import Listing, MenuCommand, MenuTargets, commands
from neuralplay.gui.session.frame import Frame
from neuralplay.text.translation import _


class Actions:
    def __init__(self, parts: MenuTargets) -> None:
        self.menus: dict[str, QMenu] = {}
        self._made: dict[str, tuple[QAction, MenuCommand]] = {}
        for menu_name, (title, entries) in commands(parts).items():
            self.menus[menu_name] = menu = parts.window.menuBar().addMenu(title)
            for name, entry in entries.items():
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, MenuCommand):
                    self._made[name] = _action(menu, entry), entry
                    menu.addAction(self[name])
                else:
                    self.menus[name] = holder = menu.addMenu(entry.text) if entry.text else menu
                    holder.aboutToShow.connect(partial(_fill, holder, entry, []))

    def __getitem__(self, name: str) -> QAction:
        return self._made[name][0]

    def refresh(self, frame: Frame) -> None:
        for name, (action, command) in self._made.items():
            action.setEnabled(name not in frame.lesson.withheld and bool(command.enabled(frame)))


def _action(menu: QMenu, command: MenuCommand) -> QAction:
    action, keys = QAction(command.text, menu), command.keys
    action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys))
    shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(f"<qt>{command.tip} <nobr>{shortcut}</nobr></qt>" if command.tip else "")
    action.triggered.connect(lambda: command.run())
    return action


def _fill(menu: QMenu, listing: Listing, made: list[QAction]) -> None:
    for action in made:
        menu.removeAction(action)
        action.deleteLater()
    made[:] = [_action(menu, MenuCommand(text.replace("&", "&&"), run)) for text, run in listing.entries()]
    if listing.ticked:
        for index, action in enumerate(made):
            action.setCheckable(True)
            action.setChecked(index == listing.ticked())
    if not made:
        made.append(QAction(_("Nothing yet"), menu, enabled=False))
    menu.insertActions(menu.actions()[0], made) if menu.actions() else menu.addActions(made)
