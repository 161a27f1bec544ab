"""What kind of file this is: a packed table, a workbook, text, or something that is not read."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from neuralplay.errors import InputError
from neuralplay.formats.tables.options import Notice
from neuralplay.formats.tables.workbook import workbook_as_csv
from neuralplay.text.names import listed, text_key
from neuralplay.text.translation import _

MAX_BYTES = 256 * 2**20
ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
UNPACKERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
TABLE_ENDINGS = {".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".arff", ".xlsx", ".xls", ".test", ".train"}
# Formats that people bring but that are not read, by how their files begin.
OTHER_KINDS = {
    "NumPy": rb"\x93NUMPY|PK\x03\x04.{26}[^/\0]*\.npy",
    "Parquet": rb"PAR1",
    "HDF5": rb"\x89HDF",
    "MATLAB": rb"MATLAB \d",
    "SQLite": rb"SQLite format",
    "PDF": rb"%PDF",
    "JSON": rb"\s*(\[\s*[\[{]|\{\s*\"[^\n]*\":)",
    "HTML/XML": rb"\s*<(\?xml|!DOCTYPE|!doctype|html|table)",
    "LIBSVM": rb"([-+\d.,eE]+( +(qid|\d+):[-+\d.eE]+)+\s*?\n){2}",
}


class Content(NamedTuple):
    text: bytes
    is_from_a_workbook: bool = False  # and so is CSV in UTF-8
    sheet: str = ""  # the one that was taken, of `sheets`
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()


def unpacked(content: bytes, sheet: str | None) -> Content:
    """The table's text. `sheet` chooses among a workbook's sheets, or a zip's files."""
    _refuse_other_kinds(content)
    found = Content(content)
    try:
        for beginning, unpacker in UNPACKERS.items():
            if content.startswith(beginning):
                found = Content(limited(unpacker(io.BytesIO(content))))
        if found.text.startswith(ZIP) and not _is_workbook(found.text):
            found = _from_zip(found.text, sheet)
    except InputError:
        raise
    except (BadZipFile, OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError) as error:
        raise InputError(_("It cannot be unpacked. It may be damaged, or need a password.")) from error
    _refuse_other_kinds(found.text)
    if found.text.startswith((ZIP, OLD_EXCEL)):
        workbook = workbook_as_csv(found.text, None if len(found.sheets) > 1 else sheet)
        if len(found.sheets) <= 1:
            found = found._replace(sheet=workbook.sheet, sheets=workbook.sheets)
        found = found._replace(text=workbook.text, is_from_a_workbook=True, notices=found.notices + workbook.notices)
    if sheet is not None and not found.sheets:
        raise InputError(_("Only a workbook or a zip has sheets to choose among."))
    return found


def limited(file: Any) -> bytes:
    with file:
        content: bytes = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(_("It is larger than the limit of 256 MB."))
    return content


def not_read(reason: str) -> InputError:
    kinds = _(
        "neuralplay reads tables with a line for each row (CSV, TSV or spaced text), Excel workbooks, Weka's ARFF and Orange's .tab, also inside gzip or zip."
    )
    return InputError(f"{reason} {kinds}")


def _refuse_other_kinds(content: bytes) -> None:
    head = content[: 2**16].removeprefix(b"\xef\xbb\xbf")
    for name, beginning in OTHER_KINDS.items():
        if re.match(beginning, head, re.DOTALL):
            raise not_read(_("It is in the format {format}, which is not read.").format(format=name))


def _is_workbook(content: bytes) -> bool:
    with ZipFile(io.BytesIO(content)) as archive:
        return any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist())


def _from_zip(content: bytes, chosen: str | None) -> Content:
    with ZipFile(io.BytesIO(content)) as archive:
        paths = [PurePosixPath(name) for name in archive.namelist() if not name.endswith("/")]
        paths = [path for path in paths if not path.name.lower().startswith((".", "readme", "licen"))]
        tables = [path for path in paths if path.suffix.lower() in TABLE_ENDINGS]
        tables = tables or (paths if len(paths) == 1 else [])
        if not tables:
            raise not_read(_("It is a zip that holds no table."))
        names = tuple(map(str, tables))
        notices: tuple[Notice, ...] = ()
        if chosen is None:
            name = max(names, key=lambda each: archive.getinfo(each).file_size)
            if len(names) > 1:
                text = _("Of the files {names}, the largest is the one that is read: “{name}”.")
                notices = (Notice(text.format(names=listed(names), name=name), "sheet", "NAME"),)
        else:
            matches = [str(path) for path in tables if text_key(chosen) in (text_key(str(path)), text_key(path.name))]
            if not matches:
                message = _("There is no sheet or file called “{name}” in it. It has: {names}.")
                raise InputError(message.format(name=chosen, names=listed(names, 20)))
            name = matches[0]
        return Content(limited(archive.open(name)), False, name, names, notices)
