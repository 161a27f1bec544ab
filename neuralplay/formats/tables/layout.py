"""From the first lines of a file: what separates its cells, and where its names and rows begin."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from itertools import zip_longest
from typing import NamedTuple

from neuralplay.formats.tables.cells import is_number, is_word, number
from neuralplay.text import InputError, _, text_key, tidy

SEPARATORS = ["\t", ";", "|", ",", " "]  # a space stands for any run of blanks
SAMPLED_COLUMNS = 40


class Line(NamedTuple):
    start: int  # how many lines of the file come before it
    cells: list[str]


class Layout(NamedTuple):
    separator: str
    width: int
    names: list[str] | None
    first_line: int  # of the rows
    skipped: int  # lines above the rows that are neither blank nor the names
    has_commas: bool  # whether the numbers may have decimal commas


def find_layout(lines: list[str], header: bool | None = None, known: Collection[str] = ()) -> Layout:
    """`header` overrules the guess at whether there are names. `known` are keys of names to expect."""
    readings = {separator: _split(lines, separator) for separator in SEPARATORS}
    separator = max(readings, key=lambda each: _plausibility(readings[each]))
    is_one_name = any(len(row.cells) == 1 and text_key(row.cells[0]) in known for row in readings["\t"][:1])
    if _plausibility(readings[separator]) <= 0 or is_one_name:
        separator = "\t"  # one column
    rows = readings[separator]
    if not rows:
        raise InputError(_("It holds no rows."))
    width = _usual([len(row.cells) for row in rows])
    usual = _usual([sum(map(bool, row.cells)) for row in rows])
    first = next(i for i, row in enumerate(rows) if _is_full(row, width, usual))
    body = [row.cells for row in rows[first:]]
    top = _count_names(body, known) if header is None else max(1, _count_names(body, known)) * header
    if top >= len(body):
        raise InputError(_("It has names for its columns, but no rows."))
    names = max(body[:top], key=lambda cells: len(set(cells) - {""}), default=None)
    if names is not None:
        if len(names) == width - 1 and any(cells[-1] for cells in body[top:]):
            names = ["", *names]  # R leaves out the name of its row names
        width = max(width, len(names))
    cells = [cell for row in body[top : top + 60] for cell in row if not cell.isdigit()]
    has_commas = any("," in cell and number(cell, ".") is None and number(cell, ",") is not None for cell in cells)
    # Where semicolons separate, commas are usual, and 12.500 may well be twelve and a half thousand.
    has_commas |= separator == ";" and any(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", cell) for cell in cells)
    return Layout(separator, width, names, rows[first + top].start, first + max(0, top - 1), has_commas)


def _split(lines: list[str], separator: str) -> list[Line]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader, rows, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), [], 0
    try:
        for cells in reader:
            if set(cells := [cell.strip() for cell in cells]) - {"", "-"}:
                rows.append(Line(start, cells))
            start = reader.line_num
    except csv.Error:  # a cell of absurd length: this is not the separator
        return []
    return rows


def _usual(counts: list[int]) -> int:
    return max(Counter(counts).items(), key=lambda item: (item[1], item[0]))[0]


def _plausibility(rows: list[Line]) -> float:
    """Rows should be equally long, and their cells whole numbers and words."""
    if not rows or (width := _usual([len(row.cells) for row in rows])) == 1:
        return 0
    even = [row.cells for row in rows if len(row.cells) == width]
    cells = [cell for row in even[-20:] for cell in row[:SAMPLED_COLUMNS]]
    quality = sum(1 if is_number(cell) else -bool(re.search(r"[,;\t|]", cell)) for cell in cells) / len(cells)
    return round(2 * len(even) / len(rows) + quality, 1)


def _is_full(row: Line, width: int, usual: int) -> bool:
    """Titles and notes above a table have few cells."""
    filled = sum(map(bool, row.cells))
    has_words = any(map(is_word, row.cells[:SAMPLED_COLUMNS]))
    if row.cells[0].startswith("#") and len(row.cells) != width:
        return filled == usual
    return filled >= usual or (len(row.cells) >= width - 1 and (filled > max(1, usual / 2) or not has_words))


def _count_names(body: list[list[str]], known: Collection[str]) -> int:
    """How many rows at the top are names, units and the like, and not data."""
    if any(text_key(cell) in known for cell in body[0]):
        return 1
    columns = list(zip_longest(*(row[:SAMPLED_COLUMNS] + row[SAMPLED_COLUMNS:][-1:] for row in body), fillvalue=""))
    numeric = [cells for cells in columns if sum(map(is_number, cells[1:])) > sum(map(is_word, cells[1:]))]
    for count in range(min(len(body), 4)):
        words, numbers = (sum(test(cells[count]) for cells in numeric) for test in (is_word, is_number))
        has_a_label = any(
            cells[count] and cells[count] in cells[count + 1 :] for cells in columns if cells not in numeric
        )
        if not words or (count and (numbers or has_a_label)):
            break
    if count or (len(body) == 1 and not known and all(map(is_word, body[0]))):
        return max(1, count)
    if len(body[0]) > 2 and [cell for cell in body[0] if cell] == [str(i) for i in range(sum(map(bool, body[0])))]:
        has_fractions = any(not cell.lstrip("-").isdigit() for cells in numeric for cell in cells)
        return int(
            len(body) > 4 and (len(body[0]) > 3 or has_fractions)
        )  # pandas numbers the columns that have no names
    years = [int(cell) for cell in body[0] if re.fullmatch(r"(19|20)\d\d", cell)]
    if len(years) == len(numeric) > 1 and years == list(range(years[0], years[0] + len(years))):
        return 1
    # Among labels that come again and again, a name comes once.
    labels = [[text_key(tidy(cell)) for cell in cells] for cells in columns if cells not in numeric]
    repeating = [cells for cells in labels if len(set(cells)) <= len(cells) / 2 and cells[0]]
    if numeric:
        return int(
            bool(repeating)
            and all(cells[0] not in cells[1:] for cells in repeating)
            and all(cells[0].isdigit() and not any(map(str.isdigit, cells[1:6])) for cells in numeric)
        )
    return int(not known and not any(cells[0] in cells[1:] for cells in repeating))
