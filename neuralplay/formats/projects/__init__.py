"""The .nplay file: a project as records and numbers, and back."""
