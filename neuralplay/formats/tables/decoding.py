"""From bytes in some encoding to UTF-8."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from typing import NamedTuple

import charset_normalizer

from neuralplay.errors import InputError
from neuralplay.formats.tables.containers import not_read
from neuralplay.formats.tables.options import Notice
from neuralplay.text.translation import _

# Those that are detected, each with charset_normalizer's name for it.
ENCODINGS = {"utf-8": "utf_8", "utf-16": "utf_16", "cp949": "cp949", "cp1252": "cp1252"}
SAMPLE_BYTES = 2**16


class Decoded(NamedTuple):
    text: bytes  # in UTF-8
    encoding: str
    notices: list[Notice]


def decoded(content: bytes, encoding: str | None, expected: Collection[str] = ()) -> Decoded:
    """`expected` are names and labels that the text should hold, which settle a doubt."""
    notices = []
    if encoding is None:
        encoding = _detected(content)
        if encoding == "utf-8" and (korean := _korean_reading(content)):
            if any(word in name for word in korean for name in expected):
                encoding = "cp949"
            else:
                text = _("It is read as UTF-8, but it could also be Korean text in CP949, with words such as “{word}”.")
                notices.append(Notice(text.format(word=korean[0]), "encoding", "cp949"))
        elif not encoding.startswith("utf"):
            text = _("Its encoding is taken to be {encoding}.").format(encoding=encoding.upper())
            notices.append(Notice(text, "encoding", "NAME"))
    try:
        if not content.isascii() or encoding != "utf-8":
            content = content.decode(encoding).encode()
    except LookupError:
        message = _("There is no encoding called “{name}”. Usual ones are: {names}.")
        raise InputError(message.format(name=encoding, names=", ".join(ENCODINGS))) from None
    except ValueError:
        raise InputError(_("It is not text in the encoding “{name}”.").format(name=encoding)) from None
    if b"\0" in content[:4096]:
        raise not_read(_("It is not a table of text."))
    return Decoded(content.removeprefix(BOM_UTF8), encoding, notices)


def lines_of(text: bytes) -> Iterator[str]:
    """The lines of UTF-8, with their ends. str.splitlines would also split at characters that a cell may hold."""
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")


def _detected(content: bytes) -> str:
    if content.isascii() and b"\0" not in content:  # UTF-16 would have zeros
        return "utf-8"
    matches = charset_normalizer.from_bytes(content, cp_isolation=list(ENCODINGS.values()), threshold=1)
    # What is valid UTF-8 is UTF-8: by its score alone, "ä" would often be taken for a Korean syllable.
    best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if best is None:
        raise not_read(_("It is not a table of text."))
    return best.encoding.replace("_", "-")


def _korean_reading(content: bytes) -> list[str]:
    """The Korean words that valid UTF-8 would be in CP949, if they are all that it has beside ASCII.

    A few syllables have the bytes of a Latin letter: 키 has those of Ű. A real Ű has ASCII letters around it.
    """
    sample = content[:SAMPLE_BYTES].decode("cp949", errors="replace")
    words = re.findall(r"[A-Za-z]*[^\x00-\x7f]+[A-Za-z]*", sample)
    return words if all(re.fullmatch("[가-힣]+", word) for word in words) else []
