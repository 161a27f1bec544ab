"""The `neuralplay` command."""

from neuralplay.cli.commands import main

__all__ = ["main"]
