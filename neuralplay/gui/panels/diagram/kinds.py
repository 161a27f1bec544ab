"""How each kind of layer is laid out and painted in the diagram."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QPainter

from neuralplay.core.layers import Dense, Layer
from neuralplay.core.layout import Layout
from neuralplay.gui.panels.diagram import dense
from neuralplay.gui.panels.diagram.parts import Edge, EdgeGroup, LayerColumn
from neuralplay.gui.panels.diagram.spacing import Spacing
from neuralplay.gui.session.frame import Frame


class LayerDrawing(NamedTuple):
    """A layer's column, and the edges that come into it. See dense.py for what each function is given."""

    place_column: Callable[[Spacing, int, int, int], LayerColumn]
    place_edges: Callable[[Layout, LayerColumn, LayerColumn], list[Edge]]
    paint_column: Callable[[QPainter, Frame, LayerColumn], None]
    paint_edges: Callable[[QPainter, Frame, EdgeGroup, Edge | None, float], None]


LAYER_DRAWINGS: dict[type[Layer], LayerDrawing] = {
    Dense: LayerDrawing(dense.place_column, dense.place_edges, dense.paint_column, dense.paint_edges)
}
