"""How a long reading tells of its progress."""

from collections.abc import Callable

Progress = Callable[[float], None]  # is told what share is done. To cancel, it raises an exception.


def unwatched(_share: float) -> None:
    """For when nobody is watching."""
