"""neuralplay's Python API. Importing it loads no Qt."""

from neuralplay.core.network import Network
from neuralplay.core.training import Run, train
from neuralplay.text import InputError

__all__ = ["InputError", "Network", "Run", "train"]
