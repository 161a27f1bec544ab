"""How far to train in each frame: the state behind Train, Pause, Step and the speed."""

from time import perf_counter

from neuralplay.core.batches import Position
from neuralplay.experiment.stepper import Unit
from neuralplay.experiment.trainer import FOREVER


class Playback:
    def __init__(self) -> None:
        self.use_defaults()
        self.playing = False
        self.goal: Position | None = None  # where to train to, and then rest
        self._due, self._clock = 0.0, 0.0  # the epoch that the speed allows by now

    def use_defaults(self) -> None:
        self.speed: int | None = 30  # epochs a second; None is flat out
        self.unit: Unit = "epoch"  # of a step

    def play(self, position: Position) -> None:
        self.playing, self.goal = True, FOREVER
        self._due, self._clock = position.epoch + 1, perf_counter()

    def rest(self) -> None:
        self.playing, self.goal = False, None

    def reach(self, position: Position) -> Position:
        """How far this frame's job may go."""
        before, self._clock = self._clock, perf_counter()
        elapsed = self._clock - before
        if not self.playing or self.speed is None:
            self._due = position.epoch + 1
            return self.goal or position
        # A network too slow for the speed must not run up a debt.
        self._due = min(self._due + self.speed * elapsed, position.epoch + 1.5 + self.speed / 10)
        return Position(int(self._due))
