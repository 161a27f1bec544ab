"""New rows, lined up with the columns that a network was trained on."""

import numpy as np

from neuralplay.core.settings import Array
from neuralplay.data.table import Table
from neuralplay.formats.tables.cells import is_word
from neuralplay.formats.tables.choices import filling_notice
from neuralplay.formats.tables.sheet import Column, Sheet
from neuralplay.text import InputError, _, text_key


def matched(sheet: Sheet, table: Table) -> tuple[Array, list[str]]:
    """The sheet's values as (rows, the table's columns), and what the user should know."""
    by_name, notices = {text_key(column.name): column for column in sheet.columns}, list(sheet.notices)
    missing = [name for name in table.columns if text_key(name) not in by_name]
    if not sheet.has_names and (
        len(sheet.columns) == len(table.columns)
        or (missing and len(sheet.columns) == len(table.columns) + 1 and not table.is_measured)
    ):
        columns = sheet.columns[: len(table.columns)]
        notices.append(
            _("The columns have no names, so they are taken in order: {columns}.").format(
                columns=", ".join(table.columns[:8])
            )
        )
    elif missing:
        message = _("It has no column called “{name}”. The network needs: {names}.")
        raise InputError(message.format(name=missing[0], names=", ".join(table.columns[:20])))
    else:
        columns = [by_name[text_key(name)] for name in table.columns]
    notices += [column.notice for column in columns if column.notice]
    values = np.array(
        [_coded(column, table.heading.categories.get(place), notices) for place, column in enumerate(columns)],
        dtype=float,
    ).T
    if not table.is_measured and np.isnan(values).any():
        raise InputError(_("Row {row} lacks a number.").format(row=np.isnan(values).any(axis=1).argmax() + 1))
    return values, notices + filling_notice(table.columns, values)


def _coded(column: Column, labels: tuple[str, ...] | None, notices: list[str]) -> Array:
    if labels is None:
        if column.labels:
            word = next(filter(is_word, column.labels), column.labels[0])
            raise InputError(
                _("“{column}” should hold numbers, but has “{text}”.").format(column=column.name, text=word)
            )
        return column.values
    column, places = column.as_labels(), {text_key(label): place for place, label in enumerate(labels)}
    found = column.labels or ()
    if unknown := [label for label in found if text_key(label) not in places]:
        message = _("In “{column}”, training never met “{text}”. Such values count as missing.")
        notices.append(message.format(column=column.name, text=unknown[0]))
    codes = np.array([*(places.get(text_key(label), np.nan) for label in found), np.nan])
    return np.asarray(codes[np.nan_to_num(column.values, nan=-1).astype(int)])
