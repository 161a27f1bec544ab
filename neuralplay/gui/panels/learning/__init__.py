"""How the network learns. Each setting takes effect at the next batch."""

from neuralplay.gui.panels.learning.panel import LearningPanel

__all__ = ["LearningPanel"]
