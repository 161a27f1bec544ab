"""Whether the first rows of a table are names or data. Each rule has a name."""

import re
from collections.abc import Collection
from itertools import zip_longest

from neuralplay.formats.tables.cells import is_number, is_word
from neuralplay.formats.tables.raw import Declared, unique_names
from neuralplay.text.names import text_key

SAMPLED_COLUMNS = 40
Rows = list[list[str]]

ORANGE_TYPES = {"c": "numbers", "continuous": "numbers", "d": "labels", "discrete": "labels"}
ORANGE_OTHER_TYPES = {"s", "string", "text", "t", "time", "basket"}
ORANGE_FLAG = re.compile(r"((class|c|meta|m|ignore|i|weight|w|\S+=\S+) ?)*")


class FirstRows:
    """The first rows of a table, by column."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        sampled = (row[:SAMPLED_COLUMNS] + row[SAMPLED_COLUMNS:][-1:] for row in rows)  # and the last column
        columns = list(zip_longest(*sampled, fillvalue=""))
        self.numeric = [cells for cells in columns if _are_mostly_numbers(cells[1:])]
        self.textual = [cells for cells in columns if cells not in self.numeric]
        keys = ([text_key(cell) for cell in cells] for cells in self.textual)
        self.repeating = [cells for cells in keys if cells[0] and len(set(cells)) <= len(cells) / 2]  # as labels do


def _are_mostly_numbers(cells: tuple[str, ...]) -> bool:
    return sum(map(is_number, cells)) > sum(map(is_word, cells))


def count_name_rows(rows: Rows, known_names: Collection[str] = (), known_labels: Collection[str] = ()) -> int:
    """How many rows at the top are names, units and the like. What is known is from training, as keys."""
    first = {text_key(cell) for cell in rows[0]}
    top = FirstRows(rows)
    if not first.isdisjoint(known_names):
        return max(1, _rows_of_words_over_numbers(top))
    if not first.isdisjoint(known_labels):
        return 0
    if count := _rows_of_words_over_numbers(top):
        return count
    if len(rows) == 1:
        return int(not known_names and all(map(is_word, rows[0])))
    if _is_numbered_by_pandas(top) or _is_a_run_of_years(top):
        return 1
    if top.numeric:
        return int(_has_numbers_for_names(top))
    return int(not _repeats_its_first_row(top))


def _rows_of_words_over_numbers(top: FirstRows) -> int:
    """Names stand over the columns of numbers, and units may stand under them."""
    most = min(len(top.rows) - 1, 3)
    for row in range(most):
        has_words = any(is_word(cells[row]) for cells in top.numeric)
        has_numbers = any(is_number(cells[row]) for cells in top.numeric)
        has_a_label = any(cells[row] and cells[row] in cells[row + 1 :] for cells in top.textual)
        if not has_words or (row > 0 and (has_numbers or has_a_label)):
            return row
    return most


def _is_numbered_by_pandas(top: FirstRows) -> bool:
    """pandas writes 0, 1, 2, … over columns that have no names."""
    names = [cell for cell in top.rows[0] if cell]
    if len(top.rows[0]) <= 2 or len(top.rows) <= 4 or names != [str(index) for index in range(len(names))]:
        return False
    has_fractions = any(not cell.lstrip("-").isdigit() for cells in top.numeric for cell in cells)
    return len(top.rows[0]) > 3 or has_fractions


def _is_a_run_of_years(top: FirstRows) -> bool:
    years = [int(cell) for cell in top.rows[0] if re.fullmatch(r"(19|20)\d\d", cell)]
    return len(years) == len(top.numeric) > 1 and years == list(range(years[0], years[0] + len(years)))


def _has_numbers_for_names(top: FirstRows) -> bool:
    """Whole numbers over fractions, beside a word that comes once among labels that come again and again."""
    whole_over_fractions = all(cells[0].isdigit() and not any(map(str.isdigit, cells[1:6])) for cells in top.numeric)
    return bool(top.repeating) and not _repeats_its_first_row(top) and whole_over_fractions


def _repeats_its_first_row(top: FirstRows) -> bool:
    return any(cells[0] in cells[1:] for cells in top.repeating)


def is_orange_header(types: list[str], flags: list[str]) -> bool:
    """Orange writes a row of types and a row of flags under the names. A type may also be a list of labels."""
    keywords = {*ORANGE_TYPES, *ORANGE_OTHER_TYPES}
    are_types = all(cell in keywords or not cell or " " in cell for cell in types)
    are_flags = all(ORANGE_FLAG.fullmatch(cell) for cell in flags)
    is_sure = "class" in flags or (not keywords.isdisjoint(types) and not all(flags[: len(types)] or [""]))
    return are_types and are_flags and is_sure


def orange_declared(names: list[str], types: list[str], flags: list[str]) -> Declared:
    found: dict[str, set[str]] = {"targets": set(), "ignored": set(), "labels": set(), "numbers": set()}
    for name, kind, flag in zip(names, [*types, *[""] * len(names)], [*flags, *[""] * len(names)], strict=False):
        words = set(flag.split())
        if words & {"class", "c"}:
            found["targets"].add(name)
        elif words & {"meta", "m", "ignore", "i", "weight", "w"} or kind in ("s", "string"):
            found["ignored"].add(name)
        if kind in ORANGE_TYPES:
            found[ORANGE_TYPES[kind]].add(name)
        elif " " in kind:
            found["labels"].add(name)
    return Declared(**{key: frozenset(each) for key, each in found.items()})


def without_orange_prefixes(names: list[str]) -> tuple[list[str], Declared]:
    """Orange may instead write a flag and a type before each name, as in cD#kind."""
    found = [re.fullmatch(r"([cmi]?)([CDST]?)#(.+)", name) for name in names]
    prefixed = [each if each and (each[1] or each[2]) else None for each in found]
    if 2 * sum(each is not None for each in prefixed) <= len(names) and not any(each and each[1] for each in prefixed):
        return names, Declared()
    plain = [each[3] if each else name for each, name in zip(prefixed, names, strict=True)]
    flags = [each[1] if each else "" for each in prefixed]
    types = [each[2].lower() if each else "" for each in prefixed]
    return plain, orange_declared(unique_names(plain, len(plain)), types, flags)
