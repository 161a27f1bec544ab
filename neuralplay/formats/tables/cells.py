"""What one cell's text means."""

import re
from typing import Literal

from neuralplay.text import MISSING, text_key

Mark = Literal[".", ","]  # the decimal mark

# These may be real labels, so they count as missing only among numbers.
MISSING_NUMBER = MISSING | {"none", "-", "--", "–", "—", ".", "..", "missing", "unknown"}
_UNITS = re.compile(r"[$€£¥₩%]|(?<=\d)[ '’](?=\d{3}(?!\d))")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, point, group in ((".", r"\.", ","), (",", ",", r"\."))
}


def number(text: str, mark: Mark) -> float | None:
    """The number that a cell holds if its decimal mark is this one, or None if it holds none."""
    text = _UNITS.sub("", text_key(text).replace("−", "-")).strip()
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    if not _NUMBER[mark].fullmatch(text):
        return None
    return float(text.replace("," if mark == "." else ".", "").replace(",", "."))


def is_number(text: str) -> bool:
    return number(text, ".") is not None or number(text, ",") is not None


def is_word(text: str) -> bool:
    return text_key(text) not in MISSING_NUMBER and not is_number(text)
