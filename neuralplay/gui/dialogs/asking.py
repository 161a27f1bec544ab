"""Questions for the user. They do not block: the answer goes to a function."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from neuralplay.text.translation import _

_last_folder: Path | None = None


def choose_file(
    parent: QWidget,
    title: str,
    kinds: list[str],
    chosen: Callable[[Path], object],
    near: Path | None = None,
    saving: bool = False,
) -> None:
    """Each kind reads like "Pictures (*.png)". A name that is saved without one of their endings gets its kind's."""

    def chosen_for_saving(path: Path) -> None:
        if path.suffix.lower().removeprefix(".") in map(_ending, kinds):
            chosen(path)
            return
        # Qt has added no ending, since it takes whatever follows a dot for one, as in “jin.kim”.
        whole = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        if os.path.exists(whole):  # noqa: PTH110  (Path.exists raises for a name that is too long)
            question = _("“{name}” already exists. Replace it?").format(name=whole.name)
            confirm(parent, question, _("Replace"), partial(chosen, whole))
        else:
            chosen(whole)

    dialog = _file_dialog(parent, title, chosen_for_saving if saving else chosen, near)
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
