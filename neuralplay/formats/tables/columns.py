"""From a column as it was written to numbers or labels."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neuralplay.core.arrays import Array, Mask
from neuralplay.data.table import MAX_MEASUREMENT
from neuralplay.errors import InputError
from neuralplay.formats.tables.cells import DECIMAL_SEPARATORS, MISSING_NUMBER, DecimalSeparator, number, split_unit
from neuralplay.formats.tables.raw import RawColumn, RawTable
from neuralplay.text.names import MISSING, label_key, text_key, tidy
from neuralplay.text.translation import _, ngettext

FEW_LABELS = 12


@dataclass(frozen=True, eq=False)
class Column:
    """A column that has been read as numbers or as labels."""

    raw: RawColumn
    values: Array  # numbers, with NaN for a missing one; or indices into `labels`
    labels: tuple[str, ...] | None = None
    unit: str = ""
    notices: tuple[str, ...] = ()  # what the user must be told if this column is used

    @property
    def name(self) -> str:
        return self.raw.name

    @cached_property
    def is_missing(self) -> Mask:
        """For each row, whether its cell is blank or says NA."""
        if self.labels is None:
            return np.isnan(self.values)
        missing = missing_labels(self.labels)
        return np.isin(self.values, [place for place, label in enumerate(self.labels) if label in missing])

    @cached_property
    def distinct(self) -> Array:
        """Its different values, without the missing ones."""
        return np.unique(self.values[~self.is_missing])

    @property
    def is_whole(self) -> bool:
        return self.labels is None and not (self.distinct % 1).any()


class Sheet(NamedTuple):
    """A file's columns, each read as numbers or as labels."""

    raw: RawTable
    columns: list[Column]
    decimal_separator: DecimalSeparator | None  # if the whole file uses one


class ParsedTexts:
    """What each of a column's different texts would be as a number."""

    def __init__(self, column: RawColumn) -> None:
        self.column = column
        self.texts = column.texts or []
        self.counts = np.bincount(column.values, minlength=len(self.texts))
        self.numbers = _with_each_separator(self.texts)
        self.units = [""] * len(self.texts)
        is_plain = self.is_number  # as it stands, before any unit is dropped
        self._is_missing = np.zeros(len(self.texts), dtype=bool)
        for index, text in enumerate(self.texts):
            if not (is_plain[index] and text[0].isdigit() and text[-1].isdigit()):
                self.units[index] = split_unit(text)[1]
                self._is_missing[index] = text_key(text) in MISSING_NUMBER
        self._drop_usual_unit(is_plain)

    def _drop_usual_unit(self, is_plain: Mask) -> None:
        """170 cm is 170 if most cells are in cm. Among 2, 3 and 4, 5more is a label, and so are 1st, 2nd and 3rd."""
        cells: Counter[str] = Counter()
        for unit, count, plain in zip(self.units, self.counts.tolist(), is_plain.tolist(), strict=True):
            if unit and not plain:
                cells[text_key(unit)] += count
        if not cells:
            return
        unit, count = cells.most_common(1)[0]
        is_usual = len(cells) == 1 or (count > 0.9 * cells.total() and len(self.texts) > FEW_LABELS)
        if is_usual and count > self.counts[is_plain].sum():
            self.drop_unit(unit)

    @property
    def is_number(self) -> Mask:
        return np.asarray(~np.isnan(self.numbers["."]) | ~np.isnan(self.numbers[","]))

    @property
    def is_word(self) -> Mask:
        return ~self.is_number & ~self._is_missing

    @property
    def are_labels(self) -> bool:
        """2, 3, 4 and "5 or more" are labels. One slip among many measurements is not."""
        words = self.counts[self.is_word].sum()
        numbers = self.counts[self.is_number].sum()
        return bool(words > numbers / 4 or (words > max(2, numbers / 20) and len(self.texts) <= FEW_LABELS))

    def drop_unit(self, unit: str) -> None:
        """A cell in any other unit stays a word."""
        bare = [
            split_unit(text)[0] if text_key(own) == text_key(unit) else text
            for text, own in zip(self.texts, self.units, strict=True)
        ]
        self.numbers = _with_each_separator(bare)

    def only_with(self, decimal: DecimalSeparator) -> list[str]:
        """The texts that are numbers under this decimal mark alone."""
        other = self.numbers["." if decimal == "," else ","]
        return [self.texts[index] for index in np.flatnonzero(~np.isnan(self.numbers[decimal]) & np.isnan(other))]


def _with_each_separator(texts: list[str]) -> dict[DecimalSeparator, Array]:
    return {decimal: np.array([number(text, decimal) for text in texts], dtype=float) for decimal in DECIMAL_SEPARATORS}


def interpret(raw: RawTable) -> Sheet:
    parsed = {column: ParsedTexts(column) for column in raw.columns if column.texts is not None}
    decimal = decimal_separator(raw, list(parsed.values()))
    columns = []
    for column in raw.columns:
        if column.name in raw.declared.labels or (column in parsed and parsed[column].are_labels):
            columns.append(as_labels(column))
        elif column in parsed:
            columns.append(as_numbers(parsed[column], decimal))
        else:
            columns.append(within_limits(Column(column, column.values)))
    return Sheet(raw, columns, decimal)


def decimal_separator(raw: RawTable, parsed: list[ParsedTexts]) -> DecimalSeparator | None:
    """The one that the whole file uses, if that is clear."""
    if raw.decimal_separator:
        return raw.decimal_separator
    decimals = {decimal for decimal in DECIMAL_SEPARATORS for each in parsed if each.only_with(decimal)}
    if parsed and any(map(_has_fractions, raw.columns)):
        decimals.add(".")
    return decimals.pop() if len(decimals) == 1 else None


def _has_fractions(column: RawColumn) -> bool:
    """Whether it came as numbers, not all of them whole. Only a decimal point is read so."""
    if column.values.dtype.kind != "f":
        return False
    fractions, _whole_parts = np.modf(column.values)
    return bool(np.nan_to_num(fractions).any())


def as_numbers(parsed: ParsedTexts, file_decimal: DecimalSeparator | None) -> Column:
    column = parsed.column
    units = {unit for unit, is_number in zip(parsed.units, parsed.is_number, strict=True) if unit and is_number}
    if len({*map(text_key, units)}) > 1:
        one, other, *_rest = sorted(units)
        message = _("“{column}” mixes the units “{one}” and “{other}”. Use one throughout.")
        raise InputError(message.format(column=column.name, one=one, other=other))
    notices: tuple[str, ...] = ()
    word_rows = np.flatnonzero(parsed.is_word[column.values])
    if len(word_rows):
        message = ngettext(
            "In “{column}”, row {row} has “{text}”, which is not a number and counts as missing.",
            "In “{column}”, row {row} has “{text}”. It and others that are not numbers, {count} in all, count as missing.",
            len(word_rows),
        )
        text = tidy(column.text(word_rows[0]))[:40]
        notices = (message.format(column=column.name, row=word_rows[0] + 1, text=text, count=len(word_rows)),)
    values = parsed.numbers[_column_separator(parsed, file_decimal)][column.values]
    return within_limits(Column(column, values, None, min(units, default=""), notices))


def within_limits(column: Column) -> Column:
    """Whole numbers stay as they were read, to spare a copy of a large table."""
    if column.values.dtype.kind != "f":
        return column
    is_huge = np.abs(column.values) > MAX_MEASUREMENT
    if not is_huge.any():
        return column
    message = _("In “{column}”, row {row} is beyond ±{limit:g}. Such values count as missing.")
    notice = message.format(column=column.name, row=is_huge.argmax() + 1, limit=MAX_MEASUREMENT)
    return replace(column, values=np.where(is_huge, np.nan, column.values), notices=(*column.notices, notice))


def _column_separator(parsed: ParsedTexts, file_decimal: DecimalSeparator | None) -> DecimalSeparator:
    name = parsed.column.name
    points = parsed.only_with(".")
    commas = parsed.only_with(",")
    if points and commas:
        message = _("“{column}” has both “{point}” and “{comma}”. Use one decimal mark throughout.")
        raise InputError(message.format(column=name, point=points[0].strip(), comma=commas[0].strip()))
    if points:
        return "."
    if commas:
        return ","
    with_point = parsed.numbers["."]
    with_comma = parsed.numbers[","]
    unclear = np.flatnonzero((with_point < with_comma) | (with_point > with_comma))  # NaN is neither
    if len(unclear) and not file_decimal:
        message = _(
            "In “{column}”, “{text}” could have a decimal mark or a thousands separator. Save it without thousands separators, and with decimal points."
        )
        raise InputError(message.format(column=name, text=parsed.texts[unclear[0]].strip()))
    return file_decimal or "."


def as_labels(raw: RawColumn) -> Column:
    """Every different text is a label, a blank too. Near twins are one label, spelled in the commonest way."""
    codes, texts = raw.as_text()
    counts = np.bincount(codes, minlength=len(texts))
    keys = [_twin_key(text) for text in texts]
    spellings: dict[str, Counter[str]] = {}
    for key, text, count in zip(keys, texts, counts.tolist(), strict=True):
        if count:
            spellings.setdefault(key, Counter())[tidy(text)] += count
    order = sorted(spellings, key=lambda key: (key in MISSING, key))  # blanks last
    places = {key: place for place, key in enumerate(order)}
    labels = tuple(spellings[key].most_common(1)[0][0] for key in order)
    values = np.array([places.get(key, 0) for key in keys], dtype=float)[codes]

    notices: tuple[str, ...] = ()
    if twins := next((list(ways) for ways in spellings.values() if len(ways) > 1), None):
        message = _("In “{column}”, spellings such as “{one}” and “{other}” count as the same.")
        notices = (message.format(column=raw.name, one=twins[0], other=twins[1]),)
    return Column(raw, values, labels, notices=notices)


def _twin_key(text: str) -> str:
    """1, +1 and 1.0 are one label. 3.1 and 3.10 are two, and so are 7 and 007."""
    whole = re.fullmatch(r"\+?(-?\d+)([.,]0+)?", tidy(text).replace("−", "-"))
    return whole[1] if whole else label_key(text)


def missing_labels(labels: tuple[str, ...]) -> set[str]:
    """Those that stand for no value. Among EU, AS and the like, NA is North America."""
    missing = {label for label in labels if text_key(label) in MISSING}
    others = set(labels) - missing
    if others and all(re.fullmatch("[A-Z]{2}", label) for label in others):
        missing.discard("NA")
    return missing
