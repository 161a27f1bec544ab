"""An Excel sheet as CSV, so that one reader serves both."""

import csv
import io
import re
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from neuralplay.data.table import MAX_CELLS
from neuralplay.errors import InputError
from neuralplay.formats.tables.options import Notice
from neuralplay.formats.tables.raw import too_many_cells
from neuralplay.text.names import listed, text_key
from neuralplay.text.translation import _

MAX_UNPACKED = 2**30


class SheetText(NamedTuple):
    text: bytes
    sheet: str
    sheets: tuple[str, ...]  # those that Excel shows
    notices: tuple[Notice, ...]


def workbook_as_csv(content: bytes, chosen: str | None) -> SheetText:
    """The chosen sheet, or else the largest that is not hidden."""
    try:
        is_excel = True  # or else it is OpenDocument, whose merged cells are not read
        if content.startswith(b"PK"):
            with ZipFile(io.BytesIO(content)) as archive:
                _check_size(archive)
                is_excel = bool(_excel_sheets(archive))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        worksheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        shown = [each.name for each in worksheets if each.visible == SheetVisibleEnum.Visible]
        names = shown
        if chosen is not None:
            names = [each.name for each in worksheets if text_key(each.name) == text_key(chosen)]
            if not names:
                raise no_such_sheet(chosen, shown)
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=is_excel) for name in names]
        sheet = max(sheets, key=lambda each: each.height * each.width)
        rows = sheet.to_python()
        if is_excel:
            _fill_merged_cells(rows, sheet)
    except InputError:
        raise
    except (CalamineError, BadZipFile, ValueError, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(_("It is not a workbook that can be read. Save it as CSV, or again as xlsx.")) from error

    text = io.StringIO()
    csv.writer(text).writerows(map(_as_shown, row) for row in rows)
    notices: tuple[Notice, ...] = ()
    if sum(each.height > 0 for each in sheets) > 1:
        message = _("The largest sheet, “{name}”, is the one that is read.")
        notices = (Notice(message.format(name=sheet.name), "sheet", "NAME"),)
    return SheetText(text.getvalue().encode(), sheet.name, tuple(dict.fromkeys([*shown, sheet.name])), notices)


def no_such_sheet(chosen: str, names: Sequence[str]) -> InputError:
    message = _("There is no sheet or file called “{name}” in it. It has: {names}.")
    return InputError(message.format(name=chosen, names=listed(names, 20)))


def _as_shown(cell: object) -> object:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _fill_merged_cells(rows: list[list[Any]], sheet: CalamineSheet) -> None:
    """A merged cell's value stands for every cell that it covers, unless it is a title that has a row to itself."""
    top, left = sheet.start or (0, 0)
    for (first_row, first_column), (last_row, last_column) in sheet.merged_cell_ranges:
        down = range(len(rows))[max(0, first_row - top) : max(0, last_row - top + 1)]
        across = range(sheet.width)[max(0, first_column - left) : max(0, last_column - left + 1)]
        if not (down and across):
            continue
        is_title = len(across) > 1 and sum(cell != "" for cell in rows[down[0]]) == 1
        if not is_title:
            value = rows[down[0]][across[0]]
            for row in down:
                rows[row][across.start : across.stop] = [value] * len(across)


def _excel_sheets(archive: ZipFile) -> list[str]:
    return [name for name in archive.namelist() if "worksheets/" in name]


def _check_size(archive: ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one far cell could fill the memory."""
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
        raise too_many_cells()
    for name in _excel_sheets(archive):
        sheet = archive.read(name)  # in which a cell's place is written as r="B7"
        column_letters = set(re.findall(rb' r="([A-Z]+)\d', sheet))
        row_numbers = re.findall(rb' r="[A-Z]*(\d{1,9})"', sheet)
        width = max(map(_column_number, column_letters), default=0)
        height = max(map(int, row_numbers), default=0)
        if width * height > MAX_CELLS:
            raise too_many_cells()


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
