"""Words and numbers as a user reads and types them."""

import gettext
import math
import re
import unicodedata
from collections.abc import Sequence
from importlib.resources import files

LANGUAGES = {"en": "English", "ko": "한국어"}
_translations = gettext.NullTranslations()
MISSING = {"", "na", "n/a", "nan", "null", "?", "#n/a", "<na>"}  # the keys of cells that have no value
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says why, in plain words."""


def use_language(language: str) -> None:
    """A language that has no catalogue gives English."""
    global _translations
    _translations = gettext.NullTranslations()
    if language in LANGUAGES and language != "en":
        with files("neuralplay.resources").joinpath(f"locale/{language}.mo").open("rb") as file:
            _translations = gettext.GNUTranslations(file)


def _(message: str) -> str:
    return message and _translations.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translations.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a constant for translation. Pass it through _() where it is shown."""
    return message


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


def fixed(value: float, decimals: int = 3) -> str:
    """A number with a true minus sign. One that is undefined shows as a dash."""
    if not math.isfinite(value):
        return "–"
    return (f"{value:z.{decimals}f}" if abs(value) < 1e6 else f"{value:.2e}").replace("-", "−")


def brief(value: float, digits: int = 6) -> str:
    """A number to so many significant digits, without trailing zeros."""
    return f"{value:z.{digits}g}".replace("-", "−") if math.isfinite(value) else "–"


def fine(value: float, decimals: int = 3) -> str:
    """As `fixed`, but a small number, such as a gradient, keeps that many significant digits."""
    if not 0 < abs(value) < 0.1:
        return fixed(value, decimals)
    return (
        fixed(value, decimals - 1 - math.floor(math.log10(abs(value)))) if abs(value) > 1e-5 else brief(value, decimals)
    )


def read_number(text: str) -> float:
    """A typed number. A decimal comma is fine, but 1,000 could be either of two numbers."""
    text = text.strip()
    if re.fullmatch(r"[-−+]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(_("“{text}” can be read in two ways. Write it without a comma.").format(text=text))
    try:
        value = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(_("“{text}” is not a number.").format(text=text))
    return value


def read_count(text: str) -> int:
    """A typed whole number, such as "12", "30,000" or "10 samples"."""
    found = re.fullmatch(r"\s*(\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\s+[^\W\d]+|\s*개)?\s*", text)
    if not found:
        raise InputError(_("“{text}” is not a whole number.").format(text=text.strip()))
    return int(found[1].replace(",", ""))


def split_numbers(text: str) -> list[str]:
    """The items of a typed list. A bare comma separates them only where nothing else does."""
    text = text.strip(" ()[]")
    if "\t" in text:
        return text.split("\t")
    items = re.split(r"\s*;\s*|\s*,\s+|\s+", text)
    return items if len(items) > 1 else text.split(",")


def percent(share: float) -> str:
    """Only a share of exactly 1 shows as 100%."""
    return f"{share:.0%}" if share in (0, 1) else f"{min(share, 0.999):.1%}".replace(".0%", "%")
