"""Reads what a widget shows: its colours, its blocks of colour and its words. Places are (x, y) in its pixels."""

from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PySide6.QtCore import QBuffer, QPoint, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QTransform
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsView

HUES = {"orange": 30, "yellow": 60, "green": 150, "blue": 218, "violet": 265, "pink": 335}  # in degrees
CLASS_COLOURS = np.array(["orange", "blue", "green"])
SVG = "{http://www.w3.org/2000/svg}"


def colour_name(rgb):
    """One of the HUES, or else black, grey or white. A plot's grid is pale enough to count as white."""
    if max(rgb) - min(rgb) > 32:
        hue = QColor(*map(int, rgb)).hue()
        return min(HUES, key=lambda name: abs((HUES[name] - hue + 180) % 360 - 180))
    if max(rgb) < 110:
        return "black"
    return "grey" if np.mean(rgb) < 218 else "white"


def signed_colours(values):
    return np.where(np.asarray(values) > 0, "blue", "orange")


def grid(xs, ys, side=15):
    """Points, (side², 2), that cover a range across and a range up."""
    return np.array([(x, y) for y in np.linspace(*ys, side) for x in np.linspace(*xs, side)])


def on_plot(plot, points):
    """The places of data points."""
    return np.array([plot.mapFromScene(plot.box.mapViewToScene(QPointF(*point))).toTuple() for point in points])


def on_tile(box, points):
    """The places of data points in a small picture of the plane from −6 to 6."""
    return box.center().toTuple() + np.asarray(points) / 12 * (box.width(), -box.height())


def cell_centres(box, side):
    """The places of a square picture's cells, in reading order."""
    shares = (0.5 / side, 1 - 0.5 / side)
    return box.topLeft().toTuple() + grid(shares, shares, side) * (box.width(), box.height()) - 0.5


class Picture:
    """A widget's pixels, as they are at present."""

    def __init__(self, widget):
        image = widget.grab().toImage().scaled(widget.size()).convertToFormat(QImage.Format.Format_RGBX8888)
        self.rgb = np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)

    def around(self, place, across, up):
        """The pixels within reach of a place, (pixels, 3)."""
        x, y = np.round(place).astype(int)
        assert 0 <= x < self.rgb.shape[1] and 0 <= y < self.rgb.shape[0], f"{place} is out of sight"
        return self.rgb[max(y - up, 0) : y + up + 1, max(x - across, 0) : x + across + 1].reshape(-1, 3)

    def fills(self, places, reach=1):
        """The usual pixel around each place, which a thin line does not change."""
        return np.array([np.median(self.around(place, reach, reach), axis=0) for place in places])

    def colours(self, places, reach=1):
        return np.array([colour_name(rgb) for rgb in self.fills(places, reach)])

    def darkness(self, places, reach=1):
        return 255 - self.fills(places, reach).mean(axis=1)

    def colours_near(self, place, across=2, up=2):
        return {colour_name(rgb) for rgb in self.around(place, across, up)}

    def line_colour(self, place):
        """That of the darkest pixel near a place."""
        return colour_name(min(self.around(place, 2, 2), key=sum))

    def has_line(self, places, colour, across=2):
        return all(colour in self.colours_near(place, across) for place in places)

    def blocks(self):
        """The boxes of what is neither background nor as thin as text, in reading order."""
        is_painted = (self.rgb < 253).any(axis=2)
        is_solid = sliding_window_view(is_painted, (11, 11)).all(axis=(2, 3))
        return [
            QRectF(left, top, right - left + 10, bottom - top + 10)
            for top, bottom in _runs(is_solid.any(axis=1))
            for left, right in _runs(is_solid[top:bottom].any(axis=0))
        ]


def _runs(flags):
    """The start and the end of each run of True."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


def assert_mostly(found, expected):
    """A few places may lie under a point or a label. No one colour could pass alone."""
    assert np.unique(expected, return_counts=True)[1].max() < 0.88 * len(expected)
    assert np.mean(found == expected) > 0.95


def assert_darker_where_larger(darkness, values):
    ranks = [np.searchsorted(np.sort(each), each) for each in (darkness, values)]
    assert np.corrcoef(ranks)[0, 1] > 0.85


def assert_shows_signed(picture, places, values, reach=1):
    """Values from −1 to 1 run from orange, through the background, to blue."""
    is_clear = abs(values) > 0.5
    assert_mostly(picture.colours(places[is_clear], reach), signed_colours(values[is_clear]))
    fills = picture.fills(places, reach)
    assert np.corrcoef(fills[:, 2] - fills[:, 0], values)[0, 1] > 0.95


def assert_shows_classes(picture, places, probabilities):
    second, best = np.sort(probabilities, axis=1)[:, -2:].T
    is_clear = best - second > 0.4
    winners = probabilities[is_clear].argmax(axis=1)
    assert len(set(winners)) == probabilities.shape[1]
    assert_mostly(picture.colours(places[is_clear]), CLASS_COLOURS[winners])


class Word(NamedTuple):
    text: str
    x: float  # of its centre
    y: float


def words(widget):
    """Every text that a widget paints. Painted as SVG, it can be read whatever the font."""
    found = []
    for group in ElementTree.fromstring(_as_svg(widget)).iter(SVG + "g"):
        for text in group.findall(SVG + "text"):
            transform = QTransform(*map(float, group.get("transform").removeprefix("matrix(")[:-1].split(",")))
            font = QApplication.font()
            font.setPixelSize(round(float(text.get("font-size"))))
            metrics = QFontMetricsF(font)
            start = QPointF(float(text.get("x")), float(text.get("y")))
            centre = start + QPointF(metrics.horizontalAdvance(text.text), -metrics.capHeight()) / 2
            found.append(Word(text.text.strip(), *transform.map(centre).toTuple()))
    return found


def word(widget, beginning):
    """The one text that begins so."""
    (found,) = [each for each in words(widget) if each.text.startswith(beginning)]
    return found


def nearest(some_words, place):
    return min(some_words, key=lambda each: np.hypot(each.x - place[0], each.y - place[1])).text


def key_colours(picture, name):
    """The colours of a name in a legend, and of the sample beside it."""
    return picture.colours_near((name.x, name.y), across=45, up=3)


def _as_svg(widget):
    buffer, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(buffer)
    svg.setSize(widget.size())
    svg.setResolution(widget.logicalDpiX())
    with QPainter(svg) as painter:
        if isinstance(widget, QGraphicsView):
            for item in widget.scene().items():  # what is cached would come out as pixels
                item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            widget.scene().render(painter, QRectF(widget.rect()), widget.mapToScene(widget.rect()).boundingRect())
        else:
            widget.render(painter, QPoint())
    return bytes(buffer.data().data())
