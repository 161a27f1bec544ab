"""From the first lines of a file: what separates its cells, and where its names and rows begin."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from neuralplay.errors import InputError
from neuralplay.formats.tables.cells import is_number, is_word, number
from neuralplay.formats.tables.containers import not_read
from neuralplay.formats.tables.header import (
    SAMPLED_COLUMNS,
    Rows,
    count_name_rows,
    is_orange_header,
    orange_declared,
    without_orange_prefixes,
)
from neuralplay.formats.tables.raw import Declared, unique_names
from neuralplay.text.names import text_key
from neuralplay.text.translation import _

SEPARATORS = ["\t", ";", "|", ",", " "]  # a space stands for any run of blanks
SINGLE_QUOTED = re.compile(r"(^|[\t;|, ])'[^']*'\s*($|[\t;|, ])")


class SplitLine(NamedTuple):
    start: int  # how many lines of the file come before it
    cells: list[str]


class TextLayout(NamedTuple):
    separator: str
    quote: str
    width: int
    names: list[str] | None
    first_line: int  # of the rows
    skipped: int  # lines above the rows that are neither blank nor the names
    sample: Rows  # the first rows
    declared: Declared = Declared()
    has_row_names: bool = False  # in a first column that the line of names leaves out

    @property
    def may_have_decimal_commas(self) -> bool:
        cells = [cell for row in self.sample[:60] for cell in row if not cell.isdigit()]
        if any("," in cell and number(cell, ".") is None and number(cell, ",") is not None for cell in cells):
            return True
        # Where semicolons separate, commas are usual, and 12.500 may well be twelve and a half thousand.
        return self.separator == ";" and any(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", cell) for cell in cells)


def find_layout(
    lines: list[str], header: bool | None = None, known_names: Collection[str] = (), known_labels: Collection[str] = ()
) -> TextLayout:
    """`header` overrules the guess at whether there are names. What is known is from training, as keys."""
    quote = _quote(lines)
    separator = _separator(lines, quote, known_names)
    rows = split_lines(lines, separator, quote)
    if not rows:
        raise InputError(_("It holds no rows."))
    if header is not False and (layout := _orange_layout(lines, rows, separator, quote)):
        return layout

    comments, rows = _split_off_comments(rows)
    width = _usual([len(row.cells) for row in rows])
    usually_filled = _usual([sum(map(bool, row.cells)) for row in rows])
    if separator == " " and sum(len(row.cells) == width for row in rows) < 0.6 * len(rows):
        raise not_read(_("Its lines hold different numbers of cells, so they are not the rows of one table."))
    first = next(index for index, row in enumerate(rows) if _is_full(row, width, usually_filled))
    body = [row.cells for row in rows[first:]]

    name_rows = 0 if header is False else count_name_rows(body, known_names, known_labels)
    names = _commented_names(comments, width) if name_rows == 0 and header is not False else None
    if header and names is None:
        name_rows = max(1, name_rows)
    if name_rows >= len(body):
        raise InputError(_("It has names for its columns, but no rows."))
    has_row_names = False
    if name_rows:
        names = max(body[:name_rows], key=lambda cells: len(set(cells) - {""}))
        if len(names) == width - 1 and any(cells[-1] for cells in body[name_rows:]):
            _check_row_names(body[name_rows:], lines[rows[first + name_rows].start], quote, len(names))
            names = ["", *names]
            has_row_names = True
        width = max(width, len(names))
    skipped = len(comments) + first + name_rows
    if names is not None:
        skipped -= 1  # the row of names is read, not skipped
    declared = Declared()
    if names:
        names, declared = without_orange_prefixes(names)
    first_line = rows[first + name_rows].start
    return TextLayout(separator, quote, width, names, first_line, skipped, body[name_rows:], declared, has_row_names)


def _check_row_names(rows: Rows, first_line: str, quote: str, name_count: int) -> None:
    """R writes no name over its row names. Unless the first cells look like those, a name is missing elsewhere."""
    first_cells = [row[0] for row in rows]
    numbers = [int(cell) for cell in first_cells if re.fullmatch(r"[0-9]{1,9}", cell)]
    are_row_numbers = len(numbers) == len(rows) > 2 and numbers == sorted(set(numbers)) and numbers[0] <= 1
    if not (are_row_numbers or first_line.startswith(quote) or all(map(is_word, first_cells))):
        message = _(
            "It has {names} names, but its rows have {cells} cells. Give each column a name, and put quotes round a cell that holds the separator."
        )
        raise InputError(message.format(names=name_count, cells=name_count + 1))


def split_lines(lines: list[str], separator: str, quote: str) -> list[SplitLine]:
    """Without the lines that hold nothing."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    rows = []
    start = 0
    try:
        for written in reader:
            cells = [cell.strip() for cell in written]
            if set(cells) - {"", "-"}:
                rows.append(SplitLine(start, cells))
            start = reader.line_num
    except csv.Error:  # a cell of absurd length: this is not the separator
        return []
    return rows


def _quote(lines: list[str]) -> str:
    """Single quotes count only where many lines have a cell in them, and none has double quotes."""
    quoted = sum(bool(SINGLE_QUOTED.search(line)) for line in lines if "'" in line)
    is_paired = all('"' not in line and line.count("'") % 2 == 0 for line in lines)
    return "'" if is_paired and quoted >= max(1, len(lines) // 4) else '"'


def _separator(lines: list[str], quote: str, known_names: Collection[str]) -> str:
    """A table of one column is given tabs."""
    first_line = next((line for line in lines if line.strip()), "")
    if text_key(first_line).strip(quote) in known_names:
        return "\t"
    scores = {separator: _plausibility(split_lines(lines, separator, quote)) for separator in SEPARATORS}
    best = max(scores, key=lambda separator: scores[separator])
    return best if scores[best] > 0 else "\t"


def _plausibility(rows: list[SplitLine]) -> float:
    """Rows should be equally long, and their cells whole numbers and words."""
    width = _usual([len(row.cells) for row in rows]) if rows else 1
    if width == 1:
        return 0
    even = [row.cells for row in rows if len(row.cells) == width]
    cells = [cell for row in even[-20:] for cell in row[:SAMPLED_COLUMNS]]
    numbers = sum(map(is_number, cells))
    unsplit = sum(bool(re.search(r"[,;\t|]", cell)) and not is_number(cell) for cell in cells)
    return round(2 * len(even) / len(rows) + (numbers - unsplit) / len(cells), 1)


def _usual(counts: list[int]) -> int:
    """The commonest, or the larger of two that are as common."""
    frequencies = Counter(counts)
    return max(frequencies, key=lambda count: (frequencies[count], count))


def _is_full(row: SplitLine, width: int, usually_filled: int) -> bool:
    """Titles and notes above a table have few cells."""
    filled = sum(map(bool, row.cells))
    if filled >= usually_filled:
        return True
    has_words = any(map(is_word, row.cells[:SAMPLED_COLUMNS]))
    return len(row.cells) >= width - 1 and (filled > max(1, usually_filled / 2) or not has_words)


def _split_off_comments(rows: list[SplitLine]) -> tuple[list[SplitLine], list[SplitLine]]:
    """The lines at the top that begin with #, unless most lines do, as a column of colours would."""
    count = next((index for index, row in enumerate(rows) if not row.cells[0].startswith("#")), 0)
    if any(row.cells[0].startswith("#") for row in rows[count : count + 5]):
        count = 0
    return rows[:count], rows[count:]


def _commented_names(comments: list[SplitLine], width: int) -> list[str] | None:
    """numpy.savetxt writes the names as the last comment. A column may also be called just #."""
    if not comments:
        return None
    first, *rest = comments[-1].cells
    first = first.lstrip("# ")
    names = [first or "#", *rest] if first or len(rest) < width else rest
    return names if len(names) == width and any(map(is_word, names)) else None


def _orange_layout(lines: list[str], rows: list[SplitLine], separator: str, quote: str) -> TextLayout | None:
    by_line = {row.start: row.cells for row in rows}
    names, types, flags = (by_line.get(line, []) for line in range(3))
    data = [row for row in rows if row.start >= 3]
    if separator == " " and "\t" in lines[0]:  # the row of flags, mostly empty, makes tabs look uneven
        return _orange_layout(lines, split_lines(lines, "\t", quote), "\t", quote)
    if not (names and types and data and is_orange_header(types, flags)):
        return None
    declared = orange_declared(unique_names(names, len(names)), types, flags)
    return TextLayout(separator, quote, len(names), names, data[0].start, 0, [row.cells for row in data], declared)
