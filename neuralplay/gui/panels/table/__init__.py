"""Each row's target beside the network's output. For a gate, this is its truth table."""

from neuralplay.gui.panels.table.panel import TablePanel, TruthTable

__all__ = ["TablePanel", "TruthTable"]
