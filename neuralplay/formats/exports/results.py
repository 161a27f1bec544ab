"""Results as CSV, in which a user's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from math import isnan

from neuralplay.core.arrays import Array
from neuralplay.data.dataset import Dataset
from neuralplay.data.table import Table
from neuralplay.experiment.metrics import Scores, whole_epochs
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState

MOST_COLUMNS = 60
LARGEST_WHOLE_NUMBER = 1e15  # a spreadsheet keeps 15 digits
FORMULA = re.compile(r"\s*[=@]|\s*[-+](?![\d.]+([eE][-+]?\d+)?$)|[\t\r]")


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def for_excel(text: str) -> bytes:
    """UTF-8, with the mark at the start without which Excel would take it for a local encoding."""
    return text.encode("utf-8-sig", "replace")  # a file's name may be in another encoding


def rows_csv(rows: Sequence[Mapping[str, object]]) -> str:
    if not rows:
        return ""
    header = rows[0].keys()
    return as_csv([header, *(row.values() for row in rows)])


def columns_csv(columns: Iterable[tuple[str, list[object]]]) -> str:
    """From each column's name and cells."""
    headed_columns = [[name, *cells] for name, cells in columns]
    return as_csv(zip(*headed_columns, strict=True))


def loss_history_csv(project: Project) -> str:
    curve = whole_epochs(project.history.curve).tolist() or [[0, *project.now.scores]]
    return as_csv([["epoch", *Scores._fields], *curve])


def prediction_columns(table: Table, answers: Array) -> dict[str, list[object]]:
    count = answers.shape[1]
    names = ["prediction"] if count == 1 else [f"prediction_{index + 1}" for index in range(count)]
    return {name: _labelled(values, table.classes) for name, values in zip(names, answers.T, strict=True)}


def predictions_csv(state: ExperimentState) -> str:
    """Every row with its inputs, its target and the answer. Very many inputs are left out."""
    table = state.data.table
    columns: list[tuple[str, list[object]]] = [("part", _parts(state.data))]
    if len(table.columns) <= MOST_COLUMNS:
        for place, name in enumerate(table.columns):
            labels = table.heading.categories.get(place, ())
            columns.append((name, _labelled(table.values[:, place], labels)))
    for place, name in enumerate(table.target_names):
        columns.append((name, _labelled(table.targets[:, place], table.classes)))
    columns += prediction_columns(table, state.answers(table.values)).items()
    return columns_csv(columns)


def _parts(data: Dataset) -> list[object]:
    """For each row, the name of its split: train, validation or test. A row that is in none is unused."""
    parts: list[object] = ["unused"] * len(data.table.values)
    for name, rows in data.split._asdict().items():
        for row in rows.tolist():
            parts[row] = name
    return parts


def _labelled(values: Array, labels: tuple[str, ...]) -> list[object]:
    return [labels[int(value)] if labels and not isnan(value) else value for value in values.tolist()]


def _cell(value: object) -> object:
    """A spreadsheet would run text that begins like a formula, unless an apostrophe comes first."""
    if isinstance(value, str) and FORMULA.match(value):
        return f"'{value}"
    if isinstance(value, float) and isnan(value):
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < LARGEST_WHOLE_NUMBER:
        return int(value)
    return value
