"""From whatever names an experiment to a project."""

from pathlib import Path

from neuralplay.formats import nplay
from neuralplay.project import Project
from neuralplay.setups import examples
from neuralplay.text import InputError, _


def open_source(source: str) -> Project:
    if source in examples():
        return examples()[source].project()
    if not Path(source).suffix and not Path(source).exists():
        message = _("There is no file or example called “{name}”. The examples are: {names}.")
        raise InputError(message.format(name=source, names=", ".join(examples())))
    return nplay.load(Path(source))
