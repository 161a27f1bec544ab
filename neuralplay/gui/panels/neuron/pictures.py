"""Which pictures a neuron on pictures shows at each stage, and in which colours."""

from functools import partial
from typing import Literal

import numpy as np

from neuralplay.analysis.places import FilterMaps, place_of
from neuralplay.core.arrays import Array
from neuralplay.experiment.cell import Cell
from neuralplay.experiment.stepper import Stage
from neuralplay.experiment.weight import Weight, is_filter, weight_name
from neuralplay.gui.panels.neuron.grid import Cells
from neuralplay.gui.plotting import shading
from neuralplay.gui.plotting.pictures import is_ink
from neuralplay.gui.plotting.shading import Pixels
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.text.numbers import format_fine, format_fixed
from neuralplay.text.translation import N_, _

Phase = Literal["waiting", "forward", "backward", "update"]
DECIMALS = 2  # in a cell
STRENGTH = 0.7  # of the colours, so that numbers can be read on them
COLOR_NAMES = (N_("red"), N_("green"), N_("blue"))


def phase_of(frame: Frame, layer: int) -> Phase:
    """How far the step-through has taken a layer. Outside the step-through, it is forward."""
    cursor = frame.view.cursor
    if cursor is None:
        return "forward"
    if cursor.updated:
        return "update"
    if cursor.has_done(Stage("backward", layer)):
        return "backward"
    return "forward" if cursor.has_done(Stage("forward", layer)) else "waiting"


class Pictures:
    """Those of one cell, or one dense neuron, in one frame. A filter shows only the channel of the chosen weight."""

    def __init__(self, frame: Frame, cell: Cell, source: int) -> None:
        self._frame = frame
        self._node = cell.node
        self._place = place_of(cell)
        self._source = source
        self.phase = phase_of(frame, cell.node.layer)
        self.shape = frame.network.layout.weight_shape(cell.node.layer)
        self.channel, self.row, self.column = map(int, np.unravel_index(source, self.shape))
        self.maps: FilterMaps | None = None
        self.first_source = 0  # of the weights on show
        self._shown = slice(None)  # channels
        if is_filter(frame.network, cell.node):
            self.maps = FilterMaps(frame.network, frame.probed, cell.node, frame.column)
            self.first_source = self.channel * self.maps.layer.size**2
            self._shown = slice(self.channel, self.channel + 1)

    @property
    def channel_name(self) -> str:
        if self._node.layer == 0 and self.shape[0] == len(COLOR_NAMES):
            return _(COLOR_NAMES[self.channel])
        return _("channel {channel}").format(channel=self.channel + 1)

    def weights(self) -> Cells:
        layer, neuron = self._node
        frame = self._frame
        weights = frame.matrices[layer][neuron, :-1].reshape(self.shape)
        frozen = frame.network.split(frame.now.frozen)[layer][neuron, :-1].reshape(self.shape)
        caption = _("new weights") if self.phase == "update" else _("weights")
        colors = _signed(weights)[self._shown]
        chosen = self._source - self.first_source
        return Cells(caption, weights[self._shown], colors, self._write, chosen, frozen=frozen[self._shown])

    def given(self) -> Cells | None:
        """What the weights multiply. On a filter's way back, it is what the chosen one multiplied at each place."""
        if self.phase in ("waiting", "update"):
            return None
        layer = self._node.layer
        x = self._frame.probed.layers[layer].x[:-1, self._frame.column]
        of_pixels = _grey if is_ink(self._frame.data) else _as_light
        color = partial(of_pixels if layer == 0 else _signed, largest=float(np.abs(x).max()))
        if self.maps is None:
            given = x.reshape(self.shape)
            return Cells(_("what it is given"), given, color(given), self._write, self._source)
        if self.phase == "backward":
            seen = self.maps.seen_by(self._source)[None]
            name = weight_name(self._frame.network, Weight(*self._node, self._source))
            return Cells(_("what {weight} saw").format(weight=name), seen, color(seen), self._write, self._cell_index())
        patch = self.maps.patch(self._place)[self._shown]
        caption = _("pixels under it") if layer == 0 else _("cells under it")
        return Cells(caption, patch, color(patch), self._write, padding=self.maps.padding(self._place)[None])

    def map(self) -> Cells | None:
        """A filter's activations or, on the way back, its δs."""
        if self.maps is None or self.phase in ("waiting", "update"):
            return None
        if self.phase == "forward":
            a = self.maps.a[None]
            return Cells(_("its map"), a, _signed(a), self._write, self._cell_index())
        delta = self.maps.delta[None]
        return Cells(_("δ of each cell"), delta, _gradient_colors(delta), self._write_small, self._cell_index())

    def products(self) -> Cells | None:
        """The terms of a dense neuron's sum."""
        if self.maps is not None or self.phase != "forward":
            return None
        layer, neuron = self._node
        buffers = self._frame.probed.layers[layer]
        terms = (buffers.W[neuron, :-1] * buffers.x[:-1, self._frame.column]).reshape(self.shape)
        return Cells(_("their products"), terms, _signed(terms), self._write, self._source)

    def parts(self) -> Cells | None:
        """Each channel's part of a filter's sum, if it has several. Until they are worked out, they are blank."""
        if self.maps is None or self.shape[0] == 1:
            return None
        parts = self.maps.parts(self._place)[None, None]
        if self.phase in ("waiting", "update"):
            numbers = np.arange(1.0, parts.size + 1)[None, None]
            return Cells("", numbers, _signed(np.zeros_like(parts)), "{:g}".format, self.channel)
        return Cells("", parts, _signed(parts), self._write, self.channel)

    def _cell_index(self) -> int:
        assert self.maps is not None
        return int(np.ravel_multi_index(self._place, self.maps.z.shape))

    def _write(self, value: float) -> str:
        return self._frame.conceal(value, format_fixed(value, DECIMALS))

    def _write_small(self, value: float) -> str:
        return self._frame.conceal(value, format_fine(value, DECIMALS) if value else "0")


def _shares(values: Array, largest: float | None = None) -> Array:
    """From −1 to 1."""
    if largest is None:
        largest = float(np.abs(values).max())
    with np.errstate(all="ignore"):
        return np.nan_to_num(values / largest).clip(-1, 1)


def _signed(values: Array, largest: float | None = None) -> Pixels:
    return shading.signed(_shares(values, largest), STRENGTH)


def _grey(values: Array, largest: float) -> Pixels:
    return shading.toward(theme.colors.ink, STRENGTH * np.abs(_shares(values, largest)))


def _as_light(values: Array, largest: float) -> Pixels:
    """In a photo, a larger number is a brighter pixel."""
    levels = 255 * np.abs(_shares(values, largest))
    return shading.opaque(np.stack([levels] * 3, axis=-1))


def _gradient_colors(values: Array) -> Pixels:
    """Violet above 0, and orange below. The square root lets the small ones be seen."""
    amounts = np.sqrt(np.abs(_shares(values)))
    violet = shading.toward(theme.colors.gradient, amounts)
    orange = shading.toward(theme.colors.negative, amounts)
    return np.where(values > 0, violet, orange)
