"""The toolbar, with its timeline."""
