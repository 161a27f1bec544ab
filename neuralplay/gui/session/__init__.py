"""One window's state, the queue of what is asked of it, and the frames that show it."""
