"""Formulas, typeset from LaTeX. Typesetting one takes about 20 ms, so they hold symbols and never a live number."""

from functools import lru_cache
from importlib import import_module
from threading import Thread

from PySide6.QtCore import QByteArray
from PySide6.QtSvg import QSvgRenderer

LARGEST = 100  # the width or height of a formula, in sizes of its letters


@lru_cache(maxsize=512)
def formula_svg(latex: str, color: str, size: float, inline: bool = False) -> QSvgRenderer:
    """The formula in a color such as "#1f2937", with letters as tall as those of a font of `size` pixels.

    Its `viewBoxF()` is in pixels, and has the baseline at y = 0. An `inline` one is kept low, to fit in a line of text.
    """
    from neuralplay.gui.widgets.typesetting import svg_of  # only now, since it would slow starting

    return QSvgRenderer(QByteArray(svg_of(latex, color, size, inline).encode()))


@lru_cache(maxsize=512)
def checked_formula_svg(latex: str, color: str, size: float, inline: bool) -> QSvgRenderer | None:
    """For LaTeX that anyone may have written. It is None for what cannot be typeset."""
    from neuralplay.gui.widgets.typesetting import is_harmless

    if not is_harmless(latex):
        return None
    try:
        svg = formula_svg(latex, color, size, inline)
    except Exception:  # ziamath's errors have no class in common
        return None
    box = svg.viewBoxF()
    return svg if 0 < box.width() < LARGEST * size and 0 < box.height() < LARGEST * size else None


def prepare_typesetting() -> None:
    """Load what it needs on another thread, so that the first formula does not freeze the window."""
    Thread(target=import_module, args=["neuralplay.gui.widgets.typesetting"]).start()
