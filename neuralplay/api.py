"""Whole projects from Python. The command line is built on these."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path

import numpy as np

from neuralplay import runs
from neuralplay.analysis.comparison import Comparison
from neuralplay.analysis.obstacles import obstacle, stop_reached
from neuralplay.analysis.summaries import run_rows
from neuralplay.core.schedule import Position
from neuralplay.core.settings import check_type
from neuralplay.edits.options import with_options
from neuralplay.figure_process import FIGURE_PROCESS
from neuralplay.formats import exports, nplay
from neuralplay.formats.overwriting import check_target
from neuralplay.moment import Moment
from neuralplay.project import Project, Stop
from neuralplay.sources import open_source
from neuralplay.text import InputError, _

MOST_EPOCHS = 100_000  # of waiting for a loss or an accuracy that may never come


def _warn(notice: str) -> None:
    warnings.warn(notice, stacklevel=3)


def load(
    source: str | PathLike[str], *, target: str | None = None, classes: bool | None = None, **options: object
) -> Project:
    """A project from a .nplay file, a table, an example's name or a Playground link.

    The options are the command line's, such as hidden="8-8" or rate=0.1. Notices come as warnings.
    """
    project, notices = open_source(fspath(source), target, classes)
    for notice in notices:
        _warn(notice)
    return with_options(project, options)


def save(project: Project, path: str | PathLike[str], force: bool = False) -> None:
    """A file that is no project is replaced only with `force`."""
    check_type(project, Project, "project")
    check_type(path, str | PathLike, "path")
    check_target(Path(path), "project", force)
    nplay.save(project, Path(path))


def resume(
    project: Project,
    epochs: int | None = None,
    watch: Callable[[float, Moment], bool] = lambda _share, _now: True,
    tell: Callable[[str], None] = _warn,
) -> Project:
    """The project after so many more epochs. By default: until its stop rule, or as many as suit its data.

    `watch` gets the share done and the present moment, and returns whether to go on.
    """
    if advice := obstacle(project):
        if advice.blocks:
            raise InputError(advice.text)
        tell(advice.text)
    first, stop = project.now.position.epoch, project.stop
    if epochs is not None or stop.when == "never" or stop_reached(project):
        project, epochs = (
            replace(project, stop=Stop()),
            runs.suitable_epochs(project.now) if epochs is None else epochs,
        )
    else:
        epochs = stop.epoch - first if stop.when == "epoch" else MOST_EPOCHS
    ended = None
    while (
        not ended
        and project.now.position.epoch < first + epochs
        and watch((project.now.epoch - first) / epochs, project.now)
    ):
        project, ended = runs.train(project, Position(first + epochs), seconds=0.1)
    if ended == "diverged":
        tell(
            _("Training diverged in epoch {epoch}. Try a smaller learning rate.").format(
                epoch=project.now.position.epoch + 1
            )
        )
    return replace(project, stop=stop)


def compare(
    project: Project,
    vary: Mapping[str, Sequence[object]] | None = None,
    runs: int = 10,
    epochs: int | None = None,
    watch: Callable[[float], bool] = lambda _share: True,
) -> list[dict[str, str | float]]:
    """Train each variant from the seeds 0 to runs − 1, and give a dict of figures for each run.

    `vary` is like {"hidden": ["2", "3", "5-5"]}. `watch` gets the share done, and returns whether to go on.
    """
    comparison = Comparison(project, vary or {}, runs, epochs)
    while not comparison.finished and watch(comparison.progress):
        comparison.advance(0.1)
    return run_rows(comparison)


def predict(project: Project, rows: Iterable[Sequence[object] | Mapping[str, object]]) -> list[object]:
    """An answer for each raw row, in the data's own labels or units. A row is a list, or a dict by column."""
    table = project.now.data.table
    values = np.array([table.code_row(row) for row in rows]).reshape(-1, len(table.columns))
    answers = project.now.answers(values)
    if table.classes:
        return [table.class_values[int(index)] for index in answers[:, 0]]
    return list((answers[:, 0] if answers.shape[1] == 1 else answers).tolist())


def export(
    project: Project, path: str | PathLike[str], format: str | None = None, figure: str = "diagram", force: bool = False
) -> None:
    """`format` is numpy, torch, onnx, svg, png, pdf, csv or predictions. By default the path's ending says.

    A file that is not an earlier export of this kind is replaced only with `force`.
    """
    check_type(project, Project, "project")
    check_type(path, str | PathLike, "path")
    check_type(format, str | None, "format")
    check_type(figure, str, "figure")
    format = exports.checked_format(Path(path), format, force)
    if format in exports.EXPORTS:
        exports.export(project, Path(path), format)
    else:
        FIGURE_PROCESS.export(project, figure, Path(path), format)


def show(project: Project | str | PathLike[str] | None = None) -> Project:
    """Open the window on a project or a source. Returns the project as it is when the window closes."""
    from neuralplay.gui import app

    return app.show(project if project is None or isinstance(project, Project) else fspath(project))
