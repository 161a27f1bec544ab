"""From a file of any kind that is read to its cells."""

import re
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from neuralplay.core.settings import MAX_CLASSES, MAX_INPUTS
from neuralplay.data.table import MAX_CELLS, Heading
from neuralplay.errors import InputError
from neuralplay.formats.files import readable, reading
from neuralplay.formats.progress import Progress
from neuralplay.formats.tables import trimming
from neuralplay.formats.tables.arff import is_arff, read_arff
from neuralplay.formats.tables.cells import DecimalSeparator, is_blank, is_number, is_word
from neuralplay.formats.tables.containers import check_byte_count, limited, unpacked
from neuralplay.formats.tables.decoding import decoded, lines_of
from neuralplay.formats.tables.guesses import TARGET_NAMES
from neuralplay.formats.tables.layout import TextLayout, find_layout, split_lines
from neuralplay.formats.tables.options import Notice, TableOptions
from neuralplay.formats.tables.parsing import parse, too_few_cells
from neuralplay.formats.tables.raw import RawColumn, RawTable, unique_names
from neuralplay.text.names import text_key
from neuralplay.text.translation import _, ngettext

SAMPLED_LINES = 200
WIDE = 64  # columns. In a wider table, only those that need it keep their spelling.


class Request(NamedTuple):
    """How a file is to be read."""

    options: TableOptions = TableOptions()
    trained_on: Heading | None = None  # if the rows are to be answered
    progress: Progress = lambda _share: None

    @property
    def known_names(self) -> set[str]:
        return {text_key(name) for name in self.trained_on.columns} if self.trained_on else set()

    @property
    def known_labels(self) -> set[str]:
        categories = self.trained_on.categories.values() if self.trained_on else ()
        return {text_key(label) for labels in categories for label in labels if label}


def read_file(path: Path, request: Request) -> RawTable:
    with reading(path):
        check_byte_count(path.stat().st_size)
        return read_bytes(limited(path.open("rb")), readable(path.name), request)


def read_bytes(content: bytes, name: str, request: Request) -> RawTable:
    found = unpacked(content, request.options.sheet)
    notices = list(found.notices)
    text = found.text
    encoding = ""
    if not found.is_from_a_workbook:
        text, encoding, more = decoded(text, request.options.encoding, request.known_names | request.known_labels)
        notices += more
    table = _read_text(_without_fences(text), name, request)
    return replace(table, notices=notices + table.notices, encoding=encoding, sheet=found.sheet, sheets=found.sheets)


def _without_fences(text: bytes) -> bytes:
    """A table that is copied from a chat or from Markdown comes between two lines of ```."""
    if opening := re.match(rb"\s*```\w*[ \t]*(?=[\r\n])", text):
        text = text[opening.end() :]
    if closing := re.search(rb"(?<=[\r\n])```\s*\Z", text[-100:]):
        text = text[: -len(closing[0])]
    return text


def _read_text(text: bytes, name: str, request: Request) -> RawTable:
    if is_arff(text):
        names, rows, declared = read_arff(text)
        sample = [line.cells for line in split_lines(_first_lines(rows, SAMPLED_LINES), ",", '"')]
        layout = TextLayout(",", '"', len(names), names, 0, 0, sample, declared)
    else:
        lines = _first_lines(text, SAMPLED_LINES)
        layout = find_layout(lines, request.options.header, request.known_names, request.known_labels)
        rows = text[sum(len(line.encode()) for line in lines[: layout.first_line]) :]
    line_count = _count_lines(rows)
    if layout.width > 2 * MAX_INPUTS or layout.width * line_count > MAX_CELLS:
        message = _("It is past the limit of {inputs:,} inputs or {cells:,} cells.")
        raise InputError(message.format(inputs=MAX_INPUTS, cells=MAX_CELLS))

    names = unique_names(layout.names or [], layout.width)
    columns = parse(
        rows,
        layout,
        names,
        as_text=_places_to_spell(layout, names, request),
        keep_blank_lines=layout.width == 1 and request.trained_on is not None,
        progress=lambda count: request.progress(0.85 * min(1, count / line_count)),
    )
    notices = _layout_notices(layout, columns, request)
    columns = _without_other_lines(columns, layout, request, notices)
    if layout.separator == " " and columns[-1].texts:
        is_short = columns[-1].rows_where(is_blank)
        if is_short.any():
            raise too_few_cells(int(is_short.argmax()) + 1)
    columns = _without_empty_columns(columns, layout, request)
    if not columns or not len(columns[0]):
        raise InputError(_("It holds no rows."))
    decimal: DecimalSeparator | None = "." if layout.separator == "," else None
    return RawTable(name, columns, layout.names is not None, notices, decimal, layout.declared)


def _first_lines(text: bytes, count: int) -> list[str]:
    return list(islice(lines_of(text), count))


def _count_lines(text: bytes) -> int:
    """At least 1. Finding that a character is absent is far quicker than counting it."""
    return max((text.count(ending) for ending in (b"\n", b"\r") if ending in text), default=1)


def _places_to_spell(layout: TextLayout, names: list[str], request: Request) -> set[int]:
    """The columns to read as text, which is slower: those that may be labels, whose 007 must not become 7."""
    if layout.may_have_decimal_commas:  # 1.234 may not be what pandas would take it for
        return set(range(layout.width))
    possible_targets = {*TARGET_NAMES, *map(text_key, (names[0], names[-1], *request.options.target))}
    places = set()
    for place, cells in enumerate(islice(zip_longest(*layout.sample, fillvalue=""), layout.width)):
        different = set(cells)
        may_be_labels = layout.width <= WIDE or not possible_targets.isdisjoint(
            {text_key(names[place]), str(place + 1)}
        )
        has_words = any(is_word(cell) for cell in different if not cell.isdigit())
        if has_words or (may_be_labels and len(different) <= MAX_CLASSES):
            places.add(place)
    return places


def _layout_notices(layout: TextLayout, columns: list[RawColumn], request: Request) -> list[Notice]:
    notices = []
    if layout.skipped:
        message = ngettext(
            "{count} line above the rows is skipped.", "{count} lines above the rows are skipped.", layout.skipped
        )
        notices.append(Notice(message.format(count=layout.skipped)))
    if request.options.header is None and request.trained_on is None and not any(layout.declared):
        if layout.names is None:
            notices.append(Notice(_("The first row is taken for data, so the columns have no names."), "header", True))
        elif any(map(is_number, layout.names)) or all(map(is_word, layout.sample[0])):
            notices.append(Notice(_("The first row is taken for the columns' names."), "header", False))
    if layout.has_row_names:
        notices.append(
            Notice(_("There is one name too few, so the first column is taken for row names, as R writes them."))
        )
    short = [row for row, cells in enumerate(layout.sample[:-1], start=1) if 1 < len(cells) < layout.width]
    if short and layout.separator != " ":
        message = _("Row {row} has fewer cells than the others. Those at its end count as missing.")
        notices.append(Notice(message.format(row=short[0])))
    for column in columns:
        if any(_could_hold_rows(text, layout) for text in column.texts or ()):
            message = _(
                "A cell of “{column}” runs over several lines. If it has swallowed rows, look for a stray quotation mark."
            )
            notices.append(Notice(message.format(column=column.name)))
    return notices


def _could_hold_rows(cell: str, layout: TextLayout) -> bool:
    """Whether it has several lines, and as many separators as a row has."""
    return "\n" in cell and layout.width > 1 and cell.count(layout.separator) >= layout.width - 1


def _without_other_lines(
    columns: list[RawColumn], layout: TextLayout, request: Request, notices: list[Notice]
) -> list[RawColumn]:
    """Without the lines that are no rows. If there were notes at the foot, that is added to `notices`."""
    is_blank_row = trimming.blank_rows(columns)
    is_kept = ~is_blank_row & ~trimming.name_rows(columns, layout.names or [])
    if foot := trimming.foot_rows(columns, is_kept, request.known_labels):
        is_kept[foot] = False
        message = ngettext(
            "{count} line of notes or totals at the foot is skipped.",
            "{count} lines of notes or totals at the foot are skipped.",
            len(foot),
        )
        notices.append(Notice(message.format(count=len(foot))))
    if request.trained_on and is_kept.any():  # answers must stay beside their rows, so a blank one keeps its place
        last = np.flatnonzero(is_kept)[-1]
        is_kept[:last] |= is_blank_row[:last]
    return columns if is_kept.all() else [column.keeping(is_kept) for column in columns]


def _without_empty_columns(columns: list[RawColumn], layout: TextLayout, request: Request) -> list[RawColumn]:
    """Those with no name and no cell. Among rows to answer that go by order, such a column keeps its place."""
    names = [*(layout.names or []), *[""] * layout.width]
    is_used = [
        bool(name) or not column.rows_where(is_blank).all() for column, name in zip(columns, names, strict=False)
    ]
    if request.trained_on and layout.names is None and any(is_used):
        last = max(np.flatnonzero(is_used)[-1] + 1, len(request.trained_on.columns))
        return columns[:last]
    return [column for column, used in zip(columns, is_used, strict=True) if used]
