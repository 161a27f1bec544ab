"""Where a chain's boxes go: the trunk in rows, then a row for each branch, and the equation at the foot."""

from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF

from neuralplay.analysis.chain import Chain, Link, Quantity

# The least room for each part. A picture with room to spare is zoomed.
BOX_WIDTH = 66
ARROW_WIDTH = 66
ROW_HEIGHT = 50
FOOT_HEIGHT = 30.0
FEWEST_COLUMNS = 3  # of links, which is the least that a branch can be shortened to
MOST_BRANCHES = 8

# The room that each takes before the picture is zoomed.
ROOMY_LINK = 190
ROOMY_ROW = 78
LARGEST_ZOOM = 1.7


class Arrow(NamedTuple):
    source: Quantity
    link: Link
    room: QRectF  # between its two boxes


class ChainGeometry:
    """All rectangles are in units that `zoom` turns into pixels."""

    def __init__(self, whole: Chain, size: QSizeF) -> None:
        self.chain, self._columns = _fitted(whole, size)
        trunk_rows = ceil(len(self.chain.trunk) / self._columns)
        rows = trunk_rows + len(self.chain.branches)
        self.zoom = _zoom(size, self._columns, rows)
        width = size.width() / self.zoom
        height = size.height() / self.zoom

        self._row_height = min((height - FOOT_HEIGHT) / rows, ROOMY_ROW + 10)
        self._box_width = width / (2 * self._columns + 1)  # a box is as wide as an arrow
        foot_height = FOOT_HEIGHT if self._row_height < ROOMY_ROW else FOOT_HEIGHT + 12
        foot_height = min(foot_height, height - rows * self._row_height)
        self._top = (height - rows * self._row_height - foot_height) / 2
        self.foot = QRectF(0, self._top + rows * self._row_height + 2, width, foot_height - 2)

        self.boxes: list[tuple[Quantity, QRectF]] = []
        self.fork_box = QRectF()
        self.repeats: list[tuple[Quantity, QRectF]] = []  # a row after the first begins with a box from above it
        self.arrows: list[Arrow] = []
        fork = self._place_trunk()
        if self.chain.branches:
            self._place_branches(fork, trunk_rows)

    def _place_trunk(self) -> Quantity:
        """Returns its last quantity."""
        source = self.chain.start
        if self.chain.trunk:
            self.boxes.append((source, self._box(0, 0)))
        for index, link in enumerate(self.chain.trunk):
            row, column = divmod(index, self._columns)
            if row > 0 and column == 0:
                self.repeats.append((source, self._box(row, 0)))
            self._place_arrow(source, link, row, column)
            self.boxes.append((link.to, self._box(row, column + 1)))
            source = link.to
        return source

    def _place_branches(self, fork: Quantity, first_row: int) -> None:
        """The fork and the loss are each one tall box, beside all of the branches."""
        branches = self.chain.branches
        last_row = first_row + len(branches) - 1
        for row, branch in enumerate(branches, start=first_row):
            source = fork
            for column, link in enumerate(branch):
                self._place_arrow(source, link, row, column)
                if link.to.kind != "E":
                    self.boxes.append((link.to, self._box(row, column + 1)))
                source = link.to
        end = len(branches[0])
        self.fork_box = self._box(first_row, 0).united(self._box(last_row, 0))
        if self.chain.trunk:
            self.repeats.append((fork, self.fork_box))
        else:  # the weight itself forks
            self.boxes.append((fork, self.fork_box))
        self.boxes.append((source, self._box(first_row, end).united(self._box(last_row, end))))

    def _place_arrow(self, source: Quantity, link: Link, row: int, column: int) -> None:
        self.arrows.append(Arrow(source, link, self._box(row, column).translated(self._box_width, 0)))

    def _box(self, row: int, column: int) -> QRectF:
        gap = 0.1 * self._row_height
        top = self._top + row * self._row_height
        return QRectF(2 * column * self._box_width, top, self._box_width, self._row_height - gap)


def _fitted(whole: Chain, size: QSizeF) -> tuple[Chain, int]:
    """As much of the chain as has room, and how many links go in a row."""
    columns = max(FEWEST_COLUMNS, int((size.width() - BOX_WIDTH) / (BOX_WIDTH + ARROW_WIDTH)))
    rows = max(2, int((size.height() - FOOT_HEIGHT) / ROW_HEIGHT))
    most_trunk_rows = max(1, rows - 2) if whole.branches else rows
    links = min(len(whole.trunk), columns * most_trunk_rows)
    trunk_rows = ceil(links / columns)
    chain = whole.abridged(columns * most_trunk_rows, min(rows - trunk_rows, MOST_BRANCHES), columns)
    longest_branch = max(map(len, chain.branches), default=0)
    links_in_a_row = ceil(links / max(1, trunk_rows))  # shared out evenly
    return chain, max(links_in_a_row, longest_branch)


def _zoom(size: QSizeF, columns: int, rows: int) -> float:
    """Above 1 only while everything stays roomy, and below 1 only if even the least does not fit."""
    roomy = min(size.width() / ((columns + 0.5) * ROOMY_LINK), size.height() / (rows * ROOMY_ROW + FOOT_HEIGHT))
    least = min(
        size.width() / (columns * (BOX_WIDTH + ARROW_WIDTH) + BOX_WIDTH),
        size.height() / (rows * ROW_HEIGHT + FOOT_HEIGHT),
    )
    return min(max(roomy, 1), least, LARGEST_ZOOM)
