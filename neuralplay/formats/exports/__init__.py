"""A project's network and results, in forms that other programs read."""

from collections.abc import Callable
from pathlib import Path

from neuralplay.formats.exports.results import loss_history_csv, predictions_csv
from neuralplay.formats.exports.scripts import numpy_script, torch_script
from neuralplay.formats.files import replacing
from neuralplay.project import Project


def _onnx(project: Project) -> bytes:
    from neuralplay.formats.exports.onnx_model import onnx_model

    return onnx_model(project.now)


# The mark at the start of a CSV tells Excel that it is UTF-8.
EXPORTS: dict[str, Callable[[Project], bytes]] = {
    "numpy": lambda project: numpy_script(project.now).encode(),
    "torch": lambda project: torch_script(project.now).encode(),
    "onnx": _onnx,
    "csv": lambda project: loss_history_csv(project).encode("utf-8-sig"),
    "predictions": lambda project: predictions_csv(project.now).encode("utf-8-sig"),
}


def export(project: Project, path: Path, kind: str) -> None:
    content = EXPORTS[kind](project)
    with replacing(path) as file:
        file.write(content)
