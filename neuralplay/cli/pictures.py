"""Pictures at the command line: reading a set of them, and answering files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from neuralplay.api.predicting import file_answers, is_picture_path
from neuralplay.cli.terminal import progress, say
from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.formats.exports.results import columns_csv, prediction_columns
from neuralplay.formats.files import readable
from neuralplay.formats.progress import Progress
from neuralplay.formats.tables.options import TableOptions
from neuralplay.sources import Opened, is_picture_set, open_source
from neuralplay.text.translation import _


def open_with_progress(source: str, options: TableOptions) -> Opened:
    if not is_picture_set(source):
        return open_source(source, options)
    with _reading() as report:
        return open_source(source, options, report)


def table_among(files: list[Path]) -> Path | None:
    """The table to answer, or None if these are pictures."""
    if any(map(is_picture_path, files)):
        return None
    if len(files) > 1:
        raise InputError(_("Give one table, or any number of pictures."))
    return files[0]


def predictions_csv(project: Project, paths: list[Path]) -> str:
    with _reading() as report:
        files, answers, notices = file_answers(project, paths, report)
    say(*notices)
    columns: dict[str, list[object]] = {"file": [*map(readable, files)]}
    columns |= prediction_columns(project.now.data.table, answers)
    return columns_csv(columns.items())


@contextmanager
def _reading() -> Iterator[Progress]:
    with progress(_("Reading…")) as bar:

        def report(share: float) -> None:
            if not bar.show(share):
                raise typer.Exit(130)

        yield report
