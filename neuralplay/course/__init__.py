"""Lessons: their files, their goals, and grading."""
