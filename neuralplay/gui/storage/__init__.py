"""What the window keeps on disk: projects, autosaves, progress and preferences."""
