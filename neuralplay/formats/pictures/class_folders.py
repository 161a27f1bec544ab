"""A folder of pictures with a subfolder for each class, perhaps under train/ and test/."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from neuralplay.core.settings import MAX_CLASSES
from neuralplay.data.table import Table, label_places
from neuralplay.errors import InputError
from neuralplay.formats.pictures.batches import problem_notices, read_all
from neuralplay.formats.pictures.names import Part, label_of, natural_key, part_of
from neuralplay.formats.pictures.squares import read_square, stacked
from neuralplay.formats.pictures.walking import Walk, contents
from neuralplay.formats.progress import Progress
from neuralplay.text.names import listed
from neuralplay.text.translation import _

Classes = dict[str, list[Path]]  # the files of each class, by its label
MOST_WRAPPERS = 5


class Row(NamedTuple):
    path: Path
    label: str


def read_class_folders(folder: Path, progress: Progress) -> tuple[Table, list[str]]:
    """The table, and what the user should know of how it was made."""
    walk = Walk(progress)
    notices: list[str] = []
    train, test = _train_and_test(_unwrapped(folder, walk), walk, notices)
    _check_classes(list(train))
    train_rows = _mixed(train)
    test_rows = _mixed(_named_as_in(train, test))
    paths = [row.path for row in train_rows + test_rows]
    results, problems = read_all(paths, read_square, progress, within=folder)
    squares = {path: square for path, square in zip(paths, results, strict=True) if square is not None}

    train_rows = [row for row in train_rows if row.path in squares]
    classes = sorted({row.label for row in train_rows}, key=natural_key)
    if problems and len(classes) < 2:
        raise InputError(" ".join(problem_notices(problems)))
    if untrained := sorted({*train, *(row.label for row in test_rows)} - {*classes}, key=natural_key):
        message = _("These classes have no picture to train on, and are left out: {names}.")
        notices.append(message.format(names=listed(untrained)))
    test_rows = [row for row in test_rows if row.path in squares and row.label in classes]

    rows = train_rows + test_rows
    pictures = stacked([squares[row.path] for row in rows])
    labels = [classes.index(row.label) for row in rows]
    table = Table.of_pictures(pictures, labels, tuple(classes), label_of(folder), len(test_rows))
    table = replace(table, heading=table.heading.but(from_picture_files=True))
    return table, [*problem_notices(problems), *notices, *walk.notices()]


def _unwrapped(folder: Path, walk: Walk) -> Path:
    """Unpacking often leaves a folder that holds only another."""
    for _depth in range(MOST_WRAPPERS):
        found = contents(folder)
        if len(found.folders) != 1:
            break
        walk.skip(found.pictures + found.others)
        folder /= found.folders[0]
    return folder


def _train_and_test(folder: Path, walk: Walk, notices: list[str]) -> tuple[Classes, Classes]:
    """Validation pictures test, if no others do. Otherwise they join the training pictures."""
    found = contents(folder)
    if not _is_in_parts(folder, found.folders):
        return _classes_in(folder, walk), {}
    walk.skip(found.pictures + found.others)
    parts: dict[Part, Classes] = {"train": {}, "test": {}, "validation": {}}
    for name in found.folders:
        part = part_of(name)
        classes = _classes_in(_unwrapped_part(folder / name), walk) if part else {}
        if part and classes:
            _add(parts[part], classes)
        else:
            message = _("The folder “{name}” is left out: it is no training or test folder with classes in it.")
            notices.append(message.format(name=label_of(folder / name)))
    if not parts["test"]:
        return parts["train"], parts["validation"]
    if parts["validation"]:
        _add(parts["train"], _named_as_in(parts["train"], parts["validation"]))
        notices.append(_("The validation pictures join the training pictures."))
    return parts["train"], parts["test"]


def _is_in_parts(folder: Path, names: list[str]) -> bool:
    """A folder called train may also be a class, beside bus and car. Then it holds the pictures itself."""
    training = [contents(_unwrapped_part(folder / name)) for name in names if part_of(name) == "train"]
    return any(len(found.folders) > 1 for found in training)


def _unwrapped_part(folder: Path) -> Path:
    """train/train/ is common."""
    inner = folder / folder.name
    is_wrapper = contents(folder).folders == [folder.name]
    return inner if is_wrapper else folder


def _classes_in(folder: Path, walk: Walk) -> Classes:
    found = contents(folder)
    walk.skip(found.pictures + found.others)
    classes: Classes = {}
    for name in found.folders:
        if paths := walk.pictures_under(folder / name, frozenset([folder.resolve()])):
            _add(classes, {label_of(folder / name): paths})
        _check_limit(len(classes))
    return classes


def _add(classes: Classes, more: Classes) -> None:
    for label, paths in more.items():
        classes.setdefault(label, []).extend(paths)


def _named_as_in(train: Classes, other: Classes) -> Classes:
    """So that test/Cat is of the class train/cat."""
    labels = list(train)
    renamed: Classes = {}
    for label, place in zip(other, label_places(labels, list(other)), strict=True):
        is_settled = label in train or np.isnan(place)
        _add(renamed, {label if is_settled else labels[int(place)]: other[label]})
    return renamed


def _check_classes(labels: list[str]) -> None:
    _check_limit(len(labels))
    parts = set(map(part_of, labels))
    are_only_parts = "train" in parts and len(parts) > 1 and None not in parts
    if len(labels) < 2 or are_only_parts:
        raise InputError(_("It needs a subfolder of pictures for each class, and at least two classes; or IDX files."))


def _check_limit(classes: int) -> None:
    if classes > MAX_CLASSES:
        raise InputError(_("It has more than the limit of {limit} classes.").format(limit=MAX_CLASSES))


def _mixed(classes: Classes) -> list[Row]:
    """One of each class comes first, and the rest are spread evenly, so that any first rows are a fair sample."""
    places = [
        (rank / len(paths), Row(path, label)) for label, paths in classes.items() for rank, path in enumerate(paths)
    ]
    places.sort(key=lambda each: each[0])
    return [row for _place, row in places]
