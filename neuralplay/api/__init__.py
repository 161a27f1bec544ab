"""Whole projects from Python, without a window."""
