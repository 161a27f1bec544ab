"""Questions for the user. They do not block: the answer goes to a function."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

_last_folder: Path | None = None


def choose_file(
    parent: QWidget,
    title: str,
    kinds: list[str],
    chosen: Callable[[Path], object],
    near: Path | None = None,
    saving: bool = False,
) -> None:
    """Each kind reads like "Pictures (*.png)". A name typed without an ending gets its kind's."""
    dialog = _file_dialog(parent, title, chosen, near)
    dialog.setNameFilters(kinds)
    if saving:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_ending(kind)))
        dialog.setDefaultSuffix(_ending(kinds[0]))
        dialog.selectFile(near.name if near else "")
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_folder(parent: QWidget, title: str, chosen: Callable[[Path], object], near: Path | None = None) -> None:
    dialog = _file_dialog(parent, title, chosen, near)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def _file_dialog(parent: QWidget, title: str, chosen: Callable[[Path], object], near: Path | None) -> QFileDialog:
    """It opens in the folder of `near` if that has one, and otherwise where something was last chosen."""

    def selected(name: str) -> None:
        global _last_folder
        _last_folder = Path(name).parent
        chosen(Path(name))

    folder = near.parent if near and near.parent != Path() else _last_folder
    dialog = QFileDialog(parent, title, str(folder or ""))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(selected)
    return dialog


def _ending(kind: str) -> str:
    """Of "Pictures (*.png)", it is "png"."""
    return kind.split("*.")[-1].rstrip(")")


def confirm(parent: QWidget, question: str, answer: str, agreed: Callable[[], object]) -> None:
    """A warning with two buttons: Cancel, and `answer`, which calls `agreed`."""
    box = QMessageBox(QMessageBox.Icon.Warning, "neuralplay", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    button = box.addButton(answer, QMessageBox.ButtonRole.DestructiveRole)
    button.clicked.connect(lambda: agreed())
    box.open()
