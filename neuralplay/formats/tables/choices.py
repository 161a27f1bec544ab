"""Which column is the target and which are inputs: the guesses, and the Table that follows from them."""

import re
from math import isqrt
from typing import NamedTuple

import numpy as np

from neuralplay.core.settings import MAX_CLASSES, MAX_INPUTS, Array
from neuralplay.data.table import Heading, Table
from neuralplay.formats.tables.sheet import Column, Sheet
from neuralplay.text import InputError, _, ngettext, text_key

TARGET_NAMES = ["target", "label", "class", "species", "outcome", "diagnosis", "survived", "정답", "레이블", "품종"]
ID_NAME = re.compile(r"(.*[\W_])?id|no\.?|n°|#|index|idx|rows?(names?| ?no\.?| number)?|unnamed.*|.*번호|순번|연번")
REMARKS = re.compile("comment|note|remark|description|memo|비고|메모")
NUMBER_NAME = re.compile(r"(number|no\.?|nr\.?|code|학번)$")
DATE = re.compile(r"\d{1,4}[-./]\s?\d{1,2}[-./]\s?\d{1,4}")
MOST_CATEGORIES = 60


class Choices(NamedTuple):
    target: int
    inputs: tuple[int, ...]
    classes: bool  # or else regression


def find_column(sheet: Sheet, name: str) -> int:
    """By its name, or by its number from 1."""
    keys = [text_key(column.name) for column in sheet.columns]
    if text_key(name) in keys:
        return keys.index(text_key(name))
    if name.isdecimal() and 1 <= int(name) <= len(keys):
        return int(name) - 1
    names = ", ".join(column.name for column in sheet.columns[:20])
    raise InputError(_("There is no column called “{name}”. The columns are: {names}.").format(name=name, names=names))


def guess(sheet: Sheet, target: int | None = None) -> Choices:
    columns = sheet.columns
    if len(columns) < 2:
        raise InputError(_("A table needs at least two columns: an input and a target."))
    usable = [index for index in range(len(columns)) if not why_left_out(sheet, index)]
    if target is None:
        varying = [index for index in usable if len(usable) > 64 or len(np.unique(columns[index].values)) > 1]
        target = _guess_target(sheet, varying or [len(columns) - 1])
    others = [index for index in range(len(columns)) if index != target]
    inputs = [index for index in usable if index != target] or [
        index for index in others if columns[index].labels is None
    ]
    return Choices(target, tuple(inputs), _looks_like_classes(columns[target]))


def why_left_out(sheet: Sheet, index: int) -> str:
    """Why a column would teach a network nothing, or "" if it might."""
    column = sheet.columns[index]
    values, unnamed = column.values, re.fullmatch(r"column \d+", column.name)
    if np.isnan(values[:1]).all() and np.isnan(values).all():
        return _("it is empty")
    if column.labels is not None:
        if DATE.match(column.labels[0]) and DATE.match(column.labels[-1]):
            return _("it holds dates")
        if len(column.labels) == 1:
            return _("it has only one value")
        many = len(column.labels) > MOST_CATEGORIES or len(column.labels) > max(4, 0.6 * len(values))
        return _("it holds names or free text") if many else ""
    named_id = ID_NAME.fullmatch(text_key(column.name)) or re.search(r"[a-z](Id|ID)$", column.name)
    is_long_number = values[0] >= 1e4 and values.max() < 10 * values.min() and not (values % 1).any()
    is_serial = is_long_number and (
        NUMBER_NAME.search(text_key(column.name)) or (index == 0 and values[0] >= 1e5 and (values % 10).mean() > 2)
    )
    if (named_id and len(np.unique(values)) > 0.9 * len(values)) or (
        is_serial and len(values) >= 10 and len(np.unique(values)) == len(values) and len(sheet.columns) > 2
    ):
        return _("it holds ids")
    counts = (
        (index == 0 or unnamed)
        and len(values) > 2
        and values[0] in (0, 1)
        and (np.diff(values.astype(float)) == 1).all()
    )
    return _("it holds row numbers") if counts and (unnamed or len(values) >= 30) and len(sheet.columns) > 2 else ""


def build(sheet: Sheet, choices: Choices) -> tuple[Table, list[str]]:
    """The table, and all that the user should know of how it was made."""
    target, inputs = sheet.columns[choices.target], [sheet.columns[index] for index in choices.inputs]
    if not inputs:
        raise InputError(_("Choose at least one column as an input."))
    target = _as_target(target, choices.classes)
    known = ~np.isnan(target.values)
    categories = {place: column.labels for place, column in enumerate(inputs) if column.labels is not None}
    if len(inputs) + sum(len(labels) - 1 for labels in categories.values()) > MAX_INPUTS:
        raise InputError(_("These columns make more than the limit of {limit:,} inputs.").format(limit=MAX_INPUTS))
    values = np.array([column.values if known.all() else column.values[known] for column in inputs]).T
    values = values if values.dtype == np.uint8 else values.astype(float, copy=False)
    names = tuple(column.name for column in inputs)
    heading = Heading(
        names, (target.name,), target.labels or (), categories, sheet.name, 0 if categories else _picture_side(values)
    )

    notices = [*sheet.notices, *(column.notice for column in (target, *inputs) if column.notice)]
    for index in sorted(set(range(len(sheet.columns))) - {choices.target, *choices.inputs}):
        if reason := why_left_out(sheet, index):
            notices.append(
                _("“{column}” is left out: {reason}.").format(column=sheet.columns[index].name, reason=reason)
            )
    if dropped := int((~known).sum()):
        message = ngettext(
            "{count:,} row has no target, and is dropped.", "{count:,} rows have no target, and are dropped.", dropped
        )
        notices.append(message.format(count=dropped))
    if categories:
        message = _("Text becomes one input for each of its values (one-hot): {columns}.")
        notices.append(message.format(columns=_listed([names[place] for place in categories])))
    table = Table(heading, values, target.values[known, None].astype(float))
    return table, notices + (filling_notice(names, values) if table.has_gaps else [])


def filling_notice(names: tuple[str, ...], values: Array) -> list[str]:
    gaps = np.isnan(values).sum(axis=0)
    message = _("Missing cells are filled with the training rows' mean, or commonest text: {columns}.")
    return [
        message.format(columns=_listed([f"{names[place]} ({gaps[place]})" for place in np.flatnonzero(gaps)]))
    ] * bool(gaps.any())


def _as_target(column: Column, classes: bool) -> Column:
    if not classes and column.labels is not None:
        raise InputError(_("“{column}” holds text, so it can only be learned as classes.").format(column=column.name))
    count = len(np.unique(column.values[~np.isnan(column.values)]))
    if count < 2:
        raise InputError(_("“{column}” does not vary, so there is nothing to learn.").format(column=column.name))
    if classes and count > MAX_CLASSES:
        message = _("“{column}” has {count:,} different values, and the limit is {limit} classes.")
        raise InputError(message.format(column=column.name, count=count, limit=MAX_CLASSES))
    return column.as_labels() if classes else column


def _guess_target(sheet: Sheet, usable: list[int]) -> int:
    """One with a telling name; otherwise the last, unless the table seems to run the other way."""
    names = {text_key(sheet.columns[index].name): index for index in usable}
    if named := [names[name] for name in TARGET_NAMES if name in names]:
        return named[0]
    last, last_usable = sheet.columns[-1], sheet.columns[usable[-1]]
    has_labels = last_usable.labels is not None or len(np.unique(last_usable.values)) == 2
    is_remark = REMARKS.search(text_key(last.name)) or np.isnan(last.values).mean() > 0.2
    ends_in_names = (
        last.labels is not None and not is_remark and usable[-1] != len(sheet.columns) - 1 and not has_labels
    )
    ends_in_a_blank_pixel = len(usable) > 64 and last.labels is None and (last.values == 0).mean() > 0.9
    return usable[0] if ends_in_names or ends_in_a_blank_pixel or text_key(last.name) == "year" else usable[-1]


def _looks_like_classes(column: Column) -> bool:
    values = np.unique(column.values[~np.isnan(column.values)])
    most = MAX_CLASSES if text_key(column.name) in ("label", "class") else min(10, len(column.values) // 4)
    return column.labels is not None or len(values) == 2 or (len(values) <= most and not (values % 1).any())


def _picture_side(values: Array) -> int:
    """64 or more columns that make a square, with values from 0 to at most 255, are taken for pixels."""
    side = isqrt(values.shape[1])
    is_square = side >= 8 and side**2 == values.shape[1]
    some = values[:1000]
    return side if is_square and some.min() == 0 and some.max() <= 255 and (some == 0).mean() > 0.1 else 0


def _listed(names: list[str]) -> str:
    return ", ".join(names[:8] + ["…"] * (len(names) > 8))
