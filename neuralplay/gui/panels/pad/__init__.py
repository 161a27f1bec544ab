"""The drawing pad, and how a stroke becomes pixels."""
