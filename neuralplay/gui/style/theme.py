"""Colours and sizes. Blue is positive, orange is negative, and violet is gradients."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.resources import files
from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication


class Colors(NamedTuple):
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
    highlight: str
    good: str
    bad: str
    notice: str
    others: tuple[str, ...]  # for a third class and more

    def of_class(self, index: int) -> str:
        cycle = (self.negative, self.positive, *self.others)
        return cycle[index % len(cycle)]

    def of_text(self, value: float) -> str:
        return self.positive_text if value > 0 else self.negative_text if value < 0 else self.muted


LIGHT = Colors(
    window="#eef0f4", card="#ffffff", well="#f4f5f9", line="#dde1e8", faint="#9aa3b2", muted="#636d7e",
    ink="#1b222e", positive="#2f6fde", negative="#f08a24", positive_text="#2563d4", negative_text="#b35c00",
    gradient="#7b3fd4", highlight="#ede7fa", good="#1a7f45", bad="#c53030", notice="#fff4dc",
    others=("#1f9d6b", "#d6457f", "#8a63d2", "#b39b00", "#17a2b8", "#8d5a3b", "#64748b", "#7cb518"),
)  # fmt: skip
DARK = Colors(
    window="#12161d", card="#1c222c", well="#252c38", line="#364050", faint="#6b7688", muted="#a0aabb",
    ink="#e9edf3", positive="#5b93f5", negative="#f5993d", positive_text="#82aefb", negative_text="#f7ad62",
    gradient="#b48cf5", highlight="#372d52", good="#55c98a", bad="#f58080", notice="#40371f",
    others=("#3cc48d", "#ee6fa1", "#a888ea", "#d4bd2a", "#3cc3d8", "#bb8866", "#94a3b8", "#9bd435"),
)  # fmt: skip

KOREAN_FONTS = ["Noto Sans CJK KR", "NanumBarunGothic", "Malgun Gothic", "Apple SD Gothic Neo"]

colors = LIGHT
scale = 1.0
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


def tint(color: str, alpha: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(alpha)
    return result


def pen(color: str | QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """On screen it is cosmetic, which Qt draws fastest. In a figure it must grow with the picture."""
    if width > 1 and not is_printing:
        width *= _pixel_ratio  # a cosmetic pen counts the screen's own pixels
    return _pen(
        color if isinstance(color, str) else color.name(QColor.NameFormat.HexArgb), width, style, not is_printing
    )


@lru_cache(maxsize=512)
def _pen(color: str, width: float, style: Qt.PenStyle, cosmetic: bool) -> QPen:
    result = QPen(QColor(color), width, style, Qt.PenCapStyle.FlatCap)
    result.setCosmetic(cosmetic)
    return result


@contextmanager
def printing() -> Iterator[None]:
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
    path = _paths()[name]
    style = f'fill="{color if path.endswith("!") else "none"}" stroke="{color}" stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round"'
    pixmap = QPixmap(side := round(48 * text_scale), side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(f'<svg viewBox="0 0 24 24"><path d="{path.rstrip("!")}" {style}/></svg>'.encode()).render(painter)
    return pixmap


@cache
def _paths() -> dict[str, str]:
    return tomllib.loads(files("neuralplay.resources").joinpath("icons.toml").read_text("utf-8"))


def apply(app: QApplication, dark: bool, text_scale: float = 1.0) -> None:
    """Set the look for the widgets that are made from now on."""
    global colors, scale, _pixel_ratio
    _pixel_ratio = app.devicePixelRatio()
    colors, scale = DARK if dark else LIGHT, text_scale
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(files("neuralplay.resources").joinpath("icon.svg"))))
    base, system_family = font(12), QFontInfo(QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)).family()
    base.setFamilies(list(dict.fromkeys(["Inter", system_family, *KOREAN_FONTS])))
    app.setFont(base)
    palette, role = QPalette(QColor(colors.card), QColor(colors.card)), QPalette.ColorRole
    for color, roles in {
        colors.ink: (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
        colors.card: (role.Base, role.ToolTipBase),
        colors.highlight: (role.Highlight,),
        colors.faint: (role.PlaceholderText,),
        colors.positive_text: (role.Link,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in role.WindowText, role.Text, role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colors.faint))
    app.setPalette(palette)


def style_sheet() -> str:
    """Put it on a window once its widgets are made: under one, each move to a new parent restyles a widget."""
    sheet = Template(files("neuralplay.resources").joinpath("style.qss").read_text(encoding="utf-8"))
    return sheet.substitute(colors._asdict())
