"""Training and answering without a window, for the command line and the Python API alike."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from neuralplay.analysis.diagnosis import diagnose
from neuralplay.analysis.preflight import preflight
from neuralplay.core.arrays import Array
from neuralplay.core.batches import Position
from neuralplay.errors import InputError
from neuralplay.experiment import trainer
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stop import Stop
from neuralplay.formats.tables.matching import matched
from neuralplay.formats.tables.raw import RawTable
from neuralplay.text.translation import _

MOST_EPOCHS = 100_000  # of waiting for a loss or an accuracy that may never come


class Plan(NamedTuple):
    """How far to train."""

    epochs: int  # at most
    stop: Stop = Stop()  # which may end it sooner
    notice: str = ""

    @property
    def has_end(self) -> bool:
        """Whether it is known beforehand where training will end."""
        return self.stop.when in ("never", "epoch")


def plan(project: Project, epochs: int | None) -> Plan:
    """Exactly `epochs`, if they are given. Otherwise up to the stop rule, or as many as suit the data."""
    if epochs is not None:
        return Plan(epochs)
    stop = project.stop
    suitable = trainer.suitable_epochs(project.now)
    if stop.goes_back and len(project.now.data.validation.rows) == 0:
        return Plan(suitable)
    if stop.goes_back and project.has_met_stop:
        notice = _("The validation loss stopped improving at epoch {best:,}. To train on, give a number of epochs.")
        return Plan(0, notice=notice.format(best=project.best_epoch))
    if stop.when == "never" or project.has_met_stop:
        return Plan(suitable)
    if stop.when == "epoch":
        return Plan(stop.epoch - project.now.position.epoch, stop)
    return Plan(MOST_EPOCHS, stop)


def resume(
    project: Project, epochs: int | None, watch: Callable[[float, ExperimentState], bool], tell: Callable[[str], None]
) -> Project:
    """`watch` gets the share done and the present state, and returns whether to go on."""
    warning = preflight(project)
    if warning and warning.blocks:
        raise InputError(warning.text)
    if warning:
        tell(warning.text)
    epochs, stop, notice = plan(project, epochs)
    if notice:
        tell(notice)
    own_stop = project.stop
    project = replace(project, stop=stop)

    first = project.now.position.epoch
    ended = None
    while not ended and project.now.position.epoch < first + epochs:
        if not watch((project.now.epoch - first) / epochs, project.now):
            break
        project, ended = trainer.train(project, Position(first + epochs), seconds=0.1)

    if ended == "diverged":
        message = _("Training diverged in epoch {epoch}. Try a smaller learning rate.")
        tell(message.format(epoch=project.now.position.epoch + 1))
    elif diagnosis := diagnose(project):
        tell(_("{diagnosis} The window would offer: {fix}.").format(diagnosis=diagnosis.text, fix=diagnosis.fix_label))
    return replace(project, stop=own_stop)


def answers(project: Project, rows: RawTable) -> tuple[Array, list[str]]:
    """Answers like the table's targets, with NaN for a row that holds nothing; and what the user should know."""
    now = project.now
    values, is_usable, notices = matched(rows, now.data)
    found = np.full((len(values), len(now.data.table.target_names)), np.nan)
    if is_usable.any():
        with np.errstate(all="ignore"):
            found[is_usable] = now.answers(values if is_usable.all() else values[is_usable])
    return found, [*training_notices(project), *notices]


def training_notices(project: Project) -> list[str]:
    return [] if any(project.now.position) else [_("This network has not been trained.")]
