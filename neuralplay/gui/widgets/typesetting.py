"""From LaTeX to SVG, by ziamath. Importing this takes a tenth of a second, so only formula.py does, once it must."""

import re
from typing import Any
from xml.etree import ElementTree

from latex2mathml.symbols_parser import convert_symbol
from PySide6.QtGui import QFontMetricsF, QPainterPath
from ziafont.fonttypes import BBox
from ziamath.config import config
from ziamath.nodes.mnode import Mnode
from ziamath.tex import tex2mml
from ziamath.zmath import Math

from neuralplay.gui.style import theme

config.svg2 = False  # Qt reads SVG 1.1

MOST_CHARACTERS = 500
MOST_WORK = 1500  # about a third of a second. A letter outside all brackets counts as 1.
OPENING = ("{", r"\left", r"\begin")
CLOSING = ("}", r"\right", r"\end")
# Beside these, any symbol may be used. None of them defines a command, takes a length or names an address.
COMMANDS = re.compile(
    r"[dt]?frac|binom|sqrt|left|right|middle|[bB]igg?[lr]?|q?quad|text(rm|bf|it|tt|sf)?|math(rm|bf|it|tt|sf|bb|cal)"
    r"|boldsymbol|operatorname|(wide)?(hat|tilde)|bar|vec|d?dot|(over|under)(line|brace|set)|stackrel|boxed|not"
    r"|(display|text)style|(no)?limits|[lc]?dots|[lr][vV]ert|xrightarrow|(begin|end)"
    r"|(sin|cos|tan)h?|exp|ln|log|max|min|lim|arg|det|[lg]t|ne|to|gets|implies|iff"
)
ENVIRONMENT = re.compile(r"\\begin\s*(?!\{([pbvB]?matrix|cases|aligned|array\}\{[lcr|]+)\})")
OUTLINE_SIZE = 100  # at which words are traced, so that no hinting bends them
WORD_SCALE = 0.88  # Korean letters look larger than Latin ones of their size


def svg_of(latex: str, color: str, size: float, inline: bool) -> str:
    mathml = ElementTree.fromstring(tex2mml(latex, inline=inline))
    mathml.set("mathcolor", color)
    for element in mathml.iter():
        if re.search("[\u1100-\u11ff\u3040-\ud7af]", element.text or ""):
            element.tag = "words"
    return Math(mathml, size).svg()


def is_harmless(latex: str) -> bool:
    """Whether it is sure to be quick to typeset, and to do nothing else."""
    if len(latex) > MOST_CHARACTERS or ENVIRONMENT.search(latex):
        return False
    tokens = re.findall(r"\\[a-zA-Z]+|\\.|\S", latex)
    commands = [token for token in tokens if token[1:].isalpha()]
    are_known = all(COMMANDS.fullmatch(command[1:]) or convert_symbol(command) for command in commands)
    return are_known and _work(tokens) <= MOST_WORK


def _work(tokens: list[str]) -> int:
    """What lies within brackets may be laid out twice, so each level of them doubles the time."""
    depth = 0
    work = 0
    for token in tokens:
        if token in OPENING:
            depth += 1
        elif token in CLOSING:
            depth = max(depth - 1, 0)
        work += 2**depth
    return work


class TracedWords(Mnode, tag="words"):
    """Words in a script that the formulas' font lacks, such as Korean. They are traced from the window's font."""

    def __init__(self, element: ElementTree.Element, parent: Mnode, **options: Any) -> None:
        super().__init__(element, parent, **options)
        font = theme.font()
        font.setPixelSize(OUTLINE_SIZE)
        text = element.text or ""
        self._outline = QPainterPath()
        self._outline.addText(0, 0, font, text)
        self._scale = WORD_SCALE * self.glyphsize / OUTLINE_SIZE
        ink = self._outline.boundingRect()
        width = QFontMetricsF(font).horizontalAdvance(text)
        self.bbox = BBox(0, width * self._scale, -ink.bottom() * self._scale, -ink.top() * self._scale)

    def draw(self, x: float, y: float, svg: ElementTree.Element) -> tuple[float, float]:
        shapes = []
        for polygon in self._outline.toSubpathPolygons():
            corners = [f"{point.x():.1f} {point.y():.1f}" for point in polygon.toList()]
            shapes.append(f"M {' L '.join(corners)} Z")
        transform = f"translate({x} {y}) scale({self._scale})"
        ElementTree.SubElement(svg, "path", d=" ".join(shapes), transform=transform, fill=self.style.mathcolor)
        return x + self.bbox.xmax, y
