"""The lines among a table's rows that are no rows: empty ones, the names over again, and notes at the foot."""

import re
from collections.abc import Collection
from functools import partial

import numpy as np

from neuralplay.core.arrays import Mask
from neuralplay.formats.tables.cells import is_blank, is_word
from neuralplay.formats.tables.raw import RawColumn
from neuralplay.text.names import text_key, tidy

SUMMARY = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?|합계|총계|평균")
MOST_FOOT_LINES = 20


def blank_rows(columns: list[RawColumn]) -> Mask:
    rows = np.ones(len(columns[0]), dtype=bool)
    for column in columns:
        rows &= column.rows_where(is_blank)
        if not rows.any():
            break
    return rows


def name_rows(columns: list[RawColumn], names: list[str]) -> Mask:
    """Those that repeat the names, as in files that were joined end to end."""
    rows = np.full(len(columns[0]), any(map(is_word, names)))
    for column, name in zip(columns, names, strict=False):
        if name and rows.any():
            rows &= column.rows_where(partial(_is_the_name, name))
    return rows


def foot_rows(columns: list[RawColumn], is_kept: Mask, known_labels: Collection[str]) -> list[int]:
    """Notes and totals under the table. The first row is never one, nor is a label that training met."""
    found = []
    from_the_foot = np.flatnonzero(is_kept)[1:][::-1]
    for row in from_the_foot[:MOST_FOOT_LINES].tolist():
        if not _is_note_or_total(columns, row, known_labels):
            break
        found.append(row)
    return found


def _is_note_or_total(columns: list[RawColumn], row: int, known_labels: Collection[str]) -> bool:
    filled = [column for column in columns if not is_blank(column.text(row))]
    first = filled[0].text(row) if filled else ""
    if not is_word(first) or text_key(first) in known_labels:
        return False
    is_comment = filled[0] is columns[0] and first.startswith("#") and not columns[0].text(0).startswith("#")
    if is_comment:
        return True
    is_a_label_above = filled[0].rows_where(lambda text: text == first)[:row].any()
    is_note = filled == columns[:1] and len(columns) > 1
    is_total = SUMMARY.fullmatch(text_key(first)) is not None
    return not is_a_label_above and (is_note or is_total)


def _is_the_name(name: str, text: str) -> bool:
    return tidy(text) == tidy(name)
