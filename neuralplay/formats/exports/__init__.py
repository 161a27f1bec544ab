"""A project's network and results, in forms that other programs read."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.formats.exports import numpy_script, torch_script
from neuralplay.formats.exports.results import for_excel, loss_history_csv, predictions_csv
from neuralplay.formats.files import write_file
from neuralplay.formats.overwriting import FileKind, check_target, signed_script
from neuralplay.formats.projects import nplay
from neuralplay.text.translation import _


def _onnx(project: Project) -> bytes:
    from neuralplay.formats.exports.onnx_model import onnx_model

    return onnx_model(project.now)


class Export(NamedTuple):
    content: Callable[[Project], bytes]
    file_kind: FileKind


EXPORTS = {
    "numpy": Export(lambda project: signed_script(numpy_script.source(project.now)), "script"),
    "torch": Export(lambda project: signed_script(torch_script.source(project.now)), "script"),
    "onnx": Export(_onnx, "onnx"),
    "csv": Export(lambda project: for_excel(loss_history_csv(project)), "results"),
    "predictions": Export(lambda project: for_excel(predictions_csv(project.now)), "results"),
}
FIGURE_FORMATS: dict[str, FileKind] = {"svg": "svg", "png": "png", "pdf": "pdf"}


def export(project: Project, path: Path, format: str) -> None:
    write_file(path, EXPORTS[format].content(project))


def checked_format(path: Path, format: str | None, force: bool, inputs: Iterable[str] = ()) -> str:
    """The format that is named, or else the one that the path's ending says, once the path is known to be free."""
    ending = path.suffix.lower()
    if format is None:
        format = "numpy" if ending == ".py" else ending[1:]
    kinds = FIGURE_FORMATS | {name: each.file_kind for name, each in EXPORTS.items()}
    if ending == nplay.SUFFIX or format not in kinds:
        message = _(
            "An export's name ends in .py, .onnx, .svg, .png, .pdf or .csv, or else its format is named: {formats}."
        )
        raise InputError(message.format(formats=", ".join(sorted(kinds))))
    check_target(path, kinds[format], force, inputs)
    return format
