"""The space beside a lesson's card, shared by the few panels that its step names."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from neuralplay.gui.widgets.panel import Card

SQUARE = {"output", "pad", "hidden", "errors", "landscape"}  # panels that want height as much as width
WIDE = {"chain"}  # and those that want the whole width
LEAST_SIDE = 120  # of a card
ROW_SHARES = (5, 3)  # of the height


class GridPlace(NamedTuple):
    """A card's place in a grid of two rows and two columns."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1


WHOLE = GridPlace(0, 0, rows=2, columns=2)
TOP = GridPlace(0, 0, columns=2)
BOTTOM = GridPlace(1, 0, columns=2)
LEFT = GridPlace(0, 0, rows=2)
RIGHT = GridPlace(0, 1, rows=2)
QUARTERS = [GridPlace(0, 0), GridPlace(0, 1), GridPlace(1, 0), GridPlace(1, 1)]


class Spotlight(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.cards: list[Card] = []  # each is made when it is first needed
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)
        self.hide()

    def cards_for(self, names: Sequence[str]) -> list[Card]:
        """A card in its place for each of these panels, of which there are four at most."""
        while len(self.cards) < len(names):
            card = Card()
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # the grid alone decides
            card.setMinimumSize(LEAST_SIDE, LEAST_SIDE)
            self.cards.append(card)
        for card, place in zip(self.cards, _places(names), strict=False):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *place)
        for index, share in enumerate(ROW_SHARES):
            self._grid.setRowStretch(index, share)
            self._grid.setColumnStretch(index, 1)
        return self.cards[: len(names)]

    def fill_with(self, card: Card) -> None:
        """Give one of its cards the whole space, until `cards_for` shares it out again."""
        self._grid.removeWidget(card)
        self._grid.addWidget(card, *WHOLE)


def _places(names: Sequence[str]) -> list[GridPlace]:
    match len(names):
        case 1:
            return [WHOLE]
        case 2 if SQUARE.intersection(names) and not WIDE.intersection(names):
            return [LEFT, RIGHT]
        case 2:
            return [TOP, BOTTOM]
        case 3 if names[0] in WIDE:
            return [TOP, *QUARTERS[2:]]
        case 3:
            return [*QUARTERS[:2], BOTTOM]
    return QUARTERS[: len(names)]
