"""The commands of the menu bar, and what opening and exporting do."""
