"""Where each parameter lies in a network's one flat vector: layer by layer, and neuron by neuron."""

from functools import cached_property, lru_cache
from math import prod
from typing import Any

import numpy as np

from neuralplay.core.arrays import Mask
from neuralplay.core.layers import Block, Layer


class Layout:
    def __init__(self, inputs: int, layers: tuple[Layer, ...]) -> None:
        self.inputs = inputs
        self.layers = layers
        self.blocks: list[Block] = []
        self.places: list[slice] = []  # of each layer's block in the vector
        self.size = 0
        for layer in layers:
            block = layer.block(inputs)
            start = self.size
            self.size += prod(block.shape)
            self.blocks.append(block)
            self.places.append(slice(start, self.size))
            inputs = layer.neurons

    def matrices(self, flat: np.ndarray[Any, Any]) -> list[np.ndarray[Any, Any]]:
        """Anything with a value for each parameter, (..., size), viewed as (..., neurons, weights + 1) for each layer."""
        runs = flat.shape[:-1]
        return [
            flat[..., place].reshape(*runs, *block.shape) for block, place in zip(self.blocks, self.places, strict=True)
        ]

    def index(self, layer: int, neuron: int, source: int) -> int:
        """Where one weight is. The source after the last input is the bias."""
        start: int = self.places[layer].start
        return start + neuron * (self.blocks[layer].weights + 1) + source

    @cached_property
    def is_weight(self) -> Mask:
        """For each parameter, whether it is a weight, and so carries the penalty. Biases do not."""
        mask = np.ones(self.size, dtype=bool)
        for matrix in self.matrices(mask):
            matrix[:, -1] = False
        mask.flags.writeable = False
        return mask


@lru_cache(maxsize=32)
def layout_of(inputs: int, layers: tuple[Layer, ...]) -> Layout:
    return Layout(inputs, layers)
