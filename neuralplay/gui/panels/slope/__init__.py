"""The loss against one weight, with the point where the network stands and its tangent."""

from neuralplay.gui.panels.slope.panel import SlopePanel

__all__ = ["SlopePanel"]
