"""The window. This is the only package that uses Qt."""

import PySide6.QtCore  # noqa: F401  (before pyqtgraph, which would otherwise prefer a PyQt that it finds)
