"""Lessons: their files, their goals, and marking."""
