"""From a sheet and its reading to the table that a network learns."""

from dataclasses import replace
from math import isqrt

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.settings import MAX_CLASSES, MAX_INPUTS, MAX_NEURONS
from neuralplay.data.table import MAX_CELLS, Heading, Table
from neuralplay.errors import InputError
from neuralplay.formats.tables.columns import Column, Sheet, as_labels
from neuralplay.formats.tables.guesses import Reading
from neuralplay.formats.tables.options import Notice
from neuralplay.text.names import listed
from neuralplay.text.translation import _, ngettext


def build(sheet: Sheet, reading: Reading) -> tuple[Table, list[Notice]]:
    """The table, and all that the user should know of how it was made."""
    inputs = [sheet.columns[place] for place in reading.places("input")]
    targets = [sheet.columns[place] for place in reading.places("target")]
    _check_choice(inputs, targets, reading)
    if reading.classes:
        targets = [_as_classes(targets[0])]
    has_target = ~np.any([np.isnan(target.values) for target in targets], axis=0)
    if not has_target.any():
        raise InputError(_("No row has all of its targets."))
    if has_target.sum() * len(targets[0].labels or ()) > 2 * MAX_CELLS:
        message = _("Its rows times its classes pass the limit of {limit:,}.")
        raise InputError(message.format(limit=2 * MAX_CELLS))

    rows = slice(None) if has_target.all() else has_target
    cells = [column.values[rows] for column in inputs]
    stays_bytes = reading.pixels and all(map(_fits_in_bytes, cells))
    values = np.array(cells, dtype=np.uint8 if stays_bytes else float).T
    heading = Heading(
        columns=tuple(column.name for column in inputs),
        targets=tuple(column.name for column in targets),
        classes=targets[0].labels or (),
        categories={place: column.labels for place, column in enumerate(inputs) if column.labels is not None},
        source=sheet.raw.name,
        picture=isqrt(len(inputs)) if reading.pixels else 0,
        units={place: column.unit for place, column in enumerate(inputs) if column.unit},
        decimal_separator=sheet.decimal_separator or "",
        file_columns=tuple(column.name for column in sheet.columns),
    )
    table = Table(heading, values, np.column_stack([target.values[rows] for target in targets]).astype(float))
    changes = _changes(table, inputs, targets, dropped=int((~has_target).sum()))
    return table, [*sheet.raw.notices, *reading.guesses, *map(Notice, changes)]


def _changes(table: Table, inputs: list[Column], targets: list[Column], dropped: int) -> list[str]:
    """In words, what was done to the cells. `dropped` is how many rows had no target."""
    heading = table.heading
    texts = [notice for column in (*targets, *inputs) for notice in column.notices]
    if dropped:
        message = ngettext(
            "{count:,} row has no target, and is dropped.", "{count:,} rows have no target, and are dropped.", dropped
        )
        texts.append(message.format(count=dropped))
    if heading.categories:
        message = _("Text becomes one input for each of its values (one-hot): {columns}.")
        texts.append(message.format(columns=listed([heading.columns[place] for place in heading.categories])))
    if with_blanks := [column.name for column in inputs if column.labels and column.is_missing.any()]:
        texts.append(
            _("Among text, a blank or NA is a value of its own: {columns}.").format(columns=listed(with_blanks))
        )
    if table.has_gaps:
        texts.append(filling_notice(heading.columns, table.values))
    return texts


def _fits_in_bytes(cells: Array) -> bool:
    """Pixels stay bytes, which spares a large table most of its time and memory."""
    return cells.dtype == np.uint8 or bool(np.isin(cells, range(256)).all())


def filling_notice(names: tuple[str, ...], values: Array) -> str:
    gaps = np.isnan(values).sum(axis=0)
    message = _("Missing cells are filled with the training rows' mean, or commonest text: {columns}.")
    return message.format(columns=listed([f"{names[place]} ({gaps[place]})" for place in np.flatnonzero(gaps)]))


def _check_choice(inputs: list[Column], targets: list[Column], reading: Reading) -> None:
    if not inputs:
        left_out = [guess.text for guess in reading.guesses if guess.option == "use"]
        raise InputError(" ".join([*left_out[:3], _("Choose at least one column as an input.")]))
    if sum(len(column.labels) if column.labels else 1 for column in inputs) > MAX_INPUTS:
        raise InputError(_("These columns make more than the limit of {limit:,} inputs.").format(limit=MAX_INPUTS))
    if len(targets) > MAX_NEURONS:
        message = _("A table has at most {inputs:,} inputs and {targets} targets.")
        raise InputError(message.format(inputs=MAX_INPUTS, targets=MAX_NEURONS))
    if len(targets) > 1 and (reading.classes or any(target.labels for target in targets)):
        raise InputError(_("Several targets must all be amounts. Classes need one target column."))
    for target in targets:
        if target.labels is not None and not reading.classes:
            message = _("“{column}” holds text, so it can only be learned as classes.")
            raise InputError(message.format(column=target.name))
        if len(target.distinct) < 2:
            raise InputError(_("“{column}” does not vary, so there is nothing to learn.").format(column=target.name))
    is_square = len(inputs) > 1 and isqrt(len(inputs)) ** 2 == len(inputs)
    if reading.pixels and (not is_square or any(column.labels for column in inputs)):
        message = _("Pixels need a square number of inputs, all of them numbers. These {count} are not that.")
        raise InputError(message.format(count=len(inputs)))


def _as_classes(column: Column) -> Column:
    """Its values become indices of classes, or NaN where a row has none. Numbers keep their spelling."""
    if len(column.distinct) > MAX_CLASSES:
        raise _too_many_classes(column, len(column.distinct))
    spelled = column if column.labels is not None else as_labels(column.raw)
    known = ~column.is_missing
    places, first_rows = np.unique(spelled.values[known].astype(int), return_index=True)
    if len(places) > MAX_CLASSES:
        raise _too_many_classes(column, len(places))
    sort_keys = column.values[known][first_rows]  # numbers in their order as numbers
    order = np.argsort(sort_keys, kind="stable")
    labels = [(spelled.labels or ())[place] for place in places[order]]
    new_places = np.full(len(spelled.labels or ()), np.nan)
    new_places[places[order]] = np.arange(len(places))
    values = np.where(known, new_places[spelled.values.astype(int)], np.nan)

    notices = list(dict.fromkeys((*column.notices, *spelled.notices)))  # without repeats
    equals_next = np.diff(sort_keys[order]) == 0
    if equals_next.any():
        twin = int(equals_next.argmax())
        message = _("In “{column}”, “{one}” and “{other}” are one number, but are kept as two classes.")
        notices.append(message.format(column=column.name, one=labels[twin], other=labels[twin + 1]))
    return replace(column, values=values, labels=tuple(labels), notices=tuple(notices))


def _too_many_classes(column: Column, count: int) -> InputError:
    message = _("“{column}” has {count:,} different values, and the limit is {limit} classes.")
    return InputError(message.format(column=column.name, count=count, limit=MAX_CLASSES))
