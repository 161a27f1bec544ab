"""A plot with a line of text over it, which takes less room than a title along its axis."""

from PySide6.QtCore import QMarginsF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSimpleTextItem

from neuralplay.gui.plotting.canvas import FONT_SIZE
from neuralplay.gui.plotting.plot import Plot
from neuralplay.gui.style import theme

CAPTION_HEIGHT = 19  # pixels
AXIS_WIDTH = 44  # which holds 1e−12


class CaptionedPlot(Plot):
    def __init__(self, caption: str, explanation: str, color: str, right_margin: int = 2) -> None:
        super().__init__(caption, explanation)
        self.setMinimumHeight(theme.px(56))
        self.set_margins(QMarginsF(0, theme.px(CAPTION_HEIGHT), right_margin, 0))
        self.left.setWidth(theme.px(AXIS_WIDTH))
        text = QGraphicsSimpleTextItem(caption, self.sheet)
        text.setFont(theme.font(FONT_SIZE))
        text.setBrush(theme.tint(color, 1))
        text.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)


def layer_names(count: int) -> list[str]:
    """The hidden layers have numbers, and the output is y."""
    return [*(str(number) for number in range(1, count)), "y"]
