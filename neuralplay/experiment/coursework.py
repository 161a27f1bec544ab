"""What a learner has done in a lesson, as plain data that travels with the project."""

from collections.abc import Mapping
from typing import Annotated, Self
from uuid import uuid4

from msgspec import Meta, structs

from neuralplay.core.layers import Conv, Dense
from neuralplay.core.settings import MAX_VALUE
from neuralplay.data.features import FeatureName
from neuralplay.data.settings import DataSettings
from neuralplay.validation import Settings

EDITION = 2  # of the course
MAX_NAME_LENGTH = 100

Fact = str | float | bool
Number = Annotated[float, Meta(ge=-MAX_VALUE, le=MAX_VALUE)]


class Evidence(Settings, frozen=True, omit_defaults=True):
    """How things stood when a goal was met. It holds no verdict: the goal is judged again from these facts."""

    layers: tuple[Dense, ...] = ()
    params: tuple[Number, ...] = ()
    features: tuple[FeatureName, ...] = ()
    probe: tuple[Number, ...] = ()
    facts: dict[str, Fact] = {}  # noqa: RUF012
    answer: str = ""
    helped: bool = False  # by "Show me", now or earlier
    trained_on: tuple[DataSettings, ...] = ()  # the draws of the data that trained these weights
    convolutions: tuple[Conv, ...] = ()  # which come before the `layers`
    first_edition: bool = False  # whether it is of the goal as the course's first edition set it
    attempts: Annotated[int, Meta(ge=0)] = 0  # the answers that were given, or the runs that were tried
    answered_at: float = 0  # in seconds since 1970

    @property
    def is_blank(self) -> bool:
        """Whether it says no more than that the goal was tried, or that "Show me" was used."""
        return not self.layers and not self.answer

    def blanked(self) -> "Evidence":
        return Evidence(helped=self.helped, attempts=self.attempts)


SHOWN = Evidence(helped=True)
LEFT_PREFIX = "step "  # no goal's name has a space


def left_key(step: int) -> str:
    """What the network is kept under, as the learner left it in this step of a teacher's lesson."""
    return f"{LEFT_PREFIX}{step + 1}"


class Coursework(Settings, frozen=True):
    """A lesson, the step that a learner is on, and the evidence for each goal."""

    lesson: str = ""  # the name of one of the course's lessons, or else the whole text of a teacher's
    step: Annotated[int, Meta(ge=0)] = 0
    # By the goal's name, or else its place, such as "2.1". A step may have some too, under its `left_key`.
    evidence: dict[str, Evidence] = {}  # noqa: RUF012
    sitting: Annotated[str, Meta(pattern=r"^[0-9a-f]{0,32}\Z")] = ""  # tells one student's work from another's
    edition: int = 1  # of the course. The first did not record it.
    has_old_scene: bool = False  # whether the project is still that of an earlier edition's step
    student: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)] = ""  # their name, if they have given it

    @classmethod
    def begun(cls, lesson: str, student: str = "") -> Self:
        return cls(lesson, sitting=uuid4().hex, edition=EDITION, student=student)

    @property
    def answer_count(self) -> int:
        """How many goals have an answer or a network on record."""
        return sum(not each.is_blank for key, each in self.evidence.items() if not key.startswith(LEFT_PREFIX))

    def in_new_sitting(self) -> Self:
        return structs.replace(self, sitting=uuid4().hex)

    def is_same_sitting(self, other: "Coursework | None") -> bool:
        return other is not None and self.lesson == other.lesson and self.sitting == other.sitting

    def with_evidence(self, newer: Mapping[str, Evidence]) -> Self:
        """Newer evidence takes the place of older, but a goal that was once helped stays so, and no attempt is forgotten."""
        evidence = dict(self.evidence)
        for goal, new in newer.items():
            old = evidence.get(goal, new)
            latest = old if new.is_blank else new
            attempts = max(old.attempts, new.attempts)
            evidence[goal] = structs.replace(latest, helped=old.helped or new.helped, attempts=attempts)
        return structs.replace(self, evidence=evidence)

    def without_answers(self) -> Self:
        """Back at the first step, to be done again. It still records the attempts, and where "Show me" was used."""
        blanked = {goal: each.blanked() for goal, each in self.evidence.items() if each.helped or each.attempts}
        return structs.replace(self, step=0, evidence=blanked)
