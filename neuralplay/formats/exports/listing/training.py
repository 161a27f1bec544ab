"""A listing's training loop, which goes on from the present state as the app would."""

import numpy as np

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array
from neuralplay.core.backprop import Trace
from neuralplay.core.buffers import LayerBuffers
from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.settings import LossName
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stepper import Stage, StepCursor
from neuralplay.formats.exports.listing.layers import LAYER_LINES, Batching, Statement
from neuralplay.formats.exports.listing.lines import Line, as_lines, commented, definition_lines, indented
from neuralplay.formats.exports.listing.names import layer_names, learned_arrays, norm_arrays
from neuralplay.formats.exports.listing.numbers import Numbers, assigned
from neuralplay.formats.exports.numpy_script import DELTA_CODE, OPTIMIZER_CODE, PENALTY_CODE
from neuralplay.formats.exports.script_parts import LossCode, chance_functions, scheduled_rate
from neuralplay.formats.exports.templates import options_used
from neuralplay.text.translation import _

EPOCHS = 100
UPDATE = Stage("update", 0)

# The loss E of each row. The 1e-15 keeps a logarithm away from 0.
ERROR_CODE: dict[LossName, LossCode] = {
    "squared": LossCode(["E = 0.5 * (e**2).sum(axis=1)"]),
    "cross_entropy": LossCode(
        ["E = -(t * np.log(y + 1e-15) + (1 - t) * np.log(1 - y + 1e-15)).sum(axis=1)"],
        for_softmax=["E = -(t * np.log(y + 1e-15)).sum(axis=1)"],
    ),
    "perceptron": LossCode(["E = (e != 0).any(axis=1)"]),
}


class TrainingLoop:
    """With a cursor, each line that its sample has been through says what it came to."""

    def __init__(self, state: ExperimentState, numbers: Numbers, cursor: StepCursor | None) -> None:
        self._state = state
        self._task = state.task
        self._numbers = numbers
        self._cursor = cursor
        self._names = layer_names(state.network, is_training=True)
        self._uses = options_used(state)
        self._batching = _batching(state, cursor)
        self._optimizer_code = OPTIMIZER_CODE[state.learning.optimizer].with_beta(state.learning.beta)
        self._optimizer = OPTIMIZERS[state.learning.optimizer]
        self._has_batches = state.batch_size < len(self._task.X) or state.position.row > 0
        self._shuffles = state.learning.shuffle and state.batch_size < len(self._task.X)
        frozen = learned_arrays(state.network, self._task.frozen)
        self._free = {name: np.where(mask, 0.0, 1.0) for name, mask in frozen.items() if mask.any()}

    def lines(self) -> list[Line]:
        setup = [*self._data(), *self._masks(), *self._memory(), *self._chance(), *self._settings()]
        last_line = commented("print(E.mean())", _("the loss of the last batch"))
        return [*as_lines(setup), *self._loop(), *as_lines(["", last_line])]

    def _data(self) -> list[str]:
        inputs = assigned("X", self._task.X, self._numbers)
        targets = assigned("T", self._task.T, self._numbers)
        return ["", "# " + _("The training inputs, and their targets"), *inputs, *targets]

    def _masks(self) -> list[str]:
        if not self._free:
            return []
        lines = ["", "# " + _("0 for a weight that is frozen or cut")]
        for name, free in self._free.items():
            lines += assigned(f"free_{name}", free, self._numbers)
        return lines

    def _memory(self) -> list[str]:
        if not self._optimizer.state_names:
            return []
        optimizer_state = self._state.train_state.optimizer_state
        is_fresh = not optimizer_state.any()
        lines = ["", "# " + _("What the optimiser remembers of each weight")]
        for letter, flat in zip(self._optimizer.state_names, optimizer_state, strict=True):
            for name, values in learned_arrays(self._state.network, flat).items():
                if is_fresh:
                    lines.append(f"{letter}_{name} = np.zeros_like({name})")
                else:
                    lines += assigned(f"{letter}_{name}", self._without_frozen(name, values), self._numbers)
        return lines

    def _without_frozen(self, name: str, values: Array) -> Array:
        return values * self._free[name] if name in self._free else values

    def _chance(self) -> list[str]:
        if not (self._shuffles or self._uses["keys"]):
            return []
        return definition_lines(chance_functions(self._state))

    def _settings(self) -> list[str]:
        state = self._state
        rate_name = "first_rate" if self._uses["schedule"] else "rate"
        lines = ["", "# " + _("The training loop"), f"{rate_name} = {state.learning.rate}"]
        if self._has_batches:
            lines.append(f"batch = {state.batch_size}")
            lines.append(commented(f"start = {state.position.row}", _("rows of this epoch that are done")))
        if self._optimizer.counts_updates:
            lines.append(commented(f"n = {state.train_state.updates}", _("updates so far")))
        return lines

    def _loop(self) -> list[Line]:
        epoch = self._state.position.epoch
        for_each_epoch = Line(f"for epoch in range({epoch}, {epoch + EPOCHS}):")
        work = [*self._forward(), *self._error(), *self._backward(), *self._update()]
        seed = self._state.learning.seed
        keys = f"row_keys(len(X), epoch, seed={seed})"
        if not self._has_batches:
            batch = self._batch("X", "T", keys)
            return [for_each_epoch, *indented(as_lines(batch) + work)]
        order = f"shuffled(len(X), epoch, seed={seed})" if self._shuffles else "np.arange(len(X))"
        draws = [f"order = {order}"]
        if self._uses["keys"]:
            draws.append(f"all_keys = {keys}")
        batch = ["rows = order[first : first + batch]"]
        batch += self._batch("X[rows]", "T[rows]", "all_keys[first : first + batch]")
        batch_body = [*as_lines(batch), *work]
        for_each_batch = Line("for first in range(start, len(X), batch):")
        epoch_body = [*as_lines(draws), for_each_batch, *indented(batch_body), Line("start = 0")]
        return [for_each_epoch, *indented(epoch_body)]

    def _batch(self, inputs: str, targets: str, keys: str) -> list[str]:
        """The lines that make x and t, from the code for the batch's part of each array."""
        if self._uses["convolution"]:
            inputs += f".reshape{(-1, *self._state.network.input_shape)}"
        lines = [f"x = {inputs}", f"t = {targets}"]
        if self._uses["keys"]:
            lines.append(f"keys = {keys}")
        if self._uses["shift"]:
            lines.append("x = shifted(x, keys)")
        return lines

    def _forward(self) -> list[Line]:
        lines = []
        for index, layer in enumerate(self._state.network.layers):
            statements = LAYER_LINES[type(layer)].forward(layer, self._names[index], self._batching)
            lines += self._layer_section(Stage("forward", index), statements)
        return lines

    def _error(self) -> list[Line]:
        stage = Stage("error", len(self._names) - 1)
        error = "e = y - t"
        if cursor := self._cursor_past(stage):
            errors = cursor.batch.trace.output.a - cursor.batch.targets
            error = commented(error, self._numbers.result(errors[:, cursor.sample]))
        loss = ERROR_CODE[self._state.learning.loss].lines(self._state.network.output)
        return _section(stage, [error, *loss])

    def _backward(self) -> list[Line]:
        lines = []
        for index, layer in reversed(list(enumerate(self._state.network.layers))):
            gradients = LAYER_LINES[type(layer)].gradients(layer, self._batching)
            lines += self._layer_section(Stage("backward", index), [self._delta(index), *gradients])
        return lines

    def _delta(self, index: int) -> Statement:
        layers = self._state.network.layers
        loss = self._state.learning.loss
        layer = layers[index]
        if index == len(layers) - 1:
            (code,) = DELTA_CODE[loss].lines(layer)
            return Statement("delta{n} = " + code.format(slope=self._names[index].slope), "delta")
        if not LOSSES[loss].reaches_hidden_layers:
            return Statement("delta{n} = np.zeros_like(z{n})", "delta")
        next_layer = layers[index + 1]
        sent_back = self._names[index + 1].filled(LAYER_LINES[type(next_layer)].sent_back(next_layer))
        return LAYER_LINES[type(layer)].delta(layer, self._names[index], sent_back)

    def _update(self) -> list[Line]:
        network = self._state.network
        learning = self._state.learning
        penalty = PENALTY_CODE[learning.penalty]
        effective_step = self._optimizer_code.effective_step
        paragraphs = []
        for names in self._names:
            W = f"W{names.n}"
            strength = f"{learning.strength} * free_{W}" if W in self._free else learning.strength
            paragraphs.append(penalty.around(self._step(W), strength, effective_step, w=W, g=f"d{W}"))
            paragraphs.append(self._step(f"b{names.n}"))  # a penalty spares the biases
        paragraphs += [self._step(name) for name in norm_arrays(network, network.params)]  # and these too
        code = [*self._scheduled_rate(), *self._remembered()]
        if self._optimizer.counts_updates:
            code.append("n += 1")
        for paragraph in paragraphs:
            if code and len(paragraph) > 2:
                code.append("")
            code += paragraph
        return _section(UPDATE, code)

    def _scheduled_rate(self) -> list[str]:
        if not self._uses["schedule"]:
            return []
        code = "rate = " + scheduled_rate(self._state.learning, "first_rate", "epoch")
        if cursor := self._cursor_past(UPDATE):
            code = commented(code, f"{cursor.batch.before.rate:.3g}")  # too small for a fixed number of decimals
        return [code]

    def _remembered(self) -> list[str]:
        network = self._state.network
        updated: list[LayerBuffers | None] = [None] * len(network.layers)
        if self._uses["batch_norm"] and (cursor := self._cursor_past(UPDATE)):
            updated = list(Trace(network.layout, cursor.batch.new, rows=1).layers)  # these hold the running statistics
        lines = []
        for layer, names, buffers in zip(network.layers, self._names, updated, strict=True):
            statements = LAYER_LINES[type(layer)].remembered(layer, self._batching)
            lines += [statement.written(names, self._numbers, buffers) for statement in statements]
        return lines

    def _step(self, name: str) -> list[str]:
        """The optimiser's lines for one array."""
        remembered = {letter: f"{letter}_{name}" for letter in self._optimizer.state_names}
        update = self._optimizer_code.update
        lines = [f"d{name} *= free_{name}"] if name in self._free else []
        return lines + [line.format(w=name, g=f"d{name}", **remembered) for line in update]

    def _layer_section(self, stage: Stage, statements: list[Statement]) -> list[Line]:
        names = self._names[stage.layer]
        cursor = self._cursor_past(stage)
        buffers = cursor.batch.trace.layers[stage.layer] if cursor else None
        sample = cursor.sample if cursor else 0
        return _section(stage, [statement.written(names, self._numbers, buffers, sample) for statement in statements])

    def _cursor_past(self, stage: Stage) -> StepCursor | None:
        """The cursor, if its sample has come so far."""
        cursor = self._cursor
        if cursor is None:
            return None
        has_come = cursor.updated if stage == UPDATE else cursor.has_done(stage)
        return cursor if has_come else None


def _batching(state: ExperimentState, cursor: StepCursor | None) -> Batching:
    rows = state.data.train_count
    size = state.batch_size
    left_in_epoch = rows - state.position.row
    is_at_lone_row = cursor is not None and len(cursor.batch.rows) == 1
    has_lone_row = is_at_lone_row or size == 1 or rows % size == 1 or left_in_epoch % size == 1
    share = " / len(x)" if state.learning.reduction == "mean" else ""
    return Batching(share, has_lone_row, is_at_lone_row)


def uses_slope(state: ExperimentState, index: int) -> bool:
    """Whether the loop calls the slope of this layer's activation."""
    loss = LOSSES[state.learning.loss]
    if index < len(state.network.layers) - 1:
        return loss.reaches_hidden_layers
    return loss.needs_slope and not ACTIVATIONS[state.network.output.activation].is_joint


def _section(stage: Stage, code: list[str]) -> list[Line]:
    return [Line(""), *as_lines([f"# {stage.label}", *code], stage)]
