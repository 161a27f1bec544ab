"""The chain rule for the selected weight, as boxes and arrows."""

from neuralplay.gui.panels.chain.panel import ChainPanel

__all__ = ["ChainPanel"]
