"""Which inputs matter to an answer: the gradient of its score for each of them."""

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.backprop import Trace
from neuralplay.core.network import Network


def saliency(network: Network, x: Array, answer: int | None) -> Array:
    """∂score/∂x, (inputs,), at the inputs x, (inputs,). Where it is positive, a larger input speaks for the answer.

    The score is the z of the answer's output. That still has a slope where a probability has flattened out at 1.
    A single output stands for the second of two classes, so the score of the first is −z.
    A network that fits numbers has no class for an answer, and its score is its first z.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        slopes = _slopes(network, x, answer)
    has_overflowed = network.dtype == "float32" and not np.isfinite(slopes).all()
    return _slopes(network.in_float64(), x, answer) if has_overflowed else slopes


def _slopes(network: Network, x: Array, answer: int | None) -> Array:
    trace = Trace(network.layout, network.params, rows=1, to_inputs=True)
    trace.forward(x[None])
    delta = trace.output.delta  # here ∂score/∂z, in place of ∂E/∂z
    delta[:] = 0
    if answer is None:
        delta[0] = 1
    elif network.output.neurons == 1:
        delta[0] = 1 if answer == 1 else -1
    else:
        delta[answer] = 1
    trace.send_back()
    return np.asarray(trace.grad_inputs).ravel()
