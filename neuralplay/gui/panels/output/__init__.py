"""The output panel, with its legend and its brushes."""
