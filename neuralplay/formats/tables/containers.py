"""What kind of file this is: a packed table, a workbook, text, or something that is not read."""

import io
import lzma
import re
import zlib
from codecs import BOM_UTF8
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from neuralplay.errors import InputError
from neuralplay.formats.compression import opener_for
from neuralplay.formats.tables.options import Notice
from neuralplay.formats.tables.workbook import no_such_sheet, workbook_as_csv
from neuralplay.text.names import listed, text_key
from neuralplay.text.translation import _

MAX_BYTES = 256 * 2**20
ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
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
        if open_packed := opener_for(content):
            found = Content(limited(open_packed(io.BytesIO(content))))
        if found.text.startswith(ZIP) and not _is_workbook(found.text):
            found = _from_zip(found.text, sheet)
    except InputError:
        raise
    except (BadZipFile, OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError) as error:
        raise InputError(_("It cannot be unpacked. It may be damaged, or need a password.")) from error
    _refuse_other_kinds(found.text)
    if found.text.startswith((ZIP, OLD_EXCEL)):
        found = _from_workbook(found, sheet)
    if sheet is not None and not found.sheets:
        raise InputError(_("Only a workbook or a zip has sheets to choose among."))
    return found


def limited(file: Any) -> bytes:
    """Read all of a file, unless it is too large, and close it."""
    with file:
        content: bytes = file.read(MAX_BYTES + 1)
    check_byte_count(len(content))
    return content


def check_byte_count(count: int) -> None:
    if count > MAX_BYTES:
        raise InputError(_("It is larger than the limit of 256 MB."))


def not_read(reason: str) -> InputError:
    kinds = _(
        "neuralplay reads tables with a line for each row (CSV, TSV or spaced text), Excel workbooks, Weka's ARFF and Orange's .tab, also inside gzip or zip."
    )
    return InputError(f"{reason} {kinds}")


def _refuse_other_kinds(content: bytes) -> None:
    head = content[: 2**16].removeprefix(BOM_UTF8)
    for name, beginning in OTHER_KINDS.items():
        if re.match(beginning, head, re.DOTALL):
            raise not_read(_("It is in the format {format}, which is not read.").format(format=name))


def _is_workbook(content: bytes) -> bool:
    with ZipFile(io.BytesIO(content)) as archive:
        return any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist())


def _from_workbook(found: Content, sheet: str | None) -> Content:
    """If the workbook is one of several files in a zip, `sheet` has chosen among those, and chooses nothing more."""
    is_one_of_several = len(found.sheets) > 1
    workbook = workbook_as_csv(found.text, None if is_one_of_several else sheet)
    if not is_one_of_several:
        found = found._replace(sheet=workbook.sheet, sheets=workbook.sheets)
    return found._replace(text=workbook.text, is_from_a_workbook=True, notices=found.notices + workbook.notices)


def _from_zip(content: bytes, chosen: str | None) -> Content:
    """The chosen file, or else the largest table."""
    with ZipFile(io.BytesIO(content)) as archive:
        tables = _tables_in(archive)
        names = tuple(tables)
        notices: tuple[Notice, ...] = ()
        if chosen is not None:
            name = _find_file(names, chosen)
        else:
            name = max(names, key=lambda each: tables[each].file_size)
            if len(names) > 1:
                text = _("Of the files {names}, the largest is the one that is read: “{name}”.")
                notices = (Notice(text.format(names=listed(names), name=name), "sheet", "NAME"),)
        return Content(limited(archive.open(tables[name])), sheet=name, sheets=names, notices=notices)


def _tables_in(archive: ZipFile) -> dict[str, ZipInfo]:
    """The files that may be tables, by their paths. A lone file may have any ending."""
    files = {}
    for entry in archive.infolist():
        path = PurePosixPath(entry.filename)  # which makes ./a.csv into a.csv
        is_folder = entry.filename.endswith("/")
        if not is_folder and not path.name.lower().startswith((".", "readme", "licen")):
            files[path] = entry
    tables = {
        str(path): entry for path, entry in files.items() if path.suffix.lower() in TABLE_ENDINGS or len(files) == 1
    }
    if not tables:
        raise not_read(_("It is a zip that holds no table."))
    return tables


def _find_file(paths: tuple[str, ...], chosen: str) -> str:
    """By its whole path, or by its name alone."""
    for path in paths:
        if text_key(chosen) in (text_key(path), text_key(PurePosixPath(path).name)):
            return path
    raise no_such_sheet(chosen, paths)
