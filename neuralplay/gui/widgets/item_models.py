"""Short names for two of the types that Qt's item models and delegates take."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex  # the place of a cell
Role = Qt.ItemDataRole  # what is asked about a cell: its text, its colour and so on
