"""A folder of IDX files, as MNIST and its relatives come: pictures and labels, to train and perhaps to test."""

import gzip
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from neuralplay.core.settings import MAX_CLASSES
from neuralplay.data.idx import read_idx, read_shape
from neuralplay.data.table import Table
from neuralplay.errors import InputError
from neuralplay.formats.compression import SIGNATURE_BYTES, opener_for
from neuralplay.formats.files import readable, reading
from neuralplay.formats.pictures.names import IdxName, Part, idx_name, is_idx_name, label_of, natural_key
from neuralplay.formats.pictures.squares import LARGEST_SIDE, squared, stacked
from neuralplay.formats.pictures.walking import check_count, contents
from neuralplay.formats.progress import Progress
from neuralplay.text.names import listed
from neuralplay.text.translation import _

IdxFiles = dict[IdxName, Path]

INNER_FOLDERS = ("raw", "gzip")  # where torchvision and EMNIST keep the files
DEEPEST = 3


class Pair(NamedTuple):
    pictures: Path
    labels: Path


def idx_files(path: Path) -> IdxFiles:
    """Those of a folder, or those of the same set as a file."""
    if path.is_dir():
        return _files_under(path, DEEPEST)
    chosen = idx_name(path.name)
    if chosen is None:
        return {}
    path.stat()  # which raises if it is not there
    files = _files_under(_home(path), DEEPEST) | {chosen: path}
    return {name: file for name, file in files.items() if name.prefix == chosen.prefix}


def _files_under(folder: Path, depth: int) -> IdxFiles:
    """Of two copies, the one with the shorter name is taken, which is the unpacked one."""
    found = contents(folder)
    files: IdxFiles = {}
    for file in sorted(found.others, key=lambda name: (len(name), name)):
        if name := idx_name(file):
            files.setdefault(name, folder / file)
    for inner in found.folders if depth else []:
        is_only_way_on = len(found.folders) == 1 and not files
        if is_idx_name(inner) or inner.lower() in INNER_FOLDERS or is_only_way_on:
            files = _files_under(folder / inner, depth - 1) | files
    return files


def _home(file: Path) -> Path:
    """The folder of a file's set. Unpacking may have put each file in a folder of its own name."""
    return file.parent.parent if is_idx_name(file.parent.name) else file.parent


def read_idx_files(files: IdxFiles, progress: Progress) -> Table:
    prefix, *others = sorted({name.prefix for name in files}, key=natural_key)
    if others:
        message = _("It holds several sets: {names}. Open one file of the set that you want.")
        raise InputError(message.format(names=readable(listed([prefix, *others]))))
    pairs = [pair for part in ("train", "test") if (pair := _pair(files, prefix, part))]
    counts = [_count(pair) for pair in pairs]
    check_count(sum(counts))

    parts = []
    for index, pair in enumerate(pairs):
        file_progress = _file_progress(progress, before=sum(counts[:index]), count=counts[index], total=sum(counts))
        parts.append(_pictures(pair.pictures, file_progress))
    if len({part.shape[1:] for part in parts}) > 1:
        raise InputError(_("Its training and test pictures differ in size."))
    pictures = np.concatenate(parts)
    if prefix.startswith("emnist"):  # its files have each picture column by column
        pictures = pictures.swapaxes(2, 3)

    numbers, labels = np.unique(np.concatenate([_labels(pair.labels) for pair in pairs]), return_inverse=True)
    if not 2 <= len(numbers) <= MAX_CLASSES:
        message = _("It needs 2 to {limit} classes, and has {count}.")
        raise InputError(message.format(limit=MAX_CLASSES, count=len(numbers)))
    title = readable(prefix) or _title(_home(pairs[0].pictures))
    return Table.of_pictures(pictures, labels, tuple(map(str, numbers)), title, test_rows=sum(counts[1:]))


def _pair(files: IdxFiles, prefix: str, part: Part) -> Pair | None:
    pictures = files.get(IdxName(prefix, part, "image"))
    labels = files.get(IdxName(prefix, part, "label"))
    if pictures and labels:
        return Pair(pictures, labels)
    if pictures:
        raise InputError(_("“{name}” has no file of labels beside it.").format(name=pictures.name))
    if labels:
        raise InputError(_("“{name}” has no file of pictures beside it.").format(name=labels.name))
    return None


def _count(pair: Pair) -> int:
    """From the headers alone, so that a refusal is quick."""
    with _unpacked(pair.pictures) as file:
        shape = read_shape(file)
        has_channels = len(shape) == 4 and (shape[1] in (1, 3) or shape[3] in (1, 3))
        if len(shape) != 3 and not has_channels:
            raise InputError(_("It holds no pictures."))
    with _unpacked(pair.labels) as file:
        if read_shape(file) not in ((shape[0],), (shape[0], 1)):
            raise InputError(_("It should have one label for each of {count:,} pictures.").format(count=shape[0]))
    return shape[0]


def _file_progress(progress: Progress, before: int, count: int, total: int) -> Progress:
    """From the share of one file's pictures that is read, to the share of all."""
    return lambda share: progress((before + share * count) / total)


def _pictures(path: Path, progress: Progress) -> NDArray[np.uint8]:
    """As (rows, channels, side, side)."""
    with _unpacked(path) as file:
        pictures = read_idx(file, progress)
    if pictures.ndim == 3:
        pictures = pictures[:, None]
    elif pictures.shape[3] in (1, 3):
        pictures = pictures.transpose(0, 3, 1, 2)
    _rows, channels, height, width = pictures.shape
    if height == width <= LARGEST_SIDE:
        return pictures
    as_pixels = pictures[:, 0] if channels == 1 else pictures.transpose(0, 2, 3, 1)
    squares = []
    for pixels in as_pixels:
        progress(1)
        squares.append(squared(Image.fromarray(pixels)))
    return stacked(squares)


def _labels(path: Path) -> NDArray[np.uint8]:
    with _unpacked(path) as file:
        return read_idx(file).ravel()


@contextmanager
def _unpacked(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, whether or not it is packed."""
    with reading(path):
        with path.open("rb") as file:
            opener = opener_for(file.read(SIGNATURE_BYTES)) or open
        try:
            with opener(path, "rb") as file:
                yield file
                file.read(1)  # a packed file's checksum is checked only on reading past its end
        except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
            raise InputError(_("It is damaged, or was cut short.")) from error


def _title(folder: Path) -> str:
    return label_of(folder.parent if folder.name.lower() in INNER_FOLDERS else folder)
