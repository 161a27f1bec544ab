"""From records and numbers back to a project. None of them is trusted."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import prod
from typing import Any, TypeVar

import numpy as np
from msgspec import structs

from neuralplay.core.arrays import Array
from neuralplay.core.batches import Position
from neuralplay.core.layers import Layer, check_shape
from neuralplay.core.layout import layout_of
from neuralplay.core.network import Network
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.settings import MAX_VALUE, Precision
from neuralplay.core.training import TrainState
from neuralplay.data.dataset import Dataset
from neuralplay.data.settings import DataSettings
from neuralplay.data.splitting import merged_draws
from neuralplay.data.table import Table
from neuralplay.errors import InputError
from neuralplay.experiment.coursework import Coursework
from neuralplay.experiment.edits.weights import check_variances
from neuralplay.experiment.history import MAX_CHECKPOINTS, History
from neuralplay.experiment.metrics import CURVE_COLUMNS, EPOCH, VALIDATION_LOSS
from neuralplay.experiment.project import Pin, Project
from neuralplay.experiment.saved_view import SavedView
from neuralplay.experiment.setting_change import SettingChange
from neuralplay.experiment.state import ArrayName, ExperimentState
from neuralplay.formats.projects.records import ChangeRecord, DataRecord, FileRecord, ProjectRecord, Segment, require
from neuralplay.validation import checked

T = TypeVar("T")
WEIGHT_LIKE = "initial_params", "params", "optimizer_state"  # the arrays that are in the network's own precision


class Unpacker:
    """It takes the numbers in the order that Packer gave them."""

    def __init__(self, file: FileRecord, numbers: dict[Precision, Array], tables: Sequence[Table]) -> None:
        self._record = file.project
        self._numbers = numbers
        self._taken = dict.fromkeys(numbers, 0)
        self._curve_columns = CURVE_COLUMNS if file.neuralplay >= 3 else VALIDATION_LOSS  # earlier ones end before it
        self._previous: ExperimentState | None = None
        data = _with_trained_rows(file.project) if file.neuralplay == 1 else file.project.data
        self._data = [Dataset(each.settings, _item(tables, each.table), each.trained_on) for each in data]

    def unpack(self) -> Project:
        record = self._record
        checkpoints = self._checkpoints(record.history)
        curve = self._curve(record.curve, checkpoints[-1].epoch)
        if isinstance(record.now, int):
            now = _item(checkpoints, record.now)
        else:
            now = self._states(record.now)[0]
            is_within = checkpoints[0].position <= now.position <= checkpoints[-1].position
            require(is_within, "the present lies outside the history")
        pins = self._pins()
        history = History.of(checkpoints, curve, self._changes(record.changes, checkpoints), record.has_gap)
        work = self._work()
        is_used_up = all(self._taken[dtype] == len(numbers) for dtype, numbers in self._numbers.items())
        require(is_used_up, "there are numbers left over")
        return Project(now, history, record.stop, record.look, pins, work, _view(record), record.example)

    def _checkpoints(self, segments: list[Segment]) -> list[ExperimentState]:
        require(sum(len(each.states) for each in segments) <= MAX_CHECKPOINTS, "there are too many checkpoints")
        checkpoints = [state for segment in segments for state in self._states(segment)]
        require(all(a.position <= b.position for a, b in pairwise(checkpoints)), "the checkpoints are out of order")
        return checkpoints

    def _curve(self, rows: int, last_epoch: float) -> Array:
        curve = np.full((rows, CURVE_COLUMNS), np.nan)
        curve[:, : self._curve_columns] = self._take(rows, self._curve_columns)
        epochs = [0, *curve[:, EPOCH].tolist(), last_epoch]
        require((np.diff(epochs) >= 0).all(), "the losses are out of order")
        return curve

    def _pins(self) -> tuple[Pin, ...]:
        records = self._record.pins
        trail_lengths = self._record.pin_trails or (0,) * len(records)
        trail_epochs = self._record.pin_epochs or ((),) * len(records)
        require(len(trail_lengths) == len(trail_epochs) == len(records), "the trails do not fit the pins")
        pins = []
        for (segment, rows), points, epochs in zip(records, trail_lengths, trail_epochs, strict=True):
            require(len(epochs) in (0, points), "a trail does not fit its epochs")
            state = self._states(segment)[0]
            curve = self._curve(rows, 2**40)
            trail = _checked_weights(self._take(points, state.network.params.size))
            pins.append(Pin(state, curve, trail, epochs))
        return tuple(pins)

    def _states(self, segment: Segment) -> list[ExperimentState]:
        data = _item(self._data, segment.data)
        require(all(row < data.train_count for _epoch, row, _updates in segment.states), "a position is past the data")
        states = [self._first_state(segment, data)]
        first = states[0]
        for epoch, row, updates in segment.states[1:]:
            params = _checked_weights(self._take(first.network.params.size, dtype=segment.dtype))
            optimizer_state = _checked_finite(self._take(*first.train_state.optimizer_state.shape, dtype=segment.dtype))
            train_state = TrainState(first.network.with_params(params), optimizer_state, updates, Position(epoch, row))
            states.append(first.trained_to(train_state))
        for state in states:
            check_variances(first.network.layout, state.network.params)
        check_variances(first.network.layout, first.initial_params)
        self._previous = states[-1]
        return states

    def _first_state(self, segment: Segment, data: Dataset) -> ExperimentState:
        inputs = data.input_shape
        layers: tuple[Layer, ...] = (*segment.convolutions, *segment.layers)
        check_shape(inputs, layers)
        require(layers[-1].neurons == data.outputs_for(layers[-1].activation), "the outputs do not fit the data")
        size = layout_of(inputs, layers).size

        initial_params = _checked_weights(self._array(segment, "initial_params", size))
        frozen = self._array(segment, "frozen", size) != 0
        cut = self._array(segment, "cut", size)
        _checked_weights(np.nan_to_num(cut))
        params = _checked_weights(self._array(segment, "params", size))
        remembered = len(OPTIMIZERS[segment.learning.optimizer].state_names)
        optimizer_state = _checked_finite(self._array(segment, "optimizer_state", remembered, size))

        epoch, row, updates = segment.states[0]
        train_state = TrainState(Network(inputs, layers, params), optimizer_state, updates, Position(epoch, row))
        state = ExperimentState(data, segment.learning, train_state, initial_params, frozen, cut, segment.edited)
        return state.sharing(self._previous) if self._previous else state

    def _array(self, segment: Segment, name: ArrayName, *shape: int) -> np.ndarray[Any, Any]:
        if name not in segment.reuses:
            return self._take(*shape, dtype=segment.dtype if name in WEIGHT_LIKE else "float64")
        array = self._previous.arrays[name] if self._previous else np.empty(0)
        has_precision = name not in WEIGHT_LIKE or array.dtype == segment.dtype
        require(array.shape == shape and has_precision, "an array is reused where it does not fit")
        return array

    def _changes(self, records: Sequence[ChangeRecord], checkpoints: list[ExperimentState]) -> list[SettingChange]:
        """Each must fit the state that replay will make it on."""
        positions = [state.position for state in checkpoints]
        changes: list[SettingChange] = []
        before = checkpoints[0]
        for record in records:
            position = Position(*record.position)
            is_in_order = positions[0] < position <= positions[-1] and before.position <= position
            require(is_in_order, "the changes are out of order")
            base = checkpoints[bisect_left(positions, position) - 1]
            if before.position <= base.position:
                before = base
            changes.append(self._change(record, before))
            before = changes[-1].applied_to(before)
        return changes

    def _change(self, record: ChangeRecord, before: ExperimentState) -> SettingChange:
        data = _item(self._data, record.data)
        position = Position(*record.position)
        layers: tuple[Layer, ...] = (*record.convolutions, *record.layers)
        check_shape(data.input_shape, layers)
        fits = (
            data.input_shape == before.network.input_shape
            and layout_of(data.input_shape, layers).blocks == before.network.layout.blocks
            and record.layers[-1].neurons == data.outputs_for(record.layers[-1].activation)
            and position.row < data.train_count
            and (record.resets_optimizer or record.learning.optimizer == before.learning.optimizer)
        )
        require(fits, "a change does not fit the network")
        frozen = np.isin(np.arange(before.frozen.size), self._take(record.frozen))
        after = replace(before, data=data, frozen=frozen).sharing(before)
        nbytes = after.nbytes_after(before)
        return SettingChange(position, data, record.learning, layers, after.frozen, record.resets_optimizer, nbytes)

    def _work(self) -> Coursework | None:
        work = self._record.work
        evidence = dict(work.evidence) if work else {}
        for goal, size in self._record.evidence:
            require(goal in evidence, "a record refers to one that is missing")
            params = _checked_weights(self._take(size))
            evidence[goal] = structs.replace(evidence[goal], params=tuple(params.tolist()))
        return structs.replace(work, evidence=evidence) if work else None

    def _take(self, *shape: int, dtype: Precision = "float64") -> Array:
        numbers = self._numbers[dtype]
        first = self._taken[dtype]
        end = first + prod(shape)
        require(end <= len(numbers), "some numbers are missing")
        self._taken[dtype] = end
        return numbers[first:end].reshape(shape)


def _view(record: ProjectRecord) -> SavedView | None:
    """None, if there is none that can be read."""
    try:
        return checked(record.view, SavedView)
    except InputError:
        return None


def _with_trained_rows(record: ProjectRecord) -> list[DataRecord]:
    """Format 1 does not say which draws of the data have trained the weights, but its history shows it."""
    data = list(record.data)
    trained_on: tuple[DataSettings, ...] = ()
    for earlier, later in pairwise(record.history):
        if later.data != earlier.data:
            trained_on = merged_draws(*trained_on, _item(data, earlier.data).settings)
            data[later.data] = structs.replace(_item(data, later.data), trained_on=trained_on)
    return data


def _checked_finite(numbers: Array) -> Array:
    require(np.isfinite(numbers).all(), "a weight is not finite")
    return numbers


def _checked_weights(weights: Array) -> Array:
    require((np.abs(weights) <= MAX_VALUE).all(), "a weight is not finite")
    return weights


def _item(items: Sequence[T], index: int) -> T:
    require(index < len(items), "a record refers to one that is missing")
    return items[index]
