"""What is written under a column. Each function gives several wordings, from the longest to the shortest."""

from collections.abc import Collection

from neuralplay.gui.panels.diagram.pictures.forms import TileRole
from neuralplay.gui.panels.diagram.pictures.numbers import shows_gradients
from neuralplay.gui.session.frame import Frame
from neuralplay.text.translation import _, ngettext


def input_captions(frame: Frame) -> list[str]:
    channels, height, width = frame.network.input_shape
    size = f"{height} × {width}"
    if frame.view.cursor and not frame.view.cursor.updated and frame.now.learning.shift:
        return [_("{size}, shifted").format(size=size), _("shifted"), size]
    if channels > 1:
        return [_("{size}, in colour").format(size=size), size]
    return [size]


def convolution_captions(frame: Frame, layer: int, roles: Collection[TileRole]) -> list[str]:
    network = frame.network
    convolution = network.convolutions[layer]
    _filters, height, width = convolution.sum_shape(network.layout.shapes[layer])
    _filters, pooled_height, pooled_width = network.layout.shapes[layer + 1]
    size = f"{height}×{width}"
    pooled = f"{pooled_height}×{pooled_width}"
    is_pooled = convolution.pool > 1

    if shows_gradients(frame, layer):
        deltas = [_("|δ| at the pool's winners"), _("|δ|, winners")] if is_pooled else [f"|δ| {size}"]
        gradient = "|∂E/∂w|, " if "weights" in roles else ""
        return [gradient + text for text in [*deltas, "|δ|"]] + ["|δ|"]
    if "weights" in roles:
        if is_pooled:
            texts = [_("filter, map {size}, pooled to {pooled}"), _("filter, map {size}, pooled")]
        else:
            texts = [_("filter, map {size}")]
    elif is_pooled:
        texts = [_("maps {size}, pooled to {pooled}")]
    else:
        texts = [_("maps {size}")]
    if is_pooled:
        texts.append("{size} → {pooled}")
    wordings = [text.format(size=size, pooled=pooled) for text in texts] + [size]
    if _is_just_updated(frame) and "weights" in roles:
        return [_("new filters, and their maps"), *wordings]
    return wordings


def dense_captions(frame: Frame, layer: int, roles: Collection[TileRole]) -> list[str]:
    if shows_gradients(frame, layer):
        return ["|∂E/∂w|, |δ|", "|δ|"] if "weights" in roles else ["|δ|"]
    if "weights" in roles:
        if _is_just_updated(frame):
            return [_("each neuron's new weights, and its output"), _("weights, output")]
        return [_("each neuron's weights, and its output"), _("weights, output")]
    if "bar" in roles:
        return []
    count = frame.network.layers[layer].neurons
    return [ngettext("{count} neuron", "{count} neurons", count).format(count=count), str(count)]


def _is_just_updated(frame: Frame) -> bool:
    return frame.view.cursor is not None and frame.view.cursor.updated
