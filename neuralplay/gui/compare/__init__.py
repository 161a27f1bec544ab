"""The Compare window: many runs side by side."""
