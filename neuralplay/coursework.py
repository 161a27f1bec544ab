"""What a learner has done in a lesson, as plain data that travels with the project."""

from typing import Annotated

from msgspec import Meta

from neuralplay.core.settings import MAX_VALUE, Layer, Settings
from neuralplay.data.features import FeatureName

Fact = str | float | bool
Number = Annotated[float, Meta(ge=-MAX_VALUE, le=MAX_VALUE)]


class Evidence(Settings, frozen=True, omit_defaults=True):
    """How things stood when a goal was met. It never says that it was: that is worked out again."""

    layers: tuple[Layer, ...] = ()
    params: tuple[Number, ...] = ()
    features: tuple[FeatureName, ...] = ()
    probe: tuple[Number, ...] = ()
    facts: dict[str, Fact] = {}  # noqa: RUF012
    answer: str = ""
    helped: bool = False  # by "Show me"


class Coursework(Settings, frozen=True):
    lesson: str = ""  # the name of one of the course's lessons, or else the whole text of a teacher's
    step: Annotated[int, Meta(ge=0)] = 0
    evidence: dict[str, Evidence] = {}  # by the goal's number, such as "2.1"  # noqa: RUF012
