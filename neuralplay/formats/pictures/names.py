"""What the name of a file or a folder says of it, and an order of names that is the same on every system."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from neuralplay.formats.files import readable
from neuralplay.text.names import text_key, tidy

Part = Literal["train", "test", "validation"]

APPLE_ENDINGS = (".heic", ".heif")  # pictures, which Pillow cannot read
PICTURE_ENDINGS = (
    ".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".avif",
    ".pbm", ".pgm", ".ppm", ".pnm", ".jp2", ".tga", ".ico", *APPLE_ENDINGS,
)  # fmt: skip
SYSTEM_FOLDERS = ("__MACOSX", "__pycache__", "@eaDir", "$RECYCLE.BIN")
PART_WORDS: dict[str, Part] = {
    "train": "train",
    "training": "train",
    "test": "test",
    "testing": "test",
    "t10k": "test",
    "val": "validation",
    "valid": "validation",
    "validation": "validation",
}
IDX_NAME = re.compile(
    r"(?P<prefix>.*?)(?P<part>train|t10k|test)?(ing)?[-._ ]?(?P<content>image|label)s?"
    r"([-._ ]?(idx\d?|ubyte)){1,2}(\.(gz|bz2|xz))?"
)


class IdxName(NamedTuple):
    """Of emnist-digits-test-images-idx3-ubyte.gz, they are "emnist-digits", "test" and "image"."""

    prefix: str
    part: Part
    content: str  # "image" or "label"


def idx_name(name: str) -> IdxName | None:
    found = IDX_NAME.fullmatch(name.lower())
    if not found or is_hidden(name):
        return None
    return IdxName(found["prefix"].strip("-._ "), PART_WORDS[found["part"] or "train"], found["content"])


def is_idx_name(name: str) -> bool:
    return idx_name(name) is not None


def is_picture_name(name: str) -> bool:
    return name.lower().endswith(PICTURE_ENDINGS)


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in SYSTEM_FOLDERS


def part_of(name: str) -> Part | None:
    """For a folder called train, Testing, test_set, seg_train or the like."""
    for word in re.findall("[a-z]+", name.lower()):
        if part := PART_WORDS.get(word.removesuffix("set")):
            return part
    return None


def label_of(folder: Path) -> str:
    return tidy(readable(folder.name)) or "?"


def natural_key(name: str) -> tuple[list[str], str]:
    """For sorting, so that 2 comes before 10, whatever the letter case or the system's way to spell an accent."""
    pieces = re.split("([0-9]+)", text_key(name))
    pieces[1::2] = [digits.zfill(20) for digits in pieces[1::2]]
    return pieces, name
