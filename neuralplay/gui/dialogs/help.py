"""The list of shortcuts, and the About box."""

import re
from html import escape
from importlib.metadata import version
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMainWindow, QMessageBox, QTextBrowser

from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column
from neuralplay.gui.widgets.text import key_name
from neuralplay.text.translation import _


class Shortcut(NamedTuple):
    keys: str
    effect: str


def show_shortcuts(window: QMainWindow) -> None:
    dialog = QDialog(window)
    dialog.setWindowTitle(_("Keyboard shortcuts"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page = QTextBrowser()
    page.setAccessibleName(dialog.windowTitle())
    page.setHtml(_html_table(_sections(window)))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    column(page, buttons, margin=12, parent=dialog)
    dialog.resize(theme.px(520), round(0.85 * window.height()))
    dialog.show()


def _sections(window: QMainWindow) -> dict[str, list[Shortcut]]:
    return {
        _("Anywhere"): [
            Shortcut("Tab, Shift+Tab", _("Go to the next or the previous control")),
            *_menu_shortcuts(window),
        ],
        _("In a lesson"): [
            Shortcut(key_name("Ctrl+G"), _("Go to the next step")),
            Shortcut(key_name("Ctrl+I"), _("Show the hint")),
        ],
        _("In the diagram"): [
            Shortcut("← ↑ → ↓", _("Select a neuron")),
            Shortcut("Shift+↑ ↓", _("Select one of its weights")),
            Shortcut("+ −", _("Change the selected weight, or the bias")),
            Shortcut("W A S D", _("Move a filter over its map")),
            Shortcut("Delete", _("Cut the selected weight, or remove the neuron")),
        ],
        _("In a plot"): [
            Shortcut("← ↑ → ↓", _("Move the cursor")),
            Shortcut("Enter", _("Click at the cursor")),
            Shortcut("Shift+← ↑ → ↓", _("Drag or draw from the cursor")),
            Shortcut("+ −", _("Zoom the output at the cursor")),
        ],
    }


def _menu_shortcuts(window: QMainWindow) -> list[Shortcut]:
    shortcuts = []
    for action in window.menuBar().findChildren(QAction):
        if not action.shortcut().isEmpty():
            keys = key_name(action.shortcut())
            plain_text = re.sub(r"\(&.\)|&|…", "", action.text())  # "&Open…", or in Korean "열기(&O)…"
            shortcuts.append(Shortcut(keys, plain_text))
    return shortcuts


def _html_table(sections: dict[str, list[Shortcut]]) -> str:
    rows = ""
    for title, shortcuts in sections.items():
        rows += f'<tr><td colspan="2"><h3>{escape(title)}</h3></td></tr>'
        for keys, effect in shortcuts:
            rows += f"<tr><td><b>{escape(keys)}</b></td><td>{escape(effect)}</td></tr>"
    return f'<table cellpadding="3">{rows}</table>'


def show_about(window: QMainWindow) -> None:
    box = QMessageBox(window)
    box.setWindowTitle(_("About neuralplay"))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setIconPixmap(window.windowIcon().pixmap(64))
    box.setText(f"<h3>neuralplay {version('neuralplay')}</h3>")
    paragraphs = (
        _("A playground for learning neural networks. It makes no network connection."),
        _(
            "The Iris data is R. A. Fisher's (1936). The digits are E. Alpaydin and C. Kaynak's (1998). The shapes follow TensorFlow Playground."
        ),
        _("It is built on NumPy, PySide6 and pyqtgraph. The Korean translation is model-written."),
    )
    box.setInformativeText("\n\n".join(paragraphs))
    box.open()
