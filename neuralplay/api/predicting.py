"""Answers for whatever a program gives: rows, arrays of pictures, or picture files."""

import os
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from neuralplay.api import tasks
from neuralplay.core.arrays import Array
from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.formats.files import reading
from neuralplay.formats.pictures.arrays import as_picture_rows, range_notices
from neuralplay.formats.pictures.names import is_picture_name
from neuralplay.formats.pictures.walking import Walk
from neuralplay.formats.progress import Progress, unwatched
from neuralplay.formats.tables.python_values import rows_table
from neuralplay.text.translation import _


class FileAnswers(NamedTuple):
    files: list[Path]
    answers: Array  # (files, targets), with NaN for a file that could not be used
    notices: list[str]


def answers(project: Project, rows: Any) -> tuple[Array, list[str]]:
    """Answers like the table's targets, and what the user should know."""
    data = project.now.data
    if paths := _picture_paths(rows, bool(data.table.heading.picture)):
        _files, found, notices = file_answers(project, paths)
        return found, notices
    pictures = as_picture_rows(rows, data.table.heading)
    if pictures is None:
        return tasks.answers(project, rows_table(rows, data.table.heading))
    return project.now.answers(pictures), [*tasks.training_notices(project), *range_notices(pictures, data)]


def is_picture_path(path: str | PathLike[str]) -> bool:
    """A picture file, or a folder."""
    return is_picture_name(os.fspath(path)) or os.path.isdir(path)  # noqa: PTH112  (Path.is_dir raises for a long name)


def _picture_paths(rows: Any, takes_pictures: bool) -> list[Path]:
    """In a list for any other network, text is a row's cells, whatever it looks like."""
    given = rows if takes_pictures and isinstance(rows, list | tuple) else [rows]
    are_paths = all(isinstance(each, str | PathLike) for each in given)
    if are_paths and any(map(is_picture_path, given)):
        return [*map(Path, given)]
    return []


def file_answers(project: Project, paths: Sequence[Path], progress: Progress = unwatched) -> FileAnswers:
    """A folder stands for all the pictures under it. A file that cannot be used is refused only if all are."""
    from neuralplay.formats.pictures.batches import problem_notices, read_all  # here, to keep start-up quick
    from neuralplay.formats.pictures.handwriting import picture_reader

    data = project.now.data
    read = picture_reader(data)
    walk = Walk(progress)
    files = [file for path in paths for file in _files_at(path, walk)]
    rows, problems = read_all(files, read, progress)
    if len(problems) == len(files):
        raise InputError(problems[0] if len(files) == 1 else " ".join(problem_notices(problems)))
    found = np.full((len(files), len(data.table.target_names)), np.nan)
    is_usable = [row is not None for row in rows]
    found[is_usable] = project.now.answers(np.array([row for row in rows if row is not None]))
    return FileAnswers(files, found, [*tasks.training_notices(project), *problem_notices(problems), *walk.notices()])


def _files_at(path: Path, walk: Walk) -> list[Path]:
    with reading(path):
        if not path.is_dir():
            return [path]
        files = walk.pictures_under(path)
        if not files:
            raise InputError(_("It holds no pictures."))
        return files
