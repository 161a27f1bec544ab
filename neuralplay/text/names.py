"""Names and labels: when two are the same, and how they are listed."""

import unicodedata
from collections.abc import Sequence

MISSING = {"", "na", "n/a", "nan", "null", "?", "#n/a", "<na>"}  # the keys of cells that have no value
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def tidy(text: str) -> str:
    """Without stray spaces."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").replace("\u200b", "").split())


def text_key(text: str) -> str:
    """Texts with the same key are the same name or label."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def label_key(text: str) -> str:
    """As `text_key`, and a full stop at the end does not count either."""
    key = text_key(text)
    return key.removesuffix(".") or key


def listed(names: Sequence[str], most: int = 8) -> str:
    """With commas between them, and a sign if the list stops short."""
    return ", ".join([*names[:most], "…"] if len(names) > most else names)


def subscript(letter: str, index: int) -> str:
    """The name of an item counted from 0, as a textbook counts it: ("w", 0) is w₁."""
    return letter + str(index + 1).translate(_SUBSCRIPTS)


def superscript(letter: str, index: int) -> str:
    """For the layer that something belongs to, counted from 0: ("w", 0) is w⁽¹⁾."""
    return f"{letter}⁽{str(index + 1).translate(_SUPERSCRIPTS)}⁾"
