"""A network and settings that learn an ordinary table well with no tuning.

They follow from the numbers of rows, inputs and classes' members alone, so no test row's values have a say.
The benchmark `defaults` measures them.
"""

import numpy as np

from neuralplay.core.losses import natural_loss
from neuralplay.core.settings import Learning
from neuralplay.data.settings import DataSettings
from neuralplay.data.table import Table
from neuralplay.experiment.edits.settings import output_for, set_stop
from neuralplay.experiment.presets import NetworkSetup, Setup
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.trainer import suitable_epochs
from neuralplay.text.numbers import significant

NEURONS = 100
RATE = 0.002
PICTURE_DROPOUT = 0.3
TEST_PERCENT = 20
VALIDATION_PERCENT = 15

SMALL_TABLE = 150  # rows, below which none can be spared for validation
LARGE_TABLE = 2000  # rows
RARE_SHARE = 0.1  # of the rows. A class with fewer is rare.
UPDATES = 1000  # in a run without validation rows. Many more would fit the noise.
PATIENCE = 30  # epochs
LARGE_TABLE_PATIENCE = 15  # since each of its epochs has many updates

# The penalty's strength is one of these, times inputs / rows.
CLASS_PENALTY = 0.3
RARE_CLASS_PENALTY = 0.08  # a stronger one would outweigh what a few rows can teach
AMOUNT_PENALTY = 0.12
MOST_COUNTED_INPUTS = 30
STRONGEST_PENALTY = 0.02  # much more would pull every weight to 0


def table_project(table: Table) -> Project:
    """It stops by itself: early if it has validation rows, and otherwise at an epoch."""
    rows = len(table.values)
    validation = VALIDATION_PERCENT if _stops_early(table) else 0
    data = DataSettings(held_out=TEST_PERCENT, validation=validation)
    project = Setup(data, network=_network_for(table), learning=_learning_for(table)).project(table)
    project.now.data.prepare()
    if not validation:
        return set_stop(project, when="epoch", epoch=_epochs_for(project.now))
    patience = LARGE_TABLE_PATIENCE if rows >= LARGE_TABLE else PATIENCE
    return set_stop(project, when="validation", patience=patience)


def _stops_early(table: Table) -> bool:
    """A few confident mistakes raise the validation loss while the accuracy still improves, so classes need more rows."""
    fewest_rows = LARGE_TABLE if table.classes else SMALL_TABLE
    return len(table.values) >= fewest_rows


def _epochs_for(state: ExperimentState) -> int:
    if state.data.table.heading.picture:
        return suitable_epochs(state)
    return min(UPDATES * state.batch_size // state.data.train_count, suitable_epochs(state))


def _network_for(table: Table) -> NetworkSetup:
    dropout = PICTURE_DROPOUT if table.heading.picture else 0.0
    return NetworkSetup((NEURONS,), "relu", dropout=dropout)


def _learning_for(table: Table) -> Learning:
    rows = len(table.values)
    learning = Learning(loss=natural_loss(output_for(table)), optimizer="adam", rate=RATE, batch=_batch_for(rows))
    if table.heading.picture:  # dropout serves it better
        return learning
    inputs = min(len(table.heading.input_names()), MOST_COUNTED_INPUTS)
    strength = min(_penalty_factor(table) * inputs / rows, STRONGEST_PENALTY)
    penalty = "l2" if table.classes else "l1"  # amounts are easily fitted to idle columns, which L1 shuts out
    return learning.but(penalty=penalty, strength=significant(strength, 2))


def _penalty_factor(table: Table) -> float:
    if not table.classes:
        return AMOUNT_PENALTY
    class_sizes = np.bincount(table.targets[:, 0].astype(int))
    has_rare_class = class_sizes.min() < RARE_SHARE * class_sizes.sum()
    return RARE_CLASS_PENALTY if has_rare_class else CLASS_PENALTY


def _batch_for(rows: int) -> int:
    """A small table needs several updates in each epoch. A large one can afford steadier steps."""
    if rows < SMALL_TABLE:
        return 16
    return 64 if rows < LARGE_TABLE else 128
