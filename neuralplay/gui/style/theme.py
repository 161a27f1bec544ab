"""Colours and sizes. Blue is positive, orange negative, violet gradients, pink the test rows and teal validation."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.resources import files
from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication


class Colors(NamedTuple):
    """A theme's colours, each as "#rrggbb"."""

    window: str
    card: str
    well: str  # a box within a card
    line: str
    faint: str
    muted: str
    ink: str
    positive: str
    negative: str
    positive_text: str
    negative_text: str
    gradient: str
    test: str  # the test rows' curve and scores
    validation: str  # the validation rows', and the best epoch
    highlight: str
    good: str
    bad: str
    notice: str
    others: tuple[str, ...]  # for a third class and more
    pins: tuple[str, ...]  # for the pinned runs, which must not look like the present curves or the landscape

    def of_class(self, index: int) -> str:
        cycle = (self.negative, self.positive, *self.others)
        return cycle[index % len(cycle)]

    def of_text(self, value: float) -> str:
        """The colour in which a number is written, by its sign."""
        if value > 0:
            return self.positive_text
        if value < 0:
            return self.negative_text
        return self.muted


LIGHT = Colors(
    window="#eef0f4", card="#ffffff", well="#f4f5f9", line="#dde1e8", faint="#9aa3b2", muted="#636d7e",
    ink="#1b222e", positive="#2f6fde", negative="#f08a24", positive_text="#2563d4", negative_text="#b35c00",
    gradient="#7b3fd4", test="#d23c78", validation="#0083a3",
    highlight="#ede7fa", good="#1a7f45", bad="#c53030", notice="#fff4dc",
    others=("#1f9d6b", "#d6457f", "#8a63d2", "#b39b00", "#17a2b8", "#8d5a3b", "#64748b", "#7cb518"),
    pins=("#1f9d6b", "#b39b00", "#8d5a3b", "#64748b", "#7cb518"),
)  # fmt: skip
DARK = Colors(
    window="#12161d", card="#1c222c", well="#252c38", line="#364050", faint="#6b7688", muted="#a0aabb",
    ink="#e9edf3", positive="#5b93f5", negative="#f5993d", positive_text="#82aefb", negative_text="#f7ad62",
    gradient="#b48cf5", test="#f27aa9", validation="#3cc3e8",
    highlight="#372d52", good="#55c98a", bad="#f58080", notice="#40371f",
    others=("#3cc48d", "#ee6fa1", "#a888ea", "#d4bd2a", "#3cc3d8", "#bb8866", "#94a3b8", "#9bd435"),
    pins=("#3cc48d", "#d4bd2a", "#bb8866", "#94a3b8", "#9bd435"),
)  # fmt: skip

BACKING_OPACITY = 0.8

# These are in resources/fonts, so that text has the same size on every system.
# Each letter comes from the first family that has it, or else from one of the system's.
TEXT_FONTS = ["DejaVu Sans", "NanumBarunGothic"]
FIXED_FONTS = ["DejaVu Sans Mono", *TEXT_FONTS]

# The look that is in force. `apply` sets it.
colors = LIGHT
scale = 1.0
line_scale = 1.0  # by which every line of a plot or a diagram is wider
is_printing = False
_pixel_ratio = 1.0


def px(size: float) -> int:
    """A length in pixels, at the present text size."""
    return round(size * scale)


def font(size: float = 12, bold: bool = False) -> QFont:
    result = QApplication.font()
    result.setPixelSize(px(size))
    result.setWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
    return result


def fixed_font(size: float) -> QFont:
    """For code: all of its letters are equally wide."""
    result = font(size)
    result.setFamilies(FIXED_FONTS)
    return result


def tint(color: str, alpha: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(alpha)
    return result


def backing() -> QColor:
    """What lies behind text or a button on a plot, to keep it readable over curves."""
    return tint(colors.card, BACKING_OPACITY)


def pen(color: str | QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """On screen it is cosmetic, which Qt draws fastest. In a figure it must grow with the picture."""
    if not is_printing:
        width *= line_scale
    if width > 1 and not is_printing:
        width *= _pixel_ratio  # a cosmetic pen counts the screen's own pixels
    if not isinstance(color, str):
        color = color.name(QColor.NameFormat.HexArgb)  # a QColor cannot be a key of the cache
    return _pen(color, width, style, not is_printing)


def hairline(color: str | QColor) -> QPen:
    """A pen of one pixel, however wide the other lines are."""
    return _pen(QColor(color).name(QColor.NameFormat.HexArgb), 1, Qt.PenStyle.SolidLine, not is_printing)


@lru_cache(maxsize=512)
def _pen(color: str, width: float, style: Qt.PenStyle, cosmetic: bool) -> QPen:
    result = QPen(QColor(color), width, style, Qt.PenCapStyle.FlatCap)
    result.setCosmetic(cosmetic)
    return result


@contextmanager
def printing() -> Iterator[None]:
    """Within this, what is painted is for an exported figure, and not for the screen."""
    global is_printing
    is_printing = True
    try:
        yield
    finally:
        is_printing = False


def icon(name: str, color: str = "", color_on: str = "") -> QIcon:
    """`color_on` is for a button that is checked."""
    made = QIcon(_drawing(name, color or colors.ink, scale))
    made.addPixmap(_drawing(name, colors.faint, scale), QIcon.Mode.Disabled)
    if color_on:
        made.addPixmap(_drawing(name, color_on, scale), QIcon.Mode.Normal, QIcon.State.On)
    return made


@cache
def _drawing(name: str, color: str, text_scale: float) -> QPixmap:
    path = _icon_paths()[name]
    fill = color if path.endswith("!") else "none"
    style = f'fill="{fill}" stroke="{color}" stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round"'
    svg = f'<svg viewBox="0 0 24 24"><path d="{path.rstrip("!")}" {style}/></svg>'

    side = round(48 * text_scale)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg.encode()).render(painter)
    return pixmap


@cache
def _icon_paths() -> dict[str, str]:
    """The SVG path of each icon. One that ends in "!" is filled."""
    return tomllib.loads(files("neuralplay.resources").joinpath("icons.toml").read_text("utf-8"))


def apply(app: QApplication, dark: bool, text_scale: float = 1.0, lines: float = 1.0) -> None:
    """Set the look for the widgets that are made from now on."""
    global colors, scale, line_scale, _pixel_ratio
    colors = DARK if dark else LIGHT
    scale = text_scale
    line_scale = lines
    _pixel_ratio = app.devicePixelRatio()
    _set_up_once(app)
    app.setFont(_base_font())
    app.setPalette(_palette())


@cache
def _set_up_once(app: QApplication) -> None:
    """Setting the style again would take half a second, in which Qt restyles every widget."""
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(files("neuralplay.resources").joinpath("icon.svg"))))
    for file in files("neuralplay.resources").joinpath("fonts").iterdir():
        if file.name.endswith(".ttf"):
            QFontDatabase.addApplicationFont(str(file))


def _base_font() -> QFont:
    base = font(12)
    base.setFamilies(TEXT_FONTS)
    return base


def _palette() -> QPalette:
    Role = QPalette.ColorRole
    palette = QPalette(QColor(colors.card), QColor(colors.card))
    for role in Role.WindowText, Role.Text, Role.ButtonText, Role.HighlightedText, Role.ToolTipText:
        palette.setColor(role, QColor(colors.ink))
    for role in Role.Base, Role.ToolTipBase:
        palette.setColor(role, QColor(colors.card))
    palette.setColor(Role.Highlight, QColor(colors.highlight))
    palette.setColor(Role.PlaceholderText, QColor(colors.faint))
    palette.setColor(Role.Link, QColor(colors.positive_text))
    for role in Role.WindowText, Role.Text, Role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colors.faint))
    return palette


def style_sheet() -> str:
    """Put it on a window once its widgets are made: under one, each move to a new parent restyles a widget."""
    sheet = Template(files("neuralplay.resources").joinpath("style.qss").read_text(encoding="utf-8"))
    return sheet.substitute(colors._asdict(), backing=backing().name(QColor.NameFormat.HexArgb))
