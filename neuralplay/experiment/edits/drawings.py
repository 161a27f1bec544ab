"""A set of pictures that the user draws, in classes of their own. Each change is an edit, so training goes on.

A drawing is a training or a test picture from the moment that it is added, and stays one. A table needs a row,
so a set with no drawings holds one blank picture.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.layers import Conv
from neuralplay.core.settings import Learning
from neuralplay.data.dataset import Dataset
from neuralplay.data.settings import DataSettings
from neuralplay.data.table import Table
from neuralplay.errors import InputError
from neuralplay.experiment.edits.layers import plans_of, rebuilt, resized
from neuralplay.experiment.edits.settings import change_data, use_data
from neuralplay.experiment.presets import NetworkSetup, Setup
from neuralplay.experiment.project import Project
from neuralplay.experiment.stop import Stop
from neuralplay.text.translation import _

NAME = "drawings"  # in the data's settings
SIDE = 28
TEST_EVERY = 4  # of each class, every fourth drawing is kept to test
MAX_DRAWINGS = 300
FEWEST_CLASSES = 2
MAX_DRAWN_CLASSES = 10
MAX_NAME_LENGTH = 30
SETUP = Setup(
    network=NetworkSetup(convolutions=(Conv(8, 5, pool=2), Conv(16, 5, pool=2)), output="softmax"),
    learning=Learning(optimizer="adam", rate=0.003, batch=8, start="he", shift=2),
)


class Drawn(NamedTuple):
    """One picture of the set."""

    pixels: NDArray[np.uint8]  # (SIDE × SIDE,)
    label: int  # the index of its class
    is_test: bool


BLANK = Drawn(np.zeros(SIDE * SIDE, np.uint8), label=0, is_test=False)


def is_drawn_set(data: Dataset) -> bool:
    return data.settings.name == NAME


@lru_cache(maxsize=1)
def drawing_counts(data: Dataset) -> list[int]:
    """How many drawings each class has."""
    labels = [each.label for each in _drawings(data)]
    return [labels.count(label) for label in range(len(data.table.classes))]


def start_drawings(project: Project) -> Project:
    """Start a run on an empty set of two classes, with a new network that suits it."""
    table = _table([], classes=("A", "B"))
    data = Dataset(DataSettings(name=NAME, held_out=0), table)
    state = replace(SETUP.project(table).now, data=data)
    project = replace(use_data(project, data), stop=Stop())
    return project.begun_again(state)


def add_drawing(project: Project, pixels: ArrayLike, label: int) -> Project:
    """`pixels` run from 0 to 255."""
    data = _set_with(project, label)
    drawings = _drawings(data)
    picture = np.clip(pixels, 0, 255).round().astype(np.uint8)
    if not picture.any():
        raise InputError(_("Draw on the pad first."))
    if any(np.array_equal(picture, each.pixels) for each in drawings):
        raise InputError(_("This picture is in the set already. Clear the pad, and draw another."))
    if len(drawings) >= MAX_DRAWINGS:
        raise InputError(_("A set holds at most {limit:,} drawings.").format(limit=MAX_DRAWINGS))
    number = drawing_counts(data)[label] + 1
    added = Drawn(picture, label, _is_test(number))
    return _with_set(project, [*drawings, added], data.table.classes)


def take_back_drawing(project: Project, label: int) -> Project:
    """Remove the drawing that was last added to a class."""
    data = _set_with(project, label)
    drawings = _drawings(data)
    is_test = _is_test(drawing_counts(data)[label])
    places = [place for place, each in enumerate(drawings) if each.label == label and each.is_test == is_test]
    if not places:
        return project
    del drawings[places[-1]]
    return _with_set(project, drawings, data.table.classes)


def add_class(project: Project, name: str) -> Project:
    """The output layer gains a neuron for it."""
    data = _set_with(project, label=0)
    classes = data.table.classes
    if len(classes) >= MAX_DRAWN_CLASSES:
        raise InputError(_("A set of drawings has at most {limit} classes.").format(limit=MAX_DRAWN_CLASSES))
    return _with_set(project, _drawings(data), (*classes, _checked_name(name, classes)))


def remove_class(project: Project, label: int) -> Project:
    """Its drawings and its output neuron go with it. The other classes keep what they have learned."""
    data = _set_with(project, label)
    classes = list(data.table.classes)
    if len(classes) <= FEWEST_CLASSES:
        raise InputError(_("A set of drawings needs two classes."))
    kept = [index for index in range(len(classes)) if index != label]
    drawings = [each._replace(label=kept.index(each.label)) for each in _drawings(data) if each.label != label]
    del classes[label]
    # With a class fewer, the output layer keeps only its first neurons. So those that stay are moved there.
    network = project.network
    order = [*kept, label]
    has_one_output = len(kept) == 2 and not ACTIVATIONS[network.output.activation].is_joint
    if has_one_output:  # which stands for the second class
        order = [kept[1], kept[0], label]
    plans = resized(plans_of(network), len(network.layers) - 1, network.output, neurons=order)
    project = project.edited(rebuilt(project.now, plans))
    return _with_set(project, drawings, tuple(classes))


def rename_class(project: Project, label: int, name: str) -> Project:
    data = _set_with(project, label)
    classes = list(data.table.classes)
    if name == classes.pop(label):
        return project
    classes.insert(label, _checked_name(name, tuple(classes)))
    return _with_set(project, _drawings(data), tuple(classes))


def _is_test(number: int) -> bool:
    """For a drawing's number in its class, from 1."""
    return number % TEST_EVERY == 0


def _checked_name(text: str, others: tuple[str, ...]) -> str:
    name = " ".join(text.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(_("A class needs a name of 1 to {limit} characters.").format(limit=MAX_NAME_LENGTH))
    if name in others:
        raise InputError(_("There is a class called “{name}” already.").format(name=name))
    return name


def _set_with(project: Project, label: int) -> Dataset:
    """The set, if it still has this class. An edit may have waited behind one that took it away."""
    data = project.now.data
    if not is_drawn_set(data) or label >= len(data.table.classes):
        raise InputError(_("That class is gone."))
    return data


def _drawings(data: Dataset) -> list[Drawn]:
    table = data.table
    first_test_row = len(table.values) - table.heading.test_rows
    return [
        Drawn(pixels, int(table.targets[row, 0]), is_test=row >= first_test_row)
        for row, pixels in enumerate(table.values)
        if pixels.any()
    ]


def _table(drawings: list[Drawn], classes: tuple[str, ...]) -> Table:
    training = [each for each in drawings if not each.is_test] or [BLANK]
    tests = [each for each in drawings if each.is_test]
    pictures = np.array([each.pixels for each in training + tests]).reshape(-1, 1, SIDE, SIDE)
    labels = [each.label for each in training + tests]
    return Table.of_pictures(pictures, labels, classes, _("Your drawings"), test_rows=len(tests))


def _with_set(project: Project, drawings: list[Drawn], classes: tuple[str, ...]) -> Project:
    """No share of the rows is held out at random: as the set grew, it would take rows that have trained."""
    settings = project.now.data.settings.but(held_out=0, validation=0)
    project = change_data(project, Dataset(settings, _table(drawings, classes)))
    if not project.trained_on:
        return project
    # An earlier draw would name other rows in this table than those that it trained, so all count as trained.
    data = project.now.data.after_training_on((settings.but(train_rows=None),))
    return project if data is project.now.data else project.edited(replace(project.now, data=data))
