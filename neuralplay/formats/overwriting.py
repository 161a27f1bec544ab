"""Which existing files a command may replace: only those of the same kind that neuralplay wrote."""

import os
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from neuralplay.errors import InputError
from neuralplay.formats.files import check_writable, reading
from neuralplay.text.translation import _

FileKind = Literal["project", "script", "onnx", "results", "svg", "png", "pdf"]
SIGNATURE = "Made with neuralplay"  # in a figure's metadata
CHECKSUM = b"# neuralplay's checksum: "
HEAD_BYTES = 2**16

_RESULT_HEADERS = [
    rb"epoch,train_loss,test_loss,train_accuracy,test_accuracy[a-z_,]*\n",
    rb"part,.*,prediction(_\d+)?\n(train|test|validation|unused),",
    rb"prediction(_1(,prediction_\d+)+)?\n",
    rb"([a-z_]+,)*seed,success,epochs,diverged,[a-z_,]+,zero_weights[a-z_,]*\n",
    rb"file,met,goals,shown,(goal [\d.]+,)*error,note(,name,same_as(,(attempts|answer) [\d.]+)*)?\n",
    rb"file,prediction(_1(,prediction_\d+)+)?\n",
]
# How each kind of file begins, when neuralplay has written it. A script is known by its checksum.
BEGINNINGS: dict[FileKind, bytes] = {
    "project": rb"(?s)PK\x03\x04.{26}project\.json",
    "onnx": rb"(?s)\x08.\x12\x0aneuralplay",
    "results": rb"\xef\xbb\xbf(" + b"|".join(_RESULT_HEADERS) + b")",
    "svg": rb"(?s)<\?xml.*<desc>" + SIGNATURE.encode(),
    "png": rb"(?s)\x89PNG.*Software\0" + SIGNATURE.encode(),
    "pdf": rb"(?s)%PDF.*/Creator \((\xfe\xff)?" + b"\0?" + b"\0?".join(bytes([each]) for each in SIGNATURE.encode()),
}


def is_ours(path: Path, kind: FileKind) -> bool:
    with reading(path):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            if kind == "script":
                first_line = file.readline(HEAD_BYTES)
                return first_line.startswith(CHECKSUM) and first_line == _checksum_line(file.read())
            return re.match(BEGINNINGS[kind], file.read(HEAD_BYTES)) is not None


def signed_script(pieces: Iterable[str]) -> bytes:
    """With a checksum, since a script is made to be edited, and is then its editor's."""
    content = b"".join(piece.encode() for piece in pieces)
    return b"".join([_checksum_line(content), content])  # unlike +, joining bytes lets other threads run


def _checksum_line(script: bytes) -> bytes:
    return CHECKSUM + b"%08x. Once you change this file, no export replaces it unasked.\n" % zlib.crc32(script)


def check_target(path: Path, kind: FileKind, force: bool = False, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse to write over someone's file. `force` allows a file of another kind, but never one of the `inputs`."""
    check_writable(path)
    with reading(path):
        holds_nothing = not path.exists() or path.stat().st_size == 0
    if holds_nothing:
        return
    if any(_is_same_file(path, each) for each in inputs):
        message = _("“{name}” is this command's input, so it is never replaced. Choose another name.")
        raise InputError(message.format(name=path.name))
    if not force and not is_ours(path, kind):
        message = _(
            "“{name}” exists, and neuralplay did not write it so, as a file of this kind. Choose another name, or replace it with --force (in Python, force=True)."
        )
        raise InputError(message.format(name=path.name))


def _is_same_file(path: Path, other: str | Path) -> bool:
    """`other` may be no path at all, but an example's name or a link."""
    return os.path.exists(other) and path.samefile(other)  # noqa: PTH110  (Path.exists raises for a long link)
