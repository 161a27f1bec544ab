"""The lines of a listing."""

from collections.abc import Iterable
from typing import NamedTuple

from neuralplay.experiment.stepper import Stage
from neuralplay.formats.exports.templates import INDENT


class Line(NamedTuple):
    text: str
    stage: Stage | None = None  # of the step-through, if this line does its work


def as_lines(texts: Iterable[str], stage: Stage | None = None) -> list[Line]:
    return [Line(text, stage) for text in texts]


def as_program(lines: Iterable[Line]) -> str:
    return "".join(f"{line.text}\n" for line in lines)


def indented(lines: list[Line]) -> list[Line]:
    return [Line((INDENT + line.text).rstrip(), line.stage) for line in lines]


def definition_lines(code: str) -> list[str]:
    """A script's definitions, with only one blank line before each."""
    return ["", *code.replace("\n\n\n", "\n\n").splitlines()]


def commented(code: str, comment: str) -> str:
    return f"{code}  # {comment}" if comment else code
