"""From whatever names an experiment to a project: an example, a link, a file, or a folder."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from neuralplay.course.lessons import course, is_lesson, lesson_from, read_lesson
from neuralplay.course.migration import migrated_project
from neuralplay.course.scenes import scene_of
from neuralplay.data.table import Table
from neuralplay.errors import InputError
from neuralplay.experiment.coursework import EDITION, Coursework
from neuralplay.experiment.picture_project import picture_project
from neuralplay.experiment.presets import examples
from neuralplay.experiment.project import Project
from neuralplay.experiment.table_defaults import table_project
from neuralplay.formats import links
from neuralplay.formats.files import reading
from neuralplay.formats.overwriting import is_ours
from neuralplay.formats.pictures.names import is_idx_name, is_picture_name
from neuralplay.formats.progress import Progress, unwatched
from neuralplay.formats.projects import nplay
from neuralplay.formats.tables.building import build
from neuralplay.formats.tables.columns import interpret
from neuralplay.formats.tables.guesses import decide
from neuralplay.formats.tables.options import Notice, TableOptions
from neuralplay.formats.tables.raw import RawTable
from neuralplay.text.translation import _


class Opened(NamedTuple):
    project: Project
    notices: list[Notice]


def is_project(source: str) -> bool:
    """A project is known by its content too, since it may have been saved under any name."""
    if links.is_link(source):
        return False
    path = Path(source)
    with suppress(InputError):  # whichever reader gets the file will say why it cannot be read
        return path.suffix.lower() == nplay.SUFFIX or is_ours(path, "project")
    return False


def is_table(source: str) -> bool:
    return _is_data(source) and not is_picture_set(source)


def is_picture_set(source: str) -> bool:
    """A folder of pictures or of IDX files, or one of those IDX files."""
    path = Path(source)
    return _is_data(source) and (path.is_dir() or is_idx_name(path.name))


def _is_data(source: str) -> bool:
    is_other = source in examples() or links.is_link(source) or is_lesson(source) or is_project(source)
    return bool(source) and not is_other and _exists(source)


def open_source(source: str, options: TableOptions = TableOptions(), progress: Progress = unwatched) -> Opened:  # noqa: B008
    """`progress` is told how far the reading of a picture set has come."""
    refuse_lone_picture(Path(source))
    if is_table(source):
        from neuralplay.formats.tables.reader import Request, read_file

        path = Path(source)
        raw = read_file(path, Request(options))
        with reading(path):
            table, notices = _built(raw, options)
        del raw  # a large table should not be held twice while its inputs are made
        return Opened(table_project(table), notices)
    opened = open_picture_set(Path(source), progress) if is_picture_set(source) else _open_other(source)
    table = opened.project.now.data.table
    agrees = set(options.target) <= set(table.target_names) and options.classes in (None, bool(table.classes))
    if not agrees or options.but(target=(), classes=None) != TableOptions():
        raise InputError(_("The target, and how a table is read, can be chosen only for a table file."))
    return opened


def open_picture_set(path: Path, progress: Progress = unwatched) -> Opened:
    from neuralplay.formats.pictures.sets import read_set  # here, to keep start-up quick

    table, notices = read_set(path, progress)
    return Opened(picture_project(table), [*map(Notice, notices)])


def refuse_lone_picture(path: Path) -> None:
    if is_picture_name(path.name) and os.path.isfile(path) and not is_project(str(path)):  # noqa: PTH113  (Path.is_file raises for a long link)
        message = _("“{name}” is one picture. To learn from pictures, open a folder with a subfolder for each class.")
        raise InputError(message.format(name=path.name))


def open_raw_table(raw: RawTable, options: TableOptions) -> Opened:
    table, notices = _built(raw, options)
    return Opened(table_project(table), notices)


def _built(raw: RawTable, options: TableOptions) -> tuple[Table, list[Notice]]:
    if not raw.columns or not len(raw.columns[0]):
        raise InputError(_("It holds no rows."))
    sheet = interpret(raw)
    return build(sheet, decide(sheet, options))


def _open_other(source: str) -> Opened:
    if is_project(source):
        notices = []
        if source in examples() or source in course():
            notices.append(
                _("“{name}” is a project file here, so that is opened in place of the example.").format(name=source)
            )
        return Opened(load_project(Path(source)), [*map(Notice, notices)])
    if source in examples():
        notices = []
        if Path(source).is_dir():
            notices.append(_("This is the example “{name}”. For the folder, write ./{name}").format(name=source))
        return Opened(examples()[source].project(), [*map(Notice, notices)])
    if links.is_link(source):
        return Opened(links.setup_from(source).project(), [Notice(_(links.NOTE))])
    if is_lesson(source):
        lesson_id = read_lesson(source)
        first_step = scene_of(lesson_id, 0).opened(Coursework(lesson_id, edition=EDITION))
        return Opened(first_step.project, [])
    if not Path(source).suffix:
        message = _("There is no file or example called “{name}”. The examples are: {names}.")
        raise InputError(message.format(name=source, names=", ".join(examples())))
    return Opened(load_project(Path(source)), [])


def load_project(path: Path, shelf: Path | None = None) -> Project:
    """A project file, with the lesson that it may hold checked too."""
    project = nplay.load(path, shelf)
    project.now.data.prepare()
    if project.work:
        with reading(path):
            lesson_from(project.work.lesson)
    return migrated_project(project)


def _exists(source: str) -> bool:
    with reading(Path(source)):
        return Path(source).exists()
