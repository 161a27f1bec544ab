"""The Matrices view."""

from neuralplay.gui.panels.matrices.panel import MatricesPanel

__all__ = ["MatricesPanel"]
