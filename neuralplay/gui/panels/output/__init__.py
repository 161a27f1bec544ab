"""The output panel, with its points, its legend and its brushes."""
