"""An Excel sheet as CSV, so that one reader serves both."""

import csv
import io
import re
import zlib
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook

from neuralplay.data.table import MAX_CELLS
from neuralplay.text import InputError, _

MAX_UNPACKED = 2**30


def workbook_as_csv(content: bytes) -> tuple[bytes, list[str]]:
    """The largest sheet, and a notice if there are others."""
    try:
        if content.startswith(b"PK"):
            _check_size(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names]
        sheet = max(sheets, key=lambda each: each.height * each.width)
        rows = sheet.to_python()
    except InputError:
        raise
    except (CalamineError, BadZipFile, ValueError, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(_("It is not a workbook that can be read. Save it as CSV, or again as xlsx.")) from error
    text = io.StringIO()
    csv.writer(text).writerows(
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row] for row in rows
    )
    several = sum(each.height > 0 for each in sheets) > 1
    return text.getvalue().encode("utf-8-sig"), [
        _("The largest sheet, “{name}”, is the one that is read.").format(name=sheet.name)
    ] * several


def _check_size(content: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far cell could fill the memory."""
    with ZipFile(io.BytesIO(content)) as archive:
        too_large = sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED
        for name in (name for name in archive.namelist() if "worksheets/" in name and not too_large):
            sheet = archive.read(name)
            letters = set(re.findall(rb' r="([A-Z]+)\d', sheet))
            width = max(
                (sum((letter - 64) * 26**i for i, letter in enumerate(each[::-1])) for each in letters), default=0
            )
            too_large |= width * max(map(int, re.findall(rb' r="[A-Z]*(\d{1,9})"', sheet)), default=0) > MAX_CELLS
    if too_large:
        raise InputError(_("It is past the limit of {cells:,} cells.").format(cells=MAX_CELLS))
