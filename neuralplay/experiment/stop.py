"""When training stops by itself."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from neuralplay.core.arrays import Array, Mask
from neuralplay.experiment.metrics import EPOCH, TRAIN_ACCURACY, TRAIN_LOSS, VALIDATION_LOSS
from neuralplay.validation import Settings

StopRule = Literal["never", "epoch", "loss", "accuracy", "validation"]


class Stop(Settings, frozen=True):
    """At an epoch, at a training loss, when every training row is right, or when validation stops improving."""

    when: StopRule = "never"
    epoch: Annotated[int, Meta(ge=1, le=10**9)] = 1000
    loss: Annotated[float, Meta(ge=0, le=1e12)] = 0.01
    patience: Annotated[int, Meta(ge=1, le=10**9)] = 20  # epochs to wait for a lower validation loss

    @property
    def goes_back(self) -> bool:
        """Whether a run that it stops goes back to its best epoch."""
        return self.when == "validation"

    def met(self, curve: Array) -> Mask:
        """For each row of a curve, whether the rule is met there."""
        match self.when:
            case "epoch":
                return curve[:, EPOCH] >= self.epoch
            case "loss":
                return curve[:, TRAIN_LOSS] <= self.loss
            case "accuracy":
                return curve[:, TRAIN_ACCURACY] >= 1
            case "validation":
                return _epochs_since_best(curve) >= self.patience
        return np.zeros(len(curve), dtype=bool)


def _epochs_since_best(curve: Array) -> Array:
    """For each row, how long ago the validation loss was last lower than ever. NaN, while there is no such loss."""
    losses = np.nan_to_num(curve[:, VALIDATION_LOSS], nan=np.inf, posinf=np.inf)
    lowest_before = np.minimum.accumulate(np.append(np.inf, losses))[:-1]
    epoch_if_best = np.where(losses < lowest_before, curve[:, EPOCH], np.nan)
    return np.asarray(curve[:, EPOCH] - np.fmax.accumulate(epoch_if_best))
