"""What a goal about the network still lacks, once it is partly or nearly met. It never tells the answer."""

from collections.abc import Callable, Iterator
from math import isnan
from typing import NamedTuple

from neuralplay.course.attempts import OF_SCORES, Attempt, as_amount
from neuralplay.course.goals import Gives, Reach
from neuralplay.course.measures import MEASURE_NAMES
from neuralplay.experiment.coursework import Fact
from neuralplay.text.numbers import format_brief, format_percent
from neuralplay.text.translation import _

NEAR_ACCURACY = 0.25  # below the goal's: one row of a gate
NEAR_LOSS = 3  # times the goal's
NEAR_VALUE = 0.1  # of the largest value that is asked for
MOST_ROWS = 16  # that are tried one by one
MOST_INPUTS = 4  # of a row that is written out


class Condition(NamedTuple):
    """One of the things that a goal asks for."""

    holds: bool
    is_near: bool
    lack: str  # what to say if it does not hold


def reach_shortfall(goal: Reach, measure: Callable[[str], Fact]) -> str:
    conditions = list(_conditions(goal, measure))
    if not any(each.holds or each.is_near for each in conditions):
        return ""
    lacks = [each.lack for each in conditions if not each.holds and each.lack]
    return " ".join(dict.fromkeys(lacks))  # without repeats


def gives_shortfall(goal: Gives, attempt: Attempt) -> str:
    slack = NEAR_VALUE * max(map(abs, goal.values))
    if goal.but(within=goal.within + slack).met(attempt):
        return _("Close, but not yet close enough.")
    if len(goal.rows) > MOST_ROWS:
        return ""
    wrong = []
    for row, value in zip(goal.rows, goal.values, strict=True):
        if not goal.but(rows=(row,), values=(value,)).met(attempt):
            wrong.append(row)
    right = len(goal.rows) - len(wrong)
    if not right or not wrong:
        return ""
    count = _("Right so far: {right} of {count}.").format(right=right, count=len(goal.rows))
    if len(wrong[0]) > MOST_INPUTS:
        return count
    cells = attempt.start.data.table.cell_texts(wrong[0])
    advice = _("Look at the input ({row}).").format(row=", ".join(cells))
    return f"{count} {advice}"


def _conditions(goal: Reach, measure: Callable[[str], Fact]) -> Iterator[Condition]:
    for name, wanted in goal.equal.items():
        yield Condition(measure(name) == wanted, False, _naming(name, _("Not yet right: {measure}.")))
    for name, least in goal.at_least.items():
        value = as_amount(measure(name))
        is_near = name.endswith("accuracy") and value >= least - NEAR_ACCURACY
        yield Condition(value >= least, is_near, _beyond(name, value, least))
    for name, most in goal.at_most.items():
        value = as_amount(measure(name))
        is_near = name.endswith("_loss") and value <= most * NEAR_LOSS
        yield Condition(value <= most, is_near, _beyond(name, value, most))


def _beyond(name: str, value: float, limit: float) -> str:
    """A limit on a score is no secret. One on a setting may be the very thing to find."""
    if isnan(value):
        return ""
    sentence = _("Still too low: {measure}.") if value < limit else _("Still too high: {measure}.")
    if name not in OF_SCORES:
        return _naming(name, sentence)
    figures = _("It is {value}, and must reach {limit}.").format(value=_score(name, value), limit=_score(name, limit))
    return f"{_naming(name, sentence)} {figures}"


def _naming(name: str, sentence: str) -> str:
    if name not in MEASURE_NAMES:
        return _("Part of this is still to do.")
    return sentence.format(measure=_(MEASURE_NAMES[name]))


def _score(name: str, value: float) -> str:
    return format_percent(value) if name.endswith("accuracy") else format_brief(value, 3)
