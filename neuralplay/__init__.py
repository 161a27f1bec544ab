"""neuralplay's Python API. Importing it loads no Qt."""

from neuralplay.api.projects import compare, export, load, predict, resume, save, show
from neuralplay.core.network import Network
from neuralplay.core.training import Run, train
from neuralplay.errors import InputError
from neuralplay.experiment.project import Project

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
