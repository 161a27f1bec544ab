"""From the lines of a table's rows to its columns, with pandas."""

import csv
import io
import warnings
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pandas as pd

from neuralplay.errors import InputError
from neuralplay.formats.tables.decoding import lines_of
from neuralplay.formats.tables.layout import TextLayout
from neuralplay.formats.tables.raw import RawColumn
from neuralplay.text.translation import _

CHUNK_CELLS = 6_000_000
NO_NUMBER = ["NA", "NaN", "nan", "?"]
END = "end"  # put after the rows, it comes back as a row of its own, unless an open quotation swallows it


def parse(
    rows: bytes,
    layout: TextLayout,
    names: list[str],
    as_text: Collection[int],
    keep_blank_lines: bool,
    progress: Callable[[int], None],
) -> list[RawColumn]:
    """The columns at the places `as_text` keep their spelling. `progress` gets the number of rows read so far."""
    try:
        pieces = _read_chunks(rows, layout, as_text, keep_blank_lines, progress)
    except (pd.errors.ParserError, pd.errors.ParserWarning, OverflowError):
        rows = _mended(rows, layout)
        layout = layout._replace(separator=",", quote='"')
        try:
            pieces = _read_chunks(rows, layout, range(layout.width), keep_blank_lines, progress)
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            raise InputError(_("Its lines cannot be split into cells.")) from error
    return [_column(name, np.concatenate(arrays)) for name, arrays in zip(names, pieces, strict=True)]


def _read_chunks(
    rows: bytes, layout: TextLayout, as_text: Collection[int], keep_blank_lines: bool, progress: Callable[[int], None]
) -> list[list[np.ndarray[Any, Any]]]:
    """For each column, an array from each chunk of rows."""
    is_spaced = layout.separator == " "
    no_number = NO_NUMBER if is_spaced else [*NO_NUMBER, ""]  # between spaces, an empty cell means a short row
    may_be_padded = layout.separator not in " \t" and b" " in rows  # looking for padding slows pandas by a quarter
    options: dict[str, Any] = {
        "sep": r"\s+" if is_spaced else layout.separator,
        "skipinitialspace": may_be_padded,
        "quotechar": layout.quote,
        "header": None,
        "names": range(layout.width),
        "index_col": False,
        "dtype": dict.fromkeys(as_text, object),
        "keep_default_na": False,
        "na_values": {place: no_number for place in range(layout.width) if place not in as_text},
        "skip_blank_lines": not keep_blank_lines,
    }
    pieces: list[list[np.ndarray[Any, Any]]] = [[] for _place in range(layout.width)]
    count = 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)  # or else it would drop cells from long rows
        for chunk in pd.read_csv(io.BytesIO(rows), chunksize=max(100, CHUNK_CELLS // layout.width), **options):
            for arrays, (_place, cells) in zip(pieces, chunk.items(), strict=True):
                arrays.append(_narrowed(cells.to_numpy(object if cells.dtype.kind == "b" else None)))
            count += len(chunk)
            progress(count)
    return pieces


def _narrowed(cells: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """Pixels take a byte each, since fresh memory costs a large table more time than parsing does."""
    is_bytes = cells.dtype.kind == "i" and len(cells) and 0 <= cells.min() <= cells.max() < 256
    return cells.astype(np.uint8) if is_bytes else cells


def _column(name: str, cells: np.ndarray[Any, Any]) -> RawColumn:
    if cells.dtype.kind in "iuf":
        return RawColumn(name, cells)
    codes, texts = pd.factorize(np.where(pd.isna(cells), "", cells))
    return RawColumn(name, codes, [str(text) for text in texts])


def _mended(rows: bytes, layout: TextLayout) -> bytes:
    """The rows as plain CSV, without comments and surplus empty cells. What cannot be mended is named, with its line."""
    lines = list(lines_of(rows))
    if layout.separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    reader = csv.reader([*lines, "\n", END], delimiter=layout.separator, quotechar=layout.quote, skipinitialspace=True)
    unclosed = InputError(_("A quotation mark is opened and never closed."))
    try:
        table = [(cells, reader.line_num) for cells in reader]
    except csv.Error:
        raise unclosed from None
    last_cells, _line = table.pop()
    if last_cells != [END]:
        raise unclosed
    mended = io.StringIO()
    writer = csv.writer(mended, lineterminator="\n")
    for cells, line in table:
        if len(cells) > layout.width and cells[0].startswith("#"):
            continue
        writer.writerow(_fitted(cells, layout, layout.first_line + line))
    return mended.getvalue().encode()


def _fitted(cells: list[str], layout: TextLayout, line: int) -> list[str]:
    filled = [cell for cell in cells if cell.strip()]
    if layout.separator == " " and 0 < len(cells) < layout.width:
        raise too_few_cells(line - layout.first_line)
    if not any(cell.strip() for cell in cells[layout.width :]):
        return cells[: layout.width]
    if layout.separator == "\t" and len(filled) == layout.width:  # a second tab, typed to line the columns up
        return filled
    message = _(
        "Line {line} has more than the {width} cells of the others. A cell that holds the separator needs quotes."
    )
    raise InputError(message.format(line=line, width=layout.width))


def too_few_cells(row: int) -> InputError:
    message = _("Row {row} has too few cells, and spaces do not show which is missing. Write ? in its place.")
    return InputError(message.format(row=row))
