"""Numbers as a user reads and types them."""

import math
import re

from neuralplay.errors import InputError
from neuralplay.text.translation import _


def format_fixed(value: float, decimals: int = 3) -> str:
    """A number with a true minus sign. One that is undefined shows as a dash."""
    if not math.isfinite(value):
        return "–"
    text = f"{value:z.{decimals}f}" if abs(value) < 1e6 else f"{value:.2e}"
    return text.replace("-", "−")


def format_brief(value: float, digits: int = 6) -> str:
    """A number to so many significant digits, without trailing zeros."""
    return f"{value:z.{digits}g}".replace("-", "−") if math.isfinite(value) else "–"


def format_in_full(value: float) -> str:
    """With all the digits that a user could have typed, and none of the noise that rounding leaves."""
    return format_brief(value, 15)


def format_fine(value: float, decimals: int = 3) -> str:
    """As `format_fixed`, but a small number, such as a gradient, keeps that many significant digits."""
    if not 0 < abs(value) < 0.1:
        return format_fixed(value, decimals)
    if abs(value) <= 1e-5:
        return format_brief(value, decimals)
    leading_zeros = -1 - math.floor(math.log10(abs(value)))
    return format_fixed(value, leading_zeros + decimals)


def significant(value: float, digits: int) -> float:
    """Rounded to so many significant digits, for a number that a user will read."""
    return float(f"{value:.{digits}g}")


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


def format_percent(share: float) -> str:
    """Only a share of exactly 1 shows as 100%."""
    if math.isnan(share):
        return "–"
    if share in (0, 1):
        return f"{share:.0%}"
    return f"{min(share, 0.999):.1%}".replace(".0%", "%")
