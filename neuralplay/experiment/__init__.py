"""One experiment: its state, its past, and all that can be done to it. Nothing here changes in place."""
