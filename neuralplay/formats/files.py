"""Files that are whole or not there at all, and errors that name the file."""

import os
import re
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from neuralplay.errors import InputError
from neuralplay.text.translation import _

DRAFT_PREFIX = ".neuralplay-"
ABANDONED_SECONDS = 600  # a draft that has not grown for this long has lost its writer
LONGEST_NAME_PART = 36  # letters
RENAME_WAITS = (0.02, 0.05, 0.1, 0.2, 0.4)  # seconds


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a draft beside `path`, which takes its place only once every byte is on the disk."""
    try:
        target = path.resolve()
        _check_replaceable(path)
        draft = target.with_name(f"{_draft_prefix(target)}{uuid4().hex}.part")
        _remove_old_drafts(target)
        try:
            with draft.open("x+b") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            _rename(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        message = _("“{name}” could not be written: {reason}.")
        raise InputError(message.format(name=path.name, reason=error.strerror or error)) from error


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def stamp_of(path: Path) -> int:
    """When a file was last modified, or 0 if it is not there."""
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0


def file_name(*parts: str) -> str:
    """A name, without an ending, that any system allows, from one or two texts that a user typed."""
    words = [" ".join(re.findall(r"[\w-]+", part))[:LONGEST_NAME_PART].strip() for part in parts]
    return " - ".join(filter(None, words)) or "neuralplay"


def check_writable(path: Path) -> None:
    """Refuse before long work what would fail at its end."""
    if not os.access(path.resolve().parent, os.W_OK):
        message = _("“{name}” cannot be written: check that its folder exists and is not read-only.")
        raise InputError(message.format(name=path))
    _check_replaceable(path)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Put the file's name before whatever is wrong with it."""
    try:
        yield
    except (OSError, InputError) as error:
        raise InputError(problem_with(path.name, error)) from error


def problem_with(name: str, error: OSError | InputError) -> str:
    """The message for a file or a folder that could not be read."""
    if isinstance(error, OSError):
        return _("“{name}” could not be read: {reason}.").format(name=name, reason=error.strerror or error)
    return f"{name}: {error}"


def readable(name: str | Path) -> str:
    """A name on disk may hold bytes that are no text, which could be neither printed nor saved."""
    return str(name).encode(errors="replace").decode()


def _check_replaceable(path: Path) -> None:
    """A rename would replace a read-only file or a device without complaint."""
    if not os.path.exists(path):  # noqa: PTH110  (Path.exists raises for a name that is too long)
        return
    if not path.is_file():
        raise InputError(_("“{name}” cannot be written: it is a folder or a device.").format(name=path))
    anyone_may_write = path.stat().st_mode & 0o222  # os.access alone lets an administrator through
    if not (anyone_may_write and os.access(path, os.W_OK)):
        raise InputError(_("“{name}” cannot be written: it is read-only.").format(name=path.name))


def _rename(draft: Path, target: Path) -> None:
    """Windows refuses for a moment while a virus scanner or an indexer holds either file."""
    for seconds in RENAME_WAITS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    draft.replace(target)


def _draft_prefix(target: Path) -> str:
    """How the names of a file's drafts begin. Its own name might make them too long."""
    return f"{DRAFT_PREFIX}{zlib.crc32(os.fsencode(target.name)):08x}-"


def _remove_old_drafts(target: Path) -> None:
    """A writer that is killed leaves its draft. Remove this file's, and any other in the folder that is abandoned."""
    for draft in target.parent.glob(f"{DRAFT_PREFIX}*.part"):
        with suppress(OSError):
            is_abandoned = time.time() - draft.stat().st_mtime > ABANDONED_SECONDS
            if is_abandoned or draft.name.startswith(_draft_prefix(target)):
                draft.unlink()
