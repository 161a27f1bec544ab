"""Files that are whole or not there at all, and errors that name the file."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from neuralplay.text import InputError, _


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once every byte is on the disk."""
    target = path.resolve()
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        message = _("“{name}” could not be written: {reason}.")
        raise InputError(message.format(name=path.name, reason=error.strerror or error)) from error


def check_writable(path: Path) -> None:
    """Before long work, so that it is not lost at the end."""
    if path.is_dir() or not os.access(path.resolve().parent, os.W_OK):
        raise InputError(
            _("“{name}” cannot be written: check that its folder exists and is not read-only.").format(name=path)
        )


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Put the file's name before whatever is wrong with it."""
    try:
        yield
    except OSError as error:
        message = _("“{name}” could not be read: {reason}.")
        raise InputError(message.format(name=path.name, reason=error.strerror or error)) from error
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
