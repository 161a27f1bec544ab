"""A table from what a Python program holds: DataFrames, Series, arrays, lists and dicts."""

import sys
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from neuralplay.data.table import MAX_CELLS, Heading
from neuralplay.errors import InputError
from neuralplay.formats.tables.raw import RawColumn, RawTable, too_many_cells, unique_names
from neuralplay.text.names import listed, text_key
from neuralplay.text.translation import _


def is_pandas(value: object, *kinds: str) -> bool:
    """Whoever has a DataFrame has imported pandas, so there is no need to import it to find out."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, kind) for kind in kinds))


def source_table(source: Any, target: Any = None) -> tuple[RawTable, str]:
    """A DataFrame to learn from, or a Series, whose index is then the input.

    `target` may be a Series to go with it. Its name in the table is returned too.
    """
    is_series = is_pandas(source, "Series")
    if target is None:
        frame = source.rename(source.name or "value").reset_index() if is_series else source
        return _from_frame(frame, has_names=True), ""
    frame = source.to_frame() if is_series else source
    if not frame.index.equals(target.index):
        if not (target.index.is_unique and frame.index.isin(target.index).all()):
            raise InputError(_("The target's index does not match the table's, so its rows cannot be paired."))
        target = target.reindex(frame.index)
    if target.name is None:
        name = "target"
        frame = frame.copy(deep=False)
    else:
        name = target.name
        frame = frame.drop(columns=[name], errors="ignore")
    frame.insert(frame.shape[1], name, target, allow_duplicates=True)
    table = _from_frame(frame, has_names=True)
    return table, table.columns[-1].name


def rows_table(rows: Any, heading: Heading) -> RawTable:
    """Rows to answer: a DataFrame; a list of lists, dicts or Series; or one such row alone."""
    names = heading.columns
    if is_pandas(rows, "DataFrame"):
        is_numbered = list(rows.columns) == list(range(rows.shape[1])) and not all(map(str.isdigit, names))
        return _from_frame(rows, has_names=not is_numbered)
    if is_pandas(rows, "Series"):
        is_a_column = len(names) == 1 and text_key(names[0]) not in {text_key(str(label)) for label in rows.index}
        if is_a_column:
            return _from_frame(rows.to_frame(), has_names=isinstance(rows.name, str))
        rows = [rows]
    elif isinstance(rows, Mapping):
        if rows and all(map(_is_row, rows.values())):  # a dict of columns
            first_column = next(iter(rows.values()))
            return _from_columns({str(name): _cells(column, first_column) for name, column in rows.items()})
        rows = [rows]
    elif not _is_row(rows):
        message = _("The rows must be a DataFrame, or a list of lists or dicts, not {found}.")
        raise InputError(message.format(found=type(rows).__name__))
    if isinstance(rows, np.ndarray) and rows.dtype.names:
        return _from_columns({name: rows[name].ravel().tolist() for name in rows.dtype.names})
    if hasattr(rows, "_asdict"):
        rows = [rows]
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "iuf" and rows.shape[1:] == (len(names),):
        return _from_columns(dict(zip(names, np.asarray(rows).T, strict=True)))

    rows = list(rows)
    if rows and not any(map(_is_row, rows)):  # a flat list is one row, or else one column
        rows = [[cell] for cell in rows] if len(names) == 1 else [rows]
    cells = [_in_order(row, names) for row in rows]
    return _from_columns({name: [row[place] for row in cells] for place, name in enumerate(names)})


def _is_row(value: object) -> bool:
    return np.iterable(value) and not isinstance(value, str | bytes)


def _cells(column: Any, first_column: Any) -> list[object]:
    """Columns that are dicts or Series are paired by their keys."""
    if not (hasattr(column, "keys") and hasattr(first_column, "keys")):
        return list(column.values() if isinstance(column, Mapping) else column)
    keys = list(first_column.keys())
    if list(column.keys()) == keys:
        return [cell for _key, cell in column.items()]
    return [column.get(key) for key in keys]


def _in_order(row: Any, names: tuple[str, ...]) -> list[object]:
    if hasattr(row, "_asdict") and not any(field.startswith("_") for field in row._fields):
        row = row._asdict()  # a named tuple, unless pandas had to replace its names
    has_names = isinstance(row, Mapping)
    if is_pandas(row, "Series"):
        has_names = list(row.index) != list(range(len(row))) or all(map(str.isdigit, names))
    if has_names:
        by_name = {text_key(str(name)): cell for name, cell in row.items()}
        if lacking := [name for name in names if text_key(name) not in by_name]:
            message = _("A row has no value called “{name}”. The network needs: {names}.")
            raise InputError(message.format(name=lacking[0], names=listed(names, 20)))
        return [by_name[text_key(name)] for name in names]
    cells = list(row) if _is_row(row) else [row]
    if len(cells) != len(names) or any(map(_is_row, cells)):
        raise InputError(_("A row needs a value for each of: {columns}.").format(columns=listed(names, 20)))
    return cells


def _from_columns(columns: Mapping[str, Any]) -> RawTable:
    if len({len(cells) for cells in columns.values()}) > 1:
        raise InputError(_("The columns must all have the same length."))
    return RawTable("rows", [_column(name, cells) for name, cells in columns.items()], has_names=True)


def _column(name: str, cells: Iterable[object]) -> RawColumn:
    if isinstance(cells, np.ndarray) or all(isinstance(cell, Real | np.bool_ | None) for cell in cells):
        return RawColumn(name, np.asarray(cells, dtype=float))
    places: dict[str, int] = {}
    codes = [places.setdefault("" if cell is None else str(cell), len(places)) for cell in cells]
    return RawColumn(name, np.array(codes), list(places))


def _from_frame(frame: Any, has_names: bool) -> RawTable:
    if frame.size > MAX_CELLS:
        raise too_many_cells()
    labels = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
    names = unique_names(labels if has_names else [], len(labels))
    columns = []
    for name, (_label, series) in zip(names, frame.items(), strict=True):
        if series.dtype == np.uint8:
            columns.append(RawColumn(name, series.to_numpy()))
        elif series.dtype.kind in "iuf":
            columns.append(RawColumn(name, series.to_numpy(float, na_value=np.nan)))
        else:
            codes, different = series.astype(object).astype(str).where(series.notna(), "").factorize()
            columns.append(RawColumn(name, codes, list(different)))
    return RawTable("DataFrame", columns, has_names)
