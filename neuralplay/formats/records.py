"""A project as plain records and one long run of numbers, and back. docs/file-formats.md describes it."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod
from typing import Annotated, Any, TypeVar

import numpy as np
from msgspec import Meta

from neuralplay.core.network import Network, check_shape
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.schedule import Position
from neuralplay.core.settings import MAX_VALUE, Array, Layer, Learning, Settings
from neuralplay.core.training import Snapshot
from neuralplay.coursework import Coursework
from neuralplay.data.dataset import Dataset, DataSettings
from neuralplay.data.table import Table
from neuralplay.history import MAX_CHECKPOINTS, MAX_CURVE, History
from neuralplay.moment import Moment
from neuralplay.project import MAX_PINS, Look, Pin, Project, Stop

T = TypeVar("T")
Count = Annotated[int, Meta(ge=0, le=2**40)]
CurveRows = Annotated[int, Meta(ge=0, le=MAX_CURVE)]


class Damaged(ValueError):
    """The records contradict each other."""


class DataRecord(Settings, frozen=True):
    settings: DataSettings
    table: Count


class Stretch(Settings, frozen=True):
    """Moments in a row that differ only by training."""

    data: Count
    learning: Learning
    layers: Annotated[tuple[Layer, ...], Meta(min_length=1)]
    edited: bool  # whether the first was made by hand
    moments: Annotated[list[tuple[Count, Count, Count]], Meta(min_length=1)]  # epoch, row, updates


class ProjectRecord(Settings, frozen=True):
    data: Annotated[list[DataRecord], Meta(max_length=2 * MAX_CHECKPOINTS)]
    history: Annotated[list[Stretch], Meta(min_length=1)]
    curve: CurveRows
    now: Count | Stretch  # a checkpoint's index, or a moment between two of them
    stop: Stop
    look: Look = Look()
    pins: Annotated[tuple[tuple[Stretch, CurveRows], ...], Meta(max_length=MAX_PINS)] = ()
    work: Coursework | None = None


class Packer:
    def __init__(self) -> None:
        self.numbers: list[Array] = []
        self.tables: dict[Table, int] = {}
        self._data: dict[Dataset, int] = {}

    def pack(self, project: Project) -> ProjectRecord:
        checkpoints, now = project.history.checkpoints, project.now
        history = self._stretches(checkpoints)
        self.numbers.append(project.history.curve)
        place = checkpoints.index(now) if now in checkpoints else self._stretches([now])[0]
        pins = []
        for pin in project.pins:
            pins.append((self._stretches([pin.moment])[0], len(pin.curve)))
            self.numbers.append(pin.curve)
        data = [DataRecord(each.settings, _number(each.table, self.tables)) for each in self._data]
        return ProjectRecord(
            data, history, len(project.history.curve), place, project.stop, project.look, tuple(pins), project.work
        )

    def _stretches(self, moments: Sequence[Moment]) -> list[Stretch]:
        stretches: list[Stretch] = []
        for moment in moments:
            snapshot = moment.snapshot
            if moment.edited or not stretches:
                stretches.append(
                    Stretch(
                        _number(moment.data, self._data), moment.learning, snapshot.network.layers, moment.edited, []
                    )
                )
                self.numbers += [moment.origin, moment.frozen.astype(float), moment.cut]
            stretches[-1].moments.append((*snapshot.position, snapshot.updates))
            self.numbers += [snapshot.network.params, snapshot.memory]
        return stretches


class Unpacker:
    """It takes the numbers in the order that Packer gave them, and trusts none of them."""

    def __init__(self, record: ProjectRecord, numbers: Array, tables: Sequence[Table]) -> None:
        self._record, self._numbers, self._taken = record, numbers, 0
        self._data = [Dataset(each.settings, _item(tables, each.table)) for each in record.data]

    def unpack(self) -> Project:
        record = self._record
        history = self._history(record.history, record.curve)
        if isinstance(record.now, int):
            now = _item(history.checkpoints, record.now)
        else:
            now = self._moments(record.now)[0]
            first, last = history.checkpoints[0].position, history.checkpoints[-1].position
            require(first <= now.position <= last, "the present lies outside the history")
        pins = tuple(Pin(self._moments(stretch)[0], self._curve(rows, 2**40)) for stretch, rows in record.pins)
        require(self._taken == len(self._numbers), "there are numbers left over")
        return Project(now, history, record.stop, record.look, pins, record.work)

    def _history(self, stretches: list[Stretch], curve_rows: int) -> History:
        require(sum(len(each.moments) for each in stretches) <= MAX_CHECKPOINTS, "there are too many checkpoints")
        require(all(each.edited for each in stretches[1:]), "the settings change without an edit")
        checkpoints = [moment for stretch in stretches for moment in self._moments(stretch)]
        require(all(a.position <= b.position for a, b in pairwise(checkpoints)), "the checkpoints are out of order")
        return History.of(checkpoints, self._curve(curve_rows, checkpoints[-1].position.epoch))

    def _curve(self, rows: int, last_epoch: int) -> Array:
        curve = self._take(rows, 5)
        require((np.diff([0, *curve[:, 0].tolist(), last_epoch]) >= 0).all(), "the losses are out of order")
        return curve

    def _moments(self, stretch: Stretch) -> list[Moment]:
        data, layers, learning = _item(self._data, stretch.data), stretch.layers, stretch.learning
        check_shape(inputs := len(data.input_names), layers)
        require(layers[-1].neurons == data.outputs_for(layers[-1].activation), "the outputs do not fit the data")
        size = sum((a + 1) * b for a, b in pairwise([inputs, *(layer.neurons for layer in layers)]))
        origin, frozen, cut = self._take(3, size)
        states = self._take(len(stretch.moments), 1 + len(OPTIMIZERS[learning.optimizer].remembers), size)
        weights = [origin, np.nan_to_num(cut), states[:, 0]]
        require(
            np.isfinite(states).all() and all((np.abs(w) <= MAX_VALUE).all() for w in weights), "a weight is not finite"
        )
        require(all(row < data.train_count for _epoch, row, _updates in stretch.moments), "a position is past the data")
        is_frozen = frozen != 0
        return [
            Moment(
                data,
                learning,
                Snapshot(Network(inputs, layers, state[0]), state[1:], updates, Position(epoch, row)),
                origin,
                is_frozen,
                cut,
                stretch.edited and index == 0,
            )
            for index, (state, (epoch, row, updates)) in enumerate(zip(states, stretch.moments, strict=True))
        ]

    def _take(self, *shape: int) -> Array:
        first, self._taken = self._taken, self._taken + prod(shape)
        require(self._taken <= len(self._numbers), "some numbers are missing")
        return self._numbers[first : self._taken].reshape(shape)


def require(condition: Any, otherwise: str) -> None:
    if not condition:
        raise Damaged(otherwise)


def _number(item: T, numbers: dict[T, int]) -> int:
    return numbers.setdefault(item, len(numbers))


def _item(items: Sequence[T], index: int) -> T:
    require(index < len(items), "a record refers to one that is missing")
    return items[index]
