"""Rows to learn from: gates, shapes and tables, made into inputs and targets."""
