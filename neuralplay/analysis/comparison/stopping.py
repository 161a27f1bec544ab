"""A stop rule on the run axis. An ensemble cannot drop a run, so one that stops has its parameters set aside."""

import numpy as np

from neuralplay.core.arrays import Array, Mask
from neuralplay.data.splitting import SplitName
from neuralplay.experiment.metrics import CURVE_COLUMNS, EPOCH, TRAIN_ACCURACY, TRAIN_LOSS
from neuralplay.experiment.stop import Stop


class Stopping:
    """Which runs have stopped, and the epoch and the parameters that each would be left with."""

    def __init__(self, stop: Stop, params: Array) -> None:
        """`params` is (runs, parameters)."""
        runs = len(params)
        self._stop = stop
        self._lowest_loss = np.full(runs, np.inf)
        self.split: SplitName = "validation" if stop.goes_back else "train"  # whose scores the rule reads
        self.has_stopped = np.zeros(runs, dtype=bool)
        self.final_epoch = np.full(runs, np.nan)
        self.final_params = params.copy()

    def follow(self, epoch: int, params: Array, loss: Array, accuracy: Array, has_diverged: Mask) -> None:
        """Take note of one epoch's parameters, and their scores, each (runs,). A run that has diverged cannot stop."""
        is_going = ~self.has_stopped & ~has_diverged
        moves_on = is_going
        if self._stop.goes_back:
            moves_on = is_going & (loss < self._lowest_loss)
            self._lowest_loss[moves_on] = loss[moves_on]
        self.final_epoch[moves_on] = epoch
        self.final_params[moves_on] = params[moves_on]
        self.has_stopped |= is_going & self._meets_rule(epoch, loss, accuracy)

    def _meets_rule(self, epoch: int, loss: Array, accuracy: Array) -> Mask:
        if self._stop.goes_back:
            return np.asarray(epoch - self.final_epoch >= self._stop.patience)
        scores = np.full((len(loss), CURVE_COLUMNS), np.nan)  # like a curve, but with a row for each run
        scores[:, EPOCH] = epoch
        scores[:, TRAIN_LOSS] = loss
        scores[:, TRAIN_ACCURACY] = accuracy
        return self._stop.met(scores)
