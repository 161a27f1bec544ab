"""How each kind of layer is drawn as pictures."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from neuralplay.core.layers import Conv, Dense, Layer
from neuralplay.core.network import Network
from neuralplay.gui.panels.diagram.pictures import captions, forms
from neuralplay.gui.panels.diagram.pictures.forms import Form, Room, TileRole
from neuralplay.gui.session.frame import Frame


class LayerDrawing(NamedTuple):
    forms: Callable[[Network, int, Room], list[Form]]  # the plainest comes first
    captions: Callable[[Frame, int, Collection[TileRole]], list[str]]  # the longest comes first


LAYER_DRAWINGS: dict[type[Layer], LayerDrawing] = {
    Dense: LayerDrawing(forms.dense_forms, captions.dense_captions),
    Conv: LayerDrawing(forms.convolution_forms, captions.convolution_captions),
}
