"""neuralplay's Python API. Importing it loads no Qt."""

from neuralplay.api import compare, export, load, predict, resume, save, show
from neuralplay.core.network import Network
from neuralplay.core.training import Run, train
from neuralplay.project import Project
from neuralplay.text import InputError

__all__ = [
    "InputError",
    "Network",
    "Project",
    "Run",
    "compare",
    "export",
    "load",
    "predict",
    "resume",
    "save",
    "show",
    "train",
]
