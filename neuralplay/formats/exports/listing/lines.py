"""The lines of a listing."""

from collections.abc import Iterable
from typing import NamedTuple

from neuralplay.experiment.stepper import Stage

INDENT = "    "


class Line(NamedTuple):
    text: str
    stage: Stage | None = None  # of the step-through, if this line does its work


def as_lines(texts: Iterable[str], stage: Stage | None = None) -> list[Line]:
    return [Line(text, stage) for text in texts]


def indented(lines: list[Line]) -> list[Line]:
    return [Line((INDENT + line.text).rstrip(), line.stage) for line in lines]


def commented(code: str, comment: str) -> str:
    return f"{code}  # {comment}" if comment else code
