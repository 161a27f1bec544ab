"""A set of labelled pictures, in whichever form it lies on disk."""

from pathlib import Path

from neuralplay.data.table import Table
from neuralplay.formats.files import reading
from neuralplay.formats.pictures.class_folders import read_class_folders
from neuralplay.formats.pictures.idx_folders import idx_files, read_idx_files
from neuralplay.formats.progress import Progress
from neuralplay.text.translation import _


def read_set(path: Path, progress: Progress) -> tuple[Table, list[str]]:
    """From a folder, or one of its IDX files: the table, and what the user should know of it."""
    place = path.resolve() if path.is_dir() else path.absolute()  # a folder given as . has a name too
    folder = place if place.is_dir() else place.parent
    notices: list[str] = []
    with reading(folder):
        if files := idx_files(place):
            table = read_idx_files(files, progress)
        else:
            table, notices = read_class_folders(place, progress)
    return table, [_summary(table), *notices]


def _summary(table: Table) -> str:
    heading = table.heading
    if heading.test_rows:
        message = _(
            "{rows:,} pictures of {side}×{side} in {classes} classes. Of these, {tests:,} came as test pictures."
        )
    else:
        message = _("{rows:,} pictures of {side}×{side} in {classes} classes. A fifth is held out for testing.")
    return message.format(
        rows=len(table.values), side=heading.picture, classes=len(table.classes), tests=heading.test_rows
    )
