"""From a picture file to an upright picture of bytes, in grey or in colour, with nothing transparent."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageOps

from neuralplay.errors import InputError
from neuralplay.formats.pictures.names import APPLE_ENDINGS
from neuralplay.text.translation import _

MOST_PIXELS = 64_000_000  # that are unpacked. A small file can claim far more than memory holds.
LIGHT = 200  # of 255

# Only these are tried. Pillow knows others, and runs another program for some.
Image.init()
USUAL_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "PPM", "JPEG2000", "ICO", "TGA")
FORMATS = [name for name in USUAL_FORMATS if name in Image.OPEN]

logging.getLogger("PIL").addHandler(
    logging.NullHandler()
)  # or it would print a damaged file's fault beside our message


@contextmanager
def without_warnings() -> Iterator[None]:
    """Pillow warns of large pictures and odd metadata. This holds for all threads, so enter it in only one."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")
        yield


def decode(path: Path, side: int) -> Image.Image:
    """In the mode L or RGB. A JPEG is unpacked only as finely as a picture of this side needs, which is much quicker."""
    with path.open("rb") as file:
        try:
            return _opaque(_in_bytes(_upright(file, side)))
        except (InputError, MemoryError):
            raise
        except Image.DecompressionBombError:
            raise _too_large() from None
        except Exception as error:  # a decoder may raise anything for a damaged file
            if path.name.lower().endswith(APPLE_ENDINGS):
                raise InputError(_("HEIC pictures cannot be read. Save it as a JPEG.")) from error
            raise InputError(_("It is damaged, or is not a picture.")) from error


def _upright(file: IO[bytes], side: int) -> Image.Image:
    image = Image.open(file, formats=FORMATS)
    image.draft(None, (side, side))
    if image.width * image.height > MOST_PIXELS:
        raise _too_large()
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _too_large() -> InputError:
    return InputError(_("It is past the limit of {limit:,} pixels.").format(limit=MOST_PIXELS))


def _in_bytes(image: Image.Image) -> Image.Image:
    """Pillow would clip 16 bits, and fractions, where they should be scaled."""
    if not image.mode.startswith(("I", "F")):
        return image
    values = np.nan_to_num(np.asarray(image, dtype=np.float32))
    if image.mode != "F":
        values /= 257
    elif values.max() <= 1:
        values *= 255
    return Image.fromarray(values.round().clip(0, 255).astype(np.uint8))


def _opaque(image: Image.Image) -> Image.Image:
    """What is transparent becomes white. If all the rest is light too, and would vanish, it becomes black."""
    if image.has_transparency_data:
        front = image.convert("RGBA")
        is_shown = np.asarray(front.getchannel("A")) > 0
        is_light = is_shown.any() and np.asarray(front.convert("L"))[is_shown].min() > LIGHT
        image = Image.new("RGB", front.size, "black" if is_light else "white")
        image.paste(front, mask=front)
    if image.mode in ("L", "RGB"):
        return image
    return image.convert("RGB")
