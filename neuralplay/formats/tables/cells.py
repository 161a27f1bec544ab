"""What one cell's text means."""

import re
from typing import Literal

from neuralplay.text.names import MISSING, text_key, tidy

DecimalSeparator = Literal[".", ","]  # the decimal mark
DECIMAL_SEPARATORS: tuple[DecimalSeparator, DecimalSeparator] = ".", ","

# These may be real labels, so they count as missing only among numbers.
MISSING_NUMBER = MISSING | {"none", "-", "--", "–", "—", ".", "..", "missing", "unknown"}
_SIGNS = re.compile(r"[$€£¥₩%]")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_WITH_UNIT = re.compile(r"([-−+]?[\d.,]+) ?([^\W\d_]+[²³]?(?:/[^\W\d_]+[²³]?)?|°[CF]?|℃)")


def _number_pattern(point: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}"
    return re.compile(rf"[-+]?(?:(?:\d+|{grouped})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {".": _number_pattern(r"\.", ","), ",": _number_pattern(",", r"\.")}


def number(text: str, decimal: DecimalSeparator) -> float | None:
    """The number that a cell holds if its decimal mark is this one, or None if it holds none."""
    if not _NUMBER[decimal].fullmatch(text):
        text = text_key(text).replace("−", "-")
        text = _SPACED_THOUSANDS.sub("", _SIGNS.sub("", text)).strip()
        if text.startswith("(") and text.endswith(")"):  # an accountant's minus
            text = "-" + text[1:-1]
        elif re.fullmatch(r"[\d.,]+[.,]\d+-", text):  # another's
            text = "-" + text[:-1]
        if not _NUMBER[decimal].fullmatch(text):
            return None
    thousands_separator = "," if decimal == "." else "."
    return float(text.replace(thousands_separator, "").replace(",", "."))


def is_number(text: str) -> bool:
    return any(number(text, decimal) is not None for decimal in DECIMAL_SEPARATORS)


def is_word(text: str) -> bool:
    return not is_number(text) and text_key(text) not in MISSING_NUMBER


def is_blank(text: str) -> bool:
    return not text.strip()


def split_unit(text: str) -> tuple[str, str]:
    """The number and the unit of "170 cm", "12%" or "$5". Any other text comes back whole, with no unit."""
    if found := _WITH_UNIT.fullmatch(tidy(text)):
        return found[1], found[2]
    sign = _SIGNS.search(text)
    return text, sign[0] if sign and is_number(text) else ""
