"""Whatever is opened, dropped or pasted goes to the reader that it needs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QWidget

from neuralplay.course.lessons import is_lesson, read_lesson
from neuralplay.course.marksheet import holds_projects
from neuralplay.errors import InputError
from neuralplay.formats import links
from neuralplay.formats.tables.options import TableOptions
from neuralplay.formats.tables.raw import RawTable
from neuralplay.gui.dialogs.asking import choose_file, choose_folder
from neuralplay.gui.dialogs.progress import ProgressDialog
from neuralplay.gui.dialogs.table_import import Read, TableDialog
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.session.session import Session
from neuralplay.gui.storage.project_files import ProjectFiles
from neuralplay.sources import Opened, is_picture_set, is_project, open_picture_set, refuse_lone_picture
from neuralplay.text.translation import _


class Opener:
    """Opens projects, lessons, tables, sets of pictures, handed-in work and links."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        files: ProjectFiles,
        controller: LessonController,
        mark: Callable[[list[Path]], None],
    ) -> None:
        """`mark` takes a folder of handed-in work."""
        self._window = window
        self._session = session
        self._files = files
        self._controller = controller
        self._mark = mark

    def choose(self) -> None:
        kinds = [
            _(
                "Projects, lessons and tables (*.nplay *.toml *.csv *.tsv *.txt *.data *.dat *.xlsx *.xls *.arff *.tab *.gz *.bz2 *.xz *.zip)"
            ),
            _("IDX files, such as MNIST's (*ubyte* *.idx*)"),
            _("All files (*)"),
        ]
        choose_file(self._window, _("Open"), kinds, self.open, self._files.record.path)

    def choose_pictures(self) -> None:
        title = _("Open a folder with a subfolder of pictures for each class, or with IDX files")
        choose_folder(self._window, title, self.open, self._files.record.path)

    def open(self, path: Path) -> None:
        try:
            self._open(path)
        except InputError as error:
            self._session.show_error(error)

    def _open(self, path: Path) -> None:
        refuse_lone_picture(path)
        if is_project(str(path)):
            self._files.open(path)
        elif holds_projects(path):
            self._mark([path])
        elif is_picture_set(str(path.absolute())):
            self._session.pause()
            read = partial(open_picture_set, path)
            ProgressDialog(self._window, self._files.worker, path.name, read, self._use_pictures).open()
        elif is_lesson(path.name):
            self._files.worker.start(partial(read_lesson, str(path)), partial(self._controller.start_file, path))
        else:
            self._show_table_dialog(path.name, partial(_read, path))

    def take(self, data: QMimeData) -> None:
        """From the clipboard or a drop: a file, a folder, a Playground link, or a table's cells."""
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        text = data.text()
        try:
            if len(files) > 1 and all(map(is_project, files)):
                self._mark([Path(file) for file in files])
            elif files:
                self.open(Path(files[0]))
            elif links.is_link(text):
                self._session.open(links.setup_from(text).project(), _(links.NOTE))
            elif len(text.strip().splitlines()) > 1:
                self._show_table_dialog(_("Pasted table"), partial(_read, text))
            else:
                raise InputError(_("To paste, first copy a table's cells or a TensorFlow Playground link."))
        except InputError as error:
            self._session.show_error(error)

    def _use_pictures(self, opened: Opened) -> None:
        self._session.open(opened.project, " ".join(notice.text for notice in opened.notices))

    def _show_table_dialog(self, name: str, read: Read) -> None:
        self._session.pause()
        TableDialog(self._window, self._files.worker, name, read, self._session.open).open()


def _read(source: Path | str, options: TableOptions, progress: Callable[[float], None]) -> RawTable:
    """A path is a table's file, and a string is pasted cells."""
    from neuralplay.formats.tables.reader import Request, read_bytes, read_file  # here, to keep start-up quick

    request = Request(options, progress=progress)
    if isinstance(source, Path):
        return read_file(source, request)
    pasted = read_bytes(source.encode("utf-8-sig", "replace"), _("Pasted table"), request)
    return replace(pasted, encoding="")  # the clipboard holds text, so there is none to choose
