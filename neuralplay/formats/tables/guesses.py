"""Every guess at what a table's columns are for. Each rule has a name, and an option overrules each guess."""

import re
from collections.abc import Callable
from math import isqrt
from typing import Literal, NamedTuple

import numpy as np

from neuralplay.core.settings import MAX_CLASSES
from neuralplay.errors import InputError
from neuralplay.formats.tables.cells import split_unit
from neuralplay.formats.tables.columns import Column, Sheet
from neuralplay.formats.tables.options import Notice, TableOptions
from neuralplay.formats.tables.raw import is_unnamed
from neuralplay.text.names import listed, text_key
from neuralplay.text.translation import N_, _

Role = Literal["input", "target", "ignored"]

TARGET_NAMES = ["target", "label", "class", "species", "outcome", "diagnosis", "survived", "정답", "레이블", "품종"]
ID_NAME = re.compile(r"(.*[\W_])?id|no\.?|n°|#|index|idx|rows?(names?| ?no\.?| number)?|unnamed.*|.*번호|순번|연번")
NUMBER_NAME = re.compile(r"(number|no\.?|nr\.?|code|학번)$")
REMARKS_NAME = re.compile("comment|note|remark|description|memo|비고|메모")
DATE = re.compile(r"\d{1,4}[-./]\s?\d{1,2}[-./]\s?\d{1,4}|\d{8}T\d")
MOST_CATEGORIES = 60
FEW_CLASSES = 10
SMALLEST_PICTURE = 8 * 8  # pixels


class Reading(NamedTuple):
    """All that was decided about a file, by a guess or by the user."""

    sheet: str
    encoding: str
    header: bool
    roles: tuple[Role, ...]  # of each column
    classes: bool  # or else regression
    pixels: bool
    guesses: tuple[Notice, ...]

    def places(self, role: Role) -> list[int]:
        return [place for place, each in enumerate(self.roles) if each == role]


def decide(sheet: Sheet, options: TableOptions) -> Reading:
    if len(sheet.columns) < 2:
        raise InputError(_("A table needs at least two columns: an input and a target."))
    roles = _given_roles(sheet, options)
    reasons = {column: _why_left_out(sheet, column) for column in sheet.columns if column not in roles}
    guesses: list[Notice] = []

    targets = [column for column in sheet.columns if roles.get(column) == "target"]
    targets = targets or [column for column in reasons if column.name in sheet.raw.declared.targets]
    if not targets:
        target, because = _guess_target(sheet, reasons)
        text = _("The target is taken to be “{column}”: {because}.").format(column=target.name, because=_(because))
        guesses.append(Notice(text, "target", "COLUMN"))
        targets = [target]
    roles |= dict.fromkeys(targets, "target")

    others = [column for column in reasons if column not in roles]
    if "input" not in roles.values() and all(reasons[column] for column in others):
        reasons |= {column: "" for column in others if column.labels is None}  # rather than have no input at all
    for column in others:
        roles[column] = "ignored" if reasons[column] else "input"
        if reasons[column]:
            text = _("“{column}” is left out: {reason}.").format(column=column.name, reason=_(reasons[column]))
            guesses.append(Notice(text, "use", column.name))

    classes = options.classes
    if classes is None:
        classes = len(targets) == 1 and _looks_like_classes(sheet, targets[0])
        guesses += _task_notice(sheet, targets, classes)
    pixels = options.pixels
    if pixels is None:
        pixels = _look_like_pixels([column for column in sheet.columns if roles[column] == "input"])
        if pixels:
            text = _("The inputs are taken for the pixels of a square picture, so they share one scale.")
            guesses.append(Notice(text, "pixels", False))
    raw = sheet.raw
    in_order = tuple(roles[column] for column in sheet.columns)
    return Reading(raw.sheet, raw.encoding, raw.has_names, in_order, classes, pixels, tuple(guesses))


def _given_roles(sheet: Sheet, options: TableOptions) -> dict[Column, Role]:
    given: dict[Role, tuple[str, ...]] = {"target": options.target, "ignored": options.ignore, "input": options.use}
    roles: dict[Column, Role] = {}
    for role, names in given.items():
        for name in names:
            column = _find_column(sheet, name)
            if roles.setdefault(column, role) != role:
                message = _("“{column}” can be only one of these: a target, ignored, or used as an input.")
                raise InputError(message.format(column=column.name))
    return roles


def _find_column(sheet: Sheet, name: str) -> Column:
    for column in sheet.columns:
        if text_key(column.name) == text_key(name):
            return column
    if name.isdecimal() and len(name) < 6 and 1 <= int(name) <= len(sheet.columns):
        return sheet.columns[int(name) - 1]
    names = listed([column.name for column in sheet.columns], 20)
    raise InputError(_("There is no column called “{name}”. The columns are: {names}.").format(name=name, names=names))


# Which columns would teach a network nothing


def _is_declared_ignored(sheet: Sheet, column: Column) -> bool:
    return column.name in sheet.raw.declared.ignored


def _is_empty(sheet: Sheet, column: Column) -> bool:
    return column.values.dtype.kind == "f" and bool(column.is_missing.all())


def _holds_dates(sheet: Sheet, column: Column) -> bool:
    if column.labels is None:
        return False
    first, last = (column.labels[int(place)] for place in column.distinct[[0, -1]])
    return bool(DATE.match(first) and DATE.match(last))


def _holds_one_label(sheet: Sheet, column: Column) -> bool:
    return column.labels is not None and len(column.labels) == 1


def _mixes_units(sheet: Sheet, column: Column) -> bool:
    return _holds_free_text(sheet, column) and all(
        split_unit(label)[1] for label in (column.labels or ())[:50] if label
    )


def _holds_free_text(sheet: Sheet, column: Column) -> bool:
    if column.labels is None or column.name in sheet.raw.declared.labels:
        return False
    filled = len(column.values) - column.is_missing.sum()
    return bool(len(column.distinct) > min(MOST_CATEGORIES, max(4, 0.6 * filled)))


def _is_named_as_ids(sheet: Sheet, column: Column) -> bool:
    is_named = ID_NAME.fullmatch(text_key(column.name)) or re.search(r"[a-z](Id|ID)$", column.name)
    return bool(is_named) and column.labels is None and len(column.distinct) > 0.9 * len(column.values)


def _holds_serial_numbers(sheet: Sheet, column: Column) -> bool:
    """Long whole numbers that hardly repeat, in the first column or under a name such as "code"."""
    is_named = NUMBER_NAME.search(text_key(column.name))
    if not (is_named or column is sheet.columns[0]) or len(sheet.columns) < 3 or len(column.values) < 10:
        return False
    if not column.is_whole or len(column.distinct) <= 0.9 * len(column.values):
        return False
    numbers = column.distinct.astype(float)
    are_of_one_length = numbers[-1] < 10 * numbers[0] and len(numbers) == len(column.values)
    if is_named:
        return bool(numbers[0] >= 1e4 and are_of_one_length)
    are_round = (numbers % 10).mean() <= 2  # as prices are
    are_long = 1e5 <= np.median(numbers) < 1e11  # longer ones are more often times in milliseconds
    return bool(are_long and not are_round and (are_of_one_length or not sheet.raw.has_names))


def _holds_row_numbers(sheet: Sheet, column: Column) -> bool:
    is_first_of_many = column is sheet.columns[0] and len(column.values) >= 30
    return (is_unnamed(column.name) or is_first_of_many) and len(sheet.columns) > 2 and _counts_up(column)


def _counts_up(column: Column) -> bool:
    """Whether it runs 1, 2, 3, … or 0, 1, 2, …"""
    values = column.values
    if column.labels is not None or len(values) < 3 or values[0] not in (0, 1):
        return False
    return bool((np.diff(values.astype(float)) == 1).all())


LEFT_OUT: list[tuple[Callable[[Sheet, Column], bool], str]] = [
    (_is_declared_ignored, N_("the file says so")),
    (_is_empty, N_("it is empty")),
    (_holds_dates, N_("it holds dates")),
    (_holds_one_label, N_("it has only one value")),
    (_mixes_units, N_("its numbers are in several units")),
    (_holds_free_text, N_("it holds names or free text")),
    (_is_named_as_ids, N_("it holds ids")),
    (_holds_serial_numbers, N_("it holds ids")),
    (_holds_row_numbers, N_("it holds row numbers")),
]


def _why_left_out(sheet: Sheet, column: Column) -> str:
    """The reason, not yet translated, or "" if the column may be of use."""
    return next((reason for applies, reason in LEFT_OUT if applies(sheet, column)), "")


# Which column is the target. Each rule gets those that could be, in the file's order.


def _has_a_telling_name(sheet: Sheet, candidates: list[Column]) -> Column | None:
    by_name = {text_key(column.name): column for column in candidates}
    return next((by_name[name] for name in TARGET_NAMES if name in by_name), None)


def _leads_with_classes(sheet: Sheet, candidates: list[Column]) -> Column | None:
    """Many files without names begin with the class. But a count that ends a row of measurements is its target."""
    first, *others = candidates
    if not is_unnamed(first.name) or len(others) < 2 or not _looks_like_classes(sheet, first):
        return None
    is_the_only_text = first.labels is not None and all(column.labels is None for column in others)
    has_rival = not is_the_only_text and any(_looks_like_classes(sheet, each) for each in others)
    last = others[-1]
    if has_rival or len(last.distinct) == 2:
        return None
    ends_in_a_count = last.is_whole and not others[0].is_whole and len(last.distinct) < 0.1 * len(last.values)
    return None if ends_in_a_count else first


def _ends_in_names(sheet: Sheet, candidates: list[Column]) -> Column | None:
    last = sheet.columns[-1]
    last_candidate = candidates[-1]
    if last.labels is None or last is last_candidate:
        return None
    is_remarks = REMARKS_NAME.search(text_key(last.name)) or last.is_missing.mean() > 0.2
    could_be_classes = last_candidate.labels is not None or len(last_candidate.distinct) == 2
    return None if is_remarks or could_be_classes else candidates[0]


def _ends_in_a_blank_pixel(sheet: Sheet, candidates: list[Column]) -> Column | None:
    last = sheet.columns[-1]
    is_blank = last.labels is None and (last.values == 0).mean() > 0.9
    return candidates[0] if len(candidates) > SMALLEST_PICTURE and is_blank else None


def _ends_in_a_year(sheet: Sheet, candidates: list[Column]) -> Column | None:
    return candidates[0] if text_key(sheet.columns[-1].name) == "year" else None


def _last_filled(sheet: Sheet, candidates: list[Column]) -> Column | None:
    return next((column for column in reversed(candidates) if column.is_missing.mean() <= 0.5), None)


TARGET_RULES: list[tuple[Callable[[Sheet, list[Column]], Column | None], str]] = [
    (_has_a_telling_name, N_("its name suggests it")),
    (_leads_with_classes, N_("it alone looks like classes")),
    (_ends_in_names, N_("the table ends in names, so the target comes first")),
    (_ends_in_a_blank_pixel, N_("the table ends in pixels, so the target comes first")),
    (_ends_in_a_year, N_("the table ends in a year, so the target comes first")),
    (_last_filled, N_("it is the last column that could be learned")),
]


def _guess_target(sheet: Sheet, reasons: dict[Column, str]) -> tuple[Column, str]:
    if not reasons:
        raise InputError(_("No column is left to be the target."))
    candidates = [column for column, reason in reasons.items() if not reason]
    if len(candidates) <= SMALLEST_PICTURE:  # in a picture, many pixels never vary
        candidates = [column for column in candidates if len(column.distinct) > 1]
    for rule, because in TARGET_RULES:
        if candidates and (target := rule(sheet, candidates)):
            return target, because
    return (candidates or list(reasons))[-1], TARGET_RULES[-1][1]


# What kind of task it is


def _looks_like_classes(sheet: Sheet, column: Column) -> bool:
    count = len(column.distinct)
    if column.labels is not None or count == 2:
        return True
    if column.name in sheet.raw.declared.numbers:
        return False
    if text_key(column.name) in ("label", "class"):
        return count <= FEW_CLASSES or (count <= MAX_CLASSES and column.is_whole)
    return column.is_whole and count <= min(FEW_CLASSES, len(column.values) // 4)


def _task_notice(sheet: Sheet, targets: list[Column], classes: bool) -> list[Notice]:
    """Text is classes, and many different fractions are amounts. Between the two it is a guess."""
    target = targets[0]
    count = len(target.distinct)
    is_in_doubt = target.labels is None and 2 < count <= MAX_CLASSES and (classes or target.is_whole)
    if len(targets) > 1 or not is_in_doubt or target.name in sheet.raw.declared.numbers:
        return []
    if classes:
        text = _("The numbers in “{column}” are taken for the names of {count} classes.")
    else:
        text = _("The numbers in “{column}” are taken for amounts, and not for {count} classes.")
    return [Notice(text.format(column=target.name, count=count), "classes", not classes)]


def _look_like_pixels(inputs: list[Column]) -> bool:
    """They make a square of 8 or more, run from 0 to at most 255, are often 0, and are on one scale."""
    side = isqrt(len(inputs))
    if len(inputs) < SMALLEST_PICTURE or side**2 != len(inputs) or any(column.labels is not None for column in inputs):
        return False
    some = np.nan_to_num(np.array([column.values[:1000] for column in inputs], dtype=float))
    brightest = some.max(axis=1)
    is_one_scale = (brightest >= brightest.max() / 2).mean() > 1 / 3
    return bool(some.min() == 0 and some.max() <= 255 and (some == 0).mean() > 0.1 and is_one_scale)
