"""The .nplay file: a zip of one JSON record and raw numbers. Nothing in it is ever run."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec
import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.settings import Precision
from neuralplay.data.shipped import SHIPPED, shipped_table
from neuralplay.data.table import Table
from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.formats.files import reading, replacing
from neuralplay.formats.projects.packing import Packer
from neuralplay.formats.projects.records import FileRecord, TableRecord, require
from neuralplay.formats.projects.unpacking import Unpacker
from neuralplay.text.translation import _

VERSION = 3
SUFFIX = ".nplay"
MAX_BYTES = 2**30  # unpacked
# A record past this size must not shrink more than text does, or a tiny file could fill the memory.
LARGE_RECORD_BYTES = 32 * 2**20
MOST_SHRINKAGE = 20
SHELVED_CELLS = 100_000
NUMBER_FILES: dict[Precision, str] = {"float64": "numbers.f64", "float32": "numbers.f32"}


class Version(msgspec.Struct):
    neuralplay: int


def save(project: Project, path: Path, shelf: Path | None = None) -> None:
    """With a `shelf`, large tables go into that folder, and are written only if they are not there yet."""
    packer = Packer()
    project_record = packer.pack(project)
    tables = {_file_name(table): table for key, table in packer.tables.items() if key not in SHIPPED}
    table_records = [_table_record(table) for table in packer.tables.values()]
    text = msgspec.json.encode(FileRecord(VERSION, table_records, project_record))
    _check_that_it_will_open(text, packer)

    with replacing(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("project.json", text, ZIP_STORED if len(text) > LARGE_RECORD_BYTES else ZIP_DEFLATED)
        for dtype, name in NUMBER_FILES.items():
            if arrays := [array for array in packer.numbers if _stored_as(array) == dtype]:
                with archive.open(ZipInfo(name), "w") as entry:  # stored, since weights do not compress
                    _write(entry, arrays, dtype)
        for name, table in tables.items():
            if shelf is None or table.values.size < SHELVED_CELLS:
                with archive.open(name if _compresses(table) else ZipInfo(name), "w") as entry:
                    _write_table(entry, table)
            elif not (shelf / name).exists():
                with replacing(shelf / name) as entry:
                    _write_table(entry, table)
    if shelf:
        _clear_shelf(shelf, keep=set(tables))


def tables_on(shelf: Path) -> list[Path]:
    """The files of the large tables that `save` has put on a shelf."""
    return list(shelf.glob("table-*.*"))


def _file_name(table: Table) -> str:
    return f"table-{table.key}.{'u8' if table.is_bytes else 'f64'}"


def _table_record(table: Table) -> TableRecord | str:
    if table.key in SHIPPED:
        return table.key
    return TableRecord(table.heading, len(table.values), _file_name(table))


def _clear_shelf(shelf: Path, keep: set[str]) -> None:
    for path in tables_on(shelf):
        if path.name not in keep:
            with suppress(OSError):  # the next save tries again
                path.unlink()


def _check_that_it_will_open(text: bytes, packer: Packer) -> None:
    """Hold a new file to the reader's limits before it takes the place of one that opens."""
    cell_bytes = sum(table.values.nbytes + table.targets.nbytes for table in packer.tables.values())
    number_bytes = sum(array.size * np.dtype(_stored_as(array)).itemsize for array in packer.numbers)
    if len(text) + cell_bytes + number_bytes > MAX_BYTES:
        raise InputError(
            _("It is too large to save: a project holds 1 GB at most. Removing the pins makes it smaller.")
        )
    try:
        msgspec.json.decode(text, type=FileRecord)
    except msgspec.ValidationError as error:
        raise InputError(
            _("It cannot be saved, as it would not open again ({reason}).").format(reason=error)
        ) from error


def load(path: Path, shelf: Path | None = None) -> Project:
    with reading(path):
        try:
            with ZipFile(path) as archive:
                return _read(archive, shelf)
        except InputError:
            raise
        except (BadZipFile, KeyError) as error:
            raise InputError(_("This is not a whole neuralplay project. It may have been cut short.")) from error
        except (ValueError, msgspec.MsgspecError, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(_("The project is damaged ({reason}).").format(reason=error)) from error


def _read(archive: ZipFile, shelf: Path | None) -> Project:
    entries = archive.infolist()
    record_entry = archive.getinfo("project.json")
    is_bloated = record_entry.file_size > max(LARGE_RECORD_BYTES, MOST_SHRINKAGE * record_entry.compress_size)
    if is_bloated or sum(entry.file_size for entry in entries) > MAX_BYTES:
        raise InputError(_("It is too large: a project unpacks to 1 GB at most, and its record as ordinary text does."))
    require(all(entry.compress_type in (ZIP_STORED, ZIP_DEFLATED) for entry in entries), "unknown compression")
    text = _bytes(archive, "project.json")
    if (version := msgspec.json.decode(text, type=Version).neuralplay) > VERSION:
        message = _("It was saved by a newer neuralplay, in format {version}. Update neuralplay to open it.")
        raise InputError(message.format(version=version))
    record = msgspec.json.decode(text, type=FileRecord)
    names = [each if isinstance(each, str) else each.file for each in record.tables]
    require(len(set(names)) == len(names), "a table is listed twice")
    tables = [_read_table(each, archive, shelf) for each in record.tables]
    numbers = {}
    for dtype, name in NUMBER_FILES.items():
        content = _bytes(archive, name) if name in archive.namelist() else b""
        numbers[dtype] = np.frombuffer(content, _little_endian(dtype))
    return Unpacker(record, numbers, tables).unpack()


def _read_table(record: TableRecord | str, archive: ZipFile, shelf: Path | None) -> Table:
    if isinstance(record, str):
        require(record in SHIPPED, "it names a data set that this neuralplay does not have")
        return shipped_table(record)
    if shelf is not None and record.file not in archive.namelist():
        content = np.fromfile(shelf / record.file, np.uint8)
    else:
        content = np.frombuffer(_bytes(archive, record.file), np.uint8)
    key, ending = record.file.removeprefix("table-").split(".")
    value_type = _little_endian("uint8" if ending == "u8" else "float64")
    rows = record.rows
    value_bytes, target_bytes = np.split(content, [rows * len(record.heading.columns) * value_type.itemsize])
    targets = target_bytes.copy().view(_little_endian("float64"))
    require(len(targets) == rows * len(record.heading.targets), "a table is not the size that it says")
    values = value_bytes.view(value_type).reshape(rows, -1)
    return Table(record.heading, values, targets.reshape(rows, -1), key).checked()


def _bytes(archive: ZipFile, name: str) -> bytearray:
    """In pieces, so that the window stays live, and an entry that lies about its size cannot fill the memory."""
    content = bytearray()
    with archive.open(name) as entry:
        while piece := entry.read(2**22):
            content += piece
    return content


def _compresses(table: Table) -> bool:
    """Pixels and counts shrink tenfold. Measurements hardly do, and trying takes ten times as long."""
    sample = table.values[:: len(table.values) // 64 + 1].tobytes()
    return len(zlib.compress(sample, 1)) < len(sample) / 2


def _stored_as(array: Array) -> Precision:
    return "float32" if array.dtype == np.float32 else "float64"


def _little_endian(dtype: str) -> np.dtype[Any]:
    return np.dtype(dtype).newbyteorder("<")


def _write_table(file: IO[bytes], table: Table) -> None:
    _write(file, [table.values], "uint8" if table.is_bytes else "float64")
    _write(file, [table.targets], "float64")


def _write(file: IO[bytes], arrays: list[Array], dtype: str) -> None:
    if sum(array.size for array in arrays) < 2**21:
        arrays = [np.concatenate(arrays, axis=None)]  # one write is quicker than thousands
    for array in arrays:
        for piece in np.array_split(array, array.size // 2**20 + 1):
            file.write(piece.astype(_little_endian(dtype), copy=False).tobytes())
