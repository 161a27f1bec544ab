"""The kinds of goal that a step can set."""

import re
from contextlib import suppress
from math import floor, isclose, log10
from typing import Annotated, Literal, Self

import numpy as np
from msgspec import Meta, structs

from neuralplay.analysis.places import layer_at
from neuralplay.course.attempts import FACTS, MEASURES, Attempt, as_amount
from neuralplay.course.moves import Move, Place, node_at
from neuralplay.errors import InputError
from neuralplay.experiment.coursework import Fact, Number
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stepper import BatchSteps, StepCursor
from neuralplay.text.numbers import read_number, significant
from neuralplay.text.translation import _
from neuralplay.validation import Settings

MAX_OPTIONS = 8  # of a choice
ROUNDING_STEPS = 16  # by how many of its last digit's steps a network's answer may be off


class Goal(Settings, frozen=True, kw_only=True, tag_field="kind"):
    text: str
    hint: str = ""
    point: str = ""  # the control to point at
    solution: Move | None = None
    exact: bool = False  # whether the card adds a sentence that says exactly what is measured
    # Evidence is kept under it, so that goals can be moved. With none, it is kept under the goal's place, such as 2.1.
    name: Annotated[str, Meta(pattern=r"^([a-z][a-z0-9-]{0,59}|\d{1,3}\.\d\d?)?\Z")] = ""

    @property
    def measures(self) -> set[str]:
        """The names of those that it asks about."""
        return set()

    @property
    def is_about_start(self) -> bool:
        """Whether it asks for a number of the network that its step begins with."""
        return False

    def check(self, start: ExperimentState) -> None:
        """Refuse what makes no sense in a step that starts so."""

    def without_answers(self) -> Self:
        """As a hand-out has it."""
        return structs.replace(self, solution=None)


class Reach(Goal, frozen=True, tag="reach"):
    """Some measures all hold at once."""

    at_least: dict[str, float] = {}  # noqa: RUF012
    at_most: dict[str, float] = {}  # noqa: RUF012
    equal: dict[str, Fact] = {}  # noqa: RUF012

    @property
    def measures(self) -> set[str]:
        return {*self.at_least, *self.at_most, *self.equal}

    def check(self, start: ExperimentState) -> None:
        known = [*MEASURES, *FACTS]
        unknown = self.measures - set(known)
        if unknown or not self.measures:
            message = _("“{name}” is not a measure. The measures are: {names}.")
            raise InputError(message.format(name=min(unknown, default=""), names=", ".join(known)))

    def met(self, attempt: Attempt) -> bool:
        return (
            all(attempt.measure(name) == value for name, value in self.equal.items())
            and all(as_amount(attempt.measure(name)) >= least for name, least in self.at_least.items())
            and all(as_amount(attempt.measure(name)) <= most for name, most in self.at_most.items())
        )


class Gives(Goal, frozen=True, tag="gives"):
    """The first output, or another neuron, gives these values for these rows. A filter does so at its middle."""

    rows: Annotated[tuple[tuple[Number, ...], ...], Meta(min_length=1)]
    values: tuple[Number, ...]
    within: Annotated[float, Meta(ge=0)] = 1e-6
    neuron: Place | None = None

    def check(self, start: ExperimentState) -> None:
        if len(self.rows) != len(self.values) or {*map(len, self.rows)} != {len(start.data.table.columns)}:
            raise InputError(_("Each row needs a number for each column of the data, and one of the values."))
        node_at(start, self.neuron or (1, 1))

    def met(self, attempt: Attempt) -> bool:
        if (state := attempt.state) is None:
            return False
        network = state.network
        layer, neuron = self.neuron or (len(network.layers), 1)
        if layer > len(network.layers) or neuron > network.sizes[layer]:
            return False
        trace = network.trace(state.data.encode(np.array(self.rows, dtype=float)))
        given = layer_at(network, trace, layer - 1, None).a[neuron - 1]
        rounding = ROUNDING_STEPS * np.spacing(np.abs(given))  # which in float32 is more than the usual `within`
        return bool((np.abs(given - self.values) <= self.within + rounding).all())


class Question(Goal, frozen=True):
    """A goal that is met by an answer on the card, and not by the network."""

    @property
    def has_answer(self) -> bool:
        """Whether the lesson says what is right."""
        return False

    def is_answer(self, given: str) -> bool:
        """Whether this answers the question, rightly or not."""
        return bool(given.strip())


class Explain(Question, frozen=True, tag="text"):
    """A question to answer in words. It is recorded for the teacher to read, and never marked."""


class Mistake(Settings, frozen=True):
    """A wrong answer that is to be expected, and the reply to it."""

    value: Number
    text: str


class Calculate(Question, frozen=True, tag="number"):
    """A number to work out by hand: a stated `answer`, or a quantity `of` a neuron in the step's scene.

    A filter's quantity is that of the middle cell of its map.
    """

    answer: Number | None = None
    of: Literal["sum", "z", "a", "delta"] | None = None
    neuron: Place = (1, 1)
    within: Annotated[float, Meta(ge=0)] | None = None
    mistakes: Annotated[tuple[Mistake, ...], Meta(max_length=8)] = ()
    because: str = ""  # said once it is right

    @property
    def has_answer(self) -> bool:
        return self.answer is not None or self.of is not None

    @property
    def is_about_start(self) -> bool:
        return self.of is not None

    def check(self, start: ExperimentState) -> None:
        if self.answer is not None and self.of is not None:
            raise InputError(_("A number needs either “answer” or “of”."))
        node_at(start, self.neuron)

    def without_answers(self) -> Self:
        """`of` stays, since it says which number the window must hide."""
        return structs.replace(self, solution=None, answer=None, mistakes=(), because="")

    def is_answer(self, given: str) -> bool:
        return bool(_readings(given))

    def secrets(self, start: ExperimentState, probe: tuple[float, ...], cursor: StepCursor | None) -> list[float]:
        """The right answer, then any number that would give it away."""
        if self.answer is not None:
            return [self.answer]
        layer, neuron = node_at(start, self.neuron)
        if cursor or self.of == "delta":
            cursor = cursor or StepCursor(BatchSteps(start), 0)
            trace = cursor.batch.trace
            column = cursor.sample
        else:
            trace = start.network.trace(start.data.encode(np.array([probe])))
            column = 0
        this = layer_at(start.network, trace, layer, None)
        if self.of == "sum":
            s = float(this.s[neuron, column])
            bias = float(this.W[neuron, -1])
            return [s - bias, s]
        return [float(getattr(this, self.of or "z")[neuron, column])]

    def accepts(self, typed: str, right: float) -> bool:
        """By default, allow for rounding along the way, or for an answer rounded to two digits."""
        return any(self._is_near(given, right) for given in _readings(typed))

    def _is_near(self, given: float, right: float) -> bool:
        if self.within is not None:
            return abs(given - right) <= self.within
        return _is_rounded(given, right) or isclose(given, right, rel_tol=0.012, abs_tol=1e-9)


class Choose(Question, frozen=True, tag="choice"):
    options: Annotated[tuple[str, ...], Meta(min_length=2, max_length=MAX_OPTIONS)]
    answer: Annotated[int, Meta(ge=1)] | None = None  # counted from 1
    because: str = ""
    replies: tuple[str, ...] = ()  # if any, one for each option, which is said if that is chosen wrongly

    @property
    def has_answer(self) -> bool:
        return self.answer is not None

    def check(self, start: ExperimentState) -> None:
        if self.answer and self.answer > len(self.options):
            raise InputError(_("The answer must be the number of one of the options, counted from 1."))
        if len(self.replies) not in (0, len(self.options)):
            raise InputError(_("Give a reply for each option, or for none. That of the right one may be empty."))

    def without_answers(self) -> Self:
        return structs.replace(self, solution=None, answer=None, because="", replies=())

    def option(self, chosen: str) -> str:
        """The text of the option that has this number, if one has."""
        by_number = {str(number): option for number, option in enumerate(self.options, start=1)}
        return by_number.get(chosen, "")

    @property
    def right_option(self) -> str:
        return self.option(str(self.answer))

    def is_answer(self, given: str) -> bool:
        return given in map(str, range(1, len(self.options) + 1))

    def accepts(self, chosen: str) -> bool:
        return self.has_answer and chosen == str(self.answer)


class Predict(Choose, frozen=True, tag="prediction"):
    """Any option meets it, but training waits until one is chosen, and the choice stays."""

    def accepts(self, chosen: str) -> bool:
        return self.is_answer(chosen)


def _is_rounded(given: float, right: float) -> bool:
    """Whether `given` is the right answer to two significant digits, or a little off from that."""
    has_two_digits = given == significant(given, 2)
    if right == 0 or not has_two_digits:
        return False
    first_digit: float = 10 ** floor(log10(abs(right)))
    return abs(given - right) <= 0.06 * first_digit


def _readings(typed: str) -> list[float]:
    """What an answer may mean: 0.8, 4/5, 80%, or 2,080 with either kind of comma."""
    top, _slash, bottom = typed.strip().removesuffix("%").partition("/")
    spellings = [top.replace(",", ".")]
    may_be_grouped = re.search(r"[1-9]\d*,\d{3}\b", top)
    if may_be_grouped:
        spellings.append(top.replace(",", ""))
    whole = 100 if "%" in typed else 1
    readings = []
    for spelling in spellings:
        with suppress(InputError, ZeroDivisionError):
            readings.append(read_number(spelling) / read_number(bottom or "1") / whole)
    return readings


AnyGoal = Reach | Gives | Calculate | Choose | Predict | Explain
