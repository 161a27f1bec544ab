"""The options that overrule a guess about a table, and the notices that name them."""

import shlex
from typing import NamedTuple

from neuralplay.text.translation import _
from neuralplay.validation import Settings


class TableOptions(Settings, frozen=True):
    """What is left as None, or empty, is guessed. A column is given by its name, or its number from 1."""

    sheet: str | None = None  # of a workbook, or a file within a zip
    encoding: str | None = None
    header: bool | None = None  # whether the first row has names
    target: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    use: tuple[str, ...] = ()
    classes: bool | None = None  # or else regression
    pixels: bool | None = None


class Notice(NamedTuple):
    """Something that the user should know. If it tells of a guess, an option with this value would overrule it."""

    text: str
    option: str = ""
    value: str | bool = ""

    def for_command_line(self) -> str:
        if not self.option:
            return self.text
        if isinstance(self.value, str):
            written = f"--{self.option} {shlex.quote(self.value)}"
        elif self.value:
            written = f"--{self.option}"
        else:
            written = "--regression" if self.option == "classes" else f"--no-{self.option}"
        return self._overruled_by(written)

    def for_python(self) -> str:
        return self._overruled_by(f"{self.option}={self.value!r}") if self.option else self.text

    def _overruled_by(self, option: str) -> str:
        return _("{notice} To overrule this: {option}").format(notice=self.text, option=option)
