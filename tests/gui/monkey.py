"""Random use of the real window. For a long run: python -m tests.gui.monkey ACTIONS SEED"""

import faulthandler
import os
import random
import re
import sys
import traceback
import warnings
from collections import Counter, deque
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMainWindow,
    QMenu,
    QPlainTextEdit,
    QSplitterHandle,
    QTabBar,
    QTextEdit,
    QToolButton,
    QWidget,
    QWidgetAction,
)  # fmt: skip

from neuralplay.course.lessons import PANELS
from neuralplay.gui.app import application, event_loop_settings
from neuralplay.gui.crash_handler import descendants
from neuralplay.gui.main_window import MainWindow
from neuralplay.gui.plotting.plot import Plot
from neuralplay.gui.widgets.buttons import TickMenu
from neuralplay.gui.widgets.text import Readout
from tests.formats.picture_files import bars, write_folder
from tests.gui.monkey_situations import SITUATIONS

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
TEXTS = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "0.5",
    "7",
    "40",
    "1e-9",
    "1e12",
    "-1e12",
    "1e300",
    "",
    "x",
    "1, 1",
    "0.3, -2",
    "<b>",
    "1e6",
    "2, 3",
    "0.99",
    "first 3",
    "all",
    "90%",
    "none",
]
KEYS = [
    Key.Key_Left,
    Key.Key_Right,
    Key.Key_Up,
    Key.Key_Down,
    Key.Key_Delete,
    Key.Key_Return,
    Key.Key_Plus,
    Key.Key_Minus,
    Key.Key_PageDown,
    Key.Key_Tab,
]
PASTES = [
    "a\tb\tc\n1\tx\tp\n2\ty\tq\n3\t\tp\n4\tx\tq\n",
    "x,y\n1,2\n2,4.5\n3,7\n5,1\n",
    "#dataset=spiral&playButton_hide=true",
    "?",
]
QT_CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QSplitterHandle,
)
MOST_ACTIONS_IN_A_DIALOG = 200
HANDLERS = {"mousePressEvent", "mouseReleaseEvent", "keyPressEvent", "wheelEvent", "contextMenuEvent"}


@cache
def is_control(kind):
    """One of Qt's, or any widget of ours that answers the mouse or the keyboard."""
    ours = [each for each in kind.__mro__ if each.__module__.startswith("neuralplay.")]
    return issubclass(kind, QT_CONTROLS) or any(HANDLERS & vars(each).keys() for each in ours)


class Monkey:
    def __init__(self, window, seed, folder):
        self.window = window
        self.random = random.Random(seed)
        self.folder = folder
        self.log = []
        self._dialogs_seen = deque([None], maxlen=MOST_ACTIONS_IN_A_DIALOG)  # the modal one at each action, if any
        self.used = Counter()  # by the class of control, or the name of the command
        write_folder(folder / "folder", *bars(12))
        (folder / "file.csv").write_text(PASTES[0], "utf-8")

    def unused(self):
        """The commands, and our own classes of control, that it has not reached."""
        kinds = [
            each for each in descendants(QWidget) if each.__module__.startswith("neuralplay.") and is_control(each)
        ]
        names = [
            each.__name__ for each in kinds if not each.__subclasses__() and not issubclass(each, QMainWindow | QDialog)
        ]
        return sorted({*names, *self.window.commands._actions} - self.used.keys())

    def act(self):
        popup = QApplication.activePopupWidget()
        modal = QApplication.activeModalWidget()
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        if isinstance(modal, QFileDialog):
            self._answer_file(modal)
        elif popup:
            self._use_popup(popup)
        elif modal or (dialogs and self.random.random() < 0.5):
            self._act_in_dialog(modal or self.random.choice(dialogs))
        else:
            self._act_in_window()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QTest.qWait(self.random.choice([0, 0, 1, 5, 18]))
        self._dialogs_seen.append(modal)
        assert modal is None or set(self._dialogs_seen) != {modal}, "stuck in a dialog"
        assert not (bad := [text for text in self._texts() if re.search(r"\b(nan|inf)\b", text, re.I)]), bad

    def _act_in_dialog(self, dialog):
        if self.random.random() < 0.08:
            dialog.close()
        else:
            self._use(dialog)

    def _act_in_window(self):
        way = self.random.random()
        if way < 0.2:
            self._command()
        elif way < 0.22:
            situation = self.random.choice(SITUATIONS)
            self.log.append(situation(self.window, self.random, self.folder))
        elif way < 0.28:
            self._choose_any()
        else:
            self._use(self.window)

    def _texts(self):
        for widget in self.window.findChildren(QWidget):
            if isinstance(widget, QLabel | QLineEdit | Readout | QTextEdit) and widget.isVisible():
                yield widget.toPlainText() if isinstance(widget, QTextEdit) else widget.text()

    def _command(self):
        QApplication.clipboard().setText(self.random.choice(PASTES))
        commands = self.window.commands
        way = self.random.random()
        if way < 0.3:
            self._trigger(self.random.choice(["play", "play", "step", "undo"]))
        elif way < 0.55:
            self._trigger(self.random.choice([name for name in commands._actions if name != "quit"]))
        elif way < 0.75:
            self.window.session.reveal(self.random.choice(PANELS))
        else:
            self.random.choice(list(commands.menus.values())).popup(QPoint(50, 50))

    def _trigger(self, name):
        if self.window.commands[name].isEnabled():
            self.log.append(name)
            self.used[name] += 1
            self.window.commands[name].trigger()

    def _choose_any(self):
        """Any entry of a drop-down list. The arrow keys reach only those near the present one."""
        choices = [each for each in self.window.findChildren(QComboBox) if each.isVisible() and each.count()]
        if choices:
            choice = self.random.choice(choices)
            index = self.random.randrange(choice.count())
            self.log.append(f"{choice.accessibleName()}: {choice.itemText(index)}")
            choice.setCurrentIndex(index)
            choice.activated.emit(index)

    def _use_popup(self, popup):
        if isinstance(popup, TickMenu) and self.random.random() < 0.7:
            self._tick(popup)
        elif isinstance(popup, QMenu):
            avoided = [
                self.window.commands["quit"],
                *(menu.menuAction() for menu in self.window.commands.menus.values()),
            ]
            actions = [
                each for each in popup.actions() if each.isEnabled() and each.isVisible() and each not in avoided
            ]
            action = self.random.choice(actions) if actions else None
            if isinstance(action, QWidgetAction):  # a control within a layer's menu
                self._use(popup)
                return
            popup.close()
            if action:
                self.log.append(action.text())
                self.used.update(name for name, each in self.window.commands._actions.items() if each is action)
                if submenu := action.menu():
                    submenu.popup(QPoint(50, 50))
                else:
                    action.trigger()
        else:
            for key in [self.random.choice([Key.Key_Up, Key.Key_Down])] * self.random.randrange(4) + [Key.Key_Return]:
                QTest.keyClick(popup.focusWidget() or popup, key)
            popup.close()

    def _tick(self, menu):
        """With the mouse or the keyboard. The menu stays open."""
        action = self.random.choice(menu.actions())
        self.log.append(f"tick {action.text()}")
        self.used[TickMenu.__name__] += 1
        if self.random.random() < 0.5:
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        else:
            menu.setActiveAction(action)
            QTest.keyClick(menu, Key.Key_Space)

    def _answer_file(self, dialog):
        """A file of the wrong kind may be refused by the dialog itself, which is then cancelled."""
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / f"f{len(self.log)}"
        else:
            path = self.random.choice(sorted(self.folder.glob("f*")))
        self.log.append(f"file {path.name}")
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        if dialog.isVisible():
            dialog.reject()

    def _use(self, root):
        """One of the controls in a window or a menu. Half of the time, a rare class is as likely as a common one."""
        widgets = [
            each
            for each in root.findChildren(QWidget)
            if is_control(type(each)) and each.isVisible() and each.isEnabled()
        ]
        if not widgets:
            return
        kind = (
            type(self.random.choice(widgets))
            if self.random.random() < 0.5
            else self.random.choice(sorted({type(each) for each in widgets}, key=str))
        )
        widget, way = self.random.choice([each for each in widgets if type(each) is kind]), self.random.random()
        self.log.append(f"{kind.__name__} {widget.accessibleName()} {way:.2f}")
        self.used[kind.__name__] += 1
        surface = widget.viewport() if isinstance(widget, Plot | QAbstractItemView) else widget
        start, end = (
            QPoint(self.random.randrange(max(1, surface.width())), self.random.randrange(max(1, surface.height())))
            for _ in range(2)
        )
        if isinstance(widget, QLineEdit | QPlainTextEdit):
            widget.setFocus()
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(TEXTS))
            QTest.keyClick(widget, Key.Key_Return)
        elif isinstance(widget, QToolButton) and widget.menu():  # Qt's own, whose click would wait for an answer
            widget.menu().popup(QPoint(50, 50))
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif way < 0.04:
            QTest.mouseDClick(surface, LEFT, pos=start)
        elif way < 0.4:
            QTest.mouseClick(surface, LEFT, pos=start)
        elif way < 0.7:
            QTest.mousePress(surface, LEFT, pos=start)
            QTest.mouseMove(surface, end)
            QTest.mouseRelease(surface, LEFT, pos=end)
        elif way < 0.85:
            QTest.keyClick(
                widget,
                self.random.choice(KEYS),
                self.random.choice([Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier]),
            )
        elif way < 0.95:
            turn = QPoint(0, self.random.choice([-120, 120, 1200]))
            QApplication.sendEvent(
                surface,
                QWheelEvent(
                    QPointF(start),
                    QPointF(start),
                    QPoint(),
                    turn,
                    Qt.MouseButton.NoButton,
                    Qt.KeyboardModifier.NoModifier,
                    Qt.ScrollPhase.NoScrollPhase,
                    False,
                ),
            )
        else:
            # Some of Qt's own menus wait for an answer. The timer can fire only while one does.
            impatience = QTimer(interval=50, timeout=close_popup)
            impatience.start()
            QApplication.sendEvent(surface, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, start, start))
            impatience.stop()


def close_popup():
    if popup := QApplication.activePopupWidget():
        popup.close()


def main(actions, seed):
    problems = []

    def complain(text):
        problems.append(text)
        print(f"action {done}, after {monkey.log[-4:]}:\n{text}", flush=True)

    application()
    with TemporaryDirectory() as folder, event_loop_settings():
        os.environ["NEURALPLAY_HOME"] = folder
        monkey, done = Monkey(MainWindow(), seed, Path(folder)), 0
        sys.excepthook = lambda *error: complain("".join(traceback.format_exception(error[1])))
        warnings.showwarning = lambda message, _kind, file, line, *_rest: complain(f"{file}:{line}: {message}")
        qInstallMessageHandler(lambda _kind, _context, text: "This plugin does not support" in text or complain(text))
        monkey.window.show()
        for done in range(actions):  # noqa: B007
            faulthandler.dump_traceback_later(60, exit=True)  # a hang
            try:
                monkey.act()
            except Exception as error:
                sys.excepthook(type(error), error, None)
        print("Not reached:", *monkey.unused())
        monkey.window.close()
        monkey.window.deleteLater()
    print(f"{actions} actions, {len(problems)} problems")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
