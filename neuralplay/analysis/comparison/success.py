"""What counts as a run's success."""

import re
from typing import Literal, NamedTuple

from neuralplay.data.splitting import SplitName
from neuralplay.errors import InputError
from neuralplay.experiment.edits.options import underscored
from neuralplay.experiment.project import Project
from neuralplay.experiment.scoring import has_long_epochs
from neuralplay.experiment.state import ExperimentState
from neuralplay.text.numbers import read_number, significant
from neuralplay.text.translation import _

SUCCESS_LOSS = 0.1  # of a regression, as a share of the loss of always answering with the mean
SUCCESS_ACCURACY = 0.95  # on tens of thousands of pictures, which no run gets all right

Measure = Literal["loss", "accuracy"]

# The scores that success can be judged by.
SCORES: dict[str, tuple[SplitName, Measure]] = {
    "train_loss": ("train", "loss"),
    "test_loss": ("test", "loss"),
    "validation_loss": ("validation", "loss"),
    "train_accuracy": ("train", "accuracy"),
    "test_accuracy": ("test", "accuracy"),
    "validation_accuracy": ("validation", "accuracy"),
}
SIGNS = {"loss": "<=", "accuracy": ">="}


class Success(NamedTuple):
    """A run succeeds at the first epoch when this loss is at most the value, or this accuracy at least."""

    split: SplitName
    measure: Measure
    value: float


def read_success(text: str) -> Success:
    """A score and its value, such as test_loss:0.1 or test-accuracy:95%. <= or >= may stand for the colon."""
    found = re.fullmatch(r"\s*([\w-]+)\s*(:|=|<=|>=)(.*)", text.lower())
    if not found:
        raise _unreadable()
    name = underscored(found[1])
    sign = found[2]
    number = found[3].strip()
    if name not in SCORES:
        raise _unreadable()
    split, measure = SCORES[name]
    if sign not in (":", "=", SIGNS[measure]):
        raise _unreadable()
    if measure == "loss":
        return Success(split, measure, _read_loss(number))
    return Success(split, measure, _read_accuracy(number))


def _unreadable() -> InputError:
    message = _("Give success as a score and its value, as in test_loss:0.1. The scores are: {names}.")
    return InputError(message.format(names=", ".join(SCORES)))


def _read_loss(text: str) -> float:
    loss = read_number(text)
    if loss < 0:
        raise InputError(_("A loss cannot be negative."))
    return loss


def _read_accuracy(text: str) -> float:
    accuracy = read_number(text.removesuffix("%"))
    if text.endswith("%"):
        accuracy = round(accuracy / 100, 12)  # so that 99.9% is exactly 0.999
    if not 0 <= accuracy <= 1:
        raise InputError(_("An accuracy lies between 0 and 1, or between 0% and 100%."))
    return accuracy


def usual_success(project: Project) -> Success:
    """The loss to stop at, or else every row right (or most of many pictures), or nine tenths of the variance explained."""
    now = project.now
    if project.stop.when == "loss":
        return Success("train", "loss", project.stop.loss)
    if now.data.table.is_regression:
        return Success("train", "loss", significant(SUCCESS_LOSS * now.baseline_loss, 2))
    if has_long_epochs(now) and len(now.data.split.test) > 0:
        return Success("test", "accuracy", SUCCESS_ACCURACY)
    return Success("train", "accuracy", 1.0)


def check_success(success: Success, state: ExperimentState) -> None:
    """Refuse a success that no run could have."""
    if len(getattr(state.data.split, success.split)) == 0:
        if success.split == "test":
            raise InputError(_("There are no test rows to judge success by."))
        raise InputError(_("There are no validation rows to judge success by."))
    if success.measure == "accuracy" and state.data.table.is_regression:
        raise InputError(_("Fitting numbers has no accuracy. Judge success by a loss."))
