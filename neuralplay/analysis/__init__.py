"""Questions about a project, answered without changing it."""
