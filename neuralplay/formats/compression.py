"""Files that are packed with gzip, bzip2 or xz."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable
from typing import Any

Opener = Callable[..., Any]  # it opens a path or a file, as gzip.open does
SIGNATURE_BYTES = 5  # at most

# By how such a file begins. The digit after BZh is the level of compression.
OPENERS: dict[bytes, Opener] = {rb"\x1f\x8b": gzip.open, rb"BZh[1-9]": bz2.open, rb"\xfd7zXZ": lzma.open}


def opener_for(beginning: bytes) -> Opener | None:
    """None if the file is not packed. Its first bytes tell, since a browser may unpack a file and leave its name."""
    for signature, opener in OPENERS.items():
        if re.match(signature, beginning):
            return opener
    return None
