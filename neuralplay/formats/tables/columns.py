"""From a column of text to numbers or labels."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from neuralplay.core.settings import MAX_VALUE, Array, Indices
from neuralplay.formats.tables.cells import MISSING_NUMBER, Mark, number
from neuralplay.formats.tables.sheet import Column
from neuralplay.text import MISSING, InputError, _, ngettext, text_key, tidy

FEW_LABELS = 12
UNIT = re.compile(r"^([-−+]?[\d.,]+) ?([^\W\d_]+(?:/[^\W\d_]+)?|°[CF]?|℃)$")


class Texts(NamedTuple):
    """A column's different texts, each read once however often it comes."""

    name: str
    codes: Indices  # for each row, an index into `texts`
    texts: list[str]
    numbers: dict[Mark, Array]  # what each text is under each decimal mark, or NaN

    @classmethod
    def of(cls, name: str, codes: Indices, texts: list[str]) -> "Texts":
        marks: tuple[Mark, ...] = ".", ","
        bare = _without_unit(texts)
        return cls(
            name, codes, texts, {mark: np.array([number(text, mark) for text in bare], dtype=float) for mark in marks}
        )

    def only(self, mark: Mark) -> list[str]:
        """The texts that are numbers under this mark alone."""
        alone = ~np.isnan(self.numbers[mark]) & np.isnan(self.numbers["." if mark == "," else ","])
        return [self.texts[index] for index in np.flatnonzero(alone)]


def _without_unit(texts: list[str]) -> list[str]:
    """170 cm is 170, if every cell of the column is in cm."""
    found = [UNIT.fullmatch(tidy(text)) for text in texts if text_key(text) not in MISSING_NUMBER]
    units = {each and each[2].casefold() for each in found}
    return [UNIT.sub(r"\1", tidy(text)) for text in texts] if len(units) == 1 and None not in units else texts


def interpret(column: Texts, file_mark: Mark | None) -> Column:
    """`file_mark` is the decimal mark that the rest of the file uses, if that is clear."""
    counts = np.bincount(column.codes, minlength=len(column.texts))
    is_number = ~np.isnan(column.numbers["."]) | ~np.isnan(column.numbers[","])
    is_word = ~is_number & np.array([text_key(text) not in MISSING_NUMBER for text in column.texts]) & (counts > 0)
    words, numbers = int(counts[is_word].sum()), int(counts[is_number].sum())
    # 2, 3, 4 and "5 or more" are labels. One slip among many measurements is not.
    if words > numbers / 4 or (words > max(2, numbers / 20) and len(column.texts) <= FEW_LABELS):
        return _labelled(column, counts)
    notice = ""
    if words:
        row = int(is_word[column.codes].argmax())
        notice = ngettext(
            "In “{column}”, row {row} has “{text}”, which is not a number and counts as missing.",
            "In “{column}”, row {row} has “{text}”. It and others that are not numbers, {count} in all, count as missing.",
            words,
        ).format(column=column.name, row=row + 1, text=tidy(column.texts[column.codes[row]])[:40], count=words)
    return numeric(column.name, column.numbers[_mark(column, file_mark)][column.codes], notice)


def numeric(name: str, values: Array, notice: str = "") -> Column:
    """Whole numbers stay as they were read, to spare a copy of a large table."""
    if (
        not -MAX_VALUE <= values.min(initial=0) <= values.max(initial=0) <= MAX_VALUE
        and (huge := np.abs(values) > MAX_VALUE).any()
    ):
        message = _("In “{column}”, row {row} is beyond ±{limit:g}. Such values count as missing.")
        notice = " ".join(filter(None, [notice, message.format(column=name, row=huge.argmax() + 1, limit=MAX_VALUE)]))
        values = np.where(huge, np.nan, values)
    return Column(name, values, None, notice)


def _mark(column: Texts, file_mark: Mark | None) -> Mark:
    points, commas = column.only("."), column.only(",")
    if points and commas:
        message = _("“{column}” has both “{point}” and “{comma}”. Use one decimal mark throughout.")
        raise InputError(message.format(column=column.name, point=points[0].strip(), comma=commas[0].strip()))
    if points or commas or file_mark:
        return "." if points else "," if commas else file_mark or "."
    unclear = np.flatnonzero(np.abs(column.numbers["."] - column.numbers[","]) > 0)
    if len(unclear):
        message = _(
            "In “{column}”, “{text}” could have a decimal mark or a thousands separator. Save it without thousands separators, and with decimal points."
        )
        raise InputError(message.format(column=column.name, text=column.texts[unclear[0]].strip()))
    return "."


def _labelled(column: Texts, counts: Indices) -> Column:
    """Texts that differ only in letter case or spaces are one label, spelled in the commonest way."""
    spellings: dict[str, Counter[str]] = {}
    for text, count in zip(column.texts, counts.tolist(), strict=True):
        if count and text_key(text) not in MISSING:
            spellings.setdefault(text_key(text), Counter())[tidy(text)] += count
    places = {each: place for place, each in enumerate(sorted(spellings))}
    codes = np.array([places.get(text_key(text), np.nan) for text in column.texts], dtype=float)
    merged = next((list(ways) for ways in spellings.values() if len(ways) > 1), None)
    notice = _("In “{column}”, spellings such as “{one}” and “{other}” count as the same.")
    labels = tuple(spellings[each].most_common(1)[0][0] for each in places)
    return Column(
        column.name,
        codes[column.codes],
        labels,
        notice.format(column=column.name, one=merged[0], other=merged[1]) if merged else "",
    )
