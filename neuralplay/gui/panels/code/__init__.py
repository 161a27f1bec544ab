"""The Code view: the network as plain NumPy."""

from neuralplay.gui.panels.code.panel import CodePanel

__all__ = ["CodePanel"]
