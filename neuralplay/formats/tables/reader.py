"""From the bytes of a CSV, TSV, spaced or Excel file to a Sheet."""

import io
import re
import warnings
from collections.abc import Callable, Collection
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np
import pandas as pd

from neuralplay.core.settings import MAX_INPUTS
from neuralplay.data.table import MAX_CELLS
from neuralplay.formats.files import reading
from neuralplay.formats.tables.cells import Mark, is_word
from neuralplay.formats.tables.columns import Texts, interpret, numeric
from neuralplay.formats.tables.layout import Layout, find_layout
from neuralplay.formats.tables.sheet import Sheet
from neuralplay.formats.tables.workbook import workbook_as_csv
from neuralplay.text import InputError, _, ngettext, text_key, tidy

MAX_BYTES = 256 * 2**20
CHUNK_CELLS = 6_000_000
ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]
SUMMARIES = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?|합계|총계|평균")
Progress = Callable[[float], None]  # it may raise, to cancel


def read_file(
    path: Path, header: bool | None = None, known: Collection[str] = (), progress: Progress = lambda _share: None
) -> Sheet:
    with reading(path):
        with path.open("rb") as file:
            content = b"" if (large := path.stat().st_size > MAX_BYTES) else file.read(MAX_BYTES + 1)
        if large or len(content) > MAX_BYTES:
            raise InputError(_("It is larger than the limit of 256 MB."))
        return read_bytes(content, path.name.encode(errors="replace").decode(), header, known, progress)


def read_bytes(
    content: bytes,
    name: str,
    header: bool | None = None,
    known: Collection[str] = (),
    progress: Progress = lambda _share: None,
) -> Sheet:
    notices: list[str] = []
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        content, notices = workbook_as_csv(content)
    # What is valid UTF-8 is UTF-8: by its score alone, "ä" would often be taken for a Korean syllable.
    match = min(
        charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1),
        key=lambda each: each.encoding != "utf_8",
        default=None,
    )
    if match is None or "\0" in content[:4096].decode(match.encoding, "ignore"):
        raise InputError(_("It is not a table of text. Save it as CSV in UTF-8, or as xlsx."))
    encoding, lines = match.encoding, max(content.count(b"\n"), 1) + 1
    del match
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig" if encoding == "utf_8" else encoding)
    layout = find_layout([line.lstrip("\ufeff") for line in islice(text, 200)], header, known)
    if layout.width > 2 * MAX_INPUTS or layout.width * (lines - layout.first_line - 1) > MAX_CELLS:
        message = _("It is past the limit of {inputs:,} inputs or {cells:,} cells.")
        raise InputError(message.format(inputs=MAX_INPUTS, cells=MAX_CELLS))
    if layout.skipped:
        skipped = ngettext(
            "{count} line above the rows is skipped.", "{count} lines above the rows are skipped.", layout.skipped
        )
        notices.append(skipped.format(count=layout.skipped))
    text.seek(0)
    frame = _trimmed(
        _parsed(text, layout, lambda rows: progress(0.85 * min(1, rows / lines)), bool(known)),
        layout,
        notices,
        bool(known),
    )
    if layout.names is None and not known:
        notices.append(_("The first row is taken for data, so the columns have no names."))
    names, arrays = _unique(layout.names or [], layout.width), [cells.to_numpy() for _place, cells in frame.items()]
    del frame

    texts = {place: _texts(names[place], cells) for place, cells in enumerate(arrays) if cells.dtype.kind not in "iuf"}
    marks: set[Mark] = {mark for mark in (".", ",") for each in texts.values() if each.only(mark)}
    has_fractions = bool(texts) and any(
        np.modf(cells)[0].any(where=~np.isnan(cells)) for cells in arrays if cells.dtype.kind == "f"
    )
    marks = {"."} if layout.separator == "," else marks | {"."} if has_fractions else marks
    for each in texts.values():
        if any("\n" in text and text.count(layout.separator) >= layout.width - 1 > 0 for text in each.texts):
            notices.append(
                _(
                    "A cell of “{column}” runs over several lines. If it has swallowed rows, look for a stray quotation mark."
                ).format(column=each.name)
            )
    columns, file_mark = [], marks.pop() if len(marks) == 1 else None
    for place, (title, cells) in enumerate(zip(names, arrays, strict=True)):
        progress(0.85 + 0.15 * place / layout.width)
        column = interpret(texts[place], file_mark) if place in texts else numeric(title, cells)
        if any(layout.names[place : place + 1] if layout.names else ()) or not np.isnan(column.values).all():
            columns.append(column)
    if not columns:
        raise InputError(_("It holds no rows."))
    return Sheet(name, columns, layout.names is not None, notices)


def _parsed(text: io.TextIOWrapper, layout: Layout, progress: Callable[[int], None], every_row: bool) -> pd.DataFrame:
    """`progress` gets the number of rows read so far. With `every_row`, blank cells stay apart from NA."""
    for _line in range(layout.first_line):
        text.readline()
    spaced = layout.separator == " "
    options: dict[str, Any] = (
        {"sep": r"\s+"} if spaced else {"sep": layout.separator, "skipinitialspace": layout.separator != "\t"}
    )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            warnings.simplefilter("error", pd.errors.ParserWarning)
            chunks = pd.read_csv(
                text, header=None, names=range(layout.width), index_col=False, keep_default_na=False,
                na_values=["NA", "NaN", "nan", "?", *[""] * (not spaced and not every_row)],
                skip_blank_lines=not (every_row and layout.width == 1),
                dtype=object if layout.has_commas else None,  # there, 1.234 may not be what pandas takes it for
                chunksize=max(100, CHUNK_CELLS // layout.width), **options,
            )  # fmt: skip
            pieces: list[list[np.ndarray[Any, Any]]] = []
            for chunk in chunks:
                pieces.append(_narrow(chunk))
                progress(sum(len(columns[0]) for columns in pieces))
    except (pd.errors.ParserError, pd.errors.ParserWarning, OverflowError) as error:
        if "EOF inside string" in str(error):
            raise InputError(_("A quotation mark is opened and never closed.")) from error
        line = re.search(r"line (\d+)", str(error))
        message = _(
            "Line {line} has more than the {width} cells of the others. A cell that holds the separator needs quotes."
        )
        raise InputError(
            message.format(line=layout.first_line + (int(line[1]) if line else 1), width=layout.width)
        ) from error
    return pd.DataFrame(dict(enumerate(map(np.concatenate, zip(*pieces, strict=True)))), copy=False)


def _narrow(chunk: pd.DataFrame) -> list[np.ndarray[Any, Any]]:
    """Its columns. Pixels take a byte each, since fresh memory costs a large table more time than parsing does."""
    columns = [cells.to_numpy(object if cells.dtype.kind == "b" else None) for _place, cells in chunk.items()]
    return [
        each.astype(np.uint8) if each.dtype.kind == "i" and len(each) and 0 <= each.min() <= each.max() < 256 else each
        for each in columns
    ]


def _trimmed(frame: pd.DataFrame, layout: Layout, notices: list[str], every_row: bool) -> pd.DataFrame:
    """Without empty rows, the names over again, and notes or totals at the foot.

    Rows to be answered must keep their places, so with `every_row` only the blank ones at the end go.
    """
    keep = np.ones(len(frame), dtype=bool)
    if not any(dtype.kind in "iu" for dtype in frame.dtypes):  # a column of whole numbers has none of these
        blank = (frame.isin(["", " "]) | (frame.isna() & (not every_row))).all(axis=1).to_numpy()
        keep &= ~(np.logical_and.accumulate(blank[::-1])[::-1] if every_row else blank)
        if layout.names and not every_row:
            named = {place: name for place, name in enumerate(layout.names) if name}
            keep &= ~frame[list(named)].eq(list(named.values())).all(axis=1).to_numpy()
    notes = 0
    for row in np.flatnonzero(keep)[:0:-1][: 0 if every_row else 20].tolist():
        cells = [str(cell) for cell in frame.iloc[row].dropna() if str(cell).strip()]
        is_note = (
            len(cells) == 1 < layout.width
            and is_word(cells[0])
            and frame.iat[row, 0] == cells[0]
            and frame[0].eq(cells[0]).sum() == 1
        )
        if not (
            is_note
            or (
                cells
                and SUMMARIES.fullmatch(text_key(cells[0]))
                and not frame.iloc[:row].isin(cells[:1]).any(axis=None)
            )
        ):
            break
        keep[row], notes = False, notes + 1
    if notes:
        message = ngettext(
            "{count} line of notes or totals at the foot is skipped.",
            "{count} lines of notes or totals at the foot are skipped.",
            notes,
        )
        notices.append(message.format(count=notes))
    frame = frame if keep.all() else frame[keep]
    if layout.separator == " " and (short := frame[layout.width - 1].eq("").to_numpy()).any():
        message = _("Row {row} has too few cells, and spaces do not show which is missing. Write ? in its place.")
        raise InputError(message.format(row=short.argmax() + 1))
    return frame


def _texts(name: str, cells: np.ndarray[Any, Any]) -> Texts:
    codes, different = pd.factorize(cells)
    return Texts.of(name, codes % (len(different) + 1), [*map(str, different), ""])


def _unique(names: list[str], width: int) -> list[str]:
    found: dict[str, str] = {}
    for place in range(width):
        name = (tidy(names[place]) if place < len(names) else "") or f"column {place + 1}"
        while text_key(name) in found:
            name = f"{name} ({place + 1})"
        found[text_key(name)] = name
    return list(found.values())
