"""Finding one handwritten character on a photo of a page."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from neuralplay.core.arrays import Array, Indices, Mask, Shape
from neuralplay.errors import InputError
from neuralplay.formats.pictures.morphology import Plane, closed, components, cropped, grown, shrunk
from neuralplay.formats.pictures.ruling import without_ruling
from neuralplay.formats.pictures.sheet import sheet_of
from neuralplay.text.translation import _

PAGE_SIDE = 640  # the page is brought to this size, and the lengths below are pixels of it
PEN_REACH = 14  # a pen's stroke is at most twice as wide as this
MARKER_REACH = 90
CELL = 4  # blots are grouped on a grid this coarse
LARGEST_SPECK = 20

# Darkness is 0 for paper and 1 for black.
FAINTEST_LINE = 0.04
FAINTEST_INK = 0.1
DARKEST_NOISE = 0.2
FAINTEST_MARKER = 0.22
DARKEST_SHADOW = 0.6


class Blot(NamedTuple):
    """Ink that hangs together."""

    cells: Indices  # (cells, 2), their rows and columns
    weight: float  # more for a long, dark and sharp stroke
    has_stroke: bool  # or else it is only specks


def find_character(image: Image.Image) -> Mask:
    """Where its ink is, cut close."""
    darkness = _darkness(_page(sheet_of(image.convert("L"))))
    noise = float(np.quantile(darkness[darkness < DARKEST_NOISE], 0.75))
    darkness = without_ruling(darkness, max(FAINTEST_LINE, 3 * noise))
    is_inked = darkness > max(FAINTEST_INK, 6 * noise)
    ink = _character(darkness, is_inked)
    # Once the pen's own darkness is known, what is much paler can be told from it.
    is_inked &= darkness > 0.4 * np.quantile(darkness[ink], 0.9)
    return cropped(_character(darkness, is_inked))


def blank_page() -> InputError:
    return InputError(_("It looks blank. Write one character, in dark ink on light paper."))


def _page(image: Image.Image) -> Plane:
    """Grey bytes, with the ink darker than the paper, and a whole number of cells each way."""
    width, height = (CELL * max(1, round(length / max(image.size) * PAGE_SIDE / CELL)) for length in image.size)
    resized = image.resize((width, height), Image.Resampling.BILINEAR)
    page = np.asarray(resized.filter(ImageFilter.GaussianBlur(0.7)))
    return ~page if _is_light_on_dark(page) else page


def _is_light_on_dark(page: Plane) -> bool:
    """As chalk is. A dim page has nothing much lighter than itself, and a page on a dark desk is no thin stroke."""
    usual = float(np.median(page))
    lightest = float(page.max())
    lightest_area = float((~closed(~page, MARKER_REACH)).max())
    stands_out = lightest - usual > 2 * (usual - float(page.min()))
    return usual < 100 and stands_out and lightest_area < (usual + lightest) / 2


def _darkness(page: Plane) -> Array:
    """Each pixel against the paper around it, so that uneven light and shadows drop out."""
    of_pen = _against_paper(page, PEN_REACH)
    of_marker = _against_paper(page, MARKER_REACH)
    is_dark = _without(of_marker > DARKEST_SHADOW, _lies_along_edge)  # which is the desk
    is_broad = grown(shrunk(of_marker > FAINTEST_MARKER, PEN_REACH // 2), PEN_REACH // 2)
    is_pale = _without(is_broad, _touches_edge)  # as a shadow does
    is_marker = is_dark | is_pale
    darkness = np.where(is_marker, of_marker, of_pen)
    return np.asarray(np.maximum(darkness - np.median(of_pen), 0))


def _against_paper(page: Plane, reach: int) -> Array:
    paper = closed(page, reach).astype(np.float32)
    return np.asarray((paper - page) / (paper + 8))  # 8 keeps the noise of a black part small


def _without(mask: Mask, is_unwanted: Callable[[Indices, Shape], bool]) -> Mask:
    """Only the blots that pass a test of their cells."""
    cells = _in_cells(mask) > 0
    wanted = [group for group in components(cells) if not is_unwanted(group, cells.shape)]
    return mask & _as_pixels(wanted, cells.shape)


def _touches_edge(cells: Indices, shape: Shape) -> bool:
    return bool(((cells == 0) | (cells == np.array(shape) - 1)).any())


def _lies_along_edge(cells: Indices, shape: Shape) -> bool:
    """A character that is cut close is on the edge too. But it crosses the middle, or is round and misses the corners."""
    last = np.array(shape) - 1
    if (np.abs(cells - last / 2) < last / 6).all(axis=1).any():
        return False
    is_at_end = (cells == 0) | (cells == last)
    fills_photo = (np.ptp(cells, axis=0) > 0.9 * last).all()
    if fills_photo:
        return bool(is_at_end.all(axis=1).any())
    return bool(is_at_end.any(axis=1).sum() > _size(cells) / 2)


def _character(darkness: Array, is_inked: Mask) -> Mask:
    """The weightiest blot, with those near it that are more than specks."""
    blots = _blots(darkness, is_inked)
    large = [blot for blot in blots if blot.has_stroke]
    if not large:
        raise blank_page()
    main = max(large, key=lambda blot: blot.weight)
    others = [blot for blot in blots if blot is not main and blot.weight > main.weight / 50]
    cells = main.cells
    while near := [blot for blot in others if _belongs(blot.cells, cells)]:
        cells = np.concatenate([cells, *(blot.cells for blot in near)])
        others = [blot for blot in others if not any(blot is each for each in near)]
    return is_inked & _as_pixels([cells], _in_cells(is_inked).shape)


def _blots(darkness: Array, is_inked: Mask) -> list[Blot]:
    down, across = np.gradient(darkness)
    sharpness = _in_cells(np.hypot(down, across) * is_inked)
    is_cell_inked = _in_cells(is_inked) > 0
    is_stroke = np.zeros_like(is_cell_inked)
    for group in components(is_cell_inked):
        is_stroke[*group.T] = _size(group) * CELL > LARGEST_SPECK
    bridged = grown(is_cell_inked, 1)
    groups = [group for group in components(bridged) if not _lies_along_edge(group, bridged.shape)]
    return [Blot(group, float(sharpness[*group.T].sum()), bool(is_stroke[*group.T].any())) for group in groups]


def _belongs(cells: Indices, character: Indices) -> bool:
    """Whether a blot is another stroke of the character: long enough, and near enough."""
    size = _size(character)
    gaps = np.maximum(cells.min(axis=0) - character.max(axis=0), character.min(axis=0) - cells.max(axis=0))
    return bool(_size(cells) - 3 > size / 6 and gaps.max() < size / 4)


def _size(cells: Indices) -> int:
    return int(np.ptp(cells, axis=0).max()) + 1


def _in_cells(plane: Plane) -> Array:
    """The sum over each cell."""
    height, width = plane.shape
    return np.asarray(plane.reshape(height // CELL, CELL, width // CELL, CELL).sum(axis=(1, 3)))


def _as_pixels(groups: list[Indices], shape: Shape) -> Mask:
    cells = np.zeros(shape, bool)
    for group in groups:
        cells[*group.T] = True
    return cells.repeat(CELL, axis=0).repeat(CELL, axis=1)
