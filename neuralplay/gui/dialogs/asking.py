"""Questions for the user. They do not block: the answer goes to a function."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def choose_file(
    parent: QWidget,
    title: str,
    kinds: list[str],
    chosen: Callable[[Path], object],
    near: Path | None = None,
    saving: bool = False,
) -> None:
    """Each kind reads like "Pictures (*.png)". A name typed without an ending gets its kind's."""
    dialog = QFileDialog(parent, title, str(near.parent) if near else "")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(kinds)
    if saving:

        def set_ending(kind: str) -> None:
            dialog.setDefaultSuffix(kind.rpartition("*.")[2].rstrip(")"))

        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.filterSelected.connect(set_ending)
        set_ending(kinds[0])
        dialog.selectFile(near.name if near else "")
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def confirm(parent: QWidget, question: str, answer: str, agreed: Callable[[], object]) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, "neuralplay", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.addButton(answer, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: agreed())
    box.open()
