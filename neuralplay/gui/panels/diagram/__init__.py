"""The network diagram: where things are, how they look, and what the mouse does to them."""
