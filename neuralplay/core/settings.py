"""What can be chosen about a network and its training, declared once with its ranges."""

import re
from types import UnionType
from typing import Annotated, Any, Literal, Self, TypeVar, get_args, get_type_hints

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from neuralplay.text import N_, InputError, _

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Span = tuple[float, float]
T = TypeVar("T")

MAX_HIDDEN_LAYERS = 12
MAX_NEURONS = 512
MAX_INPUTS = 2048
MAX_CLASSES = 100
MAX_VALUE = 1e12  # of a weight or an input; a run whose weights pass it has diverged

ActivationName = Literal["step", "sign", "sigmoid", "tanh", "relu", "leaky_relu", "elu", "identity", "softmax"]
LossName = Literal["squared", "cross_entropy", "perceptron"]
OptimizerName = Literal["sgd", "momentum", "adam"]
Scheme = Literal["uniform", "xavier", "he", "zero"]
Seed = Annotated[int, Meta(ge=0, lt=2**32)]
Width = Annotated[int, Meta(ge=1, le=MAX_NEURONS)]


# msgspec's commonest complaints, in plainer words.
_PROBLEMS = {
    r"Expected \w+ <=? (\S+)": N_("It can be {value} at most."),
    r"Expected \w+ >= (\S+)": N_("It must be {value} or more."),
    r"Expected \w+ > (\S+)": N_("It must be more than {value}."),
    r"Invalid (?:enum )?value '?(.*?)'?": N_("“{value}” is not one of the choices."),
    r"Object contains unknown field (.*)": N_("There is no setting called “{value}” here."),
    r"Object missing required field (.*)": N_("“{value}” is missing."),
    r"Expected (.*), got .*": N_("It must be of the type {value}."),
}


def checked(values: object, kind: type[T]) -> T:
    """Plain values as settings of the given kind, or an error that names the one at fault."""
    try:
        return msgspec.convert(msgspec.to_builtins(values, enc_hook=_as_plain), kind, str_keys=True)
    except msgspec.ValidationError as error:
        problem, _at, place = str(error).replace("`", "").partition(" - at $.")
        for pattern, sentence in _PROBLEMS.items():
            if found := re.fullmatch(pattern, problem):
                problem = _(sentence).format(value=found[1].removesuffix(".0"))
                break
        raise InputError(f"{place}: {problem}" if place else problem) from None


def _as_plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise InputError(_("A setting cannot be of the type {kind}.").format(kind=type(value).__name__))


def check_type(value: object, kind: type | UnionType, name: str) -> None:
    """For an argument that a user's program passes."""
    if not isinstance(value, kind):
        kinds = " | ".join(getattr(each, "__name__", "") for each in get_args(kind) or [kind])
        message = _("“{name}” must be of the type {kinds}, not {found}.")
        raise InputError(message.format(name=name, kinds=kinds, found=type(value).__name__))


def whole_number(value: object, name: str) -> int:
    """A count that a user's program passes, such as 100 or 1e2."""
    if not isinstance(value, int | float | np.integer | np.floating) or not (value >= 0 and float(value).is_integer()):
        raise InputError(_("“{name}” must be a whole number, 0 or more, not {value!r}.").format(name=name, value=value))
    return int(value)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    def but(self, **changes: Any) -> Self:
        """A copy with some values changed, and checked against their ranges."""
        return checked(msgspec.structs.asdict(self) | changes, type(self))

    @classmethod
    def range_of(cls, name: str) -> tuple[float, float]:
        limits = get_type_hints(cls, include_extras=True)[name].__metadata__[0]
        return limits.ge, limits.le


class Layer(Settings, frozen=True):
    neurons: Width = 1
    activation: ActivationName = "tanh"
    leak: Annotated[float, Meta(ge=0, le=1)] = 0.01  # of leaky ReLU
    scale: Annotated[float, Meta(ge=0, le=3)] = 1.0  # of ELU


class Learning(Settings, frozen=True):
    loss: LossName = "cross_entropy"
    optimizer: OptimizerName = "sgd"
    rate: Annotated[float, Meta(gt=0, le=1e6)] = 0.1
    batch: Annotated[int, Meta(ge=1, le=10**9)] | None = 10  # None is all rows
    reduction: Literal["mean", "sum"] = "mean"
    penalty: Literal["none", "l1", "l2"] = "none"
    strength: Annotated[float, Meta(ge=0, le=1e6)] = 0.001  # λ, of the penalty
    shuffle: bool = True
    start: Scheme = "xavier"
    seed: Seed = 0  # of the starting weights and the sample order

    def batch_size(self, rows: int) -> int:
        return min(self.batch or rows, rows)
