"""Plots, on pyqtgraph."""

import PySide6.QtCore  # noqa: F401  (before pyqtgraph, which would otherwise prefer a PyQt that it finds)
from pyqtgraph.util.garbage_collector import GarbageCollector

__all__ = ["GarbageCollector"]
