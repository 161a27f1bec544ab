"""Notices and progress, on standard error."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


def say(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


class TerminalBar:
    """A bar of progress, which also knows whether Ctrl-C has been pressed."""

    def __init__(self) -> None:
        self.interrupted = False
        self.draw: Callable[[float, str], object] = lambda _share, _text: None

    def interrupt(self, _signal: int, _frame: object) -> None:
        self.interrupted = True

    def show(self, share: float, text: str = "") -> bool:
        """Returns whether to go on."""
        self.draw(share, text)
        return not self.interrupted


@contextmanager
def progress(title: str, has_end: bool = True) -> Iterator[TerminalBar]:
    """A bar, if a person is watching. Within it, Ctrl-C only asks the work to stop, so that none is lost.

    If the work has no known end, the bar only pulses, with no share done or time left.
    """
    bar = TerminalBar()
    with ExitStack() as stack:
        usual_handler = signal.signal(signal.SIGINT, bar.interrupt)
        stack.callback(signal.signal, signal.SIGINT, usual_handler)
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            display = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            task = display.add_task(title, total=1 if has_end else None)
            bar.draw = lambda share, text: display.update(task, completed=share, description=f"{title} {text}")
        yield bar
