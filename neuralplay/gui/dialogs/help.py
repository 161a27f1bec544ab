"""The list of shortcuts, and the About box."""

import re
from html import escape
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMainWindow, QMessageBox, QTextBrowser

from neuralplay.gui.style import theme
from neuralplay.gui.widgets.layout import column
from neuralplay.text.translation import _


def show_shortcuts(window: QMainWindow) -> None:
    menus = [
        (action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), re.sub(r"\(&.\)|&|…", "", action.text()))
        for action in window.menuBar().findChildren(QAction)
        if not action.shortcut().isEmpty()
    ]
    sections = {
        _("Anywhere"): [("Tab, Shift+Tab", _("Go to the next or the previous control")), *menus],
        _("In the diagram"): [
            ("← ↑ → ↓", _("Select a neuron")),
            ("Shift+↑ ↓", _("Select one of its weights")),
            ("+ −", _("Change the selected weight, or the bias")),
            ("Delete", _("Cut the selected weight, or remove the neuron")),
        ],
        _("In a plot"): [
            ("← ↑ → ↓", _("Move the cursor")),
            ("Enter", _("Click at the cursor")),
            ("Shift+← ↑ → ↓", _("Drag or draw from the cursor")),
            ("+ −", _("Zoom the output at the cursor")),
        ],
    }
    dialog, page = QDialog(window), QTextBrowser()
    dialog.setWindowTitle(_("Keyboard shortcuts"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page.setAccessibleName(dialog.windowTitle())
    rows = (
        f'<tr><td colspan="2"><h3>{escape(title)}</h3></td></tr>'
        + "".join(f"<tr><td><b>{escape(keys)}</b></td><td>{escape(text)}</td></tr>" for keys, text in entries)
        for title, entries in sections.items()
    )
    page.setHtml(f'<table cellpadding="3">{"".join(rows)}</table>')
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    column(page, buttons, margin=12, parent=dialog)
    dialog.resize(theme.px(520), round(0.85 * window.height()))
    dialog.show()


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
