"""Which column of new rows is which input of a trained network."""

import re

import numpy as np

from neuralplay.data.table import Heading, Table, label_places
from neuralplay.errors import InputError
from neuralplay.formats.tables.cells import is_word, split_unit
from neuralplay.formats.tables.columns import missing_labels
from neuralplay.formats.tables.raw import RawColumn, RawTable, is_unnamed, unique_names
from neuralplay.text.names import listed, text_key
from neuralplay.text.translation import _

Order = tuple[str, ...]  # the training table's name for each column of the new rows


def aligned(raw: RawTable, table: Table) -> tuple[list[RawColumn], list[str]]:
    """A column for each of the table's inputs, and what the user should know."""
    heading = table.heading
    by_name = {text_key(column.name): column for column in raw.columns}
    missing = [name for name in heading.columns if text_key(name) not in by_name]
    if raw.has_names and not missing:
        _refuse_twins(raw, heading)
        return [by_name[text_key(name)] for name in heading.columns], []
    if table.is_bytes and not heading.file_columns:  # its pictures came from no table, so the names are only ours
        return _pixels_in_order(raw, heading)
    if raw.has_names and _has_names(heading):
        message = _("It has no column called “{name}”. The network needs: {names}.")
        raise InputError(message.format(name=missing[0], names=listed(heading.columns, 20)))

    order = _only_order(raw, table)
    columns = [raw.columns[order.index(name)] for name in heading.columns]
    if raw.has_names:
        message = _("The training table had no names, so these columns are taken in order: {columns}.")
        return columns, [message.format(columns=listed([column.name for column in columns]))]
    return columns, [
        _("The columns have no names, so they are taken in order: {columns}.").format(columns=listed(order))
    ]


def _pixels_in_order(raw: RawTable, heading: Heading) -> tuple[list[RawColumn], list[str]]:
    """A column for each pixel, whatever its name. One more, at either end, is a label or a row's number."""
    needed = len(heading.columns)
    numbered = [column for column in raw.columns if _numbers_in(column.name)]
    if len(numbered) == needed:  # such as pixel1 or 1x1, which say their own order
        return sorted(numbered, key=lambda column: _numbers_in(column.name)), []
    if len(raw.columns) == needed:
        return list(raw.columns), []
    if len(raw.columns) != needed + 1:
        message = _("It has {count} columns, and the network needs {needed}: one for each pixel.")
        raise InputError(message.format(count=len(raw.columns), needed=needed))
    first, *middle, last = raw.columns
    if _pixel_signs(last) < _pixel_signs(first):
        pixels = [first, *middle]
        extra = last
    else:
        pixels = [*middle, last]
        extra = first
    return pixels, [_("“{column}” is left out, and the other columns are taken for pixels.").format(column=extra.name)]


def _numbers_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]{1,9}", name)]


def _pixel_signs(column: RawColumn) -> tuple[bool, int]:
    """How like a corner pixel it is, the surer sign first: it holds numbers, and many are 0."""
    cells = [column.text(row) for row in range(min(len(column), 100))]
    zeros = sum(cell in ("0", "0.0") for cell in cells)
    return _holds_numbers(column), zeros


def _has_names(heading: Heading) -> bool:
    return not all(map(is_unnamed, heading.columns))


def _refuse_twins(raw: RawTable, heading: Heading) -> None:
    """The second of two columns called "mass" has been given a name such as "mass (3)"."""
    known = {*map(text_key, (*heading.columns, *heading.targets, *heading.file_columns))}
    for place, column in enumerate(raw.columns, start=1):
        name = column.name.removesuffix(f" ({place})")
        if text_key(column.name) not in known and text_key(name) in map(text_key, heading.columns):
            raise InputError(_("It has two columns called “{name}”, and either could be the input.").format(name=name))


def _only_order(raw: RawTable, table: Table) -> Order:
    heading = table.heading
    count = len(raw.columns)
    orders = [order for order in _possible_orders(heading, count) if len(order) == count]
    if not orders:
        message = _("It has {count} columns, and the network needs these {needed}: {names}.")
        raise InputError(message.format(count=count, needed=len(heading.columns), names=listed(heading.columns, 20)))
    # Exactly the inputs need no such check: whatever is wrong with one of them is named when it is read.
    fitting = [order for order in orders if order == heading.columns or _fits(order, raw, table)]
    by_input_places = {tuple(map(order.index, heading.columns)): order for order in fitting}
    different = list(by_input_places.values())  # orders that put the inputs in the same places count as one
    if len(different) > 1:
        message = _("Its columns could be {one}; or they could be {other}. Keep only the inputs: {names}.")
        one, other = (listed(order) for order in different[:2])
        raise InputError(message.format(one=one, other=other, names=listed(heading.columns, 20)))
    if not different:
        message = _("Its cells do not fit the columns {order}. Keep only the inputs: {names}.")
        raise InputError(message.format(order=listed(orders[0]), names=listed(heading.columns, 20)))
    return different[0]


def _possible_orders(heading: Heading, count: int) -> list[Order]:
    """The training file's columns, with or without its targets, and with or without those that were left out."""
    used = (*heading.columns, *heading.targets)
    whole = heading.file_columns
    if not whole and not _has_names(heading):  # a project in format 1 has only the numbers in the names
        numbers = [int(found[1]) for name in used if (found := re.fullmatch(r"column (\d{1,4})", name))]
        whole = tuple(unique_names([], width=max([count, *numbers])))
    if not set(heading.columns) <= set(whole):
        whole = used
    return [
        heading.columns,
        whole,
        tuple(name for name in whole if name not in heading.targets),
        tuple(name for name in whole if name in used),
    ]


def _fits(order: Order, raw: RawTable, table: Table) -> bool:
    """Whether each column holds what it would hold if the columns were these."""
    heading = table.heading
    for name, column in zip(order, raw.columns, strict=True):
        if name in heading.targets:
            fits = _holds_only(column, heading.classes) if heading.classes else _holds_numbers(column)
        elif name in heading.columns:
            fits = _could_be_input(column, table, heading.columns.index(name))
        else:
            fits = True
        if not fits:
            return False
    return True


def _could_be_input(column: RawColumn, table: Table, place: int) -> bool:
    if labels := table.heading.categories.get(place):
        return bool((~np.isnan(label_places(labels, column.as_text()[1]))).any())
    if not _holds_numbers(column):
        return False
    had_fractions = np.nan_to_num(table.values[:100, place] % 1).any()
    first_cells = "".join(column.text(row) for row in range(min(len(column), 5)))
    return not (had_fractions and first_cells in ("01234", "12345"))  # row numbers


def _holds_only(column: RawColumn, labels: tuple[str, ...]) -> bool:
    texts = column.as_text()[1]
    filled = list(set(texts) - missing_labels(tuple(texts)))
    return not np.isnan(label_places(labels, filled)).any()


def _holds_numbers(column: RawColumn) -> bool:
    return bool(column.rows_where(lambda text: is_word(split_unit(text)[0])).mean() <= 0.2)
