"""Code that differs by a name or a kind is kept in tables. Each must have a row for every one."""

from typing import get_args

import pytest

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.initializers import INITIALIZERS
from neuralplay.core.layers import LAYER_KINDS
from neuralplay.core.losses import LOSSES
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.penalties import PENALTIES
from neuralplay.core.settings import ActivationName, InitializerName, LossName, OptimizerName, PenaltyName
from neuralplay.formats.exports import numpy_script, onnx_model, torch_script

# For each thing that can be chosen: the choices, and the tables that must cover them.
CHOICES = {
    "activation": (
        get_args(ActivationName),
        [ACTIVATIONS, numpy_script.ACTIVATION_CODE, torch_script.MODULE_CODE, onnx_model.ACTIVATION_NODES],
    ),
    "loss": (get_args(LossName), [LOSSES, numpy_script.DELTA_CODE, torch_script.LOSS_CODE]),
    "optimizer": (get_args(OptimizerName), [OPTIMIZERS, numpy_script.OPTIMIZER_CODE, torch_script.OPTIMIZER_CODE]),
    "penalty": (get_args(PenaltyName), [PENALTIES, numpy_script.PENALTY_CODE, torch_script.PENALTY_CODE]),
    "start": (get_args(InitializerName), [INITIALIZERS]),
    "layer": (LAYER_KINDS, [numpy_script.LAYER_FUNCTIONS, torch_script.LAYER_MODULES, onnx_model.LAYER_NODES]),
}


@pytest.mark.parametrize("what", CHOICES)
def test_every_table_has_every_choice(what):
    choices, tables = CHOICES[what]
    for table in tables:
        assert set(table) == set(choices)
