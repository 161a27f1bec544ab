"""What the app remembers from one launch to the next, apart from the work itself."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

import msgspec
from msgspec import Meta
from PySide6.QtCore import QStandardPaths

from neuralplay.errors import InputError
from neuralplay.formats.files import write_file
from neuralplay.validation import Settings

TextSize = Literal[90, 100, 115, 130, 150]  # per cent
TEXT_SIZES: tuple[TextSize, ...] = get_args(TextSize)
Pixels = Annotated[int, Meta(ge=0, le=20_000)]
S = TypeVar("S", bound=Settings)


class Preferences(Settings, frozen=True, forbid_unknown_fields=False):
    """`layout` has the sizes of the parts of each splitter in the workspace."""

    recent: tuple[str, ...] = ()
    welcomed: bool = False  # whether the app has been opened before
    language: Literal["system", "en", "ko"] = "system"
    theme: Literal["system", "light", "dark"] = "system"
    text_size: TextSize = 100
    layout: list[list[Pixels]] = []  # noqa: RUF012
    size: tuple[Pixels, Pixels] | None = None  # of the window


def home() -> Path:
    """The folder in which the app keeps its own files."""
    default = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("NEURALPLAY_HOME") or default)


def read(path: Path, kind: type[S]) -> S:
    """A file that is missing or damaged gives the defaults."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
        return kind()


def write(path: Path, settings: Settings) -> None:
    write_file(path, msgspec.json.encode(settings))


def preferences() -> Preferences:
    return read(home() / "preferences.json", Preferences)


def prefer(**changes: object) -> None:
    """The file is read afresh, as another window may have changed it. Failing to write it loses no work."""
    with suppress(OSError, InputError):
        home().mkdir(parents=True, exist_ok=True)
        write(home() / "preferences.json", preferences().but(**changes))
