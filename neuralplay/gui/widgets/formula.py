"""Formulas, typeset from LaTeX. Typesetting one takes about 20 ms, so they hold symbols and never a live number."""

import warnings
from functools import lru_cache

from PySide6.QtCore import QByteArray
from PySide6.QtSvg import QSvgRenderer


@lru_cache(maxsize=512)
def formula_svg(latex: str, color: str, size: float) -> QSvgRenderer:
    """The formula in a color such as "#1f2937", with letters as tall as those of a font of `size` pixels.

    Its `viewBoxF()` is in pixels, and has the baseline at y = 0.
    """
    # Only now, since it would add a tenth of a second to starting.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of how it finds its font
        from ziamath.config import config
        from ziamath.zmath import Latex

    config.svg2 = False  # Qt reads SVG 1.1
    svg = Latex(latex, size=size, color=color).svg()
    return QSvgRenderer(QByteArray(svg.encode()))
