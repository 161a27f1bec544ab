"""What can be chosen about a network and its training, declared once with its ranges."""

from typing import Annotated, Literal

from msgspec import Meta

from neuralplay.validation import Settings

MAX_HIDDEN_LAYERS = 12
MAX_NEURONS = 512
MAX_INPUTS = 2048
MAX_CLASSES = 100
MAX_VALUE = 1e12  # of a weight or an input; a run whose weights pass it has diverged

ActivationName = Literal["step", "sign", "sigmoid", "tanh", "relu", "leaky_relu", "elu", "identity", "softmax"]
LossName = Literal["squared", "cross_entropy", "perceptron"]
OptimizerName = Literal["sgd", "momentum", "adam"]
PenaltyName = Literal["none", "l1", "l2"]
InitializerName = Literal["uniform", "xavier", "he", "zero"]
Seed = Annotated[int, Meta(ge=0, lt=2**32)]
Width = Annotated[int, Meta(ge=1, le=MAX_NEURONS)]


class Learning(Settings, frozen=True):
    """How a network is trained."""

    loss: LossName = "cross_entropy"
    optimizer: OptimizerName = "sgd"
    rate: Annotated[float, Meta(gt=0, le=1e6)] = 0.1
    batch: Annotated[int, Meta(ge=1, le=10**9)] | None = 10  # None is all rows
    reduction: Literal["mean", "sum"] = "mean"
    penalty: PenaltyName = "none"
    strength: Annotated[float, Meta(ge=0, le=1e6)] = 0.001  # λ, of the penalty
    shuffle: bool = True
    start: InitializerName = "xavier"
    seed: Seed = 0  # of the starting weights and the sample order

    def batch_size(self, rows: int) -> int:
        return min(self.batch or rows, rows)
