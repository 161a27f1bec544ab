"""A listing's training loop, which goes on from the present state as the app would."""

from typing import Literal

import numpy as np

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Array
from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.settings import LossName
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stepper import Stage, StepCursor
from neuralplay.formats.exports.listing.layers import LAYER_LINES, by_name, forward_lines, layer_names
from neuralplay.formats.exports.listing.lines import Line, as_lines, commented, indented
from neuralplay.formats.exports.listing.numbers import Numbers, assigned
from neuralplay.formats.exports.numpy_script import DELTA_CODE, OPTIMIZER_CODE, PENALTY_CODE
from neuralplay.formats.exports.script_parts import LossCode, filled
from neuralplay.text.translation import _

EPOCHS = 100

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
        self._names = layer_names(state.network)
        self._optimizer = OPTIMIZERS[state.learning.optimizer]
        self._has_batches = state.batch_size < len(self._task.X) or state.position.row > 0
        self._shuffles = state.learning.shuffle and state.batch_size < len(self._task.X)
        frozen = by_name(state.network, self._task.frozen)
        self._free = {name: np.where(mask, 0.0, 1.0) for name, mask in frozen.items() if mask.any()}

    def lines(self) -> list[Line]:
        setup = [*self._data(), *self._masks(), *self._memory(), *self._shuffle(), *self._settings()]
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
            for name, values in by_name(self._state.network, flat).items():
                if is_fresh:
                    lines.append(f"{letter}_{name} = np.zeros_like({name})")
                else:
                    lines += assigned(f"{letter}_{name}", self._without_frozen(name, values), self._numbers)
        return lines

    def _without_frozen(self, name: str, values: Array) -> Array:
        return values * self._free[name] if name in self._free else values

    def _shuffle(self) -> list[str]:
        return ["", *filled("shuffled").replace("\n\n\n", "\n\n").splitlines()] if self._shuffles else []

    def _settings(self) -> list[str]:
        state = self._state
        lines = ["", "# " + _("The training loop"), f"rate = {state.learning.rate}"]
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
        if not self._has_batches:
            return [for_each_epoch, *indented([Line("x = X"), Line("t = T"), *work])]
        seed = self._state.learning.seed
        order = f"shuffled(len(X), epoch, seed={seed})" if self._shuffles else "np.arange(len(X))"
        for_each_batch = as_lines([f"order = {order}", "for first in range(start, len(X), batch):"])
        batch = as_lines(["rows = order[first : first + batch]", "x = X[rows]", "t = T[rows]"])
        return [for_each_epoch, *indented([*for_each_batch, *indented(batch + work), Line("start = 0")])]

    def _forward(self) -> list[Line]:
        lines = []
        for index, layer in enumerate(self._state.network.layers):
            stage = Stage("forward", index)
            code = forward_lines(layer, self._names[index], self._result(stage, "z"), self._result(stage, "a"))
            lines += _section(stage, code)
        return lines

    def _error(self) -> list[Line]:
        stage = Stage("error", len(self._names) - 1)
        loss = ERROR_CODE[self._state.learning.loss].lines(self._state.network.output)
        return _section(stage, [commented("e = y - t", self._result(stage, "e")), *loss])

    def _backward(self) -> list[Line]:
        share = " / len(x)" if self._state.learning.reduction == "mean" else ""
        lines = []
        for index, layer in reversed(list(enumerate(self._state.network.layers))):
            stage = Stage("backward", index)
            names = self._names[index]
            delta = commented(f"{names.delta} = {self._delta(index)}", self._result(stage, "delta"))
            gradients = [names.filled(code) + share for code in LAYER_LINES[type(layer)].gradients]
            lines += _section(stage, [delta, *gradients])
        return lines

    def _delta(self, index: int) -> str:
        layers = self._state.network.layers
        loss = self._state.learning.loss
        names = self._names[index]
        if index == len(layers) - 1:
            (code,) = DELTA_CODE[loss].lines(layers[index])
            return code.format(slope=names.slope)
        if not LOSSES[loss].reaches_hidden_layers:
            return f"np.zeros_like({names.z})"
        sent_back = self._names[index + 1].filled(LAYER_LINES[type(layers[index + 1])].sent_back)
        return f"({sent_back}) * {names.slope}"

    def _update(self) -> list[Line]:
        learning = self._state.learning
        penalty = PENALTY_CODE[learning.penalty]
        effective_step = OPTIMIZER_CODE[learning.optimizer].effective_step
        paragraphs = []
        for names in self._names:
            W = names.W
            strength = f"{learning.strength} * free_{W}" if W in self._free else learning.strength
            paragraphs.append(penalty.around(self._step(W), strength, effective_step, w=W, g=f"d{W}"))
            paragraphs.append(self._step(names.b))  # a penalty spares the biases
        code = ["n += 1"] if self._optimizer.counts_updates else []
        for paragraph in paragraphs:
            if code and len(paragraph) > 2:
                code.append("")
            code += paragraph
        return _section(Stage("update", 0), code)

    def _step(self, name: str) -> list[str]:
        """The optimiser's lines for one array."""
        remembered = {letter: f"{letter}_{name}" for letter in self._optimizer.state_names}
        update = OPTIMIZER_CODE[self._state.learning.optimizer].update
        lines = [f"d{name} *= free_{name}"] if name in self._free else []
        return lines + [line.format(w=name, g=f"d{name}", **remembered) for line in update]

    def _result(self, stage: Stage, variable: Literal["z", "a", "e", "delta"]) -> str:
        """What a variable of this stage holds for the cursor's sample, once that has come so far."""
        cursor = self._cursor
        if cursor is None or not cursor.has_done(stage):
            return ""
        buffers = cursor.batch.trace.layers[stage.layer]
        values = buffers.a - cursor.batch.targets if variable == "e" else getattr(buffers, variable)
        return self._numbers.result(values[:, cursor.sample])


def uses_slope(state: ExperimentState, index: int) -> bool:
    """Whether the loop calls the slope of this layer's activation."""
    loss = LOSSES[state.learning.loss]
    if index < len(state.network.layers) - 1:
        return loss.reaches_hidden_layers
    return loss.needs_slope and not ACTIVATIONS[state.network.output.activation].is_joint


def _section(stage: Stage, code: list[str]) -> list[Line]:
    return [Line(""), *as_lines([f"# {stage.label}", *code], stage)]
