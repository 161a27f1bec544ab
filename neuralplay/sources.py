"""From whatever names an experiment to a project: an example, a link, or a file."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from neuralplay.course.lessons import course, is_lesson, lesson_from, read_lesson
from neuralplay.course.scenes import scene_of
from neuralplay.coursework import Coursework
from neuralplay.formats import links, nplay
from neuralplay.formats.files import reading
from neuralplay.formats.overwriting import is_ours
from neuralplay.formats.tables import choices
from neuralplay.project import Project
from neuralplay.setups import examples, table_project
from neuralplay.text import InputError, _


class Opened(NamedTuple):
    project: Project
    notices: list[str]


def is_project(source: str) -> bool:
    """A project is known by its content too, since it may have been saved under any name."""
    if links.is_link(source):
        return False
    path = Path(source)
    with suppress(InputError):  # whichever reader gets the file will say why it cannot be read
        return path.suffix.lower() == nplay.SUFFIX or is_ours(path, "project")
    return False


def is_table(source: str) -> bool:
    is_other = source in examples() or links.is_link(source) or is_lesson(source) or is_project(source)
    return not is_other and _exists(source)


def open_source(source: str, target: str | None = None, classes: bool | None = None) -> Opened:
    """`target` and `classes` overrule the guesses about a table."""
    if is_table(source):
        from neuralplay.formats.tables.reader import read_file

        sheet = read_file(path := Path(source))
        with reading(path):
            guessed = choices.guess(sheet, None if target is None else choices.find_column(sheet, target))
            table, notices = choices.build(sheet, guessed if classes is None else guessed._replace(classes=classes))
        del sheet
        return Opened(table_project(table), notices)
    opened = _open_other(source)
    if target is not None and target not in opened.project.now.data.table.target_names:
        raise InputError(_("A target can be chosen only for a table file."))
    return opened


def _open_other(source: str) -> Opened:
    if is_project(source):
        notices = []
        if source in examples() or source in course():
            notices.append(
                _("“{name}” is a project file here, so that is opened in place of the example.").format(name=source)
            )
        return Opened(load_project(Path(source)), notices)
    if source in examples():
        return Opened(examples()[source].project(), [])
    if links.is_link(source):
        return Opened(links.setup_from(source).project(), [_(links.NOTE)])
    if is_lesson(source):
        return Opened(scene_of(kept := read_lesson(source), 0).opened(Coursework(kept)).project, [])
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
    return project


def _exists(source: str) -> bool:
    with reading(Path(source)):
        return Path(source).exists()
