"""New rows for a trained network, each column read as it was in training."""

from typing import NamedTuple

import numpy as np

from neuralplay.core.arrays import Array, Mask
from neuralplay.data.dataset import Dataset
from neuralplay.data.table import check_size, label_places
from neuralplay.errors import InputError
from neuralplay.formats.tables.alignment import aligned
from neuralplay.formats.tables.building import filling_notice
from neuralplay.formats.tables.cells import DecimalSeparator
from neuralplay.formats.tables.columns import (
    Column,
    ParsedTexts,
    as_numbers,
    decimal_separator,
    missing_labels,
    within_limits,
)
from neuralplay.formats.tables.raw import RawColumn, RawTable
from neuralplay.text.names import text_key
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _, ngettext


class Matched(NamedTuple):
    values: Array  # (rows, the training table's columns)
    is_usable: Mask  # for each row, whether it holds anything to answer
    notices: list[str]


def matched(raw: RawTable, data: Dataset) -> Matched:
    table = data.table
    heading = data.table.heading
    columns, notices = aligned(raw, table)
    parsed = {
        place: ParsedTexts(column)
        for place, column in enumerate(columns)
        if column.texts is not None and place not in heading.categories
    }
    decimal = decimal_separator(raw, list(parsed.values())) or heading.decimal_separator or None
    values = np.empty((len(columns[0]), len(columns)), order="F")
    is_usable = np.zeros(len(values), dtype=bool)
    for place, column in enumerate(columns):
        if place in heading.categories:
            values[:, place], says_something = _labels(column, heading.categories[place], notices)
        else:
            numbers = within_limits(Column(column, column.values))
            if place in parsed:
                numbers = _numbers(parsed[place], heading.unit_of(place), decimal)
            notices += numbers.notices
            values[:, place] = numbers.values
            says_something = ~numbers.is_missing
        is_usable |= says_something

    usable = values if is_usable.all() else values[is_usable]
    if not table.is_measured and len(usable):
        lacking = np.flatnonzero(np.isnan(values).any(axis=1) & is_usable)
        if len(lacking):
            raise InputError(_("Row {row} lacks a number.").format(row=lacking[0] + 1))
        check_size(usable)
    if np.isnan(usable).any():
        notices.append(filling_notice(heading.columns, usable))
    if empty := int((~is_usable).sum()):
        message = ngettext(
            "Row {row} holds nothing that the network can use, so it gets no answer.",
            "Row {row} and others, {count:,} in all, hold nothing that the network can use, so they get no answer.",
            empty,
        )
        notices.append(message.format(row=is_usable.argmin() + 1, count=empty))
    return Matched(values, is_usable, notices + _range_notices(values, data))


def _labels(column: RawColumn, labels: tuple[str, ...], notices: list[str]) -> tuple[Array, Mask]:
    """Each row's index among the labels, or NaN; and whether it says anything."""
    codes, texts = column.as_text()
    places = label_places(labels, texts)
    missing = missing_labels((*labels, *texts))
    is_missing = np.array([text in missing for text in texts], dtype=bool)
    is_unknown = np.isnan(places) & ~is_missing
    if is_unknown.any():
        message = _("In “{column}”, training never met “{text}”. Such values count as missing.")
        notices.append(message.format(column=column.name, text=texts[is_unknown.argmax()][:40]))
    return places[codes], (~np.isnan(places) & ~is_missing)[codes]


def _numbers(parsed: ParsedTexts, unit: str, decimal: DecimalSeparator | None) -> Column:
    name = parsed.column.name
    others = sorted({found for found in parsed.units if found and text_key(found) != text_key(unit)})
    if unit and others:
        message = _("“{column}” is in “{found}” here, but was in “{unit}” in training. Convert it first.")
        raise InputError(message.format(column=name, found=others[0], unit=unit))
    if unit:
        parsed.drop_unit(unit)
    if parsed.are_labels:
        word = parsed.texts[parsed.is_word.argmax()]
        raise InputError(_("“{column}” should hold numbers, but has “{text}”.").format(column=name, text=word[:40]))
    column = as_numbers(parsed, decimal)
    if column.unit and not unit:
        message = _("“{column}” is in “{found}” here, and is taken to have been so in training.")
        notice = message.format(column=name, found=column.unit)
        return Column(column.raw, column.values, notices=(*column.notices, notice))
    return column


def _range_notices(values: Array, data: Dataset) -> list[str]:
    """A network says little that is true about inputs more than half of their range beyond it."""
    low, high = data.training_range
    margin = (high - low) / 2
    is_far = (values < low - margin) | (values > high + margin)
    is_far[:, list(data.table.heading.categories)] = False
    if not is_far.any():
        return []
    row, place = np.argwhere(is_far)[0]
    count = int(is_far.any(axis=1).sum())
    message = ngettext(
        "In row {row}, “{column}” is {value}, far outside the {low} to {high} that training saw. Its answer is not to be trusted.",
        "In row {row}, “{column}” is {value}, far outside the {low} to {high} that training saw. The answers to {count:,} such rows are not to be trusted.",
        count,
    )
    notice = message.format(
        row=row + 1,
        column=data.table.columns[place],
        value=format_brief(values[row, place]),
        low=format_brief(low[place]),
        high=format_brief(high[place]),
        count=count,
    )
    return [notice]
