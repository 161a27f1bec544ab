"""The panels of the window. Each shows a Frame, and none imports another."""
