"""Weka's ARFF, as CSV and what its attributes declare."""

import csv
import io
import re
from typing import NamedTuple

from neuralplay.data.table import MAX_CELLS
from neuralplay.errors import InputError
from neuralplay.formats.tables.decoding import lines_of
from neuralplay.formats.tables.guesses import TARGET_NAMES
from neuralplay.formats.tables.raw import Declared, too_many_cells, unique_names
from neuralplay.text.names import text_key
from neuralplay.text.translation import _

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|[^\s,]+")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_WEIGHT = re.compile(r",\s*\{[^{}]*\}$")


class Attribute(NamedTuple):
    name: str
    kind: str  # numeric, real, integer, string, date or nominal
    default: str  # what a sparse row means by leaving it out


class Arff(NamedTuple):
    names: list[str]
    rows: bytes  # CSV
    declared: Declared


def is_arff(text: bytes) -> bool:
    """Whether it begins, after any comments, with a declaration."""
    lines = (line.strip() for line in text[: 2**20].splitlines())
    first = next((line for line in lines if line and not line.startswith(b"%")), b"")
    return first.lower().startswith((b"@relation", b"@attribute"))


def read_arff(text: bytes) -> Arff:
    attributes: list[Attribute] = []
    rows = io.StringIO()
    writer = csv.writer(rows, lineterminator="\n")
    is_in_data = False
    cells = 0
    for number, line in enumerate(lines_of(text), start=1):
        line = _without_comment(line)
        if not line:
            continue
        if is_in_data:
            writer.writerow(_row(line, attributes, number))
            cells += len(attributes)
            if cells > MAX_CELLS:
                raise too_many_cells()
        elif found := _ATTRIBUTE.match(line):
            attributes.append(_attribute(_unquoted(found[1]), found[2]))
        else:
            is_in_data = line.lower().startswith("@data")
    if not cells:
        raise InputError(_("It holds no rows."))
    names = unique_names([each.name for each in attributes], len(attributes))
    return Arff(names, rows.getvalue().encode(), _declared(names, attributes))


def _without_comment(line: str) -> str:
    if "%" in line and (found := _BEFORE_COMMENT.match(line)):
        line = found[0]
    return line.strip()


def _attribute(name: str, kind: str) -> Attribute:
    if kind.startswith("{"):
        values = _VALUE.findall(kind.strip("{}"))
        return Attribute(name, "nominal", _unquoted(values[0]) if values else "")
    kind = kind.lower().partition(" ")[0]
    if kind == "relational":
        raise InputError(_("“{name}” is a relational attribute, which is no column of a table.").format(name=name))
    return Attribute(name, kind, "" if kind in ("string", "date") else "0")


def _row(line: str, attributes: list[Attribute], number: int) -> list[str]:
    line = _WEIGHT.sub("", line)
    problem = _("Line {line} does not have one value for each of the {count} attributes.")
    if line.startswith("{"):  # a sparse row: pairs of an index and a value
        values = [each.default for each in attributes]
        items = _VALUE.findall(line.strip("{}"))
        for index, value in zip(items[::2], items[1::2], strict=False):
            if not (index.isdecimal() and len(index) < 6 and int(index) < len(values)):
                raise InputError(problem.format(line=number, count=len(attributes)))
            values[int(index)] = _unquoted(value)
        return values
    values = [_unquoted(value) for value in _VALUE.findall(line)]
    if len(values) != len(attributes):
        raise InputError(problem.format(line=number, count=len(attributes)))
    return values


def _unquoted(value: str) -> str:
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if is_quoted else value


def _declared(names: list[str], attributes: list[Attribute]) -> Declared:
    """Weka learns the last attribute, unless one is called the class."""
    telling = [name for name in names if text_key(name) in TARGET_NAMES]
    kinds = dict(zip(names, (each.kind for each in attributes), strict=True))
    return Declared(
        targets=frozenset((telling or names)[-1:]),
        labels=frozenset(name for name, kind in kinds.items() if kind == "nominal"),
        numbers=frozenset(name for name, kind in kinds.items() if kind in ("numeric", "real", "integer")),
    )
