"""The lesson card, with its goals and pictures."""
