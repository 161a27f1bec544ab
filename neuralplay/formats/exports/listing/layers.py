"""The lines that differ by the kind of layer, and by its options. The gradient of an array W is dW."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from neuralplay.core.buffers import LayerBuffers
from neuralplay.core.layers import Conv, Dense, Layer
from neuralplay.formats.exports.listing.lines import commented
from neuralplay.formats.exports.listing.names import Names
from neuralplay.formats.exports.listing.numbers import Numbers
from neuralplay.formats.exports.numpy_script import padding_argument
from neuralplay.formats.exports.templates import INDENT


class Statement(NamedTuple):
    code: str  # with a place for each of a layer's `Names`
    buffer: str = ""  # the attribute of `LayerBuffers` that holds what it comes to, if that is shown

    def written(self, names: Names, numbers: Numbers, buffers: LayerBuffers | None, sample: int = 0) -> str:
        """Given the buffers of a pass, it ends in its result for one sample."""
        code = names.filled(self.code)
        if buffers is None or not self.buffer:
            return code
        values = attrgetter(self.buffer)(buffers)
        samples = buffers.z.shape[-1]
        values = np.broadcast_to(values, (*values.shape[:-1], samples))  # all samples share a mean
        return commented(code, numbers.result(values[..., sample]))


class Batching(NamedTuple):
    """What a layer's lines need to know of the training loop."""

    share: str  # follows a sum over a batch, to make it the batch's gradient
    has_lone_row: bool  # whether some batch is of one row
    is_at_lone_row: bool  # whether the step-through is in such a batch

    def by_size(self, for_several: list[Statement], for_one: Sequence[Statement] = ()) -> list[Statement]:
        """One row has no variance, so a batch of one may need other lines."""
        if not self.has_lone_row:
            return for_several
        statements = _branch("if len(x) > 1:", for_several, is_taken=not self.is_at_lone_row)
        if for_one:
            statements += _branch("else:", for_one, is_taken=self.is_at_lone_row)
        return statements


def _branch(heading: str, body: Sequence[Statement], is_taken: bool) -> list[Statement]:
    """Only a branch that is taken has results."""
    return [Statement(heading), *(Statement(INDENT + code, buffer if is_taken else "") for code, buffer in body)]


class LayerLines(NamedTuple):
    """Each is given a layer of its own kind."""

    evaluation: Callable[[Any, Names], list[Statement]]  # the forward pass of the probed input
    forward: Callable[[Any, Names, Batching], list[Statement]]  # that of training
    delta: Callable[[Any, Names, str], Statement]  # of a hidden layer, from what the next one sends back
    gradients: Callable[[Any, Batching], list[Statement]]  # from its δ
    sent_back: Callable[[Any], str]  # to the layer before
    remembered: Callable[[Any, Batching], list[Statement]]  # what the update changes without a gradient


SCALE_AND_SHIFT = Statement("z{n} = scale{n} * s_hat{n} + shift{n}", "z")
ACTIVATION = Statement("{a} = {f}(z{n})", "a")


def _sum_name(layer: Dense) -> str:
    return "s" if layer.batch_norm else "z"


def _grad_sum_name(layer: Dense) -> str:
    return "ds{n}" if layer.batch_norm else "delta{n}"


def _weighted_sum(layer: Dense) -> Statement:
    return Statement(_sum_name(layer) + "{n} = {x} @ W{n}.T + b{n}", "s")


def _dense_evaluation(layer: Dense, names: Names) -> list[Statement]:
    statements = [_weighted_sum(layer)]
    if layer.batch_norm:
        normalised = "s_hat{n} = (s{n} - running_mean{n}) / np.sqrt(running_variance{n} + 1e-5)"
        statements += [Statement(normalised, "norm.s_hat"), SCALE_AND_SHIFT]
    return [*statements, ACTIVATION]


def _dense_forward(layer: Dense, names: Names, batching: Batching) -> list[Statement]:
    statements = [_weighted_sum(layer)]
    if layer.batch_norm:
        of_batch = [
            Statement("mean{n} = s{n}.mean(axis=0)", "norm.mean"),
            Statement("variance{n} = s{n}.var(axis=0)", "norm.variance"),
        ]
        running = [
            Statement("mean{n} = running_mean{n}", "norm.mean"),
            Statement("variance{n} = running_variance{n}", "norm.variance"),
        ]
        statements += [
            *batching.by_size(of_batch, running),
            Statement("spread{n} = np.sqrt(variance{n} + 1e-5)", "norm.spread"),
            Statement("s_hat{n} = (s{n} - mean{n}) / spread{n}", "norm.s_hat"),
            SCALE_AND_SHIFT,
        ]
    statements.append(ACTIVATION)
    if layer.dropout:
        mask = f"dropout_mask(keys, p={layer.dropout}, layer={names.n}, neurons={layer.neurons})"
        statements += [Statement("mask{n} = " + mask, "mask"), Statement("{out} = {a} * mask{n}", "out")]
    return statements


def _dense_delta(layer: Dense, names: Names, sent_back: str) -> Statement:
    mask = " * mask{n}" if layer.dropout else ""
    return Statement("delta{n} = " + f"({sent_back}){mask} * {names.slope}", "delta")


def _dense_gradients(layer: Dense, batching: Batching) -> list[Statement]:
    statements = []
    if layer.batch_norm:
        # Each sum also moves the batch's mean and spread, and through them every other row.
        through_batch = "ds{n} -= ds{n}.mean(axis=0) + s_hat{n} * (ds{n} * s_hat{n}).mean(axis=0)"
        statements += [
            Statement("dscale{n} = (delta{n} * s_hat{n}).sum(axis=0)" + batching.share),
            Statement("dshift{n} = delta{n}.sum(axis=0)" + batching.share),
            Statement("ds{n} = delta{n} * scale{n} / spread{n}"),
            *batching.by_size([Statement(through_batch, "grad_s")]),
        ]
    grad_sum = _grad_sum_name(layer)
    return [
        *statements,
        Statement("dW{n} = " + grad_sum + ".T @ {x}" + batching.share),
        Statement("db{n} = " + grad_sum + ".sum(axis=0)" + batching.share),
    ]


def _dense_sent_back(layer: Dense) -> str:
    return _grad_sum_name(layer) + " @ W{n}"


def _dense_remembered(layer: Dense, batching: Batching) -> list[Statement]:
    if not layer.batch_norm:
        return []
    mean = Statement("running_mean{n} += 0.1 * (mean{n} - running_mean{n})", "norm.mean")
    variance = Statement(
        "running_variance{n} += 0.1 * (s{n}.var(axis=0, ddof=1) - running_variance{n})", "norm.variance"
    )
    return batching.by_size([mean, variance])


def _conv_evaluation(layer: Conv, names: Names) -> list[Statement]:
    sums = "convolve({x}, W{n}, b{n}" + padding_argument(layer) + ")"
    if layer.pool > 1:
        statements = [Statement("s{n} = " + sums, "maps.s"), Statement("z{n} = pool(s{n})", "maps.z")]
    else:
        statements = [Statement("z{n} = " + sums, "maps.z")]
    statements.append(Statement(ACTIVATION.code, "maps.a"))
    if names.out != names.a:
        statements.append(Statement("{out} = {a}.reshape(len(x), -1)", "a"))
    return statements


def _conv_forward(layer: Conv, names: Names, batching: Batching) -> list[Statement]:
    return _conv_evaluation(layer, names)


def _conv_delta(layer: Conv, names: Names, sent_back: str) -> Statement:
    if names.out != names.a:
        sent_back = f"({sent_back}).reshape({names.a}.shape)"
    return Statement("delta{n} = " + f"{sent_back} * {names.slope}", "maps.delta")


def _grad_map_name(layer: Conv) -> str:
    return "ds{n}" if layer.pool > 1 else "delta{n}"


def _conv_gradients(layer: Conv, batching: Batching) -> list[Statement]:
    statements = []
    if layer.pool > 1:
        statements.append(Statement("ds{n} = pool_backward(delta{n}, s{n})", "maps.grad_s"))
    grad_map = _grad_map_name(layer)
    return [
        *statements,
        Statement("dW{n} = filter_gradient({x}, W{n}, " + grad_map + padding_argument(layer) + ")" + batching.share),
        Statement("db{n} = " + grad_map + ".sum(axis=(0, 2, 3))" + batching.share),
    ]


def _conv_sent_back(layer: Conv) -> str:
    return "convolve_backward(" + _grad_map_name(layer) + ", W{n}" + padding_argument(layer) + ")"


def _conv_remembered(layer: Conv, batching: Batching) -> list[Statement]:
    return []


LAYER_LINES: dict[type[Layer], LayerLines] = {
    Dense: LayerLines(
        _dense_evaluation, _dense_forward, _dense_delta, _dense_gradients, _dense_sent_back, _dense_remembered
    ),
    Conv: LayerLines(_conv_evaluation, _conv_forward, _conv_delta, _conv_gradients, _conv_sent_back, _conv_remembered),
}
